//! What is in view at one tick: plain data that the window and the video draw from.

use std::ops::Range;
use std::sync::Arc;

use glam::Vec2;

use crate::basin::Picture;
use crate::catalogue::{FluidId, Fluids, Look, Module, Quality, Recipe, Rgb};
use crate::combat::CombatView;
use crate::geometry::{Area, Direction, Pose, Size, Tile};
use crate::particles::{Puddle, Sprite};
use crate::world::WireColour;

/// What a frame is asked to hold.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct View {
    pub area: Area,
    /// The zoom, which decides how much detail the frame holds.
    pub pixels_per_tile: f32,
    pub shading: Shading,
    pub basin_shading: BasinShading,
    /// Whether to work out the production, which looks at every machine, in view or not.
    pub wants_production: bool,
}

impl View {
    /// Below this many pixels a tile, a build is drawn as lines and blocks.
    pub const SCHEMATIC_BELOW: f32 = 10.0;
    /// Below this many, the frame of a very large build holds an [`Overview`] in place of its entities.
    pub const OVERVIEW_BELOW: f32 = 4.0;
}

/// What the colour of a fluid box tells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::VariantArray, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum Shading {
    #[default]
    Fluid,
    Level,
    Flow,
    System,
    /// The fluid, with each entity's place in the build order written on it.
    Order,
}

/// How the inside of a basin is drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::VariantArray, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum BasinShading {
    #[default]
    Liquid,
    Particles,
    Pressure,
    Velocity,
}

impl Shading {
    pub fn name(self) -> &'static str {
        self.into()
    }
}

impl BasinShading {
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// Everything needed to draw one pane at one tick.
///
/// Positions of type `Vec2` are in tiles from the corner of `view.area.min`, which keeps them exact
/// however far the view is from the origin.
#[derive(Clone, Debug)]
pub(crate) struct Frame {
    pub tick: u64,
    /// How far before its tick it has been drawn back, from 0 to 1. Only slow motion does that.
    pub lag_ticks: f32,
    pub view: View,
    pub entities: Vec<EntityView>,
    /// The surface ports of all the entities, which each refer to a range of them.
    pub ports: Vec<PortView>,
    /// Stands in for `entities` when the view is far out.
    pub overview: Option<Overview>,
    /// Footprints of imported buildings that hold no fluid, drawn faintly.
    pub scenery: Vec<Area>,
    /// The red and green wires that have an end in view.
    pub wires: Vec<WireView>,
    pub notes: Vec<Note>,
    /// Every probe of the scene, in view or not.
    pub probes: Vec<ProbeView>,
    /// The fluids that the scene holds, for a legend.
    pub fluids: Vec<(Arc<str>, Rgb)>,
    /// All that it knows, held or not.
    pub known_fluids: Fluids,
    /// The recent production, if it was asked for, as lines of text.
    pub production: Vec<String>,
    /// The caption that is up at this tick.
    pub caption: Option<Arc<str>>,
    pub particles: Vec<Sprite>,
    pub puddles: Vec<Puddle>,
    /// The particle chunks in use, each with its live count.
    pub particle_chunks: Vec<(Area, u32)>,
    pub combat: CombatView,
    pub basins: Vec<BasinView>,
}

impl Frame {
    /// The moment that it shows, in ticks.
    pub fn time(&self) -> f64 {
        self.tick as f64 - f64::from(self.lag_ticks)
    }

    pub fn ports_of(&self, entity: &EntityView) -> &[PortView] {
        self.ports
            .get(entity.ports.start as usize..entity.ports.end as usize)
            .unwrap_or_default()
    }
}

/// One entity, as it is drawn.
#[derive(Clone, Debug)]
pub(crate) struct EntityView {
    pub at: Tile,
    /// Its width and height on the map.
    pub size: Size,
    pub pose: Pose,
    pub look: Look,
    /// False when it is shut.
    pub on: bool,
    /// The colour of the fluid in its main box.
    pub colour: Rgb,
    /// Its amount as a share of its volume. An overfull box goes up to 4.
    pub fill: f32,
    pub flow_per_s: f32,
    /// Where its ports are in [`Frame::ports`].
    pub ports: Range<u32>,
    /// The tiles from an underground to its partner, which lies opposite to `pose.facing`.
    pub underground_span: Option<u8>,
    /// Its place in the build order, counted from 1.
    pub order: u32,
    /// A number that is equal within one system. It is only filled in under [`Shading::System`].
    pub system: u32,
    /// How far a machine's cycle has come, or a spawner's health, from 0 to 1.
    pub progress: f32,
    /// Where a turret points, as a unit vector.
    pub aim: Vec2,
    pub alert: Option<Alert>,
    /// Whether something about it is not simulated.
    pub has_caveat: bool,
    pub quality: Quality,
    pub modules: Vec<Module>,
    /// Whether a combinator sends anything, a beacon has modules, or a wagon is at its station.
    pub is_active: bool,
    pub recipe: Option<&'static Recipe>,
    /// The fluid in its main box, and how many units of it.
    pub fluid: FluidId,
    pub amount: f32,
}

/// A wire, with its ends as points of the frame.
#[derive(Clone, Copy, Debug)]
pub(crate) struct WireView {
    pub ends: [Vec2; 2],
    pub colour: WireColour,
}

/// Something the user should know about an entity.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Alert {
    /// A machine or turret stands still for want of something: "no heavy oil".
    Starved(Arc<str>),
    /// A machine stands still with no room for what it makes: "steam full".
    BackedUp(Arc<str>),
    /// Its segment is wider or taller than `segment.extent`, and so has stopped.
    Overextended,
    /// The condition on its wires does not hold, which is what its builder meant to happen.
    Held,
}

