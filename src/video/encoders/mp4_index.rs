//! Finishes an MP4: moves its index to the front, so that it plays while it downloads, and states its true level.
//!
//! An MP4 is a tree of *boxes*, each of which starts with its size and a name of four letters. The `mp4` crate writes
//! `ftyp`, then the frames in `mdat`, and last the index `moov`, which holds the offsets of those frames in the file.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};

use anyhow::{Context, Result};

const HEADER_BYTES: usize = 8;
/// The boxes on the way from the index down to its tables.
const CONTAINERS: [&[u8; 4]; 5] = [b"moov", b"trak", b"mdia", b"minf", b"stbl"];

/// From table A-1 of H.264: a level times ten, and the most macroblocks a second, macroblocks a frame and kilobits a
/// second that it allows.
const LEVELS: [(u8, usize, usize, usize); 10] = [
    (30, 40_500, 1620, 10_000),
    (31, 108_000, 3600, 14_000),
    (32, 216_000, 5120, 20_000),
    (40, 245_760, 8192, 20_000),
    (42, 522_240, 8704, 50_000),
    (50, 589_824, 22_080, 135_000),
    (51, 983_040, 36_864, 240_000),
    (52, 2_073_600, 36_864, 240_000),
    (60, 4_177_920, 139_264, 240_000),
    (61, 8_355_840, 139_264, 480_000),
];
const HIGHEST_LEVEL: u8 = 62;

/// The lowest level that allows a stream. A player with a decoder in hardware goes by it.
pub(super) fn level(size_px: [usize; 2], fps: u32, peak_bytes_per_s: usize) -> u8 {
    let [columns, rows] = size_px.map(|side| side.div_ceil(16));
    let allows = |&&(_, blocks_per_s, blocks, kilobits_per_s): &&(u8, usize, usize, usize)| {
        columns * rows <= blocks
            && columns.max(rows).pow(2) <= 8 * blocks
            && columns * rows * fps as usize <= blocks_per_s
            && peak_bytes_per_s * 8 <= kilobits_per_s * 1000
    };
    LEVELS
        .iter()
        .find(allows)
        .map_or(HIGHEST_LEVEL, |&(level, ..)| level)
}

pub(super) fn copy_with_index_first(
    draft: &mut File,
    output: &mut impl Write,
    level: u8,
) -> Result<()> {
    let heading_bytes = box_size_at(draft, 0)?;
    let mut index_start = heading_bytes;
    let length = draft.metadata()?.len();
    while let end = index_start + box_size_at(draft, index_start)?
        && end < length
    {
        index_start = end;
    }
    let mut index = Vec::new();
    draft.seek(SeekFrom::Start(index_start))?;
    draft.read_to_end(&mut index)?;
    let shift = index.len() as u64;
    patch(&mut index, shift, level)
        .context("the clip is too near 4 GiB to be indexed; make it shorter or longer")?;

    draft.rewind()?;
    io::copy(&mut draft.take(heading_bytes), output)?;
    output.write_all(&index)?;
    io::copy(&mut draft.take(index_start - heading_bytes), output)?;
    Ok(())
}

fn box_size_at(file: &mut File, offset: u64) -> io::Result<u64> {
    /// In place of a size, this says that one of 64 bits follows the name.
    const LARGE: u32 = 1;
    let mut size = [0; 4];
    file.seek(SeekFrom::Start(offset))?;
    file.read_exact(&mut size)?;
    if u32::from_be_bytes(size) != LARGE {
        return Ok(u32::from_be_bytes(size).into());
    }
    let mut large_size = [0; 8];
    file.seek_relative(4)?;
    file.read_exact(&mut large_size)?;
    Ok(u64::from_be_bytes(large_size))
}

/// Adds `shift` to every offset in a row of boxes, and sets the level. Returns `None` if an offset no longer fits.
fn patch(mut boxes: &mut [u8], shift: u64, level: u8) -> Option<()> {
    /// A table starts with its version and its length.
    const TABLE_HEADER_BYTES: usize = 8;
    /// From the end of the name `avcC` to the level in its own fields, and to that in its copy of the stream's header.
    const LEVEL_OFFSETS: [usize; 2] = [3, 11];
    while let Some(&[a, b, c, d, ref name @ ..]) = boxes.first_chunk::<HEADER_BYTES>() {
        let name = *name;
        let (whole, rest) = boxes.split_at_mut(u32::from_be_bytes([a, b, c, d]) as usize);
        let content = &mut whole[HEADER_BYTES..];
        match &name {
            b"stco" => {
                for offset in content[TABLE_HEADER_BYTES..].as_chunks_mut().0 {
                    *offset = u32::from_be_bytes(*offset)
                        .checked_add(shift as u32)?
                        .to_be_bytes();
                }
            }
            b"co64" => {
                for offset in content[TABLE_HEADER_BYTES..].as_chunks_mut().0 {
                    *offset = (u64::from_be_bytes(*offset) + shift).to_be_bytes();
                }
            }
            b"stsd" => {
                let fields = content.windows(4).position(|window| window == b"avcC")? + 4;
                for offset in LEVEL_OFFSETS {
                    content[fields + offset] = level;
                }
            }
            name if CONTAINERS.contains(&name) => patch(content, shift, level)?,
            _ => {}
        }
        boxes = rest;
    }
    Some(())
}

#[cfg(test)]
mod tests {
    use super::level;

    #[test]
    fn the_level_is_the_lowest_that_allows_the_size_the_frame_rate_and_the_bits() {
        assert_eq!(level([1280, 720], 30, 500_000), 31);
        assert_eq!(level([1280, 720], 60, 500_000), 32);
        assert_eq!(level([1080, 1920], 60, 500_000), 42);
        assert_eq!(level([1920, 1080], 60, 8_000_000), 50);
        assert_eq!(level([3840, 2160], 60, 500_000), 52);
    }
}
