//! The inside of a basin as it is drawn. Lengths are in cells from the top left, with y down.

use std::sync::Arc;

use glam::Vec2;

use super::Basin;
use super::particle::{Particle, SPACING};

#[derive(Clone, Debug, Default)]
pub(crate) struct Picture {
    pub columns: u32,
    pub rows: u32,
    /// Whether each cell is a wall, in rows from the top.
    pub walls: Arc<Vec<bool>>,
    /// The distance between particles at rest.
    pub spacing: f32,
    /// In cells a tick: the speed of a fall from the basin's full height.
    pub fall_speed: f32,
    pub drops: Vec<DropView>,
}

impl Picture {
    /// Puts each drop where it was a part of a tick ago.
    pub fn draw_back(&mut self, lag_ticks: f32) {
        let size = Vec2::new(self.columns as f32, self.rows as f32);
        for drop in &mut self.drops {
            let step = Vec2::from(drop.velocity) * self.fall_speed * lag_ticks;
            drop.position = (Vec2::from(drop.position) - step)
                .clamp(Vec2::ZERO, size)
                .into();
        }
    }
}

/// One particle, laid out for the GPU.
#[repr(C)]
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
pub(crate) struct DropView {
    pub position: [f32; 2],
    /// As a share of the speed of a fall from the basin's full height.
    pub velocity: [f32; 2],
    /// As a share of the pressure at the floor of a full, still basin.
    pub pressure: f32,
}

impl Basin {
    pub fn picture(&self) -> Picture {
        let speed_scale = 1.0 / self.fall_speed();
        let view = |particle: &Particle| DropView {
            position: particle.position,
            velocity: particle.velocity.map(|speed| speed * speed_scale),
            pressure: particle.pressure,
        };
        Picture {
            columns: self.walls.columns as u32,
            rows: self.walls.rows as u32,
            walls: Arc::clone(&self.walls.drawn),
            spacing: SPACING,
            fall_speed: self.fall_speed(),
            drops: self.particles.iter().map(view).collect(),
        }
    }
}
