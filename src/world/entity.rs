//! An entity as it is asked for: its model, where and how it stands, and what was set on it.

use std::borrow::Cow;
use std::collections::HashSet;
use std::sync::{Arc, LazyLock};

use glam::DVec2;

use super::Order;
use super::basin::{self, BasinPlan, BasinPortDef, MAX_BASIN_CELLS};
use super::logic::{Comparison, ReadMode, Rule, SignalValue};
use super::scenery::Original;
use crate::catalogue::{
    Behaviour, BiterSize, BoxKind, FluidId, Kind, Look, ModelId, Module, Port, Quality,
    TICKS_PER_S, Version,
};
use crate::geometry::{Area, Direction, Pose, Size, Tile};
use crate::tuning::pipes::Game;
use crate::tuning::{Tuning, pipes};

/// The largest volume that a box may be given, in units.
pub(crate) const MAX_VOLUME: f64 = 1_000_000.0;
/// A box holds up to this many times its volume.
pub(crate) const MAX_FILL: f64 = 4.0;
/// The largest box, every tick.
pub(crate) const MAX_RATE_PER_S: f64 = TICKS_PER_S * MAX_VOLUME;
/// The longest time over which a probe may average.
pub(crate) const MAX_PROBE_WINDOW_TICKS: u16 = 600;
/// No generator gets more from steam that is hotter than this, in °C.
pub(crate) const HOTTEST_USEFUL_STEAM_C: f64 = 500.0;
/// The time between one wagon and the next, unless it is set.
pub(crate) const DEFAULT_WAIT_S: f64 = 5.0;
const MIN_BASIN_SIDE_TILES: u8 = 2;

/// One thing on the map, such as a pipe or a refinery, without the fluid that it holds.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Entity {
    pub model: ModelId,
    /// The top-left tile of its footprint on the map.
    pub at: Tile,
    pub pose: Pose,
    /// An entity that is off passes nothing and does nothing.
    pub on: bool,
    /// `None` while everything is at its default, as it is for most entities.
    pub(super) settings: Option<Arc<Settings>>,
}

/// What was set on an entity. `None` leaves a member to the entity's kind.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Settings {
    /// A label makes the entity a probe.
    pub label: Option<Arc<str>>,
    /// The ticks over which its probe averages.
    pub window: Option<u16>,
    /// The only fluid that it takes or makes.
    pub filter: Option<FluidId>,
    pub rate_per_s: Option<f64>,
    pub volume: Option<f64>,
    pub area: Option<f64>,
    pub base_level: Option<f64>,
    pub speed: Option<f64>,
    pub productivity: Option<f64>,
    pub quality: Quality,
    pub modules: Vec<Module>,
    /// The temperature of the steam that a source gives, in °C.
    pub temperature: Option<f64>,
    /// The time between one wagon and the next.
    pub wait_s: Option<f64>,
    /// The share of its volume at which a valve switches, or that an infinity pipe keeps.
    pub level: Option<f64>,
    pub mode: HoldMode,
    /// A pump's `when`, which needs no wire.
    pub tank_condition: Option<TankCondition>,
    /// While it has a wire, it works only if this holds.
    pub enable: Option<Arc<Comparison>>,
    pub read_mode: ReadMode,
    /// What a constant combinator or a stand-in sends.
    pub signals: Vec<SignalValue>,
    pub rule: Option<Arc<Rule>>,
    /// Says what about it is not simulated, and may make a figure wrong.
    pub caveat: Option<Arc<str>>,
    /// What its blueprint said of it that is not simulated.
    pub original: Option<Arc<Original>>,
    /// Marks a pump that had, in its blueprint, a circuit condition that is not simulated.
    pub wired: bool,
    /// The size of biter that a spawner sends.
    pub biter_size: BiterSize,
    /// The footprint of a basin or a stand-in when it faces north.
    pub size: Option<Size>,
    pub basin: BasinPlan,
}

static DEFAULT_SETTINGS: LazyLock<Settings> = LazyLock::new(Settings::default);

/// How an infinity pipe treats its level.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    strum::VariantArray,
    strum::VariantNames,
    strum::IntoStaticStr,
)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum HoldMode {
    #[default]
    AtLeast,
    AtMost,
    Exactly,
    Add,
    Remove,
}

impl HoldMode {
    /// As scene files and the game's blueprints spell it.
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn makes_fluid(self) -> bool {
        match self {
            Self::AtLeast | Self::Exactly | Self::Add => true,
            Self::AtMost | Self::Remove => false,
        }
    }
}

/// Lets a pump run only while the tank on a tile holds more, or less, than an amount.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct TankCondition {
    pub tank: Tile,
    /// True to run above the amount, and false to run below it.
    pub above: bool,
    pub amount: f64,
}

