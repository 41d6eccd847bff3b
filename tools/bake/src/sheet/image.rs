//! The image files of a sheet, cut into frames.

use super::backdrop::{self, Key};
use super::picture::Picture;
use super::timeline::Timeline;
use super::{aseprite, gif, grid};
use crate::Error;
use crate::files::{Files, rgba8};
use image::ImageFormat;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

/// The largest Aseprite file or GIF.
const MAX_FILE_BYTES: u64 = 64 << 20;

/// What a sheet says about reading its images.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Reading {
    pub key: Key,
    pub flatten: bool,
}

/// A decoded file.
#[derive(Debug)]
pub(super) struct Image {
    pub path: PathBuf,
    whole: Rc<Timeline>,
    /// Whether its single picture is a grid of frames.
    is_grid: bool,
    /// Each way in which it has been cut.
    cuts: HashMap<Option<[u32; 2]>, Rc<Timeline>>,
}

impl Image {
    pub fn read(path: &Path, files: &mut Files, reading: Reading) -> Result<Self, Error> {
        let extension = Files::extension(path);
        let is_aseprite = matches!(&*extension, "ase" | "aseprite");
        if is_aseprite || extension == "gif" {
            Files::refuse_over(path, MAX_FILE_BYTES)?;
        }
        let bytes = files.image_bytes(path)?;
        let whole = match image::guess_format(&bytes) {
            _ if is_aseprite => aseprite::read(&bytes, reading.flatten),
            Ok(ImageFormat::Gif) => gif::read(&bytes, reading.key),
            _ => Ok(still(path, &bytes, reading.key)?),
        };
        let whole = whole.map_err(|cause| Error::new(path, cause))?;
        Ok(Self {
            path: path.into(),
            is_grid: !is_aseprite && whole.frames.len() == 1,
            whole: Rc::new(whole),
            cuts: HashMap::new(),
        })
    }

    /// Its frames of `size` in reading order, or why it cannot be cut so.
    pub fn cut(&mut self, size: Option<[u32; 2]>) -> Result<Rc<Timeline>, String> {
        if let Some(known) = self.cuts.get(&size) {
            return Ok(known.clone());
        }
        let picture = &self.whole.frames[0];
        let ([width, height], name) = (picture.size, self.path.display());
        let cut = match size {
            None if self.is_grid => grid::guess(picture),
            Some(size) if self.is_grid => grid::cut(picture, size),
            Some(size) if size != picture.size && self.whole.frames.len() == 1 => {
                grid::cut(picture, size)
            }
            Some(size) if size != picture.size => {
                return Err(format!("the frames of {name} are {width}×{height} px"));
            }
            _ => return Ok(self.whole.clone()),
        };
        let cut = cut.map_err(|cause| format!("{name} is {width}×{height} px, {cause}"))?;
        Ok(self.cuts.entry(size).or_insert(Rc::new(cut)).clone())
    }

    /// What was guessed or left out in reading and cutting it.
    pub fn warnings(&self) -> impl Iterator<Item = &String> {
        let timelines = [&self.whole].into_iter().chain(self.cuts.get(&None));
        timelines.flat_map(|timeline| &timeline.warnings)
    }

    /// The frame, column and row where `colour` first appears.
    pub fn find(&self, colour: u16) -> Option<String> {
        (1..).zip(&self.whole.frames).find_map(|(number, frame)| {
            let at = frame.pixels.iter().position(|&p| p == Some(colour))? as u32;
            let pixel = format!("pixel ({}, {})", at % frame.size[0], at / frame.size[0]);
            Some(match self.is_grid {
                true => pixel,
                false => format!("frame {number}, {pixel}"),
            })
        })
    }
}

/// A PNG, a BMP or a JPEG.
fn still(path: &Path, bytes: &[u8], key: Key) -> Result<Timeline, Error> {
    let mut image = [rgba8(Files::decode_image(path, bytes)?)];
    // A BMP has no other way to be clear. In an indexed PNG the first colour is the backdrop, as it
    // is on the console.
    let is_bmp = bytes.starts_with(b"BM");
    let png = png::Decoder::new(bytes).read_info().ok();
    let indexed = png.as_ref().map(png::Reader::info);
    let indexed = indexed.filter(|info| info.color_type == png::ColorType::Indexed);
    let first = indexed.and_then(|info| info.palette.as_ref()?.first_chunk().copied());
    let warning = backdrop::clear(&mut image, key, |colour| is_bmp || first == Some(colour));
    let [image] = image;
    if image.is_empty() {
        return Err(Error::new(path, "the image has no pixels"));
    }
    let mut timeline = Timeline::of([Picture::from_rgba(image.dimensions().into(), &image)]);
    timeline.warnings.extend(warning);
    Ok(timeline)
}
