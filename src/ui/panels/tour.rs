//! A strip of prompts over the opening scene, each of which is ticked off once the user has done what it says.

use egui::{Align, Layout, Panel, RichText, Ui};

use crate::runner::Snapshot;
use crate::tuning::pipes::Solver;
use crate::tuning::{Setting, fluid};
use crate::ui::state::client::{Client, SceneId};
use crate::ui::state::editor::Editor;
use crate::ui::state::hand::Hand;
use crate::ui::state::preferences::PreferenceStore;
use crate::ui::theme;

struct Prompt {
    text: &'static str,
    /// Whether the user has done it, given the scene as it opened and as it is now.
    is_done: fn(&Milestone, &Milestone) -> bool,
}

const PROMPTS: [Prompt; 4] = [
    Prompt {
        text: "Paste a build from Factorio: Ctrl+V",
        is_done: |_, now| now.is_pasting,
    },
    Prompt {
        text: "Press 1 and drag a pipe",
        is_done: |start, now| now.entities > start.entities,
    },
    Prompt {
        text: "Drag Friction",
        is_done: |start, now| now.frictions != start.frictions,
    },
    Prompt {
        text: "Pick legacy: one arm starves",
        is_done: |_, now| now.solver.depends_on_build_order(),
    },
];

/// The few facts about a scene that the prompts are about.
#[derive(Clone)]
struct Milestone {
    entities: usize,
    frictions: Vec<Setting>,
    solver: Solver,
    is_pasting: bool,
}

impl Milestone {
    fn of(snapshot: &Snapshot, editor: &Editor) -> Self {
        let key_ending = fluid::FRICTION.key_for("");
        let settings = snapshot.tuning.settings();
        Self {
            is_pasting: matches!(editor.hand, Hand::Paste(_)),
            entities: snapshot.world.len(),
            frictions: settings
                .filter(|setting| setting.key.ends_with(&key_ending))
                .collect(),
            solver: snapshot.tuning.chosen::<Solver>(),
        }
    }
}

pub(crate) struct Tour {
    /// The tour ends if another scene is opened.
    scene_id: SceneId,
    /// It is `None` until the first snapshot of the scene has come.
    start: Option<Milestone>,
    done: [bool; PROMPTS.len()],
}

impl Tour {
    pub fn new(scene_id: SceneId) -> Self {
        Self {
            scene_id,
            start: None,
            done: Default::default(),
        }
    }

    /// Returns whether the tour is still going.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        client: &Client,
        editor: &Editor,
        preferences: &mut PreferenceStore,
    ) -> bool {
        if client.scene_id() != self.scene_id {
            return false;
        }
        let now = Milestone::of(client.snapshot(), editor);
        if now.entities > 0 {
            let start = self.start.get_or_insert_with(|| now.clone());
            for (done, prompt) in self.done.iter_mut().zip(&PROMPTS) {
                *done |= (prompt.is_done)(start, &now);
            }
        }
        let mut is_over = self.done.iter().all(|&done| done);
        Panel::top("tour").resizable(false).show(ui, |ui| {
            ui.horizontal_wrapped(|ui| {
                for (index, (prompt, done)) in PROMPTS.iter().zip(self.done).enumerate() {
                    let sign = if done {
                        "✔".to_owned()
                    } else {
                        (index + 1).to_string()
                    };
                    ui.label(RichText::new(sign).color(theme::ACCENT).strong());
                    ui.label(if done {
                        RichText::new(prompt.text).weak()
                    } else {
                        RichText::new(prompt.text)
                    });
                    ui.add_space(10.0);
                }
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    is_over |= ui
                        .small_button("Hide")
                        .on_hover_text("Do not show these again")
                        .clicked();
                });
            });
        });
        if is_over {
            preferences.update(|preferences| preferences.tour_done = true);
        }
        !is_over
    }
}
