//! The one place where text and images are read, as editors and spreadsheets really save them.

use std::cell::Cell;
use std::fmt::Display;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::ops::Range;
use std::panic;
use std::path::{Path, PathBuf};
use std::sync::Once;

use encoding_rs::{Encoding, UTF_8, mem::decode_latin1};
use image::buffer::ConvertBuffer;
use image::{DynamicImage, RgbaImage};
use serde::de::DeserializeOwned;

use crate::{Error, Result};

/// The most pixels along an image's side.
const MAX_IMAGE_SIDE: u32 = 8192;
/// Room for the largest image with no compression.
const MAX_IMAGE_BYTES: u64 = 260 << 20;

/// Reads files, and remembers which, so that a build knows when to run again.
#[derive(Debug, Default)]
pub struct Files {
    read: Vec<PathBuf>,
    digests: Vec<Option<u64>>,
}

/// Stands for a value. Two that differ have the same digest about once in 2⁶⁴.
pub fn digest(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(value)
}

/// Runs a library's decoder that panics on some damaged files, and gives `None` if it does.
/// That panic's text is kept off stderr. The program's own hook still hears of every other.
pub(crate) fn without_panic<T>(decode: impl FnOnce() -> T) -> Option<T> {
    thread_local! {
        static IS_DECODING: Cell<bool> = const { Cell::new(false) };
    }
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let hook = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !IS_DECODING.get() {
                hook(info);
            }
        }));
    });
    let was_decoding = IS_DECODING.replace(true);
    let decoded = panic::catch_unwind(panic::AssertUnwindSafe(decode));
    IS_DECODING.set(was_decoding);
    decoded.ok()
}

/// A text file, with no byte order mark and with `\n` ending its lines.
#[derive(Clone, Debug)]
pub(crate) struct Text {
    /// Where it came from.
    pub path: PathBuf,
    /// What it says.
    pub content: String,
}

impl Files {
    /// Every file that was asked for, once each and in order, even if it could not be read.
    pub fn paths(&self) -> &[PathBuf] {
        &self.read
    }

    /// For each of [`Self::paths`], the [`digest`] of what was read.
    pub(crate) fn digests(&self) -> &[Option<u64>] {
        &self.digests
    }

    /// A file's extension in lower case; empty if it has none.
    pub(crate) fn extension(path: &Path) -> String {
        let extension = path.extension().unwrap_or_default();
        extension.to_string_lossy().to_lowercase()
    }

    /// The file that the file `from` calls `name`. As on Windows, a backslash separates folders,
    /// and a name that matches only in another case is found.
    pub(crate) fn resolve(from: &Path, name: &str) -> PathBuf {
        let folder = from.parent().unwrap_or(Path::new(""));
        let name = name.replace('\\', "/");
        let mut path = folder.to_owned();
        for part in Path::new(&name) {
            let other_case = || {
                let entries = std::fs::read_dir(Path::new(".").join(&path)).ok()?;
                let names = entries.flatten().map(|entry| entry.file_name());
                names.filter(|name| name.eq_ignore_ascii_case(part)).min()
            };
            let found = (!path.join(part).exists()).then(other_case).flatten();
            path.push(found.as_deref().unwrap_or(part));
        }
        path
    }

    /// Refuses a file of more than `limit` bytes without reading it.
    pub(crate) fn refuse_over(path: &Path, limit: u64) -> Result<()> {
        match std::fs::metadata(path) {
            Ok(file) if file.len() > limit => {
                let cause = format!("such a file may be at most {} MB", limit >> 20);
                Err(Error::new(path, cause))
            }
            _ => Ok(()),
        }
    }

    /// Reads a file as it is.
    pub(crate) fn bytes(&mut self, path: &Path) -> Result<Vec<u8>> {
        let bytes = std::fs::read(path);
        if !self.read.iter().any(|known| known == path) {
            self.read.push(path.to_owned());
            self.digests.push(bytes.as_ref().ok().map(digest));
        }
        bytes.map_err(|error| match error.kind() {
            std::io::ErrorKind::NotFound => Error::new(path, "there is no such file"),
            _ => Error::new(path, format!("cannot read it: {error}")),
        })
    }

    /// Reads a text file.
    pub(crate) fn text(&mut self, path: &Path) -> Result<Text> {
        Text::decode(path, &self.bytes(path)?)
    }

