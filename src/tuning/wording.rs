//! Settings as a title or a list says them, with no key and no long number.

use super::{Setting, find, flow_rule, owner_of};
use crate::numbers;
use crate::phrases::words;

/// What a key stands for: "crude-oil.c2" is "crude oil C²".
pub(crate) fn key_in_words(key: &str) -> String {
    let name = match (flow_rule::split_param_key(key), find(key)) {
        (Some((_, param)), _) => words(param),
        // A label of one letter is a symbol, and keeps its case.
        (None, Some(constant))
            if constant
                .label
                .chars()
                .nth(1)
                .is_some_and(char::is_lowercase) =>
        {
            constant.label.to_lowercase()
        }
        (None, Some(constant)) => constant.label.to_owned(),
        (None, None) => words(key),
    };
    // Several sorts of explosion have a count and a speed, so those say whose they are.
    let group = key.split_once('.').map(|(group, _)| group);
    match owner_of(key).or(group).map(words) {
        Some(owner) if !name.contains(&owner) => format!("{owner} {name}"),
        _ => name,
    }
}

impl Setting {
    /// As in "steam friction 0.00748" or "build order reversed".
    pub fn in_words(&self) -> String {
        let value = self.value_summary();
        if self.key == flow_rule::KEY {
            return value;
        }
        let is_measured =
            |number: &f64| number.fract() != 0.0 && self.key != super::pipes::GAME.key;
        let number = value.parse().ok().filter(is_measured);
        let value = number.map_or(value, |number| {
            numbers::four_figures(numbers::significant(number, 3))
        });
        format!("{} {value}", key_in_words(&self.key))
    }
}
