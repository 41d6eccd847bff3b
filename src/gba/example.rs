use dimetric::{Error, Reserve, Stage, gba::Screen};

fn play(gba: &mut agb::Gba, stage: &mut Stage) -> Result<(), Error> {
    let mut graphics = gba.graphics.get();
    let mut screen = Screen::new(&mut graphics, Reserve::NONE)?;
    loop {
        stage.tick();
        let frame = graphics.frame();
        // The game's own layers and objects are shown in `frame` here.
        screen.commit(stage, frame);
    }
}
