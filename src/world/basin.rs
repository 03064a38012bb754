//! The shape of a basin: its size, its cells, its walls and its ports.
//!
//! A basin is a side view of a tank of fluid, so it is never turned.

use crate::catalogue::{BoxKind, Port, PortClass, Role};
use crate::geometry::{Area, Direction, Size, Tile};

/// A basin has at most this many cells along either side.
pub(crate) const MAX_BASIN_CELLS: u32 = 512;
pub(super) const DEFAULT_CELLS_PER_TILE: u8 = 8;
/// The volume, in units, of the ordinary box that stands behind each port.
const PORT_VOLUME: f64 = 100.0;

/// A rectangle of a basin's cells: x, y, width and height.
pub(crate) type CellRect = [u32; 4];

/// What was set on a basin. `None` is the default.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct BasinPlan {
    pub cells_per_tile: Option<u8>,
    pub ports: Option<Vec<BasinPortDef>>,
    pub walls: Vec<CellRect>,
}

/// Where a basin has a port.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct BasinPortDef {
    pub side: Direction,
    /// In tiles from the top of that side, or from its left end.
    pub along: u8,
}

impl BasinPortDef {
    /// The box through which this port trades fluid with the pipes.
    pub(super) fn box_kind(self, basin_size: Size) -> BoxKind {
        let last = Area::footprint(Tile::default(), basin_size).max;
        let along = i32::from(self.along);
        let at = match self.side {
            Direction::North => Tile::new(along, 0),
            Direction::East => Tile::new(last.x, along),
            Direction::South => Tile::new(along, last.y),
            Direction::West => Tile::new(0, along),
        };
        BoxKind {
            role: Role::Through,
            holds: None,
            volume: Some(PORT_VOLUME),
            area: 1.0,
            base_level: 0.0,
            filter: None,
            game_volume: None,
            batch: 0.0,
            catalyst: 0.0,
            box_batches: None,
            part: 0,
            ports: vec![Port {
                at,
                side: self.side,
                reach: 0,
                inlet: false,
                layer: 0,
                class: PortClass::Plain,
            }],
        }
    }
}

/// One port at the foot of either side.
pub(super) fn default_ports(size: Size) -> Vec<BasinPortDef> {
    let along = size.height - 1;
    vec![
        BasinPortDef {
            side: Direction::West,
            along,
        },
        BasinPortDef {
            side: Direction::East,
            along,
        },
    ]
}

/// Checks that each port lies on the basin and that no two are in one place.
pub(super) fn check_ports(ports: &[BasinPortDef], size: Size) -> Result<(), String> {
    for (index, port) in ports.iter().enumerate() {
        let side_length = if port.side.is_horizontal() {
            size.height
        } else {
            size.width
        };
        if port.along >= side_length || ports[..index].contains(port) {
            return Err(format!(
                "the port at {} {} is past the basin's side, or given twice",
                port.side.name(),
                port.along
            ));
        }
    }
    Ok(())
}

/// Which cells the rectangles cover, in rows from the top. What lies outside the basin is ignored.
pub(super) fn rasterise(walls: &[CellRect], columns: u32, rows: u32) -> Vec<bool> {
    // Each wall only marks its corners, and running sums then count the walls over each cell. So a long list of large
    // walls costs no more than one of small ones.
    let stride = columns as usize + 1;
    let mut corners = vec![0_i32; stride * (rows as usize + 1)];
    for &[x, y, width, height] in walls {
        for (x, sign_x) in [(x, 1), (x.saturating_add(width), -1)] {
            for (y, sign_y) in [(y, 1), (y.saturating_add(height), -1)] {
                corners[y.min(rows) as usize * stride + x.min(columns) as usize] += sign_x * sign_y;
            }
        }
    }
    let mut counts = vec![0; columns as usize];
    let mut cells = Vec::with_capacity((columns * rows) as usize);
    for row in corners.chunks(stride).take(rows as usize) {
        let mut change = 0;
        for (count, corner) in counts.iter_mut().zip(row) {
            change += corner;
            *count += change;
            cells.push(*count > 0);
        }
    }
    cells
}
