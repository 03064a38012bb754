//! The interface does what the user asks, tested with no window and no GPU.
//!
//! There is one file for each workflow. A test works the interface as a user would, through
//! [`harness::TestWindow`], and then asserts on the scene and the files.

mod circuits;
mod compare;
mod design;
mod direct;
mod draw;
mod fields;
mod harness;
mod jobs;
mod menus;
mod paste;
mod production;
mod recover;
mod save;
mod select;
mod share;
mod tune;
mod undo;
