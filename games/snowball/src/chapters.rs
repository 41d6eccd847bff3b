//! The battles: where they are, who is in them, and what is said.

use crate::assets::{self, music};
use crate::dialogue::Line;
use dimetric::Map;
use dimetric_kit::Sound;
use snowball_rules::{ItemKind, Kind, Lineup, MAPS};

pub struct Chapter {
    pub name: &'static str,
    /// Two lines for the list of battles.
    pub summary: &'static str,
    pub map: &'static Map<'static>,
    pub has_rooms: bool,
    pub music: &'static Sound,
    /// For one player. Two get even teams.
    pub lineup: Lineup,
    pub opening: &'static [Line],
    /// After a win.
    pub closing: &'static [Line],
}

pub const fn pip(words: &'static str) -> Line {
    Line { speaker: 0, words }
}

pub const fn wren(words: &'static str) -> Line {
    Line { speaker: 1, words }
}

pub const fn otto(words: &'static str) -> Line {
    Line { speaker: 2, words }
}

const fn rufus(words: &'static str) -> Line {
    Line { speaker: 4, words }
}

const fn tansy(words: &'static str) -> Line {
    Line { speaker: 5, words }
}

pub static ALL: [Chapter; MAPS] = [
    Chapter {
        name: "Schoolyard",
        summary: "Lessons are over, and the Reds\nhave taken the yard.",
        map: &assets::SCHOOLYARD,
        has_rooms: false,
        music: &music::SCHOOLYARD,
        lineup: Lineup::EVEN,
        opening: &[
            rufus("First snow of the year, and it's all\nours. This yard is Red ground now!"),
            pip("Four of you, four of us.\nLast team standing keeps it!"),
        ],
        closing: &[rufus(
            "The sun was in my eyes! Meet us at\nthe millpond, if you dare.",
        )],
    },
    Chapter {
        name: "Millpond",
        summary: "One bridge, no snow on it,\nand very cold water.",
        map: &assets::MILLPOND,
        has_rooms: false,
        music: &music::MILLPOND,
        lineup: Lineup {
            items: [
                ItemKind::Apple,
                ItemKind::Lantern,
                ItemKind::Mitten,
                ItemKind::Snowballs,
            ],
            ..Lineup::EVEN
        },
        opening: &[
            tansy("Nobody crosses our bridge.\nNot with dry socks, anyway."),
            otto("Let them stand by the water. One\n*Boulder* and they're swimming."),
            wren("There's no snow to scoop on the\nbridge. Fill your pockets first!"),
        ],
        closing: &[tansy(
            "My boots are full of pond. Back to\nthe fort, everyone! Up the hill!",
        )],
    },
    Chapter {
        name: "Hilltop",
        summary: "The Reds' own hill. Whoever is\nhigher throws farther.",
        map: &assets::HILLTOP,
        has_rooms: false,
        music: &music::HILLTOP,
        lineup: Lineup {
            red: [Kind::Kid, Kind::Scout, Kind::Bruiser, Kind::Bruiser],
            ..Lineup::EVEN
        },
        opening: &[
            rufus("This hill has never been taken.\nAnd Nico has put on his big coat."),
            pip("Keep behind cover on the way up.\nI'll *Lob* over their walls."),
        ],
        closing: &[
            rufus("All right, all right! The hill is yours.\nAnd the pond. And the yard."),
            pip("There's enough snow for eight.\nCocoa at my house?"),
            rufus("...With marshmallows?\nThen it's a truce. Until tomorrow."),
        ],
    },
    Chapter {
        name: "Ice house",
        summary: "The truce is over, and the only\nway past is through.",
        map: &assets::ICEHOUSE,
        has_rooms: true,
        music: &music::MILLPOND,
        lineup: Lineup::EVEN,
        opening: &[
            rufus("It's tomorrow! And the ice house\nhas a door at our end, too."),
            pip("The roof's too low for a *Lob*.\nDuck behind the ice instead."),
        ],
        closing: &[tansy(
            "It's colder in there than out here!\nTo the canal, Reds!",
        )],
    },
    Chapter {
        name: "Canal lock",
        summary: "Two drawbridges, and only one\nis ever down.",
        map: &assets::LOCK,
        has_rooms: false,
        music: &music::SCHOOLYARD,
        lineup: Lineup {
            items: [
                ItemKind::Lantern,
                ItemKind::Lantern,
                ItemKind::Apple,
                ItemKind::Apple,
            ],
            ..Lineup::EVEN
        },
        opening: &[
            tansy(
                "My uncle works these bridges. Every\n*eight turns*, one goes up and the\nother comes down.",
            ),
            otto("Not while I'm *standing on it*,\nit doesn't."),
        ],
        closing: &[rufus(
            "One more! The old keep, at sundown.\nWinner takes the winter.",
        )],
    },
    Chapter {
        name: "Old keep",
        summary: "Three storeys, no roof, and\na fight on every floor.",
        map: &assets::KEEP,
        has_rooms: true,
        music: &music::HILLTOP,
        lineup: Lineup::EVEN,
        opening: &[
            rufus("There's a Red on every floor.\nNowhere left to run!"),
            wren(
                "Win your floor, then take the *stairs*\nand help. *SELECT* moves the\ncursor to another storey.",
            ),
        ],
        closing: &[
            rufus("I can't feel my ears. You win.\nThe whole winter is yours."),
            pip("Keep half. It's no fun\nwith nobody to throw at."),
        ],
    },
];
