//! The keys, and the pointer over the map.
//!
//! Events are queued and handled one by one, so that none is lost or reordered when a frame holds
//! many. Keys become requests, which the shell dispatches before it hands over the next event.

use std::collections::VecDeque;

use egui::{Context, Event, Key, Modifiers, MouseWheelUnit, PointerButton, Pos2, RawInput};
use glam::DVec2;

use super::basin_stroke::StrokeMode;
use super::layout::PaneLayout;
use super::stroke::{Press, Stroke};
use crate::runner::PasteMode;
use crate::ui::commands::action::{Action, FileAction, ViewAction};
use crate::ui::commands::request::Requests;
use crate::ui::state::client::Client;
use crate::ui::state::editor::Editor;
use crate::ui::state::tabs::SideTab;
use crate::ui::state::tools::tools;
use crate::ui::state::view::View;

const PAN_POINTS_PER_S: f64 = 700.0;
/// After a slow frame the map pans by no more than this much time's worth.
const MAX_PAN_STEP_S: f32 = 0.1;
const HANDLE_REACH_POINTS: f64 = 9.0;
const ZOOM_PER_LINE: f64 = 1.12;
const SCROLL_POINTS_PER_LINE: f64 = 20.0;

/// The direction in which a key at this position moves the camera, whatever is printed on it.
fn pan_direction(position: Key) -> Option<DVec2> {
    match position {
        Key::W => Some(DVec2::NEG_Y),
        Key::A => Some(DVec2::NEG_X),
        Key::S => Some(DVec2::Y),
        Key::D => Some(DVec2::X),
        _ => None,
    }
}

/// The parts that input acts on, borrowed for one call.
pub(crate) struct InputTargets<'a> {
    pub ctx: &'a Context,
    pub layout: &'a PaneLayout,
    pub view: &'a mut View,
    pub editor: &'a mut Editor,
    pub client: &'a mut Client,
    pub requests: &'a mut Requests,
    /// The preview stands in for the map, so the pointer is never on that.
    pub is_map_hidden: bool,
}

/// What the pointer and the keys are in the middle of.
#[derive(Default)]
pub(crate) struct Input {
    queue: VecDeque<Event>,
    /// Where the pointer is on screen.
    pointer: Option<Pos2>,
    stroke: Option<Stroke>,
    /// The middle button is dragging the map.
    panning: bool,
    held_pan_keys: Vec<Key>,
    /// Alt is down and nothing else has been since. Alt+Tab must not toggle the overlay.
    alt_alone: bool,
    /// A text field had the keyboard when the frame began.
    typing: bool,
    /// A menu or a question was open when the frame began, so a click or a key is meant for that.
    blocked: bool,
}

impl Input {
    /// Looks at a frame's input before egui does. Tab is kept from egui, which would move the
    /// focus with it.
    pub fn intercept(&mut self, ctx: &Context, raw: &mut RawInput) {
        self.typing = ctx.egui_wants_keyboard_input();
        self.blocked = egui::Popup::is_any_open(ctx)
            || ctx.memory(|memory| memory.top_modal_layer().is_some());
        if !self.has_keyboard() {
            return;
        }
        let is_tab = |event: &mut Event| matches!(event, Event::Key { key: Key::Tab, .. });
        for tab in raw.events.extract_if(.., is_tab) {
            if matches!(tab, Event::Key { modifiers, .. } if modifiers.is_none()) {
                self.queue.push_back(tab);
            }
        }
    }

    pub fn is_typing(&self) -> bool {
        self.typing
    }

    pub(super) fn stroke(&self) -> Option<&Stroke> {
        self.stroke.as_ref()
    }

    /// Adds this frame's events to those that are waiting.
    pub fn queue_events(&mut self, ctx: &Context) {
        ctx.input(|input| self.queue.extend(input.events.iter().cloned()));
    }

    #[cfg(test)]
    pub fn is_idle(&self) -> bool {
        self.queue.is_empty()
    }

    /// Handles the next event. Returns `false` if there is none, or if it has to wait.
    pub fn handle_next(&mut self, to: &mut InputTargets<'_>) -> bool {
        let Some(event) = self.queue.pop_front() else {
            return false;
        };
        // A field hands over its text as it loses the keyboard, so the save waits a frame for that.
        let saves_while_typing = self.is_save_while_typing(&event);
        if saves_while_typing {
            to.ctx.memory_mut(egui::Memory::stop_text_input);
            to.ctx.request_repaint();
        }
        if saves_while_typing || self.must_wait(&event, to.client) {
            self.queue.push_front(event);
            return false;
        }
        self.handle(event, to);
        true
    }

