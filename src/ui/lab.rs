//! The tuning bench and the study of build orders.

use super::desk::Desk;

#[derive(Default)]
pub(super) struct Lab {}

impl Lab {
    pub fn toggle_bench(&mut self, _: &mut Desk) {}

    pub fn toggle_order_study(&mut self, _: &mut Desk) {}

    pub fn run_until_steady(&mut self, _: &mut Desk) {}

    pub fn show(&mut self, _: &mut Desk) {}
}
