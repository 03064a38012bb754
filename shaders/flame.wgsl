// A tongue of flame with its tip towards +x, eaten into by turbulence.
//
// Flames that overlap share their turbulence, so a crowd of them has the holes and tongues of one fire.

// A flame hides less than it lights, so that flames add up where they overlap.
const OCCLUSION = 0.86;

@fragment
fn fragment_main(frag: Fragment) -> @location(0) vec4f {
    let turbulence_origin = frag.params_a.xy;
    let peak_heat = frag.params_a.z;

    let point = frag.position / frag.half_size;
    // The height runs from 0 at the foot to 1 at the tip.
    let height = point.x * 0.5 + 0.5;
    let place = (turbulence_origin + frag.position) * vec2f(0.75, 1.9);
    let turbulence = rough_noise(place + vec2f(0.0, 0.3 * wave(place.x * 0.6)));
    let body = saturate(1.0 - length(vec2f(point.x, point.y * (1.0 + 0.5 * height * height))));
    let depth = body * (0.1 + 1.9 * turbulence) - (0.12 + 0.5 * height) * (1.0 - turbulence);

    let heat = 0.22 + depth * peak_heat * (1.25 - 0.6 * height);
    let opacity = ease(depth * 4.0) * frag.colour.a;
    return vec4f(incandescence(heat) * opacity, opacity * OCCLUSION);
}
