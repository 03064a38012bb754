//! A stroke is one press, drag and release on the map. It is one gesture, and so one step of undo.

use std::collections::HashSet;

use glam::DVec2;

use super::basin_stroke::{BasinStroke, StrokeMode};
use super::shapes::{FirstLeg, basin_over, run_of, tiles_between, underground_run};
use super::signs::{self, SignDrag};
use super::wiring;
use crate::catalogue::Look;
use crate::cue::Cue;
use crate::geometry::{Area, Tile};
use crate::runner::{Change, Clipping, PasteMode, Snapshot, is_already_built};
use crate::sim::Edit;
use crate::timeline::Gesture;
use crate::ui::commands::edit::copy_selection;
use crate::ui::state::client::Client;
use crate::ui::state::editor::Editor;
use crate::ui::state::hand::Hand;
use crate::world::{Field, Stamp, WireColour, World, free_label};

const BURST_SPACING_TILES: f64 = 1.5;
const BITER_SPACING_TILES: f64 = 1.0;
/// Zoomed far out, one jump of the mouse could cross millions of tiles.
const MAX_TILES_PER_MOVE: usize = 20_000;
const FIRST_LEG_TILES: f64 = 1.8;
const MAX_DABS_PER_MOVE: usize = 200;

/// The press of a button that begins a stroke.
#[derive(Clone, Copy)]
pub(super) struct Press {
    pub pane: usize,
    /// On the map, in tiles.
    pub point: DVec2,
    pub mode: StrokeMode,
    pub paste_mode: PasteMode,
    /// How near a sign's handle must be to be taken hold of, in tiles. It is `None` while signs have no handles.
    pub handle_reach: Option<f64>,
}

/// A stroke that is under way. The hand is read afresh at each step, since R can turn it meanwhile.
pub(super) struct Stroke {
    press: Press,
    gesture: Gesture,
    last_point: DVec2,
    /// Where the brush last left a burst or a biter.
    last_dab: DVec2,
    /// The tiles that it has cleared, which the snapshot may not show yet.
    visited: HashSet<Tile>,
    basin: Option<BasinStroke>,
    sign: Option<SignDrag>,
    first_leg: FirstLeg,
}

impl Stroke {
    pub fn begin(press: Press, editor: &Editor, client: &mut Client) -> Self {
        let snapshot = client.snapshot().clone();
        let world = &snapshot.world;
        let point = press.point;
        let tile = Tile::containing(point);
        let mut stroke = Self {
            press,
            gesture: Gesture::new(),
            last_point: point,
            last_dab: point,
            visited: HashSet::new(),
            basin: None,
            sign: None,
            first_leg: FirstLeg::Across,
        };
        let edits = match &editor.hand {
            Hand::Basin(tool) => {
                stroke.basin = BasinStroke::begin(*tool, press.mode, editor, world);
                stroke.drag_in_basin(point, point)
            }
            Hand::Wire(colour) if stroke.removes() => {
                Vec::from_iter(wiring::strip(world, *colour, point))
            }
            _ if stroke.removes() => stroke.remove(&snapshot, tile),
            Hand::Sign(tool) => {
                stroke.sign = Some(SignDrag::New {
                    tool: *tool,
                    from: point,
                });
                Vec::new()
            }
            Hand::Empty => {
                let is_near = |handle: &signs::Handle| {
                    press
                        .handle_reach
                        .is_some_and(|reach| handle.point.distance(point) <= reach)
                };
                stroke.sign = signs::handles(&snapshot)
                    .into_iter()
                    .find(is_near)
                    .map(SignDrag::Held);
                Vec::new()
            }
            Hand::Paste(held) => {
                let clipping = Clipping {
                    stamp: editor.hand.stamp_at(point),
                    ..held.clone()
                };
                let mode = press.paste_mode;
                client.change(Change::Paste { clipping, mode });
                Vec::new()
            }
            Hand::Explode(kind) => vec![Edit::Explode(*kind, point)],
            Hand::Biters(size) => vec![Edit::Spawn(*size, point)],
            Hand::Probe => Vec::from_iter(toggle_probe(&snapshot, tile)),
            Hand::Note(text) => vec![Edit::Note(tile, text.as_str().into())],
            Hand::Build(_) | Hand::Copy(_) | Hand::Wire(_) => Vec::new(),
        };
        stroke.send(edits, client);
        stroke
    }

