//! Draws the pictures of one pane: fills a canvas from each frame, and has the device draw it.

use glam::Vec2;

use super::art::animation::Animation;
use super::art::{self, ghosts};
use super::camera::Camera;
use super::gpu::canvas::{Canvas, Layer, Viewport};
use super::gpu::device::{Gpu, begin_pass};
use super::gpu::pipelines::CameraUniform;
use super::gpu::resources::{CanvasResources, ReusedTexture};
use super::palette::{GROUND, Palette};
use super::style::Style;
use crate::sim::frame::Frame;

/// Draws one pane. It remembers where the moving parts stand, so each pane needs a renderer.
pub(crate) struct Renderer {
    animation: Animation,
    map: Canvas,
    ghosts: Canvas,
    /// The ghosts are drawn solid into this texture, which is then faded onto the map as a whole.
    /// Faded one by one, their parts would show through each other.
    ghost_texture: ReusedTexture,
    resources: CanvasResources,
}

impl Renderer {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            animation: Animation::default(),
            map: Canvas::default(),
            ghosts: Canvas::default(),
            ghost_texture: ReusedTexture::default(),
            resources: CanvasResources::new(gpu),
        }
    }

    /// Fills all of `target`, a texture of [`FORMAT`](super::FORMAT) and `size_px`, and submits
    /// the work to the device.
    pub fn draw(
        &mut self,
        gpu: &Gpu,
        frame: &Frame,
        camera: &Camera,
        style: &Style,
        target: &wgpu::TextureView,
        size_px: Vec2,
    ) {
        let size_px = size_px.round().max(Vec2::ONE);
        let mut textures = self.prepare(gpu, frame, camera, style, size_px);
        let mut encoder = gpu.device.create_command_encoder(&Default::default());

        if let Some(quad) = ghosts::composite_quad(&self.ghosts) {
            let size = [size_px.x as u32, size_px.y as u32];
            let usage = wgpu::TextureUsages::RENDER_ATTACHMENT;
            let texture = self.ghost_texture.get(gpu, size, usage);
            let view = texture.create_view(&Default::default());
            let mut pass = clearing_pass(&mut encoder, &view, wgpu::Color::TRANSPARENT);
            self.resources.draw(gpu, &mut pass, &self.ghosts, &[]);
            self.map.add(Layer::Ghosts, quad);
            textures.push(view);
        }

        let mut pass = clearing_pass(&mut encoder, target, GROUND_COLOUR);
        self.resources.draw(gpu, &mut pass, &self.map, &textures);
        drop(pass);
        gpu.queue.submit([encoder.finish()]);
    }

    /// Draws into the viewport of a pass that has been cleared to [`GROUND_COLOUR`]. It draws no ghosts.
    pub fn draw_in_pass(
        &mut self,
        gpu: &Gpu,
        pass: &mut wgpu::RenderPass<'_>,
        frame: &Frame,
        camera: &Camera,
        style: &Style,
        size_px: Vec2,
    ) {
        let textures = self.prepare(gpu, frame, camera, style, size_px);
        self.resources.draw(gpu, pass, &self.map, &textures);
    }

    /// Fills the canvases and sets the camera. Returns the textures of the map's images.
    fn prepare(
        &mut self,
        gpu: &Gpu,
        frame: &Frame,
        camera: &Camera,
        style: &Style,
        size_px: Vec2,
    ) -> Vec<wgpu::TextureView> {
        let camera = if style.is_camera_moving {
            *camera
        } else {
            camera.aligned_to_pixels(size_px)
        };
        self.fill_canvases(frame, &camera, style, size_px);
        let uniform = CameraUniform {
            size_px,
            origin_px: camera.screen_from_world(self.map.viewport.origin.corner(), size_px),
            pixels_per_tile: camera.pixels_per_tile as f32,
            tiles_per_pixel: self.map.tiles_per_pixel(),
            detail: self.map.detail(),
            padding: 0.0,
        };
        self.resources.begin_picture(gpu, &uniform);
        self.resources.upload_images(gpu, &self.map)
    }

    fn fill_canvases(&mut self, frame: &Frame, camera: &Camera, style: &Style, size_px: Vec2) {
        let viewport = Viewport::new(frame.view.area.min, camera, size_px);
        let palette = Palette::new(frame, style.colour_blind);
        self.animation.advance(frame.time());

        self.map.reset(viewport);
        art::draw_frame(&mut self.map, frame, style, &palette, &mut self.animation);
        self.ghosts.reset(viewport);
        ghosts::draw(&mut self.ghosts, &style.ghosts, &palette);
    }
}

fn clearing_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    target: &wgpu::TextureView,
    colour: wgpu::Color,
) -> wgpu::RenderPass<'a> {
    begin_pass(encoder, target, wgpu::LoadOp::Clear(colour))
}

pub(crate) const GROUND_COLOUR: wgpu::Color = wgpu::Color {
    r: GROUND[0] as f64 / 255.0,
    g: GROUND[1] as f64 / 255.0,
    b: GROUND[2] as f64 / 255.0,
    a: 1.0,
};
