//! The rows of `assets/entities.json` and `assets/recipes.json`.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer};

use super::fluids::{FluidId, Fluids};
use super::look::Look;
use super::version::Version;
use crate::geometry::{Direction, Size, Tile};
use crate::phrases::words;
use crate::tuning::pipes::Game;

/// A kind of entity, as it stands facing north.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Kind {
    /// What scene files call it.
    pub name: String,
    /// What the window calls it.
    pub label: String,
    pub look: Look,
    pub size: Size,
    #[serde(default)]
    pub behaviour: Behaviour,
    /// The units a second that a pump or source moves. `None` means no limit.
    pub rate: Option<f64>,
    /// The fluids for which it has another rate.
    #[serde(default, deserialize_with = "by_fluid")]
    pub rate_by_fluid: BTreeMap<FluidId, f64>,
    /// What a source of this kind makes unless it is told otherwise.
    #[serde(default, deserialize_with = "optional_fluid")]
    pub fluid: Option<FluidId>,
    /// The share of its volume at which a valve switches.
    pub level: Option<f64>,
    /// A machine's crafting speed, which divides the time of its recipe.
    #[serde(default = "one")]
    pub speed: f64,
    /// A machine's extra output, as a share of what its recipe gives.
    #[serde(default)]
    pub productivity: f64,
    #[serde(default)]
    pub module_slots: usize,
    /// Whether it is a drill or a pumpjack, which quality makes no faster.
    #[serde(default)]
    pub mines: bool,
    /// The most that a generator gives.
    #[serde(default)]
    pub power_mw: f64,
    /// The heat that it gives. What draws heat has a negative figure.
    #[serde(default)]
    pub heat_mw: f64,
    /// The share that each neighbour of its kind adds to a reactor's energy.
    #[serde(default)]
    pub neighbour_bonus: f64,
    /// The longest wire that the game lets a pole hold, in tiles.
    pub wire_reach: Option<f64>,
    /// A machine can work any recipe that shares one of these categories.
    #[serde(default)]
    pub categories: Vec<String>,
    /// The recipe that it works unless it is given another.
    pub recipe: Option<String>,
    /// Most of its recipes in the game use no fluid. With one of those it is imported as scenery.
    #[serde(default)]
    pub often_dry: bool,
    /// What blueprints call it, if the game has it.
    pub game_name: Option<String>,
    /// The first version of the game that has it.
    #[serde(default)]
    pub since: Version,
    #[serde(default)]
    pub boxes: Vec<BoxKind>,
}

/// What an entity does each tick, beyond holding fluid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Behaviour {
    /// Only holds fluid, as a pipe or tank does.
    #[default]
    Passive,
    /// Draws from the box behind it into its own.
    Pump,
    /// A pump that runs while the box behind is fuller than the one ahead.
    OneWayValve,
    /// A one-way valve that opens once the box behind is past `level`.
    OverflowValve,
    /// A one-way valve that shuts once the box ahead has reached `level`.
    TopUpValve,
    /// Makes fluid out of nothing.
    Source,
    /// Takes fluid out of the scene.
    Drain,
    /// Keeps its box at a level, as an infinity pipe does.
    Hold,
    /// Turns batches of fluid into others, by a recipe.
    Craft,
    /// Crafts at the share that `power.load` sets.
    Generate,
    /// Crafts faster the fuller its boxes are, as a thruster does.
    Thrust,
    /// Stands at pumps until they have emptied or filled it, and then makes way for the next.
    Wagon,
    /// Passes the effects of its modules to the machines around it.
    Beacon,
    /// Sends the signals that it is set to.
    Constant,
    /// Sends the result of a calculation on the signals that it gets.
    Arithmetic,
    /// Sends signals if those that it gets meet its conditions.
    Decider,
    /// Holds the place of a building that is not simulated, and sends the signals that it is set to.
    StandIn,
    /// Does nothing in a tick, as a pole or a nuclear reactor does not.
    Inert,
    /// Burns fluid to fire at biters.
    Turret,
    /// Sends out biters.
    Spawner,
    /// Draws biters towards it.
    Goal,
    /// Holds free-surface fluid, seen from the side.
    Basin,
}

impl Behaviour {
    /// Whether it draws through an inlet, as pumps and valves do.
    pub fn pumps(self) -> bool {
        matches!(
            self,
            Self::Pump | Self::OneWayValve | Self::OverflowValve | Self::TopUpValve
        )
    }

