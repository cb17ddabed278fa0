//! Recovers typed text from HTML, for the plain-text reader: from `<pre>`, and from monospace paragraphs that
//! each hold one line.

use memchr::memchr;

use super::css::Declarations;
use super::element::{Element, name_of};
use crate::markup::{Token, Tokenizer, reference};
use crate::span::OffsetMap;

/// EDGAR's markup for typed tables, which filers leave in place when they wrap a text report in `<pre>`.
const TYPED_MARKUP: [&[u8]; 6] = [b"page", b"table", b"caption", b"s", b"c", b"fn"];

/// Fewer lines with wide gaps are a letterhead or a signature, and not a typed table.
const LEAST_ALIGNED_LINES: usize = 4;

/// Reads up to `</pre>`, or to where an HTML table shows that the filer left it out.
pub fn typed_text(bytes: &[u8], tokens: &mut Tokenizer, declarations: &mut Declarations) -> (Vec<u8>, OffsetMap) {
    let (mut text, mut offsets) = (Vec::new(), OffsetMap::default());
    loop {
        let before = tokens.clone();
        let Some(token) = tokens.next() else { break };
        offsets.mark(text.len(), tokens.start());
        let (name, attributes) = match token {
            Token::Text(written) => {
                decode_into(written, tokens.start(), &mut text, &mut offsets);
                continue;
            }
            Token::Start { name, attributes, .. } => (name, attributes),
            Token::End { name } => (name, &[][..]),
        };
        let element = Element::of(name_of(name));
        let is_html_table = match element {
            Element::Table => matches!(token, Token::Start { .. }) && opens_with_row(tokens.clone()),
            _ => element.is_frame(),
        };
        if element == Element::Pre || is_html_table {
            *tokens = before;
            break;
        }
        let declared = declarations.of(attributes);
        if TYPED_MARKUP.iter().any(|markup| name.eq_ignore_ascii_case(markup)) && attributes.is_empty() {
            text.extend_from_slice(&bytes[tokens.start()..tokens.end()]);
        } else if declared.break_before || declared.break_after {
            text.extend_from_slice(b"\n\x0c\n");
        } else if element.is_block() && element != Element::Ignored {
            text.push(b'\n');
        }
    }
    (text, offsets)
}

/// Reads the monospace paragraphs, and the empty ones between them, from the start tag that `tokens` has just passed.
/// Leaves `tokens` after the last. Returns their lines if no-break spaces align them in columns.
pub fn typed_lines(tokens: &mut Tokenizer, declarations: &mut Declarations) -> Option<(Vec<u8>, OffsetMap)> {
    let (mut text, mut offsets) = (Vec::new(), OffsetMap::default());
    let (mut ahead, mut length, mut monospace) = (tokens.clone(), 0, true);
    while let Some(token) = ahead.next() {
        offsets.mark(text.len(), ahead.start());
        match token {
            Token::Text(written) => {
                let start = text.len();
                decode_into(written, ahead.start(), &mut text, &mut offsets);
                text[start..].iter_mut().filter(|byte| **byte == b'\n').for_each(|byte| *byte = b' ');
                if !monospace && !text[start..].trim_ascii().is_empty() {
                    break;
                } else if !monospace {
                    text.truncate(start);
                    offsets.truncate(start);
                }
            }
            Token::End { name } if name.eq_ignore_ascii_case(b"p") => {
                text.push(b'\n');
                (*tokens, length, monospace) = (ahead.clone(), text.len(), false);
            }
            Token::Start { name, attributes, .. } => match (Element::of(name_of(name)), declarations.of(attributes)) {
                (_, declared) if declared.break_before || declared.break_after => break,
                (Element::Paragraph, declared) => monospace = declared.monospace,
                (Element::LineBreak, _) if text.last().is_some_and(|&last| last != b'\n') => text.push(b'\n'),
                (element, _) if element.is_block() && element != Element::LineBreak => break,
                _ => {}
            },
            Token::End { name } if Element::of(name_of(name)).is_block() => break,
            Token::End { .. } => {}
        }
    }
    text.truncate(length);
    let has_columns = |line: &&[u8]| memchr::memmem::find(line.trim_ascii(), b"    ").is_some();
    (text.split(|&byte| byte == b'\n').filter(has_columns).count() >= LEAST_ALIGNED_LINES).then_some((text, offsets))
}

fn opens_with_row(mut tokens: Tokenizer) -> bool {
    let next = tokens.find(|token| !token.is_blank());
    let Some(Token::Start { name, .. }) = next else { return false };
    let element = Element::of(name_of(name));
    element.is_frame() || matches!(element, Element::RowGroup | Element::Ignored)
}

fn decode_into(mut written: &[u8], mut offset: usize, text: &mut Vec<u8>, offsets: &mut OffsetMap) {
    while let Some(at) = memchr(b'&', written) {
        let (character, length) = reference(&written[at..]);
        let character = if character == '\u{a0}' { ' ' } else { character };
        text.extend_from_slice(&written[..at]);
        text.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes());
        (written, offset) = (&written[at + length..], offset + at + length);
        offsets.mark(text.len(), offset);
    }
    text.extend_from_slice(written);
}
