//! The user's own fluids: making them, adding them to a scene, and keeping their constants.

use egui::Ui;

use super::controls::{forget_button, name_box};
use crate::catalogue::Rgb;
use crate::runner::{Change, Snapshot};
use crate::tuning::{self, Setting};
use crate::ui::state::client::Client;
use crate::ui::state::preferences::PreferenceStore;
use crate::ui::state::presets::{FluidError, StoredSettings, define, stored};
use crate::ui::state::tuner::Tuner;
use crate::ui::widgets::buttons::button;

const FIRST_COLOUR: Rgb = [230, 110, 170];

/// Holds the fluid that is being made.
pub(super) struct CustomFluidList {
    name: String,
    colour: Rgb,
}

impl Default for CustomFluidList {
    fn default() -> Self {
        Self {
            name: String::new(),
            colour: FIRST_COLOUR,
        }
    }
}

impl CustomFluidList {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        client: &mut Client,
        tuner: &mut Tuner,
        preferences: &mut PreferenceStore,
    ) -> Result<(), FluidError> {
        match self.rows(ui, client.snapshot(), preferences) {
            Some((name, colour)) => add_fluid(&name, colour, preferences, client, tuner),
            None => Ok(()),
        }
    }

    /// Returns the name and colour of the fluid that the user wants added to the scene.
    fn rows(
        &mut self,
        ui: &mut Ui,
        snapshot: &Snapshot,
        preferences: &mut PreferenceStore,
    ) -> Option<(String, Rgb)> {
        let mut chosen = None;
        for (name, colour) in preferences.get().fluids.clone() {
            ui.horizontal(|ui| {
                if button(ui, &name, "Add it to this scene, and tune it") {
                    chosen = Some((name.clone(), colour));
                }
                if forget_button(ui) {
                    preferences.update(|preferences| {
                        preferences.fluids.remove(&name);
                        preferences
                            .fluid_constants
                            .retain(|key, _| !belongs_to(key, &name));
                    });
                }
                keep_constants_button(ui, &name, snapshot, preferences);
            });
        }
        ui.horizontal(|ui| {
            let help = "Add a fluid that starts out as water does";
            if let Some(name) = name_box(ui, &mut self.name, "Name of a fluid", "Add", help) {
                chosen = Some((name, self.colour));
            }
            ui.color_edit_button_srgb(&mut self.colour)
                .on_hover_text("Its colour");
        });
        chosen
    }
}

/// Is offered once the scene has tuned one of the user's fluids away from what is kept of it.
fn keep_constants_button(
    ui: &mut Ui,
    fluid: &str,
    snapshot: &Snapshot,
    preferences: &mut PreferenceStore,
) {
    let tuned = of_fluid(&stored(snapshot.tuning.settings()), fluid);
    let kept = of_fluid(&preferences.get().fluid_constants, fluid);
    if tuned == kept || snapshot.fluids.find(fluid).is_none() {
        return;
    }
    if button(
        ui,
        "Keep",
        "Keep its constants as they are now, for other scenes",
    ) {
        preferences.update(|preferences| {
            preferences
                .fluid_constants
                .retain(|key, _| !belongs_to(key, fluid));
            preferences.fluid_constants.extend(tuned.clone());
        });
    }
}

/// Adds a fluid to the scene with the constants that are kept for it, and has the sliders tune it.
fn add_fluid(
    name: &str,
    colour: Rgb,
    preferences: &mut PreferenceStore,
    client: &mut Client,
    tuner: &mut Tuner,
) -> Result<(), FluidError> {
    let mut fluids = client.snapshot().fluids.clone();
    let (id, fluid) = define(&mut fluids, name, colour)?;
    let is_new = client.snapshot().fluids.find(&fluid.name).is_none();
    tuner.fluid = id;
    preferences.update(|preferences| {
        preferences.fluids.insert(fluid.name.to_string(), colour);
    });
    let kept = of_fluid(&preferences.get().fluid_constants, &fluid.name);
    client.change(Change::DefineFluids(vec![fluid]));
    if is_new {
        let parse =
            |(key, value): (&String, &String)| Setting::parse(key, value, fluids.names()).ok();
        tuner.set(client, kept.iter().filter_map(parse).collect());
    }
    Ok(())
}

fn belongs_to(key: &str, fluid: &str) -> bool {
    tuning::owner_of(key) == Some(fluid)
}

fn of_fluid(settings: &StoredSettings, fluid: &str) -> StoredSettings {
    let mut settings = settings.clone();
    settings.retain(|key, _| belongs_to(key, fluid));
    settings
}
