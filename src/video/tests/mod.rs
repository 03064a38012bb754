//! No frame is dropped, a clip repeats exactly, and a cancelled recording changes nothing.

mod direction;

use std::fs::{self, File};
use std::io::Cursor;
use std::ops::ControlFlow;
use std::path::Path;

use anyhow::Result;

use super::encoders::gif_palette::squared_distance;
use super::{Clip, Framing, Outcome, Supervisor, record};
use crate::catalogue::Rgb;
use crate::format::read_scene;
use crate::scene::{Scene, SkippedEvent};
use crate::sim::frame::Quantity;
use crate::storyboard::{ClipSettings, Part};

/// Both sides are odd, which H.264 does not allow.
const WIDTH: usize = 161;
const HEIGHT: usize = 91;

/// Cancels once it has been told of progress so many times.
struct Patience(u64);

impl Supervisor for Patience {
    fn report(&mut self, _: f32, _: Vec<SkippedEvent>) -> ControlFlow<()> {
        let Some(left) = self.0.checked_sub(1) else {
            return ControlFlow::Break(());
        };
        self.0 = left;
        ControlFlow::Continue(())
    }
}

fn small_clip(ticks: u64) -> ClipSettings {
    let mut settings = ClipSettings {
        ticks,
        size: [WIDTH as u32, HEIGHT as u32],
        ..ClipSettings::default()
    };
    settings.parts.remove(&Part::Legend);
    settings
}

/// A line of pipes, with these further keys. It is empty until tick 3, so a GIF's first palette has no water.
fn pipes(events: &str, more: &str) -> Scene {
    let text = format!(
        r#"{{"format": 1, {more} "entities": [
        {{"kind": "source", "at": [0, 0], "rate": 600, "on": false}}, {{"kind": "pipe", "at": [1, 0]}},
        {{"kind": "pipe", "at": [2, 0]}}, {{"kind": "drain", "at": [3, 0], "label": "out"}}],
        "events": [{{"tick": 3, "change": [0, 0], "to": {{"on": true}}}} {events}]}}"#
    );
    read_scene(text, &[]).unwrap().scene
}

fn try_recording(
    scene: &mut Scene,
    settings: &ClipSettings,
    path: &Path,
    patience: u64,
) -> Result<Outcome> {
    let clip = Clip::new(scene, settings.clone(), Framing::Build)?;
    record(&clip, scene, path, &mut Patience(patience))
}

/// Returns the number of frames.
fn record_scene(scene: &mut Scene, settings: &ClipSettings, path: &Path) -> u64 {
    match try_recording(scene, settings, path, u64::MAX).unwrap() {
        Outcome::Written { frames, .. } => frames,
        Outcome::Cancelled => panic!("cancelled"),
    }
}

fn record_pipes(settings: &ClipSettings, path: &Path) -> u64 {
    record_scene(&mut pipes("", ""), settings, path)
}

fn read_png(path: &Path) -> Vec<Rgb> {
    let decoder = png::Decoder::new(Cursor::new(fs::read(path).unwrap()));
    let mut reader = decoder.read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut bytes).unwrap();
    bytemuck::cast_slice(&bytes).to_vec()
}

struct PlayedGif {
    last_picture: Vec<Rgb>,
    /// The delay of each frame, in hundredths of a second.
    delays: Vec<u16>,
}

fn play_gif(path: &Path) -> PlayedGif {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let mut screen = vec![Rgb::default(); WIDTH * HEIGHT];
    let mut delays = Vec::new();
    for frame in options.read_info(File::open(path).unwrap()).unwrap() {
        let frame = frame.unwrap();
        let pixels: &[[u8; 4]] = bytemuck::cast_slice(&frame.buffer);
        for (index, &[colour @ .., alpha]) in pixels.iter().enumerate() {
            let x = usize::from(frame.left) + index % usize::from(frame.width);
            let y = usize::from(frame.top) + index / usize::from(frame.width);
            if alpha > 0 {
                screen[y * WIDTH + x] = colour;
            }
        }
        delays.push(frame.delay);
    }
    PlayedGif {
        last_picture: screen,
        delays,
    }
}

fn count_files(folder: &Path) -> usize {
    fs::read_dir(folder).unwrap().count()
}

#[test]
fn a_still_draws_only_one_frame() {
    let home = tempfile::tempdir().unwrap();
    let settings = ClipSettings {
        plot: Some(Quantity::Flow),
        size: [320, 181],
        ..small_clip(6)
    };
    let record_panes = |name: &str| {
        let mut scene = pipes(
            "",
            r#""panes": [{"solver": "legacy"}, {"solver": "wave"}],"#,
        );
        record_scene(&mut scene, &settings, &home.path().join(name))
    };
    assert_eq!([record_panes("still.PNG"), record_panes("frames")], [1, 6]);
    assert_eq!(read_png(&home.path().join("still.PNG")).len(), 320 * 181);
}

#[test]
fn a_shorter_clip_removes_the_later_frames_from_its_folder() {
    let home = tempfile::tempdir().unwrap();
    let folder = home.path().join("frames");
    record_pipes(&small_clip(4), &folder);
    record_pipes(&small_clip(2), &folder);
    assert_eq!(count_files(&folder), 2);
}

