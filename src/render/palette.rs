//! The colours of the map, and the fixed scales that the shadings share with their legends.

use crate::catalogue::Rgb;
use crate::keyed::Key;
use crate::sim::frame::{EntityView, Frame, Shading};
pub(crate) use crate::sim::frame::{FULL_FLOW_PER_S, flow_share};
use crate::world::WireColour;

pub(crate) const GROUND: Rgb = [29, 33, 40];
pub(crate) const WHITE: Rgb = [240, 243, 247];
pub(crate) const AMBER: Rgb = [255, 184, 61];
pub(crate) const RED: Rgb = [232, 72, 66];
pub(crate) const SPEED_BLUE: Rgb = [84, 176, 255];
/// The states of a machine: at work, and with no room for what it makes. One that starves is amber.
pub(crate) const WORKING: Rgb = [62, 128, 100];
pub(crate) const BACKED_UP: Rgb = [150, 200, 255];
pub(super) const BLACK: Rgb = [0, 0, 0];
pub(super) const GLASS: Rgb = [14, 17, 22];
pub(super) const STEEL: Rgb = [126, 136, 151];
pub(super) const BRIGHT_STEEL: Rgb = [176, 185, 198];
pub(super) const DARK_STEEL: Rgb = [72, 80, 93];
pub(super) const PLINTH: Rgb = [49, 55, 66];
pub(super) const COPPER: Rgb = [196, 122, 74];

/// The green is towards blue and much lighter than the red, so that the two stay apart without hue.
pub(crate) fn wire(colour: WireColour) -> Rgb {
    match colour {
        WireColour::Red => [236, 72, 64],
        WireColour::Green => [96, 232, 150],
        WireColour::Copper => COPPER,
    }
}

/// No fluid is drawn darker than this, or crude oil would look like an empty pipe.
const MIN_FLUID_LUMA: f32 = 96.0;
/// A dark fluid is raised to this brown before it is brightened, so that black has a hue to keep.
const MIN_FLUID_COLOUR: Rgb = [24, 19, 16];

/// Okabe and Ito's colours for colour-blind readers, with white in place of black. A fluid takes
/// the first one whose word is in its name.
const COLOUR_BLIND_COLOURS: [(&str, Rgb); 8] = [
    ("water", [86, 180, 233]),
    ("steam", [240, 240, 240]),
    ("crude", [0, 114, 178]),
    ("heavy", [213, 94, 0]),
    ("light", [230, 159, 0]),
    ("gas", [204, 121, 167]),
    ("lubricant", [0, 158, 115]),
    ("acid", [240, 228, 66]),
];

/// A colour scale through evenly spaced stops. It grows steadily lighter, so it reads without hue.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ramp([Rgb; Ramp::INTERVALS + 1]);

impl Ramp {
    /// The number of gaps between the stops.
    pub const INTERVALS: usize = 4;

    /// For how full a box is, and for pressure in a basin.
    pub const LEVEL: Self = Self([
        [78, 62, 150],
        [56, 110, 178],
        [38, 162, 160],
        [112, 206, 104],
        [250, 234, 84],
    ]);

    /// For the flow through a box, and for speed in a basin.
    pub const FLOW: Self = Self([
        [62, 54, 128],
        [138, 58, 164],
        [214, 78, 122],
        [250, 146, 70],
        [252, 238, 150],
    ]);

    /// The colour at `share` of the way along, from 0 to 1.
    pub fn at(self, share: f32) -> Rgb {
        let position = share.clamp(0.0, 1.0) * Self::INTERVALS as f32;
        let stop = (position as usize).min(Self::INTERVALS - 1);
        mix(self.0[stop], self.0[stop + 1], position - stop as f32)
    }
}

/// The colour at `share` of the way from one colour to another.
pub(crate) fn mix(from: Rgb, to: Rgb, share: f32) -> Rgb {
    std::array::from_fn(|channel| {
        let from = f32::from(from[channel]);
        let to = f32::from(to[channel]);
        (from + (to - from) * share + 0.5) as u8
    })
}

/// Perceived brightness from 0 to 255, by the weights of BT.601.
pub(super) fn luma([red, green, blue]: Rgb) -> f32 {
    0.299 * f32::from(red) + 0.587 * f32::from(green) + 0.114 * f32::from(blue)
}

