//! A list in a popup that narrows as the user types.

use egui::{Button, Id, Key, Rect, ScrollArea, TextEdit, Ui, Vec2, pos2, vec2};

use super::text;
use crate::catalogue::{Fluids, Recipe};
use crate::overlay::product_icons::paint_recipe;
use crate::phrases::{matches_search, words};
use crate::ui::theme;

const WIDTH: f32 = 330.0;
const LIST_HEIGHT: f32 = 320.0;
const ROW_HEIGHT: f32 = 22.0;
const ICON_SIDE: f32 = 16.0;

pub(crate) struct Choice<T> {
    pub value: T,
    pub label: String,
    /// Stands dimly at the right, and is searched too.
    pub detail: String,
    /// Gives the row its icon. What it takes and makes is searched too.
    pub recipe: Option<&'static Recipe>,
}

/// What has been typed, and the pass in which the list was last shown.
#[derive(Clone, Default)]
struct Search(String, u64);

/// Returns what was clicked, or the first match on Enter, and then closes the popup. `choices` is told whether anything
/// has been typed.
pub(crate) fn search_list<T>(
    ui: &mut Ui,
    hint: &str,
    fluids: &Fluids,
    choices: impl FnOnce(bool) -> Vec<Choice<T>>,
) -> Option<T> {
    ui.set_width(WIDTH);
    let id = Id::unique(("search", hint));
    let pass = ui.ctx().cumulative_pass_nr();
    let last: Option<Search> = ui.data(|data| data.get_temp(id));
    // A list that was not there in the last pass has just been opened, and starts afresh.
    let mut search = last.filter(|last| last.1 + 1 >= pass).unwrap_or_default().0;
    ui.add(
        TextEdit::singleline(&mut search)
            .hint_text(hint)
            .desired_width(f32::INFINITY),
    )
    .request_focus();
    let mut choices = choices(!search.trim().is_empty());
    choices.retain(|choice| matches_search(&searched_text(choice, fluids), &search));
    choices.sort_by_cached_key(|choice| {
        (
            !choice
                .label
                .to_lowercase()
                .starts_with(&search.to_lowercase()),
            !matches_search(&choice.label, &search),
        )
    });
    ui.data_mut(|data| data.insert_temp(id, Search(search, pass)));

    let mut picked =
        (!choices.is_empty() && ui.input(|input| input.key_pressed(Key::Enter))).then_some(0);
    let list = ScrollArea::vertical()
        .max_height(LIST_HEIGHT)
        .min_scrolled_height(LIST_HEIGHT)
        .auto_shrink(false);
    list.show_rows(ui, ROW_HEIGHT, choices.len(), |ui, visible| {
        if choices.is_empty() {
            text::hint(ui, "Nothing has those words.");
        }
        for index in visible {
            if row(ui, &choices[index], fluids) {
                picked = Some(index);
            }
        }
    });
    let picked = choices.swap_remove(picked?).value;
    ui.close();
    Some(picked)
}

fn searched_text<T>(choice: &Choice<T>, fluids: &Fluids) -> String {
    let mut parts = vec![choice.label.clone(), choice.detail.clone()];
    if let Some(recipe) = choice.recipe {
        parts.extend(
            recipe
                .inputs
                .iter()
                .chain(&recipe.outputs)
                .map(|part| fluids.label(part.fluid).to_owned()),
        );
        parts.extend(recipe.items.iter().map(|product| words(&product.item)));
    }
    parts.join(" ")
}

fn row<T>(ui: &mut Ui, choice: &Choice<T>, fluids: &Fluids) -> bool {
    let indent = if choice.recipe.is_some() {
        ICON_SIDE + 4.0
    } else {
        0.0
    };
    let label = egui::Atom::from(&choice.label);
    let button = Button::new((
        egui::Atom {
            size: Some(vec2(indent, 0.0)),
            ..Default::default()
        },
        label,
    ))
    .right_text(text::dim(&choice.detail))
    .frame_when_inactive(false)
    .truncate()
    .min_size(vec2(ui.available_width(), ROW_HEIGHT));
    let response = ui.add(button);
    response.widget_info(|| {
        egui::WidgetInfo::labeled(egui::accesskit::Role::Button, true, &choice.label)
    });
    if let Some(recipe) = choice.recipe {
        let centre = pos2(
            response.rect.left() + 4.0 + ICON_SIDE / 2.0,
            response.rect.center().y,
        );
        paint_recipe(
            ui.painter(),
            Rect::from_center_size(centre, Vec2::splat(ICON_SIDE)),
            recipe,
            |fluid| fluids.colour(fluid),
            theme::PANEL,
        );
    }
    response.clicked()
}

/// What tells a recipe from its other versions, such as "as in 1.1".
pub(crate) fn version_of(recipe: &Recipe) -> String {
    let version = recipe
        .of
        .as_ref()
        .and_then(|of| recipe.name.strip_prefix(of.as_str()));
    version.map_or_else(String::new, |version| {
        format!("as in {}", version.trim_start_matches('-'))
    })
}
