//! The section for what is kept from one scene to the next: presets, and the user's own fluids.

mod controls;
mod custom_fluids;
mod list;

use egui::Ui;

use crate::ui::commands::request::Requests;
use crate::ui::state::client::Client;
use crate::ui::state::preferences::PreferenceStore;
use crate::ui::state::toasts::Toasts;
use crate::ui::state::tuner::Tuner;
use crate::ui::widgets::text;

#[derive(Default)]
pub(super) struct PresetsSection {
    presets: list::PresetList,
    fluids: custom_fluids::CustomFluidList,
}

impl PresetsSection {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        client: &mut Client,
        tuner: &mut Tuner,
        preferences: &mut PreferenceStore,
        toasts: &mut Toasts,
        requests: &mut Requests,
    ) {
        if let Err(error) = self.presets.show(ui, client, tuner, preferences, requests) {
            toasts.warning(format!("The preset cannot be used: {error}"));
        }
        text::section(ui, "Own fluids");
        if let Err(error) = self.fluids.show(ui, client, tuner, preferences) {
            toasts.warning(error.to_string());
        }
    }
}
