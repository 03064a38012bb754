//! Combat as it is drawn.
//!
//! Positions are in tiles from the corner of the viewed area, so that they stay precise as `f32`
//! far from the centre of the map.

use glam::{DVec2, Vec2};

use super::Combat;
use super::biters::Biter;
use super::blasts::{ActiveBlast, FRONT_TILES_PER_TICK};
use super::flames::{FIRE_LIFE_TICKS, Fire, Stream};
use super::point::with_point;
use crate::geometry::Area;
use crate::keyed::Key;

/// Legs, flames and arcs of oil are drawn up to this many tiles from their position.
const MARGIN_TILES: f64 = 6.0;
/// A blast's flash is drawn out to this many times its reach.
const FLASH_PER_REACH: f64 = 2.0;

#[derive(Clone, Debug, Default)]
pub(crate) struct CombatView {
    pub biters: Vec<BiterView>,
    pub streams: Vec<StreamView>,
    pub fires: Vec<FireView>,
    pub blasts: Vec<BlastView>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct BiterView {
    pub position: Vec2,
    /// The unit vector along which it faces.
    pub heading: Vec2,
    /// In tiles a tick.
    pub velocity: Vec2,
    /// From 0 for a small biter to 3 for a behemoth.
    pub size: u8,
    /// The share of its health that is left.
    pub health: f32,
    /// Grows by the tiles that it walks, and animates its legs.
    pub stride: f32,
}

/// One shot of burning oil on its way from a turret.
#[derive(Clone, Copy, Debug)]
pub(crate) struct StreamView {
    pub from: Vec2,
    pub to: Vec2,
    /// From 0 at the turret to 1 on landing.
    pub progress: f32,
    pub flight_ticks: f32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct FireView {
    pub position: Vec2,
    /// From 0 when it is lit to 1 when it goes out.
    pub age: f32,
    /// A random number that is fixed for its life, and varies its flames.
    pub variant: u16,
}

/// The flash, shock ring and scorch mark of a grenade or nuke.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BlastView {
    pub centre: Vec2,
    /// The radius of the shock ring. It goes on growing past `reach` while the blast fades.
    pub front: f32,
    /// The radius within which it deals damage.
    pub reach: f32,
    /// From 0 at the flash to 1 when the scorch mark is gone.
    pub age: f32,
    pub life_ticks: f32,
}

impl BlastView {
    pub fn age_ticks(&self) -> f32 {
        self.age * self.life_ticks
    }
}

impl CombatView {
    /// Puts everything as it was a part of a tick ago.
    pub fn draw_back(&mut self, lag_ticks: f32) {
        let take_back =
            |value: &mut f32, per_tick: f32| *value = (*value - per_tick * lag_ticks).max(0.0);
        for biter in &mut self.biters {
            biter.position -= biter.velocity * lag_ticks;
            take_back(&mut biter.stride, biter.velocity.length());
        }
        for stream in &mut self.streams {
            take_back(&mut stream.progress, stream.flight_ticks.recip());
        }
        for fire in &mut self.fires {
            take_back(&mut fire.age, f32::from(FIRE_LIFE_TICKS).recip());
        }
        for blast in &mut self.blasts {
            take_back(&mut blast.front, FRONT_TILES_PER_TICK as f32);
            take_back(&mut blast.age, blast.life_ticks.recip());
        }
    }
}

impl Combat {
    /// Collects what can be seen in `area`.
    pub fn view(&self, area: Area) -> CombatView {
        let viewport = Viewport {
            min: area.min.corner(),
            max: area.max.corner() + 1.0,
        };
        let Self {
            biters,
            flames,
            blasts,
            ..
        } = self;
        CombatView {
            biters: biters
                .all
                .iter()
                .filter_map(|biter| viewport.biter(biter))
                .collect(),
            streams: flames
                .streams
                .iter()
                .filter_map(|stream| viewport.stream(stream))
                .collect(),
            fires: flames
                .fires
                .iter()
                .filter_map(|fire| viewport.fire(fire))
                .collect(),
            blasts: blasts
                .iter()
                .filter_map(|blast| viewport.blast(blast))
                .collect(),
        }
    }
}

/// The viewed area. It makes the view of each thing that can be seen in it.
struct Viewport {
    min: DVec2,
    max: DVec2,
}

impl Viewport {
    fn to_local(&self, point: DVec2) -> Vec2 {
        (point - self.min).as_vec2()
    }

    /// Whether something that extends `radius` from a point may show.
    fn shows(&self, point: DVec2, radius: f64) -> bool {
        (point - point.clamp(self.min, self.max))
            .abs()
            .max_element()
            <= radius + MARGIN_TILES
    }

    fn biter(&self, biter: &Biter) -> Option<BiterView> {
        self.shows(biter.position, 0.0).then(|| BiterView {
            position: self.to_local(biter.position),
            heading: biter.heading,
            velocity: biter.velocity().as_vec2(),
            size: biter.size.rank(),
            health: biter.health / biter.size.health(),
            stride: biter.stride,
        })
    }

    fn stream(&self, stream: &Stream) -> Option<StreamView> {
        let length = stream.from.distance(stream.to);
        self.shows(stream.from, length).then(|| StreamView {
            from: self.to_local(stream.from),
            to: self.to_local(stream.to),
            progress: f32::from(stream.age_ticks) / f32::from(stream.flight_ticks),
            flight_ticks: stream.flight_ticks.into(),
        })
    }

    fn fire(&self, fire: &Fire) -> Option<FireView> {
        self.shows(fire.position, 0.0).then(|| FireView {
            position: self.to_local(fire.position),
            age: f32::from(fire.age_ticks) / f32::from(FIRE_LIFE_TICKS),
            variant: with_point(Key::new(0), fire.position).bits() as u16,
        })
    }

    fn blast(&self, blast: &ActiveBlast) -> Option<BlastView> {
        let reach = blast.kind.reach();
        self.shows(blast.centre, FLASH_PER_REACH * reach)
            .then(|| BlastView {
                centre: self.to_local(blast.centre),
                front: blast.front_tiles() as f32,
                reach: reach as f32,
                age: f32::from(blast.age_ticks) / f32::from(blast.kind.life_ticks()),
                life_ticks: blast.kind.life_ticks().into(),
            })
    }
}
