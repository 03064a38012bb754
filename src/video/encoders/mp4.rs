//! Writes H.264 video in an MP4 file.

use std::collections::VecDeque;
use std::fs::File;
use std::io::BufWriter;
use std::path::Path;

use anyhow::{Context, ensure};
use mp4::{AvcConfig, MediaConfig, Mp4Config, Mp4Sample, Mp4Writer, TrackConfig};
use openh264::OpenH264API;
use openh264::encoder::{
    EncodedBitStream, Encoder as H264Encoder, EncoderConfig, FrameRate, FrameType,
    IntraFramePeriod, QpRange, RateControlMode, VuiConfig,
};

use super::yuv::YuvPicture;
use super::{Encoder, mp4_index};
use crate::storage::atomic::AtomicFile;

/// The file's clock counts this many units a frame, so that every frame rate is exact.
const CLOCK_UNITS_PER_FRAME: u32 = 1000;
const TRACK_ID: u32 = 1;
/// A player can seek only to an intra frame, which is one that depends on no other.
const SECONDS_BETWEEN_INTRA_FRAMES: u32 = 2;
/// These are fine enough for small text.
const QUANTISERS: QpRange = QpRange::new(21, 24);

// An H.264 stream is a series of NAL units, each with its type in the low bits of its first byte.
const NAL_TYPE_MASK: u8 = 0x1f;
const NAL_SEQUENCE_PARAMETERS: u8 = 7;
const NAL_PICTURE_PARAMETERS: u8 = 8;

pub(crate) struct Mp4Encoder {
    output: AtomicFile,
    /// Writes a draft, whose index is at its end.
    writer: Mp4Writer<BufWriter<File>>,
    fps: u32,
    /// The sizes of the frames of the last second, and the most that any second has had.
    recent_bytes: VecDeque<usize>,
    peak_bytes_per_s: usize,
    h264: H264Encoder,
    picture: YuvPicture,
    clock_units_per_s: u32,
    frames_written: u64,
}

impl Mp4Encoder {
    pub fn create(path: &Path, size: [u32; 2], fps: u32) -> anyhow::Result<Self> {
        let clock_units_per_s = fps * CLOCK_UNITS_PER_FRAME;
        let brands = [*b"isom", *b"iso2", *b"avc1", *b"mp41"].map(Into::into);
        let config = Mp4Config {
            major_brand: brands[0],
            minor_version: 512,
            compatible_brands: brands.to_vec(),
            timescale: clock_units_per_s,
        };
        let output = AtomicFile::create(path)?;
        // The folder for temporary files may be in memory, so the draft goes beside the output if it can.
        let beside = path
            .parent()
            .and_then(|folder| tempfile::tempfile_in(folder.join(".")).ok());
        let draft = beside.map_or_else(tempfile::tempfile, Ok)?;
        Ok(Self {
            output,
            writer: Mp4Writer::write_start(BufWriter::new(draft), &config)?,
            fps,
            recent_bytes: VecDeque::new(),
            peak_bytes_per_s: 0,
            h264: create_h264_encoder(fps)?,
            picture: YuvPicture::new(size),
            clock_units_per_s,
            frames_written: 0,
        })
    }

    /// The track's header holds the parameter sets, so it has to wait for the first frame.
    fn add_track(&mut self, first_frame: &EncodedFrame) -> anyhow::Result<()> {
        let [width, height] = self.picture.padded_size();
        let video = MediaConfig::AvcConfig(AvcConfig {
            width: width as u16,
            height: height as u16,
            seq_param_set: first_frame.sequence_parameters.clone(),
            pic_param_set: first_frame.picture_parameters.clone(),
        });
        let track = TrackConfig {
            timescale: self.clock_units_per_s,
            ..video.into()
        };
        Ok(self.writer.add_track(&track)?)
    }
}

