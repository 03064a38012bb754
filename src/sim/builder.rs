//! Builds a whole simulation at once.
//!
//! That is far quicker than one edit for each entity. It also repairs systems in which two fluids
//! meet, where an edit would be refused.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::DVec2;
use rustc_hash::FxHashSet;

use super::Simulation;
use super::edit::EditError;
use super::limits::Load;
use crate::catalogue::{Behaviour, BiterSize, FluidId, Fluids, Look};
use crate::circuit::Circuits;
use crate::geometry::{Direction, Size, Tile};
use crate::pipes::{Conflict, Ledger, Steps, Tally};
use crate::tuning::Tuning;
use crate::world::{BoxId, EntityDef, MAX_BOXES, Order, Scenery, Wire, WorldEntity};

/// After so many entities, progress is reported and the memory of their definitions is freed.
const ENTITIES_PER_BATCH: usize = 1 << 14;

/// Everything that a simulation starts with.
#[derive(Clone, Default)]
pub(crate) struct SimulationBuilder {
    pub tick: u64,
    pub tuning: Tuning,
    pub fluids: Fluids,
    /// In build order.
    pub entity_defs: Vec<EntityDef>,
    pub biters: Vec<(DVec2, BiterSize)>,
    pub notes: BTreeMap<Tile, Arc<str>>,
    pub scenery: Vec<Scenery>,
    /// An end may be on any tile of its entity.
    pub wires: Vec<Wire>,
}

/// An entity that cannot be built.
#[derive(Debug, thiserror::Error)]
#[error("entity {}: {refusal}", .index + 1)]
pub(crate) struct BuildError {
    /// Its index in [`SimulationBuilder::entity_defs`].
    pub index: usize,
    pub refusal: EditError,
}

/// A callback that is told, now and then, what share of some long work is done.
pub(crate) type Progress<'a> = &'a dyn Fn(f32);

impl SimulationBuilder {
    /// Returns the simulation, and a warning for each repair that it needed.
    pub fn build(self) -> Result<(Simulation, Vec<String>), BuildError> {
        self.build_with_progress(&|_| {})
    }

    pub fn build_with_progress(
        self,
        progress: Progress<'_>,
    ) -> Result<(Simulation, Vec<String>), BuildError> {
        // The limit on boxes is named first, since smaller basins would not get a scene under it.
        self.box_count()?;
        let mut load = Load::default();
        for (index, def) in self.entity_defs.iter().enumerate() {
            load = load + Load::of(&def.entity);
            load.check()
                .map_err(|refusal| BuildError { index, refusal })?;
        }
        self.build_whatever_its_load(progress)
    }

    /// Refuses more boxes than a scene may hold.
    fn box_count(&self) -> Result<usize, BuildError> {
        let defs = &self.entity_defs;
        let boxes = defs.iter().map(|def| def.entity.boxes().len()).sum();
        if boxes > MAX_BOXES {
            return Err(BuildError {
                index: defs.len() - 1,
                refusal: EditError::TooManyBoxes,
            });
        }
        Ok(boxes)
    }

    /// For entities that have stood together before, perhaps in a release that had no limit on their load.
    pub(super) fn build_whatever_its_load(
        mut self,
        progress: Progress<'_>,
    ) -> Result<(Simulation, Vec<String>), BuildError> {
        let wires = std::mem::take(&mut self.wires);
        let watches =
            |def: &EntityDef| Some((def.entity.at, def.entity.settings().tank_condition?.tank));
        let watched = Vec::from_iter(self.entity_defs.iter().filter_map(watches));
        let (mut sim, without_fluid) = self.build_without_fluids(progress)?;
        let conflicts = sim.assign_starting_fluids(without_fluid);
        sim.book_initial_amounts();
        sim.pipes.prepare();
        let mut warnings = sim.describe_repairs(&conflicts);
        warnings.extend(sim.string_wires(wires));
        warnings.extend(sim.warn_of_empty_watches(watched));
        Ok((sim, warnings))
    }

