//! Makes snapshots, and keeps the measurements and caches that only they need.

use std::sync::Arc;
use std::time::Instant;

use rustc_hash::FxHashMap;

use super::history::HistoryCache;
use super::snapshot::{BasinLoad, LoadView, MarkGroup, PaneInfo, Snapshot, TimeView, ViewRequest};
use crate::catalogue::FluidId;
use crate::geometry::Tile;
use crate::sim::{Balance, Caveat, Edit, EditError, Power, Probe, Simulation, Timings};
use crate::storyboard::Storyboard;
use crate::timeline::{Mark, Timeline};
use crate::traces::PLOTTED_STRETCHES;

/// The worst tick is that of this many ticks and of the same number before them.
const WORST_STRETCH_TICKS: u64 = 300;
/// The weight of the newest tick in the mean cost.
const MEAN_WEIGHT: f32 = 0.05;
/// While running, the ledger rests this many times as long as it took to sum.
const LEDGER_REST_FACTOR: u32 = 100;

/// Watches the timeline on the window's behalf.
#[derive(Default)]
pub(super) struct Observer {
    request: ViewRequest,
    /// Samples the hovered entity, which need not have a probe of its own.
    hover_probe: Option<Probe>,
    costs: TickCosts,
    marks: MarkCache,
    ledger: LedgerCache,
    history: HistoryCache,
}

impl Observer {
    /// An observer for another scene, which goes on looking at the same part of the map.
    pub fn for_new_scene(&self) -> Self {
        let request = ViewRequest {
            view: self.request.view,
            ..ViewRequest::default()
        };
        Self {
            request,
            ..Self::default()
        }
    }

    pub fn set_request(&mut self, request: ViewRequest) {
        if request.hovered_pane != self.request.hovered_pane {
            self.restart_hover_probe();
        }
        self.request = request;
    }

    pub fn restart_hover_probe(&mut self) {
        self.hover_probe = None;
    }

    /// The pane that the panels describe.
    pub fn active_pane<'a>(&self, timeline: &'a Timeline) -> &'a Simulation {
        pane_or_last(timeline, self.request.active_pane)
    }

    /// Takes the measurements of the tick that has just run.
    pub fn after_tick(&mut self, timeline: &Timeline) {
        self.costs.record(timeline);
        let sim = pane_or_last(timeline, self.request.hovered_pane);
        let Some(hovered) = self.request.hovered.and_then(|tile| sim.world().at(tile)) else {
            self.hover_probe = None;
            return;
        };
        let at = hovered.entity.at;
        self.hover_probe.take_if(|probe| probe.at != at);
        self.hover_probe
            .get_or_insert_with(|| Probe::new(at))
            .sample(sim);
    }

    /// The timeline's marks, grouped by gesture.
    pub fn marks(&mut self, timeline: &Timeline) -> Arc<Vec<MarkGroup>> {
        if self.marks.revision != Some(timeline.revision()) {
            self.marks = MarkCache {
                revision: Some(timeline.revision()),
                groups: Arc::new(group_marks(timeline.marks())),
                storyboard: Arc::new(Storyboard::of(
                    timeline.marks().iter().map(|mark| &mark.event),
                )),
            };
        }
        self.marks.groups.clone()
    }

    /// The caller supplies what only it knows: how the timeline is played, and how fast.
    pub fn snapshot(&mut self, timeline: &mut Timeline, time: TimeView, ups: f32) -> Snapshot {
        let request = &self.request;
        let traces = request
            .plotted_ticks
            .map(|ticks| timeline.traces(ticks.first..=ticks.last, PLOTTED_STRETCHES));
        let sim = self.active_pane(timeline);
        self.ledger
            .refresh(timeline, request.active_pane, time.paused);

        let history = request.history.map(|scope| {
            self.history
                .get(sim, request.active_pane, timeline.revision(), scope)
        });
        let hovered_sim = pane_or_last(timeline, request.hovered_pane);
        let hovered = request.hovered.and_then(|tile| hovered_sim.inspect(tile));
        let hover_probe = match (&self.hover_probe, &hovered) {
            (Some(probe), Some(details)) if probe.at == details.def.entity.at => {
                let samples = probe.samples_after(0, hovered_sim);
                probe
                    .view("".into(), hovered_sim)
                    .map(|view| (view, samples))
            }
            _ => None,
        };
        let links = match request.selected {
            Some(tile) if time.paused => sim.connections(tile),
            _ => Vec::new(),
        };
        let panes = timeline.scene().panes.iter();
        let frames = match request.view {
            Some(view) => panes.map(|pane| pane.sim.frame(view)).collect(),
            None => Vec::new(),
        };
        Snapshot {
            commands_done: 0,
            tick: sim.tick(),
            frames,
            panes: pane_infos(timeline),
            tuning: sim.tuning().clone(),
            fluids: sim.fluids().clone(),
            world: sim.world().clone(),
            hovered,
            hover_probe,
            selected: request.selected.and_then(|tile| sim.inspect(tile)),
            links,
            ghost_errors: self.ghost_errors(sim),
            balances: self.ledger.balances.clone(),
            power: self.ledger.power,
            caveats: self.ledger.caveats.clone(),
            history: history.unwrap_or_default(),
            traces: traces.unwrap_or_default(),
            storyboard: self.marks.storyboard.clone(),
            clip: timeline.scene().clip.clone(),
            time,
            load: self.load(sim, ups),
        }
    }

    fn ghost_errors(&self, sim: &Simulation) -> Vec<(Tile, EditError)> {
        let ghosts = self.request.ghosts.iter();
        ghosts
            .filter_map(|ghost| Some((ghost.entity.at, sim.check(ghost).err()?)))
            .collect()
    }

    fn load(&self, sim: &Simulation, ups: f32) -> LoadView {
        let basins = sim.basin_stats().into_iter();
        LoadView {
            ups,
            mean: self.costs.mean,
            worst: self.costs.worst(),
            boxes: sim.pipes().box_count(),
            particles: sim.particles().stats(),
            combat: sim.combat().stats(),
            basins: basins
                .map(|(at, particles, stats)| BasinLoad {
                    at,
                    particles,
                    stats,
                })
                .collect(),
        }
    }
}

