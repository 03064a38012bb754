//! The table of tools, which gives the toolbar its buttons and the number keys their meaning.

use egui::Key;

use super::hand::Hand;
use super::tool_icons as icons;
use crate::catalogue::{BiterSize, Look, ModelId, Rgb};
use crate::geometry::Direction;
use crate::overlay::icon::Icon;
use crate::render::palette::{AMBER, RED, SPEED_BLUE as BLUE};
use crate::sim::Explosion;
use crate::world::WireColour;

/// A button in the toolbar, which puts something in the hand.
pub(crate) struct Tool {
    pub label: &'static str,
    /// The key's position on the keyboard, whatever is printed on it.
    pub key: Option<Key>,
    pub help: &'static str,
    pub icon: Icon,
    /// The second colour of its icon.
    pub accent: Rgb,
    hand: fn() -> Hand,
}

impl Tool {
    /// What choosing this tool puts in the hand.
    pub fn hand(&self) -> Hand {
        (self.hand)()
    }

    pub fn is_in(&self, hand: &Hand) -> bool {
        hand.is_same_tool(&self.hand())
    }
}

/// What stands in a line starts out facing east, since most lines are drawn from left to right.
pub(crate) fn build(kind: &str) -> Hand {
    let facing = if matches!(
        ModelId::named(kind).kind().look,
        Look::Underground | Look::Pump | Look::Valve | Look::Wagon
    ) {
        Direction::East
    } else {
        Direction::default()
    };
    Hand::building(kind, facing)
}

const GREEN: Rgb = [96, 220, 140];
const FLESH: Rgb = [206, 140, 120];

pub(crate) fn tools() -> impl Iterator<Item = &'static Tool> {
    GROUPS.iter().flat_map(|(_, tools)| *tools)
}

/// The tools by their job, each group under its name.
pub(crate) const GROUPS: [(&str, &[Tool]); 5] = [
    (
        "Look",
        &[
            Tool {
                label: "Select",
                key: None,
                help: "Click an entity to edit it, or drag over an area (Q)",
                icon: icons::SELECT,
                accent: BLUE,
                hand: || Hand::Empty,
            },
            Tool {
                label: "Probe",
                key: Some(Key::Num8),
                help: "Click an entity to measure and plot it, and again to stop",
                icon: icons::PROBE,
                accent: AMBER,
                hand: || Hand::Probe,
            },
            Tool {
                label: "Note",
                key: None,
                help: "Write on the map",
                icon: icons::NOTE,
                accent: BLUE,
                hand: || Hand::Note("Note".to_owned()),
            },
        ],
    ),
    (
        "Pipes",
        &[
            Tool {
                label: "Pipe",
                key: Some(Key::Num1),
                help: "Drag out a straight run or an L",
                icon: icons::PIPE,
                accent: BLUE,
                hand: || build("pipe"),
            },
            Tool {
                label: "Underground",
                key: Some(Key::Num2),
                help: "Drag to build a pair, up to 10 tiles apart",
                icon: icons::UNDERGROUND,
                accent: BLUE,
                hand: || build("underground"),
            },
            Tool {
                label: "Tank",
                key: Some(Key::Num3),
                help: "Holds 25,000, with ports at two corners",
                icon: icons::TANK,
                accent: BLUE,
                hand: || build("tank"),
            },
            Tool {
                label: "Pump",
                key: Some(Key::Num4),
                help: "Moves fluid the way it faces",
                icon: icons::PUMP,
                accent: BLUE,
                hand: || build("pump"),
            },
            Tool {
                label: "Source",
                key: Some(Key::Num5),
                help: "Gives fluid, without limit or at a rate",
                icon: icons::SOURCE,
                accent: BLUE,
                hand: || build("source"),
            },
            Tool {
                label: "Drain",
                key: Some(Key::Num6),
                help: "Takes fluid, without limit or at a rate",
                icon: icons::DRAIN,
                accent: BLUE,
                hand: || build("drain"),
            },
        ],
    ),
    (
        "Plant",
        &[
            Tool {
                label: "Oil refinery",
                key: None,
                help: "Splits crude oil",
                icon: icons::REFINERY,
                accent: AMBER,
                hand: || build("oil-refinery"),
            },
            Tool {
                label: "Chemical plant",
                key: None,
                help: "Cracks oil, and makes plastic, sulfur, acid and fuel",
                icon: icons::CHEMICAL_PLANT,
                accent: GREEN,
                hand: || build("chemical-plant"),
            },
            Tool {
                label: "Beacon",
                key: None,
                help: "Passes the effects of its modules to the machines within three tiles",
                icon: icons::BEACON,
                accent: BLUE,
                hand: || build("beacon"),
            },
            Tool {
                label: "Wagon",
                key: None,
                help: "Is emptied or filled by the pumps at its side, and then the next comes",
                icon: icons::WAGON,
                accent: BLUE,
                hand: || build("fluid-wagon"),
            },
            Tool {
                label: "Basin",
                key: Some(Key::Num9),
                help: "Drag to size a basin, whose inside is a side view",
                icon: icons::BASIN,
                accent: BLUE,
                hand: || build("basin"),
            },
        ],
    ),
    (
        "Wires",
        &[
            Tool {
                label: "Red wire",
                key: None,
                help: "Drag from one entity to another to join them in a circuit",
                icon: icons::WIRE,
                accent: RED,
                hand: || Hand::Wire(WireColour::Red),
            },
            Tool {
                label: "Green wire",
                key: None,
                help: "A second circuit, which does not mix with the red one",
                icon: icons::WIRE,
                accent: GREEN,
                hand: || Hand::Wire(WireColour::Green),
            },
        ],
    ),
    (
        "Combat",
        &[
            Tool {
                label: "Biters",
                key: Some(Key::Num0),
                help: "Paint biters, which walk to the nearest goal",
                icon: icons::BITER,
                accent: FLESH,
                hand: || Hand::Biters(BiterSize::Small),
            },
            Tool {
                label: "Spawner",
                key: None,
                help: "Sends biters",
                icon: icons::SPAWNER,
                accent: FLESH,
                hand: || build("spawner"),
            },
            Tool {
                label: "Turret",
                key: None,
                help: "A flamethrower that burns oil from its pipes",
                icon: icons::TURRET,
                accent: AMBER,
                hand: || build("flamethrower-turret"),
            },
            Tool {
                label: "Goal",
                key: None,
                help: "Biters walk to it, and are counted as through",
                icon: icons::GOAL,
                accent: AMBER,
                hand: || build("goal"),
            },
            Tool {
                label: "Burst",
                key: Some(Key::Num7),
                help: "Paint biter and spawner explosions",
                icon: icons::BURST,
                accent: RED,
                hand: || Hand::Explode(Explosion::Biter),
            },
            Tool {
                label: "Grenade",
                key: None,
                help: "35 damage within 6.5 tiles; breaks pipes",
                icon: icons::GRENADE,
                accent: AMBER,
                hand: || Hand::Explode(Explosion::Grenade),
            },
            Tool {
                label: "Nuke",
                key: None,
                help: "A wave of blasts out to 35 tiles; breaks pipes",
                icon: icons::NUKE,
                accent: AMBER,
                hand: || Hand::Explode(Explosion::Nuke),
            },
        ],
    ),
];