impl TankCondition {
    pub fn holds_for(self, amount_in_tank: f64) -> bool {
        if self.above {
            amount_in_tank > self.amount
        } else {
            amount_in_tank < self.amount
        }
    }
}

impl Entity {
    pub fn new(model: ModelId, at: Tile, facing: Direction) -> Self {
        let is_basin = model.kind().behaviour == Behaviour::Basin;
        let facing = if is_basin { Direction::North } else { facing };
        Self {
            model,
            at,
            pose: Pose {
                facing,
                mirror: false,
            },
            on: true,
            settings: None,
        }
    }

    pub fn kind(&self) -> &'static Kind {
        self.model.kind()
    }

    pub fn settings(&self) -> &Settings {
        self.settings.as_deref().unwrap_or(&DEFAULT_SETTINGS)
    }

    pub fn has_settings(&self) -> bool {
        self.settings.is_some()
    }

    /// Changes settings with no check. What a user gave goes through [`EntityDef::set`].
    pub fn configure(&mut self, change: impl FnOnce(&mut Settings)) {
        let mut settings = self.settings().clone();
        change(&mut settings);
        self.settings = (settings != *DEFAULT_SETTINGS).then(|| Arc::new(settings));
    }

    fn size_facing_north(&self) -> Size {
        self.settings().size.unwrap_or(self.kind().size)
    }

    /// Its width and height on the map, which a quarter turn swaps.
    pub fn size(&self) -> Size {
        self.size_facing_north().facing(self.pose.facing)
    }

    pub fn footprint(&self) -> Area {
        Area::footprint(self.at, self.size())
    }

    /// Its fluid boxes. A basin has one behind each port; anything else has those of its model.
    pub fn boxes(&self) -> Cow<'static, [BoxKind]> {
        if self.kind().behaviour != Behaviour::Basin {
            return Cow::Borrowed(self.model.boxes());
        }
        let size = self.size_facing_north();
        self.basin_ports()
            .into_iter()
            .map(|port| port.box_kind(size))
            .collect()
    }

    /// Its first box, unless that is shaped by the constants, as a pipe's is.
    pub(super) fn sized_box(&self) -> Option<&'static BoxKind> {
        self.model
            .boxes()
            .first()
            .filter(|first| first.volume.is_some())
    }

    /// The volume of its first box, in units.
    pub(super) fn volume(&self, tuning: &Tuning) -> f64 {
        let first = self.model.boxes().first();
        let given = first.and_then(|first| self.box_volume(first, tuning.chosen()));
        given.unwrap_or(tuning.get(&pipes::PIPE_VOLUME))
    }

    /// The volume of one of its boxes, in units. Returns `None` for one that is as large as the
    /// constants make a pipe.
    pub fn box_volume(&self, fluid_box: &BoxKind, game: Game) -> Option<f64> {
        let settings = self.settings();
        if let Some(volume) = settings.volume.or(fluid_box.volume_for_recipe(game)) {
            return Some(volume);
        }
        let quality = settings.quality.factor(Version::of(game));
        let factor = match (self.kind().look, game) {
            (Look::Wagon, Game::V2_0) => 2.0,
            (Look::Wagon, Game::V2_1) => 2.0 * quality,
            (Look::Tank, Game::V2_1) => quality,
            _ => 1.0,
        };
        Some(fluid_box.volume? * factor)
    }

    /// Turns one of its kind's ports into the tile and side that it has on the map.
    pub fn locate(&self, port: &Port) -> Port {
        let size = self.size_facing_north();
        let within = self
            .pose
            .place(port.at, size.width.into(), size.height.into());
        Port {
            at: self.at.offset(within.x, within.y),
            side: self.pose.aim(port.side),
            ..*port
        }
    }

    /// The only fluid that one of its boxes accepts: the recipe's, or else the one that was set.
    pub fn filter(&self, fluid_box: &BoxKind) -> Option<FluidId> {
        fluid_box.filter.or(self.settings().filter)
    }

    /// Whether it is a source, or an infinity pipe that is set to add fluid.
    pub fn can_supply(&self) -> bool {
        let settings = self.settings();
        let behaviour = self.kind().behaviour;
        let adds = settings.mode.makes_fluid() && settings.level != Some(0.0);
        behaviour == Behaviour::Source || (behaviour == Behaviour::Hold && adds)
    }

    /// Whether it is a drain, a turret, or an infinity pipe that is set to take fluid away.
    pub fn can_remove(&self) -> bool {
        let level = self.settings().level.unwrap_or(1.0);
        let removes = match self.settings().mode {
            HoldMode::AtMost | HoldMode::Exactly => level < 1.0,
            HoldMode::Remove => level > 0.0,
            HoldMode::AtLeast | HoldMode::Add => false,
        };
        let behaviour = self.kind().behaviour;
        matches!(behaviour, Behaviour::Drain | Behaviour::Turret)
            || (behaviour == Behaviour::Hold && removes)
    }

    /// Whether it is a source, infinity pipe, wagon or basin that has not been given its fluid yet.
    pub fn lacks_its_fluid(&self) -> bool {
        self.kind().behaviour.fixes_fluid() && self.settings().filter.is_none()
    }

    /// The name that the window and messages have for it. A stand-in has that of its building.
    pub fn name(&self) -> &str {
        match &self.settings().original {
            Some(original) if self.kind().behaviour == Behaviour::StandIn => &original.name,
            _ => &self.kind().name,
        }
    }

    /// Where its wires of one side end, as a point of the map.
    pub fn connector_point(&self, is_output: bool) -> DVec2 {
        let centre = self.footprint().centre();
        if !self.kind().behaviour.has_output_side() {
            return centre;
        }
        let (x, y) = self.pose.facing.delta();
        let ahead = DVec2::new(x.into(), y.into());
        centre + ahead * if is_output { 0.7 } else { -0.7 }
    }

    /// A basin's ports, in the order of its boxes.
    pub fn basin_ports(&self) -> Vec<BasinPortDef> {
        let ports = self.settings().basin.ports.clone();
        ports.unwrap_or_else(|| basin::default_ports(self.size_facing_north()))
    }

    /// The cells of a basin along the side of one tile.
    pub fn cells_per_tile(&self) -> u32 {
        self.settings()
            .basin
            .cells_per_tile
            .unwrap_or(basin::DEFAULT_CELLS_PER_TILE)
            .into()
    }

    /// A basin's columns and rows of cells.
    pub fn cells(&self) -> (u32, u32) {
        let size = self.size_facing_north();
        let per_tile = self.cells_per_tile();
        (
            u32::from(size.width) * per_tile,
            u32::from(size.height) * per_tile,
        )
    }

    /// Which of a basin's cells are walls, in rows from the top.
    pub fn wall_cells(&self) -> Vec<bool> {
        let (columns, rows) = self.cells();
        basin::rasterise(&self.settings().basin.walls, columns, rows)
    }

    /// Checks the limits that depend on more than one field.
    pub fn check(&self) -> Result<(), String> {
        let footprint = self.footprint();
        let watched_tank = self
            .settings()
            .tank_condition
            .map(|condition| condition.tank);
        if !(footprint.min.is_on_map()
            && footprint.max.is_on_map()
            && watched_tank.is_none_or(Tile::is_on_map))
        {
            return Err(format!(
                "{} is off the map; coordinates go to ±1,000,000",
                self.describe()
            ));
        }
        if self.kind().behaviour != Behaviour::Basin {
            return Ok(());
        }
        if self.size().width.min(self.size().height) < MIN_BASIN_SIDE_TILES {
            return Err(format!(
                "a basin's size is at least {MIN_BASIN_SIDE_TILES} tiles each way"
            ));
        }
        let (columns, rows) = self.cells();
        if columns.max(rows) > MAX_BASIN_CELLS {
            return Err(format!(
                "a basin has at most {MAX_BASIN_CELLS}×{MAX_BASIN_CELLS} cells, not {columns}×{rows}"
            ));
        }
        basin::check_ports(&self.basin_ports(), self.size())
    }

    /// Names it in a message: "the pump at [1, 0]".
    pub fn describe(&self) -> String {
        format!("the {} at {}", crate::phrases::words(self.name()), self.at)
    }
}

/// An entity to be built, with what its first box starts out holding.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct EntityDef {
    pub entity: Entity,
    /// In units.
    pub amount: f64,
    /// With [`FluidId::NONE`] it takes the fluid of the system that it joins.
    pub fluid: FluidId,
    /// Its place in the build order. With `None` it becomes the newest entity.
    pub order: Option<Order>,
}

impl EntityDef {
    pub fn empty(entity: Entity) -> Self {
        Self {
            entity,
            amount: 0.0,
            fluid: FluidId::NONE,
            order: None,
        }
    }
}

/// Returns `wanted` if it is free, and otherwise the first free one of "wanted 2", "wanted 3" and
/// so on. The result is added to `taken`.
pub(crate) fn free_label(wanted: &str, taken: &mut HashSet<String>) -> String {
    let stem = match wanted.rsplit_once(' ') {
        Some((stem, number)) if number.parse::<u32>().is_ok() => stem,
        _ => wanted,
    };
    let mut label = wanted.to_owned();
    let mut number = 2;
    while !taken.insert(label.clone()) {
        label = format!("{stem} {number}");
        number += 1;
    }
    label
}
