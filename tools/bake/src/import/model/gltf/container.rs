//! A glTF file's document, and the bytes that it points to: inside it, in its URIs, or beside it.

use std::path::{Path, PathBuf};

use base64::Engine;
use base64::prelude::BASE64_STANDARD_NO_PAD;
use gltf::buffer::{Source, View};
use gltf::json::extensions::ENABLED_EXTENSIONS;
use gltf::{Document, Glb, Gltf};

use crate::files::{Files, Text};
use crate::import::model::mtl;
use crate::{Error, Place, Result};

/// The largest file, and the most bytes in all of its buffers.
const MAX_BYTES: u64 = 64 << 20;
/// The most values in its JSON, counted by their commas.
const MAX_VALUES: usize = 500_000;

pub(super) struct Container {
    pub path: PathBuf,
    pub document: Document,
    buffers: Vec<Vec<u8>>,
}

/// What a URI stands for.
pub(super) enum Resource {
    Bytes(Vec<u8>),
    File(PathBuf),
}

impl Container {
    pub fn read(files: &mut Files, path: &Path) -> Result<Self> {
        Files::refuse_over(path, MAX_BYTES)?;
        let bytes = files.bytes(path)?;
        let (text, mut binary) = if bytes.starts_with(b"glTF") {
            let glb = Glb::from_slice(&bytes);
            let glb = glb.map_err(|it| Error::new(path, format!("cannot read it as GLB: {it}")))?;
            let json = trim_zeros(&glb.json);
            (Text::decode(path, json)?, glb.bin.map(|it| it.into_owned()))
        } else {
            (Text::decode(path, &bytes)?, None)
        };
        let mut container = Self {
            path: path.to_owned(),
            document: parse(&text)?,
            buffers: Vec::new(),
        };
        let mut total = 0;
        for buffer in container.document.buffers() {
            let bytes = match buffer.source() {
                Source::Bin => binary.take().unwrap_or_default(),
                Source::Uri(uri) => match container.resource(uri)? {
                    Resource::Bytes(bytes) => bytes,
                    Resource::File(file) => {
                        Files::refuse_over(&file, MAX_BYTES)?;
                        files.bytes(&file)?
                    }
                },
            };
            let (number, found, wanted) = (buffer.index(), bytes.len(), buffer.length());
            total += found as u64;
            if found < wanted {
                let cause =
                    format!("buffer {number} is cut short: it has {found} of {wanted} bytes");
                return Err(Error::new(path, cause));
            } else if total > MAX_BYTES {
                let cause = format!("its buffers may have at most {} MB", MAX_BYTES >> 20);
                return Err(Error::new(path, cause));
            }
            container.buffers.push(bytes);
        }
        Ok(container)
    }

    pub fn buffer(&self, number: usize) -> Option<&[u8]> {
        self.buffers.get(number).map(Vec::as_slice)
    }

    pub fn view(&self, view: &View) -> Option<&[u8]> {
        let buffer = self.buffer(view.buffer().index())?;
        buffer.get(view.offset()..)?.get(..view.length())
    }

    pub fn resource(&self, uri: &str) -> Result<Resource> {
        let Some(data) = uri.strip_prefix("data:") else {
            let name = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
            return Ok(Resource::File(mtl::locate(&self.path, &name)));
        };
        let digits = data
            .split_once(";base64,")
            .map(|it| it.1.trim_end_matches('='));
        let bytes = digits.and_then(|digits| BASE64_STANDARD_NO_PAD.decode(digits).ok());
        let damaged = || Error::new(&self.path, "a `data:` URI in it is not sound base64");
        bytes.map(Resource::Bytes).ok_or_else(damaged)
    }
}

/// Some exporters pad the JSON with zeros, where the format asks for spaces.
fn trim_zeros(json: &[u8]) -> &[u8] {
    &json[..json.iter().rposition(|&it| it != 0).map_or(0, |at| at + 1)]
}

fn parse(text: &Text) -> Result<Document> {
    let fault = |cause: String| Error::new(&text.path, cause);
    if text.content.matches(',').nth(MAX_VALUES).is_some() {
        return Err(fault(format!(
            "its JSON may have at most {MAX_VALUES} values"
        )));
    }
    let unchecked = Gltf::from_slice_without_validation(text.content.as_bytes());
    let json = unchecked.map_err(|error| match error {
        gltf::Error::Deserialize(error) => {
            let (line, column) = (error.line(), error.column());
            let words = error.to_string();
            let cause = words.split(" at line ").next().unwrap_or_default();
            fault(format!("cannot read it as glTF 2: {cause}")).at(Place::Text { line, column })
        }
        other => fault(format!("cannot read it as glTF 2: {other}")),
    });
    let json = json?.document.into_json();
    let mut required = json.extensions_required.iter();
    if let Some(name) = required.find(|name| !ENABLED_EXTENSIONS.contains(&name.as_str())) {
        let error = fault(format!("it needs the extension {name}, which is not read"));
        return Err(error.with_help("export it without compression, and with PNG or JPEG images"));
    }
    Document::from_json(json).map_err(|error| match error {
        gltf::Error::Validation(faults) if !faults.is_empty() => {
            let (place, cause) = &faults[0];
            fault(cause.to_string().to_lowercase()).at(Place::Named(place.to_string()))
        }
        other => fault(other.to_string()),
    })
}
