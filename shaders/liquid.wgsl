// A basin's liquid. The texture holds its density in the alpha channel. The surface is a contour of that density, so
// it stays sharp however coarse the texture is.
//
// The other channels hold the colour, unless the liquid is to look real. Its colour is then the quad's, and they hold
// the light that reaches a place and the foam there.

@group(1) @binding(0) var field: texture_2d<f32>;
@group(1) @binding(1) var field_sampler: sampler;

const SURFACE_DENSITY = 0.5;
// Denser liquid than this is well below the surface, and never gets a rim.
const BULK_DENSITY = 0.95;
const MIN_RIM_PX = 1.2;
const MAX_RIM_PX = 3.0;
// Red is absorbed first, so the shallows lean to green and the depths to blue.
const SHALLOW_TINT = vec3f(0.95, 1.14, 1.0);
const DEEP_TINT = vec3f(0.1, 0.19, 0.34);

// `point` is in heights of the basin, and `sunlit` is 1 just below a surface that faces up.
fn real_colour(fluid: vec3f, light: f32, foam: f32, sunlit: f32, point: vec2f, seconds: f32) -> vec3f {
    let shafts = noise(vec2f((point.x - 0.3 * point.y) * 17.0 + 0.4 * seconds, 0.5 * seconds));
    let ripples = noise(point * vec2f(19.0, 34.0) + vec2f(shafts * 1.6, -0.9 * seconds));
    let caustic = saturate(1.0 - abs(ripples - 0.5) * 7.0);
    let lit = light * (0.82 + 0.3 * shafts);
    let body = fluid * mix(DEEP_TINT, SHALLOW_TINT, lit) + 0.07 * caustic * caustic * light * light * light + 0.2 * sunlit;

    let bubbles = rough_noise(point * 85.0 + vec2f(3.0 * ripples, 2.5 * seconds));
    let froth = ease((foam * 1.25 - 0.15 - 0.8 * bubbles) * 2.4 + 0.2) * saturate(foam * 5.0);
    return mix(body, mix(fluid, WHITE, 0.88), 0.25 * foam + 0.7 * froth);
}

@fragment
fn fragment_main(frag: Fragment) -> @location(0) vec4f {
    let texel_width = frag.params_a.x;
    let looks_real = frag.params_a.y > 0.0;
    let seconds = frag.params_a.z;

    let uv = frag.position / frag.half_size * 0.5 + 0.5;
    let texel = textureSampleLevel(field, field_sampler, uv, 0.0);
    let density = texel.a;
    let density_per_px = length(vec2f(dpdx(density), dpdy(density)));
    let depth_px = (density - SURFACE_DENSITY) / max(density_per_px, EPSILON);
    if depth_px < -0.5 {
        return vec4f(0.0);
    }

    let towards_light = TOWARDS_LIGHT * texel_width * 1.2 / frag.half_size;
    let sunlit = saturate(1.0 - 1.3 * textureSampleLevel(field, field_sampler, uv + towards_light, 0.0).a);
    let point = frag.position / (2.0 * frag.half_size.y);
    let colour = select(texel.rgb, real_colour(frag.colour.rgb, texel.r, texel.g, sunlit, point, seconds), looks_real);

    // The rim is a light line just below the surface, brightest where that faces the light.
    let rim_px = clamp(0.3 * texel_width * camera.pixels_per_tile, MIN_RIM_PX, MAX_RIM_PX);
    let rim = saturate(rim_px + 0.5 - depth_px) * saturate((BULK_DENSITY - density) * 8.0);
    return premultiply(mix(colour, WHITE, (0.25 + 0.55 * sunlit) * rim), saturate(depth_px + 0.5));
}
