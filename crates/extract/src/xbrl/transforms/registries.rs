//! The names in each registry, and the rule that each stands for.

use rustc_hash::FxHashMap;

use self::Rule::{Fixed, Function};
use super::dates::{Calendar, Pattern};
use super::figures::{self, Grouping};
use super::months::{self, Months};
use super::{codes, dates, number_words};
use crate::rows::CompactString;

/// What a transform does.
#[derive(Clone)]
pub enum Rule {
    /// The same result for any text.
    Fixed(&'static str),
    Function(fn(&str) -> Option<CompactString>),
    Date(Pattern),
}

/// Registries that share names. A later one of a family only adds to the earlier.
#[derive(Clone, Copy, PartialEq)]
pub enum Family {
    /// 2010-04-20, and its draft of 2008.
    First,
    /// 2011-07-31 and 2015-02-26.
    Joined,
    /// 2020-02-12 and 2022-02-16.
    Hyphenated,
    Sec,
}

impl Family {
    pub fn of(namespace: &str) -> Option<Self> {
        match namespace.strip_prefix("http://www.xbrl.org/inlineXBRL/transformation/").unwrap_or(namespace) {
            "2010-04-20" | "http://www.xbrl.org/2008/inlineXBRL/transformation" => Some(Self::First),
            "2011-07-31" | "2015-02-26" => Some(Self::Joined),
            "2020-02-12" | "2022-02-16" => Some(Self::Hyphenated),
            "http://www.sec.gov/inlineXBRL/transformation/2015-08-31" => Some(Self::Sec),
            _ => None,
        }
    }
}

/// A date's name, its layout (see [`Pattern`]) and its month names.
type DateRow = (&'static str, &'static str, Months);

const FIRST_DATES: &[DateRow] = &[
    ("datedoteu dateslasheu", "{d}_{m}_{y}", months::NONE),
    ("datedotus dateslashus", "{m}_{d}_{y}", months::NONE),
    ("dateslashdaymontheu", "{d}_{m}", months::NONE),
    ("dateslashmonthdayus", "{m}_{d}", months::NONE),
    ("datelonguk dateshortuk", "{d}_{n}_{y}", months::ENGLISH),
    ("datelongus dateshortus", "{n}_{d}_{y}", months::ENGLISH),
    ("datelongdaymonthuk dateshortdaymonthuk", "{d}_{n}", months::ENGLISH),
    ("datelongmonthdayus dateshortmonthdayus", "{n}_{d}", months::ENGLISH),
    ("datelongmonthyear dateshortmonthyear", "{n}_{y}", months::ENGLISH),
    ("datelongyearmonth dateshortyearmonth", "{y}_{n}", months::ENGLISH),
];

const JOINED_DATES: &[DateRow] = &[
    ("datedaymonth", "{d}_{m}", months::NONE),
    ("datemonthday", "{m}_{d}", months::NONE),
    ("datemonthyear", "{m}_{y}", months::NONE),
    ("datedaymonthyear", "{d}_{m}_{y}", months::NONE),
    ("datemonthdayyear", "{m}_{d}_{y}", months::NONE),
    ("dateyearmonthday", "{Y}~{M}~{D}", months::NONE),
    ("dateyearmonthcjk", r"{Y}\s*年\s*{M}\s*月", months::NONE),
    ("dateyearmonthdaycjk", r"{Y}\s*年\s*{M}\s*月\s*{D}\s*日", months::NONE),
    ("datedaymonthen", "{d}_{n}", months::ENGLISH),
    ("datemonthdayen", "{n}_{d}[A-Za-z]{0,2}", months::ENGLISH),
    ("datemonthyearen", "{n}_{y}", months::ENGLISH),
    ("dateyearmonthen", "{y}_{n}", months::ENGLISH),
    ("datedaymonthyearen", "{d}_{n}_{y}", months::ENGLISH),
    ("datemonthdayyearen", "{n}_{d}_{y}", months::ENGLISH),
    ("datedaymonthdk", r"(?i){d}_{n}(?:[a-z]*|\.)", months::DANISH),
    ("datemonthyeardk", "(?i){n}[^0-9]*{y}", months::DANISH),
    ("datedaymonthyeardk", "(?i){d}_{n}[^0-9]*{y}", months::DANISH),
    ("datemonthyearin", "{n}~{Y}", months::HINDI),
    ("datedaymonthyearin", "{D}~(?:{n}|(?<m>[०-९]{1,2}))~{Y}", months::HINDI),
];

const HYPHENATED_DATES: &[DateRow] = &[
    ("date-day-month", r"{D}~{M}\D*", months::NONE),
    ("date-month-day", r"{M}~{D}\D*", months::NONE),
    ("date-month-year", r"{M}~{Y}\D*", months::NONE),
    ("date-year-month", r"{Y}~{M}\D*", months::NONE),
    ("date-day-month-year", r"{D}~{M}~{Y}\D*", months::NONE),
    ("date-month-day-year", r"{M}~{D}~{Y}\D*", months::NONE),
    ("date-year-month-day", r"{Y}~{M}~{D}\D*", months::NONE),
    ("date-day-monthroman", r"(?i){d}[^0-9ivx]*{n}[^0-9ivx]*", months::ROMAN),
    ("date-monthroman-year", r"(?i){n}[^0-9ivx]*{y}\D*", months::ROMAN),
    ("date-day-monthroman-year", r"(?i){d}[^0-9ivx]*{n}[^0-9ivx]*{y}\D*", months::ROMAN),
];

/// The layouts of the names that end in a language. Every language gets each, though the registries list fewer.
const LAYOUTS: &[(&str, &str)] = &[
    ("day-monthname", r"(?i){D}\D*?{n}\D*"),
    ("monthname-day", r"(?i){n}\D*{D}\D*"),
    ("monthname-year", r"(?i){n}\D*{Y}\D*"),
    ("year-monthname", r"(?i){Y}\D*?{n}\D*"),
    ("day-monthname-year", r"(?i){D}\D*?{n}\D*{Y}\D*"),
    ("monthname-day-year", r"(?i){n}\D*{D}~{Y}\D*"),
    ("year-day-monthname", r"(?i){Y}~{D}\D*?{n}\D*"),
    ("year-monthname-day", r"(?i){Y}\D*?{n}\D*{D}\D*"),
];

const ERA_MONTH: &str = r"(?<e>明治?|大正?|昭和?|平成?|令和?)\s*(?<y>\d{1,2}|元)\s*年\s*{M}\s*月";
const ERA_DAY: &str = r"(?<e>明治?|大正?|昭和?|平成?|令和?)\s*(?<y>\d{1,2}|元)\s*年\s*{M}\s*月\s*{D}\s*日";
const SAKA_DAY: &str = r"{D}\D*?{n}\D*{Y}";

fn first() -> Vec<(&'static str, Rule)> {
    vec![
        ("numdash", Function(figures::dash)),
        ("numcommadot numspacedot", Function(|text| figures::decimal(text, '.', Grouping::Thousands))),
        ("numcomma numdotcomma numspacecomma", Function(|text| figures::decimal(text, ',', Grouping::Thousands))),
    ]
}

fn joined() -> Vec<(&'static str, Rule)> {
    vec![
        ("booleanfalse", Fixed("false")),
        ("booleantrue", Fixed("true")),
        ("nocontent", Fixed("")),
        ("zerodash", Function(figures::dash)),
        ("numdotdecimal", Function(|text| figures::decimal(text, '.', Grouping::Thousands))),
        ("numcommadecimal", Function(|text| figures::decimal(text, ',', Grouping::Thousands))),
        ("numdotdecimalin", Function(|text| figures::decimal(text, '.', Grouping::Indian))),
        ("numunitdecimal", Function(|text| figures::units(text, Grouping::Thousands))),
        ("numunitdecimalin", Function(|text| figures::units(text, Grouping::Indian))),
        ("dateerayearmonthjp", date(ERA_MONTH, months::NONE, Calendar::Japanese)),
        ("dateerayearmonthdayjp", date(ERA_DAY, months::NONE, Calendar::Japanese)),
        ("calindaymonthyear", date(SAKA_DAY, months::SAKA, Calendar::Saka)),
    ]
}

fn hyphenated() -> Vec<(&'static str, Rule)> {
    vec![
        ("fixed-false", Fixed("false")),
        ("fixed-true", Fixed("true")),
        ("fixed-empty", Fixed("")),
        ("fixed-zero", Fixed("0")),
        ("num-dot-decimal num-dot-decimal-apos", Function(|text| figures::decimal(text, '.', Grouping::Any))),
        ("num-comma-decimal num-comma-decimal-apos", Function(|text| figures::decimal(text, ',', Grouping::Any))),
        ("num-unit-decimal num-unit-decimal-apos", Function(|text| figures::units(text, Grouping::Any))),
        ("date-jpn-era-year-month", date(ERA_MONTH, months::NONE, Calendar::Japanese)),
        ("date-jpn-era-year-month-day", date(ERA_DAY, months::NONE, Calendar::Japanese)),
        ("date-ind-day-monthname-year-hi", date(SAKA_DAY, months::SAKA, Calendar::Saka)),
    ]
}

fn sec() -> Vec<(&'static str, Rule)> {
    vec![
        ("duryear", Function(|text| figures::duration(text, figures::YEARS))),
        ("durmonth", Function(|text| figures::duration(text, figures::MONTHS))),
        ("durweek", Function(|text| figures::duration(text, figures::WEEKS))),
        ("durday", Function(|text| figures::duration(text, figures::DAYS))),
        ("durhour", Function(|text| figures::duration(text, figures::HOURS))),
        ("durwordsen", Function(number_words::duration)),
        ("numwordsen", Function(number_words::number)),
        ("numinf", Fixed("INF")),
        ("numneginf", Fixed("-INF")),
        ("numnan", Fixed("NaN")),
        ("boolballotbox", Function(|text| codes::ballot(text, "false", "true"))),
        ("yesnoballotbox", Function(|text| codes::ballot(text, "No", "Yes"))),
        ("datequarterend", Function(dates::quarter_end)),
        ("stateprovnameen", Function(codes::state)),
        ("countrynameen", Function(codes::country)),
        ("edgarprovcountryen", Function(codes::edgar_place)),
        ("exchnameen", Function(codes::exchange)),
        ("entityfilercategoryen", Function(codes::filer_category)),
    ]
}

fn date(layout: &'static str, months: Months, calendar: Calendar) -> Rule {
    Rule::Date(Pattern::new(layout, months, calendar))
}

/// Every transform, by name.
pub fn rules() -> FxHashMap<String, (Family, Rule)> {
    let families: [(_, fn() -> Vec<_>, _); 4] = [
        (Family::First, first, FIRST_DATES),
        (Family::Joined, joined, JOINED_DATES),
        (Family::Hyphenated, hyphenated, HYPHENATED_DATES),
        (Family::Sec, sec, &[]),
    ];
    let mut rules = FxHashMap::default();
    for (family, rows, dates) in families {
        let dates = dates.iter().map(|&(names, layout, months)| (names, date(layout, months, Calendar::Gregorian)));
        for (names, rule) in rows().into_iter().chain(dates) {
            rules.extend(names.split(' ').map(|name| (name.to_owned(), (family, rule.clone()))));
        }
    }
    for &(language, months) in months::LANGUAGES {
        for (order, layout) in LAYOUTS {
            let rule = date(layout, months, Calendar::Gregorian);
            rules.insert(format!("date-{order}-{language}"), (Family::Hyphenated, rule));
        }
    }
    rules
}
