//! Limits on what takes far more memory than the words that ask for it.

use std::ops::{Add, Sub};

use super::edit::EditError;
use crate::basin::Basin;
use crate::catalogue::Behaviour;
use crate::world::Entity;

/// All basins together may be as large as so many of the largest.
const MAX_FULL_SIZE_BASINS: u64 = 16;
/// Each remembers half a minute.
const MAX_PROBES: u64 = 10_000;

/// What some entities count for against those limits.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Load {
    basin_cells: u64,
    basin_particles: u64,
    probes: u64,
}

impl Load {
    pub fn of(entity: &Entity) -> Self {
        let (columns, rows) = if entity.kind().behaviour == Behaviour::Basin {
            entity.cells()
        } else {
            (0, 0)
        };
        Self {
            basin_cells: u64::from(columns) * u64::from(rows),
            basin_particles: Basin::capacity_of(columns, rows).into(),
            probes: entity.settings().label.is_some().into(),
        }
    }

    pub fn check(self) -> Result<(), EditError> {
        let max_cells = MAX_FULL_SIZE_BASINS * u64::from(Basin::MAX_CELLS).pow(2);
        let max_particles = MAX_FULL_SIZE_BASINS
            * u64::from(Basin::capacity_of(Basin::MAX_CELLS, Basin::MAX_CELLS));
        let count = crate::numbers::count;
        if self.basin_cells > max_cells || self.basin_particles > max_particles {
            return Err(EditError::Invalid(format!(
                "the basins of a scene may have {} cells in all, and room for {} particles; use fewer, or fewer cells to a tile",
                count(max_cells),
                count(max_particles)
            )));
        }
        if self.probes > MAX_PROBES {
            return Err(EditError::Invalid(format!(
                "a scene holds at most {} probes; take some labels away",
                count(MAX_PROBES)
            )));
        }
        Ok(())
    }

    fn combine(self, other: Self, operation: fn(u64, u64) -> u64) -> Self {
        Self {
            basin_cells: operation(self.basin_cells, other.basin_cells),
            basin_particles: operation(self.basin_particles, other.basin_particles),
            probes: operation(self.probes, other.probes),
        }
    }
}

impl Add for Load {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        self.combine(other, u64::add)
    }
}

impl Sub for Load {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.combine(other, u64::sub)
    }
}
