//! What an entity holds and is doing, as the inspector and the hover card both show it.

use egui::{Align, Layout, Ui};

use super::text;
use crate::catalogue::{Behaviour, Look, TICKS_PER_S};
use crate::numbers;
use crate::phrases::{capitalised, count, short_list, words};
use crate::pipes::WagonPhase;
use crate::render::palette;
use crate::runner::Snapshot;
use crate::sim::EntityDetails;
use crate::sim::frame::Alert;
use crate::ui::state::view::View;
use crate::world::{Entity, SignalValue};

const MAX_SIGNALS_LISTED: usize = 6;

/// What to call an entity. A stand-in goes by the game's name for its building.
pub(crate) fn title(entity: &Entity) -> String {
    if entity.kind().behaviour == Behaviour::StandIn {
        capitalised(&words(entity.name()))
    } else {
        entity.kind().label.clone()
    }
}

pub(crate) fn show(ui: &mut Ui, details: &EntityDetails, snapshot: &Snapshot, view: &View) {
    let fluids = &snapshot.fluids;
    if let Some(recipe) = details.def.entity.model.recipe() {
        text::hint(ui, recipe.title());
    }
    for fluid_box in &details.boxes {
        ui.horizontal(|ui| {
            text::swatch(
                ui,
                view.fluid_colour(snapshot, fluids.colour(fluid_box.fluid)),
            );
            ui.label(fluids.label(fluid_box.fluid));
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.label(numbers::rate(fluid_box.flow_per_s));
            });
        });
        let amount = numbers::amount(fluid_box.amount);
        let volume = numbers::amount(fluid_box.volume);
        let rated = fluid_box.rated.map_or_else(String::new, |rated| {
            let verb = if rated.movement.adds_fluid() {
                "gives"
            } else {
                "takes"
            };
            format!("{verb} up to {}; ", numbers::rate(rated.per_s))
        });
        text::hint(ui, format!("{rated}{amount} of {volume} units"));
    }
    let over = details.recent.map_or_else(String::new, |recent| {
        format!(
            ", over {}",
            numbers::duration(recent.ticks as f64 / TICKS_PER_S)
        )
    });
    let stores = matches!(details.def.entity.kind().look, Look::Tank | Look::Basin);
    if let Some(share) = details.recent_share {
        text::hint(
            ui,
            format!("works {} of the time{over}", numbers::percent(share)),
        );
    } else if let Some(gain) = details.recent.filter(|_| stores) {
        let verb = if gain.per_s < 0.0 { "loses" } else { "gains" };
        text::hint(
            ui,
            format!("{verb} {}{over}", numbers::rate(gain.per_s.abs())),
        );
    }
    if let Some(through) = details.through {
        ui.label(format!("{} biters through", numbers::count(through)));
    }
    for line in figures(details) {
        text::hint(ui, line);
    }
    signals(ui, details);
    match &details.alert {
        Some(alert @ Alert::Held) => _ = ui.label(capitalised(alert.reason())),
        Some(alert) => text::caution(ui, alert.reason()),
        None => {}
    }
    if details.def.entity.settings().enable.is_some() && details.wires.is_empty() {
        text::caution(ui, "It has no wire, so it runs whatever its condition");
    }
    for caveat in &details.caveats {
        text::caution(ui, caveat);
    }
}

/// What modules, beacons, power and wagons add to the readings.
fn figures(details: &EntityDetails) -> Vec<String> {
    let mut lines = Vec::new();
    if let Some(crafting) = details.crafting {
        let bonus_percent = crafting.productivity * 100.0;
        lines.push(format!(
            "speed {:.2}, bonus {bonus_percent:.0}%",
            crafting.speed
        ));
    }
    if details.def.entity.kind().behaviour == Behaviour::Beacon {
        lines.push(format!("reaches {}", count(details.in_reach, "machine")));
    } else if details.in_reach > 0 {
        lines.push(format!("in reach of {}", count(details.in_reach, "beacon")));
    }
    if let Some(power) = details.power {
        let given_mw = power.generated_mw;
        let most_mw = power.capacity_mw;
        lines.push(format!("gives {given_mw:.2} MW of {most_mw:.2} MW"));
    }
    lines.extend(details.wagon.map(|phase| match phase {
        WagonPhase::Arrived => "waits for a pump at its side".to_owned(),
        WagonPhase::Connecting { .. } => "the pumps are connecting".to_owned(),
        WagonPhase::Pumping => "the pumps are connected".to_owned(),
        WagonPhase::Away { ticks_left } => format!(
            "the next comes in {:.1} s",
            f64::from(ticks_left) / TICKS_PER_S
        ),
    }));
    lines
}

fn signals(ui: &mut Ui, details: &EntityDetails) {
    for (colour, signals) in &details.wires {
        ui.horizontal_top(|ui| {
            text::swatch(ui, palette::wire(*colour));
            text::hint(ui, format!("wire: {}", list_signals(signals)));
        });
    }
    if details.def.entity.kind().behaviour.has_output_side() {
        text::hint(ui, format!("sends {}", list_signals(&details.output)));
    }
}

fn list_signals(signals: &[SignalValue]) -> String {
    if signals.is_empty() {
        return "no signal".to_owned();
    }
    let items = signals
        .iter()
        .map(|signal| format!("{} {}", words(&signal.name), signal.value));
    short_list(items, MAX_SIGNALS_LISTED)
}
