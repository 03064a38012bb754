//! What a basin promises.
