//! A sandbox for Factorio-style fluids.

mod basin;
mod catalogue;
mod cli;
mod combat;
mod geometry;
mod keyed;
#[cfg(feature = "gui")]
mod overlay;
mod particles;
mod pipes;
#[cfg(feature = "gui")]
mod render;
mod sim;
mod storage;
mod tuning;
#[cfg(feature = "gui")]
mod video;
mod world;

/// The `fluidbox` program. It is public only because the binary is a crate of its own.
#[doc(hidden)]
pub fn main() -> std::process::ExitCode {
    cli::main()
}
