//! Builds a scene from the text of its file.
//!
//! What the user typed is refused if it is wrong. What the program saved is never a reason to
//! refuse a file: a state that cannot be used is dropped with a warning, and the entities open.

use std::collections::{BTreeSet, VecDeque};

use super::draft::{Draft, PaneDraft};
use super::error::ReadError;
use super::json::Json;
use super::settings::{OutOfRange, SettingsReader, saved_tuning};
use super::{events, state, text};
use crate::catalogue::Fluids;
use crate::saved::v2;
use crate::scene::{Pane, Scene};
use crate::sim::{Edit, Event, Progress, Simulation, SimulationBuilder};
use crate::tuning::{Setting, Tuning, pipes};

/// The shares of the time that a large file takes to open. The rest goes on laying out the pipes,
/// which reports no progress.
const PARSING_SHARE: f32 = 0.5;
const BUILDING_SHARE: f32 = 0.4;

/// A scene, with a warning for everything in its file that had to be repaired or left out.
pub(crate) struct OpenedScene {
    pub scene: Scene,
    pub warnings: Vec<String>,
}

/// `overrides` are keys and values that replace the file's starting constants, in every pane.
pub(crate) fn read_scene(
    text: String,
    overrides: &[(String, String)],
) -> Result<OpenedScene, ReadError> {
    read_scene_with_progress(text, overrides, &|_| {})
}

/// Takes the text, so as to free it before the scene is built. At ten million pipes it is a third
/// of the memory.
pub(crate) fn read_scene_with_progress(
    text: String,
    overrides: &[(String, String)],
    progress: Progress<'_>,
) -> Result<OpenedScene, ReadError> {
    let mut draft = Draft::parse(text, &|share| progress(share * PARSING_SHARE))?;
    for (key, value) in overrides {
        let tunings = draft
            .panes
            .iter()
            .rev()
            .map(|pane| pane_tuning(&draft.builder.tuning, pane));
        let rules = Vec::from_iter(tunings.map(|tuning| tuning.rule().clone()));
        let setting = Setting::parse_under(&rules, key, value, draft.builder.fluids.names())?;
        for pane in &mut draft.panes {
            pane.settings.retain(|other| other.key != setting.key);
        }
        draft.builder.tuning.apply(&setting);
    }
    build_scene(draft, &|share| {
        progress(PARSING_SHARE + share * BUILDING_SHARE)
    })
}

/// Reads one event, without its tick.
pub(crate) fn read_edit(text: &str, fluids: &Fluids) -> Result<Edit, ReadError> {
    let text = text::to_plain_json(text.to_owned())?;
    let mut settings = SettingsReader::new(fluids, OutOfRange::Refuse);
    Json::checked(&text)
        .object()
        .and_then(|object| events::read_edit(object, &mut settings))
        .map_err(|error| ReadError::locate(error, &text))
}

fn build_scene(draft: Draft, progress: Progress<'_>) -> Result<OpenedScene, ReadError> {
    let tick = draft.builder.tick;
    let tunings: Vec<Tuning> = draft
        .panes
        .iter()
        .map(|pane| pane_tuning(&draft.builder.tuning, pane))
        .collect();
    // Every pane has its own value of a key that any pane names.
    let differing_keys = keys_named_by(&draft.panes);

    let mut opener = Opener {
        pane_count: draft.panes.len(),
        progress,
        warnings: draft.warnings,
    };
    let resumed = draft
        .state
        .and_then(|state| opener.resume(&draft.builder, state));
    let mut sims = match resumed {
        Some(sims) => sims,
        None => {
            // Mixed fluids are repaired as a scene is built, so where the panes may differ in
            // that, they cannot be copies of the first.
            let may_differ = differing_keys.iter().any(|key| key == pipes::MIXING.key);
            let to_build = if may_differ { &tunings } else { &tunings[..1] };
            opener.build(draft.builder, to_build, &draft.entity_lines)?
        }
    };
    while sims.len() < draft.panes.len() {
        sims.push(sims[0].clone());
    }

    let mut panes = Vec::new();
    for (index, (mut sim, pane)) in sims.into_iter().zip(draft.panes).enumerate() {
        sim.retune(&tunings[index]);
        panes.push(Pane {
            sim,
            title: pane.title,
            differing_keys: differing_keys.clone(),
            has_own_tuning: pane.has_own_tuning,
        });
    }
    let scene = Scene {
        panes,
        events: opener.events_to_come(draft.events, tick),
        title: draft.title,
        about: draft.about,
        view: draft.view,
        clip: draft.clip,
    };
    Ok(OpenedScene {
        scene,
        warnings: opener.warnings,
    })
}

