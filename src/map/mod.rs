//! Baked maps, read in place.

mod error;
pub(crate) mod format;
#[cfg(gba)]
pub(crate) mod grid;
mod heights;
pub(crate) mod mask;
mod packing;
mod painter;
mod places;
mod shown;
mod split;
pub(crate) mod state;
mod storeys;
mod tiles;
pub(crate) mod view;

pub use error::MapError;
pub(crate) use mask::DiamondSide;
pub(crate) use painter::Painter;
pub use places::{Marker, Properties, Region, Value};
pub(crate) use shown::ShownMap;
pub(crate) use state::{Changes, MapState};
pub(crate) use tiles::{TileWriter, VideoTiles};
pub(crate) use view::View;

use crate::Error;
use crate::space::{Cell, Dock};
use crate::terrain::{StackEntry, TerrainSource};
use bytemuck::Pod;
use format::{
    Cutaway, Header, MAX_SWITCHES, Packing, Place, RegionHeights, Span, Storeys, Strip, Switch,
    ViewHeader,
};
use view::Shared;

/// Where the last part of the header starts.
const STOREYS: usize = size_of::<Header>() + size_of::<Packing>();

/// A baked map: pictures, heights, markers and regions. It is only a reference to the bytes.
///
/// ```
/// use dimetric::map::Value;
/// use dimetric::space::Cell;
///
/// # let yard = dimetric_bake::bake_map("tests/fixtures/version-1.dmap", &Default::default())?.leak();
/// // In a game: static YARD: Map = dimetric::include_map!("yard");
/// let start = yard.marker("start")?;
/// assert_eq!(start.position.cell(), Cell::new(0, 0));
/// assert_eq!(start.properties.get("lives"), Some(Value::Integer(3)));
/// assert!(yard.region("pond")?.contains(Cell::new(1, 2)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy)]
pub struct Map<'a> {
    pub(crate) blob: &'a [u8],
}

/// A map that `build.rs` baked, by its name: `static YARD: Map = include_map!("yard");`
#[macro_export]
macro_rules! include_map {
    ($name:literal) => {{
        static BYTES: &$crate::internal::Aligned<[u8]> = &$crate::internal::Aligned(
            *include_bytes!(concat!(env!("OUT_DIR"), "/", $name, ".dmap")),
        );
        $crate::internal::included_map(&BYTES.0)
    }};
}

impl<'a> Map<'a> {
    /// Opens the map at the start of `bytes`, which must be aligned to 4. More may follow it.
    ///
    /// This checks the map's structure, not each pixel. Damage that gets past it can spoil the
    /// picture, but no call will panic or read out of bounds.
    pub fn from_bytes(bytes: &'a [u8]) -> Result<Self, MapError> {
        let length = Self { blob: bytes }.check()?.length as usize;
        Ok(Self {
            blob: &bytes[..length],
        })
    }

