//! Four plucked notes, which keep four of the mixer's channels busy.

use agb::sound::mixer::{Frequency, Mixer, MixerController, SoundChannel, SoundData};

const LENGTH: usize = 8192;

#[repr(align(4))]
struct Samples([u8; LENGTH]);

/// A triangle wave that dies away.
static PLUCK: Samples = {
    let (mut samples, mut index) = ([0; LENGTH], 0);
    while index < LENGTH {
        let wave = ((index % 64) as i32 - 32).abs() - 16;
        samples[index] = (wave * (LENGTH - index) as i32 / LENGTH as i32) as u8;
        index += 1;
    }
    Samples(samples)
};

pub fn play(controller: &mut MixerController) -> Mixer<'_> {
    let mut mixer = controller.mixer(Frequency::Hz18157);
    for (quarters, side) in [(2, -1), (3, 1), (4, -1), (5, 1)] {
        // SAFETY: the samples are aligned to 4.
        let mut channel = SoundChannel::new(unsafe { SoundData::new(&PLUCK.0) });
        channel
            .should_loop()
            .playback(agb::fixnum::Num::<u32, 8>::new(quarters) / 4)
            .panning(agb::fixnum::Num::<i16, 8>::new(side) / 2);
        mixer.play_sound(channel);
    }
    mixer
}
