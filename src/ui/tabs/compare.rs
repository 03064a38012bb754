//! The Compare tab, which splits the view into panes and sets what each one starts with.
//!
//! The controls work on a list of the panes as they are. If that list differs at the end of the
//! frame and no control is held, the scene is replayed in the new panes.

use egui::{Button, ScrollArea, Ui};
use strum::VariantArray;

use super::context::TabContext;
use crate::catalogue::Fluid;
use crate::runner::{Change, PaneInfo, Snapshot};
use crate::scene::MAX_PANES;
use crate::storage::Preferences;
use crate::timeline::NewPane;
use crate::tuning::basin::BasinSolver;
use crate::tuning::pipes::{self, BuildOrder, Solver};
use crate::tuning::{self, Choice, Setting, Tuning, flow_rule, fluid};
use crate::ui::state::client::Client;
use crate::ui::state::presets;
use crate::ui::state::toasts::Toasts;
use crate::ui::state::tuner::Tuner;
use crate::ui::widgets::buttons::button;
use crate::ui::widgets::constants::keyed_row;
use crate::ui::widgets::inputs::{choice, text_box};
use crate::ui::widgets::text;

#[derive(Default)]
pub(crate) struct CompareTab {
    /// The panes as a slider that is still held has made them. A split is a step of undo, so it
    /// waits for the release.
    held_panes: Option<Vec<NewPane>>,
}

impl CompareTab {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut TabContext<'_>) {
        let TabContext {
            client,
            tuner,
            view,
            preferences,
            toasts,
            ..
        } = cx;
        let held_panes = self.held_panes.take();
        let snapshot = client.snapshot().clone();
        let tuned = snapshot.fluids.get(tuner.fluid);
        let mut panes = held_panes.unwrap_or_else(|| current_panes(&snapshot));
        text::section(ui, "Split by");
        let ready_made = ready_made_splits(ui, tuned, &snapshot.tuning);
        let of_tunings = ui.horizontal_wrapped(|ui| {
            let mine = mine_against_defaults(ui, &snapshot.tuning, tuner);
            preset_pairs(ui, preferences.get(), client, toasts).or(mine)
        });
        if panes.len() > 1 {
            pane_list(ui, &mut panes, client);
            ui.separator();
            ui.horizontal_wrapped(|ui| {
                add_pane_button(ui, &mut panes, || default_pane(&snapshot.tuning, tuner));
                add_difference_list(ui, &mut panes, tuned, &snapshot.tuning);
                ui.checkbox(&mut view.stacked, "Stack")
                    .on_hover_text("One above the other, as in an upright clip");
            });
        }
        text::hint(
            ui,
            "Each pane runs the same build and edits. A change here replays them all from the \
                 start; the sliders of the Tuning tab do not.",
        );
        let panes = ready_made.or(of_tunings.inner).unwrap_or(panes);
        if panes == current_panes(&snapshot) {
            return;
        }
        if ui.input(|input| input.pointer.any_down()) {
            self.held_panes = Some(panes);
        } else {
            client.change(Change::Split(panes));
        }
    }
}

fn current_panes(snapshot: &Snapshot) -> Vec<NewPane> {
    let panes = snapshot.panes.iter().enumerate();
    panes
        .map(|(index, pane)| NewPane {
            was: Some(index),
            title: None,
            has_own_tuning: pane.has_own_tuning,
            settings: pane.settings.clone(),
        })
        .collect()
}

fn fresh_pane(settings: Vec<Setting>) -> NewPane {
    NewPane {
        settings,
        ..NewPane::default()
    }
}

/// Returns the panes of the ready-made split that was clicked.
fn ready_made_splits(ui: &mut Ui, tuned: Option<&Fluid>, tuning: &Tuning) -> Option<Vec<NewPane>> {
    let mut chosen = None;
    ui.horizontal_wrapped(|ui| {
        let mut pair = |label: &str, help: &str, left: Vec<Setting>, right: Vec<Setting>| {
            if button(ui, label, help) {
                chosen = Some(vec![fresh_pane(left), fresh_pane(right)]);
            }
        };
        pair(
            "Solver",
            "legacy beside wave",
            vec![Solver::Legacy.setting()],
            vec![Solver::Wave.setting()],
        );
        pair(
            "Build order",
            "legacy as built, beside legacy built in reverse",
            vec![Solver::Legacy.setting(), BuildOrder::Built.setting()],
            vec![Solver::Legacy.setting(), BuildOrder::Reversed.setting()],
        );
        if let Some(tuned) = tuned {
            pair(
                "Friction",
                "The tuned fluid as it is, beside ten times its friction",
                vec![scaled_friction(tuned, tuning, 1.0)],
                vec![scaled_friction(tuned, tuning, 10.0)],
            );
        }
        pair(
            "Basin solver",
            "The grid beside particles",
            vec![BasinSolver::Grid.setting()],
            vec![BasinSolver::Particles.setting()],
        );
        if button(ui, "No split", "Back to one pane, the first") {
            chosen = Some(vec![NewPane {
                was: Some(0),
                ..NewPane::default()
            }]);
        }
    });
    chosen
}

