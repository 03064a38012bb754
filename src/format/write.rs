//! Writes a scene file: one entity a line, with defaults left out.

use std::io::{self, Write};

use glam::DVec2;

use super::state::{self, Checksum};
use super::values::{area, object, point, quoted};
use super::{FORMAT, direction, entities, events, fluids, parts, settings};
use crate::catalogue::{BiterSize, FluidId};
use crate::pipes::Steps;
use crate::saved::v2;
use crate::scene::{Pane, Scene};
use crate::sim::Simulation;
use crate::tuning::pipes::Game;
use crate::tuning::{Choice, Setting, flow_rule};
use crate::world::{EntityDef, MAX_FILL, WorldEntity};

/// A biter is listed to this binary fraction of a tile, which comes back from a file to the bit.
const BITER_POSITIONS_PER_TILE: f64 = 256.0;

/// `progress` is told how many entities have been written.
pub(crate) fn write_scene(
    scene: &Scene,
    out: &mut impl Write,
    progress: impl FnMut(usize),
) -> io::Result<()> {
    if needs_state(scene) {
        let mut checksum = Checksum::default();
        let mut packed = Ok(String::new());
        // Packing the state takes about as long as listing the entities, so they share the time.
        rayon::in_place_scope(|scope| {
            scope.spawn(|_| packed = state::pack(&capture(scene)));
            write_listing(scene, out, Some(&mut checksum), progress)
        })?;
        out.write_all(b",\n \"state\": ")?;
        state::write(out, &checksum, &packed?)?;
    } else {
        write_listing(scene, out, None, progress)?;
    }
    out.write_all(b"}\n")
}

pub(crate) fn to_text(scene: &Scene) -> String {
    let mut bytes = Vec::new();
    write_scene(scene, &mut bytes, |_| {}).expect("memory can be written");
    String::from_utf8(bytes).expect("a scene is written as text")
}

/// The readable part of a file alone, which is the whole of a scene that has not run.
pub(crate) fn to_listing(scene: &Scene) -> String {
    let mut bytes = Vec::new();
    write_listing(scene, &mut bytes, None, |_| {}).expect("memory can be written");
    String::from_utf8(bytes).expect("a scene is written as text") + "}"
}

/// Whether the scene holds anything that the readable part of a file would lose.
fn needs_state(scene: &Scene) -> bool {
    let has_run = scene.panes.iter().any(|pane| !pane.sim.is_pristine());
    let mut biters = scene.sim().combat().biters();
    has_run || biters.any(|(at, _)| listed_position(at) != at)
}

fn capture(scene: &Scene) -> v2::State {
    let as_file = |pane: &Pane| to_text(&Scene::of(pane.sim.clone()));
    v2::State {
        first_pane: scene.sim().capture(),
        other_panes: scene.panes[1..].iter().map(as_file).collect(),
    }
}

/// Writes the part of the file that people read, which is all but the state and the last brace.
fn write_listing(
    scene: &Scene,
    out: &mut impl Write,
    mut checksum: Option<&mut Checksum>,
    mut progress: impl FnMut(usize),
) -> io::Result<()> {
    let sim = scene.sim();
    let world = sim.world();
    write_heading(scene, out)?;

    let mut list = ListWriter::new(out, "entities");
    let mut line = String::new();
    for (count, standing) in (1..).zip(world.in_build_order()) {
        line.clear();
        entities::write(&mut line, &listed_entity(sim, &standing), sim.fluids());
        list.push(&line)?;
        if let Some(checksum) = &mut checksum {
            checksum.add_entity(&line);
        }
        progress(count);
    }
    list.finish()?;

    let mut list = ListWriter::new(out, "biters");
    for (at, size) in sim.combat().biters() {
        let line = biter_line(at, size);
        list.push(&line)?;
        if let Some(checksum) = &mut checksum {
            checksum.add_biter(&line);
        }
    }
    list.finish()?;

    let notes = world.notes.iter();
    let notes = notes.map(|(at, text)| object([("at", at.to_string()), ("text", quoted(text))]));
    write_list(out, "notes", notes)?;
    write_list(out, "wires", world.wires.iter().map(parts::wire))?;
    write_list(out, "scenery", world.scenery.iter().map(parts::scenery))?;
    let events = scene.events.iter();
    let events = events.map(|event| events::write(event, sim.fluids()));
    write_list(out, "events", events)
}

