//! Cases for the basin.

use super::timing::Case;

pub(super) const CASES: &[Case] = &[];
