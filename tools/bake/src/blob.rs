//! Baked bytes, aligned as the engine needs them, and the writer that lays them out.

use bytemuck::Pod;
use dimetric::internal::format::Span;

/// The bytes of a map or a sheet, aligned to 4 so that the engine can read them in place.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Blob {
    words: Vec<u32>,
    length: usize,
}

impl Blob {
    /// A blob with room for a header, which [`Self::set`] fills in last.
    pub fn with_header<T: Pod>() -> Self {
        Self::copy_of(bytemuck::bytes_of(&T::zeroed()))
    }

    pub fn copy_of(bytes: &[u8]) -> Self {
        let mut blob = Self {
            words: Vec::new(),
            length: 0,
        };
        blob.push(bytes);
        blob.length = bytes.len();
        blob
    }

    /// Appends an array, padded to a whole word.
    pub fn push<T: Pod>(&mut self, items: &[T]) -> Span {
        if items.is_empty() {
            return Span::default();
        }
        let bytes: &[u8] = bytemuck::cast_slice(items);
        let start = self.words.len();
        self.words.resize(start + bytes.len().div_ceil(4), 0);
        bytemuck::cast_slice_mut(&mut self.words[start..])[..bytes.len()].copy_from_slice(bytes);
        self.length = self.words.len() * 4;
        Span {
            offset: start as u32 * 4,
            count: items.len() as u32,
        }
    }

    pub fn text(&mut self, text: &str) -> Span {
        self.push(text.as_bytes())
    }

    /// Appends the texts, then the array of their spans.
    pub fn texts(&mut self, texts: &[impl AsRef<str>]) -> Span {
        let spans: Vec<Span> = texts.iter().map(|text| self.text(text.as_ref())).collect();
        self.push(&spans)
    }

    /// Overwrites the blob from byte `offset` on.
    pub fn set<T: Pod>(&mut self, offset: usize, header: &T) {
        bytemuck::cast_slice_mut(&mut self.words)[offset..][..size_of::<T>()]
            .copy_from_slice(bytemuck::bytes_of(header));
    }

    pub fn bytes(&self) -> &[u8] {
        &bytemuck::cast_slice(&self.words)[..self.length]
    }

    /// The bytes, kept until the program ends.
    pub fn leak(self) -> &'static [u8] {
        &bytemuck::cast_slice(self.words.leak())[..self.length]
    }
}

impl std::fmt::Debug for Blob {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} bytes", self.length)
    }
}
