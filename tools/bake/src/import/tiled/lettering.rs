//! Captions in capitals of 3×5 px.

use image::{Rgba, RgbaImage};

/// From the top of one line of text to the next.
pub(super) const LINE: u32 = 7;
const ADVANCE: u32 = 4;
/// The most characters of a line that are written.
const LONGEST: usize = 60;

const CHARACTERS: &str = " 0123456789abcdefghijklmnopqrstuvwxyz\"(),-._?";
/// For each of them, an octal digit for each row from the top.
const GLYPHS: [u16; 45] = [
    0o00000, 0o75557, 0o26227, 0o71747, 0o71317, 0o55711, 0o74717, 0o74757, 0o71122, 0o75757,
    0o75717, 0o25755, 0o65656, 0o34443, 0o65556, 0o74647, 0o74644, 0o34553, 0o55755, 0o72227,
    0o11152, 0o55655, 0o44447, 0o57755, 0o65555, 0o25552, 0o65644, 0o25563, 0o65655, 0o34216,
    0o72222, 0o55557, 0o55552, 0o55775, 0o55255, 0o55222, 0o71247, 0o55000, 0o12221, 0o42224,
    0o00024, 0o00700, 0o00002, 0o00007, 0o61202,
];

pub(super) fn width(text: &str) -> u32 {
    text.chars().take(LONGEST).count() as u32 * ADVANCE
}

/// Writes from the left edge of an image that has room. Any other character is a question mark.
pub(super) fn write(image: &mut RgbaImage, top: u32, text: &str, ink: Rgba<u8>) {
    for (place, character) in (0..).zip(text.chars().take(LONGEST)) {
        let glyph = GLYPHS[CHARACTERS
            .find(character.to_ascii_lowercase())
            .unwrap_or(GLYPHS.len() - 1)];
        for bit in (0..15).filter(|bit| glyph >> (14 - bit) & 1 == 1) {
            image.put_pixel(place * ADVANCE + bit % 3, top + bit / 3, ink);
        }
    }
}
