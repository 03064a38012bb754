//! Writes what was kept of a blueprint, where it stands now and turned as it has been.

use glam::DVec2;
use serde_json::{Map, Value, json};

use super::Writer;
use crate::blueprint::original::{direction, keys, straight_rail_facing};
use crate::blueprint::{buildings, versions};
use crate::catalogue::{Look, Version};
use crate::geometry::{Area, Pose};
use crate::tuning::Choice;
use crate::world::{BlueprintPart, Entity, Original, Scenery};

/// The pieces that are of one part of a blueprint.
pub(super) fn pieces<'a>(
    scenery: &[&'a Scenery],
    part: BlueprintPart,
) -> impl Iterator<Item = (&'a Scenery, &'a Original)> {
    let with_originals = scenery
        .iter()
        .filter_map(|&piece| Some((piece, piece.original.as_deref()?)));
    with_originals.filter(move |(_, original)| original.part == part)
}

/// Whether a piece can be written. If not, the loss is recorded.
pub(super) fn is_writable(writer: &mut Writer<'_>, piece: &Scenery) -> bool {
    let loss = match piece.original.as_deref() {
        Some(original) if writer.can_write(original) => return true,
        Some(original) if original.part == BlueprintPart::Heading => return false,
        Some(original) => other_version(original),
        None => "Left out: faint buildings of which only the footprint is known".to_owned(),
    };
    writer.losses.record_at(piece.area.min, loss);
    false
}

pub(super) fn other_version(original: &Original) -> String {
    let game = original.version.game().name();
    format!("Left out: unsimulated buildings from {game}, which can be exported only for {game}")
}

/// Whether an entity that stands on a building's tiles is in its way in the game.
pub(super) fn collides(entity: &Entity, building: &Original) -> bool {
    // A curve's tiles are a rough guess, and a wagon belongs on its rails.
    entity.kind().look != Look::Wagon
        && (!building.name.contains("rail") || buildings::is_straight_rail(&building.name))
        && building.offset == [0, 0]
}

/// What to add to a point of the map. It puts a blueprint back where it was, and failing that keeps
/// its rails on the game's grid of two tiles.
pub(super) fn shift(scenery: &[&Scenery]) -> DVec2 {
    let unturned =
        pieces(scenery, BlueprintPart::Heading).find(|(piece, _)| piece.pose == Pose::default());
    let to_old_place = unturned.and_then(|(piece, heading)| {
        let position: [f64; 2] = serde_json::from_value(keys(heading).remove("position")?).ok()?;
        Some(DVec2::from(position) - piece.area.min.corner())
    });
    let shift = to_old_place.unwrap_or_default();
    let mut rails = pieces(scenery, BlueprintPart::Entity);
    let straight = rails.find(|(_, original)| straight_rail_facing(original).is_some());
    straight.map_or(shift, |(rail, _)| {
        shift + (rail.area.min.corner() + shift).rem_euclid(DVec2::splat(2.0))
    })
}

/// How far the centre of something in a pose is from that of its tiles.
pub(super) fn offset(original: &Original, pose: Pose) -> DVec2 {
    let mut offset = DVec2::from(original.offset.map(f64::from)) / Original::OFFSETS_PER_TILE;
    if pose.mirror {
        offset.x = -offset.x;
    }
    for _ in 0..pose.facing as u8 {
        offset = offset.perp();
    }
    offset
}

pub(super) fn entity(
    writer: &mut Writer<'_>,
    original: &Original,
    area: Area,
    pose: Pose,
) -> Value {
    let name = &*original.name;
    let mut json =
        json!({"name": name, "position": writer.position(area.centre() + offset(original, pose))});
    let mut keys = keys(original);
    if pose != Pose::default() {
        turn(&mut keys, original, pose);
    }
    for (key, value) in keys {
        json[key] = value;
    }
    if pose.mirror && buildings::is_trackside(name) {
        let loss = "Flipped track, signals and stops may not fit together in the game";
        writer.losses.record_at(area.min, loss);
    }
    if original.version < Version(1, 0, 0) {
        let loss = "Kept from before 1.0, so the game may not know its older names";
        writer.losses.record_at(area.min, loss);
    }
    json
}

fn turn(keys: &mut Map<String, Value>, original: &Original, pose: Pose) {
    let quarters = pose.facing as i64;
    let sense = if pose.mirror { -1 } else { 1 };
    if let Some(turns) = keys.get("orientation").and_then(Value::as_f64) {
        let turned = turns * sense as f64 + quarters as f64 / 4.0;
        keys.insert("orientation".into(), turned.rem_euclid(1.0).into());
    } else if keys.contains_key("direction") || buildings::has_a_direction(&original.name) {
        let quarter = i64::from(versions::steps_per_quarter_turn(original.version));
        let turned = (direction(keys) % (4 * quarter)) * sense + quarters * quarter;
        keys.insert("direction".into(), turned.rem_euclid(4 * quarter).into());
    }
    for key in ["input_priority", "output_priority"] {
        if let Some(side) = keys
            .get_mut(key)
            .filter(|side| pose.mirror && **side != "none")
        {
            *side = if *side == "left" { "right" } else { "left" }.into();
        }
    }
}

pub(super) fn tiles(writer: &Writer<'_>, scenery: &[&Scenery]) -> Vec<Value> {
    let mut tiles = Vec::new();
    for (strip, original) in pieces(scenery, BlueprintPart::Floor) {
        for tile in strip.area.tiles() {
            let [x, y] = (tile.corner() + writer.shift)
                .to_array()
                .map(|part| part as i64);
            tiles.push(json!({"name": original.name, "position": {"x": x, "y": y}}));
        }
    }
    tiles
}
