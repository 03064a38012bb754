// A drop, a stain, a shard or an ember. a: variant, is a shard, glow, raggedness. b.x: shine.

@fragment
fn shade(p: Point) -> @location(0) vec4f {
    let at = p.at / p.extent;
    let warped = at + p.a.w * vec2f(wave(at.y * 0.3 + p.a.x * 7.0), wave(at.x * 0.42 + p.a.x * 13.0));
    let shard = max(abs(at.x + 0.35 * at.y), abs(at.y) + (p.a.x - 0.5) * at.x) * 1.3;
    let radius = select(length(warped), shard, p.a.y > 0.0);
    let lit = saturate(1.0 - length(at - p.light * 0.4) * 1.6) * p.b.x;
    let solid = paint(p.colour.rgb * (1.0 + 0.5 * lit) + 0.22 * lit, cover((radius - 1.0) * p.extent.y) * p.colour.a);
    let heat = saturate(1.0 - length(at));
    let glow = vec4f(p.colour.rgb * heat * 1.3 + heat * heat * heat, 0.4 * heat) * p.colour.a;
    return select(solid, min(glow, vec4f(1.0)), p.a.z > 0.0);
}