fn pane_tuning(scene_tuning: &Tuning, pane: &PaneDraft) -> Tuning {
    scene_tuning.clone().with_all(&pane.settings)
}

/// The keys that any of the panes sets, sorted.
fn keys_named_by(panes: &[PaneDraft]) -> Vec<String> {
    let settings = panes.iter().flat_map(|pane| &pane.settings);
    let keys: BTreeSet<&String> = settings.map(|setting| &setting.key).collect();
    keys.into_iter().cloned().collect()
}

/// Makes the simulations of one scene, and gathers the warnings.
struct Opener<'a> {
    pane_count: usize,
    progress: Progress<'a>,
    warnings: Vec<String>,
}

impl Opener<'_> {
    /// Builds a simulation from the listed entities for each tuning.
    fn build(
        &mut self,
        builder: SimulationBuilder,
        tunings: &[Tuning],
        entity_lines: &[u32],
    ) -> Result<Vec<Simulation>, ReadError> {
        let mut sims = Vec::new();
        for (mut builder, tuning) in std::iter::repeat_n(builder, tunings.len()).zip(tunings) {
            builder.tuning = tuning.clone();
            let built = builder.build_with_progress(self.progress);
            let (sim, repairs) = built.map_err(|error| ReadError::At {
                line: entity_lines[error.index] as usize,
                message: error.refusal.to_string(),
            })?;
            sims.push(sim);
            self.warnings.extend(repairs);
        }
        Ok(sims)
    }

    /// Resumes each pane that the state holds. If the first cannot be resumed, this warns and
    /// returns `None`.
    fn resume(&mut self, builder: &SimulationBuilder, state: v2::State) -> Option<Vec<Simulation>> {
        let first_builder = SimulationBuilder {
            tuning: saved_tuning(&state.first_pane.constants, &builder.fluids),
            ..builder.clone()
        };
        let (first, repairs) = match first_builder.resume(state.first_pane, self.progress) {
            Ok(resumed) => resumed,
            Err(why) => {
                let why = format!("the \"state\" block cannot be used ({why})");
                self.warnings.push(state::dropped_warning(why));
                return None;
            }
        };
        self.warnings.extend(repairs);

        let mut sims = vec![first];
        for (number, text) in (2..=self.pane_count).zip(state.other_panes) {
            match read_other_pane(text, builder.tick) {
                Ok(mut opened) => {
                    sims.push(opened.scene.panes.swap_remove(0).sim);
                    for warning in opened.warnings {
                        self.warnings.push(format!("in pane {number}, {warning}"));
                    }
                }
                Err(why) => {
                    sims.push(sims[0].clone());
                    self.warnings.push(format!(
                        "pane {number} starts as a copy of the first, because its saved state \
                         cannot be used ({why})"
                    ));
                }
            }
        }
        Some(sims)
    }

    /// Sorts the events, leaves out those that are past, and warns of any that can never apply.
    fn events_to_come(&mut self, mut events: Vec<Event>, tick: u64) -> VecDeque<Event> {
        events.sort_by_key(|event| event.tick);
        let past = events.partition_point(|event| event.tick < tick);
        if past > 0 {
            self.warnings.push(format!(
                "{past} events were left out, because they come before the scene's tick, {tick}"
            ));
        }
        for event in &events {
            if let Some(index) = event.pane.filter(|&index| index >= self.pane_count) {
                self.warnings.push(format!(
                    "the event at tick {} is for pane {}, which the scene does not have",
                    event.tick,
                    index + 1
                ));
                break;
            }
        }
        events.split_off(past).into()
    }
}

/// Opens a pane other than the first, which a state holds as a scene file of its own.
fn read_other_pane(text: String, tick: u64) -> Result<OpenedScene, ReadError> {
    let mut draft = Draft::parse(text, &|_| {})?;
    // With one pane, no further file inside this one is read.
    draft.panes = vec![PaneDraft::default()];
    // The scene's tick may have been edited, and all panes must be at the same one.
    draft.builder.tick = tick;
    build_scene(draft, &|_| {})
}
