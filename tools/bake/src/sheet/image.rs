//! The image files of a sheet, cut into frames.

use super::aseprite;
use super::picture::{Picture, hex};
use super::timeline::{DEFAULT_TICKS, Timeline};
use super::write::MAX_COLOURS;
use crate::files::Files;
use crate::{Error, Place};
use std::path::{Path, PathBuf};

/// Magenta, which by custom stands for transparency in an image that has none.
const COLOUR_KEY: [u8; 4] = [255, 0, 255, 255];

/// A decoded file.
#[derive(Debug)]
pub(super) struct Image {
    pub path: PathBuf,
    whole: Timeline,
    /// Whether its single picture is a grid of frames.
    is_grid: bool,
}

impl Image {
    pub fn read(path: &Path, files: &mut Files) -> Result<Self, Error> {
        let is_grid = !matches!(&*Files::extension(path), "ase" | "aseprite");
        let whole = if is_grid {
            let mut image = files.image(path)?;
            if image.pixels().all(|pixel| pixel[3] == 255) {
                let keyed = image.pixels_mut().filter(|pixel| pixel.0 == COLOUR_KEY);
                keyed.for_each(|pixel| pixel[3] = 0);
            }
            let size = [image.width(), image.height()];
            Timeline {
                frames: vec![Picture::from_rgba(size, image.as_raw())],
                ticks: vec![DEFAULT_TICKS],
                ..Timeline::default()
            }
        } else {
            aseprite::read(&files.bytes(path)?).map_err(|cause| Error::new(path, cause))?
        };
        Ok(Self {
            path: path.into(),
            whole,
            is_grid,
        })
    }

    /// Its frames of `size` in reading order, or why it cannot be cut so.
    pub fn cut(&self, size: Option<[u32; 2]>) -> Result<Timeline, String> {
        let picture = &self.whole.frames[0];
        let [width, height] = picture.size;
        let name = self.path.display();
        let [across, down] = match size {
            Some(size) if self.is_grid || self.whole.frames.len() == 1 => size,
            Some(size) if size != picture.size => {
                return Err(format!("the frames of {name} are {width}×{height} px"));
            }
            _ if !self.is_grid || width.max(height) <= 64 => picture.size,
            _ if height <= 64 && width.is_multiple_of(height) => [height, height],
            _ => {
                return Err(format!(
                    "{name} is {width}×{height} px, which is neither one sprite nor a row of \
                     squares; give a frame's `size` in a .toml file"
                ));
            }
        };
        if [across, down] == picture.size {
            return Ok(self.whole.clone());
        }
        if !(width.is_multiple_of(across) && height.is_multiple_of(down)) {
            return Err(format!(
                "{name} is {width}×{height} px, which is not a whole number of \
                 {across}×{down} frames"
            ));
        }
        let columns = width / across;
        let frames: Vec<Picture> = (0..columns * (height / down))
            .map(|n| picture.window([n % columns * across, n / columns * down], [across, down]))
            .collect();
        Ok(Timeline {
            ticks: vec![DEFAULT_TICKS; frames.len()],
            frames,
            ..Timeline::default()
        })
    }

    /// The frame, column and row where `colour` first appears.
    fn find(&self, colour: u16) -> Option<Place> {
        (1..).zip(&self.whole.frames).find_map(|(number, frame)| {
            let at = frame.pixels.iter().position(|&p| p == Some(colour))? as u32;
            let (x, y) = (at % frame.size[0], at / frame.size[0]);
            Some(match self.is_grid {
                true => Place::Pixel { x, y },
                false => Place::Named(format!("frame {number}, pixel ({x}, {y})")),
            })
        })
    }
}

/// If `colours` are too many, points at the rarest, which is most likely the slip.
pub(super) fn check_colours(colours: &[u16], images: &[Image]) -> Result<(), Error> {
    if colours.len() <= MAX_COLOURS {
        return Ok(());
    }
    let mut uses = vec![0_usize; 1 << 15];
    let frames = images.iter().flat_map(|image| &image.whole.frames);
    for &colour in frames.flat_map(|frame| frame.pixels.iter().flatten()) {
        uses[usize::from(colour)] += 1;
    }
    let rarest = colours.iter().min_by_key(|&&it| uses[usize::from(it)]);
    let rarest = rarest.copied().unwrap_or_default();
    let mut places = images.iter().filter_map(|it| Some((it, it.find(rarest)?)));
    places.next().map_or(Ok(()), |(image, place)| {
        let cause = format!(
            "the sheet has {} colours, and a sprite can have {MAX_COLOURS} beside transparency; \
             the rarest is {}, here",
            colours.len(),
            hex(rarest)
        );
        Err(Error::new(&image.path, cause).at(place))
    })
}
