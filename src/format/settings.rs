//! Reads and writes constants, as in `"set": {"water.c2": 0.05}`.

use std::collections::{BTreeMap, BTreeSet};

use super::json::{Json, Object, ParseError};
use super::values::{list, object, quoted};
use crate::catalogue::Fluids;
use crate::tuning::{
    self, FlowRule, Setting, SettingError, SettingValue, Tuning, flow_rule, parse_number, pipes,
};

/// The constants that a file spells as keys of their own, outside `set`.
pub(super) static SHORTHANDS: [&str; 3] = [pipes::SOLVER.key, pipes::GAME.key, flow_rule::KEY];

/// What to do about a value outside its constant's range.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum OutOfRange {
    /// For a file that was typed, where it is most likely a slip.
    Refuse,
    /// For a file that was saved, perhaps by a release with another range.
    Clamp,
}

/// Reads the constants of one file, and gathers a warning for each that it clamps.
pub(super) struct SettingsReader<'a> {
    pub fluids: &'a Fluids,
    out_of_range: OutOfRange,
    /// The rules that have been read, whose params may be named by their short keys.
    rules: Vec<FlowRule>,
    /// The full keys of the params that have been set.
    param_keys: BTreeSet<String>,
    warnings: Vec<String>,
}

impl<'a> SettingsReader<'a> {
    pub fn new(fluids: &'a Fluids, out_of_range: OutOfRange) -> Self {
        Self {
            fluids,
            out_of_range,
            rules: Vec::new(),
            param_keys: BTreeSet::new(),
            warnings: Vec::new(),
        }
    }

    /// Reads an object of constants by key.
    pub fn read_all(&mut self, json: Json<'_>) -> Result<Vec<Setting>, ParseError> {
        let entries = json.object()?.entries;
        entries
            .iter()
            .map(|(key, value)| self.read(key, *value))
            .collect()
    }

    /// Reads those of the [`SHORTHANDS`] that a scene or a pane has.
    pub fn read_shorthands(&mut self, object: &mut Object<'_>) -> Result<Vec<Setting>, ParseError> {
        let mut settings = Vec::new();
        for key in SHORTHANDS {
            if let Some(value) = object.take(key) {
                settings.push(self.read(key, value)?);
            }
        }
        Ok(settings)
    }

    /// For a constant that is given both by a key of its own and in `set`.
    pub fn warn_of_overruled(&mut self, overruled: &[Setting], in_force: &[Setting]) {
        for key in SHORTHANDS {
            let [lost, kept] = [overruled, in_force]
                .map(|settings| settings.iter().rfind(|setting| setting.key == key));
            if let (Some(lost), Some(kept)) = (lost, kept)
                && lost != kept
            {
                let [lost, kept] = [lost, kept]
                    .map(|setting| crate::phrases::shortened(&setting.value_text(), 40));
                self.warnings.push(format!("\"{key}\" is given by itself and in \"set\", and the two disagree; {kept} is used, and not {lost}"));
            }
        }
    }

    /// Call once all is read. A param that no rule has is a slip, unless the file was saved.
    pub fn into_warnings(mut self) -> Vec<String> {
        let is_stray = |key: &&String| {
            flow_rule::split_param_key(key)
                .is_some_and(|(_, name)| self.rules.iter().all(|rule| rule.param(name).is_none()))
        };
        if self.out_of_range == OutOfRange::Refuse {
            let strays = self.param_keys.iter().filter(is_stray);
            self.warnings.extend(
                strays
                    .map(|key| format!("{key} does nothing, because no rule here has that param")),
            );
        }
        self.warnings
    }

    fn remember(&mut self, setting: &Setting) {
        match &setting.value {
            // Typing leaves many versions of a rule in a replay, and only their params matter here.
            Some(SettingValue::Rule(rule)) => {
                self.rules
                    .retain(|earlier| earlier.program().params != rule.program().params);
                self.rules.push(rule.clone());
            }
            Some(SettingValue::Number(_)) if flow_rule::split_param_key(&setting.key).is_some() => {
                _ = self.param_keys.insert(setting.key.clone())
            }
            Some(SettingValue::Number(_)) | None => {}
        }
    }

    fn read(&mut self, key: &str, json: Json<'_>) -> Result<Setting, ParseError> {
        let value = if key == flow_rule::KEY && json.source().starts_with('[') {
            json.each(Json::text)?.join("\n").into()
        } else {
            json.optional(Json::scalar)?.unwrap_or("default".into())
        };
        let fluids = self.fluids.names();
        let parsed = match flow_rule::split_param_key(key) {
            // A param's full key is what is saved, and may be left over from another rule.
            Some(_) => Setting::parse(key, &value, fluids),
            None => Setting::parse_under(&self.rules, key, &value, fluids),
        };
        let error = match parsed {
            Ok(setting) => {
                self.remember(&setting);
                return Ok(setting);
            }
            Err(error) => error,
        };
        match clamp(&error) {
            Some(setting) if self.out_of_range == OutOfRange::Clamp => {
                self.warnings.push(format!(
                    "{key} was set to {}, because {value} is out of its range",
                    setting.value_text()
                ));
                Ok(setting)
            }
            _ => Err(json.error(error.to_string())),
        }
    }
}

/// The allowed number nearest to one that was refused, or the default if that is not allowed
/// either. `None` if the key is unknown or the value is no number.
fn clamp(error: &SettingError) -> Option<Setting> {
    let SettingError::OutOfRange { key, value, .. } = error else {
        return None;
    };
    let domain = tuning::find(key)?.domain;
    if matches!(domain, tuning::Domain::Choice(_)) {
        return None;
    }
    let (min, max) = domain.bounds();
    let nearest = parse_number(value)?.clamp(min, max);
    Some(Setting::of_number(
        key,
        domain.holds(nearest).then_some(nearest),
    ))
}

/// The constants that a state was saved under, as nearly as this release allows them.
pub(super) fn saved_tuning(constants: &BTreeMap<String, String>, fluids: &Fluids) -> Tuning {
    let mut tuning = Tuning::default();
    for (key, value) in constants {
        let parsed = Setting::parse(key, value, fluids.names());
        if let Some(setting) = parsed.map_or_else(|error| clamp(&error), Some) {
            tuning.apply(&setting);
        }
    }
    tuning
}

pub(super) fn write(settings: impl IntoIterator<Item = Setting>) -> String {
    object(
        settings
            .into_iter()
            .map(|setting| (setting.key.clone(), write_value(&setting))),
    )
}

/// A rule is a list of its lines, so that it can be read in the file.
fn write_value(setting: &Setting) -> String {
    match &setting.value {
        Some(SettingValue::Rule(rule)) => list(rule.text().lines().map(quoted)),
        Some(SettingValue::Number(_)) if setting.choice_name().is_none() => setting.value_text(),
        Some(SettingValue::Number(_)) | None => quoted(&setting.value_text()),
    }
}
