//! The segments as both engines describe them, and the flow along the borders between them.

use std::collections::BTreeMap;

use crate::catalogue::{MAX_PORTS, Role};
use crate::geometry::{Area, Tile};
use crate::pipes::arithmetic::{Demand, fair_share, fast_max, fast_min, speed_at_most};
use crate::pipes::network::{
    BoxClass, Ends, Link, LinkSpeed, Network, STANDARD_VOLUME, Slot, Topology,
};
use crate::pipes::rules::Rules;
use crate::pipes::steps::Steps;
use crate::tuning::pipes::SegmentScale;

/// The index in [`Segments::index_of`] of a slot that is in no segment.
pub(super) const NO_SEGMENT: u32 = u32::MAX;

/// Every segment of a network, and the borders between them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Segments {
    pub(super) list: Vec<Segment>,
    /// By slot, the index of its segment in `list`.
    pub(super) index_of: Vec<u32>,
    /// Each border is seen from the end that may give, and those of one box lie together.
    pub(super) borders: Vec<Link>,
}

/// One segment. Its figures are in whole steps.
#[derive(Clone, Debug, Default)]
pub(crate) struct Segment {
    pub(super) volume: i64,
    /// Whether it is wider or taller than `segment.extent`, which stops all flow in and out.
    pub overextended: bool,
    /// What it holds. This is true only while a step runs, since devices act on the boxes.
    pub(super) amount: i64,
    /// What its borders want to take from it and to give it.
    pub(super) demand: Demand,
    /// What left it in the last tick, through pumps too.
    pub outflow: i64,
}

impl Segments {
    /// Starts with none of the topology's boxes in a segment.
    pub(super) fn unassigned(topology: &Topology) -> Self {
        Self {
            index_of: vec![NO_SEGMENT; topology.len()],
            ..Self::default()
        }
    }

    /// The segment that a box is in.
    #[inline]
    pub fn of(&self, slot: Slot) -> &Segment {
        &self.list[self.index_of[slot] as usize]
    }

    #[inline]
    pub fn of_mut(&mut self, slot: Slot) -> &mut Segment {
        &mut self.list[self.index_of[slot] as usize]
    }

    /// Whether they know every slot. They do not if a box has been built since they were found.
    pub fn cover(&self, topology: &Topology) -> bool {
        self.index_of.len() == topology.len()
    }

    /// The first tile of each segment that is too wide or too tall, in reading order.
    pub fn overextended(&self, topology: &Topology) -> Vec<Tile> {
        if !self.list.iter().any(|segment| segment.overextended) {
            return Vec::new();
        }
        let mut firsts = BTreeMap::new();
        for slot in topology.slots() {
            let index = self.index_of[slot];
            if self
                .list
                .get(index as usize)
                .is_some_and(|segment| segment.overextended)
            {
                let at = topology.owner[slot].at;
                let first = firsts.entry(index).or_insert(at);
                *first = at.min(*first);
            }
        }
        let mut tiles = Vec::from_iter(firsts.into_values());
        tiles.sort_unstable();
        tiles
    }

    /// Moves fluid between the segments' sums, and stores each border's speed.
    ///
    /// A border gets what it wants, cut to its share of the giver's amount and of the receiver's
    /// room.
    pub(super) fn flow_along_borders(&mut self, network: &mut Network, rules: &Rules) {
        let wanted_along = |&link: &Link| LinkSpeed {
            link,
            speed: wanted_speed(network, rules, &link, self.of(link.a), self.of(link.b)),
        };
        let mut speeds = Vec::with_capacity(self.borders.len());
        for border in &self.borders {
            speeds.push(wanted_along(border));
        }
        if rules.allow_mixing {
            network.settle_contests(&mut speeds, rules);
        }
        for &LinkSpeed { link, speed } in &speeds {
            self.of_mut(link.a).demand.outflow += speed as i64;
            self.of_mut(link.b).demand.inflow += speed as i64;
        }
        for of_one_box in speeds.chunk_by_mut(|a, b| a.link.a == b.link.a) {
            let giver = self.of(of_one_box[0].link.a);
            let available = available(&network.topology, rules, giver, of_one_box);
            for LinkSpeed { link, speed } in of_one_box {
                let receiver = self.of(link.b);
                let wanted = *speed as i64;
                let share_of_amount = fair_share(wanted, available, giver.demand.outflow);
                let share_of_room = fair_share(wanted, receiver.room(), receiver.demand.inflow);
                *speed = speed_at_most(share_of_amount.min(share_of_room));
            }
        }
        for LinkSpeed { link, speed } in speeds {
            network.speeds.set(&link, speed);
            let flow = speed as i64;
            let giver = self.of_mut(link.a);
            giver.amount -= flow;
            giver.outflow += flow;
            self.of_mut(link.b).amount += flow;
        }
    }
}

impl Segment {
    /// Makes an empty segment of so many boxes, which together have this volume and these bounds.
    pub(super) fn new(box_count: usize, volume: i64, bounds: Area, rules: &Rules) -> Self {
        let extent = bounds.width().max(bounds.height());
        Self {
            volume,
            overextended: box_count > 1 && extent > rules.segment.extent_tiles,
            ..Self::default()
        }
    }

