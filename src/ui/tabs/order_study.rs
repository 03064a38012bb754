//! The "Is it the order?" tab: each probe's range of flow over many build orders, beside what
//! the layout alone gives.

use egui::{Color32, Grid, Label, RichText, Sense, Stroke, Ui, pos2, vec2};

use super::context::TabContext;
use crate::catalogue::Behaviour;
use crate::lab::{self, Monitor, OrderStudy, ProbeRange};
use crate::numbers;
use crate::overlay::ProbeColours;
use crate::phrases::shortened;
use crate::runner::Query;
use crate::sim::Edit;
use crate::storage::Cell;
use crate::tuning::Choice;
use crate::tuning::Setting;
use crate::ui::commands::request::{CsvTable, Requests};
use crate::ui::state::cached_task::CachedTask;
use crate::ui::state::client::{Client, SceneId};
use crate::ui::state::jobs::Jobs;
use crate::ui::state::toasts::Toasts;
use crate::ui::theme::{self, ROW_HEIGHT};
use crate::ui::widgets::buttons::{button, csv_button};
use crate::ui::widgets::inputs::number_box;
use crate::ui::widgets::progress::task_progress;
use crate::ui::widgets::text;
use crate::world::{Field, World, WorldEntity};

const BAR_WIDTH: f32 = 190.0;
const MAX_LABEL_CHARS: usize = 18;
const MAX_SHUFFLES: f64 = 200.0;
/// More probes than this would hide the build.
const MAX_PROBES_ADDED: usize = 24;

pub(crate) struct OrderStudyTab {
    shuffles: u32,
    /// The changes that this tab made to show one of the orders. They leave the study as true
    /// as it was, so they do not start it again.
    changes_made_here: u64,
    study: CachedTask<StudyKey, OrderStudy>,
}

/// All that a study depends on.
#[derive(Clone, PartialEq)]
struct StudyKey {
    scene_id: SceneId,
    changes: u64,
    pane: usize,
    shuffles: u32,
}

impl Default for OrderStudyTab {
    fn default() -> Self {
        Self {
            shuffles: 14,
            changes_made_here: 0,
            study: CachedTask::default(),
        }
    }
}

impl OrderStudyTab {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut TabContext<'_>) {
        let client = &mut *cx.client;
        if !client.snapshot().has_probes() {
            offer_probes(ui, client, cx.toasts);
        } else if let Some(order) = self.contents(
            ui,
            client,
            &cx.view.map_overlay.colours,
            cx.jobs,
            cx.requests,
        ) {
            let changes_before = client.changes_sent();
            cx.tuner.set(client, order);
            self.changes_made_here += client.changes_sent() - changes_before;
        }
    }

    pub fn stop(&mut self) {
        self.study.clear();
    }

    /// Returns the settings of the order that the user wants to see the scene in.
    fn contents(
        &mut self,
        ui: &mut Ui,
        client: &mut Client,
        colours: &ProbeColours,
        jobs: &mut Jobs,
        requests: &mut Requests,
    ) -> Option<Vec<Setting>> {
        let key = StudyKey {
            scene_id: client.scene_id(),
            changes: client.changes_sent() - self.changes_made_here,
            pane: client.active_pane(),
            shuffles: self.shuffles,
        };
        let study = self.study.get_with(jobs, key, || {
            let sim = client.ask(Query::ActivePane);
            move |key: &StudyKey, monitor: Monitor<'_>| {
                lab::study_orders(&sim.wait(), key.shuffles, monitor)
            }
        });
        ui.horizontal(|ui| {
            ui.label("Under legacy until steady: as built, reversed, and in");
            ui.add(number_box(&mut self.shuffles, 1.0..=MAX_SHUFFLES).suffix(" shuffles"))
                .on_hover_text("How many random orders to try");
            if let Some(study) = &study {
                csv_button(ui, requests, "orders", || table(study));
            }
        });
        let Some(study) = study else {
            task_progress(ui, &mut self.study, "Running the orders");
            return None;
        };
        results(ui, &study, colours)
    }
}

/// Returns the settings of the order that was clicked.
fn results(ui: &mut Ui, study: &OrderStudy, colours: &ProbeColours) -> Option<Vec<Setting>> {
    ui.add_space(2.0);
    ui.add(Label::new(RichText::new(verdict(study)).strong()).wrap());
    if study.unsteady > 0 {
        let count = study.unsteady;
        let warning = format!("{count} of the runs had not settled when they were given up");
        text::caution(ui, &warning);
    }
    let flows_per_s = (study.probes.iter())
        .flat_map(|probe| probe.flows_per_s.iter().chain([&probe.order_free_per_s]));
    let max_flow_per_s = flows_per_s.copied().fold(f64::EPSILON, f64::max);
    let order_free = study.order_free.name();

    let mut clicked = None;
    Grid::new("orders").striped(true).show(ui, |ui| {
        for heading in [
            "probe",
            "flow in each order",
            "min",
            "max",
            "as built",
            order_free,
        ] {
            text::hint(ui, heading);
        }
        ui.end_row();
        for probe in &study.probes {
            if let Some(order) =
                probe_row(ui, study, probe, colours.of(&probe.label), max_flow_per_s)
            {
                clicked = Some(order);
            }
        }
    });
    text::hint(
        ui,
        format!(
            "A dot is an order, the ring is as built, the line is {order_free}. Click a min or a \
             max to run the scene in that order."
        ),
    );
    clicked
}

