//! The timeline strip. Its upper half holds the marks, and its lower half always scrubs.

use egui::{
    Align2, Color32, FontId, Painter, PointerButton, Pos2, Rect, Response, Sense, Shape, Stroke,
    StrokeKind, Ui, pos2, vec2,
};

use crate::numbers;
use crate::runner::{Change, MarkGroup, Playback, Snapshot, TickRange, TimeView};
use crate::sim::TICKS_PER_S;
use crate::timeline::Gesture;
use crate::ui::state::client::Client;
use crate::ui::theme;
use crate::ui::widgets::buttons::{button, discard_future_button};

const HEIGHT: f32 = 24.0;
/// The strip covers whole multiples of this, so that it does not slide under the pointer.
const SPAN_STEP_TICKS: u64 = 600;
/// How near the pointer must be to a mark to take hold of it, in points.
const MARK_REACH: f32 = 5.0;
const RUN_COLOUR: Color32 = Color32::from_rgb(48, 56, 70);

const CUE_COLOUR: Color32 = Color32::from_rgb(214, 140, 240);

#[derive(Default)]
pub(super) struct TimelineStrip {
    drag: Option<Drag>,
    /// The mark that the context menu was opened on.
    menu_mark: Option<Gesture>,
}

#[derive(Clone, Copy)]
enum Drag {
    /// Playback pauses while the user scrubs, and then carries on if it was running.
    Scrub {
        was_paused: bool,
        last_sent: Option<u64>,
    },
    Mark(Gesture),
    Loop {
        from_tick: u64,
    },
}

impl TimelineStrip {
    /// `clip` is the range that would be recorded, while that is being worked on.
    pub fn show(&mut self, ui: &mut Ui, client: &mut Client, clip: Option<TickRange>) -> Response {
        let snapshot = client.snapshot().clone();
        let size = vec2(ui.available_width(), HEIGHT);
        let (rect, response) = ui.allocate_exact_size(size, Sense::click_and_drag());
        let scale = Scale::new(rect, &snapshot.time, clip);
        let pointer = response.interact_pointer_pos().or(response.hover_pos());

        if response.drag_started_by(PointerButton::Primary) {
            self.begin_drag(ui, &scale);
        }
        if let Some(point) = pointer {
            self.follow_pointer(&response, &scale, point, client);
        }
        if !response.dragged() {
            self.drag = None;
        }

        let painter = ui.painter_at(rect);
        paint_track(&painter, &scale, &snapshot, ui.visuals().selection.bg_fill);
        if let Some(clip) = clip {
            let band = Rect::from_x_y_ranges(
                scale.x_of(clip.first)..=scale.x_of(clip.last),
                rect.y_range(),
            );
            painter.rect(
                band,
                2.0,
                CUE_COLOUR.gamma_multiply(0.1),
                Stroke::new(1.0, CUE_COLOUR),
                StrokeKind::Inside,
            );
        }
        self.paint_marks(&painter, &scale, snapshot.tick, pointer);
        let playhead = scale.x_of(snapshot.shown_tick());
        painter.vline(playhead, rect.y_range(), Stroke::new(2.0, Color32::WHITE));

        response.context_menu(|ui| self.context_menu(ui, client));
        if let Some(point) = response.hover_pos() {
            return response.on_hover_text_at_pointer(tooltip(&scale, point));
        }
        response
    }

    fn begin_drag(&mut self, ui: &Ui, scale: &Scale<'_>) {
        let Some(origin) = ui.input(|input| input.pointer.press_origin()) else {
            return;
        };
        self.drag = Some(if ui.input(|input| input.modifiers.shift) {
            let from_tick = scale.tick_at(origin.x);
            Drag::Loop { from_tick }
        } else if let Some(mark) = scale.mark_at(origin) {
            Drag::Mark(mark.gesture)
        } else {
            Drag::Scrub {
                was_paused: scale.time.paused,
                last_sent: None,
            }
        });
    }

    fn follow_pointer(
        &mut self,
        strip: &Response,
        scale: &Scale<'_>,
        point: Pos2,
        client: &mut Client,
    ) {
        let tick = scale.tick_at(point.x);
        let is_released = strip.drag_stopped();
        match &mut self.drag {
            Some(Drag::Scrub {
                was_paused,
                last_sent,
            }) => {
                if is_released && !*was_paused {
                    client.play(Playback::RunFrom(tick));
                } else if last_sent.replace(tick) != Some(tick) {
                    client.play(Playback::PauseAt(tick));
                }
            }
            &mut Some(Drag::Mark(gesture)) if is_released => {
                client.change(Change::MoveMark { gesture, tick });
            }
            &mut Some(Drag::Loop { from_tick }) => {
                client.play(Playback::SetLoop(TickRange::between(from_tick, tick)));
            }
            Some(Drag::Mark(_)) | None => {}
        }
        if strip.clicked() {
            let tick = scale.mark_at(point).map_or(tick, |mark| mark.tick);
            client.play(Playback::Seek(tick));
        }
        if strip.secondary_clicked() {
            self.menu_mark = scale.mark_at(point).map(|mark| mark.gesture);
        }
    }

