//! The Production tab: what the build makes once it is steady, what holds it back, and its history.

mod findings;
mod history;
mod rows;
mod table;

use egui::Ui;

use crate::catalogue::FluidId;
use crate::numbers;
use crate::sim::Production;
use crate::ui::commands::request::Requests;
use crate::ui::state::analysis::Analysis;
use crate::ui::state::client::Client;
use crate::ui::state::editor::Editor;
use crate::ui::state::jobs::Jobs;
use crate::ui::state::view::View;
use crate::ui::widgets::buttons::csv_button;
use crate::ui::widgets::progress::task_progress;
use crate::ui::widgets::text;

/// Results that are about to be replaced are drawn this faintly.
const OUTDATED_OPACITY: f32 = 0.45;

#[derive(Default)]
pub(crate) struct ProductionTab {
    analysis: Analysis,
    /// The fluid whose history is plotted. With `None` it is the one that flows most.
    plotted: Option<FluidId>,
}

impl ProductionTab {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        client: &mut Client,
        editor: &Editor,
        view: &mut View,
        jobs: &mut Jobs,
        requests: &mut Requests,
    ) {
        self.analysis.refresh(client, jobs);
        self.show_findings(ui, client, view);
        ui.separator();
        self.show_rates(ui, client, editor, view, requests);
        history::show(ui, client.snapshot(), view, self.plotted, requests);
    }

    /// Call in each frame in which the tab is not shown.
    pub fn stop(&mut self, view: &mut View) {
        self.analysis.stop();
        view.lit_finding = None;
    }

    fn show_findings(&mut self, ui: &mut Ui, client: &mut Client, view: &mut View) {
        let analysis = &mut self.analysis;
        if !analysis.runs.as_ref().is_some_and(|runs| runs.is_current) {
            task_progress(
                ui,
                &mut analysis.runs_task,
                "Running a copy until it is steady",
            );
        } else if !analysis
            .findings
            .as_ref()
            .is_some_and(|findings| findings.is_current)
        {
            task_progress(
                ui,
                &mut analysis.findings_task,
                "Finding causes and trying fixes",
            );
        }
        let Some(findings) = &analysis.findings else {
            return;
        };
        view.lit_finding
            .take_if(|lit| !(findings.is_current && findings.value.list.contains(lit)));
        ui.add_enabled_ui(findings.is_current, |ui| {
            findings::show(
                ui,
                &findings.value.list,
                findings.value.summary.as_deref(),
                client,
                view,
            )
        });
    }

    fn show_rates(
        &mut self,
        ui: &mut Ui,
        client: &Client,
        editor: &Editor,
        view: &View,
        requests: &mut Requests,
    ) {
        let Some(runs) = &self.analysis.runs else {
            return;
        };
        let snapshot = client.snapshot();
        let area = editor.production_area(&snapshot.world);
        let panes: Vec<Production> = runs
            .value
            .iter()
            .map(|run| match area {
                Some(_) => run.settled.rates.production(area),
                None => run.production.clone(),
            })
            .collect();
        ui.horizontal(|ui| {
            let scope = if area.is_some() {
                "The selection"
            } else {
                "The build"
            };
            ui.strong(format!("{scope}, once steady")).on_hover_text(
                "Units a second, from a copy of the build as it stands, without the marks to come. Select an area to see only that",
            );
            csv_button(ui, requests, "production", || rows::csv(&panes, snapshot));
        });
        ui.scope(|ui| {
            if !runs.is_current {
                ui.multiply_opacity(OUTDATED_OPACITY);
            }
            for reason in runs
                .value
                .iter()
                .filter_map(|run| run.settled.verdict.reason())
            {
                text::caution(ui, &format!("Not steady: {reason}"));
            }
            match &panes[..] {
                [only] => table::show_one(ui, only, snapshot, view, &mut self.plotted),
                _ => table::show_panes(ui, &panes, snapshot),
            }
            if let Some(power) = snapshot
                .power
                .filter(|power| area.is_none() && power.heat_available_mw > 0.0)
            {
                text::hint(
                    ui,
                    format!(
                        "The reactors can give {} MW of heat.",
                        numbers::amount(power.heat_available_mw)
                    ),
                );
            }
        });
    }
}
