//! The panels of a battle.
//!
//! ```text
//! [ order, or target ][ note  ]
//!                      [ menu ]      The 112 rows between the plates are the play's.
//! [ unit             ][ hints ]
//! ```

use super::cast::wears_earmuffs;
use crate::assets::{NAMES, art};
use crate::ui::{
    self, BOTTOM_PLATES, Ink, PLATE_HEIGHT, PLATE_WIDTH, Panel, Picture, Slot, THEME, Text, Ui, ink,
};
use alloc::format;
use alloc::string::String;
use snowball_rules::{Battle, Flank, Forecast, ItemKind, Kind, Landing, Obstruction, Team, UnitId};

/// Turns in the strip, this one included.
const TURNS_SHOWN: usize = 6;

pub const fn name_of(id: UnitId) -> &'static str {
    NAMES[id.index()]
}

pub const fn window_of(team: Team) -> &'static Picture {
    match team {
        Team::Blue => &art::WINDOW_BLUE,
        Team::Red => &art::WINDOW_RED,
    }
}

pub const fn face_of(battle: &Battle, id: UnitId) -> &'static Picture {
    match (battle.unit(id).kind, id.team()) {
        (Kind::Kid, Team::Blue) if wears_earmuffs(id) => &art::MUFFS_BLUE,
        (Kind::Kid, Team::Red) if wears_earmuffs(id) => &art::MUFFS_RED,
        (Kind::Kid, Team::Blue) => &art::KID_BLUE,
        (Kind::Kid, Team::Red) => &art::KID_RED,
        (Kind::Scout, Team::Blue) => &art::SCOUT_BLUE,
        (Kind::Scout, Team::Red) => &art::SCOUT_RED,
        (Kind::Bruiser, Team::Blue) => &art::BRUISER_BLUE,
        (Kind::Bruiser, Team::Red) => &art::BRUISER_RED,
    }
}

/// An item's name and what it does, on two lines.
pub const fn about(item: ItemKind) -> &'static str {
    match item {
        ItemKind::Snowballs => "*Snowballs*\nFill your pockets.",
        ItemKind::Apple => "*Apple*\nGives back ♥.",
        ItemKind::Mitten => "*Mitten*\nHit harder.",
        ItemKind::Lantern => "*Lantern*\nThrow a cell farther.",
    }
}

/// How much of a bar `length` long is warmth. Any warmth at all shows.
fn bar(warmth: u8, kind: Kind, length: u32) -> i32 {
    (u32::from(warmth) * length).div_ceil(kind.stats().warmth.into()) as i32
}

/// The active unit's face, and those whose turns come next.
pub fn order(ui: &mut Ui, battle: &Battle) {
    let mut panel = THEME.clear(TURNS_SHOWN as i32 * 18 + 5, 22);
    let turns = core::iter::once(battle.active()).chain(battle.coming_order());
    for (place, id) in (0..TURNS_SHOWN as i32).zip(turns) {
        let (x, unit) = (place * 18 + if place > 0 { 3 } else { 0 }, battle.unit(id));
        let plate = match id.team() {
            _ if place == 0 => Ink::EMPHASIS,
            Team::Blue => ink::SKY,
            Team::Red => ink::CORAL,
        };
        panel
            .fill(x, 0, 19, 22, Ink::FILL)
            .fill(x + 1, 1, 17, 17, plate)
            .picture(x + 1, 2, face_of(battle, id));
        panel.fill(x + 1, 19, bar(unit.warmth, unit.kind, 17), 2, Ink::EMPHASIS);
    }
    ui.put(Slot::Order, 2, 1, panel);
}

