//! A scene as people type it gives the clean file's result, or a message that names the line, the
//! cause and the fix.

use super::{error_of, open, open_with_warnings};
use crate::format::{decode, to_text};

const CLEAN: &str = r#"{"format": 1, "solver": "legacy",
 "set": {"water.c2": 0.05},
 "entities": [
  {"kind": "source", "at": [0, 0], "fluid": "crude-oil", "rate": 600},
  {"kind": "pump", "at": [1, 0], "facing": "east", "label": "Süd // #1,]"}],
 "events": [
  {"tick": 80, "change": [1, 0], "to": {"on": false}}]}"#;

#[track_caller]
fn retyped(from: &str, to: &str) -> String {
    assert!(CLEAN.contains(from), "{from}");
    CLEAN.replace(from, to)
}

#[test]
fn other_spellings_read_the_same() {
    for (from, to) in [
        ("\n", "\r\n"),
        ("\n", "\r"),
        ("\n", " // a comment with a \" in it\n"),
        ("\n", " // a comment\r"),
        ("\n", " # a comment\n"),
        ("\n", " /* a\ncomment */"),
        (r#"{"format"#, "// First\n{\"format"),
        ("}]}", "},\n],}\n\n"),
        ("\n ", "\n\u{a0}"),
        ("}]}", "},\u{a0}/*\u{a0}*/]}"),
        (r#""kind": "pump""#, r#""Kind": " PUMP ""#),
        ("east", "East"),
        ("legacy", "Legacy"),
        ("water.c2", "Water.C2"),
        ("crude-oil", "Crude oil"),
        ("0.05", r#""0,05""#),
        ("0.05", "5e-2"),
        ("600", r#""600""#),
        ("[1, 0]", "[1.0, 0.0]"),
        ("false", r#""FALSE""#),
        ("600", r#"600, "label": null"#),
    ] {
        assert_eq!(
            to_text(&open(&retyped(from, to))),
            to_text(&open(CLEAN)),
            "{to}"
        );
    }
}

#[test]
fn a_no_break_space_in_a_label_stays() {
    let label = "10\u{a0}m /*\u{a0}*/";
    let text = retyped("Süd", label).replace("\n ", "\n\u{a0}");
    assert!(to_text(&open(&text)).contains(&format!("\"{label} // #1,]\"")));
}

/// The text in little-endian and in big-endian UTF-16.
fn in_utf_16(text: &str) -> [Vec<u8>; 2] {
    [u16::to_le_bytes, u16::to_be_bytes].map(|bytes| text.encode_utf16().flat_map(bytes).collect())
}

#[test]
fn other_encodings_read_the_same() {
    let marked = format!("\u{feff}{CLEAN}");
    for bytes in in_utf_16(&marked) {
        assert_eq!(decode(bytes).as_deref(), Ok(CLEAN));
    }
    assert_eq!(decode(marked.into_bytes()).as_deref(), Ok(CLEAN));
}

#[test]
fn an_encoding_that_is_not_announced_is_refused_by_name() {
    for bytes in in_utf_16(CLEAN) {
        let message = decode(bytes).unwrap_err();
        assert!(message.contains("UTF-16 with no byte-order mark"));
    }
    let latin = CLEAN.chars().map(|letter| letter as u8).collect();
    assert!(decode(latin).unwrap_err().contains("line 5 is not UTF-8"));
}

#[test]
fn a_mistake_is_named_with_its_line_and_its_fix() {
    for (from, to, line, words) in [
        ("\"rate\"", "\"rtae\"", 4, "did you mean \"rate\""),
        (
            "\"entities\"",
            "\"entites\"",
            3,
            "did you mean \"entities\"",
        ),
        (
            "\"kind\": \"pump\"",
            "\"knid\": \"pump\"",
            5,
            "did you mean \"kind\"",
        ),
        ("\"pump\"", "\"pumpp\"", 5, "did you mean \"pump\""),
        ("\"change\"", "\"chnage\"", 7, "did you mean \"change\""),
        ("crude-oil", "crude", 4, "did you mean \"crude-oil\""),
        ("water.c2", "water.c", 2, "did you mean \"water.c2\""),
        ("east", "right", 5, "north, east, south, west"),
        ("0.05", "7", 2, "from 0.0001 to 1"),
        ("0.05", "0,05", 2, "0.05"),
        ("600", "\"1,200\"", 4, "a number such as"),
        ("600", "-1", 4, "rate cannot be -1"),
        ("600", "600, \"rate\": 5", 4, "given twice"),
        (
            "600}",
            "600, \"recipe\": \"boiling\"}",
            4,
            "a source has no \"recipe\"",
        ),
        (
            "[1, 0], \"facing",
            "[0, 0], \"facing",
            5,
            "overlaps the source at [0, 0]",
        ),
        ("[0, 0]", "[0.5, 0]", 4, "a whole number"),
        ("600},", "600}", 5, "commas"),
        ("600", "600/2", 4, "not JSON"),
        ("600", "/* a\nlong\ncomment */ -1", 6, "rate cannot be -1"),
        ("600", "// a\r# comment\r\n-1", 6, "rate cannot be -1"),
        ("\"east\"", "“east”", 5, "straight double quotes"),
        ("}}]}", "}}", 7, "cut short"),
        (
            "\"format\": 1",
            "\"format\": 2, \"novelty\": 0",
            1,
            "a newer one opens it",
        ),
        ("\"format\": 1, ", "", 1, "\"format\" is missing"),
    ] {
        let message = error_of(&retyped(from, to));
        assert!(
            message.starts_with(&format!("line {line}: ")) && message.contains(words),
            "{to}: {message}"
        );
    }
}

#[test]
fn something_that_is_no_scene_is_told_apart() {
    for (text, words) in [
        (" \n", "empty"),
        ("0eNqrVkrKKU0t", "import"),
        (r#"{"blueprint": {}}"#, "import"),
        ("[]", "an object"),
        ("```json\n{}\n```", "delete the ``` lines"),
        (r#"/ {"format": 1}"#, "a comment starts with //"),
    ] {
        assert!(error_of(text).contains(words), "{text}");
    }
}

#[test]
fn an_event_that_can_never_apply_gives_a_warning() {
    for (from, to, words) in [
        ("80,", "80, \"pane\": 2,", "pane 2"),
        ("\"format\": 1", "\"format\": 1, \"tick\": 81", "left out"),
    ] {
        let warnings = open_with_warnings(&retyped(from, to)).warnings;
        assert!(
            warnings.len() == 1 && warnings[0].contains(words),
            "{warnings:?}"
        );
    }
}

#[test]
fn a_slip_that_still_opens_gives_a_warning_and_its_right_form_none() {
    let pump = r#"{"kind": "pump", "at": [0, 0], "when": {"tank": [50, 50], "above": 5}}"#;
    let tank = |amount: &str| {
        format!(r#"{{"kind": "tank", "at": [50, 50], "label": "1.500", "amount": {amount}}}"#)
    };
    let entities = |rows: String| format!(r#""entities": [{rows}]"#);
    for (slip, right, expected) in [
        (
            entities(pump.into()),
            entities(format!("{pump}, {}", tank("1"))),
            "watches [50, 50], where no tank stands",
        ),
        (
            entities(tank(r#""1.500""#)),
            entities(tank(r#""0.500""#)),
            r#""1.500" can be read two ways"#,
        ),
        (
            r#""solver": "wave", "set": {"solver": "legacy"}"#.into(),
            r#""solver": "wave", "set": {"solver": "wave"}"#.into(),
            "legacy is used, and not wave",
        ),
        (
            r#""panes": [{"game": "1.1", "set": {"game": "2.0"}}]"#.into(),
            r#""panes": [{"game": "1.1"}]"#.into(),
            "1.1 is used, and not 2.0",
        ),
    ] {
        let warnings = open_with_warnings(&format!(r#"{{"format": 1, {slip}}}"#)).warnings;
        assert!(
            matches!(&warnings[..], [only] if only.contains(expected)),
            "{warnings:?}"
        );
        open(&format!(r#"{{"format": 1, {right}}}"#));
    }
}
