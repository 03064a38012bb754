//! Tiles, directions and footprints. x runs east and y south.

use std::fmt;

use glam::DVec2;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

/// Nothing stands further than this from the origin, on either axis.
pub(crate) const MAX_COORDINATE: i32 = 1_000_000;

/// One square of the map, by its top-left corner. Tiles sort in reading order.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize,
)]
#[serde(from = "[i32; 2]", into = "[i32; 2]")]
pub(crate) struct Tile {
    // y first, so that the derived order is reading order.
    pub y: i32,
    pub x: i32,
}

impl Tile {
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    /// The tile that holds a point of the map.
    pub fn containing(point: DVec2) -> Self {
        Self::new(point.x.floor() as i32, point.y.floor() as i32)
    }

    pub fn offset(self, dx: i32, dy: i32) -> Self {
        Self::new(self.x.saturating_add(dx), self.y.saturating_add(dy))
    }

    pub fn step(self, towards: Direction, tiles: i32) -> Self {
        let (dx, dy) = towards.delta();
        self.offset(dx * tiles, dy * tiles)
    }

    /// Its top-left corner as a point of the map.
    pub fn corner(self) -> DVec2 {
        DVec2::new(self.x.into(), self.y.into())
    }

    pub fn centre(self) -> DVec2 {
        self.corner() + 0.5
    }

    pub fn is_on_map(self) -> bool {
        self.x.unsigned_abs().max(self.y.unsigned_abs()) <= MAX_COORDINATE.unsigned_abs()
    }
}

impl From<[i32; 2]> for Tile {
    fn from([x, y]: [i32; 2]) -> Self {
        Self::new(x, y)
    }
}

impl From<Tile> for [i32; 2] {
    fn from(tile: Tile) -> Self {
        [tile.x, tile.y]
    }
}

impl fmt::Display for Tile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{}, {}]", self.x, self.y)
    }
}

/// The variants go clockwise from north, which turning relies on.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    strum::VariantArray,
    strum::VariantNames,
    strum::IntoStaticStr,
)]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "lowercase")]
pub(crate) enum Direction {
    #[default]
    North,
    East,
    South,
    West,
}

impl Direction {
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// One step in this direction, as x and y.
    pub fn delta(self) -> (i32, i32) {
        match self {
            Self::North => (0, -1),
            Self::East => (1, 0),
            Self::South => (0, 1),
            Self::West => (-1, 0),
        }
    }

    /// The direction that lies so many quarter turns clockwise of this one.
    pub fn turned(self, quarters: usize) -> Self {
        Self::VARIANTS[(self as usize + quarters) % 4]
    }

    pub fn opposite(self) -> Self {
        self.turned(2)
    }

    pub fn is_horizontal(self) -> bool {
        matches!(self, Self::East | Self::West)
    }

    /// Swaps east and west, and leaves north and south alone.
    pub fn mirrored(self) -> Self {
        if self.is_horizontal() {
            self.opposite()
        } else {
            self
        }
    }
}

/// Width and height in tiles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "[u8; 2]", into = "[u8; 2]")]
pub(crate) struct Size {
    pub width: u8,
    pub height: u8,
}

impl Size {
    pub const ONE: Self = Self {
        width: 1,
        height: 1,
    };

    /// The size of a north-facing footprint once it is turned to `facing`.
    pub fn facing(self, facing: Direction) -> Self {
        if facing.is_horizontal() {
            Self {
                width: self.height,
                height: self.width,
            }
        } else {
            self
        }
    }
}

impl From<[u8; 2]> for Size {
    fn from([width, height]: [u8; 2]) -> Self {
        Self { width, height }
    }
}

impl From<Size> for [u8; 2] {
    fn from(size: Size) -> Self {
        [size.width, size.height]
    }
}

/// A rectangle of tiles, both corners included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Area {
    pub min: Tile,
    pub max: Tile,
}

impl Area {
    /// Every tile that there is.
    pub const MAP: Self = Self {
        min: Tile::new(-MAX_COORDINATE, -MAX_COORDINATE),
        max: Tile::new(MAX_COORDINATE, MAX_COORDINATE),
    };

    pub fn footprint(at: Tile, size: Size) -> Self {
        Self {
            min: at,
            max: at.offset(i32::from(size.width) - 1, i32::from(size.height) - 1),
        }
    }

    /// The area with these two opposite corners, in any order.
    pub fn between(a: Tile, b: Tile) -> Self {
        Self {
            min: Tile::new(a.x.min(b.x), a.y.min(b.y)),
            max: Tile::new(a.x.max(b.x), a.y.max(b.y)),
        }
    }

    pub fn width(self) -> i32 {
        self.max.x - self.min.x + 1
    }

    pub fn height(self) -> i32 {
        self.max.y - self.min.y + 1
    }

    pub fn centre(self) -> DVec2 {
        (self.min.centre() + self.max.centre()) / 2.0
    }

    pub fn contains(self, tile: Tile) -> bool {
        (self.min.x..=self.max.x).contains(&tile.x) && (self.min.y..=self.max.y).contains(&tile.y)
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.min.x <= other.max.x
            && other.min.x <= self.max.x
            && self.min.y <= other.max.y
            && other.min.y <= self.max.y
    }

    /// The tiles that both have, if there are any.
    pub fn intersection(self, other: Self) -> Option<Self> {
        self.overlaps(other).then(|| Self {
            min: Tile::new(self.min.x.max(other.min.x), self.min.y.max(other.min.y)),
            max: Tile::new(self.max.x.min(other.max.x), self.max.y.min(other.max.y)),
        })
    }

    /// The smallest area that holds both.
    pub fn union(self, other: Self) -> Self {
        Self {
            min: Self::between(self.min, other.min).min,
            max: Self::between(self.max, other.max).max,
        }
    }

    /// The area with a margin of so many tiles all round. A negative margin shrinks it.
    pub fn grown(self, tiles: i32) -> Self {
        Self {
            min: self.min.offset(-tiles, -tiles),
            max: self.max.offset(tiles, tiles),
        }
    }

    /// Its tiles in reading order: row by row from the top, and each row from the left.
    pub fn tiles(self) -> impl Iterator<Item = Tile> {
        (self.min.y..=self.max.y)
            .flat_map(move |y| (self.min.x..=self.max.x).map(move |x| Tile::new(x, y)))
    }
}

impl From<Tile> for Area {
    fn from(tile: Tile) -> Self {
        Self {
            min: tile,
            max: tile,
        }
    }
}

/// How a north-facing layout stands on the map: mirrored left to right first, then turned.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Pose {
    pub facing: Direction,
    pub mirror: bool,
}

impl Pose {
    /// Where a tile of a north-facing layout of `width` by `height` tiles lands. Both tiles count
    /// from the layout's top-left corner, before and after.
    pub fn place(self, tile: Tile, width: i32, height: i32) -> Tile {
        let x = if self.mirror {
            width - 1 - tile.x
        } else {
            tile.x
        };
        let y = tile.y;
        match self.facing {
            Direction::North => Tile::new(x, y),
            Direction::East => Tile::new(height - 1 - y, x),
            Direction::South => Tile::new(width - 1 - x, height - 1 - y),
            Direction::West => Tile::new(y, width - 1 - x),
        }
    }

    /// The direction in which a side of a north-facing layout points.
    pub fn aim(self, side: Direction) -> Direction {
        let side = if self.mirror { side.mirrored() } else { side };
        side.turned(self.facing as usize)
    }
}
