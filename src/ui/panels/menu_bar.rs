//! The bar along the top: the menus, the choice of shading, and sharing and recording.

use egui::text::LayoutJob;
use egui::{Align, Button, Color32, FontId, Layout, ScrollArea, TextFormat, Ui};
use strum::VariantArray;

use crate::examples::{EXAMPLES, Example, Group};
use crate::runner::Snapshot;
use crate::sim::frame::Shading;
use crate::storyboard::Part;
use crate::ui::commands::action::{
    Action, ClipAction, EditAction, FileAction, JobAction, PopupAction, TabAction, TimeAction,
    ViewAction,
};
use crate::ui::commands::request::{FileRequest, Origin, Requests};
use crate::ui::commands::tabs::{of_bottom, of_side};
use crate::ui::state::editor::Editor;
use crate::ui::state::preferences::PreferenceStore;
use crate::ui::state::tabs::{BottomTab, SideTab};
use crate::ui::state::view::View;
use crate::ui::theme;
use crate::ui::widgets::buttons::{action_button, button, labelled_action_button};
use crate::ui::widgets::inputs::part_checkbox;
use crate::ui::widgets::text;

const EXAMPLES_MENU_WIDTH: f32 = 880.0;

/// The parts that the menus show and change, borrowed for one frame.
pub(crate) struct MenuBar<'a> {
    pub snapshot: &'a Snapshot,
    pub editor: &'a Editor,
    pub view: &'a mut View,
    pub preferences: &'a mut PreferenceStore,
    pub requests: &'a mut Requests,
}