#[test]
fn a_gif_lasts_as_long_as_its_ticks_and_ends_on_the_last_picture() {
    let home = tempfile::tempdir().unwrap();
    let clip = ClipSettings {
        fps: 30,
        ..small_clip(12)
    };
    record_pipes(&clip, &home.path().join("clip.gif"));
    record_pipes(&clip, &home.path().join("frames"));

    let played = play_gif(&home.path().join("clip.gif"));
    assert_eq!(played.delays, [3, 4, 3, 3, 4, 3]);

    let true_picture = read_png(&home.path().join("frames/frame-000006.png"));
    let wrong_pixels = (played.last_picture.into_iter().zip(true_picture))
        .filter(|&(shown, wanted)| squared_distance(shown, wanted) > 900)
        .count();
    assert!(wrong_pixels < 20, "{wrong_pixels} pixels are wrong");
}

#[test]
fn a_gif_has_at_most_50_frames_a_second() {
    assert_eq!(
        [super::Format::Gif.fps(60), super::Format::Gif.fps(30)],
        [50, 30]
    );
}

#[cfg(feature = "mp4")]
#[test]
fn an_mp4_of_odd_size_is_padded_and_holds_every_frame() {
    const TRACK_ID: u32 = 1;
    const LENGTH_PREFIX_BYTES: usize = 4;
    let home = tempfile::tempdir().unwrap();
    let path = home.path().join("clip.mp4");
    record_pipes(&small_clip(12), &path);

    let bytes = fs::read(&path).unwrap();
    let place_of = |name: &[u8]| bytes.windows(4).position(|window| window == name).unwrap();
    assert!(
        place_of(b"moov") < place_of(b"mdat"),
        "the index is not at the front"
    );

    let mut reader = mp4::read_mp4(File::open(&path).unwrap()).unwrap();
    let track = &reader.tracks()[&TRACK_ID];
    assert_eq!([track.width(), track.height()], [162, 92]);
    assert_eq!(track.sample_count(), 12);
    assert_eq!(track.sequence_parameter_set().unwrap()[3], 30, "the level");
    assert_eq!(track.duration().as_millis(), 200);

    let with_start_code = |unit: &[u8]| [&[0, 0, 0, 1], unit].concat();
    let parameter_sets = [
        with_start_code(track.sequence_parameter_set().unwrap()),
        with_start_code(track.picture_parameter_set().unwrap()),
    ];
    let mut decoder = openh264::decoder::Decoder::new().unwrap();
    decoder.decode(&parameter_sets.concat()).unwrap();
    for frame in 1..=12 {
        let sample = reader.read_sample(TRACK_ID, frame).unwrap().unwrap();
        let unit = with_start_code(&sample.bytes[LENGTH_PREFIX_BYTES..]);
        let picture = decoder.decode(&unit).unwrap();
        assert!(picture.is_some(), "frame {frame} does not decode");
    }
}

#[test]
fn a_cancelled_recording_leaves_what_was_there() {
    let home = tempfile::tempdir().unwrap();
    fs::create_dir(home.path().join("frames")).unwrap();
    let mut cases = vec![
        ("clip.gif", "clip.gif"),
        ("frames", "frames/frame-000001.png"),
    ];
    if cfg!(feature = "mp4") {
        cases.push(("clip.mp4", "clip.mp4"));
    }
    for (output, old_file) in &cases {
        let output = home.path().join(output);
        let old_file = home.path().join(old_file);
        fs::write(&old_file, "old").unwrap();

        let cancelled = try_recording(&mut pipes("", ""), &small_clip(9), &output, 5);
        assert_eq!(cancelled.unwrap(), Outcome::Cancelled);
        assert_eq!(fs::read(old_file).unwrap(), b"old");
    }
    assert_eq!(count_files(home.path()), cases.len());
    assert_eq!(count_files(&home.path().join("frames")), 1);
}

/// Asserts that recording to `name` fails with `expected` in its message, before any work is done.
fn assert_refused(clip: &ClipSettings, name: &str, expected: &str) {
    let home = tempfile::tempdir().unwrap();
    let path = home.path().join(name);
    let error = try_recording(&mut pipes("", ""), clip, &path, 0).unwrap_err();
    assert!(error.to_string().contains(expected), "{error}");
}

#[test]
fn a_bad_path_is_refused_by_name_before_any_simulating() {
    let clip = small_clip(1);
    assert_refused(&clip, "nowhere/clip.gif", "nowhere does not exist");
    assert_refused(&clip, "nowhere/frames", "nowhere does not exist");
    assert_refused(&clip, "clip.webm", "\".webm\" is not a format");
}

#[test]
fn a_clip_past_a_limit_is_refused_by_name_before_any_simulating() {
    type Change = fn(&mut ClipSettings);
    let cases: [(Change, &str); _] = [
        (|clip| clip.size = [2161, 2161], "3840×2160"),
        (|clip| clip.size = [0, 100], "too small"),
        (|clip| clip.fps = 0, "fps"),
        (|clip| clip.speed = f64::NAN, "speed"),
    ];
    for (change, expected) in cases {
        let mut clip = small_clip(1);
        change(&mut clip);
        assert_refused(&clip, "clip.png", expected);
    }
}

#[test]
fn the_largest_size_is_allowed_upright() {
    let mut clip = small_clip(1);
    clip.size = [2160, 3840];
    clip.check().unwrap();
}
