//! The hand is what the pointer holds, which decides what a click on the map does.

use glam::DVec2;

use crate::catalogue::{BiterSize, ModelId};
use crate::geometry::{Direction, Tile};
use crate::runner::Clipping;
use crate::sim::Explosion;
use crate::world::{Entity, EntityDef, Stamp, Transform, WireColour};

/// What the pointer holds.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Hand {
    /// An empty hand selects.
    #[default]
    Empty,
    /// Builds copies of an entity, whose own position is ignored.
    Build(Entity),
    Paste(Clipping),
    /// Waits for an area to be dragged out, then copies or cuts it.
    Copy(CopyMode),
    Explode(Explosion),
    Biters(BiterSize),
    /// Gives an entity a probe, or takes its probe away.
    Probe,
    /// Joins the entities at the two ends of a drag.
    Wire(WireColour),
    Note(String),
    Basin(BasinTool),
    /// Drags out an arrow or a ring for the clip.
    Sign(SignTool),
}

/// Whether a copy leaves the original standing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CopyMode {
    Copy,
    Cut,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SignTool {
    Arrow,
    Ring,
}

/// What a drag does inside a basin.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray)]
pub(crate) enum BasinTool {
    Wall,
    Pour,
    Stir,
    Ports,
}

impl BasinTool {
    pub fn label(self) -> &'static str {
        match self {
            Self::Wall => "Wall",
            Self::Pour => "Pour",
            Self::Stir => "Stir",
            Self::Ports => "Ports",
        }
    }

    pub fn help(self) -> &'static str {
        match self {
            Self::Wall => "Drag to draw walls, and right-drag to erase them",
            Self::Pour => "Drag to pour fluid in, and right-drag to scoop it out",
            Self::Stir => "Drag through the fluid to push it",
            Self::Ports => {
                "Drag a port along the rim, click the rim to add one, and right-click to take one \
                 away"
            }
        }
    }
}

impl Hand {
    /// Holds a new entity of a kind in the catalogue.
    pub fn building(kind: &str, facing: Direction) -> Self {
        Self::Build(Entity::new(ModelId::named(kind), Tile::default(), facing))
    }

    /// Whether the same tool gives both hands, however they have been turned or set since.
    pub fn is_same_tool(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Build(a), Self::Build(b)) => std::ptr::eq(a.kind(), b.kind()),
            // One tool paints all of the explosions that only throw particles.
            (Self::Explode(a), Self::Explode(b)) => a.blast() == b.blast(),
            (Self::Wire(a), Self::Wire(b)) => a == b,
            _ => std::mem::discriminant(self) == std::mem::discriminant(other),
        }
    }

    /// How to use it, in a line.
    pub fn hint(&self) -> Option<&'static str> {
        Some(match self {
            Self::Empty => return None,
            Self::Build(_) => {
                "Click or drag to build, and right-drag to remove. R turns it and Q puts it down."
            }
            Self::Paste(_) => {
                "Click to build it all, or Shift+click to build what fits. R turns it and Q puts it down."
            }
            Self::Wire(_) => {
                "Drag between two entities to add a wire, and again to remove it. Right-click an entity to unwire it."
            }
            Self::Copy(CopyMode::Copy) => "Drag over the area to copy.",
            Self::Copy(CopyMode::Cut) => "Drag over the area to cut.",
            Self::Explode(_) => "Click to set it off. Undo rebuilds what it breaks.",
            Self::Biters(_) => "Drag to paint biters, and right-drag to remove them.",
            Self::Probe => "Click an entity to measure and plot it, and again to stop.",
            Self::Note(_) => "Click to write it. Right-click its first letter to rub it out.",
            Self::Basin(tool) => tool.help(),
            Self::Sign(SignTool::Arrow) => "Drag from the arrow's tail to its tip.",
            Self::Sign(SignTool::Ring) => {
                "Click what the ring is to go round, or drag from its centre to its rim."
            }
        })
    }

    /// What a click at a point would build, centred on that point.
    pub fn stamp_at(&self, point: DVec2) -> Stamp {
        let mut stamp = match self {
            Self::Build(entity) => Stamp::of(vec![EntityDef::empty(entity.clone())]),
            Self::Paste(clipping) => clipping.stamp.clone(),
            Self::Empty
            | Self::Copy(_)
            | Self::Explode(_)
            | Self::Biters(_)
            | Self::Probe
            | Self::Wire(_)
            | Self::Note(_)
            | Self::Basin(_)
            | Self::Sign(_) => Stamp::default(),
        };
        if let Some(bounds) = stamp.bounds() {
            let size = DVec2::new(bounds.width().into(), bounds.height().into());
            let top_left = Tile::containing(point - size / 2.0 + 0.5);
            stamp.shift(top_left.x - bounds.min.x, top_left.y - bounds.min.y);
        }
        stamp
    }

    /// Turns or flips what is held. Returns whether there was anything to turn.
    pub fn transform(&mut self, transform: Transform) -> bool {
        if let Self::Build(entity) = self {
            entity.pose = transform.posed(entity);
            true
        } else if let Self::Paste(clipping) = self {
            clipping.stamp.transform(transform);
            true
        } else {
            false
        }
    }
}
