// Everything on the map is a turned rectangle with a distance field in it. This file goes in front of each other one.
// Colours are sRGB throughout, and fragments return them premultiplied.

struct Lens {
    size_px: vec2f,
    // Where the corner of the viewed area is on the screen.
    origin_px: vec2f,
    pixels_per_tile: f32,
    tiles_per_pixel: f32,
    // 0 far out, where fine work would only flicker, to 1 close up.
    detail: f32,
    unused: f32,
}

@group(0) @binding(0) var<uniform> lens: Lens;

// Towards the light, on the screen.
const LIGHT = vec2f(-0.55, -0.835);
const INK = vec3f(0.035, 0.04, 0.05);

struct Quad {
    @location(0) centre_extent: vec4f,
    @location(1) axis_margin: vec3f,
    @location(2) a: vec4f,
    @location(3) b: vec4f,
    @location(4) colour: vec4f,
    @location(5) second: vec4f,
}

struct Point {
    @builtin(position) screen: vec4f,
    // In tiles from the quad's centre, along its own axes.
    @location(0) at: vec2f,
    @location(1) @interpolate(flat, either) extent: vec2f,
    // LIGHT along the quad's own axes.
    @location(2) @interpolate(flat, either) light: vec2f,
    @location(3) @interpolate(flat, either) a: vec4f,
    @location(4) @interpolate(flat, either) b: vec4f,
    @location(5) @interpolate(flat, either) colour: vec4f,
    @location(6) @interpolate(flat, either) second: vec4f,
}

@vertex
fn place(@builtin(vertex_index) index: u32, quad: Quad) -> Point {
    let corner = vec2f(f32(index & 1u), f32(index >> 1u)) * 2.0 - 1.0;
    let extent = quad.centre_extent.zw;
    let along = quad.axis_margin.xy;
    let across = vec2f(-along.y, along.x);
    let at = corner * (extent + quad.axis_margin.z);
    let px = (quad.centre_extent.xy + along * at.x + across * at.y) * lens.pixels_per_tile + lens.origin_px;
    let clip = (px / lens.size_px * 2.0 - 1.0) * vec2f(1.0, -1.0);
    let light = vec2f(dot(LIGHT, along), dot(LIGHT, across));
    return Point(vec4f(clip, 0.0, 1.0), at, extent, light, quad.a, quad.b, quad.colour, quad.second);
}

// The share of this pixel that lies inside an edge `gap` tiles away (negative inside).
fn cover(gap: f32) -> f32 {
    return saturate(0.5 - gap * lens.pixels_per_tile);
}

fn ease(x: f32) -> f32 {
    let t = saturate(x);
    return t * t * (3.0 - 2.0 * t);
}

fn paint(colour: vec3f, opacity: f32) -> vec4f {
    return vec4f(saturate(colour) * opacity, opacity);
}

fn over(top: vec4f, below: vec4f) -> vec4f {
    return top + below * (1.0 - top.a);
}

fn luma(colour: vec3f) -> f32 {
    return dot(colour, vec3f(0.299, 0.587, 0.114));
}

// Lights a rounded surface. `facing` is how far it leans towards the light and `slope` how far it leans at all.
fn rounded(colour: vec3f, facing: f32, slope: f32) -> vec3f {
    let lit = facing * slope;
    let gleam = saturate(1.0 - abs(lit - 0.62) * 3.2);
    return colour * (1.0 + 0.36 * lit - 0.26 * slope * slope) + 0.09 * gleam * gleam;
}

// A smooth wave of period 1 between -1 and 1, cheaper than `sin` on a software renderer.
fn wave(x: f32) -> f32 {
    let t = fract(x) * 2.0 - 1.0;
    return 4.0 * t * (1.0 - abs(t));
}

fn to_segment(p: vec2f, a: vec2f, b: vec2f) -> f32 {
    let along = b - a;
    return length(p - a - along * saturate(dot(p - a, along) / dot(along, along)));
}
