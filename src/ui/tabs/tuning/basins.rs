//! How basins are drawn, the constants of their solver, and the work that it is doing.

use egui::Ui;

use crate::numbers;
use crate::runner::BasinLoad;
use crate::sim::frame::BasinShading;
use crate::tuning::Constant;
use crate::tuning::basin::{self, BasinSolver};
use crate::ui::state::client::Client;
use crate::ui::state::tuner::Tuner;
use crate::ui::state::view::View;
use crate::ui::widgets::constants::scene_constants;
use crate::ui::widgets::text;

const MAX_BASINS_LISTED: usize = 6;

pub(super) fn show(ui: &mut Ui, client: &mut Client, tuner: &mut Tuner, view: &mut View) {
    ui.horizontal(|ui| {
        let mut option = |shading: BasinShading, label: &str, help: &str| {
            ui.selectable_value(&mut view.basin_shading, shading, label)
                .on_hover_text(help);
        };
        option(BasinShading::Liquid, "Liquid", "A continuous surface");
        option(BasinShading::Particles, "Particles", "Every particle");
        option(BasinShading::Pressure, "Pressure", "Colour by pressure");
        option(BasinShading::Velocity, "Velocity", "Colour by speed");
    });

    let solver = client.snapshot().tuning.chosen::<BasinSolver>();
    scene_constants(
        ui,
        client,
        tuner,
        &[&basin::SOLVER, &basin::GRAVITY, &basin::VISCOSITY],
    );
    let of_solver: &[&Constant] = match solver {
        BasinSolver::Grid => &[
            &basin::PRESSURE_SOLVER,
            &basin::OMEGA,
            &basin::TOLERANCE,
            &basin::MAX_ITERATIONS,
            &basin::MAX_SUBSTEPS,
        ],
        BasinSolver::Particles => &[&basin::STIFFNESS, &basin::REST_DENSITY, &basin::RADIUS],
    };
    scene_constants(ui, client, tuner, of_solver);

    let load = &client.snapshot().load;
    for basin in load.basins.iter().take(MAX_BASINS_LISTED) {
        text::hint(ui, describe(basin, solver));
    }
    text::hint(ui, format!("{:.2} ms a tick", load.mean.basins_ms()));
}

fn describe(basin: &BasinLoad, solver: BasinSolver) -> String {
    let stats = &basin.stats;
    let pressure = match solver {
        BasinSolver::Grid => {
            let residual_percent = stats.residual * 100.0;
            format!(
                ", iterations {}, residual {residual_percent:.4}%",
                stats.iterations
            )
        }
        BasinSolver::Particles => String::new(),
    };
    let particles = numbers::count(basin.particles.into());
    format!(
        "{}: {particles} particles, substeps {}{pressure}, limited {}",
        basin.at, stats.substeps, stats.limited
    )
}
