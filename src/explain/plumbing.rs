//! A build as the diagnosis sees it: which way fluid can go, what stands in its way, who gives and
//! takes it, and which machines are stalled at which box.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use super::SteadyRun;
use super::observation::Observation;
use crate::catalogue::{Behaviour, FluidId, Look, Role};
use crate::geometry::Tile;
use crate::pipes::{Steps, StopReason};
use crate::sim::{Counted, Gauge, Simulation};
use crate::world::{BoxId, Edges, Entity, FlowGraph, Systems, WorldEntity};

/// Whatever falls short of its rating by less than this share is taken to be at it.
const MARGIN: f64 = 0.02;
/// A pump's flow is only sampled, so it counts as flat out a little sooner.
const FLAT_OUT_SHARE: f64 = 0.95;
/// A wagon that is away for more of the time than this gives all that its station can.
const WAGON_AWAY_SHARE: f64 = 0.1;

pub(super) fn is_idle(working_share: f64) -> bool {
    working_share < 1.0 - MARGIN
}

/// Which way a stalled machine looks for relief.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Side {
    /// Up the pipes, because it is starved.
    Supply,
    /// Down the pipes, because it is backed up.
    Outlet,
}

impl Side {
    pub fn opposite(self) -> Self {
        match self {
            Self::Supply => Self::Outlet,
            Self::Outlet => Self::Supply,
        }
    }
}

/// A machine that idles.
pub(super) struct Stall {
    pub standing: WorldEntity,
    pub working: f64,
    /// `None` if it is itself shut or held.
    pub want: Option<Want>,
}

/// The box at which a machine lacks fluid, or room for it.
#[derive(Clone, Copy)]
pub(super) struct Want {
    pub side: Side,
    pub id: BoxId,
    pub fluid: FluidId,
    /// How much more it would move there if it never stopped.
    pub shortfall_per_s: f64,
}

/// A box that puts fluid into the pipes, or takes it out.
#[derive(Clone, Copy)]
pub(super) struct Partner {
    pub id: BoxId,
    pub per_s: f64,
    /// Infinite where nothing limits it.
    pub rated_per_s: f64,
    /// How much more it would move if the pipes let it.
    pub spare_per_s: f64,
    /// The index of its machine's stall, if something other than this box holds that back.
    pub stalled_elsewhere: Option<usize>,
}

/// Why a box passes no more than it does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Obstacle {
    Shut,
    Overextended,
    OtherFluid,
    FlatOut,
    Held,
}

/// The boxes that a search has reached.
#[derive(Default)]
pub(super) struct Reach {
    /// Nearest first.
    pub boxes: Vec<BoxId>,
    /// For each, the box that it was reached from. That of a start is itself.
    parents: FxHashMap<BoxId, BoxId>,
}

impl Reach {
    pub fn contains(&self, id: BoxId) -> bool {
        self.parents.contains_key(&id)
    }

    /// The boxes from one that was reached back to a start.
    pub fn way_back(&self, from: BoxId) -> Vec<BoxId> {
        let parent = |id: &BoxId| self.parents.get(id).copied().filter(|parent| parent != id);
        std::iter::successors(Some(from), parent).collect()
    }
}

pub(super) struct Plumbing<'a> {
    pub sim: &'a Simulation,
    pub observation: &'a Observation,
    pub systems: Systems,
    pub stalls: Vec<Stall>,
    graph: FlowGraph,
    /// By box id, its entity.
    owners: Vec<Option<WorldEntity>>,
    partners: FxHashMap<(Side, BoxId), Partner>,
}

impl<'a> Plumbing<'a> {
    pub fn new(run: &'a SteadyRun, observation: &'a Observation) -> Self {
        let sim = &run.sim;
        let mut owners = vec![None; sim.pipes().next_id().0 as usize];
        for standing in sim.world().all() {
            for id in standing.box_ids() {
                owners[id.0 as usize] = Some(standing.clone());
            }
        }
        let mut plumbing = Self {
            sim,
            observation,
            systems: Systems::of(sim.world()),
            stalls: Vec::new(),
            graph: FlowGraph::of(sim.world()),
            owners,
            partners: FxHashMap::default(),
        };
        for (gauge, per_s) in run.settled.rates.iter() {
            match gauge.counted {
                Counted::Cycles => plumbing.add_machine(gauge, per_s),
                Counted::Supplied => plumbing.add_terminal(gauge, per_s),
                Counted::Stored | Counted::InBasin => {}
            }
        }
        plumbing
    }