/// The window may name a pane that has just been closed.
fn pane_or_last(timeline: &Timeline, index: usize) -> &Simulation {
    let panes = &timeline.scene().panes;
    &panes[index.min(panes.len() - 1)].sim
}

fn pane_infos(timeline: &Timeline) -> Vec<PaneInfo> {
    let panes = timeline.scene().panes.iter();
    panes
        .zip(timeline.pane_settings())
        .map(|(pane, settings)| PaneInfo {
            heading: pane.heading(),
            title: pane.title.clone(),
            has_own_tuning: pane.has_own_tuning,
            settings,
        })
        .collect()
}

/// How long each core has been taking over a tick.
#[derive(Default)]
struct TickCosts {
    mean: Timings,
    worst_of_this_stretch: Timings,
    worst_of_last_stretch: Timings,
}

impl TickCosts {
    fn record(&mut self, timeline: &Timeline) {
        if timeline.tick().is_multiple_of(WORST_STRETCH_TICKS) {
            self.worst_of_last_stretch = std::mem::take(&mut self.worst_of_this_stretch);
        }
        for core in 0..Timings::CORES.len() {
            let panes = timeline.scene().panes.iter();
            let cost_ms: f32 = panes.map(|pane| pane.sim.timings().0[core]).sum();
            let mean_ms = &mut self.mean.0[core];
            *mean_ms += (cost_ms - *mean_ms) * MEAN_WEIGHT;
            let worst_ms = &mut self.worst_of_this_stretch.0[core];
            *worst_ms = worst_ms.max(cost_ms);
        }
    }

    fn worst(&self) -> Timings {
        Timings(std::array::from_fn(|core| {
            self.worst_of_this_stretch.0[core].max(self.worst_of_last_stretch.0[core])
        }))
    }
}

/// Summing the ledger visits every box, so in a large scene it is not done for every snapshot.
#[derive(Default)]
struct LedgerCache {
    balances: Vec<(FluidId, Balance)>,
    power: Option<Power>,
    caveats: Vec<Caveat>,
    summed_for: Option<LedgerKey>,
    resting_until: Option<Instant>,
}

/// All that the ledger depends on.
#[derive(PartialEq)]
struct LedgerKey {
    tick: u64,
    revision: u64,
    pane: usize,
}

impl LedgerCache {
    fn refresh(&mut self, timeline: &Timeline, pane: usize, paused: bool) {
        let started = Instant::now();
        let key = Some(LedgerKey {
            tick: timeline.tick(),
            revision: timeline.revision(),
            pane,
        });
        let is_resting = !paused && self.resting_until.is_some_and(|until| started < until);
        if self.summed_for == key || is_resting {
            return;
        }
        let sim = pane_or_last(timeline, pane);
        self.balances = sim.balances();
        self.power = sim.power();
        self.caveats = sim.caveats();
        self.summed_for = key;
        self.resting_until = Some(started + started.elapsed() * LEDGER_REST_FACTOR);
    }
}

#[derive(Default)]
struct MarkCache {
    /// The revision of the timeline that the groups were made from.
    revision: Option<u64>,
    groups: Arc<Vec<MarkGroup>>,
    storyboard: Arc<Storyboard>,
}

/// The ends and the number of the marks of one gesture.
struct GestureMarks<'a> {
    first: &'a Mark,
    last: &'a Mark,
    count: usize,
}

fn group_marks(marks: &[Mark]) -> Vec<MarkGroup> {
    let mut gestures: Vec<GestureMarks<'_>> = Vec::new();
    let mut index_by_gesture = FxHashMap::default();
    for mark in marks {
        let index = *index_by_gesture.entry(mark.gesture).or_insert_with(|| {
            gestures.push(GestureMarks {
                first: mark,
                last: mark,
                count: 0,
            });
            gestures.len() - 1
        });
        gestures[index].last = mark;
        gestures[index].count += 1;
    }
    gestures.iter().map(GestureMarks::to_group).collect()
}

impl GestureMarks<'_> {
    fn to_group(&self) -> MarkGroup {
        let event = &self.last.event;
        let mut description = event.edit.describe();
        if let Some(pane) = event.pane {
            description += &format!(" in pane {}", pane + 1);
        }
        // Of a slider's drag, only the value that it ended on is of interest.
        if self.count > 1 && !matches!(event.edit, Edit::Set(_)) {
            description += &format!(", and {} more", self.count - 1);
        }
        MarkGroup {
            gesture: self.first.gesture,
            tick: self.first.event.tick,
            description,
            is_drawing: self.first.is_drawing(),
            direction: event.edit.is_direction().then(|| event.edit.clone()),
        }
    }
}
