// A tongue of flame with its tip towards +x. a: phase of the flicker, heat.

@fragment
fn shade(p: Point) -> @location(0) vec4f {
    let at = p.at / p.extent;
    let rise = at.x * 0.5 + 0.5;
    let sway = rise * (0.24 * wave(rise * 1.1 - p.a.x) + 0.1 * wave(rise * 2.7 - p.a.x * 2.0));
    let body = 1.0 - length(vec2f(at.x, (at.y + sway) * (0.9 + 1.9 * rise * rise)));
    let heat = body * p.a.y * (1.55 - 0.9 * rise);
    let colour = vec3f(0.8, 0.14, 0.03) + vec3f(saturate(heat * 1.2), saturate(heat * 1.05), saturate(heat * 1.9 - 1.1));
    let opacity = ease(body * 4.5) * p.colour.a;
    // Less opaque than it is bright, so that flames add up where they overlap.
    return vec4f(saturate(colour) * opacity, opacity * 0.82);
}
