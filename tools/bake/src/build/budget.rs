//! A game's maps and sheets against its cartridge: what each takes, and whose turn gives way.

use crate::BakedMap;
use crate::baked::report;
use crate::report::{CARTRIDGE, Report, Size};
use crate::turn::{Turn, TurnChoice};
use std::cmp::Reverse;
use std::fmt::Write;

/// How many maps an error names.
const LARGEST_NAMED: usize = 5;

/// The cartridge, and what of it is not for maps and sheets.
#[derive(Clone, Copy, Debug)]
pub(super) struct Budget {
    pub cartridge: usize,
    pub program: usize,
}

/// What one map takes.
pub(super) struct Price<'a> {
    pub name: &'a str,
    report: Report,
    /// What its author asked for; `None` if its turn cannot be changed.
    choice: Option<TurnChoice>,
    /// For a white model: the place among the maps of the one whose steps it keeps to.
    leader: Option<usize>,
}

impl<'a> Price<'a> {
    pub fn new(
        name: &'a str,
        map: &BakedMap,
        choice: Option<TurnChoice>,
        leader: Option<usize>,
    ) -> Self {
        Self {
            name,
            report: report(map),
            choice,
            leader,
        }
    }

    pub fn bytes(&self) -> usize {
        self.report.rom.used
    }

    pub fn turn(&self) -> Turn {
        self.report.turn()
    }

    /// What it would take with another turn, judging by the one that it has.
    fn estimate(&self, turn: Turn) -> usize {
        let (spent, tiles) = (self.report.turn_bytes, self.report.dock_tiles);
        let rest = self.bytes() - spent;
        let [wanted, present] = [turn, self.turn()].map(|it| it.estimate(tiles, rest) as u64);
        rest + (spent as u64 * wanted / present.max(1)) as usize
    }
}

impl Budget {
    /// The turns with which `maps` are likely to fit beside `sheets` bytes, or else the cheapest that
    /// they may have. The dearest map gives way first, a little at a time. No map loses its turn
    /// while another has anything else to give.
    pub fn fit(self, maps: &[Price], sheets: usize) -> Vec<Turn> {
        let mut turns = Vec::from_iter(maps.iter().map(Price::turn));
        loop {
            let sizes = Vec::from_iter(maps.iter().zip(&turns).map(|(map, &it)| map.estimate(it)));
            let lowered = |n: usize| Some((n, maps[n].choice?.lowered(turns[n])?));
            let candidates = (0..maps.len()).filter_map(lowered);
            match candidates.max_by_key(|&(n, turn)| (turn != Turn::FADE, sizes[n])) {
                Some((n, turn)) if !self.holds(sizes.iter().sum::<usize>() + sheets) => {
                    turns[n] = turn
                }
                _ => return turns,
            }
            for (n, map) in maps.iter().enumerate() {
                match map.leader.map(|leader| turns[leader]) {
                    Some(Turn::FADE) => turns[n] = Turn::FADE,
                    Some(turn) => turns[n].steps = turn.steps,
                    None => {}
                }
            }
        }
    }

    /// Whether there is room for so many bytes of maps and sheets.
    pub fn holds(self, bytes: usize) -> bool {
        bytes + self.program <= self.cartridge
    }

    /// Why `maps` and `sheets` bytes do not fit, and what would help.
    pub fn shortfall(self, maps: &[Price], sheets: usize) -> String {
        let total = maps.iter().map(Price::bytes).sum::<usize>() + sheets;
        let mut text = format!(
            "the maps and sheets take {}, and with {} for the program that is {} more than a \
             cartridge of {} holds",
            Size(total),
            Size(self.program),
            Size(total + self.program - self.cartridge),
            Size(self.cartridge)
        );
        let mut largest = Vec::from_iter(maps);
        largest.sort_by_key(|map| Reverse(map.bytes()));
        for map in largest.iter().take(LARGEST_NAMED) {
            let _ = write!(text, "\n  `{}` takes {}", map.name, Size(map.bytes()));
            if map.turn() != Turn::FADE {
                let why = if map.choice.is_some() {
                    "as it asks"
                } else {
                    "as it was baked"
                };
                let _ = write!(text, ", with {}, {why}", map.turn());
            }
        }
        let mut remedies = Vec::new();
        if self.cartridge < CARTRIDGE {
            remedies.push("raise `cartridge_mb`");
        }
        if maps.iter().any(|map| map.turn() != Turn::FADE) {
            remedies
                .push("bake from sources that leave `turn_steps` open, so that it can be lowered");
        }
        remedies.push("give maps that need not turn `only_dock`, or make maps smaller or fewer");
        format!("{text}\n  help: {}", remedies.join("; or "))
    }

    /// A line for each map and sheet, and their sum.
    pub fn table(self, maps: &[Price], sheets: &[(&str, usize)]) -> String {
        let map_row = |map: &Price| {
            let (width, height) = map.report.size;
            let turn = match map.report.only_dock {
                Some(dock) => format!("dock {} alone", dock.index()),
                None => map.turn().to_string(),
            };
            (
                format!("map {}", map.name),
                map.bytes(),
                format!("{width}×{height} cells; {turn}"),
            )
        };
        let sheet_row =
            |&(name, bytes): &(&str, usize)| (format!("sheet {name}"), bytes, String::new());
        let mut rows = Vec::from_iter(maps.iter().map(map_row).chain(sheets.iter().map(sheet_row)));
        rows.push(("kept for the program".into(), self.program, String::new()));
        let total = rows.iter().map(|row| row.1).sum();
        rows.push((
            "in all".into(),
            total,
            format!("of a cartridge of {}", Size(self.cartridge)),
        ));
        let width = rows
            .iter()
            .map(|row| row.0.chars().count())
            .max()
            .unwrap_or(0);
        let line = |(name, bytes, note): &(String, usize, String)| {
            format!("{name:width$} {:>9}  {note}", Size(*bytes))
                .trim_end()
                .to_owned()
        };
        Vec::from_iter(rows.iter().map(line)).join("\n")
    }
}
