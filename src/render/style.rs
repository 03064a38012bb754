//! What decides a picture besides the frame and the camera.

use crate::sim::frame::{EntityView, PortView};

/// The viewer's choices, and what the viewer is about to build.
#[derive(Clone, Debug)]
pub(crate) struct Style {
    /// Whether to draw the lines between tiles.
    pub grid: bool,
    /// Gives the fluids colours that stay apart under the common kinds of colour blindness.
    pub colour_blind: bool,
    /// A camera that glides is not held to whole pixels, which would make it judder.
    pub is_camera_moving: bool,
    pub ghosts: Vec<Ghost>,
}

impl Default for Style {
    fn default() -> Self {
        Self {
            grid: true,
            colour_blind: false,
            is_camera_moving: false,
            ghosts: Vec::new(),
        }
    }
}

/// A translucent preview of an entity that a click would build.
#[derive(Clone, Debug)]
pub(crate) struct Ghost {
    /// A ghost belongs to no frame, so the `ports` range of this entity is ignored.
    pub entity: EntityView,
    pub ports: Vec<PortView>,
    /// Whether building it would be refused, in which case it is red and crossed out.
    pub refused: bool,
}
