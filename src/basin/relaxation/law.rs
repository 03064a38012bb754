//! The numbers of double-density relaxation for one basin and tuning, with a substep as the unit of time.

use crate::basin::Params;
use crate::basin::params::STANDARD_GRAVITY;
use crate::basin::particle::SPACING;
use crate::basin::walls::{CORNERS, EAST, NORTH, SOUTH, WEST, Walls, whole};

/// The square of the speed of sound at stiffness 1, over gravity times the basin's height.
const SOUND: f32 = 11.0;
/// The share of a radius that sound may cross in a substep. Much past this, stiffness has its cliff.
const COURANT: f32 = 0.46;
/// The share of the stiffness that comes from near density.
const NEAR_SHARE: f32 = 0.2;
const MAX_SUBSTEPS: f32 = 48.0;
/// Pressure stops rising at this share over the rest density, so that a crowd of new particles is not a bomb.
const MAX_EXCESS: f32 = 0.5;

/// Pairs of values are for density and near density.
#[derive(Clone, Copy, Debug)]
pub(super) struct Law {
    pub substeps: u32,
    pub radius: f32,
    pub rest: [f32; 2],
    pub stiffness: [f32; 2],
    /// How many particles a mirror image in a wall counts for.
    pub image: [f32; 2],
    pub viscosity: f32,
    pub gravity: f32,
    pub speed_limit: f32,
    /// From the two pressures to a share of that at the floor of a full basin.
    pub shown: [f32; 2],
}

impl Law {
    pub fn new(params: &Params, rows: usize) -> Self {
        let radius = params.radius_cells;
        // Sums over the neighbours of a particle in fluid as poured, and over those of them that a wall would hide.
        let (mut density, mut hidden, mut moment, mut reach) = ([0.0; 2], [0.0; 2], [0.0; 2], 0.0);
        for (x, y) in (-4..=4).flat_map(|x| (-4..=4).map(move |y| (x, y))).filter(|&offset| offset != (0, 0)) {
            let distance = ((x * x + y * y) as f32).sqrt() * SPACING;
            let q = (1.0 - distance / radius).max(0.0);
            reach += q;
            for (k, power) in [q, q * q].into_iter().enumerate() {
                density[k] += power * q;
                hidden[k] += if y > 0 { power * q } else { 0.0 };
                moment[k] += power * distance;
            }
        }
        let q = 1.0 - SPACING / radius;

        // A deeper basin needs stiffer fluid to be squeezed no more, and stiffer fluid shorter substeps.
        let weight = params.gravity.max(STANDARD_GRAVITY) * rows.max(64) as f32;
        let step_length = COURANT * radius.min(1.0 + 0.25 * (radius - 1.0)) / params.rest_density.max(1.0);
        let sound = (SOUND * params.stiffness * weight).sqrt().min(MAX_SUBSTEPS * step_length);
        let substeps = (sound / step_length).ceil();
        let sound_squared = (sound / substeps) * (sound / substeps);
        let rest = params.rest_density;
        Self {
            substeps: substeps as u32,
            radius,
            rest: [density[0] * rest, density[1] * rest * rest.sqrt()],
            stiffness: [
                (1.0 - NEAR_SHARE) * sound_squared * 2.0 * radius / (moment[0] * moment[0]),
                NEAR_SHARE * sound_squared * 2.0 * radius / (1.5 * moment[1] * moment[1]),
            ],
            image: [hidden[0] / (q * q), hidden[1] / (q * q * q)],
            viscosity: (VISCOUS * params.viscosity / substeps).min(0.3 / rest.max(1.0)) / reach,
            gravity: params.gravity / (substeps * substeps),
            speed_limit: 0.6,
            shown: moment.map(|moment| 0.5 * moment * substeps * substeps / params.floor_pressure(rows)),
        }
    }

    /// Pressure only pushes. At the stiffness that water needs, a pull would make it a jelly.
    #[inline(always)]
    pub fn pressure(&self, k: usize, density: f32) -> f32 {
        let (excess, most) = (density - self.rest[k], MAX_EXCESS * self.rest[k]);
        let excess = if excess > 0.0 { excess } else { 0.0 };
        self.stiffness[k] * if excess < most { excess } else { most }
    }

    /// Visits a particle's mirror images in the walls around its cell, with their `q` and the direction to them.
    /// They stand in for the fluid that a wall hides, and being straight across, they add no friction.
    #[inline(always)]
    pub fn each_image(&self, walls: &Walls, position: [f32; 2], mut visit: impl FnMut(f32, [f32; 2])) {
        let around = walls.around[walls.cell_at(position)];
        if around == 0 {
            return;
        }
        let [x, y] = position.map(|at| at - whole(at) as f32);
        let mut image = |distance: f32, towards: [f32; 2]| {
            let q = 1.0 - 2.0 * distance / self.radius;
            if q > 0.0 {
                visit(q, towards);
            }
        };
        let sides = [
            (WEST, x, [-1.0, 0.0]),
            (EAST, 1.0 - x, [1.0, 0.0]),
            (NORTH, y, [0.0, -1.0]),
            (SOUTH, 1.0 - y, [0.0, 1.0]),
        ];
        for (side, distance, towards) in sides {
            if around & side != 0 {
                image(distance, towards);
            }
        }
        for (corner, sides, [sx, sy]) in CORNERS {
            if around & (corner | sides) == corner {
                let (dx, dy) = (sx.max(0.0) - x, sy.max(0.0) - y);
                let distance = (dx * dx + dy * dy + 1e-12).sqrt();
                image(distance, [dx / distance, dy / distance]);
            }
        }
    }
}

/// From the slider to the share of its difference from its neighbours' speed that a particle loses in a tick.
const VISCOUS: f32 = 6.0;
