//! The tuning bench: experiments on the scene's constants, the designer's goal, and the hand-over.

mod card;
mod goal;
mod handover;
mod response;
mod throughput;

use egui::{Panel, ScrollArea, Ui};

use super::context::TabContext;
use crate::lab::{FlowGoal, Line};
use crate::ui::widgets::text;
use card::CardTab;
use goal::GoalSection;
use handover::HandoverTab;
use response::ResponseTab;
use throughput::ThroughputTab;

/// The goal stands beside the experiments, in a column of this width.
const GOAL_WIDTH: f32 = 270.0;

#[derive(Default)]
pub(crate) struct BenchTab {
    tab: Tab,
    throughput: ThroughputTab,
    response: ResponseTab,
    card: CardTab,
    handover: HandoverTab,
    goal: GoalSection,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Tab {
    #[default]
    Throughput,
    Response,
    Card,
    Handover,
}

impl BenchTab {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        TabContext {
            client,
            tuner,
            jobs,
            requests,
            ..
        }: &mut TabContext<'_>,
    ) {
        let snapshot = client.snapshot().clone();
        let Some(fluid) = snapshot.fluids.get(tuner.fluid) else {
            return;
        };
        let goal = FlowGoal::of(&snapshot.tuning, fluid);
        let line = Line::new(&snapshot.tuning, fluid, goal.pipes);
        Panel::left("goal")
            .resizable(false)
            .exact_size(GOAL_WIDTH)
            .show(ui, |ui| {
                ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                    text::section(ui, "Goal");
                    self.goal.show(ui, &line, client, tuner, jobs);
                });
            });
        ScrollArea::both()
            .auto_shrink(false)
            .content_margin(egui::Margin {
                left: 8,
                ..Default::default()
            })
            .show(ui, |ui| {
                self.tab_bar(ui);
                let subject = throughput::Subject {
                    line: &line,
                    wanted_per_s: goal.flow_per_s,
                    fluids: &snapshot.fluids,
                    tuner,
                };
                match self.tab {
                    Tab::Throughput => self.throughput.show(ui, &subject, jobs, requests),
                    Tab::Response => self.response.show(ui, &line, tuner, jobs, requests),
                    Tab::Card => self.card.show(ui, &line, jobs, requests),
                    Tab::Handover => self.handover.show(ui, &snapshot, requests),
                }
            });
    }

    pub fn stop_hidden_work(&mut self, is_open: bool) {
        let shown = is_open.then_some(self.tab);
        if !is_open {
            self.goal.stop();
        }
        if shown != Some(Tab::Throughput) {
            self.throughput.stop();
        }
        if shown != Some(Tab::Response) {
            self.response.stop();
        }
        if shown != Some(Tab::Card) {
            self.card.stop();
        }
    }

    fn tab_bar(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            for (tab, label, help) in [
                (Tab::Throughput, "Throughput", "Flow against length"),
                (
                    Tab::Response,
                    "Shut the drain",
                    "What a running line does when its drain is shut",
                ),
                (
                    Tab::Card,
                    "Report card",
                    "This solver and its constants beside the built-in ones",
                ),
                (
                    Tab::Handover,
                    "Hand over",
                    "Write all this as a page, as data and as a mod",
                ),
            ] {
                ui.selectable_value(&mut self.tab, tab, label)
                    .on_hover_text(help);
            }
        });
    }
}
