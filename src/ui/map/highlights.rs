//! The outlines that editing draws over a pane: the selection, the entity under the pointer, what
//! a refusal or a finding points at, the reach of a beacon or a blast, and a wire that is being dragged out.

use egui::{Color32, Painter, Pos2, Rect, Stroke, StrokeKind};
use glam::DVec2;

use super::basin_stroke::{BasinStroke, StrokeMode, port_point};
use super::layout::PaneLayout;
use super::wiring::connector_near;
use crate::catalogue::Behaviour;
use crate::cue::Sign;
use crate::explain::Finding;
use crate::geometry::{Area, Tile};
use crate::overlay::to_color32;
use crate::render::palette;
use crate::ui::state::editor::Editor;
use crate::ui::state::hand::{BasinTool, Hand};
use crate::ui::state::toasts::Toasts;
use crate::ui::state::view::View;
use crate::ui::theme;
use crate::world::{BEACON_REACH_TILES, Entity, WireColour, World};

const CORNER_RADIUS: f32 = 3.0;
const MAX_CROSSES: usize = 2000;
const SELECTION_OPACITY: f32 = 0.08;

/// Paints over one pane, in the coordinates of the map.
pub(super) struct Highlighter<'a> {
    pub painter: Painter,
    pub layout: &'a PaneLayout,
    pub view: &'a View,
    pub world: &'a World,
    pub pane: usize,
}

