//! The constants of each kind of burst, and the counts of particles and biters.

use egui::Ui;

use crate::numbers;
use crate::runner::Snapshot;
use crate::sim::Timings;
use crate::storyboard::Part;
use crate::tuning::explosions::{self, BITER, DEBRIS, GRENADE, NUKE, SPAWNER, SPRAY};
use crate::ui::state::client::Client;
use crate::ui::state::tuner::Tuner;
use crate::ui::state::view::View;
use crate::ui::widgets::constants::scene_constants;
use crate::ui::widgets::inputs::choice;
use crate::ui::widgets::inputs::part_checkbox;
use crate::ui::widgets::text;

#[derive(Default)]
pub(super) struct CombatSection {
    /// The index of the kind of burst that the sliders tune.
    burst_index: usize,
}

impl CombatSection {
    pub fn show(&mut self, ui: &mut Ui, client: &mut Client, tuner: &mut Tuner, view: &mut View) {
        let bursts = [
            ("biter", &BITER),
            ("spawner", &SPAWNER),
            ("grenade", &GRENADE),
            ("nuke", &NUKE),
            ("debris", &DEBRIS),
            ("spray", &SPRAY),
        ];
        let (name, burst) = bursts[self.burst_index];
        let options = bursts
            .iter()
            .map(|(name, _)| (*name).to_owned())
            .enumerate();
        ui.horizontal(|ui| {
            let label = ui.label("Explosion");
            let mut list = choice(ui, "explosion", name, options);
            list.response = list.response.labelled_by(label.id);
            if let Some(picked) = list.with_help("The kind of explosion that the sliders tune") {
                self.burst_index = picked;
            }
        });
        scene_constants(
            ui,
            client,
            tuner,
            &[burst.count, burst.speed, burst.gravity, burst.life],
        );
        scene_constants(
            ui,
            client,
            tuner,
            &[&explosions::BREAK_PIPES, &explosions::SEED],
        );
        part_checkbox(
            ui,
            &mut view.overlay.parts,
            Part::Chunks,
            "Show particle chunks",
        )
        .on_hover_text("Outline the 32×32-tile chunks in use, with their counts");
        for line in statistics(client.snapshot()) {
            text::hint(ui, line);
        }
    }
}

fn statistics(snapshot: &Snapshot) -> [String; 4] {
    let count = |count: usize| numbers::count(count as u64);
    let combat = &snapshot.load.combat;
    let particles = &snapshot.load.particles;
    let entities = snapshot.world.len() + combat.biters + combat.fires + combat.projectiles;
    let worst_costs: Vec<String> = (Timings::CORES.iter().zip(snapshot.load.worst.0))
        .map(|(core, cost_ms)| format!("{core} {cost_ms:.2} ms"))
        .collect();
    [
        format!(
            "{} entities, among them {} biters, {} fires, {} projectiles",
            count(entities),
            count(combat.biters),
            count(combat.fires),
            count(combat.projectiles)
        ),
        format!(
            "{} particles, {} in flight, in {} chunks",
            count(particles.live),
            count(particles.flying),
            count(particles.chunks_in_use)
        ),
        format!(
            "{} biters killed, {} through",
            numbers::count(combat.killed),
            numbers::count(combat.through)
        ),
        format!("Worst recent tick: {}", worst_costs.join(", ")),
    ]
}
