//! What a build makes and uses a second: fluids, items and power, and how much its machines work.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::ops::{Index, IndexMut};
use std::sync::Arc;

use strum::VariantArray;

use super::Simulation;
use super::gauges::{Gauge, Movement};
use super::meters::MeterReading;
use crate::catalogue::{FluidId, Fluids};
use crate::geometry::Area;
use crate::numbers;
use crate::phrases::count;

/// Production "now" is the mean over about this long.
pub(crate) const RECENT_TICKS: u64 = 1800;
/// Each point of the history is the mean over this many readings, which is two cycles of a refinery.
const READINGS_PER_POINT: usize = 10;

/// A smaller flow is only the last of a pipe filling up, and is not listed.
pub(crate) const MIN_LISTED_PER_S: f64 = 0.005;

/// How fast each meter of a build moved over some time.
#[derive(Clone, Debug)]
pub(crate) struct Rates {
    pub gauges: Arc<[Gauge]>,
    pub per_s: Vec<f64>,
}

/// The sums over the entities of a build, or of a part of it.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Production {
    pub fluids: BTreeMap<FluidId, FluidRates>,
    /// By the recipe's name in the game.
    pub recipes: BTreeMap<&'static str, RecipeRates>,
    pub power_mw: f64,
    /// What the generators would give if nothing held them up.
    pub capacity_mw: f64,
    /// The share of their full power that is asked of them.
    load: f64,
    /// The boilers, heat exchangers and fusion reactors together.
    fuel_makers: RecipeRates,
}

/// The units a second of each [`Movement`] of one fluid.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct FluidRates([f64; Movement::VARIANTS.len()]);

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct RecipeRates {
    pub machines: usize,
    /// The sum of the shares of their time that its machines work.
    pub working_machines: f64,
    /// How many of each item it gives a second.
    pub items: BTreeMap<&'static str, f64>,
}

impl Index<Movement> for FluidRates {
    type Output = f64;

    fn index(&self, movement: Movement) -> &f64 {
        &self.0[movement as usize]
    }
}

impl IndexMut<Movement> for FluidRates {
    fn index_mut(&mut self, movement: Movement) -> &mut f64 {
        &mut self.0[movement as usize]
    }
}

impl FluidRates {
    pub fn inflow(&self) -> f64 {
        self[Movement::Made] + self[Movement::Fed]
    }

    pub fn outflow(&self) -> f64 {
        self[Movement::Used] + self[Movement::Drained]
    }

    /// How fast it piles up or runs down.
    pub fn imbalance(&self) -> f64 {
        (self.inflow() - self.outflow()).abs()
    }

    pub fn throughput(&self) -> f64 {
        self.inflow().max(self.outflow())
    }
}

impl RecipeRates {
    pub fn working_share(&self) -> f64 {
        self.working_machines / self.machines as f64
    }
}

impl Rates {
    pub fn iter(&self) -> impl Iterator<Item = (&Gauge, f64)> {
        self.gauges.iter().zip(self.per_s.iter().copied())
    }

    /// The production of the entities that reach into an area, or of all.
    pub fn production(&self, area: Option<Area>) -> Production {
        let mut production = Production::default();
        for (gauge, per_s) in self.iter() {
            if area.is_none_or(|area| area.overlaps(gauge.standing.entity.footprint())) {
                production.add(gauge, per_s);
            }
        }
        production
    }
}

impl Production {
    fn add(&mut self, gauge: &Gauge, per_s: f64) {
        for flow in gauge.flows(per_s) {
            if flow.fluid != FluidId::NONE {
                self.fluids.entry(flow.fluid).or_default()[flow.movement] += flow.per_s;
            }
        }
        let Some(recipe) = gauge.standing.entity.model.recipe() else {
            return;
        };
        let share = gauge.working_share(per_s).unwrap_or(0.0);
        self.power_mw += gauge.rated_mw * share;
        self.capacity_mw += gauge.rated_mw;
        self.load = gauge.load;
        if recipe.outputs.iter().any(|output| output.energy_mj > 0.0) {
            self.fuel_makers.machines += 1;
            self.fuel_makers.working_machines += share;
        }
        let rates = self
            .recipes
            .entry(recipe.of.as_ref().unwrap_or(&recipe.name))
            .or_default();
        rates.machines += 1;
        rates.working_machines += share;
        for product in &recipe.items {
            *rates.items.entry(&product.item).or_default() +=
                per_s * gauge.yield_of(product.amount, product.catalyst);
        }
    }

