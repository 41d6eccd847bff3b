//! What lasts between visits to a map, and goes into a save.

use crate::Door;
use alloc::string::String;
use alloc::vec::Vec;
use dimetric::Map;
use dimetric::map::Marker;

/// The layout of an encoded [`Progress`]. It is the first byte of one.
const FORMAT: u8 = 1;

/// The name of a flag or a counter. Saves hold a hash of it, so keep the text the same in later versions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key(u32);

impl Key {
    /// The key of this name.
    pub const fn new(name: &str) -> Self {
        Self(0x811C_9DC5).and(name.as_bytes())
    }

    /// The key of one marker, such as a chest's. It is made of the map's name, and the marker's name and
    /// place.
    pub fn of(map: &Map<'_>, marker: &Marker<'_>) -> Self {
        let at = marker.position;
        let place = [at.x, at.y, at.z].map(|part| part.to_num::<i16>().to_le_bytes());
        Self::new(map.name())
            .and(b"/")
            .and(marker.name.as_bytes())
            .and(place.as_flattened())
    }

    /// FNV-1a.
    const fn and(mut self, mut bytes: &[u8]) -> Self {
        while let [byte, rest @ ..] = bytes {
            (self.0, bytes) = ((self.0 ^ *byte as u32).wrapping_mul(0x0100_0193), rest);
        }
        self
    }
}

/// Where the player is, the game's flags and counters, and the switches that have been set.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Progress {
    /// The game's own version of what its keys mean. Raise it when that changes, and bring a loaded
    /// one up to date.
    pub version: u16,
    /// The last door that was gone through.
    place: String,
    /// By key. None is zero.
    counts: Vec<(u32, i32)>,
    /// The key of a map's name, a switch of it, and that switch's state.
    switches: Vec<(u32, String, String)>,
}

/// Why bytes are not a [`Progress`].
pub(crate) enum Unusable {
    Damaged,
    Newer,
}

impl Progress {
    /// A new game.
    pub fn new(version: u16) -> Self {
        Self {
            version,
            ..Self::default()
        }
    }

    /// A counter. All start at 0.
    pub fn count(&self, key: Key) -> i32 {
        self.find(key).map_or(0, |index| self.counts[index].1)
    }

    /// Sets a counter.
    pub fn set_count(&mut self, key: Key, count: i32) {
        match (self.find(key), count) {
            (Ok(index), 0) => _ = self.counts.remove(index),
            (Ok(index), _) => self.counts[index].1 = count,
            (Err(_), 0) => {}
            (Err(index), _) => self.counts.insert(index, (key.0, count)),
        }
    }

    /// Adds to a counter, and returns it.
    pub fn add(&mut self, key: Key, more: i32) -> i32 {
        let count = self.count(key).saturating_add(more);
        self.set_count(key, count);
        count
    }

    /// Whether a flag is set. A flag is a counter that is not 0.
    pub fn has(&self, key: Key) -> bool {
        self.find(key).is_ok()
    }

    /// Sets a flag. Returns whether that is news.
    pub fn mark(&mut self, key: Key) -> bool {
        !self.has(key) && self.add(key, 1) == 1
    }

    pub(crate) fn place(&self) -> Option<Door<'_>> {
        Door::parse(&self.place)
    }

    pub(crate) fn set_place(&mut self, door: Door<'_>) {
        self.place = [door.map, door.marker].join("/");
    }

    /// Has a switch of any map be in a state from the next visit on. For the map on the stage, use
    /// [`Console::set_switch`](crate::Console::set_switch).
    pub fn set_switch(&mut self, map: &Map<'_>, switch: &str, state: &str) {
        let map = Key::new(map.name()).0;
        self.switches.retain(|it| it.0 != map || it.1 != switch);
        self.switches.push((map, switch.into(), state.into()));
    }

    pub(crate) fn switches_of(&self, map: &Map<'_>) -> impl Iterator<Item = (&str, &str)> {
        let map = Key::new(map.name()).0;
        self.switches
            .iter()
            .filter(move |it| it.0 == map)
            .map(|it| (&*it.1, &*it.2))
    }

    fn find(&self, key: Key) -> Result<usize, usize> {
        self.counts.binary_search_by_key(&key.0, |it| it.0)
    }

    pub(crate) fn encode(&self) -> Option<Vec<u8>> {
        postcard::to_allocvec(&(
            FORMAT,
            self.version,
            &self.place,
            &self.counts,
            &self.switches,
        ))
        .ok()
    }

    /// `newest` is the game's version.
    pub(crate) fn decode(bytes: &[u8], newest: u16) -> Result<Self, Unusable> {
        let damaged = |_| Unusable::Damaged;
        let ((format, version), rest): ((u8, u16), _) =
            postcard::take_from_bytes(bytes).map_err(damaged)?;
        if format > FORMAT || version > newest {
            return Err(Unusable::Newer);
        }
        let (place, counts, switches) = postcard::from_bytes(rest).map_err(damaged)?;
        Ok(Self {
            version,
            place,
            counts,
            switches,
        })
    }
}
