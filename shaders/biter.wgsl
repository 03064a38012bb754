// A six-legged creature that walks along +x. a: swing of the legs, gape of the jaws. The second colour is the legs'.

fn oval(p: vec2f, radii: vec2f) -> f32 {
    return (length(p / radii) - 1.0) * min(radii.x, radii.y);
}

fn leg(p: vec2f, hip: vec2f, knee: vec2f, foot: vec2f, swing: f32) -> f32 {
    let bent = knee + vec2f(0.5 * swing, 0.0);
    return min(to_segment(p, hip, bent) - 0.05, to_segment(p, bent, foot + vec2f(swing, 0.0)) - 0.028);
}

@fragment
fn shade(p: Point) -> @location(0) vec4f {
    let scale = p.extent.x;
    let at = p.at / scale;
    let half = vec2f(at.x, abs(at.y));

    // Insects walk on alternate tripods.
    let swing = 0.16 * p.a.x * sign(at.y);
    let legs = min(
        leg(half, vec2f(0.2, 0.15), vec2f(0.36, 0.45), vec2f(0.64, 0.6), swing),
        min(
            leg(half, vec2f(0.08, 0.2), vec2f(0.04, 0.52), vec2f(-0.04, 0.78), -swing),
            leg(half, vec2f(-0.06, 0.18), vec2f(-0.3, 0.5), vec2f(-0.66, 0.66), swing),
        ),
    );
    let hinge = vec2f(0.76, 0.17 + 0.04 * p.a.y);
    let tip = vec2f(0.93, 0.07 + 0.05 * p.a.y);
    let jaws = min(to_segment(half, vec2f(0.56, 0.1), hinge) - 0.045, to_segment(half, hinge, tip) - 0.025);

    let belly = oval(at - vec2f(-0.42, 0.0), vec2f(0.5, 0.3 + 0.09 * (at.x + 0.5)));
    let chest = oval(at - vec2f(0.1, 0.0), vec2f(0.27, 0.29));
    let head = oval(at - vec2f(0.46, 0.0), vec2f(0.2, 0.19));
    let body = min(belly, min(chest, head));

    let slope = saturate(1.0 + body / 0.26);
    var shell = p.colour.rgb * (1.15 - 0.5 * slope * slope + 0.9 * at.y * p.light.y);
    let plate = fract((at.x - 1.1 * at.y * at.y) * 5.0);
    shell *= 1.0 - 0.42 * plate * plate * cover(-min(chest, head) * scale) * lens.detail;
    shell = mix(shell, INK, 0.55 * cover((min(abs(chest), abs(head)) - 0.012) * scale));
    shell = mix(shell, vec3f(1.0, 0.85, 0.3), cover((length(half - vec2f(0.54, 0.09)) - 0.04) * scale));

    let shadow = 0.5 * ease(-oval(at + p.light * 0.14 + vec2f(0.12, 0.0), vec2f(0.88, 0.52)) * 4.0);
    var colour = vec4f(0.0, 0.0, 0.0, shadow);
    colour = over(paint(p.second.rgb, cover(legs * scale)), colour);
    colour = over(paint(vec3f(0.9, 0.85, 0.72), cover(jaws * scale)), colour);
    return over(paint(mix(shell, INK, 0.7 * cover((-body - 0.02) * scale)), cover(body * scale)), colour);
}
