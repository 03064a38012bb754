//! Which parts of the overlay are shown.

use std::collections::BTreeSet;

use crate::storyboard::Part;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct OverlayOptions {
    /// Multiplies the size of all text and signs.
    pub scale: f32,
    /// For [`Part::Production`], the frames must have been asked for it.
    pub parts: BTreeSet<Part>,
    /// This must agree with the map's [`Style`](crate::render::Style), or the legend would lie.
    pub colour_blind: bool,
    /// A viewer cannot look around, so a probe's card glides and does not jump, and stays when its entity has left.
    pub is_for_clip: bool,
}

impl Default for OverlayOptions {
    fn default() -> Self {
        Self {
            scale: 1.0,
            parts: Part::usual(),
            colour_blind: false,
            is_for_clip: false,
        }
    }
}

impl OverlayOptions {
    pub fn shows(&self, part: Part) -> bool {
        self.parts.contains(&part)
    }

    /// The opacity to paint a sign with. On the map it is whole, since the user may be paused on its first tick.
    pub(super) fn fade(&self, opacity: f32) -> f32 {
        if self.is_for_clip {
            opacity
        } else {
            opacity.ceil()
        }
    }

    pub fn set(&mut self, part: Part, is_shown: bool) {
        if is_shown {
            self.parts.insert(part);
        } else {
            self.parts.remove(&part);
        }
    }
}
