//! A scene: one build in up to four panes, and the events that are still to come.

use std::collections::VecDeque;
use std::fmt;

use rayon::prelude::*;

use crate::geometry::Area;
use crate::phrases::short_list;
use crate::sim::{Edit, EditError, Event, Inverse, Simulation};
use crate::storyboard::ClipSettings;
use crate::tuning::Choice;
use crate::tuning::pipes::Solver;
use crate::tuning::{self, Setting, Tuning, flow_rule, pipes};

pub(crate) const MAX_PANES: usize = 4;
/// A longer heading would hide the pane.
const MAX_PARTS_OF_HEADING: usize = 3;
/// Handing a pane to another thread is only worth it if its tick takes longer than this.
const MIN_MS_FOR_A_THREAD: f32 = 0.1;

#[derive(Clone)]
pub(crate) struct Scene {
    /// There is at least one, and they are always at the same tick.
    pub panes: Vec<Pane>,
    /// Sorted by tick, and within a tick in the order they apply.
    pub events: VecDeque<Event>,
    pub title: Option<String>,
    /// A line on what to watch.
    pub about: Option<String>,
    /// The area that the camera showed.
    pub view: Option<Area>,
    /// How it is to be recorded, once that has been chosen.
    pub clip: Option<ClipSettings>,
}

/// A whole simulation of the scene's build, with some constants of its own.
#[derive(Clone)]
pub(crate) struct Pane {
    pub sim: Simulation,
    pub title: Option<String>,
    /// The keys of the constants in which the panes may differ, sorted. An edit for all panes leaves
    /// these alone.
    pub differing_keys: Vec<String>,
    /// Whether all that [shapes the flow](tuning::shapes_flow) is its own, whatever the other panes have.
    pub has_own_tuning: bool,
}

/// One of the panes that [`Scene::split`] is to make.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct NewPane {
    /// The index of the old pane that it carries on. Without one, it is a copy of the first.
    pub was: Option<usize>,
    /// Without one, it keeps that of the old pane.
    pub title: Option<String>,
    pub settings: Vec<Setting>,
    /// If so, whatever shapes the flow and is not among its settings has its default.
    pub has_own_tuning: bool,
}

/// An event that a pane refused, and went on without.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SkippedEvent {
    pub tick: u64,
    /// `None` where the scene has only one pane.
    pub pane: Option<usize>,
    /// The edit, in a few words.
    pub what: String,
    pub error: EditError,
}

impl fmt::Display for SkippedEvent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "skipped \"{}\" at tick {}", self.what, self.tick)?;
        if let Some(pane) = self.pane {
            write!(f, " in pane {}", pane + 1)?;
        }
        write!(f, ": {}", self.error)
    }
}

impl Pane {
    /// Whether a constant is set for this pane alone, and so is spared by an edit for all.
    pub fn keeps_its_own(&self, key: &str) -> bool {
        self.differing_keys.iter().any(|differing| differing == key)
            || (self.has_own_tuning && tuning::shapes_flow(key))
    }

    /// This pane's values of the constants in which the panes may differ.
    pub fn differing_settings(&self) -> impl Iterator<Item = Setting> {
        self.differing_keys
            .iter()
            .map(|key| self.sim.tuning().setting(key))
    }

    /// Its title, or else what sets it apart: "legacy, water friction 0.01".
    pub fn heading(&self) -> String {
        if let Some(title) = &self.title {
            return title.clone();
        }
        let keys = self
            .differing_keys
            .iter()
            .filter(|key| *key != pipes::SOLVER.key);
        let mut parts: Vec<String> = keys
            .filter_map(|key| Some(self.setting_in_force(key)?.in_words()))
            .collect();
        let differs_in = |key: &str| self.differing_keys.iter().any(|differing| differing == key);
        let names_its_rule = self.sim.solver() == Solver::Rule && differs_in(flow_rule::KEY);
        if parts.is_empty() || (differs_in(pipes::SOLVER.key) && !names_its_rule) {
            parts.insert(0, self.sim.solver().name().to_owned());
        }
        if parts.len() > MAX_PARTS_OF_HEADING {
            return short_list(parts.into_iter(), MAX_PARTS_OF_HEADING);
        }
        parts.join(", ")
    }

    /// The value that a constant has here, spelt out even where it is the default. Returns `None` for a
    /// rule or a param that this pane does not follow.
    fn setting_in_force(&self, key: &str) -> Option<Setting> {
        let tuning = self.sim.tuning();
        let rule = tuning.rule_in_force();
        if key == flow_rule::KEY {
            return rule.cloned().map(Setting::of_rule);
        }
        if let Some((fluid, name)) = flow_rule::split_param_key(key) {
            return Some(Setting::of_number(
                key,
                Some(tuning.param(rule?.param(name)?, fluid)),
            ));
        }
        let constant = tuning::find(key)?;
        let fluid =
            tuning::fluid::split_key(key).and_then(|(name, _)| self.sim.fluids().named(name));
        let value = match fluid {
            Some(fluid) => fluid.constant(constant, self.sim.tuning()),
            None => self.sim.tuning().get(constant),
        };
        Some(Setting::of_number(key, Some(value)))
    }

