// One particle: a drop, a stain, a shard or an ember.

@fragment
fn fragment_main(frag: Fragment) -> @location(0) vec4f {
    let variant = frag.params_a.x;
    let is_shard = frag.params_a.y > 0.0;
    let is_ember = frag.params_a.z > 0.0;
    let raggedness = frag.params_a.w;
    let shine = frag.params_b.x;
    let taper = frag.params_b.y;

    // Each radius is 1 on the outline: a warped circle for a drop, a skewed box for a shard.
    let point = frag.position / frag.half_size;
    let warp = vec2f(wave(point.y * 0.3 + variant * 7.0), wave(point.x * 0.42 + variant * 13.0));
    // A drop that moves is round in front, at +x, and thins to a tail.
    let tapered = vec2f(point.x, point.y * (1.0 + taper * (1.0 - point.x) * (1.0 - point.x)));
    let drop_radius = length(tapered + raggedness * warp);
    let skewed = vec2f(abs(point.x + 0.35 * point.y), abs(point.y) + (variant - 0.5) * point.x);
    let shard_radius = max(skewed.x, skewed.y) * 1.3;
    let radius = select(drop_radius, shard_radius, is_shard);

    let highlight = saturate(1.0 - length(point - frag.towards_light * 0.4) * 1.6) * shine;
    let solid = premultiply(
        frag.colour.rgb * (1.0 + 0.5 * highlight) + 0.22 * highlight,
        coverage((radius - 1.0) * frag.half_size.y) * frag.colour.a,
    );

    // An ember has no outline, and is white at its centre.
    let heat = saturate(1.0 - length(point));
    let glow = vec4f(frag.colour.rgb * heat * 1.3 + heat * heat * heat, 0.4 * heat) * frag.colour.a;
    return select(solid, min(glow, vec4f(1.0)), is_ember);
}
