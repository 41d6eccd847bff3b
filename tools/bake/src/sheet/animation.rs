//! Makes one animation from its table in a sheet's TOML file and the frames of its image.

use super::reach;
use super::spec::{AnimationSpec, SheetSpec};
use super::timeline::{Layout, Timeline};
use super::views::{self, Lists, ONLY};
use super::write::{Animation, Beat, MAX_STEPS, Pose};
use std::ops::Range;

/// Where in the TOML file, if anywhere, and what is wrong.
pub(super) type Fault = (Option<Range<usize>>, String);

/// All that is known of an animation.
pub(super) struct Source<'a> {
    pub name: &'a str,
    /// Where the TOML file names it, if it does.
    pub span: Option<Range<usize>>,
    pub own: &'a AnimationSpec,
    pub sheet: &'a SheetSpec,
    pub timeline: &'a Timeline,
}

impl Source<'_> {
    pub fn animation(&self) -> Result<Animation, Fault> {
        let (own, timeline) = (self.own, self.timeline);
        let (lists, is_tag_looping) = self.lists()?;
        let facings = views::expand(&lists).map_err(|cause| (self.span.clone(), cause))?;
        let leading = ["front", "down"].iter().find_map(|view| lists.get(view));
        let timed = leading.map_or(facings[0].0, Vec::as_slice);
        if timed.len() > MAX_STEPS {
            let cause = format!("{} steps; an animation has 1 to {MAX_STEPS}", timed.len());
            return Err((self.span.clone(), cause));
        }
        let beats = self.beats(timed)?;
        let reaches = reach::spread(&own.hits, &own.points, beats.len())
            .map_err(|(span, cause)| (Some(span), cause))?;

        let anchor = own.anchor.or(self.sheet.anchor);
        let anchor = anchor.map_or_else(|| timeline.default_anchor(), |pair| pair.0);
        let poses = |(frames, flipped): (&[usize], bool)| {
            let pose = |&frame: &usize| Pose {
                picture: timeline.frames[frame].clone(),
                anchor,
                flipped,
            };
            frames.iter().map(pose).collect()
        };
        let loops = is_tag_looping && !self.name.eq_ignore_ascii_case("fall");
        Ok(Animation {
            name: self.name.into(),
            facings: facings.into_iter().map(poses).collect(),
            beats,
            reaches,
            looping: own.looping.unwrap_or(loops),
        })
    }

    /// The frames of each view, and false if a tag says that they do not loop.
    fn lists(&self) -> Result<(Lists, bool), Fault> {
        let (own, timeline) = (self.own, self.timeline);
        let (mut lists, mut looping) = (own.lists(), true);
        let names_views = lists.keys().any(|&view| view != ONLY);
        let layout = if names_views { None } else { self.layout()? };
        let count = layout
            .as_ref()
            .map_or(timeline.frames.len(), |it| it.length);
        if let Some(number) = own.frame_numbers().find(|it| *it.get_ref() >= count) {
            let along = if layout.is_some() { " in a view" } else { "" };
            let cause = format!(
                "there is no frame {number}{along}; the last is {}",
                count - 1
            );
            return Err((Some(number.span()), cause));
        }
        if lists.is_empty() {
            let has_own_frames = own.image.is_some() || own.first.is_some() || own.lines.is_some();
            let is_laid_out = layout.is_some() && timeline.layout.is_none();
            match timeline.clips.iter().find(|clip| clip.name == self.name) {
                Some(clip) if !is_laid_out => (lists, looping) = (clip.lists.clone(), clip.looping),
                _ if self.span.is_none() || has_own_frames || is_laid_out => {
                    let all = match &layout {
                        Some(layout) if is_laid_out => layout.drawn_places(&timeline.frames),
                        _ => (0..count).collect(),
                    };
                    lists.insert(ONLY, all);
                }
                _ => {
                    let cause = "it needs `frames`, or views such as `front`, or a tag of its name";
                    return Err((self.span.clone(), cause.into()));
                }
            }
        }
        if let (Some(layout), Some(places)) = (layout, lists.get(ONLY)) {
            lists = layout.lists(places);
        }
        Ok((lists, looping))
    }

    /// The rows or columns that the TOML file gives to views, or else the image's own layers.
    fn layout(&self) -> Result<Option<Layout>, Fault> {
        let of_sheet = |are_rows, lines| Some((are_rows, Option::as_ref(lines)?));
        let own = self
            .own
            .lines
            .as_ref()
            .map(|(are_rows, it)| (*are_rows, it));
        let lines = own
            .or(of_sheet(true, &self.sheet.rows))
            .or(of_sheet(false, &self.sheet.columns));
        let first = self.own.first.as_ref();
        match (lines.filter(|it| !it.1.get_ref().0.is_empty()), first) {
            (Some((are_rows, lines)), _) => {
                let span = first.map_or(lines.span(), toml::Spanned::span);
                let first = first.map_or(0, |first| *first.get_ref());
                let layout = self.timeline.lines(&lines.get_ref().0, first, are_rows);
                layout.map(Some).map_err(|cause| (Some(span), cause))
            }
            (None, Some(first)) => Err((
                Some(first.span()),
                "`first` needs `rows` or `columns`".into(),
            )),
            (None, None) => Ok(self.timeline.layout.clone()),
        }
    }

    /// `timed` are the frames whose durations every view follows.
    fn beats(&self, timed: &[usize]) -> Result<Vec<Beat>, Fault> {
        let ticks = match &self.own.ticks {
            Some(ticks) => (ticks.get_ref().spread(timed.len()))
                .map_err(|cause| (Some(ticks.span()), cause))?,
            None => timed.iter().map(|&it| self.timeline.ticks[it]).collect(),
        };
        let beat = |ticks| Beat { ticks, event: None };
        let mut beats: Vec<Beat> = ticks.into_iter().map(beat).collect();
        for (step, event) in &self.own.events {
            let number = step.get_ref().parse::<usize>().ok();
            let Some(beat) = number.and_then(|number| beats.get_mut(number)) else {
                let cause = format!("there is no step {step}; the last is {}", timed.len() - 1);
                return Err((Some(step.span()), cause));
            };
            beat.event = Some(event.clone());
        }
        Ok(beats)
    }
}
