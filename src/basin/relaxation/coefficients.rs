//! Derives the coefficients of double density relaxation from a basin and its constants.
//!
//! The fluid is slightly compressible, and its stiffness is best thought of as a speed of sound.
//! Sound must be much faster than the flow, or the fluid is visibly springy. But sound may cross
//! only part of the radius in a substep, or the solver is unstable. So the speed of sound is chosen
//! from the basin's size, and the number of substeps follows from it.
//!
//! The rest densities and other sums are measured on the lattice that fluid is poured in, so that
//! the fluid behaves alike at any radius.

use crate::basin::params::{Params, STANDARD_GRAVITY};
use crate::basin::particle::{PER_CELL, Particle, SPACING};
use crate::basin::scalar::{fast_max, fast_min, floor_index};
use crate::basin::walls::Walls;

/// To withstand a fall, the squared speed of sound at stiffness 1 is at least this many times
/// gravity times the basin's height.
const SOUND_PER_HEIGHT: f32 = 5.0;
/// To bear the fluid's weight, it is also at least this many times gravity times its [`felt_depth`].
const SOUND_PER_DEPTH: f32 = 36.0;
/// A lower basin counts as this high.
const MIN_ROWS: usize = 140;
/// The share of the radius that sound may cross in a substep. Much past this the solver is
/// unstable.
const COURANT_NUMBER: f32 = 0.6;
/// With a smaller radius a particle has few neighbours, and needs shorter substeps still.
const SMALL_RADIUS_CELLS: f32 = 1.25;
const MAX_SUBSTEPS: f32 = 48.0;
/// Stirred particles find a pattern whose density reads this share of the poured lattice's.
const PACKING: f32 = 0.985;
/// The share of the stiffness that comes from near density.
const NEAR_SHARE: f32 = 0.2;
/// Pressure stops rising at this share over the rest density, so that a crowd of new particles does
/// not explode.
const MAX_EXCESS: f32 = 0.5;
/// The share of its last change that is added to a pressure. It damps sound and leaves flow alone.
pub(super) const DAMPING: f32 = 0.1;
/// In cells a substep. It is below the smallest radius, so that no particle skips a band.
pub(super) const SPEED_LIMIT: f32 = 0.75;
/// The largest radius, in lattice spacings.
const MAX_RADIUS_SPACINGS: i32 = 4;

#[derive(Clone, Copy, Debug)]
pub(super) struct Coefficients {
    pub substeps: u32,
    /// The interaction radius, in cells.
    pub radius: f32,
    pub density: DensityTerm,
    pub near_density: DensityTerm,
    pub viscosity: Viscosity,
    /// In cells a substep squared.
    pub gravity: f32,
}

/// The coefficients of one of the two densities.
#[derive(Clone, Copy, Debug)]
pub(super) struct DensityTerm {
    /// The density at which pressure begins.
    rest: f32,
    /// The pressure for each unit of density above that.
    stiffness: f32,
    /// How many particles a mirror image in a wall counts for.
    pub image_weight: f32,
    /// Converts this pressure to its part of
    /// [`Particle::pressure`](crate::basin::particle::Particle).
    pub to_relative: f32,
}

/// A pair's velocities are pulled together by a share of their difference. That share is
/// `q · min(linear + quadratic · difference², max)`.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Viscosity {
    pub linear: f32,
    /// Holds a splash together, where particles would otherwise bounce like sand, and spares gentle
    /// flow.
    pub quadratic: f32,
    /// Keeps all of a particle's neighbours together from overshooting.
    pub max: f32,
}

/// Sums over the neighbours of one particle in freshly poured fluid. Each neighbour's weight is `q`
/// for density and `q²` for near density.
#[derive(Default)]
struct LatticeSums {
    /// Σ weight.
    weight: f32,
    /// Σ weight · q.
    density: f32,
    /// The part of the density that a wall below the particle would hide.
    hidden: f32,
    /// Σ weight · distance, which relates the pressure to the stress in the fluid.
    moment: f32,
}

