//! All that lives on the GPU for the window. When the device is lost, this is dropped and made again.

use std::io::Write;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result};
use egui::epaint::ImageDelta;
use egui::{ClippedPrimitive, TextureId, TextureOptions, TexturesDelta};
use egui_wgpu::{RendererOptions, ScreenDescriptor};
use wgpu::{
    CurrentSurfaceTexture, FilterMode, SurfaceConfiguration, SurfaceTexture, TextureFormat,
};
use winit::event_loop::ActiveEventLoop;
use winit::window::Window;

use crate::render::{self, Gpu, Offscreen, Renderer};
use crate::scene::MAX_PANES;
use crate::sim::frame::Frame;
use crate::ui::{BACKGROUND, MapDrawing, PREVIEW_TEXTURE};
use crate::video::Compositor;

/// A pane's texture has exactly the pixels that it covers on screen.
const PANE_FILTER: FilterMode = FilterMode::Nearest;

pub(super) struct Screen {
    gpu: Gpu,
    surface: wgpu::Surface<'static>,
    config: SurfaceConfiguration,
    egui: egui_wgpu::Renderer,
    panes: Vec<PaneTexture>,
    preview: Option<Compositor>,
    lost: Arc<AtomicBool>,
}

struct PaneTexture {
    renderer: Renderer,
    target: Offscreen,
    size_px: [u32; 2],
}

impl Screen {
    pub fn new(event_loop: &ActiveEventLoop, window: &Arc<Window>) -> Result<Self> {
        let display = Box::new(event_loop.owned_display_handle());
        let descriptor = wgpu::InstanceDescriptor::new_with_display_handle_from_env(display);
        let instance = wgpu::Instance::new(descriptor);
        let surface = instance.create_surface(window.clone()).context(
            "no graphics adapter can draw to the window. Install a Vulkan or OpenGL driver (on \
             Debian or Ubuntu, `apt install mesa-vulkan-drivers`), and unset WGPU_BACKEND if it \
             is set",
        )?;
        let gpu = Gpu::for_surface(instance, &surface)?;
        let config = surface_config(&gpu, &surface, window)?;
        surface.configure(&gpu.device, &config);
        let options = RendererOptions {
            dithering: false,
            ..Default::default()
        };
        let mut egui = egui_wgpu::Renderer::new(&gpu.device, config.format, options);
        // egui numbers textures as they are registered, so the panes and then the preview take their numbers now.
        let blank = Offscreen::new(&gpu, [1, 1])?;
        for _ in 0..=MAX_PANES {
            egui.register_native_texture(&gpu.device, &blank.view, PANE_FILTER);
        }
        Ok(Self {
            lost: watch_for_loss(&gpu.device),
            egui,
            preview: None,
            gpu,
            surface,
            config,
            panes: Vec::new(),
        })
    }

    pub fn is_lost(&self) -> bool {
        self.lost.load(Ordering::Relaxed)
    }

    pub fn max_texture_side(&self) -> u32 {
        self.gpu.device.limits().max_texture_dimension_2d
    }

    /// The texture to draw this frame into, or `None` if there is none just now.
    pub fn acquire(&mut self, window: &Window) -> Option<SurfaceTexture> {
        let size = window.inner_size();
        let width = size.width.clamp(1, self.max_texture_side());
        let height = size.height.clamp(1, self.max_texture_side());
        if width != self.config.width || height != self.config.height {
            self.config.width = width;
            self.config.height = height;
            self.configure_surface();
        }
        match self.surface.get_current_texture() {
            CurrentSurfaceTexture::Success(texture)
            | CurrentSurfaceTexture::Suboptimal(texture) => {
                return Some(texture);
            }
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded => {}
            CurrentSurfaceTexture::Outdated => self.configure_surface(),
            CurrentSurfaceTexture::Lost | CurrentSurfaceTexture::Validation => {
                self.lost.store(true, Ordering::Relaxed);
            }
        }
        None
    }

    fn configure_surface(&self) {
        self.surface.configure(&self.gpu.device, &self.config);
    }

    /// Fills the textures that the interface shows in place of the map.
    pub fn draw_map(&mut self, frames: &[Frame], drawing: &MapDrawing) -> Result<()> {
        match drawing {
            MapDrawing::Panes {
                pane_px,
                camera,
                style,
            } => {
                self.preview = None;
                for (index, frame) in frames.iter().enumerate() {
                    self.prepare_pane(index, pane_px.to_array().map(|side| side as u32))?;
                    let pane = &mut self.panes[index];
                    pane.renderer.draw(
                        &self.gpu,
                        frame,
                        camera,
                        style,
                        &pane.target.view,
                        *pane_px,
                    );
                }
            }
            MapDrawing::Preview { clip, shot } => {
                let mut compositor = match self
                    .preview
                    .take()
                    .filter(|compositor| compositor.can_draw(clip))
                {
                    Some(compositor) => compositor,
                    None => {
                        let compositor = Compositor::new(&self.gpu, clip)?;
                        self.egui.update_egui_texture_from_wgpu_texture(
                            &self.gpu.device,
                            &compositor.picture.view,
                            FilterMode::Linear,
                            PREVIEW_TEXTURE,
                        );
                        compositor
                    }
                };
                compositor.draw(&self.gpu, clip, shot);
                self.preview = Some(compositor);
            }
            MapDrawing::Unchanged => {}
        }
        Ok(())
    }

