//! Where the panes are on screen, and how points there relate to the map.
//!
//! egui works in *points*, which are larger than pixels on a dense display. The camera works in
//! pixels from a pane's top-left corner.

use egui::{Pos2, Rect, vec2};
use glam::{DVec2, Vec2};

use crate::geometry::Area;
use crate::overlay;
use crate::render::Camera;
use crate::ui::state::view::View;

/// A build that reaches no further than this past the edge of the view counts as being in view.
const IN_VIEW_MARGIN_TILES: i32 = 3;

/// In points. Dragging the edge of a panel shrinks the map by less than this in a frame.
const MIN_SUDDEN_SHRINK: f32 = 80.0;

/// The room that the panes have in one frame.
pub(crate) struct MapSpace {
    /// What the panels have left, in points.
    pub rect: Rect,
    pub pixels_per_point: f32,
    /// It is 0 until the first snapshot has come.
    pub pane_count: usize,
    /// Keeps the top edge of the map still if the room changes, and not its centre.
    pub anchor_top: bool,
}

/// The rectangles of the panes.
#[derive(Default)]
pub(crate) struct PaneLayout {
    /// In points, on whole pixels.
    rects: Vec<Rect>,
    pixels_per_point: f32,
}

impl PaneLayout {
    /// Lays the panes out for a frame, and moves the camera to suit.
    ///
    /// `build_bounds` visits the whole world, so it is called only when the panes are rearranged.
    pub fn update(
        &mut self,
        space: &MapSpace,
        view: &mut View,
        build_bounds: impl Fn() -> Option<Area>,
    ) {
        let scale = space.pixels_per_point;
        let whole_px = Rect::from_min_max(
            (space.rect.min * scale).round(),
            (space.rect.max * scale).round(),
        );
        let count = space.pane_count.max(1);
        if count > 1
            && count != self.rects.len()
            && let Some(built) = build_bounds()
        {
            let camera_for = |pane_px| Camera::fit(built, pane_px);
            view.stacked = overlay::is_better_stacked(whole_px, count, camera_for);
        }

        let rects_px = overlay::pane_rects(whole_px, count, view.stacked);
        let is_rearranged =
            rects_px.len() != self.rects.len() || is_stacked(&rects_px) != is_stacked(&self.rects);
        let pane_px = Vec2::new(rects_px[0].width(), rects_px[0].height());
        // A pane that shrinks as a tab opens keeps a build in view, as one that is split does.
        let has_shrunk =
            (view.pane_px - pane_px).max_element() > MIN_SUDDEN_SHRINK * scale && !space.anchor_top;
        if (is_rearranged || has_shrunk) && view.area_to_fit.is_none() {
            let visible = view.visible_area();
            match build_bounds().filter(|&build| is_in_view(build, visible)) {
                Some(build) if is_rearranged && pane_px.cmpge(view.pane_px).all() => {
                    view.fit(build)
                }
                Some(build) => view.camera = view.camera.keeping_in_view(build, pane_px),
                None => {}
            }
        }
        if space.anchor_top {
            let growth_px = f64::from(pane_px.y - view.pane_px.y);
            view.camera.centre.y += growth_px / 2.0 / view.camera.pixels_per_tile;
        }
        view.pane_px = pane_px;
        view.active_pane = view.active_pane.min(rects_px.len() - 1);
        if space.pane_count > 0
            && let Some(area) = view.area_to_fit.take()
        {
            view.camera = Camera::fit(area, pane_px);
        }
        self.rects = rects_px.into_iter().map(|rect| rect / scale).collect();
        self.pixels_per_point = scale;
    }

    pub fn rects(&self) -> &[Rect] {
        &self.rects
    }

    pub fn pane_at(&self, point: Pos2) -> Option<usize> {
        self.rects.iter().position(|rect| rect.contains(point))
    }

    /// Whether a point is out of reach of the panels' edges.
    pub fn is_well_inside(&self, point: Pos2) -> bool {
        const EDGE_REACH: f32 = 6.0;
        self.rects
            .iter()
            .any(|rect| rect.shrink(EDGE_REACH).contains(point))
    }

    /// A point on screen, in pixels from the corner of a pane.
    pub fn pane_px_from_screen(&self, pane: usize, point: Pos2) -> Vec2 {
        let offset_px = (point - self.rect_or_last(pane).min) * self.pixels_per_point;
        Vec2::new(offset_px.x, offset_px.y)
    }

    pub fn world_from_screen(&self, view: &View, pane: usize, point: Pos2) -> DVec2 {
        let point_px = self.pane_px_from_screen(pane, point);
        view.camera.world_from_screen(point_px, view.pane_px)
    }

    pub fn screen_from_world(&self, view: &View, pane: usize, point: DVec2) -> Pos2 {
        let offset = view.camera.screen_from_world(point, view.pane_px) / self.pixels_per_point;
        self.rect_or_last(pane).min + vec2(offset.x, offset.y)
    }

    /// A stroke may outlast the pane that it began in.
    fn rect_or_last(&self, pane: usize) -> Rect {
        self.rects[pane.min(self.rects.len() - 1)]
    }
}

fn is_stacked(rects: &[Rect]) -> bool {
    matches!(rects, [first, second, ..] if second.top() > first.top())
}

fn is_in_view(build: Area, visible: Area) -> bool {
    let near = visible.grown(IN_VIEW_MARGIN_TILES);
    near.contains(build.min) && near.contains(build.max)
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    #[test]
    fn an_ordinary_frame_does_not_walk_the_world_for_its_bounds() {
        for pane_count in [1, 2] {
            let space = MapSpace {
                rect: Rect::from_min_size(Pos2::ZERO, vec2(800.0, 600.0)),
                pixels_per_point: 1.0,
                pane_count,
                anchor_top: false,
            };
            let mut layout = PaneLayout::default();
            let mut view = View::new(&crate::storage::Preferences::default());
            layout.update(&space, &mut view, || Some(Area::default()));

            let walks = Cell::new(0);
            layout.update(&space, &mut view, || {
                walks.set(walks.get() + 1);
                Some(Area::default())
            });
            assert_eq!(walks.get(), 0);
        }
    }
}
