//! The text and signs over the map, and the plot beside it, for the window and for video alike.
//!
//! Lengths are in egui's points. An *obstacle* is the rectangle of something already painted, which later text avoids.

pub(crate) mod chart;
mod colours;
pub(crate) mod fonts;
pub(crate) mod icon;
mod labels;
mod legend;
mod options;
mod painter;
mod panes;
pub(crate) mod plot;
mod probe_colours;
mod probes;
pub(crate) mod product_icons;
mod production;
mod products;
mod signs;
#[cfg(test)]
mod tests;

pub(crate) use colours::to_color32;
use colours::{DIM_TEXT, PLATE_EDGE, TEXT};
use egui::{Align2, Painter, Rect, Stroke, StrokeKind, pos2, vec2};
pub(crate) use options::OverlayOptions;
use painter::OverlayPainter;
pub(crate) use panes::{Pane, is_better_stacked, pane_rects};
pub(crate) use probe_colours::ProbeColours;
use probes::CardPlaces;

use crate::catalogue::TICKS_PER_S;
use crate::numbers;
use crate::phrases::shortened;
use crate::render::Camera;
use crate::render::palette::Palette;
use crate::sim::frame::{Frame, Shading};
use crate::storyboard::{Part, Storyboard};

/// The font size of titles and captions.
const HEADING_FONT_SIZE: f32 = 19.0;
const MAX_TITLE_CHARS: usize = 64;
const TICK_FONT_SIZE: f32 = 13.0;
/// A caption wraps at this share of the picture's width.
const CAPTION_WIDTH_SHARE: f32 = 0.86;

/// What the overlay remembers from one picture to the next, so that a probe keeps its colour and its card its place.
#[derive(Clone, Default)]
pub(crate) struct Overlay {
    pub colours: ProbeColours,
    cards: CardPlaces,
}

/// What one picture shows.
pub(crate) struct Picture<'a> {
    pub panes: &'a [Pane<'a>],
    pub camera: &'a Camera,
    pub options: &'a OverlayOptions,
    pub storyboard: &'a Storyboard,
    /// No text is put outside this.
    pub text_rect: Rect,
    /// A band that is kept for the caption. Without one it stands at the foot of the map.
    pub caption_rect: Option<Rect>,
    /// What others have put over the map, such as toasts.
    pub obstacles: &'a [Rect],
}

impl Overlay {
    pub fn with_colours(colours: ProbeColours) -> Self {
        Self {
            colours,
            ..Self::default()
        }
    }

    /// Paints over each pane, and once over them all what they share: the legend, tick and caption.
    pub fn paint(&mut self, painter: &Painter, picture: &Picture<'_>) {
        let Picture { panes, options, .. } = *picture;
        let Some(first) = panes.first() else { return };
        for pane in panes {
            self.colours.add_new(pane.frame, options.colour_blind);
        }
        let painter_for = |rect| {
            OverlayPainter::new(
                painter,
                rect,
                picture.text_rect,
                picture.camera,
                options.scale,
            )
        };
        let shared = painter_for(
            panes
                .iter()
                .fold(first.rect, |whole, pane| whole.union(pane.rect)),
        );
        // What the panes share is painted last, to be on top, but they must know where it will be.
        let shared_obstacles = paint_shared(&shared.faded(0.0), picture);
        for (index, pane) in panes.iter().enumerate() {
            let mut obstacles = obstacles_in(pane, panes, &shared_obstacles);
            obstacles.extend(picture.obstacles);
            self.paint_pane(&painter_for(pane.rect), picture, index, obstacles);
        }
        paint_shared(&shared, picture);
        if let (Some(band), Some((text, opacity))) = (picture.caption_rect, caption_of(picture)) {
            let painter = painter_for(band).faded(opacity);
            let room = painter.text_rect;
            painter.text_on_plate(
                room.center(),
                Align2::CENTER_CENTER,
                painter.layout_centred(
                    text,
                    HEADING_FONT_SIZE,
                    TEXT,
                    room.width() * CAPTION_WIDTH_SHARE,
                ),
            );
        }
    }

    fn paint_pane(
        &mut self,
        painter: &OverlayPainter,
        picture: &Picture<'_>,
        index: usize,
        mut obstacles: Vec<Rect>,
    ) {
        let Pane { frame, title, .. } = picture.panes[index];
        let options = picture.options;
        if picture.panes.len() > 1 {
            painter.egui.rect_stroke(
                painter.rect,
                0.0,
                Stroke::new(1.0, PLATE_EDGE),
                StrokeKind::Inside,
            );
        }
        if options.shows(Part::Chunks) {
            labels::paint_particle_chunks(painter, frame);
        }
        if options.shows(Part::Notes) {
            obstacles.extend(labels::paint_notes(painter, frame));
        }
        let heading = paint_heading(&painter.faded(0.0), picture, frame, title);
        obstacles.extend(heading);
        if frame.view.shading == Shading::Order {
            labels::paint_build_order(painter, frame);
        } else if options.shows(Part::Labels) {
            products::paint(
                painter,
                frame,
                &Palette::new(frame, options.colour_blind),
                &mut obstacles,
            );
        }
        if options.shows(Part::Alerts) {
            labels::paint_caveat_marks(painter, frame);
            labels::paint_alerts(painter, frame, &obstacles);
        }
        if options.shows(Part::Signs) {
            for (sign, text, opacity) in picture.storyboard.signs_at(frame.time()) {
                obstacles.extend(signs::paint(painter, sign, text, options.fade(opacity)));
            }
        }
        paint_heading(painter, picture, frame, title);
        if options.shows(Part::Probes) {
            probes::paint(
                painter,
                frame,
                options,
                &self.colours,
                self.cards.of_pane(index),
                obstacles,
            );
        }
    }
}

