//! What the window asks to see, and the immutable answer that it gets.

use std::sync::Arc;

use crate::catalogue::{FluidId, Fluids};
use crate::geometry::{Area, Direction, Tile};
use crate::pipes::LinkTrace;
use crate::sim::frame::{Frame, ProbeView, Sample, View};
use crate::sim::{Balance, Caveat, Edit, EditError, EntityDetails, Power, Production, Timings};
use crate::storyboard::{ClipSettings, Storyboard};
use crate::timeline::Gesture;
use crate::traces::Trace;
use crate::tuning::{Setting, Tuning};
use crate::world::{EntityDef, World};
use crate::{basin, combat, particles};

/// What the window wants in its snapshots. A large scene cannot be copied whole for every frame.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct ViewRequest {
    /// The part of the map to draw. It is `None` until the window knows its size.
    pub view: Option<View>,
    /// The pane that the panels describe.
    pub active_pane: usize,
    pub hovered: Option<Tile>,
    pub hovered_pane: usize,
    pub selected: Option<Tile>,
    /// What a click would build, to be checked for refusals.
    pub ghosts: Vec<EntityDef>,
    /// Given if the history of production is wanted.
    pub history: Option<HistoryScope>,
    /// The ticks over which the probes' traces are wanted, if they are.
    pub plotted_ticks: Option<TickRange>,
}

/// The part of a build whose production is summed: an area, or with `None` all of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct HistoryScope(pub Option<Area>);

/// One moment of the simulation. What is not given for each pane is of the active pane.
#[derive(Default)]
pub(crate) struct Snapshot {
    /// How many of the commands sent so far it reflects, counting from the first.
    pub commands_done: u64,
    pub tick: u64,
    /// One for each pane, once a view has been asked for.
    pub frames: Vec<Frame>,
    pub panes: Vec<PaneInfo>,
    pub tuning: Tuning,
    pub fluids: Fluids,
    pub world: World,
    pub hovered: Option<EntityDetails>,
    /// The readings of the hovered entity since the pointer came to it.
    pub hover_probe: Option<(ProbeView, Vec<Sample>)>,
    pub selected: Option<EntityDetails>,
    /// What each link of the selected entity will do in the next tick. Empty unless paused.
    pub links: Vec<(Direction, LinkTrace)>,
    /// Why ghosts could not be built, by the top-left tile of each.
    pub ghost_errors: Vec<(Tile, EditError)>,
    pub balances: Vec<(FluidId, Balance)>,
    pub power: Option<Power>,
    pub caveats: Vec<Caveat>,
    /// The production of the last minutes, with the tick of each point, if it was asked for.
    pub history: Arc<Vec<(u64, Production)>>,
    pub traces: Vec<Trace>,
    pub storyboard: Arc<Storyboard>,
    pub clip: Option<ClipSettings>,
    pub time: TimeView,
    pub load: LoadView,
}

impl Snapshot {
    /// The tick that the user takes to be the present, though a replay may not have got there yet.
    pub fn shown_tick(&self) -> u64 {
        self.time.seeking.unwrap_or(self.tick)
    }

    /// Whether it has been set up to be recorded.
    pub fn is_directed(&self) -> bool {
        self.clip.is_some() || !self.storyboard.cues.is_empty()
    }

    pub fn has_probes(&self) -> bool {
        self.frames.iter().any(|frame| !frame.probes.is_empty())
    }

    /// What is written over each pane, in the window and in clips. A lone pane has nothing to be
    /// told apart from, so it shows only a title that it was given.
    pub fn pane_titles(&self) -> impl Iterator<Item = &str> {
        self.panes.iter().map(|pane| {
            if self.panes.len() > 1 || pane.title.is_some() {
                pane.heading.as_str()
            } else {
                ""
            }
        })
    }
}

/// What tells one pane from the others.
pub(crate) struct PaneInfo {
    /// Its title, or else the constants that set it apart.
    pub heading: String,
    pub title: Option<String>,
    pub has_own_tuning: bool,
    /// The constants that set it apart, as they are at the start.
    pub settings: Vec<Setting>,
}

/// The timeline, and how it is being played.
#[derive(Default)]
pub(crate) struct TimeView {
    pub start: u64,
    /// The furthest tick that has been reached.
    pub end: u64,
    pub paused: bool,
    /// A multiple of real time.
    pub speed: f64,
    pub looped: Option<TickRange>,
    /// The tick that a replay is on its way to.
    pub seeking: Option<u64>,
    pub marks: Arc<Vec<MarkGroup>>,
    /// How many single marks have been applied.
    pub marks_played: usize,
    pub can_undo: bool,
    pub can_redo: bool,
    pub keyframe_bytes: usize,
}

/// A stretch of the timeline, with both ends included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TickRange {
    pub first: u64,
    pub last: u64,
}

impl TickRange {
    /// The range between two ticks in either order, or `None` if they are the same tick.
    pub fn between(a: u64, b: u64) -> Option<Self> {
        (a != b).then_some(Self {
            first: a.min(b),
            last: a.max(b),
        })
    }
}

/// The marks of one gesture, which the window shows as one.
pub(crate) struct MarkGroup {
    pub gesture: Gesture,
    /// The tick of its first mark.
    pub tick: u64,
    pub description: String,
    /// It is part of the build, and does not happen at a set time.
    pub is_drawing: bool,
    /// Its edit, if that is a cue or a caption.
    pub direction: Option<Edit>,
}

/// How large the scene is, and how hard it makes the simulation work.
#[derive(Default)]
pub(crate) struct LoadView {
    /// Ticks a second, or 0 until a second has been measured.
    pub ups: f32,
    /// The smoothed cost of a tick, summed over the panes.
    pub mean: Timings,
    /// The highest cost of a tick in the last ten seconds or so.
    pub worst: Timings,
    pub boxes: usize,
    pub particles: particles::Stats,
    pub combat: combat::Stats,
    pub basins: Vec<BasinLoad>,
}

/// The size of one basin, and the work that its last tick took.
pub(crate) struct BasinLoad {
    pub at: Tile,
    pub particles: u32,
    pub stats: basin::Stats,
}
