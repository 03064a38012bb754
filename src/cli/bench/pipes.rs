//! Cases for the pipes.

use super::timing::Case;

pub(super) const CASES: &[Case] = &[];
