//! Plays the timeline, and runs each command at the right tick.
//!
//! Going back in time means restoring a keyframe and replaying from it, which can take a while.
//! So can an undo, or a change to a mark in the past. The session then has a *target*: the tick
//! that the user takes to be the present. Commands that act on the present wait until the replay
//! has arrived there, while those that steer the replay run at once.

use std::collections::{HashSet, VecDeque};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use super::changes;
use super::clock::Clock;
use super::command::{Change, Command, Playback, Query, SPEEDS};
use super::notice::{ChangeCounts, Notice};
use super::observer::Observer;
use super::snapshot::{Snapshot, TickRange, TimeView};
use crate::scene::Scene;
use crate::timeline::Timeline;

/// A replay up to this long is finished at once for a command that waits on it.
const SHORT_REPLAY: Duration = Duration::from_millis(100);

/// All that the simulation thread owns.
pub(super) struct Session {
    timeline: Timeline,
    keyframe_budget_bytes: usize,
    paused: bool,
    /// A multiple of real time.
    speed: f64,
    looped: Option<TickRange>,
    /// The tick that a replay is on its way to.
    target: Option<u64>,
    clock: Clock,
    observer: Observer,
    commands_received: u64,
    change_counts: ChangeCounts,
    waiting: VecDeque<Waiting>,
    notices: Vec<Notice>,
    /// The warnings given so far. A skipped mark is warned of once, however often it is replayed.
    warned: HashSet<String>,
}

/// A command that waits for the replay to arrive.
struct Waiting {
    /// How many commands were received before it.
    position: u64,
    work: Work,
}

enum Work {
    Change(Change),
    Query(Query),
}

impl Session {
    pub fn new(scene: Scene, keyframe_budget_bytes: usize) -> Self {
        let timeline = Timeline::new(scene, keyframe_budget_bytes);
        Self::of(timeline, keyframe_budget_bytes)
    }

    fn of(timeline: Timeline, keyframe_budget_bytes: usize) -> Self {
        Self {
            timeline,
            keyframe_budget_bytes,
            paused: false,
            speed: 1.0,
            looped: None,
            target: None,
            clock: Clock::new(Instant::now()),
            observer: Observer::default(),
            commands_received: 0,
            change_counts: ChangeCounts::default(),
            waiting: VecDeque::new(),
            notices: Vec::new(),
            warned: HashSet::new(),
        }
    }

    /// Runs a command, now or once the replay has arrived.
    pub fn handle(&mut self, command: Command) {
        self.commands_received += 1;
        match command {
            Command::Open(scene) => {
                self.abandon_replay();
                self.open(*scene);
            }
            Command::SetView(request) => self.observer.set_request(request),
            Command::SetKeyframeBudget(bytes) => {
                self.keyframe_budget_bytes = bytes;
                self.timeline.set_budget(bytes);
            }
            Command::Playback(playback) => self.play(playback),
            // It may overtake a replay, but never another change.
            Command::Change(change) if !change.needs_shown_tick() && self.waiting.is_empty() => {
                self.change(change);
            }
            Command::Change(change) => self.run_on_arrival(Work::Change(change)),
            Command::Query(query) => self.run_on_arrival(Work::Query(query)),
            #[cfg(test)]
            Command::Panic => panic!("on purpose"),
        }
    }

    /// How long until there is a tick to run, or `None` while paused.
    pub fn time_to_next_tick(&self) -> Option<Duration> {
        if self.is_seeking() {
            Some(Duration::ZERO)
        } else if self.paused {
            None
        } else {
            Some(self.clock.wait(Instant::now()))
        }
    }

    pub fn is_seeking(&self) -> bool {
        self.target.is_some()
    }

    /// Runs one tick, or jumps from the end of the loop to its start.
    pub fn advance(&mut self) {
        if !self.is_seeking() {
            self.clock.tick(Instant::now(), self.speed);
            if let Some(looped) = self.looped
                && self.timeline.tick() >= looped.last
            {
                self.seek(looped.first);
                return;
            }
        }
        if let Err(diverged) = self.timeline.advance() {
            self.notices.push(Notice::Warning(diverged.to_string()));
        }
        self.target
            .take_if(|target| *target <= self.timeline.tick());
        self.warn_of_skipped_marks();
        self.observer.after_tick(&self.timeline);
    }

    /// Runs the commands that were waiting, up to one that starts another replay.
    pub fn run_waiting(&mut self) {
        while !self.is_seeking()
            && let Some(waiting) = self.waiting.pop_front()
        {
            self.run(waiting.work);
        }
    }

    pub fn take_notices(&mut self) -> Vec<Notice> {
        std::mem::take(&mut self.notices)
    }

    pub fn change_counts(&self) -> ChangeCounts {
        self.change_counts
    }

    pub fn snapshot(&mut self) -> Snapshot {
        let (start, end) = self.timeline.span();
        let time = TimeView {
            start,
            end,
            paused: self.paused,
            speed: self.speed,
            looped: self.looped,
            seeking: self.target,
            marks: self.observer.marks(&self.timeline),
            marks_played: self.timeline.marks_played(),
            can_undo: self.timeline.can_undo(),
            can_redo: self.timeline.can_redo(),
            keyframe_bytes: self.timeline.keyframe_bytes(),
        };
        let first_waiting = self.waiting.front().map(|waiting| waiting.position);
        Snapshot {
            commands_done: first_waiting.unwrap_or(self.commands_received),
            ..self
                .observer
                .snapshot(&mut self.timeline, time, self.clock.ups())
        }
    }

