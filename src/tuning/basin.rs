//! Constants of the basin.

constants! {}
