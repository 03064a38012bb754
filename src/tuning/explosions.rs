//! Constants of the explosions.

constants! {}
