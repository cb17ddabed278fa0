//! Reads a header's lines, in either dialect, as fields under the tagged dialect's names.

use std::borrow::Cow;

use memchr::memchr2;
use smallvec::SmallVec;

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
    /// Whether it is known to lie outside every party.
    pub at_top: bool,
}

/// Lines that end in CR, LF or both, without the empty ones.
pub fn lines(mut bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    let all = std::iter::from_fn(move || {
        let end = memchr2(b'\n', b'\r', bytes).unwrap_or(bytes.len());
        let line = (!bytes.is_empty()).then_some(&bytes[..end]);
        bytes = &bytes[bytes.len().min(end + 1)..];
        line
    });
    all.filter(|line| !line.is_empty())
}

/// Splits `<NAME>value` or `NAME: value` at the first bracket or colon, since values may hold either.
pub fn field(line: &[u8]) -> Option<Field<'_>> {
    // Headers of the mid-1990s push the bracket that closes an SIC code onto the next line.
    let line = line.strip_prefix(b"]").unwrap_or(line);
    let (text, separator) = match line.trim_ascii() {
        [b'<', tag @ ..] => (tag, b'>'),
        text => (text, b':'),
    };
    let end = text.iter().position(|&byte| byte == separator)?;
    let dashed = |&byte: &u8| if matches!(byte, b' ' | b'_') { b'-' } else { byte.to_ascii_uppercase() };
    let name: SmallVec<[u8; 64]> = text[..end].trim_ascii().iter().map(dashed).collect();
    let mut name = CompactString::new(String::from_utf8_lossy(&name));
    if separator == b':'
        && let Some((_, tagged)) = TAGGED_NAMES.iter().find(|(indented, _)| name == *indented)
    {
        name = CompactString::const_new(tagged);
    }
    let at_top = separator == b':' && !line[0].is_ascii_whitespace();
    Some(Field { name, value: String::from_utf8_lossy(text[end + 1..].trim_ascii()), at_top })
}
