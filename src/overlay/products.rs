//! Alt mode: what each machine makes and each tank holds, by icon and in words.
//!
//! Close up each has its own label. From afar, all that make the same share one.

use std::collections::BTreeMap;
use std::sync::Arc;

use egui::{Align2, Galley, Pos2, Rect, Vec2, vec2};

use super::colours::{PLATE, TEXT};
use super::labels::visible_entities;
use super::painter::OverlayPainter;
use super::product_icons::{paint_fluid, paint_recipe};
use crate::catalogue::{FluidId, Look, Recipe};
use crate::numbers;
use crate::render::palette::Palette;
use crate::sim::frame::{EntityView, Frame};

const FONT_SIZE: f32 = 11.0;
/// From these many points a tile, each entity has its own icon, and its own words.
const MIN_POINTS_PER_TILE_FOR_ICONS: f32 = 8.0;
const MIN_POINTS_PER_TILE_FOR_WORDS: f32 = 20.0;
const MAX_ICON_RADIUS: f32 = 17.0;
/// More than these would hide the map and slow the frame.
const MAX_ICONS: usize = 500;
const MAX_GROUPS: usize = 16;

#[derive(Clone, Copy)]
enum Subject {
    Makes(&'static Recipe),
    Holds(FluidId),
}

impl Subject {
    fn of(entity: &EntityView) -> Option<Self> {
        let holds =
            matches!(entity.look, Look::Tank | Look::Wagon) && entity.fluid != FluidId::NONE;
        entity
            .recipe
            .map(Self::Makes)
            .or(holds.then_some(Self::Holds(entity.fluid)))
    }

    /// Equal for equal subjects.
    fn key(self) -> (&'static str, usize) {
        match self {
            Self::Makes(recipe) => (&recipe.name, 0),
            Self::Holds(fluid) => ("", fluid.index()),
        }
    }
}

struct Labeller<'a> {
    painter: &'a OverlayPainter,
    frame: &'a Frame,
    palette: &'a Palette,
}

/// Adds the labels of groups to `obstacles`.
pub(super) fn paint(
    painter: &OverlayPainter,
    frame: &Frame,
    palette: &Palette,
    obstacles: &mut Vec<Rect>,
) {
    let labeller = Labeller {
        painter,
        frame,
        palette,
    };
    let subjects = Vec::from_iter(
        visible_entities(painter, frame, |entity| Subject::of(entity).is_some())
            .filter_map(|(entity, rect)| Some((Subject::of(entity)?, entity, rect))),
    );
    let tile_size = painter.points_per_tile() / painter.scale;
    let has_words = tile_size >= MIN_POINTS_PER_TILE_FOR_WORDS;
    if tile_size >= MIN_POINTS_PER_TILE_FOR_ICONS {
        // A boiler or a turbine can do only one thing, and from near by its looks say so.
        let has_choice = |(_, entity, _): &&(Subject, &EntityView, Rect)| {
            !matches!(entity.look, Look::Boiler | Look::Generator)
        };
        for &(subject, entity, rect) in subjects.iter().filter(has_choice).take(MAX_ICONS) {
            labeller.paint_one(subject, entity, rect, has_words);
        }
    }
    if has_words {
        return;
    }
    let mut groups: BTreeMap<_, (Subject, Vec<Rect>)> = BTreeMap::new();
    for (subject, _, rect) in subjects {
        groups
            .entry(subject.key())
            .or_insert((subject, Vec::new()))
            .1
            .push(rect);
    }
    let mut groups = Vec::from_iter(groups.into_values());
    groups.sort_by_key(|(_, members)| std::cmp::Reverse(members.len()));
    for (subject, members) in groups.into_iter().take(MAX_GROUPS) {
        obstacles.extend(labeller.paint_group(subject, members, obstacles));
    }
}