impl MenuBar<'_> {
    pub fn show(mut self, ui: &mut Ui) {
        egui::MenuBar::new().ui(ui, |ui| {
            ui.menu_button("File", |ui| self.file_menu(ui));
            ui.menu_button("Edit", |ui| self.edit_menu(ui));
            ui.menu_button("View", |ui| self.view_menu(ui));
            ui.menu_button("Time", |ui| self.time_menu(ui));
            ui.menu_button("Order", |ui| self.order_menu(ui));
            ui.menu_button("Examples", |ui| self.examples_menu(ui));
            action_button(ui, self.requests, PopupAction::Keys);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                self.right_end(ui)
            });
        });
    }

    fn file_menu(&mut self, ui: &mut Ui) {
        use FileAction::{New, Open, OpenByPath, Quit, Save, SaveAs, SaveReplay, Screenshot};
        self.items(ui, [New, Open, OpenByPath]);
        ui.add_enabled_ui(!self.preferences.get().recent.is_empty(), |ui| {
            ui.menu_button("Recent", |ui| self.recent_menu(ui));
        });
        ui.separator();
        self.items(ui, [Save, SaveAs, SaveReplay]);
        ui.separator();
        self.items(ui, [TabAction::Export]);
        self.items(ui, [JobAction::Share]);
        self.items(ui, [Screenshot]);
        ui.separator();
        self.items(ui, [Quit]);
    }

    fn recent_menu(&mut self, ui: &mut Ui) {
        for path in &self.preferences.get().recent {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            if button(ui, &name, &path.display().to_string()) {
                self.requests.file(FileRequest::Open(path.clone()));
            }
        }
    }

    fn edit_menu(&mut self, ui: &mut Ui) {
        use EditAction::{
            Copy, Cut, Delete, FlipHorizontal, FlipVertical, Flush, Paste, Redo, Rotate,
            RotateBack, SelectAll, Switch, Undo,
        };
        self.items(ui, [Undo, Redo]);
        ui.separator();
        self.items(ui, [Cut, Copy, Paste, Delete, SelectAll]);
        ui.separator();
        self.items(ui, [Rotate, RotateBack, FlipHorizontal, FlipVertical]);
        ui.separator();
        self.items(ui, [Switch, Flush]);
        self.items(ui, [JobAction::Feed]);
        self.items(ui, [PopupAction::BuildMenu]);
    }

    fn view_menu(&mut self, ui: &mut Ui) {
        use ViewAction::{Fit, Larger, NextShading, Overlay, Presentation, Smaller, UsualSize};
        self.items(ui, [Fit]);
        self.items(ui, [Presentation]);
        ui.separator();
        self.items(ui, SideTab::VARIANTS.iter().copied().map(of_side));
        ui.separator();
        self.items(ui, BottomTab::VARIANTS.iter().copied().map(of_bottom));
        ui.separator();
        self.items(ui, [Overlay, NextShading]);
        ui.separator();
        let parts = &mut self.view.overlay.parts;
        part_checkbox(ui, parts, Part::Grid, "Grid").on_hover_text("Draw the tile grid");
        part_checkbox(ui, parts, Part::Production, "Production on the map")
            .on_hover_text("List the rates of the last half minute in each pane");
        part_checkbox(ui, parts, Part::Totals, "Running totals")
            .on_hover_text("Add all that has flowed to each probe");
        let colour_blind = ui
            .checkbox(
                &mut self.view.overlay.colour_blind,
                "Colour-blind-safe colours",
            )
            .on_hover_text("Give the fluids colours that stay apart");
        if colour_blind.changed() {
            self.view.map_overlay = Default::default();
            let is_on = self.view.overlay.colour_blind;
            self.preferences
                .update(|preferences| preferences.colour_blind = is_on);
        }
        ui.separator();
        self.items(ui, [Larger, Smaller, UsualSize]);
    }

    fn time_menu(&mut self, ui: &mut Ui) {
        use TimeAction::{Faster, Pause, ReplayDrawing, Restart, Slower, Step, StepBack};
        self.items(ui, [Pause, Step, StepBack]);
        self.items(ui, [JobAction::RunUntilSteady]);
        ui.separator();
        self.items(ui, [Restart, ReplayDrawing]);
        ui.separator();
        self.items(ui, [Slower, Faster]);
        ui.separator();
        self.items(ui, [ClipAction::KeepView, ClipAction::Preview]);
    }

    fn order_menu(&mut self, ui: &mut Ui) {
        use EditAction::{MakeNewest, ReverseOrder, ShuffleOrder, SweepOrder};
        self.items(ui, [TabAction::OrderStudy]);
        ui.separator();
        self.items(ui, [MakeNewest, ReverseOrder, ShuffleOrder, SweepOrder]);
    }

    /// The first group is as long as the others together, so it has a column of its own.
    fn examples_menu(&mut self, ui: &mut Ui) {
        let window = ui.ctx().content_rect();
        ui.set_width(EXAMPLES_MENU_WIDTH.min(window.width() - 40.0));
        let height = window.height() - 60.0;
        let scrolled = ScrollArea::vertical()
            .max_height(height)
            .min_scrolled_height(height);
        scrolled.show(ui, |ui| {
            ui.columns(2, |columns| {
                for (index, &group) in Group::VARIANTS.iter().enumerate() {
                    let layout = Layout::top_down_justified(Align::Min);
                    columns[index.min(1)].with_layout(layout, |ui| self.example_group(ui, group));
                }
            });
        });
    }

    fn example_group(&mut self, ui: &mut Ui, group: Group) {
        text::section(ui, group.name());
        for example in EXAMPLES.iter().filter(|example| example.group == group) {
            self.example(ui, example);
        }
    }

    fn example(&mut self, ui: &mut Ui, example: &Example) {
        let (title, about) = example.heading();
        let format = |size, colour| TextFormat::simple(FontId::proportional(size), colour);
        let mut label = LayoutJob::default();
        label.append(&title, 0.0, format(13.0, Color32::from_gray(230)));
        label.append(&format!("\n{about}"), 0.0, format(11.0, theme::DIM));
        let help = format!("Open saves/{}.json", example.name);
        if ui
            .add(Button::new(label).wrap())
            .on_hover_text(help)
            .clicked()
        {
            self.requests
                .open_scene(example.open(), Origin::Example { about });
        }
    }

    /// This is laid out from right to left, so it reads backwards.
    fn right_end(&mut self, ui: &mut Ui) {
        labelled_action_button(ui, self.requests, "⏺ Record", TabAction::Clip);
        action_button(ui, self.requests, JobAction::Share);
        ui.separator();
        let mut option = |shading: Shading, label: &str, help: &str| {
            ui.selectable_value(&mut self.view.shading, shading, label)
                .on_hover_text(help);
        };
        option(
            Shading::Order,
            "Build order",
            "Number the entities as they were built",
        );
        option(
            Shading::System,
            "Systems",
            "Give each system a colour of its own",
        );
        option(Shading::Flow, "Flow", "Colour each box by its flow");
        option(Shading::Level, "Level", "Colour each box by how full it is");
        option(Shading::Fluid, "Fluid", "Colour each box by its fluid");
        ui.weak("Show");
    }

    fn items(&mut self, ui: &mut Ui, actions: impl IntoIterator<Item = impl Into<Action>>) {
        for action in actions {
            let action = action.into();
            let shortcut = action.shortcut_text(ui.ctx()).unwrap_or_default();
            let item = Button::new(action.label()).shortcut_text(shortcut);
            let item = ui
                .add_enabled(self.is_enabled(action), item)
                .on_hover_text(action.help())
                .on_disabled_hover_text(action.help());
            if item.clicked() {
                self.requests.perform(action);
            }
        }
    }

    fn is_enabled(&self, action: Action) -> bool {
        use EditAction::{Delete, Flush, MakeNewest, Redo, Switch, Undo};
        match action {
            Action::Edit(Undo) => self.snapshot.time.can_undo,
            Action::Edit(Redo) => self.snapshot.time.can_redo,
            Action::Edit(Delete | Flush | Switch | MakeNewest) => self.editor.selection.is_some(),
            _ => true,
        }
    }
}
