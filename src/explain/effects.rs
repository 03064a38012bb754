//! What a fix does to the things that a build is for: its items, its power and the fluids that leave it.

use crate::catalogue::Fluids;
use crate::numbers;
use crate::phrases::words;
use crate::sim::{MIN_LISTED_PER_S, Movement, Production};

/// A smaller change, as a share of the greater figure, could be the error of a run.
const MIN_CHANGE: f64 = 0.02;
const MAX_TOLD: usize = 2;

struct Effect {
    name: String,
    before: f64,
    after: f64,
    format: fn(f64) -> String,
    /// A drain may take only what is left over, so less there need be no loss.
    is_drained: bool,
}

impl Effect {
    fn change(&self) -> f64 {
        (self.after - self.before)
            / self
                .after
                .max(self.before)
                .max(MIN_LISTED_PER_S / MIN_CHANGE)
    }
}

/// The products come first, and of those the losses.
pub(super) struct Effects(Vec<Effect>);

impl Effects {
    pub fn between(before: &Production, after: &Production, fluids: &Fluids) -> Self {
        let mut effects = vec![Effect {
            name: "power".to_owned(),
            before: before.power_mw,
            after: after.power_mw,
            format: |mw| format!("{} MW", numbers::amount(mw)),
            is_drained: false,
        }];
        let mut add_rate = |name: String, before: f64, after: f64, is_drained: bool| {
            // A trace is only the last of a pipe filling up.
            let [before, after] =
                [before, after].map(|per_s| if per_s < MIN_LISTED_PER_S { 0.0 } else { per_s });
            effects.push(Effect {
                name,
                before,
                after,
                format: numbers::rate,
                is_drained,
            });
        };
        let items_before = before.items();
        for (item, per_s) in after.items() {
            add_rate(
                words(item),
                items_before.get(item).copied().unwrap_or(0.0),
                per_s,
                false,
            );
        }
        for (&fluid, rates) in &after.fluids {
            let drained_before = before
                .fluids
                .get(&fluid)
                .map_or(0.0, |rates| rates[Movement::Drained]);
            add_rate(
                format!("{} out", fluids.label(fluid)),
                drained_before,
                rates[Movement::Drained],
                true,
            );
        }
        effects.retain(|effect| effect.change().abs() >= MIN_CHANGE);
        effects.sort_by(|a, b| {
            let rank = |effect: &Effect| (effect.is_drained, effect.change() > 0.0);
            rank(a).cmp(&rank(b)).then(b.after.total_cmp(&a.after))
        });
        Self(effects)
    }

    pub fn lose_a_product(&self) -> bool {
        self.0
            .iter()
            .any(|effect| !effect.is_drained && effect.change() < 0.0)
    }

    pub fn clauses(&self) -> Vec<String> {
        let clause = |Effect {
                          name,
                          before,
                          after,
                          format,
                          ..
                      }: &Effect| {
            format!("{name} from {} to {}", format(*before), format(*after))
        };
        self.0.iter().take(MAX_TOLD).map(clause).collect()
    }
}
