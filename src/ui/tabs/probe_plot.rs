//! The Plot tab: what the probes have read over the whole run, with a key that reads them under the cursor.

use std::collections::BTreeSet;
use std::sync::Arc;

use egui::accesskit::Role;
use egui::{
    Align2, Color32, FontId, Frame, Panel, ScrollArea, Sense, Stroke, Ui, WidgetInfo, vec2,
};
use egui_plot::PlotResponse;

use super::context::TabContext;
use crate::numbers;
use crate::overlay::chart::{SAMPLE_WIDTH, paint_sample};
use crate::overlay::plot::{MAX_KEY_CHARS, PANE_STYLES, ProbePlot, TimeUnit, format_value};
use crate::phrases::shortened;
use crate::runner::{Playback, Query, Snapshot, TickRange};
use crate::sim::frame::Quantity;
use crate::storage::Cell;
use crate::traces::Trace;
use crate::ui::commands::request::{CsvTable, FileRequest, Requests};
use crate::ui::state::jobs::{Listing, Tasks};
use crate::ui::theme;
use crate::ui::widgets::buttons::button;
use crate::ui::widgets::text;

const KEY_WIDTH: f32 = 236.0;
const KEY_ROW_HEIGHT: f32 = 16.0;
/// The whole run is shown over at least this long, and the plot zooms in no further than the second.
const MIN_WHOLE_TICKS: u64 = 120;
const MIN_ZOOMED_TICKS: f64 = 8.0;
const ZOOM_PER_POINT: f64 = 0.004;

#[derive(Default)]
pub(super) struct PlotTab {
    /// The first and last tick that the user has zoomed to. With `None` the plot follows the whole run.
    zoomed: Option<[f64; 2]>,
    /// The label and the pane of each line that is hidden.
    hidden: BTreeSet<(Arc<str>, usize)>,
    /// The tick that the pointer was on in the last frame.
    cursor: Option<f64>,
    tables: Tasks<CsvTable>,
}

