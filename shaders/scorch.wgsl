// The mark of a blast: rays of soot, and within them a crater whose cracks glow until they cool.

const EARTH_COLOUR = vec3f(0.27, 0.225, 0.185);
const SOOT_COLOUR = vec3f(0.035, 0.03, 0.03);
// These are shares of the mark's radius.
const RIM_RADIUS = 0.46;
const RIM_WIDTH = 0.13;

@fragment
fn fragment_main(frag: Fragment) -> @location(0) vec4f {
    let variant = frag.params_a.x;
    let heat = frag.params_a.y;
    let spread = frag.params_a.z;
    let grains = frag.params_a.w;

    let point = frag.position / frag.half_size;
    let radius = length(point);
    // This noise depends only on the direction from the centre, so it makes rays.
    let ray = point / max(radius, EPSILON);
    let rays = rough_noise(ray * 7.0 + variant * 40.0);
    let grain = rough_noise(point * grains + 20.0);

    // The ground rises from the centre to the rim and falls away beyond it.
    let from_rim = (radius + 0.05 * (rays - 0.5) + 0.04 * (grain - 0.5) - RIM_RADIUS) / RIM_WIDTH;
    let rim = 1.0 / (1.0 + from_rim * from_rim * select(1.0, 2.5, from_rim < 0.0));
    let lighting = 1.0 + 1.7 * rim * from_rim * dot(ray, frag.towards_light);
    let thrown_earth = ease(from_rim) * ease((rays - 0.25 - 0.35 * radius) * 3.0) * 0.5;
    var colour = mix(SOOT_COLOUR, EARTH_COLOUR * lighting * (0.6 + 0.7 * grain), max(rim, thrown_earth));

    let crack = saturate(1.0 - abs(grain - 0.5) * 13.0);
    let centrality = saturate(1.0 - radius / RIM_RADIUS);
    colour += incandescence(heat * centrality * (0.25 * centrality + 0.9 * crack * crack));

    let edge = ease((1.0 - radius * (1.32 - 0.32 * rays)) * 4.5);
    return premultiply(colour, frag.colour.a * edge * ease((spread - radius) * 12.0));
}