    /// Call after the frame's events. Pans for the keys that are held, and finds the pointer
    /// again, since the map may have moved under it.
    pub fn finish_frame(&mut self, to: &mut InputTargets<'_>) {
        let held = self.held_pan_keys.iter();
        let direction: DVec2 = held.filter_map(|&key| pan_direction(key)).sum();
        if direction != DVec2::ZERO {
            let step_s = to.ctx.input(|input| input.stable_dt).min(MAX_PAN_STEP_S);
            let offset = (-direction * PAN_POINTS_PER_S * f64::from(step_s)).as_vec2();
            pan(egui::vec2(offset.x, offset.y), to);
            to.ctx.request_repaint();
        }
        self.move_pointer(self.pointer, to);
    }

    fn has_keyboard(&self) -> bool {
        !self.typing && !self.blocked
    }

    fn is_save_while_typing(&self, event: &Event) -> bool {
        let action = KeyEvent::of(event).and_then(|key| key.action());
        self.typing && !self.blocked && action == Some(Action::File(FileAction::Save))
    }

    /// A key that reads the scene waits until the snapshot shows every earlier change. Otherwise
    /// a quick second R would turn the selection as it was before the first. Nothing waits for a
    /// long replay, which the user must be able to stop.
    fn must_wait(&self, event: &Event, client: &Client) -> bool {
        let action = KeyEvent::of(event).and_then(|key| key.action());
        self.has_keyboard()
            && action.is_some_and(Action::reads_the_scene)
            && !client.shows_all_changes()
            && client.snapshot().time.seeking.is_none()
    }

    fn handle(&mut self, event: Event, to: &mut InputTargets<'_>) {
        if let Some(key) = KeyEvent::of(&event) {
            self.handle_key(&key, to);
            return;
        }
        let is_over_map = to.editor.pointer.is_some();
        match event {
            Event::PointerMoved(point) => {
                if self.panning
                    && let Some(last) = self.pointer
                {
                    pan(point - last, to);
                }
                self.move_pointer(Some(point), to);
            }
            Event::PointerGone => self.move_pointer(None, to),
            Event::PointerButton {
                pos,
                button,
                pressed,
                modifiers,
            } => {
                self.alt_alone = false;
                self.move_pointer(Some(pos), to);
                self.release(button, to);
                if pressed {
                    self.press(button, modifiers, to);
                }
            }
            Event::MouseWheel {
                unit,
                delta,
                modifiers,
                ..
            } if is_over_map => self.scroll(unit, delta, modifiers, to),
            Event::Zoom(factor) if is_over_map => self.zoom(factor.into(), to),
            // The releases of whatever is held will go to another window.
            Event::WindowFocused(false) => {
                self.release(PointerButton::Primary, to);
                self.panning = false;
                self.alt_alone = false;
                self.held_pan_keys.clear();
                self.pointer = None;
            }
            _ => {}
        }
    }

    /// The pane under the pointer, unless a window or a menu covers it.
    fn uncovered_pane(&self, to: &InputTargets<'_>) -> Option<usize> {
        let point = self.pointer?;
        let layer = to.ctx.layer_id_at(point);
        let is_covered = layer.is_some_and(|layer| layer.order != egui::Order::Background);
        // The edge of a panel can be dragged from a little way into the map.
        let is_on_edge = to
            .ctx
            .interaction_snapshot(|found| !found.hovered.is_empty())
            && !to.layout.is_well_inside(point);
        if is_covered || is_on_edge || self.blocked || to.is_map_hidden {
            return None;
        }
        to.layout.pane_at(point)
    }

    fn move_pointer(&mut self, point: Option<Pos2>, to: &mut InputTargets<'_>) {
        self.pointer = point;
        let pane = match &self.stroke {
            Some(stroke) => Some(stroke.pane()),
            // A slider that is being dragged may lead the pointer over the map.
            None if to.ctx.dragged_id().is_some() => None,
            None => self.uncovered_pane(to),
        };
        let on_map = (pane.zip(point))
            .map(|(pane, point)| to.layout.world_from_screen(to.view, pane, point));
        let has_moved = on_map != to.editor.pointer;
        to.editor.pointer = on_map;
        if has_moved
            && let Some(stroke) = &mut self.stroke
            && let Some(point) = on_map
        {
            stroke.drag(point, &to.editor.hand, to.client);
        }
    }

