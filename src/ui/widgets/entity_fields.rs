//! The controls for an entity's fields.
//!
//! The table of fields in `world` says which fields there are, and gives their labels, help, units
//! and ranges. This file has one control for each sort of value, and knows no field by name.

use egui::{ComboBox, PopupCloseBehavior, Response, Ui};

use super::circuits::CircuitControls;
use super::inputs::{
    CONTROL_WIDTH, Edited, choice, fluid_options, gesture_of, number_box, row_label, text_box,
};
use super::modules;
use super::search::{Choice, search_list, version_of};
use crate::catalogue::{ModelId, Recipe};
use crate::runner::Snapshot;
use crate::timeline::Gesture;
use crate::world::{
    Domain, Entity, EntityDef, Field, MAX_VOLUME, NumberDomain, Surroundings, TankCondition, Value,
};

const LABEL_WIDTH: f32 = 56.0;
/// What a number is set to when the user first ticks its "limit" box.
const FIRST_LIMIT: f64 = 300.0;

/// A field with the value that the user has just given it.
pub(crate) struct FieldChange {
    pub field: Field,
    pub gesture: Gesture,
}

/// Shows a row for each field that the table offers for the entity and that `is_wanted` lets by.
pub(crate) fn show(
    ui: &mut Ui,
    def: &EntityDef,
    snapshot: &Snapshot,
    is_wanted: impl Fn(&Field) -> bool,
) -> Option<FieldChange> {
    let entity = &def.entity;
    let mut change = None;
    for field in def.fields() {
        let spec = field.spec();
        let Some(control) = spec
            .control
            .as_ref()
            .filter(|_| is_offered(&field, entity) && is_wanted(&field))
        else {
            continue;
        };
        ui.horizontal_wrapped(|ui| {
            let row = FieldRow {
                label: row_label(ui, LABEL_WIDTH, control.label, control.help),
                can_be_unset: field
                    .with_value(Value::Unset)
                    .is_some_and(|default| default.value() == Value::Unset),
                entity,
                snapshot,
            };
            // A draft that was typed for one entity must not follow the selection to the next.
            let id_salt = (spec.key, entity.at);
            let shown = ui.push_id(id_salt, |ui| row.control(ui, spec.domain, field.value()));
            let Some(Edited { response, value }) = shown.inner else {
                return;
            };
            let response = response
                .labelled_by(row.label.id)
                .on_hover_text(control.help);
            if let Some(field) = value.and_then(|value| field.with_value(value)) {
                let gesture = gesture_of(&response);
                change = Some(FieldChange { field, gesture });
            }
        });
    }
    change
}

pub(crate) fn is_offered(field: &Field, entity: &Entity) -> bool {
    field.suits(entity.kind())
        && field
            .spec()
            .control
            .as_ref()
            .is_some_and(|control| (control.is_offered)(entity))
}

/// One row, whose label has been shown and whose control is next.
struct FieldRow<'a> {
    label: Response,
    /// The field is optional. One that is not, such as an amount, always has a value.
    can_be_unset: bool,
    entity: &'a Entity,
    snapshot: &'a Snapshot,
}

