//! Joins a sheet's description and its images into [`Art`].

use super::boxes;
use super::facings::{self, ONLY};
use super::image::{Image, check_colours};
use super::picture::{Picture, hex};
use super::reach;
use super::spec::{AnimationSpec, Pair, SheetSpec, Table, in_order};
use super::timeline::Clip;
use super::timeline::DEFAULT_TICKS;
use super::timeline::Timeline;
use super::write::{Animation, Art, Beat, Pose};
use crate::Error;
use crate::files::{Files, Text};
use crate::import::BoxModel;
use crate::scene::Color;
use std::ops::Range;
use std::path::Path;
use toml::Spanned;

/// A sheet made in memory, for tests.
#[derive(Clone, Debug, Default)]
pub struct SheetDraft {
    /// The size of each frame.
    pub size: [u32; 2],
    /// The foot point.
    pub anchor: [i32; 2],
    /// RGB555 colours row by row; `None` is transparent.
    pub frames: Vec<Vec<Option<u16>>>,
    /// `[animations.…]` and `[palettes.…]` tables. With none, `idle` plays every frame.
    pub toml: String,
}

/// Reads the sheet at `path`.
pub(super) fn load(path: &Path, files: &mut Files) -> Result<Art, Error> {
    if Files::extension(path) != "toml" {
        let image = Image::read(path, files)?;
        let timeline = image.cut(None).map_err(|cause| Error::new(path, cause))?;
        let mut sheet = Assembler::new(Text::new(path, ""), files);
        sheet.images.push(image);
        return sheet.assemble(&SheetSpec::default(), Some(timeline));
    }
    let text = files.text(path)?;
    if let Some(model) = BoxModel::read(&text, files)? {
        return Ok(boxes::art(&model));
    }
    let spec: SheetSpec = text.toml()?;
    let mut sheet = Assembler::new(text, files);
    let timeline = spec.image.as_ref();
    let timeline = timeline.map(|image| sheet.timeline(image, spec.size.as_ref()));
    sheet.assemble(&spec, timeline.transpose()?)
}

/// The same for frames in memory; `path` is only for errors.
pub(super) fn draft(path: &Path, draft: &SheetDraft) -> Result<Art, Error> {
    let mut files = Files::default();
    let mut sheet = Assembler::new(Text::new(path, &draft.toml), &mut files);
    let size = draft.size;
    let is_whole = |frame: &Vec<_>| frame.len() == (size[0] * size[1]) as usize;
    if draft.frames.is_empty() || !draft.frames.iter().all(is_whole) {
        return Err(sheet.error(None, "the frames do not have the draft's size"));
    }
    let frames = draft.frames.iter().cloned();
    let timeline = Timeline {
        frames: frames.map(|pixels| Picture { size, pixels }).collect(),
        ticks: vec![DEFAULT_TICKS; draft.frames.len()],
        clips: Vec::new(),
        anchor: Some(draft.anchor),
    };
    sheet.assemble(&sheet.text.toml()?, Some(timeline))
}

struct Assembler<'a> {
    text: Text,
    images: Vec<Image>,
    files: &'a mut Files,
}

impl<'a> Assembler<'a> {
    fn new(text: Text, files: &'a mut Files) -> Self {
        Self {
            text,
            images: Vec::new(),
            files,
        }
    }

    fn error(&self, span: Option<Range<usize>>, cause: impl std::fmt::Display) -> Error {
        match span {
            Some(span) => self.text.error(span, cause),
            None => Error::new(&self.text.path, cause),
        }
    }

    fn timeline(
        &mut self,
        name: &Spanned<String>,
        size: Option<&Spanned<Pair<u32>>>,
    ) -> Result<Timeline, Error> {
        let path = Files::resolve(&self.text.path, name.get_ref());
        let known = self.images.iter().position(|image| image.path == path);
        let index = known.unwrap_or(self.images.len());
        if known.is_none() {
            if !path.is_file() {
                let cause = format!("there is no file {}", path.display());
                return Err(self.error(Some(name.span()), cause));
            }
            self.images.push(Image::read(&path, self.files)?);
        }
        let timeline = self.images[index].cut(size.map(|size| size.get_ref().0));
        timeline.map_err(|cause| self.error(Some(size.map_or(name.span(), Spanned::span)), cause))
    }