impl Labeller<'_> {
    fn paint_icon(&self, subject: Subject, centre: Pos2, side: f32) {
        let rect = Rect::from_center_size(centre, Vec2::splat(side));
        let colour_of = |fluid| self.palette.fluid(self.frame.known_fluids.colour(fluid));
        match subject {
            Subject::Makes(recipe) => {
                paint_recipe(&self.painter.egui, rect, recipe, colour_of, PLATE)
            }
            Subject::Holds(fluid) => paint_fluid(&self.painter.egui, rect, colour_of(fluid)),
        }
    }

    fn paint_one(&self, subject: Subject, entity: &EntityView, rect: Rect, has_words: bool) {
        let painter = self.painter;
        let radius = (rect.size().min_elem() * 0.21)
            .clamp(7.0 * painter.scale, MAX_ICON_RADIUS * painter.scale);
        let words = match subject {
            _ if !has_words => None,
            Subject::Makes(recipe) => Some(painter.layout_centred(
                &recipe.product_title(),
                FONT_SIZE,
                TEXT,
                rect.width() - 4.0,
            )),
            // A tank's words are at its top, where they leave its level in sight.
            Subject::Holds(fluid) => {
                let name = self.frame.known_fluids.label(fluid);
                let label = format!("{name} {}", numbers::amount(entity.amount.into()));
                let words = painter.layout(&label, FONT_SIZE, TEXT);
                let plate =
                    Align2::CENTER_TOP.anchor_size(rect.center_top(), self.pill_size(&words));
                return self.paint_pill(subject, plate, words);
            }
        };
        let words_height = words.as_ref().map_or(0.0, |words| words.size().y);
        // In a small machine the icon moves up to leave room for the words.
        let lift = (radius + words_height + painter.points_per_tile() * 0.8 - rect.height() / 2.0)
            .clamp(0.0, words_height / 2.0);
        let centre = rect.center() - vec2(0.0, lift);
        if let Some(words) = words {
            let top = centre + vec2(0.0, radius - 1.0);
            let plate = Align2::CENTER_TOP.anchor_size(top, words.size() + vec2(6.0, 1.0));
            painter.egui.rect_filled(plate, 3.0, PLATE);
            painter.text(top, words);
        }
        painter.egui.circle_filled(centre, radius, PLATE);
        self.paint_icon(subject, centre, radius * 1.45);
    }

    /// Labels the member nearest the middle of the group that has room, and returns the room that it took.
    fn paint_group(
        &self,
        subject: Subject,
        mut members: Vec<Rect>,
        obstacles: &[Rect],
    ) -> Option<Rect> {
        const MAX_TRIED: usize = 40;
        let painter = self.painter;
        let name = match subject {
            Subject::Makes(recipe) => recipe.product_title(),
            Subject::Holds(fluid) => format!("tank of {}", self.frame.known_fluids.label(fluid)),
        };
        let label = if members.len() > 1 {
            format!("{} × {name}", numbers::count(members.len() as u64))
        } else {
            name
        };
        let words = painter.layout(&label, FONT_SIZE, TEXT);
        let size = self.pill_size(&words);
        let middle = (members
            .iter()
            .fold(Vec2::ZERO, |sum, rect| sum + rect.center().to_vec2())
            / members.len() as f32)
            .to_pos2();
        members.sort_by(|a, b| {
            a.center()
                .distance_sq(middle)
                .total_cmp(&b.center().distance_sq(middle))
        });
        let mut places = members
            .iter()
            .take(MAX_TRIED)
            .map(|member| Align2::CENTER_TOP.anchor_size(member.center_bottom(), size));
        let plate = places.find(|plate| {
            painter.rect.contains_rect(*plate)
                && !obstacles.iter().any(|other| other.intersects(*plate))
        })?;
        self.paint_pill(subject, plate, words);
        Some(plate)
    }

    /// A pill is an icon and one line of words on a plate.
    fn pill_size(&self, words: &Galley) -> Vec2 {
        let height = words.size().y + 4.0 * self.painter.scale;
        vec2(words.size().x + height + 6.0 * self.painter.scale, height)
    }

    fn paint_pill(&self, subject: Subject, plate: Rect, words: Arc<Galley>) {
        let height = plate.height();
        self.painter.plate(plate);
        self.paint_icon(
            subject,
            plate.left_center() + vec2(height * 0.6, 0.0),
            height * 0.72,
        );
        self.painter.text(
            plate.min + vec2(height * 1.1, 2.0 * self.painter.scale),
            words,
        );
    }
}