    /// Makes a pane's texture if it has none, or has one of another size.
    fn prepare_pane(&mut self, index: usize, size_px: [u32; 2]) -> Result<()> {
        if self
            .panes
            .get(index)
            .is_some_and(|pane| pane.size_px == size_px)
        {
            return Ok(());
        }
        let target = Offscreen::new(&self.gpu, size_px)?;
        self.egui.update_egui_texture_from_wgpu_texture(
            &self.gpu.device,
            &target.view,
            PANE_FILTER,
            TextureId::User(index as u64),
        );
        match self.panes.get_mut(index) {
            Some(pane) => {
                pane.target = target;
                pane.size_px = size_px;
            }
            None => self.panes.push(PaneTexture {
                renderer: Renderer::new(&self.gpu),
                target,
                size_px,
            }),
        }
        Ok(())
    }

    /// Applies egui's changes to its own textures. They must be drained, or egui panics.
    pub fn update_textures(&mut self, delta: &mut TexturesDelta) {
        let Gpu { device, queue, .. } = &self.gpu;
        for (id, changes) in delta.set.drain() {
            for change in &changes {
                self.egui.update_texture(device, queue, id, change);
            }
        }
        for id in delta.free.drain() {
            self.egui.free_texture(&id);
        }
    }

    /// A new device has none of the glyphs that egui has already sent.
    pub fn restore_fonts(&mut self, ctx: &egui::Context) {
        let Gpu { device, queue, .. } = &self.gpu;
        let atlas = ImageDelta::full(ctx.fonts(|fonts| fonts.image()), TextureOptions::LINEAR);
        self.egui
            .update_texture(device, queue, TextureId::default(), &atlas);
    }

    /// Draws the interface, with the panes in it, and puts it on screen.
    pub fn present(
        &mut self,
        target: SurfaceTexture,
        meshes: &[ClippedPrimitive],
        pixels_per_point: f32,
    ) {
        let Gpu { device, queue, .. } = &self.gpu;
        let screen = ScreenDescriptor {
            size_in_pixels: [self.config.width, self.config.height],
            pixels_per_point,
        };
        let mut encoder = device.create_command_encoder(&Default::default());
        let uploads = self
            .egui
            .update_buffers(device, queue, &mut encoder, meshes, &screen);
        let view = target.texture.create_view(&Default::default());
        let [r, g, b, a] = BACKGROUND.to_normalized_gamma_f32().map(f64::from);
        let pass = render::begin_pass(
            &mut encoder,
            &view,
            wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a }),
        );
        self.egui
            .render(&mut pass.forget_lifetime(), meshes, &screen);
        queue.submit(uploads.into_iter().chain([encoder.finish()]));
        queue.present(target);
    }
}

fn surface_config(
    gpu: &Gpu,
    surface: &wgpu::Surface<'_>,
    window: &Window,
) -> Result<SurfaceConfiguration> {
    let size = window.inner_size();
    let mut config = surface
        .get_default_config(&gpu.adapter, size.width.max(1), size.height.max(1))
        .context("the graphics adapter cannot draw to this window")?;
    // egui blends in gamma space, so it wants a format that is not sRGB.
    let suits_egui = |format: &TextureFormat| {
        matches!(
            format,
            TextureFormat::Rgba8Unorm | TextureFormat::Bgra8Unorm
        )
    };
    let formats = surface.get_capabilities(&gpu.adapter).formats;
    if let Some(format) = formats.into_iter().find(suits_egui) {
        config.format = format;
    }
    config.present_mode = wgpu::PresentMode::AutoVsync;
    Ok(config)
}

/// Returns a flag that is set when the device is lost or fails. By default wgpu would panic on a
/// failure, which would cost the user the scene.
fn watch_for_loss(device: &wgpu::Device) -> Arc<AtomicBool> {
    let lost = Arc::new(AtomicBool::new(false));
    let on_loss = lost.clone();
    device.set_device_lost_callback(move |_, _| on_loss.store(true, Ordering::Relaxed));
    let on_error = lost.clone();
    device.on_uncaptured_error(Arc::new(move |error| {
        _ = writeln!(std::io::stderr(), "warning: {error}");
        on_error.store(true, Ordering::Relaxed);
    }));
    lost
}
