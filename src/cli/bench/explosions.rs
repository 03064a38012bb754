//! Cases for the explosions.

use super::timing::Case;

pub(super) const CASES: &[Case] = &[];