/// Turns the colours that one frame holds into those that are drawn.
pub(crate) struct Palette {
    shading: Shading,
    replacements: Vec<Replacement>,
}

/// A frame tells the fluid in a box only by its colour, so fluids are recoloured by colour.
struct Replacement {
    original: Rgb,
    drawn: Rgb,
}

impl Palette {
    pub fn new(frame: &Frame, colour_blind: bool) -> Self {
        let replacements = if colour_blind {
            colour_blind_replacements(frame)
        } else {
            Vec::new()
        };
        Self {
            shading: frame.view.shading,
            replacements,
        }
    }

    /// The colour to draw for a fluid whose colour in the frame is `original`.
    pub fn fluid(&self, original: Rgb) -> Rgb {
        let replacement = self
            .replacements
            .iter()
            .find(|replacement| replacement.original == original);
        brightened(replacement.map_or(original, |replacement| replacement.drawn))
    }

    /// The colour of an entity's contents under the frame's shading.
    pub(super) fn contents(&self, entity: &EntityView) -> Rgb {
        match self.shading {
            Shading::Fluid | Shading::Order => self.fluid(entity.colour),
            Shading::Level => Ramp::LEVEL.at(entity.fill),
            Shading::Flow => Ramp::FLOW.at(flow_share(entity.flow_per_s)),
            Shading::System => system_colour(entity.system),
        }
    }

    /// Whether colour tells the fluid. If not it tells a value, which an empty pipe must show too.
    pub(super) fn shows_fluids(&self) -> bool {
        match self.shading {
            Shading::Fluid | Shading::Order => true,
            Shading::Level | Shading::Flow | Shading::System => false,
        }
    }

    /// The colour of a cell of the overview, which knows no systems.
    pub(super) fn overview_cell(&self, fluid_colour: Rgb, share: f32) -> Rgb {
        match self.shading {
            Shading::Level => Ramp::LEVEL.at(share),
            Shading::Flow => Ramp::FLOW.at(share),
            Shading::Fluid | Shading::Order | Shading::System => {
                dimmed_by_flow(self.fluid(fluid_colour), share)
            }
        }
    }
}

/// Gives the game's fluids their usual safe colours, and the user's fluids those that are left.
fn colour_blind_replacements(frame: &Frame) -> Vec<Replacement> {
    let mut replacements = Vec::new();
    let mut unmatched = Vec::new();
    let mut unused = COLOUR_BLIND_COLOURS.map(|(_, colour)| colour).to_vec();
    for (name, original) in &frame.fluids {
        let original = *original;
        let matching = COLOUR_BLIND_COLOURS
            .into_iter()
            .find(|(word, _)| name.contains(word));
        if let Some((_, drawn)) = matching {
            replacements.push(Replacement { original, drawn });
            unused.retain(|&colour| colour != drawn);
        } else {
            unmatched.push(original);
        }
    }
    for (original, drawn) in unmatched.into_iter().zip(unused) {
        replacements.push(Replacement { original, drawn });
    }
    replacements
}

/// Scales a dark colour up to [`MIN_FLUID_LUMA`], which keeps its hue.
fn brightened(colour: Rgb) -> Rgb {
    if luma(colour) >= MIN_FLUID_LUMA {
        return colour;
    }
    let tinted: Rgb = std::array::from_fn(|channel| colour[channel].max(MIN_FLUID_COLOUR[channel]));
    let gain = MIN_FLUID_LUMA / luma(tinted);
    tinted.map(|channel| (f32::from(channel) * gain) as u8)
}

/// A random shade of a random safe colour, so that neighbouring systems seldom look alike.
fn system_colour(system: u32) -> Rgb {
    const SHADES: u64 = 3;
    const DARKENING_PER_SHADE: f32 = 0.15;
    let key = Key::new(system.into());
    let (_, hue) = COLOUR_BLIND_COLOURS[key.below(COLOUR_BLIND_COLOURS.len() as u64) as usize];
    let shade = key.with(0).below(SHADES);
    mix(hue, BLACK, DARKENING_PER_SHADE * shade as f32)
}

/// From afar, fluid that stands still is dark, and it grows to its full colour with its place on the flow scale.
pub(super) fn dimmed_by_flow(colour: Rgb, flow_share: f32) -> Rgb {
    mix(
        GROUND,
        colour,
        (0.38 + 1.7 * flow_share * flow_share).min(1.0),
    )
}
