//! Sources, drains and infinity pipes: boxes that are topped up to a level, or emptied down to one.

use super::amounts::{Amount, with_amounts};
use super::ledger::Ledger;
use super::network::Network;
use super::roster::Roster;
use super::rules::Rate;
use crate::catalogue::Job;
use crate::world::{Entity, HoldMode};

#[derive(Clone, Copy, Debug)]
pub(super) struct Terminal {
    /// Whole steps.
    floor: f64,
    ceiling: f64,
    rate: Rate,
}

impl Terminal {
    /// `volume` is in steps.
    pub fn of(entity: &Entity, volume: f64) -> Option<Self> {
        let (own, no_ceiling) = (entity.settings(), f64::INFINITY);
        let level = (own.level.unwrap_or(1.0) * volume).round();
        let level_a_tick = Some(super::units_from_steps(level) * 60.0);
        let (floor, ceiling, rate) = match (entity.kind().job, own.mode) {
            (Job::Source, _) => (volume, no_ceiling, entity.rate_per_s()),
            (Job::Drain, _) => (0.0, 0.0, entity.rate_per_s()),
            (Job::Hold, HoldMode::AtLeast) => (level, no_ceiling, None),
            (Job::Hold, HoldMode::AtMost) => (0.0, level, None),
            (Job::Hold, HoldMode::Exactly) => (level, level, None),
            (Job::Hold, HoldMode::Add) => (volume, no_ceiling, level_a_tick),
            (Job::Hold, HoldMode::Remove) => (0.0, 0.0, level_a_tick),
            _ => return None,
        };
        entity.on.then_some(Self { floor, ceiling, rate: Rate::new(rate) })
    }
}

pub(super) fn step(terminals: &Roster<Terminal>, net: &mut Network, ledger: &mut Ledger, tick: u64) {
    with_amounts!(&mut net.amounts, amounts => {
        for (id, terminal) in &terminals.rows {
            let slot = net.topo.slot(*id);
            let (held, account) = (amounts[slot].steps(), &mut ledger[net.topo.fluid[slot]]);
            if held < terminal.floor {
                let added = (terminal.floor - held).min(terminal.rate.steps_at(tick));
                amounts[slot] = Amount::from_steps(held + added);
                account.produced += added;
            } else if held > terminal.ceiling {
                let taken = (held - terminal.ceiling).min(terminal.rate.steps_at(tick));
                amounts[slot] = Amount::from_steps(held - taken);
                account.consumed += taken;
            }
        }
    });
}