    /// Whether it is a machine, which works a recipe.
    pub fn crafts(self) -> bool {
        matches!(self, Self::Craft | Self::Generate | Self::Thrust)
    }

    /// Whether its `fluid` is a filter and not just what it happens to hold.
    pub fn fixes_fluid(self) -> bool {
        matches!(self, Self::Source | Self::Hold | Self::Basin | Self::Wagon)
    }

    /// Whether it has a second pair of connectors, for the signals that it works out.
    pub fn has_output_side(self) -> bool {
        matches!(self, Self::Arithmetic | Self::Decider)
    }

    /// Whether a wire on it carries what it holds.
    pub fn is_readable(self) -> bool {
        matches!(self, Self::Passive | Self::Wagon)
    }

    /// Whether a circuit can switch it off.
    pub fn is_switchable(self) -> bool {
        matches!(self, Self::Pump | Self::Source | Self::Drain | Self::Craft)
    }
}

/// One fluid box of a kind of entity.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct BoxKind {
    #[serde(default)]
    pub role: Role,
    /// The side of a recipe that it serves. Such a box exists only if the recipe has a fluid for it.
    pub holds: Option<Holds>,
    /// In units. With `None`, the constants `pipe.volume`, `legacy.area` and `legacy.base_level`
    /// shape the box.
    pub volume: Option<f64>,
    /// What the game's data gives an output box, where that is not `volume`.
    pub game_volume: Option<f64>,
    /// Under `legacy`, the box's level is its amount over this.
    #[serde(default = "one")]
    pub area: f64,
    /// Under `legacy`, the height of its floor, where 1 is the level of a full pipe.
    #[serde(default)]
    pub base_level: f64,
    /// The only fluid that it accepts.
    #[serde(default, deserialize_with = "optional_fluid")]
    pub filter: Option<FluidId>,
    /// The units that one crafting cycle takes from it or puts in it. The recipe sets this.
    #[serde(skip)]
    pub batch: f64,
    /// The part of a batch that productivity does not multiply. The recipe sets this.
    #[serde(skip)]
    pub catalyst: f64,
    /// The batches that it holds from 2.0, if its recipe asks for more than the usual number.
    #[serde(skip)]
    pub box_batches: Option<f64>,
    /// Counts from 1 the extra boxes of a kind whose one box in the game has more ports than a box
    /// can have here. Any other box has 0.
    #[serde(default)]
    pub part: u8,
    pub ports: Vec<Port>,
}

impl BoxKind {
    /// The volume to which a version of the game resizes it for its recipe. Returns `None` for a box
    /// that keeps the catalogue's.
    pub fn volume_for_recipe(&self, game: Game) -> Option<f64> {
        if self.role == Role::Through {
            return None;
        }
        let batches = match game {
            Game::None => return None,
            Game::V1_1 => 2.0,
            Game::V2_0 => self.box_batches.unwrap_or(2.0),
            Game::V2_1 => self.box_batches.unwrap_or(3.0),
        };
        let for_batches = self.batch * batches;
        match self.holds? {
            Holds::Input => Some(for_batches),
            Holds::Output => Some(for_batches.max(self.game_volume?)),
        }
    }
}

/// Which way fluid may pass between a box and its neighbours. The values are two bits, so that the
/// solvers can test them without a branch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[repr(u8)]
pub(crate) enum Role {
    Shut = 0,
    Gives = 1,
    Takes = 2,
    #[default]
    Through = 3,
}

impl Role {
    #[inline(always)]
    pub fn gives(self) -> bool {
        self as u8 & Self::Gives as u8 != 0
    }

    #[inline(always)]
    pub fn takes(self) -> bool {
        self as u8 & Self::Takes as u8 != 0
    }
}

/// The side of a recipe that a machine's box serves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Holds {
    Input,
    Output,
}

/// A place where a box can be joined to another.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Port {
    /// The tile of the entity that it is on. In the catalogue it counts from the entity's top-left
    /// tile; `Entity::locate` gives the tile on the map.
    pub at: Tile,
    pub side: Direction,
    /// How many tiles away an underground port can find its partner. A surface port has 0.
    #[serde(default)]
    pub reach: u8,
    /// Marks the port that a pump draws through. No solver moves fluid through it.
    #[serde(default)]
    pub inlet: bool,
    /// Ports join only within a layer; pipes are in layer 0.
    #[serde(default)]
    pub layer: u8,
    #[serde(default)]
    pub class: PortClass,
}

