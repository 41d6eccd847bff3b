//! One channel of music and a few of effects, on agb's mixer.

use agb::sound::mixer::{ChannelId, Mixer, SoundChannel, SoundData};

/// More effects at once would cost more of the frame than they are worth.
const EFFECTS: usize = 3;

pub struct Audio {
    mixer: Mixer<'static>,
    music: Option<ChannelId>,
    /// The tune that is looping, if one is.
    tune: Option<&'static SoundData>,
    /// Oldest first.
    effects: [Option<ChannelId>; EFFECTS],
}

impl Audio {
    pub fn new(mixer: Mixer<'static>) -> Self {
        Self {
            mixer,
            music: None,
            tune: None,
            effects: [None; _],
        }
    }

    /// Loops a tune, without restarting it if it is playing already.
    pub fn play_music(&mut self, tune: &'static SoundData) {
        if !self
            .tune
            .is_some_and(|playing| core::ptr::eq(playing, tune))
        {
            let mut channel = SoundChannel::new(*tune);
            channel.should_loop();
            self.replace_music(channel);
            self.tune = Some(tune);
        }
    }

    /// Plays a tune once, in place of the music.
    pub fn play_jingle(&mut self, tune: &SoundData) {
        self.replace_music(SoundChannel::new(*tune));
        self.tune = None;
    }

    pub fn play(&mut self, effect: &SoundData) {
        self.stop(self.effects[0]);
        self.effects.rotate_left(1);
        self.effects[EFFECTS - 1] = self.mixer.play_sound(SoundChannel::new(*effect));
    }

    /// Mixes the next frame's samples.
    pub fn frame(&mut self) {
        self.mixer.frame();
    }

    fn replace_music(&mut self, channel: SoundChannel) {
        self.stop(self.music);
        self.music = self.mixer.play_sound(channel);
    }

    fn stop(&mut self, id: Option<ChannelId>) {
        if let Some(channel) = id.and_then(|id| self.mixer.channel(&id)) {
            channel.stop();
        }
    }
}
