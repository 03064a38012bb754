//! What the tabs  are given.

use crate::ui::commands::request::Requests;
use crate::ui::state::client::Client;
use crate::ui::state::editor::Editor;
use crate::ui::state::filming::Filming;
use crate::ui::state::jobs::Jobs;
use crate::ui::state::preferences::PreferenceStore;
use crate::ui::state::toasts::Toasts;
use crate::ui::state::tuner::Tuner;
use crate::ui::state::view::View;

/// The parts that a tab acts on, borrowed for one frame.
pub(crate) struct TabContext<'a> {
    pub client: &'a mut Client,
    pub editor: &'a mut Editor,
    pub filming: &'a mut Filming,
    pub view: &'a mut View,
    pub tuner: &'a mut Tuner,
    pub preferences: &'a mut PreferenceStore,
    pub jobs: &'a mut Jobs,
    pub toasts: &'a mut Toasts,
    pub requests: &'a mut Requests,
}
