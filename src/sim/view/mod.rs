//! What a simulation gives out to be looked at: frames to draw, and the details of one entity.

mod blend;
mod extract;
pub(crate) mod frame;
mod inspect;

pub(crate) use extract::ghost_view;
pub(crate) use inspect::EntityDetails;