    /// Makes those of the settings that are common to all panes.
    fn set_common_constants(&mut self, settings: &[Setting]) -> Result<Inverse, EditError> {
        let common = settings
            .iter()
            .filter(|setting| !self.keeps_its_own(&setting.key));
        self.sim.apply(&Edit::Set(common.cloned().collect()))
    }
}

impl Default for Scene {
    fn default() -> Self {
        Self::of(Simulation::default())
    }
}

impl Scene {
    /// A scene of one pane.
    pub fn of(sim: Simulation) -> Self {
        Self {
            panes: vec![Pane {
                sim,
                title: None,
                differing_keys: Vec::new(),
                has_own_tuning: false,
            }],
            events: VecDeque::new(),
            title: None,
            about: None,
            view: None,
            clip: None,
        }
    }

    /// The simulation of the first pane.
    pub fn sim(&self) -> &Simulation {
        &self.panes[0].sim
    }

    pub fn tick(&self) -> u64 {
        self.sim().tick()
    }

    /// The same build at tick 0, with fluid only in what [stores](crate::catalogue::Look::stores) it.
    pub fn emptied(&self) -> Self {
        let mut scene = self.clone();
        for pane in &mut scene.panes {
            pane.sim = pane.sim.rebuilt(None);
        }
        scene
    }

    /// Replaces the panes. The constants that their settings leave out are those of the first.
    pub fn split(&mut self, new_panes: &[NewPane]) {
        let mut panes = Vec::new();
        for new in new_panes {
            let old = new.was.and_then(|was| self.panes.get(was));
            let mut sim = old.map_or(self.sim(), |old| &old.sim).clone();
            let mut inherited = Vec::from_iter(self.sim().tuning().settings());
            inherited.retain(|setting| !(new.has_own_tuning && tuning::shapes_flow(&setting.key)));
            sim.retune(&Tuning::default().with_all(inherited.iter().chain(&new.settings)));
            // A lone pane has no others to be told from.
            let titled = old.filter(|_| new_panes.len() > 1);
            panes.push(Pane {
                sim,
                title: new
                    .title
                    .clone()
                    .or(titled.and_then(|old| old.title.clone())),
                differing_keys: Vec::new(),
                has_own_tuning: new.has_own_tuning && new_panes.len() > 1,
            });
        }
        self.panes = panes;
        for new in new_panes {
            self.set_apart(&new.settings);
        }
    }

    /// Lets the panes differ in these constants. Returns whether any was common to them until now.
    ///
    /// Once one pane has changed a constant, every pane needs its own value of it, because a file
    /// has no other way to keep them apart.
    fn set_apart(&mut self, settings: &[Setting]) -> bool {
        let mut any_was_common = false;
        for Pane { differing_keys, .. } in &mut self.panes {
            for setting in settings {
                if let Err(index) = differing_keys.binary_search(&setting.key) {
                    differing_keys.insert(index, setting.key.clone());
                    any_was_common = true;
                }
            }
        }
        any_was_common
    }

    /// Makes an edit now, in one pane or in all. Each pane that refuses it adds to `skipped`.
    ///
    /// Returns how to take it back, or `None` if no pane made it.
    pub fn apply(
        &mut self,
        edit: &Edit,
        only_pane: Option<usize>,
        skipped: &mut Vec<SkippedEvent>,
    ) -> Option<Inverse> {
        let is_split = self.panes.len() > 1;
        // An inverse is only exact if the same edits restore every pane, and the scene around them.
        let mut is_exact = true;
        if let Edit::Set(settings) = edit
            && is_split
            && only_pane.is_some_and(|index| index < self.panes.len())
        {
            is_exact = !self.set_apart(settings);
        }
        let mut common_inverse = None;
        for (index, pane) in self.panes.iter_mut().enumerate() {
            if only_pane.is_some_and(|only| only != index) {
                continue;
            }
            let outcome = match edit {
                Edit::Set(settings) if is_split && only_pane.is_none() => {
                    pane.set_common_constants(settings)
                }
                _ => pane.sim.apply(edit),
            };
            match (outcome, &common_inverse) {
                (Ok(inverse), None) => common_inverse = Some(inverse),
                (Ok(inverse), Some(earlier)) => is_exact &= inverse == *earlier,
                (Err(error), _) => {
                    is_exact = false;
                    skipped.push(SkippedEvent {
                        tick: pane.sim.tick(),
                        pane: is_split.then_some(index),
                        what: edit.describe(),
                        error,
                    });
                }
            }
        }
        common_inverse.map(|inverse| if is_exact { inverse } else { Inverse::None })
    }

    pub fn apply_due_events(&mut self, skipped: &mut Vec<SkippedEvent>) {
        let now = self.tick();
        while let Some(event) = self.events.pop_front_if(|event| event.tick <= now) {
            self.apply(&event.edit, event.pane, skipped);
        }
    }

    /// Applies the events that are due, then runs one tick in every pane.
    pub fn step(&mut self, skipped: &mut Vec<SkippedEvent>) {
        self.apply_due_events(skipped);
        let is_heavy = self.sim().timings().total_ms() > MIN_MS_FOR_A_THREAD;
        let panes_per_thread = if is_heavy { 1 } else { MAX_PANES };
        self.panes
            .par_iter_mut()
            .with_min_len(panes_per_thread)
            .for_each(|pane| pane.sim.step());
    }
}
