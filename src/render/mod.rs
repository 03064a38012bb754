//! Draws a [`Frame`](crate::sim::frame::Frame), as a [`Camera`] sees it, into any wgpu texture.
//!
//! A picture is made in two steps, which the [`Renderer`] joins. The code in `art` turns the frame
//! into layers of quads on a canvas, without touching the graphics device. The code in `gpu` then
//! draws each layer with one of the shaders in `shaders/`. Text is not drawn here but in `overlay`.

mod art;
mod camera;
#[cfg(test)]
pub(crate) mod fixtures;
mod gpu;
pub(crate) mod palette;
mod renderer;
mod style;
#[cfg(test)]
mod tests;

pub(crate) use camera::Camera;
pub(crate) use gpu::device::{Gpu, begin_pass};
pub(crate) use gpu::offscreen::Offscreen;
pub(crate) use gpu::pipelines::FORMAT;
pub(crate) use renderer::{GROUND_COLOUR, Renderer};
pub(crate) use style::{Ghost, Style};
