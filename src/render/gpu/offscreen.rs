//! A texture to draw into in place of a window.

use super::device::{Gpu, GpuError};
use super::quad::Rgba;

/// A render target that can be read back, or sampled, which is how egui shows it.
pub(crate) struct Offscreen {
    pub view: wgpu::TextureView,
    texture: wgpu::Texture,
}

impl Offscreen {
    pub fn new(gpu: &Gpu, [width, height]: [u32; 2]) -> Result<Self, GpuError> {
        let max_side = gpu.device.limits().max_texture_dimension_2d;
        if width.max(height) > max_side {
            return Err(GpuError::TooLarge {
                width,
                height,
                max_side,
            });
        }
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT
            | wgpu::TextureUsages::TEXTURE_BINDING
            | wgpu::TextureUsages::COPY_SRC;
        let texture = gpu.create_texture([width.max(1), height.max(1)], usage);
        Ok(Self {
            view: texture.create_view(&Default::default()),
            texture,
        })
    }

    /// Waits for the drawing to finish, and returns the pixels in rows from the top.
    pub fn read(&self, gpu: &Gpu) -> Result<Vec<Rgba>, GpuError> {
        let size = self.texture.size();
        let padded_row_bytes = (size.width * size_of::<Rgba>() as u32)
            .next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = self.copy_to_buffer(gpu, padded_row_bytes);

        // The callback can ignore a failure, because `get_mapped_range` then fails too.
        buffer.map_async(wgpu::MapMode::Read, .., |_| {});
        gpu.device
            .poll(wgpu::PollType::wait_indefinitely())
            .map_err(|cause| GpuError::ReadBack(cause.to_string()))?;
        let bytes = buffer
            .get_mapped_range(..)
            .map_err(|cause| GpuError::ReadBack(cause.to_string()))?;

        let mut pixels = Vec::with_capacity((size.width * size.height) as usize);
        for row_bytes in bytes.chunks(padded_row_bytes as usize) {
            let (padded_row, _) = row_bytes.as_chunks();
            pixels.extend_from_slice(&padded_row[..size.width as usize]);
        }
        Ok(pixels)
    }

    fn copy_to_buffer(&self, gpu: &Gpu, bytes_per_row: u32) -> wgpu::Buffer {
        let size = self.texture.size();
        let buffer = gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("read back"),
            size: u64::from(bytes_per_row) * u64::from(size.height),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let destination = wgpu::TexelCopyBufferInfo {
            buffer: &buffer,
            layout: wgpu::TexelCopyBufferLayout {
                offset: 0,
                bytes_per_row: Some(bytes_per_row),
                rows_per_image: None,
            },
        };
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        encoder.copy_texture_to_buffer(self.texture.as_image_copy(), destination, size);
        gpu.queue.submit([encoder.finish()]);
        buffer
    }
}
