//! The colours, fonts and spacing of the interface.

use egui::{Color32, CornerRadius, FontId, Stroke, Style, TextStyle, Visuals, vec2};

use crate::overlay::{fonts, to_color32};
use crate::render::palette;

pub(super) const ACCENT: Color32 = Color32::from_rgb(92, 178, 255);
pub(super) const AMBER: Color32 = to_color32(palette::AMBER);
pub(super) const RED: Color32 = to_color32(palette::RED);
/// Text that is of less importance.
pub(super) const DIM: Color32 = Color32::from_rgb(146, 155, 170);
/// The sunken background of text fields, plots and the timeline.
pub(super) const WELL: Color32 = Color32::from_rgb(14, 16, 21);
pub(crate) const PANEL: Color32 = Color32::from_rgb(21, 24, 30);
const WINDOW: Color32 = Color32::from_rgb(25, 29, 36);
const BORDER: Color32 = Color32::from_rgb(46, 52, 63);

/// The height of one row of controls, in points.
pub(super) const ROW_HEIGHT: f32 = 18.0;

pub(super) fn install(ctx: &egui::Context) {
    fonts::install(ctx);
    ctx.set_theme(egui::Theme::Dark);
    // The interface has keys of its own for this, and remembers the result.
    ctx.options_mut(|options| options.zoom_with_keyboard = false);
    ctx.all_styles_mut(|style| {
        set_sizes(style);
        set_colours(&mut style.visuals);
    });
}

fn set_sizes(style: &mut Style) {
    style.spacing.item_spacing = vec2(6.0, 4.0);
    style.spacing.button_padding = vec2(6.0, 2.0);
    style.spacing.tooltip_width = 320.0;
    style.interaction.selectable_labels = false;
    let fonts = &mut style.text_styles;
    fonts.insert(TextStyle::Small, FontId::proportional(11.0));
    fonts.insert(TextStyle::Heading, FontId::proportional(14.0));
}

fn set_colours(visuals: &mut Visuals) {
    // The window is cleared to the panels' colour, which costs a software renderer far less than painting them.
    visuals.panel_fill = Color32::TRANSPARENT;
    visuals.window_fill = WINDOW;
    visuals.extreme_bg_color = WELL;
    visuals.window_stroke = Stroke::new(1.0, BORDER);
    visuals.selection.bg_fill = Color32::from_rgb(30, 92, 150);
    visuals.selection.stroke = Stroke::new(1.0, Color32::WHITE);
    visuals.slider_trailing_fill = true;
    visuals.weak_text_color = Some(DIM);

    let widgets = &mut visuals.widgets;
    widgets.open.weak_bg_fill = Color32::from_rgb(34, 40, 50);
    widgets.noninteractive.bg_stroke = Stroke::new(1.0, BORDER);
    widgets.noninteractive.fg_stroke.color = Color32::from_gray(208);
    widgets.inactive.fg_stroke.color = Color32::from_gray(222);
    for (widget, fill) in [
        (&mut widgets.inactive, Color32::from_rgb(40, 46, 57)),
        (&mut widgets.hovered, Color32::from_rgb(56, 65, 80)),
        (&mut widgets.active, Color32::from_rgb(66, 77, 95)),
    ] {
        widget.bg_fill = fill;
        widget.weak_bg_fill = fill;
        widget.corner_radius = CornerRadius::same(4);
    }
}
