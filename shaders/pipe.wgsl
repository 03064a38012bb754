// One tile of pipe: a steel tube with a window along it, and an arm to each side that it joins.
// The band of fluid in the window widens as the pipe fills, and chevrons move along it with the
// flow. The quad's colour is the fluid's, and its second colour is the steel's.
//
// Vectors with one value an arm are in the order north, east, south, west.

const TUBE_RADIUS = 0.3;
const WINDOW_RADIUS = 0.185;
// Far out the window takes over the tube, so that a pipe reads as a line of its fluid's colour.
const FAR_WINDOW_RADIUS = 0.27;
const MIN_BAND_RADIUS = 0.016;
// How far a dead end reaches past the middle of its tile.
const DEAD_END_LENGTH = 0.1;
// A collar is the flange where two pipes meet. It starts this far from the middle of the tile.
const COLLAR_START = 0.435;
const COLLAR_HEIGHT = 0.06;
const CHEVRONS_PER_TILE = 2.0;
const GLASS_COLOUR = vec3f(0.055, 0.065, 0.085);
const OVERFULL_COLOUR = vec3f(1.0, 0.96, 0.85);

// Where a point lies relative to the centre line of the pipe.
struct TubePoint {
    // From the nearest point of the centre line to this one.
    offset: vec2f,
    // How far along its arm it is, from the middle of the tile.
    along: f32,
    // The flow of that arm, from -1 (inwards) to 1 (outwards).
    flow: f32,
}

// For any pipe but an elbow: the nearer of a horizontal and a vertical line through the middle.
fn locate_on_straight(point: vec2f, arms: vec4f, flows: vec4f) -> TubePoint {
    let vertical_arms = arms.x + arms.z;
    let horizontal_arms = arms.y + arms.w;
    let dead_end = select(0.0, DEAD_END_LENGTH, vertical_arms + horizontal_arms < 1.5);
    let dead_end_x = dead_end * (1.0 - vertical_arms);
    let dead_end_y = dead_end * vertical_arms;
    let nearest_x = clamp(point.x, -max(arms.w, dead_end_x), max(arms.y, dead_end_x));
    let nearest_y = clamp(point.y, -max(arms.x, dead_end_y), max(arms.z, dead_end_y));
    let from_horizontal = point - vec2f(nearest_x, 0.0);
    let from_vertical = point - vec2f(0.0, nearest_y);

    let is_nearer = dot(from_horizontal, from_horizontal) < dot(from_vertical, from_vertical);
    let is_horizontal = vertical_arms == 0.0 || (horizontal_arms > 0.0 && is_nearer);
    let along = select(point.y, point.x, is_horizontal);
    let vertical_flow = select(flows.x, flows.z, along > 0.0);
    let horizontal_flow = select(flows.w, flows.y, along > 0.0);
    return TubePoint(
        select(from_vertical, from_horizontal, is_horizontal),
        abs(along),
        select(vertical_flow, horizontal_flow, is_horizontal),
    );
}

// An elbow is a quarter circle round the corner of the tile that lies between its two arms.
fn locate_on_elbow(point: vec2f, arms: vec4f, flows: vec4f) -> TubePoint {
    let from_corner = point - 0.5 * vec2f(arms.y - arms.w, arms.z - arms.x);
    let offset = from_corner * (1.0 - 0.5 / max(length(from_corner), EPSILON));
    // This runs from -0.5 at the vertical arm to 0.5 at the horizontal one.
    let spread = abs(from_corner);
    let turn = spread.y / max(spread.x + spread.y, EPSILON) - 0.5;
    return TubePoint(offset, abs(turn), select(flows.x + flows.z, flows.y + flows.w, turn > 0.0));
}

fn locate(point: vec2f, arms: vec4f, flows: vec4f) -> TubePoint {
    let is_elbow = arms.x + arms.z == 1.0 && arms.y + arms.w == 1.0;
    if is_elbow {
        return locate_on_elbow(point, arms, flows);
    }
    return locate_on_straight(point, arms, flows);
}

// How strong a flow looks, from 0 for a trickle to 1 at about 1,200/s. Most flows of interest lie between the two.
fn strength(flow: f32) -> f32 {
    return ease((abs(flow) - 0.25) * 2.0);
}

// How much of this pixel a chevron covers. A stronger flow has bolder and wider ones.
fn chevron_coverage(tube: TubePoint, radius: f32, window_radius: f32, phase: f32) -> f32 {
    let swept_back = tube.along * sign(tube.flow) + radius * 0.8;
    let from_chevron = abs(fract(swept_back * CHEVRONS_PER_TILE - phase) - 0.5) * 0.39;
    let strength = strength(tube.flow);
    return coverage(from_chevron - 0.012 - 0.04 * strength) * coverage(radius - window_radius * (0.42 + 0.46 * strength));
}

