//! The yardsticks: each hot loop as anyone would first write it, on one thread.
//!
//! They must stay plain. Tuning one would change every ratio that is measured against it.

use std::hint::black_box;

use super::timing::{Case, Timing, median_ms};
use super::workloads::MILLION;
use crate::keyed::Key;

pub(super) const CASES: &[Case] = &[
    Case {
        name: "plain-pipeline",
        about: "The yardstick for pipes: wave over a list of links, on the boxes of pipeline",
        run: || wave(512, false),
    },
    Case {
        name: "plain-mesh",
        about: "The same on the boxes of mesh",
        run: || wave(1024, true),
    },
    Case {
        name: "plain-particles",
        about: "The yardstick for particles: a million of 64 bytes, all moved in every tick",
        run: particles,
    },
    Case {
        name: "plain-pressure-256",
        about: "The yardstick for pressure-256: red/black SOR at its best ω",
        run: pressure,
    },
];

const TIMED_STEPS: usize = 101;

struct Pipe {
    held: f32,
    volume: f32,
}

struct Link {
    ends: [u32; 2],
    speed: f32,
}

/// A million pipes in rows, each of which may be joined to the row before.
fn wave(row_length: u32, are_rows_joined: bool) -> Vec<Timing> {
    const C2: f32 = 0.03;
    const DAMPED_C2: f32 = 0.04;
    const KEPT_BY_FRICTION: f32 = 0.999;
    let mut pipes = Vec::new();
    let mut links = Vec::new();
    for index in 0..MILLION as u32 {
        pipes.push(Pipe {
            held: 100.0 * Key::new(index.into()).unit(),
            volume: 100.0,
        });
        let behind = (index % row_length > 0).then(|| index - 1);
        let above = index.checked_sub(row_length).filter(|_| are_rows_joined);
        links.extend([behind, above].into_iter().flatten().map(|other| Link {
            ends: [other, index],
            speed: 0.0,
        }));
    }
    let ms = median_ms(TIMED_STEPS, || {
        for Link { ends, speed } in &mut links {
            let [a, b] = [&pipes[ends[0] as usize], &pipes[ends[1] as usize]];
            let difference = (a.held / a.volume - b.held / b.volume) * 100.0;
            let push = difference
                * if difference * *speed > 0.0 {
                    C2
                } else {
                    DAMPED_C2
                };
            *speed = ((*speed + push) * KEPT_BY_FRICTION)
                .min(a.held / 4.0)
                .max(-b.held / 4.0);
        }
        for Link { ends, speed } in &links {
            pipes[ends[0] as usize].held -= speed;
            pipes[ends[1] as usize].held += speed;
        }
        black_box(&pipes);
    });
    vec![Timing::new(MILLION, ms)]
}

/// The alignment stands for the colour, sprite and so on that make a game's particle as large as a cache line.
#[repr(align(64))]
struct Particle {
    position: [f32; 3],
    velocity: [f32; 3],
    age_ticks: u32,
}

fn particles() -> Vec<Timing> {
    const GRAVITY: f32 = 0.004;
    let thrown = |index| Particle {
        position: [0.0, 0.0, 0.5],
        velocity: [0.03, 0.01, 0.15 * Key::new(index).unit()],
        age_ticks: 0,
    };
    let mut particles = Vec::from_iter((0..MILLION as u64).map(thrown));
    let ms = median_ms(TIMED_STEPS, || {
        for Particle {
            position,
            velocity,
            age_ticks,
        } in &mut particles
        {
            *position = [0, 1, 2].map(|axis| position[axis] + velocity[axis]);
            velocity[2] -= GRAVITY;
            if position[2] <= 0.0 {
                (position[2], *velocity) = (0.0, [0.0; 3]);
            }
            *age_ticks += 1;
        }
        black_box(&particles);
    });
    vec![Timing::new(MILLION, ms)]
}

/// Solves for the pressure in a half-full tank with white-noise divergence, from zero to a residual of 1e-4.
fn pressure() -> Vec<Timing> {
    const SIDE: usize = 256;
    const WET_ROWS: std::ops::Range<usize> = 1..SIDE / 2;
    const SWEEPS_PER_CHECK: usize = 20;
    // Cells are in rows from the floor. A wall or air holds 0, and a wall also takes one from the diagonal.
    let diagonal_at = |cell: usize| {
        4.0 - f64::from([1, SIDE - 2].contains(&(cell % SIDE))) - f64::from(cell / SIDE == 1)
    };
    let diagonals = Vec::from_iter((0..SIDE * SIDE).map(diagonal_at));
    let divergences = Vec::from_iter(
        (0..SIDE * SIDE).map(|cell| f64::from(Key::new(cell as u64).unit()) * 2.0 - 1.0),
    );
    let spectral_radius = (std::f64::consts::FRAC_PI_2 / (SIDE - 1) as f64)
        .cos()
        .powi(2);
    let omega = 2.0 / (1.0 + (1.0 - spectral_radius.powi(2)).sqrt());
    let gains = Vec::from_iter(diagonals.iter().map(|diagonal| omega / diagonal));

    let row_of = |y: usize| y * SIDE + 1..y * SIDE + SIDE - 1;
    let error_at = |pressures: &[f64], cell: usize| {
        let around = pressures[cell - SIDE]
            + pressures[cell + SIDE]
            + pressures[cell - 1]
            + pressures[cell + 1];
        around + divergences[cell] - diagonals[cell] * pressures[cell]
    };
    let squared_error = |pressures: &[f64]| -> f64 {
        WET_ROWS
            .flat_map(row_of)
            .map(|cell| error_at(pressures, cell).powi(2))
            .sum()
    };
    let ms = median_ms(9, || {
        let mut pressures = vec![0.0; SIDE * SIDE];
        let tolerated = 1e-8 * squared_error(&pressures);
        while squared_error(&pressures) > tolerated {
            for half_sweep in 0..2 * SWEEPS_PER_CHECK {
                for y in WET_ROWS {
                    let row = row_of(y);
                    for cell in (row.start + (y + half_sweep) % 2..row.end).step_by(2) {
                        pressures[cell] += gains[cell] * error_at(&pressures, cell);
                    }
                }
            }
        }
        black_box(&pressures);
    });
    vec![Timing::new(SIDE * SIDE, ms)]
}
