//! The formats that a clip can be written in, and the encoder for each.

use std::path::{Path, is_separator};

use anyhow::bail;

use super::encoders::Encoder;
use super::encoders::gif::{self, GifEncoder};
#[cfg(feature = "mp4")]
use super::encoders::mp4::Mp4Encoder;
use super::encoders::png::{FolderEncoder, StillEncoder};
use crate::storyboard::ClipSettings;

/// What a recording is written as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Mp4,
    Gif,
    /// One picture, of the last frame.
    Png,
    /// A folder with a numbered PNG for each frame.
    Folder,
}

impl Format {
    /// The format that a path asks for by its extension. One with none, or ending in a separator,
    /// asks for a folder.
    pub fn of(path: &Path) -> anyhow::Result<Self> {
        if path.to_string_lossy().ends_with(is_separator) {
            return Ok(Self::Folder);
        }
        let Some(extension) = path.extension() else {
            return Ok(Self::Folder);
        };
        match extension.to_string_lossy().to_lowercase().as_str() {
            "mp4" => Ok(Self::Mp4),
            "gif" => Ok(Self::Gif),
            "png" => Ok(Self::Png),
            other => bail!(
                "cannot record {}: \".{other}\" is not a format. Use .mp4, .gif or .png, or end \
                 the name with / for a folder of frames",
                path.display()
            ),
        }
    }

    /// The frame rate that a clip is recorded at when it asks for `requested_fps`.
    pub fn fps(self, requested_fps: u32) -> u32 {
        match self {
            Self::Gif => requested_fps.min(gif::MAX_FPS),
            Self::Mp4 | Self::Png | Self::Folder => requested_fps,
        }
    }

    /// Opens the output, so that a path that cannot be written fails before anything is drawn.
    pub(super) fn create_encoder(
        self,
        path: &Path,
        clip: &ClipSettings,
    ) -> anyhow::Result<Box<dyn Encoder>> {
        Ok(match self {
            #[cfg(feature = "mp4")]
            Self::Mp4 => Box::new(Mp4Encoder::create(path, clip.size, clip.fps)?),
            #[cfg(not(feature = "mp4"))]
            Self::Mp4 => bail!(
                "this build cannot write MP4. Record a .gif or a folder, or build with \
                 `--features mp4`"
            ),
            Self::Gif => Box::new(GifEncoder::create(path, clip.size, clip.fps)?),
            Self::Png => Box::new(StillEncoder::create(path, clip.size)?),
            Self::Folder => Box::new(FolderEncoder::create(path, clip.size)?),
        })
    }
}
