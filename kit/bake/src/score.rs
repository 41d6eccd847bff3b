//! Reads a file of scores, and renders each to a WAV file for agb's mixer.
//!
//! Mixing the voices here leaves the console one channel of music to play.

use crate::Names;
use crate::synth::{Instrument, Note, RATE};
use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use std::collections::{BTreeMap, HashMap};
use std::fmt::Write;
use std::path::Path;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Score {
    /// Seconds.
    step: f32,
    /// Steps between bar lines.
    bar: Option<usize>,
    #[serde(default, rename = "loop")]
    loops: bool,
    #[serde(default)]
    echo: f32,
    voice: Vec<Voice>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Voice {
    instrument: Instrument,
    volume: f32,
    notes: String,
}

/// The longest score, in seconds. That is 11 MB.
const LONGEST: f32 = 600.0;

/// Returns a `static` for each score of `file`, as Rust source. A test has no use for the samples; for
/// the console they are written to the folder `out`.
pub fn render_all(file: &Path, out: &Path, has_sound: bool) -> Result<String> {
    let scores: BTreeMap<String, Score> = toml::from_str(&std::fs::read_to_string(file)?)?;
    let (mut source, mut names) = (String::new(), Names::default());
    std::fs::create_dir_all(out)?;
    for (name, score) in scores {
        let (word, loops, mut samples) = (names.add(&name)?, score.loops, String::new());
        if has_sound {
            let path = out.join(format!("{word}.wav"));
            write_wav(
                &path,
                &score.render().with_context(|| format!("in [{name}]"))?,
            )?;
            samples = format!("samples: ::agb::include_wav!({path:?})");
        }
        writeln!(
            source,
            "pub static {word}: ::dimetric_kit::Sound = ::dimetric_kit::Sound {{ name: {name:?}, loops: {loops}, {samples} }};"
        )?;
    }
    Ok(source)
}

impl Score {
    fn render(&self) -> Result<Vec<f32>> {
        let voices = self.voice.iter().map(|voice| self.steps(&voice.notes));
        let voices = voices.collect::<Result<Vec<_>>>()?;
        let length = voices
            .iter()
            .map(Vec::len)
            .max()
            .context("it has no voice")?;
        ensure!(
            self.step >= 0.001 && length > 0 && length as f32 * self.step <= LONGEST,
            "a score has a `step` of at least 0.001 seconds, and lasts from one step to {LONGEST} seconds"
        );
        ensure!(
            (0.0..1.0).contains(&self.echo),
            "`echo` is from 0 to under 1"
        );
        let sample_at = |step: usize| (step as f32 * self.step * RATE) as usize;
        let end = sample_at(length);
        let mut mix = vec![0.0; end + 2 * RATE as usize];
        for (voice, steps) in self.voice.iter().zip(&voices) {
            ensure!(
                length.is_multiple_of(steps.len()),
                "a voice of {} steps does not go into {length}",
                steps.len()
            );
            let steps = steps.repeat(length / steps.len().max(1));
            let mut played = HashMap::new();
            for (at, step) in steps
                .iter()
                .enumerate()
                .filter(|(_, step)| !["-", "."].contains(step))
            {
                let held = 1 + steps[at + 1..]
                    .iter()
                    .take_while(|step| **step == "-")
                    .count();
                for name in step.split('+') {
                    let (from, to) = name.split_once('>').unwrap_or((name, name));
                    let note = Note {
                        from: hertz(from)?,
                        to: hertz(to)?,
                        held: held as f32 * self.step,
                    };
                    let samples = played
                        .entry((name, held))
                        .or_insert_with(|| voice.instrument.play(&note));
                    for (mixed, sample) in mix[sample_at(at)..].iter_mut().zip(samples) {
                        *mixed += *sample * voice.volume;
                    }
                }
            }
        }
        let delay = sample_at(3) / 2;
        for at in delay..mix.len() {
            mix[at] += mix[at - delay] * self.echo;
        }
        if self.loops {
            // What still rings at the end is heard over the start.
            let tail = mix.split_off(end);
            mix.iter_mut()
                .zip(tail)
                .for_each(|(mixed, sample)| *mixed += sample);
        } else {
            let last = mix.iter().rposition(|sample| sample.abs() > 0.004);
            mix.truncate(last.unwrap_or(0) + 1);
        }
        Ok(mix)
    }

    fn steps<'a>(&self, notes: &'a str) -> Result<Vec<&'a str>> {
        let mut steps = Vec::new();
        for (number, bar) in notes.split('|').enumerate() {
            let before = steps.len();
            steps.extend(bar.split_whitespace());
            let count = steps.len() - before;
            ensure!(
                count == 0 || self.bar.is_none_or(|bar| bar == count),
                "bar {} has {count} steps:{bar}",
                number + 1
            );
        }
        Ok(steps)
    }
}

/// The frequency of a note such as `f#5`.
fn hertz(name: &str) -> Result<f32> {
    const NAMES: [&str; 12] = [
        "c", "c#", "d", "d#", "e", "f", "f#", "g", "g#", "a", "a#", "b",
    ];
    let name = &name.to_lowercase();
    let letters = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let semitone = NAMES.iter().position(|known| *known == letters);
    let (Some(semitone), Ok(octave)) = (semitone, name[letters.len()..].parse::<u8>()) else {
        bail!("`{name}` is not a note");
    };
    Ok(440.0 * (f32::from(octave) - 4.0 + (semitone as f32 - 9.0) / 12.0).exp2())
}

fn write_wav(path: &Path, samples: &[f32]) -> Result<()> {
    let format = hound::WavSpec {
        channels: 1,
        sample_rate: RATE as u32,
        bits_per_sample: 8,
        sample_format: hound::SampleFormat::Int,
    };
    let mut wav = hound::WavWriter::create(path, format)?;
    // The mixer copies whole words.
    for at in 0..samples.len().next_multiple_of(4) {
        // Peaks are rounded off, not clipped.
        wav.write_sample((samples.get(at).unwrap_or(&0.0).tanh() * 127.0).round() as i8)?;
    }
    Ok(wav.finalize()?)
}
