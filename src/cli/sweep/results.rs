//! The table of a sweep's results, as CSV or as aligned text.

use std::io::{self, Write};

use super::plan::Plan;
use crate::lab::{Line, Measured};
use crate::pipes::Solver;
use crate::storage::{Cell, write_table};
use crate::tuning::Choice;
use crate::tuning::Setting;

pub(super) struct Results {
    heading: Vec<String>,
    rows: Vec<Vec<Cell>>,
}

impl Results {
    /// `measured` has one entry for each line of the plan.
    pub fn new(plan: &Plan, measured: &[Measured]) -> Self {
        let mut heading = Vec::from(["fluid", "solver", "ends"].map(String::from));
        heading.extend_from_slice(&plan.keys);
        heading.extend(["pipes", "flow/s", "formula/s", "ticks", "steady"].map(String::from));
        let rows = (0..plan.lines.len())
            .map(|index| row(&plan.lines[index], &plan.settings[index], &measured[index]))
            .collect();
        Self { heading, rows }
    }

    pub fn write_csv<W: Write>(self, out: W) -> io::Result<W> {
        write_table(out, self.heading, self.rows)
    }

    /// The table with every column aligned to the right.
    pub fn aligned_text(&self) -> String {
        let mut rows = vec![self.heading.clone()];
        for row in &self.rows {
            let cells = row.iter().zip(&self.heading);
            rows.push(cells.map(|(cell, title)| cell_text(cell, title)).collect());
        }
        let mut widths = vec![0; self.heading.len()];
        for row in &rows {
            for (width, text) in widths.iter_mut().zip(row) {
                *width = text.chars().count().max(*width);
            }
        }
        let line = |row: &Vec<String>| {
            let cells = row.iter().zip(&widths);
            let padded: Vec<_> = cells
                .map(|(text, width)| format!("{text:>width$}"))
                .collect();
            padded.join("  ")
        };
        rows.iter().map(line).collect::<Vec<_>>().join("\n")
    }
}

fn row(line: &Line, settings: &[Setting], measured: &Measured) -> Vec<Cell> {
    let text = |text: &str| Cell::Text(text.to_owned());
    let flow = |per_s: f64| Cell::Number((per_s * 100.0).round() / 100.0);
    let mut row = vec![
        text(&line.fluid.name),
        text(line.tuning.chosen::<Solver>().name()),
        text(line.ends.name()),
    ];
    for setting in settings {
        row.push(match setting.plain_number() {
            Some(number) => Cell::Exact(number),
            None => text(&setting.value_text()),
        });
    }
    row.extend([
        Cell::Number(line.pipes.into()),
        flow(measured.flow_per_s),
        line.predicted().map_or(Cell::Empty, flow),
        Cell::Number(measured.ticks as f64),
        text(if measured.steady { "yes" } else { "no" }),
    ]);
    row
}

/// Flows always show two decimals, so that their points line up.
fn cell_text(cell: &Cell, column_title: &str) -> String {
    match cell {
        Cell::Text(text) => text.clone(),
        Cell::Number(flow) if column_title.ends_with("/s") => format!("{flow:.2}"),
        Cell::Number(number) | Cell::Exact(number) => number.to_string(),
        Cell::Empty => "-".to_owned(),
    }
}
