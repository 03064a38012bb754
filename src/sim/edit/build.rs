//! Builds, changes and removes one entity. Each is planned in full before anything is touched.

use super::error::EditError;
use super::plan::BuildPlan;
use super::{Edit, Inverse};
use crate::catalogue::{Behaviour, FluidId};
use crate::circuit::Signals;
use crate::pipes::{Conflict, Steps, WagonPhase};
use crate::sim::Simulation;
use crate::world::{BoxId, Entity, EntityDef, Field, MAX_FILL, WorldEntity};

impl Simulation {
    pub(super) fn place(&mut self, def: &EntityDef) -> Result<Inverse, EditError> {
        let plan = self.plan(None, Some(def))?;
        self.commit(&plan);
        if let Some(new) = &plan.new {
            self.attach(new);
            self.fill(new, Steps::from_units(def.amount));
        }
        Ok(Edit::Remove(def.entity.at).into())
    }

    /// What the entity held is booked as lost.
    pub(in crate::sim) fn remove(&mut self, old: &WorldEntity) -> Result<Inverse, EditError> {
        let loses_state = self.has_state_beyond_its_def(old);
        let rebuild = Edit::Place(without_absent_fluid(self.def_of(old)));
        let plan = self.lift_and_plan(old, None)?;
        let rewire = self.cut_wires(self.world.wires.of(old.entity.at).collect());
        self.detach(old);
        self.pipes.uninstall(old);
        self.commit(&plan);
        Ok(match rewire {
            Inverse::Exact(rewire) if !loses_state => {
                Inverse::Exact([vec![rebuild], rewire].concat())
            }
            _ => Inverse::None,
        })
    }

    pub(super) fn change(
        &mut self,
        old: &WorldEntity,
        fields: &[Field],
    ) -> Result<Inverse, EditError> {
        let before = self.def_of(old);
        let mut after = before.clone();
        for field in fields {
            after.set(field.clone()).map_err(EditError::Invalid)?;
        }
        let sets_amount = fields.iter().any(|field| matches!(field, Field::Amount(_)));
        let sets_fluid = fields.iter().any(|field| matches!(field, Field::Fluid(_)));
        let changes_recipe = old.entity.model != after.entity.model;
        let changes_filter =
            changes_recipe || old.entity.settings().filter != after.entity.settings().filter;
        // A change of ports builds a wagon again, at the start of its round.
        let starts_afresh =
            !has_same_ports(&old.entity, &after.entity) && self.wagon(old).is_some();
        // A combinator that is shut, or has no rule, forgets what it sent.
        let forgets = !after.entity.on || after.entity.settings().rule.is_none();
        let loses_state = ((changes_recipe || starts_afresh) && self.has_state_beyond_its_def(old))
            || (forgets && self.circuits.output_at(old.entity.at) != Signals::NONE);

        // The fluid that it holds now must not stand in the way if a new filter is about to throw
        // it out, or if there is only a residue of it.
        if !sets_fluid
            && (changes_filter
                || Steps::from_units(after.amount).is_residue_in(self.contents_of(old).volume))
        {
            after.fluid = FluidId::NONE;
        }
        // An amount that it merely keeps needs no check: what no longer fits is spilled.
        if !sets_amount {
            after.amount = 0.0;
        }

        let is_opened = after.entity.on && !old.entity.on;
        let new = if !has_same_ports(&old.entity, &after.entity) {
            self.rebuild(old, &after)?
        } else {
            let may_mix = changes_filter || is_opened || sets_fluid || sets_amount;
            self.adjust(old, &after, may_mix)?
        };
        if sets_amount {
            self.fill(&new, Steps::from_units(after.amount));
        }
        if loses_state {
            return Ok(Inverse::None);
        }
        Ok(Edit::Change(
            old.entity.at,
            fields_to_restore(before, self.def_of(&new), fields),
        )
        .into())
    }

    /// Whether building the entity again from its [`EntityDef`] would lose something.
    fn has_state_beyond_its_def(&self, standing: &WorldEntity) -> bool {
        let is_wet = |id: BoxId| self.pipes.amount(id) > Steps::ZERO;
        match standing.entity.kind().behaviour {
            Behaviour::Craft | Behaviour::Generate | Behaviour::Thrust => {
                let is_in_cycle = self
                    .machine(standing)
                    .is_some_and(|machine| machine.progress.is_some() || machine.bonus > 0);
                is_in_cycle || standing.box_ids().skip(1).any(is_wet)
            }
            Behaviour::Basin => {
                self.contents_of(standing).amount > Steps::ZERO || standing.box_ids().any(is_wet)
            }
            Behaviour::Turret | Behaviour::Spawner | Behaviour::Goal => true,
            Behaviour::Wagon => self.wagon(standing) != Some(WagonPhase::Arrived),
            Behaviour::Arithmetic | Behaviour::Decider => {
                self.circuits.output_at(standing.entity.at) != Signals::NONE
            }
            Behaviour::Passive
            | Behaviour::Pump
            | Behaviour::OneWayValve
            | Behaviour::OverflowValve
            | Behaviour::TopUpValve
            | Behaviour::Source
            | Behaviour::Drain
            | Behaviour::Hold
            | Behaviour::Beacon
            | Behaviour::Constant
            | Behaviour::StandIn
            | Behaviour::Inert => false,
        }
    }

