//! The flags and values that several subcommands share.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::pipes::Solver;
use crate::storage;
use crate::tuning::pipes::SOLVER;
use crate::tuning::{Choice, FlowRule, flow_rule};

/// Lets clap read an enum whose own module should not know about the command line. It takes the
/// enum's `name()` for each variant.
macro_rules! value_enum {
    ($type:ty) => {
        impl clap::ValueEnum for $type {
            fn value_variants<'a>() -> &'a [Self] {
                <Self as strum::VariantArray>::VARIANTS
            }

            fn to_possible_value(&self) -> Option<clap::builder::PossibleValue> {
                Some(self.name().into())
            }
        }
    };
}
pub(super) use value_enum;

value_enum!(Solver);

#[derive(clap::Args)]
pub(super) struct Threads {
    /// Worker threads; no result depends on it [default: one a core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl Threads {
    pub fn pool(&self) -> Result<ThreadPool> {
        // Zero asks rayon for its default.
        ThreadPoolBuilder::new()
            .num_threads(self.threads.map_or(0, usize::from))
            .build()
            .context("cannot start the worker threads")
    }
}

#[derive(clap::Args)]
pub(super) struct RuleFile {
    /// Follow the flow rule in this text file, under the solver `rule`
    #[arg(long = "rule", value_name = "FILE")]
    path: Option<PathBuf>,
}

impl RuleFile {
    pub fn read(&self) -> Result<Option<FlowRule>> {
        Ok(self.path.as_deref().map(storage::open_rule).transpose()?)
    }

    /// The solvers that were listed, and `rule` too if there is a rule to follow.
    pub fn among(&self, listed: &[Solver]) -> Vec<Solver> {
        let is_missing = self.path.is_some() && !listed.contains(&Solver::Rule);
        listed
            .iter()
            .copied()
            .chain(is_missing.then_some(Solver::Rule))
            .collect()
    }
}

#[derive(clap::Args)]
pub(super) struct Overrides {
    /// Replace a starting constant, such as water.c2=0.05
    #[arg(long = "set", value_name = "KEY=VALUE", value_parser = parse_key_and_value)]
    pairs: Vec<(String, String)>,
    #[command(flatten)]
    pub rule: RuleFile,
}

impl Overrides {
    /// The keys and values to open a scene with, for a subcommand that runs only one solver.
    pub fn with_only_solver(&self, solver: Option<Solver>) -> Result<Vec<(String, String)>> {
        let solvers = self.rule.among(solver.as_slice());
        ensure!(
            solvers.len() <= 1,
            "only the solver `rule` follows --rule; leave out --solver"
        );
        self.with_solver(solvers.first().copied())
    }

    /// The keys and values to open a scene with. A rule comes first, so that `--set` can name its params.
    /// A solver comes last, so that it wins over `--set`.
    pub fn with_solver(&self, solver: Option<Solver>) -> Result<Vec<(String, String)>> {
        let rule = self
            .rule
            .read()?
            .map(|rule| (flow_rule::KEY.to_owned(), rule.text().to_owned()));
        let solver = solver.map(|solver| (SOLVER.key.to_owned(), solver.name().to_owned()));
        Ok(rule
            .into_iter()
            .chain(self.pairs.clone())
            .chain(solver)
            .collect())
    }
}

pub(super) fn parse_key_and_value(text: &str) -> Result<(String, String), &'static str> {
    let (key, value) = text.split_once('=').ok_or("write it as KEY=VALUE")?;
    Ok((key.to_owned(), value.to_owned()))
}
