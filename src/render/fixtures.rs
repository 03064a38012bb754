//! Frames made without a simulation, for the tests of everything that draws.

use std::sync::Arc;

use glam::Vec2;

use super::gpu::device::Gpu;
use crate::basin::Picture;
use crate::basin::picture::DropView;
use crate::catalogue::{FluidId, Fluids, Look, Rgb};
use crate::geometry::{Area, Direction, Pose, Size, Tile};
use crate::sim::frame::{BasinView, EntityView, Frame, Passage, PortView, ProbeView, View};

pub(crate) const WATER: Rgb = [60, 150, 240];

/// A device for this thread, and so for this test. Threads that share an OpenGL device can time
/// out waiting for it on a busy machine.
pub(crate) fn gpu() -> &'static Gpu {
    thread_local!(static GPU: &'static Gpu = Box::leak(Box::new(Gpu::headless().unwrap())));
    GPU.with(|gpu| *gpu)
}

/// A frame that knows of water and holds nothing.
pub(crate) fn empty_frame(tick: u64, view: View) -> Frame {
    Frame {
        production: Vec::new(),
        lag_ticks: 0.0,
        known_fluids: Fluids::default(),
        tick,
        view,
        entities: Vec::new(),
        ports: Vec::new(),
        overview: None,
        scenery: Vec::new(),
        wires: Vec::new(),
        notes: Vec::new(),
        probes: Vec::new(),
        fluids: vec![("water".into(), WATER)],
        caption: None,
        particles: Vec::new(),
        puddles: Vec::new(),
        particle_chunks: Vec::new(),
        combat: Default::default(),
        basins: Vec::new(),
    }
}

/// A frame with six pipes from `[0, 0]` to `[5, 0]`, in which a positive flow runs east.
pub(crate) fn pipeline_frame(tick: u64, view: View, flow_per_s: f32) -> Frame {
    let mut frame = empty_frame(tick, view);
    for x in 0..6 {
        add_entity(&mut frame, Look::Pipe, [x, 0], [1, 1], Direction::North);
        add_port(&mut frame, [x, 0], Direction::West, -flow_per_s);
        add_port(&mut frame, [x, 0], Direction::East, flow_per_s);
    }
    frame
}

/// Adds an entity that is full of water and has no ports.
pub(crate) fn add_entity(
    frame: &mut Frame,
    look: Look,
    at: [i32; 2],
    size: [u8; 2],
    facing: Direction,
) -> &mut EntityView {
    let first_port = frame.ports.len() as u32;
    let order = frame.entities.len() as u32 + 1;
    frame.entities.push_mut(EntityView {
        at: at.into(),
        size: Size::from(size).facing(facing),
        pose: Pose {
            facing,
            mirror: false,
        },
        look,
        on: true,
        recipe: None,
        fluid: FluidId::WATER,
        amount: 100.0,
        colour: WATER,
        fill: 1.0,
        flow_per_s: 0.0,
        ports: first_port..first_port,
        underground_span: None,
        order,
        system: 0,
        progress: 0.6,
        aim: Vec2::ZERO,
        alert: None,
        has_caveat: false,
        quality: Default::default(),
        modules: Vec::new(),
        is_active: true,
    })
}

/// Gives the entity that was added last a joined port.
pub(crate) fn add_port(frame: &mut Frame, at: [i32; 2], side: Direction, outflow_per_s: f32) {
    let entity = frame.entities.last_mut().unwrap();
    entity.ports.end += 1;
    entity.flow_per_s += outflow_per_s.max(0.0);
    frame.ports.push(PortView {
        at: at.into(),
        side,
        joined: true,
        passage: Passage::Both,
        colour: entity.colour,
        outflow_per_s,
    });
}

/// A probe on a half-full pipe of water.
pub(crate) fn probe(label: &str, at: [i32; 2], flow_per_s: f32) -> ProbeView {
    ProbeView {
        window_ticks: 60,
        label: label.into(),
        footprint: Area::footprint(at.into(), Size::ONE),
        fluid: Some("water".into()),
        colour: WATER,
        amount: 50.0,
        volume: 100.0,
        flow_per_s: flow_per_s.into(),
        total: 12_345.0,
        stores: false,
        meter_per_s: flow_per_s.into(),
    }
}

/// A basin of 8 by 4 tiles whose lower half is moving water, with a wall 5 tiles from its left.
pub(crate) fn half_full_basin(at: Tile) -> BasinView {
    const COLUMNS: u32 = 64;
    const ROWS: u32 = 32;
    const SURFACE_ROW: u32 = ROWS / 2;
    let mut walls = Vec::new();
    let mut drops = Vec::new();
    for row in 0..ROWS {
        for column in 0..COLUMNS {
            let is_wall = column == 40 && row >= 12;
            walls.push(is_wall);
            if is_wall || row < SURFACE_ROW {
                continue;
            }
            for offset in [[0.25, 0.25], [0.75, 0.25], [0.25, 0.75], [0.75, 0.75]] {
                let position = Vec2::new(column as f32, row as f32) + Vec2::from(offset);
                drops.push(DropView {
                    position: position.into(),
                    velocity: [0.6 - position.y / 60.0, 0.0],
                    pressure: (position.y - SURFACE_ROW as f32) / ROWS as f32,
                });
            }
        }
    }
    BasinView {
        footprint: Area::footprint(at, [8, 4].into()),
        colour: WATER,
        inside: Picture {
            columns: COLUMNS,
            rows: ROWS,
            walls: Arc::new(walls),
            spacing: 0.5,
            fall_speed: 1.0,
            drops,
        },
    }
}
