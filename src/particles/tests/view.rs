//! A view gets what it can see and no more, in a bounded number of sprites that do not flicker.

use std::collections::HashMap;

use super::*;
use crate::particles::Sprite;

/// A zoom at which nothing is thinned for being small.
const PIXELS_PER_TILE: f32 = 32.0;

fn is_airborne(sprite: &Sprite) -> bool {
    sprite.height > 0.0
}

fn opacity(sprite: &Sprite) -> u8 {
    sprite.colour[3]
}

#[test]
fn drops_arc_land_and_fade_over_the_last_fifth() {
    let mut particles = one_burst(BurstKind::Biter, &default_params());
    let mut opacities = Vec::new();
    for tick in 0..180 {
        let sprites = particles.sprites(around_origin(20), PIXELS_PER_TILE, tick);
        assert_eq!(sprites.len(), 427);
        assert!(
            sprites.iter().is_sorted_by_key(is_airborne),
            "landed ones come first"
        );
        let airborne = sprites.iter().filter(|sprite| is_airborne(sprite)).count();
        assert_eq!(airborne, particles.stats().flying);
        if tick == 15 {
            assert!(sprites.iter().any(|sprite| sprite.height > 1.0));
        }
        opacities.push(opacity(&sprites[0]));
        particles.step(tick);
    }
    assert!(opacities[60] > 200);
    assert_eq!(opacities[60], opacities[143]);
    assert!(opacities[144..].is_sorted_by(|a, b| a > b));
    assert!(opacities[179] < 10);
}

#[test]
fn a_particle_is_seen_however_far_it_strays_from_its_chunk() {
    for (speed, gravity) in [(1.0, 0.004), (10.0, 0.0002), (10.0, 0.1)] {
        let tuning = Tuning::default()
            .with(&explosions::NUKE_SPEED, speed)
            .with(&explosions::NUKE_GRAVITY, gravity);
        let mut particles = one_burst(BurstKind::Nuke, &Params::from(&tuning));
        run(&mut particles, 0..250);
        for located in particles.batches_by_age() {
            let batch = located.batch.particles();
            let eastmost = batch.max_by(|a, b| a.x.total_cmp(&b.x)).unwrap();
            let tile = Tile::containing(DVec2::new(eastmost.x.into(), eastmost.y.into()));
            let sprites = particles.sprites(around(tile, 0), PIXELS_PER_TILE, 250);
            let x = eastmost.x - tile.x as f32;
            assert!(
                sprites.iter().any(|sprite| sprite.ground[0] == x),
                "nothing at {tile}"
            );
        }
    }
}

#[test]
fn the_edge_of_the_map_looks_like_its_centre_and_other_places_are_empty() {
    let edge = Tile::new(999_968, -1_000_000);
    let mut at_centre = one_burst(BurstKind::Biter, &default_params());
    let mut at_edge = Particles::default();
    at_edge.emit(&default_params(), 0, burst(BurstKind::Biter, edge.corner()));
    run(&mut at_centre, 0..20);
    run(&mut at_edge, 0..20);
    let sprites =
        |particles: &Particles, tile| particles.sprites(around(tile, 9), PIXELS_PER_TILE, 20);
    assert_eq!(
        sprites(&at_edge, edge),
        sprites(&at_centre, Tile::default())
    );
    let chunk = Area::between(edge, edge.offset(31, 31));
    assert_eq!(at_edge.chunks(around(edge, 9)), [(chunk, 427)]);
    assert_eq!(sprites(&at_edge, edge.offset(-40, 0)), []);
    assert_eq!(at_edge.chunks(around_origin(9)), []);
}

#[test]
fn far_out_fewer_and_larger_sprites_stand_in() {
    let pixels_per_tile = 2.0;
    let particles = one_burst(BurstKind::Biter, &default_params());
    let sprites = particles.sprites(around_origin(300), pixels_per_tile, 0);
    assert!((40..120).contains(&sprites.len()), "{}", sprites.len());
    assert!(
        sprites
            .iter()
            .all(|sprite| sprite.radius * pixels_per_tile >= 0.7)
    );
}

/// The opacity of each stain, by the bits of its position.
fn stain_opacities(sprites: &[Sprite]) -> HashMap<[u32; 2], u8> {
    sprites
        .iter()
        .filter(|sprite| {
            sprite.shape == crate::particles::SpriteShape::Blood && !is_airborne(sprite)
        })
        .map(|sprite| (sprite.ground.map(f32::to_bits), opacity(sprite)))
        .collect()
}

#[test]
fn a_crowded_view_is_capped_and_its_stains_do_not_flicker() {
    let mut particles = Particles::default();
    let mut last_stains = HashMap::new();
    for tick in 0..110 {
        emit_random(&mut particles, &default_params(), tick, 3, 100.0);
        particles.step(tick);
        if tick < 100 {
            continue;
        }
        let sprites = particles.sprites(around_origin(200), PIXELS_PER_TILE, tick + 1);
        assert!(particles.stats().live > 250_000);
        assert!(
            (55_000..62_000).contains(&sprites.len()),
            "{}",
            sprites.len()
        );
        let stains = stain_opacities(&sprites);
        assert!(stains.len() > 3000, "too few stains: {}", stains.len());
        for (position, last_opacity) in last_stains {
            let opacity = stains.get(&position).copied().unwrap_or(0);
            assert!(
                opacity.abs_diff(last_opacity) < 40,
                "a stain jumped at tick {tick}"
            );
        }
        last_stains = stains;
    }
}
