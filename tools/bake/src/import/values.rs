//! The kinds of value in a scene file that check themselves as they are read, so that the parser
//! can say where a bad one is.

use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;

use glam::DVec2;
use serde::Deserialize;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer, StrDeserializer};
use serde::de::{self, Deserializer, MapAccess, SeqAccess, Visitor};

use crate::scene::{Color, Property, Side};

/// A whole number from `MIN` to `MAX`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Whole<const MIN: i32, const MAX: i32>(pub i32);

impl<'de, const MIN: i32, const MAX: i32> Deserialize<'de> for Whole<MIN, MAX> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let value = Number::any(from)?;
        if value.fract() != 0.0 || !(f64::from(MIN)..=f64::from(MAX)).contains(&value) {
            let cause = format!("expected a whole number from {MIN} to {MAX}, not {value}");
            return Err(de::Error::custom(cause));
        }
        Ok(Self(value as i32))
    }
}

/// Any number from `MIN` to `MAX`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Real<const MIN: i32, const MAX: i32>(pub f64);

impl<'de, const MIN: i32, const MAX: i32> Deserialize<'de> for Real<MIN, MAX> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let value = Number::any(from)?;
        if !(f64::from(MIN)..=f64::from(MAX)).contains(&value) {
            let cause = format!("expected a number from {MIN} to {MAX}, not {value}");
            return Err(de::Error::custom(cause));
        }
        Ok(Self(value))
    }
}

struct Number;

impl Number {
    fn any<'de, D: Deserializer<'de>>(from: D) -> Result<f64, D::Error> {
        from.deserialize_any(Self)
    }
}

impl Visitor<'_> for Number {
    type Value = f64;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a number")
    }

    fn visit_i64<E>(self, value: i64) -> Result<f64, E> {
        Ok(value as f64)
    }

    fn visit_f64<E>(self, value: f64) -> Result<f64, E> {
        Ok(value)
    }
}

/// A list of exactly `N` values. A plain array would ignore any more.
#[derive(Clone, Copy, Debug)]
pub(super) struct List<T, const N: usize>(pub [T; N]);

impl<'de, T: Deserialize<'de>, const N: usize> Deserialize<'de> for List<T, N> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let values = Vec::<T>::deserialize(from)?;
        let cause = format!("expected {N} values here, not {}", values.len());
        let values = values.try_into().map_err(|_| de::Error::custom(cause))?;
        Ok(Self(values))
    }
}

impl<const MIN: i32, const MAX: i32, const N: usize> List<Whole<MIN, MAX>, N> {
    pub fn get(self) -> [i32; N] {
        self.0.map(|value| value.0)
    }
}

impl<const MIN: i32, const MAX: i32, const N: usize> List<Real<MIN, MAX>, N> {
    pub fn get(self) -> [f64; N] {
        self.0.map(|value| value.0)
    }
}

/// A place on the ground in cells, which may be a little off the map.
pub(super) type Point = List<Real<-16, 144>, 2>;
/// A cell, or a corner of the grid.
pub(super) type Corner = List<Whole<0, 128>, 2>;
/// Whole cells along x and y.
pub(super) type Extent = List<Whole<1, 128>, 2>;
/// x, y, width and height in an image.
pub(super) type Rect = List<Whole<0, 8192>, 4>;
/// A height or a thickness.
pub(super) type Pixels = Real<0, 1023>;

/// `[x, y]` or `[[x, y], ...]`.
#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "expected a cell of the map, such as [3, 4], or a list of them"
)]
pub(super) enum Points {
    One(Point),
    Many(Vec<Point>),
}

impl Points {
    pub fn get(&self) -> Vec<DVec2> {
        match self {
            Self::One(point) => vec![point.get().into()],
            Self::Many(points) => points.iter().map(|point| point.get().into()).collect(),
        }
    }
}

/// `"north"`, `"east"`, `"south"` or `"west"`.
#[derive(Clone, Copy, Deserialize)]
#[serde(transparent)]
pub(super) struct Compass(#[serde(with = "SideName")] pub Side);

#[derive(Deserialize)]
#[serde(remote = "Side", rename_all = "lowercase")]
enum SideName {
    North,
    East,
    South,
    West,
}

/// `"#rrggbb"`.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Hex(pub Color);

impl TryFrom<String> for Hex {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let color = Color::from_hex(&text).map(Self);
        color.ok_or_else(|| format!("`{text}` is not a colour such as \"#40a0ff\""))
    }
}

/// A table, or only its `side`.
pub(super) struct Short<T>(pub T);

impl<'de, T: Deserialize<'de> + From<Compass>> Deserialize<'de> for Short<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(ShortVisitor(PhantomData)).map(Self)
    }
}

struct ShortVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de> + From<Compass>> Visitor<'de> for ShortVisitor<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(r#"a side such as "south", or { side = "south", at = 2 }"#)
    }

    fn visit_str<E: de::Error>(self, side: &str) -> Result<T, E> {
        Compass::deserialize(StrDeserializer::new(side)).map(T::from)
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<T, A::Error> {
        T::deserialize(MapAccessDeserializer::new(map))
    }
}

/// A property's value.
#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "a property is a string, a whole number of 32 bits, a number with a fraction, a boolean, or a list or a table of those"
)]
pub(super) enum Value {
    Bool(bool),
    Int(i32),
    Decimal(Real<-8_388_607, 8_388_607>),
    Text(String),
    List(Vec<Value>),
    Table(BTreeMap<String, Value>),
}

impl Value {
    /// Adds it to `properties`. The parts of a list or a table go under `name.0` or `name.key`.
    pub fn flatten(&self, name: String, properties: &mut BTreeMap<String, Property>) {
        let property = match self {
            Self::Bool(value) => Property::Bool(*value),
            Self::Int(value) => Property::Int(*value),
            Self::Decimal(value) => Property::Text(value.0.to_string()),
            Self::Text(value) => Property::Text(value.clone()),
            Self::List(items) => {
                return (0..)
                    .zip(items)
                    .for_each(|(key, it)| it.flatten(format!("{name}.{key}"), properties));
            }
            Self::Table(items) => {
                return items
                    .iter()
                    .for_each(|(key, it)| it.flatten(format!("{name}.{key}"), properties));
            }
        };
        properties.insert(name, property);
    }
}

/// Part of an image, or a colour where `image` starts with `#`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Cutting {
    pub image: String,
    pub rect: Option<Rect>,
    pub frames: Option<Whole<1, 8>>,
}

/// One texture, or a list of at least one.
pub(super) struct Textures(pub Vec<Cutting>);

impl<'de> Deserialize<'de> for Textures {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(TexturesVisitor).map(Self)
    }
}

struct TexturesVisitor;

impl<'de> Visitor<'de> for TexturesVisitor {
    type Value = Vec<Cutting>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("the name of a PNG, a colour, or { image, rect, frames }")
    }

    fn visit_str<E>(self, name: &str) -> Result<Self::Value, E> {
        Ok(vec![Cutting {
            image: name.to_owned(),
            rect: None,
            frames: None,
        }])
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Self::Value, A::Error> {
        Ok(vec![Cutting::deserialize(MapAccessDeserializer::new(map))?])
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Self::Value, A::Error> {
        let lists = Vec::<Textures>::deserialize(SeqAccessDeserializer::new(list))?;
        if lists.is_empty() {
            return Err(de::Error::custom("this list needs at least one texture"));
        }
        Ok(lists.into_iter().flat_map(|list| list.0).collect())
    }
}
