//! Factorio's blueprint strings.
