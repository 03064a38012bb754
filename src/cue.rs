//! A cue directs a clip: its camera, its pace, or what is drawn over it. No simulation reads one.

use std::ops::RangeInclusive;
use std::sync::Arc;

use glam::DVec2;

use crate::geometry::Area;
use crate::numbers;

pub(crate) const PACES: RangeInclusive<f64> = 0.01..=1000.0;
pub(crate) const HOLD_SECONDS: RangeInclusive<f64> = 0.0..=600.0;
pub(crate) const RING_RADII_TILES: RangeInclusive<f64> = 0.1..=1000.0;
pub(crate) const USUAL_RING_RADIUS_TILES: f64 = 1.5;
/// How long a caption, an arrow or a ring stays unless it says.
pub(crate) const USUAL_SIGN_TICKS: u32 = 180;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Cue {
    /// Eases the view to an area over so many ticks.
    Camera { area: Area, ticks: u32 },
    /// Ramps over so many ticks to a pace, which is simulated seconds for each second of video.
    Pace { pace: f64, ticks: u32 },
    /// Stays on its tick for so many seconds of video.
    Hold { seconds: f64 },
    /// Shows a sign for so many ticks. Its text may be empty.
    Sign {
        sign: Sign,
        text: Arc<str>,
        ticks: u32,
    },
}

/// What points at a place on the map. Lengths are in tiles.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Sign {
    Arrow { tail: DVec2, tip: DVec2 },
    Ring { centre: DVec2, radius: f64 },
}

impl Cue {
    /// A few words for a list of marks.
    pub fn describe(&self) -> String {
        match self {
            Self::Camera { area, .. } => {
                format!("camera on {}×{} tiles", area.width(), area.height())
            }
            Self::Pace { pace, .. } => format!("pace {}×", numbers::four_figures(*pace)),
            Self::Hold { seconds } => format!("hold for {} s", numbers::four_figures(*seconds)),
            Self::Sign {
                sign: Sign::Arrow { .. },
                ..
            } => "arrow".to_owned(),
            Self::Sign {
                sign: Sign::Ring { .. },
                ..
            } => "ring".to_owned(),
        }
    }
}
