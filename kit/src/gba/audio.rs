//! One channel of music and a few of effects, on agb's mixer.

use crate::Sound;
use agb::sound::mixer::{ChannelId, Frequency, Mixer, MixerController, SoundChannel};

/// More effects at once would cost more of the frame than they are worth.
const EFFECTS: usize = 3;

/// The game's sound.
pub struct Audio {
    /// For anything else, such as the `step` of agb's tracker. Four channels are free.
    pub mixer: Mixer<'static>,
    music: Option<ChannelId>,
    /// The tune that is looping, if one is.
    tune: Option<&'static Sound>,
    /// Oldest first.
    effects: [Option<ChannelId>; EFFECTS],
}

impl Audio {
    /// Starts the mixer, at 18,157 Hz.
    pub fn new(controller: &'static mut MixerController) -> Self {
        Self {
            mixer: controller.mixer(Frequency::Hz18157),
            music: None,
            tune: None,
            effects: [None; _],
        }
    }

    /// Plays a tune in place of the music. One that is looping already goes on.
    pub fn play_music(&mut self, tune: &'static Sound) {
        if !self
            .tune
            .is_some_and(|playing| core::ptr::eq(playing, tune))
        {
            let mut channel = SoundChannel::new(tune.samples);
            if tune.loops {
                channel.should_loop();
            }
            self.stop_music();
            (self.music, self.tune) = (self.mixer.play_sound(channel), tune.loops.then_some(tune));
        }
    }

    /// Ends the music.
    pub fn stop_music(&mut self) {
        self.stop(self.music);
        self.tune = None;
    }

    /// Plays an effect, in place of the oldest if three are playing.
    pub fn play(&mut self, effect: &'static Sound) {
        self.stop(self.effects[0]);
        self.effects.rotate_left(1);
        self.effects[EFFECTS - 1] = self.mixer.play_sound(SoundChannel::new(effect.samples));
    }

    /// Mixes the next frame's samples. A [`Console`](crate::Console) does this by itself.
    pub fn frame(&mut self) {
        self.mixer.frame();
    }

    fn stop(&mut self, id: Option<ChannelId>) {
        if let Some(channel) = id.and_then(|id| self.mixer.channel(&id)) {
            channel.stop();
        }
    }
}
