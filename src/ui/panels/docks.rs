//! The side panel and the bottom panel, with their tabs. Both can be resized, and are remembered.

use egui::{Align, Layout, Panel, Rangef, ScrollArea, Ui};
use strum::VariantArray;

use super::{inspector, tool_options};
use crate::ui::commands::action::Action;
use crate::ui::commands::tabs::{of_bottom, of_side};

use crate::ui::state::tabs::{BottomTab, SideTab};
use crate::ui::tabs::{TabContext, Tabs};
use crate::ui::widgets::buttons::tab_button;

/// The map keeps at least this much each way, in points.
const MIN_MAP_SIDE: f32 = 150.0;
/// The share of the side panel that the inspector usually takes.
const INSPECTOR_SHARE: f32 = 0.48;

/// A panel's width or height: the name that it is remembered by, its usual size and its least.
struct Extent(&'static str, f32, f32);

const SIDE: Extent = Extent("side", 344.0, 300.0);

fn bottom_extent(tab: BottomTab) -> Extent {
    let usual = match tab {
        BottomTab::Plot => 180.0,
        BottomTab::Marks | BottomTab::NextTick => 200.0,
        BottomTab::Rule | BottomTab::Order => 250.0,
        BottomTab::Bench => 350.0,
    };
    Extent(tab.into(), usual, 80.0)
}

impl Extent {
    /// Shows a panel that is `axis` 0 wide or 1 high, and remembers its size once the user has dragged it.
    fn show(
        self,
        ui: &mut Ui,
        panel: fn(&'static str) -> Panel,
        axis: usize,
        cx: &mut TabContext<'_>,
        contents: impl FnOnce(&mut Ui, &mut TabContext<'_>),
    ) {
        let Self(name, usual, min) = self;
        let range = Rangef::new(min, (ui.available_size()[axis] - MIN_MAP_SIDE).max(min));
        let remembered = cx.preferences.get().panels.sizes.get(name).copied();
        let wanted = range.clamp(remembered.unwrap_or(usual));
        let shown = panel(name)
            .resizable(true)
            .default_size(wanted)
            .size_range(range)
            .show(ui, |ui| {
                ui.take_available_space();
                contents(ui, cx);
            });
        let size = shown.response.rect.size()[axis].round();
        if (size - wanted).abs() > 2.0 && ui.input(|input| input.pointer.any_released()) {
            cx.preferences
                .update(|preferences| _ = preferences.panels.sizes.insert(name.to_owned(), size));
        }
    }
}

/// The open tab, and below it whatever is held or selected.
pub(crate) fn show_side(ui: &mut Ui, tabs: &mut Tabs, cx: &mut TabContext<'_>) {
    SIDE.show(ui, Panel::right, 0, cx, |ui, cx| {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            for &tab in SideTab::VARIANTS {
                let action = Action::from(of_side(tab));
                if tab_button(ui, action.label(), cx.view.tabs.side == tab)
                    .on_hover_text(action.tooltip(ui.ctx()))
                    .clicked()
                {
                    cx.view.tabs.open_side(tab);
                }
            }
        });
        ui.separator();
        let has_options = tool_options::has_any(&cx.editor.hand);
        // The Clip tab needs its room, and there an entity is selected only to be shut or opened.
        if has_options || (cx.editor.selection.is_some() && cx.view.tabs.side != SideTab::Clip) {
            Extent("inspector", ui.available_height() * INSPECTOR_SHARE, 80.0).show(
                ui,
                |name| Panel::bottom(name).frame(egui::Frame::NONE),
                1,
                cx,
                |ui, cx| {
                    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                        if has_options {
                            tool_options::show(ui, &mut cx.editor.hand, cx.client.snapshot());
                        } else {
                            inspector::show(ui, cx.editor, cx.view, cx.client, cx.requests);
                        }
                    });
                },
            );
        }
        ui.push_id(cx.view.tabs.side as u8, |ui| tabs.show_side(ui, cx));
    });
}

/// Call after the time bar, which the panel stands on.
pub(crate) fn show_bottom(ui: &mut Ui, tabs: &mut Tabs, cx: &mut TabContext<'_>) {
    // An empty plot is not worth its room, and the preview has a plot of its own.
    let has_plot = cx.client.snapshot().has_probes() && !cx.filming.is_previewing;
    let open = cx
        .view
        .tabs
        .bottom
        .filter(|&tab| tab != BottomTab::Plot || has_plot);
    let heads = |ui: &mut Ui, cx: &mut TabContext<'_>| {
        ui.with_layout(Layout::left_to_right(Align::Min), |ui| {
            for &tab in BottomTab::VARIANTS {
                let action = Action::from(of_bottom(tab));
                let head = tab_button(ui, action.label(), open == Some(tab)).on_hover_text(action.tooltip(ui.ctx()));
                if head.clicked() && tab == BottomTab::Plot && !cx.client.snapshot().has_probes() {
                    cx.view.tabs.bottom = Some(tab);
                    cx.toasts.info("There is nothing to plot yet. Press 8 and click a pipe or a machine to put a probe on it");
                } else if head.clicked() {
                    cx.view.tabs.toggle_bottom(tab);
                }
            }
        });
    };
    match open {
        Some(tab) => bottom_extent(tab).show(ui, Panel::bottom, 1, cx, |ui, cx| {
            heads(ui, cx);
            ui.push_id(tab as u8, |ui| tabs.show_bottom(ui, tab, cx));
        }),
        None => {
            _ = Panel::bottom("folded")
                .resizable(false)
                .show(ui, |ui| heads(ui, cx))
        }
    }
}
