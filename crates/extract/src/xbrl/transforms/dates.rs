//! Dates in any layout, language and calendar of the registries.

use std::sync::{LazyLock, OnceLock};

use chrono::{Datelike, Days};
use compact_str::{ToCompactString, format_compact};
use regex::{Captures, Regex};

use super::characters::integer;
use super::months::Months;
use crate::rows::{CompactString, Date};

/// What a layout's placeholders stand for. Capitals also take the digits of other scripts.
const PLACEHOLDERS: &[(&str, &str)] = &[
    ("_", "[^0-9]+"),
    ("~", r"\D+"),
    ("{d}", "(?<d>[0-9]{1,2})"),
    ("{m}", "(?<m>[0-9]{1,2})"),
    ("{y}", "(?<y>[0-9]{4}|[0-9]{1,2})"),
    ("{D}", r"(?<d>\d{1,2})"),
    ("{M}", r"(?<m>\d{1,2})"),
    ("{Y}", r"(?<y>\d{4}|\d{1,2})"),
    // Far smaller than all of Unicode's digits, and so quicker to compile.
    (r"\d", "[0-9０-９०-९]"),
    (r"\D", "[^0-9０-９०-९]"),
];

/// Each era's first character, and the year before its first.
const ERAS: &[(char, i32)] = &[('明', 1867), ('大', 1911), ('昭', 1925), ('平', 1988), ('令', 2018)];
/// A leap year, in which every day and month exists.
const ANY_YEAR: i32 = 2000;

#[derive(Clone, Copy)]
pub enum Calendar {
    Gregorian,
    Japanese,
    Saka,
}

/// A regular expression with [`PLACEHOLDERS`], and `{n}` for a month's name. It is compiled at its first use.
#[derive(Clone)]
pub struct Pattern {
    layout: &'static str,
    months: Months,
    calendar: Calendar,
    regex: OnceLock<Regex>,
}

impl Pattern {
    pub fn new(layout: &'static str, months: Months, calendar: Calendar) -> Self {
        Self { layout, months, calendar, regex: OnceLock::new() }
    }

    fn compile(&self) -> Regex {
        let layout = PLACEHOLDERS.iter().fold(self.layout.to_owned(), |layout, (from, to)| layout.replace(from, to));
        let mut names: Vec<_> = self.months.split(' ').zip(1..).map(|(name, at)| format!("(?<n{at}>{name})")).collect();
        // The first alternative wins, and the Czech for July starts with the word for June.
        names.reverse();
        let layout = layout.replace("{n}", &format!("(?:{})", names.join("|")));
        Regex::new(&format!("^(?:{layout})$")).expect("the layouts are valid")
    }

    pub fn read(&self, text: &str) -> Option<CompactString> {
        let regex = self.regex.get_or_init(|| self.compile());
        let found = regex.captures(text)?;
        let number = |name| found.name(name).map(|digits| integer(digits.as_str()));
        let mut groups = regex.capture_names().zip(found.iter());
        let month =
            number("m").or_else(|| groups.find_map(|(name, at)| at.and(name)?.strip_prefix('n')?.parse().ok()))?;
        let year = match self.calendar {
            Calendar::Gregorian => found.name("y").map(|year| full_year(year.as_str(), 2000)),
            Calendar::Japanese => Some(era_year(&found)?),
            Calendar::Saka => return saka(&found["y"], month, number("d")?).map(|date| date.to_compact_string()),
        };
        let date = Date::from_ymd_opt(year.unwrap_or(ANY_YEAR), month, number("d").unwrap_or(1))?;
        Some(match (year, number("d")) {
            (None, _) => format_compact!("--{month:02}-{:02}", date.day()),
            (Some(year), None) => format_compact!("{year:04}-{month:02}"),
            (Some(_), Some(_)) => date.to_compact_string(),
        })
    }
}

fn full_year(digits: &str, century: i32) -> i32 {
    integer(digits) as i32 + if digits.chars().count() <= 2 { century } else { 0 }
}

fn era_year(found: &Captures) -> Option<i32> {
    let (_, before) = ERAS.iter().find(|(era, _)| found["e"].starts_with(*era))?;
    Some(before + if &found["y"] == "元" { 1 } else { integer(&found["y"]) as i32 })
}

/// A short year is the one that falls in the Gregorian years 2000 to 2099.
fn saka(year: &str, month: u32, day: u32) -> Option<Date> {
    let in_century = |century| {
        // The year starts on the 81st day of the Gregorian one, and a leap day lengthens its first month.
        let first = Date::from_yo_opt(full_year(year, century) + 78, 81)?;
        let length = |month| if (2..=6).contains(&month) || (month == 1 && first.leap_year()) { 31 } else { 30 };
        let before: u32 = (1..month).map(length).sum();
        (1..=length(month)).contains(&day).then(|| first + Days::new((before + day - 1).into()))
    };
    in_century(1900).filter(|date| date.year() >= 2000).or_else(|| in_century(2000))
}

/// The last day of a calendar quarter such as "3rd quarter, 1999" or "1999 Q4".
pub fn quarter_end(text: &str) -> Option<CompactString> {
    const QUARTERS: [(&str, &str); 4] =
        [("1 first", "03-31"), ("2 second", "06-30"), ("3 third", "09-30"), ("4 fourth last", "12-31")];
    static PARTS: LazyLock<Regex> =
        LazyLock::new(|| Regex::new("[0-9]+|first|second|third|fourth|last").expect("the pattern is valid"));
    let text = text.to_ascii_lowercase();
    let mut parts: Vec<&str> = PARTS.find_iter(&text).map(|part| part.as_str()).collect();
    let year = parts.remove(parts.iter().position(|part| part.len() == 4 && part.parse::<u16>().is_ok())?);
    let [quarter] = parts[..] else { return None };
    let (_, end) = QUARTERS.iter().find(|(names, _)| names.split(' ').any(|name| name == quarter))?;
    Some(format_compact!("{year}-{end}"))
}
