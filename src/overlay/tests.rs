//! The overlay paints what is switched on and nothing else, and the probes' cards hide neither
//! each other nor the pipes.

use egui::{Context, Pos2, RawInput, Rect, Shape, Ui, pos2, vec2};
use glam::{DVec2, Vec2};

use super::plot::{ProbePlot, TimeUnit};
use super::{
    Overlay, OverlayOptions, Pane, Picture, ProbeColours, numbers, pane_rects, to_color32,
};
use crate::catalogue::Look;
use crate::geometry::{Area, Direction, Tile};
use crate::render::{Camera, fixtures};
use crate::sim::frame::{Alert, BasinShading, Frame, Note, Quantity, Sample, Shading};
use crate::storyboard::{Part, Storyboard};
use crate::traces::Trace;

const SCREEN: Rect = Rect {
    min: Pos2::ZERO,
    max: pos2(640.0, 400.0),
};
const CAMERA: Camera = Camera {
    centre: DVec2::new(3.0, 0.5),
    pixels_per_tile: 32.0,
};

#[derive(PartialEq)]
struct PaintedText {
    text: String,
    rect: Rect,
}

/// Six pipes in the middle of the screen at tick 1,234, each with a probe that reads 1,200/s.
fn probed_pipes(shading: Shading) -> Frame {
    let size_px = Vec2::new(SCREEN.width(), SCREEN.height());
    let view = CAMERA.view(size_px, shading, BasinShading::Liquid);
    let mut frame = fixtures::pipeline_frame(1234, view, 1200.0);
    for x in 0..6 {
        let probe = fixtures::probe(&format!("probe {x}"), [x, 0], 1200.0);
        frame.probes.push(probe);
    }
    frame
}

fn painted_texts(mut show: impl FnMut(&mut Ui)) -> Vec<PaintedText> {
    let input = RawInput {
        screen_rect: Some(SCREEN),
        ..Default::default()
    };
    let mut output = Context::default().run_ui(input, &mut show);
    output.textures_delta.clear();
    let mut texts = Vec::new();
    for clipped in output.shapes {
        if let Shape::Text(shape) = clipped.shape {
            texts.push(PaintedText {
                text: shape.galley.text().to_owned(),
                rect: Rect::from_min_size(shape.pos, shape.galley.size()),
            });
        }
    }
    // The overlay paints each text twice.
    texts.dedup();
    texts
}

fn overlay_texts(frame: &Frame, options: &OverlayOptions) -> Vec<PaintedText> {
    let pane = Pane {
        rect: SCREEN,
        frame,
        title: "wave",
    };
    let picture = Picture {
        panes: &[pane],
        camera: &CAMERA,
        options,
        storyboard: &Storyboard::default(),
        text_rect: SCREEN,
        caption_rect: None,
        obstacles: &[],
    };
    painted_texts(|ui| Overlay::default().paint(ui.painter(), &picture))
}

fn count(texts: &[PaintedText], text: &str) -> usize {
    texts.iter().filter(|painted| painted.text == text).count()
}

#[test]
fn numbers_are_grouped_and_a_trace_is_not_zero() {
    let values = [0.0, 1e-30, 0.1, 12.34, 99.96, 1200.4, -1234567.0];
    assert_eq!(
        values.map(numbers::amount),
        ["0", "<0.1", "0.1", "12.3", "100", "1,200", "-1,234,567"]
    );
}

#[test]
fn panes_are_equal_apart_and_inside() {
    for count in 1..=4 {
        for stacked in [false, true] {
            let rects = pane_rects(SCREEN, count, stacked);
            assert_eq!(rects.len(), count);
            for (index, &rect) in rects.iter().enumerate() {
                assert!(SCREEN.contains_rect(rect));
                assert_eq!(rect.size(), rects[0].size());
                assert!(!rects[..index].iter().any(|other| other.intersects(rect)));
                assert!(rect.area() > 0.9 * SCREEN.area() / count as f32);
                assert!(!stacked || rect.left() == 0.0);
            }
        }
    }
}

#[test]
fn probes_on_neighbouring_pipes_hide_nothing() {
    let texts = overlay_texts(&probed_pipes(Shading::Fluid), &OverlayOptions::default());
    assert_eq!(count(&texts, "1,200/s"), 6);
    let pipes = Rect::from_center_size(SCREEN.center(), vec2(6.0 * 32.0, 32.0));
    for (index, PaintedText { text, rect }) in texts.iter().enumerate() {
        assert!(!rect.intersects(pipes), "{text} is on the pipes");
        for other in &texts[..index] {
            let overlaps = other.rect.shrink(0.5).intersects(*rect);
            assert!(!overlaps, "{text} is on {}", other.text);
        }
    }
}

