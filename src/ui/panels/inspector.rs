//! The selection: the readings and fields of one entity, or what can be done to an area.

use egui::{Button, Ui};
use strum::VariantArray;

use crate::catalogue::Behaviour;
use crate::geometry::Area;
use crate::sim::EntityDetails;
use crate::tuning::pipes::Solver;
use crate::ui::commands::action::{EditAction, TabAction};
use crate::ui::commands::fields;
use crate::ui::commands::request::Requests;
use crate::ui::state::client::Client;
use crate::ui::state::editor::Editor;
use crate::ui::state::hand::{BasinTool, Hand};
use crate::ui::state::view::View;
use crate::ui::widgets::buttons::{action_button, button, labelled_action_button, turn_buttons};
use crate::ui::widgets::{entity_fields, readings, text};
use crate::world::{Entity, Field};

pub(super) fn show(
    ui: &mut Ui,
    editor: &mut Editor,
    view: &mut View,
    client: &mut Client,
    requests: &mut Requests,
) {
    let Some(area) = editor.selection else {
        return;
    };
    let snapshot = client.snapshot().clone();
    let Some(selected) = editor.selected_one(&snapshot.world) else {
        area_buttons(ui, area, requests);
        return;
    };
    // The details come a snapshot after the click, and until then are of the entity before.
    let details = snapshot.selected.as_ref();
    let Some(details) = details.filter(|details| details.def.entity.at == selected.entity.at)
    else {
        return;
    };

    let entity = &details.def.entity;
    text::section(ui, &format!("{} at {}", readings::title(entity), entity.at));
    readings::show(ui, details, &snapshot, view);
    if entity.kind().behaviour == Behaviour::Basin {
        basin_tools(ui, entity, &mut editor.hand, view);
    }
    show_fields(ui, details, client);
    if details.boxes.is_empty() {
        return;
    }
    ui.horizontal_wrapped(|ui| {
        action_button(ui, requests, EditAction::Flush);
        action_button(ui, requests, EditAction::MakeNewest);
        labelled_action_button(ui, requests, "Its next tick", TabAction::NextTick);
    });
}

fn area_buttons(ui: &mut Ui, area: Area, requests: &mut Requests) {
    text::section(ui, &format!("{}×{} tiles", area.width(), area.height()));
    ui.horizontal_wrapped(|ui| {
        action_button(ui, requests, EditAction::Copy);
        action_button(ui, requests, EditAction::Cut);
        action_button(ui, requests, EditAction::Delete);
        action_button(ui, requests, EditAction::Flush);
    });
    turn_buttons(ui, requests);
    text::section(ui, "Build order");
    ui.horizontal_wrapped(|ui| {
        labelled_action_button(ui, requests, "Reverse", EditAction::ReverseOrder);
        labelled_action_button(ui, requests, "Shuffle", EditAction::ShuffleOrder);
        labelled_action_button(ui, requests, "Sweep", EditAction::SweepOrder);
        labelled_action_button(ui, requests, "Newest", EditAction::MakeNewest);
    });
}

fn basin_tools(ui: &mut Ui, basin: &Entity, hand: &mut Hand, view: &mut View) {
    text::section(ui, "Inside");
    ui.horizontal_wrapped(|ui| {
        for &tool in BasinTool::VARIANTS {
            let button = Button::new(tool.label()).selected(*hand == Hand::Basin(tool));
            if ui.add(button).on_hover_text(tool.help()).clicked() {
                *hand = Hand::Basin(tool);
            }
        }
    });
    let help = "Fill the view with this basin; Home shows the whole scene again";
    if button(ui, "Enlarge", help) {
        view.fit(basin.footprint());
    }
}

fn show_fields(ui: &mut Ui, details: &EntityDetails, client: &mut Client) {
    let snapshot = client.snapshot().clone();
    let def = &details.def;
    let shapes_matter = snapshot.tuning.chosen::<Solver>().uses_box_shapes();
    let is_wanted =
        |field: &Field| shapes_matter || !matches!(field, Field::Area(_) | Field::BaseLevel(_));
    if let Some(change) = entity_fields::show(ui, def, &snapshot, is_wanted) {
        fields::set(def, change.field, change.gesture, client);
    }
    let label = if def.entity.kind().behaviour == Behaviour::Beacon {
        "Apply to all beacons"
    } else if def.entity.model.recipe().is_some() {
        "Apply to all of this recipe"
    } else {
        return;
    };
    if button(
        ui,
        label,
        "Give them all this quality and these modules, and any typed speed and bonus",
    ) {
        client.edit(fields::edits_to_share_modules(&def.entity, &snapshot.world));
    }
}
