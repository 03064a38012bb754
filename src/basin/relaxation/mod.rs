//! The particle solver: double density relaxation (Clavet, Beaudoin and Poulin, 2005).
//!
//! There is no grid and no equation to solve. Each particle measures how crowded it is, and crowded
//! particles push each other apart. For two particles within the interaction radius, let
//! `q = 1 − distance / radius`. A particle's density is Σq² over its neighbours, and its *near
//! density* is Σq³. Each gives a pressure, and a pair is pushed apart by
//! `q · (pressure + near pressure · q)`. The near term rises steeply at close range, and so keeps
//! particles from clumping.
//!
//! A substep has three phases: it sorts the particles into horizontal bands (`band`), finds their
//! pressures (`density`), and then finds the forces (`force`) and moves them (`integrate`). In each
//! phase a band reads itself and the two beside it, and writes only its own output. The bands
//! therefore run in parallel without locks, and give the same bits on any number of threads.
//!
//! Inside this module the unit of time is one substep.

mod band;
mod coefficients;
mod density;
mod force;
mod integrate;
mod lanes;
mod mirror;
#[cfg(test)]
mod plain;

use rayon::prelude::*;

use super::Stats;
use super::params::Params;
use super::particle::Particle;
use super::scalar::floor_index;
use super::walls::Walls;
use band::{Band, DOWN, Outbox, STAY, UP};
use coefficients::{Coefficients, Viscosity};
use density::Pressures;
use force::Forces;
use integrate::{BandState, Motion};

/// The substeps in which [`Start::Bunched`] particles are spread out before they gain momentum.
const SETTLING_SUBSTEPS: u32 = 32;
/// About the fewest particles that are worth handing to another thread.
const PARTICLES_PER_TASK: usize = 768;

/// How the particles are spaced when a tick starts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Start {
    Even,
    /// The grid solver ran last. It lets particles bunch within a cell, which this solver would
    /// take for a huge pressure.
    Bunched,
}

/// The solver's buffers. Each has one entry for each band, and for an empty band above the first
/// and below the last. They carry nothing from one tick to the next.
#[derive(Default)]
pub(super) struct RelaxationSolver {
    bands: Vec<Band>,
    pressures: Vec<Pressures>,
    forces: Vec<Forces>,
    /// Between substeps, these hold the particles.
    outboxes: Vec<Outbox>,
}

impl RelaxationSolver {
    /// Advances the particles by one tick.
    pub fn step(
        &mut self,
        walls: &Walls,
        particles: &mut Vec<Particle>,
        params: &Params,
        start: Start,
    ) -> Stats {
        let count = particles.len();
        let coefficients = Coefficients::new(params, walls, particles);
        let substeps = coefficients.substeps as f32;
        let per_substep = particles.drain(..).map(|particle| Particle {
            velocity: particle.velocity.map(|speed| speed / substeps),
            ..particle
        });
        self.load(&coefficients, walls, per_substep);
        let bands_per_task = self.bands_per_task(count);

        if start == Start::Bunched {
            let inviscid = Coefficients {
                viscosity: Viscosity::default(),
                ..coefficients
            };
            for _ in 0..SETTLING_SUBSTEPS {
                self.substep(&inviscid, walls, Motion::Settling, bands_per_task);
            }
        }
        let mut limited = 0;
        for _ in 0..coefficients.substeps {
            limited += self.substep(&coefficients, walls, Motion::Free, bands_per_task);
        }

        for moved in self.outboxes.iter().flatten() {
            particles.extend(moved.iter().map(|particle| Particle {
                velocity: particle.velocity.map(|speed| speed * substeps),
                ..*particle
            }));
        }
        Stats {
            substeps: coefficients.substeps,
            limited,
            ..Stats::default()
        }
    }

    /// Puts each particle in the outbox of its band, ready for the first substep.
    fn load(
        &mut self,
        coefficients: &Coefficients,
        walls: &Walls,
        particles: impl Iterator<Item = Particle>,
    ) {
        let inverse_radius = 1.0 / coefficients.radius;
        let band_of = |y: f32| floor_index(y * inverse_radius) + 1;
        let band_count = band_of(walls.rows as f32) + 2;
        if self.bands.len() != band_count {
            *self = Self::default();
            self.bands.resize_with(band_count, Band::empty);
            self.pressures.resize_with(band_count, Pressures::default);
            self.forces.resize_with(band_count, Forces::default);
            self.outboxes.resize_with(band_count, Outbox::default);
        }
        for moved in self.outboxes.iter_mut().flatten() {
            moved.clear();
        }
        for particle in particles {
            self.outboxes[band_of(particle.position[1])][STAY].push(particle);
        }
    }

    /// The number of bands that hold about [`PARTICLES_PER_TASK`] particles.
    fn bands_per_task(&self, particle_count: usize) -> usize {
        if particle_count < 2 * PARTICLES_PER_TASK {
            return self.bands.len();
        }
        let occupied = self
            .outboxes
            .iter()
            .filter(|outbox| !outbox[STAY].is_empty());
        (PARTICLES_PER_TASK * occupied.count()).div_ceil(particle_count)
    }

    /// Runs the three phases. Returns how many particles the speed limit slowed.
    fn substep(
        &mut self,
        coefficients: &Coefficients,
        walls: &Walls,
        motion: Motion,
        bands_per_task: usize,
    ) -> u32 {
        let Self {
            bands,
            pressures,
            forces,
            outboxes,
        } = self;
        let inner = 1..bands.len() - 1;

        bands[inner.clone()]
            .par_iter_mut()
            .zip(outboxes.par_windows(3))
            .with_min_len(bands_per_task)
            .for_each(|(band, near)| {
                band::sort(band, [&near[0][DOWN], &near[1][STAY], &near[2][UP]])
            });

        pressures[inner.clone()]
            .par_iter_mut()
            .zip(bands.par_windows(3))
            .with_min_len(bands_per_task)
            .for_each(|(pressures, near)| {
                density::find_pressures(coefficients, walls, near, pressures)
            });

        outboxes[inner.clone()]
            .par_iter_mut()
            .zip(&mut forces[inner])
            .enumerate()
            .with_min_len(bands_per_task)
            .map(|(row, (outbox, forces))| {
                let bands = &bands[row..row + 3];
                let pressures = &pressures[row..row + 3];
                force::find_forces(coefficients, bands, pressures, forces);
                let state = BandState {
                    row,
                    band: &bands[1],
                    pressures: &pressures[1],
                    forces,
                };
                integrate::advance(coefficients, walls, state, motion, outbox)
            })
            .sum()
    }
}
