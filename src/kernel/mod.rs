//! What hot code is made with: its placement, and helpers that ARM code can inline.

mod copy;
mod held;
#[cfg(gba)]
mod overlay;

pub(crate) use copy::{clear_words, copy_words};
pub(crate) use held::Held;
#[cfg(gba)]
pub(crate) use overlay::Overlay;

/// Compiles a function as ARM code in IWRAM on the console; on the host it changes nothing.
///
/// ARM code cannot inline a Thumb function, and calling one in ROM costs more than IWRAM saves.
/// So inside, use plain loops and `#[inline(always)]` helpers, and don't divide. Each function
/// has a section of its own, so that a game pays only for those that it calls.
///
/// Call it with round brackets, inside which rustfmt formats the function.
macro_rules! hot {
    ($(#[$meta:meta])* $vis:vis $(extern $abi:literal)? fn $name:ident $($rest:tt)*) => {
        $(#[$meta])*
        #[cfg_attr(gba, inline(never), optimize(size), instruction_set(arm::a32), allow(unsafe_code))]
        #[cfg_attr(gba, unsafe(link_section = concat!(".iwram.dimetric.", module_path!(), ".", stringify!($name))))]
        $vis $(extern $abi)? fn $name $($rest)*
    };
}

/// Includes a file of assembly, after defining each named constant as a symbol that it can use.
#[cfg(gba)]
macro_rules! assembly {
    ($file:literal $(, $name:ident = $value:expr)* $(,)?) => {
        core::arch::global_asm!(
            "",
            $(concat!(".set ", stringify!($name), ", {", stringify!($name), "}"),)*
            $($name = const $value,)*
        );
        core::arch::global_asm!(include_str!($file), options(raw));
    };
}

/// The offset of a field, if each of those named with it starts the next word. Assembly loads such
/// fields with one instruction, so this fails to compile if one of them moves.
#[cfg(gba)]
macro_rules! words_at {
    ($type:ty: $($($field:ident).+),+) => {{
        let offsets = [$(core::mem::offset_of!($type, $($field).+)),+];
        let mut word = 0;
        while word < offsets.len() {
            assert!(offsets[word] == offsets[0] + 4 * word, "the assembly expects another layout");
            word += 1;
        }
        offsets[0]
    }};
}

/// `slice.get(index)` for hot code, where the library's would be a call into ROM.
macro_rules! at {
    ($slice:expr, $index:expr) => {{
        let (slice, index) = (&$slice, $index);
        if index < slice.len() {
            Some(&slice[index])
        } else {
            None
        }
    }};
}

/// `count` elements of a slice from `first`, if it has them; for hot code, like [`at!`].
#[inline(always)]
pub(crate) fn part<T>(slice: &[T], first: usize, count: usize) -> Option<&[T]> {
    if first > slice.len() || count > slice.len() - first {
        return None;
    }
    // SAFETY: the range is within the slice.
    #[expect(unsafe_code)]
    Some(unsafe { &*core::ptr::slice_from_raw_parts(slice.as_ptr().add(first), count) })
}

/// As [`part`].
#[inline(always)]
pub(crate) fn part_mut<T>(slice: &mut [T], first: usize, count: usize) -> Option<&mut [T]> {
    if first > slice.len() || count > slice.len() - first {
        return None;
    }
    // SAFETY: the range is within the slice.
    #[expect(unsafe_code)]
    Some(unsafe { &mut *core::ptr::slice_from_raw_parts_mut(slice.as_mut_ptr().add(first), count) })
}

/// The display's count of scanlines: 0 to 159 while it draws, and on to 227 in vblank.
#[cfg(gba)]
pub(crate) const SCANLINE: *const u16 = 0x0400_0006 as *const u16;

/// What [`SCANLINE`] holds.
#[cfg(gba)]
#[inline(always)]
pub(crate) fn scanline() -> u32 {
    // SAFETY: a readable register.
    #[expect(unsafe_code)]
    u32::from(unsafe { SCANLINE.read_volatile() })
}

/// The lesser number, for hot code.
#[inline(always)]
pub(crate) const fn min(a: i32, b: i32) -> i32 {
    if a < b { a } else { b }
}

/// The greater number, for hot code.
#[inline(always)]
pub(crate) const fn max(a: i32, b: i32) -> i32 {
    if a > b { a } else { b }
}