    /// Builds everything but the wires, and does not yet give each system its fluid. Also returns the sources and
    /// basins that name no fluid.
    pub(super) fn build_without_fluids(
        self,
        progress: Progress<'_>,
    ) -> Result<(Simulation, Vec<WorldEntity>), BuildError> {
        let boxes = self.box_count()?;
        let mut sim = Simulation::empty(self.tuning, self.fluids);
        sim.tick = self.tick;
        sim.pristine = self.tick == 0;
        sim.world.notes = Arc::new(self.notes);
        sim.world.scenery = Arc::new(self.scenery);

        let total = self.entity_defs.len();
        sim.pipes.reserve(boxes);

        // Entities go up in reading order, so that neighbours lie close in memory whatever the
        // build order. The list is reversed and popped, so that it shrinks as the scene grows.
        let mut waiting: Vec<(u32, EntityDef)> = (0..).zip(self.entity_defs).collect();
        waiting.sort_unstable_by_key(|(index, def)| Reverse((def.entity.at, *index)));
        let mut without_fluid = Vec::new();
        while let Some((index, def)) = waiting.pop() {
            if waiting.len().is_multiple_of(ENTITIES_PER_BATCH) {
                waiting.shrink_to_fit();
                progress(1.0 - waiting.len() as f32 / total as f32);
            }
            let standing = sim
                .insert_next(&def, Order(index))
                .map_err(|refusal| BuildError {
                    index: index as usize,
                    refusal,
                })?;
            if standing.entity.lacks_its_fluid() {
                without_fluid.push(standing);
            }
        }
        for (at, size) in self.biters {
            sim.combat.spawn_biter(at, size);
        }
        Ok((sim, without_fluid))
    }
}

impl Simulation {
    /// Builds an entity that comes after all the others in reading order. `listed` is its place in
    /// the builder's list.
    fn insert_next(&mut self, def: &EntityDef, listed: Order) -> Result<WorldEntity, EditError> {
        self.check_def(def, None)?;
        let mut standing = self.find_site(def)?;
        standing.order = def.order.unwrap_or(listed);
        let kind = standing.entity.kind();
        if standing.entity.lacks_its_fluid() {
            standing
                .entity
                .configure(|settings| settings.filter = kind.fluid);
        }

        self.world.put(&standing);
        self.pipes.install(&standing, &self.world, |_| def.fluid);
        let is_one_tile = standing.entity.size() == Size::ONE;
        standing.visit_ports(|id, port| {
            // Nothing stands below a single tile yet, so there is no need to look.
            if is_one_tile && port.side == Direction::South {
                return;
            }
            if let Some(join) = self.world.join_at(id, port) {
                self.pipes.join(&join);
            }
        });
        // A plain pipe has nothing to attach, and there may be millions of them.
        let is_plain = kind.behaviour == Behaviour::Passive && kind.look != Look::Tank;
        if !is_plain || standing.entity.has_settings() {
            self.attach(&standing);
        }

        // The amount is booked later, once its fluid is known.
        let amount = Steps::from_units(def.amount);
        if let Some(basin) = self.basins.get_mut(&standing.entity.at) {
            basin.fill_to(amount, &mut Ledger::default());
        } else if let Some(id) = standing.main_box() {
            self.pipes.set_amount_unbooked(id, amount);
        }

        // A file's list of entities keeps neither the numbers of the build order nor the fluid of
        // an empty box, so a scene that has either needs its `state` block.
        let names_absent_fluid = def.amount <= 0.0 && def.fluid != FluidId::NONE;
        if standing.order != listed || names_absent_fluid {
            self.pristine = false;
        }
        Ok(standing)
    }

