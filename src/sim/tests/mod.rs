//! What a simulation promises.