    /// Reads a PNG of any depth or colour type, a JPEG, a BMP or a GIF's first frame, whatever the
    /// file is called.
    pub fn image(&mut self, path: &Path) -> Result<RgbaImage> {
        self.stored_image(path).map(rgba8)
    }

    /// The same with the channels that its file has.
    pub(crate) fn stored_image(&mut self, path: &Path) -> Result<DynamicImage> {
        Self::decode_image(path, &self.image_bytes(path)?)
    }

    /// Reads an image's file as it is.
    pub(crate) fn image_bytes(&mut self, path: &Path) -> Result<Vec<u8>> {
        Self::refuse_over(path, MAX_IMAGE_BYTES)?;
        self.bytes(path)
    }

    /// As [`Self::stored_image`], for bytes that came from `path`.
    pub(crate) fn decode_image(path: &Path, bytes: &[u8]) -> Result<DynamicImage> {
        let broken = |error: &dyn Display| Error::new(path, format!("cannot read it: {error}"));
        let mut reader = image::io::Reader::new(std::io::Cursor::new(bytes))
            .with_guessed_format()
            .map_err(|error| broken(&error))?;
        if !reader.format().is_some_and(|kind| kind.reading_enabled()) {
            let error = Error::new(path, "this is not a PNG, JPEG, GIF or BMP image");
            return Err(error.with_help("export it as PNG"));
        }
        let mut limits = image::io::Limits::default();
        limits.max_image_width = Some(MAX_IMAGE_SIDE);
        limits.max_image_height = Some(MAX_IMAGE_SIDE);
        reader.limits(limits);
        reader.decode().map_err(|error| match error {
            image::ImageError::Limits(_) => Error::new(
                path,
                format!("an image may be at most {MAX_IMAGE_SIDE} px a side"),
            ),
            error => broken(&error),
        })
    }
}

/// An image with eight bits each of red, green, blue and alpha.
pub(crate) fn rgba8(image: DynamicImage) -> RgbaImage {
    fn widened<const N: usize>(bytes: &[u8], pixel: impl Fn([u8; N]) -> [u8; 4]) -> Vec<u8> {
        Vec::from_iter(bytes.as_chunks().0.iter().map(|&it| pixel(it))).into_flattened()
    }
    let (width, height) = (image.width(), image.height());
    let whole = |bytes| RgbaImage::from_raw(width, height, bytes).expect("it has every pixel");
    // These are compiled with the baker, and so are optimised even where the library is not.
    match image {
        DynamicImage::ImageRgb8(it) => whole(widened(&it, |[r, g, b]| [r, g, b, 255])),
        DynamicImage::ImageLuma8(it) => whole(widened(&it, |[grey]| [grey, grey, grey, 255])),
        DynamicImage::ImageLuma16(image) => image.convert(),
        image => image.into_rgba8(),
    }
}

impl Text {
    /// A text from memory, whose errors will name `path`.
    pub(crate) fn new(path: impl Into<PathBuf>, content: impl Into<String>) -> Self {
        Self {
            path: path.into(),
            content: content.into(),
        }
    }

    /// From UTF-16 with a byte order mark, or else from UTF-8, in which any stray byte is Latin-1.
    pub(crate) fn decode(path: &Path, bytes: &[u8]) -> Result<Self> {
        let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or((UTF_8, 0));
        let content: String = if encoding == UTF_8 {
            let chunks = bytes[mark..].utf8_chunks();
            (chunks.flat_map(|it| [it.valid().into(), decode_latin1(it.invalid())])).collect()
        } else {
            encoding.decode(bytes).0.into_owned()
        };
        if content.contains('\0') {
            return Err(Error::new(path, "this is not a text file"));
        }
        Ok(Self {
            path: path.to_owned(),
            content: content.replace("\r\n", "\n").replace('\r', "\n"),
        })
    }

    /// Parses it as TOML.
    pub(crate) fn toml<T: DeserializeOwned>(&self) -> Result<T> {
        toml::from_str(&self.content)
            .map_err(|error| Error::from_toml(&self.path, &self.content, &error))
    }

    /// An error about a range of its bytes.
    pub(crate) fn error(&self, span: Range<usize>, cause: impl Display) -> Error {
        Error::new(&self.path, cause).at_span(&self.content, span)
    }
}