impl Alert {
    /// In a few words.
    pub fn reason(&self) -> &str {
        match self {
            Self::Starved(reason) | Self::BackedUp(reason) => reason,
            Self::Overextended => "segment too long",
            Self::Held => "held by its circuit",
        }
    }
}

/// One surface port of an entity.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PortView {
    /// The tile of the map that the port is on.
    pub at: Tile,
    pub side: Direction,
    pub joined: bool,
    pub passage: Passage,
    pub colour: Rgb,
    /// Negative when fluid comes in.
    pub outflow_per_s: f32,
}

/// Which way fluid may go through a port.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Passage {
    Both,
    In,
    Out,
}

/// The map as flat colour, in rows from the corner of `origin`.
#[derive(Clone, Debug)]
pub(crate) struct Overview {
    pub origin: Tile,
    pub tiles_per_cell: u32,
    pub columns: u32,
    /// The fluid's colour, then 0 for bare ground or a share from 1 to 255: its fill under [`Shading::Level`], and
    /// otherwise its place on the [flow scale](flow_share).
    pub cells: Vec<[u8; 4]>,
}

/// Words written on the map, starting at a tile.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Note {
    pub at: Tile,
    pub text: Arc<str>,
}

/// A probe as it reads now.
#[derive(Clone, Debug)]
pub(crate) struct ProbeView {
    pub label: Arc<str>,
    pub footprint: Area,
    pub fluid: Option<Arc<str>>,
    pub colour: Rgb,
    pub amount: f64,
    pub volume: f64,
    /// The mean over the probe's window.
    pub flow_per_s: f64,
    pub window_ticks: usize,
    /// The flow to show beside the picture, which follows a change at once where it can.
    pub meter_per_s: f64,
    /// All that has flowed since the probe was set.
    pub total: f64,
    /// True where the amount says more than the flow, as on a tank.
    pub stores: bool,
}

/// One point of a probe's plot.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Sample {
    pub tick: u64,
    pub amount: f32,
    pub flow_per_s: f32,
}

/// What a plot shows of each probe.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::VariantArray, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum Quantity {
    #[default]
    Flow,
    Amount,
}

impl Quantity {
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// The quantity that most of `probes` show on the map. A tie goes to the flow.
    pub fn most_common(probes: impl Iterator<Item = ProbeView>) -> Self {
        let (amounts, flows): (Vec<_>, Vec<_>) = probes.partition(|probe| probe.stores);
        if amounts.len() > flows.len() {
            Self::Amount
        } else {
            Self::Flow
        }
    }

    pub fn of(self, sample: &Sample) -> f32 {
        match self {
            Self::Flow => sample.flow_per_s,
            Self::Amount => sample.amount,
        }
    }
}

/// A basin: a side view that fills its footprint.
#[derive(Clone, Debug)]
pub(crate) struct BasinView {
    pub footprint: Area,
    pub colour: Rgb,
    pub inside: Picture,
}

/// The top of the flow scale, which is all that a pump can move.
pub(crate) const FULL_FLOW_PER_S: f32 = 12_000.0;

/// Where a flow in either direction lies on the logarithmic flow scale, from 0 to 1.
pub(crate) fn flow_share(flow_per_s: f32) -> f32 {
    /// A smaller flow than this is drawn as none.
    const MIN_VISIBLE_FLOW_PER_S: f32 = 0.05;
    if flow_per_s.abs() > MIN_VISIBLE_FLOW_PER_S {
        (flow_per_s.abs().ln_1p() / FULL_FLOW_PER_S.ln_1p()).min(1.0)
    } else {
        0.0
    }
}
