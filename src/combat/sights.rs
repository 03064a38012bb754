//! Combat as it is drawn. Positions are in tiles from the corner of the viewed area.

use glam::Vec2;

#[derive(Clone, Debug, Default)]
pub(crate) struct Sights {
    pub biters: Vec<BiterSight>,
    pub streams: Vec<StreamSight>,
    pub fires: Vec<FireSight>,
    pub blasts: Vec<BlastSight>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct BiterSight {
    pub position: Vec2,
    /// A unit vector.
    pub heading: Vec2,
    /// From 0, small, to 3, behemoth.
    pub size: u8,
    /// The share that is left.
    pub health: f32,
    /// Tiles walked, plus an offset of its own: drives the legs.
    pub stride: f32,
}

/// One gob of burning oil on its way from a turret.
#[derive(Clone, Copy, Debug)]
pub(crate) struct StreamSight {
    pub from: Vec2,
    pub to: Vec2,
    /// From 0 at the turret to 1 on landing.
    pub progress: f32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct FireSight {
    pub position: Vec2,
    /// From 0 when lit to 1 when out.
    pub age: f32,
    /// Fixed for its life, to vary its flames.
    pub variant: u16,
}

/// The flash, shock ring and scorch mark of a grenade or nuke.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BlastSight {
    pub centre: Vec2,
    /// How far the wave has come, in tiles; it goes on growing past `reach` while the blast fades.
    pub front: f32,
    pub reach: f32,
    /// From 0 at the flash to 1 when the scorch mark is gone.
    pub age: f32,
}
