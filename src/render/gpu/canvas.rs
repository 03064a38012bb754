//! The quads of one picture, sorted into layers.
//!
//! Positions on a canvas are in tiles from an origin near the screen, and not from the map's.
//! An `f32` could not place a quad to the pixel a million tiles out.

use glam::Vec2;
use strum::EnumCount;

use super::pipelines::Shader;
use super::quad::{Quad, Rgba};
use crate::geometry::{Area, Tile};
use crate::render::camera::Camera;
use crate::sim::frame::View;

/// Fine detail starts to fade in at this zoom.
const NO_DETAIL_PIXELS_PER_TILE: f32 = 7.0;
const FULL_DETAIL_PIXELS_PER_TILE: f32 = 16.0;

/// The layers from the ground up, in the order that they are drawn. Within a layer, a quad that is
/// added later is on top.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumCount, strum::VariantArray)]
pub(crate) enum Layer {
    /// The grid, and scenery when it is far away.
    Ground,
    /// The flat map that stands in for entities when the view is far out.
    Overview,
    Scorch,
    /// Particles that have landed.
    Stains,
    PuddleEdges,
    Puddles,
    /// What lies flat under the entities, such as underground links.
    Floor,
    Pipes,
    /// The lines and blocks that stand for a build from afar.
    Schematic,
    BasinBacks,
    BasinLiquid,
    BasinDrops,
    BasinWalls,
    Buildings,
    ParticleShadows,
    Biters,
    /// The light of fires, on all that is below.
    Glows,
    Smoke,
    Flames,
    AirborneParticles,
    Fireballs,
    Blasts,
    /// Signs that nothing may hide, such as health bars.
    Badges,
    Ghosts,
}

impl Layer {
    /// The shader that draws every quad of this layer.
    pub fn shader(self) -> Shader {
        match self {
            Self::Ground | Self::Schematic | Self::BasinBacks | Self::BasinWalls => Shader::Flat,
            Self::Overview | Self::Ghosts => Shader::Image,
            Self::Scorch => Shader::Scorch,
            Self::Stains | Self::BasinDrops | Self::ParticleShadows | Self::AirborneParticles => {
                Shader::Particle
            }
            Self::Floor | Self::Buildings | Self::Badges => Shader::Shape,
            Self::Pipes => Shader::Pipe,
            Self::BasinLiquid => Shader::Liquid,
            Self::PuddleEdges | Self::Puddles => Shader::Puddle,
            Self::Glows => Shader::Glow,
            Self::Smoke | Self::Fireballs => Shader::Billow,
            Self::Biters => Shader::Biter,
            Self::Flames => Shader::Flame,
            Self::Blasts => Shader::Blast,
        }
    }
}

/// The texture of one quad in a layer whose shader is textured.
pub(crate) struct Image {
    /// Width and height in pixels.
    pub size: [u32; 2],
    /// In rows from the top.
    pub pixels: Vec<Rgba>,
}

/// An upright rectangle on a canvas.
#[derive(Clone, Copy)]
pub(crate) struct Bounds {
    pub centre: Vec2,
    pub half_size: Vec2,
}

impl Bounds {
    pub fn between(min: Vec2, max: Vec2) -> Self {
        Self {
            centre: (min + max) / 2.0,
            half_size: (max - min) / 2.0,
        }
    }
}

/// The part of the map that a canvas covers.
#[derive(Clone, Copy, Default)]
pub(crate) struct Viewport {
    /// Positions on the canvas are measured from the top left corner of this tile.
    pub origin: Tile,
    /// The top left corner of the screen.
    pub min: Vec2,
    /// The bottom right corner of the screen.
    pub max: Vec2,
    tiles_per_pixel: f32,
}

impl Viewport {
    pub fn new(origin: Tile, camera: &Camera, size_px: Vec2) -> Self {
        let on_canvas =
            |point_px| (camera.world_from_screen(point_px, size_px) - origin.corner()).as_vec2();
        Self {
            origin,
            min: on_canvas(Vec2::ZERO),
            max: on_canvas(size_px),
            tiles_per_pixel: camera.pixels_per_tile.recip() as f32,
        }
    }
}

