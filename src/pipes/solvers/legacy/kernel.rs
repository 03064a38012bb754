//! The formula of `legacy` as the tuned engine runs it, on bare numbers of steps and without jumps.

use super::formula::{MAX_INERTIA_SHARE, STANDSTILL};
use crate::pipes::arithmetic::{fast_max, fast_min};
use crate::pipes::network::{Ends, FULL_LEVEL, STANDARD_VOLUME, Slot, Topology};
use crate::pipes::rules::FluidRules;

/// What the formula reads of the box at one end of a link.
pub(super) struct EndState {
    level: f64,
    max_out: f64,
    max_in: f64,
    max_inertia: f64,
}

impl EndState {
    /// The state of a standard pipe of the standard shape, which needs nothing from the topology.
    #[inline(always)]
    pub fn of_standard_pipe(held: f64) -> Self {
        let volume = f64::from(STANDARD_VOLUME);
        Self {
            level: held,
            max_out: held,
            max_in: fast_max(volume - held, 0.0),
            max_inertia: volume * MAX_INERTIA_SHARE,
        }
    }

    #[inline(always)]
    pub fn of_any_box(held: f64, class: &EndClass) -> Self {
        Self {
            level: held / class.area + class.floor,
            max_out: held * class.gives,
            max_in: fast_max(class.volume - held, 0.0) * class.takes,
            max_inertia: class.max_inertia,
        }
    }
}

/// All that the formula needs to know of a box, apart from its amount.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct EndClass {
    area: f64,
    floor: f64,
    volume: f64,
    max_inertia: f64,
    /// These two are 1 or 0, since multiplying takes no jump.
    gives: f64,
    takes: f64,
}

impl EndClass {
    pub fn of(topology: &Topology, slot: Slot) -> Self {
        let (volume, shape, role) = (
            f64::from(topology.volume[slot]),
            topology.shape[slot],
            topology.role[slot],
        );
        Self {
            area: shape.area.into(),
            floor: f64::from(FULL_LEVEL) * f64::from(shape.base_level),
            volume,
            max_inertia: volume * MAX_INERTIA_SHARE,
            gives: role.gives().into(),
            takes: role.takes().into(),
        }
    }

    /// Equal for equal classes.
    pub fn key(&self) -> [u64; 5] {
        [self.area, self.floor, self.volume, self.gives, self.takes].map(f64::to_bits)
    }
}

/// Moves one link's fluid and updates its speed. `ends` are places in `amounts`, and `states_of` is given what they hold.
#[inline(always)]
pub(super) fn take_turn(
    amounts: &mut [f64],
    ends: Ends<usize>,
    speed: &mut f32,
    fluid: &FluidRules,
    states_of: impl Fn(f64, f64) -> [EndState; 2],
) {
    let held_a = amounts[ends.a];
    let held_b = amounts[ends.b];
    let [a, b] = states_of(held_a, held_b);
    let pressure = f64::from(fluid.pressure_to_speed) * (a.level - b.level);
    let inertia = f64::from(fluid.flow_to_energy) * f64::from(*speed);
    let inertia = fast_max(fast_min(inertia, a.max_inertia), -b.max_inertia);
    // The limits are applied one after another. Taken in pairs, they compile to jumps that the
    // processor often guesses wrong.
    let flow = fast_min(fast_min(pressure + inertia, a.max_out), b.max_in);
    let flow = fast_max(fast_max(flow, -b.max_out), -a.max_in);
    let flow = if flow.abs() < STANDSTILL.0 { 0.0 } else { flow };
    amounts[ends.a] = held_a - flow;
    amounts[ends.b] = held_b + flow;
    *speed = flow as f32;
}
