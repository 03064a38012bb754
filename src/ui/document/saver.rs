//! Saving the scene to its file, in the background and in order.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};

use super::current::Written;
use crate::geometry::Area;
use crate::runner::{Query, Reply, Snapshot};
use crate::scene::Scene;
use crate::storage;
use crate::ui::commands::request::Departure;
use crate::ui::state::client::{Client, SceneId};
use crate::ui::state::jobs::{Jobs, Listing, Progress, Tasks};

/// The saves that are under way.
#[derive(Default)]
pub(super) struct Saver {
    saves: Tasks<FinishedSave>,
    /// Hangs up once the latest save has ended.
    latest_ended: Option<Receiver<()>>,
    latest_path: Option<PathBuf>,
}

/// A save that the user has asked for.
pub(super) struct Save {
    pub path: PathBuf,
    /// What is waiting for it.
    pub then: Option<Departure>,
}

/// A save that has ended, well or badly.
pub(super) struct FinishedSave {
    pub path: PathBuf,
    pub result: io::Result<Written>,
    pub scene_id: SceneId,
    /// The client's count of changes when the save began.
    pub changes: u64,
    /// What was waiting for the save.
    pub then: Option<Departure>,
}

impl Saver {
    /// Starts to save the scene that `query` asks for, with `view` as the area that it will open on.
    pub fn start(
        &mut self,
        Save { path, then }: Save,
        query: fn(Reply<Scene>) -> Query,
        view: Area,
        client: &mut Client,
        jobs: &mut Jobs,
    ) {
        let scene_id = client.scene_id();
        let changes = client.changes_sent();
        let scene = client.ask(query);
        self.latest_path = Some(path.clone());
        let (running, ended) = mpsc::channel::<()>();
        let previous_ended = self.latest_ended.replace(ended);
        self.saves
            .add(jobs.spawn(Listing::Shown("Saving"), move |progress| {
                let _running = running;
                // An earlier save that ended later would put the older scene back.
                if let Some(previous_ended) = previous_ended {
                    let _hung_up = previous_ended.recv();
                }
                let mut scene = scene.wait();
                scene.view = Some(view);
                let result =
                    write_scene(&scene, &path, progress).map(|()| Written::of(&scene, &path));
                FinishedSave {
                    path,
                    result,
                    scene_id,
                    changes,
                    then,
                }
            }));
    }

    pub fn is_saving(&self) -> bool {
        !self.saves.is_empty()
    }

    /// Where the latest save is going, while any is under way.
    pub fn destination(&self) -> Option<&Path> {
        self.latest_path.as_deref().filter(|_| self.is_saving())
    }

    pub fn take_finished(&mut self) -> Vec<FinishedSave> {
        self.saves.take_results()
    }
}

/// Writes a scene file from a job.
pub(super) fn write_scene(scene: &Scene, path: &Path, progress: &Progress) -> io::Result<()> {
    let entities = scene.sim().world().len() as f32;
    storage::save_scene(scene, path, |written| {
        progress.set_share(written as f32 / entities);
    })
}

/// What Save and an autosave hold. That is this moment, unless the scene is directed: its clip needs the marks that
/// have played too.
pub(super) fn usual_query(snapshot: &Snapshot) -> fn(Reply<Scene>) -> Query {
    if snapshot.is_directed() {
        crate::ui::state::filming::query(snapshot)
    } else {
        Query::Scene
    }
}
