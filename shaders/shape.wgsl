// The part that buildings are made of: a rounded box (so also a disc or a rod) or an arrowhead.
// a: corner radius, wall thickness if hollow, bevel width, blur. b: outline width, is an arrowhead, liquid level, ripple.
// Above the liquid level it has the second colour.

@fragment
fn shade(p: Point) -> @location(0) vec4f {
    let q = abs(p.at) - p.extent + p.a.x;
    let corner = max(q, vec2f(0.0));
    let reach = length(corner);
    var gap = reach + min(max(q.x, q.y), 0.0) - p.a.x;
    let side = select(vec2f(0.0, 1.0), vec2f(1.0, 0.0), q.x > q.y);
    var normal = select(side, corner / max(reach, 1e-6), reach > 0.0) * sign(p.at);

    let flank = normalize(vec2f(p.extent.y, 2.0 * p.extent.x));
    let arrowhead = max(dot(vec2f(p.at.x - p.extent.x, abs(p.at.y)), flank), -p.at.x - p.extent.x);
    gap = select(gap, arrowhead, p.b.y > 0.0);

    let inner = p.a.y > 0.0 && gap < -0.5 * p.a.y;
    gap = select(gap, -gap - p.a.y, inner);
    normal = select(normal, -normal, inner);

    let depth = p.at.y - p.b.z + p.b.w * wave(p.at.x * 1.1 + p.second.a);
    let liquid = p.colour.rgb * (1.0 - 0.3 * saturate(depth / (2.0 * p.extent.y))) + 0.3 * cover(depth - 0.05);
    var colour = select(p.colour.rgb, mix(liquid, p.second.rgb, cover(depth)), p.b.z > -1e3);

    colour = rounded(colour, dot(normal, p.light), saturate(1.0 + gap / max(p.a.z, 1e-5)) * step(1e-4, p.a.z));
    colour = mix(colour, INK, (1.0 - cover(gap + p.b.x)) * step(1e-4, p.b.x) * (0.4 + 0.5 * lens.detail));
    return paint(colour, p.colour.a * select(cover(gap), ease(0.5 - gap / max(p.a.w, 1e-5)), p.a.w > 0.0));
}
