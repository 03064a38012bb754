//! The open window: its input, its title, and one frame of the interface from start to finish.

use std::io::Cursor;
use std::sync::Arc;

use anyhow::{Context, Result};
use winit::dpi::LogicalSize;
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;
use winit::window::{Icon, Window};

use super::screen::Screen;
use crate::overlay::fonts::MissingLetters;
use crate::ui::Shell;

const MIN_SIZE: LogicalSize<f64> = LogicalSize::new(800.0, 480.0);
/// The remembered size comes from a file, and so could be anything.
const MAX_SIDE: f64 = 8192.0;
const ICON_PNG: &[u8] = include_bytes!("../../assets/icon.png");

pub(super) struct AppWindow {
    /// It is `None` from the loss of the graphics device until another has been found. It is the
    /// first field because it must be dropped before the window that it draws to.
    screen: Option<Screen>,
    input: egui_winit::State,
    window: Arc<Window>,
    title: String,
    missing_letters: MissingLetters,
}

impl AppWindow {
    pub fn open(event_loop: &ActiveEventLoop, ctx: &egui::Context, shell: &Shell) -> Result<Self> {
        let title = shell.title();
        let preferences = shell.preferences();
        let [width, height] = preferences.window_size;
        let size = LogicalSize::new(
            width.clamp(MIN_SIZE.width, MAX_SIDE),
            height.clamp(MIN_SIZE.height, MAX_SIDE),
        );
        let attributes = Window::default_attributes()
            .with_title(&title)
            .with_inner_size(size)
            .with_min_inner_size(MIN_SIZE)
            .with_maximized(preferences.maximised)
            .with_window_icon(icon());
        // A Wayland compositor knows a window by this name.
        #[cfg(target_os = "linux")]
        let attributes = winit::platform::wayland::WindowAttributesExtWayland::with_name(
            attributes, "fluidbox", "fluidbox",
        );
        let window = event_loop
            .create_window(attributes)
            .context("cannot open a window")?;
        let window = Arc::new(window);
        let screen = Screen::new(event_loop, &window)?;
        let input = egui_winit::State::new(
            ctx.clone(),
            egui::ViewportId::ROOT,
            &window,
            Some(window.scale_factor() as f32),
            None,
            Some(screen.max_texture_side() as usize),
        );
        Ok(Self {
            screen: Some(screen),
            input,
            window,
            title,
            missing_letters: MissingLetters::default(),
        })
    }

    /// Returns whether the event calls for a frame.
    pub fn handle_event(&mut self, event: &WindowEvent) -> bool {
        self.input.on_window_event(&self.window, event).repaint
    }

    pub fn request_redraw(&self) {
        self.window.request_redraw();
    }

    /// Its size in logical pixels.
    pub fn size_unless_maximised(&self) -> Option<[f64; 2]> {
        let size: LogicalSize<f64> = self
            .window
            .inner_size()
            .to_logical(self.window.scale_factor());
        (!self.window.is_maximized()).then(|| size.into())
    }

    /// Returns whether the frame could be shown. The interface runs either way, so that saves
    /// finish behind a hidden window.
    pub fn run_frame(
        &mut self,
        event_loop: &ActiveEventLoop,
        ctx: &egui::Context,
        shell: &mut Shell,
    ) -> bool {
        self.replace_lost_screen(event_loop, ctx, shell);
        let target = self
            .screen
            .as_mut()
            .and_then(|screen| screen.acquire(&self.window));

        let mut raw_input = self.input.take_egui_input(&self.window);
        shell.intercept(&mut raw_input);
        let mut drawing = None;
        let mut output = ctx.run_ui(raw_input, |ui| drawing = Some(shell.show(ui)));
        if let Some(warning) = self.missing_letters.check(ctx, &output.shapes) {
            shell.warn(&warning);
            ctx.request_repaint();
        }
        let platform_output = std::mem::take(&mut output.platform_output);
        self.input
            .handle_platform_output(&self.window, platform_output);
        // Outside a text field, Ctrl+C, X and V are keys like any other.
        self.input
            .set_clipboard_shortcuts(ctx.egui_wants_keyboard_input());
        shell.serve_paste(|| self.input.clipboard_text());
        self.set_title(shell.title());

        let Some(screen) = &mut self.screen else {
            output.drop_without_applying_deltas();
            return false;
        };
        screen.update_textures(&mut output.textures_delta);
        let (Some(target), Some(drawing)) = (target, drawing) else {
            return false;
        };
        if let Err(error) = screen.draw_map(&shell.snapshot().frames, &drawing) {
            shell.warn(&error.to_string());
        }
        let meshes = ctx.tessellate(std::mem::take(&mut output.shapes), output.pixels_per_point);
        screen.present(target, &meshes, output.pixels_per_point);
        true
    }

    fn replace_lost_screen(
        &mut self,
        event_loop: &ActiveEventLoop,
        ctx: &egui::Context,
        shell: &mut Shell,
    ) {
        if self.screen.as_ref().is_some_and(|screen| !screen.is_lost()) {
            return;
        }
        // The old surface must be gone before the window can have another.
        self.screen = None;
        let Ok(mut screen) = Screen::new(event_loop, &self.window) else {
            return;
        };
        // Before its first frame, egui has no fonts to restore.
        if ctx.cumulative_pass_nr() > 0 {
            screen.restore_fonts(ctx);
            shell.warn("The graphics device was lost, and has been started again");
        }
        self.screen = Some(screen);
    }

    fn set_title(&mut self, title: String) {
        if title != self.title {
            self.window.set_title(&title);
            self.title = title;
        }
    }
}

fn icon() -> Option<Icon> {
    let mut reader = png::Decoder::new(Cursor::new(ICON_PNG)).read_info().ok()?;
    let mut pixels = vec![0; reader.output_buffer_size()?];
    let info = reader.next_frame(&mut pixels).ok()?;
    Icon::from_rgba(pixels, info.width, info.height).ok()
}
