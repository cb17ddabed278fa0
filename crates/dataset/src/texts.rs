//! Builds columns of text: plain, or for text that repeats, without hashing or copying every row.

use std::sync::Arc;

use arrow_array::{ArrayRef, DictionaryArray, Int32Array, StringArray};
use arrow_buffer::{NullBuffer, OffsetBuffer};

const RECENT: usize = 128;

pub struct PlainTexts {
    text: String,
    /// A zero, then where each value ends.
    offsets: Vec<i32>,
}

impl PlainTexts {
    pub fn new(rows: usize) -> Self {
        let mut offsets = Vec::with_capacity(rows + 1);
        offsets.push(0);
        Self { text: String::new(), offsets }
    }

    pub fn reserve(&mut self, bytes: usize) {
        self.text.reserve(bytes);
    }

    #[inline]
    pub fn push(&mut self, text: &str) {
        self.text.push_str(text);
        self.offsets.push(self.text.len().try_into().expect("a batch is closed far below 2 GiB"));
    }

    fn rows(&self) -> i32 {
        self.offsets.len() as i32 - 1
    }

    pub fn bytes(&self) -> usize {
        self.text.len()
    }

    pub fn finish(self, nulls: Option<NullBuffer>) -> ArrayRef {
        assert!(nulls.as_ref().is_none_or(|nulls| nulls.len() == self.rows() as usize));
        let offsets = OffsetBuffer::new(self.offsets.into());
        // SAFETY: each offset is a length that the string once had, and so lies between its characters.
        Arc::new(unsafe { StringArray::new_unchecked(offsets, self.text.into_bytes().into(), nulls) })
    }
}

/// Rows that repeat a text nearly always share its allocation, so it is recognised by its address. The dictionary may
/// therefore hold a text twice, which Arrow allows and the Parquet encoder undoes.
pub struct RepeatedTexts {
    keys: Vec<i32>,
    dictionary: Dictionary,
}

struct Dictionary {
    values: PlainTexts,
    /// The address, length and key of texts met lately.
    recent: Box<[(usize, u32, i32); RECENT]>,
    /// An address says nothing once its rows are freed, so keys below this are not reused.
    first_valid_key: i32,
}

impl RepeatedTexts {
    pub fn new(rows: usize) -> Self {
        let recent = Box::new([(0, 0, 0); RECENT]);
        let dictionary = Dictionary { values: PlainTexts::new(0), recent, first_valid_key: 0 };
        Self { keys: Vec::with_capacity(rows), dictionary }
    }

    /// Must be called whenever texts that were pushed may since have been freed.
    pub fn forget_addresses(&mut self) {
        self.dictionary.first_valid_key = self.dictionary.values.rows();
    }

    #[inline]
    pub fn push(&mut self, text: &str) {
        self.keys.push(self.dictionary.key_of(text));
    }

    #[inline]
    pub fn extend<'a>(&mut self, texts: impl Iterator<Item = Option<&'a str>>) {
        self.keys.extend(texts.map(|text| text.map_or(0, |text| self.dictionary.key_of(text))));
    }

    pub fn rows(&self) -> usize {
        self.keys.len()
    }

    pub fn text_bytes(&self) -> usize {
        self.dictionary.values.bytes()
    }

    pub fn finish(self, nulls: Option<NullBuffer>) -> ArrayRef {
        Arc::new(DictionaryArray::new(Int32Array::new(self.keys.into(), nulls), self.dictionary.values.finish(None)))
    }
}

impl Dictionary {
    #[inline(always)]
    fn key_of(&mut self, text: &str) -> i32 {
        let (address, length) = (text.as_ptr().addr(), text.len() as u32);
        let seen = &mut self.recent[(address ^ (address >> 5) ^ (address >> 11)) % RECENT];
        if (seen.0, seen.1) != (address, length) || seen.2 < self.first_valid_key {
            *seen = (address, length, self.values.rows());
            self.values.push(text);
        }
        seen.2
    }
}
