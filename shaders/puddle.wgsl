// A puddle, or the edge that is drawn below all puddles, so that those which touch become one.

@fragment
fn fragment_main(frag: Fragment) -> @location(0) vec4f {
    let centre_on_map = frag.params_a.xy;
    let edge_width = frag.params_a.z;
    let gloss = frag.params_a.w;

    // The noise is fixed to the map, so a puddle runs into the same hollows as it spreads, and as its neighbours do.
    let on_map = centre_on_map + frag.position;
    let radius = frag.half_size.x;
    let hollows = mix(noise(on_map * 1.7), rough_noise(on_map * 0.42), saturate(radius * 0.4 - 0.2));
    let outside = length(frag.position) - radius * (0.5 + 0.5 * hollows);

    // Long, slanting reflections of the sky.
    let sheen = noise(vec2f(on_map.x * 0.5 + on_map.y * 0.9, on_map.x * 0.16 - on_map.y * 0.1) + 0.3 * noise(on_map * 0.6));
    let glint = saturate(1.0 - abs(sheen - 0.74) * 22.0);
    let reflection = gloss * (0.55 * sheen * sheen - 0.12 + 0.22 * glint * glint);
    let colour = frag.colour.rgb * (1.0 + reflection) + 0.5 * reflection * reflection + 0.1 * reflection;
    return premultiply(colour, coverage(outside - edge_width) * frag.colour.a);
}
