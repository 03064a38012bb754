//! The one table of tunable constants. It drives the sliders, the tooltips, the file checks and
//! `--set`.
//!
//! A [`Constant`] is a row of the table, with its key, range and default. A [`Setting`] gives one
//! constant a value. A [`Tuning`] holds the settings of one simulation. The rows themselves are in
//! [`pipes`], [`fluid`], [`goals`], [`basin`] and [`explosions`]. A tuning also holds a [`FlowRule`], and
//! the values of its params.

pub(crate) mod basin;
mod choice;
mod constant;
pub(crate) mod explosions;
pub(crate) mod flow_rule;
pub(crate) mod fluid;
pub(crate) mod goals;
mod parse;
pub(crate) mod pipes;
mod setting;
mod table;
#[cfg(test)]
mod tests;
mod text;
mod wording;

pub(crate) use choice::Choice;
pub(crate) use constant::{Constant, Domain};
pub(crate) use flow_rule::FlowRule;
pub(crate) use parse::SettingError;
pub(crate) use setting::{Setting, SettingValue};
pub(crate) use table::{find, owner_of, shapes_flow, table};
pub(crate) use text::{did_you_mean, parse_number};
pub(crate) use wording::key_in_words;

use std::collections::BTreeMap;

use pipes::Solver;

/// The constants that have been set, by key. Every other constant has its default.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Tuning(BTreeMap<String, SettingValue>);

impl Tuning {
    /// The value of a constant. For a choice, use [`Tuning::chosen`].
    pub fn get(&self, constant: &Constant) -> f64 {
        self.changed(constant.key).unwrap_or(constant.default)
    }

    /// The number under a key, unless it was left at its default.
    pub fn changed(&self, key: &str) -> Option<f64> {
        self.0.get(key)?.number()
    }

    /// The setting that would give another tuning this one's value of a key.
    pub fn setting(&self, key: &str) -> Setting {
        Setting {
            key: key.to_owned(),
            value: self.0.get(key).cloned(),
        }
    }

    /// The rule that the solver `rule` follows.
    pub fn rule(&self) -> &FlowRule {
        match self.0.get(flow_rule::KEY) {
            Some(SettingValue::Rule(rule)) => rule,
            Some(SettingValue::Number(_)) | None => &flow_rule::TEMPLATES[0],
        }
    }

    /// The rule, unless another solver is chosen.
    pub fn rule_in_force(&self) -> Option<&FlowRule> {
        (self.chosen::<Solver>() == Solver::Rule).then(|| self.rule())
    }

    /// Those of a fluid's constants that the solver reads.
    pub fn fluid_constants(&self) -> Vec<&'static Constant> {
        match self.chosen() {
            Solver::Wave | Solver::ThreePass => vec![&fluid::C2, &fluid::FRICTION, &fluid::DAMPING],
            Solver::Legacy => vec![&fluid::PRESSURE_TO_SPEED, &fluid::FLOW_TO_ENERGY],
            Solver::TwoPhase | Solver::Segment => Vec::new(),
            Solver::Rule => {
                let read = &self.rule().program().constants;
                let rows = fluid::ROWS.iter().copied();
                rows.filter(|row| read.iter().any(|constant| constant.key == row.key))
                    .collect()
            }
        }
    }

    /// False for a goal, and for a rule, a param or a fluid's constant that the solver does not read.
    pub fn is_in_force(&self, key: &str) -> bool {
        let rule = self.rule_in_force();
        if let Some((_, name)) = flow_rule::split_param_key(key) {
            return rule.is_some_and(|rule| rule.param(name).is_some());
        }
        match fluid::split_key(key) {
            Some((_, row)) => self
                .fluid_constants()
                .iter()
                .any(|read| read.key == row.key),
            None => key != flow_rule::KEY || rule.is_some(),
        }
    }

    /// A fluid's value of a param. It may have been set under another rule, so it is kept to the range.
    pub fn param(&self, param: &flow_rule::Param, fluid: &str) -> f64 {
        let value = self.changed(&param.key_for(fluid));
        value.unwrap_or(param.default).clamp(param.min, param.max)
    }

    /// Sets a constant, or returns it to its default.
    pub fn apply(&mut self, setting: &Setting) {
        match &setting.value {
            Some(value) => self.0.insert(setting.key.clone(), value.clone()),
            None => self.0.remove(&setting.key),
        };
    }

    /// Yields the constants that have been set, in the order of their keys.
    pub fn settings(&self) -> impl Iterator<Item = Setting> {
        self.0.keys().map(|key| self.setting(key))
    }

    /// Returns this tuning with one constant changed. The value is trusted to be in its domain.
    pub fn with(mut self, constant: &Constant, value: f64) -> Self {
        self.apply(&Setting::new(constant, value));
        self
    }

    pub fn with_all<'a>(mut self, settings: impl IntoIterator<Item = &'a Setting>) -> Self {
        for setting in settings {
            self.apply(setting);
        }
        self
    }
}
