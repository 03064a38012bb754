//! The icons of what machines make. Items that are alike share a shape, and differ in colour.

use egui::{Color32, Painter, Rect, Vec2, vec2};

use super::colours::to_color32;
use super::icon::Form::{Disc, Fill, Line, Slab};
use super::icon::Ink::{Accent, Hole, Main};
use super::icon::{self, Icon};
use crate::catalogue::{FluidId, Recipe, Rgb};
use crate::render::palette::{AMBER, WHITE, mix};

const DROP: Icon = &[
    (Main, Disc([12.0, 15.0], 7.5)),
    (Main, Fill(&[[12.0, 1.0], [18.4, 11.1], [5.6, 11.1]])),
    (Accent, Disc([9.2, 15.4], 1.7)),
];
const BOLT: Icon = &[
    (Main, Fill(&[[15.0, 1.0], [12.6, 13.6], [4.5, 13.6]])),
    (Main, Fill(&[[11.4, 10.0], [19.5, 10.0], [9.0, 23.0]])),
];
const BAR: Icon = &[
    (
        Main,
        Fill(&[[7.0, 6.0], [23.0, 6.0], [17.0, 15.0], [1.0, 15.0]]),
    ),
    (Accent, Slab([1.0, 15.5, 17.0, 19.0], 0.5)),
];
const LUMPS: Icon = &[
    (Main, Disc([7.0, 16.0], 5.5)),
    (Main, Disc([17.0, 16.5], 5.0)),
    (Hole, Disc([12.0, 9.0], 6.5)),
    (Accent, Disc([12.0, 9.0], 5.5)),
];
const BLOCK: Icon = &[
    (
        Accent,
        Fill(&[[12.0, 2.0], [21.0, 6.5], [12.0, 11.0], [3.0, 6.5]]),
    ),
    (
        Main,
        Fill(&[[3.0, 7.7], [11.5, 12.0], [11.5, 22.0], [3.0, 17.5]]),
    ),
    (
        Main,
        Fill(&[[12.5, 12.0], [21.0, 7.7], [21.0, 17.5], [12.5, 22.0]]),
    ),
];
const CANISTER: Icon = &[
    (Main, Slab([6.0, 6.0, 18.0, 22.0], 3.0)),
    (Accent, Slab([9.5, 2.0, 14.5, 6.0], 1.0)),
    (Hole, Fill(&[[12.0, 9.5], [15.0, 17.5], [9.0, 17.5]])),
];
const BARREL: Icon = &[
    (Main, Slab([5.0, 2.0, 19.0, 22.0], 3.0)),
    (Hole, Slab([5.0, 7.5, 19.0, 9.0], 0.0)),
    (Hole, Slab([5.0, 15.0, 19.0, 16.5], 0.0)),
];
const BATTERY: Icon = &[
    (Main, Slab([6.0, 5.0, 18.0, 22.0], 2.0)),
    (Accent, Slab([9.5, 2.0, 14.5, 5.0], 1.0)),
    (Hole, Slab([8.5, 12.0, 15.5, 14.0], 0.0)),
    (Hole, Slab([11.0, 9.5, 13.0, 16.5], 0.0)),
];
const CHIP: Icon = &[
    (Accent, Slab([1.5, 8.0, 22.5, 10.0], 0.0)),
    (Accent, Slab([1.5, 14.0, 22.5, 16.0], 0.0)),
    (Accent, Slab([8.0, 1.5, 10.0, 22.5], 0.0)),
    (Accent, Slab([14.0, 1.5, 16.0, 22.5], 0.0)),
    (Main, Slab([4.5, 4.5, 19.5, 19.5], 2.0)),
    (Hole, Slab([9.0, 9.0, 15.0, 15.0], 1.0)),
];
const FLASK: Icon = &[
    (Accent, Slab([9.5, 2.0, 14.5, 11.0], 1.0)),
    (Main, Disc([12.0, 15.0], 7.5)),
];
const STICKS: Icon = &[
    (Main, Slab([3.5, 7.0, 8.5, 22.0], 2.0)),
    (Main, Slab([9.5, 7.0, 14.5, 22.0], 2.0)),
    (Main, Slab([15.5, 7.0, 20.5, 22.0], 2.0)),
    (Hole, Slab([3.0, 13.0, 21.0, 15.0], 0.0)),
    (Accent, Line(&[[12.0, 7.0], [12.5, 3.5], [16.0, 2.0]], 1.5)),
];
const TILES: Icon = &[
    (Main, Slab([3.0, 3.0, 11.3, 11.3], 1.0)),
    (Accent, Slab([12.7, 3.0, 21.0, 11.3], 1.0)),
    (Accent, Slab([3.0, 12.7, 11.3, 21.0], 1.0)),
    (Main, Slab([12.7, 12.7, 21.0, 21.0], 1.0)),
];
const GEAR: Icon = &[
    (Main, Line(&[[12.0, 1.5], [12.0, 22.5]], 4.5)),
    (Main, Line(&[[2.9, 6.75], [21.1, 17.25]], 4.5)),
    (Main, Line(&[[2.9, 17.25], [21.1, 6.75]], 4.5)),
    (Main, Disc([12.0, 12.0], 7.5)),
    (Hole, Disc([12.0, 12.0], 3.2)),
];
const BELT: Icon = &[
    (Main, Slab([2.0, 5.0, 22.0, 19.0], 2.0)),
    (Hole, Line(&[[6.0, 8.0], [10.0, 12.0], [6.0, 16.0]], 2.2)),
    (Hole, Line(&[[13.0, 8.0], [17.0, 12.0], [13.0, 16.0]], 2.2)),
];

