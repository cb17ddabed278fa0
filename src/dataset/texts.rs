//! Builds a column of text that repeats, such as labels and concepts, without hashing or copying every row.

use std::sync::Arc;

use arrow_array::builder::{ArrayBuilder, Int32Builder, StringBuilder};
use arrow_array::{ArrayRef, DictionaryArray};

const RECENT: usize = 128;

/// Rows that repeat a text nearly always share its allocation, so it is recognised by its address. The dictionary may
/// therefore hold a text twice, which Arrow allows and the Parquet encoder undoes.
pub struct RepeatedTexts {
    keys: Int32Builder,
    values: StringBuilder,
    /// The address, length and key of texts met lately.
    recent: Vec<(usize, u32, i32)>,
    /// An address says nothing once its rows are freed, so keys below this are not reused.
    first_valid_key: i32,
}

impl Default for RepeatedTexts {
    fn default() -> Self {
        let (keys, values) = (Int32Builder::with_capacity(0), StringBuilder::with_capacity(0, 0));
        Self { keys, values, recent: vec![(0, 0, -1); RECENT], first_valid_key: 0 }
    }
}

impl RepeatedTexts {
    /// Must be called whenever texts that were pushed may since have been freed.
    pub fn forget_addresses(&mut self) {
        self.first_valid_key = self.values.len() as i32;
    }

    #[inline]
    pub fn push(&mut self, text: &str) {
        let key = self.key_of(text);
        self.keys.append_value(key);
    }

    pub fn repeat(&mut self, text: &str, times: usize) {
        let key = self.key_of(text);
        self.keys.append_value_n(key, times);
    }

    #[inline]
    pub fn push_null(&mut self) {
        self.keys.append_null();
    }

    #[inline]
    fn key_of(&mut self, text: &str) -> i32 {
        let (address, length) = (text.as_ptr().addr(), text.len() as u32);
        let seen = &mut self.recent[(address ^ (address >> 5) ^ (address >> 11)) % RECENT];
        if (seen.0, seen.1) != (address, length) || seen.2 < self.first_valid_key {
            *seen = (address, length, self.values.len() as i32);
            self.values.append_value(text);
        }
        seen.2
    }

    pub fn rows(&self) -> usize {
        self.keys.len()
    }

    pub fn text_bytes(&self) -> usize {
        self.values.values_slice().len()
    }

    pub fn finish(mut self) -> ArrayRef {
        Arc::new(DictionaryArray::new(self.keys.finish(), Arc::new(self.values.finish())))
    }
}