    pub(super) fn fill(&self) -> f64 {
        fast_min(self.amount as f64 / self.volume as f64, 1.0)
    }

    pub(super) fn room(&self) -> i64 {
        (self.volume - self.amount).max(0)
    }

    /// The most that a pump may draw from this segment in a tick, given the fill of the box that
    /// it draws from. The pump's own box is only a way through, so its fill plays no part.
    pub fn inlet_limit(&self, rules: &Rules, fill_behind: f64) -> Steps {
        if self.overextended {
            return Steps::ZERO;
        }
        flow_limit(rules, fill_behind, 0.0)
    }
}

/// What a link is to the segments at its ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum LinkUse {
    /// Both its ends are in one segment.
    Inner,
    /// It is a border, along which `a` may give to `b`.
    Border,
    /// Nothing flows from `a` to `b`. It may still be a border when seen from `b`.
    Closed,
}

impl LinkUse {
    #[inline]
    pub fn of(topology: &Topology, link: &Link) -> Self {
        let roles = link.ends().map(|slot| topology.role[slot]);
        let is_two_way = roles.a == Role::Through && roles.b == Role::Through;
        if is_two_way && topology.fluid[link.a] == topology.fluid[link.b] {
            Self::Inner
        } else if !is_two_way && roles.a.gives() && roles.b.takes() {
            Self::Border
        } else {
            // Two-way boxes of different fluids pass nothing. Only a claim can join them.
            Self::Closed
        }
    }
}

/// Rounds down an amount that is not negative. Unlike `floor`, it is no call on the processors that we build for.
#[inline]
fn whole_steps(amount: Steps) -> Steps {
    Steps::from_whole(amount.whole())
}

/// The most that passes in a tick between a giver and a receiver that are this full.
fn flow_limit(rules: &Rules, giver_fill: f64, receiver_fill: f64) -> Steps {
    let fullness = fast_min(giver_fill, 1.0);
    let emptiness = fast_max(1.0 - receiver_fill, 0.0);
    let scale = match rules.segment.scale {
        SegmentScale::Product => fullness * emptiness,
        SegmentScale::Smaller => fast_min(fullness, emptiness),
    };
    whole_steps(rules.segment.max_flow_per_tick * scale)
}

/// The most that passes along a border in a tick, when its giver and its receiver are this full.
#[inline(always)]
pub(super) fn border_limit(
    topology: &Topology,
    rules: &Rules,
    ends: Ends<Slot>,
    fills: Ends<f64>,
) -> Steps {
    // A pump's flow was scaled by the fill behind it when it was drawn.
    let is_pumped = topology.owner[ends.a].class == BoxClass::Pump;
    let giver_fill = if is_pumped { 1.0 } else { fills.a };
    // A source or drain larger than a pipe stands for that many connections to a segment.
    let connections = |terminal: Slot, other: Slot| {
        let is_on_segment = topology.role[other] == Role::Through;
        if is_on_segment && topology.owner[terminal].class == BoxClass::Terminal {
            (topology.volume[terminal] / STANDARD_VOLUME).max(1.0)
        } else {
            1.0
        }
    };
    let connections = connections(ends.a, ends.b) * connections(ends.b, ends.a);
    let limit = flow_limit(rules, giver_fill, fills.b);
    if connections == 1.0 {
        limit
    } else {
        whole_steps(limit * connections.into())
    }
}

/// What a giver can part with along the borders of one of its boxes, which want these speeds.
///
/// In the game a machine's ports take turns, and each finds the box emptier than the last did. Only
/// the total is taken from that, so that no port is favoured.
pub(super) fn available(
    topology: &Topology,
    rules: &Rules,
    giver: &Segment,
    borders: &[LinkSpeed],
) -> i64 {
    let [LinkSpeed { link, .. }, _, ..] = borders else {
        return giver.amount;
    };
    if topology.role[link.a] != Role::Gives || topology.owner[link.a].class != BoxClass::Plain {
        return giver.amount;
    }
    let mut wanted = [0; MAX_PORTS];
    for (wanted, border) in wanted.iter_mut().zip(borders) {
        *wanted = border.speed as i64;
    }
    wanted.sort_unstable();
    let mut left = giver.amount;
    for wanted in wanted {
        let fill = left as f64 / giver.volume as f64;
        left -= wanted.min(flow_limit(rules, fill, 0.0).whole()).min(left);
    }
    giver.amount - left
}

/// The speed that a border wants, before it shares its giver and its receiver with other borders.
#[inline(always)]
pub(super) fn wanted_speed(
    network: &Network,
    rules: &Rules,
    border: &Link,
    giver: &Segment,
    receiver: &Segment,
) -> f32 {
    if giver.overextended || receiver.overextended {
        return 0.0;
    }
    let topology = &network.topology;
    if topology.fluid[border.a] != topology.fluid[border.b] {
        // A two-way box that took a new fluid here would hand it to its whole segment.
        let is_two_way = topology.role[border.b] == Role::Through;
        if is_two_way || network.barrier(border.a, border.b).is_some() {
            return 0.0;
        }
    }
    let fills = Ends {
        a: giver.fill(),
        b: receiver.fill(),
    };
    border_limit(topology, rules, border.ends(), fills).0 as f32
}