impl Encoder for Mp4Encoder {
    fn push(&mut self, pixels: &[[u8; 4]]) -> anyhow::Result<()> {
        self.picture.fill(pixels)?;
        let encoded = self.h264.encode(&self.picture.planes());
        let frame = EncodedFrame::new(&encoded.context("the H.264 encoder failed")?);
        ensure!(
            !frame.sample.is_empty(),
            "the H.264 encoder dropped frame {}",
            self.frames_written + 1
        );
        if self.frames_written == 0 {
            self.add_track(&frame)?;
        }
        if self.recent_bytes.len() == self.fps as usize {
            self.recent_bytes.pop_front();
        }
        self.recent_bytes.push_back(frame.sample.len());
        self.peak_bytes_per_s = self.peak_bytes_per_s.max(self.recent_bytes.iter().sum());
        let sample = Mp4Sample {
            start_time: self.frames_written * u64::from(CLOCK_UNITS_PER_FRAME),
            duration: CLOCK_UNITS_PER_FRAME,
            rendering_offset: 0,
            is_sync: frame.is_intra,
            bytes: frame.sample.into(),
        };
        self.writer.write_sample(TRACK_ID, &sample)?;
        self.frames_written += 1;
        Ok(())
    }

    fn finish(mut self: Box<Self>) -> anyhow::Result<()> {
        self.writer.write_end()?;
        let level = mp4_index::level(self.picture.padded_size(), self.fps, self.peak_bytes_per_s);
        let mut draft = self.writer.into_writer().into_inner()?;
        mp4_index::copy_with_index_first(&mut draft, &mut self.output, level)?;
        Ok(self.output.commit()?)
    }
}

fn create_h264_encoder(fps: u32) -> anyhow::Result<H264Encoder> {
    let intra_period = IntraFramePeriod::from_num_frames(fps * SECONDS_BETWEEN_INTRA_FRAMES);
    let config = EncoderConfig::new()
        .skip_frames(false)
        // This mode settles on the finest quantiser allowed: a steady quality at any bit rate.
        .rate_control_mode(RateControlMode::Bufferbased)
        .qp(QUANTISERS)
        .max_frame_rate(FrameRate::from_hz(fps as f32))
        .intra_frame_period(intra_period)
        .adaptive_quantization(false)
        .background_detection(false)
        .vui(VuiConfig::bt709());
    H264Encoder::with_api_config(OpenH264API::from_source(), config)
        .context("the H.264 encoder would not start")
}

/// One frame from the encoder, in the form that MP4 stores.
///
/// The encoder puts a start code before each NAL unit. MP4 wants the unit's length there instead,
/// and wants the two parameter sets apart from the rest.
#[derive(Default)]
struct EncodedFrame {
    sample: Vec<u8>,
    sequence_parameters: Vec<u8>,
    picture_parameters: Vec<u8>,
    is_intra: bool,
}

impl EncodedFrame {
    fn new(stream: &EncodedBitStream<'_>) -> Self {
        let mut frame = Self {
            is_intra: stream.frame_type() == FrameType::IDR,
            ..Self::default()
        };
        for layer in (0..stream.num_layers()).filter_map(|index| stream.layer(index)) {
            for unit in (0..layer.nal_count()).filter_map(|index| layer.nal_unit(index)) {
                frame.add_unit(strip_start_code(unit));
            }
        }
        frame
    }

    fn add_unit(&mut self, unit: &[u8]) {
        match unit.first().map(|header| header & NAL_TYPE_MASK) {
            Some(NAL_SEQUENCE_PARAMETERS) => self.sequence_parameters = unit.to_vec(),
            Some(NAL_PICTURE_PARAMETERS) => self.picture_parameters = unit.to_vec(),
            _ => {
                self.sample.extend((unit.len() as u32).to_be_bytes());
                self.sample.extend_from_slice(unit);
            }
        }
    }
}

/// A start code is two or three zeros and then a one.
fn strip_start_code(unit: &[u8]) -> &[u8] {
    match unit {
        [0, 0, 1, rest @ ..] | [0, 0, 0, 1, rest @ ..] => rest,
        _ => unit,
    }
}
