//! The options of the tool that is held.

use egui::Ui;
use strum::VariantArray;

use crate::catalogue::BiterSize;

use crate::runner::Snapshot;
use crate::sim::Explosion;

use crate::ui::state::hand::Hand;

use crate::ui::widgets::{entity_fields, text};
use crate::world::{Entity, EntityDef, Field};

pub(super) fn has_any(hand: &Hand) -> bool {
    match hand {
        Hand::Build(entity) => {
            let def = EntityDef::empty(entity.clone());
            def.fields().into_iter().any(|field| {
                is_for_a_row(&field, entity) && entity_fields::is_offered(&field, entity)
            })
        }
        Hand::Explode(kind) => kind.blast().is_none(),
        Hand::Biters(_) | Hand::Note(_) => true,
        Hand::Empty
        | Hand::Paste(_)
        | Hand::Probe
        | Hand::Basin(_)
        | Hand::Wire(_)
        | Hand::Copy(_)
        | Hand::Sign(_) => false,
    }
}

pub(super) fn show(ui: &mut Ui, hand: &mut Hand, snapshot: &Snapshot) {
    match hand {
        Hand::Build(entity) => entity_options(ui, entity, snapshot),
        Hand::Explode(kind) => burst_options(ui, kind),
        Hand::Biters(size) => biter_options(ui, size),
        Hand::Note(note) => {
            text::section(ui, "New note");
            ui.text_edit_singleline(note)
                .on_hover_text("What a click writes");
        }
        Hand::Empty
        | Hand::Paste(_)
        | Hand::Probe
        | Hand::Basin(_)
        | Hand::Wire(_)
        | Hand::Copy(_)
        | Hand::Sign(_) => {}
    }
}

/// Whether a field is usually the same for a whole row of new entities.
fn is_for_a_row(field: &Field, entity: &Entity) -> bool {
    let behaviour = entity.kind().behaviour;
    matches!(
        field,
        Field::Recipe(_) | Field::Modules(_) | Field::Rate(_) | Field::Biters(_) | Field::Mode(_)
    ) || (matches!(field, Field::Fluid(_)) && behaviour.fixes_fluid())
}

fn entity_options(ui: &mut Ui, entity: &mut Entity, snapshot: &Snapshot) {
    let kind = entity.kind();
    text::section(ui, &format!("New {}", kind.label));
    let is_wanted = |field: &Field| is_for_a_row(field, entity);
    let mut def = EntityDef::empty(entity.clone());
    if let Some(change) = entity_fields::show(ui, &def, snapshot, is_wanted)
        && def.set(change.field).is_ok()
    {
        *entity = def.entity;
    }
}

fn burst_options(ui: &mut Ui, kind: &mut Explosion) {
    text::section(ui, "New burst");
    ui.horizontal(|ui| {
        ui.selectable_value(kind, Explosion::Biter, "Biter")
            .on_hover_text("The blood of one biter");
        ui.selectable_value(kind, Explosion::Spawner, "Spawner")
            .on_hover_text("The fountain of a spawner");
    });
}

fn biter_options(ui: &mut Ui, size: &mut BiterSize) {
    text::section(ui, "New biters");
    ui.horizontal_wrapped(|ui| {
        for &option in BiterSize::VARIANTS {
            ui.selectable_value(size, option, option.name())
                .on_hover_text("Larger biters take more damage");
        }
    });
}
