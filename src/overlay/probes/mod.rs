//! Paints each probe's reading on a card near its entity, with a leader line between the two.

mod placement;

use std::collections::BTreeMap;
use std::sync::Arc;

use egui::{Color32, Galley, Pos2, Rect, Shape, Stroke, Vec2, pos2, vec2};
use placement::{CardPlacer, leader};

use super::colours::{DIM_TEXT, TEXT};
use super::options::OverlayOptions;
use super::painter::OverlayPainter;
use super::probe_colours::ProbeColours;
use crate::catalogue::TICKS_PER_S;
use crate::numbers;
use crate::phrases::shortened;
use crate::sim::frame::{Frame, ProbeView};
use crate::storyboard::Part;

/// More cards than this would hide the map and slow the frame.
const MAX_CARDS: usize = 100;
const CARD_PADDING: Vec2 = vec2(7.0, 3.0);
const LABEL_FONT_SIZE: f32 = 12.0;
const LABEL_WRAP_WIDTH: f32 = 150.0;
const READING_FONT_SIZE: f32 = 16.0;
const TOTAL_FONT_SIZE: f32 = 11.0;
/// The room below the text for a bar in the colour of the probe.
const BAR_ROOM: f32 = 2.0;
const BAR_THICKNESS: f32 = 2.4;
const LEADER_THICKNESS: f32 = 1.2;
const LEADER_DOT_RADIUS: f32 = 2.8;

/// A clip keeps no more cards than this whose entities are out of view.
const MAX_CARDS_AT_EDGE: usize = 6;
const MAX_LABEL_CHARS: usize = 28;
/// The share of the way to a new place that a gliding card covers in each picture.
const GLIDE_SHARE: f32 = 0.18;

/// Where each card was in the last picture, by pane and then by label.
#[derive(Clone, Default)]
pub(super) struct CardPlaces(Vec<BTreeMap<Arc<str>, CardPlace>>);

/// Both are from the centre of the card's entity to its own.
#[derive(Clone, Copy)]
pub(super) struct CardPlace {
    chosen: Vec2,
    shown: Vec2,
}

impl CardPlaces {
    pub fn of_pane(&mut self, index: usize) -> &mut BTreeMap<Arc<str>, CardPlace> {
        self.0
            .resize_with(self.0.len().max(index + 1), BTreeMap::new);
        &mut self.0[index]
    }
}

/// A card that has been given its place.
struct Card<'a> {
    probe: &'a ProbeView,
    rect: Rect,
    lines: Vec<Arc<Galley>>,
}

/// Paints a card for each probe in view that there is room for.
pub(super) fn paint(
    painter: &OverlayPainter,
    frame: &Frame,
    options: &OverlayOptions,
    colours: &ProbeColours,
    places: &mut BTreeMap<Arc<str>, CardPlace>,
    obstacles: Vec<Rect>,
) {
    let last_places = std::mem::take(places);
    let is_visible =
        |probe: &&ProbeView| painter.is_visible(painter.screen_from_area(probe.footprint));
    let (visible, mut outside): (Vec<_>, Vec<_>) = frame.probes.iter().partition(is_visible);
    outside.truncate(if options.is_for_clip {
        MAX_CARDS_AT_EDGE
    } else {
        0
    });
    if visible.is_empty() && outside.is_empty() {
        return;
    }
    let min_text_width = min_text_width(painter, options);
    let mut placer = CardPlacer::new(painter, frame, obstacles);
    let mut cards = Vec::new();
    for probe in visible.into_iter().take(MAX_CARDS).chain(outside) {
        let lines = layout_lines(painter, probe, frame.tick, options);
        let size = card_size(&lines, min_text_width, painter.scale);
        let entity = painter.screen_from_area(probe.footprint);
        // An entity that has left the pane is stood for by the nearest point of the edge.
        let target = Rect::from_min_max(
            painter.rect.clamp(entity.min),
            painter.rect.clamp(entity.max),
        );
        let last = last_places.get(&probe.label);
        let Some(chosen) = placer.place(size, target, last.map(|last| last.chosen)) else {
            continue;
        };
        let chosen = chosen.center() - target.center();
        let gliding =
            last.filter(|last| options.is_for_clip && (chosen - last.shown).length() > 0.5);
        let shown = gliding.map_or(chosen, |last| {
            last.shown + (chosen - last.shown) * GLIDE_SHARE
        });
        places.insert(probe.label.clone(), CardPlace { chosen, shown });
        let rect = placer.within_pane(Rect::from_center_size(target.center() + shown, size));
        let colour = colours.of(&probe.label);
        if painter.is_visible(entity) {
            paint_leader(painter, rect, target, colour);
        } else {
            paint_pointer(painter, rect, entity.center(), colour);
        }
        cards.push(Card { probe, rect, lines });
    }
    // The cards come after all of the leaders, so that no leader crosses a number.
    for card in cards {
        let colour = colours.of(&card.probe.label);
        paint_card(painter, card, colour);
    }
}

