//! Presets, which are named sets of constants: choosing what one holds, applying it, and its file.

use std::collections::BTreeMap;

use egui::{Checkbox, Ui};

use super::controls::{forget_button, name_box};
use crate::format::Preset;
use crate::runner::{Change, Snapshot};
use crate::tuning::pipes::{SOLVER, Solver};
use crate::tuning::{Choice, Setting, flow_rule};
use crate::ui::commands::request::{FileRequest, Requests, TextFile};
use crate::ui::state::client::Client;
use crate::ui::state::preferences::PreferenceStore;
use crate::ui::state::presets::{self, PresetError};
use crate::ui::state::tuner::Tuner;
use crate::ui::widgets::buttons::button;
use crate::ui::widgets::text;

/// Holds the preset that is being made.
#[derive(Default)]
pub(super) struct PresetList {
    name: String,
    /// By key, the boxes that the user has ticked or unticked.
    ticks: BTreeMap<String, bool>,
}

impl PresetList {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        client: &mut Client,
        tuner: &mut Tuner,
        preferences: &mut PreferenceStore,
        requests: &mut Requests,
    ) -> Result<(), PresetError> {
        let snapshot = client.snapshot().clone();
        let mut outcome = Ok(());
        for name in Vec::from_iter(preferences.get().presets.keys().cloned()) {
            let row = ui.horizontal(|ui| row(ui, &name, client, tuner, preferences, requests));
            outcome = outcome.and(row.inner);
        }
        if button(
            ui,
            "Open a preset…",
            "Add a preset's file, or any scene's constants, to this list",
        ) {
            requests.file(FileRequest::OpenPreset);
        }
        let help = "Keep the solver and what is ticked under this name";
        let name = ui
            .horizontal(|ui| name_box(ui, &mut self.name, "Name of a preset", "Keep", help))
            .inner;
        let settings = self.choose_settings(ui, &snapshot, tuner);
        if let Some(name) = name {
            let preset = Preset::new(
                &name,
                settings,
                snapshot.fluids.iter().map(|(_, fluid)| fluid),
            );
            preferences.update(|preferences| presets::keep(&preset, preferences));
            self.ticks.clear();
        }
        outcome
    }

    /// Lists every constant that is set. Those that came with the scene start unticked.
    fn choose_settings(&mut self, ui: &mut Ui, snapshot: &Snapshot, tuner: &Tuner) -> Vec<Setting> {
        let solver = snapshot.tuning.chosen::<Solver>();
        text::hint(
            ui,
            format!(
                "A new preset holds the solver, {}, and what is ticked.",
                solver.name()
            ),
        );
        let mut chosen = vec![solver.setting()];
        for setting in snapshot
            .tuning
            .settings()
            .filter(|setting| setting.key != SOLVER.key)
        {
            let is_own = match setting.key.as_str() {
                flow_rule::KEY => solver == Solver::Rule,
                key => tuner.opened_with.setting(key) != setting,
            };
            let mut is_ticked = self.ticks.get(&setting.key).copied().unwrap_or(is_own);
            let label = format!("{} = {}", setting.key, setting.value_summary());
            if ui
                .add(Checkbox::new(&mut is_ticked, text::dim(label)))
                .changed()
            {
                self.ticks.insert(setting.key.clone(), is_ticked);
            }
            chosen.extend(is_ticked.then_some(setting));
        }
        chosen
    }
}

fn row(
    ui: &mut Ui,
    name: &str,
    client: &mut Client,
    tuner: &mut Tuner,
    preferences: &mut PreferenceStore,
    requests: &mut Requests,
) -> Result<(), PresetError> {
    let snapshot = client.snapshot().clone();
    let load = || presets::load(name, preferences.get(), &snapshot.fluids);
    let apply = ui.button(name).on_hover_ui(|ui| {
        ui.label("Set these, and the rest of how fluid flows to its defaults:");
        for setting in load().into_iter().flat_map(|preset| preset.settings) {
            text::hint(ui, format!("{} = {}", setting.key, setting.value_summary()));
        }
    });
    if apply.clicked() {
        let preset = load()?;
        presets::bring_fluids(&preset, client);
        let settings = presets::applying(preset, &snapshot.tuning);
        if snapshot.panes.len() > 1 {
            let pane = client.active_pane();
            client.change(Change::TunePane { pane, settings });
        } else {
            tuner.set(client, settings);
        }
    }
    if button(
        ui,
        "File…",
        "Save it as a file, for someone else or for the command line",
    ) {
        requests.file(FileRequest::SaveText(TextFile {
            name: name.to_owned(),
            extension: "json",
            text: load()?.to_text(),
        }));
    }
    if forget_button(ui) {
        preferences.update(|preferences| drop(preferences.presets.remove(name)));
    }
    Ok(())
}
