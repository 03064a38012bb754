// The shock ring and fireball of a blast. a: radius of the front, width of the ring, strength of the ring, of the fireball.

@fragment
fn shade(p: Point) -> @location(0) vec4f {
    let radius = length(p.at);
    let behind = saturate(1.0 - (p.a.x - radius) / p.a.y);
    let squared = behind * behind;
    let ring = ease((p.a.x - radius) / (0.08 * p.a.y + lens.tiles_per_pixel)) * p.a.z;
    let shock = (vec3f(0.9, 0.4, 0.12) * squared + vec3f(0.3, 0.55, 0.7) * squared * squared * squared * squared) * ring;

    let at = p.at / p.a.x;
    let billow = wave(at.x * 1.9 + 0.13 * wave(at.y * 1.3)) * wave(at.y * 1.7 + 0.13 * wave(at.x * 1.6));
    let heat = saturate(1.0 - radius / p.a.x * (1.14 + 0.13 * billow)) * p.a.w;
    let fireball = saturate(vec3f(heat * 4.0, heat * 2.3 - 0.1, heat * 2.2 - 0.6));
    return vec4f(saturate(shock + fireball), saturate(0.35 * squared * ring + heat * 2.0));
}
