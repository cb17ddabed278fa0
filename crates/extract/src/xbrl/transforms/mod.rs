//! The inline XBRL transformation registries, which turn displayed text into a value.

mod characters;
mod codes;
mod dates;
mod figures;
mod months;
mod number_words;
mod registries;

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::rows::CompactString;
use registries::{Family, Rule};

#[derive(Clone, Copy)]
pub struct Transform(Family, &'static Rule);

impl Transform {
    /// Without a namespace, as when a page declares it below its root, the name alone decides: no two families
    /// give one name different meanings.
    pub fn find(namespace: Option<&str>, name: &str) -> Option<Self> {
        static RULES: LazyLock<FxHashMap<String, (Family, Rule)>> = LazyLock::new(registries::rules);
        let (family, rule) = RULES.get(name)?;
        namespace.is_none_or(|namespace| Family::of(namespace) == Some(*family)).then_some(Self(*family, rule))
    }

    pub fn ignores_text(self) -> bool {
        matches!(self.1, Rule::Fixed(_))
    }

    /// `None` if the transform doesn't accept the text.
    pub fn apply(self, text: &str) -> Option<CompactString> {
        let text = text.trim_ascii();
        // The SEC's transforms take a no-break space between words, but not around them.
        if self.0 == Family::Sec && text.trim().len() != text.len() && !self.ignores_text() {
            return None;
        }
        match self.1 {
            Rule::Fixed(value) => Some(CompactString::const_new(value)),
            Rule::Function(function) => function(text),
            Rule::Date(pattern) => pattern.read(text),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_each_kind_of_text() {
        let cases = [
            ("num-dot-decimal", " 1,234\u{a0}567.80 ", Some("1234567.80")),
            ("num-dot-decimal", ".5", Some("0.5")),
            ("num-dot-decimal", "(5)", None),
            ("num-comma-decimal-apos", "1'234,5", Some("1234.5")),
            ("num-unit-decimal", "3 dollars 5 cents", Some("3.05")),
            ("numdotdecimal", "12,34", None),
            ("numspacecomma", "1 234,5", Some("1234.5")),
            ("datelongus", "March 5, 2011", Some("2011-03-05")),
            ("date-monthname-day-year-en", "Sept. 30th, 2023", Some("2023-09-30")),
            ("date-monthname-day-year-en", "February 30, 2023", None),
            ("date-month-day", "12/31", Some("--12-31")),
            ("date-day-monthname-year-es", "1 de marzo de 2020", Some("2020-03-01")),
            ("date-day-monthname-year-cs", "4. července 2021", Some("2021-07-04")),
            ("date-day-monthname-year-cs", "4. června 2021", Some("2021-06-04")),
            ("date-day-monthroman-year", "2.VIII.2019", Some("2019-08-02")),
            ("date-year-monthname-hu", "2020. május", Some("2020-05")),
            ("duryear", "2.5", Some("P2Y6M")),
            ("duryear", "0.8", Some("P0Y9M18D")),
            ("durday", "-1.50", Some("-P1DT12H")),
            ("durday", "1e2", None),
            ("durmonth", "0", Some("P0M")),
            ("durwordsen", "Three years and 6 months", Some("P3Y6M")),
            ("numwordsen", "two thousand, one hundred and twenty-one", Some("2121")),
            ("numwordsen", "one two", None),
            ("stateprovnameen", "DELAWARE", Some("DE")),
            ("edgarprovcountryen", "Cayman Islands", Some("E9")),
            ("edgarprovcountryen", "British Columbia, Canada", Some("A1")),
            ("exchnameen", "The Nasdaq Global Select Market", Some("NASDAQ")),
            ("entityfilercategoryen", "Non-Accelerated filer", Some("Non-accelerated Filer")),
        ];
        for (name, text, expected) in cases {
            assert_eq!(Transform::find(None, name).unwrap().apply(text).as_deref(), expected, "{name} of {text}");
        }
    }

    #[test]
    fn a_name_belongs_to_its_registry() {
        assert!(
            Transform::find(Some("http://www.xbrl.org/inlineXBRL/transformation/2015-02-26"), "zerodash").is_some()
        );
        assert!(Transform::find(Some("http://example.com/formats"), "zerodash").is_none());
    }

    #[test]
    fn every_layout_compiles() {
        for (name, (_, rule)) in registries::rules() {
            if let Rule::Date(pattern) = rule {
                assert_eq!(pattern.read("no date"), None, "{name}");
            }
        }
    }
}
