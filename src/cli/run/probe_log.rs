//! The file of `run --csv`, with a row for each tick and two columns for each probe.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use crate::cli::output::Output;
use crate::scene::Scene;
use crate::sim::{Edit, Simulation};
use crate::storage::{Cell, Table};
use crate::world::Field;

pub(super) struct ProbeLog {
    table: Table<Output>,
    labels: BTreeSet<Arc<str>>,
}

impl ProbeLog {
    pub fn create(path: &Path, scene: &Scene) -> Result<Self> {
        let labels = all_labels(scene);
        let mut heading = vec!["tick".to_owned()];
        for label in &labels {
            heading.extend([format!("{label} amount"), format!("{label} flow/s")]);
        }
        let table = Table::new(Output::create(path)?, heading)?;
        Ok(Self { table, labels })
    }

    /// A probe that does not exist at this tick has empty cells.
    pub fn add_row(&mut self, sim: &Simulation) -> Result<()> {
        let mut row = vec![Cell::Number(sim.tick() as f64)];
        // The probes are sorted by label, as the columns are.
        let mut probes = sim.probe_views().peekable();
        for label in &self.labels {
            row.extend(match probes.next_if(|probe| probe.label == *label) {
                Some(probe) => [Cell::Number(probe.amount), Cell::Number(probe.flow_per_s)],
                None => [Cell::Empty, Cell::Empty],
            });
        }
        Ok(self.table.row(row)?)
    }

    /// Puts the finished file in its place.
    pub fn commit(self) -> Result<()> {
        self.table.finish()?.commit()
    }
}

/// The labels of the scene's probes, and of those that its events will add.
fn all_labels(scene: &Scene) -> BTreeSet<Arc<str>> {
    let mut labels: BTreeSet<_> = scene
        .sim()
        .probes()
        .map(|(label, _)| label.clone())
        .collect();
    for event in &scene.events {
        if let Edit::Place(def) = &event.edit
            && let Some(label) = &def.entity.settings().label
        {
            labels.insert(label.clone());
        }
        if let Edit::Change(_, fields) = &event.edit {
            for field in fields {
                if let Field::Label(Some(label)) = field {
                    labels.insert(label.clone());
                }
            }
        }
    }
    labels
}
