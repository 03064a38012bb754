//! The interface's one link to the simulation: commands go out, snapshots and notices come in.

use std::io;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};

use crate::runner::{
    Change, ChangeCounts, Command, Notice, Playback, Query, Reply, Report, Runner, Snapshot,
    ViewRequest,
};
use crate::scene::Scene;
use crate::sim::Edit;
use crate::timeline::Gesture;

/// Tells one opened scene from the next, so that work begun on one is never applied to another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct SceneId(u64);

/// Sends commands to the simulation thread, and holds its latest snapshot.
pub(crate) struct Client {
    runner: Runner,
    snapshot: Arc<Snapshot>,
    scene_id: SceneId,
    /// The request that the simulation has, so that the same one is not sent every frame.
    view_request: Option<ViewRequest>,
    commands_sent: u64,
    changes_sent: u64,
    change_counts: ChangeCounts,
    /// How many commands had been sent once the last change had.
    last_change: u64,
    /// The same for the last scene that was opened.
    last_opening: u64,
}

impl Client {
    /// Starts the simulation thread, which asks for a repaint whenever it has something to show.
    pub fn start(ctx: &egui::Context, keyframe_budget_bytes: usize) -> io::Result<Self> {
        let ctx = ctx.clone();
        Ok(Self {
            runner: Runner::start(keyframe_budget_bytes, move || ctx.request_repaint())?,
            snapshot: Arc::default(),
            scene_id: SceneId::default(),
            view_request: None,
            commands_sent: 0,
            changes_sent: 0,
            change_counts: ChangeCounts::default(),
            last_change: 0,
            last_opening: 0,
        })
    }

    /// The latest snapshot. Clone the `Arc` to read it while sending commands.
    pub fn snapshot(&self) -> &Arc<Snapshot> {
        &self.snapshot
    }

    pub fn scene_id(&self) -> SceneId {
        self.scene_id
    }

    /// Counts every change ever sent, so two equal counts mean that nothing changed in between.
    pub fn changes_sent(&self) -> u64 {
        self.changes_sent
    }

    /// Whether the scene may differ from what it was once so many changes had been sent. A change
    /// counts until the simulation says that it had no effect.
    pub fn has_changed_since(&self, changes_sent: u64) -> bool {
        let ChangeCounts {
            done,
            last_effective,
        } = self.change_counts;
        last_effective > changes_sent || self.changes_sent > done.max(changes_sent)
    }

    /// Whether the snapshot has frames of the scene that was last opened.
    pub fn shows_this_scene(&self) -> bool {
        self.snapshot.commands_done >= self.last_opening && !self.snapshot.frames.is_empty()
    }

    /// Whether the snapshot shows the result of every change that has been sent.
    pub fn shows_all_changes(&self) -> bool {
        self.snapshot.commands_done >= self.last_change.max(self.last_opening)
    }

    /// Whether the snapshot shows the result of every command, with no replay under way.
    #[cfg(test)]
    pub fn is_idle(&self) -> bool {
        self.snapshot.commands_done == self.commands_sent && self.snapshot.time.seeking.is_none()
    }

    /// The pane that the snapshot and the panels describe.
    pub fn active_pane(&self) -> usize {
        let request = self.view_request.as_ref();
        request.map_or(0, |request| request.active_pane)
    }

    /// Takes up the newest snapshot, and returns the notices that have come since the last call.
    pub fn receive(&mut self) -> Vec<Notice> {
        let mut notices = Vec::new();
        for report in self.runner.take_reports() {
            match report {
                Report::Snapshot(snapshot) => self.snapshot = Arc::from(snapshot),
                Report::Changes(counts) => self.change_counts = counts,
                Report::Notice(notice) => {
                    // No snapshot follows a crash, so nothing may wait for one.
                    if matches!(notice, Notice::Crashed { .. }) {
                        self.last_change = 0;
                        self.last_opening = 0;
                    }
                    notices.push(notice);
                }
            }
        }
        notices
    }

    pub fn open(&mut self, scene: Scene) {
        self.scene_id.0 += 1;
        self.view_request = None;
        self.send(Command::Open(Box::new(scene)));
        self.last_opening = self.commands_sent;
    }

    pub fn set_view(&mut self, request: ViewRequest) {
        if self.view_request.as_ref() != Some(&request) {
            self.view_request = Some(request.clone());
            self.send(Command::SetView(request));
        }
    }

    pub fn set_keyframe_budget(&mut self, bytes: usize) {
        self.send(Command::SetKeyframeBudget(bytes));
    }

    pub fn play(&mut self, playback: Playback) {
        self.send(Command::Playback(playback));
    }

    pub fn change(&mut self, change: Change) {
        self.send(Command::Change(change));
        self.changes_sent += 1;
        self.last_change = self.commands_sent;
    }

    /// Makes edits in every pane as one step of undo: all of them, or none.
    pub fn edit(&mut self, edits: Vec<Edit>) {
        self.edit_in(Gesture::new(), edits);
    }

    /// As [`Self::edit`], but as part of a gesture that may be under way already.
    pub fn edit_in(&mut self, gesture: Gesture, edits: Vec<Edit>) {
        if !edits.is_empty() {
            self.change(Change::Edit { gesture, edits });
        }
    }

    /// Asks a question, as in `client.ask(Query::Scene)`. Wait for the answer in a job.
    pub fn ask<T>(&mut self, query: fn(Reply<T>) -> Query) -> Answer<T> {
        let (reply, answer) = mpsc::channel();
        self.send(Command::Query(query(reply)));
        Answer(answer)
    }

    /// Stands in for a bug in a solver.
    #[cfg(test)]
    pub fn crash(&mut self) {
        self.send(Command::Panic);
    }

    fn send(&mut self, command: Command) {
        self.commands_sent += 1;
        self.runner.send(command);
    }
}

/// The answer to a query, which may not have come yet.
pub(crate) struct Answer<T>(Receiver<T>);

impl<T> Answer<T> {
    /// Blocks until it comes, which can take as long as a replay.
    pub fn wait(self) -> T {
        self.0.recv().expect("the simulation answers every query")
    }
}
