//! The shaders and their render pipelines, each compiled when it is first needed.
//!
//! There are many small shaders and not one large one, because a software renderer runs every
//! branch of a shader for every pixel.

use std::sync::OnceLock;

use glam::Vec2;
use strum::EnumCount;

use super::quad::Quad;

/// The format of every texture that is drawn into or sampled.
pub(crate) const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

/// The index of the bind group that holds the [`CameraUniform`].
pub(super) const CAMERA_GROUP: u32 = 0;
/// The index of the bind group that holds a textured shader's texture and sampler.
pub(super) const TEXTURE_GROUP: u32 = 1;

/// What every shader knows of the view. It matches `Camera` in `shaders/quad.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub(crate) struct CameraUniform {
    pub size_px: Vec2,
    /// Where the canvas's origin is on the screen.
    pub origin_px: Vec2,
    pub pixels_per_tile: f32,
    pub tiles_per_pixel: f32,
    pub detail: f32,
    /// OpenGL needs the size of a uniform to be a multiple of 16 bytes.
    pub padding: f32,
}

/// A fragment shader, in the file of the same name in `shaders/`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumCount)]
pub(crate) enum Shader {
    Flat,
    Shape,
    Pipe,
    Particle,
    Biter,
    Flame,
    Blast,
    Scorch,
    Puddle,
    Glow,
    Billow,
    Image,
    Liquid,
}

impl Shader {
    /// How the shader samples its texture, if it has one.
    pub fn texture_filter(self) -> Option<wgpu::FilterMode> {
        match self {
            Self::Image => Some(wgpu::FilterMode::Nearest),
            Self::Liquid => Some(wgpu::FilterMode::Linear),
            Self::Flat
            | Self::Shape
            | Self::Pipe
            | Self::Particle
            | Self::Biter
            | Self::Flame
            | Self::Blast
            | Self::Scorch
            | Self::Puddle
            | Self::Glow
            | Self::Billow => None,
        }
    }

    /// WGSL has no imports, so the shared code is put in front of each shader's.
    fn source(self) -> String {
        let shared = include_str!("../../../shaders/quad.wgsl");
        let fragment = match self {
            Self::Flat => include_str!("../../../shaders/flat.wgsl"),
            Self::Shape => include_str!("../../../shaders/shape.wgsl"),
            Self::Pipe => include_str!("../../../shaders/pipe.wgsl"),
            Self::Particle => include_str!("../../../shaders/particle.wgsl"),
            Self::Biter => include_str!("../../../shaders/biter.wgsl"),
            Self::Flame => include_str!("../../../shaders/flame.wgsl"),
            Self::Blast => include_str!("../../../shaders/blast.wgsl"),
            Self::Scorch => include_str!("../../../shaders/scorch.wgsl"),
            Self::Puddle => include_str!("../../../shaders/puddle.wgsl"),
            Self::Glow => include_str!("../../../shaders/glow.wgsl"),
            Self::Billow => include_str!("../../../shaders/billow.wgsl"),
            Self::Image => include_str!("../../../shaders/image.wgsl"),
            Self::Liquid => include_str!("../../../shaders/liquid.wgsl"),
        };
        [shared, fragment].concat()
    }
}

/// The pipelines of one device, and the layouts and samplers that go with them.
pub(super) struct Pipelines {
    device: wgpu::Device,
    camera_layout: wgpu::BindGroupLayout,
    texture_layout: wgpu::BindGroupLayout,
    nearest_sampler: wgpu::Sampler,
    linear_sampler: wgpu::Sampler,
    compiled: [OnceLock<wgpu::RenderPipeline>; Shader::COUNT],
}

impl Pipelines {
    pub fn new(device: &wgpu::Device) -> Self {
        Self {
            device: device.clone(),
            camera_layout: create_camera_layout(device),
            texture_layout: create_texture_layout(device),
            nearest_sampler: create_sampler(device, wgpu::FilterMode::Nearest),
            linear_sampler: create_sampler(device, wgpu::FilterMode::Linear),
            compiled: Default::default(),
        }
    }