    fn press(&mut self, button: PointerButton, modifiers: Modifiers, to: &mut InputTargets<'_>) {
        let Some(pane) = self.uncovered_pane(to) else {
            return;
        };
        let mode = match button {
            PointerButton::Primary => StrokeMode::Apply,
            PointerButton::Secondary => StrokeMode::Remove,
            PointerButton::Middle => {
                self.panning = true;
                return;
            }
            PointerButton::Extra1 | PointerButton::Extra2 => return,
        };
        let Some(point) = to.editor.pointer else {
            return;
        };
        to.view.active_pane = pane;
        self.typing = false;
        to.ctx.memory_mut(egui::Memory::stop_text_input);
        let paste_mode = if modifiers.shift {
            PasteMode::WhatFits
        } else {
            PasteMode::AllOrNothing
        };
        let points_per_tile = to.view.camera.pixels_per_tile / f64::from(to.ctx.pixels_per_point());
        let handle_reach =
            (to.view.tabs.side == SideTab::Clip).then_some(HANDLE_REACH_POINTS / points_per_tile);
        let press = Press {
            pane,
            point,
            mode,
            paste_mode,
            handle_reach,
        };
        self.stroke = Some(Stroke::begin(press, to.editor, to.client));
    }

    /// Ends whatever a button was doing. Either of the main buttons ends a stroke of the other.
    fn release(&mut self, button: PointerButton, to: &mut InputTargets<'_>) {
        match button {
            PointerButton::Primary | PointerButton::Secondary => {
                if let Some(stroke) = self.stroke.take() {
                    stroke.end(to.ctx, to.editor, to.client);
                }
            }
            PointerButton::Middle => self.panning = false,
            PointerButton::Extra1 | PointerButton::Extra2 => {}
        }
    }

    fn scroll(
        &self,
        unit: MouseWheelUnit,
        delta: egui::Vec2,
        modifiers: Modifiers,
        to: &mut InputTargets<'_>,
    ) {
        let lines = match unit {
            // Two fingers on a touchpad scroll by points.
            MouseWheelUnit::Point if !modifiers.ctrl => return pan(delta, to),
            MouseWheelUnit::Point => f64::from(delta.y) / SCROLL_POINTS_PER_LINE,
            MouseWheelUnit::Line | MouseWheelUnit::Page => f64::from(delta.y),
        };
        self.zoom(ZOOM_PER_LINE.powf(lines), to);
    }

    fn zoom(&self, factor: f64, to: &mut InputTargets<'_>) {
        if let Some(point) = self.pointer
            && let Some(pane) = to.layout.pane_at(point)
        {
            let point_px = to.layout.pane_px_from_screen(pane, point);
            to.view.camera.zoom_at(point_px, to.view.pane_px, factor);
        }
    }

    fn handle_key(&mut self, key: &KeyEvent, to: &mut InputTargets<'_>) {
        let is_alt = key.key == Key::AltLeft;
        if is_alt && !key.pressed && self.alt_alone {
            to.requests.perform(ViewAction::Overlay);
        }
        self.alt_alone = is_alt && key.pressed;

        self.held_pan_keys.retain(|&held| held != key.position);
        if key.pans() {
            if key.pressed && self.has_keyboard() {
                self.held_pan_keys.push(key.position);
            }
        } else if let Some(action) = key.action() {
            if self.has_keyboard() {
                to.requests.perform(action);
            }
        } else if let Some(tool) = tools().find(|tool| tool.key == Some(key.position))
            && key.pressed
            && !key.modifiers.command
            && self.has_keyboard()
        {
            to.editor.take_up(tool.hand());
        }
    }
}

fn pan(offset_points: egui::Vec2, to: &mut InputTargets<'_>) {
    let offset_px = offset_points * to.ctx.pixels_per_point();
    to.view
        .pan(DVec2::new(offset_px.x.into(), offset_px.y.into()));
}

/// A key going down or up.
struct KeyEvent {
    /// What the keyboard's layout says that it is.
    key: Key,
    /// The key that a US keyboard has in its place.
    position: Key,
    pressed: bool,
    repeat: bool,
    modifiers: Modifiers,
}

impl KeyEvent {
    fn of(event: &Event) -> Option<Self> {
        let &Event::Key {
            key,
            physical_key,
            pressed,
            repeat,
            modifiers,
        } = event
        else {
            return None;
        };
        Some(Self {
            key,
            position: physical_key.unwrap_or(key),
            pressed,
            repeat,
            modifiers,
        })
    }

    fn pans(&self) -> bool {
        self.modifiers.is_none() && pan_direction(self.position).is_some()
    }

    fn action(&self) -> Option<Action> {
        if !self.pressed || self.pans() {
            return None;
        }
        let mut action = Action::for_key(self.key, self.modifiers);
        // On some layouts a pan key hides a letter, so a letter that means nothing stands for the
        // one at its position.
        if action.is_none() && self.modifiers.is_none() {
            action = Action::for_key(self.position, self.modifiers);
        }
        action.filter(|action| !self.repeat || action.repeats())
    }
}
