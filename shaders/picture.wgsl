// A premultiplied texture. a: the part of it to show, as its corner and size.

@group(1) @binding(0) var picture: texture_2d<f32>;
@group(1) @binding(1) var between: sampler;

@fragment
fn shade(p: Point) -> @location(0) vec4f {
    let uv = p.a.xy + (p.at / p.extent * 0.5 + 0.5) * p.a.zw;
    return textureSampleLevel(picture, between, uv, 0.0) * p.colour.a;
}
