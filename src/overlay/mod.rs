//! Titles, captions, meters and plots, for the window and for video alike.
