//! Every change that can be made to a running scene, and how each is checked, made and taken back.

mod apply;
mod build;
mod error;
mod plan;

use std::sync::Arc;

use glam::{DVec2, Vec2};

pub(crate) use error::EditError;

use crate::catalogue::BiterSize;
use crate::combat::Blast;
use crate::cue::Cue;
use crate::geometry::{Area, Tile};
use crate::tuning::Setting;
use crate::world::{CellRect, EntityDef, Field, Order, Scenery, Wire};

/// One change to a simulation. Any tile of an entity stands for the entity, so the same edit fits
/// every pane of a scene.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    test,
    derive(strum::EnumDiscriminants),
    strum_discriminants(name(EditKind), derive(Hash, strum::VariantArray))
)]
pub(crate) enum Edit {
    Place(EntityDef),
    Remove(Tile),
    Change(Tile, Vec<Field>),
    /// Gives entities new places in the build order. `None` makes an entity the newest.
    Reorder(Vec<(Tile, Option<Order>)>),
    /// Empties all that is joined to an entity.
    Flush(Tile),
    /// Changes constants.
    Set(Vec<Setting>),
    Explode(Explosion, DVec2),
    /// Adds one biter.
    Spawn(BiterSize, DVec2),
    /// Takes away the biters, notes and scenery in an area. It removes no entity.
    Clear(Area),
    Basin(Tile, BasinEdit),
    /// Shows a line of text for so many ticks.
    Caption(Arc<str>, u32),
    /// Writes on the map. Empty text rubs a note out.
    Note(Tile, Arc<str>),
    /// Adds pieces of scenery.
    Scenery(Vec<Scenery>),
    /// Takes away these pieces of scenery, and leaves any others on their tiles.
    Demolish(Vec<Scenery>),
    /// Adds wires. One that is there already stays as it is.
    Wire(Vec<Wire>),
    Unwire(Vec<Wire>),
    /// Directs a clip, and changes nothing here.
    Cue(Cue),
}

/// How an edit that was just made can be taken back.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Inverse {
    /// These edits restore all that it changed, and touch nothing else.
    Exact(Vec<Edit>),
    /// No edits can. The only way back is to run again from before it.
    None,
}

impl From<Edit> for Inverse {
    fn from(edit: Edit) -> Self {
        Self::Exact(vec![edit])
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum Explosion {
    /// The burst of a dying biter.
    Biter,
    /// The burst of a dying spawner.
    Spawner,
    Grenade,
    Nuke,
}

impl Explosion {
    /// As scene files spell it.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// The blast that does its damage, or `None` for one that only throws particles.
    pub fn blast(self) -> Option<Blast> {
        match self {
            Self::Grenade => Some(Blast::Grenade),
            Self::Nuke => Some(Blast::Nuke),
            Self::Biter | Self::Spawner => None,
        }
    }
}

/// A change to the fluid in a basin. Lengths are in the basin's cells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum BasinEdit {
    Pour(CellRect),
    Scoop(CellRect),
    Stir {
        centre: Vec2,
        radius: f32,
        /// As a share of the speed of a fall from the basin's full height.
        velocity: Vec2,
    },
}

/// An edit that applies before the step from `tick` to the next.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Event {
    pub tick: u64,
    pub edit: Edit,
    /// The one pane that it is for, counted from 0, or `None` for all of them.
    pub pane: Option<usize>,
}

impl Edit {
    /// Whether it is part of how the scene is set up, and not something that happens in it.
    pub fn is_setup(&self) -> bool {
        match self {
            Self::Place(_)
            | Self::Remove(_)
            | Self::Change(..)
            | Self::Reorder(_)
            | Self::Flush(_)
            | Self::Set(_)
            | Self::Clear(_)
            | Self::Note(..)
            | Self::Scenery(_)
            | Self::Demolish(_)
            | Self::Wire(_)
            | Self::Unwire(_) => true,
            Self::Explode(..)
            | Self::Spawn(..)
            | Self::Basin(..)
            | Self::Caption(..)
            | Self::Cue(_) => false,
        }
    }

    /// Whether it is only there for a clip.
    pub fn is_direction(&self) -> bool {
        matches!(self, Self::Caption(..) | Self::Cue(_))
    }

    /// The tiles of the entity that it builds, or the tile of the one that it changes.
    pub fn place(&self) -> Option<Area> {
        if let Self::Place(def) = self {
            Some(def.entity.footprint())
        } else if let Self::Change(tile, _) = self {
            Some(Area::from(*tile))
        } else {
            None
        }
    }

    /// A few words for a list of edits.
    pub fn describe(&self) -> String {
        match self {
            Self::Place(def) => format!("build {}", def.entity.describe()),
            Self::Remove(tile) => format!("remove {tile}"),
            Self::Change(tile, fields) => match fields.as_slice() {
                [Field::On(true)] => format!("open {tile}"),
                [Field::On(false)] => format!("shut {tile}"),
                _ => {
                    let keys: Vec<&str> = fields.iter().map(Field::key).collect();
                    format!("change {} at {tile}", keys.join(", "))
                }
            },
            Self::Reorder(_) => "change the build order".to_owned(),
            Self::Flush(tile) => format!("flush {tile}"),
            Self::Set(settings) => {
                Vec::from_iter(settings.iter().map(Setting::in_words)).join(", ")
            }
            Self::Explode(kind, at) => {
                format!("{} explosion at {}", kind.name(), Tile::containing(*at))
            }
            Self::Spawn(size, at) => format!("{} biter at {}", size.name(), Tile::containing(*at)),
            Self::Clear(area) => format!("clear {} to {}", area.min, area.max),
            Self::Basin(tile, BasinEdit::Pour(_)) => format!("pour into {tile}"),
            Self::Basin(tile, BasinEdit::Scoop(_)) => format!("scoop out of {tile}"),
            Self::Basin(tile, BasinEdit::Stir { .. }) => format!("stir {tile}"),
            Self::Caption(text, _) => format!("caption \"{text}\""),
            Self::Cue(cue) => cue.describe(),
            Self::Note(tile, _) => format!("note at {tile}"),
            Self::Scenery(areas) => format!("scenery, {} pieces", areas.len()),
            Self::Demolish(pieces) => format!("remove scenery, {} pieces", pieces.len()),
            Self::Wire(wires) => format!("add {}", describe_wires(wires)),
            Self::Unwire(wires) => format!("remove {}", describe_wires(wires)),
        }
    }
}

fn describe_wires(wires: &[Wire]) -> String {
    match wires {
        [wire] => format!(
            "a {} wire from {} to {}",
            wire.colour.name(),
            wire.from.at,
            wire.to.at
        ),
        _ => format!("{} wires", wires.len()),
    }
}