fn scaled_friction(tuned: &Fluid, tuning: &Tuning, factor: f64) -> Setting {
    let (_, max) = fluid::FRICTION.domain.bounds();
    let friction = tuned.constant(&fluid::FRICTION, tuning) * factor;
    Setting::of_number(
        fluid::FRICTION.key_for(&tuned.name),
        Some(friction.min(max)),
    )
}

/// A pane whose flow is shaped by just these settings, from the start and whatever is tuned in the others.
fn own_pane(title: &str, settings: Vec<Setting>) -> NewPane {
    NewPane {
        was: None,
        title: Some(title.to_owned()),
        settings,
        has_own_tuning: true,
    }
}

/// The defaults of the solver in force. A rule has none, so it is set against what the scene came with.
fn default_pane(tuning: &Tuning, tuner: &Tuner) -> NewPane {
    let mut solvers = [tuning, &tuner.opened_with]
        .map(Tuning::chosen::<Solver>)
        .into_iter();
    let solver = solvers
        .find(|&solver| solver != Solver::Rule)
        .unwrap_or(Solver::ThreePass);
    own_pane(
        &format!("Default {}", solver.name()),
        vec![solver.setting()],
    )
}

fn mine_against_defaults(ui: &mut Ui, tuning: &Tuning, tuner: &Tuner) -> Option<Vec<NewPane>> {
    let mine = Vec::from_iter(
        tuning
            .settings()
            .filter(|setting| tuning::shapes_flow(&setting.key)),
    );
    let defaults = default_pane(tuning, tuner);
    let is_tuned = mine
        .iter()
        .any(|setting| !defaults.settings.contains(setting));
    let split = ui
        .add_enabled(is_tuned, Button::new("Mine against the defaults"))
        .on_hover_text("The constants as they are now, beside the solver's defaults")
        .on_disabled_hover_text("Nothing is tuned here. With panes, click the one that is yours");
    split
        .clicked()
        .then(|| vec![own_pane("Mine", mine), defaults])
}

/// A button for each pair of the user's presets.
fn preset_pairs(
    ui: &mut Ui,
    preferences: &Preferences,
    client: &mut Client,
    toasts: &mut Toasts,
) -> Option<Vec<NewPane>> {
    /// With more presets than this, their pairs are in a menu.
    const MAX_UNFOLDED: usize = 3;
    let names = Vec::from_iter(preferences.presets.keys());
    let mut chosen = None;
    let mut buttons = |ui: &mut Ui| {
        for (index, &first) in names.iter().enumerate() {
            for &second in &names[index + 1..] {
                if button(
                    ui,
                    &format!("{first} against {second}"),
                    "These two presets, side by side",
                ) {
                    chosen = Some([first, second]);
                }
            }
        }
    };
    if names.len() > MAX_UNFOLDED {
        ui.menu_button("Preset against preset", |ui| {
            ScrollArea::vertical().show(ui, buttons)
        });
    } else {
        buttons(ui);
    }
    let snapshot = client.snapshot().clone();
    match chosen?.map(|name| presets::load(name, preferences, &snapshot.fluids)) {
        [Ok(first), Ok(second)] => {
            presets::bring_fluids(&first, client);
            presets::bring_fluids(&second, client);
            Some(
                [first, second]
                    .map(|preset| own_pane(&preset.name, preset.settings))
                    .into(),
            )
        }
        [Err(error), _] | [_, Err(error)] => {
            toasts.warning(format!("The preset cannot be used: {error}"));
            None
        }
    }
}

fn pane_list(ui: &mut Ui, panes: &mut Vec<NewPane>, client: &mut Client) {
    let snapshot = client.snapshot().clone();
    let mut closed = None;
    for (index, (info, pane)) in snapshot.panes.iter().zip(panes.iter_mut()).enumerate() {
        ui.separator();
        ui.push_id(index, |ui| {
            ui.horizontal(|ui| {
                title_box(ui, index, info, client);
                if ui
                    .small_button("🗑")
                    .on_hover_text("Close this pane")
                    .clicked()
                {
                    closed = Some(index);
                }
            });
            setting_rows(ui, &mut pane.settings, &snapshot);
        });
    }
    if let Some(index) = closed {
        panes.remove(index);
    }
}

