//! What `fluidbox run` prints at the end, as text or as JSON.
//!
//! The fields of these structs are the keys of `--json`, which scripts rely on.

use std::fmt;
use std::sync::Arc;

use serde::Serialize;

use crate::cli::console::as_object;
use crate::cli::counts::CountsReport;
use crate::sim::{Balance, MeterReading, Power, Probe, Simulation};
use crate::tuning::Choice;

/// A probe's flow is reported over the last second, whatever its own window is.
const FLOW_WINDOW_TICKS: usize = 60;

#[derive(Serialize)]
pub(super) struct Report {
    tick: u64,
    solver: &'static str,
    hash: String,
    ms_per_tick: f64,
    /// The balance of all fluids together.
    ledger: Balance,
    /// The balance of each fluid, by name.
    #[serde(serialize_with = "as_object")]
    fluids: Vec<(String, Balance)>,
    counts: CountsReport,
    combat: CombatReport,
    /// The reading of each probe, by label.
    #[serde(serialize_with = "as_object")]
    probes: Vec<(Arc<str>, ProbeReport)>,
    /// What the generators give, which is 0 if there are none.
    power_mw: f64,
    /// Only a build with generators, reactors or heat exchangers has this.
    #[serde(skip_serializing_if = "Option::is_none")]
    power: Option<Power>,
    /// What is not simulated and may make a figure wrong, as sentences.
    caveats: Vec<String>,
    /// Only the text has these two: how long the run was, and a line for each of its mean rates.
    #[serde(skip)]
    ticks_run: u64,
    #[serde(skip)]
    mean_rates: Vec<String>,
}

#[derive(Serialize)]
struct CombatReport {
    killed: u64,
    /// How many biters reached a goal.
    through: u64,
}

#[derive(Serialize)]
struct ProbeReport {
    fluid: Option<Arc<str>>,
    amount: f64,
    #[serde(rename = "flow")]
    flow_per_s: f64,
    total: f64,
    /// Only a machine has this.
    #[serde(rename = "working", skip_serializing_if = "Option::is_none")]
    working_share: Option<f64>,
}

impl Report {
    pub fn new(sim: &Simulation, start: &MeterReading, ms_per_tick: f64) -> Self {
        let fluids = (sim.balances().into_iter())
            .map(|(id, balance)| (sim.fluids().name(id).to_owned(), balance))
            .collect();
        let probes = sim
            .probes()
            .filter_map(|(label, probe)| {
                Some((label.clone(), ProbeReport::new(label, probe, sim)?))
            })
            .collect();
        let combat = sim.combat().stats();
        Self {
            tick: sim.tick(),
            solver: sim.solver().name(),
            hash: format!("{:016x}", sim.hash()),
            ms_per_tick,
            ledger: sim.balance(),
            fluids,
            counts: CountsReport::of(sim),
            combat: CombatReport {
                killed: combat.killed,
                through: combat.through,
            },
            probes,
            power_mw: sim.power().unwrap_or_default().generated_mw,
            power: sim.power(),
            ticks_run: sim.tick() - start.tick,
            mean_rates: sim
                .rates_since(start)
                .production(None)
                .lines(sim.fluids(), str::to_owned),
            caveats: sim.caveats().iter().map(ToString::to_string).collect(),
        }
    }
}

impl ProbeReport {
    fn new(label: &Arc<str>, probe: &Probe, sim: &Simulation) -> Option<Self> {
        let view = probe.view(label.clone(), sim)?;
        Some(Self {
            fluid: view.fluid,
            amount: view.amount,
            flow_per_s: probe.flow_per_s(FLOW_WINDOW_TICKS),
            total: view.total,
            working_share: sim.inspect(probe.at)?.working_share.map(f64::from),
        })
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "tick {} under {}, {:.4} ms a tick, hash {}",
            self.tick, self.solver, self.ms_per_tick, self.hash
        )?;
        write!(f, "{}", self.counts)?;
        for (name, balance) in &self.fluids {
            let Balance {
                initial,
                produced,
                consumed,
                lost,
                stored,
            } = balance;
            write!(
                f,
                "\n{name}: initial {initial:.2}, produced {produced:.2}, consumed {consumed:.2}, \
                 lost {lost:.2}, stored {stored:.2}"
            )?;
        }
        if self.ticks_run > 0 && !self.mean_rates.is_empty() {
            write!(f, "\nMeans over these {} ticks:", self.ticks_run)?;
            for line in &self.mean_rates {
                write!(f, "\n  {line}")?;
            }
        }
        if !self.probes.is_empty() {
            write!(f, "\nProbes, over the last second:")?;
        }
        let label_widths = self.probes.iter().map(|(label, _)| label.chars().count());
        let width = label_widths.max().unwrap_or(0);
        for (label, probe) in &self.probes {
            write!(
                f,
                "\n{label:<width$} {:>10.2}/s {:>10.2} units of {}",
                probe.flow_per_s,
                probe.amount,
                probe.fluid.as_deref().unwrap_or("-")
            )?;
        }
        for line in self.power.iter().flat_map(Power::lines) {
            write!(f, "\n{line}")?;
        }
        for caveat in &self.caveats {
            write!(f, "\nCaveat: {caveat}")?;
        }
        Ok(())
    }
}
