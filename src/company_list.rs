//! Reads a list of companies as people paste it from a spreadsheet or a file.

use std::str::FromStr;

use serde::de::Error;
use serde::{Deserialize, Deserializer};

/// The tickers or CIKs in a text, between commas, spaces, line breaks and byte order marks.
pub fn names(text: &str) -> impl Iterator<Item = &str> {
    text.split(|it: char| it.is_whitespace() || matches!(it, ',' | '\u{feff}')).filter(|name| !name.is_empty())
}

#[derive(Clone, Debug, Default)]
pub struct Ciks(pub Vec<i64>);

impl FromStr for Ciks {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let cik = |name: &str| name.parse().map_err(|_| format!("`{}` is not a CIK", name.escape_debug()));
        let ciks: Vec<i64> = names(text).map(cik).collect::<Result<_, _>>()?;
        // No CIK at all would mean every company.
        if ciks.is_empty() { Err("it holds no CIK".into()) } else { Ok(Self(ciks)) }
    }
}

/// From a number, a text as for the flag, or an array of those.
impl<'de> Deserialize<'de> for Ciks {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let values = match toml::Value::deserialize(deserializer)? {
            toml::Value::Array(values) => values,
            value => vec![value],
        };
        let mut ciks = Vec::new();
        for value in values {
            match value {
                toml::Value::Integer(cik) => ciks.push(cik),
                toml::Value::String(text) => ciks.extend(text.parse::<Self>().map_err(D::Error::custom)?.0),
                _ => return Err(D::Error::custom("write CIKs as numbers or as text")),
            }
        }
        Ok(Self(ciks))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pasted_list_is_read_and_an_empty_one_is_refused() {
        let read = |text: &str| text.parse::<Ciks>().map(|ciks| ciks.0);
        assert_eq!(read("\u{feff}0000000077\r\n78, 79\t80,\n"), Ok(vec![77, 78, 79, 80]));
        assert_eq!(read("77 MILL"), Err("`MILL` is not a CIK".into()));
        assert_eq!(read(" ,\n"), Err("it holds no CIK".into()));
    }
}
