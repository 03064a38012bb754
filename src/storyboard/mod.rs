//! How a scene is to be filmed: the settings of its clip, and its cues and captions as they fall in time.
//!
//! Time here is a number of ticks that need not be whole, since slow motion shows what lies between two.

mod settings;
mod timing;

use std::sync::Arc;

pub(crate) use settings::{ClipSettings, Part, Shape};
pub(crate) use timing::Timing;

use crate::cue::{Cue, Sign};
use crate::sim::{Edit, Event};

/// A caption or a sign takes this long to come and to go, or a quarter of its life if that is shorter.
const FADE_TICKS: f64 = 8.0;

/// The direction among a scene's events.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Storyboard {
    /// Each with its tick, in order.
    pub cues: Vec<(u64, Cue)>,
    captions: Vec<Caption>,
    /// The ticks of the holds among the cues.
    holds: Vec<u64>,
}

#[derive(Clone, Debug, PartialEq)]
struct Caption {
    tick: u64,
    text: Arc<str>,
    ticks: u32,
}

impl Storyboard {
    /// The events must be in the order of their ticks.
    pub fn of<'a>(events: impl IntoIterator<Item = &'a Event>) -> Self {
        let mut storyboard = Self::default();
        for &Event {
            tick,
            ref edit,
            pane,
        } in events
        {
            if let Edit::Cue(cue) = edit {
                storyboard.cues.push((tick, cue.clone()));
                storyboard
                    .holds
                    .extend(matches!(cue, Cue::Hold { .. }).then_some(tick));
            } else if let Edit::Caption(text, ticks) = edit
                && pane.is_none_or(|pane| pane == 0)
            {
                storyboard.captions.push(Caption {
                    tick,
                    text: text.clone(),
                    ticks: *ticks,
                });
            }
        }
        storyboard
    }

    pub fn has_captions(&self) -> bool {
        !self.captions.is_empty()
    }

    /// The latest caption to have begun, with its opacity. That is 0 once it is over.
    pub fn caption_at(&self, time: f64) -> Option<(&str, f32)> {
        let begun = self
            .captions
            .partition_point(|caption| caption.tick as f64 <= time);
        let caption = self.captions[..begun].last()?;
        Some((
            &caption.text,
            self.opacity(caption.tick, caption.ticks, time),
        ))
    }

    /// The signs that are up, each with its text and its opacity.
    pub fn signs_at(&self, time: f64) -> impl Iterator<Item = (Sign, &str, f32)> {
        let begun = self
            .cues
            .iter()
            .take_while(move |(tick, _)| *tick as f64 <= time);
        begun.filter_map(move |(tick, cue)| {
            let Cue::Sign { sign, text, ticks } = cue else {
                return None;
            };
            let opacity = self.opacity(*tick, *ticks, time);
            (opacity > 0.0).then_some((*sign, &**text, opacity))
        })
    }

    /// What begins with the scene or with a hold does not fade in, or the picture would rest on it half shown.
    fn opacity(&self, first_tick: u64, ticks: u32, time: f64) -> f32 {
        let fade_ticks = FADE_TICKS.min(f64::from(ticks) / 4.0).max(1.0);
        let age = time - first_tick as f64;
        let next_hold = self
            .holds
            .get(self.holds.partition_point(|&tick| tick < first_tick));
        let is_sudden = first_tick == 0
            || next_hold.is_some_and(|tick| ((tick - first_tick) as f64) < fade_ticks);
        let coming = if is_sudden {
            1.0
        } else {
            (age + 1.0) / fade_ticks
        };
        coming
            .min((f64::from(ticks) - age) / fade_ticks)
            .clamp(0.0, 1.0) as f32
    }
}