    /// The pane that it began in, which it stays in wherever the pointer goes.
    pub fn pane(&self) -> usize {
        self.press.pane
    }

    pub fn drag(&mut self, to: DVec2, hand: &Hand, client: &mut Client) {
        let snapshot = client.snapshot().clone();
        let from = std::mem::replace(&mut self.last_point, to);
        // Near its start, a drag can still change its mind about the way that it sets off in.
        let start = self.press.point;
        if from.distance(start) < FIRST_LEG_TILES {
            self.first_leg = FirstLeg::between(Tile::containing(start), Tile::containing(to));
        }
        let crossed =
            tiles_between(Tile::containing(from), Tile::containing(to)).take(MAX_TILES_PER_MOVE);
        let edits = match hand {
            Hand::Basin(_) => self.drag_in_basin(from, to),
            Hand::Wire(_) => Vec::new(),
            _ if self.removes() => crossed
                .flat_map(|tile| self.remove(&snapshot, tile))
                .collect(),
            Hand::Explode(kind) if kind.blast().is_none() => {
                let dabs = self.dabs(to, BURST_SPACING_TILES).into_iter();
                dabs.map(|point| Edit::Explode(*kind, point)).collect()
            }
            Hand::Biters(size) => {
                let dabs = self.dabs(to, BITER_SPACING_TILES).into_iter();
                dabs.map(|point| Edit::Spawn(*size, point)).collect()
            }
            Hand::Build(_)
            | Hand::Explode(_)
            | Hand::Empty
            | Hand::Paste(_)
            | Hand::Copy(_)
            | Hand::Probe
            | Hand::Sign(_)
            | Hand::Note(_) => Vec::new(),
        };
        self.send(edits, client);
    }

    pub fn end(self, ctx: &egui::Context, editor: &mut Editor, client: &mut Client) {
        let snapshot = client.snapshot().clone();
        if let Some(sign) = &self.sign {
            editor.hand = Hand::Empty;
            return client.change(sign.finish(self.last_point, snapshot.shown_tick()));
        }
        if let Some(area) = self.marquee(&editor.hand) {
            editor.select(&snapshot.world, area);
            if let Hand::Copy(mode) = editor.hand {
                copy_selection(mode, ctx, editor, client);
            }
            return;
        }
        if let Some((colour, from)) = self.loose_wire(&editor.hand) {
            let edit = wiring::toggle(&snapshot.world, colour, from, self.last_point);
            return self.send(Vec::from_iter(edit), client);
        }
        let mut defs = self.preview(&editor.hand, &snapshot.world).entity_defs;
        defs.retain(|def| !is_already_built(&snapshot.world, &def.entity));
        let edits = Vec::from_iter(defs.into_iter().map(Edit::Place));
        // After one end of an underground link, the next click is most likely the other end.
        if let Hand::Build(entity) = &mut editor.hand
            && entity.kind().look == Look::Underground
            && edits.len() == 1
        {
            entity.pose.facing = entity.pose.facing.opposite();
        }
        self.send(edits, client);
    }

    /// The rectangle that is being dragged out, if this stroke selects.
    pub fn marquee(&self, hand: &Hand) -> Option<Area> {
        let selects =
            !self.removes() && self.sign.is_none() && matches!(hand, Hand::Empty | Hand::Copy(_));
        selects.then(|| self.area())
    }

    /// The colour of the wire that is being dragged out, and the point where that began.
    pub fn loose_wire(&self, hand: &Hand) -> Option<(WireColour, DVec2)> {
        match hand {
            Hand::Wire(colour) if !self.removes() => Some((*colour, self.press.point)),
            _ => None,
        }
    }

    pub fn mode(&self) -> StrokeMode {
        self.press.mode
    }

