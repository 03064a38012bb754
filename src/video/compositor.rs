//! Puts a clip's panes, overlay and plot together into one picture, for a recording and for its preview alike.
//!
//! The overlay and the plot are the same egui code as in the window, run here with no input.

use egui::epaint::ClippedShape;
use egui::{Color32, RawInput, Rect, TexturesDelta, Ui, UiBuilder, vec2};

use super::clip::Clip;
use super::layout::Layout;
use crate::overlay::fonts::{self, MissingLetters};
use crate::overlay::plot::{ProbePlot, TimeUnit};
use crate::overlay::{Overlay, Pane, Picture};
use crate::render::{self, Gpu, Offscreen, Renderer, Style};
use crate::sim::frame::{Frame, Quantity};
use crate::storyboard::Part;
use crate::traces::Trace;

const PLOT_PADDING_POINTS: egui::Vec2 = vec2(12.0, 6.0);
/// The colour behind the plot and between the panes.
const BACKGROUND: Color32 = Color32::from_rgb(12, 14, 18);
const PLOT_TEXT: Color32 = Color32::from_gray(215);

/// What a picture is made from.
pub(crate) struct Shot {
    /// One for each pane.
    pub frames: Vec<Frame>,
    /// What the probes have read over the clip. Anything later than the frames is not shown.
    pub traces: Vec<Trace>,
}

/// Draws the pictures of clips that have one layout.
pub(crate) struct Compositor {
    layout: Layout,
    /// There is one for each pane.
    renderers: Vec<Renderer>,
    pub picture: Offscreen,
    overlay: Overlay,
    egui: egui::Context,
    egui_renderer: egui_wgpu::Renderer,
    missing_letters: MissingLetters,
    /// What the viewer will find wrong in the pictures so far.
    pub warnings: Vec<String>,
}

impl Compositor {
    pub fn new(gpu: &Gpu, clip: &Clip) -> anyhow::Result<Self> {
        // Dithering would be noise that the encoders have to keep.
        let egui_options = egui_wgpu::RendererOptions {
            dithering: false,
            ..Default::default()
        };
        Ok(Self {
            layout: clip.layout.clone(),
            renderers: clip
                .layout
                .panes_px
                .iter()
                .map(|_| Renderer::new(gpu))
                .collect(),
            picture: Offscreen::new(gpu, clip.settings.size)?,
            overlay: Overlay::with_colours(clip.probe_colours.clone()),
            egui: create_egui_context(),
            egui_renderer: egui_wgpu::Renderer::new(&gpu.device, render::FORMAT, egui_options),
            missing_letters: MissingLetters::default(),
            warnings: Vec::new(),
        })
    }

    pub fn can_draw(&self, clip: &Clip) -> bool {
        self.layout == clip.layout
    }

    /// Submits the work for one picture to the device.
    pub fn draw(&mut self, gpu: &Gpu, clip: &Clip, shot: &Shot) {
        let Some(first) = shot.frames.first() else {
            return;
        };
        let (camera, is_camera_moving) = clip.cameras.at(first.time());
        let style = Style {
            grid: clip.settings.parts.contains(&Part::Grid),
            colour_blind: clip.settings.colour_blind,
            is_camera_moving,
            ghosts: Vec::new(),
        };
        // The plot sizes its axes by the pass before, so the first picture needs an extra pass.
        if self.egui.cumulative_pass_nr() == 0 {
            self.run_egui(gpu, clip, shot);
        }
        let shapes = self.run_egui(gpu, clip, shot);
        self.warnings
            .extend(self.missing_letters.check(&self.egui, &shapes));
        let screen = egui_wgpu::ScreenDescriptor {
            size_in_pixels: clip.settings.size,
            pixels_per_point: self.layout.pixels_per_point,
        };
        let meshes = self.egui.tessellate(shapes, screen.pixels_per_point);
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let uploads = self.egui_renderer.update_buffers(
            &gpu.device,
            &gpu.queue,
            &mut encoder,
            &meshes,
            &screen,
        );

        // It is all one pass, since a software renderer reads and writes the whole picture for each.
        let clear = wgpu::LoadOp::Clear(render::GROUND_COLOUR);
        let mut pass =
            render::begin_pass(&mut encoder, &self.picture.view, clear).forget_lifetime();
        for ((renderer, frame), rect) in self
            .renderers
            .iter_mut()
            .zip(&shot.frames)
            .zip(&self.layout.panes_px)
        {
            pass.set_viewport(
                rect.left(),
                rect.top(),
                rect.width(),
                rect.height(),
                0.0,
                1.0,
            );
            pass.set_scissor_rect(
                rect.left() as u32,
                rect.top() as u32,
                rect.width() as u32,
                rect.height() as u32,
            );
            renderer.draw_in_pass(
                gpu,
                &mut pass,
                frame,
                &camera,
                &style,
                self.layout.pane_size_px(),
            );
        }
        self.egui_renderer.render(&mut pass, &meshes, &screen);
        drop(pass);
        gpu.queue
            .submit(uploads.into_iter().chain([encoder.finish()]));
    }