    fn assemble(&mut self, spec: &SheetSpec, main: Option<Timeline>) -> Result<Art, Error> {
        let mut art = Art::default();
        for (name, own) in in_order(&spec.animations) {
            let size = own.size.as_ref().or(spec.size.as_ref());
            let timeline = match (own.image.as_ref().or(spec.image.as_ref()), &main) {
                (Some(image), _) => self.timeline(image, size)?,
                (None, Some(main)) => main.clone(),
                (None, None) => {
                    let cause = format!("animation `{name}` has no `image`, and nor has the sheet");
                    return Err(self.error(Some(name.span()), cause));
                }
            };
            let anchor = own.anchor.or(spec.anchor);
            let animation =
                self.animation(name.get_ref(), Some(name.span()), own, &timeline, anchor);
            art.animations.push(animation?);
        }
        if let Some(main) = main {
            let mut names: Vec<&str> = main.clips.iter().map(|clip| clip.name.as_str()).collect();
            names.retain(|name| art.animations.iter().all(|it| it.name != *name));
            if names.is_empty() && art.animations.is_empty() {
                names.push("idle");
            }
            let plain = AnimationSpec::default();
            for name in names {
                art.animations
                    .push(self.animation(name, None, &plain, &main, spec.anchor)?);
            }
        } else if art.animations.is_empty() {
            return Err(self.error(None, "a sheet needs an `image`"));
        }
        let colours = art.colours();
        check_colours(&colours, &self.images)?;
        for (name, swaps) in in_order(&spec.palettes) {
            if name.get_ref() == "default" {
                let cause = "`default` is the image's own palette; choose another name";
                return Err(self.error(Some(name.span()), cause));
            }
            art.palettes
                .push((name.get_ref().clone(), self.swaps(swaps, &colours)?));
        }
        Ok(art)
    }

    /// `span` is where the TOML file names the animation, if it does.
    fn animation(
        &self,
        name: &str,
        span: Option<Range<usize>>,
        own: &AnimationSpec,
        timeline: &Timeline,
        anchor: Option<Pair<i32>>,
    ) -> Result<Animation, Error> {
        let fail = |span, cause: String| self.error(span, format!("animation `{name}`: {cause}"));
        let count = timeline.frames.len();
        if let Some(number) = own.frame_numbers().find(|it| *it.get_ref() >= count) {
            let cause = format!("there is no frame {number}; the last is {}", count - 1);
            return Err(fail(Some(number.span()), cause));
        }
        let mut clip = Clip {
            name: name.into(),
            lists: own.lists(),
            looping: name != "fall",
        };
        if clip.lists.is_empty() {
            match timeline.clips.iter().find(|tagged| tagged.name == name) {
                Some(tagged) => {
                    clip.lists = tagged.lists.clone();
                    clip.looping &= tagged.looping;
                }
                None if span.is_none() || own.image.is_some() => {
                    clip.lists.insert(ONLY, (0..count).collect());
                }
                None => {
                    let cause = "it needs `frames`, or `front` and `back`, or a tag of its name";
                    return Err(fail(span, cause.into()));
                }
            }
        }
        let facings = facings::expand(&clip.lists).map_err(|cause| fail(span, cause))?;

        let timed = clip.lists.get("front").map_or(facings[0].0, Vec::as_slice);
        let ticks = match &own.ticks {
            Some(ticks) => (ticks.get_ref().spread(timed.len()))
                .map_err(|cause| fail(Some(ticks.span()), cause))?,
            None => timed.iter().map(|&frame| timeline.ticks[frame]).collect(),
        };
        let beat = |ticks| Beat { ticks, event: None };
        let mut beats: Vec<Beat> = ticks.into_iter().map(beat).collect();
        for (step, event) in &own.events {
            let number = step.get_ref().parse::<usize>().ok();
            let Some(beat) = number.and_then(|number| beats.get_mut(number)) else {
                let cause = format!("there is no step {step}; the last is {}", timed.len() - 1);
                return Err(fail(Some(step.span()), cause));
            };
            beat.event = Some(event.clone());
        }
        let reaches = reach::spread(&own.hits, &own.points, beats.len())
            .map_err(|(span, cause)| fail(Some(span), cause))?;

        let anchor = anchor.map_or_else(|| timeline.default_anchor(), |pair| pair.0);
        let poses = |(frames, flipped): (&[usize], bool)| {
            let pose = |&frame: &usize| Pose {
                picture: timeline.frames[frame].clone(),
                anchor,
                flipped,
            };
            frames.iter().map(pose).collect()
        };
        Ok(Animation {
            facings: facings.into_iter().map(poses).collect(),
            beats,
            reaches,
            looping: own.looping.unwrap_or(clip.looping),
            name: clip.name,
        })
    }

    fn swaps(
        &self,
        table: &Table<Spanned<String>>,
        colours: &[u16],
    ) -> Result<Vec<[u16; 2]>, Error> {
        let mut swaps: Vec<[u16; 2]> = Vec::new();
        for (key, value) in in_order(table) {
            let (from, to) = (self.colour(key)?, self.colour(value)?);
            let cause = if !colours.contains(&from) {
                let all: Vec<String> = colours.iter().map(|&colour| hex(colour)).collect();
                format!("no frame has the colour {key}; they have {}", all.join(" "))
            } else if swaps.iter().any(|swap| swap[0] == from && swap[1] != to) {
                format!("on the console {key} is the same colour as an earlier key")
            } else {
                swaps.push([from, to]);
                continue;
            };
            return Err(self.error(Some(key.span()), cause));
        }
        Ok(swaps)
    }

    fn colour(&self, text: &Spanned<String>) -> Result<u16, Error> {
        let colour = Color::from_hex(text.get_ref()).map(|colour| colour.0);
        colour.ok_or_else(|| {
            let cause = format!("`{text}` is not a colour; write it like \"#3a5fcd\"");
            self.error(Some(text.span()), cause)
        })
    }
}
