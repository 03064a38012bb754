//! What the user can ask for, and what each of those things does.
//!
//! An *action* is something with a name, which a key, a menu or a button can ask for. A *request*
//! is an action, or anything else that one part of the interface needs another to do.

pub(super) mod action;
pub(super) mod clip;
pub(super) mod edit;
pub(super) mod feed;
pub(super) mod fields;
pub(super) mod request;
pub(super) mod share;
pub(super) mod steady;
pub(super) mod tabs;
pub(super) mod time;
pub(super) mod view;
