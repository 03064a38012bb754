//! Finds the place for a probe's card where it hides the least.
//!
//! The candidates lie on all four sides of the *target*, which is the probe's entity on the screen,
//! at several distances and slid along each side. Each has a cost, and the cheapest wins. Costs are
//! in points: a cost of 10 is as bad as standing 10 points further away.

use std::ops::RangeInclusive;

use egui::{Pos2, Rect, Vec2};

use crate::geometry::Area;
use crate::overlay::painter::OverlayPainter;
use crate::sim::frame::{EntityView, Frame};

/// The sides of the target in order of preference. Each costs one point more than the one before.
const SIDES: [Vec2; 4] = [Vec2::UP, Vec2::DOWN, Vec2::RIGHT, Vec2::LEFT];
/// How far a card may slide along a side, in shares of its size.
const SLIDES: [f32; 7] = [0.0, 0.35, -0.35, 0.75, -0.75, 1.2, -1.2];
/// How many distances are tried. They are half a card's height apart.
const DISTANCES: u8 = 8;
/// The space between the target and the nearest candidates, before scaling.
const MIN_GAP: f32 = 7.0;
/// The space that a card keeps from obstacles.
const CLEARANCE: f32 = 2.0;
/// The space from the pane's edge, which holds the pointer of a card whose entity is out of view.
const EDGE_ROOM: f32 = 12.0;
/// A card stays where it was unless another place is better by this much.
const COST_OF_MOVING: f32 = 45.0;

const COST_PER_POINT_SLID: f32 = 0.6;
const COST_OF_HIDING_ANYTHING: f32 = 150.0;
const COST_PER_SQUARE_HIDDEN: f32 = 4.0;
const COST_PER_SQUARE_CROSSED: f32 = 14.0;
const COST_OF_HIDING_TARGET: f32 = 1e4;

/// The side of a square of an [`OccupancyGrid`].
const SQUARE_SIZE: f32 = 5.0;

/// The ends of the line that joins a card to its target.
pub(super) struct Leader {
    pub on_card: Pos2,
    pub on_target: Pos2,
}

/// A short line from just inside a card to a little way inside its target.
pub(super) fn leader(card: Rect, target: Rect) -> Leader {
    let on_card = card.shrink(3.0).clamp(target.center());
    let target_inset = (target.size().min_elem() * 0.2).min(7.0);
    Leader {
        on_card,
        on_target: target.shrink(target_inset).clamp(on_card),
    }
}

/// Places the cards of one pane, one after another.
pub(super) struct CardPlacer {
    pane: Rect,
    min_gap: f32,
    /// What a card must not overlap, which includes the cards placed so far.
    obstacles: Vec<Rect>,
    entities: OccupancyGrid,
}

impl CardPlacer {
    pub fn new(painter: &OverlayPainter, frame: &Frame, obstacles: Vec<Rect>) -> Self {
        let mut entities = OccupancyGrid::new(painter.rect);
        // The inset keeps an entity from claiming a square that it only touches.
        let inset = painter.points_per_tile() * 0.1;
        for entity in &frame.entities {
            let rect = painter.screen_from_area(drawn_area(entity)).shrink(inset);
            if painter.is_visible(rect) {
                entities.occupy(rect);
            }
        }
        Self {
            pane: painter
                .text_rect
                .shrink((EDGE_ROOM * painter.scale).min(painter.text_rect.size().min_elem() / 4.0)),
            min_gap: MIN_GAP * painter.scale,
            obstacles,
            entities,
        }
    }

    /// A card moved as little as it must be to lie in the pane.
    pub fn within_pane(&self, card: Rect) -> Rect {
        let allowed_centres = self
            .pane
            .shrink2((card.size() / 2.0).min(self.pane.size() / 2.0));
        Rect::from_center_size(
            card.center()
                .min(allowed_centres.max)
                .max(allowed_centres.min),
            card.size(),
        )
    }