const GREY: Rgb = [168, 176, 188];
const COPPER: Rgb = [222, 132, 84];

/// An item takes the first row whose word is in its name, and is a plain block if there is none.
const ITEMS: [(&str, Icon, Rgb); 30] = [
    ("barrel", BARREL, GREY),
    ("science", FLASK, [236, 110, 170]),
    ("plastic", BAR, WHITE),
    ("sulfur", LUMPS, [232, 214, 60]),
    ("solid-fuel", BLOCK, [140, 146, 150]),
    ("rocket-fuel", CANISTER, [244, 166, 48]),
    ("ammo", CANISTER, [224, 84, 60]),
    ("explosives", STICKS, [226, 66, 60]),
    ("battery", BATTERY, [214, 120, 96]),
    ("capacitor", BATTERY, [226, 150, 206]),
    ("cell", BATTERY, [150, 226, 255]),
    ("processing", CHIP, [96, 132, 246]),
    ("processor", CHIP, [190, 150, 246]),
    ("express", BELT, [84, 176, 255]),
    ("turbo", BELT, [160, 214, 84]),
    ("copper", BAR, COPPER),
    ("holmium", BAR, [226, 150, 206]),
    ("tungsten", BAR, [140, 116, 190]),
    ("plate", BAR, GREY),
    ("gear", GEAR, GREY),
    ("engine", GEAR, [214, 104, 96]),
    ("concrete", TILES, GREY),
    ("foundation", TILES, GREY),
    ("soil", TILES, [138, 160, 84]),
    ("ice", LUMPS, [176, 222, 250]),
    ("uranium", LUMPS, [120, 230, 90]),
    ("lithium", LUMPS, WHITE),
    ("stone", LUMPS, [190, 164, 118]),
    ("coal", LUMPS, [110, 114, 122]),
    ("carbon", LUMPS, [110, 114, 122]),
];

fn paint_shape(painter: &Painter, shape: Icon, rect: Rect, colour: Rgb, behind: Color32) {
    icon::paint(
        painter,
        shape,
        rect,
        [
            to_color32(colour),
            to_color32(mix(colour, WHITE, 0.45)),
            behind,
        ],
    );
}

pub(crate) fn paint_fluid(painter: &Painter, rect: Rect, colour: Rgb) {
    paint_shape(painter, DROP, rect, colour, Color32::TRANSPARENT);
}

/// Paints the first item that a recipe makes, or else a drop for each fluid, or else a bolt.
pub(crate) fn paint_recipe(
    painter: &Painter,
    rect: Rect,
    recipe: &Recipe,
    colour_of: impl Fn(FluidId) -> Rgb,
    behind: Color32,
) {
    let is_for_item = recipe.outputs.is_empty()
        || recipe
            .items
            .iter()
            .any(|product| recipe.name.contains(&product.item) && !recipe.empties_barrels());
    if let Some(product) = recipe.items.first().filter(|_| is_for_item) {
        let row = ITEMS.iter().find(|(word, ..)| product.item.contains(word));
        let (shape, colour) = row.map_or((BLOCK, [196, 164, 116]), |&(_, shape, colour)| {
            (shape, colour)
        });
        return paint_shape(painter, shape, rect, colour, behind);
    }
    let (places, size): (&[Vec2], f32) = match recipe.outputs.len() {
        0 => return paint_shape(painter, BOLT, rect, AMBER, behind),
        1 => (&[Vec2::ZERO], 1.0),
        2 => (&const { [vec2(-0.24, 0.0), vec2(0.24, 0.0)] }, 0.7),
        _ => (
            &const { [vec2(-0.27, 0.17), vec2(0.27, 0.17), vec2(0.0, -0.22)] },
            0.6,
        ),
    };
    for (output, &place) in recipe.outputs.iter().zip(places) {
        paint_fluid(
            painter,
            Rect::from_center_size(rect.center() + place * rect.width(), rect.size() * size),
            colour_of(output.fluid),
        );
    }
}
