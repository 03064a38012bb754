//! A clip: all that decides the pictures of a recording, worked out from a scene and its settings.

use std::ops::RangeInclusive;

use anyhow::{Result, anyhow, ensure};

use super::framing::{CameraPath, Framing, scene_bounds};
use super::layout::Layout;
use crate::overlay::{OverlayOptions, ProbeColours};
use crate::scene::{Pane, Scene};
use crate::sim::frame::View;
use crate::sim::{Edit, Event};
use crate::storyboard::{ClipSettings, Part, Storyboard, Timing};
use crate::world::Field;

#[derive(Clone, Debug)]
pub(crate) struct Clip {
    pub settings: ClipSettings,
    pub timing: Timing,
    /// A title for each pane, which is empty if the pane is to have none.
    pub titles: Vec<String>,
    /// The colours that its probes have had so far, which they keep.
    pub(super) probe_colours: ProbeColours,
    pub(super) storyboard: Storyboard,
    pub(super) layout: Layout,
    pub(super) cameras: CameraPath,
    /// What the plot marks, each with its tick.
    pub(super) marks: Vec<(u64, String)>,
}

impl Clip {
    /// Refuses settings that are past a limit, and names the limit.
    pub fn new(scene: &Scene, settings: ClipSettings, framing: Framing) -> Result<Self> {
        settings.check().map_err(|why| anyhow!(why))?;
        let start = scene.tick();
        ensure!(
            settings.first_tick >= start,
            "tick {} is before tick {start}, where the scene starts",
            settings.first_tick
        );
        let storyboard = Storyboard::of(&scene.events);
        let build = scene_bounds(scene, settings.last_tick());
        let camera_for = |map_px, pane_px| framing.camera(build, map_px, pane_px);
        let layout = Layout::new(
            &settings,
            scene.panes.len(),
            storyboard.has_captions() && settings.parts.contains(&Part::Caption),
            camera_for,
        );
        let opening = camera_for(layout.map_size_px(), layout.pane_size_px());
        let marked = scene
            .events
            .iter()
            .filter(|event| event.tick > settings.first_tick);
        Ok(Self {
            timing: Timing::new(&settings, &storyboard),
            titles: titles(scene),
            probe_colours: ProbeColours::default(),
            cameras: CameraPath::new(opening, &storyboard, layout.pane_size_px()),
            marks: marked
                .filter_map(|event| Some((event.tick, mark_name(event, scene)?)))
                .collect(),
            settings,
            storyboard,
            layout,
        })
    }

    pub fn with_colours(self, probe_colours: ProbeColours) -> Self {
        Self {
            probe_colours,
            ..self
        }
    }

    /// What the frames of the picture at a time must hold.
    pub fn view_at(&self, time: f64) -> View {
        let (camera, _) = self.cameras.at(time);
        View {
            wants_production: self.settings.parts.contains(&Part::Production),
            ..camera.view(
                self.layout.pane_size_px(),
                self.settings.shading,
                self.settings.basin_shading,
            )
        }
    }

    /// The ticks of its plot. A still has no length, so its plot shows the run up to it.
    pub fn plotted_ticks(&self) -> RangeInclusive<u64> {
        let first = if self.settings.ticks == 0 {
            0
        } else {
            self.settings.first_tick
        };
        first..=self.settings.last_tick()
    }

    pub(super) fn overlay_options(&self) -> OverlayOptions {
        OverlayOptions {
            scale: self.settings.text_scale as f32,
            parts: self.settings.parts.clone(),
            colour_blind: self.settings.colour_blind,
            is_for_clip: self.settings.ticks > 0,
        }
    }
}

/// A pane that is alone and has no title takes that of the scene.
fn titles(scene: &Scene) -> Vec<String> {
    match (&scene.panes[..], &scene.title) {
        ([Pane { title: None, .. }], Some(title)) => vec![title.clone()],
        (panes, _) => panes.iter().map(Pane::heading).collect(),
    }
}

/// What an event is called for a viewer, who cannot see coordinates. Returns `None` if it cannot move a line.
fn mark_name(Event { edit, .. }: &Event, scene: &Scene) -> Option<String> {
    let name_at = |&tile| {
        scene
            .sim()
            .world()
            .at(tile)
            .map_or("it".to_owned(), |standing| {
                standing.entity.kind().label.to_lowercase()
            })
    };
    Some(match edit {
        Edit::Change(tile, fields) => match fields[..] {
            [Field::On(true)] => format!("{} opened", name_at(tile)),
            [Field::On(false)] => format!("{} shut", name_at(tile)),
            _ => format!("{} changed", name_at(tile)),
        },
        Edit::Place(def) => format!("{} built", def.entity.kind().label.to_lowercase()),
        Edit::Remove(tile) => format!("{} removed", name_at(tile)),
        Edit::Explode(kind, _) => kind.blast().map(|_| kind.name().to_owned())?,
        Edit::Flush(_) => "flushed".to_owned(),
        Edit::Set(_) | Edit::Reorder(_) => edit.describe(),
        Edit::Basin(..) | Edit::Wire(_) | Edit::Unwire(_) => String::new(),
        Edit::Spawn(..)
        | Edit::Clear(_)
        | Edit::Caption(..)
        | Edit::Note(..)
        | Edit::Scenery(_)
        | Edit::Demolish(_)
        | Edit::Cue(_) => return None,
    })
}
