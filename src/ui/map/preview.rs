//! Shows the clip in place of the map. The picture is the recording's own, at its full size, scaled to fit.

use std::sync::Arc;

use egui::{Color32, Rect, Stroke, StrokeKind, Ui, vec2};

use super::drawing::{MapDrawing, PREVIEW_TEXTURE, WHOLE_TEXTURE};
use crate::runner::{TickRange, ViewRequest};
use crate::ui::state::client::Client;
use crate::ui::state::filming::Filming;
use crate::ui::theme;
use crate::video::{Clip, Shot};

const MARGIN: f32 = 8.0;

pub(crate) fn show(
    ui: &Ui,
    room: Rect,
    clip: Arc<Clip>,
    filming: &mut Filming,
    client: &mut Client,
) -> MapDrawing {
    let playing_time = filming.advance(ui.input(|input| input.time), client);
    if filming.is_playing() {
        ui.ctx().request_repaint();
    }
    let snapshot = client.snapshot().clone();
    let plotted = clip.plotted_ticks();
    client.set_view(ViewRequest {
        view: Some(clip.view_at(playing_time.unwrap_or(snapshot.shown_tick() as f64))),
        active_pane: client.active_pane(),
        plotted_ticks: clip
            .settings
            .plot
            .and(TickRange::between(*plotted.start(), *plotted.end())),
        ..ViewRequest::default()
    });
    paint_picture(ui, room, clip.settings.size);

    // Going back replays from a keyframe, and the ticks on the way are no part of the clip.
    if snapshot.time.seeking.is_some() && playing_time.is_none()
        || snapshot.frames.len() != clip.titles.len()
    {
        return MapDrawing::Unchanged;
    }
    let mut frames = snapshot.frames.clone();
    let [_, earlier] = &filming.recent;
    let lag_ticks =
        playing_time.map_or(0.0, |time| (snapshot.tick as f64 - time).clamp(0.0, 1.0)) as f32;
    if lag_ticks > 0.0 && earlier.tick + 1 == snapshot.tick {
        for (frame, earlier) in frames.iter_mut().zip(&earlier.frames) {
            frame.draw_back(earlier, lag_ticks);
        }
    }
    MapDrawing::Preview {
        clip,
        shot: Shot {
            frames,
            traces: snapshot.traces.clone(),
        },
    }
}

fn paint_picture(ui: &Ui, room: Rect, size_px: [u32; 2]) {
    let size = vec2(size_px[0] as f32, size_px[1] as f32);
    let rect = Rect::from_center_size(
        room.center(),
        size * (room.shrink(MARGIN).size() / size).min_elem().max(0.0),
    );
    let painter = ui.painter_at(room);
    painter.rect_filled(room, 0.0, theme::WELL);
    // The picture is larger than it is shown. The mean of four samples a pixel keeps its thin lines whole.
    let quarter_pixel = 0.25 / ui.pixels_per_point();
    for (count, offset) in (1..).zip([
        vec2(-1.0, -1.0),
        vec2(1.0, -1.0),
        vec2(-1.0, 1.0),
        vec2(1.0, 1.0),
    ]) {
        let samples = WHOLE_TEXTURE.translate(offset * quarter_pixel / rect.size());
        painter.image(
            PREVIEW_TEXTURE,
            rect,
            samples,
            Color32::from_white_alpha(u8::MAX / count),
        );
    }
    painter.rect_stroke(rect, 0.0, Stroke::new(1.0, theme::DIM), StrokeKind::Outside);
}
