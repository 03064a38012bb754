// One tile of pipe: a steel tube with a window along it. The band of fluid in the window widens as the pipe fills.
// a: strength of the marks on the north, east, south and west arm, negative inwards.
// b: fill, phase of the marks, the arms as bits from north. The second colour is the steel's.

const TUBE = 0.3;
const WINDOW = 0.185;
const GLASS = vec3f(0.055, 0.065, 0.085);

@fragment
fn shade(p: Point) -> @location(0) vec4f {
    let bits = u32(p.b.z);
    let arms = vec4f(vec4u(bits, bits >> 1u, bits >> 2u, bits >> 3u) & vec4u(1u));
    let upright = arms.x + arms.z;
    let level = arms.y + arms.w;

    // `off` runs from the nearest point of the centre line to here. A dead end reaches a little past the middle.
    let stub = select(0.0, 0.1, upright + level < 1.5);
    let off_level = p.at - vec2f(clamp(p.at.x, -max(arms.w, stub * (1.0 - upright)), max(arms.y, stub * (1.0 - upright))), 0.0);
    let off_upright = p.at - vec2f(0.0, clamp(p.at.y, -max(arms.x, stub * upright), max(arms.z, stub * upright)));
    let is_level = upright == 0.0 || (level > 0.0 && dot(off_level, off_level) < dot(off_upright, off_upright));
    var off = select(off_upright, off_level, is_level);
    var along = select(p.at.y, p.at.x, is_level);
    var strength = select(select(p.a.x, p.a.z, along > 0.0), select(p.a.w, p.a.y, along > 0.0), is_level);
    along = abs(along);

    if upright == 1.0 && level == 1.0 {
        let from_corner = p.at - 0.5 * vec2f(arms.y - arms.w, arms.z - arms.x);
        off = from_corner * (1.0 - 0.5 / max(length(from_corner), 1e-4));
        let spread = abs(from_corner);
        let turn = spread.y / max(spread.x + spread.y, 1e-4) - 0.5;
        along = abs(turn);
        strength = select(p.a.x + p.a.z, p.a.y + p.a.w, turn > 0.0);
    }
    let radius = length(off);
    let facing = dot(off, p.light) / max(radius, 1e-4);

    // Far out the window takes over the tube, so that a pipe reads as a line of its fluid's colour.
    let window = mix(0.27, WINDOW, lens.detail);
    // As in a round pipe seen from above, the first of the fluid widens the band the most. Most lines run nearly empty.
    let full = sqrt(saturate(p.b.x));
    let band = select(0.0, mix(max(0.016, 0.4 * lens.tiles_per_pixel), window, full), full > 0.0);
    let across = radius / max(band, 1e-4);
    var fluid = p.colour.rgb * (1.06 - 0.24 * across * across * lens.detail);
    fluid = mix(fluid, vec3f(1.0, 0.96, 0.85), saturate((p.b.x - 1.0) * 1.5) * saturate(1.0 - across) * 0.7);
    let wet = cover(radius - band) * step(1e-9, full);
    let is_used = full > 0.0 || any(p.a != vec4f(0.0));
    var inside = mix(mix(GLASS, p.colour.rgb, select(0.0, 0.2, is_used)), fluid, wet);

    let stripe = abs(fract((along * sign(strength) + radius * 0.8) * 2.0 - p.b.y) - 0.5) * 0.39;
    let mark = cover(stripe - 0.014 - 0.06 * min(strength * strength, 0.65)) * cover(radius - window * 0.8);
    let on_fluid = select(mix(p.colour.rgb, vec3f(1.0), 0.85), p.colour.rgb * 0.42, luma(p.colour.rgb) > 0.62 && full > 0.7);
    let mark_colour = mix(mix(p.colour.rgb, vec3f(1.0), 0.6), on_fluid, wet);
    inside = mix(inside, mark_colour, mark * saturate(abs(strength) * 4.0) * 0.85 * lens.detail);

    var steel = rounded(p.second.rgb, facing, saturate(radius / TUBE));
    steel = mix(steel, INK, 0.75 * cover(radius - window - 0.022) * lens.detail);
    var colour = mix(steel, inside, cover(radius - window));

    // Half a collar at each edge. It leaves the window open, so that a line reads as one stream.
    let to_edges = arms * vec4f(-p.at.y, p.at.x, p.at.y, -p.at.x);
    let outwards = max(max(to_edges.x, to_edges.y), max(to_edges.z, to_edges.w));
    let collar_gap = max(0.435 - outwards, radius - TUBE - 0.06) + 0.1 * (1.0 - lens.detail);
    let collar = rounded(p.second.rgb * 1.22, facing, saturate(radius / (TUBE + 0.06)));
    colour = mix(colour, INK, 0.4 * cover(collar_gap - 0.02) * cover(window - radius));
    colour = mix(colour, collar, cover(collar_gap) * cover(window + 0.012 - radius));

    let gap = min(radius - TUBE, collar_gap);
    colour = mix(colour, INK, 0.7 * lens.detail * cover(-gap - 0.008));
    let shadow = 0.42 * ease((TUBE + 0.11 - 0.08 * facing - radius) * 7.0);
    return over(paint(colour, cover(gap - 0.016)), vec4f(0.0, 0.0, 0.0, shadow));
}
