//! Adding cues at the playhead, and the list in which they are timed and edited.

use egui::{Button, TextEdit, Ui};

use crate::cue::{Cue, HOLD_SECONDS, PACES, USUAL_SIGN_TICKS};
use crate::numbers;
use crate::runner::{Change, MarkGroup, Playback};
use crate::sim::Edit;
use crate::storyboard::ClipSettings;
use crate::ui::commands::action::ClipAction;
use crate::ui::state::client::Client;
use crate::ui::state::filming::add_at_playhead;
use crate::ui::state::hand::{Hand, SignTool};
use crate::ui::tabs::context::TabContext;
use crate::ui::tabs::marks::{mark_row, switch_buttons};
use crate::ui::widgets::buttons::{action_button, button};
use crate::ui::widgets::inputs::{number_box, settled_number, text_box, tick_box, was_entered};
use crate::ui::widgets::text;

const USUAL_RAMP_TICKS: u32 = 6;
/// The Marks tab lists any number.
const MAX_LISTED: usize = 200;

#[derive(Default)]
pub(super) struct CueList {
    new_caption: String,
}

impl CueList {
    pub fn show(&mut self, ui: &mut Ui, settings: &ClipSettings, cx: &mut TabContext<'_>) {
        let snapshot = cx.client.snapshot().clone();
        let tick = snapshot.shown_tick();
        text::section(ui, &format!("Add at tick {}", numbers::count(tick)));
        if tick > settings.last_tick() {
            ui.horizontal(|ui| {
                text::caution(ui, "that is after the clip's end");
                if button(ui, "Go to its start", "Pause at the clip's first tick") {
                    cx.client.play(Playback::PauseAt(settings.first_tick));
                }
            });
        }
        ui.horizontal(|ui| self.caption_box(ui, cx.client));
        ui.horizontal_wrapped(|ui| {
            ui.add_enabled_ui(!cx.filming.is_previewing, |ui| {
                action_button(ui, cx.requests, ClipAction::KeepView)
            });
            for (tool, label) in [(SignTool::Arrow, "Arrow"), (SignTool::Ring, "Ring")] {
                let hand = Hand::Sign(tool);
                if ui
                    .add(Button::new(label).selected(cx.editor.hand == hand))
                    .on_hover_text(hand.hint().unwrap_or_default())
                    .clicked()
                {
                    cx.editor.hand = hand;
                    cx.filming.is_previewing = false;
                }
            }
        });
        ui.horizontal_wrapped(|ui| {
            let pace = |pace| Cue::Pace {
                pace,
                ticks: USUAL_RAMP_TICKS,
            };
            for (label, help, cue) in [
                (
                    "Slow motion",
                    "A quarter of real time from here on",
                    pace(0.25),
                ),
                ("Real time", "Back to the usual pace", pace(1.0)),
                (
                    "Time lapse",
                    "Eight times real time from here on",
                    pace(8.0),
                ),
                (
                    "Hold",
                    "Stay on this tick for a while",
                    Cue::Hold { seconds: 1.5 },
                ),
            ] {
                if button(ui, label, help) {
                    add_at_playhead(cx.client, vec![Edit::Cue(cue)]);
                }
            }
        });
        ui.horizontal_wrapped(|ui| switch_buttons(ui, tick, cx.editor, cx.client));

        let timed = Vec::from_iter(snapshot.time.marks.iter().filter(|mark| !mark.is_drawing));
        if !timed.is_empty() {
            text::section(ui, "In the clip");
        }
        for mark in timed.iter().take(MAX_LISTED) {
            ui.push_id(mark.gesture, |ui| entry(ui, mark, cx.client));
        }
        if timed.len() > MAX_LISTED {
            text::hint(ui, "The Marks tab lists the rest.");
        }
    }

    fn caption_box(&mut self, ui: &mut Ui, client: &mut Client) {
        let field = ui.add(
            TextEdit::singleline(&mut self.new_caption)
                .hint_text("A caption")
                .desired_width(230.0),
        );
        let caption = self.new_caption.trim();
        let add = ui
            .add_enabled(!caption.is_empty(), Button::new("Add"))
            .on_hover_text("Show it from this tick (Enter)");
        if (add.clicked() || was_entered(&field)) && !caption.is_empty() {
            add_at_playhead(
                client,
                vec![Edit::Caption(caption.into(), USUAL_SIGN_TICKS)],
            );
            self.new_caption.clear();
        }
    }
}

/// A mark with all that can be set of it, on a line or two.
fn entry(ui: &mut Ui, mark: &MarkGroup, client: &mut Client) {
    let mut edit = mark.direction.clone();
    ui.horizontal(|ui| {
        if ui.small_button("⏵").on_hover_text("Go to it").clicked() {
            client.play(Playback::PauseAt(mark.tick));
        }
        let name = match &edit {
            Some(Edit::Caption(..)) => "caption",
            Some(Edit::Cue(Cue::Camera { .. })) => "view",
            Some(Edit::Cue(Cue::Pace { .. })) => "pace",
            Some(Edit::Cue(Cue::Hold { .. })) => "hold",
            _ => &mark.description,
        };
        mark_row(ui, mark, name, client);
        match &mut edit {
            Some(Edit::Caption(_, ticks) | Edit::Cue(Cue::Sign { ticks, .. })) => {
                duration(ui, "for ", ticks, "How long it stays")
            }
            Some(Edit::Cue(Cue::Camera { ticks, .. })) => duration(
                ui,
                "over ",
                ticks,
                "How long the camera takes to get there; 0 is a cut",
            ),
            Some(Edit::Cue(Cue::Pace { pace, ticks })) => {
                let field = settled_number(ui, "pace", *pace, |number| {
                    number_box(number, PACES).suffix("×")
                });
                *pace = field.with_help("Times real time").unwrap_or(*pace);
                duration(ui, "in ", ticks, "How long it takes to reach that pace");
            }
            Some(Edit::Cue(Cue::Hold { seconds })) => {
                let field = settled_number(ui, "hold", *seconds, |number| {
                    number_box(number, HOLD_SECONDS).suffix(" s")
                });
                *seconds = field.with_help("Seconds of video").unwrap_or(*seconds);
            }
            _ => {}
        }
    });
    if let Some(Edit::Caption(words, _) | Edit::Cue(Cue::Sign { text: words, .. })) = &mut edit {
        ui.horizontal(|ui| {
            ui.add_space(52.0);
            if let Some(typed) = text_box(ui, words, "Its words", 230.0).with_help("What it says") {
                *words = typed.into();
            }
        });
    }
    if let Some(edit) = edit.filter(|edit| Some(edit) != mark.direction.as_ref()) {
        client.change(Change::ReplaceMark {
            gesture: mark.gesture,
            edit,
        });
    }
}

fn duration(ui: &mut Ui, prefix: &str, ticks: &mut u32, help: &str) {
    if let Some(typed) = tick_box(ui, prefix, (*ticks).into(), " ticks").with_help(help) {
        *ticks = typed.try_into().unwrap_or(u32::MAX);
    }
}
