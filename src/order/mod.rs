//! Drawing order: absolute buckets, then depth, then height, then a stable number.
//!
//! All four are packed into one key, so the sort compares whole words:
//!
//! ```text
//!  31                    18 17        8 7       0
//! | bucket × 3200 + depth  |  height   | number  |
//! ```

/// A fixed drawing layer. Everything in a later bucket covers everything in an earlier one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Bucket {
    /// Shadows. They lie on the ground.
    Shadow,
    /// The fallen. They lie on the ground.
    Corpse,
    /// Things to pick up. They lie on the ground.
    Item,
    /// Whatever stands, and the dying until they have fallen.
    #[default]
    Standing,
    /// Sparks and missiles. They stand, above everything else.
    Effect,
}

/// Values of depth in a bucket: twice the screen, its margins and the greatest height.
const DEPTHS: u32 = 3200;
/// Added to a depth measured from the screen's top, since a visible foot can be above it.
pub(crate) const DEPTH_MARGIN: i32 = 520;
/// Where depth starts in a key.
pub(crate) const DEPTH_SHIFT: u32 = 18;
/// The height's bits in a key.
#[cfg(not(gba))]
pub(crate) const HEIGHT_BITS: u32 = 0x3FF << 8;
/// Keys below this are of sprites that were culled.
pub(crate) const FIRST_VISIBLE: u32 = 1 << 8;

impl Bucket {
    /// Whether scenery cuts it as flat on the ground, not as a standing card.
    pub(crate) const fn lies(self) -> bool {
        (self as u8) < Self::Standing as u8
    }

    /// The part of sprite `number`'s key that does not change as it moves. `nudge` is added to
    /// its depth, to put an attached sprite just in front of its owner or just behind.
    pub(crate) const fn base_key(self, number: u8, nudge: i32) -> u32 {
        (self as u32 * DEPTHS).wrapping_add_signed(DEPTH_MARGIN + nudge) << DEPTH_SHIFT
            | number as u32
    }
}

/// A whole key. `depth` is view-space `x + y`, less that of the ground at the screen's top.
#[cfg(not(gba))]
pub(crate) const fn key(base: u32, depth: i32, height: i32) -> u32 {
    // Beyond the heights that scenery can have, order as if at the nearest of them.
    let kept = if height < 0 {
        0
    } else if height > 0x3FF {
        0x3FF
    } else {
        height
    };
    let depth = depth.wrapping_sub(height.wrapping_sub(kept) << 1);
    base.wrapping_add((depth as u32) << DEPTH_SHIFT) | (kept as u32) << 8
}

/// Puts `key` at `index`, or earlier among the sorted keys before it. Scanning from the tail
/// costs one comparison for each key that is already in place, as most are from the last frame.
#[cfg(not(gba))]
pub(crate) fn insert<K: Copy + PartialOrd>(keys: &mut [K], mut index: usize, key: K) {
    while index > 0 && keys[index - 1] > key {
        keys[index] = keys[index - 1];
        index -= 1;
    }
    keys[index] = key;
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn insertion_agrees_with_the_library_sort() {
        let mut keys: [u32; 128] = core::array::from_fn(|n| (n as u32).wrapping_mul(0x9E37_79B9));
        let mut expected = keys;
        expected.sort_unstable();
        for index in 0..keys.len() {
            let key = keys[index];
            insert(&mut keys, index, key);
        }
        assert_eq!(keys, expected);
    }

    /// Inserting from the head would take 8,128.
    #[test]
    fn a_sorted_crowd_takes_one_comparison_each() {
        #[derive(Clone, Copy, PartialEq)]
        struct Counted<'a>(u32, &'a core::cell::Cell<u32>);
        impl PartialOrd for Counted<'_> {
            fn partial_cmp(&self, other: &Self) -> Option<core::cmp::Ordering> {
                self.1.update(|count| count + 1);
                self.0.partial_cmp(&other.0)
            }
        }
        let comparisons = core::cell::Cell::new(0);
        let mut keys: [_; 128] = core::array::from_fn(|n| Counted(n as u32, &comparisons));
        for index in 0..keys.len() {
            let key = keys[index];
            insert(&mut keys, index, key);
        }
        assert_eq!(comparisons.get(), 127);
    }

    #[test]
    fn the_nearest_and_highest_of_a_bucket_stays_under_the_furthest_of_the_next() {
        let buckets = [
            Bucket::Shadow,
            Bucket::Corpse,
            Bucket::Item,
            Bucket::Standing,
            Bucket::Effect,
        ];
        for pair in buckets.windows(2) {
            for height in [-3000, 0, 1023, 5000] {
                // A foot can be 128 px below the screen, or 192 above it, with the picture in sight.
                let nearest = key(
                    pair[0].base_key(255, 1),
                    2 * (160 + 128 + height) + 1,
                    height,
                );
                let furthest = key(pair[1].base_key(0, -1), 2 * -192 - 1, 0);
                assert!(nearest < furthest, "{pair:?} at height {height}");
            }
        }
        assert!(key(Bucket::Shadow.base_key(0, -1), 2 * -192 - 1, 0) >= FIRST_VISIBLE);
    }
}
