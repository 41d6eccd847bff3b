//! The named points and areas of a map, and their properties.

use super::format::{Place, Property, RegionHeights, Span};
use crate::Error;
use crate::space::{Cell, Fx, WorldPos, round};
use crate::terrain::{Level, Terrain};

/// The value of a property.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Value<'a> {
    /// A whole number.
    Integer(i32),
    /// True or false.
    Boolean(bool),
    /// Text.
    Text(&'a str),
}

/// The properties of a marker or a region.
///
/// ```
/// # let yard = dimetric_bake::bake_map("tests/fixtures/version-1.dmap", &Default::default())?.leak();
/// let start = yard.marker("start")?.properties;
/// assert_eq!(start.integer("lives")?, 3);
/// assert!(start.text("lives").is_err());
/// assert!(!start.boolean("asleep").unwrap_or(false));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy)]
pub struct Properties<'a> {
    blob: &'a [u8],
    list: Span,
}

impl<'a> Properties<'a> {
    /// The value called `name`.
    pub fn get(self, name: &str) -> Option<Value<'a>> {
        self.iter()
            .find(|(found, _)| *found == name)
            .map(|(_, value)| value)
    }

    /// The whole number called `name`.
    pub fn integer(self, name: &str) -> Result<i32, Error> {
        match self.get(name) {
            Some(Value::Integer(number)) => Ok(number),
            _ => Err(Error::not_found("whole number", name)),
        }
    }

    /// The number called `name`, which may have a fraction. Such a one is stored as its text.
    pub fn decimal(self, name: &str) -> Result<Fx, Error> {
        let number = match self.get(name) {
            Some(Value::Integer(number)) => Fx::checked_from_num(number),
            Some(Value::Text(text)) => text.parse().ok(),
            _ => None,
        };
        number.ok_or_else(|| Error::not_found("number", name))
    }

    /// The truth value called `name`.
    pub fn boolean(self, name: &str) -> Result<bool, Error> {
        match self.get(name) {
            Some(Value::Boolean(truth)) => Ok(truth),
            _ => Err(Error::not_found("truth value", name)),
        }
    }

    /// The text called `name`.
    pub fn text(self, name: &str) -> Result<&'a str, Error> {
        match self.get(name) {
            Some(Value::Text(text)) => Ok(text),
            _ => Err(Error::not_found("text", name)),
        }
    }

    /// The items of the list called `name`, in order. They are stored as `name.0`, `name.1` and
    /// so on.
    pub fn list(self, name: &str) -> impl Iterator<Item = Value<'a>> {
        let place = move |key: &str| {
            key.strip_prefix(name)?
                .strip_prefix('.')?
                .parse::<usize>()
                .ok()
        };
        (0..)
            .map_while(move |index| Some(self.iter().find(|(key, _)| place(key) == Some(index))?.1))
    }

    /// Every name and value.
    pub fn iter(self) -> impl Iterator<Item = (&'a str, Value<'a>)> {
        let list: &[Property] = self.list.get(self.blob).unwrap_or(&[]);
        list.iter().filter_map(move |property| {
            let value = match property.kind {
                Property::INTEGER => Value::Integer(property.number),
                Property::BOOLEAN => Value::Boolean(property.number != 0),
                _ => Value::Text(property.text.text(self.blob)?),
            };
            Some((property.name.text(self.blob)?, value))
        })
    }
}

impl core::fmt::Debug for Properties<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}

/// A named point. It converts into its [`WorldPos`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Marker<'a> {
    /// Its name in the scene.
    pub name: &'a str,
    /// Where it is.
    pub position: WorldPos,
    /// What the scene says about it.
    pub properties: Properties<'a>,
}

impl<'a> Marker<'a> {
    pub(super) fn read(place: &Place, blob: &'a [u8]) -> Option<Self> {
        let [x, y, z, _] = place.extent.map(Fx::from_bits);
        Some(Self {
            name: place.name.text(blob)?,
            position: WorldPos { x, y, z },
            properties: Properties {
                blob,
                list: place.properties,
            },
        })
    }
}

impl From<Marker<'_>> for WorldPos {
    fn from(marker: Marker<'_>) -> Self {
        marker.position
    }
}

/// A named rectangle of cells, perhaps on one level or between two heights.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Region<'a> {
    /// Its name in the scene.
    pub name: &'a str,
    /// Its north-west cell.
    pub first: Cell,
    /// Its south-east cell.
    pub last: Cell,
    /// The least height of a foot that is in it, in pixels.
    pub bottom: i16,
    /// The greatest.
    pub top: i16,
    /// The only level that it is on, if the scene gives one.
    pub level: Option<Level>,
    /// What the scene says about it.
    pub properties: Properties<'a>,
}

impl<'a> Region<'a> {
    pub(super) fn read(place: &Place, heights: &RegionHeights, blob: &'a [u8]) -> Option<Self> {
        let [x, y, width, height] = place.extent.map(|number| number as i16);
        Some(Self {
            name: place.name.text(blob)?,
            first: Cell::new(x, y),
            bottom: heights.bottom,
            top: heights.top,
            level: heights
                .level
                .checked_sub(1)
                .map(|it| Level::of_bits(it.into())),
            last: Cell::new(
                x.checked_add(width)?.checked_sub(1)?,
                y.checked_add(height)?.checked_sub(1)?,
            ),
            properties: Properties {
                blob,
                list: place.properties,
            },
        })
    }

    /// Whether a foot at `position` is in the region: on its cells, its heights and its level.
    pub fn holds(&self, position: WorldPos, terrain: &Terrain<'_>) -> bool {
        self.contains(position.cell())
            && (i32::from(self.bottom)..=i32::from(self.top)).contains(&round(position.z))
            && self
                .level
                .is_none_or(|level| level == terrain.level_at(position))
    }

    /// Whether `cell` is in the region, at any height.
    pub fn contains(&self, cell: Cell) -> bool {
        (self.first.x..=self.last.x).contains(&cell.x)
            && (self.first.y..=self.last.y).contains(&cell.y)
    }
}
