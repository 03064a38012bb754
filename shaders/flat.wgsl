// One colour with hard edges, so that neighbours meet without a seam.

@fragment
fn shade(p: Point) -> @location(0) vec4f {
    return paint(p.colour.rgb, p.colour.a);
}