    /// The arrow or ring as it is being dragged.
    pub fn loose_sign(&self) -> Option<Cue> {
        self.sign.as_ref().map(|sign| sign.cue(self.last_point))
    }

    /// What letting go would build.
    pub fn preview(&self, hand: &Hand, world: &World) -> Stamp {
        let Hand::Build(entity) = hand else {
            return Stamp::default();
        };
        if self.removes() {
            return Stamp::default();
        }
        let clicked = hand.stamp_at(self.press.point);
        let from = Tile::containing(self.press.point);
        let to = Tile::containing(self.last_point);
        if from == to {
            return clicked;
        }
        Stamp::of(match entity.kind().look {
            Look::Basin => vec![basin_over(entity, self.area())],
            Look::Underground => underground_run(entity, from, to),
            _ => {
                let mut run = run_of(&clicked.entity_defs[0].entity, from, to, self.first_leg);
                // A run passes over what is in its way. One entity is still sent, so that the user is told why it failed.
                if run.len() > 1 {
                    run.retain(|def| world.blocker(def.entity.footprint()).is_none());
                }
                run
            }
        })
    }

    fn removes(&self) -> bool {
        self.press.mode == StrokeMode::Remove
    }

    fn area(&self) -> Area {
        Area::between(
            Tile::containing(self.press.point),
            Tile::containing(self.last_point),
        )
    }

    fn send(&self, edits: Vec<Edit>, client: &mut Client) {
        if !edits.is_empty() {
            let gesture = self.gesture;
            client.change(Change::Drag { gesture, edits });
        }
    }

    fn drag_in_basin(&mut self, from: DVec2, to: DVec2) -> Vec<Edit> {
        match &mut self.basin {
            Some(basin) => basin.drag(from, to),
            None => Vec::new(),
        }
    }

    /// Evenly spaced points from the last dab towards the pointer.
    fn dabs(&mut self, to: DVec2, spacing_tiles: f64) -> Vec<DVec2> {
        let mut dabs = Vec::new();
        while self.last_dab.distance(to) >= spacing_tiles && dabs.len() < MAX_DABS_PER_MOVE {
            self.last_dab = self.last_dab.move_towards(to, spacing_tiles);
            dabs.push(self.last_dab);
        }
        dabs
    }

    /// Removes the entity on a tile, or else whatever lies on the ground there.
    fn remove(&mut self, snapshot: &Snapshot, tile: Tile) -> Vec<Edit> {
        let world = &snapshot.world;
        if let Some(standing) = world.at(tile) {
            let is_first_visit = self.visited.insert(standing.entity.at);
            return Vec::from_iter(is_first_visit.then_some(Edit::Remove(tile)));
        }
        // Biters move too fast for the snapshot to say whether one is on this very tile.
        if snapshot.load.combat.biters > 0 {
            return vec![Edit::Clear(tile.into())];
        }
        // Floor is not drawn, so it must not go unnoticed with the building on it.
        let on_tile = world
            .scenery
            .iter()
            .filter(|piece| piece.is_building() && piece.area.contains(tile));
        let buildings = Vec::from_iter(on_tile.cloned());
        let note = world
            .notes
            .contains_key(&tile)
            .then(|| Edit::Note(tile, "".into()));
        note.into_iter()
            .chain((!buildings.is_empty()).then_some(Edit::Demolish(buildings)))
            .collect()
    }
}

/// Gives the entity on a tile a free label, which makes it a probe, or takes its label away.
fn toggle_probe(snapshot: &Snapshot, tile: Tile) -> Option<Edit> {
    let entity = snapshot.world.at(tile)?.entity;
    let label = if entity.settings().label.is_some() {
        None
    } else {
        let probes = snapshot.frames.iter().flat_map(|frame| &frame.probes);
        let mut taken = probes.map(|probe| probe.label.to_string()).collect();
        Some(
            free_label(
                &format!("{} 1", crate::phrases::words(entity.name())),
                &mut taken,
            )
            .into(),
        )
    };
    Some(Edit::Change(entity.at, vec![Field::Label(label)]))
}
