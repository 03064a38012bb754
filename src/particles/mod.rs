//! Blood, debris and spray.

/// A particle as it is drawn. Positions are in tiles from the corner of the viewed area.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
pub(crate) struct Sprite {
    /// The point on the ground below it.
    pub ground: [f32; 2],
    /// In tiles; 0 once it has landed.
    pub height: f32,
    /// In tiles.
    pub radius: f32,
    /// sRGB, and the opacity that is left.
    pub colour: [u8; 4],
    /// [`Sprite::DROP`], [`Sprite::DEBRIS`] or [`Sprite::EMBER`].
    pub shape: u16,
    /// Fixed for its life, to vary its outline.
    pub variant: u16,
}

impl Sprite {
    pub const DROP: u16 = 0;
    pub const DEBRIS: u16 = 1;
    pub const EMBER: u16 = 2;
}
