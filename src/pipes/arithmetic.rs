//! Small pieces of arithmetic that several solvers and the pumps share.

/// The lesser of two numbers. Unlike a float's `min`, it takes no care over NaN, and so is one
/// instruction.
#[inline(always)]
pub(super) fn fast_min<F: PartialOrd>(a: F, b: F) -> F {
    if a < b { a } else { b }
}

/// The greater of two numbers. Unlike a float's `max`, it takes no care over NaN, and so is one
/// instruction.
#[inline(always)]
pub(super) fn fast_max<F: PartialOrd>(a: F, b: F) -> F {
    if a > b { a } else { b }
}

/// Converts whole steps to a speed. It rounds down, so the speed never moves more than `steps`.
pub(super) fn speed_at_most(steps: i64) -> f32 {
    let significant_bits = i64::BITS - steps.leading_zeros();
    let excess_bits = significant_bits.saturating_sub(f32::MANTISSA_DIGITS);
    (steps >> excess_bits << excess_bits) as f32
}

/// What one taker gets of the `available` steps, when all takers together want `total_wanted`.
///
/// It gets all it wants if there is enough. Otherwise it gets its proportion, rounded down.
#[inline]
pub(super) fn fair_share(wanted: i64, available: i64, total_wanted: i64) -> i64 {
    if total_wanted <= available {
        wanted
    } else if let Some(product) = wanted.checked_mul(available) {
        product / total_wanted
    } else {
        (i128::from(wanted) * i128::from(available) / i128::from(total_wanted)) as i64
    }
}

/// The whole steps that a box or a segment is asked to give and to take in one tick.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Demand {
    pub outflow: i64,
    pub inflow: i64,
}

impl Demand {
    /// Adds what one link asks for. A negative outflow is an inflow.
    #[inline(always)]
    pub fn add(&mut self, outflow: i64) {
        self.outflow += outflow.max(0);
        self.inflow += (-outflow).max(0);
    }
}
