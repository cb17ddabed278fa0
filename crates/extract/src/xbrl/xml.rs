//! A walk over an XML document's elements, on quick-xml.

use std::borrow::Cow;
use std::io::BufRead;

use quick_xml::Reader;
use quick_xml::events::Event;

pub use crate::markup::unescape;
use crate::scan::find;

/// Yields each element as it starts. It ends at the first fault, which [`Xml::error`] then names.
pub struct Xml<'a> {
    source: &'a str,
    reader: Reader<&'a [u8]>,
    depth: usize,
    error: Option<String>,
}

#[derive(Clone, Copy, Debug)]
pub struct Element<'a> {
    /// With its prefix.
    pub name: &'a str,
    /// Where its start tag begins.
    pub start: usize,
    /// The root is at 0.
    pub depth: usize,
    attributes: &'a str,
}

impl<'a> Xml<'a> {
    pub fn new(source: &'a str) -> Self {
        let mut reader = Reader::from_str(source);
        reader.config_mut().allow_dangling_amp = true;
        Self { source, reader, depth: 0, error: None }
    }

    /// Where the last thing read ends.
    pub fn offset(&self) -> usize {
        self.source.len() - self.reader.get_ref().len()
    }

    pub fn error(&self) -> Option<&str> {
        self.error.as_deref()
    }

    /// The next descendant of `parent`, or `None` once its end tag is read.
    pub fn next_in(&mut self, parent: &Element) -> Option<Element<'a>> {
        self.next_from(parent.depth + 1)
    }

    /// The text of the element just yielded and of its descendants. Reads to its end tag.
    pub fn text(&mut self, element: &Element) -> Cow<'a, str> {
        let mut text = Cow::Borrowed("");
        let mut push = |piece: Cow<'a, str>| if text.is_empty() { text = piece } else { text += piece };
        while self.depth > element.depth {
            push(unescape(self.take_characters()));
            match self.event() {
                Some(Event::CData(data)) => push(data.into_inner()),
                Some(_) => {}
                None => break,
            }
        }
        text
    }

    /// What lies between the tags of the element just yielded, as written. Reads to its end tag.
    pub fn markup(&mut self, element: &Element) -> &'a str {
        let start = self.offset();
        while self.next_in(element).is_some() {}
        let rest = &self.source[start..self.offset()];
        &rest[..rest.rfind('<').unwrap_or(0)]
    }

    /// As [`Xml::markup`], but unparsed and far faster. The element must hold no other of its own name.
    pub fn pass_over(&mut self, element: &Element) -> &'a str {
        let rest = if self.depth > element.depth { &self.source[self.offset()..] } else { "" };
        let end_tag = ["</", element.name].concat();
        let length = memchr::memmem::find(rest.as_bytes(), end_tag.as_bytes()).unwrap_or(rest.len());
        self.reader.stream().consume(length);
        &rest[..length]
    }

    fn next_from(&mut self, least_depth: usize) -> Option<Element<'a>> {
        while self.depth >= least_depth {
            self.take_characters();
            let (start, depth) = (self.offset(), self.depth);
            if let Event::Start(tag) | Event::Empty(tag) = self.event()? {
                let (name, attributes) = self.source[start + 1..][..tag.len()].split_at(tag.name().0.len());
                return Some(Element { name, start, depth, attributes });
            }
        }
        None
    }

    /// Takes the text up to the next tag in one piece. quick-xml would stop at each `&lt;` of a text block.
    fn take_characters(&mut self) -> &'a str {
        let rest = &self.source[self.offset()..];
        let length = find(b'<', rest.as_bytes()).unwrap_or(rest.len());
        self.reader.stream().consume(length);
        &rest[..length]
    }

    fn event(&mut self) -> Option<Event<'a>> {
        if self.error.is_some() {
            return None;
        }
        let event = self.reader.read_event();
        match &event {
            Ok(Event::Start(_)) => self.depth += 1,
            Ok(Event::End(_)) => self.depth -= 1,
            Ok(Event::Eof) if self.depth > 0 => self.error = Some("it ends inside an element".into()),
            Ok(_) => {}
            Err(error) => self.error = Some(format!("{error}, near byte {}", self.offset())),
        }
        event.ok().filter(|event| !matches!(event, Event::Eof))
    }
}

impl<'a> Iterator for Xml<'a> {
    type Item = Element<'a>;

    fn next(&mut self) -> Option<Element<'a>> {
        self.next_from(0)
    }
}

impl<'a> Element<'a> {
    pub fn local_name(&self) -> &'a str {
        local(self.name)
    }

    /// Names and values as written; see [`unescape`].
    pub fn attributes(&self) -> impl Iterator<Item = (&'a str, &'a str)> + use<'a> {
        attributes(self.attributes)
    }

    /// The value, as written, of the attribute with this local name.
    pub fn attribute(&self, name: &str) -> Option<&'a str> {
        self.attributes().find(|(key, _)| local(key) == name).map(|(_, value)| value)
    }
}

/// The names and values in a tag's attributes, as written.
pub fn attributes(text: &str) -> impl Iterator<Item = (&str, &str)> {
    // The parts end at ASCII delimiters, so they need no second check for UTF-8.
    let part = move |bytes: &[u8]| &text[bytes.as_ptr().addr() - text.as_ptr().addr()..][..bytes.len()];
    crate::markup::attributes(text.as_bytes()).map(move |(name, value)| (part(name), part(value)))
}

/// A name without its prefix.
pub fn local(name: &str) -> &str {
    find(b':', name.as_bytes()).map_or(name, |colon| &name[colon + 1..])
}
