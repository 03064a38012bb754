//! The part of the map that a clip shows.

use glam::{DVec2, Vec2};

use crate::cue::Cue;
use crate::geometry::{Area, Tile};
use crate::render::Camera;
use crate::scene::Scene;
use crate::sim::Edit;
use crate::storyboard::Storyboard;

/// About how far blood flies from an explosion that has no blast.
const BURST_RADIUS_TILES: i32 = 4;
const BITER_RADIUS_TILES: i32 = 1;

/// What a clip shows until a cue moves its camera.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Framing {
    /// The build, and all that the clip's events bring.
    Build,
    /// An area with a margin round it.
    Around(Area),
    /// An area with no margin.
    Exactly(Area),
}

impl Framing {
    /// The camera for a pane of `pane_px`, where all the panes together have `map_px`.
    pub(super) fn camera(self, build: Area, map_px: Vec2, pane_px: Vec2) -> Camera {
        let area = match self {
            Self::Exactly(area) => return Camera::exactly(area, pane_px),
            Self::Around(area) => area,
            Self::Build => build,
        };
        // A split gives up empty ground before it shrinks the build.
        let unsplit = Camera::fit(area, map_px);
        if pane_px == map_px {
            return unsplit;
        }
        unsplit.keeping_in_view(area.intersection(build).unwrap_or(area), pane_px)
    }
}

/// Where the camera is at every moment of a clip.
#[derive(Clone, Debug)]
pub(super) struct CameraPath {
    opening: Camera,
    moves: Vec<Move>,
}

#[derive(Clone, Copy, Debug)]
struct Move {
    first_tick: f64,
    ticks: f64,
    from: Camera,
    to: Camera,
}

impl CameraPath {
    /// A move that begins before the last has ended sets off from wherever that has got to.
    pub fn new(opening: Camera, storyboard: &Storyboard, pane_px: Vec2) -> Self {
        let mut path = Self {
            opening,
            moves: Vec::new(),
        };
        for (tick, cue) in &storyboard.cues {
            if let Cue::Camera { area, ticks } = *cue {
                let first_tick = *tick as f64;
                let (from, _) = path.at(first_tick);
                path.moves.push(Move {
                    first_tick,
                    ticks: ticks.into(),
                    from,
                    to: Camera::exactly(area, pane_px),
                });
            }
        }
        path
    }

    /// The camera at a time, and whether it is moving.
    pub fn at(&self, time: f64) -> (Camera, bool) {
        let begun = self.moves.partition_point(|next| next.first_tick <= time);
        let Some(last) = self.moves[..begun].last() else {
            return (self.opening, false);
        };
        let elapsed = time - last.first_tick;
        if elapsed >= last.ticks {
            return (last.to, false);
        }
        if elapsed == 0.0 {
            return (last.from, false);
        }
        let share = elapsed / last.ticks;
        let eased = share * share * (3.0 - 2.0 * share);
        (last.from.towards(&last.to, eased), true)
    }
}

/// The area that holds all that is in the scene, and all that its events bring before `last_tick`.
pub(super) fn scene_bounds(scene: &Scene, last_tick: u64) -> Area {
    let sim = scene.sim();
    let mut areas = Vec::from_iter(sim.world().bounds());
    for (position, _) in sim.combat().biters() {
        areas.push(area_around(position, BITER_RADIUS_TILES));
    }
    let events = scene.events.iter();
    let due_events = events.take_while(|event| event.tick < last_tick);
    areas.extend(due_events.filter_map(|event| area_brought_by(&event.edit)));
    areas.into_iter().reduce(Area::union).unwrap_or_default()
}

/// The area of whatever an edit adds to the map that a clip should keep in view.
fn area_brought_by(edit: &Edit) -> Option<Area> {
    match edit {
        Edit::Place(entity_def) => Some(entity_def.entity.footprint()),
        Edit::Spawn(_, position) => Some(area_around(*position, BITER_RADIUS_TILES)),
        Edit::Explode(explosion, position) => {
            let radius_tiles = match explosion.blast() {
                Some(blast) => blast.reach() as i32,
                None => BURST_RADIUS_TILES,
            };
            Some(area_around(*position, radius_tiles))
        }
        Edit::Remove(..)
        | Edit::Change(..)
        | Edit::Reorder(..)
        | Edit::Flush(..)
        | Edit::Set(..)
        | Edit::Clear(..)
        | Edit::Basin(..)
        | Edit::Caption(..)
        | Edit::Cue(..)
        | Edit::Note(..)
        | Edit::Scenery(..)
        | Edit::Demolish(..)
        | Edit::Wire(..)
        | Edit::Unwire(..) => None,
    }
}

fn area_around(position: DVec2, radius_tiles: i32) -> Area {
    Area::from(Tile::containing(position)).grown(radius_tiles)
}