    /// The map's bytes.
    pub const fn as_bytes(&self) -> &'a [u8] {
        self.blob
    }

    /// The name that it was baked with.
    pub fn name(&self) -> &'a str {
        self.header().name.text(self.blob).unwrap_or("")
    }

    /// Cells along x and along y.
    pub fn size(&self) -> (u16, u16) {
        (self.header().width, self.header().height)
    }

    /// The only dock that the map can be seen from, if it was baked for a fixed camera.
    pub fn only_dock(&self) -> Option<Dock> {
        Some(Dock::new(self.packing()?.only_dock.checked_sub(1)?))
    }

    /// The first marker called `name`.
    pub fn marker(&self, name: &str) -> Result<Marker<'a>, Error> {
        self.markers()
            .find(|marker| marker.name == name)
            .ok_or_else(|| Error::not_found("marker", name))
    }

    /// Every marker, in the scene's order.
    pub fn markers(&self) -> impl Iterator<Item = Marker<'a>> + use<'a> {
        let blob = self.blob;
        self.array::<Place>(self.header().markers)
            .iter()
            .filter_map(move |place| Marker::read(place, blob))
    }

    /// The first region called `name`.
    pub fn region(&self, name: &str) -> Result<Region<'a>, Error> {
        self.regions()
            .find(|region| region.name == name)
            .ok_or_else(|| Error::not_found("region", name))
    }

    /// Every region, in the scene's order.
    pub fn regions(&self) -> impl Iterator<Item = Region<'a>> + use<'a> {
        let blob = self.blob;
        self.region_places()
            .filter_map(move |(place, heights)| Region::read(place, heights, blob))
    }

    /// The regions that hold a cell, at whatever height. Only those are read whole.
    pub(crate) fn regions_over(&self, cell: Cell) -> impl Iterator<Item = Region<'a>> + use<'a> {
        let blob = self.blob;
        let is_over = move |(place, _): &(&Place, _)| {
            let [x, y, width, height] = place.extent;
            (i32::from(cell.x).wrapping_sub(x) as u32) < width as u32
                && (i32::from(cell.y).wrapping_sub(y) as u32) < height as u32
        };
        self.region_places()
            .filter(is_over)
            .filter_map(move |(place, heights)| Region::read(place, heights, blob))
    }

    /// Every region as it is stored.
    fn region_places(&self) -> impl Iterator<Item = (&'a Place, &'a RegionHeights)> + use<'a> {
        let heights = self.array(self.storeys().region_heights).iter();
        let places = self.array(self.header().regions).iter();
        places.zip(heights.chain(core::iter::repeat(&RegionHeights::ALL)))
    }

    /// The bit of a cell's tags that is called `name`.
    pub fn tag(&self, name: &str) -> Result<u16, Error> {
        let names = self.array::<Span>(self.header().tags);
        let bit = names
            .iter()
            .take(16)
            .position(|tag| tag.text(self.blob) == Some(name));
        bit.map(|bit| 1 << bit)
            .ok_or_else(|| Error::not_found("tag", name))
    }

    /// The map's heights, to unpack in a [`Terrain`](crate::terrain::Terrain) without a stage.
    pub fn terrain(&self) -> Result<TerrainSource<'a>, MapError> {
        let header = self.check()?;
        let damaged = MapError::Damaged {
            part: "cell details",
            offset: core::mem::offset_of!(Header, details),
        };
        Ok(TerrainSource {
            width: header.width,
            height: header.height,
            step_height: header.step_height,
            heights: self.array(header.heights),
            details: header.details.get(self.blob).ok_or(damaged)?,
            stacks: self.array(self.storeys().stacks),
        })
    }

    /// View `index` of the `4 × turn_steps`.
    pub(crate) fn view(&self, index: usize) -> Option<View<'a>> {
        self.cut_away_view(index, None)
    }

    /// The same as it looks from inside one of the map's cutaways.
    pub(crate) fn cut_away_view(&self, index: usize, cutaway: Option<usize>) -> Option<View<'a>> {
        let shared = self
            .packing()
            .and_then(|it| Shared::open(it, self.storeys(), self.blob));
        let strip = cutaway.and_then(|it| {
            self.array::<Strip>(self.cutaways().get(it)?.strips)
                .get(index)
        });
        View::open(
            self.array::<ViewHeader>(self.header().views).get(index)?,
            shared.as_ref(),
            strip.copied().unwrap_or_default(),
            self.blob,
        )
    }

    pub(crate) fn cutaways(&self) -> &'a [Cutaway] {
        self.array(self.storeys().cutaways)
    }

    /// Every switch in its first state.
    pub(crate) fn first_state(&self) -> MapState {
        let switches = self.array::<Switch>(self.header().switches).iter();
        MapState::new(
            switches.map(|switch| switch.states.count),
            self.header().phases,
        )
    }

    /// The header; all zeros if there is none.
    pub(crate) fn header(&self) -> &'a Header {
        static EMPTY: Header = bytemuck::zeroed();
        self.array(Span {
            offset: 0,
            count: 1,
        })
        .first()
        .unwrap_or(&EMPTY)
    }

    /// The rest of the header; version 1 has none.
    pub(crate) fn packing(&self) -> Option<&'a Packing> {
        let span = Span {
            offset: size_of::<Header>() as u32,
            count: (self.header().version > 1).into(),
        };
        self.array(span).first()
    }

    /// The last part of the header; all zeros before version 3.
    pub(crate) fn storeys(&self) -> &'a Storeys {
        static EMPTY: Storeys = bytemuck::zeroed();
        let span = Span {
            offset: STOREYS as u32,
            count: (self.header().version > 2).into(),
        };
        self.array(span).first().unwrap_or(&EMPTY)
    }

    pub(crate) fn array<T: Pod>(&self, span: Span) -> &'a [T] {
        span.get(self.blob).unwrap_or(&[])
    }

    pub(crate) fn check(&self) -> Result<&'a Header, MapError> {
        let blob = self.blob;
        if !blob.starts_with(&format::MAGIC) {
            return Err(MapError::NotAMap);
        }
        if !blob.as_ptr().addr().is_multiple_of(4) {
            return Err(MapError::Misaligned);
        }
        let header = self.header();
        let truncated = |expected| {
            Err(MapError::Truncated {
                expected,
                found: blob.len(),
            })
        };
        if blob.len() < size_of::<Header>() {
            return truncated(size_of::<Header>());
        }
        if !(1..=format::VERSION).contains(&header.version) {
            return Err(MapError::Version(header.version));
        }
        let Some(blob) = blob.get(..header.length as usize) else {
            return truncated(header.length as usize);
        };

        macro_rules! require {
            ($field:ident, $part:literal, $sound:expr) => {
                if !$sound {
                    return Err(MapError::Damaged {
                        part: $part,
                        offset: core::mem::offset_of!(Header, $field),
                    });
                }
            };
        }
        let side = 1..=format::MAX_CELLS as u16;
        let colours = |span: Span| span.get::<u16>(blob).map(<[u16]>::len);
        let places = |span: Span| span.get::<Place>(blob).is_some();
        let packing = Self::packing(&Self { blob });
        require!(
            length,
            "length",
            blob.len() >= size_of::<Header>()
                && packing.is_some() == (header.version > 1)
                && (header.version < 3 || blob.len() >= STOREYS + size_of::<Storeys>())
        );
        require!(
            width,
            "size",
            side.contains(&header.width) && side.contains(&header.height)
        );
        require!(step_height, "step height", header.step_height > 0);
        require!(
            turn_steps,
            "turn steps",
            (1..=format::MAX_TURN_STEPS).contains(&header.turn_steps)
        );
        require!(
            phases,
            "animation clock",
            header.phases > 0 && header.phase_ticks > 0
        );
        require!(
            palette,
            "palette",
            colours(header.palette) == Some(format::PALETTE_LEN)
        );
        require!(
            sky,
            "sky",
            matches!(colours(header.sky), Some(0 | format::SKY_LEN))
        );
        require!(heights, "heights", header.heights.get::<u8>(blob).is_some());
        require!(markers, "markers", places(header.markers));
        require!(regions, "regions", places(header.regions));
        require!(
            switches,
            "switches",
            header
                .switches
                .get::<Switch>(blob)
                .is_some_and(|all| all.len() <= MAX_SWITCHES)
        );
        let storeys = self.storeys();
        let lists = [
            storeys.stacks.get::<StackEntry>(blob).is_some(),
            storeys.cutaways.get::<Cutaway>(blob).is_some(),
            storeys.region_heights.get::<RegionHeights>(blob).is_some(),
            storeys.switch_sets.get::<[u32; 2]>(blob).is_some(),
        ];
        if lists.contains(&false) {
            return Err(MapError::Damaged {
                part: "storeys",
                offset: STOREYS,
            });
        }
        let shared = packing.and_then(|packing| Shared::open(packing, storeys, blob));
        let is_sound = |packing: &Packing| {
            let opens = |set| tiles::Tiles::open(set, blob).is_some();
            shared.as_ref().is_some_and(|it| it.sets.iter().all(opens))
                && (packing.only_dock == 0 || packing.only_dock <= 4 && header.turn_steps == 1)
        };
        if !packing.is_none_or(is_sound) {
            return Err(MapError::Damaged {
                part: "tile sets",
                offset: size_of::<Header>(),
            });
        }
        let views: &[ViewHeader] = header.views.get(blob).unwrap_or(&[]);
        require!(
            views,
            "list of views",
            views.len() == 4 * usize::from(header.turn_steps)
        );
        match views
            .iter()
            .position(|view| View::open(view, shared.as_ref(), Strip::default(), blob).is_none())
        {
            Some(index) => Err(MapError::Damaged {
                part: "view",
                offset: header.views.offset as usize + index * size_of::<ViewHeader>(),
            }),
            None => Ok(header),
        }
    }
}

impl core::fmt::Debug for Map<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Map")
            .field("name", &self.name())
            .field("size", &self.size())
            .finish()
    }
}
