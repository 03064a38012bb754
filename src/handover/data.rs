//! The hand-over as JSON and CSV.

use serde_json::{Map, Value, json};

use super::{Design, FluidReport, Report};
use crate::lab::{FIGURES, GoalCheck, ReportCard};
use crate::storage::{Cell, write_table};
use crate::tuning::{Choice, FlowRule, Setting};

pub(super) fn json(report: &Report<'_>) -> String {
    let design = report.design;
    let entry = |(setting, _): (Setting, String)| {
        let value = setting
            .plain_number()
            .map_or(setting.value_text().into(), Value::from);
        (setting.key, value)
    };
    let of_fluid = |report: &FluidReport<'_>| {
        let cards = Map::from_iter(
            report
                .cards
                .iter()
                .map(|card| (card.name.to_owned(), card_json(card))),
        );
        let json = json!({"pipes": report.pipes, "goal": report.goal.as_ref().map(goal_json), "cards": cards});
        (report.fluid.name.to_string(), json)
    };
    let game_mod = report.game_mod.as_ref().map(|game_mod| {
        let sets = Vec::from_iter(game_mod.changes.iter().map(|change| &change.summary));
        json!({"game": game_mod.game.name(), "sets": sets, "left_out": game_mod.left_out})
    });
    let json = json!({
        "title": design.title,
        "constants": Map::from_iter(design.constants().into_iter().map(entry)),
        "rule": design.tuning.rule_in_force().map(FlowRule::text),
        "fluids": Map::from_iter(report.fluids.iter().map(of_fluid)),
        "mod": game_mod,
    });
    format!("{json:#}\n")
}

fn goal_json(check: &GoalCheck) -> Value {
    json!({
        "flow": check.goal.flow_per_s,
        "pipes": check.goal.pipes,
        "overshoot_percent": check.goal.overshoot_percent,
        "measured_flow": check.flow_per_s,
        "measured_overshoot_percent": check.overshoot_percent,
        "shortfalls": check.shortfalls(),
    })
}

fn card_json(card: &ReportCard) -> Value {
    let mut json = Map::from_iter(
        FIGURES
            .iter()
            .zip(card.numbers())
            .map(|(figure, number)| (figure.key.to_owned(), json!(number))),
    );
    json.insert("throughput".to_owned(), json!(card.throughput));
    json.into()
}

pub(super) fn constants_csv(design: &Design) -> String {
    let row = |(setting, default): (Setting, String)| {
        let value = setting
            .plain_number()
            .map_or(Cell::Text(setting.value_text()), Cell::Exact);
        vec![
            Cell::Text(setting.key),
            value,
            default.parse().map_or(Cell::Text(default), Cell::Exact),
        ]
    };
    csv(
        ["key", "value", "default"],
        design.constants().into_iter().map(row),
    )
}

pub(super) fn cards_csv(report: &Report<'_>) -> String {
    let mut rows = Vec::new();
    for of_fluid in &report.fluids {
        for card in &of_fluid.cards {
            let names = [&of_fluid.fluid.name, card.name].map(|text| Cell::Text(text.to_owned()));
            let values = card.numbers();
            rows.push(
                names
                    .into_iter()
                    .chain(values.map(|value| value.map_or(Cell::Empty, Cell::Number)))
                    .collect(),
            );
        }
    }
    csv(
        ["fluid", "card"]
            .into_iter()
            .chain(FIGURES.iter().map(|figure| figure.key)),
        rows,
    )
}

fn csv(
    heading: impl IntoIterator<Item = &'static str>,
    rows: impl IntoIterator<Item = Vec<Cell>>,
) -> String {
    let written = write_table(
        Vec::new(),
        Vec::from_iter(heading.into_iter().map(String::from)),
        Vec::from_iter(rows),
    );
    String::from_utf8(written.expect("memory takes any table")).expect("a table of text is text")
}
