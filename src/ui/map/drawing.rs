//! What the interface leaves for the window's GPU to draw.
//!
//! The interface shows pane `n` as egui's texture `TextureId::User(n)`, and the preview as the one after the last.

use std::sync::Arc;

use egui::{Pos2, Rect, TextureId, pos2};
use glam::Vec2;

use crate::render::{Camera, Style};
use crate::scene::MAX_PANES;
use crate::video::{Clip, Shot};

pub(crate) const PREVIEW_TEXTURE: TextureId = TextureId::User(MAX_PANES as u64);
pub(super) const WHOLE_TEXTURE: Rect = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));

pub(crate) enum MapDrawing {
    /// The frames of the snapshot, each into the texture of its pane.
    Panes {
        pane_px: Vec2,
        camera: Camera,
        style: Style,
    },
    Preview {
        clip: Arc<Clip>,
        shot: Shot,
    },
    /// The textures are right as they are.
    Unchanged,
}
