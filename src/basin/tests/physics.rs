//! Both solvers behave like water: a dam breaks as measured, a tank sloshes at its natural
//! frequency, still water stays still, and nothing passes a wall.

use std::f32::consts::{PI, TAU};

use super::*;
use crate::basin::dam_break;
use crate::basin::params::STANDARD_GRAVITY;

/// The time and front of a dam break of width `a`, as `T = t·√(2g/a)` and `Z = x/a`. They are from
/// Martin and Moyce (1952), as the Lethe project tabulates them.
const MEASURED_FRONT: [(f32, f32); 11] = [
    (1.19, 1.44),
    (1.43, 1.67),
    (1.63, 1.89),
    (1.82, 2.11),
    (1.97, 2.33),
    (2.2, 2.56),
    (2.32, 2.78),
    (2.5, 3.0),
    (2.64, 3.22),
    (2.82, 3.44),
    (2.96, 3.67),
];
/// The real gate took time to lift, and Lethe allows this much T for it.
const GATE_DELAY: f32 = 0.175;

/// The depth in cells of a level pool, judged by its centre of mass.
fn level(basin: &Basin) -> f32 {
    2.0 * (basin.walls.rows as f32 - centre_of_mass(basin).y)
}

#[test]
fn the_front_of_a_dam_break_follows_the_experiment() {
    const WIDTH: f32 = 35.0;
    for params in both_solvers() {
        let solver = params.solver;
        let mut basin = dam_break::basin(WIDTH as u32);
        let rest_density = dam_break::median_density(&basin);
        let mut tick = 0;
        for (time, measured) in MEASURED_FRONT {
            let due_tick =
                ((time - GATE_DELAY) / (2.0 * STANDARD_GRAVITY / WIDTH).sqrt()).round() as u32;
            run(&mut basin, &params, due_tick - tick);
            tick = due_tick;
            let front = positions(&basin)
                .map(|position| position.x)
                .fold(0.0, f32::max)
                / WIDTH;
            assert!(
                (front / measured - 1.0).abs() < 0.1,
                "{solver:?} at T = {time}: {front}, not {measured}"
            );
            let compression = dam_break::median_density(&basin) / rest_density - 1.0;
            assert!(
                compression.abs() < 0.05,
                "{solver:?} at T = {time}: compressed by {compression}"
            );
        }
    }
}

/// Tilts the surface of a tank into its first mode, and times one period of the sloshing.
fn sloshing_period_ticks(params: &Params, length: u32, depth: f32) -> u32 {
    let wavenumber = PI / length as f32;
    let mut basin = Basin::new(length, 40);
    for x in 0..length {
        let height = depth * (1.0 + 0.12 * (wavenumber * (x as f32 + 0.5)).cos());
        basin.pour(cells(x, 0, 1, 40), (4.0 * height).round() as u32);
    }
    // The centre of mass crosses the middle every half period.
    let mut crossing_ticks = Vec::new();
    let mut is_left = true;
    for tick in 0..2000 {
        basin.step(params);
        if is_left != (centre_of_mass(&basin).x < length as f32 / 2.0) {
            is_left = !is_left;
            crossing_ticks.push(tick);
        }
        if let [first, _, third] = crossing_ticks[..] {
            return third - first;
        }
    }
    panic!("{:?} stopped sloshing", params.solver);
}

#[test]
fn a_tank_sloshes_at_its_natural_frequency() {
    for params in both_solvers() {
        let solver = params.solver;
        for (length, depth) in [(48, 24.0), (64, 12.0)] {
            let frequency = 1.0 / sloshing_period_ticks(&params, length, depth) as f32;
            let wavenumber = PI / length as f32;
            let expected =
                (STANDARD_GRAVITY * wavenumber * (wavenumber * depth).tanh()).sqrt() / TAU;
            assert!(
                (frequency / expected - 1.0).abs() < 0.05,
                "{solver:?}: {frequency} a tick, not {expected}"
            );
        }
    }
}

fn assert_still_for_ten_minutes(tuning: &Tuning) {
    let params = Params::from(tuning);
    let mut basin = filled_basin(6, 20, 10);
    // Part of a layer goes on top, so that the surface is not a perfect row.
    basin.pour(cells(0, 0, 6, 20), 7);
    let depth = basin.count() as f32 / 24.0;
    for second in 1..=600 {
        run(&mut basin, &params, 60);
        let level = level(&basin);
        assert!(
            (level / depth - 1.0).abs() < 0.02,
            "after {second} s the level is {level}, not {depth}"
        );
        let speed = rms_speed(&basin);
        assert!(speed < 0.02, "after {second} s it moves at {speed}");
    }
    assert!(rms_speed(&basin) < 0.002);
    assert!(!speeds(&basin).any(f32::is_subnormal));
    assert!(!basin.last_pressure.iter().copied().any(f32::is_subnormal));
}

#[test]
fn still_water_stays_still_on_the_grid() {
    assert_still_for_ten_minutes(&grid_tuning());
}

#[test]
fn still_water_stays_still_as_particles() {
    assert_still_for_ten_minutes(&particle_tuning());
}

