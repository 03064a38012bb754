//! What each fragment shader is told about a quad.
//!
//! All quads have the same layout, with room for eight numbers whose meaning is up to the shader.
//! Each struct here names those numbers for one shader, which unpacks them in the same order.
//! Lengths are in tiles, and phases are in turns.

use glam::Vec2;

/// The eight numbers, which a shader sees as the vectors `params_a` and `params_b`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, bytemuck::Pod, bytemuck::Zeroable)]
pub(crate) struct Params([f32; 8]);

impl Params {
    /// Fills what `values` leaves over with zeros.
    fn pack<const N: usize>(values: [f32; N]) -> Self {
        let mut params = Self::default();
        params.0[..N].copy_from_slice(&values);
        params
    }
}

/// For `shaders/shape.wgsl`. A width or thickness of zero switches its effect off.
#[derive(Clone, Copy, Default)]
pub(crate) struct ShapeParams {
    pub corner_radius: f32,
    /// Makes the shape hollow.
    pub wall_thickness: f32,
    pub bevel_width: f32,
    pub blur_width: f32,
    pub outline_width: f32,
    pub is_arrowhead: bool,
    /// Makes the shape a gauge, whose liquid has its surface this far below the centre.
    pub liquid_level: Option<f32>,
    pub ripple_height: f32,
}

impl From<ShapeParams> for Params {
    fn from(shape: ShapeParams) -> Self {
        /// This is less than the shader's `NO_LIQUID_BELOW`.
        const NO_LIQUID: f32 = -1e4;
        Self::pack([
            shape.corner_radius,
            shape.wall_thickness,
            shape.bevel_width,
            shape.blur_width,
            shape.outline_width,
            shape.is_arrowhead.into(),
            shape.liquid_level.unwrap_or(NO_LIQUID),
            shape.ripple_height,
        ])
    }
}

/// For `shaders/pipe.wgsl`.
pub(crate) struct PipeParams {
    /// The flow through each arm on the flow scale, clockwise from north. It is negative inwards.
    pub flows: [f32; 4],
    /// 1 is full, and more makes the fluid glow.
    pub fill: f32,
    /// How far the chevrons have moved.
    pub phase: f32,
    /// One bit for each side that has an arm, clockwise from north in the lowest bit.
    pub arm_bits: u8,
}

impl From<PipeParams> for Params {
    fn from(pipe: PipeParams) -> Self {
        let [north, east, south, west] = pipe.flows;
        let arm_bits = pipe.arm_bits.into();
        Self::pack([north, east, south, west, pipe.fill, pipe.phase, arm_bits])
    }
}

/// For `shaders/particle.wgsl`. The default is a plain, flat disc.
#[derive(Clone, Copy, Default)]
pub(crate) struct ParticleParams {
    /// Any number from 0 to 1, which varies the outline.
    pub variant: f32,
    pub is_shard: bool,
    pub is_ember: bool,
    /// How far the outline strays from a circle, as a share of the radius.
    pub raggedness: f32,
    /// The strength of the highlight, from 0 to 1.
    pub shine: f32,
    /// From 0 for an oval to about 1 for a drop with a tail towards -x.
    pub taper: f32,
}

impl From<ParticleParams> for Params {
    fn from(particle: ParticleParams) -> Self {
        Self::pack([
            particle.variant,
            particle.is_shard.into(),
            particle.is_ember.into(),
            particle.raggedness,
            particle.shine,
            particle.taper,
        ])
    }
}

/// For `shaders/biter.wgsl`. Both are from -1 to 1.
pub(crate) struct BiterParams {
    pub leg_swing: f32,
    pub jaw_gape: f32,
}

impl From<BiterParams> for Params {
    fn from(biter: BiterParams) -> Self {
        Self::pack([biter.leg_swing, biter.jaw_gape])
    }
}

/// For `shaders/flame.wgsl`.
pub(crate) struct FlameParams {
    /// Where its centre is in the turbulence, along the quad's axes.
    pub turbulence_origin: Vec2,
    /// At about 1 the core starts to turn white.
    pub peak_heat: f32,
}

impl From<FlameParams> for Params {
    fn from(flame: FlameParams) -> Self {
        Self::pack([
            flame.turbulence_origin.x,
            flame.turbulence_origin.y,
            flame.peak_heat,
        ])
    }
}

/// For `shaders/billow.wgsl`.
pub(crate) struct BillowParams {
    /// From 0 for smoke to about 1 for a ball of fire.
    pub heat: f32,
    /// How far its lumps have rolled upwards.
    pub roll: f32,
    /// Any number from 0 to 1.
    pub variant: f32,
}

impl From<BillowParams> for Params {
    fn from(billow: BillowParams) -> Self {
        Self::pack([billow.heat, billow.roll, billow.variant])
    }
}

/// For `shaders/blast.wgsl`. A strength of zero hides its part.
pub(crate) struct BlastParams {
    pub ring_radius: f32,
    pub ring_width: f32,
    pub ring_strength: f32,
    pub flash_strength: f32,
    pub flash_radius: f32,
}

impl From<BlastParams> for Params {
    fn from(blast: BlastParams) -> Self {
        Self::pack([
            blast.ring_radius,
            blast.ring_width,
            blast.ring_strength,
            blast.flash_strength,
            blast.flash_radius,
        ])
    }
}

/// For `shaders/scorch.wgsl`.
pub(crate) struct ScorchParams {
    /// Any number from 0 to 1, which varies the outline.
    pub variant: f32,
    /// Of its cracks, from 0 to about 1.
    pub heat: f32,
    /// The share of its radius that has been burnt so far.
    pub spread: f32,
    /// How many clods of earth span its radius.
    pub grains: f32,
}

impl From<ScorchParams> for Params {
    fn from(scorch: ScorchParams) -> Self {
        Self::pack([scorch.variant, scorch.heat, scorch.spread, scorch.grains])
    }
}

/// For `shaders/puddle.wgsl`.
pub(crate) struct PuddleParams {
    /// It may be off by any distance that is the same for its neighbours.
    pub centre_on_map: Vec2,
    /// How far it is drawn beyond its outline.
    pub edge_width: f32,
    /// From 0 when dry to 1.
    pub gloss: f32,
}

impl From<PuddleParams> for Params {
    fn from(puddle: PuddleParams) -> Self {
        Self::pack([
            puddle.centre_on_map.x,
            puddle.centre_on_map.y,
            puddle.edge_width,
            puddle.gloss,
        ])
    }
}

/// For `shaders/image.wgsl`: the part of the texture to show, in shares of its size.
pub(crate) struct ImageParams {
    pub uv_min: Vec2,
    pub uv_size: Vec2,
}

impl ImageParams {
    pub const WHOLE: Self = Self {
        uv_min: Vec2::ZERO,
        uv_size: Vec2::ONE,
    };
}

impl From<ImageParams> for Params {
    fn from(ImageParams { uv_min, uv_size }: ImageParams) -> Self {
        Self::pack([uv_min.x, uv_min.y, uv_size.x, uv_size.y])
    }
}

/// For `shaders/liquid.wgsl`.
pub(crate) struct LiquidParams {
    pub texel_width: f32,
    /// Whether the texture holds light and foam, and not colours.
    pub looks_real: bool,
    pub seconds: f32,
}

impl From<LiquidParams> for Params {
    fn from(liquid: LiquidParams) -> Self {
        Self::pack([liquid.texel_width, liquid.looks_real.into(), liquid.seconds])
    }
}
