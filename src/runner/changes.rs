//! What each [`Change`] does to the timeline.

use rustc_hash::FxHashSet;

use super::command::{Change, Clipping, PasteMode};
use super::gestures::{self, TransformPlan};
use super::notice::{Attempt, Notice, Outcome};
use super::wiring::wires_to_tanks;
use crate::catalogue::{Fluid, FluidId};
use crate::geometry::Area;
use crate::sim::{Edit, EditError, Simulation};
use crate::timeline::{Gesture, Timeline};
use crate::tuning::Setting;
use crate::world::{Stamp, Transform, Wire};

/// Makes a change, and returns what the window should be told of it.
///
/// The timeline may be left at an earlier keyframe. Marks that it skipped on the way are left in
/// [`Timeline::take_skipped`], for they are no refusal of this change.
pub(super) fn apply(timeline: &mut Timeline, change: Change) -> Option<Notice> {
    match change {
        Change::Edit { gesture, edits } => return edit(timeline, gesture, edits),
        Change::Fix { pane, edits } => {
            edit_all(timeline, Gesture::new(), edits.clone()).err()?;
            let cause = timeline.edit_all(Gesture::new(), edits, Some(pane)).err()?;
            return Some(Notice::Refused {
                attempt: Attempt::Gesture,
                cause,
                places: Vec::new(),
            });
        }
        Change::Drag { gesture, edits } => return drag(timeline, gesture, edits),
        Change::Paste { clipping, mode } => return paste(timeline, clipping, mode),
        Change::Transform { area, transform } => return turn(timeline, area, transform),
        Change::WireToTanks { gesture, device } => {
            let wiring = wires_to_tanks(timeline.scene().sim(), device)?;
            return edit(timeline, gesture, vec![wiring]);
        }
        Change::Delete(area) => {
            let edits = gestures::delete_area(timeline.scene().sim().world(), area);
            return Some(commit(timeline, edits, Attempt::Delete, Outcome::Deleted));
        }
        Change::Cut(area) => {
            let world = timeline.scene().sim().world();
            let outcome = Outcome::Cut(Stamp::copy(world, area));
            let edits = gestures::delete_area(world, area);
            return Some(commit(timeline, edits, Attempt::Cut, outcome));
        }
        Change::Feed { edits, summary } => {
            return Some(commit(
                timeline,
                edits,
                Attempt::Feed,
                Outcome::Fed(summary),
            ));
        }
        Change::Flush(area) => {
            let sim = timeline.scene().sim();
            let tiles = sim.one_of_each_system(sim.world().within(area).collect());
            let edits = tiles.into_iter().map(Edit::Flush).collect();
            return edit(timeline, Gesture::new(), edits);
        }
        Change::Tune {
            gesture,
            settings,
            pane,
        } => tune(timeline, gesture, settings, pane),
        Change::Undo => timeline.undo(quick_replay_ticks(timeline)),
        Change::Redo => timeline.redo(quick_replay_ticks(timeline)),
        Change::Schedule { tick, edits } => timeline.schedule_all(tick, edits),
        Change::MoveMark { gesture, tick } => timeline.move_marks(gesture, tick),
        Change::ReplaceMark { gesture, edit } => timeline.replace_mark(gesture, edit),
        Change::SetClip(settings) => timeline.relabel(|scene| scene.clip = settings.clone()),
        Change::DeleteMark(gesture) => timeline.delete_marks(gesture),
        Change::DiscardFuture => timeline.discard_future(),

        Change::TunePane { pane, settings } => {
            timeline.edit(Gesture::new(), Edit::Set(settings), Some(pane))
        }
        Change::Split(panes) => timeline.split(&panes),
        Change::BeforeAndAfter(edits) => timeline.split_before_and_after(edits),
        Change::RenamePane { pane, title } => rename_pane(timeline, pane, title),
        Change::DefineFluids(fluids) => define_fluids(timeline, &fluids),
    }
    None
}

/// How many ticks can be replayed before the user would feel that they are waiting.
fn quick_replay_ticks(timeline: &Timeline) -> u64 {
    const QUICK_MS: f32 = 500.0;
    let tick_ms: f32 = timeline
        .scene()
        .panes
        .iter()
        .map(|pane| pane.sim.timings().total_ms())
        .sum();
    (QUICK_MS / tick_ms) as u64
}

