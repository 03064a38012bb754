// The vertex shader and the helpers that all the fragment shaders share. This file is put in front
// of each of the others, and together they make one shader module.
//
// Everything on the map is a quad: a rotated rectangle, in which a fragment shader draws a shape
// from its signed distance. A signed distance is negative inside the shape and positive outside.
// Lengths are in tiles unless their name ends in `_px`. Colours are sRGB throughout, and fragment
// shaders return them premultiplied by their opacity.

// Matches `CameraUniform` in `src/render/gpu/pipelines.rs`.
struct Camera {
    size_px: vec2f,
    // Where the canvas's origin is on the screen.
    origin_px: vec2f,
    pixels_per_tile: f32,
    tiles_per_pixel: f32,
    // From 0 far out, where fine lines would only flicker, to 1 close up.
    detail: f32,
    padding: f32,
}

@group(0) @binding(0) var<uniform> camera: Camera;

// The direction of the light on the screen: up and to the left.
const TOWARDS_LIGHT = vec2f(-0.55, -0.835);
const OUTLINE_COLOUR = vec3f(0.035, 0.04, 0.05);
const WHITE = vec3f(1.0);
// Keeps a divisor away from zero.
const EPSILON = 1e-4;

// Matches `Quad` in `src/render/gpu/quad.rs`.
struct Quad {
    @location(0) centre: vec2f,
    @location(1) half_size: vec2f,
    @location(2) x_axis: vec2f,
    @location(3) margin: f32,
    @location(4) params_a: vec4f,
    @location(5) params_b: vec4f,
    @location(6) colour: vec4f,
    @location(7) second_colour: vec4f,
}

struct Fragment {
    @builtin(position) clip_position: vec4f,
    // Measured from the quad's centre, along the quad's axes.
    @location(0) position: vec2f,
    @location(1) @interpolate(flat, either) half_size: vec2f,
    // `TOWARDS_LIGHT` along the quad's axes.
    @location(2) @interpolate(flat, either) towards_light: vec2f,
    // Eight numbers whose meaning is up to the fragment shader. Each shader names them first thing,
    // in the order of its struct in `src/render/gpu/params.rs`.
    @location(3) @interpolate(flat, either) params_a: vec4f,
    @location(4) @interpolate(flat, either) params_b: vec4f,
    @location(5) @interpolate(flat, either) colour: vec4f,
    @location(6) @interpolate(flat, either) second_colour: vec4f,
}

// Runs four times for each quad, once for each corner of a triangle strip.
@vertex
fn vertex_main(@builtin(vertex_index) index: u32, quad: Quad) -> Fragment {
    let corner = vec2f(f32(index & 1u), f32(index >> 1u)) * 2.0 - 1.0;
    let y_axis = vec2f(-quad.x_axis.y, quad.x_axis.x);
    let position = corner * (quad.half_size + quad.margin);
    let on_canvas = quad.centre + quad.x_axis * position.x + y_axis * position.y;
    let on_screen_px = on_canvas * camera.pixels_per_tile + camera.origin_px;
    let clip_position = (on_screen_px / camera.size_px * 2.0 - 1.0) * vec2f(1.0, -1.0);
    return Fragment(
        vec4f(clip_position, 0.0, 1.0),
        position,
        quad.half_size,
        vec2f(dot(TOWARDS_LIGHT, quad.x_axis), dot(TOWARDS_LIGHT, y_axis)),
        quad.params_a,
        quad.params_b,
        quad.colour,
        quad.second_colour,
    );
}

// The share of this pixel that lies inside a shape. This is what smooths every edge.
fn coverage(signed_distance: f32) -> f32 {
    return saturate(0.5 - signed_distance * camera.pixels_per_tile);
}

// Rises smoothly from 0 to 1 as `x` does.
fn ease(x: f32) -> f32 {
    let t = saturate(x);
    return t * t * (3.0 - 2.0 * t);
}

fn premultiply(colour: vec3f, opacity: f32) -> vec4f {
    return vec4f(saturate(colour) * opacity, opacity);
}

// Lays one premultiplied colour over another.
fn over(top: vec4f, bottom: vec4f) -> vec4f {
    return top + bottom * (1.0 - top.a);
}

// Perceived brightness, by the weights of BT.601.
fn luma(colour: vec3f) -> f32 {
    return dot(colour, vec3f(0.299, 0.587, 0.114));
}

// Lights a rounded surface. `slope` runs from 0 where it is flat to 1 at its edge, and `facing`
// from -1 where it leans away from the light to 1 where it leans towards it.
fn light_rounded(colour: vec3f, facing: f32, slope: f32) -> vec3f {
    let diffuse = facing * slope;
    let highlight = saturate(1.0 - abs(diffuse - 0.62) * 3.2);
    return colour * (1.0 + 0.36 * diffuse - 0.26 * slope * slope) + 0.09 * highlight * highlight;
}

// A smooth wave of period 1 between -1 and 1. It is cheaper than `sin` on a software renderer.
fn wave(x: f32) -> f32 {
    let t = fract(x) * 2.0 - 1.0;
    return 4.0 * t * (1.0 - abs(t));
}

// The distance from `point` to the nearest point between `start` and `end`.
fn distance_to_line(point: vec2f, start: vec2f, end: vec2f) -> f32 {
    let span = end - start;
    return length(point - start - span * saturate(dot(point - start, span) / dot(span, span)));
}

// A random number from 0 to 1 for each corner of the square whose top left corner is `cell`.
fn random_corners(cell: vec2f) -> vec4f {
    let x = fract((cell.x + vec4f(0.0, 1.0, 0.0, 1.0)) * 0.1031);
    let y = fract((cell.y + vec4f(0.0, 0.0, 1.0, 1.0)) * 0.0973);
    let mixed = x * (y + 31.7) + y * (x + 47.3);
    return fract((x + mixed) * (y + mixed));
}

// Smooth value noise from 0 to 1, with about one bump to a unit.
fn noise(point: vec2f) -> f32 {
    let corners = random_corners(floor(point));
    let t = fract(point);
    let weight = t * t * (3.0 - 2.0 * t);
    let rows = mix(corners.xz, corners.yw, weight.x);
    return mix(rows.x, rows.y, weight.y);
}

// Noise with finer noise on it.
fn rough_noise(point: vec2f) -> f32 {
    // The finer is turned, so that the two grids do not line up.
    let turned = vec2f(1.7 * point.x - 1.3 * point.y, 1.3 * point.x + 1.7 * point.y);
    return 0.65 * noise(point) + 0.35 * noise(turned + 7.3);
}

// The glow of something hot: dull red just above 0, through orange and yellow, to white at about 1.3.
fn incandescence(heat: f32) -> vec3f {
    return saturate(vec3f(heat * 2.7, heat * 1.25 - 0.17, heat * 1.35 - 0.8));
}