    /// Reserves the cheapest place for a card of `size`, unless obstacles are in the way of all. `last_offset` is from
    /// the target's centre to where the card was.
    pub fn place(&mut self, size: Vec2, target: Rect, last_offset: Option<Vec2>) -> Option<Rect> {
        let last = last_offset
            .map(|offset| self.within_pane(Rect::from_center_size(target.center() + offset, size)));
        let mut best = last.filter(|&card| !self.is_blocked(card));
        let mut best_cost = best.map_or(f32::INFINITY, |card| {
            let Leader { on_card, on_target } = leader(card, target);
            on_card.distance(on_target) - 2.0 * self.min_gap + self.cost_of_hiding(card, target)
                - COST_OF_MOVING
        });
        for distance in (0..DISTANCES).map(|step| f32::from(step) * size.y * 0.5) {
            let between_centres =
                (target.size() + size) / 2.0 + Vec2::splat(self.min_gap + distance);
            for (rank, side) in SIDES.into_iter().enumerate() {
                for slide in SLIDES.map(|share| side.rot90() * size * share) {
                    let base_cost = distance + COST_PER_POINT_SLID * slide.length() + rank as f32;
                    if base_cost >= best_cost {
                        continue;
                    }
                    let centre = target.center() + side * between_centres + slide;
                    let card = self.within_pane(Rect::from_center_size(centre, size));
                    if self.is_blocked(card) {
                        continue;
                    }
                    let cost = base_cost + self.cost_of_hiding(card, target);
                    if cost < best_cost {
                        best = Some(card);
                        best_cost = cost;
                    }
                }
            }
        }
        let card = best?;
        self.obstacles.push(card);
        Some(card)
    }

    fn is_blocked(&self, card: Rect) -> bool {
        let is_near = |obstacle: &Rect| obstacle.expand(CLEARANCE).intersects(card);
        self.obstacles.iter().any(is_near)
    }

    /// The cost of what the card and its leader would cover.
    fn cost_of_hiding(&self, card: Rect, target: Rect) -> f32 {
        let hidden = self.entities.count_occupied(card);
        let crossed = self.count_crossed(card, target);
        let mut cost =
            COST_PER_SQUARE_HIDDEN * hidden as f32 + COST_PER_SQUARE_CROSSED * crossed as f32;
        if hidden > 0 {
            cost += COST_OF_HIDING_ANYTHING;
        }
        if card.intersects(target) {
            cost += COST_OF_HIDING_TARGET;
        }
        cost
    }

    /// Walks the leader a square at a time, and counts the steps on an obstacle or another entity.
    fn count_crossed(&self, card: Rect, target: Rect) -> usize {
        let Leader { on_card, on_target } = leader(card, target);
        let is_covered = |point: Pos2| {
            self.entities.count_occupied(Rect::from_pos(point)) > 0
                || self.obstacles.iter().any(|rect| rect.contains(point))
        };
        let steps = (on_card.distance(on_target) / SQUARE_SIZE) as usize;
        (1..steps)
            .map(|step| on_card.lerp(on_target, step as f32 / steps as f32))
            .filter(|&point| !target.contains(point) && is_covered(point))
            .count()
    }
}

/// An entity's footprint, and its underground link if it has one.
fn drawn_area(entity: &EntityView) -> Area {
    let span_tiles = entity.underground_span.unwrap_or(0).into();
    let link_end = entity.at.step(entity.pose.facing.opposite(), span_tiles);
    Area::footprint(entity.at, entity.size).union(Area::between(entity.at, link_end))
}

/// A coarse grid over a pane, which knows the squares that have something in them.
struct OccupancyGrid {
    pane: Rect,
    columns: usize,
    /// In rows from the top.
    is_occupied: Vec<bool>,
}

impl OccupancyGrid {
    fn new(pane: Rect) -> Self {
        let columns = (pane.width() / SQUARE_SIZE) as usize + 1;
        let rows = (pane.height() / SQUARE_SIZE) as usize + 1;
        Self {
            pane,
            columns,
            is_occupied: vec![false; columns * rows],
        }
    }

    fn occupy(&mut self, rect: Rect) {
        for row in self.rows_under(rect) {
            self.is_occupied[row].fill(true);
        }
    }

    fn count_occupied(&self, rect: Rect) -> usize {
        let squares = self.rows_under(rect).flat_map(|row| &self.is_occupied[row]);
        squares.filter(|&&is_occupied| is_occupied).count()
    }

    /// The indices of the squares under `rect`, as one range for each row.
    fn rows_under(&self, rect: Rect) -> impl Iterator<Item = RangeInclusive<usize>> + use<> {
        let min = (self.pane.clamp(rect.min) - self.pane.min) / SQUARE_SIZE;
        let max = (self.pane.clamp(rect.max) - self.pane.min) / SQUARE_SIZE;
        let columns = self.columns;
        (min.y as usize..=max.y as usize)
            .map(move |y| y * columns + min.x as usize..=y * columns + max.x as usize)
    }
}
