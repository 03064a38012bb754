//! The panel under the map: the transport buttons and the timeline.

use egui::{Align, Button, ComboBox, DragValue, Layout, Ui};

use super::timeline::TimelineStrip;
use crate::runner::{Playback, SPEEDS, Snapshot, TickRange};
use crate::ui::commands::action::{Action, TimeAction};
use crate::ui::commands::request::Requests;
use crate::ui::state::client::Client;
use crate::ui::state::filming::Filming;

const ROW_HEIGHT: f32 = 20.0;
/// How far past the end of the run a typed tick may lie, which is about two days of game time.
const MAX_SEEK_AHEAD_TICKS: u64 = 10_000_000;

#[derive(Default)]
pub(crate) struct TimeBar {
    timeline: TimelineStrip,
}

impl TimeBar {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        client: &mut Client,
        filming: &mut Filming,
        requests: &mut Requests,
    ) {
        let snapshot = client.snapshot().clone();
        ui.horizontal(|ui| {
            transport_buttons(ui, snapshot.time.paused && !filming.is_playing(), requests);
            speed_list(ui, snapshot.time.speed, client);
            tick_box(ui, &snapshot, client);
            // From right to left, so that the timeline gets all the room that is left.
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                loop_button(ui, &snapshot, client);
                let clip = filming.clip.as_ref().and_then(|clip| clip.as_ref().ok());
                let clip_ticks = clip.and_then(|clip| {
                    TickRange::between(clip.settings.first_tick, clip.settings.last_tick())
                });
                if self
                    .timeline
                    .show(ui, client, clip_ticks)
                    .is_pointer_button_down_on()
                {
                    filming.pause();
                }
            });
        });
    }
}

fn transport_buttons(ui: &mut Ui, paused: bool, requests: &mut Requests) {
    for (symbol, action) in [
        ("⏮", TimeAction::Restart),
        ("−1", TimeAction::StepBack),
        (if paused { "▶" } else { "⏸" }, TimeAction::Pause),
        ("+1", TimeAction::Step),
    ] {
        let help = Action::from(action).tooltip(ui.ctx());
        if ui
            .add_sized([28.0, ROW_HEIGHT], Button::new(symbol))
            .on_hover_text(help)
            .clicked()
        {
            requests.perform(action);
        }
    }
}

fn speed_list(ui: &mut Ui, current: f64, client: &mut Client) {
    let list = ComboBox::from_id_salt("speed")
        .selected_text(speed_label(current))
        .width(58.0)
        .height(400.0)
        .show_ui(ui, |ui| {
            let mut speed = *SPEEDS.end();
            while SPEEDS.contains(&speed) {
                if ui
                    .selectable_label(speed == current, speed_label(speed))
                    .clicked()
                {
                    client.play(Playback::SetSpeed(speed));
                }
                speed /= 2.0;
            }
        });
    list.response.on_hover_text("Times real time ([ and ])");
}

fn speed_label(speed: f64) -> String {
    if speed < 1.0 {
        format!("1/{}×", (1.0 / speed).round())
    } else {
        format!("{speed}×")
    }
}

fn tick_box(ui: &mut Ui, snapshot: &Snapshot, client: &mut Client) {
    let mut tick = snapshot.shown_tick();
    let field = DragValue::new(&mut tick)
        .prefix("tick ")
        .range(0..=snapshot.time.end + MAX_SEEK_AHEAD_TICKS)
        .update_while_editing(false);
    let field = ui
        .add_sized([84.0, ROW_HEIGHT], field)
        .on_hover_text("Click to type a tick to pause at; 60 are a second");
    field.widget_info(|| {
        egui::WidgetInfo::labeled(egui::accesskit::Role::SpinButton, true, "Playhead")
    });
    if field.changed() {
        client.play(Playback::PauseAt(tick));
    }
}

fn loop_button(ui: &mut Ui, snapshot: &Snapshot, client: &mut Client) {
    let is_looping = snapshot.time.looped.is_some();
    let help =
        "Play from the start to here over and over. Shift-drag on the timeline to loop any range";
    if ui
        .add(Button::new("Loop").selected(is_looping))
        .on_hover_text(help)
        .clicked()
    {
        let so_far = TickRange::between(snapshot.time.start, snapshot.tick);
        client.play(Playback::SetLoop(if is_looping { None } else { so_far }));
    }
}
