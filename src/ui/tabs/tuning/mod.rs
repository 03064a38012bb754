//! The Tuning tab: the solver, the constants of one fluid, the other cores and the ledger.

mod basins;
mod combat;
mod fluid;
mod ledger;
mod presets;
mod solver;

use egui::{CollapsingHeader, Ui};

use super::context::TabContext;

/// Holds the state of those sections that have any.
#[derive(Default)]
pub(crate) struct TuningTab {
    fluid: fluid::FluidSection,
    presets: presets::PresetsSection,
    combat: combat::CombatSection,
}

impl TuningTab {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut TabContext<'_>) {
        let TabContext {
            client,
            tuner,
            view,
            preferences,
            jobs,
            toasts,
            requests,
            ..
        } = cx;
        // In a scene with basins, their constants are the ones most likely to be wanted.
        let has_basins = !client.snapshot().load.basins.is_empty();
        if has_basins {
            CollapsingHeader::new("Basins")
                .id_salt("basins in use")
                .default_open(true)
                .show_unindented(ui, |ui| basins::show(ui, client, tuner, view));
            ui.separator();
        }
        solver::show_choice(ui, client, tuner, requests);
        self.fluid.show(ui, client, tuner, view, jobs);

        ui.add_space(4.0);
        CollapsingHeader::new("Ledger")
            .default_open(true)
            .show_unindented(ui, |ui| ledger::show(ui, client.snapshot(), view));
        CollapsingHeader::new("Pipes and machines")
            .show_unindented(ui, |ui| solver::show_pipe_constants(ui, client, tuner));
        CollapsingHeader::new("Presets and own fluids").show_unindented(ui, |ui| {
            self.presets
                .show(ui, client, tuner, preferences, toasts, requests);
        });
        CollapsingHeader::new("Particles and combat")
            .show_unindented(ui, |ui| self.combat.show(ui, client, tuner, view));
        if !has_basins {
            CollapsingHeader::new("Basins")
                .show_unindented(ui, |ui| basins::show(ui, client, tuner, view));
        }
    }
}