impl PlotTab {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut TabContext<'_>) {
        let snapshot = cx.client.snapshot().clone();
        let time = &snapshot.time;
        let whole =
            [time.start, time.end.max(time.start + MIN_WHOLE_TICKS)].map(|tick| tick as f64);
        cx.view.plotted_ticks = Some(match self.zoomed {
            Some([first, last]) => TickRange {
                first: first as u64,
                last: last as u64 + 2,
            },
            None => TickRange {
                first: 0,
                last: u64::MAX,
            },
        });
        let shown = Vec::from_iter(
            snapshot
                .traces
                .iter()
                .filter(|trace| !self.is_hidden(trace)),
        );
        let marks = time
            .marks
            .iter()
            .filter(|mark| mark.direction.is_none() && mark.tick > time.start);
        let colours = cx.view.map_overlay.colours.clone();
        let plot = ProbePlot {
            traces: &shown,
            colours: &colours,
            quantity: cx.view.plot,
            ticks: self.zoomed.unwrap_or(whole),
            unit: TimeUnit::Ticks,
            marks: &Vec::from_iter(marks.map(|mark| (mark.tick, mark.description.clone()))),
            now: snapshot.tick as f64,
            has_fixed_widths: false,
        };
        Panel::right("key")
            .frame(Frame::NONE)
            .show_separator_line(false)
            .resizable(false)
            .exact_size(KEY_WIDTH)
            .show(ui, |ui| {
                ui.horizontal(|ui| self.buttons(ui, &snapshot, cx));
                self.key(ui, &plot, &snapshot);
            });
        let shown = plot.show(ui);
        self.follow_pointer(ui, &shown, plot.ticks, whole);
        if let Some(tick) = self.cursor.filter(|_| shown.response.clicked()) {
            cx.client.play(Playback::PauseAt(tick.round() as u64));
        }
    }

    /// Asks where to save each table that is ready.
    pub fn poll(&mut self, requests: &mut Requests) {
        for table in self.tables.take_results() {
            requests.file(FileRequest::SaveCsv {
                subject: "probes",
                table,
            });
        }
    }

    fn is_hidden(&self, trace: &Trace) -> bool {
        self.hidden.contains(&(trace.label.clone(), trace.pane))
    }

    fn buttons(&mut self, ui: &mut Ui, snapshot: &Snapshot, cx: &mut TabContext<'_>) {
        ui.selectable_value(&mut cx.view.plot, Quantity::Flow, "Flow")
            .on_hover_text("Plot each probe's flow, in units a second");
        ui.selectable_value(&mut cx.view.plot, Quantity::Amount, "Amount")
            .on_hover_text("Plot what each probe holds, in units");
        if button(ui, "CSV…", "Save these numbers for a spreadsheet") {
            let traces = cx.client.ask(Query::Traces);
            let titles = Vec::from_iter(snapshot.panes.iter().map(|pane| pane.heading.clone()));
            self.tables.add(
                cx.jobs
                    .spawn(Listing::Hidden, move |_| table(&traces.wait(), &titles)),
            );
        }
        if self.zoomed.is_some() && button(ui, "All", "Show the whole run again") {
            self.zoomed = None;
        }
    }

    /// A row for each line, with its value under the cursor or else at the playhead. A click hides or shows the line.
    fn key(&mut self, ui: &mut Ui, plot: &ProbePlot<'_>, snapshot: &Snapshot) {
        let tick = self.cursor.unwrap_or(plot.now);
        text::hint(ui, format!("At tick {}", numbers::count(tick.round() as u64)))
            .on_hover_text("Over the plot: the wheel zooms, a drag pans and a click goes there. Here, a click hides or shows a line");
        ui.spacing_mut().item_spacing.y = 0.0;
        ScrollArea::vertical()
            .auto_shrink(false)
            .min_scrolled_height(0.0)
            .show_rows(ui, KEY_ROW_HEIGHT, snapshot.traces.len(), |ui, visible| {
                for trace in &snapshot.traces[visible] {
                    let name = match &snapshot.panes[..] {
                        [_] => shortened(&trace.label, MAX_KEY_CHARS),
                        panes => format!(
                            "{}, {}",
                            shortened(&trace.label, MAX_KEY_CHARS / 2),
                            shortened(&panes[trace.pane].heading, MAX_KEY_CHARS / 2)
                        ),
                    };
                    let (rect, row) = ui.allocate_exact_size(
                        vec2(ui.available_width() - 8.0, KEY_ROW_HEIGHT),
                        Sense::click(),
                    );
                    row.widget_info(|| {
                        WidgetInfo::selected(Role::CheckBox, true, !self.is_hidden(trace), &name)
                    });
                    let mut painter = ui.painter().clone();
                    if self.is_hidden(trace) {
                        painter.multiply_opacity(0.35);
                    }
                    let colour = ui.style().interact(&row).text_color();
                    let font = FontId::proportional(12.0);
                    paint_sample(
                        &painter,
                        rect.left_center(),
                        plot.colour_of(trace),
                        PANE_STYLES[trace.pane],
                    );
                    painter.text(
                        rect.left_center() + vec2(SAMPLE_WIDTH + 6.0, 0.0),
                        Align2::LEFT_CENTER,
                        name,
                        font.clone(),
                        colour,
                    );
                    let value = trace
                        .at(tick.round())
                        .map(|sample| format_value(plot.quantity, plot.quantity.of(sample).into()));
                    painter.text(
                        rect.right_center(),
                        Align2::RIGHT_CENTER,
                        value.unwrap_or_default(),
                        font,
                        Color32::WHITE,
                    );
                    let line = (trace.label.clone(), trace.pane);
                    if row.on_hover_text(&*trace.label).clicked() && !self.hidden.remove(&line) {
                        self.hidden.insert(line);
                    }
                }
            });
    }

    /// Moves the cursor, and zooms and pans from the `ticks` that are shown within the `whole` run.
    fn follow_pointer(
        &mut self,
        ui: &Ui,
        shown: &PlotResponse<()>,
        [first, last]: [f64; 2],
        whole: [f64; 2],
    ) {
        let frame = *shown.transform.frame();
        let pointer = shown
            .response
            .hover_pos()
            .filter(|point| frame.contains(*point));
        let cursor = pointer.map(|point| shown.transform.value_from_position(point).x.max(0.0));
        if cursor != std::mem::replace(&mut self.cursor, cursor) {
            ui.ctx().request_repaint();
        }
        let (Some(point), Some(cursor)) = (pointer, cursor) else {
            return;
        };
        ui.painter()
            .vline(point.x, frame.y_range(), Stroke::new(1.0, theme::ACCENT));
        let (scroll, pinch) = ui.input(|input| (input.smooth_scroll_delta, input.zoom_delta()));
        let zoom = (f64::from(scroll.y) * ZOOM_PER_POINT).exp() * f64::from(pinch);
        let slid = f64::from((shown.response.drag_delta().x + scroll.x) / frame.width());
        if zoom == 1.0 && slid == 0.0 {
            return;
        }
        let span = ((last - first) / zoom).max(MIN_ZOOMED_TICKS);
        self.zoomed = (span < whole[1] - whole[0]).then(|| {
            let first = cursor - span * ((cursor - first) / (last - first) + slid);
            let first = first.clamp(whole[0], whole[1] - span);
            [first, first + span]
        });
    }
}

/// A row for each tick of which any probe has a reading, with two columns for each trace.
fn table(traces: &[Trace], pane_titles: &[String]) -> CsvTable {
    let mut heading = vec!["tick".to_owned()];
    for trace in traces {
        let name = match pane_titles
            .get(trace.pane)
            .filter(|_| pane_titles.len() > 1)
        {
            Some(title) => format!("{} ({title})", trace.label),
            None => trace.label.to_string(),
        };
        heading.extend([format!("{name} amount"), format!("{name} flow/s")]);
    }
    let ticks = BTreeSet::from_iter(
        traces
            .iter()
            .flat_map(|trace| &trace.samples)
            .map(|sample| sample.tick),
    );
    let row = |tick: u64| {
        let readings = traces.iter().flat_map(|trace| {
            match trace.at(tick as f64).filter(|sample| sample.tick == tick) {
                Some(sample) => {
                    [sample.amount, sample.flow_per_s].map(|value| Cell::Number(value.into()))
                }
                None => [Cell::Empty, Cell::Empty],
            }
        });
        [Cell::Number(tick as f64)]
            .into_iter()
            .chain(readings)
            .collect()
    };
    CsvTable {
        heading,
        rows: ticks.into_iter().map(row).collect(),
    }
}
