//! The encoders, which write a clip's pictures to disk as they come.

pub(super) mod gif;
pub(super) mod gif_palette;
#[cfg(feature = "mp4")]
pub(super) mod mp4;
#[cfg(feature = "mp4")]
mod mp4_index;
pub(super) mod png;
#[cfg(feature = "mp4")]
mod yuv;

/// Writes pictures of one size, one by one. It writes under a hidden name, so if it is dropped
/// before [`finish`](Self::finish), its path is left as it was.
pub(super) trait Encoder: Send {
    /// Adds a picture of RGBA pixels in rows from the top. Their opacity is ignored.
    fn push(&mut self, pixels: &[[u8; 4]]) -> anyhow::Result<()>;

    /// Completes the output and moves it into place.
    fn finish(self: Box<Self>) -> anyhow::Result<()>;
}