    /// `watches` holds the tile of each pump with a `when`, and the tile that it names.
    fn warn_of_empty_watches(&self, mut watches: Vec<(Tile, Tile)>) -> Option<String> {
        watches.retain(|&(_, tank)| {
            self.world
                .at(tank)
                .is_none_or(|standing| standing.main_box().is_none())
        });
        let (pump, tank) = watches.first()?;
        let more = if watches.len() > 1 {
            format!("; {} more pumps watch such a tile", watches.len() - 1)
        } else {
            String::new()
        };
        Some(format!(
            "the \"when\" of the pump at {pump} watches {tank}, where no tank stands, so it reads as empty{more}"
        ))
    }

    /// Adds the wires that a scene starts with. Returns a warning if some have nothing to end on.
    pub(super) fn string_wires(&mut self, wires: Vec<Wire>) -> Option<String> {
        let mut loose_ends = Vec::new();
        for wire in wires {
            match self.world.anchor(wire) {
                Ok(wire) if wire.from == wire.to => {}
                Ok(wire) => _ = self.world.wires.insert(wire),
                Err(tile) => loose_ends.push(tile),
            }
        }
        self.circuits = Circuits::new(&self.world, []);
        let first = loose_ends.first()?;
        Some(format!(
            "wires that end where nothing stands were left out: {}, the first at {first}",
            loose_ends.len()
        ))
    }

    /// Gives every system one fluid, and returns the conflicts that had to be repaired.
    fn assign_starting_fluids(&mut self, without_fluid: Vec<WorldEntity>) -> Vec<Conflict> {
        let (basins, sources): (Vec<_>, Vec<_>) = without_fluid
            .into_iter()
            .partition(|standing| standing.entity.kind().behaviour == Behaviour::Basin);
        let mut conflicts = Vec::new();
        // A basin carries its fluid from one system to another, so it needs one before they do.
        if !basins.is_empty() {
            conflicts = self.separate_fluids(|_| false);
            for basin in basins {
                self.adopt_fluid_of_system(basin);
            }
        }
        let source_boxes: FxHashSet<BoxId> =
            sources.iter().flat_map(WorldEntity::box_ids).collect();
        conflicts.extend(self.separate_fluids(|id| source_boxes.contains(&id)));
        for source in sources {
            self.adopt_fluid_of_system(source);
        }
        conflicts
    }

    /// Gives a source or basin that names no fluid that of its system, or else water.
    fn adopt_fluid_of_system(&mut self, mut standing: WorldEntity) {
        let of_system = standing
            .box_ids()
            .filter_map(|id| self.pipes.fluid(id).some())
            .min();
        let fluid = of_system.unwrap_or(FluidId::WATER);
        standing
            .entity
            .configure(|settings| settings.filter = Some(fluid));
        for id in standing.box_ids() {
            self.pipes.set_fluid(id, fluid);
        }
        self.overwrite(&standing);
        self.power.add(&standing.entity);
        if let Some(basin) = self.basins.get_mut(&standing.entity.at) {
            basin.fluid = fluid;
        }
    }

    /// Opens the ledger with what the scene holds, and with what the repairs threw out.
    fn book_initial_amounts(&mut self) {
        let stored = self.stored();
        for (id, _) in self.fluids.iter() {
            let account = &mut self.pipes.ledger[id];
            account.initial = Tally(stored[id.index()].0 + account.lost.0);
            account.produced = Tally::default();
        }
    }

    /// One warning for each pair of fluids that met.
    fn describe_repairs(&self, conflicts: &[Conflict]) -> Vec<String> {
        let mut reported = BTreeSet::new();
        let mut warnings = Vec::new();
        for conflict in conflicts {
            if reported.insert((conflict.loser.fluid, conflict.winner)) {
                let loser = self.fluids.label(conflict.loser.fluid);
                let winner = self.fluids.label(conflict.winner);
                warnings.push(format!(
                    "the {loser} at {} mixes with {winner}: the {loser} in that system is booked as lost, \
                     and what makes or needs it there is shut",
                    conflict.loser.at
                ));
            }
        }
        warnings
    }
}
