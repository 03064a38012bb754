//! Where the panes, the plot and the text of a clip go in its picture.

use egui::{Pos2, Rect, vec2};
use glam::Vec2;

use crate::overlay;
use crate::render::Camera;
use crate::storyboard::ClipSettings;

/// Text is laid out as if the shorter side had this many points, so it is as legible at any size.
const SHORT_SIDE_POINTS: f32 = 600.0;
/// The same for an upright picture, which is watched on a small screen.
const UPRIGHT_SHORT_SIDE_POINTS: f32 = 450.0;
/// A picture this many times as tall as it is wide is taken to be for a phone.
const MIN_UPRIGHT_ASPECT: f32 = 1.5;
/// The shares of an upright picture that a phone's apps put their own controls over.
const PHONE_TOP: f32 = 0.06;
const PHONE_BOTTOM: f32 = 0.12;
const PHONE_RIGHT: f32 = 0.1;
/// Below this, text could not be read at all.
const MIN_PIXELS_PER_POINT: f32 = 0.9;
/// The height of the plot, as a share of the picture's height.
const PLOT_HEIGHT_SHARE: f32 = 0.3;
const UPRIGHT_PLOT_HEIGHT_SHARE: f32 = 0.18;
/// Room for two lines.
const CAPTION_BAND_SHARE: f32 = 0.08;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Layout {
    pub whole_px: Rect,
    /// The part that text may stand in.
    pub text_px: Rect,
    /// The panes are all of one size.
    pub panes_px: Vec<Rect>,
    /// It has no height if there is no plot.
    pub plot_px: Rect,
    /// Where captions stand, unless that is over the map.
    pub caption_px: Option<Rect>,
    /// All the panes together.
    pub map_px: Rect,
    pub pixels_per_point: f32,
}

impl Layout {
    /// `camera_for` gives the opening camera of a pane, from the sizes of all the panes together and of that one.
    pub fn new(
        settings: &ClipSettings,
        pane_count: usize,
        has_captions: bool,
        camera_for: impl Fn(Vec2, Vec2) -> Camera,
    ) -> Self {
        let [width, height] = settings.size.map(|side| side as f32);
        let whole_px = Rect::from_min_size(Pos2::ZERO, vec2(width, height));
        let is_upright = height >= MIN_UPRIGHT_ASPECT * width;
        let mut content_px = whole_px;
        let mut text_px = whole_px;
        if is_upright {
            text_px = Rect::from_x_y_ranges(
                0.0..=width * (1.0 - PHONE_RIGHT),
                (height * PHONE_TOP).round()..=(height * (1.0 - PHONE_BOTTOM)).round(),
            );
            // A lone pane runs on under the controls. Several would be of unequal use, so they stop short.
            if pane_count > 1 || settings.plot.is_some() {
                content_px = Rect::from_x_y_ranges(whole_px.x_range(), text_px.y_range());
            }
        }
        let plot_share = match settings.plot {
            None => 0.0,
            Some(_) if is_upright => UPRIGHT_PLOT_HEIGHT_SHARE,
            Some(_) => PLOT_HEIGHT_SHARE,
        };
        let (map_px, plot_px) =
            content_px.split_top_bottom_at_y(content_px.bottom() - (height * plot_share).round());
        // Stacked panes have no ground to spare, so a caption gets a band below them.
        let has_band = has_captions && is_upright && content_px != whole_px;
        let band_px = if has_band {
            (height * CAPTION_BAND_SHARE).round()
        } else {
            0.0
        };
        let caption_px = has_band.then(|| map_px.with_min_y(map_px.bottom() - band_px));
        let map_px = map_px.with_max_y(map_px.bottom() - band_px);
        let is_stacked = height > width
            || overlay::is_better_stacked(map_px, pane_count, |pane_px| {
                camera_for(size_of(map_px), pane_px)
            });
        let short_side_points = if is_upright {
            UPRIGHT_SHORT_SIDE_POINTS
        } else {
            SHORT_SIDE_POINTS
        };
        Self {
            whole_px,
            text_px,
            panes_px: overlay::pane_rects(map_px, pane_count, is_stacked),
            plot_px,
            caption_px,
            map_px,
            pixels_per_point: (width.min(height) / short_side_points).max(MIN_PIXELS_PER_POINT),
        }
    }

    pub fn pane_size_px(&self) -> Vec2 {
        size_of(self.panes_px[0])
    }

    pub fn map_size_px(&self) -> Vec2 {
        size_of(self.map_px)
    }

    pub fn in_points(&self, rect_px: Rect) -> Rect {
        rect_px / self.pixels_per_point
    }
}

fn size_of(rect: Rect) -> Vec2 {
    Vec2::new(rect.width(), rect.height())
}
