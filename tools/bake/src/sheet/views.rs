//! The views that an artist drew, their usual names, and how they cover the eight facings.
//!
//! ```text
//!      up_left    up    up_right            W   NW   N
//!         left     ·    right               SW   ·   NE      the facings, as seen from dock 0
//!    down_left   down   down_right          S   SE   E
//! ```

use std::collections::BTreeMap;

/// The name of the list in an animation that looks the same from every side.
pub(super) const ONLY: &str = "frames";

/// Each view's name, its heading on screen in degrees clockwise from right, and its other names.
/// A row of cells slopes by 27°. Compass points are those of the screen: north is up.
pub(super) const VIEWS: [(&str, i32, &[&str]); 11] = [
    ("front", 153, &[]),
    ("back", 207, &[]),
    ("side", 180, &[]),
    ("down", 90, &["d", "s", "south"]),
    (
        "down_left",
        153,
        &["dl", "sw", "southwest", "leftdown", "frontleft"],
    ),
    (
        "down_right",
        27,
        &["dr", "se", "southeast", "rightdown", "frontright"],
    ),
    ("left", 180, &["l", "w", "west"]),
    ("right", 0, &["r", "e", "east"]),
    (
        "up_left",
        207,
        &["ul", "nw", "northwest", "leftup", "backleft"],
    ),
    (
        "up_right",
        333,
        &["ur", "ne", "northeast", "rightup", "backright"],
    ),
    ("up", 270, &["u", "n", "north"]),
];

/// The headings of the engine's facings, from north round to north-west.
const FACINGS: [i32; 8] = [333, 0, 27, 90, 153, 180, 207, 270];

/// What may stand between the words of a name.
pub(super) const SEPARATORS: [char; 6] = ['_', '-', ' ', '.', '/', ':'];

/// Frame numbers under [`ONLY`] or some of the names in [`VIEWS`].
pub(super) type Lists = BTreeMap<&'static str, Vec<usize>>;

/// The view that a word such as `Left`, `NE` or `south-west` stands for.
pub(super) fn named(word: &str) -> Option<&'static str> {
    let word = word.replace(SEPARATORS, "").to_lowercase();
    let is_it = |(name, _, others): &(&str, i32, &[&str])| {
        name.replace('_', "") == word || others.contains(&&*word)
    };
    VIEWS.into_iter().find(is_it).map(|(name, ..)| name)
}

/// The frames of each facing and whether they are flipped, or what is wrong with the lists.
/// There are eight facings, or one if all would be alike.
pub(super) fn expand(lists: &Lists) -> Result<Vec<(&[usize], bool)>, String> {
    if lists.len() > 1 && lists.contains_key(ONLY) {
        return Err("give either `frames` or views such as `front`, not both".into());
    }
    let (first, expected) = lists.iter().next().ok_or("it has no frames")?;
    for (name, frames) in lists {
        if frames.is_empty() {
            return Err(format!("`{name}` has no frames"));
        } else if frames.len() != expected.len() {
            return Err(format!(
                "`{name}` has {} frames but `{first}` has {}; every facing needs as many",
                frames.len(),
                expected.len()
            ));
        }
    }
    let drawn = headings(lists)?;
    let mirrored = (drawn.iter()).map(|&(name, heading)| (name, (540 - heading) % 360, true));
    let all = (drawn.iter().map(|&(name, heading)| (name, heading, false))).chain(mirrored);
    let nearest = |facing: i32| {
        // Of two that are as near, a face is better than a back, and then art as it was drawn.
        let rank = |&(_, heading, flipped): &(&str, i32, bool)| {
            let apart = (heading - facing).rem_euclid(360);
            (apart.min(360 - apart), heading > 180, flipped)
        };
        let (name, _, flipped) = all.clone().min_by_key(rank).unwrap_or((ONLY, 0, false));
        (&lists[name][..], flipped)
    };
    let mut facings = FACINGS.map(nearest).to_vec();
    if facings.iter().all(|facing| *facing == facings[0]) {
        facings.truncate(1);
    }
    Ok(facings)
}

/// The heading of each view in `lists`.
pub(super) fn headings(lists: &Lists) -> Result<Vec<(&'static str, i32)>, String> {
    let has = |names: &[&str]| names.iter().any(|name| lists.contains_key(name));
    // Beside a view from the side, `front` and `back` are meant squarely, unless `down` or `up` is.
    let is_square =
        has(&["side", "left", "right", "down_left", "up_left"]) && !has(&["down", "up"]);
    let mut drawn: Vec<(&str, i32)> = Vec::new();
    for (name, heading, _) in VIEWS.into_iter().filter(|view| has(&[view.0])) {
        let heading = match name {
            "front" if is_square => 90,
            "back" if is_square => 270,
            "side" if has(&["left"]) => 0,
            _ => heading,
        };
        if let Some((other, _)) = drawn.iter().find(|other| other.1 == heading) {
            return Err(format!("`{other}` and `{name}` are the same view"));
        }
        drawn.push((name, heading));
    }
    Ok(drawn)
}
