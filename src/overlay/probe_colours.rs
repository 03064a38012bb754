//! The one colour of each probe, on its card, in the plot and in tables.

use std::collections::BTreeMap;
use std::sync::Arc;

use egui::Color32;
use egui::ecolor::Hsva;

use super::chart::COLOURS;
use super::colours::{DIM_TEXT, to_color32};
use crate::render::palette::Palette;
use crate::sim::frame::Frame;

/// Two colours that are nearer than this in RGB would be taken for one.
const MIN_DISTANCE: i32 = 60;

/// How far a tint goes towards white, or below 0 towards black.
const TINTS: [f32; 3] = [0.0, 0.55, -0.32];

/// A probe keeps the colour that it is first given, whatever others come and go.
#[derive(Clone, Debug, Default)]
pub(crate) struct ProbeColours(BTreeMap<Arc<str>, Color32>);

impl ProbeColours {
    /// The first probe of a fluid gets that fluid's colour. Among several fluids the next get tints of it, and any other
    /// probe gets a colour that no fluid there has.
    pub fn add_new(&mut self, frame: &Frame, colour_blind: bool) {
        if frame
            .probes
            .iter()
            .all(|probe| self.0.contains_key(&probe.label))
        {
            return;
        }
        let palette = Palette::new(frame, colour_blind);
        let drawn = |colour| to_color32(palette.fluid(colour));
        let tints: &[f32] = if frame.fluids.len() > 1 {
            &TINTS
        } else {
            &TINTS[..1]
        };
        for &tint in tints {
            for probe in frame.probes.iter().filter(|probe| probe.fluid.is_some()) {
                let towards = if tint < 0.0 {
                    Color32::BLACK
                } else {
                    Color32::WHITE
                };
                let colour = drawn(probe.colour).lerp_to_gamma(towards, tint.abs());
                if !self.0.contains_key(&probe.label) && self.is_free(colour) {
                    self.0.insert(probe.label.clone(), colour);
                }
            }
        }
        let is_no_fluid = |colour: &Color32| {
            frame
                .fluids
                .iter()
                .all(|(_, fluid)| are_apart(drawn(*fluid), *colour))
        };
        for probe in &frame.probes {
            if !self.0.contains_key(&probe.label) {
                let colour = COLOURS
                    .into_iter()
                    .filter(is_no_fluid)
                    .find(|&colour| self.is_free(colour));
                self.0.insert(
                    probe.label.clone(),
                    colour.unwrap_or(spread_colour(self.0.len())),
                );
            }
        }
    }

    fn is_free(&self, colour: Color32) -> bool {
        self.0.values().all(|&taken| are_apart(taken, colour))
    }

    pub fn of(&self, label: &str) -> Color32 {
        self.0.get(label).copied().unwrap_or(DIM_TEXT)
    }
}

fn are_apart(a: Color32, b: Color32) -> bool {
    let squares = (0..3).map(|channel| (i32::from(a[channel]) - i32::from(b[channel])).pow(2));
    squares.sum::<i32>() >= MIN_DISTANCE * MIN_DISTANCE
}

/// Steps of the golden ratio round the hues never land on an earlier one.
fn spread_colour(index: usize) -> Color32 {
    let saturation = [0.85, 0.6, 0.4][index % 3];
    Hsva::new((index as f32 * 0.618_034).fract(), saturation, 0.9, 1.0).into()
}
