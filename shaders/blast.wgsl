// The shock ring and fireball of a blast. a: radius of the front, width of the ring, strength of the ring, of the fireball.
// b: radius of the fireball, phase of its billows.

@fragment
fn shade(p: Point) -> @location(0) vec4f {
    let radius = length(p.at);
    let behind = saturate(1.0 - (p.a.x - radius) / p.a.y);
    let squared = behind * behind;
    let ring = ease((p.a.x - radius) / (0.08 * p.a.y + lens.tiles_per_pixel)) * p.a.z;
    let shock = (vec3f(0.9, 0.4, 0.12) * squared + vec3f(0.3, 0.55, 0.7) * squared * squared * squared * squared) * ring;

    let at = p.at / p.b.x;
    let coarse = wave(at.x * 1.3 + 0.15 * wave(at.y * 0.9) + p.b.y) * wave(at.y * 1.2 + 0.15 * wave(at.x * 1.1) - p.b.y);
    let fine = wave((at.x + at.y) * 2.1 + 0.2 * coarse) * wave((at.x - at.y) * 2.4 + p.b.y);
    let heat = saturate(1.0 - radius / p.b.x * (1.2 - 0.14 * abs(coarse) - 0.06 * abs(fine))) * p.a.w * (1.3 + 0.2 * coarse);
    let fireball = saturate(vec3f(heat * 4.0, heat * 2.3 - 0.1, heat * 2.2 - 0.6));
    return vec4f(saturate(shock + fireball), saturate(0.35 * squared * ring + heat * 2.0));
}
