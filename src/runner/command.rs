//! All that the window can ask of the simulation, as plain data.

use std::ops::RangeInclusive;
use std::sync::mpsc::Sender;

use super::snapshot::{TickRange, ViewRequest};
use crate::catalogue::{Fluid, Fluids};
use crate::geometry::{Area, Tile};
use crate::scene::Scene;
use crate::sim::{Edit, Simulation};
use crate::storyboard::ClipSettings;
use crate::timeline::{Gesture, NewPane};
use crate::traces::Trace;
use crate::tuning::Setting;
use crate::world::{Stamp, Transform};

/// The speeds at which a scene can play, as multiples of real time.
pub(crate) const SPEEDS: RangeInclusive<f64> = 1.0 / 64.0..=256.0;

/// One request to the simulation thread. Commands run between ticks, in the order they were sent.
pub(crate) enum Command {
    /// Replaces the scene, and starts the new one running.
    Open(Box<Scene>),
    /// Says what the next snapshots should hold.
    SetView(ViewRequest),
    /// Limits the memory that keyframes may take, in bytes.
    SetKeyframeBudget(usize),
    Playback(Playback),
    Change(Change),
    Query(Query),
    /// Stands in for a bug in a solver.
    #[cfg(test)]
    Panic,
}

/// Moves through time, or sets how time passes. None of these changes the build.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Playback {
    TogglePause,
    /// Goes to the start, with the user's drawing in place.
    Restart,
    /// Goes to the start, and plays the drawing as it was made.
    ReplayDrawing,
    /// Goes to a tick, and stays paused or running.
    Seek(u64),
    /// Goes to a tick unless the run is already past it.
    SkipAheadTo(u64),
    PauseAt(u64),
    RunFrom(u64),
    /// Pauses, and goes this many ticks forwards or backwards.
    Step(i64),
    SetSpeed(f64),
    MultiplySpeed(f64),
    SetLoop(Option<TickRange>),
}

/// Leaves the scene different from its file. Each is made whole or not at all, unless it says
/// otherwise. An area stands for every entity that it touches.
#[derive(Clone, Debug)]
pub(crate) enum Change {
    /// Makes edits in every pane.
    Edit {
        gesture: Gesture,
        edits: Vec<Edit>,
    },
    /// Makes edits in every pane, or if the panes' builds differ too much for that, in this one alone.
    Fix {
        pane: usize,
        edits: Vec<Edit>,
    },
    /// Sets constants in one pane alone, which then differs from the others in them.
    TunePane {
        pane: usize,
        settings: Vec<Setting>,
    },
    /// Makes one step of a drag. An edit that is refused is skipped, and the rest are made.
    Drag {
        gesture: Gesture,
        edits: Vec<Edit>,
    },
    /// Sets constants: in `pane` alone where the panes differ in one, and otherwise in all.
    Tune {
        gesture: Gesture,
        settings: Vec<Setting>,
        pane: usize,
    },
    Paste {
        clipping: Clipping,
        mode: PasteMode,
    },
    /// Wires a device to the nearest tank of each fluid that its condition names and does not get.
    WireToTanks {
        gesture: Gesture,
        device: Tile,
    },
    Delete(Area),
    /// Deletes an area, and hands back a copy of it.
    Cut(Area),
    /// Turns or flips an area where it stands, with all that its entities hold.
    Transform {
        area: Area,
        transform: Transform,
    },
    /// Empties every system that reaches into an area.
    Flush(Area),
    /// Builds the sources and drains planned for a dry build, and hands back the summary.
    Feed {
        edits: Vec<Edit>,
        summary: String,
    },
    Undo,
    Redo,
    /// Puts edits on the timeline as one mark, in the past or the future.
    Schedule {
        tick: u64,
        edits: Vec<Edit>,
    },
    MoveMark {
        gesture: Gesture,
        tick: u64,
    },
    /// Makes a mark do something else.
    ReplaceMark {
        gesture: Gesture,
        edit: Edit,
    },
    DeleteMark(Gesture),
    SetClip(Option<ClipSettings>),
    DiscardFuture,
    /// Replays the scene in these panes.
    Split(Vec<NewPane>),
    /// Splits a scene of one pane in two, and makes these edits in the second.
    BeforeAndAfter(Vec<Edit>),
    RenamePane {
        pane: usize,
        title: Option<String>,
    },
    /// Adds fluids to the scene, or recolours those that it has.
    DefineFluids(Vec<Fluid>),
}

impl Change {
    /// Whether it happens at the tick that is shown, and so must wait for a replay to get there.
    pub(super) fn needs_shown_tick(&self) -> bool {
        match self {
            Self::Edit { .. }
            | Self::Fix { .. }
            | Self::BeforeAndAfter(_)
            | Self::Drag { .. }
            | Self::Tune { .. }
            | Self::TunePane { .. }
            | Self::Paste { .. }
            | Self::WireToTanks { .. }
            | Self::Delete(_)
            | Self::Cut(_)
            | Self::Transform { .. }
            | Self::Flush(_)
            | Self::Feed { .. }
            | Self::Undo
            | Self::Redo
            | Self::DiscardFuture => true,
            Self::Schedule { .. }
            | Self::MoveMark { .. }
            | Self::ReplaceMark { .. }
            | Self::SetClip(_)
            | Self::DeleteMark(_)
            | Self::Split(_)
            | Self::RenamePane { .. }
            | Self::DefineFluids(_) => false,
        }
    }
}

/// Something that was copied or imported, ready to be pasted.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Clipping {
    pub stamp: Stamp,
    /// Two fluids meet in it, so pasting it also allows mixing.
    pub needs_mixing: bool,
    /// The constants that an empty scene takes from it, such as its game and its solver.
    pub settings: Vec<Setting>,
    /// The fluids of the scene that it came from, by which it numbers its own.
    pub fluids: Fluids,
}

/// What a paste does when part of it cannot be built.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PasteMode {
    AllOrNothing,
    WhatFits,
}

/// Where the answer to a [`Query`] is sent.
pub(crate) type Reply<T> = Sender<T>;

/// Asks for a copy of something. The answer comes once the commands sent before it have run and
/// any replay has arrived.
pub(crate) enum Query {
    /// This moment, with the events still to come.
    Scene(Reply<Scene>),
    /// The start, with every event.
    Replay(Reply<Scene>),
    /// The build as a restart gives it, with the marks that happen at set times.
    Build(Reply<Scene>),
    /// What every probe has read over the whole run.
    Traces(Reply<Vec<Trace>>),
    /// The pane that the panels describe.
    ActivePane(Reply<Simulation>),
}
