//! Constants of the pipes.

constants! {}