#[test]
fn deep_water_settles_at_the_level_it_was_poured_to() {
    for params in both_solvers() {
        let solver = params.solver;
        for depth in [4, 24, 64] {
            let mut basin = filled_basin(5, 96, depth);
            run(&mut basin, &params, 400);
            let level = level(&basin);
            assert!(
                (level / depth as f32 - 1.0).abs() < 0.02,
                "{solver:?}: {level}, not {depth}"
            );
        }
    }
}

#[test]
fn pressure_in_still_water_is_the_weight_above() {
    for params in both_solvers() {
        let solver = params.solver;
        let mut basin = filled_basin(8, 32, 24);
        run(&mut basin, &params, 400);
        let mut pressure = 0.0;
        let mut weight = 0.0;
        for _ in 0..60 {
            basin.step(&params);
            for drop in basin.picture().drops {
                let [_, y] = drop.position;
                if y > 20.0 {
                    pressure += drop.pressure;
                    weight += (y - 8.0) / 32.0;
                }
            }
        }
        assert!(
            (pressure / weight - 1.0).abs() < 0.1,
            "{solver:?} shows {pressure}, not {weight}"
        );
    }
}

#[test]
fn nothing_passes_a_wall_one_cell_thick() {
    // The walls are upright, flat, and a diagonal whose cells meet only at their corners. Each lies
    // where its function is 0, and the fluid starts where that is negative.
    let walls: [fn(i32, i32) -> i32; 3] = [|x, _| x - 12, |_, y| y - 12, |x, y| x - y];
    for params in both_solvers() {
        for side_of in walls {
            let mut basin = Basin::new(24, 24);
            draw_walls(&mut basin, |x, y| side_of(x as i32, y as i32) >= 0);
            basin.pour(cells(0, 0, 24, 24), 600);
            assert_eq!(
                draw_walls(&mut basin, |x, y| side_of(x as i32, y as i32) == 0),
                0
            );
            for tick in 0..240 {
                if tick % 12 == 0 {
                    basin.kick(Vec2::from_angle(tick as f32) * (tick as f32 / 10.0));
                }
                basin.step(&params);
                let held = count_where(&basin, |x, y| side_of(x as i32, y as i32) < 0);
                assert_eq!(held, 600, "{:?}, tick {tick}", params.solver);
            }
        }
    }
}

#[test]
fn water_falls_from_the_roof() {
    for params in both_solvers() {
        let solver = params.solver;
        let mut basin = Basin::new(16, 32);
        basin.pour(cells(0, 0, 16, 6), u32::MAX);
        run(&mut basin, &params, 30);
        let fallen = centre_of_mass(&basin).y - 3.0;
        let free_fall = 0.5 * STANDARD_GRAVITY * 30.0 * 30.0;
        assert!(
            (fallen / free_fall - 1.0).abs() < 0.1,
            "{solver:?} fell {fallen}"
        );
    }
}

#[test]
fn two_arms_of_a_tube_find_the_same_level() {
    for params in both_solvers() {
        let solver = params.solver;
        let mut basin = Basin::new(17, 32);
        draw_walls(&mut basin, |x, y| x == 8 && y < 28);
        basin.pour(cells(0, 4, 8, 28), u32::MAX);
        run(&mut basin, &params, 1500);
        let left = count_where(&basin, |x, _| x < 8.0);
        let right = count_where(&basin, |x, _| x > 9.0);
        assert!(
            left.abs_diff(right) < 40,
            "{solver:?}: {left} against {right}"
        );
    }
}

#[test]
fn substeps_follow_the_speed_until_the_limiter_takes_over() {
    let params = Params::from(&grid_tuning());
    let stats = [0.0, 1.5, 2.5, 30.0].map(|cells_per_tick| {
        let mut basin = Basin::new(128, 32);
        basin.pour(cells(2, 8, 8, 8), u32::MAX);
        basin.kick(Vec2::X * cells_per_tick / basin.fall_speed());
        basin.step(&params);
        assert!(
            basin
                .particles
                .iter()
                .all(|particle| particle.velocity[0] < 4.0)
        );
        basin.stats()
    });
    assert_eq!(stats.map(|stats| stats.substeps), [1, 2, 3, 4]);
    assert_eq!(
        stats.map(|stats| stats.limited > 0),
        [false, false, false, true]
    );
}

#[test]
fn dammed_water_leaves_no_void_along_the_wall_behind_it_when_the_dam_goes() {
    for params in both_solvers() {
        let mut basin = Basin::new(50, 45);
        draw_walls(&mut basin, |x, _| (14..16).contains(&x));
        basin.pour(cells(0, 13, 14, 32), u32::MAX);
        run(&mut basin, &params, 60);
        draw_walls(&mut basin, |_, _| false);
        for tick in 61..=100 {
            run(&mut basin, &params, 1);
            for top in [28.0, 32.0, 36.0, 40.0] {
                // At rest 16 particles lie in these four cells.
                let count = count_where(&basin, |x, y| x < 1.0 && (top..top + 4.0).contains(&y));
                assert!(
                    count >= 8,
                    "{:?}: {count} below row {top} at tick {tick}",
                    params.solver
                );
            }
        }
    }
}
