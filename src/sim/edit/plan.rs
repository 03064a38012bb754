//! Checks a change to the map, and works out all that it involves, without touching anything.

use super::error::EditError;
use crate::catalogue::{Behaviour, FluidId};
use crate::pipes::{FluidAssignment, FluidLock, NewBox, Steps};
use crate::sim::Simulation;
use crate::sim::coupling::CoupledBasin;
use crate::sim::limits::Load;
use crate::world::{EntityDef, Join, MAX_BOXES, MAX_FILL, WorldEntity};

/// A change to the map that has passed every check.
pub(super) struct BuildPlan {
    /// The entity to be built, unless one is only being removed.
    pub new: Option<WorldEntity>,
    /// The joins to make: the new entity's, and those that the old one stood in the way of.
    pub joins: Vec<Join>,
    /// The underground joins that the new entity stands in the way of.
    pub cut: Vec<Join>,
    pub assignment: FluidAssignment,
}

impl Simulation {
    /// Says whether [`Edit::Place`](super::Edit::Place) would be refused, and why.
    pub fn check(&self, def: &EntityDef) -> Result<(), EditError> {
        self.plan(None, Some(def)).map(drop)
    }

    /// Plans to build `def` in place of `old`, which must already be off the map.
    pub(super) fn plan(
        &self,
        old: Option<&WorldEntity>,
        def: Option<&EntityDef>,
    ) -> Result<BuildPlan, EditError> {
        let reopened = old
            .map(|old| self.world.underground_links_past(old))
            .unwrap_or_default();
        let Some(def) = def else {
            let assignment = self.assign_fluids(Vec::new(), &reopened, old)?;
            return Ok(BuildPlan {
                new: None,
                joins: reopened,
                cut: Vec::new(),
                assignment,
            });
        };
        self.check_def(def, old)?;
        self.check_load(def, old)?;
        let mut new = self.find_site(def)?;
        let cut = self.world.underground_links_past(&new);
        let is_cut_again = |join: &Join| {
            cut.iter()
                .any(|other| other.from == join.from || other.to == join.from)
        };
        let mut joins = self.world.joins(&new);
        joins.extend(reopened.into_iter().filter(|join| !is_cut_again(join)));
        let assignment = self.choose_fluids(&mut new, def, &joins, old)?;
        Ok(BuildPlan {
            new: Some(new),
            joins,
            cut,
            assignment,
        })
    }

    /// The entity as it would stand, if its tiles are free.
    pub(in crate::sim) fn find_site(&self, def: &EntityDef) -> Result<WorldEntity, EditError> {
        if let Some(blocker) = self.world.blocker(def.entity.footprint()) {
            return Err(EditError::Overlap {
                new: def.entity.describe(),
                old: blocker.entity.describe(),
                at: blocker.entity.at,
            });
        }
        Ok(WorldEntity {
            entity: def.entity.clone(),
            order: def.order.unwrap_or(self.world.next_order()),
            first_box: self.pipes.next_id(),
        })
    }

    /// Checks all that does not depend on the entity's neighbours. `old` is the one it replaces.
    pub(in crate::sim) fn check_def(
        &self,
        def: &EntityDef,
        old: Option<&WorldEntity>,
    ) -> Result<(), EditError> {
        let entity = &def.entity;
        entity.check().map_err(EditError::Invalid)?;
        if self.pipes.box_count() + entity.boxes().len() > MAX_BOXES {
            return Err(EditError::TooManyBoxes);
        }
        let is_unknown =
            |fluid: Option<FluidId>| fluid.is_some_and(|fluid| self.fluids.get(fluid).is_none());
        if is_unknown(def.fluid.some()) || is_unknown(entity.settings().filter) {
            return Err(EditError::Invalid(format!(
                "{} holds a fluid that this scene does not have",
                entity.describe()
            )));
        }
        if let Some(label) = &entity.settings().label
            && let Some(probe) = self.probes.get(label)
            && old.is_none_or(|old| old.entity.at != probe.at)
        {
            return Err(EditError::LabelTaken {
                label: label.clone(),
                at: probe.at,
            });
        }
        self.check_amount(def)
    }