    /// Runs one pass of egui over the overlay and the plot, and returns what it painted.
    fn run_egui(&mut self, gpu: &Gpu, clip: &Clip, shot: &Shot) -> Vec<ClippedShape> {
        let layout = &self.layout;
        let panes = (layout.panes_px.iter().zip(&shot.frames).zip(&clip.titles)).map(
            |((&rect, frame), title)| Pane {
                rect: layout.in_points(rect),
                frame,
                title,
            },
        );
        let panes = Vec::from_iter(panes);
        let time = shot.frames[0].time();
        let picture = Picture {
            panes: &panes,
            camera: &clip.cameras.at(time).0,
            options: &clip.overlay_options(),
            storyboard: &clip.storyboard,
            text_rect: layout.in_points(layout.text_px),
            obstacles: &[],
            caption_rect: layout.caption_px.map(|rect| layout.in_points(rect)),
        };
        let mut output = self.egui.run_ui(egui_input(gpu, layout), |ui| {
            for rect in around_panes(layout) {
                ui.painter().add(
                    egui::epaint::RectShape::filled(layout.in_points(rect), 0.0, BACKGROUND)
                        .with_round_to_pixels(true),
                );
            }
            self.overlay.paint(ui.painter(), &picture);
            if let Some(quantity) = clip.settings.plot {
                show_plot(ui, clip, shot, quantity, &self.overlay);
            }
        });
        self.update_egui_textures(gpu, &mut output.textures_delta);
        output.shapes
    }

    fn update_egui_textures(
        &mut self,
        Gpu { device, queue, .. }: &Gpu,
        changes: &mut TexturesDelta,
    ) {
        for (id, deltas) in changes.set.drain() {
            for delta in deltas {
                self.egui_renderer.update_texture(device, queue, id, &delta);
            }
        }
        for id in changes.free.drain() {
            self.egui_renderer.free_texture(&id);
        }
    }
}

/// Rectangles that cover all of the picture but its panes.
fn around_panes(layout: &Layout) -> Vec<Rect> {
    let mut rects = vec![layout.whole_px];
    for pane in &layout.panes_px {
        let cut = |rect: &Rect| {
            if !rect.intersect(*pane).is_positive() {
                return vec![*rect];
            }
            let beside = Rect::from_x_y_ranges(rect.x_range(), rect.intersect(*pane).y_range());
            vec![
                rect.with_max_y(pane.top()),
                rect.with_min_y(pane.bottom()),
                beside.with_max_x(pane.left()),
                beside.with_min_x(pane.right()),
            ]
        };
        rects = rects
            .iter()
            .flat_map(cut)
            .filter(Rect::is_positive)
            .collect();
    }
    rects
}

fn egui_input(gpu: &Gpu, layout: &Layout) -> RawInput {
    let mut input = RawInput {
        screen_rect: Some(layout.in_points(layout.whole_px)),
        max_texture_side: Some(gpu.device.limits().max_texture_dimension_2d as usize),
        ..Default::default()
    };
    let viewport = input.viewports.entry(input.viewport_id).or_default();
    viewport.native_pixels_per_point = Some(layout.pixels_per_point);
    input
}

/// Its time axis is that of the whole clip, and the lines grow along it.
fn show_plot(ui: &mut Ui, clip: &Clip, shot: &Shot, quantity: Quantity, overlay: &Overlay) {
    const MIN_TICKS: u64 = 60;
    let Clip {
        layout, settings, ..
    } = clip;
    let rect = layout.in_points(layout.plot_px.intersect(layout.text_px));
    let mut ui = ui.new_child(
        UiBuilder::new().max_rect(rect.shrink2(PLOT_PADDING_POINTS.min(rect.size() / 4.0))),
    );
    let frame = &shot.frames[0];
    let mut traces = shot.traces.clone();
    for trace in &mut traces {
        trace.samples.retain(|sample| sample.tick <= frame.tick);
    }
    let plot = ProbePlot {
        traces: &Vec::from_iter(&traces),
        colours: &overlay.colours,
        quantity,
        ticks: [
            *clip.plotted_ticks().start(),
            settings.last_tick().max(MIN_TICKS),
        ]
        .map(|tick| tick as f64),
        unit: TimeUnit::Seconds,
        marks: &clip.marks,
        now: frame.time(),
        has_fixed_widths: true,
    };
    ui.horizontal_wrapped(|ui| plot.show_key(ui, &clip.titles));
    plot.show(&mut ui);
}

/// A dark egui with no animations, which would make a picture depend on those before it.
fn create_egui_context() -> egui::Context {
    let context = egui::Context::default();
    fonts::install(&context);
    context.set_theme(egui::Theme::Dark);
    context.all_styles_mut(|style| {
        style.animation_time = 0.0;
        style.visuals.override_text_color = Some(PLOT_TEXT);
        style.visuals.extreme_bg_color = BACKGROUND;
    });
    context
}