    /// Makes a change that leaves the ports alone, and with them the speeds through the ports.
    fn adjust(
        &mut self,
        old: &WorldEntity,
        after: &EntityDef,
        may_mix: bool,
    ) -> Result<WorldEntity, EditError> {
        self.check_def(after, Some(old))?;
        self.check_load(after, Some(old))?;
        let mut new = WorldEntity {
            entity: after.entity.clone(),
            ..old.clone()
        };
        if may_mix {
            let assignment =
                self.choose_fluids(&mut new, after, &self.world.joins(old), Some(old))?;
            self.pipes.apply_assignment(&assignment);
            for (id, &fluid) in new.box_ids().zip(&assignment.fluids) {
                self.pipes.set_fluid(id, fluid);
            }
        }
        self.overwrite(&new);
        self.reattach(old, &new);
        Ok(new)
    }

    /// Makes a change of ports by building the entity again. Each box keeps what it holds, as far
    /// as that suits the new box.
    fn rebuild(&mut self, old: &WorldEntity, after: &EntityDef) -> Result<WorldEntity, EditError> {
        let plan = self.lift_and_plan(old, Some(after))?;
        let new = plan.new.clone().expect("an entity was planned");
        let mut kept_amounts = Vec::new();
        let new_boxes = new.entity.boxes();
        for ((old_id, new_box), &new_fluid) in old
            .box_ids()
            .zip(new_boxes.iter())
            .zip(&plan.assignment.fluids)
        {
            let held = self.pipes.amount(old_id);
            let kept = if self.pipes.fluid(old_id) == new_fluid {
                held.min(self.pipes.volume_of(&new.entity, new_box) * MAX_FILL)
            } else {
                Steps::ZERO
            };
            // What stays behind in the old box is booked as lost when that is removed.
            self.pipes.set_amount_unbooked(old_id, held - kept);
            kept_amounts.push(kept);
        }
        self.pipes.uninstall(old);
        self.commit(&plan);
        for (id, kept) in new.box_ids().zip(kept_amounts) {
            self.pipes.set_amount_unbooked(id, kept);
        }
        self.replace_in_combat(&new.entity);
        self.reattach(old, &new);
        Ok(new)
    }

    /// Takes `old` off the map and plans what follows. If the plan is refused, `old` is put back.
    fn lift_and_plan(
        &mut self,
        old: &WorldEntity,
        new: Option<&EntityDef>,
    ) -> Result<BuildPlan, EditError> {
        self.world.remove(old);
        let plan = self.plan(Some(old), new);
        if plan.is_err() {
            self.world.put(old);
        }
        plan
    }

    /// Carries a plan out in the world and in the pipe core.
    fn commit(&mut self, plan: &BuildPlan) {
        for join in &plan.cut {
            self.pipes.unlink(join.from);
        }
        self.pipes.apply_assignment(&plan.assignment);
        if let Some(new) = &plan.new {
            self.world.put(new);
            self.pipes
                .install(new, &self.world, |index| plan.assignment.fluids[index]);
            for join in self.world.internal_joins(new) {
                self.pipes.join(&join);
            }
        }
        for join in &plan.joins {
            self.pipes.join(join);
        }
        self.system_labels.take();
    }

    /// Stores a changed entity whose ports are as they were.
    pub(in crate::sim) fn overwrite(&mut self, standing: &WorldEntity) {
        self.world.put(standing);
        self.pipes.update(standing, &self.world);
    }

    /// Leaves one fluid in each system, and shuts the entities that would bring another in.
    /// `is_open_source` tells the boxes of sources that have not been given a fluid yet.
    pub(in crate::sim) fn separate_fluids(
        &mut self,
        is_open_source: impl Fn(BoxId) -> bool,
    ) -> Vec<Conflict> {
        let conflicts = self.pipes.unify_fluids(is_open_source);
        for conflict in &conflicts {
            self.pristine = false;
            if conflict.filtered
                && let Some(mut standing) = self.world.at(conflict.loser.at)
            {
                standing.entity.on = false;
                self.overwrite(&standing);
                self.reattach(&standing, &standing);
            }
        }
        conflicts
    }
}

fn has_same_ports(a: &Entity, b: &Entity) -> bool {
    a.model == b.model
        && a.pose == b.pose
        && a.size() == b.size()
        && a.cells() == b.cells()
        && a.basin_ports() == b.basin_ports()
}

/// An empty box carries the fluid of its system. Building it with that fluid named would tie the
/// system to a fluid that it may since have been rid of.
fn without_absent_fluid(mut def: EntityDef) -> EntityDef {
    if def.amount == 0.0 {
        def.fluid = FluidId::NONE;
    }
    def
}

/// The old values of the fields that an edit `named`, and of any others that changed as a result,
/// such as the amount that a smaller volume spilled.
fn fields_to_restore(before: EntityDef, after: EntityDef, named: &[Field]) -> Vec<Field> {
    let new_fields = without_absent_fluid(after).fields();
    let mut old_fields = without_absent_fluid(before).fields();
    old_fields.retain(|old| {
        named.iter().any(|field| field.key() == old.key()) || !new_fields.contains(old)
    });
    old_fields
}
