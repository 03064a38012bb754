//! `legacy` as its formula reads: one pass, in place, over the links in the order they came to be.

use crate::catalogue::MAX_PORTS;
use crate::pipes::network::Network;
use crate::pipes::plan::FULL;
use crate::pipes::rules::{Ordering, Rules};
use crate::pipes::topology::{Link, Slot, Topology};
use crate::pipes::working::{Clamp, Working};

pub(in crate::pipes) fn step(net: &mut Network, rules: &Rules) {
    for link in links_by_age(&net.topo, 0..net.topo.len(), rules.ordering) {
        let (working, flow) = work_out(net, rules, &link);
        if flow != 0.0 {
            let (giver, receiver) = if flow > 0.0 { (link.a, link.b) } else { (link.b, link.a) };
            net.set_fluid(receiver, net.topo.fluid[giver]);
            net.amounts.set(link.a, net.amounts.get(link.a) - flow);
            net.amounts.set(link.b, net.amounts.get(link.b) + flow);
        }
        net.set_speed(&link, working.speed);
    }
}

/// The working, and the flow at its full precision.
pub(in crate::pipes) fn work_out(net: &Network, rules: &Rules, link: &Link) -> (Working, f64) {
    let (topo, fluid, last) = (&net.topo, rules.of(net.fluid_on(link)), f64::from(net.speed(link)));
    let level = |slot: Slot| {
        net.amounts.get(slot) / f64::from(topo.shape[slot].area)
            + f64::from(FULL) * f64::from(topo.shape[slot].base_level)
    };
    let last_giver = if last > 0.0 { link.a } else { link.b };
    let pressure = f64::from(fluid.pressure_to_speed) * (level(link.a) - level(link.b));
    let inertia =
        (f64::from(fluid.flow_to_energy) * last.abs()).min(f64::from(topo.volume[last_giver]) * 0.1).copysign(last);
    let wanted = pressure + inertia;

    let (giver, receiver) = if wanted > 0.0 { (link.a, link.b) } else { (link.b, link.a) };
    let limits = [(net.amounts.get(giver), Clamp::Amount), (net.room(receiver), Clamp::Room)];
    let (mut size, mut clamp) = (wanted.abs(), None);
    for (most, why) in net.barrier(giver, receiver).map(|why| (0.0, why)).into_iter().chain(limits) {
        if size > most {
            (size, clamp) = (most, Some(why));
        }
    }
    let flow = if size < super::STANDSTILL { 0.0 } else { size.copysign(wanted) };

    let terms = [("pressure", pressure as f32), ("inertia", inertia as f32)];
    let mut working = Working::new([level(link.a) as f32, level(link.b) as f32], last as f32, &terms, flow as f32);
    working.clamp = clamp;
    (working, flow)
}

/// The links from these slots to older ones, by the younger end and then the older. Each is seen from the end that it is stored from.
pub(super) fn links_by_age(topo: &Topology, slots: impl Iterator<Item = Slot>, ordering: Ordering) -> Vec<Link> {
    let rank = |slot: Slot| ordering.age_rank(topo.owner[slot].order, topo.owner[slot].at);
    let mut links = Vec::new();
    for (slot, port) in slots.flat_map(|slot| (0..MAX_PORTS).map(move |port| (slot, port))) {
        if let Some(link) = topo.link_at(slot, port).filter(|link| link.span > 0 && rank(link.b) < rank(slot)) {
            let stored = if link.reversed { Link { a: link.b, b: link.a, reversed: false, ..link } } else { link };
            // Two entities can meet twice; the ids of one entity's boxes are in the order of its kind.
            links.push(((rank(slot), rank(link.b), topo.owner[slot].id, port as u8), stored));
        }
    }
    links.sort_unstable_by_key(|(age, _)| *age);
    links.into_iter().map(|(_, link)| link).collect()
}
