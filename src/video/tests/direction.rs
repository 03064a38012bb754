//! Cues change the pictures from their tick on, and never the run.

use super::{pipes, read_png, record_scene, small_clip};
use crate::catalogue::Rgb;
use crate::storyboard::Part;

const SLOW_FROM_40: &str = r#", {"tick": 40, "pace": 0.25}"#;

/// The pictures of the first 60 ticks, and the hash that the scene ends on. No text that counts time is in them.
fn film(events: &str) -> (Vec<Vec<Rgb>>, u64) {
    let home = tempfile::tempdir().unwrap();
    let mut settings = small_clip(60);
    settings
        .parts
        .retain(|part| ![Part::Tick, Part::Probes].contains(part));
    let mut scene = pipes(events, "");
    let frames = record_scene(&mut scene, &settings, home.path());
    let read = |frame| read_png(&home.path().join(format!("frame-{frame:06}.png")));
    ((1..=frames).map(read).collect(), scene.sim().hash())
}

#[test]
fn slow_motion_gives_four_different_frames_a_tick() {
    let (frames, _) = film(SLOW_FROM_40);
    assert_eq!(frames.len(), 120);
    for (index, frame) in frames.iter().enumerate().skip(40) {
        assert!(*frame != frames[index - 1], "frame {} repeats", index + 1);
    }
}

#[test]
fn direction_repeats_exactly_and_changes_neither_earlier_frames_nor_the_hash() {
    let cues = r#", {"tick": 30, "camera": [1, 0, 2, 1], "ticks": 10}, {"tick": 35, "ring": [2, 0]},
        {"tick": 45, "hold": 0.1}, {"tick": 50, "arrow": [[1, 1], [2, 0]], "text": "here"}"#;
    let (plain, plain_hash) = film("");
    let (directed, directed_hash) = film(cues);

    assert_eq!(directed_hash, plain_hash);
    assert_eq!(directed.len(), 66);
    assert!(directed[..30] == plain[..30]);
    assert!(directed[30] != plain[30]);
    assert!(directed == film(cues).0);
}
