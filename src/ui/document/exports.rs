//! Writing the files that are made from the scene but are not its own: replays, tables, texts, hand-overs and clips.

use std::io::Write;
use std::ops::ControlFlow;
use std::path::PathBuf;

use anyhow::Result;

use super::saver::write_scene;
use crate::geometry::Area;
use crate::handover::{Design, HandoverError};
use crate::runner::Query;
use crate::scene::SkippedEvent;
use crate::storage::atomic::AtomicFile;
use crate::storage::write_table;
use crate::ui::commands::request::{CsvTable, Recording};
use crate::ui::state::client::Client;
use crate::ui::state::jobs::{Jobs, Listing, Progress, Tasks};
use crate::ui::state::toasts::Toasts;
use crate::video::{self, Clip, Format, Outcome, Supervisor};

/// The exports that are under way.
#[derive(Default)]
pub(super) struct Exports {
    tasks: Tasks<Result<Exported>>,
}

enum Exported {
    To(PathBuf),
    Recorded {
        path: PathBuf,
        warnings: Vec<String>,
    },
    Cancelled,
}

impl Exports {
    /// `view` is the area that the replay will open on.
    pub fn save_replay(&mut self, path: PathBuf, view: Area, client: &mut Client, jobs: &mut Jobs) {
        let replay = client.ask(Query::Replay);
        self.tasks
            .add(jobs.spawn(Listing::Shown("Saving"), move |progress| {
                let mut replay = replay.wait();
                replay.view = Some(view);
                write_scene(&replay, &path, progress)?;
                Ok(Exported::To(path))
            }));
    }

    pub fn save_csv(&mut self, path: PathBuf, table: CsvTable, jobs: &mut Jobs) {
        self.tasks
            .add(jobs.spawn(Listing::Shown("Saving"), move |_| {
                write_table(AtomicFile::create(&path)?, table.heading, table.rows)?.commit()?;
                Ok(Exported::To(path))
            }));
    }

    pub fn save_text(&mut self, path: PathBuf, text: String, jobs: &mut Jobs) {
        self.tasks
            .add(jobs.spawn(Listing::Shown("Saving"), move |_| {
                let mut file = AtomicFile::create(&path)?;
                file.write_all(text.as_bytes())?;
                file.commit()?;
                Ok(Exported::To(path))
            }));
    }

    pub fn hand_over(&mut self, path: PathBuf, design: Design, jobs: &mut Jobs) {
        self.tasks.add(jobs.spawn(
            Listing::Cancellable("Running the report cards"),
            move |progress| {
                match progress.run_experiment(|monitor| design.hand_over(&path, monitor)) {
                    Ok(()) => Ok(Exported::To(path)),
                    Err(HandoverError::Cancelled(_)) => Ok(Exported::Cancelled),
                    Err(error) => Err(error.into()),
                }
            },
        ));
    }

    /// Renders a clip offscreen from a copy of the scene, so the window stays usable.
    pub fn record(
        &mut self,
        path: PathBuf,
        recording: Recording,
        client: &mut Client,
        jobs: &mut Jobs,
    ) {
        let scene = client.ask(recording.query);
        self.tasks.add(
            jobs.spawn(Listing::Cancellable("Recording"), move |mut progress| {
                let Recording {
                    mut settings,
                    framing,
                    probe_colours,
                    ..
                } = recording;
                let mut scene = scene.wait();
                // A scene that is running has gone on since the picture was asked for.
                settings.first_tick = settings.first_tick.max(scene.tick());
                settings.fps = Format::of(&path)?.fps(settings.fps);
                let clip = Clip::new(&scene, settings, framing)?.with_colours(probe_colours);
                Ok(
                    match video::record(&clip, &mut scene, &path, &mut progress)? {
                        Outcome::Written { warnings, .. } => Exported::Recorded { path, warnings },
                        Outcome::Cancelled => Exported::Cancelled,
                    },
                )
            }),
        );
    }

    /// Says how each export that has ended went.
    pub fn poll(&mut self, toasts: &mut Toasts) {
        for result in self.tasks.take_results() {
            match result {
                Ok(Exported::To(path)) => toasts.info(format!("Saved {}", path.display())),
                Ok(Exported::Recorded { path, warnings }) => {
                    toasts.info(format!("Saved {}", path.display()));
                    warnings
                        .into_iter()
                        .for_each(|warning| toasts.warning(warning));
                }
                Ok(Exported::Cancelled) => {
                    toasts.info("It was cancelled, and nothing was written");
                }
                Err(error) => toasts.error(crate::phrases::with_causes(&*error)),
            }
        }
    }
}

impl Supervisor for &Progress {
    /// The window has warned of a skipped event already, on running past it.
    fn report(&mut self, share: f32, _: Vec<SkippedEvent>) -> ControlFlow<()> {
        Progress::report(self, share)
    }
}
