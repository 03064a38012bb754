//! Reads and writes an event's line in a scene file.

use glam::Vec2;

use super::json::{Json, Object, ParseError};
use super::settings::{self, SettingsReader};
use super::values::{area, list, object, point, quoted, read_area, read_biter_size, read_point};
use super::{direction, entities, parts};
use crate::catalogue::Fluids;
use crate::cue::USUAL_SIGN_TICKS;
use crate::geometry::Tile;
use crate::scene::MAX_PANES;
use crate::sim::{BasinEdit, Edit, Event};
use crate::world::Order;

/// The keys of each sort of event. The first says which sort it is.
const EVENT_KEYS: [&[&str]; 23] = [
    &["place"],
    &["remove"],
    &["change", "to"],
    &["set"],
    &["explode", "at"],
    &["spawn", "at"],
    &["order"],
    &["flush"],
    &["clear"],
    &["pour", "cells"],
    &["scoop", "cells"],
    &["stir", "centre", "radius", "velocity"],
    &["caption", "ticks"],
    &["note", "at"],
    &["scenery"],
    &["demolish"],
    &["wire"],
    &["unwire"],
    &["camera", "ticks"],
    &["pace", "ticks"],
    &["hold"],
    &["arrow", "text", "ticks"],
    &["ring", "radius", "text", "ticks"],
];

/// The numbers of a stir are clamped to this, which is far outside any basin.
const MAX_STIR_VALUE: f64 = 1e4;

pub(super) fn read(json: Json<'_>, settings: &mut SettingsReader<'_>) -> Result<Event, ParseError> {
    let mut object = json.object()?;
    Ok(Event {
        tick: object.require("tick")?.whole()?,
        pane: object.read("pane", read_pane_index)?,
        edit: read_edit(object, settings)?,
    })
}

/// Files count panes from 1.
fn read_pane_index(json: Json<'_>) -> Result<usize, ParseError> {
    match json.whole()? {
        number @ 1..=MAX_PANES => Ok(number - 1),
        _ => Err(json.error(format!("panes are numbered 1 to {MAX_PANES}"))),
    }
}

/// Reads an event that has no tick or pane.
pub(super) fn read_edit(
    object: Object<'_>,
    settings: &mut SettingsReader<'_>,
) -> Result<Edit, ParseError> {
    let object = object.allow(&EVENT_KEYS.concat())?;
    let keys = keys_of_its_sort(&object)?;
    let mut object = object.allow(keys)?;
    let value = object.require(keys[0])?;
    let fluids = settings.fluids;
    Ok(match keys[0] {
        "place" => Edit::Place(entities::read(value, fluids)?),
        "remove" => Edit::Remove(value.tile()?),
        "change" => Edit::Change(
            value.tile()?,
            entities::read_fields(&object.require("to")?.object()?, fluids)?,
        ),
        "set" => Edit::Set(settings.read_all(value)?),
        "explode" => Edit::Explode(
            value.variant("explosion")?,
            read_point(object.require("at")?)?,
        ),
        "spawn" => Edit::Spawn(read_biter_size(value)?, read_point(object.require("at")?)?),
        "order" => Edit::Reorder(value.each(read_new_order)?),
        "flush" => Edit::Flush(value.tile()?),
        "clear" => Edit::Clear(read_area(value)?),
        "pour" => Edit::Basin(
            value.tile()?,
            BasinEdit::Pour(entities::read_cells(object.require("cells")?)?),
        ),
        "scoop" => Edit::Basin(
            value.tile()?,
            BasinEdit::Scoop(entities::read_cells(object.require("cells")?)?),
        ),
        "stir" => Edit::Basin(value.tile()?, read_stir(&mut object)?),
        "caption" => {
            let ticks = object.read("ticks", Json::whole)?;
            Edit::Caption(value.text()?.into(), ticks.unwrap_or(USUAL_SIGN_TICKS))
        }
        "note" => Edit::Note(object.require("at")?.tile()?, value.text()?.into()),
        "scenery" => Edit::Scenery(value.each(parts::read_scenery)?),
        "demolish" => Edit::Demolish(value.each(parts::read_scenery)?),
        "wire" => Edit::Wire(value.each(parts::read_wire)?),
        "unwire" => Edit::Unwire(value.each(parts::read_wire)?),
        "camera" | "pace" | "hold" | "arrow" | "ring" => {
            Edit::Cue(direction::read_cue(keys[0], value, &mut object)?)
        }
        other => unreachable!("the event \"{other}\" has keys and no reader"),
    })
}