    fn add_machine(&mut self, gauge: &Gauge, per_s: f64) {
        let Some(working) = gauge.working_share(per_s) else {
            return;
        };
        let standing = &gauge.standing;
        let rated_flows = gauge.flows(gauge.rated_per_s.unwrap_or(0.0));
        let stop = self.observation.usual_stop(standing.first_box);
        let emptiest_input = || {
            let fill = |id: BoxId| self.observation.of_box(id).fill;
            rated_flows
                .iter()
                .min_by(|a, b| fill(a.id).total_cmp(&fill(b.id)))
        };
        let flow_of = |fluid: FluidId, adds: bool| {
            rated_flows
                .iter()
                .find(|flow| flow.fluid == fluid && flow.movement.adds_fluid() == adds)
        };
        let stalled_at = match stop {
            _ if !standing.entity.on => None,
            Some(StopReason::Lacks(fluid)) => flow_of(fluid, false),
            Some(StopReason::Full(fluid)) => flow_of(fluid, true),
            // A thruster slows down where another machine would stop.
            None if standing.entity.kind().behaviour == Behaviour::Thrust => emptiest_input(),
            Some(StopReason::Held) | None => None,
        };
        let has_reason = stalled_at.is_some() || stop.is_some() || !standing.entity.on;
        let stall = (is_idle(working) && has_reason).then_some(self.stalls.len());
        for flow in &rated_flows {
            let is_stalled_here = stall.is_some() && stalled_at.is_some_and(|at| at.id == flow.id);
            let partner = Partner {
                id: flow.id,
                per_s: flow.per_s * working,
                rated_per_s: flow.per_s,
                spare_per_s: if is_stalled_here {
                    flow.per_s * (1.0 - working)
                } else {
                    0.0
                },
                stalled_elsewhere: stall.filter(|_| !is_stalled_here),
            };
            let side = if flow.movement.adds_fluid() {
                Side::Supply
            } else {
                Side::Outlet
            };
            self.partners.insert((side, flow.id), partner);
        }
        if stall.is_some() {
            let want = stalled_at.map(|flow| Want {
                side: if flow.movement.adds_fluid() {
                    Side::Outlet
                } else {
                    Side::Supply
                },
                id: flow.id,
                fluid: flow.fluid,
                shortfall_per_s: flow.per_s * (1.0 - working),
            });
            self.stalls.push(Stall {
                standing: standing.clone(),
                working,
                want,
            });
        }
    }

    fn add_terminal(&mut self, gauge: &Gauge, supplied_per_s: f64) {
        let standing = &gauge.standing;
        let entity = &standing.entity;
        let is_wagon = entity.kind().behaviour == Behaviour::Wagon;
        let is_often_away =
            is_wagon && self.observation.of_box(standing.first_box).held > WAGON_AWAY_SHARE;
        let sides = [
            (Side::Supply, entity.can_supply(), supplied_per_s),
            (Side::Outlet, entity.can_remove(), -supplied_per_s),
        ];
        for (side, _, per_s) in sides
            .into_iter()
            .filter(|&(_, is_able, _)| is_able || is_wagon)
        {
            let per_s = per_s.max(0.0);
            // A turret takes only what it fires.
            let is_at_limit = is_often_away || entity.kind().behaviour == Behaviour::Turret;
            let rated_per_s = if is_at_limit {
                per_s
            } else {
                gauge.rated_per_s.unwrap_or(f64::INFINITY)
            };
            let has_spare = per_s < rated_per_s * (1.0 - MARGIN);
            for id in standing.box_ids() {
                let spare_per_s = if has_spare { rated_per_s - per_s } else { 0.0 };
                self.partners.insert(
                    (side, id),
                    Partner {
                        id,
                        per_s,
                        rated_per_s,
                        spare_per_s,
                        stalled_elsewhere: None,
                    },
                );
            }
        }
    }

