//! Blood, debris and spray. Particles are not entities, and change nothing else in the simulation.
//!
//! There may be millions, so nothing is done for one particle at a time:
//!
//! - A *burst* is the particles of one explosion. The `emitter` cuts it into batches.
//! - A *batch* is up to 64 particles that are born, moved and expired together.
//! - A *chunk* holds the batches born on one square of the map. Chunks are updated in parallel, and
//!   a view skips those whose particles cannot reach it.
//! - The *pool* recycles the memory of batches and chunks, so a steady scene allocates nothing.
//!
//! Lengths are in tiles and times in ticks.

mod batch;
mod burst;
mod chunk;
mod emitter;
mod jets;
mod params;
mod pool;
mod puddles;
mod saved;
mod sprites;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

pub(crate) use burst::{Burst, BurstKind};
pub(crate) use params::{LIMIT, Params};
pub(crate) use puddles::Puddle;
pub(crate) use sprites::{Sprite, SpriteShape};

use crate::geometry::{Area, Tile};
use crate::keyed::Key;
use batch::{Batch, LANES};
use chunk::{Chunk, ChunkAge};
use emitter::Emitter;
use pool::Pool;

/// How long [`Stats::dropped_at_limit`] stays up after the last drop, so that it can be read.
const DROP_WARNING_TICKS: u16 = 180;
/// With fewer particles than this in flight, waking another thread costs more than it saves.
const MIN_PARALLEL_PARTICLES: usize = 65_536;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Stats {
    pub live: usize,
    /// The live particles that are in the air or still sliding.
    pub flying: usize,
    pub chunks_in_use: usize,
    /// The particles that went early to stay within the limit. It returns to 0 three seconds after
    /// the last of them.
    pub dropped_at_limit: usize,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Particles {
    /// Nothing depends on their order, and none is empty.
    chunks: Vec<Chunk>,
    chunk_index_by_corner: FxHashMap<Tile, usize>,
    pool: Pool,
    /// Every chunk, with the one that holds the oldest batch on top. It is filled only when the
    /// limit is reached, and emptied by the next step.
    eviction_queue: BinaryHeap<Reverse<ChunkAge>>,
    /// The serial number of the next batch.
    next_serial: u64,
    batch_count: usize,
    live: usize,
    flying: usize,
    dropped: usize,
    /// The ticks until `dropped` returns to 0.
    drop_warning_ticks: u16,
}

/// A batch, with the corner of the chunk that its positions are counted from.
struct LocatedBatch<'a> {
    corner: Tile,
    batch: &'a Batch,
}

impl Particles {
    /// Throws the particles of one explosion, unless it is off the map.
    pub fn emit(&mut self, params: &Params, tick: u64, burst: Burst) {
        let tile = Tile::containing(burst.at);
        if !burst.at.is_finite() || !tile.is_on_map() {
            return;
        }
        let corner = Chunk::corner_of(tile);
        let centre = (burst.at - corner.corner()).as_vec2();
        let emitter = Emitter::new(params, burst.kind, tick, centre);
        for index in 0..emitter.batch_count() {
            let batch = emitter.batch(index, self.next_serial, self.pool.take_lanes());
            self.next_serial += 1;
            self.insert(corner, batch);
            while self.live > params.limit || self.batch_count > Self::max_batches(params.limit) {
                self.drop_oldest_batch();
            }
        }
    }

    /// Advances from `tick` to the next tick.
    pub fn step(&mut self, tick: u64) {
        self.eviction_queue.clear();
        self.drop_warning_ticks = self.drop_warning_ticks.saturating_sub(1);
        if self.drop_warning_ticks == 0 {
            self.dropped = 0;
        }
        self.live = 0;
        self.batch_count = 0;
        // Going backwards, removing a chunk moves only one that has been visited already.
        for index in (0..self.chunks.len()).rev() {
            let chunk = &mut self.chunks[index];
            chunk.expire(tick + 1, &mut self.pool);
            self.live += chunk.live();
            self.batch_count += chunk.batches().len();
            self.remove_chunk_if_empty(index);
        }
        self.flying = match self.flying {
            0 => 0,
            1..MIN_PARALLEL_PARTICLES => self.chunks.iter_mut().map(Chunk::step).sum(),
            _ => self.chunks.par_iter_mut().map(Chunk::step).sum(),
        };
    }