    pub fn get(&self, shader: Shader) -> &wgpu::RenderPipeline {
        self.compiled[shader as usize].get_or_init(|| self.compile(shader))
    }

    /// A bind group for [`CAMERA_GROUP`].
    pub fn bind_camera(&self, uniform: &wgpu::Buffer) -> wgpu::BindGroup {
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("camera"),
            layout: &self.camera_layout,
            entries: &[wgpu::BindGroupEntry {
                binding: 0,
                resource: uniform.as_entire_binding(),
            }],
        })
    }

    /// A bind group for [`TEXTURE_GROUP`].
    pub fn bind_texture(
        &self,
        texture: &wgpu::TextureView,
        filter: wgpu::FilterMode,
    ) -> wgpu::BindGroup {
        let sampler = match filter {
            wgpu::FilterMode::Nearest => &self.nearest_sampler,
            wgpu::FilterMode::Linear => &self.linear_sampler,
        };
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("texture"),
            layout: &self.texture_layout,
            entries: &[
                wgpu::BindGroupEntry {
                    binding: 0,
                    resource: wgpu::BindingResource::TextureView(texture),
                },
                wgpu::BindGroupEntry {
                    binding: 1,
                    resource: wgpu::BindingResource::Sampler(sampler),
                },
            ],
        })
    }

    fn compile(&self, shader: Shader) -> wgpu::RenderPipeline {
        let device = &self.device;
        let label = format!("{shader:?}");
        let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: Some(&label),
            source: wgpu::ShaderSource::Wgsl(shader.source().into()),
        });
        let mut bind_group_layouts = vec![Some(&self.camera_layout)];
        if shader.texture_filter().is_some() {
            bind_group_layouts.push(Some(&self.texture_layout));
        }
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: Some(&label),
            bind_group_layouts: &bind_group_layouts,
            immediate_size: 0,
        });
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(&label),
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module: &module,
                entry_point: Some("vertex_main"),
                compilation_options: Default::default(),
                buffers: &[Some(Quad::VERTEX_LAYOUT)],
            },
            primitive: wgpu::PrimitiveState {
                topology: wgpu::PrimitiveTopology::TriangleStrip,
                ..Default::default()
            },
            depth_stencil: None,
            multisample: Default::default(),
            fragment: Some(wgpu::FragmentState {
                module: &module,
                entry_point: Some("fragment_main"),
                compilation_options: Default::default(),
                targets: &[Some(wgpu::ColorTargetState {
                    format: FORMAT,
                    blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
                    write_mask: wgpu::ColorWrites::ALL,
                })],
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}

fn create_camera_layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: Some("camera"),
        entries: &[wgpu::BindGroupLayoutEntry {
            binding: 0,
            visibility: wgpu::ShaderStages::VERTEX_FRAGMENT,
            ty: wgpu::BindingType::Buffer {
                ty: wgpu::BufferBindingType::Uniform,
                has_dynamic_offset: false,
                min_binding_size: None,
            },
            count: None,
        }],
    })
}

fn create_texture_layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
    let entry = |binding, ty| wgpu::BindGroupLayoutEntry {
        binding,
        visibility: wgpu::ShaderStages::FRAGMENT,
        ty,
        count: None,
    };
    let texture = wgpu::BindingType::Texture {
        sample_type: wgpu::TextureSampleType::Float { filterable: true },
        view_dimension: wgpu::TextureViewDimension::D2,
        multisampled: false,
    };
    let sampler = wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: Some("texture"),
        entries: &[entry(0, texture), entry(1, sampler)],
    })
}

fn create_sampler(device: &wgpu::Device, filter: wgpu::FilterMode) -> wgpu::Sampler {
    device.create_sampler(&wgpu::SamplerDescriptor {
        mag_filter: filter,
        min_filter: filter,
        ..Default::default()
    })
}
