//! Drawing a clip's arrows and rings on the map, and moving them by their handles.

use glam::DVec2;

use crate::cue::{Cue, RING_RADII_TILES, Sign, USUAL_RING_RADIUS_TILES, USUAL_SIGN_TICKS};
use crate::runner::{Change, Snapshot};
use crate::sim::Edit;
use crate::timeline::Gesture;
use crate::ui::state::hand::SignTool;

/// A drag that is shorter than this is a click.
const MIN_DRAG_TILES: f64 = 0.4;
/// The arrow that a click makes comes from above and to the right.
const CLICKED_ARROW: DVec2 = DVec2::new(2.0, -2.0);

/// A point by which a sign can be dragged.
#[derive(Clone)]
pub(super) struct Handle {
    pub point: DVec2,
    gesture: Gesture,
    cue: Cue,
    /// It is an arrow's tip or a ring's rim, and not the tail or the centre.
    is_second: bool,
}

/// The handles of the signs that are up.
pub(super) fn handles(snapshot: &Snapshot) -> Vec<Handle> {
    let mut handles = Vec::new();
    for mark in snapshot.time.marks.iter() {
        if let Some(Edit::Cue(cue @ Cue::Sign { sign, ticks, .. })) = &mark.direction
            && (mark.tick..mark.tick + u64::from(*ticks)).contains(&snapshot.tick)
        {
            let points = match *sign {
                Sign::Arrow { tail, tip } => [tail, tip],
                Sign::Ring { centre, radius } => [centre, centre + DVec2::X * radius],
            };
            for (point, is_second) in points.into_iter().zip([false, true]) {
                handles.push(Handle {
                    point,
                    gesture: mark.gesture,
                    cue: cue.clone(),
                    is_second,
                });
            }
        }
    }
    handles
}

/// A sign that is being dragged.
pub(super) enum SignDrag {
    New { tool: SignTool, from: DVec2 },
    Held(Handle),
}

impl SignDrag {
    /// The cue as it would be if the drag ended at a point.
    pub fn cue(&self, point: DVec2) -> Cue {
        let point = tidied(point);
        let ring = |centre: DVec2| Sign::Ring {
            centre,
            radius: tidied(DVec2::splat(centre.distance(point)))
                .x
                .clamp(MIN_DRAG_TILES, *RING_RADII_TILES.end()),
        };
        match self {
            Self::New { tool, from } => {
                let from = tidied(*from);
                let sign = match (tool, from.distance(point) < MIN_DRAG_TILES) {
                    (SignTool::Arrow, true) => Sign::Arrow {
                        tail: from + CLICKED_ARROW,
                        tip: from,
                    },
                    (SignTool::Arrow, false) => Sign::Arrow {
                        tail: from,
                        tip: point,
                    },
                    (SignTool::Ring, true) => Sign::Ring {
                        centre: from,
                        radius: USUAL_RING_RADIUS_TILES,
                    },
                    (SignTool::Ring, false) => ring(from),
                };
                Cue::Sign {
                    sign,
                    text: "".into(),
                    ticks: USUAL_SIGN_TICKS,
                }
            }
            Self::Held(handle) => {
                let mut cue = handle.cue.clone();
                if let Cue::Sign { sign, .. } = &mut cue {
                    *sign = match (*sign, handle.is_second) {
                        (Sign::Arrow { tip, .. }, false) => Sign::Arrow { tail: point, tip },
                        (Sign::Arrow { tail, .. }, true) => Sign::Arrow { tail, tip: point },
                        (Sign::Ring { radius, .. }, false) => Sign::Ring {
                            centre: point,
                            radius,
                        },
                        (Sign::Ring { centre, .. }, true) => ring(centre),
                    };
                }
                cue
            }
        }
    }

    pub fn finish(&self, point: DVec2, tick: u64) -> Change {
        let edit = Edit::Cue(self.cue(point));
        match self {
            Self::New { .. } => Change::Schedule {
                tick,
                edits: vec![edit],
            },
            Self::Held(handle) => Change::ReplaceMark {
                gesture: handle.gesture,
                edit,
            },
        }
    }
}

/// Rounds to an eighth of a tile on the map, which a file holds exactly and in few digits.
fn tidied(point: DVec2) -> DVec2 {
    let edge = DVec2::splat(crate::geometry::MAX_COORDINATE.into());
    ((point * 8.0).round() / 8.0).clamp(-edge, edge)
}
