//! The network: every box with its links, its contents and the speeds of its links.
//!
//! [`topology`] explains the slots, lanes, branches and blocks that it is stored in. An edit here
//! is local: it appends a slot or leaves a gap, and records what it touched. [`layout`] tidies up
//! once there have been enough edits.

pub(super) mod amounts;
mod layout;
mod search;
mod speeds;
mod topology;

pub(super) use amounts::{Amount, Amounts, WholeAmount, with_amounts, with_whole_amounts};
pub(crate) use search::Inlets;
pub(super) use speeds::{LinkSpeed, Speeds};
pub(super) use topology::{
    BLOCK_LEN, BoxClass, Branch, End, Ends, FULL_LEVEL, Joint, Link, LinkId, Owner,
    STANDARD_VOLUME, Shape, Slot, Topology,
};

use super::steps::Steps;
use crate::catalogue::{FluidId, MAX_PORTS, Role};
use crate::world::{BoxId, Join};
use amounts::MAX_NARROW_VOLUME;

/// Once more than one box in this many has been touched, starting afresh is quicker than repairing.
const BOXES_PER_TRACKED_CHANGE: usize = 4;

/// All the state that a solver works on.
#[derive(Clone, Debug, Default)]
pub(super) struct Network {
    pub topology: Topology,
    pub amounts: Amounts,
    pub speeds: Speeds,
    /// By slot, the whole steps that a segment could not share evenly. One of its boxes keeps them.
    pub remainder: Vec<u32>,
    pub changes: Changes,
    /// The number of slots that hold a box.
    pub box_count: usize,
    /// Each of these edits may have left a gap, or a branch where a lane could be.
    edits_since_layout: usize,
    /// Counts the changes that may have parted two boxes of one system.
    pub partings: u64,
}

/// What has changed since the engine last prepared.
#[derive(Clone, Debug, Default)]
pub(super) enum Changes {
    /// These slots had their box, fluid or links changed. A slot may be listed more than once.
    Slots(Vec<u32>),
    #[default]
    Everything,
}

/// All that is fixed about a box between edits.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct BoxSpec {
    /// A whole number of steps.
    pub volume: f32,
    pub role: Role,
    pub shape: Shape,
    pub owner: Owner,
}

impl Network {
    /// The id that the next box must have. Ids are never reused.
    pub fn next_id(&self) -> BoxId {
        BoxId(self.topology.slot_of.len() as u32)
    }

    /// Makes room in the widest arrays, where growing by doubling would waste the most memory.
    pub fn reserve(&mut self, boxes: usize) {
        let topology = &mut self.topology;
        topology.volume.reserve_exact(boxes);
        topology.shape.reserve_exact(boxes);
        topology.joints.reserve_exact(boxes);
        topology.owner.reserve_exact(boxes);
    }

    /// Appends an empty box, which must have the next id.
    pub fn add(&mut self, spec: BoxSpec, fluid: FluidId) {
        debug_assert_eq!(spec.owner.id, self.next_id());
        self.widen_for(spec.volume);
        let topology = &mut self.topology;
        let slot = topology.len();
        topology.slot_of.push(slot as u32);
        topology.volume.push(spec.volume);
        topology.role.push(spec.role);
        topology.fluid.push(fluid);
        topology.lane_span.push(0);
        topology.shape.push(spec.shape);
        topology.joints.push([Joint::NONE; MAX_PORTS]);
        topology.owner.push(spec.owner);
        self.amounts.push_empty();
        self.speeds.lanes.push(0.0);
        self.remainder.push(0);
        self.box_count += 1;
        self.edits_since_layout += 1;
        self.touch(slot);
    }

    /// Removes a box and leaves its slot as a gap. The caller has booked what the box held.
    pub fn remove(&mut self, slot: Slot) {
        for port in 0..MAX_PORTS {
            self.unlink(slot, port);
        }
        self.amounts.set(slot, Steps::ZERO);
        self.topology.role[slot] = Role::Shut;
        self.topology.owner[slot].class = BoxClass::Gap;
        self.box_count -= 1;
        self.edits_since_layout += 1;
        self.touch(slot);
    }

    pub fn spec(&self, slot: Slot) -> BoxSpec {
        let topology = &self.topology;
        BoxSpec {
            volume: topology.volume[slot],
            role: topology.role[slot],
            shape: topology.shape[slot],
            owner: topology.owner[slot],
        }
    }

    pub fn set_spec(&mut self, slot: Slot, spec: BoxSpec) {
        self.widen_for(spec.volume);
        self.partings += u64::from(spec.owner.filtered != self.topology.owner[slot].filtered);
        let topology = &mut self.topology;
        topology.volume[slot] = spec.volume;
        topology.role[slot] = spec.role;
        topology.shape[slot] = spec.shape;
        topology.owner[slot] = spec.owner;
        self.touch(slot);
    }

