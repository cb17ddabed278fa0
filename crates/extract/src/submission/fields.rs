//! Reads a header's lines, in either dialect, as fields under the tagged dialect's names.

use std::borrow::Cow;

use memchr::memchr2;

use crate::markup::unescape_closed;
use crate::rows::CompactString;

/// The indented dialect's names, with dashes for spaces, where the tagged dialect has another.
const TAGGED_NAMES: &[(&str, &str)] = &[
    ("CONFORMED-SUBMISSION-TYPE", "TYPE"),
    ("CONFORMED-PERIOD-OF-REPORT", "PERIOD"),
    ("FILED-AS-OF-DATE", "FILING-DATE"),
    ("DATE-AS-OF-CHANGE", "DATE-OF-FILING-DATE-CHANGE"),
    ("ITEM-INFORMATION", "ITEMS"),
    ("COMPANY-CONFORMED-NAME", "CONFORMED-NAME"),
    ("CENTRAL-INDEX-KEY", "CIK"),
    ("STANDARD-INDUSTRIAL-CLASSIFICATION", "ASSIGNED-SIC"),
    ("EIN", "IRS-NUMBER"),
    ("SEC-ACT", "ACT"),
    ("SEC-FILE-NUMBER", "FILE-NUMBER"),
    ("STREET-1", "STREET1"),
    ("STREET-2", "STREET2"),
    ("BUSINESS-PHONE", "PHONE"),
    ("DATE-OF-NAME-CHANGE", "DATE-CHANGED"),
];

pub struct Field<'a> {
    /// In capitals. A closing tag's starts with a slash.
    pub name: CompactString,
    /// Empty for a container, a flag or a blank value.
    pub value: Cow<'a, str>,
    /// Whether it is a line of the indented dialect with no indent.
    pub at_top: bool,
}

/// Lines that end in CR, LF or both, without the empty ones.
pub fn lines(mut text: &str) -> impl Iterator<Item = &str> {
    let all = std::iter::from_fn(move || {
        let end = memchr2(b'\n', b'\r', text.as_bytes()).unwrap_or(text.len());
        let line = (!text.is_empty()).then_some(&text[..end]);
        text = &text[text.len().min(end + 1)..];
        line
    });
    all.filter(|line| !line.is_empty())
}

/// Splits `<NAME>value` or `NAME: value` at the first bracket or colon, since values may hold either.
pub fn field(line: &str) -> Option<Field<'_>> {
    // Headers of the mid-1990s push the bracket that closes an SIC code onto the next line.
    let line = line.strip_prefix(']').unwrap_or(line);
    let text = line.trim_ascii();
    let (text, separator) = text.strip_prefix('<').map_or((text, ':'), |tag| (tag, '>'));
    let (name, value) = text.split_once(separator)?;
    let dashed = |c: char| if matches!(c, ' ' | '_') { '-' } else { c.to_ascii_uppercase() };
    let mut name: CompactString = name.trim_ascii().chars().map(dashed).collect();
    if separator == ':'
        && let Some((_, tagged)) = TAGGED_NAMES.iter().find(|(indented, _)| name == *indented)
    {
        name = CompactString::const_new(tagged);
    }
    let at_top = separator == ':' && !line.starts_with(char::is_whitespace);
    Some(Field { name, value: unescape_closed(value.trim_ascii()), at_top })
}
