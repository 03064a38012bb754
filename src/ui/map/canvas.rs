//! Shows the panes with all that goes over them, and tells the simulation what is in view.

use egui::{Color32, CursorIcon, Rect, Stroke, StrokeKind, TextureId, Ui};

use super::basin_stroke::StrokeMode;
use super::drawing::{MapDrawing, WHOLE_TEXTURE};
use super::ghosts::{self, Ghosts};
use super::highlights::Highlighter;
use super::input::Input;
use super::layout::PaneLayout;
use super::{hover_card, signs};
use crate::cue::Cue;
use crate::geometry::Area;
use crate::overlay;
use crate::render::Style;
use crate::runner::{HistoryScope, Snapshot, ViewRequest};
use crate::storyboard::Part;
use crate::ui::state::client::Client;
use crate::ui::state::editor::Editor;
use crate::ui::state::hand::Hand;
use crate::ui::state::tabs::SideTab;
use crate::ui::state::toasts::Toasts;
use crate::ui::state::view::View;
use crate::ui::theme;
use crate::world::Stamp;

/// The parts that the map shows, borrowed for one frame.
pub(crate) struct Canvas<'a> {
    pub layout: &'a PaneLayout,
    pub input: &'a Input,
    pub view: &'a mut View,
    pub editor: &'a Editor,
    pub toasts: &'a Toasts,
    /// Where the toasts are, which the overlay keeps off.
    pub toast_rect: Option<Rect>,
}

impl Canvas<'_> {
    pub fn show(mut self, ui: &Ui, client: &mut Client) -> MapDrawing {
        let snapshot = client.snapshot().clone();
        let stamp = self.stamp_to_preview(&snapshot);
        let in_view = self.view.frame_view().area;
        let ghosts = Ghosts::of(&stamp, &self.editor.hand, &snapshot, in_view);
        client.set_view(self.view_request(ui, &snapshot, stamp));

        self.paint_panes(ui, &snapshot);
        if !client.shows_this_scene() {
            // The probes of the scene before must not keep their colours from those of the new one.
            self.view.map_overlay = overlay::Overlay::default();
        }
        self.outline_active_pane(ui);
        if self.editor.pointer.is_some() {
            self.decorate_pointer(ui, &snapshot, ghosts.first_refusal.as_deref());
        }
        MapDrawing::Panes {
            pane_px: self.view.pane_px,
            camera: self.view.camera,
            style: Style {
                grid: self.view.overlay.shows(Part::Grid),
                is_camera_moving: false,
                colour_blind: self.view.overlay.colour_blind,
                ghosts: ghosts.views,
            },
        }
    }

    /// What a click, or letting go of the stroke, would build.
    fn stamp_to_preview(&self, snapshot: &Snapshot) -> Stamp {
        let hand = &self.editor.hand;
        match (self.input.stroke(), self.editor.pointer) {
            (Some(stroke), _) => stroke.preview(hand, &snapshot.world),
            (None, Some(point)) => hand.stamp_at(point),
            (None, None) => Stamp::default(),
        }
    }

    fn view_request(&self, ui: &Ui, snapshot: &Snapshot, stamp: Stamp) -> ViewRequest {
        let pointer = ui.ctx().pointer_hover_pos();
        let hovered_pane = pointer.and_then(|point| self.layout.pane_at(point));
        let selected = self.editor.selected_one(&snapshot.world);
        ViewRequest {
            view: Some(self.view.frame_view()),
            active_pane: self.view.active_pane,
            hovered: self.editor.hovered_tile(),
            hovered_pane: hovered_pane.unwrap_or(self.view.active_pane),
            selected: selected.map(|standing| standing.entity.at),
            ghosts: ghosts::defs_to_check(stamp),
            plotted_ticks: self.view.plotted_ticks,
            history: (self.view.tabs.side == SideTab::Production)
                .then(|| HistoryScope(self.editor.production_area(&snapshot.world))),
        }
    }

    fn paint_panes(&mut self, ui: &Ui, snapshot: &Snapshot) {
        let rects = self.layout.rects().iter();
        let panes: Vec<overlay::Pane<'_>> = (rects.zip(&snapshot.frames))
            .zip(snapshot.pane_titles())
            .map(|((&rect, frame), title)| overlay::Pane { rect, frame, title })
            .collect();
        for (index, pane) in panes.iter().enumerate() {
            ui.painter().image(
                TextureId::User(index as u64),
                pane.rect,
                WHOLE_TEXTURE,
                Color32::WHITE,
            );
            self.highlighter(ui, snapshot, index)
                .paint(self.editor, self.marquee(), self.toasts);
        }
        // With the panels hidden, nothing else shows the tick.
        let mut options = self.view.overlay.clone();
        options.set(Part::Tick, self.view.presenting);
        let picture = overlay::Picture {
            panes: &panes,
            camera: &self.view.camera,
            options: &options,
            storyboard: &snapshot.storyboard,
            text_rect: Rect::EVERYTHING,
            caption_rect: None,
            obstacles: self.toast_rect.as_slice(),
        };
        self.view.map_overlay.paint(ui.painter(), &picture);
        for index in 0..panes.len() {
            self.paint_what_is_dragged(&self.highlighter(ui, snapshot, index), snapshot);
        }
    }

    fn marquee(&self) -> Option<Area> {
        self.input.stroke()?.marquee(&self.editor.hand)
    }

    fn highlighter<'a>(&'a self, ui: &Ui, snapshot: &'a Snapshot, pane: usize) -> Highlighter<'a> {
        Highlighter {
            painter: ui.painter_at(self.layout.rects()[pane]),
            layout: self.layout,
            view: self.view,
            world: &snapshot.world,
            pane,
        }
    }

    /// Paints the brush, wire or sign that the pointer has, and the handles that it could take.
    fn paint_what_is_dragged(&self, highlighter: &Highlighter<'_>, snapshot: &Snapshot) {
        let stroke = self.input.stroke();
        highlighter.paint_brush(
            self.editor,
            stroke.map_or(StrokeMode::Apply, |stroke| stroke.mode()),
        );
        if let Some((colour, from)) = stroke.and_then(|stroke| stroke.loose_wire(&self.editor.hand))
            && let Some(pointer) = self.editor.pointer
        {
            highlighter.paint_loose_wire(colour, from, pointer);
        }
        if let Some(Cue::Sign { sign, .. }) = stroke.and_then(|stroke| stroke.loose_sign()) {
            highlighter.paint_loose_sign(sign);
        }
        if self.view.tabs.side == SideTab::Clip && !self.view.presenting {
            for handle in signs::handles(snapshot) {
                highlighter.paint_handle(handle.point);
            }
        }
    }

    fn outline_active_pane(&self, ui: &Ui) {
        let rects = self.layout.rects();
        if rects.len() > 1
            && !self.view.presenting
            && let Some(&rect) = rects.get(self.view.active_pane)
        {
            let line = Stroke::new(1.0, theme::ACCENT);
            ui.painter()
                .rect_stroke(rect, 0.0, line, StrokeKind::Inside);
        }
    }

    fn decorate_pointer(&self, ui: &Ui, snapshot: &Snapshot, refusal: Option<&str>) {
        let hand = &self.editor.hand;
        if !matches!(hand, Hand::Empty | Hand::Build(_) | Hand::Paste(_)) {
            ui.ctx().set_cursor_icon(CursorIcon::Crosshair);
        }
        if self.input.stroke().is_some() {
            return;
        }
        match refusal {
            Some(reason) => hover_card::show_refusal(ui.ctx(), reason),
            None => hover_card::show_entity(ui.ctx(), hand, snapshot, self.view),
        }
    }
}
