//! The rest of a clip's settings: its size and timing, its shading, and what is in its picture.

use egui::{DragValue, Ui};
use strum::VariantArray;

use crate::phrases::capitalised;
use crate::runner::Change;
use crate::sim::frame::{BasinShading, Quantity, Shading};
use crate::storyboard::{ClipSettings, Part};
use crate::ui::state::client::Client;
use crate::ui::widgets::inputs::{
    choice, number_box, part_checkbox, row_label, settled_number, text_box,
};

const LABEL_WIDTH: f32 = 56.0;

pub(super) fn show(ui: &mut Ui, settings: &mut ClipSettings, client: &mut Client) {
    let snapshot = client.snapshot().clone();
    if let [only] = &snapshot.panes[..] {
        row(
            ui,
            "Title",
            "With several panes, each is titled in the Compare tab",
            |ui| {
                if let Some(title) = text_box(
                    ui,
                    only.title.as_deref().unwrap_or_default(),
                    "That of the scene",
                    200.0,
                )
                .value
                {
                    client.change(Change::RenamePane {
                        pane: 0,
                        title: (!title.is_empty()).then_some(title),
                    });
                }
            },
        );
    }
    row(
        ui,
        "Size",
        "Width and height, up to 3840×2160 either way up",
        |ui| {
            for (side_px, name) in settings.size.iter_mut().zip(["width", "height"]) {
                let field = settled_number(ui, name, (*side_px).into(), |number| {
                    DragValue::new(number).fixed_decimals(0).suffix(" px")
                });
                *side_px = field.value.map_or(*side_px, |typed| typed as u32);
            }
        },
    );
    row(
        ui,
        "Timing",
        "Frames a second, and a speed that multiplies every pace",
        |ui| {
            let fps = settled_number(ui, "fps", settings.fps.into(), |number| {
                DragValue::new(number)
                    .range(ClipSettings::FPS)
                    .fixed_decimals(0)
                    .suffix(" fps")
            });
            settings.fps = fps.value.map_or(settings.fps, |typed| typed as u32);
            let speed = settled_number(ui, "speed", settings.speed, |number| {
                number_box(number, ClipSettings::SPEEDS).suffix("× speed")
            });
            settings.speed = speed.value.unwrap_or(settings.speed);
        },
    );
    row(ui, "Text", "The size of the text over the map", |ui| {
        let scale = settled_number(ui, "text", settings.text_scale, |number| {
            number_box(number, ClipSettings::TEXT_SCALES).suffix("×")
        });
        settings.text_scale = scale.value.unwrap_or(settings.text_scale);
        ui.checkbox(&mut settings.colour_blind, "Colour-blind-safe")
            .on_hover_text("Give the fluids colours that stay apart");
    });
    row(ui, "Pipes", "What the colour of a pipe tells", |ui| {
        pick(ui, &mut settings.shading, Shading::VARIANTS, Shading::name)
    });
    row(ui, "Basins", "How the inside of a basin is drawn", |ui| {
        pick(
            ui,
            &mut settings.basin_shading,
            BasinShading::VARIANTS,
            BasinShading::name,
        )
    });
    row(ui, "Plot", "What is plotted below the panes", |ui| {
        pick(
            ui,
            &mut settings.plot,
            &[None, Some(Quantity::Flow), Some(Quantity::Amount)],
            |plot| plot.map_or("none", Quantity::name),
        );
    });
    for parts in Part::VARIANTS.chunks(3) {
        ui.columns(3, |columns| {
            for (ui, &part) in columns.iter_mut().zip(parts) {
                part_checkbox(ui, &mut settings.parts, part, &capitalised(part.name()))
                    .on_hover_text("Put it in the picture");
            }
        });
    }
}

fn row(ui: &mut Ui, label: &str, help: &str, controls: impl FnOnce(&mut Ui)) {
    ui.push_id(label, |ui| {
        ui.horizontal(|ui| {
            row_label(ui, LABEL_WIDTH, label, help);
            controls(ui);
        })
    });
}

fn pick<T: Copy>(ui: &mut Ui, value: &mut T, options: &[T], name: fn(T) -> &'static str) {
    let options = options
        .iter()
        .map(|&option| (option, name(option).to_owned()));
    *value = choice(ui, "choice", name(*value), options)
        .value
        .unwrap_or(*value);
}
