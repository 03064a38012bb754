//! How fluids and entity kinds appear.

use serde::{Deserialize, Serialize};

/// An sRGB colour.
pub(crate) type Rgb = [u8; 3];

/// Which drawing an entity kind gets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Look {
    Pipe,
    Underground,
    Tank,
    Pump,
    Valve,
    Source,
    Drain,
    InfinityPipe,
    OffshorePump,
    Pumpjack,
    Boiler,
    Generator,
    Refinery,
    ChemicalPlant,
    /// Assemblers, and any machine with no drawing of its own.
    Machine,
    Turret,
    Spawner,
    Goal,
    Basin,
    Drill,
    Wagon,
    Beacon,
    Reactor,
    Pole,
    ConstantCombinator,
    ArithmeticCombinator,
    DeciderCombinator,
    StandIn,
}

impl Look {
    /// Whether it is there to hold fluid, so that its amount says more than its flow.
    pub fn stores(self) -> bool {
        matches!(self, Self::Tank | Self::Basin | Self::Wagon)
    }

    /// Whether turning it changes anything. An entity with no front is left facing north, so that
    /// its line in a file stays short.
    pub fn has_a_front(self) -> bool {
        !matches!(
            self,
            Self::Pipe
                | Self::Source
                | Self::Drain
                | Self::InfinityPipe
                | Self::Spawner
                | Self::Goal
                | Self::Basin
                | Self::Beacon
                | Self::Reactor
                | Self::Pole
        )
    }
}
