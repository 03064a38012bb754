//! All that the simulation thread tells the window, other than what to draw.

use crate::geometry::Area;
use crate::scene::Scene;
use crate::sim::EditError;
use crate::world::Stamp;

/// Something that has happened on the simulation thread. It is reported once, and before any
/// snapshot that shows its result.
pub(crate) enum Notice {
    /// A change that the user has just asked for was made, and the window has more to do.
    Done(Outcome),
    /// A change that the user has just asked for was not made.
    Refused {
        attempt: Attempt,
        cause: EditError,
        /// Where entities were to be built or changed, and were not.
        places: Vec<Area>,
    },
    /// An old mark no longer fits and was skipped, or a replay differed from the run.
    Warning(String),
    /// The simulation panicked. It is back at its start, paused, with every mark on the timeline.
    Crashed { cause: String, replay: Box<Scene> },
}

/// How far the simulation has got with the changes that it was sent, which it runs in order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct ChangeCounts {
    pub done: u64,
    /// What `done` was after the last change that had an effect. Those since were refused, or found
    /// nothing to do.
    pub last_effective: u64,
}

/// The result of a change, for those changes whose result the window needs.
#[derive(Debug, PartialEq)]
pub(crate) enum Outcome {
    Deleted,
    /// Holds what was cut.
    Cut(Stamp),
    /// Holds the area that the turned entities cover.
    Transformed(Area),
    /// All of a paste already stood there.
    NothingToPaste,
    /// A paste built what fits. `cause` is why the first of the rest did not.
    PastedInPart {
        built: usize,
        left_out: Vec<Area>,
        cause: EditError,
    },
    /// Holds the summary that was sent with the feed.
    Fed(String),
}

/// What the user was doing when a change was refused, so that the message can say so.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Attempt {
    /// A single edit, whose cause says all there is to say.
    Edit,
    /// Several edits that go together.
    Gesture,
    Paste,
    Delete,
    Cut,
    Transform,
    Feed,
}