/// Writes everything above the entities.
fn write_heading(scene: &Scene, out: &mut impl Write) -> io::Result<()> {
    let sim = scene.sim();
    let solver = sim.solver().name();
    write!(out, "{{\"format\": {FORMAT}, \"solver\": \"{solver}\"")?;
    let game: Game = sim.tuning().chosen();
    if game != Game::None {
        write!(out, ", \"game\": \"{}\"", game.name())?;
    }
    if let Some(title) = &scene.title {
        write_key(out, "title", &quoted(title))?;
    }
    if let Some(about) = &scene.about {
        write_key(out, "about", &quoted(about))?;
    }
    if sim.tick() > 0 {
        write_key(out, "tick", &sim.tick().to_string())?;
    }
    if let Some(view) = scene.view {
        write_key(out, "view", &area(view))?;
    }
    if let Some(clip) = &scene.clip {
        write_key(out, "clip", &direction::clip(clip))?;
    }
    let rule = sim.tuning().setting(flow_rule::KEY);
    if rule.value.is_some() {
        write_list(out, flow_rule::KEY, rule.value_text().lines().map(quoted))?;
    }
    let mut constants: Vec<Setting> = sim.tuning().settings().collect();
    constants.retain(|setting| !settings::SHORTHANDS.contains(&setting.key.as_str()));
    if !constants.is_empty() {
        write_key(out, "set", &settings::write(constants))?;
    }
    write_list(out, "fluids", sim.fluids().changed().map(fluids::write_row))?;
    if scene.panes.len() > 1 || scene.panes[0].title.is_some() {
        write_list(out, "panes", scene.panes.iter().map(pane_line))?;
    }
    Ok(())
}

fn pane_line(pane: &Pane) -> String {
    let mut entries = Vec::new();
    if let Some(title) = &pane.title {
        entries.push(("title", quoted(title)));
    }
    if pane.has_own_tuning {
        entries.push(("own_tuning", true.to_string()));
    }
    entries.push(("set", settings::write(pane.differing_settings())));
    object(entries)
}

fn biter_line(at: DVec2, size: BiterSize) -> String {
    let mut entries = vec![("at", point(listed_position(at)))];
    if size != BiterSize::default() {
        entries.push(("size", quoted(size.name())));
    }
    object(entries)
}

fn listed_position(at: DVec2) -> DVec2 {
    (at * BITER_POSITIONS_PER_TILE).floor() / BITER_POSITIONS_PER_TILE
}

/// An entity as its line has it. The state keeps what this rounds away or leaves out.
fn listed_entity(sim: &Simulation, standing: &WorldEntity) -> EntityDef {
    let entity = &standing.entity;
    let mut def = sim.def_of(standing);
    let mut amount = Steps::from_units(def.amount);
    let mut is_filtered = false;
    if let Some(main_box) = entity.model.boxes().first() {
        // Rounding can leave a box a hair fuller than a line may say.
        amount = amount.min(sim.pipes().volume_of(entity, main_box) * MAX_FILL);
        is_filtered = entity.filter(main_box).is_some();
    }
    let is_default_fluid = def.fluid == FluidId::WATER && !sim.pipes().rules().allow_mixing;
    if amount == Steps::ZERO || is_filtered || is_default_fluid {
        def.fluid = FluidId::NONE;
    }
    def.amount = shortest_units(amount);
    def.order = None;
    def
}

/// An amount in units, with as few decimals as read back to the same step.
fn shortest_units(amount: Steps) -> f64 {
    let rounded = |scale: f64| (amount.units() * scale).round() / scale;
    // Five decimals tell every step apart, and fewer will do for most amounts that were typed.
    [1e0, 1e1, 1e2, 1e3, 1e4]
        .map(rounded)
        .into_iter()
        .find(|&units| Steps::from_units(units) == amount)
        .unwrap_or(rounded(1e5))
}

/// Writes one more key of the file, whose value is JSON already.
fn write_key(out: &mut impl Write, key: &str, value: &str) -> io::Result<()> {
    write!(out, ",\n \"{key}\": {value}")
}

fn write_list(
    out: &mut impl Write,
    key: &'static str,
    lines: impl Iterator<Item = String>,
) -> io::Result<()> {
    let mut list = ListWriter::new(out, key);
    for line in lines {
        list.push(&line)?;
    }
    list.finish()
}

/// Writes a key of the file whose value is a list, one item a line. An empty list is left out.
struct ListWriter<'a, W> {
    out: &'a mut W,
    key: &'static str,
    is_open: bool,
}

impl<'a, W: Write> ListWriter<'a, W> {
    fn new(out: &'a mut W, key: &'static str) -> Self {
        Self {
            out,
            key,
            is_open: false,
        }
    }

    fn push(&mut self, line: &str) -> io::Result<()> {
        if self.is_open {
            self.out.write_all(b",")?;
        } else {
            write_key(self.out, self.key, "[")?;
            self.is_open = true;
        }
        write!(self.out, "\n  {line}")
    }

    fn finish(self) -> io::Result<()> {
        if self.is_open {
            self.out.write_all(b"]")?;
        }
        Ok(())
    }
}
