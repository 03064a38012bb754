//! The range and the look of a scene's clip, which are saved with it, and their limits.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::ops::RangeInclusive;

use strum::VariantArray;

use crate::sim::frame::{BasinShading, Quantity, Shading};

const MAX_LONG_SIDE_PX: u32 = 3840;
const MAX_SHORT_SIDE_PX: u32 = 2160;
const MIN_SIDE_PX: u32 = 16;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ClipSettings {
    /// The tick that the clip starts from. In real time, its first frame shows the next one.
    pub first_tick: u64,
    /// The length of the clip.
    pub ticks: u64,
    /// Width and height in pixels.
    pub size: [u32; 2],
    pub fps: u32,
    /// Multiplies the pace.
    pub speed: f64,
    pub shading: Shading,
    pub basin_shading: BasinShading,
    /// What the plot below the panes shows, if there is to be one.
    pub plot: Option<Quantity>,
    pub parts: BTreeSet<Part>,
    pub text_scale: f64,
    pub colour_blind: bool,
    /// The window films and saves the build being drawn, and does not put it in place at the start.
    pub shows_drawing: bool,
}

/// A part of the picture that can be shown or hidden.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::VariantArray, strum::IntoStaticStr,
)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum Part {
    Titles,
    Notes,
    Probes,
    Totals,
    Production,
    /// What each machine makes and each tank holds.
    Labels,
    Alerts,
    /// The outlines of the chunks that particles are stored in.
    Chunks,
    Caption,
    /// Arrows and rings.
    Signs,
    Tick,
    Legend,
    Grid,
}

impl Part {
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Those that are shown unless they are hidden.
    pub fn usual() -> BTreeSet<Self> {
        let is_usual =
            |part: &Self| !matches!(part, Self::Totals | Self::Production | Self::Chunks);
        Self::VARIANTS.iter().copied().filter(is_usual).collect()
    }
}

/// A ready-made size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum Shape {
    Wide,
    Square,
    Upright,
}

impl Shape {
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn size(self) -> [u32; 2] {
        match self {
            Self::Wide => [1920, 1080],
            Self::Square => [1080, 1080],
            Self::Upright => [1080, 1920],
        }
    }
}

impl Default for ClipSettings {
    /// No ticks at all, at 1280×720 and 60 frames a second, in real time.
    fn default() -> Self {
        Self {
            first_tick: 0,
            ticks: 0,
            size: [1280, 720],
            fps: 60,
            speed: 1.0,
            shading: Shading::default(),
            basin_shading: BasinShading::default(),
            plot: None,
            parts: Part::usual(),
            text_scale: 1.0,
            colour_blind: false,
            shows_drawing: false,
        }
    }
}

impl ClipSettings {
    pub const FPS: RangeInclusive<u32> = 1..=240;
    pub const SPEEDS: RangeInclusive<f64> = 0.001..=10_000.0;
    pub const TEXT_SCALES: RangeInclusive<f64> = 0.5..=3.0;

    pub fn last_tick(&self) -> u64 {
        self.first_tick.saturating_add(self.ticks)
    }

    /// Refuses settings that are past a limit, and names the limit.
    pub fn check(&self) -> Result<(), String> {
        let [width, height] = self.size;
        if width.max(height) > MAX_LONG_SIDE_PX || width.min(height) > MAX_SHORT_SIDE_PX {
            return Err(format!(
                "the size {width}×{height} is past the limit for video, {MAX_LONG_SIDE_PX}×{MAX_SHORT_SIDE_PX} either way up"
            ));
        }
        if width.min(height) < MIN_SIDE_PX {
            return Err(format!(
                "the size {width}×{height} is too small; the least is {MIN_SIDE_PX}×{MIN_SIDE_PX}"
            ));
        }
        if self.first_tick.checked_add(self.ticks).is_none() {
            return Err(format!("{} ticks are too many to count", self.ticks));
        }
        check_range("fps", self.fps, Self::FPS)?;
        check_range("the speed", self.speed, Self::SPEEDS)?;
        check_range("the text scale", self.text_scale, Self::TEXT_SCALES)
    }
}

fn check_range<T: PartialOrd + Display>(
    name: &str,
    value: T,
    range: RangeInclusive<T>,
) -> Result<(), String> {
    if range.contains(&value) {
        return Ok(());
    }
    Err(format!(
        "{name} is {value}; it must be from {} to {}",
        range.start(),
        range.end()
    ))
}
