//! Puts the scene, or a part of it, on the clipboard as a shared line.

use crate::blueprint::{self, Extent, ShareError};
use crate::format;
use crate::geometry::Area;
use crate::phrases::count;
use crate::runner::Query;
use crate::scene::Scene;

use crate::ui::state::client::Client;
use crate::ui::state::editor::{CLIPBOARD_PLACEHOLDER, Editor};
use crate::ui::state::jobs::{Jobs, Listing, Tasks};
use crate::ui::state::toasts::Toasts;
use crate::ui::state::view::View;

#[derive(Default)]
pub(crate) struct Sharer {
    lines: Tasks<(Result<String, ShareError>, Purpose)>,
    /// The line of what this window last copied, which it holds as a clipping too.
    copied_line: Option<String>,
}

enum Purpose {
    Copy,
    /// The user asked for the line itself, and is told that it is ready. Holds what it is a line of.
    Share(&'static str),
}

impl Sharer {
    /// Shares an area, or with `None` the whole scene, which then opens on what the map shows.
    pub fn share(&mut self, area: Option<Area>, client: &mut Client, view: &View, jobs: &mut Jobs) {
        let build = client.ask(if area.is_some() {
            Query::Scene
        } else {
            Query::Build
        });
        let pane = client.active_pane();
        let shown = view.visible_area();
        self.lines
            .supersede(jobs.spawn(Listing::Shown("Sharing"), move |_| match area {
                Some(area) => (
                    line_of_part(&build.wait(), pane, area),
                    Purpose::Share("selection"),
                ),
                None => {
                    let scene = Scene {
                        view: Some(shown),
                        ..build.wait()
                    };
                    (
                        blueprint::share(&format::to_listing(&scene), Extent::Scene),
                        Purpose::Share("scene"),
                    )
                }
            }));
    }

    /// Call once a frame. It starts on what has been copied, and puts lines that are ready on the clipboard.
    pub fn poll(
        &mut self,
        ctx: &egui::Context,
        editor: &mut Editor,
        client: &Client,
        jobs: &mut Jobs,
        toasts: &mut Toasts,
    ) {
        if let Some((build, area)) = editor.unshared_copy.take() {
            let pane = client.active_pane();
            self.lines.supersede(jobs.spawn(Listing::Hidden, move |_| {
                (line_of_part(&build.wait(), pane, area), Purpose::Copy)
            }));
        }
        for (line, purpose) in self.lines.take_results() {
            match (line, purpose) {
                (Ok(line), Purpose::Copy) => ctx.copy_text(self.copied_line.insert(line).clone()),
                (Ok(line), Purpose::Share(subject)) => {
                    toasts.info(format!("Copied the {subject} as one line of {}. Pasted in Fluidbox, it runs as this does from a restart", count(line.len(), "character")));
                    ctx.copy_text(line);
                }
                // The copy can still be pasted in this window.
                (Err(_), Purpose::Copy) => {}
                (Err(error), Purpose::Share(_)) => toasts.warning(error.to_string()),
            }
        }
    }

    /// Whether a text on the clipboard is something other than this window's own copy.
    pub fn is_foreign(&self, text: &str) -> bool {
        !text.trim().is_empty()
            && text != CLIPBOARD_PLACEHOLDER
            && Some(text) != self.copied_line.as_deref()
    }
}

fn line_of_part(build: &Scene, pane: usize, area: Area) -> Result<String, ShareError> {
    let sim = build.panes.get(pane).map_or(build.sim(), |pane| &pane.sim);
    let part = Scene::of(sim.rebuilt(Some(area)));
    blueprint::share(&format::to_listing(&part), Extent::Part)
}
