//! What the scene file promises.
