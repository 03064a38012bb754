//! A build as plain lists, with what each edit does to it. It knows no fluid and no time.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::catalogue::{Behaviour, Look};
use crate::geometry::{Area, Tile};
use crate::sim::{Edit, Simulation};
use crate::tuning::Tuning;
use crate::world::{Entity, EntityDef, Scenery, Wire};

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Build {
    /// In build order.
    pub entities: Vec<Entity>,
    notes: BTreeMap<Tile, Arc<str>>,
    /// Sorted, since their sequence means nothing.
    pub scenery: Vec<Scenery>,
    /// Each from its earlier end.
    pub wires: BTreeSet<Wire>,
    tuning: Tuning,
}

impl Build {
    pub fn of(sim: &Simulation) -> Self {
        let world = sim.world();
        let mut build = Self {
            entities: world
                .in_build_order()
                .map(|standing| standing.entity)
                .collect(),
            notes: (*world.notes).clone(),
            scenery: Vec::new(),
            wires: world.wires.iter().collect(),
            tuning: sim.tuning().clone(),
        };
        build.add_scenery(&world.scenery);
        build
    }

    fn add_scenery(&mut self, pieces: &[Scenery]) {
        self.scenery.extend_from_slice(pieces);
        self.scenery
            .sort_by_key(|piece| (piece.area.min, piece.area.max));
    }

    fn index_at(&self, tile: Tile) -> Option<usize> {
        self.entities
            .iter()
            .position(|entity| entity.footprint().contains(tile))
    }

    /// The same wire, from its earlier end and between the top-left tiles of its entities.
    fn anchored(&self, mut wire: Wire) -> Option<Wire> {
        wire.from.at = self.entities[self.index_at(wire.from.at)?].at;
        wire.to.at = self.entities[self.index_at(wire.to.at)?].at;
        Some(wire.min(wire.reversed()))
    }

    /// Makes an edit, or returns `None` if it is impossible.
    ///
    /// Whether a blast spares an underground depends on the fluids beside it, so for that alone
    /// the model looks at the real `outcome`.
    pub fn apply(&mut self, edit: &Edit, outcome: &Self) -> Option<()> {
        match edit {
            Edit::Place(def) => {
                let footprint = def.entity.footprint();
                if self
                    .entities
                    .iter()
                    .any(|other| other.footprint().overlaps(footprint))
                {
                    return None;
                }
                self.entities.push(def.entity.clone());
            }
            Edit::Remove(tile) => _ = self.entities.remove(self.index_at(*tile)?),
            Edit::Change(tile, fields) => {
                let index = self.index_at(*tile)?;
                let mut def = EntityDef::empty(self.entities[index].clone());
                for field in fields {
                    def.set(field.clone()).ok()?;
                }
                self.entities[index] = def.entity;
            }
            Edit::Reorder(places) => {
                for (tile, place) in places {
                    assert_eq!(*place, None, "the model only makes entities the newest");
                    let entity = self.entities.remove(self.index_at(*tile)?);
                    self.entities.push(entity);
                }
            }
            Edit::Set(settings) => {
                for setting in settings {
                    self.tuning.apply(setting);
                }
            }
            Edit::Explode(kind, at) => {
                let reach = kind
                    .blast()
                    .map_or(f64::NEG_INFINITY, |blast| blast.reach());
                self.entities.retain(|entity| {
                    let Area { min, max } = entity.footprint();
                    let is_reached =
                        at.distance(at.clamp(min.corner(), max.corner() + 1.0)) <= reach;
                    let is_spared = entity.kind().look == Look::Underground
                        && outcome.entities.contains(entity);
                    entity.kind().behaviour != Behaviour::Passive || !is_reached || is_spared
                });
            }
            Edit::Clear(area) => {
                self.notes.retain(|tile, _| !area.contains(*tile));
                self.scenery.retain(|piece| !piece.area.overlaps(*area));
            }
            Edit::Note(tile, text) if text.is_empty() => _ = self.notes.remove(tile),
            Edit::Note(tile, text) => _ = self.notes.insert(*tile, text.clone()),
            Edit::Scenery(pieces) => self.add_scenery(pieces),
            Edit::Demolish(pieces) => {
                for piece in pieces {
                    if let Some(index) = self.scenery.iter().position(|other| other == piece) {
                        self.scenery.remove(index);
                    }
                }
            }
            Edit::Wire(wires) => {
                for wire in wires {
                    self.wires.insert(self.anchored(*wire)?);
                }
            }
            Edit::Unwire(wires) => {
                for wire in wires {
                    self.wires.remove(&self.anchored(*wire)?);
                }
            }
            Edit::Flush(tile) | Edit::Basin(tile, _) => _ = self.index_at(*tile)?,
            Edit::Spawn(..) | Edit::Caption(..) | Edit::Cue(_) => {}
        }
        let stands = |at: Tile| self.entities.iter().any(|entity| entity.at == at);
        self.wires
            .retain(|wire| stands(wire.from.at) && stands(wire.to.at));
        Some(())
    }
}

/// Undo as everyone expects it: a stack of whole builds.
pub(super) struct Model {
    pub build: Build,
    pub undo: Vec<Build>,
    pub redo: Vec<Build>,
}

impl Model {
    pub fn new(build: Build) -> Self {
        Self {
            build,
            undo: Vec::new(),
            redo: Vec::new(),
        }
    }

    pub fn push(&mut self, build: Build) {
        self.undo.push(std::mem::replace(&mut self.build, build));
        self.redo.clear();
    }

    pub fn undo(&mut self) {
        if let Some(build) = self.undo.pop() {
            self.redo.push(std::mem::replace(&mut self.build, build));
        }
    }

    pub fn redo(&mut self) {
        if let Some(build) = self.redo.pop() {
            self.undo.push(std::mem::replace(&mut self.build, build));
        }
    }
}