fn title_box(ui: &mut Ui, pane: usize, info: &PaneInfo, client: &mut Client) {
    let label = ui.strong(format!("Pane {}", pane + 1));
    let mut field = text_box(
        ui,
        info.title.as_deref().unwrap_or_default(),
        &info.heading,
        200.0,
    );
    field.response = field.response.labelled_by(label.id);
    if let Some(title) = field.with_help("Its title; left empty, it says what differs") {
        let title = (!title.is_empty()).then_some(title);
        client.change(Change::RenamePane { pane, title });
    }
}

/// The sliders of a fluid stand under its name. What the pane's solver does not read is left out.
fn setting_rows(ui: &mut Ui, settings: &mut [Setting], snapshot: &Snapshot) {
    let tuning = snapshot.tuning.clone().with_all(&*settings);
    let mut shown = Vec::from_iter(
        settings
            .iter_mut()
            .filter(|setting| tuning.is_in_force(&setting.key)),
    );
    shown.sort_by_cached_key(|setting| tuning::owner_of(&setting.key).map(str::to_owned));
    let mut last_owner = None;
    for setting in shown {
        let owner = tuning::owner_of(&setting.key).and_then(|name| snapshot.fluids.find(name));
        if let Some(fluid) = owner.filter(|_| owner != last_owner) {
            text::section(ui, snapshot.fluids.label(fluid));
        }
        last_owner = owner;
        if setting.key == flow_rule::KEY {
            text::hint(ui, format!("Its rule: {}", tuning.rule().title()));
        }
        if let Some(adjusted) = keyed_row(ui, &setting.key, &tuning, &snapshot.fluids) {
            *setting = Setting::of_number(&setting.key, adjusted.value);
        }
    }
}

/// The new pane is as the last, except that panes which differ in solver get one not yet shown.
/// Panes with tunings of their own get one with the defaults.
fn add_pane_button(ui: &mut Ui, panes: &mut Vec<NewPane>, defaults: impl FnOnce() -> NewPane) {
    let add = ui.add_enabled(panes.len() < MAX_PANES, Button::new("Add a pane"));
    if !add.on_hover_text("Up to four").clicked() {
        return;
    }
    if panes[0].has_own_tuning {
        return panes.push(defaults());
    }
    let is_solver = |setting: &Setting| setting.key == pipes::SOLVER.key;
    let solvers: Vec<&Setting> = (panes.iter().flat_map(|pane| &pane.settings))
        .filter(|setting| is_solver(setting))
        .collect();
    let differ_in_solver = solvers.windows(2).any(|pair| pair[0] != pair[1]);
    let mut all_solvers = Solver::VARIANTS.iter().map(|solver| solver.setting());
    let unused = all_solvers.find(|solver| !solvers.contains(&solver));

    let mut settings = panes
        .last()
        .map(|last| last.settings.clone())
        .unwrap_or_default();
    if differ_in_solver
        && let Some(unused) = unused
        && let Some(solver) = settings.iter_mut().find(|setting| is_solver(setting))
    {
        *solver = unused;
    }
    panes.push(fresh_pane(settings));
}

fn add_difference_list(ui: &mut Ui, panes: &mut [NewPane], tuned: Option<&Fluid>, tuning: &Tuning) {
    let mut keys = Vec::new();
    if let Some(tuned) = tuned {
        keys.extend(
            fluid::ROWS
                .iter()
                .map(|constant| constant.key_for(&tuned.name)),
        );
        if let Some(rule) = tuning.rule_in_force() {
            let params = rule.program().params.iter();
            keys.extend(params.map(|param| param.key_for(&tuned.name)));
        }
    }
    keys.push(flow_rule::KEY.to_owned());
    keys.extend(tuning::table().map(|constant| constant.key.to_owned()));
    keys.retain(|key| panes[0].settings.iter().all(|setting| setting.key != *key));

    let options = keys
        .into_iter()
        .map(|key| (key.clone(), tuning::key_in_words(&key)));
    let list = choice(ui, "difference", "Also differ in…", options);
    if let Some(key) = list.with_help("Give each pane its own value of another constant") {
        for pane in panes {
            pane.settings.push(tuning.setting(&key));
        }
    }
}
