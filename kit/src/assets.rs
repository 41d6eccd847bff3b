//! What `dimetric-kit-bake` makes, beside the interface's [`Theme`](crate::ui::Theme).

/// Declares what `dimetric_kit_bake::Build` made: `THEME`, `MAPS`, and the modules `art`, `backdrops` and
/// one for each file of scores.
#[macro_export]
macro_rules! include_kit {
    () => {
        include!(concat!(env!("OUT_DIR"), "/dimetric-kit.rs"));
    };
}

/// A tune or an effect.
pub struct Sound {
    /// Its name, which is all that the host has of it.
    pub name: &'static str,
    /// Whether it starts again at its end, as music.
    pub loops: bool,
    /// Its samples, at 18,157 Hz.
    #[cfg(target_os = "none")]
    pub samples: agb::sound::mixer::SoundData,
}

/// A picture that fills the screen, in 256 colours.
pub struct Backdrop {
    /// Its name.
    pub name: &'static str,
    #[doc(hidden)]
    pub palette: &'static [u16; 256],
    /// 16 words for each different tile.
    #[doc(hidden)]
    pub tiles: &'static [u32],
    /// The tile at each of the screen's places, row by row.
    #[doc(hidden)]
    pub places: &'static [u16; 600],
}
