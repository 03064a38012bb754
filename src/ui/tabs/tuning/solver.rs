//! The choice of pipe solver, and the constants that belong to no one fluid.

use egui::{Button, Label, Ui};
use strum::VariantArray;

use crate::tuning::pipes::Solver;
use crate::tuning::{Choice, Constant, Domain, Setting, pipes};
use crate::ui::commands::action::TabAction;
use crate::ui::commands::request::Requests;
use crate::ui::state::client::Client;
use crate::ui::state::tuner::Tuner;
use crate::ui::widgets::buttons::labelled_action_button;
use crate::ui::widgets::constants::{ConstantRow, scene_constants};
use crate::ui::widgets::text;

const SOLVERS_PER_ROW: usize = 3;
/// A pipe's volume is this many times its area and its height.
const VOLUME_PER_HEIGHT_AND_AREA: f64 = 100.0;

/// What a solver models, and how far it has been checked.
fn description(solver: Solver) -> &'static str {
    match solver {
        Solver::Wave => {
            "Friday Facts 274: a level in each box and a speed on each link. Build order makes no \
             difference. It matches its closed form; the game's 1.1 measurements follow legacy \
             instead."
        }
        Solver::Legacy => {
            "Factorio 0.12 to 1.1: one pass, in place, so build order matters. Throughput matches \
             1,001 in-game measurements; junction splits show the effect, not the game's exact \
             numbers."
        }
        Solver::TwoPhase => {
            "The forum's integer grid: each box evens out with its emptier neighbours. It is \
             diffusion, so N pipes settle in about N² ticks and stall at a slope of one part a \
             pipe. It gives the post's two results."
        }
        Solver::ThreePass => {
            "quinor's limiter on wave's speeds: a box shares out what it holds, so there is no \
             quarter clamp and no overfill. It matches its closed form, and never shipped in the \
             game."
        }
        Solver::Segment => {
            "Factorio 2.0: joined pipes and tanks are one segment, evenly full at once. Fitted \
             to 27 in-game measurements of a machine's output, and within 3% of each."
        }
        Solver::Rule => {
            "A formula of your own for each connection, under the limiter of three-pass. So \
             whatever it says, no fluid is made or lost, and build order makes no difference."
        }
    }
}

pub(super) fn show_choice(
    ui: &mut Ui,
    client: &mut Client,
    tuner: &mut Tuner,
    requests: &mut Requests,
) {
    let current = client.snapshot().tuning.chosen::<Solver>();
    if client.snapshot().panes.len() > 1 {
        text::section(ui, &format!("Solver of pane {}", client.active_pane() + 1));
    } else {
        text::section(ui, "Solver");
    }
    for row in Solver::VARIANTS.chunks(SOLVERS_PER_ROW) {
        ui.columns(SOLVERS_PER_ROW, |columns| {
            for (ui, &solver) in columns.iter_mut().zip(row) {
                let button = ui.add_sized(
                    [ui.available_width(), 20.0],
                    Button::new(solver.name()).selected(solver == current),
                );
                if button.on_hover_text(description(solver)).clicked() && solver != current {
                    tuner.set(client, vec![solver.setting()]);
                }
            }
        });
    }
    text::hint(ui, description(current));
    if current == Solver::Rule {
        ui.horizontal(|ui| {
            labelled_action_button(ui, requests, "Edit the rule", TabAction::RuleEditor);
            ui.add(Label::new(client.snapshot().tuning.rule().title()).truncate());
        });
    }
    scene_constants(ui, client, tuner, &[&pipes::GAME]);
}

pub(super) fn show_pipe_constants(ui: &mut Ui, client: &mut Client, tuner: &mut Tuner) {
    let solver = client.snapshot().tuning.chosen::<Solver>();
    scene_constants(
        ui,
        client,
        tuner,
        &[&pipes::MIXING, &pipes::PIPE_VOLUME, &pipes::PUMP_SPEED],
    );
    if solver.has_waves() {
        scene_constants(ui, client, tuner, &[&pipes::UNDERGROUNDS]);
    }
    if solver.uses_box_shapes() {
        scene_constants(ui, client, tuner, &[&pipes::AREA]);
        pipe_height(ui, client, tuner);
        scene_constants(ui, client, tuner, &[&pipes::BASE_LEVEL]);
    }
    if solver.depends_on_build_order() {
        scene_constants(ui, client, tuner, &[&pipes::ORDER, &pipes::SHUFFLE]);
    }
    scene_constants(ui, client, tuner, &[&pipes::LOAD]);
}

/// The height is no constant of its own, but another way to set the volume.
fn pipe_height(ui: &mut Ui, client: &mut Client, tuner: &mut Tuner) {
    let height = Constant {
        label: "Pipe height",
        unit: "×100",
        domain: Domain::Log(0.1, 10.0),
        default: 1.0,
        help: "How tall a pipe is, in hundreds of level. Changing it changes the pipe's volume.",
        ..pipes::PIPE_VOLUME
    };
    let tuning = &client.snapshot().tuning;
    let volume_per_height = VOLUME_PER_HEIGHT_AND_AREA * tuning.get(&pipes::AREA);
    let row = ConstantRow {
        constant: &height,
        label: height.label,
        key: height.key,
        value: tuning.get(&pipes::PIPE_VOLUME) / volume_per_height,
        default: height.default,
    };
    let Some(adjusted) = row.show(ui) else {
        return;
    };
    let (min, max) = pipes::PIPE_VOLUME.domain.bounds();
    let volume = adjusted.value.unwrap_or(height.default) * volume_per_height;
    let setting = Setting::new(&pipes::PIPE_VOLUME, volume.clamp(min, max));
    tuner.set_in(client, adjusted.gesture, vec![setting]);
}
