//! Makes an edit or refuses it, and says how to take it back.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::DVec2;
use rustc_hash::FxHashMap;

use super::error::EditError;
use super::{Edit, Inverse};
use crate::circuit::Signals;
use crate::geometry::{Area, Tile};
use crate::sim::{Caption, Simulation};
use crate::tuning::{Setting, Tuning, pipes};
use crate::world::{Order, Scenery, Wire, WorldEntity};

impl Simulation {
    /// Makes the whole edit, or changes nothing.
    pub fn apply(&mut self, edit: &Edit) -> Result<Inverse, EditError> {
        let inverse = match edit {
            Edit::Place(def) => self.place(def)?,
            Edit::Remove(tile) => self.remove(&self.standing_at(*tile)?)?,
            Edit::Change(tile, fields) => self.change(&self.standing_at(*tile)?, fields)?,
            Edit::Reorder(places) => self.reorder(places)?,
            Edit::Set(settings) => self.set_constants(settings),
            Edit::Clear(area) => self.clear(*area),
            Edit::Note(tile, text) => self.write_note(*tile, text)?,
            Edit::Flush(tile) => {
                self.flush(&self.standing_at(*tile)?);
                Inverse::None
            }
            Edit::Explode(kind, at) => {
                self.explode(*kind, snap_to_map(*at)?);
                Inverse::None
            }
            Edit::Basin(tile, edit) => {
                self.edit_basin(&self.standing_at(*tile)?, *edit)?;
                Inverse::None
            }
            Edit::Caption(text, ticks) => {
                self.caption = (!text.is_empty()).then(|| Caption {
                    text: text.clone(),
                    until_tick: self.tick + u64::from(*ticks),
                });
                Inverse::None
            }
            // Only `Clear` removes biters, and it would take whatever else is there.
            Edit::Spawn(size, at) => {
                self.combat.spawn_biter(snap_to_map(*at)?, *size);
                Inverse::None
            }
            Edit::Scenery(pieces) => {
                Arc::make_mut(&mut self.world.scenery).extend_from_slice(pieces);
                Edit::Demolish(pieces.clone()).into()
            }
            Edit::Cue(_) => return Ok(Inverse::None),
            Edit::Demolish(pieces) => self.demolish(pieces),
            Edit::Wire(wires) => self.wire(wires)?,
            Edit::Unwire(wires) => self.unwire(wires)?,
        };
        self.pristine = false;
        // What a spreading blast goes on to break depends on the build, so an edit made under it
        // has effects that its inverse does not know of.
        if self.combat.is_blast_spreading() {
            return Ok(Inverse::None);
        }
        Ok(inverse)
    }

    /// Replaces all the constants, as if the scene had started with these.
    pub fn retune(&mut self, tuning: &Tuning) {
        let changes: Vec<Setting> = self
            .tuning
            .settings()
            .chain(tuning.settings())
            .map(|Setting { key, .. }| tuning.setting(&key))
            .collect();
        self.set_constants(&changes);
    }

    fn standing_at(&self, tile: Tile) -> Result<WorldEntity, EditError> {
        self.world.at(tile).ok_or(EditError::Nothing(tile))
    }

    fn reorder(&mut self, places: &[(Tile, Option<Order>)]) -> Result<Inverse, EditError> {
        let entities = places
            .iter()
            .map(|(tile, _)| self.standing_at(*tile))
            .collect::<Result<Vec<_>, _>>()?;
        let old_places = entities
            .iter()
            .map(|standing| (standing.entity.at, Some(standing.order)))
            .collect();
        for (mut standing, (_, order)) in entities.into_iter().zip(places) {
            standing.order = order.unwrap_or(self.world.next_order());
            self.overwrite(&standing);
        }
        Ok(Edit::Reorder(old_places).into())
    }

    fn flush(&mut self, standing: &WorldEntity) {
        for id in standing.box_ids() {
            self.pipes.flush(id);
        }
        if let Some(basin) = self.basins.get_mut(&standing.entity.at) {
            basin.spill(&mut self.pipes.ledger);
        }
    }

    fn set_constants(&mut self, settings: &[Setting]) -> Inverse {
        let old_settings = settings
            .iter()
            .map(|Setting { key, .. }| self.tuning.setting(key))
            .collect();
        let volume_keys = [pipes::GAME.key, pipes::PIPE_VOLUME.key];
        let changes_volumes = settings
            .iter()
            .any(|setting| volume_keys.contains(&&*setting.key));
        let allowed_mixing = self.pipes.rules().allow_mixing;
        for setting in settings {
            self.tuning.apply(setting);
        }
        let stored_before = changes_volumes.then(|| self.stored());
        self.refresh_params();
        if self.pipes.rules().allow_mixing == allowed_mixing {
            // What a box that shrank has spilled does not come back with its volume.
            if stored_before.is_some_and(|before| before != self.stored()) {
                return Inverse::None;
            }
            return Edit::Set(old_settings).into();
        }
        if allowed_mixing {
            self.separate_fluids(|_| false);
        }
        // Preventing mixing throws out fluid and shuts entities. So it cannot be taken back, and it
        // is no way to take back allowing it either.
        Inverse::None
    }

