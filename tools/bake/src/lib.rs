//! Bakes maps and sprite sheets for the dimetric engine.
