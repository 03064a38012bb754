//! Where every unit of each fluid came from and went.

use std::ops::AddAssign;

use super::units_from_steps;
use crate::catalogue::FluidId;

/// A sum of amounts in fixed point, fine enough for `legacy`'s fractions, so the order of adding changes no bit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Tally(pub i128);

impl Tally {
    const PARTS_PER_STEP: f64 = (1 << 24) as f64;

    pub fn units(self) -> f64 {
        units_from_steps(self.0 as f64 / Self::PARTS_PER_STEP)
    }
}

/// Adds steps.
impl AddAssign<f64> for Tally {
    #[inline]
    fn add_assign(&mut self, steps: f64) {
        self.0 += i128::from((steps * Self::PARTS_PER_STEP) as i64);
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Account {
    pub initial: Tally,
    pub produced: Tally,
    pub consumed: Tally,
    /// Flushed, spilled, or removed with an entity.
    pub lost: Tally,
}

/// One account for every possible [`FluidId`].
#[derive(Clone, Debug)]
pub(crate) struct Ledger(Box<[Account; 256]>);

impl Default for Ledger {
    fn default() -> Self {
        Self(Box::new([Account::default(); 256]))
    }
}

impl std::ops::Index<FluidId> for Ledger {
    type Output = Account;

    fn index(&self, fluid: FluidId) -> &Account {
        &self.0[fluid.index()]
    }
}

impl std::ops::IndexMut<FluidId> for Ledger {
    fn index_mut(&mut self, fluid: FluidId) -> &mut Account {
        &mut self.0[fluid.index()]
    }
}
