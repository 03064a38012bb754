//! A drag inside a basin, which draws walls, pours, stirs or moves a port.
//!
//! Positions inside a basin are in its cells. A cell is held in a [`Tile`], so that the map's line
//! drawing serves here too.

use glam::{DVec2, Vec2};
use strum::VariantArray;

use super::shapes::tiles_between;
use crate::catalogue::Behaviour;
use crate::geometry::{Direction, Tile};
use crate::sim::{BasinEdit, Edit};
use crate::ui::state::editor::Editor;
use crate::ui::state::hand::BasinTool;
use crate::world::{BasinPortDef, CellRect, Entity, Field, MAX_BASIN_CELLS, World, WorldEntity};

const WALL_BRUSH_CELLS: i32 = 2;
const ERASER_CELLS: i32 = 5;
/// The brush that pours and stirs is this many times smaller than the basin's height.
const FLUID_BRUSHES_PER_HEIGHT: i32 = 6;
const MIN_FLUID_BRUSH_CELLS: i32 = 4;
/// A drag is followed this far outside the largest basin, which bounds the work of one move.
const MARGIN_CELLS: f64 = 64.0;
/// The velocity of a stir that crosses the basin's height in one move, before it is limited.
const STIR_GAIN: f32 = 8.0;
const MAX_STIR_VELOCITY: f32 = 0.8;

/// Which of a tool's two uses a drag makes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum StrokeMode {
    /// The left button builds, selects, draws or pours.
    Apply,
    /// The right button removes, erases or scoops.
    Remove,
}

/// It works on its own copy of the walls and ports, which is ahead of any snapshot.
pub(super) struct BasinStroke {
    tool: BasinTool,
    mode: StrokeMode,
    basin: Entity,
    /// Whether each cell is a wall, in rows from the top.
    walls: Vec<bool>,
    ports: Vec<BasinPortDef>,
    /// The index of the port that is being dragged.
    held_port: Option<usize>,
}

impl BasinStroke {
    /// Begins on the basin under the pointer, or else on the one that is selected.
    pub fn begin(
        tool: BasinTool,
        mode: StrokeMode,
        editor: &Editor,
        world: &World,
    ) -> Option<Self> {
        let is_basin = |found: &WorldEntity| found.entity.kind().behaviour == Behaviour::Basin;
        let hovered = editor.hovered(world).filter(is_basin);
        let basin = hovered
            .or_else(|| editor.selected_one(world).filter(is_basin))?
            .entity;
        Some(Self {
            tool,
            mode,
            walls: basin.wall_cells(),
            ports: basin.basin_ports(),
            held_port: None,
            basin,
        })
    }

    /// The edits for a move between two points on the map.
    pub fn drag(&mut self, from: DVec2, to: DVec2) -> Vec<Edit> {
        let from_cell = self.cells_from_world(from);
        let to_cell = self.cells_from_world(to);
        let edit = match self.tool {
            BasinTool::Pour => return self.pour(from_cell, to_cell),
            BasinTool::Wall => self.draw_wall(from_cell, to_cell),
            BasinTool::Stir => self.stir(from_cell, to_cell),
            BasinTool::Ports => self.move_port(to),
        };
        Vec::from_iter(edit)
    }

    /// The corners of what the tool would work on at a point of the map: its brush, or the place of a port.
    pub fn reach_at(&self, point: DVec2) -> [DVec2; 2] {
        let side = match self.tool {
            BasinTool::Wall => self.wall_brush_cells(),
            BasinTool::Pour => self.fluid_brush_cells(),
            BasinTool::Stir => 2 * self.fluid_brush_cells(),
            BasinTool::Ports => {
                let centre = port_point(&self.basin, self.nearest_place_for_port(point));
                return [centre - 0.5, centre + 0.5];
            }
        };
        let [left, top, width, height] =
            self.brush(Tile::containing(self.cells_from_world(point)), side);
        let cells_per_tile = f64::from(self.basin.cells_per_tile());
        [[left, top], [left + width, top + height]]
            .map(|cell| self.basin.at.corner() + DVec2::from(cell.map(f64::from)) / cells_per_tile)
    }

    fn wall_brush_cells(&self) -> i32 {
        match self.mode {
            StrokeMode::Apply => WALL_BRUSH_CELLS,
            StrokeMode::Remove => ERASER_CELLS,
        }
    }

    fn cells_from_world(&self, point: DVec2) -> DVec2 {
        let cells = (point - self.basin.at.corner()) * f64::from(self.basin.cells_per_tile());
        let max = f64::from(MAX_BASIN_CELLS) + MARGIN_CELLS;
        cells.clamp(DVec2::splat(-MARGIN_CELLS), DVec2::splat(max))
    }

    /// The cells of a square brush that lie inside the basin.
    fn brush(&self, centre: Tile, side: i32) -> CellRect {
        let (columns, rows) = self.basin.cells();
        let clamp = |edge: i32, max: u32| edge.clamp(0, max as i32) as u32;
        let corner = centre.offset(-side / 2, -side / 2);
        let left = clamp(corner.x, columns);
        let top = clamp(corner.y, rows);
        let right = clamp(corner.x + side, columns);
        let bottom = clamp(corner.y + side, rows);
        [left, top, right - left, bottom - top]
    }

    fn fluid_brush_cells(&self) -> i32 {
        let (_, rows) = self.basin.cells();
        (rows as i32 / FLUID_BRUSHES_PER_HEIGHT).max(MIN_FLUID_BRUSH_CELLS)
    }