impl LatticeSums {
    fn new(radius: f32, weight_of: impl Fn(f32) -> f32) -> Self {
        let mut sums = Self::default();
        for x in -MAX_RADIUS_SPACINGS..=MAX_RADIUS_SPACINGS {
            for y in -MAX_RADIUS_SPACINGS..=MAX_RADIUS_SPACINGS {
                if x == 0 && y == 0 {
                    continue;
                }
                let distance = ((x * x + y * y) as f32).sqrt() * SPACING;
                let q = (1.0 - distance / radius).max(0.0);
                let weight = weight_of(q);
                sums.weight += weight;
                sums.density += weight * q;
                sums.moment += weight * distance;
                if y > 0 {
                    sums.hidden += weight * q;
                }
            }
        }
        sums
    }
}

impl Coefficients {
    pub fn new(params: &Params, walls: &Walls, particles: &[Particle]) -> Self {
        let radius = params.radius_cells;
        // Sound may travel this many cells in a substep.
        let max_travel = COURANT_NUMBER * radius * (radius / SMALL_RADIUS_CELLS).min(1.0)
            / params.rest_density.max(1.0);
        let sound_per_tick =
            wanted_speed_of_sound(params, walls, particles).min(MAX_SUBSTEPS * max_travel);
        let substeps = (sound_per_tick / max_travel).ceil();
        let sound = sound_per_tick / substeps;
        let sound_squared = sound * sound;

        let sums = LatticeSums::new(radius, |q| q);
        let near_sums = LatticeSums::new(radius, |q| q * q);
        let rest = params.rest_density * PACKING;
        // A particle at rest beside a wall is one spacing from its image.
        let image_q = 1.0 - SPACING / radius;
        let to_relative =
            |moment: f32| 0.5 * moment * substeps * substeps / params.floor_pressure(walls.rows);
        Self {
            substeps: substeps as u32,
            radius,
            density: DensityTerm {
                rest: sums.density * rest,
                stiffness: (1.0 - NEAR_SHARE) * sound_squared * 2.0 * radius
                    / (sums.moment * sums.moment),
                image_weight: sums.hidden / (image_q * image_q),
                to_relative: to_relative(sums.moment),
            },
            near_density: DensityTerm {
                rest: near_sums.density * rest * rest.sqrt(),
                stiffness: NEAR_SHARE * sound_squared * 2.0 * radius
                    / (1.5 * near_sums.moment * near_sums.moment),
                image_weight: near_sums.hidden / (image_q * image_q * image_q),
                to_relative: to_relative(near_sums.moment),
            },
            // Dividing by Σq makes the pull of all the neighbours together the same at any radius.
            viscosity: Viscosity {
                linear: params.viscosity * (0.3 + 6.0 * params.viscosity)
                    / (substeps * sums.weight),
                quadratic: 100.0 / sums.weight,
                max: 0.3 / (rest.max(1.0) * sums.weight),
            },
            gravity: params.gravity / (substeps * substeps),
        }
    }
}

/// The speed of sound that keeps the fluid from being visibly squeezed, in cells a tick.
fn wanted_speed_of_sound(params: &Params, walls: &Walls, particles: &[Particle]) -> f32 {
    let height = walls.rows.max(MIN_ROWS) as f32;
    let length = (SOUND_PER_HEIGHT * height).max(SOUND_PER_DEPTH * felt_depth(walls, particles));
    let load = params.gravity.max(STANDARD_GRAVITY) * length;
    (params.stiffness * load).sqrt()
}

/// The depth of the column that a particle stands in, as a mean over the particles, in cells.
///
/// A mean over the floor would call dammed water shallow. Too soft for its weight, that water would be squeezed like a
/// spring, and would leap off the wall behind it when the dam went.
fn felt_depth(walls: &Walls, particles: &[Particle]) -> f32 {
    let mut counts = vec![0_u64; walls.columns];
    for particle in particles {
        counts[floor_index(particle.position[0])] += 1;
    }
    let squares: u64 = counts.iter().map(|count| count * count).sum();
    squares as f32 / (PER_CELL as usize * particles.len().max(1)) as f32
}

impl DensityTerm {
    /// The pressure at a density. It is never negative: at the stiffness that water needs, a pull
    /// would make the fluid a jelly.
    #[inline(always)]
    pub fn pressure(&self, density: f32) -> f32 {
        let excess = fast_max(density - self.rest, 0.0);
        self.stiffness * fast_min(excess, MAX_EXCESS * self.rest)
    }
}
