//! The crowd workload in plain agb, as fast as we could make it: objects that last, an insertion
//! sort, and both code and data in IWRAM. Up and Down change the number of sprites.
#![no_std]
#![no_main]
#![feature(allocator_api)]

extern crate alloc;

use agb::InternalAllocator;
use agb::display::object::{DynamicSprite16, Object, PaletteVramSingle, Size, SpriteVram};
use agb::display::{GraphicsFrame, Palette16, Rgb15};
use agb::input::{Button, ButtonController};
use alloc::vec::Vec;
use workload::{CELLS, COUNT_STEP, FRAMES, MOST, Mover, TICKS_A_FRAME};

/// Where the top-left corner of a sprite is when it stands at the square's far corner.
const ORIGIN: (i32, i32) = (120 - 8, 80 - CELLS * 8 - 30);

static PALETTE: Palette16 = {
    let mut palette = Palette16::new([Rgb15::new(0x2866); 16]);
    palette.update_colour(2, Rgb15::new(0x6e0a));
    palette.update_colour(3, Rgb15::new(0x535f));
    palette
};

struct Crowd {
    actors: Vec<(Mover, Object), InternalAllocator>,
    /// Front first: depth above the low byte, and the index of an actor in it.
    order: Vec<u32, InternalAllocator>,
    ticks: usize,
}

impl Crowd {
    fn new(count: usize, sprite: &SpriteVram) -> Self {
        let mut actors = Vec::with_capacity_in(count, InternalAllocator);
        let movers = workload::movers().take(count);
        actors.extend(movers.map(|mover| (mover, Object::new(sprite.clone()))));
        let mut order = Vec::with_capacity_in(count, InternalAllocator);
        order.extend(0..count as u32);
        Self {
            actors,
            order,
            ticks: 0,
        }
    }

    #[inline(never)]
    #[unsafe(link_section = ".iwram.baseline.advance")]
    fn advance(&mut self, sprites: &[SpriteVram; FRAMES]) {
        self.ticks += 1;
        for key in &mut self.order {
            let index = *key & 0xff;
            let (mover, object) = &mut self.actors[index as usize];
            mover.advance();
            let depth = mover.x + mover.y;
            object.set_pos((
                ORIGIN.0 + ((mover.x - mover.y) >> 8),
                ORIGIN.1 + ((depth / 2 - mover.z) >> 8),
            ));
            *key = (depth as u32) << 8 | index;
        }
        // The actors are out of step with each other, so few change their sprite in any frame.
        let due = self.ticks.wrapping_neg() % TICKS_A_FRAME;
        for index in (due..self.actors.len()).step_by(TICKS_A_FRAME) {
            let sprite = &sprites[(self.ticks + index) / TICKS_A_FRAME % FRAMES];
            self.actors[index].1.set_sprite(sprite.clone());
        }
    }

    /// ARM code, which is quicker here than Thumb. The rest calls agb, whose Thumb code it could not inline.
    #[inline(never)]
    #[instruction_set(arm::a32)]
    #[unsafe(link_section = ".iwram.baseline.sort")]
    fn sort(order: &mut [u32]) {
        let mut sorted = 1;
        while sorted < order.len() {
            let key = order[sorted];
            let mut place = sorted;
            while place > 0 && order[place - 1] < key {
                order[place] = order[place - 1];
                place -= 1;
            }
            order[place] = key;
            sorted += 1;
        }
    }

    #[inline(never)]
    #[unsafe(link_section = ".iwram.baseline.show")]
    fn show(&self, frame: &mut GraphicsFrame) {
        for key in &self.order {
            self.actors[*key as usize & 0xff].1.show(frame);
        }
    }
}

/// An outlined pawn whose head bobs.
fn draw(step: usize) -> SpriteVram {
    let mut sprite = DynamicSprite16::new(Size::S16x32);
    let head = [9, 8, 7, 8][step];
    for (x, y) in (0..16).flat_map(|x| (0..32).map(move |y| (x, y))) {
        let from = |centre: i32| (2 * x - 15) * (2 * x - 15) + 4 * (y - centre) * (y - centre);
        let colour = match (from(head), from(23)) {
            (..130, _) => 3,
            (..190, _) => 1,
            (_, ..190) => 2,
            (_, ..256) => 1,
            _ => 0,
        };
        sprite.set_pixel(x as usize, y as usize, colour);
    }
    sprite.to_vram(PaletteVramSingle::new(&PALETTE))
}

#[agb::entry]
fn main(mut gba: agb::Gba) -> ! {
    let mut graphics = gba.graphics.get();
    // After a flash cart's quick boot, the backdrop may be any colour.
    graphics.set_background_palette_colour_256(0, Rgb15::BLACK);
    let mut input = ButtonController::new();
    let sprites = core::array::from_fn(draw);
    let mut count = MOST;
    loop {
        let mut crowd = Crowd::new(count, &sprites[0]);
        while count == crowd.actors.len() {
            crowd.advance(&sprites);
            Crowd::sort(&mut crowd.order);
            let mut frame = graphics.frame();
            crowd.show(&mut frame);
            frame.commit();

            input.update();
            if input.is_just_pressed(Button::Up) {
                count = MOST.min(count + COUNT_STEP);
            } else if input.is_just_pressed(Button::Down) {
                count = COUNT_STEP.max(count - COUNT_STEP);
            }
        }
    }
}
