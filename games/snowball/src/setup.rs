//! Who plays which battle.

use crate::chapters;
use snowball_rules::{Lineup, Skill, Team};

/// How many people are playing.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Players {
    /// The demo.
    None,
    One,
    Two,
}

#[derive(Clone, Copy)]
pub struct Match {
    pub chapter: usize,
    pub players: Players,
    /// The computer's.
    pub skill: Skill,
}

impl Match {
    pub fn lineup(&self) -> &'static Lineup {
        if self.players == Players::One {
            &chapters::ALL[self.chapter].lineup
        } else {
            &Lineup::EVEN
        }
    }

    pub fn is_human(&self, team: Team) -> bool {
        self.players == Players::Two || (self.players == Players::One && team == Team::Blue)
    }
}