    /// Goes back to the start after a panic, and returns the replay. The start and the marks are
    /// untouched by whatever went wrong in the middle of a tick.
    pub fn restart_after_panic(&mut self) -> Scene {
        let replay = self.timeline.to_replay();
        if catch_unwind(AssertUnwindSafe(|| self.open(replay.clone()))).is_err() {
            let mut start = replay.clone();
            start.events.retain(|event| event.tick > replay.tick());
            self.open(start);
            self.notices.push(Notice::Warning(
                "The marks of the first tick stop the simulation, so they are only in the saved \
                 replay"
                    .to_owned(),
            ));
        }
        self.set_paused(true);
        replay
    }

    /// The scene is in place before any of its marks apply, so it is the one that is rescued if
    /// they panic.
    fn open(&mut self, scene: Scene) {
        let timeline = Timeline::unstarted(scene, self.keyframe_budget_bytes);
        *self = Self {
            observer: self.observer.for_new_scene(),
            commands_received: self.commands_received,
            change_counts: self.change_counts,
            waiting: std::mem::take(&mut self.waiting),
            ..Self::of(timeline, self.keyframe_budget_bytes)
        };
        self.timeline.start();
    }

    /// Runs all that is waiting wherever the replay has got to, so that every query is answered.
    fn abandon_replay(&mut self) {
        while let Some(waiting) = self.waiting.pop_front() {
            self.target = None;
            self.run(waiting.work);
        }
    }

    fn play(&mut self, playback: Playback) {
        match playback {
            Playback::TogglePause => self.set_paused(!self.paused),
            Playback::Restart => {
                self.timeline.restart();
                self.seek(0);
            }
            Playback::ReplayDrawing => {
                self.timeline.replay_drawing();
                self.seek(0);
            }
            Playback::Seek(tick) => self.seek(tick),
            Playback::SkipAheadTo(tick) => self.seek(tick.max(self.shown_tick())),
            Playback::PauseAt(tick) => {
                self.set_paused(true);
                self.seek(tick);
            }
            Playback::RunFrom(tick) => {
                self.set_paused(false);
                self.seek(tick);
            }
            Playback::Step(ticks) => {
                self.set_paused(true);
                self.seek(self.shown_tick().saturating_add_signed(ticks));
            }
            Playback::SetSpeed(speed) => self.set_speed(speed),
            Playback::MultiplySpeed(factor) => self.set_speed(self.speed * factor),
            Playback::SetLoop(range) => self.looped = range,
        }
    }

    fn set_paused(&mut self, paused: bool) {
        self.paused = paused;
        self.clock = Clock::new(Instant::now());
    }

    fn set_speed(&mut self, speed: f64) {
        self.speed = speed.clamp(*SPEEDS.start(), *SPEEDS.end());
    }

    /// The tick that the user takes to be the present, though a replay may not have got there yet.
    fn shown_tick(&self) -> u64 {
        self.target.unwrap_or(self.timeline.tick())
    }

    fn seek(&mut self, tick: u64) {
        self.timeline.approach(tick);
        self.observer.restart_hover_probe();
        self.replay_to(tick);
    }

    /// Sets off towards a tick from wherever the timeline has just been put.
    fn replay_to(&mut self, tick: u64) {
        self.target = (self.timeline.tick() < tick).then_some(tick);
        self.warn_of_skipped_marks();
    }

    /// A long replay can still be steered elsewhere, and then the work runs where that arrives.
    fn run_on_arrival(&mut self, work: Work) {
        let is_first = self.waiting.is_empty();
        self.waiting.push_back(Waiting {
            position: self.commands_received - 1,
            work,
        });
        let started = Instant::now();
        while is_first && self.is_seeking() && started.elapsed() < SHORT_REPLAY {
            self.advance();
        }
        self.run_waiting();
    }

    fn run(&mut self, work: Work) {
        match work {
            Work::Change(change) => self.change(change),
            Work::Query(query) => self.answer(query),
        }
    }

    fn change(&mut self, change: Change) {
        // Marks that were skipped before this change must not be taken for a refusal of it.
        self.warn_of_skipped_marks();
        let shown_tick = self.shown_tick();

        let revision = self.timeline.revision();
        let last_effective = self.change_counts.last_effective;
        // One that panics may have done some of its work, so it is counted beforehand.
        self.change_counts.done += 1;
        self.change_counts.last_effective = self.change_counts.done;
        if let Some(notice) = changes::apply(&mut self.timeline, change) {
            self.notices.push(notice);
        }
        if self.timeline.revision() == revision {
            self.change_counts.last_effective = last_effective;
        }
        self.replay_to(shown_tick);
    }

    /// A reply fails only if the asker has stopped waiting for it, which is no error.
    fn answer(&mut self, query: Query) {
        let timeline = &mut self.timeline;
        match query {
            Query::Scene(reply) => drop(reply.send(timeline.to_scene())),
            Query::Replay(reply) => drop(reply.send(timeline.to_replay())),
            Query::Build(reply) => drop(reply.send(timeline.to_build())),
            Query::Traces(reply) => drop(reply.send(timeline.traces(0..=u64::MAX, usize::MAX))),
            Query::ActivePane(reply) => {
                drop(reply.send(self.observer.active_pane(timeline).clone()));
            }
        }
    }

    fn warn_of_skipped_marks(&mut self) {
        for skipped in self.timeline.take_skipped() {
            let warning = skipped.to_string();
            if self.warned.insert(warning.clone()) {
                self.notices.push(Notice::Warning(warning));
            }
        }
    }
}
