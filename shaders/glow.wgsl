// Light that falls on whatever is below it.

// Without a little occlusion, many lights together would add up to white.
const OCCLUSION = 0.9;

@fragment
fn fragment_main(frag: Fragment) -> @location(0) vec4f {
    let point = frag.position / frag.half_size;
    let nearness = saturate(1.0 - dot(point, point));
    let strength = nearness * nearness * nearness * frag.colour.a;
    return vec4f(frag.colour.rgb * strength, strength * OCCLUSION);
}
