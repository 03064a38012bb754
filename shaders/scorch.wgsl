// Burnt ground: a dark patch with a ragged edge. a.x: variant.

@fragment
fn shade(p: Point) -> @location(0) vec4f {
    let at = p.at / p.extent;
    let radius = length(at);
    let ray = at / max(radius, 1e-4);
    let ragged = wave(ray.x * 2.3 + p.a.x) * wave(ray.y * 3.1 + p.a.x) + 0.5 * wave(ray.x * 5.0 + ray.y * 4.0);
    return paint(p.colour.rgb, p.colour.a * ease((1.0 - radius * (1.12 + 0.08 * ragged)) * 1.9));
}