    fn draw_wall(&mut self, from: DVec2, to: DVec2) -> Option<Edit> {
        let (columns, _) = self.basin.cells();
        let is_wall = self.mode == StrokeMode::Apply;
        let side = self.wall_brush_cells();
        let before = self.walls.clone();
        for cell in path(from, to) {
            let [left, top, width, height] = self.brush(cell, side);
            for row in top..top + height {
                let start = (row * columns + left) as usize;
                self.walls[start..start + width as usize].fill(is_wall);
            }
        }
        if self.walls == before {
            return None;
        }
        let walls = Field::Walls(rectangles(&self.walls, columns));
        Some(Edit::Change(self.basin.at, vec![walls]))
    }

    fn pour(&self, from: DVec2, to: DVec2) -> Vec<Edit> {
        let side = self.fluid_brush_cells();
        let edit = match self.mode {
            StrokeMode::Apply => BasinEdit::Pour,
            StrokeMode::Remove => BasinEdit::Scoop,
        };
        path(from, to)
            .step_by(side as usize / 2)
            .map(|cell| Edit::Basin(self.basin.at, edit(self.brush(cell, side))))
            .collect()
    }

    fn stir(&self, from: DVec2, to: DVec2) -> Option<Edit> {
        let (_, rows) = self.basin.cells();
        let velocity = (to - from).as_vec2() * STIR_GAIN / rows as f32;
        let stir = BasinEdit::Stir {
            centre: to.as_vec2(),
            radius: self.fluid_brush_cells() as f32,
            velocity: velocity.clamp_length_max(MAX_STIR_VELOCITY),
        };
        (velocity != Vec2::ZERO).then_some(Edit::Basin(self.basin.at, stir))
    }

    fn move_port(&mut self, point: DVec2) -> Option<Edit> {
        let nearest = self.nearest_place_for_port(point);
        let existing = self.ports.iter().position(|port| *port == nearest);
        match (self.mode, existing, self.held_port) {
            (StrokeMode::Remove, Some(index), _) => {
                self.ports.remove(index);
            }
            (StrokeMode::Remove, None, _) => return None,
            (StrokeMode::Apply, Some(index), _) => {
                self.held_port.get_or_insert(index);
                return None;
            }
            (StrokeMode::Apply, None, Some(held)) => self.ports[held] = nearest,
            (StrokeMode::Apply, None, None) => {
                self.held_port = Some(self.ports.len());
                self.ports.push(nearest);
            }
        }
        let ports = Field::Ports(Some(self.ports.clone()));
        Some(Edit::Change(self.basin.at, vec![ports]))
    }

    fn nearest_place_for_port(&self, point: DVec2) -> BasinPortDef {
        let size = self.basin.size();
        let offset = point - self.basin.at.corner();
        let distance_to = |side: Direction| match side {
            Direction::North => offset.y,
            Direction::East => f64::from(size.width) - offset.x,
            Direction::South => f64::from(size.height) - offset.y,
            Direction::West => offset.x,
        };
        let sides = Direction::VARIANTS.iter().copied();
        let side = sides
            .min_by(|&a, &b| distance_to(a).total_cmp(&distance_to(b)))
            .unwrap_or_default();
        let along = if side.is_horizontal() {
            (offset.y as u8).min(size.height - 1)
        } else {
            (offset.x as u8).min(size.width - 1)
        };
        BasinPortDef { side, along }
    }
}

/// Where a port is on a basin's rim.
pub(super) fn port_point(basin: &Entity, BasinPortDef { side, along }: BasinPortDef) -> DVec2 {
    let size = basin.size();
    let along = f64::from(along) + 0.5;
    basin.at.corner()
        + match side {
            Direction::North => DVec2::new(along, 0.0),
            Direction::East => DVec2::new(size.width.into(), along),
            Direction::South => DVec2::new(along, size.height.into()),
            Direction::West => DVec2::new(0.0, along),
        }
}

/// The cells that a move crosses. A move that stays in one cell gives that cell.
fn path(from: DVec2, to: DVec2) -> impl Iterator<Item = Tile> {
    let last = Tile::containing(to);
    tiles_between(Tile::containing(from), last).chain([last])
}

/// Covers the wall cells with few rectangles: each run along a row extends the same run in the row
/// above, if there is one.
fn rectangles(walls: &[bool], columns: u32) -> Vec<CellRect> {
    let mut rectangles: Vec<CellRect> = Vec::new();
    for (y, row) in (0..).zip(walls.chunks(columns as usize)) {
        let mut x = 0;
        for run in row.chunk_by(|a, b| a == b) {
            let run_width = run.len() as u32;
            if run[0] {
                let above = rectangles
                    .iter_mut()
                    .rev()
                    .find(|[left, top, width, height]| {
                        *left == x && *width == run_width && top + height == y
                    });
                match above {
                    Some([.., height]) => *height += 1,
                    None => rectangles.push([x, y, run_width, 1]),
                }
            }
            x += run_width;
        }
    }
    rectangles
}

#[cfg(test)]
mod tests {
    #[test]
    fn walls_are_written_as_few_rectangles() {
        let walls: Vec<bool> = ".##..##.####".chars().map(|cell| cell == '#').collect();
        assert_eq!(super::rectangles(&walls, 4), [[1, 0, 2, 2], [0, 2, 4, 1]]);
    }
}
