//! A sandbox for Factorio-style fluids, as a library: load a scene, edit it, step it, read its
//! probes and save it.
//!
//! ```
//! let mut sandbox = fluidbox::Sandbox::from_json(
//!     r#"{"format": 1, "entities": [
//!         {"kind": "source", "at": [0, 0], "rate": 600},
//!         {"kind": "drain", "at": [2, 0], "label": "out"}]}"#,
//! )?;
//! sandbox.edit(r#"{"place": {"kind": "pipe", "at": [1, 0]}}"#)?;
//! sandbox.step(600);
//! assert_eq!(sandbox.probe("out").map(|probe| probe.flow.round()), Some(600.0));
//! # Ok::<(), fluidbox::Error>(())
//! ```
//!
//! Without the default features the crate has no graphics dependencies.

#![cfg_attr(
    not(feature = "gui"),
    allow(
        dead_code,
        unused_imports,
        reason = "much of the cores is read only by the window"
    )
)]

#[cfg(feature = "gui")]
mod app;
mod basin;
mod blueprint;
mod catalogue;
mod circuit;
mod cli;
mod combat;
mod cue;
mod examples;
mod explain;
mod format;
mod geometry;
mod handover;
mod keyed;
mod lab;
mod numbers;
#[cfg(feature = "gui")]
mod overlay;
mod particles;
mod phrases;
mod pipes;
#[cfg(feature = "gui")]
mod render;
#[cfg(feature = "gui")]
mod runner;
mod sandbox;
mod saved;
mod scene;
mod sim;
mod storage;
mod storyboard;
#[cfg(test)]
mod tests;
mod timeline;
mod traces;
mod tuning;
#[cfg(feature = "gui")]
mod ui;
#[cfg(feature = "gui")]
mod video;
mod world;

pub use sandbox::{Error, Ledger, Probe, Sandbox};

/// The `fluidbox` program. It is public only because the binary is a crate of its own.
#[doc(hidden)]
pub fn main() -> std::process::ExitCode {
    cli::main()
}
