//! Copies typed characters into a [`Content`].

use super::tokens::{self, Texture, Words};
use crate::document::{COLUMN_WIDTH, Content, Run, Style};
use crate::markup::text_of;
use crate::scan::{doubled, unprintable, until};
use crate::span::{OffsetMap, Span};

pub struct RunWriter<'a> {
    pub bytes: &'a [u8],
    pub offsets: &'a OffsetMap,
    pub content: &'a mut Content,
}

impl RunWriter<'_> {
    /// Writes a stretch of one line that starts at a visible character.
    pub fn run(&mut self, span: Span, style: Style) {
        self.textured_run(span, tokens::texture(&self.bytes[span.range()]), style);
    }

    pub fn textured_run(&mut self, span: Span, texture: Texture, style: Style) {
        if texture == Texture::Rough {
            return self.word_by_word(span, style);
        }
        self.start_run(span.start, style);
        let mut text = self.bytes[span.range()].trim_ascii_end();
        while texture == Texture::Padded
            && let (words, [b' ', rest @ ..]) =
                text.split_at(until(text, |lanes, next| unprintable(lanes) | doubled(lanes, next, b' ')))
        {
            self.push(words);
            text = rest;
        }
        self.push(text);
    }

    /// `<F1>` becomes a raised `(1)`.
    fn word_by_word(&mut self, span: Span, style: Style) {
        let (mut end, mut in_run) = (span.start, false);
        for word in Words::new(self.bytes, span, 0) {
            if word.span.start > end {
                self.content.text.push(' ');
            }
            let raised = word.is_footnote_mark();
            if raised || !in_run {
                self.start_run(word.span.start, Style { raised, ..style });
            }
            if raised {
                [b"(", &word.text[2..word.text.len() - 1], b")"].into_iter().for_each(|part| self.push(part));
            } else {
                self.push(word.text);
            }
            (end, in_run) = (word.span.end, !raised);
        }
    }

    fn push(&mut self, text: &[u8]) {
        self.content.text.push_str(&text_of(text));
    }

    fn start_run(&mut self, offset: u32, style: Style) {
        self.content.runs.push(Run {
            text: self.content.text.len() as u32,
            offset: self.offsets.offset(offset),
            style,
        });
    }
}

pub fn points(column: u32) -> i16 {
    i16::try_from(column).unwrap_or(i16::MAX).saturating_mul(COLUMN_WIDTH)
}
