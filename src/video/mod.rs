//! Records clips without a window.
//!
//! A [`Clip`] says what to show and which moment each frame of the video is. [`record`] runs the scene to each of
//! those moments, has the [`Compositor`] draw one picture of it, and hands that to an encoder on another thread. No
//! wall clock is read, so a slow machine drops nothing.

mod clip;
mod compositor;
mod encoders;
mod format;
mod framing;
mod layout;
mod shooting;
#[cfg(test)]
mod tests;

use std::path::Path;
use std::sync::mpsc;

use anyhow::Result;
pub(crate) use clip::Clip;
pub(crate) use compositor::{Compositor, Shot};
pub(crate) use format::Format;
pub(crate) use framing::Framing;
use shooting::Shooting;
pub(crate) use shooting::Supervisor;

use crate::render::Gpu;
use crate::scene::Scene;

/// How far the drawing may get ahead of the encoder, which bounds the memory that pictures take.
const MAX_WAITING_PICTURES: usize = 2;

/// How a recording ended, if it did not fail.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Outcome {
    Written { frames: u64, warnings: Vec<String> },
    Cancelled,
}

/// Runs `scene`, which `clip` was made from, and records it to `path`. A recording that fails or is cancelled leaves
/// whatever was there.
pub(crate) fn record(
    clip: &Clip,
    scene: &mut Scene,
    path: &Path,
    supervisor: &mut impl Supervisor,
) -> Result<Outcome> {
    let format = Format::of(path)?;
    let mut encoder = format.create_encoder(path, &clip.settings)?;
    // An encoder's own drafts have no name that the user knows.
    let naming_the_file = |error: anyhow::Error| {
        let prefix = format!("cannot write {}", path.display());
        if error.to_string().starts_with(&prefix) {
            error
        } else {
            error.context(prefix)
        }
    };
    let gpu = Gpu::headless()?;
    let mut compositor = Compositor::new(&gpu, clip)?;
    let mut shooting = Shooting::new(clip, scene);
    let last_frame = clip.timing.frame_count();
    let first_frame = if format == Format::Png { last_frame } else { 1 };

    let (pictures, to_encode) = mpsc::sync_channel::<Vec<[u8; 4]>>(MAX_WAITING_PICTURES);
    let is_whole = std::thread::scope(|scope| -> Result<bool> {
        let encoding = scope.spawn(|| {
            to_encode
                .into_iter()
                .try_for_each(|picture| encoder.push(&picture))
        });
        let mut is_whole = true;
        for frame in first_frame..=last_frame {
            let Some(shot) = shooting.shoot(frame, supervisor) else {
                is_whole = false;
                break;
            };
            compositor.draw(&gpu, clip, &shot);
            // The encoder hangs up only when it has failed, and then says why below.
            if pictures.send(compositor.picture.read(&gpu)?).is_err() {
                break;
            }
        }
        drop(pictures);
        encoding
            .join()
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            .map_err(naming_the_file)?;
        Ok(is_whole)
    })?;
    if !is_whole {
        return Ok(Outcome::Cancelled);
    }
    encoder.finish().map_err(naming_the_file)?;
    Ok(Outcome::Written {
        frames: last_frame - first_frame + 1,
        warnings: compositor.warnings,
    })
}