/// Makes all of the edits in every pane, or none. No edits leave no step of undo.
fn edit_all(timeline: &mut Timeline, gesture: Gesture, edits: Vec<Edit>) -> Result<(), EditError> {
    if edits.is_empty() {
        return Ok(());
    }
    timeline.edit_all(gesture, edits, None)
}

/// Makes the edits as a gesture of their own, and reports `outcome` if they were made.
fn commit(timeline: &mut Timeline, edits: Vec<Edit>, attempt: Attempt, outcome: Outcome) -> Notice {
    match edit_all(timeline, Gesture::new(), edits) {
        Ok(()) => Notice::Done(outcome),
        Err(cause) => Notice::Refused {
            attempt,
            cause,
            places: Vec::new(),
        },
    }
}

fn edit(timeline: &mut Timeline, gesture: Gesture, edits: Vec<Edit>) -> Option<Notice> {
    let attempt = match edits.len() {
        1 => Attempt::Edit,
        _ => Attempt::Gesture,
    };
    let places = Vec::from_iter(
        edits
            .first()
            .filter(|_| attempt == Attempt::Edit)
            .and_then(Edit::place),
    );
    let cause = edit_all(timeline, gesture, edits).err()?;
    Some(Notice::Refused {
        attempt,
        cause,
        places,
    })
}

/// One step of a drag can be refused many times over, so only the last refusal is reported.
fn drag(timeline: &mut Timeline, gesture: Gesture, edits: Vec<Edit>) -> Option<Notice> {
    let mut last_error = None;
    let mut places = Vec::new();
    for edit in edits {
        let place = edit.place();
        // An entity that one pane refuses is built in none, so that they stay the same build.
        let panes = &timeline.scene().panes;
        if let Edit::Place(def) = &edit
            && panes.len() > 1
            && let Some(error) = panes.iter().find_map(|pane| pane.sim.check(def).err())
        {
            last_error = Some(error);
            places.extend(place);
            continue;
        }
        timeline.edit(gesture, edit, None);
        // Making an edit replays nothing, so whatever was skipped is this one.
        if let Some(skipped) = timeline.take_skipped().pop() {
            last_error = Some(skipped.error);
            places.extend(place);
        }
    }
    Some(Notice::Refused {
        attempt: Attempt::Edit,
        cause: last_error?,
        places,
    })
}

fn tune(timeline: &mut Timeline, gesture: Gesture, settings: Vec<Setting>, pane: usize) {
    let panes = &timeline.scene().panes;
    let differs_by_pane = |setting: &Setting| {
        panes.len() > 1 && panes.iter().any(|pane| pane.keeps_its_own(&setting.key))
    };
    let (for_pane, for_all): (Vec<_>, Vec<_>) = settings.into_iter().partition(differs_by_pane);
    if !for_pane.is_empty() {
        timeline.edit(gesture, Edit::Set(for_pane), Some(pane));
    }
    if !for_all.is_empty() {
        timeline.edit(gesture, Edit::Set(for_all), None);
    }
}

/// Gives the scene the user's own fluids that a clipping names, and renumbers them as the scene does.
fn adopt_fluids(timeline: &mut Timeline, clipping: &mut Clipping) {
    for def in &mut clipping.stamp.entity_defs {
        let filter = def.entity.settings().filter;
        let Some(fluid) = filter
            .and_then(|id| clipping.fluids.get(id))
            .filter(|fluid| fluid.is_custom)
        else {
            continue;
        };
        if timeline.scene().sim().fluids().find(&fluid.name).is_none() {
            define_fluids(timeline, std::slice::from_ref(fluid));
        }
        // With no room for it, the entity names no fluid of this scene, and is refused for that.
        let id = timeline
            .scene()
            .sim()
            .fluids()
            .find(&fluid.name)
            .unwrap_or(FluidId::NONE);
        def.entity.configure(|settings| settings.filter = Some(id));
    }
}

