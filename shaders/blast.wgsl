// The shock ring and the flash of a blast.

const RING_TRAIL_COLOUR = vec3f(0.9, 0.4, 0.12);
// Added to the trail's colour at the very front, where the two make white.
const RING_FRONT_COLOUR = vec3f(0.3, 0.55, 0.7);

@fragment
fn fragment_main(frag: Fragment) -> @location(0) vec4f {
    let ring_radius = frag.params_a.x;
    let ring_width = frag.params_a.y;
    let ring_strength = frag.params_a.z;
    let flash_strength = frag.params_a.w;
    let flash_radius = frag.params_b.x;

    // The ring starts sharply at its front and trails off towards the centre.
    let radius = length(frag.position);
    let behind_front = ring_radius - radius;
    let nearness = saturate(1.0 - behind_front / ring_width);
    let trail = nearness * nearness;
    let ring = ease(behind_front / (0.08 * ring_width + camera.tiles_per_pixel)) * ring_strength;
    let front_colour = RING_FRONT_COLOUR * trail * trail * trail * trail;
    let ring_colour = (RING_TRAIL_COLOUR * trail + front_colour) * ring;

    let falloff = saturate(1.0 - radius / flash_radius);
    let flash = falloff * falloff * flash_strength;
    return vec4f(saturate(ring_colour + incandescence(flash * 2.2) * saturate(flash * 3.0)), saturate(0.35 * trail * ring + flash));
}
