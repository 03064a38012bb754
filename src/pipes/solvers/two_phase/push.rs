//! The rule of `two-phase`: what one box pushes to each of its neighbours.
//!
//! The box starts a *group*, and adds its neighbours, emptiest first, while they are less full than
//! the group. It then pushes each of those what would bring it up to the group's fill.

use std::cmp::Ordering;

use crate::catalogue::MAX_PORTS;
use crate::pipes::arithmetic::fast_max;
use crate::pipes::network::{Slot, Topology};
use crate::pipes::rules::Rules;
use crate::pipes::steps::Steps;
use crate::world::MAX_FILL;

/// How full a box or a group is, as an exact fraction, so that equal neighbours are treated alike.
#[derive(Clone, Copy, Default)]
struct Fill {
    amount: i64,
    volume: i64,
}

impl Fill {
    #[inline]
    fn compare(self, other: Self) -> Ordering {
        let left = i128::from(self.amount) * i128::from(other.volume);
        let right = i128::from(other.amount) * i128::from(self.volume);
        left.cmp(&right)
    }
}

#[derive(Clone, Copy, Default)]
struct Neighbour {
    port: usize,
    fill: Fill,
}

/// The whole steps that a box pushes through each port. Only neighbours that are open get any.
#[inline(always)]
pub(super) fn pushes(
    topology: &Topology,
    rules: &Rules,
    slot: Slot,
    amount_in: impl Fn(Slot) -> i64,
    is_open: impl Fn(Slot) -> bool,
) -> [i64; MAX_PORTS] {
    let fill_of = |slot: Slot| Fill {
        amount: amount_in(slot),
        volume: topology.volume[slot] as i64,
    };
    let giver = fill_of(slot);

    // This runs at every junction in every tick, so it keeps its list on the stack.
    let mut emptier = [Neighbour::default(); MAX_PORTS];
    let mut emptier_count = 0;
    for port in 0..MAX_PORTS {
        if let Some(link) = topology.link_at(slot, port)
            && !link.is_inlet()
            && is_open(link.b)
        {
            let fill = fill_of(link.b);
            if fill.compare(giver).is_lt() {
                emptier[emptier_count] = Neighbour { port, fill };
                emptier_count += 1;
            }
        }
    }
    if emptier_count == 0 {
        return [0; MAX_PORTS];
    }
    let emptier = &mut emptier[..emptier_count];
    // For four at most, a library sort would spend longer on being called.
    for end in (1..emptier.len()).rev() {
        for index in 0..end {
            if emptier[index].fill.compare(emptier[index + 1].fill).is_gt() {
                emptier.swap(index, index + 1);
            }
        }
    }

    let mut group = giver;
    let mut grouped_count = 0;
    for neighbour in emptier.iter() {
        if neighbour.fill.compare(group).is_ge() {
            break;
        }
        group.amount += neighbour.fill.amount;
        group.volume += neighbour.fill.volume;
        grouped_count += 1;
    }
    let receivers = &emptier[..grouped_count];

    // Ties round down.
    let nearest = even_out(receivers, group, rules, |parts| (parts - 0.5).ceil());
    if nearest.iter().sum::<i64>() <= giver.amount {
        nearest
    } else {
        even_out(receivers, group, rules, f64::floor)
    }
}

/// The pushes, by port, that bring each receiver towards the group's fill in whole parts.
#[inline(always)]
fn even_out(
    receivers: &[Neighbour],
    group: Fill,
    rules: &Rules,
    round: impl Fn(f64) -> f64,
) -> [i64; MAX_PORTS] {
    let part = rules.two_phase.part;
    let mut pushes = [0; MAX_PORTS];
    for receiver in receivers {
        let held = Steps::from_whole(receiver.fill.amount);
        let volume = Steps::from_whole(receiver.fill.volume);
        let even = volume * group.amount as f64 / group.volume as f64;
        let parts = round((even - held) * rules.two_phase.share / part);
        let max_parts = (headroom(held, volume) / part).floor();
        pushes[receiver.port] = (part * parts.min(max_parts)).whole();
    }
    pushes
}

/// The most that one neighbour may push into a box. Even if all four do, the box stays within the
/// greatest overfill.
#[inline(always)]
pub(super) fn headroom(amount: Steps, volume: Steps) -> Steps {
    fast_max((volume * MAX_FILL - amount) / MAX_PORTS as f64, Steps::ZERO)
}