    /// An edit that adds no load is allowed even in a scene that is past a limit.
    pub(super) fn check_load(
        &self,
        def: &EntityDef,
        old: Option<&WorldEntity>,
    ) -> Result<(), EditError> {
        let (added, removed) = (
            Load::of(&def.entity),
            old.map(|old| Load::of(&old.entity)).unwrap_or_default(),
        );
        if added == removed || added == Load::default() {
            return Ok(());
        }
        (self.load + added - removed).check()
    }

    fn check_amount(&self, def: &EntityDef) -> Result<(), EditError> {
        if def.amount <= 0.0 {
            return Ok(());
        }
        let entity = &def.entity;
        let (capacity, reason) = if entity.kind().behaviour == Behaviour::Basin {
            (CoupledBasin::capacity(entity), "which fills its cells")
        } else {
            let volume = entity
                .boxes()
                .first()
                .map(|main| self.pipes.volume_of(entity, main));
            (
                volume.unwrap_or_default() * MAX_FILL,
                "four times its volume",
            )
        };
        if Steps::from_units(def.amount) <= capacity {
            return Ok(());
        }
        Err(EditError::Invalid(format!(
            "{} cannot hold {}; the amount may be up to {}, {reason}",
            entity.describe(),
            def.amount,
            capacity.units()
        )))
    }

    /// Decides the fluid of each box of `new`. If it needs a fluid and names none, it gets its
    /// kind's, or else its system's, or else water.
    pub(super) fn choose_fluids(
        &self,
        new: &mut WorldEntity,
        def: &EntityDef,
        joins: &[Join],
        old: Option<&WorldEntity>,
    ) -> Result<FluidAssignment, EditError> {
        let assign = |new: &WorldEntity, held: FluidId| {
            let mut other_joins = joins.to_vec();
            let boxes = self.new_boxes(new, held, &mut other_joins);
            self.assign_fluids(boxes, &other_joins, old)
        };
        let assignment = assign(new, def.fluid)?;
        let found = assignment
            .fluids
            .iter()
            .copied()
            .min()
            .and_then(FluidId::some);
        if new.entity.lacks_its_fluid() {
            let fluid = new.entity.kind().fluid.or(found).unwrap_or(FluidId::WATER);
            new.entity
                .configure(|settings| settings.filter = Some(fluid));
            assign(new, def.fluid)
        } else if def.amount > 0.0 && found.is_none() {
            assign(new, FluidId::WATER)
        } else {
            Ok(assignment)
        }
    }

    /// Asks the pipe core which fluid each system would have with these boxes and further joins.
    fn assign_fluids(
        &self,
        mut boxes: Vec<NewBox>,
        joins: &[Join],
        old: Option<&WorldEntity>,
    ) -> Result<FluidAssignment, EditError> {
        // A join between two standing boxes mixes just as an empty box between them would.
        boxes.extend(joins.iter().map(|join| NewBox {
            lock: None,
            across_filters: Vec::new(),
            neighbours: vec![join.from.owner, join.to.owner],
        }));
        self.pipes
            .assign_fluids(&boxes, old.map(|old| old.entity.at))
            .map_err(|locks| EditError::Mixing {
                fluids: locks.map(|lock| self.fluids.label(lock.fluid).to_owned()),
                at: locks.map(|lock| lock.at),
            })
    }

    /// Describes the boxes of an entity that holds the fluid `held`, and takes their joins out of
    /// `joins`.
    fn new_boxes(&self, new: &WorldEntity, held: FluidId, joins: &mut Vec<Join>) -> Vec<NewBox> {
        let mut boxes = Vec::new();
        for (id, fluid_box) in new.box_ids().zip(new.entity.boxes().iter()) {
            let filter = new.entity.filter(fluid_box);
            let at = new.entity.at;
            let mut new_box = NewBox {
                lock: filter.or(held.some()).map(|fluid| FluidLock { fluid, at }),
                neighbours: Vec::new(),
                across_filters: Vec::new(),
            };
            for join in joins.extract_if(.., |join| join.touches(id)) {
                let is_taker_filtered = if join.to.owner == id {
                    filter.is_some()
                } else {
                    self.pipes.is_filtered(join.to.owner)
                };
                if join.inlet && is_taker_filtered {
                    new_box.across_filters.push(join.beyond(id).owner);
                } else {
                    new_box.neighbours.push(join.beyond(id).owner);
                }
            }
            boxes.push(new_box);
        }
        boxes
    }
}
