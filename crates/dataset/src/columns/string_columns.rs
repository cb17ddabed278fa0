//! Builds a column of text that repeats, as an Arrow dictionary, without hashing every row.

use std::sync::Arc;

use arrow_array::builder::{ArrayBuilder, StringBuilder};
use arrow_array::{ArrayRef, DictionaryArray, Int32Array};
use arrow_buffer::NullBuffer;

/// How many texts are remembered. A table's rows take turns among a few dozen labels, units and periods.
const RECENT: usize = 128;

/// Rows that repeat a text nearly always share its allocation, so its address suggests where the dictionary holds it.
/// The dictionary may therefore hold a text twice, which Arrow allows and the Parquet encoder undoes.
pub struct RepeatedTexts {
    keys: Vec<i32>,
    values: StringBuilder,
    /// The keys of texts met lately, by a hash of their address.
    recent: Box<[i32; RECENT]>,
}

impl RepeatedTexts {
    pub fn new(rows: usize) -> Self {
        let values = StringBuilder::with_capacity(0, 0);
        Self { keys: Vec::with_capacity(rows), values, recent: Box::new([0; RECENT]) }
    }

    #[inline]
    pub fn push(&mut self, text: &str) {
        let address = text.as_ptr().addr();
        let key = &mut self.recent[(address ^ (address >> 5) ^ (address >> 11)) % RECENT];
        // The bytes are compared, since the address may have been freed and used again.
        let ends = self.values.offsets_slice().get(*key as usize..*key as usize + 2);
        if ends.is_none_or(|ends| self.values.values_slice()[ends[0] as usize..ends[1] as usize] != *text.as_bytes()) {
            *key = self.values.len() as i32;
            self.values.append_value(text);
        }
        self.keys.push(*key);
    }

    /// A null takes the key 0, which is never looked up.
    #[inline]
    pub fn extend<'a>(&mut self, texts: impl Iterator<Item = Option<&'a str>>) {
        for text in texts {
            match text {
                Some(text) => self.push(text),
                None => self.keys.push(0),
            }
        }
    }

    pub fn rows(&self) -> usize {
        self.keys.len()
    }

    pub fn text_bytes(&self) -> usize {
        self.values.values_slice().len()
    }

    pub fn finish(mut self, nulls: Option<NullBuffer>) -> ArrayRef {
        Arc::new(DictionaryArray::new(Int32Array::new(self.keys.into(), nulls), Arc::new(self.values.finish())))
    }
}

#[cfg(test)]
mod tests {
    use arrow_array::StringArray;
    use arrow_array::cast::AsArray;
    use arrow_array::types::Int32Type;

    use super::*;

    #[test]
    fn a_buffer_that_is_used_again_keeps_each_of_its_texts() {
        let (mut texts, mut buffer) = (RepeatedTexts::new(0), String::with_capacity(8));
        for text in ["USD", "EUR", "EUR", "USD"] {
            buffer.replace_range(.., text);
            texts.push(&buffer);
        }
        let array = texts.finish(None);
        let rows = array.as_dictionary::<Int32Type>().downcast_dict::<StringArray>().unwrap();
        assert_eq!(rows.into_iter().flatten().collect::<Vec<_>>(), ["USD", "EUR", "EUR", "USD"]);
    }
}
