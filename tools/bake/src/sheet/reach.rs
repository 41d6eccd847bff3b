//! The hit volumes and attachment points of an animation's steps, from a sheet's TOML file.

use super::spec::{Table, in_order};
use dimetric::internal::sheet::{Hit, Point, Reach};
use serde::Deserialize;
use std::ops::{Range, RangeInclusive};
use toml::Spanned;

const ALONG_GROUND: RangeInclusive<i16> = -127..=127;
const HEIGHTS: RangeInclusive<i16> = -127..=255;
const RADII: RangeInclusive<i16> = 1..=127;

/// Where in the file, and what is wrong.
type Fault = (Range<usize>, String);
/// A fraction is read too, so that its error can name the key.
type Number = Spanned<f64>;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct HitSpec {
    forward: Option<Number>,
    right: Option<Number>,
    radius: Number,
    bottom: Option<Number>,
    top: Number,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct PointSpec {
    forward: Option<Number>,
    right: Option<Number>,
    up: Option<Number>,
}

/// A reach for each of `steps`, or none at all if both tables are empty.
pub(super) fn spread(
    hits: &Table<HitSpec>,
    points: &Table<PointSpec>,
    steps: usize,
) -> Result<Vec<Reach>, Fault> {
    if hits.is_empty() && points.is_empty() {
        return Ok(Vec::new());
    }
    let hits = by_step("hits", hits, steps, HitSpec::check)?;
    let points = by_step("points", points, steps, PointSpec::check)?;
    let reach = |(hit, point): (Option<Hit>, Option<Point>)| Reach {
        hit: hit.unwrap_or(Hit::NONE),
        point: point.unwrap_or(Point::NONE),
    };
    Ok(hits.into_iter().zip(points).map(reach).collect())
}

/// What the table called `name` gives each step. Its keys are `2`, `1-3` or `all`.
fn by_step<S, T: Copy>(
    name: &str,
    table: &Table<S>,
    steps: usize,
    check: fn(&S) -> Result<T, Fault>,
) -> Result<Vec<Option<T>>, Fault> {
    let (mut each, mut rest) = (vec![None; steps], None);
    for (key, spec) in in_order(table) {
        let (text, value) = (key.get_ref(), check(spec)?);
        if text == "all" {
            rest = Some(value);
            continue;
        }
        let (first, last) = text.split_once('-').unwrap_or((text, text));
        let named = match [first, last].map(|end| end.trim().parse::<usize>()) {
            [Ok(first), Ok(last)] if first <= last => first..=last,
            _ => {
                let cause = format!("`{text}` in `{name}` is not a step; write 2, 1-3 or all");
                return Err((key.span(), cause));
            }
        };
        for step in named {
            let cause = match each.get_mut(step).map(|slot| slot.replace(value)) {
                Some(None) => continue,
                Some(Some(_)) => format!("`{name}` names step {step} twice"),
                None => format!("`{name}` names step {step}; the last is {}", steps - 1),
            };
            return Err((key.span(), cause));
        }
    }
    Ok(each.into_iter().map(|own| own.or(rest)).collect())
}

impl HitSpec {
    fn check(&self) -> Result<Hit, Fault> {
        let hit = Hit {
            forward: whole("forward", self.forward.as_ref(), ALONG_GROUND)?,
            right: whole("right", self.right.as_ref(), ALONG_GROUND)?,
            radius: whole("radius", Some(&self.radius), RADII)?,
            bottom: whole("bottom", self.bottom.as_ref(), HEIGHTS)?,
            top: whole("top", Some(&self.top), HEIGHTS)?,
        };
        if hit.top <= hit.bottom {
            let cause = format!("`top` must be above `bottom`, which is {}", hit.bottom);
            return Err((self.top.span(), cause));
        }
        Ok(hit)
    }
}

impl PointSpec {
    fn check(&self) -> Result<Point, Fault> {
        Ok(Point {
            forward: whole("forward", self.forward.as_ref(), ALONG_GROUND)?,
            right: whole("right", self.right.as_ref(), ALONG_GROUND)?,
            up: whole("up", self.up.as_ref(), HEIGHTS)?,
        })
    }
}

/// The value of `key`, or 0 if it is left out.
fn whole(key: &str, number: Option<&Number>, limits: RangeInclusive<i16>) -> Result<i16, Fault> {
    let Some(number) = number else { return Ok(0) };
    let (value, least, most) = (*number.get_ref(), limits.start(), limits.end());
    let kind = match value.fract() == 0.0 {
        true if limits.contains(&(value as i16)) => return Ok(value as i16),
        true => "",
        false => "a whole number from ",
    };
    let cause = format!("`{key}` is {kind}{least} to {most}, not {value}");
    Err((number.span(), cause))
}
