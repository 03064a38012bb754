//! The event loop, which joins the interface to a window. It draws only when something has changed.

mod screen;
mod window;

use std::panic;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::WindowId;

use crate::ui::{Environment, Shell, Start};
use window::AppWindow;

/// Where there is no vertical sync to wait for, this keeps frames from taking the simulation's cores.
const MIN_FRAME_INTERVAL: Duration = Duration::from_millis(8);
/// The wait between attempts to draw into a window that is hidden, or whose device is gone.
const RETRY_INTERVAL: Duration = Duration::from_millis(250);

/// While a window is being resized or moved, these systems run a loop of their own. It passes on events, but does not
/// come to rest in ours, so frames must be drawn from the events.
const DRAWS_FROM_EVENTS: bool = cfg!(any(windows, target_os = "macos"));

/// Asks, from any thread, for a frame to be drawn by this time.
struct RepaintAt(Instant);

/// Opens the window on a file, or on the welcome scene, and returns when it has been closed.
pub(crate) fn run(file: Option<PathBuf>) -> Result<()> {
    let start = Start::of(file)?;
    let event_loop = create_event_loop()?;
    let ctx = egui::Context::default();
    let proxy = event_loop.create_proxy();
    ctx.set_request_repaint_callback(move |request| {
        if let Some(when) = Instant::now().checked_add(request.delay) {
            // This fails only once the window has closed.
            let _ = proxy.send_event(RepaintAt(when));
        }
    });
    let shell = Shell::new(&ctx, start, Environment::of_user())
        .context("cannot start the simulation thread")?;
    let mut app = App {
        ctx,
        shell,
        window: None,
        next_frame: None,
        earliest_frame: Instant::now(),
        failure: None,
    };
    event_loop
        .run_app(&mut app)
        .context("the connection to the display was lost")?;
    app.failure.map_or(Ok(()), Err)
}

fn create_event_loop() -> Result<EventLoop<RepaintAt>> {
    // A missing keyboard library is a panic inside winit, whose message would only confuse.
    let hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let built = panic::catch_unwind(|| {
        let mut builder = EventLoop::with_user_event();
        // The Quit of the usual menu ends the process at once. Without it Cmd+Q is a key, which asks about unsaved work.
        #[cfg(target_os = "macos")]
        winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(&mut builder, false);
        builder.build()
    });
    panic::set_hook(hook);
    match built {
        Ok(Ok(event_loop)) => Ok(event_loop),
        Ok(Err(error)) => {
            // winit starts some messages with a path in its own source.
            let message = error.to_string();
            let cause = message.rsplit(": ").next().unwrap_or_default();
            Err(anyhow!(
                "there is no display to open a window on ({cause}). Start it from a desktop, or \
                 use `fluidbox run` or `fluidbox record`, which need none"
            ))
        }
        Err(_) => Err(anyhow!(
            "a library that the window needs is missing. On Debian or Ubuntu, \
             `apt install libxkbcommon-x11-0`"
        )),
    }
}

struct App {
    ctx: egui::Context,
    shell: Shell,
    /// It is `None` until the event loop has started, and again once the window has closed.
    window: Option<AppWindow>,
    /// When the next frame is wanted, if one is.
    next_frame: Option<Instant>,
    earliest_frame: Instant,
    /// Why the window could not be opened.
    failure: Option<anyhow::Error>,
}

impl App {
    fn repaint_at(&mut self, when: Instant) {
        let when = when.max(self.earliest_frame);
        self.next_frame = Some(self.next_frame.map_or(when, |other| other.min(when)));
    }

    fn run_frame_if_due(&mut self, event_loop: &ActiveEventLoop) {
        let now = Instant::now();
        if self.next_frame.take_if(|when| *when <= now).is_none() {
            return;
        }
        let Some(window) = &mut self.window else {
            return;
        };
        if window.run_frame(event_loop, &self.ctx, &mut self.shell) {
            self.earliest_frame = now + MIN_FRAME_INTERVAL;
        } else {
            self.earliest_frame = now + RETRY_INTERVAL;
            self.repaint_at(self.earliest_frame);
        }
    }
}

impl ApplicationHandler<RepaintAt> for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.window.is_some() {
            return;
        }
        match AppWindow::open(event_loop, &self.ctx, &self.shell) {
            Ok(window) => {
                self.window = Some(window);
                self.repaint_at(Instant::now());
            }
            Err(error) => {
                self.failure = Some(error);
                event_loop.exit();
            }
        }
    }

    fn user_event(&mut self, _: &ActiveEventLoop, RepaintAt(when): RepaintAt) {
        self.repaint_at(when);
        if DRAWS_FROM_EVENTS
            && when <= Instant::now()
            && let Some(window) = &self.window
        {
            window.request_redraw();
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(window) = &mut self.window else {
            return;
        };
        if event == WindowEvent::CloseRequested {
            self.shell.ask_to_close();
        } else if DRAWS_FROM_EVENTS && event == WindowEvent::RedrawRequested {
            self.next_frame = Some(Instant::now());
            self.run_frame_if_due(event_loop);
        } else if window.handle_event(&event) {
            self.repaint_at(Instant::now());
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        self.run_frame_if_due(event_loop);
        if self.shell.may_close()
            && let Some(window) = self.window.take()
        {
            self.shell.close(window.size_unless_maximised());
            event_loop.exit();
        }
        let wait = self
            .next_frame
            .map_or(ControlFlow::Wait, ControlFlow::WaitUntil);
        event_loop.set_control_flow(wait);
    }
}
