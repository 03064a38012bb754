//! The part of the map that a pane shows, and the conversions between the map and the screen.
//!
//! World positions are in tiles. Screen positions are in physical pixels from the pane's top left
//! corner. A camera does not know the size of its pane, so its methods take that as `size_px`.

use glam::{DVec2, Vec2};

use crate::geometry::{Area, MAX_COORDINATE, Tile};
use crate::sim::frame::{BasinShading, Shading, View};

/// This is far enough out to fit the whole map.
const MIN_PIXELS_PER_TILE: f64 = 1e-4;
const MAX_PIXELS_PER_TILE: f64 = 512.0;
/// From this zoom inwards, [`Camera::snapped`] makes a tile a whole number of pixels.
const SNAP_FROM_PIXELS_PER_TILE: f64 = 16.0;

/// The share of a pane that a fitted area and its margin fill. The rest is for probes and titles.
const FIT_SHARE: DVec2 = DVec2::new(0.92, 0.84);
const FIT_MARGIN_TILES: f64 = 1.0;
/// A fitted pane shows at least this many tiles, so that a tiny scene does not fill the screen.
const FIT_MIN_TILES: f64 = 14.0;

/// How far an entity can be drawn from where it stands. Each end of an underground link draws half
/// of it, and this is a little more than half of the longest.
const OVERHANG_TILES: f64 = 6.0;
/// How far the user can pan before the next frame arrives without seeing past this one's edge.
const PAN_MARGIN_PX: f64 = 96.0;
/// A view may reach a little past the map, to hold whatever has spilled over its edge.
const MAX_VIEW_COORDINATE: f64 = MAX_COORDINATE as f64 * 1.01;

/// A position and a zoom. All panes share one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Camera {
    /// The point of the map in the middle of the pane.
    pub centre: DVec2,
    pub pixels_per_tile: f64,
}

impl Default for Camera {
    fn default() -> Self {
        Self {
            centre: DVec2::ZERO,
            pixels_per_tile: 40.0,
        }
    }
}

impl Camera {
    /// A camera that shows all of `area`, with room around it for probes and titles.
    pub fn fit(area: Area, size_px: Vec2) -> Self {
        let size_px = size_px.as_dvec2();
        let tiles = DVec2::new(area.width().into(), area.height().into()) + 2.0 * FIT_MARGIN_TILES;
        let fitting_zoom = (size_px * FIT_SHARE / tiles).min_element();
        let max_zoom = size_px.max_element() / FIT_MIN_TILES;
        Self::snapped(area.centre(), fitting_zoom.min(max_zoom))
    }

    /// A camera that shows all of `area`, with no margin.
    pub fn exactly(area: Area, size_px: Vec2) -> Self {
        let tiles = DVec2::new(area.width().into(), area.height().into());
        Self::snapped(area.centre(), (size_px.as_dvec2() / tiles).min_element())
    }

    /// The inverse of [`Self::exactly`], to the nearest tile.
    pub fn shown_area(&self, size_px: Vec2) -> Area {
        let half_size = size_px.as_dvec2() / 2.0 / self.pixels_per_tile - 0.5;
        self.area_around_centre(half_size.max(DVec2::ZERO), MAX_COORDINATE.into())
    }

    /// This camera, zoomed out and moved no more than it must be to show all of `area` in a pane.
    pub fn keeping_in_view(&self, area: Area, size_px: Vec2) -> Self {
        let tiles = DVec2::new(area.width().into(), area.height().into()) + 2.0 * FIT_MARGIN_TILES;
        let fitting = Self::snapped(
            area.centre(),
            (size_px.as_dvec2() * FIT_SHARE / tiles).min_element(),
        );
        let pixels_per_tile = self.pixels_per_tile.min(fitting.pixels_per_tile);
        let leeway =
            ((size_px.as_dvec2() * FIT_SHARE / pixels_per_tile - tiles) / 2.0).max(DVec2::ZERO);
        Self {
            centre: self
                .centre
                .clamp(area.centre() - leeway, area.centre() + leeway),
            pixels_per_tile,
        }
    }

