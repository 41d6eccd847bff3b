//! The instruments: each turns a note into samples.

use serde::Deserialize;
use std::f32::consts::TAU;

/// Samples in a second, as the mixer plays them.
pub const RATE: f32 = 18_157.0;

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Instrument {
    Bell,
    Flute,
    Reed,
    Pluck,
    Bass,
    Drum,
    Sleigh,
    Snow,
    Wind,
}

/// A pitch that may slide, in hertz, and how many seconds it is held.
pub struct Note {
    pub from: f32,
    pub to: f32,
    pub held: f32,
}

/// A partial's frequency as a multiple of the note's, its strength, and its decay in a second.
type Partial = (f32, f32, f32);

impl Instrument {
    fn partials(self) -> &'static [Partial] {
        match self {
            Self::Bell => &[(1.0, 0.8, 3.5), (2.0, 0.2, 6.0), (4.0, 0.25, 14.0)],
            Self::Flute => &[(1.0, 0.8, 0.3), (2.0, 0.2, 0.3), (3.0, 0.08, 1.0)],
            Self::Reed => &[
                (1.0, 0.7, 1.0),
                (2.0, 0.2, 2.0),
                (3.0, 0.3, 2.0),
                (5.0, 0.14, 3.0),
            ],
            Self::Pluck => &[(1.0, 0.7, 5.0), (2.0, 0.4, 8.0), (3.0, 0.25, 13.0)],
            // The console's speaker has no low end, so the overtones carry the bass.
            Self::Bass => &[
                (1.0, 0.6, 2.0),
                (2.0, 0.45, 3.0),
                (3.0, 0.25, 5.0),
                (4.0, 0.12, 8.0),
            ],
            Self::Drum => &[(1.0, 1.0, 16.0)],
            Self::Sleigh => &[(2.13, 0.4, 22.0), (2.71, 0.4, 26.0), (3.37, 0.4, 30.0)],
            Self::Snow | Self::Wind => &[],
        }
    }

    /// The seconds that it takes to sound, and to die once it is let go.
    fn attack_and_release(self) -> (f32, f32) {
        match self {
            Self::Bell => (0.002, 0.5),
            Self::Flute => (0.03, 0.07),
            Self::Pluck => (0.003, 0.15),
            _ => (0.004, 0.03),
        }
    }

    /// How loud its noise is, a fraction `through` the note.
    fn noise(self, time: f32, through: f32) -> f32 {
        match self {
            Self::Snow => (-18.0 * time).exp() * 1.6,
            Self::Wind => (through * TAU / 2.0).sin() * 1.6,
            Self::Sleigh => (-30.0 * time).exp() * 0.6,
            _ => 0.0,
        }
    }

    pub fn play(self, note: &Note) -> Vec<f32> {
        let (attack, release) = self.attack_and_release();
        let (mut phase, mut filtered, mut random) = (0.0_f32, 0.0, 0x2545_F491_u32);
        let length = ((note.held + release) * RATE) as usize;
        let sample = |index: usize| {
            let time = index as f32 / RATE;
            let through = (time / note.held).min(1.0);
            let mut pitch = note.from * (note.to / note.from).powf(through);
            if matches!(self, Self::Flute | Self::Reed) {
                pitch *= 1.0 + 0.005 * (time * 3.0).min(1.0) * (time * 5.5 * TAU).sin();
            }
            phase += pitch / RATE;
            let mut value = 0.0;
            for &(multiple, strength, decay) in self.partials() {
                if pitch * multiple < RATE / 2.0 {
                    value += (phase * multiple * TAU).sin() * strength * (-decay * time).exp();
                }
            }
            // The pitch of noise is the corner of its low-pass filter.
            random = random.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            let white = random as i32 as f32 / i32::MAX as f32;
            filtered += (white - filtered) * (1.0 - (-TAU * pitch / RATE).exp());
            value += filtered * self.noise(time, through);
            let dying = ((note.held + release - time) / release).min(1.0);
            value * (time / attack).min(1.0) * dying
        };
        (0..length).map(sample).collect()
    }
}
