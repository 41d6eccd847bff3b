//! The named points and areas of a map, and their properties.

use super::format::{Place, Property, Span};
use crate::space::{Cell, Fx, WorldPos};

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

/// A named rectangle of cells.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Region<'a> {
    /// Its name in the scene.
    pub name: &'a str,
    /// Its north-west cell.
    pub first: Cell,
    /// Its south-east cell.
    pub last: Cell,
    /// What the scene says about it.
    pub properties: Properties<'a>,
}

impl<'a> Region<'a> {
    pub(super) fn read(place: &Place, blob: &'a [u8]) -> Option<Self> {
        let [x, y, width, height] = place.extent.map(|number| number as i16);
        Some(Self {
            name: place.name.text(blob)?,
            first: Cell::new(x, y),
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

    /// Whether `cell` is in the region.
    pub fn contains(&self, cell: Cell) -> bool {
        (self.first.x..=self.last.x).contains(&cell.x)
            && (self.first.y..=self.last.y).contains(&cell.y)
    }
}
