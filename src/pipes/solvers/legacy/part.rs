//! A part of the schedule: a range of slots that no link leaves, with its links in a fast order.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::kernel::{EndClass, EndState, take_turn};
use super::order::links_by_age;
use crate::catalogue::{FluidId, MAX_PORTS};
use crate::pipes::network::{Ends, LinkId, Shape, Slot, Topology};
use crate::pipes::rules::{AgeOrder, Rules};

/// In place of the index of a turn.
const NO_TURN: u32 = u32::MAX;

/// The work of one thread. Apart from `slots`, it counts slots from its own first one.
#[derive(Clone, Debug, Default)]
pub(super) struct Part {
    pub slots: Range<Slot>,
    turns: Vec<Turn>,
    /// Branch speeds are not in the order of slots, so a thread cannot be lent a slice of them. It
    /// works on these copies instead.
    branches: Vec<LocalBranch>,
    classes: Classes,
    /// By slot, the turns of its links. Only edits need it, so the first one fills it.
    turns_at: Vec<[u32; MAX_PORTS]>,
}

/// A link that is waiting for its turn.
#[derive(Clone, Copy, Debug)]
enum Turn {
    /// The lane from this slot, between two pipes of the standard volume and shape.
    StandardLane(u32),
    /// Any other lane.
    Lane { from: u32, class: u32 },
    /// One of the part's own branches.
    Branch { index: u32, class: u32 },
    /// An edit has removed the link, or made it late.
    Dropped,
}

#[derive(Clone, Copy, Debug)]
struct LocalBranch {
    /// Its index among all the network's branches.
    index: u32,
    ends: Ends<u32>,
    speed: f32,
}

/// The fluid and the two boxes of each sort of link. A build has only a few sorts, so they stay in the cache.
#[derive(Clone, Debug, Default)]
struct Classes {
    list: Vec<(FluidId, Ends<EndClass>)>,
    index_of: FxHashMap<(FluidId, [[u64; 5]; 2]), u32>,
}

impl Classes {
    fn index(&mut self, topology: &Topology, slots: Ends<Slot>) -> u32 {
        let (fluid, ends) = (
            topology.fluid[slots.a],
            slots.map(|slot| EndClass::of(topology, slot)),
        );
        *self
            .index_of
            .entry((fluid, [ends.a.key(), ends.b.key()]))
            .or_insert_with(|| {
                self.list.push((fluid, ends));
                self.list.len() as u32 - 1
            })
    }

    /// The turn of the lane from slot `from`, in a part that starts at slot `first`.
    fn lane(&mut self, topology: &Topology, first: Slot, from: Slot) -> Turn {
        let is_standard =
            |slot| topology.is_standard_pipe(slot) && topology.shape[slot] == Shape::STANDARD;
        let local_slot = (from - first) as u32;
        if is_standard(from) && is_standard(from + 1) {
            return Turn::StandardLane(local_slot);
        }
        Turn::Lane {
            from: local_slot,
            class: self.index(
                topology,
                Ends {
                    a: from,
                    b: from + 1,
                },
            ),
        }
    }
}

impl Part {
    /// Plans the links whose younger end is one of `younger_ends`. They must lie within `slots`.
    ///
    /// Links are put in *rounds*: each goes in the round after the last one that touched either of
    /// its boxes. The links of a round share no box, so the processor can overlap them.
    pub fn plan(
        topology: &Topology,
        slots: Range<Slot>,
        younger_ends: impl Iterator<Item = Slot>,
        order: AgeOrder,
    ) -> Self {
        let mut last_round = vec![0_u32; slots.len()];
        let mut keyed_turns = Vec::new();
        let mut branches = Vec::new();
        let mut classes = Classes::default();
        for link in links_by_age(topology, younger_ends, order) {
            let ends = link.ends().map(|slot| slot - slots.start);
            let round = last_round[ends.a].max(last_round[ends.b]) + 1;
            last_round[ends.a] = round;
            last_round[ends.b] = round;
            let turn = match link.id {
                LinkId::Lane(_) => classes.lane(topology, slots.start, link.a),
                LinkId::Branch(index) => {
                    branches.push(LocalBranch {
                        index,
                        ends: ends.map(|slot| slot as u32),
                        speed: 0.0,
                    });
                    Turn::Branch {
                        index: branches.len() as u32 - 1,
                        class: classes.index(topology, link.ends()),
                    }
                }
            };
            // Any order within a round gives the same result. Turns of one sort save jumps, and the order of slots suits the cache.
            let key = (
                round,
                matches!(turn, Turn::Branch { .. }),
                matches!(turn, Turn::Lane { .. }),
                ends.a as u32,
            );
            keyed_turns.push((key, turn));
        }
        keyed_turns.sort_unstable_by_key(|&(key, _)| key);
        Self {
            slots,
            turns: keyed_turns.iter().map(|&(_, turn)| turn).collect(),
            branches,
            classes,
            turns_at: Vec::new(),
        }
    }