    fn anchored(&self, wires: &[Wire]) -> Result<Vec<Wire>, EditError> {
        let anchor = |&wire| self.world.anchor(wire).map_err(EditError::Nothing);
        wires.iter().map(anchor).collect()
    }

    fn wire(&mut self, wires: &[Wire]) -> Result<Inverse, EditError> {
        let mut wires = self.anchored(wires)?;
        if let Some(wire) = wires.iter().find(|wire| wire.from == wire.to) {
            let at = wire.from.at;
            return Err(EditError::Invalid(format!(
                "a wire needs two ends, and both are at {at}"
            )));
        }
        wires.retain(|&wire| self.world.wires.insert(wire));
        self.touch_ends(&wires);
        Ok(inverse_unless_empty(Edit::Unwire, wires))
    }

    fn unwire(&mut self, wires: &[Wire]) -> Result<Inverse, EditError> {
        let wires = self.anchored(wires)?;
        Ok(self.cut_wires(wires))
    }

    pub(super) fn cut_wires(&mut self, mut wires: Vec<Wire>) -> Inverse {
        wires.retain(|&wire| self.world.wires.remove(wire));
        // A combinator that is left with no wire forgets what it sent.
        let forgets = |at: Tile| {
            self.circuits.output_at(at) != Signals::NONE && !self.world.wires.is_in_circuit(at)
        };
        let loses_state = wires
            .iter()
            .any(|wire| forgets(wire.from.at) || forgets(wire.to.at));
        self.touch_ends(&wires);
        if loses_state {
            return Inverse::None;
        }
        inverse_unless_empty(Edit::Wire, wires)
    }

    fn touch_ends(&mut self, wires: &[Wire]) {
        for wire in wires {
            self.touch_circuit(wire.from.at);
            self.touch_circuit(wire.to.at);
        }
    }

    fn demolish(&mut self, pieces: &[Scenery]) -> Inverse {
        let mut wanted: FxHashMap<&Scenery, usize> = FxHashMap::default();
        for piece in pieces {
            *wanted.entry(piece).or_default() += 1;
        }
        let scenery = Arc::make_mut(&mut self.world.scenery);
        let removed = scenery.extract_if(.., |piece| match wanted.get_mut(piece) {
            Some(count) if *count > 0 => {
                *count -= 1;
                true
            }
            _ => false,
        });
        inverse_unless_empty(Edit::Scenery, removed.collect())
    }

    fn write_note(&mut self, tile: Tile, text: &Arc<str>) -> Result<Inverse, EditError> {
        snap_to_map(tile.centre())?;
        let notes = Arc::make_mut(&mut self.world.notes);
        let old_text = if text.is_empty() {
            notes.remove(&tile)
        } else {
            notes.insert(tile, text.clone())
        };
        Ok(Edit::Note(tile, old_text.unwrap_or_default()).into())
    }

    fn clear(&mut self, area: Area) -> Inverse {
        let mut restore = Vec::new();
        // The notes and scenery are shared with keyframes, so they are copied only if they change.
        for tile in keys_within(&self.world.notes, area) {
            restore.extend(
                Arc::make_mut(&mut self.world.notes)
                    .remove(&tile)
                    .map(|text| Edit::Note(tile, text)),
            );
        }
        if self
            .world
            .scenery
            .iter()
            .any(|piece| piece.area.overlaps(area))
        {
            let pieces = Arc::make_mut(&mut self.world.scenery)
                .extract_if(.., |piece| piece.area.overlaps(area));
            restore.push(Edit::Scenery(pieces.collect()));
        }
        // A biter that is spawned again has lost its health, heading and goal.
        let removed_biters = self.combat.remove_biters(area);
        if removed_biters.is_empty() {
            Inverse::Exact(restore)
        } else {
            Inverse::None
        }
    }
}

/// The keys that lie in an area. It leaps over those of each row that lie to the left or the right.
fn keys_within<T>(map: &BTreeMap<Tile, T>, area: Area) -> Vec<Tile> {
    let mut tiles = Vec::new();
    let mut from = area.min;
    while let Some((&tile, _)) = map.range(from..).next()
        && tile <= area.max
    {
        from = if area.contains(tile) {
            tiles.push(tile);
            tile.offset(1, 0)
        } else {
            Tile::new(area.min.x, tile.y + i32::from(tile.x > area.max.x))
        };
    }
    tiles
}

fn inverse_unless_empty<T>(edit: fn(Vec<T>) -> Edit, items: Vec<T>) -> Inverse {
    Inverse::Exact(Vec::from_iter((!items.is_empty()).then(|| edit(items))))
}

/// Rounds a point to a binary fraction of a tile, which a file gives back to the bit, and refuses
/// one that is off the map.
fn snap_to_map(point: DVec2) -> Result<DVec2, EditError> {
    const PARTS_PER_TILE: f64 = 65_536.0;
    let point = (point * PARTS_PER_TILE).round() / PARTS_PER_TILE;
    let tile = Tile::containing(point);
    if !point.is_finite() || !tile.is_on_map() {
        return Err(EditError::Invalid(format!(
            "{tile} is off the map; coordinates go to ±1,000,000"
        )));
    }
    Ok(point)
}