    /// How many of each item all recipes together give a second.
    pub fn items(&self) -> BTreeMap<&'static str, f64> {
        let mut items = BTreeMap::new();
        for (&item, per_s) in self.recipes.values().flat_map(|recipe| &recipe.items) {
            *items.entry(item).or_default() += per_s;
        }
        items
    }

    /// The sum of the shares of their time that all machines work.
    pub fn working_machines(&self) -> f64 {
        self.recipes
            .values()
            .map(|recipe| recipe.working_machines)
            .sum()
    }

    /// What keeps the power from being higher, as a clause. Returns `None` if there is no generator.
    pub fn limit_of_power(&self) -> Option<String> {
        /// Machines that work this share of the time are flat out.
        const FLAT_OUT: f64 = 0.997;
        if self.capacity_mw == 0.0 {
            return None;
        }
        if self.power_mw >= FLAT_OUT * self.capacity_mw {
            return Some(match self.load {
                1.0 => "the generators are the limit, since all of them run flat out".to_owned(),
                load => format!(
                    "the load is the limit, since it is set to {}",
                    numbers::percent(load)
                ),
            });
        }
        let limit = if self.fuel_makers.machines > 0 && self.fuel_makers.working_share() >= FLAT_OUT
        {
            "all that makes their steam or plasma runs flat out"
        } else {
            "too little steam or plasma reaches them"
        };
        Some(format!(
            "the generators could give {} MW, but {limit}",
            numbers::amount(self.capacity_mw)
        ))
    }

    /// A line for each fluid and each recipe, and one for the power if there is any. `spell` writes the
    /// name of a recipe or an item.
    pub fn lines(&self, fluids: &Fluids, spell: fn(&str) -> String) -> Vec<String> {
        let mut lines = Vec::new();
        for (&fluid, rates) in &self.fluids {
            let moving = Movement::VARIANTS
                .iter()
                .filter(|&&movement| rates[movement] >= MIN_LISTED_PER_S);
            let parts = Vec::from_iter(moving.map(|&movement| {
                format!("{} {}", movement.name(), numbers::rate(rates[movement]))
            }));
            let figures = if parts.is_empty() {
                "nothing moves".to_owned()
            } else {
                parts.join(", ")
            };
            lines.push(format!("{}: {figures}", fluids.label(fluid)));
        }
        for (name, recipe) in &self.recipes {
            let mut line = format!(
                "{}: {} working {}",
                spell(name),
                count(recipe.machines, "machine"),
                numbers::percent(recipe.working_share())
            );
            for (item, &per_s) in &recipe.items {
                write!(line, ", {} {}", spell(item), numbers::rate(per_s))
                    .expect("a string takes any text");
            }
            lines.push(line);
        }
        if let Some(limit) = self.limit_of_power() {
            lines.push(format!(
                "power: {} MW; {limit}",
                numbers::amount(self.power_mw)
            ));
        }
        lines
    }
}

impl Simulation {
    pub fn rates_since(&self, earlier: &MeterReading) -> Rates {
        Rates {
            gauges: self.gauges(),
            per_s: self.read_meters().rates_since(earlier),
        }
    }

    /// The production over about the last [`RECENT_TICKS`], or as much of that as is remembered.
    pub fn recent_production(&self) -> Production {
        let oldest = self.readings_within(RECENT_TICKS).next();
        oldest
            .map(|oldest| self.rates_since(oldest).production(None))
            .unwrap_or_default()
    }

    /// The production of an area, or of everything, at each tick of which a reading is remembered.
    pub fn production_history(&self, area: Option<Area>) -> Vec<(u64, Production)> {
        let history = self.meter_history();
        let mut rates = Rates {
            gauges: self.gauges(),
            per_s: Vec::new(),
        };
        let present = self.read_meters();
        let mut points = Vec::new();
        // Points over less than the whole time are rougher, and are given only while there are few others.
        let first = if history.len() > 2 * READINGS_PER_POINT {
            READINGS_PER_POINT
        } else {
            1
        };
        for (index, reading) in history.iter().enumerate().skip(first) {
            let earlier = &history[index.saturating_sub(READINGS_PER_POINT)];
            // The gauges are of the present build, so both readings are lined up with that.
            rates.per_s = reading.of_same_meters_as(&present).rates_since(earlier);
            points.push((reading.tick, rates.production(area)));
        }
        points
    }
}
