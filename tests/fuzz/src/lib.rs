//! What must hold for any input to the parsers that this project has written itself.
//!
//! The tests here try each target on seeded damage, in a few seconds. `./run fuzz` gives the same
//! targets to libFuzzer.

mod csv;
pub mod dmap;
mod ffta;
mod lz77;
mod records;
mod reference;
mod save;
mod walk;

/// One parser under test.
#[derive(Clone, Copy)]
pub struct Target {
    /// Its name for `./run fuzz`.
    pub name: &'static str,
    /// Panics if the input is mishandled, and returns whether it was accepted.
    pub check: fn(&[u8]) -> bool,
    /// Sound inputs to start from.
    pub seeds: fn() -> Vec<Vec<u8>>,
}

/// Every target.
pub const TARGETS: [Target; 6] = [
    lz77::TARGET,
    records::TARGET,
    dmap::TARGET,
    csv::TARGET,
    ffta::TARGET,
    save::TARGET,
];

#[cfg(test)]
mod tests {
    use super::*;
    use fastrand::Rng;

    /// Changes a few bytes of `sound`, and now and then its length.
    fn damage(sound: &[u8], random: &mut Rng) -> Vec<u8> {
        let mut bytes = sound.to_vec();
        for _ in 0..random.usize(1..=3) {
            let at = random.usize(..bytes.len());
            match random.u8(..16) {
                0 => bytes.truncate(at + 1),
                1 => bytes.insert(at, sound[random.usize(..sound.len())]),
                2..5 => bytes[at] = [0, 0x7F, 0x80, 0xFF][random.usize(..4)],
                5..8 => bytes[at] = sound[random.usize(..sound.len())],
                8..11 => bytes[at] = random.u8(..),
                _ => bytes[at] ^= 1 << random.u8(..8),
            }
        }
        bytes
    }

    /// Returns how many inputs were accepted.
    fn try_damaged(target: Target, rounds: usize) -> usize {
        let (seeds, mut accepted) = ((target.seeds)(), 0);
        assert!(seeds.iter().all(|seed| (target.check)(seed)));
        let mut random = Rng::with_seed(1);
        for seed in seeds.iter().cycle().take(rounds) {
            accepted += usize::from((target.check)(&damage(seed, &mut random)));
        }
        // Otherwise the damage would try only the way in, or only the way out.
        let mixed = rounds / 20..rounds * 19 / 20;
        assert!(
            mixed.contains(&accepted),
            "{accepted} of {rounds} were accepted"
        );
        accepted
    }

    #[test]
    fn lz77_is_unpacked_as_the_reference_does_or_refused_by_both() {
        try_damaged(lz77::TARGET, 4000);
    }

    #[test]
    fn records_give_the_references_grid_and_it_can_be_walked() {
        try_damaged(records::TARGET, 1500);
    }

    #[test]
    fn a_damaged_dmap_is_refused_or_played_without_a_panic() {
        let played = try_damaged(dmap::TARGET, 900);
        assert!(played > 450, "{played}");
    }

    #[test]
    fn a_csv_is_read_or_refused_alike_with_either_line_ending() {
        try_damaged(csv::TARGET, 600);
    }

    #[test]
    fn ffta_containers_give_the_references_heights_or_name_a_map() {
        try_damaged(ffta::TARGET, 3000);
    }

    #[test]
    fn a_save_that_is_accepted_is_written_back_and_played_on() {
        try_damaged(save::TARGET, 1000);
    }
}
