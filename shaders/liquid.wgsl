// A basin's liquid. The texture holds its colour, and in alpha a density whose half-way contour is the surface.
// a.x: the width of a texel in tiles.

@group(1) @binding(0) var field: texture_2d<f32>;
@group(1) @binding(1) var between: sampler;

@fragment
fn shade(p: Point) -> @location(0) vec4f {
    let texel = textureSampleLevel(field, between, p.at / p.extent * 0.5 + 0.5, 0.0);
    let slope = length(vec2f(dpdx(texel.a), dpdy(texel.a)));
    let depth_px = (texel.a - 0.5) / max(slope, 1e-4);
    let rim_px = clamp(0.3 * p.a.x * lens.pixels_per_tile, 1.2, 3.0);
    let rim = saturate(rim_px + 0.5 - depth_px) * saturate((0.95 - texel.a) * 8.0);
    return paint(mix(texel.rgb, vec3f(1.0), 0.5 * rim), saturate(depth_px + 0.5));
}