impl FieldRow<'_> {
    /// Returns `None` for a sort of value that is drawn on the map with a tool, or is not edited.
    fn control(&self, ui: &mut Ui, domain: Domain, value: Value) -> Option<Edited<Value>> {
        Some(match domain {
            Domain::Flag => flag(ui, &value),
            Domain::Number(domain) => self.optional_number(ui, &domain, &value),
            Domain::Choice { names, .. } => named_option(ui, names, &value),
            Domain::Text => text(ui, &value),
            Domain::Recipe => self.recipe(ui),
            Domain::Fluid { unset } => self.fluid(ui, unset, &value),
            Domain::TankCondition(domain) => self.condition(ui, &domain, &value)?,
            Domain::Modules => modules::show(ui, self.entity.kind(), value),
            Domain::Comparison => self.circuit().condition(ui, value),
            Domain::Signals => self.circuit().signals(ui, value),
            Domain::Arithmetic => self.circuit().arithmetic(ui, value),
            Domain::Decider => self.circuit().decider(ui, value),
            Domain::Size(_) | Domain::Ports | Domain::Walls | Domain::Original => return None,
        })
    }

    fn surroundings(&self) -> Surroundings<'_> {
        Surroundings {
            world: &self.snapshot.world,
            tuning: &self.snapshot.tuning,
        }
    }

    fn circuit(&self) -> CircuitControls {
        CircuitControls::new(self.snapshot)
    }

    /// A number that may have no limit gets a checkbox, and is shown only while that is ticked.
    fn optional_number(&self, ui: &mut Ui, domain: &NumberDomain, value: &Value) -> Edited<Value> {
        let when_unset = (domain.when_unset)(self.entity, self.surroundings());
        let &Value::Number(number) = value else {
            return match when_unset {
                Some(number) => self.number(ui, domain, number),
                None => limit_checkbox(ui, &mut false, domain.checkbox),
            };
        };
        if when_unset.is_none() && self.can_be_unset {
            let unticked = limit_checkbox(ui, &mut true, "");
            if unticked.value.is_some() {
                return unticked;
            }
        }
        self.number(ui, domain, number)
    }

    fn number(&self, ui: &mut Ui, domain: &NumberDomain, mut number: f64) -> Edited<Value> {
        let scale = if domain.is_whole { 1.0 } else { 100.0 };
        let rounded = move |number: f64, _| ((number * scale).round() / scale).to_string();
        let range = domain.range_for(self.entity, self.surroundings());
        let field = number_box(&mut number, range)
            .max_decimals(2)
            .custom_formatter(rounded)
            .suffix(domain.suffix);
        let response = ui.add(field);
        let value = response.changed().then_some(Value::Number(number));
        Edited { response, value }
    }

    fn recipe(&self, ui: &mut Ui) -> Edited<Value> {
        let choice = |model: ModelId| Choice {
            value: model.recipe().map_or(Value::Unset, |recipe| {
                Value::Text(recipe.name.as_str().into())
            }),
            label: model.recipe().map_or("none".to_owned(), Recipe::title),
            detail: model.recipe().map(version_of).unwrap_or_default(),
            recipe: model.recipe(),
        };
        let list = ComboBox::from_id_salt("recipe")
            .selected_text(choice(self.entity.model).label)
            .width(
                ui.available_size_before_wrap()
                    .x
                    .clamp(CONTROL_WIDTH, 220.0),
            )
            .truncate()
            .height(f32::INFINITY)
            .close_behavior(PopupCloseBehavior::CloseOnClickOutside)
            .show_ui(ui, |ui| {
                let mut models = Vec::from_iter(self.entity.model.siblings());
                models.sort_by_key(|model| model.recipe().map(|recipe| recipe.of.is_some()));
                search_list(ui, "Search the recipes", &self.snapshot.fluids, |_| {
                    models.into_iter().map(choice).collect()
                })
            });
        Edited {
            response: list.response,
            value: list.inner.flatten(),
        }
    }

    fn fluid(&self, ui: &mut Ui, unset: &str, value: &Value) -> Edited<Value> {
        let fluids = &self.snapshot.fluids;
        let current = if let &Value::Fluid(id) = value {
            fluids.label(id)
        } else {
            unset
        };
        let named = fluid_options(fluids).map(|(id, label)| (Value::Fluid(id), label));
        let options = [(Value::Unset, unset.to_owned())].into_iter().chain(named);
        choice(ui, "fluid", current, options)
    }

    /// Only a pump that has a `when` is offered one. Returns `None` for any other.
    fn condition(
        &self,
        ui: &mut Ui,
        domain: &NumberDomain,
        value: &Value,
    ) -> Option<Edited<Value>> {
        let &Value::TankCondition(mut condition) = value else {
            return None;
        };
        let option = |above| {
            let label = if above { "tank above" } else { "tank below" };
            (
                Value::TankCondition(TankCondition { above, ..condition }),
                label.to_owned(),
            )
        };
        let options = [
            (Value::Unset, "always".to_owned()),
            option(true),
            option(false),
        ];
        let picked = choice(ui, "comparison", &option(condition.above).1, options);
        // A blueprint's condition may name any amount, but only what a box can hold is useful.
        let amount = number_box(&mut condition.amount, 0.0..=MAX_VOLUME)
            .max_decimals(0)
            .suffix(domain.suffix);
        let response = ui.add(amount).labelled_by(self.label.id);
        if response.changed() {
            let value = Some(Value::TankCondition(condition));
            return Some(Edited { response, value });
        }
        Some(picked)
    }
}

fn flag(ui: &mut Ui, value: &Value) -> Edited<Value> {
    let mut is_set = *value == Value::Flag(true);
    let state = if is_set { "open" } else { "shut" };
    let response = ui.checkbox(&mut is_set, state);
    let value = response.changed().then_some(Value::Flag(is_set));
    Edited { response, value }
}

fn limit_checkbox(ui: &mut Ui, is_limited: &mut bool, label: &str) -> Edited<Value> {
    let response = ui.checkbox(is_limited, label);
    let new_value = if *is_limited {
        Value::Number(FIRST_LIMIT)
    } else {
        Value::Unset
    };
    let value = response.changed().then_some(new_value);
    Edited { response, value }
}

fn named_option(ui: &mut Ui, names: &[&str], value: &Value) -> Edited<Value> {
    let option = |&name: &&str| (Value::Text(name.into()), name.to_owned());
    choice(ui, "option", text_of(value), names.iter().map(option))
}

/// Clearing the text unsets the field.
fn text(ui: &mut Ui, value: &Value) -> Edited<Value> {
    text_box(ui, text_of(value), "none", CONTROL_WIDTH).map(|text| {
        if text.is_empty() {
            Value::Unset
        } else {
            Value::Text(text.into())
        }
    })
}

fn text_of(value: &Value) -> &str {
    if let Value::Text(text) = value {
        text
    } else {
        ""
    }
}