/// Returns the room that they take.
fn paint_shared(painter: &OverlayPainter, picture: &Picture<'_>) -> Vec<Rect> {
    let options = picture.options;
    let frame = picture.panes[0].frame;
    let legend = options
        .shows(Part::Legend)
        .then(|| legend::paint(painter, frame, options.colour_blind))
        .flatten();
    let tick = options
        .shows(Part::Tick)
        .then(|| paint_tick(painter, frame.tick));
    let caption = caption_of(picture)
        .filter(|_| picture.caption_rect.is_none())
        .map(|(text, opacity)| paint_caption(&painter.faded(opacity), text, legend));
    [legend, tick, caption].into_iter().flatten().collect()
}

/// The caption that is to be painted, with its opacity.
fn caption_of<'a>(picture: &Picture<'a>) -> Option<(&'a str, f32)> {
    let frame = picture.panes[0].frame;
    let carried_over = frame.caption.as_deref().map(|text| (text, 1.0));
    let (text, opacity) = picture
        .storyboard
        .caption_at(frame.time())
        .or(carried_over)?;
    (picture.options.shows(Part::Caption) && opacity > 0.0 && !text.is_empty())
        .then(|| (text, picture.options.fade(opacity)))
}

/// Repeats in `pane` what is in the way in any pane, so that a probe has one place in all of them.
fn obstacles_in(pane: &Pane<'_>, panes: &[Pane<'_>], shared_obstacles: &[Rect]) -> Vec<Rect> {
    let shifts = panes.iter().map(|other| pane.rect.min - other.rect.min);
    shifts
        .flat_map(|shift| {
            shared_obstacles
                .iter()
                .map(move |rect| rect.translate(shift))
        })
        .collect()
}

/// Paints a pane's title at its top left with its production below, and returns the room that they take.
fn paint_heading(
    painter: &OverlayPainter,
    picture: &Picture<'_>,
    frame: &Frame,
    title: &str,
) -> Vec<Rect> {
    /// The tick is at the other end of the row.
    const ROOM_FOR_TICK: f32 = 150.0;
    let options = picture.options;
    let mut corner = painter.inner_rect().left_top();
    let mut rects = Vec::new();
    if options.shows(Part::Titles) && !title.is_empty() {
        let reserved = if options.shows(Part::Tick) {
            ROOM_FOR_TICK * painter.scale
        } else {
            0.0
        };
        let wrap_width = painter.inner_rect().width() - reserved - 2.0 * painter.margin();
        let text = painter.layout_wrapped(
            &shortened(title, MAX_TITLE_CHARS),
            HEADING_FONT_SIZE,
            TEXT,
            wrap_width,
        );
        let plate = painter.text_on_plate(corner, Align2::LEFT_TOP, text);
        corner = plate.left_bottom() + vec2(0.0, painter.margin() / 2.0);
        rects.push(plate);
    }
    if options.shows(Part::Production) {
        rects.extend(production::paint(painter, frame, corner));
    }
    rects
}

/// Paints the tick and the time at the top right.
fn paint_tick(painter: &OverlayPainter, tick: u64) -> Rect {
    let seconds = tick as f64 / TICKS_PER_S;
    let label = format!("tick {} · {seconds:.1} s", numbers::count(tick));
    let text = painter.layout(&label, TICK_FONT_SIZE, DIM_TEXT);
    painter.text_on_plate(painter.inner_rect().right_top(), Align2::RIGHT_TOP, text)
}

/// Paints a caption at the bottom centre, or above the legend if the two would meet.
fn paint_caption(painter: &OverlayPainter, caption: &str, legend: Option<Rect>) -> Rect {
    let margin = painter.margin();
    let room = painter.text_rect;
    let text = painter.layout_centred(
        caption,
        HEADING_FONT_SIZE,
        TEXT,
        room.width() * CAPTION_WIDTH_SHARE,
    );
    let left = room.center().x - text.size().x / 2.0;
    let bottom = match legend {
        Some(legend) if legend.right() + 2.0 * margin > left => legend.top(),
        _ => room.bottom(),
    };
    painter.text_on_plate(
        pos2(room.center().x, bottom - margin),
        Align2::CENTER_BOTTOM,
        text,
    )
}
