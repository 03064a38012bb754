//! Divides a picture among the simulations that are being compared.

use egui::{Rect, Vec2, vec2};

use crate::render::Camera;
use crate::sim::frame::Frame;

/// The gap between two panes, as a share of the picture's shorter side. It is wide enough that a pipe which runs off
/// one pane does not seem to go on in the next.
const GAP_SHARE: f32 = 0.016;
/// Side by side is easier to compare, so stacking must show the scene this many times as large.
const MIN_GAIN_FROM_STACKING: f64 = 1.25;

/// One simulation's part of the picture.
#[derive(Clone, Copy)]
pub(crate) struct Pane<'a> {
    pub rect: Rect,
    pub frame: &'a Frame,
    /// An empty title is not painted.
    pub title: &'a str,
}

/// Whether `count` panes in a column would show the scene much larger than side by side.
/// `camera_for` gives the camera that a pane of some size in pixels would have.
pub(crate) fn is_better_stacked(
    rect: Rect,
    count: usize,
    camera_for: impl Fn(glam::Vec2) -> Camera,
) -> bool {
    let zoom = |stacked| {
        let pane = pane_rects(rect, count, stacked)[0];
        camera_for(glam::Vec2::new(pane.width(), pane.height())).pixels_per_tile
    };
    zoom(true) > MIN_GAIN_FROM_STACKING * zoom(false)
}

/// Divides `rect` into panes of one whole-numbered size. They are in a column if `stacked`, and
/// otherwise side by side, or two by two if there are four.
pub(crate) fn pane_rects(rect: Rect, count: usize, stacked: bool) -> Vec<Rect> {
    let columns = match count {
        _ if stacked => 1,
        4 => 2,
        _ => count.max(1),
    };
    let rows = count.div_ceil(columns).max(1);
    let gap = Vec2::splat((rect.size().min_elem() * GAP_SHARE).round().max(2.0));
    let grid = vec2(columns as f32, rows as f32);
    let gaps = (grid - Vec2::ONE) * gap;
    let size = ((rect.size() - gaps) / grid).floor().max(Vec2::ONE);
    let pane = |index: usize| {
        let cell = vec2((index % columns) as f32, (index / columns) as f32);
        Rect::from_min_size(rect.min + (size + gap) * cell, size)
    };
    (0..count).map(pane).collect()
}
