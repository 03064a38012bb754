//! The pages of the side panel and of the bottom panel. Each owns its state, and stops its work when it is hidden.

mod bench;
pub(super) mod blueprints;
mod caveats;
mod clip;
mod compare;
mod context;
mod links;
mod marks;
mod order_study;
mod probe_plot;
mod production;
mod rule_editor;
mod tuning;

pub(crate) use context::TabContext;
use egui::{ScrollArea, Ui};

use super::state::tabs::{BottomTab, SideTab};

#[derive(Default)]
pub(crate) struct Tabs {
    production: production::ProductionTab,
    tuning: tuning::TuningTab,
    compare: compare::CompareTab,
    pub blueprint: blueprints::BlueprintTab,
    clip: clip::ClipTab,
    plot: probe_plot::PlotTab,
    marks: marks::MarksTab,
    bench: bench::BenchTab,
    pub rule_editor: rule_editor::RuleEditor,
    order_study: order_study::OrderStudyTab,
}

fn scrolled(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    ScrollArea::both().auto_shrink(false).show(ui, contents);
}

impl Tabs {
    pub fn show_side(&mut self, ui: &mut Ui, cx: &mut TabContext<'_>) {
        match cx.view.tabs.side {
            SideTab::Production => scrolled(ui, |ui| {
                caveats::show(ui, cx.client.snapshot(), cx.view);
                self.production
                    .show(ui, cx.client, cx.editor, cx.view, cx.jobs, cx.requests);
            }),
            SideTab::Tuning => scrolled(ui, |ui| {
                caveats::show(ui, cx.client.snapshot(), cx.view);
                self.tuning.show(ui, cx);
            }),
            SideTab::Compare => scrolled(ui, |ui| self.compare.show(ui, cx)),
            SideTab::Blueprint => self.blueprint.show(ui, cx),
            SideTab::Clip => self.clip.show(ui, cx),
        }
    }

    pub fn show_bottom(&mut self, ui: &mut Ui, tab: BottomTab, cx: &mut TabContext<'_>) {
        match tab {
            BottomTab::Plot => self.plot.show(ui, cx),
            BottomTab::Marks => self.marks.show(ui, cx),
            BottomTab::Bench => self.bench.show(ui, cx),
            BottomTab::Rule => scrolled(ui, |ui| self.rule_editor.show(ui, cx)),
            BottomTab::Order => scrolled(ui, |ui| self.order_study.show(ui, cx)),
            BottomTab::NextTick => {
                scrolled(ui, |ui| links::show(ui, cx.client.snapshot(), cx.requests))
            }
        }
    }

    /// Call once a frame, before the panels. It takes up what jobs have brought, and stops the work of hidden tabs.
    pub fn catch_up(&mut self, ctx: &egui::Context, cx: &mut TabContext<'_>) {
        self.blueprint.poll(ctx, cx);
        self.plot.poll(cx.requests);
        let open = cx.view.tabs;
        cx.view.plotted_ticks = None;
        if open.side != SideTab::Production {
            self.production.stop(cx.view);
        }
        if open.side != SideTab::Clip {
            cx.filming.stop();
        } else if !ctx.input(|input| input.pointer.any_down()) || cx.filming.is_previewing {
            cx.filming.refresh(cx.client, cx.view, cx.jobs);
        }
        self.bench
            .stop_hidden_work(open.bottom == Some(BottomTab::Bench));
        if open.bottom != Some(BottomTab::Order) {
            self.order_study.stop();
        }
    }

    /// Call when another scene is opened.
    pub fn reset(&mut self) {
        self.plot = probe_plot::PlotTab::default();
    }
}
