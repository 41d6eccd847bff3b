//! Plays a script of highlights on four maps, beside two backgrounds of its own.
#![no_std]
#![no_main]

use scenarios::highlights as script;

use agb::display::Priority;
use agb::display::tiled::{RegularBackground, RegularBackgroundSize, TileFormat};
use dimetric::gba::Screen;
use dimetric::{Map, Sheet, include_map, include_sheet};

static MAPS: [Map; 4] = [
    include_map!("schoolyard-docks"),
    include_map!("millpond-docks"),
    include_map!("hilltop-docks"),
    include_map!("glen-docks"),
];
static KID: Sheet = include_sheet!("kid");

#[agb::entry]
fn main(mut gba: agb::Gba) -> ! {
    let mut graphics = gba.graphics.get();
    let mut screen = Screen::new(&mut graphics, script::RESERVE).unwrap();
    let mut stage =
        dimetric::stage!(&MAPS[0], sprites: 4, cells: (32, 32), highlights: 64).unwrap();
    let layers = [(); 2].map(|()| {
        RegularBackground::new(
            Priority::P0,
            RegularBackgroundSize::Background32x32,
            TileFormat::FourBpp,
        )
    });
    for number in 0..4 * script::ACT {
        script::play(&mut stage, number, &MAPS, &KID).unwrap();
        let mut frame = graphics.frame();
        for layer in &layers {
            layer.show(&mut frame);
        }
        stopwatch::time("commit", || screen.commit(&mut stage, frame));
        stopwatch::report("map tiles", stage.stats().background_tiles.into());
        stopwatch::report("pending", stage.highlights_pending().into());
    }
    stopwatch::finish()
}
