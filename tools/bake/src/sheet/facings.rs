//! Spreads art that faces left over the eight facings.
//!
//! ```text
//!       back   up   back flipped            W   NW   N
//!       side    ·   side flipped            SW   ·   NE      as seen from dock 0
//!      front  down  front flipped           S   SE   E
//! ```

use std::collections::BTreeMap;

/// The name of the list in an animation that looks the same from every side.
pub(super) const ONLY: &str = "frames";
/// The names of the lists in an animation with facings.
pub(super) const NAMES: [&str; 5] = ["front", "back", "down", "side", "up"];

/// A list's name and whether it is flipped, from north round to north-west.
type Rose = [(&'static str, bool); 8];

const FOUR: Rose = [
    ("back", true),
    ("front", true),
    ("front", true),
    ("front", false),
    ("front", false),
    ("front", false),
    ("back", false),
    ("back", false),
];

const EIGHT: Rose = [
    ("back", true),
    ("side", true),
    ("front", true),
    ("down", false),
    ("front", false),
    ("side", false),
    ("back", false),
    ("up", false),
];

/// Frame numbers under [`ONLY`] or some of [`NAMES`].
pub(super) type Lists = BTreeMap<&'static str, Vec<usize>>;

/// The frames of each facing and whether they are flipped, or what is wrong with the lists.
pub(super) fn expand(lists: &Lists) -> Result<Vec<(&[usize], bool)>, String> {
    let rose: &[_] = if lists.contains_key(ONLY) {
        if lists.len() > 1 {
            return Err("give either `frames` or facings such as `front`, not both".into());
        }
        &[(ONLY, false)]
    } else if NAMES[2..].iter().any(|name| lists.contains_key(name)) {
        &EIGHT
    } else {
        &FOUR
    };
    let mut facings: Vec<(&[usize], bool)> = Vec::new();
    for &(name, flipped) in rose {
        let frames = lists.get(name).ok_or_else(|| {
            format!(
                "`{name}` is missing: four facings need `front` and `back`, and eight also \
                 `down`, `side` and `up`; one facing needs only `frames`"
            )
        })?;
        if frames.is_empty() {
            return Err(format!("`{name}` has no frames"));
        }
        let expected = facings.first().map_or(frames.len(), |first| first.0.len());
        if frames.len() != expected {
            return Err(format!(
                "`{name}` has {} frames but `{}` has {expected}; every facing needs as many",
                frames.len(),
                rose[0].0
            ));
        }
        facings.push((frames, flipped));
    }
    Ok(facings)
}