#[test]
fn probes_stay_put_when_their_readings_change() {
    let mut frame = probed_pipes(Shading::Fluid);
    let before = overlay_texts(&frame, &OverlayOptions::default());
    for probe in &mut frame.probes {
        probe.meter_per_s = 3.0;
    }
    let after = overlay_texts(&frame, &OverlayOptions::default());
    for label in before
        .iter()
        .filter(|label| label.text.starts_with("probe"))
    {
        assert!(after.contains(label), "{} has moved", label.text);
    }
}

#[test]
fn each_switch_decides_whether_its_text_is_painted() {
    let mut frame = probed_pipes(Shading::Fluid);
    frame.caption = Some("the pump shuts".into());
    frame.notes.push(Note {
        at: Tile::new(0, 4),
        text: "a note".into(),
    });
    frame.entities[0].alert = Some(Alert::Starved("no heavy oil".into()));
    let chunk = Area::footprint(Tile::new(0, 0), [32, 32].into());
    frame.particle_chunks.push((chunk, 4270));

    fixtures::add_entity(&mut frame, Look::Tank, [-5, -2], [3, 3], Direction::North);
    for (expected, part) in [
        ("wave", Part::Titles),
        ("a note", Part::Notes),
        ("probe 0", Part::Probes),
        ("total 12,345", Part::Totals),
        ("no heavy oil", Part::Alerts),
        ("4,270", Part::Chunks),
        ("the pump shuts", Part::Caption),
        ("tick 1,234", Part::Tick),
        ("water 100", Part::Labels),
    ] {
        for is_on in [false, true] {
            let mut options = OverlayOptions::default();
            options.set(part, is_on);
            let texts = overlay_texts(&frame, &options);
            let is_painted = texts.iter().any(|painted| painted.text.contains(expected));
            assert_eq!(is_painted, is_on, "{expected}");
        }
    }
}

#[test]
fn a_shading_brings_its_numbers_or_its_scale() {
    for (shading, expected) in [
        (Shading::Order, "6"),
        (Shading::Level, "half"),
        (Shading::Flow, "12,000"),
    ] {
        let texts = overlay_texts(&probed_pipes(shading), &OverlayOptions::default());
        assert!(count(&texts, expected) > 0, "{shading:?}");
    }
}

#[test]
fn a_probe_out_of_view_keeps_its_card_in_a_clip_only() {
    let mut frame = probed_pipes(Shading::Fluid);
    frame.probes = vec![fixtures::probe("far", [90, 0], 7.0)];
    for is_for_clip in [false, true] {
        let texts = overlay_texts(
            &frame,
            &OverlayOptions {
                is_for_clip,
                ..OverlayOptions::default()
            },
        );
        let card = texts.iter().find(|painted| painted.text == "far");
        assert_eq!(
            card.is_some_and(|card| SCREEN.contains_rect(card.rect)),
            is_for_clip
        );
    }
}

#[test]
fn a_probe_keeps_its_colour_and_the_first_of_a_fluid_has_that_fluids() {
    let mut frame = probed_pipes(Shading::Fluid);
    let mut colours = ProbeColours::default();
    colours.add_new(&frame, false);
    assert_eq!(colours.of("probe 0"), to_color32(fixtures::WATER));

    let before = colours.of("probe 3");
    frame
        .probes
        .splice(..3, [fixtures::probe("new", [0, 0], 1.0)]);
    colours.add_new(&frame, false);
    assert_eq!(colours.of("probe 3"), before);
    assert!((0..6).all(|x| colours.of(&format!("probe {x}")) != colours.of("new")));
}

#[test]
fn the_plot_names_each_probe_and_pane_once_and_widens_a_line_that_another_covers() {
    let trace = |(label, pane, flow_per_s): (&str, usize, f32)| Trace {
        label: label.into(),
        pane,
        samples: Vec::from_iter((0..100).map(|tick| Sample {
            tick,
            amount: 0.0,
            flow_per_s,
        })),
    };
    let traces = [
        ("left", 0, 150.0),
        ("left", 1, 265.0),
        ("right", 0, 150.0),
        ("right", 1, 35.0),
    ]
    .map(trace);
    let plot = ProbePlot {
        traces: &traces.each_ref(),
        colours: &ProbeColours::default(),
        quantity: Quantity::Flow,
        ticks: [0.0, 100.0],
        unit: TimeUnit::Ticks,
        marks: &[(50, "pump shut".into())],
        now: 100.0,
        has_fixed_widths: false,
    };
    let texts = painted_texts(|ui| {
        plot.show_key(ui, &["wave".into(), "legacy".into()]);
        plot.show(ui);
    });
    for name in ["left", "right", "legacy", "wave", "pump shut"] {
        assert_eq!(count(&texts, name), 1, "{name}");
    }
    let widths = plot.widths(300.0);
    assert!(
        widths[0] > widths[1] && widths[1..] == [widths[1]; 3],
        "{widths:?}"
    );
}
