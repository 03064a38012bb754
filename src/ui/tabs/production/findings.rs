//! The list of findings, each with its fix.

use egui::{CollapsingHeader, Frame, Label, RichText, Sense, Ui};

use crate::explain::{Cause, Finding};
use crate::geometry::Area;
use crate::phrases::count;
use crate::runner::Change;
use crate::ui::state::client::Client;
use crate::ui::state::view::View;
use crate::ui::theme;
use crate::ui::widgets::buttons::button;
use crate::ui::widgets::text;

/// The rest are folded away, so that the rates stay in view.
const SHOWN_UNFOLDED: usize = 2;
const MAX_LISTED: usize = 30;
/// The room that is left around a finding when the view goes to it, in tiles.
const MARGIN_TILES: i32 = 6;

pub(super) fn show(
    ui: &mut Ui,
    findings: &[Finding],
    summary: Option<&str>,
    client: &mut Client,
    view: &mut View,
) {
    let faults = findings
        .iter()
        .take_while(|finding| !finding.is_intended)
        .count();
    if let Some(summary) = summary {
        ui.label(summary);
    }
    let (unfolded, folded) = findings.split_at(faults.min(SHOWN_UNFOLDED));
    for finding in unfolded {
        show_one(ui, finding, client, view);
    }
    if !folded.is_empty() {
        let more = if unfolded.is_empty() {
            "finding"
        } else {
            "more finding"
        };
        CollapsingHeader::new(count(folded.len(), more))
            .id_salt("more findings")
            .show_unindented(ui, |ui| {
                for finding in folded.iter().take(MAX_LISTED) {
                    show_one(ui, finding, client, view);
                }
                if folded.len() > MAX_LISTED {
                    text::hint(
                        ui,
                        format!(
                            "{} that cost less are not listed.",
                            folded.len() - MAX_LISTED
                        ),
                    );
                }
            });
    }
}

fn heading(cause: Cause) -> &'static str {
    match cause {
        Cause::Cut => "Cut off",
        Cause::Shut => "Shut",
        Cause::Condition => "Held by a condition",
        Cause::Supply => "Too little supply",
        Cause::BackedUp => "Backed up",
        Cause::Throughput => "Too little throughput",
        Cause::Order => "Build order",
        Cause::Extent => "Segment too long",
        Cause::Mixing => "Mixed fluids",
    }
}

fn show_one(ui: &mut Ui, finding: &Finding, client: &mut Client, view: &mut View) {
    let is_lit = view.lit_finding.as_ref() == Some(finding);
    let colour = if finding.is_intended {
        theme::DIM
    } else {
        theme::AMBER
    };
    let frame = Frame::new()
        .fill(theme::WELL)
        .corner_radius(4)
        .inner_margin(6)
        .stroke((1.0, if is_lit { colour } else { theme::WELL }));
    frame.show(ui, |ui| {
        ui.set_width(ui.available_width());
        let title = ui.add(
            Label::new(RichText::new(heading(finding.cause)).color(colour).strong())
                .sense(Sense::click()),
        );
        let sentence = ui.add(Label::new(finding.sentence()).wrap().sense(Sense::click()));
        let mut is_asked_for = (title | sentence)
            .on_hover_text("Show it on the map")
            .clicked();
        if let Some(sentence) = finding.fix_sentence() {
            text::hint(ui, sentence)
                .on_hover_text("Fixes are tried on a copy, which is run until it is steady");
        }
        ui.horizontal(|ui| {
            is_asked_for |= button(ui, "Show", "Go there, and light the path to the machines");
            fix_buttons(ui, finding, client);
        });
        if is_asked_for {
            go_to(finding, view);
        }
    });
}

fn fix_buttons(ui: &mut Ui, finding: &Finding, client: &mut Client) {
    let Some(fix) = finding.fix() else { return };
    if button(ui, "Apply fix", "Make this change, as one step of undo") {
        let pane = client.active_pane();
        client.change(Change::Fix {
            pane,
            edits: fix.edits.clone(),
        });
    }
    let is_split = client.snapshot().panes.len() > 1;
    if !is_split
        && button(
            ui,
            "Before and after",
            "Split the view, and make this change in the second pane",
        )
    {
        client.change(Change::BeforeAndAfter(fix.edits.clone()));
    }
}

fn go_to(finding: &Finding, view: &mut View) {
    let tiles = finding.at.iter().take(1).chain(&finding.path);
    if let Some(area) = tiles.copied().map(Area::from).reduce(Area::union) {
        view.fit(area.grown(MARGIN_TILES));
    }
    view.lit_finding = Some(finding.clone());
}
