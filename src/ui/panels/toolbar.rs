//! The toolbar along the left edge, and the build menu.

use egui::accesskit::Role;
use egui::{
    Align2, Color32, Context, FontId, Id, Key, Panel, Popup, PopupCloseBehavior, RectAlign,
    Response, ScrollArea, Sense, Ui, Vec2, WidgetInfo, vec2,
};

use crate::catalogue::{Behaviour, Fluids, ModelId, Rgb, kinds};
use crate::overlay::icon::{self, Icon};
use crate::overlay::to_color32;
use crate::render::palette::AMBER;
use crate::ui::commands::action::{Action, PopupAction};
use crate::ui::state::editor::Editor;
use crate::ui::state::hand::Hand;
use crate::ui::state::tool_icons::BUILD_MENU;
use crate::ui::state::tools::{self, GROUPS};
use crate::ui::theme;
use crate::ui::widgets::search::{Choice, search_list, version_of};
use crate::ui::widgets::text;

const BUTTON_SIDE: f32 = 34.0;
const BUTTON_GAP: f32 = 3.0;
const ICON_SIDE: f32 = 24.0;
const ICON_COLOUR: Color32 = Color32::from_rgb(206, 214, 226);
/// The build menu comes last in the group of this name.
const GROUP_OF_BUILD_MENU: &str = "Plant";

fn build_menu_id() -> Id {
    Id::unique("build menu")
}

pub(crate) fn open_build_menu(ctx: &Context) {
    Popup::open_id(ctx, build_menu_id());
}

pub(crate) fn show(ui: &mut Ui, editor: &mut Editor, fluids: &Fluids) {
    let panel = Panel::left("toolbar")
        .resizable(false)
        .exact_size(2.0 * BUTTON_SIDE + BUTTON_GAP + 18.0);
    panel.show(ui, |ui| {
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing = Vec2::splat(BUTTON_GAP);
            for (name, tools) in GROUPS {
                text::section(ui, name);
                ui.horizontal_wrapped(|ui| {
                    for tool in tools {
                        let is_held = tool.is_in(&editor.hand);
                        let key = tool.key.map_or("", Key::name);
                        if icon_button(
                            ui,
                            tool.label,
                            tool.help,
                            (tool.icon, tool.accent),
                            key,
                            is_held,
                        )
                        .clicked()
                        {
                            editor.take_up(if is_held { Hand::Empty } else { tool.hand() });
                        }
                    }
                    if name == GROUP_OF_BUILD_MENU {
                        build_menu(ui, editor, fluids);
                    }
                });
            }
        });
    });
}

fn icon_button(
    ui: &mut Ui,
    label: &str,
    help: &str,
    (icon, accent): (Icon, Rgb),
    key: &str,
    is_held: bool,
) -> Response {
    let (rect, response) = ui.allocate_exact_size(Vec2::splat(BUTTON_SIDE), Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_held, label));
    let fill = ui.style().interact_selectable(&response, is_held).bg_fill;
    ui.painter().rect_filled(rect, 5.0, fill);
    let icon_rect = Align2::CENTER_CENTER.anchor_size(rect.center(), Vec2::splat(ICON_SIDE));
    icon::paint(
        ui.painter(),
        icon,
        icon_rect,
        [ICON_COLOUR, to_color32(accent), fill],
    );
    ui.painter().text(
        rect.right_bottom() - vec2(1.5, -0.5),
        Align2::RIGHT_BOTTOM,
        key,
        FontId::proportional(9.0),
        theme::DIM,
    );
    response.on_hover_ui(|ui| {
        ui.strong(format!("{label}  {key}"));
        ui.label(help);
    })
}

fn build_menu(ui: &mut Ui, editor: &mut Editor, fluids: &Fluids) {
    let action = Action::from(PopupAction::BuildMenu);
    let holds_its_own = matches!(editor.hand, Hand::Build(_))
        && !tools::tools().any(|tool| tool.is_in(&editor.hand));
    let button = icon_button(
        ui,
        action.label(),
        action.help(),
        (BUILD_MENU, AMBER),
        "/",
        holds_its_own,
    );
    let popup = Popup::menu(&button)
        .id(build_menu_id())
        .align(RectAlign::RIGHT)
        .close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    let picked = popup.show(|ui| search_list(ui, "Search machines and recipes", fluids, choices));
    let Some((model, has_recipe)) = picked.and_then(|shown| shown.inner) else {
        return;
    };
    editor.take_up(tools::build(&model.kind().name));
    if let Hand::Build(entity) = &mut editor.hand
        && has_recipe
    {
        entity.model = model;
    }
}

/// Every kind, and once something is typed, every kind with each of its recipes. The flag tells the latter.
fn choices(is_searching: bool) -> Vec<Choice<(ModelId, bool)>> {
    // Only an import makes stand-ins.
    let kinds = kinds()
        .iter()
        .filter(|kind| kind.behaviour != Behaviour::StandIn);
    let mut models = Vec::from_iter(kinds.map(|kind| ModelId::named(&kind.name)));
    models.sort_by_key(|model| !model.kind().behaviour.crafts());
    let plain = models.iter().map(|&model| {
        let kind = model.kind();
        Choice {
            value: (model, false),
            label: kind.label.clone(),
            detail: format!("{}×{}", kind.size.width, kind.size.height),
            recipe: None,
        }
    });
    let mut with_recipes = Vec::from_iter(
        models
            .iter()
            .filter(|_| is_searching)
            .flat_map(|model| model.siblings()),
    );
    with_recipes.sort_by_key(|model| model.recipe().map(|recipe| recipe.of.is_some()));
    let with_recipes = with_recipes.into_iter().filter_map(|model| {
        let recipe = model.recipe()?;
        let detail = format!("{} {}", model.kind().label, version_of(recipe));
        Some(Choice {
            value: (model, true),
            label: recipe.title(),
            detail,
            recipe: Some(recipe),
        })
    });
    plain.chain(with_recipes).collect()
}