    /// The camera at `share` of the way to another. The zoom grows evenly, and the centre keeps pace with the width
    /// of the view, so that all on the screen moves in straight lines.
    pub fn towards(&self, other: &Self, share: f64) -> Self {
        let ratio = self.pixels_per_tile / other.pixels_per_tile;
        let width = ratio.powf(share);
        let travelled = if (ratio - 1.0).abs() < 1e-6 {
            share
        } else {
            (width - 1.0) / (ratio - 1.0)
        };
        Self {
            centre: self.centre.lerp(other.centre, travelled),
            pixels_per_tile: self.pixels_per_tile / width,
        }
    }

    /// The inverse of [`Self::fit`]: an area that it would frame as this camera does.
    pub fn framed_area(&self, size_px: Vec2) -> Area {
        let tiles = size_px.as_dvec2() * FIT_SHARE / self.pixels_per_tile;
        // Rounding out to whole tiles adds one tile on average, so that is taken off as well.
        let half_size = (tiles - (2.0 * FIT_MARGIN_TILES + 1.0)) / 2.0;
        self.area_around_centre(half_size.max(DVec2::ZERO), MAX_COORDINATE.into())
    }

    /// A camera whose zoom, if it is close, is rounded down to whole pixels. That makes every tile
    /// of a line look the same.
    pub fn snapped(centre: DVec2, pixels_per_tile: f64) -> Self {
        let zoom = if pixels_per_tile >= SNAP_FROM_PIXELS_PER_TILE {
            pixels_per_tile.floor()
        } else {
            pixels_per_tile
        };
        Self {
            centre,
            pixels_per_tile: zoom.clamp(MIN_PIXELS_PER_TILE, MAX_PIXELS_PER_TILE),
        }
    }

    /// This camera moved by less than a pixel, so that the map's origin is on the corner of a pixel
    /// and straight edges are crisp.
    pub(super) fn aligned_to_pixels(&self, size_px: Vec2) -> Self {
        let half_size_px = size_px.as_dvec2() / 2.0;
        let top_left_px = (self.centre * self.pixels_per_tile - half_size_px).round();
        Self {
            centre: (top_left_px + half_size_px) / self.pixels_per_tile,
            ..*self
        }
    }

    pub fn world_from_screen(&self, point_px: Vec2, size_px: Vec2) -> DVec2 {
        self.centre + (point_px - size_px / 2.0).as_dvec2() / self.pixels_per_tile
    }

    pub fn screen_from_world(&self, point: DVec2, size_px: Vec2) -> Vec2 {
        ((point - self.centre) * self.pixels_per_tile).as_vec2() + size_px / 2.0
    }

    /// Zooms in by `factor`, keeping what is under `point_px` in place.
    pub fn zoom_at(&mut self, point_px: Vec2, size_px: Vec2, factor: f64) {
        let anchor = self.world_from_screen(point_px, size_px);
        self.pixels_per_tile =
            (self.pixels_per_tile * factor).clamp(MIN_PIXELS_PER_TILE, MAX_PIXELS_PER_TILE);
        self.centre += anchor - self.world_from_screen(point_px, size_px);
    }

    /// What to ask the simulation for: all that is on the screen, and a margin around it.
    pub fn view(&self, size_px: Vec2, shading: Shading, basin_shading: BasinShading) -> View {
        let margin_tiles = OVERHANG_TILES.max(PAN_MARGIN_PX / self.pixels_per_tile);
        let half_size = size_px.as_dvec2() / 2.0 / self.pixels_per_tile + margin_tiles;
        View {
            wants_production: false,
            area: self.area_around_centre(half_size, MAX_VIEW_COORDINATE),
            pixels_per_tile: self.pixels_per_tile as f32,
            shading,
            basin_shading,
        }
    }

    /// The tiles within `half_size` of the centre, cut off at `max_coordinate` from the origin.
    fn area_around_centre(&self, half_size: DVec2, max_coordinate: f64) -> Area {
        let limit = DVec2::splat(max_coordinate);
        Area {
            min: Tile::containing((self.centre - half_size).clamp(-limit, limit)),
            max: Tile::containing((self.centre + half_size).clamp(-limit, limit)),
        }
    }
}