// What shows through the window: the glass, the band of fluid and the chevrons.
fn window_colour(
    fluid_colour: vec3f,
    tube: TubePoint,
    window_radius: f32,
    fill: f32,
    phase: f32,
    has_flow: bool,
) -> vec3f {
    let radius = length(tube.offset);
    // As in a round pipe seen from above, the first of the fluid widens the band the most. That
    // matters, because most lines run nearly empty.
    let band_share = sqrt(saturate(fill));
    let min_radius = max(MIN_BAND_RADIUS, 0.4 * camera.tiles_per_pixel);
    let band_radius = select(0.0, mix(min_radius, window_radius, band_share), band_share > 0.0);
    let across_band = radius / max(band_radius, EPSILON);
    let overfull_glow = saturate((fill - 1.0) * 1.5) * saturate(1.0 - across_band) * 0.7;
    // Where chevrons are too small to see, a weak flow is darker.
    let brightness = mix(0.62 + 0.5 * strength(tube.flow), 1.06, camera.detail);
    var band = fluid_colour * (brightness - 0.24 * across_band * across_band * camera.detail);
    band = mix(band, OVERFULL_COLOUR, overfull_glow);

    let is_in_use = band_share > 0.0 || has_flow;
    let glass = mix(GLASS_COLOUR, fluid_colour, select(0.0, 0.16 + 0.3 * strength(tube.flow), is_in_use));
    let in_band = coverage(radius - band_radius) * step(1e-9, band_share);

    // Chevrons are light, except on a wide band of a light fluid.
    let is_band_light = luma(fluid_colour) > 0.62 && band_share > 0.7;
    let on_band = select(mix(fluid_colour, WHITE, 0.85), fluid_colour * 0.42, is_band_light);
    let chevron_colour = mix(mix(fluid_colour, WHITE, 0.6), on_band, in_band);
    let chevron = chevron_coverage(tube, radius, window_radius, phase);
    let chevron_opacity = chevron * saturate(abs(tube.flow) * 4.0) * 0.85 * camera.detail;
    return mix(mix(glass, band, in_band), chevron_colour, chevron_opacity);
}

// The signed distance to the half collar at the end of each arm. Far out they shrink away.
fn distance_to_collar(point: vec2f, arms: vec4f, radius: f32) -> f32 {
    let along_arms = arms * vec4f(-point.y, point.x, point.y, -point.x);
    let outwards = max(max(along_arms.x, along_arms.y), max(along_arms.z, along_arms.w));
    let close_up = max(COLLAR_START - outwards, radius - TUBE_RADIUS - COLLAR_HEIGHT);
    return close_up + 0.1 * (1.0 - camera.detail);
}

@fragment
fn fragment_main(frag: Fragment) -> @location(0) vec4f {
    let flows = frag.params_a;
    let fill = frag.params_b.x;
    let phase = frag.params_b.y;
    let arm_bits = u32(frag.params_b.z);

    // Each component is 1 where there is an arm and 0 where there is none.
    let arms = vec4f(vec4u(arm_bits, arm_bits >> 1u, arm_bits >> 2u, arm_bits >> 3u) & vec4u(1u));
    let tube = locate(frag.position, arms, flows);
    let radius = length(tube.offset);
    let facing = dot(tube.offset, frag.towards_light) / max(radius, EPSILON);

    let window_radius = mix(FAR_WINDOW_RADIUS, WINDOW_RADIUS, camera.detail);
    let has_flow = any(flows != vec4f(0.0));
    let window = window_colour(frag.colour.rgb, tube, window_radius, fill, phase, has_flow);
    let window_frame = 0.75 * coverage(radius - window_radius - 0.022) * camera.detail;
    let steel = light_rounded(frag.second_colour.rgb, facing, saturate(radius / TUBE_RADIUS));
    var colour = mix(steel, OUTLINE_COLOUR, window_frame);
    colour = mix(colour, window, coverage(radius - window_radius));

    // A collar leaves the window open, so that a line of pipes reads as one stream.
    let to_collar = distance_to_collar(frag.position, arms, radius);
    let collar_slope = saturate(radius / (TUBE_RADIUS + COLLAR_HEIGHT));
    let collar = light_rounded(frag.second_colour.rgb * 1.22, facing, collar_slope);
    let collar_seam = 0.4 * coverage(to_collar - 0.02) * coverage(window_radius - radius);
    colour = mix(colour, OUTLINE_COLOUR, collar_seam);
    colour = mix(colour, collar, coverage(to_collar) * coverage(window_radius + 0.012 - radius));

    let to_edge = min(radius - TUBE_RADIUS, to_collar);
    colour = mix(colour, OUTLINE_COLOUR, 0.7 * camera.detail * coverage(-to_edge - 0.008));
    let shadow = 0.42 * ease((TUBE_RADIUS + 0.11 - 0.08 * facing - radius) * 7.0);
    return over(premultiply(colour, coverage(to_edge - 0.016)), vec4f(0.0, 0.0, 0.0, shadow));
}
