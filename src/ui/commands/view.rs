//! What the actions that change the view do.

use super::action::ViewAction;
use crate::sim::frame::Shading;
use crate::storyboard::Part;
use crate::ui::state::preferences::PreferenceStore;
use crate::ui::state::view::View;
use crate::world::World;

const MIN_UI_ZOOM: f32 = 0.6;
const MAX_UI_ZOOM: f32 = 3.0;
const UI_ZOOM_STEP: f32 = 0.1;

pub(crate) fn perform(
    action: ViewAction,
    view: &mut View,
    world: &World,
    preferences: &mut PreferenceStore,
) {
    let ui_zoom = preferences.get().ui_zoom;
    match action {
        ViewAction::Fit => view.area_to_fit = world.bounds(),
        ViewAction::Overlay => {
            let is_shown = !view.overlay.shows(Part::Labels);
            for part in [
                Part::Labels,
                Part::Probes,
                Part::Notes,
                Part::Alerts,
                Part::Legend,
            ] {
                view.overlay.set(part, is_shown);
            }
        }
        ViewAction::NextShading => view.shading = next_shading(view.shading),
        ViewAction::Presentation => view.presenting = !view.presenting,
        ViewAction::Larger => set_ui_zoom(preferences, ui_zoom + UI_ZOOM_STEP),
        ViewAction::Smaller => set_ui_zoom(preferences, ui_zoom - UI_ZOOM_STEP),
        ViewAction::UsualSize => set_ui_zoom(preferences, 1.0),
    }
}

/// Keeps the size of the interface usable, whatever the preferences file says.
pub(crate) fn clamp_ui_zoom(zoom: f32) -> f32 {
    zoom.clamp(MIN_UI_ZOOM, MAX_UI_ZOOM)
}

fn set_ui_zoom(preferences: &mut PreferenceStore, zoom: f32) {
    // Rounding keeps the errors of many small steps from adding up.
    let zoom = clamp_ui_zoom((zoom * 10.0).round() / 10.0);
    preferences.update(|preferences| preferences.ui_zoom = zoom);
}

fn next_shading(shading: Shading) -> Shading {
    match shading {
        Shading::Fluid => Shading::Level,
        Shading::Level => Shading::Flow,
        Shading::Flow => Shading::System,
        Shading::System => Shading::Order,
        Shading::Order => Shading::Fluid,
    }
}
