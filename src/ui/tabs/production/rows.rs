//! The production of several panes as rows of figures, for the panel and for CSV.

use std::collections::BTreeSet;

use strum::VariantArray;

use crate::catalogue::Fluids;
use crate::runner::Snapshot;
use crate::sim::{MIN_LISTED_PER_S, Movement, Production};
use crate::storage::Cell;
use crate::ui::commands::request::CsvTable;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Unit {
    PerSecond,
    Megawatts,
    Machines,
    Percent,
}

impl Unit {
    fn name(self) -> &'static str {
        match self {
            Self::PerSecond => "/s",
            Self::Megawatts => "MW",
            Self::Machines => "machines",
            Self::Percent => "%",
        }
    }
}

pub(super) struct Row {
    /// A fluid, a recipe, or the power.
    pub subject: String,
    pub quantity: &'static str,
    pub unit: Unit,
    /// One for each pane.
    pub values: Vec<f64>,
}

impl Row {
    /// The last pane's value less the first's.
    pub fn difference(&self) -> f64 {
        self.values[self.values.len() - 1] - self.values[0]
    }

    /// Whether that is more than the error of the runs.
    pub fn differs(&self) -> bool {
        const MIN_DIFFERENCE: f64 = 0.005;
        let greatest = self.values.iter().copied().fold(0.0, f64::max);
        self.difference().abs() > MIN_DIFFERENCE * greatest + MIN_LISTED_PER_S
    }
}

pub(super) fn of(panes: &[Production], fluids: &Fluids) -> Vec<Row> {
    let mut rows = Vec::new();
    let mut add = |subject: &str, quantity, unit, value: &dyn Fn(&Production) -> Option<f64>| {
        let values = Vec::from_iter(panes.iter().map(|pane| value(pane).unwrap_or(0.0)));
        if unit == Unit::Percent || values.iter().any(|&value| value >= MIN_LISTED_PER_S) {
            rows.push(Row {
                subject: subject.to_owned(),
                quantity,
                unit,
                values,
            });
        }
    };
    add("power", "generated", Unit::Megawatts, &|pane| {
        Some(pane.power_mw)
    });
    for fluid in BTreeSet::from_iter(panes.iter().flat_map(|pane| pane.fluids.keys())) {
        for &movement in Movement::VARIANTS {
            add(
                fluids.label(*fluid),
                movement.name(),
                Unit::PerSecond,
                &|pane| Some(pane.fluids.get(fluid)?[movement]),
            );
        }
    }
    for name in BTreeSet::from_iter(panes.iter().flat_map(|pane| pane.recipes.keys())) {
        add(name, "machines", Unit::Machines, &|pane| {
            Some(pane.recipes.get(name)?.machines as f64)
        });
        add(name, "working", Unit::Percent, &|pane| {
            Some(pane.recipes.get(name)?.working_share() * 100.0)
        });
        let recipes = panes.iter().filter_map(|pane| pane.recipes.get(name));
        for &item in BTreeSet::from_iter(recipes.flat_map(|recipe| recipe.items.keys())) {
            add(name, item, Unit::PerSecond, &|pane| {
                pane.recipes.get(name)?.items.get(item).copied()
            });
        }
    }
    rows
}

pub(super) fn csv(panes: &[Production], snapshot: &Snapshot) -> CsvTable {
    let is_split = panes.len() > 1;
    let mut heading = Vec::from(["subject", "quantity", "unit"].map(String::from));
    heading.extend((0..panes.len()).map(|index| {
        snapshot
            .panes
            .get(index)
            .map_or_else(String::new, |pane| pane.heading.clone())
    }));
    heading.extend(is_split.then(|| "difference".to_owned()));
    let cells = |row: Row| {
        let numbers = row
            .values
            .iter()
            .copied()
            .chain(is_split.then(|| row.difference()));
        let texts =
            [&row.subject, row.quantity, row.unit.name()].map(|text| Cell::Text(text.to_owned()));
        texts.into_iter().chain(numbers.map(Cell::Number)).collect()
    };
    CsvTable {
        heading,
        rows: of(panes, &snapshot.fluids).into_iter().map(cells).collect(),
    }
}