/// What a port can be joined to, beyond the rule of layers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum PortClass {
    #[default]
    Plain,
    /// A pump's port, which is the only sort that a wagon's joins.
    Pump,
    /// A place on a wagon's side. No solver moves fluid through it.
    Dock,
    /// Joins anything but another way in.
    In,
    /// Joins anything but another way out.
    Out,
    /// Joins two boxes of one entity.
    Internal,
}

impl PortClass {
    pub fn joins(self, other: Self) -> bool {
        match (self, other) {
            (Self::Dock, far) | (far, Self::Dock) => far == Self::Pump,
            (Self::In, Self::In) | (Self::Out, Self::Out) => false,
            _ => true,
        }
    }
}

impl Port {
    pub fn is_underground(&self) -> bool {
        self.reach > 0
    }
}

/// What a machine takes and gives in one crafting cycle. The items that it takes are left out.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Recipe {
    pub name: String,
    /// The recipe whose figures it replaces in the versions from `since` to `before`.
    pub of: Option<String>,
    #[serde(default)]
    pub since: Version,
    pub before: Option<Version>,
    /// What other versions of the game call it, where that differs from `name`.
    pub name_in_1_1: Option<String>,
    pub name_in_2_1: Option<String>,
    pub categories: Vec<String>,
    /// The time of one cycle at a crafting speed of 1.
    pub seconds: f64,
    #[serde(default)]
    pub inputs: Vec<Ingredient>,
    #[serde(default)]
    pub outputs: Vec<Ingredient>,
    /// The items that it gives. They are only counted.
    #[serde(default)]
    pub items: Vec<Product>,
}

impl Recipe {
    /// Its name as words. A version of a recipe has the title of the recipe.
    pub fn title(&self) -> String {
        words(self.of.as_ref().unwrap_or(&self.name))
    }

    /// What a machine that works it is labelled with. That is its title, unless the game shows no recipe there.
    pub fn product_title(&self) -> String {
        let title = self.title();
        match title.as_str() {
            "boiling" | "heat exchange" => "steam".to_owned(),
            _ if self.makes_nothing() && title.ends_with("power") => "power".to_owned(),
            _ => title,
        }
    }

    /// Whether it only turns a fluid into power or thrust.
    pub fn makes_nothing(&self) -> bool {
        self.outputs.is_empty() && self.items.is_empty()
    }

    pub fn empties_barrels(&self) -> bool {
        self.name.starts_with("empty-")
    }
}

/// One item that a recipe gives.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Product {
    pub item: String,
    pub amount: f64,
    /// The part of the amount that productivity does not multiply.
    #[serde(default)]
    pub catalyst: f64,
}

/// One fluid that a recipe takes or gives.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Ingredient {
    #[serde(deserialize_with = "fluid")]
    pub fluid: FluidId,
    pub amount: f64,
    /// The one box on its side of the machine that it uses, counted from 1. With `None`, the boxes
    /// are shared out among the fluids in order.
    #[serde(rename = "box")]
    pub box_number: Option<usize>,
    /// From 2.0, how many batches an input's box holds, if not the usual number.
    pub box_batches: Option<f64>,
    /// The part of an output that only returns what went in, and that productivity spares.
    #[serde(default)]
    pub catalyst: f64,
    /// What a generator can get from one unit of an output.
    #[serde(default)]
    pub energy_mj: f64,
}

fn one() -> f64 {
    1.0
}

fn fluid<'de, D: Deserializer<'de>>(source: D) -> Result<FluidId, D::Error> {
    find_fluid(&String::deserialize(source)?)
}

fn by_fluid<'de, D: Deserializer<'de>>(source: D) -> Result<BTreeMap<FluidId, f64>, D::Error> {
    let by_name = BTreeMap::<String, f64>::deserialize(source)?.into_iter();
    by_name
        .map(|(name, value)| Ok((find_fluid(&name)?, value)))
        .collect()
}

fn find_fluid<E: serde::de::Error>(name: &str) -> Result<FluidId, E> {
    let found = Fluids::default().find(name);
    found.ok_or_else(|| E::custom(format!("unknown fluid {name}")))
}

fn optional_fluid<'de, D: Deserializer<'de>>(source: D) -> Result<Option<FluidId>, D::Error> {
    fluid(source).map(Some)
}