/// What is to be drawn, held in ordinary memory.
#[derive(Default)]
pub(crate) struct Canvas {
    pub viewport: Viewport,
    layers: [Vec<Quad>; Layer::COUNT],
    images: Vec<Image>,
}

impl Canvas {
    /// Empties the canvas for another picture, and keeps its memory.
    pub fn reset(&mut self, viewport: Viewport) {
        self.viewport = viewport;
        for quads in &mut self.layers {
            quads.clear();
        }
        self.images.clear();
    }

    pub fn tiles_per_pixel(&self) -> f32 {
        self.viewport.tiles_per_pixel
    }

    /// How much fine detail to draw: from 0 far out, where it would only flicker, to 1 close up.
    pub fn detail(&self) -> f32 {
        let pixels_per_tile = self.tiles_per_pixel().recip();
        let fade_range = FULL_DETAIL_PIXELS_PER_TILE - NO_DETAIL_PIXELS_PER_TILE;
        ((pixels_per_tile - NO_DETAIL_PIXELS_PER_TILE) / fade_range).clamp(0.0, 1.0)
    }

    pub fn is_schematic(&self) -> bool {
        self.tiles_per_pixel() > View::SCHEMATIC_BELOW.recip()
    }

    pub fn shows_detail(&self) -> bool {
        self.detail() > 0.0
    }

    pub fn centre_of(&self, tile: Tile) -> Vec2 {
        (tile.centre() - self.viewport.origin.corner()).as_vec2()
    }

    /// Where a point is in noise that is fixed to the map. That repeats, to keep its numbers small.
    pub fn in_noise(&self, point: Vec2) -> Vec2 {
        const PERIOD_TILES: f64 = 1024.0;
        let on_map = self.viewport.origin.corner() + point.as_dvec2();
        (on_map + PERIOD_TILES / 2.0)
            .rem_euclid(glam::DVec2::splat(PERIOD_TILES))
            .as_vec2()
    }

    pub fn bounds_of(&self, area: Area) -> Bounds {
        Bounds {
            centre: (area.centre() - self.viewport.origin.corner()).as_vec2(),
            half_size: Vec2::new(area.width() as f32, area.height() as f32) / 2.0,
        }
    }

    /// Whether any of the square that reaches `radius` from `centre` is on the screen.
    pub fn is_visible(&self, centre: Vec2, radius: f32) -> bool {
        (centre + radius).cmpge(self.viewport.min).all()
            && (centre - radius).cmple(self.viewport.max).all()
    }

    /// Adds a quad, unless it is off the screen.
    pub fn add(&mut self, layer: Layer, quad: Quad) {
        // However the quad is rotated, it stays within this distance of its centre.
        let radius = quad.half_size.element_sum() + 2.0 * quad.margin;
        if self.is_visible(quad.centre, radius) {
            self.layers[layer as usize].push(quad);
        }
    }

    /// Adds a textured quad. Quads are paired with images by their order, so a lower layer must get
    /// its images before a higher one does.
    pub fn add_image(&mut self, layer: Layer, quad: Quad, image: Image) {
        self.layers[layer as usize].push(quad);
        self.images.push(image);
    }

    /// Moves the quads of `other` on top of this canvas's, layer by layer.
    pub fn append(&mut self, other: &mut Self) {
        for (quads, other_quads) in self.layers.iter_mut().zip(&mut other.layers) {
            quads.append(other_quads);
        }
    }

    pub fn layer(&self, layer: Layer) -> &[Quad] {
        &self.layers[layer as usize]
    }

    /// The images, in the order that their quads are drawn.
    pub fn images(&self) -> &[Image] {
        &self.images
    }

    pub fn quads(&self) -> impl Iterator<Item = &Quad> {
        self.layers.iter().flatten()
    }

    pub fn quads_mut(&mut self) -> impl Iterator<Item = &mut Quad> {
        self.layers.iter_mut().flatten()
    }
}