    /// Marks a box with a fluid, and leaves its amount as it is.
    pub fn set_fluid(&mut self, slot: Slot, fluid: FluidId) {
        if self.topology.fluid[slot] != fluid {
            self.partings += 1;
            self.topology.fluid[slot] = fluid;
            self.touch(slot);
        }
    }

    /// Links two ports, in place of any links that they had. The link is a lane if it can be.
    pub fn join(&mut self, join: &Join) {
        let a = self.topology.slot(join.from.owner);
        let b = self.topology.slot(join.to.owner);
        let a_port = usize::from(join.from.port);
        let b_port = usize::from(join.to.port);
        self.unlink(a, a_port);
        self.unlink(b, b_port);

        let topology = &mut self.topology;
        let is_next_in_block = b == a + 1 && !b.is_multiple_of(BLOCK_LEN);
        let fits_a_lane = is_next_in_block && topology.lane_span[a] == 0;
        if fits_a_lane && !join.inlet {
            topology.joints[a][a_port] = Joint::NEXT;
            topology.joints[b][b_port] = Joint::PREVIOUS;
            topology.lane_span[a] = join.span;
        } else {
            let index = topology.branches.len();
            topology.joints[a][a_port] = Joint::branch(index, End::A);
            topology.joints[b][b_port] = Joint::branch(index, End::B);
            topology.branches.push(Branch {
                a: a as u32,
                b: b as u32,
                span: if join.inlet { 0 } else { join.span },
            });
            self.speeds.branches.push(0.0);
            self.edits_since_layout += 1;
        }
        self.touch(a);
        self.touch(b);
    }

    /// Removes the link on a port, if it has one.
    pub fn unlink(&mut self, slot: Slot, port: usize) {
        let Some(link) = self.topology.link_at(slot, port) else {
            return;
        };
        let far_port = self.topology.far_port(&link, port);
        self.partings += 1;
        self.speeds.set(&link, 0.0);
        self.topology.joints[slot][port] = Joint::NONE;
        self.topology.joints[link.b][far_port] = Joint::NONE;
        match link.id {
            LinkId::Lane(from) => self.topology.lane_span[from as usize] = 0,
            LinkId::Branch(index) => self.topology.branches[index as usize].span = 0,
        }
        self.touch(slot);
        self.touch(link.b);
    }

    /// What a box holds, for the solvers that keep to whole steps.
    pub fn whole_amount(&self, slot: Slot) -> i64 {
        self.amounts.get(slot).whole()
    }

    /// What a box can still take. An overfull box has no room.
    pub fn room(&self, slot: Slot) -> Steps {
        (Steps::from(self.topology.volume[slot]) - self.amounts.get(slot)).max(Steps::ZERO)
    }

    /// How full a box is, where 1 is its volume.
    pub fn fill(&self, slot: Slot) -> f64 {
        self.amounts.get(slot) / Steps::from(self.topology.volume[slot])
    }

    /// Moves fluid from a link's end `a` to its end `b`, or back if `flow` is negative.
    pub fn transfer(&mut self, link: &Link, flow: Steps) {
        self.amounts.set(link.a, self.amounts.get(link.a) - flow);
        self.amounts.set(link.b, self.amounts.get(link.b) + flow);
    }

    /// Stores the amounts in a type that can hold fractions of a step.
    pub fn allow_fractions(&mut self) {
        self.amounts = Amounts::Fractional(self.amounts.converted());
    }

    /// Rounds the amounts down to whole steps. The caller has booked the fractions.
    pub fn drop_fractions(&mut self) {
        let volumes = &self.topology.volume;
        self.amounts = if volumes.iter().all(|&volume| volume <= MAX_NARROW_VOLUME) {
            Amounts::Narrow(self.amounts.converted())
        } else {
            Amounts::Wide(self.amounts.converted())
        };
    }

    /// Returns what has changed since the last call, if anything has.
    pub fn take_changes(&mut self) -> Option<Changes> {
        match std::mem::replace(&mut self.changes, Changes::Slots(Vec::new())) {
            Changes::Slots(slots) if slots.is_empty() => None,
            changes => Some(changes),
        }
    }

    fn touch(&mut self, slot: Slot) {
        let max_tracked = self.box_count / BOXES_PER_TRACKED_CHANGE;
        match &mut self.changes {
            Changes::Slots(slots) if slots.len() < max_tracked => slots.push(slot as u32),
            changes => *changes = Changes::Everything,
        }
    }

    fn widen_for(&mut self, volume: f32) {
        if volume > MAX_NARROW_VOLUME && matches!(self.amounts, Amounts::Narrow(_)) {
            self.amounts = Amounts::Wide(self.amounts.converted());
        }
    }
}