/// The one row of [`EVENT_KEYS`] whose first key the object has.
fn keys_of_its_sort(object: &Object<'_>) -> Result<&'static [&'static str], ParseError> {
    let mut sorts = EVENT_KEYS.into_iter().filter(|keys| object.has(keys[0]));
    match (sorts.next(), sorts.next()) {
        (Some(keys), None) => Ok(keys),
        _ => {
            let names = EVENT_KEYS.map(|keys| keys[0]).join(", ");
            Err(object.error(format!("an event does just one of {names}")))
        }
    }
}

fn read_new_order(json: Json<'_>) -> Result<(Tile, Option<Order>), ParseError> {
    let [tile, order] = json.tuple("[[x, y], place in the order]", Ok)?;
    Ok((tile.tile()?, order.optional(entities::read_order)?))
}

fn read_stir(object: &mut Object<'_>) -> Result<BasinEdit, ParseError> {
    let number = |json: Json<'_>| Ok(json.number()?.clamp(-MAX_STIR_VALUE, MAX_STIR_VALUE) as f32);
    Ok(BasinEdit::Stir {
        centre: Vec2::from(object.require("centre")?.tuple("[x, y]", number)?),
        velocity: Vec2::from(object.require("velocity")?.tuple("[x, y]", number)?),
        radius: number(object.require("radius")?)?,
    })
}

/// A key, and its value as JSON.
type Entry = (&'static str, String);

pub(super) fn write(event: &Event, fluids: &Fluids) -> String {
    let mut entries = vec![("tick", event.tick.to_string())];
    if let Some(index) = event.pane {
        entries.push(("pane", (index + 1).to_string()));
    }
    entries.extend(edit_entries(&event.edit, fluids));
    object(entries)
}

/// An edit as an event with no tick.
pub(crate) fn write_edit(edit: &Edit, fluids: &Fluids) -> String {
    object(edit_entries(edit, fluids))
}

fn edit_entries(edit: &Edit, fluids: &Fluids) -> Vec<Entry> {
    match edit {
        Edit::Place(def) => {
            let mut line = String::new();
            entities::write(&mut line, def, fluids);
            vec![("place", line)]
        }
        Edit::Remove(tile) => vec![("remove", tile.to_string())],
        Edit::Change(tile, fields) => {
            let fields = fields
                .iter()
                .map(|field| (field.key(), entities::value_of(field, fluids)));
            vec![("change", tile.to_string()), ("to", object(fields))]
        }
        Edit::Reorder(places) => {
            let places = places.iter().map(|&(tile, order)| new_order(tile, order));
            vec![("order", list(places))]
        }
        Edit::Flush(tile) => vec![("flush", tile.to_string())],
        Edit::Set(changes) => vec![("set", settings::write(changes.iter().cloned()))],
        Edit::Explode(kind, at) => vec![("explode", quoted(kind.name())), ("at", point(*at))],
        Edit::Spawn(size, at) => vec![("spawn", quoted(size.name())), ("at", point(*at))],
        Edit::Clear(cleared) => vec![("clear", area(*cleared))],
        Edit::Basin(tile, edit) => basin_entries(*tile, *edit),
        Edit::Caption(text, ticks) => vec![("caption", quoted(text)), ("ticks", ticks.to_string())],
        Edit::Cue(cue) => direction::cue_entries(cue),
        Edit::Note(tile, text) => vec![("note", quoted(text)), ("at", tile.to_string())],
        Edit::Scenery(pieces) => vec![("scenery", list(pieces.iter().map(parts::scenery)))],
        Edit::Demolish(pieces) => vec![("demolish", list(pieces.iter().map(parts::scenery)))],
        Edit::Wire(wires) => vec![("wire", list(wires.iter().copied().map(parts::wire)))],
        Edit::Unwire(wires) => vec![("unwire", list(wires.iter().copied().map(parts::wire)))],
    }
}

fn new_order(tile: Tile, order: Option<Order>) -> String {
    match order {
        Some(Order(index)) => format!("[{tile}, {}]", index.saturating_add(1)),
        None => format!("[{tile}, null]"),
    }
}

fn basin_entries(tile: Tile, edit: BasinEdit) -> Vec<Entry> {
    match edit {
        BasinEdit::Pour(cells) => vec![("pour", tile.to_string()), ("cells", list(cells))],
        BasinEdit::Scoop(cells) => vec![("scoop", tile.to_string()), ("cells", list(cells))],
        BasinEdit::Stir {
            centre,
            radius,
            velocity,
        } => vec![
            ("stir", tile.to_string()),
            ("centre", list(centre.to_array())),
            ("radius", radius.to_string()),
            ("velocity", list(velocity.to_array())),
        ],
    }
}
