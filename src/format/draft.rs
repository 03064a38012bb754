//! Reads all that a scene file says, before anything is built.

use std::sync::Arc;

use glam::DVec2;
use rayon::prelude::*;

use super::error::ReadError;
use super::json::{Json, Object, ParseError};
use super::settings::{OutOfRange, SettingsReader};
use super::values::{read_area, read_biter_size, read_point};
use super::{FORMAT, direction, entities, events, fluids, parts, state, text};
use crate::catalogue::{BiterSize, Fluids};
use crate::geometry::{Area, Tile};
use crate::saved::v2;
use crate::scene::MAX_PANES;
use crate::sim::{EditError, Event, Progress, SimulationBuilder};
use crate::storyboard::ClipSettings;
use crate::tuning::pipes::{SOLVER, Solver};
use crate::tuning::{Choice, Setting, Tuning, flow_rule};
use crate::world::{EntityDef, MAX_BOXES};

const KEYS: [&str; 19] = [
    "format", "solver", "game", "rule", "title", "about", "tick", "view", "set", "fluids", "panes",
    "entities", "biters", "notes", "wires", "scenery", "events", "clip", "state",
];
/// Progress is reported after this many entities.
const ENTITIES_PER_BATCH: usize = 1 << 16;
/// Fewer entities than this are not worth handing to another thread.
const MIN_ENTITIES_PER_TASK: usize = 1024;

/// The contents of a scene file.
pub(super) struct Draft {
    pub builder: SimulationBuilder,
    /// The line of each entity, for an error that shows only when it is built.
    pub entity_lines: Vec<u32>,
    /// At least one.
    pub panes: Vec<PaneDraft>,
    pub events: Vec<Event>,
    pub title: Option<String>,
    pub about: Option<String>,
    pub view: Option<Area>,
    pub clip: Option<ClipSettings>,
    /// `None` if the file has none that can be used.
    pub state: Option<v2::State>,
    pub warnings: Vec<String>,
}

#[derive(Default)]
pub(super) struct PaneDraft {
    pub title: Option<String>,
    /// The constants in which it differs from the scene.
    pub settings: Vec<Setting>,
    pub has_own_tuning: bool,
}

impl Draft {
    pub fn parse(text: String, progress: Progress<'_>) -> Result<Self, ReadError> {
        let text = text::to_plain_json(text)?;
        read_draft(&text, progress).map_err(|error| ReadError::locate(error, &text))
    }
}

fn read_draft(text: &str, progress: Progress<'_>) -> Result<Draft, ParseError> {
    let mut file = Json::checked(text).object()?;
    // This comes first, because a newer file may well have keys that are unknown here.
    check_format(&mut file)?;
    let mut file = file.allow(&KEYS)?;

    let state_block = file.take("state");
    let out_of_range = match state_block {
        Some(_) => OutOfRange::Clamp,
        None => OutOfRange::Refuse,
    };
    let fluids = file.read("fluids", fluids::read)?.unwrap_or_default();
    let mut settings = SettingsReader::new(&fluids, out_of_range);
    let tuning = read_tuning(&mut file, &mut settings)?;
    let lists = state::Lists {
        entities: file.take("entities").unwrap_or(Json::EMPTY_LIST),
        biters: file.take("biters").unwrap_or(Json::EMPTY_LIST),
    };
    let too_many = EditError::TooManyBoxes.to_string();
    let entities = lists.entities.list_of_at_most(MAX_BOXES, &too_many)?;
    let builder = SimulationBuilder {
        tick: file
            .read("tick", |tick| read_tick(tick, state_block.is_some()))?
            .unwrap_or(0),
        tuning,
        fluids: fluids.clone(),
        entity_defs: read_entities(&entities, &fluids, progress)?,
        biters: lists.biters.each(read_biter)?,
        notes: file.read_each("notes", read_note)?.into_iter().collect(),
        scenery: file.read_each("scenery", parts::read_scenery)?,
        wires: file.read_each("wires", parts::read_wire)?,
    };
    let mut draft = Draft {
        builder,
        entity_lines: line_numbers(entities, text),
        panes: read_panes(&mut file, &mut settings)?,
        events: file.read_each("events", |event| events::read(event, &mut settings))?,
        title: file.read("title", Json::scalar)?.map(String::from),
        about: file.read("about", Json::scalar)?.map(String::from),
        view: file.read("view", read_area)?,
        clip: file.read("clip", direction::read_clip)?,
        state: None,
        warnings: settings.into_warnings(),
    };
    draft.warnings.extend(text::warn_of_thousands_dots(text));
    if let Some(block) = state_block {
        match state::read(block, lists) {
            Ok(state) => draft.state = Some(state),
            Err(why) => draft.warnings.push(state::dropped_warning(why)),
        }
    }
    Ok(draft)
}

/// A saved scene may be at a far later tick than can be typed, so no run reaches one that cannot be opened.
fn read_tick(json: Json<'_>, is_saved: bool) -> Result<u64, ParseError> {
    const MAX_TYPED_TICK: u64 = (1 << 53) - 1;
    match json.whole()? {
        tick if tick <= MAX_TYPED_TICK || is_saved => Ok(tick),
        _ => Err(json.error(format!(
            "a scene starts at tick {MAX_TYPED_TICK} at the latest"
        ))),
    }
}

