//! A page of a book at a glance: a coarse picture of it, and what its machines make.

use std::collections::BTreeMap;

use crate::catalogue::{Fluids, Recipe};
use crate::geometry::Area;
use crate::phrases::words;
use crate::world::Stamp;

/// What one square of the picture shows. Where several things fall in a square, the later variant wins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Cell {
    #[default]
    Ground,
    /// Whatever holds no fluid.
    Other,
    Pipe,
    Machine,
}

#[derive(Default)]
pub(crate) struct Preview {
    /// [`Self::SIDE`] rows of as many cells, from the top.
    pub cells: Vec<Cell>,
    /// In words, with what the most machines make first.
    pub products: Vec<String>,
}

impl Preview {
    pub const SIDE: usize = 56;

    pub fn of(stamp: &Stamp) -> Self {
        Self {
            cells: picture(stamp),
            products: products(stamp),
        }
    }
}

fn picture(stamp: &Stamp) -> Vec<Cell> {
    const SIDE: usize = Preview::SIDE;
    let mut cells = vec![Cell::Ground; SIDE * SIDE];
    let bounds = stamp.bounds().unwrap_or_default();
    let cells_per_tile = SIDE as f64 / f64::from(bounds.width().max(bounds.height()));
    let mut paint = |area: Area, cell: Cell| {
        let in_cells =
            |point: glam::DVec2| (point - bounds.centre()) * cells_per_tile + SIDE as f64 / 2.0;
        // The last row and column are left out, so that neighbouring machines stay apart.
        let gap = f64::from(cell == Cell::Machine);
        let min = in_cells(area.min.corner()).round();
        let end = (in_cells(area.max.corner() + 1.0).round() - gap).max(min + 1.0);
        for y in min.y as usize..(end.y as usize).min(SIDE) {
            for x in min.x as usize..(end.x as usize).min(SIDE) {
                cells[y * SIDE + x] = cells[y * SIDE + x].max(cell);
            }
        }
    };
    for piece in stamp.scenery.iter().filter(|piece| piece.is_building()) {
        paint(piece.area, Cell::Other);
    }
    for def in &stamp.entity_defs {
        let cell = match def.entity.kind() {
            kind if kind.behaviour.crafts() => Cell::Machine,
            kind if kind.boxes.is_empty() => Cell::Other,
            _ => Cell::Pipe,
        };
        paint(def.entity.footprint(), cell);
    }
    cells
}

/// What one of its own machines uses up is only a step on the way, unless that leaves nothing.
fn products(stamp: &Stamp) -> Vec<String> {
    let fluids = Fluids::default();
    let recipes: Vec<&Recipe> = stamp
        .entity_defs
        .iter()
        .filter_map(|def| def.entity.model.recipe())
        .collect();
    let mut is_used = [false; Fluids::MAX + 1];
    for input in recipes.iter().flat_map(|recipe| &recipe.inputs) {
        is_used[input.fluid.index()] = true;
    }
    let mut makers: BTreeMap<(bool, String), usize> = BTreeMap::new();
    for recipe in recipes {
        let outputs = recipe.outputs.iter().map(|output| {
            (
                is_used[output.fluid.index()],
                fluids.label(output.fluid).to_owned(),
            )
        });
        let items = recipe
            .items
            .iter()
            .map(|product| (false, words(&product.item)));
        let other = recipe
            .makes_nothing()
            .then(|| (false, recipe.product_title()));
        for product in outputs.chain(items).chain(other) {
            *makers.entry(product).or_default() += 1;
        }
    }
    if makers.keys().any(|(is_used, _)| !is_used) {
        makers.retain(|(is_used, _), _| !is_used);
    }
    let mut makers = Vec::from_iter(makers);
    makers.sort_by_key(|&(_, machines)| std::cmp::Reverse(machines));
    makers
        .into_iter()
        .map(|((_, product), _)| product)
        .collect()
}