/// A unit's panel. The last `at_stake` of its warmth is marked on the bar.
fn unit_panel(battle: &Battle, id: UnitId, warmth: u8, at_stake: u8) -> Panel {
    const LEFT: i32 = 23;
    const RIGHT: i32 = PLATE_WIDTH - 3;
    const BAR: u32 = 48;
    let unit = battle.unit(id);
    let (stats, name) = (unit.kind.stats(), name_of(id));
    let plate = match id.team() {
        Team::Blue => &art::PLATE_BLUE,
        Team::Red => &art::PLATE_RED,
    };
    let pockets: String = (0..stats.pockets)
        .map(|ball| if ball < unit.snowballs { '●' } else { '○' })
        .collect();
    let mut panel = THEME.framed(plate, PLATE_WIDTH, PLATE_HEIGHT);
    panel
        .fill(2, 3, 18, 18, Ink::PALE)
        .picture(3, 5, face_of(battle, id))
        .text(LEFT, 4, Ink::TEXT, name)
        .text(LEFT + THEME.width(name) + 4, 4, Ink::PALE, stats.name)
        .text_before(RIGHT, 4, Ink::TEXT, pockets)
        .fill(LEFT, 15, BAR as i32 + 2, 6, Ink::FILL);
    if at_stake > 0 {
        panel.fill(LEFT + 1, 16, bar(warmth, unit.kind, BAR), 4, Ink::TEXT);
    }
    let safe = bar(warmth.saturating_sub(at_stake), unit.kind, BAR);
    panel.fill(LEFT + 1, 16, safe, 4, Ink::EMPHASIS).text(
        LEFT + BAR as i32 + 5,
        14,
        Ink::TEXT,
        format!("♥{warmth}"),
    );
    for (x, held, picture) in [
        (RIGHT - 18, unit.mitten, &art::MITTEN),
        (RIGHT - 9, unit.lantern, &art::LANTERN),
    ] {
        if held {
            panel.fill(x, 13, 9, 9, Ink::PALE).picture(x, 13, picture);
        }
    }
    panel
}

pub fn active(ui: &mut Ui, battle: &Battle) {
    let id = battle.active();
    let panel = unit_panel(battle, id, battle.unit(id).warmth, 0);
    ui.put(Slot::Unit, 0, BOTTOM_PLATES, panel);
}

/// It covers the order of turns.
pub fn target(ui: &mut Ui, battle: &Battle, id: UnitId, warmth: u8, at_stake: u8) {
    ui.put(Slot::Target, 0, 0, unit_panel(battle, id, warmth, at_stake));
}

/// Two short lines.
pub fn note(ui: &mut Ui, text: impl Into<Text>) {
    ui.put(Slot::Note, PLATE_WIDTH, 0, ui::plate(text));
}

/// A few words in the note's place, which hide less of the map.
pub fn tag(ui: &mut Ui, text: impl Into<Text>) {
    let panel = THEME.label(Ink::TEXT, text);
    ui.put(Slot::Note, 238 - panel.width, 2, panel);
}

/// The chance and the harm of an attack, and whoever would suffer most.
pub fn forecast(ui: &mut Ui, battle: &Battle, forecast: &Forecast) {
    let Some(blow) = forecast.blows.iter().max_by_key(|blow| blow.damage) else {
        ui.hide(&[Slot::Target]);
        return note(
            ui,
            if forecast.obstruction.is_some() {
                "*Blocked!*\nScenery is in the way."
            } else {
                "Nobody would be hit."
            },
        );
    };
    let team = battle.active().team();
    let damage = blow.damage + forecast.push.map_or(0, |push| push.damage);
    let remark: Text = match (forecast.obstruction, forecast.push) {
        (Some(Obstruction::Body(id)), _) => format!("*{} is in the way!*", name_of(id)).into(),
        _ if forecast.blows.iter().any(|blow| blow.unit.team() == team) => {
            "*Hits a friend!*".into()
        }
        _ if forecast.blows.len() > 1 => format!("Hits {} rivals", forecast.blows.len()).into(),
        (_, Some(push)) => match push.landing {
            Landing::Splash(_) => "Into the water!",
            Landing::Slide(_) if push.damage > 0 => "Off the ledge!",
            Landing::Slide(_) => "Knocks back a cell",
            Landing::Bump => "Knocks into something",
        }
        .into(),
        _ => match (blow.flank, blow.cover) {
            (Flank::Front, false) => "From the front",
            (Flank::Side, false) => "From the side",
            (Flank::Back, false) => "From behind",
            (Flank::Front, true) => "Front, in cover",
            (Flank::Side, true) => "Side, in cover",
            (Flank::Back, true) => "Behind, in cover",
        }
        .into(),
    };
    note(
        ui,
        format!("*{}%* to hit   ♥ *-{damage}*\n{remark}", blow.chance),
    );
    target(ui, battle, blow.unit, battle.unit(blow.unit).warmth, damage);
}