    /// A mark that has played is filled, and one that is still to come is hollow.
    fn paint_marks(&self, painter: &Painter, scale: &Scale<'_>, now: u64, pointer: Option<Pos2>) {
        let top = scale.rect.top();
        let mut last_x = f32::MIN;
        for mark in scale.time.marks.iter() {
            let is_held = matches!(self.drag, Some(Drag::Mark(held)) if held == mark.gesture);
            let mut x = scale.x_of(mark.tick);
            if is_held {
                x = pointer.map_or(x, |point| point.x);
            } else {
                // There can be thousands of marks, so those on the same spot are drawn once.
                let is_hidden = (x - last_x).abs() < 1.0;
                last_x = x.round();
                if is_hidden {
                    continue;
                }
            }
            let corners = vec![
                pos2(x - 3.5, top + 3.0),
                pos2(x + 3.5, top + 3.0),
                pos2(x, top + 10.0),
            ];
            let colour = match mark.direction {
                Some(_) => CUE_COLOUR,
                None if mark.is_drawing => theme::DIM,
                None => theme::AMBER,
            };
            let fill = if mark.tick <= now {
                colour
            } else {
                Color32::TRANSPARENT
            };
            painter.add(Shape::convex_polygon(
                corners,
                fill,
                Stroke::new(1.0, colour),
            ));
        }
    }

    fn context_menu(&self, ui: &mut Ui, client: &mut Client) {
        if let Some(gesture) = self.menu_mark
            && button(
                ui,
                "Delete this mark",
                "Replay as if it had never been made",
            )
        {
            client.change(Change::DeleteMark(gesture));
        }
        discard_future_button(ui, client);
    }
}

/// Converts between ticks and places on the strip.
struct Scale<'a> {
    time: &'a TimeView,
    rect: Rect,
    /// The part of the strip that ticks lie in, which leaves room for a mark at either end.
    track: Rect,
    span_ticks: u64,
}

impl<'a> Scale<'a> {
    fn new(rect: Rect, time: &'a TimeView, clip: Option<TickRange>) -> Self {
        let last_tick = time
            .marks
            .iter()
            .map(|mark| mark.tick)
            .chain(clip.map(|clip| clip.last))
            .fold(time.end, u64::max);
        Self {
            time,
            rect,
            track: rect.shrink2(vec2(6.0, 0.0)),
            span_ticks: ((last_tick - time.start) / SPAN_STEP_TICKS + 1) * SPAN_STEP_TICKS,
        }
    }

    fn x_of(&self, tick: u64) -> f32 {
        let share = tick.saturating_sub(self.time.start) as f64 / self.span_ticks as f64;
        self.track.left() + self.track.width() * share as f32
    }

    fn tick_at(&self, x: f32) -> u64 {
        let share = ((x - self.track.left()) / self.track.width()).clamp(0.0, 1.0);
        self.time.start + (f64::from(share) * self.span_ticks as f64).round() as u64
    }

    fn mark_at(&self, point: Pos2) -> Option<&'a MarkGroup> {
        if point.y >= self.rect.center().y {
            return None;
        }
        let distance = |mark: &MarkGroup| (self.x_of(mark.tick) - point.x).abs();
        let marks = self.time.marks.iter();
        marks
            .filter(|mark| distance(mark) <= MARK_REACH)
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    /// The lower half of the strip between two ticks.
    fn band(&self, first: u64, last: u64) -> Rect {
        Rect::from_min_max(
            pos2(self.x_of(first), self.rect.center().y + 1.0),
            pos2(self.x_of(last), self.rect.bottom() - 3.0),
        )
    }
}

fn paint_track(painter: &Painter, scale: &Scale<'_>, snapshot: &Snapshot, played: Color32) {
    let time = &snapshot.time;
    painter.rect_filled(scale.rect, 4.0, theme::WELL);
    painter.rect_filled(scale.band(time.start, time.end), 2.0, RUN_COLOUR);
    painter.rect_filled(scale.band(time.start, snapshot.tick), 2.0, played);
    if let Some(looped) = time.looped {
        let band = scale.band(looped.first, looped.last).expand(1.5);
        painter.rect_stroke(
            band,
            2.0,
            Stroke::new(1.5, theme::AMBER),
            StrokeKind::Middle,
        );
    }
    let end_s = (time.start + scale.span_ticks) / TICKS_PER_S as u64;
    painter.text(
        scale.rect.right_bottom() - vec2(4.0, 1.0),
        Align2::RIGHT_BOTTOM,
        format!("{end_s} s"),
        FontId::proportional(10.0),
        theme::DIM,
    );
}

fn tooltip(scale: &Scale<'_>, point: Pos2) -> String {
    match scale.mark_at(point) {
        Some(mark) => format!(
            "Tick {}: {}\nDrag to move it, right-click to delete it",
            numbers::count(mark.tick),
            mark.description
        ),
        None => format!(
            "Tick {}\nDrag to scrub, Shift-drag to loop",
            numbers::count(scale.tick_at(point.x))
        ),
    }
}
