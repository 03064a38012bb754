//! A set of signals with their values, as one wire or one combinator's output holds it.

use std::sync::Arc;

use crate::world::{Colours, SignalName, SignalValue};

/// The signal that a sensor sends, and its value.
pub(crate) type Reading<'a> = (&'a SignalName, i32);

/// Sorted by name. A signal whose value is 0 is not there.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Signals(Vec<SignalValue>);

impl Signals {
    pub const NONE: &Self = &Self(Vec::new());

    pub fn get(&self, name: &str) -> i32 {
        let found = self.0.binary_search_by(|signal| (*signal.name).cmp(name));
        found.map_or(0, |index| self.0[index].value)
    }

    /// Holds only what a sensor reads, and returns whether that is a change. A plant may have hundreds of sensors that
    /// change in every tick, so this does it in place.
    #[inline]
    pub(super) fn set_to(&mut self, reading: Option<Reading<'_>>) -> bool {
        match (&mut self.0[..], reading.filter(|&(_, value)| value != 0)) {
            ([], None) => false,
            ([only], Some((name, value))) if Arc::ptr_eq(&only.name, name) => {
                std::mem::replace(&mut only.value, value) != value
            }
            (_, reading) => {
                let new = Self::from_iter(reading.map(|(name, value)| SignalValue {
                    name: name.clone(),
                    value,
                }));
                std::mem::replace(self, new) != *self
            }
        }
    }

    /// The same as collecting them, but quick for a row of sensors of one fluid.
    pub(super) fn sum_of<'a>(parts: impl Iterator<Item = &'a SignalValue>) -> Self {
        let mut merged: Vec<SignalValue> = Vec::new();
        parts.for_each(|part| match merged.last_mut() {
            Some(last) if Arc::ptr_eq(&last.name, &part.name) => {
                last.value = last.value.wrapping_add(part.value)
            }
            _ => merged.push(part.clone()),
        });
        Self::from_iter(merged)
    }

    pub fn as_slice(&self) -> &[SignalValue] {
        &self.0
    }
}

/// Adds up the values of each name. As in the game, a sum wraps round at 32 bits.
impl FromIterator<SignalValue> for Signals {
    fn from_iter<I: IntoIterator<Item = SignalValue>>(parts: I) -> Self {
        let mut signals = Vec::from_iter(parts);
        signals.sort_by(|a, b| a.name.cmp(&b.name));
        signals.dedup_by(|later, kept| {
            let is_same = later.name == kept.name;
            if is_same {
                kept.value = kept.value.wrapping_add(later.value);
            }
            is_same
        });
        signals.retain(|signal| signal.value != 0);
        Self(signals)
    }
}

/// What one connector gets from its two wires.
#[derive(Clone, Copy)]
pub(super) struct Inputs<'a> {
    pub red: &'a Signals,
    pub green: &'a Signals,
}

impl Inputs<'_> {
    fn on(&self, colours: Colours) -> [&Signals; 2] {
        let red = if colours.has_red() {
            self.red
        } else {
            Signals::NONE
        };
        let green = if colours.has_green() {
            self.green
        } else {
            Signals::NONE
        };
        [red, green]
    }

    pub fn get(&self, name: &str, colours: Colours) -> i32 {
        let [red, green] = self.on(colours);
        red.get(name).wrapping_add(green.get(name))
    }

    /// Every signal on some of the wires.
    pub fn all(&self, colours: Colours) -> Signals {
        self.on(colours)
            .into_iter()
            .flat_map(Signals::as_slice)
            .cloned()
            .collect()
    }

    /// The names of the signals that are on any of several choices of wires, in order.
    pub fn names(&self, choices: impl Iterator<Item = Colours>) -> Vec<SignalName> {
        let mut distinct = Vec::new();
        for colours in choices {
            if !distinct.contains(&colours) {
                distinct.push(colours);
            }
        }
        let signals = distinct.into_iter().flat_map(|colours| self.all(colours).0);
        let mut names = Vec::from_iter(signals.map(|signal| signal.name));
        names.sort();
        names.dedup();
        names
    }
}