impl Highlighter<'_> {
    /// `marquee` is the area that is being dragged out, which is shown in place of the selection.
    pub fn paint(&self, editor: &Editor, marquee: Option<Area>, toasts: &Toasts) {
        if let Some(finding) = &self.view.lit_finding {
            self.paint_finding(finding);
        }
        if let Some(area) = marquee.or(editor.selection) {
            // A tint would hide what the tools of a basin are doing inside it.
            if !matches!(editor.hand, Hand::Basin(_)) {
                let tint = theme::ACCENT.gamma_multiply(SELECTION_OPACITY);
                self.painter
                    .rect_filled(self.rect_of(area), CORNER_RADIUS, tint);
            }
            self.outline(area, Stroke::new(1.5, theme::ACCENT));
        }
        if matches!(editor.hand, Hand::Empty | Hand::Probe | Hand::Wire(_))
            && let Some(hovered) = editor.hovered(self.world)
        {
            let line = Stroke::new(1.0, Color32::from_white_alpha(110));
            self.outline(hovered.entity.footprint(), line);
        }
        for footprint in toasts.tiles().filter_map(|tile| self.footprint_at(tile)) {
            self.ring(footprint, theme::AMBER);
        }
        for place in toasts.refused_places().take(MAX_CROSSES) {
            self.cross_out(place);
        }
        if let Some(pump) = editor.selected_one(self.world)
            && let Some(condition) = pump.entity.settings().tank_condition
            && let Some(watched_tank) = self.footprint_at(condition.tank)
        {
            self.outline(watched_tank, Stroke::new(1.5, theme::AMBER));
        }
        let held = match (&editor.hand, editor.pointer) {
            (Hand::Build(_), Some(point)) => editor.hand.stamp_at(point).entity_defs.pop(),
            _ => None,
        };
        let selected = editor
            .selected_one(self.world)
            .map(|standing| standing.entity);
        if let Some(entity) = held.map(|def| def.entity).or(selected) {
            self.paint_beacon_links(&entity);
            self.paint_basin_ports(&entity);
        }
        if let Hand::Explode(kind) = editor.hand
            && let Some(blast) = kind.blast()
            && let Some(point) = editor.pointer
        {
            let centre = self.on_screen(point);
            let radius = centre.distance(self.on_screen(point + DVec2::X * blast.reach()));
            self.painter
                .circle_stroke(centre, radius, Stroke::new(1.5, theme::RED));
        }
    }

    /// Outlines the machines that a finding holds back, draws its path, and rings its places.
    fn paint_finding(&self, finding: &Finding) {
        /// More rings than these would be no place to look at.
        const MAX_RINGS: usize = 8;
        // A gap has no entity.
        let area_at = |&tile: &Tile| self.footprint_at(tile).unwrap_or(tile.into());
        for machine in finding.machines.iter().map(area_at) {
            self.outline(machine, Stroke::new(1.0, theme::AMBER.gamma_multiply(0.6)));
        }
        let path = Vec::from_iter(
            finding
                .path
                .iter()
                .map(|tile| self.on_screen(area_at(tile).centre())),
        );
        self.painter.line(
            path.clone(),
            Stroke::new(6.0, Color32::from_black_alpha(140)),
        );
        self.painter.line(path, Stroke::new(2.5, theme::AMBER));
        for place in finding.at.iter().take(MAX_RINGS) {
            self.ring(area_at(place), Color32::WHITE);
        }
    }

    fn cross_out(&self, area: Area) {
        let rect = self.rect_of(area);
        let line = Stroke::new(2.0, theme::RED);
        self.painter.rect(
            rect,
            CORNER_RADIUS,
            theme::RED.gamma_multiply(0.25),
            line,
            StrokeKind::Inside,
        );
        let cross = Rect::from_center_size(
            rect.center(),
            egui::Vec2::splat(rect.size().min_elem() * 0.5),
        );
        self.painter
            .line_segment([cross.left_top(), cross.right_bottom()], line);
        self.painter
            .line_segment([cross.left_bottom(), cross.right_top()], line);
    }

    /// Marks the tile outside each port of a basin, which is where a pipe joins it.
    fn paint_basin_ports(&self, entity: &Entity) {
        if entity.kind().behaviour != Behaviour::Basin {
            return;
        }
        for port in entity.basin_ports() {
            let (dx, dy) = port.side.delta();
            let outside =
                Tile::containing(port_point(entity, port) + DVec2::new(dx.into(), dy.into()) / 2.0);
            let rect = self.rect_of(outside.into());
            self.painter.rect(
                rect.shrink(2.0),
                CORNER_RADIUS,
                theme::ACCENT.gamma_multiply(0.18),
                Stroke::new(1.5, theme::ACCENT),
                StrokeKind::Inside,
            );
        }
    }

    /// Outlines what the basin tool in the hand would work on.
    pub fn paint_brush(&self, editor: &Editor, mode: StrokeMode) {
        if let (Hand::Basin(tool), Some(point)) = (&editor.hand, editor.pointer)
            && let Some(stroke) = BasinStroke::begin(*tool, mode, editor, self.world)
        {
            let [min, max] = stroke.reach_at(point).map(|corner| self.on_screen(corner));
            let rounding = if *tool == BasinTool::Stir {
                f32::MAX
            } else {
                0.0
            };
            self.painter.rect_stroke(
                Rect::from_min_max(min, max),
                rounding,
                Stroke::new(1.5, Color32::WHITE),
                StrokeKind::Outside,
            );
        }
    }

    pub fn paint_handle(&self, point: DVec2) {
        self.painter.circle(
            self.on_screen(point),
            4.5,
            Color32::WHITE,
            Stroke::new(1.5, Color32::BLACK),
        );
    }

    pub fn paint_loose_sign(&self, sign: Sign) {
        let line = Stroke::new(2.0, Color32::WHITE);
        match sign {
            Sign::Arrow { tail, tip } => self.painter.arrow(
                self.on_screen(tail),
                self.on_screen(tip) - self.on_screen(tail),
                line,
            ),
            Sign::Ring { centre, radius } => {
                let radius = self
                    .on_screen(centre)
                    .distance(self.on_screen(centre + DVec2::X * radius));
                self.painter
                    .circle_stroke(self.on_screen(centre), radius, line);
            }
        }
    }

    fn ring(&self, area: Area, colour: Color32) {
        let rect = self.rect_of(area);
        let radius = rect.size().length() / 2.0 + 6.0;
        self.painter
            .circle_stroke(rect.center(), radius, Stroke::new(2.5, colour));
    }

    /// Shows a beacon's reach with the machines in it, or the beacons that reach a machine.
    fn paint_beacon_links(&self, entity: &Entity) {
        let colour = to_color32(palette::SPEED_BLUE);
        let linked = if entity.kind().behaviour == Behaviour::Beacon {
            let reach = self.rect_of(entity.footprint().grown(BEACON_REACH_TILES));
            self.painter.rect_filled(
                reach,
                CORNER_RADIUS,
                colour.gamma_multiply(SELECTION_OPACITY),
            );
            self.world.reached_by(entity)
        } else {
            self.world.beacons_around(entity)
        };
        for standing in linked {
            self.outline(standing.entity.footprint(), Stroke::new(1.5, colour));
        }
    }

    /// Paints a wire from the connector where a drag began to the pointer, or the connector under it.
    pub fn paint_loose_wire(&self, colour: WireColour, from: DVec2, pointer: DVec2) {
        let Some((_, from)) = connector_near(self.world, from) else {
            return;
        };
        let to = connector_near(self.world, pointer).map_or(pointer, |(_, point)| point);
        let line = Stroke::new(2.0, to_color32(palette::wire(colour)));
        self.painter
            .line_segment([self.on_screen(from), self.on_screen(to)], line);
    }

    fn on_screen(&self, point: DVec2) -> Pos2 {
        self.layout.screen_from_world(self.view, self.pane, point)
    }

    fn rect_of(&self, area: Area) -> Rect {
        Rect::from_min_max(
            self.on_screen(area.min.corner()),
            self.on_screen(area.max.corner() + 1.0),
        )
    }

    fn footprint_at(&self, tile: Tile) -> Option<Area> {
        Some(self.world.at(tile)?.entity.footprint())
    }

    fn outline(&self, area: Area, line: Stroke) {
        self.painter
            .rect_stroke(self.rect_of(area), CORNER_RADIUS, line, StrokeKind::Outside);
    }
}
