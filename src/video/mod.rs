//! Offscreen takes and encoders.
