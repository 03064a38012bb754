//! The geometry of a drag: the tiles that it crosses, and the run, undergrounds or basin that it spans.

use crate::catalogue::Look;
use crate::geometry::{Area, Direction, Size, Tile};
use crate::world::{Entity, EntityDef, Field, MAX_BASIN_CELLS};

/// The tiles from one to another, without the first, each sharing a side with the one before.
pub(super) fn tiles_between(from: Tile, to: Tile) -> impl Iterator<Item = Tile> {
    let dx = i64::from(to.x - from.x);
    let dy = i64::from(to.y - from.y);
    let mut across = 0;
    let mut down = 0;
    (0..dx.abs() + dy.abs()).map(move |_| {
        // Whichever axis is further behind the straight line goes next.
        if (2 * across + 1) * dy.abs() < (2 * down + 1) * dx.abs() {
            across += 1;
        } else {
            down += 1;
        }
        from.offset((across * dx.signum()) as i32, (down * dy.signum()) as i32)
    })
}

/// The way that a drag set off in, which an L runs along first.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum FirstLeg {
    Across,
    Down,
}

impl FirstLeg {
    /// The longer of the two between these tiles.
    pub fn between(from: Tile, to: Tile) -> Self {
        if (to.x - from.x).abs() >= (to.y - from.y).abs() {
            Self::Across
        } else {
            Self::Down
        }
    }
}

/// Copies of an entity, side by side from where it stands towards a tile. Pipes turn a corner to reach the tile, and
/// anything else keeps to a row.
pub(super) fn run_of(first: &Entity, from: Tile, to: Tile, first_leg: FirstLeg) -> Vec<EntityDef> {
    /// Zoomed far out, one drag could cross millions of tiles.
    const MAX_TILES: usize = 20_000;
    let turns = first.kind().look == Look::Pipe;
    let corner = match if turns {
        first_leg
    } else {
        FirstLeg::between(from, to)
    } {
        FirstLeg::Across => Tile::new(to.x, from.y),
        FirstLeg::Down => Tile::new(from.x, to.y),
    };
    let second_leg = tiles_between(corner, if turns { to } else { corner });
    let size = first.size();
    let offsets = [from]
        .into_iter()
        .chain(tiles_between(from, corner))
        .chain(second_leg)
        .map(|tile| (tile.x - from.x, tile.y - from.y));
    let fitting = offsets
        .take(MAX_TILES)
        .filter(|(dx, dy)| dx % i32::from(size.width) == 0 && dy % i32::from(size.height) == 0);
    let copy = |(dx, dy)| {
        let mut entity = first.clone();
        entity.at = first.at.offset(dx, dy);
        EntityDef::empty(entity)
    };
    fitting.map(copy).collect()
}

/// Pairs of undergrounds from one tile towards another along the nearer axis, each pair as long
/// as it can be.
pub(super) fn underground_run(template: &Entity, from: Tile, to: Tile) -> Vec<EntityDef> {
    let dx = to.x - from.x;
    let dy = to.y - from.y;
    let length = dx.abs().max(dy.abs());
    let towards = match (dx.abs() >= dy.abs(), dx > 0, dy > 0) {
        (true, true, _) => Direction::East,
        (true, false, _) => Direction::West,
        (false, _, true) => Direction::South,
        (false, _, false) => Direction::North,
    };
    let boxes = template.boxes();
    let ports = boxes.iter().flat_map(|fluid_box| &fluid_box.ports);
    let reach = ports.map(|port| i32::from(port.reach)).max().unwrap_or(1);
    let end_at = |distance: i32, facing: Direction| {
        let mut entity = template.clone();
        entity.at = from.step(towards, distance);
        entity.pose.facing = facing;
        EntityDef::empty(entity)
    };

    let mut ends = Vec::new();
    let mut start = 0;
    while start < length {
        let remaining = length - start;
        // The full reach would leave a single tile over, which no pair can cover.
        let span = if remaining == reach + 1 {
            reach - 1
        } else {
            remaining.min(reach)
        };
        ends.push(end_at(start, towards.opposite()));
        ends.push(end_at(start + span, towards));
        start += span + 1;
    }
    ends
}

/// A basin over an area, with coarser cells if it would otherwise have too many.
pub(super) fn basin_over(template: &Entity, area: Area) -> EntityDef {
    let side = |tiles: i32| tiles.clamp(2, u8::MAX.into()) as u8;
    let size = Size {
        width: side(area.width()),
        height: side(area.height()),
    };
    let mut def = EntityDef::empty(Entity::new(template.model, area.min, Direction::North));
    let max_cells_per_tile = MAX_BASIN_CELLS / u32::from(size.width.max(size.height));
    let needs_coarser_cells = max_cells_per_tile < def.entity.cells_per_tile();
    for field in [
        Field::Size(Some(size)),
        Field::Cells(needs_coarser_cells.then_some(max_cells_per_tile as u8)),
        Field::Fluid(template.settings().filter),
    ] {
        def.set(field).expect("these are within a basin's limits");
    }
    def
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::catalogue::ModelId;

    #[test]
    fn a_drag_leaves_no_gap_however_far_it_jumps() {
        let origin = Tile::default();
        let are_neighbours = |a: Tile, b: Tile| (a.x - b.x).abs() + (a.y - b.y).abs() == 1;
        for to in Area::default().grown(9).tiles().filter(|&to| to != origin) {
            let path: Vec<Tile> = [origin]
                .into_iter()
                .chain(tiles_between(origin, to))
                .collect();
            assert!(
                path.windows(2).all(|pair| are_neighbours(pair[0], pair[1])),
                "{to}"
            );
            assert_eq!(path.last(), Some(&to));
        }
    }

    #[test]
    fn a_dragged_underground_reaches_its_end_in_pairs() {
        let origin = Tile::default();
        let template = Entity::new(ModelId::named("underground"), origin, Direction::East);
        let ends = |length| -> Vec<i32> {
            let run = underground_run(&template, origin, Tile::new(length, 1));
            run.iter().map(|end| end.entity.at.x).collect()
        };
        assert_eq!(ends(10), [0, 10]);
        assert_eq!(ends(11), [0, 9, 10, 11]);
        assert_eq!(ends(21), [0, 10, 11, 21]);
    }
}