    pub fn turn_count(&self) -> usize {
        self.turns.len()
    }

    /// Asks `keep` about each link that ends at a slot, and drops the links that it turns down. The box may have changed,
    /// so the others are classed again.
    pub fn retain_links_at(
        &mut self,
        topology: &Topology,
        slot: Slot,
        keep: &mut impl FnMut(LinkId, Ends<Slot>) -> bool,
    ) {
        if self.turns_at.is_empty() {
            self.index_turns();
        }
        let first = self.slots.start;
        for place in self.turns_at[slot - first]
            .into_iter()
            .filter(|&place| place != NO_TURN)
        {
            let turn = self.turns[place as usize];
            let Some((id, ends)) = self.link_of(turn) else {
                continue;
            };
            self.turns[place as usize] = match turn {
                _ if !keep(id, ends) => Turn::Dropped,
                Turn::Branch { index, .. } => Turn::Branch {
                    index,
                    class: self.classes.index(topology, ends),
                },
                _ => self.classes.lane(topology, first, ends.a),
            };
        }
    }

    fn index_turns(&mut self) {
        let mut turns_at = vec![[NO_TURN; MAX_PORTS]; self.slots.len()];
        for (place, &turn) in (0..).zip(&self.turns) {
            for slot in self
                .link_of(turn)
                .into_iter()
                .flat_map(|(_, ends)| [ends.a, ends.b])
            {
                let places = &mut turns_at[slot - self.slots.start];
                places.rotate_right(1);
                places[0] = place;
            }
        }
        self.turns_at = turns_at;
    }

    /// The link of a turn, and its ends among all the network's slots.
    fn link_of(&self, turn: Turn) -> Option<(LinkId, Ends<Slot>)> {
        let first = self.slots.start;
        let (id, ends) = match turn {
            Turn::StandardLane(from) | Turn::Lane { from, .. } => {
                (LinkId::Lane(first as u32 + from), lane_ends(from))
            }
            Turn::Branch { index, .. } => {
                let branch = &self.branches[index as usize];
                (LinkId::Branch(branch.index), branch.ends)
            }
            Turn::Dropped => return None,
        };
        Some((id, ends.map(|slot| first + slot as Slot)))
    }

    /// Takes every link in turn. `amounts` and `lane_speeds` are the part's own. The branches' new
    /// speeds stay in the part until [`Part::store_branch_speeds`].
    pub fn step(
        &mut self,
        topology: &Topology,
        rules: &Rules,
        amounts: &mut [f64],
        lane_speeds: &mut [f32],
        branch_speeds: &[f32],
    ) {
        for branch in &mut self.branches {
            branch.speed = branch_speeds[branch.index as usize];
        }
        // Slices of one length let the compiler drop most bounds checks.
        let first = self.slots.start;
        let fluids = &topology.fluid[first..][..amounts.len()];
        let lane_speeds = &mut lane_speeds[..amounts.len()];
        for &turn in &self.turns {
            let (ends, speed, class) = match turn {
                Turn::StandardLane(from) => {
                    let a = from as usize;
                    let states_of =
                        |a, b| [EndState::of_standard_pipe(a), EndState::of_standard_pipe(b)];
                    take_turn(
                        amounts,
                        Ends { a, b: a + 1 },
                        &mut lane_speeds[a],
                        rules.fluid(fluids[a]),
                        states_of,
                    );
                    continue;
                }
                Turn::Lane { from, class } => {
                    (lane_ends(from), &mut lane_speeds[from as usize], class)
                }
                Turn::Branch { index, class } => {
                    let branch = &mut self.branches[index as usize];
                    (branch.ends, &mut branch.speed, class)
                }
                Turn::Dropped => continue,
            };
            let (fluid, classes) = &self.classes.list[class as usize];
            let states_of = |a, b| {
                [
                    EndState::of_any_box(a, &classes.a),
                    EndState::of_any_box(b, &classes.b),
                ]
            };
            take_turn(
                amounts,
                ends.map(|slot| slot as usize),
                speed,
                rules.fluid(*fluid),
                states_of,
            );
        }
    }

    pub fn store_branch_speeds(&self, branch_speeds: &mut [f32]) {
        for branch in &self.branches {
            branch_speeds[branch.index as usize] = branch.speed;
        }
    }
}

#[inline(always)]
fn lane_ends(from: u32) -> Ends<u32> {
    Ends {
        a: from,
        b: from + 1,
    }
}
