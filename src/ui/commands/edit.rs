//! What the editing actions do: to the hand, to the selection, or to the entity under the pointer.

use super::action::EditAction;
use crate::geometry::Area;
use crate::keyed::Key;
use crate::runner::{Change, Query};
use crate::sim::Edit;
use crate::ui::state::client::Client;
use crate::ui::state::editor::{CLIPBOARD_PLACEHOLDER, Editor};
use crate::ui::state::filming;
use crate::ui::state::hand::{CopyMode, Hand};
use crate::ui::state::tabs::SideTab;
use crate::ui::state::view::View;
use crate::world::{Entity, Field, Order, Stamp, Transform, World, WorldEntity};

pub(crate) fn perform(
    action: EditAction,
    ctx: &egui::Context,
    editor: &mut Editor,
    client: &mut Client,
    view: &mut View,
) {
    let snapshot = client.snapshot().clone();
    let world = &snapshot.world;
    match action {
        EditAction::Undo => client.change(Change::Undo),
        EditAction::Redo => client.change(Change::Redo),
        EditAction::Copy => copy_selection(CopyMode::Copy, ctx, editor, client),
        EditAction::Cut => copy_selection(CopyMode::Cut, ctx, editor, client),
        EditAction::Paste => editor.wants_clipboard = true,
        EditAction::SelectAll => {
            editor.hand = Hand::Empty;
            editor.selection = world.bounds();
        }
        EditAction::Delete => {
            if let Some(area) = editor.selection {
                client.change(Change::Delete(area));
            }
        }
        EditAction::Flush => {
            if let Some(area) = editor.selection {
                client.change(Change::Flush(area));
            }
        }
        EditAction::Rotate => turn(Transform::Clockwise, editor, client),
        EditAction::RotateBack => turn(Transform::Anticlockwise, editor, client),
        EditAction::FlipHorizontal => turn(Transform::FlipHorizontal, editor, client),
        EditAction::FlipVertical => turn(Transform::FlipVertical, editor, client),
        EditAction::Pick => pick(editor, world),
        EditAction::Deselect if editor.hand != Hand::Empty => editor.hand = Hand::Empty,
        EditAction::Deselect => {
            editor.selection = None;
            view.lit_finding = None;
            view.presenting = false;
        }
        // In a clip, switching is something that happens at a moment, and no part of the build.
        EditAction::Switch if view.tabs.side == SideTab::Clip => {
            filming::add_at_playhead(client, switch(&editor.targets(world)))
        }
        EditAction::Switch => client.edit(switch(&editor.targets(world))),
        EditAction::MakeNewest => client.edit(make_newest(editor.targets(world))),
        EditAction::ReverseOrder => reorder(Reordering::Reverse, editor, client),
        EditAction::ShuffleOrder => reorder(Reordering::Shuffle, editor, client),
        EditAction::SweepOrder => reorder(Reordering::Sweep, editor, client),
    }
}

/// Copies or cuts the selection. With nothing selected, it waits for an area to be dragged out.
pub(crate) fn copy_selection(
    mode: CopyMode,
    ctx: &egui::Context,
    editor: &mut Editor,
    client: &mut Client,
) {
    let world = &client.snapshot().world;
    let selection = editor.selection;
    let holds_something = |&area: &Area| {
        world.within(area).next().is_some()
            || world.scenery.iter().any(|piece| piece.area.overlaps(area))
    };
    let Some(area) = selection.filter(holds_something) else {
        editor.hand = Hand::Copy(mode);
        return;
    };
    let snapshot = client.snapshot().clone();
    let copy = Some((client.ask(Query::Scene), area));
    match mode {
        CopyMode::Copy => {
            ctx.copy_text(CLIPBOARD_PLACEHOLDER.to_owned());
            editor.unshared_copy = copy;
            editor.hold_copy(Stamp::copy(&snapshot.world, area), &snapshot.fluids);
        }
        // The hand is filled once the simulation says that the cut was made.
        CopyMode::Cut => {
            editor.unconfirmed_cut = copy;
            client.change(Change::Cut(area));
        }
    }
}

/// Holds a copy of the entity under the pointer, or puts down what is held.
fn pick(editor: &mut Editor, world: &World) {
    editor.remember_hand();
    editor.hand = match editor.hovered(world) {
        Some(WorldEntity { mut entity, .. }) if editor.hand == Hand::Empty => {
            entity.configure(|settings| settings.label = None);
            Hand::Build(entity)
        }
        _ => Hand::Empty,
    };
}

/// Turns or flips what is held, or else what is pointed at or selected.
fn turn(transform: Transform, editor: &mut Editor, client: &mut Client) {
    if editor.hand.transform(transform) {
        return;
    }
    let targets = editor.targets(&client.snapshot().world);
    match (targets.as_slice(), editor.selection) {
        ([only], _) => client.edit(vec![turn_in_place(&only.entity, transform)]),
        ([_, _, ..], Some(area)) => client.change(Change::Transform { area, transform }),
        _ => {}
    }
}

fn turn_in_place(entity: &Entity, transform: Transform) -> Edit {
    let mut pose = transform.posed(entity);
    let is_square = entity.size().width == entity.size().height;
    let is_quarter_turn = pose.facing.is_horizontal() != entity.pose.facing.is_horizontal();
    // A quarter turn would change its footprint, so it turns right round, as in the game.
    if is_quarter_turn && !is_square {
        pose.facing = entity.pose.facing.opposite();
    }
    let fields = vec![Field::Facing(pose.facing), Field::Mirror(pose.mirror)];
    Edit::Change(entity.at, fields)
}

/// Shuts them all if any is open, and otherwise opens them all.
fn switch(targets: &[WorldEntity]) -> Vec<Edit> {
    let any_on = targets.iter().any(|target| target.entity.on);
    set_on(targets, !any_on)
}

/// The edits that open or shut entities.
pub(crate) fn set_on(targets: &[WorldEntity], on: bool) -> Vec<Edit> {
    let edit = |target: &WorldEntity| Edit::Change(target.entity.at, vec![Field::On(on)]);
    targets.iter().map(edit).collect()
}

fn make_newest(mut targets: Vec<WorldEntity>) -> Vec<Edit> {
    if targets.is_empty() {
        return Vec::new();
    }
    targets.sort_by_key(|target| target.order);
    let places = targets.iter().map(|target| (target.entity.at, None));
    vec![Edit::Reorder(places.collect())]
}

#[derive(Clone, Copy)]
enum Reordering {
    Reverse,
    Shuffle,
    /// In rows from the top left.
    Sweep,
}

/// The selected entities trade the places that they have in the build order. Unless several are
/// selected, all entities do.
fn reorder(reordering: Reordering, editor: &Editor, client: &mut Client) {
    let world = &client.snapshot().world;
    let mut entities = editor.selected(world);
    if entities.len() < 2 {
        entities = world.all().collect();
    }
    entities.sort_by_key(|standing| standing.order);
    let places: Vec<Option<Order>> = entities
        .iter()
        .map(|standing| Some(standing.order))
        .collect();
    match reordering {
        Reordering::Reverse => entities.reverse(),
        Reordering::Shuffle => {
            // The count of changes differs each time, and so each shuffle does.
            let key = Key::new(client.changes_sent());
            entities.sort_by_key(|standing| key.with(standing.order.0.into()).bits());
        }
        Reordering::Sweep => entities.sort_by_key(|standing| standing.entity.at),
    }
    let tiles = entities.iter().map(|standing| standing.entity.at);
    client.edit(vec![Edit::Reorder(tiles.zip(places).collect())]);
}
