//! Joins a sheet's description and its images into [`Art`].

use super::animation::Source;
use super::image::{Image, Reading};
use super::picture::{Picture, hex};
use super::spec::{AnimationSpec, Pair, ROWS_OR_COLUMNS, SheetSpec, Table, in_order};
use super::timeline::Timeline;
use super::write::{Animation, Art, MAX_ANIMATIONS, MAX_COLOURS};
use super::{boxes, colours};
use crate::Error;
use crate::files::{Files, Text};
use crate::import::BoxModel;
use crate::scene::Color;
use std::ops::Range;
use std::path::Path;
use std::rc::Rc;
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
        let mut image = Image::read(path, files, Reading::default())?;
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
    sheet.reading = Reading {
        key: spec.transparent.0,
        flatten: spec.flatten,
    };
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
        columns: draft.frames.len(),
        anchor: Some(draft.anchor),
        ..Timeline::of(frames.map(|pixels| Picture { size, pixels }))
    };
    sheet.assemble(&sheet.text.toml()?, Some(Rc::new(timeline)))
}

struct Assembler<'a> {
    text: Text,
    images: Vec<Image>,
    reading: Reading,
    files: &'a mut Files,
}

impl<'a> Assembler<'a> {
    fn new(text: Text, files: &'a mut Files) -> Self {
        Self {
            text,
            images: Vec::new(),
            reading: Reading::default(),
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
    ) -> Result<Rc<Timeline>, Error> {
        let path = Files::resolve(&self.text.path, name.get_ref());
        let known = self.images.iter().position(|image| image.path == path);
        let index = known.unwrap_or(self.images.len());
        if known.is_none() {
            if !path.is_file() {
                let cause = format!("there is no file {}", path.display());
                return Err(self.error(Some(name.span()), cause));
            }
            self.images
                .push(Image::read(&path, self.files, self.reading)?);
        }
        let timeline = self.images[index].cut(size.map(|size| size.get_ref().0));
        timeline.map_err(|cause| self.error(Some(size.map_or(name.span(), Spanned::span)), cause))
    }

    fn assemble(&mut self, spec: &SheetSpec, main: Option<Rc<Timeline>>) -> Result<Art, Error> {
        if let (Some(_), Some(columns)) = (&spec.rows, &spec.columns) {
            return Err(self.error(Some(columns.span()), ROWS_OR_COLUMNS));
        } else if let Some((name, _)) = in_order(&spec.animations).get(MAX_ANIMATIONS) {
            let cause = format!("a sheet holds {MAX_ANIMATIONS} animations");
            return Err(self.error(Some(name.span()), cause));
        }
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
            art.animations.push(self.animation(Source {
                name: name.get_ref(),
                span: Some(name.span()),
                own,
                sheet: spec,
                timeline: &timeline,
            })?);
        }
        if let Some(main) = main {
            let mut names: Vec<&str> = main.clips.iter().map(|clip| clip.name.as_str()).collect();
            names.retain(|name| art.animations.iter().all(|it| it.name != *name));
            if names.is_empty() && art.animations.is_empty() {
                names.push("idle");
            }
            for name in names {
                art.animations.push(self.animation(Source {
                    name,
                    span: None,
                    own: &AnimationSpec::default(),
                    sheet: spec,
                    timeline: &main,
                })?);
            }
        } else if art.animations.is_empty() {
            return Err(self.error(None, "a sheet needs an `image`"));
        }
        for image in &self.images {
            let named = image.warnings().map(|it| self.about(image, it));
            art.warnings.extend(named);
        }
        self.fit_palette(&mut art, spec);
        let colours = art.colours();
        for (name, swaps) in in_order(&spec.palettes) {
            if name.get_ref() == "default" {
                let cause = "`default` is the image's own palette; choose another name";
                return Err(self.error(Some(name.span()), cause));
            }
            art.palettes
                .push((name.get_ref().clone(), self.swaps(swaps, &colours)?));
        }
        for text in &spec.glow {
            let colour = self.colour(text)?;
            let mut swaps = art.palettes.iter().flat_map(|(_, swaps)| swaps);
            if !colours.contains(&colour) && !swaps.any(|swap| swap[1] == colour) {
                return Err(self.error(Some(text.span()), no_such_colour(text, &colours)));
            }
            art.glow.push(colour);
        }
        Ok(art)
    }

    fn animation(&self, source: Source) -> Result<Animation, Error> {
        let fail =
            |(span, cause)| self.error(span, format!("animation `{}`: {cause}", source.name));
        source.animation().map_err(fail)
    }

    /// Words about an image, after its name unless it is the sheet itself.
    fn about(&self, image: &Image, words: &str) -> String {
        match image
            .path
            .file_name()
            .filter(|_| image.path != self.text.path)
        {
            Some(name) => format!("{}: {words}", name.display()),
            None => words.to_owned(),
        }
    }

    /// Merges colours if there are too many, but not those that glow or that a palette replaces.
    fn fit_palette(&self, art: &mut Art, spec: &SheetSpec) {
        let named = spec
            .palettes
            .values()
            .flat_map(Table::keys)
            .chain(&spec.glow);
        let named: Vec<u16> = named.filter_map(|key| self.colour(key).ok()).collect();
        let Some(reduction) = colours::reduce(art, &named) else {
            return;
        };
        let (from, to, levels) = reduction.worst;
        let place = |image| Some(format!(" at {}", self.about(image, &image.find(from)?)));
        art.warnings.push(format!(
            "reduced {} colours to the {MAX_COLOURS} that a sprite can have: {} of {} pixels \
             changed, by at most {levels} of 31 levels, where {} became {}{}",
            reduction.colours,
            reduction.changed,
            reduction.pixels,
            hex(from),
            hex(to),
            self.images.iter().find_map(place).unwrap_or_default(),
        ));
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
                no_such_colour(key, colours)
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

fn no_such_colour(text: &Spanned<String>, colours: &[u16]) -> String {
    let all: Vec<String> = colours.iter().map(|&colour| hex(colour)).collect();
    format!(
        "no frame has the colour {text}; they have {}",
        all.join(" ")
    )
}
