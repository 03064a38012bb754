//! Free-surface fluid seen from the side.

pub(crate) mod picture;

pub(crate) use picture::Picture;
