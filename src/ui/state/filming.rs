//! The scene's clip as the window has it: its settings, its preview, and the run that it is made from.

use std::sync::Arc;

use super::cached_task::CachedTask;
use super::client::{Client, SceneId};
use super::jobs::Jobs;
use super::view::View;
use crate::runner::{Change, Playback, Query, Reply, Snapshot};
use crate::scene::Scene;
use crate::sim::Edit;
use crate::sim::frame::Quantity;
use crate::storyboard::{ClipSettings, Shape};
use crate::video::{Clip, Framing};

/// A clip goes on past its last mark for this long, until the user says where it ends.
const TAIL_TICKS: u64 = 240;
const MIN_SUGGESTED_TICKS: u64 = 480;

#[derive(Default)]
pub(crate) struct Filming {
    /// The preview stands in for the map.
    pub is_previewing: bool,
    /// While the preview plays, the time on egui's clock at which the clip began or would have.
    playing_since_s: Option<f64>,
    task: CachedTask<ClipKey, Result<Arc<Clip>, String>>,
    /// It is kept while the next is worked out, so that the preview does not blink.
    pub clip: Option<Result<Arc<Clip>, String>>,
    /// The client's count of changes when the run was last restarted to match the clip.
    restarted_at: Option<u64>,
    /// How many marks that are no drawing the scene had when it was last looked at.
    timed_marks: Option<usize>,
    /// The preview is to play as soon as its clip is ready.
    pub is_to_play: bool,
    /// The last snapshots of two different ticks, the later first. Slow motion is drawn between them.
    pub recent: [Arc<Snapshot>; 2],
}

/// All that a clip depends on.
#[derive(Clone, PartialEq)]
struct ClipKey {
    scene_id: SceneId,
    changes: u64,
    starts_from_build: bool,
    settings: ClipSettings,
}

/// The scene's own settings, or else those that suit it.
pub(crate) fn settings(snapshot: &Snapshot, view: &View) -> ClipSettings {
    snapshot.clip.clone().unwrap_or_else(|| {
        let time = &snapshot.time;
        let timed = time
            .marks
            .iter()
            .filter(|mark| !mark.is_drawing)
            .map(|mark| mark.tick);
        let ticks =
            (timed.fold(time.start, u64::max) + TAIL_TICKS - time.start).max(MIN_SUGGESTED_TICKS);
        let probes = snapshot
            .frames
            .iter()
            .take(1)
            .flat_map(|frame| frame.probes.iter().cloned());
        ClipSettings {
            first_tick: time.looped.map_or(time.start, |looped| looped.first),
            ticks: time
                .looped
                .map_or(ticks, |looped| looped.last - looped.first),
            size: Shape::Wide.size(),
            plot: snapshot.has_probes().then(|| Quantity::most_common(probes)),
            shading: view.shading,
            basin_shading: view.basin_shading,
            colour_blind: view.overlay.colour_blind,
            ..ClipSettings::default()
        }
    })
}

/// Puts edits on the timeline at the tick that is shown.
pub(crate) fn add_at_playhead(client: &mut Client, edits: Vec<Edit>) {
    let tick = client.snapshot().shown_tick();
    client.change(Change::Schedule { tick, edits });
}

/// A scene that was saved as it ran is recorded from there, until the user restarts it.
fn starts_from_build(snapshot: &Snapshot) -> bool {
    snapshot.time.start == 0
        && !snapshot
            .clip
            .as_ref()
            .is_some_and(|clip| clip.shows_drawing)
}

/// What asks for the scene that a clip is made from.
pub(crate) fn query(snapshot: &Snapshot) -> fn(Reply<Scene>) -> Query {
    if starts_from_build(snapshot) {
        Query::Build
    } else {
        Query::Replay
    }
}

impl Filming {
    /// Call in each frame in which the Clip tab is open. It keeps the clip up to date, and the run what the clip shows.
    pub fn refresh(&mut self, client: &mut Client, view: &View, jobs: &mut Jobs) {
        let snapshot = client.snapshot().clone();
        if snapshot.tick != self.recent[0].tick {
            self.recent.swap(0, 1);
        }
        self.recent[0] = snapshot.clone();
        if !client.shows_all_changes() {
            return;
        }
        let key = ClipKey {
            scene_id: client.scene_id(),
            changes: client.changes_sent(),
            starts_from_build: starts_from_build(&snapshot),
            settings: settings(&snapshot, view),
        };
        // Whatever is timed while the tab is open is meant for the clip, so the scene gets one and is saved with it.
        let timed_marks = snapshot
            .time
            .marks
            .iter()
            .filter(|mark| !mark.is_drawing)
            .count();
        if self
            .timed_marks
            .replace(timed_marks)
            .is_some_and(|before| timed_marks > before)
            && snapshot.clip.is_none()
        {
            client.change(Change::SetClip(Some(key.settings.clone())));
        }
        let has_late_drawing = snapshot
            .time
            .marks
            .iter()
            .any(|mark| mark.is_drawing && mark.tick > 0);
        if key.starts_from_build
            && has_late_drawing
            && self.restarted_at.replace(key.changes) != Some(key.changes)
        {
            let tick = snapshot.shown_tick();
            client.play(Playback::Restart);
            client.play(Playback::Seek(if tick <= key.settings.last_tick() {
                tick
            } else {
                key.settings.first_tick
            }));
        }
        let query = query(&snapshot);
        let made = self.task.get_with(jobs, key, || {
            let scene = client.ask(query);
            let probe_colours = view.map_overlay.colours.clone();
            move |key: &ClipKey, _| {
                let clip = Clip::new(&scene.wait(), key.settings.clone(), Framing::Build);
                Ok(clip
                    .map(|clip| Arc::new(clip.with_colours(probe_colours)))
                    .map_err(|error| error.to_string()))
            }
        });
        if let Some(made) = made {
            self.clip = Some((*made).clone());
        }
    }

    /// Call in each frame in which the tab is not open.
    pub fn stop(&mut self) {
        *self = Self::default();
    }

    /// The clip, if its preview is what the window shows.
    pub fn previewed(&self) -> Option<&Arc<Clip>> {
        self.clip
            .as_ref()?
            .as_ref()
            .ok()
            .filter(|_| self.is_previewing)
    }

    pub fn is_playing(&self) -> bool {
        self.playing_since_s.is_some()
    }

    pub fn pause(&mut self) {
        self.is_to_play = false;
        self.playing_since_s = None;
    }

    /// Plays the preview on from the tick that is shown, or from its start if that is outside the clip.
    pub fn play(&mut self, now_s: f64, snapshot: &Snapshot) {
        let Some(Ok(clip)) = &self.clip else { return };
        let tick = snapshot.shown_tick();
        let played_s = if tick < clip.settings.last_tick() {
            clip.timing.seconds_at(tick)
        } else {
            0.0
        };
        self.playing_since_s = Some(now_s - played_s);
    }

    /// While the preview plays, sends the run to the moment that is due, and returns that in ticks.
    pub fn advance(&mut self, now_s: f64, client: &mut Client) -> Option<f64> {
        let clip = self.previewed()?.clone();
        if std::mem::take(&mut self.is_to_play) {
            self.playing_since_s = Some(now_s);
        }
        let played_s = now_s - self.playing_since_s?;
        if played_s >= clip.timing.seconds() {
            self.pause();
        }
        let time = clip.timing.time_at(played_s);
        let snapshot = client.snapshot();
        if snapshot.shown_tick() != time.ceil() as u64 || !snapshot.time.paused {
            client.play(Playback::PauseAt(time.ceil() as u64));
        }
        Some(time)
    }
}