fn verdict(study: &OrderStudy) -> String {
    let probes = study.probes.len();
    let affected = study
        .probes
        .iter()
        .filter(|probe| probe.depends_on_order())
        .count();
    if affected == 0 && study.unsteady > 0 {
        "Probably not. The orders differ by no more than the flows still vary.".to_owned()
    } else if affected == 0 {
        let orders = study.orders.len();
        format!("No. All {orders} orders give the same flows, so it is the layout.")
    } else if probes == 1 {
        "Yes. The probe's flow depends on the build order.".to_owned()
    } else {
        format!("Yes. The build order changes the flow at {affected} of the {probes} probes.")
    }
}

/// Returns the settings of the order that was clicked.
fn probe_row(
    ui: &mut Ui,
    study: &OrderStudy,
    probe: &ProbeRange,
    colour: Color32,
    max_flow_per_s: f64,
) -> Option<Vec<Setting>> {
    let sign = if probe.depends_on_order() { "⚠ " } else { "" };
    let label = shortened(&probe.label, MAX_LABEL_CHARS);
    ui.label(format!("{sign}{label}"))
        .on_hover_text(&*probe.label);
    range_bar(ui, probe, colour, max_flow_per_s);
    let mut clicked = None;
    for index in probe.extremes() {
        let order = study.orders[index];
        let flow = numbers::rate(probe.flows_per_s[index]);
        if button(ui, &flow, &format!("Switch to legacy, {order}")) {
            clicked = Some(order.settings());
        }
    }
    ui.label(numbers::rate(as_built_per_s(probe)));
    ui.label(numbers::rate(probe.order_free_per_s));
    ui.end_row();
    clicked
}

/// The first order of a study is the one that the scene was built in.
fn as_built_per_s(probe: &ProbeRange) -> f64 {
    probe.flows_per_s[0]
}

fn range_bar(ui: &mut Ui, probe: &ProbeRange, colour: Color32, max_flow_per_s: f64) {
    let (rect, response) = ui.allocate_exact_size(vec2(BAR_WIDTH, ROW_HEIGHT), Sense::hover());
    response.on_hover_text(format!("From nothing to {}", numbers::rate(max_flow_per_s)));
    let track = rect.shrink2(vec2(7.0, 0.0));
    let point_of = |flow_per_s: f64| {
        let share = (flow_per_s / max_flow_per_s) as f32;
        pos2(track.left() + track.width() * share, track.center().y)
    };
    let painter = ui.painter();
    painter.rect_filled(rect, 3.0, theme::WELL);
    let extremes = probe
        .extremes()
        .map(|index| point_of(probe.flows_per_s[index]));
    painter.line_segment(extremes, Stroke::new(6.0, colour.gamma_multiply(0.3)));
    let order_free_x = point_of(probe.order_free_per_s).x;
    painter.vline(order_free_x, rect.y_range(), Stroke::new(1.5, theme::DIM));
    for &flow_per_s in &probe.flows_per_s {
        painter.circle_filled(point_of(flow_per_s), 2.5, colour);
    }
    painter.circle_stroke(
        point_of(as_built_per_s(probe)),
        5.5,
        Stroke::new(1.5, Color32::WHITE),
    );
}

fn offer_probes(ui: &mut Ui, client: &mut Client, toasts: &mut Toasts) {
    ui.label(
        "There is nothing to compare yet. Select a pipe or a machine and give it a label, which \
         makes it a probe.",
    );
    let help = "Label whatever uses fluid, in one step of undo";
    if button(ui, "Probe the drains and machines", help) {
        let edits = edits_to_label_consumers(&client.snapshot().world);
        if edits.is_empty() {
            toasts.warning("The scene has no drain or machine to probe");
        }
        client.edit(edits);
    }
}

fn edits_to_label_consumers(world: &World) -> Vec<Edit> {
    let consumes = |standing: &WorldEntity| {
        let behaviour = standing.entity.kind().behaviour;
        matches!(
            behaviour,
            Behaviour::Drain | Behaviour::Craft | Behaviour::Turret
        )
    };
    let consumers = world.all().filter(consumes).take(MAX_PROBES_ADDED);
    (consumers.zip(1..))
        .map(|(WorldEntity { entity, .. }, number)| {
            let label = format!("{} {number}", entity.kind().name.replace('-', " "));
            Edit::Change(entity.at, vec![Field::Label(Some(label.into()))])
        })
        .collect()
}

/// A row for each run, with a column for each probe.
fn table(study: &OrderStudy) -> CsvTable {
    let probes = || study.probes.iter();
    let mut heading = vec!["run".to_owned()];
    heading.extend(probes().map(|probe| format!("{} flow/s", probe.label)));
    let mut rows = Vec::new();
    for (index, order) in study.orders.iter().enumerate() {
        let mut row = vec![Cell::Text(format!("legacy, {order}"))];
        row.extend(probes().map(|probe| Cell::Number(probe.flows_per_s[index])));
        rows.push(row);
    }
    let mut order_free = vec![Cell::Text(study.order_free.name().to_owned())];
    order_free.extend(probes().map(|probe| Cell::Number(probe.order_free_per_s)));
    rows.push(order_free);
    CsvTable { heading, rows }
}
