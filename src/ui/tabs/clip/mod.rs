//! The Clip tab: the range and shape of the scene's clip, its cues, its preview and its recording.

mod cues;
mod picture;

use egui::{Button, CollapsingHeader, ScrollArea, Ui};
use strum::VariantArray;

use super::context::TabContext;
use crate::numbers;
use crate::phrases::capitalised;
use crate::runner::{Change, Playback};
use crate::storyboard::{ClipSettings, Shape};
use crate::ui::commands::action::{Action, ClipAction, TimeAction};
use crate::ui::commands::request::{FileRequest, Recording};
use crate::ui::state::filming;
use crate::ui::widgets::buttons::{action_button, button, main_button};
use crate::ui::widgets::inputs::{choice, tick_box};
use crate::ui::widgets::text;
use crate::video::{Format, Framing};

/// Each with its label and its extension. A folder has none.
const FORMATS: [(Format, &str, Option<&str>); 4] = [
    (Format::Mp4, "MP4", Some("mp4")),
    (Format::Gif, "GIF", Some("gif")),
    (Format::Png, "Last frame", Some("png")),
    (Format::Folder, "All frames", None),
];

#[derive(Default)]
pub(super) struct ClipTab {
    /// An index into [`FORMATS`].
    format: usize,
    cues: cues::CueList,
}

impl ClipTab {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut TabContext<'_>) {
        let snapshot = cx.client.snapshot().clone();
        let before = filming::settings(&snapshot, cx.view);
        let mut settings = before.clone();
        ui.horizontal(|ui| shape_buttons(ui, &mut settings, cx));
        ui.horizontal(|ui| range(ui, &mut settings, snapshot.shown_tick()));
        let is_recorded = ui
            .horizontal(|ui| self.record_button(ui, &settings, cx))
            .inner;
        ui.separator();
        ScrollArea::both().auto_shrink(false).show(ui, |ui| {
            if snapshot.time.start > 0 {
                text::hint(ui, "This scene was saved as it ran, and its clip starts there. Restart it to start with empty pipes.");
                action_button(ui, cx.requests, TimeAction::Restart);
            }
            self.cues.show(ui, &settings, cx);
            CollapsingHeader::new("Picture").show_unindented(ui, |ui| {
                picture::show(ui, &mut settings, cx.client);
                replay_checkbox(ui, &mut settings, cx); });
if snapshot.clip.is_some() && button(ui, "Forget these settings", "With no clip and no cues, Save keeps the exact moment again") {
cx.client.change(Change::SetClip(None));
}
        });
        // A suggestion becomes the scene's own once it is changed or recorded.
        if settings != before || (is_recorded && snapshot.clip.is_none()) {
            match settings.check() {
                Ok(()) => cx.client.change(Change::SetClip(Some(settings))),
                Err(why) => cx.toasts.warning(why),
            }
        }
    }

    /// Returns whether it was clicked.
    fn record_button(
        &mut self,
        ui: &mut Ui,
        settings: &ClipSettings,
        cx: &mut TabContext<'_>,
    ) -> bool {
        let seconds = match &cx.filming.clip {
            Some(Err(why)) => {
                text::caution(ui, why);
                return false;
            }
            Some(Ok(clip)) => clip.timing.seconds(),
            None => 0.0,
        };
        let is_clicked = main_button(
            ui,
            "Record…",
            "Choose a file and render the clip; the window stays usable",
        );
        let (format, label, extension) = FORMATS[self.format];
        let options = FORMATS
            .iter()
            .enumerate()
            .map(|(index, (_, label, _))| (index, label.to_string()));
        self.format = choice(ui, "format", label, options)
            .with_help("All frames is a folder of numbered PNG files")
            .unwrap_or(self.format);
        text::hint(
            ui,
            format!(
                "{seconds:.1} s, {} fps",
                numbers::count(format.fps(settings.fps).into())
            ),
        );
        if is_clicked {
            let recording = Recording {
                query: filming::query(cx.client.snapshot()),
                settings: settings.clone(),
                framing: Framing::Build,
                probe_colours: cx.view.map_overlay.colours.clone(),
            };
            cx.requests.file(FileRequest::Record {
                recording,
                extension,
            });
        }
        is_clicked
    }
}

fn shape_buttons(ui: &mut Ui, settings: &mut ClipSettings, cx: &mut TabContext<'_>) {
    for &shape in Shape::VARIANTS {
        // A size that was typed keeps its shorter side.
        let short_side = settings.size[0].min(settings.size[1]);
        let [width, height] = shape
            .size()
            .map(|side| side * short_side / shape.size()[0].min(shape.size()[1]));
        let help = if shape == Shape::Upright {
            ", with larger text that is clear of a phone's controls"
        } else {
            ""
        };
        ui.selectable_value(
            &mut settings.size,
            [width, height],
            capitalised(shape.name()),
        )
        .on_hover_text(format!("{width}×{height}{help}"));
    }
    ui.separator();
    let preview = Action::from(ClipAction::Preview);
    if ui
        .add(Button::new(preview.label()).selected(cx.filming.is_previewing))
        .on_hover_text(preview.tooltip(ui.ctx()))
        .clicked()
    {
        cx.requests.perform(preview);
    }
}

fn range(ui: &mut Ui, settings: &mut ClipSettings, playhead: u64) {
    let mut first = tick_box(ui, "from ", settings.first_tick, "")
        .with_help("The tick that the clip starts at; 60 are a second");
    if button(ui, "Start here", "Start the clip at the playhead") {
        first = Some(playhead);
    }
    let mut last = tick_box(ui, "to ", settings.last_tick(), "")
        .with_help("The tick that it ends at, which may lie ahead of the run");
    if button(ui, "End here", "End the clip at the playhead") {
        last = Some(playhead);
    }
    // An end that is moved past the other takes that along.
    match (first, last) {
        (Some(first), _) => {
            settings.ticks = settings
                .last_tick()
                .checked_sub(first)
                .filter(|&ticks| ticks > 0)
                .unwrap_or(settings.ticks);
            settings.first_tick = first;
        }
        (None, Some(last)) => {
            settings.first_tick = settings.first_tick.min(last);
            settings.ticks = last - settings.first_tick;
        }
        (None, None) => {}
    }
}

fn replay_checkbox(ui: &mut Ui, settings: &mut ClipSettings, cx: &mut TabContext<'_>) {
    let checkbox = ui.checkbox(&mut settings.shows_drawing, "Show it being drawn");
    if checkbox
        .on_hover_text("Replay your drawing in the clip, and do not start with the build in place")
        .changed()
    {
        cx.client.play(if settings.shows_drawing {
            Playback::ReplayDrawing
        } else {
            Playback::Restart
        });
    }
}
