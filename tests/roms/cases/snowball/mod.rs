//! Snowball, played in mGBA by button presses alone.

mod battles;
mod mashing;
mod player;
mod saves;
mod script;
mod view;
