//! The header and the list of documents of a filing kept as separate files: from EDGAR's index page, from a
//! `metadata.json` in the tagged dialect's names, or from a bare header.

use serde_json::{Map, Value};

use super::fields::Field;
use super::header::{self, Dialect, Header};
use super::path::file_name;
use super::tags::without_preamble;
use super::{Document, cover_page, encoding, envelope};
use crate::markup::Tokenizer;
use crate::rows::Format;

/// An index page with hundreds of filers is under 1 MB.
const LARGEST_LISTING: usize = 16 << 20;
/// No value on an index page takes more markup than this.
const LONGEST_VALUE: usize = 2048;

/// An index page's words for fields and roles, and the tagged dialect's.
const PAGE_FIELDS: [(&str, &str); 3] =
    [("Filing Date", "FILING-DATE"), ("Accepted", "ACCEPTANCE-DATETIME"), ("Period of Report", "PERIOD")];
const PAGE_ROLES: [(&str, &str); 2] = [("Reporting", "REPORTING-OWNER"), ("Subject", "SUBJECT-COMPANY")];

pub struct Listing {
    pub header: Header,
    /// Without their text.
    pub documents: Vec<Document<'static>>,
}

/// Whether a file of this name may hold a filing's header as JSON.
pub fn is_metadata(name: &str) -> bool {
    name.eq_ignore_ascii_case("metadata.json")
}

impl Listing {
    /// `None` if the file is none of the three kinds.
    pub fn read(name: &str, bytes: &[u8]) -> Option<Listing> {
        if bytes.len() > LARGEST_LISTING {
            return None;
        }
        let bytes = &*encoding::start_of(bytes, LARGEST_LISTING);
        if is_metadata(name) {
            metadata(bytes)
        } else if envelope::is_bare_header(bytes) {
            Some(Listing { header: envelope::header(bytes), documents: Vec::new() })
        } else if Document::whole(name, bytes).format() == Format::IndexPage {
            index_page(&encoding::text(bytes))
        } else {
            None
        }
    }

    pub fn file_names(&self) -> impl Iterator<Item = &str> {
        self.documents.iter().filter_map(|document| document.file_name.as_deref())
    }
}

fn field(name: &str, value: impl Into<String>) -> Field<'static> {
    let name = name.to_ascii_uppercase().replace([' ', '_'], "-").into();
    Field { name, value: value.into().into(), at_top: false }
}

fn listed(sequence: &str, r#type: &str, name: &str, description: &str) -> Document<'static> {
    let given = |text: &str| (!text.is_empty()).then(|| text.to_owned());
    let (r#type, file_name, description) = (given(r#type), given(name), given(description));
    Document { sequence: envelope::sequence(sequence), r#type, file_name, description, ..Document::default() }
}

fn metadata(bytes: &[u8]) -> Option<Listing> {
    let mut object: Map<String, Value> = serde_json::from_str(&encoding::text(without_preamble(bytes))).ok()?;
    let documents = object.remove("documents").unwrap_or_default();
    let documents = documents.as_array().into_iter().flatten().map(|document| {
        let text = |key: &str| document[key].as_str().unwrap_or_default();
        listed(text("sequence"), text("type"), text("filename"), text("description"))
    });
    let mut fields = Vec::new();
    object.iter().for_each(|(name, value)| flatten(name, value, &mut fields));
    let header = header::build(fields.into_iter(), Dialect::Absent);
    (!header.key.accession.is_empty()).then(|| Listing { header, documents: documents.collect() })
}

/// The JSON parser bounds the depth.
fn flatten(name: &str, value: &Value, fields: &mut Vec<Field<'static>>) {
    match value {
        Value::Array(values) => values.iter().for_each(|value| flatten(name, value, fields)),
        Value::Object(object) => {
            fields.push(field(name, ""));
            // JSON keeps no order, and a party's data, or a former name, must come before what belongs to it.
            let mut members: Vec<_> = object.iter().collect();
            members.sort_by_key(|(name, _)| !(name.ends_with("data") || name.ends_with("conformed-name")));
            members.into_iter().for_each(|(name, value)| flatten(name, value, fields));
            fields.push(field(&format!("/{name}"), ""));
        }
        Value::String(text) => fields.push(field(name, text)),
        Value::Number(number) => fields.push(field(name, number.to_string())),
        Value::Bool(_) | Value::Null => {}
    }
}

fn index_page(page: &str) -> Option<Listing> {
    let dom = tl::parse(page, tl::ParserOptions::default()).ok()?;
    let (mut fields, mut parties, mut documents) = (Vec::new(), Vec::new(), Vec::new());
    let (mut label, mut cells) = (String::new(), Vec::new());
    for tag in dom.nodes().iter().filter_map(tl::Node::as_tag) {
        let attributes = tag.attributes();
        match (tag.name().as_bytes(), attributes.id().or(attributes.class()).map_or(&[][..], tl::Bytes::as_bytes)) {
            (_, b"secNum") => fields.push(field("ACCESSION-NUMBER", text_of(tag))),
            (_, b"formName") => fields.extend(form(&text_of(tag))),
            (_, b"infoHead") => label = text_of(tag),
            (_, b"info") => fields.extend(renamed(&label, &PAGE_FIELDS).map(|name| field(name, text_of(tag)))),
            (_, b"companyName") => parties.extend(party(&text_of(tag)).into_iter().flatten()),
            (b"tr", _) => cells.clear(),
            (b"td", _) => {
                cells.push(text_of(tag));
                if let [sequence, description, link, r#type] = &cells[..]
                    && !sequence.is_empty()
                {
                    // An inline report's name is followed by the word "iXBRL".
                    let name = file_name(link.split(' ').next().unwrap_or(link));
                    documents.push(listed(sequence, r#type, name, description));
                }
            }
            _ => {}
        }
    }
    Some(Listing { header: header::build(fields.into_iter().chain(parties), Dialect::Absent), documents })
}

/// From the element's source, because the tree's own way to its text recurses.
fn text_of(tag: &tl::HTMLTag) -> String {
    let source = tag.raw().as_bytes();
    cover_page::text_of(Tokenizer::new(&source[..source.len().min(LONGEST_VALUE)]))
}

fn renamed<'a>(word: &str, names: &[(&str, &'a str)]) -> Option<&'a str> {
    names.iter().find(|(on_page, _)| *on_page == word).map(|(_, name)| *name)
}

/// From `Form 10-K - Annual report:`.
fn form(text: &str) -> Option<Field<'static>> {
    Some(field("TYPE", text.strip_prefix("Form ")?.split(" - ").next()?))
}

/// From `Acme Corp (Filer) CIK: 0000012345 (see all company filings)`.
fn party(text: &str) -> Option<[Field<'static>; 4]> {
    let (named, cik) = text.rsplit_once(") CIK: ")?;
    let (name, role) = named.rsplit_once(" (")?;
    Some([
        field(renamed(role, &PAGE_ROLES).unwrap_or(role), ""),
        field("COMPANY-DATA", ""),
        field("CONFORMED-NAME", name),
        field("CIK", cik.split(' ').next()?),
    ])
}
