//! A basin: fluid with a free surface, seen from the side.
//!
//! The fluid is a list of equal particles in a box of square cells, each of which is open or a
//! wall. Either of two solvers moves the particles, so the solver can change in mid-splash:
//!
//! - `grid` is FLIP on a MAC grid, and solves a Poisson equation for the `pressure`.
//! - `relaxation` is double density relaxation, in which particles push on their neighbours.
//!
//! Lengths are in cells from the top left with y down, times are in ticks, and the fluid's density
//! is 1.

mod cells;
mod census;
pub(crate) mod dam_break;
mod displacement;
mod grid;
mod head;
mod inlet;
mod lattice;
mod outlet;
mod params;
mod particle;
pub(crate) mod picture;
mod ports;
pub(crate) mod pressure;
mod relaxation;
mod saved;
mod scalar;
#[cfg(test)]
mod tests;
mod tools;
mod walls;

use std::fmt;
use std::sync::Arc;

pub(crate) use cells::Cells;
pub(crate) use params::Params;
pub(crate) use picture::Picture;
pub(crate) use ports::BasinPort;

use crate::keyed::Key;
use crate::tuning::basin::BasinSolver;
use census::Census;
use grid::GridSolver;
use params::STANDARD_GRAVITY;
use particle::{MAX_PARTICLES, PER_CELL, Particle};
use relaxation::{RelaxationSolver, Start};
use walls::Walls;

/// How much work the last tick took.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Stats {
    pub substeps: u32,
    /// The pressure solver's iterations over all substeps. The particle solver has none.
    pub iterations: u32,
    /// The largest share of the divergence that a pressure solve left.
    pub residual: f32,
    /// How many times the speed limit slowed a particle.
    pub limited: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct Basin {
    walls: Arc<Walls>,
    /// Their order is part of the state, since it is the order of every sum.
    particles: Vec<Particle>,
    /// Each cell's pressure after the grid solver's last substep, from which the next solve starts.
    /// It is empty unless that solver ran the last tick.
    last_pressure: Vec<f32>,
    census: Census,
    stats: Stats,
    scratch: Scratch,
}

/// The solvers' buffers, whose contents never outlive a tick. A clone starts without them, which
/// keeps keyframes small.
#[derive(Default)]
struct Scratch {
    grid: Option<Box<GridSolver>>,
    relaxation: RelaxationSolver,
}

impl Clone for Scratch {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl fmt::Debug for Scratch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Scratch")
    }
}

impl Basin {
    /// The fewest cells along a side.
    pub const MIN_CELLS: u32 = 4;
    /// The most cells along a side.
    pub const MAX_CELLS: u32 = 512;

    /// The particles that a basin of this size holds if it has no walls.
    pub fn capacity_of(columns: u32, rows: u32) -> u32 {
        columns
            .saturating_mul(rows)
            .saturating_mul(PER_CELL)
            .min(MAX_PARTICLES)
    }

    /// Makes an empty basin without inner walls. Each size is clamped to `MIN_CELLS..=MAX_CELLS`.
    pub fn new(columns: u32, rows: u32) -> Self {
        let clamp = |cells: u32| cells.clamp(Self::MIN_CELLS, Self::MAX_CELLS) as usize;
        let walls = Walls::new(clamp(columns), clamp(rows), Arc::default());
        Self {
            census: Census::new(&walls, &[]),
            walls: Arc::new(walls),
            particles: Vec::new(),
            last_pressure: Vec::new(),
            stats: Stats::default(),
            scratch: Scratch::default(),
        }
    }

    /// The number of particles.
    pub fn count(&self) -> u32 {
        self.particles.len() as u32
    }

    /// The number of particles that would fill the open cells at rest.
    pub fn cells_capacity(&self) -> u32 {
        let open_cells: u32 = self.walls.room_sizes.iter().sum();
        (open_cells * PER_CELL).min(MAX_PARTICLES)
    }

    pub fn stats(&self) -> Stats {
        self.stats
    }

    /// Advances the fluid by one tick, which is 1/60 s.
    pub fn step(&mut self, params: &Params) {
        if self.particles.is_empty() {
            self.stats = Stats::default();
            self.last_pressure.clear();
            return;
        }
        self.stats = match params.solver {
            BasinSolver::Grid => self.step_grid(params),
            BasinSolver::Particles => self.step_relaxation(params),
        };
        self.census.recount(&self.walls, &self.particles);
    }

    fn step_grid(&mut self, params: &Params) -> Stats {
        self.last_pressure.resize(self.walls.cell_count(), 0.0);
        let solver = self
            .scratch
            .grid
            .get_or_insert_with(|| Box::new(GridSolver::new(&self.walls)));
        solver.step(
            &self.walls,
            &mut self.particles,
            &mut self.last_pressure,
            params,
        )
    }

    fn step_relaxation(&mut self, params: &Params) -> Stats {
        let start = if self.last_pressure.is_empty() {
            Start::Even
        } else {
            Start::Bunched
        };
        self.last_pressure.clear();
        self.scratch
            .relaxation
            .step(&self.walls, &mut self.particles, params, start)
    }

    /// Mixes the walls, and everything that [`Self::save`] holds, into `key`.
    pub fn hash(&self, mut key: Key) -> Key {
        key = key
            .with(self.walls.columns as u64)
            .with(self.walls.rows as u64)
            .with(self.count().into());
        for cells in self.walls.drawn.chunks(u64::BITS as usize) {
            let bits = cells
                .iter()
                .fold(0, |bits, &is_wall| bits << 1 | u64::from(is_wall));
            key = key.with(bits);
        }
        for particle in &self.particles {
            let [x, y] = particle.position;
            let [vx, vy] = particle.velocity;
            key = [x, y, vx, vy, particle.pressure]
                .into_iter()
                .fold(key, Key::with_float);
        }
        self.last_pressure
            .iter()
            .copied()
            .fold(key, Key::with_float)
    }

    /// The speed of a fall from the full height under standard gravity, in cells a tick.
    fn fall_speed(&self) -> f32 {
        (2.0 * STANDARD_GRAVITY * self.walls.rows as f32).sqrt()
    }
}
