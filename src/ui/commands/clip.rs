//! What the actions that direct a clip do.

use super::action::ClipAction;
use crate::cue::Cue;
use crate::runner::{Change, Playback};
use crate::sim::Edit;
use crate::ui::state::client::Client;
use crate::ui::state::filming::{self, Filming};
use crate::ui::state::tabs::SideTab;
use crate::ui::state::view::View;

const USUAL_MOVE_TICKS: u64 = 60;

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

            let moves = snapshot
                .time
                .marks
                .iter()
                .filter_map(|mark| match mark.direction {
                    Some(Edit::Cue(Cue::Camera { ticks, .. })) => {
                        Some((mark.tick + u64::from(ticks), mark.gesture, ticks))
                    }
                    _ => None,
                });
            let last_move = moves
                .filter(|&(end, ..)| end <= tick)
                .max_by_key(|&(end, ..)| end);
            client.change(match last_move {
                // A second view at one tick is a correction of the first.
                Some((end, gesture, ticks)) if end == tick => Change::ReplaceMark {
                    gesture,
                    edit: Edit::Cue(Cue::Camera { area, ticks }),
                },
                // The camera arrives at the playhead, so it sets off before it.
                _ => {
                    let free_from = last_move
                        .map_or(0, |(end, ..)| end)
                        .max(settings.first_tick);
                    let ticks = tick.saturating_sub(free_from).min(USUAL_MOVE_TICKS);
                    Change::Schedule {
                        tick: tick - ticks,
                        edits: vec![Edit::Cue(Cue::Camera {
                            area,
                            ticks: ticks as u32,
                        })],
                    }
                }
            });
        }
        ClipAction::Preview => {
            filming.is_previewing = !filming.is_previewing;
            filming.pause();
            // One who has paused in the clip wants to see that moment, and anyone else the whole of it.
            let stays = !filming.is_previewing
                || (snapshot.time.paused
                    && (settings.first_tick + 1..settings.last_tick()).contains(&tick));
            filming.is_to_play = !stays;
            client.play(Playback::PauseAt(if stays {
                tick
            } else {
                settings.first_tick
            }));
        }
    }
}