fn paste(timeline: &mut Timeline, mut clipping: Clipping, mode: PasteMode) -> Option<Notice> {
    adopt_fluids(timeline, &mut clipping);
    // Panes that are being compared keep what sets them apart.
    let differing_keys = &timeline.scene().panes[0].differing_keys;
    clipping
        .settings
        .retain(|setting| !differing_keys.contains(&setting.key));
    let mut edits = gestures::paste(timeline.scene().sim(), clipping);
    if edits.is_empty() {
        return Some(Notice::Done(Outcome::NothingToPaste));
    }
    let mut refusals = match mode {
        PasteMode::AllOrNothing => Vec::new(),
        PasteMode::WhatFits => drop_refused(timeline, &mut edits),
    };
    let built = edits
        .iter()
        .filter(|edit| matches!(edit, Edit::Place(_)))
        .count();
    // A paste that builds nothing must not allow mixing or leave scenery either.
    if built == 0 && !refusals.is_empty() {
        edits.clear();
    }
    let outcome = edit_all(timeline, Gesture::new(), edits.clone());
    if outcome.is_err() {
        refusals = drop_refused(timeline, &mut edits);
    }
    let places = refusals.iter().filter_map(|(place, _)| *place).collect();
    Some(match outcome {
        Err(cause) => Notice::Refused {
            attempt: Attempt::Paste,
            cause,
            places,
        },
        Ok(()) => Notice::Done(Outcome::PastedInPart {
            built,
            left_out: places,
            cause: refusals.into_iter().next()?.1,
        }),
    })
}

/// Tries the edits on a copy of the scene, drops those that are refused, and returns where and why.
fn drop_refused(timeline: &Timeline, edits: &mut Vec<Edit>) -> Vec<(Option<Area>, EditError)> {
    let panes = timeline.scene().panes.iter();
    let mut trials: Vec<Simulation> = panes.map(|pane| pane.sim.clone()).collect();
    let mut errors = Vec::new();
    let mut left_out = FxHashSet::default();
    edits.retain_mut(|edit| {
        if let Edit::Wire(wires) = edit {
            wires.retain(|Wire { from, to, .. }| {
                !left_out.contains(&from.at) && !left_out.contains(&to.at)
            });
        }
        let Err(error) = try_in_every_pane(&mut trials, edit) else {
            return true;
        };
        if let Edit::Place(def) = edit {
            left_out.insert(def.entity.at);
        }
        errors.push((edit.place(), error));
        false
    });
    errors
}

/// An entity is checked in all panes before it is built in any, so that they stay the same build.
fn try_in_every_pane(panes: &mut [Simulation], edit: &Edit) -> Result<(), EditError> {
    if let Edit::Place(def) = edit {
        for sim in panes.iter() {
            sim.check(def)?;
        }
    }
    for sim in panes {
        sim.apply(edit)?;
    }
    Ok(())
}

fn turn(timeline: &mut Timeline, area: Area, transform: Transform) -> Option<Notice> {
    let scene = timeline.scene();
    let plan = TransformPlan::new(scene.sim(), area, transform)?;
    let other_panes = scene.panes.iter().enumerate().skip(1);
    let amounts: Vec<(usize, Vec<Edit>)> = other_panes
        .map(|(index, pane)| (index, plan.amounts_for(&pane.sim)))
        .collect();

    let gesture = Gesture::new();
    if let Err(cause) = edit_all(timeline, gesture, plan.edits()) {
        return Some(Notice::Refused {
            attempt: Attempt::Transform,
            cause,
            places: vec![plan.bounds],
        });
    }
    for (pane, edits) in amounts {
        for edit in edits {
            timeline.edit(gesture, edit, Some(pane));
        }
    }
    Some(Notice::Done(Outcome::Transformed(plan.bounds)))
}

fn rename_pane(timeline: &mut Timeline, pane: usize, title: Option<String>) {
    timeline.relabel(|scene| {
        if let Some(pane) = scene.panes.get_mut(pane) {
            pane.title = title.clone();
        }
    });
}

fn define_fluids(timeline: &mut Timeline, fluids: &[Fluid]) {
    timeline.relabel(|scene| {
        for pane in &mut scene.panes {
            for fluid in fluids {
                pane.sim.define_fluid(fluid);
            }
        }
    });
}
