//! What a form type such as `10-K405/A`, or a document type such as `EX-13.1`, says about its contents.

use crate::scan::{split_digits, starts_in_any_case};

/// Forms that are read alike. `10-K405`, `10-KT` and `10-K/A` are all [`Family::Annual`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Family {
    Annual,
    SmallAnnual,
    ForeignAnnual,
    CanadianAnnual,
    /// The annual report of an employees' savings plan.
    PlanAnnual,
    Quarterly,
    SmallQuarterly,
    Current,
    ForeignCurrent,
    /// The annual report to shareholders, filed by itself.
    ToShareholders,
    /// Registers a class of securities, and is laid out as a 10-K is.
    Registration,
    /// Registers an offering, and holds its prospectus.
    Offering,
    /// Any other prospectus, or a registration that holds one. Its statements, if any, may be another company's.
    Prospectus,
    /// A proxy or information statement.
    Proxy,
    Other,
    /// Neither the header nor the cover names the form.
    #[default]
    Unknown,
}

use Family::*;

/// How each family's types start, as EDGAR spells them. The longer of two alike comes first.
const FAMILIES: [(&str, Family); 33] = [
    ("10KSB", SmallAnnual),
    ("10QSB", SmallQuarterly),
    ("10-K", Annual),
    ("10-Q", Quarterly),
    ("20-F", ForeignAnnual),
    ("40-F", CanadianAnnual),
    ("11-K", PlanAnnual),
    ("8-K", Current),
    ("6-K", ForeignCurrent),
    ("ARS", ToShareholders),
    ("10-12", Registration),
    ("10SB", Registration),
    ("S-1", Offering),
    ("F-1", Offering),
    ("SB-2", Offering),
    ("S-2", Prospectus),
    ("S-3", Prospectus),
    ("S-4", Prospectus),
    ("SB-1", Prospectus),
    ("SF-", Prospectus),
    ("F-2", Prospectus),
    ("F-3", Prospectus),
    ("F-4", Prospectus),
    ("424", Prospectus),
    ("POS ", Prospectus),
    ("DEF 14", Proxy),
    ("DEFM14", Proxy),
    ("DEFR14", Proxy),
    ("DEFC14", Proxy),
    ("DEFS14", Proxy),
    ("PRE 14", Proxy),
    ("PREM14", Proxy),
    ("PRER14", Proxy),
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Form {
    pub family: Family,
    pub is_amendment: bool,
}

impl Form {
    /// Letter case and dashes count for nothing: `10-KSB` is `10KSB`. An empty name is [`Family::Unknown`].
    pub fn of(name: &str) -> Form {
        let otherwise = if name.is_empty() { Unknown } else { Other };
        let family = split_family(name).map_or(otherwise, |(_, family, _)| family);
        Form { family, is_amendment: name.ends_with("/A") || name.ends_with("/a") }
    }

    /// EDGAR's name for the report that a cover's text starts with: `10-K/A` for `10k/aamendmentno1`.
    pub fn report_named_by(text: &str) -> Option<String> {
        let (name, family, rest) = split_family(text)?;
        let form = Form { family, is_amendment: starts_in_any_case(rest.as_bytes(), b"/A") };
        (form.is_periodic() || form.is_current()).then(|| [name, if form.is_amendment { "/A" } else { "" }].concat())
    }

    /// A company's annual report.
    pub fn is_annual(self) -> bool {
        matches!(self.family, Annual | SmallAnnual | ForeignAnnual | CanadianAnnual)
    }

    /// Whether its period of report ends a fiscal year: a company's, or a plan's.
    pub fn covers_year(self) -> bool {
        self.is_annual() || self.family == PlanAnnual
    }

    pub fn is_quarterly(self) -> bool {
        matches!(self.family, Quarterly | SmallQuarterly)
    }

    /// Whether its period of report ends a fiscal period. That of a current report is only the day of an event.
    pub fn is_periodic(self) -> bool {
        self.covers_year() || self.is_quarterly()
    }

    /// A report of an event, which may carry an earnings release.
    pub fn is_current(self) -> bool {
        matches!(self.family, Current | ForeignCurrent)
    }

    /// Whether the statements in it are the filer's own. A proxy's may be a target's, and an 11-K's are a plan's.
    pub fn has_own_statements(self) -> bool {
        self.is_annual() || self.is_quarterly() || matches!(self.family, ToShareholders | Registration | Offering)
    }

    /// Whether its cover may count the shares outstanding.
    pub fn counts_shares_on_cover(self) -> bool {
        self.is_quarterly() || matches!(self.family, Annual | SmallAnnual | ForeignAnnual | Registration | Unknown)
    }
}

/// The name and family of the form that the text starts with, and the text after it.
fn split_family(text: &str) -> Option<(&'static str, Family, &str)> {
    let is_dash = |c: char| matches!(c, '-' | '\u{2010}'..='\u{2015}');
    FAMILIES.iter().find_map(|&(name, family)| {
        let rest = name.chars().filter(|&c| c != '-').try_fold(text, |rest, letter| {
            rest.trim_start_matches(is_dash).strip_prefix(|c: char| c.eq_ignore_ascii_case(&letter))
        });
        Some((name, family, rest?))
    })
}

/// An exhibit's number under Regulation S-K: 13 for `EX-13.1`. It is 0 for one with a name, such as `EX-FILING FEES`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Exhibit(pub u16);

impl Exhibit {
    /// The annual report to shareholders, which a 10-K's Items may point to.
    pub const ANNUAL_REPORT: Self = Self(13);
    /// In a 20-F, whatever has no other number. It can hold the annual report.
    pub const FOREIGN_ADDITIONAL: Self = Self(15);
    /// A financial data schedule, which holds facts and no prose.
    pub const SCHEDULE: Self = Self(27);
    /// Whatever has no other number: press releases, and the statements of other companies.
    pub const ADDITIONAL: Self = Self(99);

    /// `None` if a document of this type is no exhibit.
    pub fn of(r#type: &str) -> Option<Exhibit> {
        let number = || split_digits(&r#type["EX-".len()..]).0.parse().unwrap_or(0);
        starts_in_any_case(r#type.as_bytes(), b"EX-").then(|| Exhibit(number()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spelling_does_not_change_a_forms_family() {
        let families = ["10-KSB", "10ksb40", "10–K405/A", "NT 10-K", ""].map(|name| Form::of(name).family);
        assert_eq!(families, [SmallAnnual, SmallAnnual, Annual, Other, Unknown]);
        assert!(Form::of("8-K/A").is_amendment && !Form::of("8-K12G3").is_amendment);
    }

    #[test]
    fn an_exhibits_number_ends_at_its_last_digit() {
        let numbers = ["ex-13.1", "EX-13A", "EX-131", "EX-FILING FEES", "10-K"].map(|name| Some(Exhibit::of(name)?.0));
        assert_eq!(numbers, [Some(13), Some(13), Some(131), Some(0), None]);
    }
}
