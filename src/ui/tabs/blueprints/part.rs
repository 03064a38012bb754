//! A part of someone's scene that came as a shared line.

use egui::Ui;

use crate::geometry::Area;
use crate::phrases::{count, short_list};
use crate::runner::Clipping;
use crate::scene::Scene;
use crate::tuning::{self, Setting};
use crate::ui::commands::request::Origin;
use crate::ui::state::hand::Hand;
use crate::ui::tabs::context::TabContext;
use crate::ui::widgets::buttons::main_button;
use crate::ui::widgets::text;
use crate::world::Stamp;

const MAX_SETTINGS_LISTED: usize = 8;

pub(super) struct SharedPart(pub Scene);

impl SharedPart {
    pub fn pick_up(&self, cx: &mut TabContext<'_>) {
        let sim = self.0.sim();
        let fluids = sim.fluids();
        let Some(bounds) = sim.world().bounds() else {
            return;
        };
        let mut stamp = Stamp::copy(sim.world(), Area::MAP);
        // Another scene numbers the user's own fluids differently, and a paste renumbers only those that entities are set to.
        for def in &mut stamp.entity_defs {
            let filled = sim
                .world()
                .at(def.entity.at)
                .map(|standing| sim.def_of(&standing));
            if let Some(filled) = filled.filter(|filled| {
                filled.amount > 0.0
                    && fluids
                        .get(filled.fluid)
                        .is_some_and(|fluid| !fluid.is_custom)
            }) {
                def.amount = filled.amount;
                def.fluid = filled.fluid;
            }
        }
        let is_set_to = |name: &str| {
            stamp.entity_defs.iter().any(|def| {
                def.entity
                    .settings()
                    .filter
                    .is_some_and(|id| fluids.name(id) == name)
            })
        };
        let can_be_set = |setting: &Setting| {
            tuning::owner_of(&setting.key).is_none_or(|owner| {
                fluids.named(owner).is_some_and(|fluid| !fluid.is_custom) || is_set_to(owner)
            })
        };
        let settings = sim.tuning().settings().filter(can_be_set).collect();
        cx.editor.selection = None;
        cx.editor.hand = Hand::Paste(Clipping {
            stamp,
            needs_mixing: false,
            settings,
            fluids: fluids.clone(),
        });
        cx.view.zoom_out_to_fit(bounds);
    }

    pub fn show(&self, ui: &mut Ui, cx: &mut TabContext<'_>) {
        let sim = self.0.sim();
        text::section(
            ui,
            &format!("A shared part of {}", count(sim.world().len(), "entity")),
        );
        if main_button(
            ui,
            "Run it as shared",
            "Open it as a scene of its own, with its solver and constants",
        ) {
            cx.requests.open_scene(
                self.0.clone(),
                Origin::Shared {
                    warnings: Vec::new(),
                },
            );
        }
        ui.label("Or click the map to build it here. Only an empty scene takes its constants.");
        let settings = Vec::from_iter(sim.tuning().settings().map(|setting| setting.in_words()));
        text::hint(ui, short_list(settings.into_iter(), MAX_SETTINGS_LISTED));
    }
}