fn check_format(file: &mut Object<'_>) -> Result<(), ParseError> {
    if let Some(blueprint) = file.take("blueprint").or(file.take("blueprint_book")) {
        let message = "this is a blueprint, not a scene; bring it in with `fluidbox import`";
        return Err(blueprint.error(message));
    }
    let format = file.require("format")?;
    match format.whole::<u32>()? {
        FORMAT => Ok(()),
        0 => Err(format.error("formats count from 1")),
        newer => Err(format.error(format!(
            "this scene is in format {newer}, and this Fluidbox reads up to {FORMAT}; \
             a newer one opens it"
        ))),
    }
}

fn read_tuning(
    file: &mut Object<'_>,
    settings: &mut SettingsReader<'_>,
) -> Result<Tuning, ParseError> {
    let names_rule = file.has(flow_rule::KEY);
    let mut all = settings.read_shorthands(file)?;
    if let Some(set) = file.take("set") {
        let in_set = settings.read_all(set)?;
        settings.warn_of_overruled(&all, &in_set);
        all.extend(in_set);
    }
    if names_rule {
        imply_solver(&mut all);
    }
    Ok(Tuning::default().with_all(&all))
}

/// A rule that has a key of its own is surely meant to be followed, unless a solver is named. One in
/// `set` is only a constant, which is how a pane's is saved.
fn imply_solver(settings: &mut Vec<Setting>) {
    if settings.iter().all(|setting| setting.key != SOLVER.key) {
        settings.push(Solver::Rule.setting());
    }
}

fn read_panes(
    file: &mut Object<'_>,
    settings: &mut SettingsReader<'_>,
) -> Result<Vec<PaneDraft>, ParseError> {
    let list = file.take("panes").unwrap_or(Json::EMPTY_LIST);
    let too_many = format!("a scene has at most {MAX_PANES} panes");
    let mut panes = Vec::new();
    for pane in list.list_of_at_most(MAX_PANES, &too_many)? {
        panes.push(read_pane(pane, settings)?);
    }
    if panes.is_empty() {
        panes.push(PaneDraft::default());
    }
    Ok(panes)
}

fn read_pane(json: Json<'_>, settings: &mut SettingsReader<'_>) -> Result<PaneDraft, ParseError> {
    let mut object =
        json.object()?
            .allow(&["title", "solver", "game", "rule", "set", "own_tuning"])?;
    let mut pane = PaneDraft::default();
    let names_rule = object.has(flow_rule::KEY);
    // A rule is read before its params, though the shorthands overrule `set`.
    let shorthands = settings.read_shorthands(&mut object)?;
    if let Some(set) = object.take("set") {
        pane.settings = settings.read_all(set)?;
    }
    settings.warn_of_overruled(&pane.settings, &shorthands);
    pane.settings.extend(shorthands);
    if names_rule {
        imply_solver(&mut pane.settings);
    }
    pane.has_own_tuning = object.read("own_tuning", Json::flag)?.unwrap_or(false);
    pane.title = object.read("title", Json::scalar)?.map(String::from);
    Ok(pane)
}

fn read_entities(
    items: &[Json<'_>],
    fluids: &Fluids,
    progress: Progress<'_>,
) -> Result<Vec<EntityDef>, ParseError> {
    let mut defs = Vec::with_capacity(items.len());
    for batch in items.chunks(ENTITIES_PER_BATCH) {
        // Every result is kept, so that the first error is reported on any number of threads.
        let results: Vec<_> = batch
            .par_iter()
            .with_min_len(MIN_ENTITIES_PER_TASK)
            .map(|&item| entities::read(item, fluids))
            .collect();
        for result in results {
            defs.push(result?);
        }
        progress(defs.len() as f32 / items.len() as f32);
    }
    Ok(defs)
}

/// The line on which each value starts. The values must be in the order of the text.
fn line_numbers(items: Vec<Json<'_>>, text: &str) -> Vec<u32> {
    let mut lines = Vec::with_capacity(items.len());
    let mut line = 1;
    let mut counted_to = 0;
    for item in items {
        let offset = item.offset_in(text);
        let passed = &text.as_bytes()[counted_to..offset];
        line += passed.iter().filter(|&&byte| byte == b'\n').count() as u32;
        counted_to = offset;
        lines.push(line);
    }
    lines
}

fn read_biter(json: Json<'_>) -> Result<(DVec2, BiterSize), ParseError> {
    let mut biter = json.object()?.allow(&["at", "size"])?;
    let at = read_point(biter.require("at")?)?;
    let size = biter.read("size", read_biter_size)?.unwrap_or_default();
    Ok((at, size))
}

fn read_note(json: Json<'_>) -> Result<(Tile, Arc<str>), ParseError> {
    let mut note = json.object()?.allow(&["at", "text"])?;
    let at = note.require("at")?.tile()?;
    Ok((at, note.require("text")?.text()?.into()))
}
