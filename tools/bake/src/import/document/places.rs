//! Markers and regions, and the keys that say which floor of a cell something is on.

use std::collections::BTreeMap;
use std::ops::Range;

use dimetric::internal::format::RegionHeights;
use dimetric::space::Cell;
use glam::DVec2;

use crate::Result;
use crate::import::builder::{Builder, cells};
use crate::import::schema::{self, Nth};
use crate::import::terrain::cell_corner;
use crate::import::values::Value;
use crate::scene::{CELL, Marker, Property, Region, Storey};

/// Which of a cell's floors is meant.
#[derive(Clone, Copy)]
pub(in crate::import) enum Which {
    /// The ground or, where there is none, the lowest deck.
    Lowest,
    Level(usize),
    /// That of a storey of the room that is there.
    Storey(usize),
}

impl Which {
    pub fn describe(self) -> String {
        match self {
            Self::Lowest => "floor".to_owned(),
            Self::Level(0) => "ground".to_owned(),
            Self::Level(1) => "bridge".to_owned(),
            Self::Level(level) => format!("level {level}"),
            Self::Storey(storey) => format!("floor on storey {storey} of a room"),
        }
    }
}

fn properties(values: &BTreeMap<String, Value>) -> BTreeMap<String, Property> {
    let mut properties = BTreeMap::new();
    values
        .iter()
        .for_each(|(name, value)| value.flatten(name.clone(), &mut properties));
    properties
}

impl Builder<'_> {
    /// The floor that the keys `deck`, `level` and `storey` name, if any of them is given.
    pub(in crate::import) fn which(
        &self,
        deck: bool,
        level: &Option<Nth>,
        storey: &Option<Nth>,
    ) -> Result<Option<Which>> {
        let number = |key: &Nth| key.get_ref().0 as usize;
        match (deck, level, storey) {
            (_, None, None) => Ok(deck.then_some(Which::Level(1))),
            (false, Some(level), None) => Ok(Some(Which::Level(number(level)))),
            (false, None, Some(storey)) => Ok(Some(Which::Storey(number(storey)))),
            (_, Some(key), _) | (_, _, Some(key)) => Err(self
                .text
                .error(key.span(), "give only one of `deck`, `level` and `storey`")),
        }
    }

    pub(in crate::import) fn floor_of(&self, cell: [i32; 2], which: Which) -> Option<Storey> {
        let mut floors = self.scene.grid.storeys(cell).into_iter();
        match which {
            Which::Lowest => floors.next(),
            Which::Level(level) => floors.find(|it| it.level.index() == level),
            Which::Storey(storey) => {
                let heights = self.storey_heights(cell, storey)?;
                floors.find(|it| heights.contains(&it.floor.z))
            }
        }
    }

    /// The height of a floor at a point in cells, unless `z` gives one. `what` is to stand there.
    pub(in crate::import) fn height_of(
        &self,
        at: DVec2,
        z: Option<f64>,
        which: Which,
        what: &str,
        span: Range<usize>,
    ) -> Result<f64> {
        let cell @ [x, y] = (at + 0.5).floor().as_ivec2().into();
        self.on_map(cell, span.clone())?;
        let on_floor = self
            .floor_of(cell, which)
            .map(|it| it.floor.z_at((at + 0.5) * CELL - cell_corner(cell)));
        z.or(on_floor).ok_or_else(|| {
            self.text.error(
                span,
                format!("cell ({x}, {y}) has no {} for {what}", which.describe()),
            )
        })
    }

    pub(super) fn add_marker(&mut self, marker: &schema::Marker) -> Result<()> {
        let which = self.which(marker.deck, &marker.level, &marker.storey)?;
        let at = DVec2::from(marker.at.get_ref().get());
        let z = self.height_of(
            at,
            marker.z.map(|z| z.0),
            which.unwrap_or(Which::Lowest),
            "this marker",
            marker.at.span(),
        )?;
        self.scene.markers.push(Marker {
            name: marker.name.clone(),
            position: ((at + 0.5) * CELL).extend(z),
            properties: properties(&marker.properties),
        });
        Ok(())
    }

    pub(super) fn add_region(&mut self, region: &schema::Region) -> Result<()> {
        let area @ [[x, y], size] = self.area(&region.at, region.size)?;
        let mut reach = RegionHeights::ALL;
        if let Some(which) = self.which(false, &region.level, &region.storey)? {
            let Some(cell) = cells(area).find(|&cell| self.floor_of(cell, which).is_some()) else {
                let cause = format!("no cell of this region has a {}", which.describe());
                return Err(self.text.error(region.at.span(), cause));
            };
            match which {
                Which::Level(level) => reach.level = level as u16 + 1,
                Which::Storey(storey) if let Some(heights) = self.storey_heights(cell, storey) => {
                    // Feet that ease up the last step are a little low.
                    (reach.bottom, reach.top) = (heights.start as i16 - 2, heights.end as i16 - 3);
                }
                _ => {}
            }
        }
        if let Some(heights) = &region.heights {
            let [bottom, top] = heights.get_ref().get().map(|z| z as i16);
            (reach.bottom, reach.top) = (reach.bottom.max(bottom), reach.top.min(top));
            if reach.bottom > reach.top {
                let cause = "`heights` are the least and then the greatest, and must be on the region's storey";
                return Err(self.text.error(heights.span(), cause));
            }
        }
        if reach != RegionHeights::ALL {
            self.scene
                .region_heights
                .insert(self.scene.regions.len(), reach);
        }
        self.scene.regions.push(Region {
            name: region.name.clone(),
            corner: Cell::new(x as i16, y as i16),
            size: size.map(|side| side as u16),
            properties: properties(&region.properties),
        });
        Ok(())
    }
}
