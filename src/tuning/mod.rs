//! The one table of tunable constants. It drives the sliders, the tooltips, the file checks and `--set`.

/// Declares rows of the table, and `ROWS` to list them.
macro_rules! constants {
    ($($name:ident = $row:expr;)*) => {
        $(pub(crate) static $name: super::Constant = $row;)*
        pub(crate) static ROWS: &[&super::Constant] = &[$(&$name),*];
    };
}

pub(crate) mod basin;
pub(crate) mod explosions;
pub(crate) mod pipes;

use std::collections::BTreeMap;

#[derive(Debug)]
pub(crate) struct Constant {
    pub key: &'static str,
    /// What the panel calls it.
    pub label: &'static str,
    pub unit: &'static str,
    pub domain: Domain,
    /// For a choice, its index.
    pub default: f64,
    pub help: &'static str,
}

/// The values a constant may take, both ends included.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Domain {
    Linear(f64, f64),
    /// Shown on a logarithmic slider.
    Log(f64, f64),
    Whole(f64, f64),
    PowerOfTwo(f64, f64),
    Choice(&'static [&'static str]),
}

/// The constants that differ from their defaults, by key.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Tuning(BTreeMap<String, f64>);

impl Tuning {
    pub fn get(&self, constant: &Constant) -> f64 {
        self.0.get(constant.key).copied().unwrap_or(constant.default)
    }

    /// The index of the option that a choice is set to.
    pub fn choice(&self, constant: &Constant) -> usize {
        self.get(constant) as usize
    }

    /// This tuning with one constant changed; the value is trusted to be in its domain.
    pub fn with(mut self, constant: &Constant, value: f64) -> Self {
        self.0.insert(constant.key.to_owned(), value);
        self
    }
}