    pub fn stats(&self) -> Stats {
        Stats {
            live: self.live,
            flying: self.flying,
            chunks_in_use: self.chunks.len(),
            dropped_at_limit: self.dropped,
        }
    }

    /// The chunks in use that overlap `area`, in reading order, each with its count of particles.
    pub fn chunks(&self, area: Area) -> Vec<(Area, u32)> {
        let mut chunks: Vec<_> = self
            .chunks
            .iter()
            .filter(|chunk| chunk.area().overlaps(area))
            .map(|chunk| (chunk.area(), chunk.live() as u32))
            .collect();
        chunks.sort_unstable_by_key(|(area, _)| area.min);
        chunks
    }

    /// The heap memory held, including what waits in the pool.
    pub fn bytes(&self) -> usize {
        self.chunks.iter().map(Chunk::bytes).sum::<usize>()
            + self.pool.bytes()
            + self.chunks.capacity() * size_of::<Chunk>()
            + self.chunk_index_by_corner.capacity() * size_of::<(Tile, usize)>()
            + self.eviction_queue.capacity() * size_of::<ChunkAge>()
    }

    /// Mixes every particle into `key`.
    pub fn hash(&self, mut key: Key) -> Key {
        key = key.with(self.next_serial).with(self.batch_count as u64);
        for LocatedBatch { corner, batch } in self.batches_by_age() {
            key = batch.hash(key.with_float(corner.x).with_float(corner.y));
        }
        key
    }

    /// A batch takes the same memory however few particles it holds, so batches are limited too: to
    /// as many as would hold `particle_limit` when half full.
    fn max_batches(particle_limit: usize) -> usize {
        particle_limit.div_ceil(LANES / 2)
    }

    /// Every batch, oldest first.
    fn batches_by_age(&self) -> Vec<LocatedBatch<'_>> {
        let mut batches = Vec::new();
        for chunk in &self.chunks {
            let corner = chunk.corner;
            batches.extend(chunk.batches().map(|batch| LocatedBatch { corner, batch }));
        }
        batches.sort_unstable_by_key(|located| located.batch.serial);
        batches
    }

    /// Adds a batch, which must be younger than all the others, to the chunk at `corner`.
    fn insert(&mut self, corner: Tile, batch: Batch) {
        let index = *self.chunk_index_by_corner.entry(corner).or_insert_with(|| {
            if !self.eviction_queue.is_empty() {
                self.eviction_queue.push(Reverse(ChunkAge {
                    oldest_serial: batch.serial,
                    corner,
                }));
            }
            self.chunks.push(Chunk::new(corner));
            self.chunks.len() - 1
        });
        self.batch_count += 1;
        self.live += usize::from(batch.count);
        self.flying += usize::from(batch.moving);
        self.chunks[index].push(batch, &mut self.pool);
    }

    fn drop_oldest_batch(&mut self) {
        if self.eviction_queue.is_empty() {
            self.eviction_queue
                .extend(self.chunks.iter().filter_map(Chunk::age).map(Reverse));
        }
        let Some(Reverse(oldest)) = self.eviction_queue.pop() else {
            return;
        };
        let index = self.chunk_index_by_corner[&oldest.corner];
        if let Some(batch) = self.chunks[index].pop_oldest() {
            self.batch_count -= 1;
            self.live -= usize::from(batch.count);
            self.flying -= usize::from(batch.moving);
            self.dropped = self.dropped.saturating_add(batch.count.into());
            self.drop_warning_ticks = DROP_WARNING_TICKS;
            self.pool.recycle_lanes(batch.lanes);
        }
        if let Some(age) = self.chunks[index].age() {
            self.eviction_queue.push(Reverse(age));
        }
        self.remove_chunk_if_empty(index);
    }

    fn remove_chunk_if_empty(&mut self, index: usize) {
        if self.chunks[index].live() > 0 {
            return;
        }
        let chunk = self.chunks.swap_remove(index);
        self.chunk_index_by_corner.remove(&chunk.corner);
        if let Some(moved) = self.chunks.get(index) {
            self.chunk_index_by_corner.insert(moved.corner, index);
        }
        chunk.recycle(&mut self.pool);
    }
}