/// An arrowhead on a card's edge, towards an entity that is out of view.
fn paint_pointer(painter: &OverlayPainter, card: Rect, entity: Pos2, colour: Color32) {
    let towards = (entity - card.center()).normalized();
    let edge = card.intersects_ray_from_center(towards);
    let half = towards * 5.5 * painter.scale;
    let corners = vec![
        edge + half * 2.1,
        edge + half * 0.3 - half.rot90(),
        edge + half * 0.3 + half.rot90(),
    ];
    painter.egui.add(Shape::convex_polygon(
        corners,
        colour,
        Stroke::new(1.0, Color32::BLACK),
    ));
}

/// Room is kept for the widest usual reading, so that a card stays put while its number changes.
fn min_text_width(painter: &OverlayPainter, options: &OverlayOptions) -> f32 {
    let widest = if options.shows(Part::Totals) {
        "8,888,888/s"
    } else {
        "8,888/s"
    };
    painter.layout(widest, READING_FONT_SIZE, TEXT).size().x
}

/// Lays out the probe's label, its reading, its window unless that is a second, and its total if that is shown.
fn layout_lines(
    painter: &OverlayPainter,
    probe: &ProbeView,
    tick: u64,
    options: &OverlayOptions,
) -> Vec<Arc<Galley>> {
    let reading = if probe.stores {
        numbers::amount(probe.amount)
    } else {
        numbers::rate(probe.meter_per_s)
    };
    let wrap_width = LABEL_WRAP_WIDTH * painter.scale;
    let mut lines = vec![
        painter.layout_wrapped(
            &shortened(&probe.label, MAX_LABEL_CHARS),
            LABEL_FONT_SIZE,
            DIM_TEXT,
            wrap_width,
        ),
        painter.layout(&reading, READING_FONT_SIZE, TEXT),
    ];
    if !probe.stores && probe.window_ticks as f64 > TICKS_PER_S {
        let over = format!(
            "over {:.1} s",
            tick.min(probe.window_ticks as u64) as f64 / TICKS_PER_S
        )
        .replace(".0", "");
        lines.push(painter.layout(&over, TOTAL_FONT_SIZE, DIM_TEXT));
    }
    if options.shows(Part::Totals) {
        let total = format!("total {}", numbers::amount(probe.total));
        lines.push(painter.layout(&total, TOTAL_FONT_SIZE, DIM_TEXT));
    }
    lines
}

fn card_size(lines: &[Arc<Galley>], min_text_width: f32, scale: f32) -> Vec2 {
    let mut text_size = vec2(min_text_width, 0.0);
    for line in lines {
        text_size.x = text_size.x.max(line.size().x);
        text_size.y += line.size().y;
    }
    text_size + vec2(0.0, BAR_ROOM * scale) + 2.0 * CARD_PADDING * scale
}

fn paint_leader(painter: &OverlayPainter, card: Rect, target: Rect, colour: Color32) {
    let leader = leader(card, target);
    let stroke = Stroke::new(LEADER_THICKNESS * painter.scale, colour);
    let dot_radius = LEADER_DOT_RADIUS * painter.scale;
    let ends = [leader.on_card, leader.on_target];
    painter.egui.line_segment(ends, stroke);
    painter.egui.circle(
        leader.on_target,
        dot_radius,
        colour,
        Stroke::new(1.0, Color32::BLACK),
    );
}

fn paint_card(painter: &OverlayPainter, card: Card<'_>, bar_colour: Color32) {
    let Card { probe, rect, lines } = card;
    let padding = CARD_PADDING * painter.scale;
    painter.plate(rect);
    let mut y = rect.top() + padding.y;
    for line in lines {
        let size = line.size();
        painter.text(pos2(rect.center().x - size.x / 2.0, y), line);
        y += size.y;
    }

    // Where the reading is an amount, the bar's length shows how full the entity is.
    let bar_share = if probe.stores {
        (probe.amount / probe.volume).min(1.0) as f32
    } else {
        1.0
    };
    let left = rect.left() + padding.x;
    let right = left + (rect.width() - 2.0 * padding.x) * bar_share;
    let bar_y = y + BAR_ROOM / 2.0 * painter.scale;
    let stroke = Stroke::new(BAR_THICKNESS * painter.scale, bar_colour);
    painter.egui.hline(left..=right, bar_y, stroke);
}
