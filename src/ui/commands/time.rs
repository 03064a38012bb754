//! What the actions that move through time do.

use super::action::TimeAction;
use crate::runner::Playback;
use crate::ui::state::client::Client;
use crate::ui::state::filming::Filming;

pub(crate) fn perform(action: TimeAction, client: &mut Client, filming: &mut Filming, now_s: f64) {
    let was_playing = filming.is_playing();
    filming.pause();
    match action {
        // The preview has a clock of its own, which follows the clip's pace.
        TimeAction::Pause if was_playing => {}
        TimeAction::Pause if filming.is_previewing => filming.play(now_s, client.snapshot()),
        TimeAction::Pause => client.play(Playback::TogglePause),
        TimeAction::Step => client.play(Playback::Step(1)),
        TimeAction::StepBack => client.play(Playback::Step(-1)),
        TimeAction::Restart => client.play(Playback::Restart),
        TimeAction::ReplayDrawing => client.play(Playback::ReplayDrawing),
        TimeAction::Slower => client.play(Playback::MultiplySpeed(0.5)),
        TimeAction::Faster => client.play(Playback::MultiplySpeed(2.0)),
    }
}
