//! One line of a benchmark's table.

use dimetric_emulator::Frames;

/// Cycles, over frames or over repeats of one task.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cost {
    pub mean: u32,
    pub worst: u32,
}

impl From<&[u32]> for Cost {
    fn from(samples: &[u32]) -> Self {
        let sum: u64 = samples.iter().copied().map(u64::from).sum();
        Self {
            worst: *samples.iter().max().expect("nothing was measured"),
            mean: (sum as f64 / samples.len() as f64).round() as u32,
        }
    }
}

impl From<&Frames> for Cost {
    fn from(frames: &Frames) -> Self {
        let busy: Vec<_> = frames.iter().map(|frame| frame.busy).collect();
        busy[..].into()
    }
}

/// What one task costs with the engine, without it, or both.
#[derive(Clone, Debug, Default)]
pub struct Row {
    /// Also its key in the record.
    pub name: String,
    pub engine: Option<Cost>,
    pub baseline: Option<Cost>,
    /// The most that the engine's mean may be, whatever is on record.
    pub target: Option<u32>,
}

impl Row {
    /// The engine's mean and worst, then the baseline's.
    pub fn counts(&self) -> [Option<u32>; 4] {
        let [engine, baseline] = [self.engine, self.baseline];
        [
            engine.map(|cost| cost.mean),
            engine.map(|cost| cost.worst),
            baseline.map(|cost| cost.mean),
            baseline.map(|cost| cost.worst),
        ]
    }

    pub fn missed_target(&self) -> Option<String> {
        let (mean, target) = (self.engine?.mean, self.target?);
        (mean > target).then(|| format!("{}: {mean} misses the target of {target}", self.name))
    }
}
