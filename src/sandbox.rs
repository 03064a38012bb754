//! The library's public face. Whatever is here keeps working in every later release, so there is
//! little of it.

use std::path::Path;

use crate::format::{self, OpenedScene};
use crate::scene::Scene;
use crate::storage;

/// A probe's flow is averaged over one second.
const FLOW_WINDOW_TICKS: usize = 60;

/// A running scene. Of a scene with several panes, it reads the first.
#[derive(Clone)]
pub struct Sandbox {
    scene: Scene,
    warnings: Vec<String>,
}

/// A refused file or edit. Its message names the cause, and nothing has changed.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

impl Error {
    fn new(cause: impl ToString) -> Self {
        Self(cause.to_string())
    }
}

/// What a labelled entity reads.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Probe {
    /// The name of its fluid, or `None` until one reaches its system.
    pub fluid: Option<String>,
    /// The units that it holds.
    pub amount: f64,
    /// Units a second over the last 60 ticks: what a drain took, and what flowed out of anything
    /// else.
    pub flow: f64,
}

/// All fluids together, in units: `initial + produced = consumed + lost + stored`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ledger {
    /// What the scene started with.
    pub initial: f64,
    /// What sources, machines and edits added.
    pub produced: f64,
    /// What drains, machines and turrets used.
    pub consumed: f64,
    /// What was flushed, spilled, or removed with an entity.
    pub lost: f64,
    /// What the scene holds now.
    pub stored: f64,
}

impl Sandbox {
    /// Opens a scene file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let opened = storage::open_scene(path.as_ref(), &[], &|_| {}).map_err(Error::new)?;
        Ok(Self::new(opened))
    }

    /// Reads the text of a scene file.
    pub fn from_json(text: &str) -> Result<Self, Error> {
        // Text that the caller read from a file may still start with a byte-order mark.
        let text = format::decode(text.into()).map_err(Error::new)?;
        let opened = format::read_scene(text, &[]).map_err(Error::new)?;
        Ok(Self::new(opened))
    }

    fn new(OpenedScene { scene, warnings }: OpenedScene) -> Self {
        Self { scene, warnings }
    }

    /// Makes an edit now. It is written as an event of the scene file without its `tick`, such as
    /// `{"remove": [3, 0]}`.
    pub fn edit(&mut self, event: &str) -> Result<(), Error> {
        let edit = format::read_edit(event, self.scene.sim().fluids()).map_err(Error::new)?;
        let mut skipped = Vec::new();
        if self.scene.apply(&edit, None, &mut skipped).is_none() {
            return Err(Error::new(&skipped[0].error));
        }
        self.warnings
            .extend(skipped.iter().map(ToString::to_string));
        Ok(())
    }

    /// Runs so many ticks, 60 to a second, on the current rayon pool.
    pub fn step(&mut self, ticks: u64) {
        let mut skipped = Vec::new();
        for _ in 0..ticks {
            self.scene.step(&mut skipped);
        }
        self.warnings
            .extend(skipped.iter().map(ToString::to_string));
    }

    /// Takes the warnings since the last call: repairs made on opening, and events skipped.
    pub fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.warnings)
    }

    /// The ticks that the scene has run.
    pub fn tick(&self) -> u64 {
        self.scene.tick()
    }

    /// A hash of the state, which is the same on any number of threads. Compare only the hashes of
    /// one release.
    pub fn hash(&self) -> u64 {
        self.scene.sim().hash()
    }

    /// Reads the entity with this label.
    pub fn probe(&self, label: &str) -> Option<Probe> {
        let sim = self.scene.sim();
        let (label, probe) = sim.probes().find(|(name, _)| name.as_ref() == label)?;
        let view = probe.view(label.clone(), sim)?;
        Some(Probe {
            fluid: view.fluid.map(|name| name.to_string()),
            amount: view.amount,
            flow: probe.flow_per_s(FLOW_WINDOW_TICKS),
        })
    }

    /// Where the fluid came from and went.
    pub fn ledger(&self) -> Ledger {
        let balance = self.scene.sim().balance();
        Ledger {
            initial: balance.initial,
            produced: balance.produced,
            consumed: balance.consumed,
            lost: balance.lost,
            stored: balance.stored,
        }
    }

    /// The text of a scene file that carries on from this exact moment.
    pub fn to_json(&self) -> String {
        format::to_text(&self.scene)
    }

    /// Writes [`Self::to_json`] to a file. If that fails, a file that was there is as it was.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        storage::save_scene(&self.scene, path.as_ref(), |_| {}).map_err(Error::new)
    }
}
