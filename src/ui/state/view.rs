//! How the map is shown: the camera, the shading, and what is written over it.

use glam::{DVec2, Vec2};

use super::tabs::OpenTabs;
use crate::catalogue::Rgb;
use crate::explain::Finding;
use crate::geometry::{Area, MAX_COORDINATE};
use crate::overlay::{Overlay, OverlayOptions};
use crate::render::Camera;
use crate::render::palette::Palette;
use crate::runner::{Snapshot, TickRange};
use crate::scene::Scene;
use crate::sim::frame::{self, BasinShading, Quantity, Shading};
use crate::storage::Preferences;
use crate::storyboard::{ClipSettings, Part};

/// An empty scene opens on this many tiles each way from the origin.
const EMPTY_SCENE_RADIUS_TILES: i32 = 7;

/// The choices that decide what the map looks like. None of them changes the scene.
pub(crate) struct View {
    /// All panes share it.
    pub camera: Camera,
    /// The size of one pane, in pixels.
    pub pane_px: Vec2,
    /// What to bring into view, once the size of a pane is known.
    pub area_to_fit: Option<Area>,
    /// The pane that the panels describe, which is the one that was last clicked.
    pub active_pane: usize,
    /// The panes are one above the other, and not side by side.
    pub stacked: bool,
    pub shading: Shading,
    pub basin_shading: BasinShading,

    pub overlay: OverlayOptions,
    pub map_overlay: Overlay,
    /// What the plot of the probes shows.
    pub plot: Quantity,
    /// The ticks that it covers, while it is shown.
    pub plotted_ticks: Option<TickRange>,
    /// The panels and windows are hidden.
    pub presenting: bool,
    pub tabs: OpenTabs,
    /// The finding whose places and path are lit on the map.
    pub lit_finding: Option<Finding>,
}

impl View {
    pub fn new(preferences: &Preferences) -> Self {
        let mut overlay = OverlayOptions {
            colour_blind: preferences.colour_blind,
            ..OverlayOptions::default()
        };
        overlay.set(Part::Tick, false);
        Self {
            camera: Camera::default(),
            pane_px: Vec2::ONE,
            area_to_fit: None,
            active_pane: 0,
            stacked: false,
            shading: Shading::default(),
            basin_shading: BasinShading::default(),
            overlay,
            map_overlay: Overlay::default(),
            plot: Quantity::Flow,
            plotted_ticks: None,
            presenting: false,
            tabs: OpenTabs::remembered(&preferences.panels),
            lit_finding: None,
        }
    }

    /// Looks at a scene that is being opened.
    pub fn reset_for(&mut self, scene: &Scene) {
        let sim = scene.sim();
        let area = scene.view.or_else(|| sim.world().bounds());
        self.fit(area.unwrap_or(Area::default().grown(EMPTY_SCENE_RADIUS_TILES)));
        self.active_pane = 0;
        self.lit_finding = None;
        self.map_overlay = Overlay::default();
        self.plot = Quantity::most_common(sim.probe_views());
    }

    pub fn fit(&mut self, area: Area) {
        self.area_to_fit = Some(area);
    }

    /// The tiles that a pane shows.
    pub fn visible_area(&self) -> Area {
        self.camera.framed_area(self.pane_px)
    }

    /// What the simulation must put in a frame for this view.
    pub fn frame_view(&self) -> frame::View {
        frame::View {
            wants_production: self.overlay.shows(Part::Production),
            ..self
                .camera
                .view(self.pane_px, self.shading, self.basin_shading)
        }
    }

    /// Slides the map across the screen.
    pub fn pan(&mut self, offset_px: DVec2) {
        let edge = DVec2::splat(MAX_COORDINATE.into());
        let centre = self.camera.centre - offset_px / self.camera.pixels_per_tile;
        self.camera.centre = centre.clamp(-edge, edge);
    }

    /// Zooms out, if need be, until an area of this size would fit.
    pub fn zoom_out_to_fit(&mut self, area: Area) {
        let fitting = Camera::fit(area, self.pane_px).pixels_per_tile;
        self.camera.pixels_per_tile = self.camera.pixels_per_tile.min(fitting);
    }

    /// A fluid's colour as the map draws it, which differs with colour-blind-safe colours.
    pub fn fluid_colour(&self, snapshot: &Snapshot, colour: Rgb) -> Rgb {
        match snapshot.frames.first() {
            Some(frame) => Palette::new(frame, self.overlay.colour_blind).fluid(colour),
            None => colour,
        }
    }

    /// The settings of one picture of the map as it is shown now.
    pub fn still(&self, tick: u64, size: [u32; 2]) -> ClipSettings {
        ClipSettings {
            first_tick: tick,
            size,
            shading: self.shading,
            basin_shading: self.basin_shading,
            parts: self.overlay.parts.clone(),
            colour_blind: self.overlay.colour_blind,
            ..ClipSettings::default()
        }
    }
}
