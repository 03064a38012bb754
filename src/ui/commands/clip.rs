//! What the actions that direct a clip do.

use super::action::ClipAction;
use crate::cue::Cue;
use crate::runner::{Change, Playback};
use crate::sim::Edit;
use crate::ui::state::client::Client;
use crate::ui::state::filming::{self, Filming};
use crate::ui::state::tabs::SideTab;
use crate::ui::state::view::View;

const USUAL_MOVE_TICKS: u32 = 60;

pub(crate) fn perform(
    action: ClipAction,
    client: &mut Client,
    view: &mut View,
    filming: &mut Filming,
) {
    view.tabs.open_side(SideTab::Clip);
    let snapshot = client.snapshot().clone();
    let settings = filming::settings(&snapshot, view);
    let tick = snapshot.shown_tick();
    match action {
        ClipAction::KeepView => {
            let area = view.camera.shown_area(view.pane_px);
            let mut marks = snapshot.time.marks.iter().filter(|mark| mark.tick == tick);
            // A second view at one tick is a correction of the first.
            let earlier = marks.find_map(|mark| match mark.direction {
                Some(Edit::Cue(Cue::Camera { ticks, .. })) => Some((mark.gesture, ticks)),
                _ => None,
            });
            if let Some((gesture, ticks)) = earlier {
                return client.change(Change::ReplaceMark {
                    gesture,
                    edit: Edit::Cue(Cue::Camera { area, ticks }),
                });
            }
            // A clip opens on its first view, and has none to move from.
            let ticks = if tick <= settings.first_tick {
                0
            } else {
                USUAL_MOVE_TICKS
            };
            filming::add_at_playhead(client, vec![Edit::Cue(Cue::Camera { area, ticks })]);
        }
        ClipAction::Preview => {
            filming.is_previewing = !filming.is_previewing;
            filming.pause();
            let is_in_clip = (settings.first_tick..=settings.last_tick()).contains(&tick);
            client.play(Playback::PauseAt(if is_in_clip {
                tick
            } else {
                settings.first_tick
            }));
        }
    }
}
