//! The line along the bottom: rates, the time that each core takes, and work under way.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use egui::{Align, Layout, ProgressBar, RichText, Ui};

use crate::numbers;
use crate::particles;
use crate::runner::Snapshot;
use crate::sim::Timings;
use crate::ui::state::client::Client;
use crate::ui::state::editor::Editor;
use crate::ui::state::jobs::{Job, Jobs, Listing};
use crate::ui::widgets::buttons::discard_future_button;
use crate::ui::widgets::text;

/// After an edit in the past, how long the line says what becomes of the later marks.
const PAST_EDIT_NOTICE: Duration = Duration::from_secs(12);
/// Shorter work is not worth a progress bar.
const JOB_SHOWN_AFTER: Duration = Duration::from_millis(250);
/// With less of a job done than this, a guess at the time left would be wild.
const MIN_SHARE_FOR_ESTIMATE: f32 = 0.02;

#[derive(Default)]
pub(crate) struct StatusLine {
    /// When each frame of the last second began.
    frame_times: VecDeque<Instant>,
    /// The client's count of changes in the last frame.
    changes_seen: u64,
    /// When the user last made a change at a tick before the end of the timeline.
    edited_past_at: Option<Instant>,
}

impl StatusLine {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        client: &mut Client,
        jobs: &Jobs,
        editor: &Editor,
        is_preview_playing: bool,
    ) {
        let snapshot = client.snapshot().clone();
        self.count_frame();
        self.watch_for_past_edits(client);
        ui.horizontal(|ui| {
            let pace = if is_preview_playing {
                "playing the preview".to_owned()
            } else {
                pace(&snapshot)
            };
            ui.label(RichText::new(pace).small().strong()).on_hover_text(
                "Ticks a second. When the simulation cannot keep up this drops, and the physics \
                 stays the same",
            );
            text::hint(ui, format!("{} FPS", self.frame_times.len()))
                .on_hover_text("Frames drawn in the last second");
            ui.separator();
            // There is room for one of these three at a time.
            if show_jobs(ui, jobs) || self.show_past_edit(ui, client) {
                return;
            }
            match editor.hand.hint() {
                Some(hint) => _ = ui.small(hint),
                None => {
                    show_costs(ui, &snapshot);
                    show_counts(ui, &snapshot);
                }
            }
            if let Some(tile) = editor.hovered_tile() {
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    ui.small(tile.to_string());
                });
            }
        });
    }

    fn count_frame(&mut self) {
        let now = Instant::now();
        self.frame_times.push_back(now);
        self.frame_times
            .retain(|&began| now - began < Duration::from_secs(1));
    }

    fn watch_for_past_edits(&mut self, client: &Client) {
        let snapshot = client.snapshot();
        if self.changes_seen != client.changes_sent() && snapshot.tick < snapshot.time.end {
            self.edited_past_at = Some(Instant::now());
        }
        self.changes_seen = client.changes_sent();
    }

    /// Returns whether there was anything to show.
    fn show_past_edit(&self, ui: &mut Ui, client: &mut Client) -> bool {
        if self
            .edited_past_at
            .is_none_or(|when| when.elapsed() >= PAST_EDIT_NOTICE)
        {
            return false;
        }
        let snapshot = client.snapshot();
        let marks = snapshot.time.marks.iter();
        let later = marks
            .filter(|mark| mark.tick > snapshot.tick && mark.is_drawing)
            .count();
        if later == 0 {
            return false;
        }
        let notice = format!(
            "edited in the past: the {later} later marks still play, and any that no longer fits \
             is skipped"
        );
        text::caution(ui, &notice);
        discard_future_button(ui, client);
        true
    }
}

fn pace(snapshot: &Snapshot) -> String {
    match snapshot.time.seeking {
        Some(tick) => format!("replaying to tick {}", numbers::count(tick)),
        None if snapshot.time.paused => "paused".to_owned(),
        None if snapshot.load.ups == 0.0 => "running".to_owned(),
        None => format!("{:.0} UPS", snapshot.load.ups),
    }
}

/// Returns whether there was anything to show.
fn show_jobs(ui: &mut Ui, jobs: &Jobs) -> bool {
    let mut any_shown = false;
    for job in jobs.running() {
        let (Listing::Shown(title) | Listing::Cancellable(title)) = job.listing else {
            continue;
        };
        ui.ctx().request_repaint_after(JOB_SHOWN_AFTER);
        if job.started.elapsed() >= JOB_SHOWN_AFTER {
            show_job(ui, title, job);
            any_shown = true;
        }
    }
    any_shown
}

fn show_job(ui: &mut Ui, title: &str, job: &Job) {
    let elapsed = job.started.elapsed();
    let share = job.progress.share();
    let label = if share > MIN_SHARE_FOR_ESTIMATE {
        let left_s = elapsed.as_secs_f32() * (1.0 - share) / share;
        format!("{title}, {:.0} s left", left_s.ceil())
    } else {
        format!("{title}, {} s so far", elapsed.as_secs())
    };
    ui.add(
        ProgressBar::new(share)
            .desired_width(280.0)
            .desired_height(16.0)
            .text(label),
    );
    if matches!(job.listing, Listing::Cancellable(_)) {
        let cancel = ui
            .small_button("Cancel")
            .on_hover_text("Stop, and change nothing");
        if cancel.clicked() {
            job.progress.cancel();
        }
    }
}

fn show_costs(ui: &mut Ui, snapshot: &Snapshot) {
    let load = &snapshot.load;
    text::hint(ui, format!("{:.2} ms a tick", load.mean.total_ms())).on_hover_ui(|ui| {
        for (index, core) in Timings::CORES.iter().enumerate() {
            ui.label(format!(
                "{core}: {:.2} ms, and {:.2} ms at worst of late",
                load.mean.0[index], load.worst.0[index]
            ));
        }
    });
}

fn show_counts(ui: &mut Ui, snapshot: &Snapshot) {
    let load = &snapshot.load;
    show_count(ui, snapshot.world.len(), "entity", "entities");
    show_count(ui, load.boxes, "box", "boxes");
    show_count(ui, load.combat.biters, "biter", "biters");
    show_count(ui, load.particles.live, "particle", "particles");
    if load.combat.through > 0 {
        text::hint(
            ui,
            format!("{} through", numbers::count(load.combat.through)),
        )
        .on_hover_text("Biters that reached a goal, in this pane");
    }
    if load.particles.dropped_at_limit > 0 {
        let limit = numbers::count(particles::LIMIT as u64);
        text::caution(
            ui,
            &format!("at the limit of {limit} particles: the oldest go"),
        );
    }
}

fn show_count(ui: &mut Ui, count: usize, singular: &str, plural: &str) {
    if count > 0 {
        let noun = if count == 1 { singular } else { plural };
        text::hint(ui, format!("{} {noun}", numbers::count(count as u64)));
    }
}