    pub fn owner(&self, id: BoxId) -> &WorldEntity {
        self.owners[id.0 as usize]
            .as_ref()
            .expect("only the boxes of entities are searched")
    }

    pub fn entity(&self, id: BoxId) -> &Entity {
        &self.owner(id).entity
    }

    /// Where a line ends that ends in a box. For a machine that is the box's port, since its corner may be another's.
    pub fn end_of_line(&self, id: BoxId) -> Tile {
        let owner = self.owner(id);
        let mut end = owner.entity.at;
        if owner.entity.boxes().len() > 1 {
            owner.visit_ports(|port_id, port| {
                if port_id.owner == id && port_id.port == 0 {
                    end = port.at;
                }
            });
        }
        end
    }

    pub fn role(&self, id: BoxId) -> Role {
        let owner = self.owner(id);
        owner.entity.boxes()[(id.0 - owner.first_box.0) as usize].role
    }

    /// The top-left tiles of the entities that have some boxes, each once in a row.
    pub fn tiles(&self, ids: impl IntoIterator<Item = BoxId>) -> Vec<Tile> {
        let mut tiles = Vec::from_iter(ids.into_iter().map(|id| self.entity(id).at));
        tiles.dedup();
        tiles
    }

    pub fn edges(&self, side: Side) -> &Edges {
        match side {
            Side::Supply => &self.graph.upstream,
            Side::Outlet => &self.graph.downstream,
        }
    }

    /// Those of some boxes that could give relief on a side. A wagon counts once.
    pub fn partners_among(&self, side: Side, ids: impl IntoIterator<Item = BoxId>) -> Vec<Partner> {
        let mut wagons = FxHashSet::default();
        let partners = ids
            .into_iter()
            .filter_map(|id| self.partners.get(&(side, id)).copied());
        partners
            .filter(|partner| {
                self.entity(partner.id).kind().look != Look::Wagon
                    || wagons.insert(self.entity(partner.id).at)
            })
            .collect()
    }

    /// What keeps a box from passing more of a fluid.
    pub fn obstacle(&self, id: BoxId, fluid: FluidId) -> Option<Obstacle> {
        let entity = self.entity(id);
        let behaviour = entity.kind().behaviour;
        let pipes = self.sim.pipes();
        let means = self.observation.of_box(id);
        let is_flat_out = || {
            let rate = self.sim.world().rate_per_s(entity, self.sim.game());
            rate.is_some_and(|rate| means.flow_per_s >= FLAT_OUT_SHARE * rate)
        };
        let is_valve_with_level =
            matches!(behaviour, Behaviour::OverflowValve | Behaviour::TopUpValve);
        if !entity.on {
            Some(Obstacle::Shut)
        } else if pipes.is_overextended(id) {
            Some(Obstacle::Overextended)
        } else if pipes.fluid(id) != fluid
            && (pipes.amount(id) > Steps::ZERO || pipes.is_filtered(id))
        {
            Some(Obstacle::OtherFluid)
        } else if behaviour.pumps() && is_flat_out() {
            Some(Obstacle::FlatOut)
        } else {
            let can_be_held = behaviour != Behaviour::Wagon && !behaviour.crafts();
            (is_valve_with_level || (can_be_held && means.held > MARGIN)).then_some(Obstacle::Held)
        }
    }

    /// Searches towards a side from some boxes, and goes on only from those that `passes` allows.
    pub fn search(&self, side: Side, starts: &[BoxId], passes: impl Fn(BoxId) -> bool) -> Reach {
        let mut reach = Reach::default();
        let mut pending: VecDeque<_> = starts.iter().map(|&id| (id, id)).collect();
        while let Some((id, parent)) = pending.pop_front() {
            if reach.contains(id) {
                continue;
            }
            reach.parents.insert(id, parent);
            reach.boxes.push(id);
            if passes(id) {
                pending.extend(self.edges(side).from(id).iter().map(|&next| (next, id)));
            }
        }
        reach
    }
}
