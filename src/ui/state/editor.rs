//! What the user is working with on the map: the hand, the pointer, the selection and the copy.

use std::collections::BTreeMap;

use glam::DVec2;

use super::client::Answer;
use super::hand::Hand;
use crate::catalogue::Fluids;
use crate::geometry::{Area, Tile};
use crate::runner::Clipping;
use crate::scene::Scene;
use crate::world::{Entity, Stamp, World, WorldEntity};

/// A copy puts this on the system's clipboard until its shared line is ready, so that a quick paste does not find
/// something older there.
pub(crate) const CLIPBOARD_PLACEHOLDER: &str = "(a piece of a Fluidbox scene)";

/// The state of editing. Methods that find entities take the world of the latest snapshot.
#[derive(Default)]
pub(crate) struct Editor {
    pub hand: Hand,
    /// Where the pointer is on the map, in tiles. It is `None` over a panel or a window.
    pub pointer: Option<DVec2>,
    /// Every entity that this area touches is selected.
    pub selection: Option<Area>,
    /// What was last copied or cut.
    pub copied: Option<Clipping>,
    /// A paste is waiting for the text on the system's clipboard.
    pub wants_clipboard: bool,
    /// A copy that is still to be put on that clipboard: the build as it was then, and the area.
    pub unshared_copy: Option<(Answer<Scene>, Area)>,
    /// Becomes that once the simulation has made the cut.
    pub unconfirmed_cut: Option<(Answer<Scene>, Area)>,
    /// The last entity of each kind that was held, by the kind's name.
    last_held: BTreeMap<&'static str, Entity>,
}

impl Editor {
    /// Lets go of a scene that is being replaced. What was copied can be pasted into the next.
    pub fn reset(&mut self) {
        self.hand = Hand::Empty;
        self.selection = None;
        self.last_held.clear();
    }

    /// Takes up a tool, turned and set as it was when it was last put down.
    pub fn take_up(&mut self, tool: Hand) {
        self.remember_hand();
        let last = if let Hand::Build(entity) = &tool {
            self.last_held.get(&*entity.kind().name)
        } else {
            None
        };
        self.hand = last.cloned().map_or(tool, Hand::Build);
    }

    /// Call once a frame.
    pub fn remember_hand(&mut self) {
        if let Hand::Build(entity) = &self.hand {
            self.last_held.insert(&entity.kind().name, entity.clone());
        }
    }

    pub fn hovered_tile(&self) -> Option<Tile> {
        self.pointer.map(Tile::containing)
    }

    pub fn hovered(&self, world: &World) -> Option<WorldEntity> {
        world.at(self.hovered_tile()?)
    }

    /// Selects an area. A single tile selects the whole of the entity on it, or nothing.
    pub fn select(&mut self, world: &World, area: Area) {
        self.selection = if area.min == area.max {
            let clicked = world.at(area.min);
            clicked.map(|standing| standing.entity.footprint())
        } else {
            Some(area)
        };
    }

    pub fn selected(&self, world: &World) -> Vec<WorldEntity> {
        match self.selection {
            Some(area) => world.within(area).collect(),
            None => Vec::new(),
        }
    }

    /// The selection, if it is just one entity.
    pub fn selected_one(&self, world: &World) -> Option<WorldEntity> {
        let mut selected = world.within(self.selection?);
        let first = selected.next()?;
        selected.next().is_none().then_some(first)
    }

    /// The area whose production is shown: the selection, unless that is just one entity.
    pub fn production_area(&self, world: &World) -> Option<Area> {
        self.selection
            .filter(|_| self.selected_one(world).is_none())
    }

    /// What a key acts on: the entity under the pointer, or the selection if the pointer is inside
    /// it or on no entity.
    pub fn targets(&self, world: &World) -> Vec<WorldEntity> {
        let is_in_selection = match (self.selection, self.hovered_tile()) {
            (Some(area), Some(tile)) => area.contains(tile),
            _ => false,
        };
        match self.hovered(world) {
            Some(hovered) if !is_in_selection => vec![hovered],
            _ => self.selected(world),
        }
    }

    /// Keeps what was copied or cut, and holds it ready to paste.
    pub fn hold_copy(&mut self, stamp: Stamp, fluids: &Fluids) {
        let clipping = Clipping {
            stamp,
            fluids: fluids.clone(),
            ..Clipping::default()
        };

        self.hand = Hand::Paste(clipping.clone());
        self.copied = Some(clipping);
        self.selection = None;
    }
}
