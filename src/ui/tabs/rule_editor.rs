//! The editor of the flow rule. Whatever is typed runs as soon as it is a rule, and until then the last
//! good one does.

use std::ops::Range;

use egui::text::{LayoutJob, TextFormat};
use egui::{CollapsingHeader, FontId, Grid, RichText, Stroke, TextBuffer, TextEdit, Ui};

use super::context::TabContext;
use crate::phrases::capitalised;
use crate::timeline::Gesture;
use crate::tuning::flow_rule::{RuleError, TEMPLATES};
use crate::tuning::pipes::Solver;
use crate::tuning::{Choice, FlowRule, Setting};
use crate::ui::commands::request::{FileRequest, Requests, TextFile};
use crate::ui::state::client::Client;
use crate::ui::state::tuner::Tuner;
use crate::ui::theme;
use crate::ui::widgets::buttons::button;
use crate::ui::widgets::text;

const FONT: FontId = FontId::monospace(12.0);
const REFERENCE: [(&str, &str); 8] = [
    (
        "flow",
        "Units a tick from a to b: what moved last, until a line sets what is wanted now",
    ),
    (
        "level_a, level_b",
        "How full each end is, from 0 to 100. a is the end that gave last, else the fuller",
    ),
    ("amount_a, volume_a", "In units, and the same for b"),
    ("length", "The tiles of an underground, else 1"),
    (
        "c2, friction, damping",
        "The fluid's constants; so are pressure_to_speed and flow_to_energy",
    ),
    (
        "param k = 1 in 0..5",
        "A number of your own, with a slider for each fluid",
    ),
    ("+ - * / ^ < <= == !=", "A comparison gives 1 or 0"),
    ("if(c, x, y)", "Also min, max, clamp, abs, sign and sqrt"),
];

#[derive(Default)]
pub(crate) struct RuleEditor {
    draft: String,
    error: Option<RuleError>,
    /// The scene's rule as this last knew it. If the scene has another, as after an undo, that replaces
    /// the draft.
    known: Option<FlowRule>,
    /// A text that is to replace the draft, and to run.
    incoming: Option<String>,
    /// A draft with a fault that has been replaced. No step of undo has it, since it never ran.
    set_aside: Option<String>,
    /// One spell of typing is one step of undo.
    typing: Option<Gesture>,
}

impl RuleEditor {
    pub fn load(&mut self, text: String) {
        self.incoming = Some(text);
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        TabContext {
            client,
            tuner,
            requests,
            ..
        }: &mut TabContext<'_>,
    ) {
        self.follow_scene(client);
        ui.horizontal(|ui| self.file_buttons(ui, requests));
        if let Some(text) = self.incoming.take() {
            self.replace_draft(text);
            self.run_draft(Gesture::new(), client, tuner);
        }
        self.text_box(ui, client, tuner);
        self.status(ui, client, tuner);
        if self.set_aside.is_some()
            && button(
                ui,
                "Restore my text",
                "Bring back the unfinished rule that was replaced",
            )
        {
            self.incoming = self.set_aside.take();
        }
        CollapsingHeader::new("What a rule can use").show_unindented(ui, reference);
    }

    fn follow_scene(&mut self, client: &Client) {
        let snapshot = client.snapshot();
        let rule = snapshot.tuning.rule();
        let is_up_to_date = client.shows_all_changes() && snapshot.time.seeking.is_none();
        if is_up_to_date && self.typing.is_none() && self.known.as_ref() != Some(rule) {
            self.replace_draft(rule.text().to_owned());
            self.known = Some(rule.clone());
        }
    }

    fn replace_draft(&mut self, text: String) {
        let replaced = std::mem::replace(&mut self.draft, text);
        if self.error.take().is_some() {
            self.set_aside = Some(replaced);
        }
    }

    fn run_draft(&mut self, gesture: Gesture, client: &mut Client, tuner: &mut Tuner) {
        let parsed = FlowRule::parse(&self.draft);
        self.error = parsed.as_ref().err().cloned();
        if let Ok(rule) = parsed {
            self.known = Some(rule.clone());
            tuner.set_in(
                client,
                gesture,
                vec![Solver::Rule.setting(), Setting::of_rule(rule)],
            );
        }
    }

