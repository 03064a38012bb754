//! The map: the panes on screen, what is drawn over them, and what the pointer and keys do there.

mod basin_stroke;
pub(super) mod canvas;
pub(super) mod drawing;
mod ghosts;
mod highlights;
mod hover_card;
pub(super) mod input;
pub(super) mod layout;
pub(super) mod preview;
mod shapes;
mod signs;
mod stroke;
mod wiring;
