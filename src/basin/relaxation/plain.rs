//! The tuned substep gives the same bits as its formula, worked out one pair at a time over every
//! pair of particles.

use super::RelaxationSolver;
use super::band::bin_of;
use super::coefficients::{Coefficients, DAMPING, SPEED_LIMIT};
use super::integrate::Motion;
use super::lanes::MIN_DISTANCE_SQUARED;
use super::mirror::visit_images;
use crate::basin::params::Params;
use crate::basin::particle::{Particle, soft_limit};
use crate::basin::scalar::{floor_index, flush_to_zero};
use crate::basin::walls::Walls;
use crate::keyed::Key;
use crate::tuning::Tuning;
use crate::tuning::basin::RADIUS;

struct PlainSolver<'a> {
    coefficients: &'a Coefficients,
    walls: &'a Walls,
    particles: Vec<Particle>,
}

struct Pair {
    offset: [f32; 2],
    distance: f32,
    q: f32,
}

struct Pressures {
    pressure: f32,
    near: f32,
    relative: f32,
}

impl PlainSolver<'_> {
    fn substep(mut self) -> Vec<Particle> {
        // Sums round alike only if they are taken in the same order.
        let inverse_radius = 1.0 / self.coefficients.radius;
        self.particles.sort_by_key(|particle| {
            let [x, y] = particle.position;
            (floor_index(y * inverse_radius), bin_of(x))
        });
        let pressures: Vec<_> = self
            .particles
            .iter()
            .map(|particle| self.pressures(particle))
            .collect();
        let moved = |(index, particle): (usize, &Particle)| {
            let force = self.force(index, &pressures);
            self.moved(particle, force, pressures[index].relative)
        };
        self.particles.iter().enumerate().map(moved).collect()
    }

    fn pair(&self, from: &Particle, to: &Particle) -> Pair {
        let [dx, dy] = [0, 1].map(|axis| to.position[axis] - from.position[axis]);
        let distance = (dx * dx + dy * dy + MIN_DISTANCE_SQUARED).sqrt();
        Pair {
            offset: [dx, dy],
            distance,
            q: (1.0 - distance * (1.0 / self.coefficients.radius)).max(0.0),
        }
    }

    fn pressures(&self, particle: &Particle) -> Pressures {
        let term = self.coefficients.density;
        let near_term = self.coefficients.near_density;
        // The particle will meet itself, with q = 1.
        let mut density = -1.0;
        let mut near_density = -1.0;
        for other in &self.particles {
            let q = self.pair(particle, other).q;
            density += q * q;
            near_density += q * q * q;
        }
        visit_images(
            self.walls,
            self.coefficients.radius,
            particle.position,
            |q, _| {
                density += term.image_weight * q * q;
                near_density += near_term.image_weight * q * q * q;
            },
        );
        let pressure = term.pressure(density);
        let near = near_term.pressure(near_density);
        let relative = term.to_relative * pressure + near_term.to_relative * near;
        let damping = DAMPING / term.to_relative * (relative - particle.pressure);
        Pressures {
            pressure: (pressure + damping).max(0.0),
            near,
            relative,
        }
    }

    fn force(&self, index: usize, pressures: &[Pressures]) -> [f32; 2] {
        let Coefficients {
            radius,
            density,
            near_density,
            viscosity,
            ..
        } = *self.coefficients;
        let particle = &self.particles[index];
        let Pressures { pressure, near, .. } = pressures[index];
        let mut force = [0.0; 2];
        for (other, theirs) in self.particles.iter().zip(pressures) {
            let Pair {
                offset,
                distance,
                q,
            } = self.pair(particle, other);
            let slip = [0, 1].map(|axis| other.velocity[axis] - particle.velocity[axis]);
            let pull =
                viscosity.linear + viscosity.quadratic * (slip[0] * slip[0] + slip[1] * slip[1]);
            let drag = q * pull.min(viscosity.max);
            let push = (pressure + theirs.pressure + (near + theirs.near) * q) * (q / distance);
            force = [0, 1].map(|axis| force[axis] + (drag * slip[axis] - push * offset[axis]));
        }
        visit_images(self.walls, radius, particle.position, |q, direction| {
            let push =
                2.0 * q * (density.image_weight * pressure + near_density.image_weight * near * q);
            force = [0, 1].map(|axis| force[axis] - push * direction[axis]);
        });
        force
    }

    fn moved(&self, particle: &Particle, force: [f32; 2], pressure: f32) -> Particle {
        let unlimited = [
            flush_to_zero(particle.velocity[0] + force[0]),
            flush_to_zero(particle.velocity[1] + force[1] + self.coefficients.gravity),
        ];
        let velocity = soft_limit(unlimited, SPEED_LIMIT).unwrap_or(unlimited);
        let mut moved = Particle {
            position: particle.position,
            velocity,
            pressure,
        };
        self.walls
            .slide(&mut moved.position, &mut moved.velocity, velocity);
        moved
    }
}

fn sorted(mut particles: Vec<Particle>) -> Vec<Particle> {
    particles.sort_by_key(|particle| {
        [particle.position, particle.velocity].map(|vector| vector.map(f32::to_bits))
    });
    particles
}

#[test]
fn the_tuned_substep_equals_the_plain_one() {
    for seed in 0..60 {
        let random = |stream: u64, index: u64| Key::new(seed).with(stream).with(index).unit();
        let drawn: Vec<_> = (0..20 * 10).map(|cell| random(0, cell) < 0.1).collect();
        let walls = Walls::new(20, 10, drawn.into());
        let particles: Vec<_> = (0..1 + 15 * seed)
            .map(|id| Particle {
                position: [20.0 * random(1, id), 10.0 * random(2, id)],
                velocity: [0.3 * random(3, id) - 0.15, 0.3 * random(4, id) - 0.15],
                pressure: random(5, id),
            })
            .filter(|particle| !walls.solid[walls.cell_at(particle.position)])
            .collect();
        let count = particles.len();
        let tuning = Tuning::default().with(&RADIUS, (0.8 + 1.2 * random(6, 0)).into());
        let coefficients = Coefficients::new(&Params::from(&tuning), &walls, &particles);

        let mut solver = RelaxationSolver::default();
        solver.load(&coefficients, &walls, particles.iter().copied());
        solver.substep(&coefficients, &walls, Motion::Free, 1);
        let tuned = sorted(solver.outboxes.concat().concat());
        let plain_solver = PlainSolver {
            coefficients: &coefficients,
            walls: &walls,
            particles,
        };
        let plain = sorted(plain_solver.substep());

        assert_eq!(tuned.len(), count);
        let first_difference = tuned
            .iter()
            .zip(&plain)
            .find(|(tuned, plain)| tuned != plain);
        assert_eq!(first_difference, None, "seed {seed}");
    }
}