    fn file_buttons(&mut self, ui: &mut Ui, requests: &mut Requests) {
        ui.label("Start from");
        for template in &*TEMPLATES {
            if button(
                ui,
                &template.title(),
                "Replace the rule with this one. Undo brings yours back",
            ) {
                self.incoming = Some(template.text().to_owned());
            }
        }
        ui.menu_button("Rule file", |ui| {
            if button(ui, "Open a rule…", "Read a rule from a text file") {
                requests.file(FileRequest::OpenRule);
            }
            if button(
                ui,
                "Save the rule…",
                "Write this text to a file, which --rule also takes",
            ) {
                let name = self.known.as_ref().map(FlowRule::title).unwrap_or_default();
                requests.file(FileRequest::SaveText(TextFile {
                    name,
                    extension: "txt",
                    text: format!("{}\n", self.draft.trim_end()),
                }));
            }
        });
    }

    fn text_box(&mut self, ui: &mut Ui, client: &mut Client, tuner: &mut Tuner) {
        let error = self.error.clone();
        let mut layouter = |ui: &Ui, buffer: &dyn TextBuffer, width: f32| {
            let mut job = coloured(ui, buffer.as_str(), error.as_ref());
            job.wrap.max_width = width;
            ui.fonts_mut(|fonts| fonts.layout_job(job))
        };
        let field = TextEdit::multiline(&mut self.draft)
            .font(FONT)
            .hint_text("The rule")
            .desired_rows(7)
            .desired_width(ui.available_width())
            .layouter(&mut layouter);
        let field = ui.add(field);
        if field.changed() {
            let gesture = *self.typing.get_or_insert_with(Gesture::new);
            self.run_draft(gesture, client, tuner);
            ui.ctx().request_repaint();
        }
        if !field.has_focus() {
            self.typing = None;
        }
    }

    fn status(&mut self, ui: &mut Ui, client: &mut Client, tuner: &mut Tuner) {
        let solver = client.snapshot().tuning.chosen::<Solver>();
        if let Some(error) = &self.error {
            ui.colored_label(theme::RED, capitalised(&error.to_string()));
            text::hint(
                ui,
                if solver == Solver::Rule {
                    "The last good rule is still running."
                } else {
                    "The scene is left as it was."
                },
            );
        } else if solver == Solver::Rule {
            text::hint(
                ui,
                "✔ It is running. Its constants and params are in the Tuning tab, and B opens its report card.",
            );
        } else if button(
            ui,
            "Run this rule",
            &format!("The solver is now {}", solver.name()),
        ) {
            self.run_draft(Gesture::new(), client, tuner);
        }
    }
}

/// Lays a rule out with its comments dimmed and its fault underlined.
fn coloured(ui: &Ui, rule: &str, error: Option<&RuleError>) -> LayoutJob {
    let code = TextFormat::simple(FONT, ui.visuals().strong_text_color());
    let comment = TextFormat::simple(FONT, theme::DIM);
    let fault = TextFormat {
        underline: Stroke::new(1.5, theme::RED),
        background: theme::RED.gamma_multiply(0.25),
        ..code.clone()
    };
    let mut job = LayoutJob::default();
    for (number, line) in (1..).zip(rule.split_inclusive('\n')) {
        let (before_comment, rest) = line.split_at(line.find('#').unwrap_or(line.len()));
        let at_fault = error
            .filter(|error| error.line == number)
            .map_or(0..0, |error| bytes_of(before_comment, &error.columns));
        job.append(&before_comment[..at_fault.start], 0.0, code.clone());
        job.append(&before_comment[at_fault.clone()], 0.0, fault.clone());
        job.append(&before_comment[at_fault.end..], 0.0, code.clone());
        job.append(rest, 0.0, comment.clone());
    }
    job
}

/// The bytes of some columns of a line. Where something is missing, it is the character before that.
fn bytes_of(line: &str, columns: &Range<usize>) -> Range<usize> {
    let first = if columns.is_empty() {
        columns.start.saturating_sub(1).max(1)
    } else {
        columns.start
    };
    let offset = |column: usize| {
        line.char_indices()
            .nth(column - 1)
            .map_or(line.len(), |(offset, _)| offset)
    };
    offset(first)..offset(columns.end)
}

fn reference(ui: &mut Ui) {
    Grid::new("rule reference")
        .spacing([10.0, 1.0])
        .show(ui, |ui| {
            for (written, meaning) in REFERENCE {
                ui.label(RichText::new(written).monospace().size(11.0));
                ui.label(text::dim(meaning));
                ui.end_row();
            }
        });
}
