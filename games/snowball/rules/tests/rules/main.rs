//! The rules, the opponent and saves, through the public API.

mod battles;
mod fields;
mod players;
mod saves;
mod turns;
