// A billow of smoke in the quad's colour, lit from the side, with fire inside it while it is hot.

@fragment
fn fragment_main(frag: Fragment) -> @location(0) vec4f {
    let heat = frag.params_a.x;
    let roll = frag.params_a.y;
    let variant = frag.params_a.z;

    let point = frag.position / frag.half_size;
    let radius = length(point);
    // The noise is crowded towards the edge, as it would be on a ball.
    let lumps = rough_noise(point * (1.9 + 0.9 * radius * radius) + vec2f(variant * 53.0, roll));
    let depth = 1.0 - radius * (1.45 - 0.45 * lumps);

    let smoke = frag.colour.rgb * (0.5 + 0.75 * lumps + 0.5 * dot(point, frag.towards_light));
    let fire = incandescence(max(heat * (0.35 + 0.8 * depth + 0.9 * lumps) - 0.3, 0.0));
    return premultiply(smoke * (1.0 - fire.r) + fire, ease(depth * 2.6) * frag.colour.a);
}
