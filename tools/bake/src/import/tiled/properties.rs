//! Custom properties: those that say what is in a walker's way, and all of an object's for the game.

use std::collections::BTreeMap;

use super::tree::Element;
use crate::scene::Property;

/// The names that other engines' maps use, each with the value that means "in the way".
const BORROWED: [(&str, bool); 11] = [
    ("walkable", false),
    ("passable", false),
    ("collides", true),
    ("collide", true),
    ("collidable", true),
    ("collision", true),
    ("ge_collide", true),
    ("solid", true),
    ("blocking", true),
    ("impassable", true),
    ("obstacle", true),
];

/// What a property says about walking on or through something.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Blocking {
    pub blocked: bool,
    /// Whether it has another engine's name for that, and so may mean no more than "not air".
    pub borrowed: bool,
}

impl Blocking {
    /// As the property `blocked` says it.
    pub fn own(blocked: bool) -> Self {
        Self {
            blocked,
            borrowed: false,
        }
    }
}

pub(super) fn blocking(element: &Element) -> Option<Blocking> {
    let says = |&(name, blocks): &(&str, bool)| match &*element
        .property(name)?
        .value()
        .trim()
        .to_lowercase()
    {
        "true" | "1" | "yes" => Some(blocks),
        "false" | "0" | "no" => Some(!blocks),
        _ => None,
    };
    let borrowed = BORROWED
        .iter()
        .filter_map(says)
        .max()
        .map(|blocked| Blocking {
            blocked,
            borrowed: true,
        });
    element.flag("blocked").map(Blocking::own).or(borrowed)
}

/// Adds an element's properties to `all`, where that has none of the name yet. The members of a
/// class and the items of a list get names such as `loot.gold` and `route.0`.
pub(super) fn inherit(all: &mut BTreeMap<String, Property>, element: &Element) {
    for property in element.properties() {
        let name = property.name();
        // A list replaces the one that it inherits, where a class only changes some members.
        if property.get("type") != Some("list") || !has_items(all, name) {
            flatten(all, name.to_owned(), property);
        }
    }
}

fn has_items(all: &BTreeMap<String, Property>, list: &str) -> bool {
    let prefix = format!("{list}.");
    all.range(prefix.clone()..)
        .next()
        .is_some_and(|it| it.0.starts_with(&prefix))
}

fn flatten(all: &mut BTreeMap<String, Property>, name: String, property: &Element) {
    let text = property.value();
    let value = match (property.get("type"), text.parse()) {
        (Some("class"), _) => {
            for member in property.properties() {
                flatten(all, format!("{name}.{}", member.name()), member);
            }
            return;
        }
        (Some("list"), _) => {
            for (index, item) in property.all("item").enumerate() {
                flatten(all, format!("{name}.{index}"), item);
            }
            return;
        }
        (Some("bool"), _) => Property::Bool(text == "true"),
        (Some("int" | "object" | "float"), Ok(number)) => Property::Int(number),
        // Tiled writes a very small or very large float with an exponent, which a game cannot read.
        (Some("float"), _) if text.contains(['e', 'E']) => Property::Text(
            text.parse::<f64>()
                .map_or(text.to_owned(), |it| it.to_string()),
        ),
        _ => Property::Text(text.to_owned()),
    };
    all.entry(name).or_insert(value);
}
