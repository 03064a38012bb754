//! The builds and bursts that the cases run. None of them depends on the clock or on chance.

use glam::DVec2;

use crate::catalogue::ModelId;
use crate::geometry::{Direction, Tile};
use crate::keyed::Key;
use crate::tuning::explosions::{BITER_COUNT, BITER_LIFE};
use crate::world::{Entity, EntityDef, Field};

/// This is 2²⁰, the size of the plain loops that the timings are compared with.
pub(super) const MILLION: usize = 1 << 20;

/// One unit of the factory, in which oil is pumped to four plants, and their lubricant to a tank
/// and on to a drain. `S`ource, `P`ump, `C`hemical plant, `T`ank and `D`rain stand at their
/// top-left tiles, `-` is a pipe, and `>` and `<` are undergrounds.
const FACTORY_UNIT: [&str; 7] = [
    "S-------P ------>      <------------------                                ",
    "    -     -                C   C   C   C                                  ",
    "    -     -                                                               ",
    "    ------->  <---                                                        ",
    "                 -         ---------------->       <----T                 ",
    "                 -                        -                               ",
    "           -------                        ------           --P ----------D",
];
/// The factory's units stand in rows of this many, and so many tiles apart.
const UNITS_PER_ROW: i32 = 32;
const UNIT_PITCH_X: i32 = 76;
const UNIT_PITCH_Y: i32 = 8;

/// Separate runs of 512 pipes.
pub(super) fn pipeline(pipes: usize) -> Vec<EntityDef> {
    rows_of_pipes(pipes, 512, 2)
}

/// A million pipes in one square, each joined to all its neighbours.
pub(super) fn mesh() -> Vec<EntityDef> {
    rows_of_pipes(MILLION, 1024, 1)
}

/// Rows that are `pitch` tiles apart. Each pipe is filled at random, so that all the fluid moves.
fn rows_of_pipes(pipes: usize, row_length: usize, pitch: usize) -> Vec<EntityDef> {
    let pipe = |index: usize| {
        let x = index % row_length;
        let y = index / row_length * pitch;
        EntityDef {
            amount: 100.0 * f64::from(Key::new(index as u64).unit()),
            ..empty_pipe(Tile::new(x as i32, y as i32))
        }
    };
    (0..pipes).map(pipe).collect()
}

pub(super) fn empty_pipe(at: Tile) -> EntityDef {
    plain("pipe", at, Direction::North)
}

/// The runs of [`pipeline`], empty, each between a source and a drain, and built in no order.
pub(super) fn lines() -> Vec<EntityDef> {
    let mut defs = pipeline(MILLION);
    for def in &mut defs {
        let kind = match def.entity.at.x {
            0 => "source",
            511 => "drain",
            _ => "pipe",
        };
        *def = plain(kind, def.entity.at, Direction::North);
    }
    defs.sort_by_cached_key(|def| {
        Key::new(def.entity.at.x as u64)
            .with(def.entity.at.y as u64)
            .bits()
    });
    defs
}

/// A plant with about the counts of a published one of 52 reactors. In each of its rows, water is pumped through 8 heat
/// exchangers, and their steam along 46 pipes and through 5 tanks to 15 turbines.
pub(super) fn plant() -> Vec<EntityDef> {
    use Direction::{East, North};
    let mut row = vec![("source", [-3, 1], North)];
    row.extend([[-2, 1], [46, -1], [51, 1], [56, 3], [67, 9]].map(|at| ("pump", at, East)));
    row.extend((0..8).map(|index| ("heat-exchanger", [3 * index, 0], North)));
    row.extend((0..46).map(|x| ("pipe", [x, -1], North)));
    row.extend([[48, -1], [53, 1], [58, 3], [61, 5], [64, 7]].map(|at| ("tank", at, North)));
    row.extend((0..15).map(|index| ("steam-turbine", [69 + 5 * index, 8], East)));
    let copy = |index: i32| {
        row.iter()
            .map(move |&(kind, [x, y], facing)| plain(kind, Tile::new(x, y + 16 * index), facing))
    };
    (0..104).flat_map(copy).collect()
}

fn plain(kind: &str, at: Tile, facing: Direction) -> EntityDef {
    EntityDef::empty(Entity::new(ModelId::named(kind), at, facing))
}

/// Enough copies of [`FACTORY_UNIT`] for a million boxes.
pub(super) fn factory() -> Vec<EntityDef> {
    let mut unit = Vec::new();
    for (y, row) in (0..).zip(FACTORY_UNIT) {
        for (x, sign) in (0..).zip(row.chars()) {
            if let Some(def) = entity_for_sign(sign, Tile::new(x, y)) {
                unit.push(def);
            }
        }
    }
    let boxes_per_unit: usize = unit.iter().map(|def| def.entity.boxes().len()).sum();
    let copies = MILLION.div_ceil(boxes_per_unit);
    let mut factory = Vec::with_capacity(copies * unit.len());
    for copy in 0..copies as i32 {
        let dx = copy % UNITS_PER_ROW * UNIT_PITCH_X;
        let dy = copy / UNITS_PER_ROW * UNIT_PITCH_Y;
        for mut def in unit.iter().cloned() {
            def.entity.at = def.entity.at.offset(dx, dy);
            factory.push(def);
        }
    }
    factory
}

fn entity_for_sign(sign: char, at: Tile) -> Option<EntityDef> {
    let plain = |kind, facing| plain(kind, at, facing);
    let with_field = |kind, field| {
        let mut def = plain(kind, Direction::North);
        def.set(field).expect("the kind has the field");
        def
    };
    Some(match sign {
        '-' => with_field("pipe", Field::Amount(50.0)),
        '>' => plain("underground", Direction::West),
        '<' => plain("underground", Direction::East),
        'S' => plain("source", Direction::North),
        'P' => plain("pump", Direction::East),
        'C' => with_field("chemical-plant", Field::Recipe(Some("lubricant".into()))),
        'T' => plain("tank", Direction::North),
        'D' => plain("drain", Direction::North),
        _ => return None,
    })
}

/// Where biters burst in a tick, within a field of the given size. There are enough of them to keep
/// a million particles alive.
pub(super) fn burst_positions(tick: u64, field_tiles: DVec2) -> impl Iterator<Item = DVec2> {
    let particle_ticks_per_burst = BITER_COUNT.default * (BITER_LIFE.default - 1.0);
    let bursts = (MILLION as f64 / particle_ticks_per_burst).ceil() as u64;
    (0..bursts).map(move |burst| random_point(Key::new(tick).with(burst)) * field_tiles)
}

/// A point in the unit square.
pub(super) fn random_point(key: Key) -> DVec2 {
    DVec2::new(key.with(0).unit().into(), key.with(1).unit().into())
}
