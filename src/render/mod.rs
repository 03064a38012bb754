//! A frame and a camera into any wgpu texture.
