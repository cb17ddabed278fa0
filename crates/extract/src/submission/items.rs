//! The indented dialect lists a current report's Items by title. This turns them into numbers.

use crate::rows::Date;
use crate::scan::starts_in_any_case;

/// Form 8-K was renumbered on this day.
const RENUMBERED: Option<Date> = Date::from_ymd_opt(2004, 8, 23);

/// How EDGAR's title starts, and the Item's number before and since the renumbering.
const TITLES: &[(&str, &str, &str)] = &[
    ("entry into a material", "", "1.01"),
    ("termination of a material", "", "1.02"),
    ("bankruptcy", "3", "1.03"),
    ("mine safety", "", "1.04"),
    ("material cybersecurity", "", "1.05"),
    ("acquisition or disposition", "2", ""),
    ("completion of acquisition", "", "2.01"),
    ("results of operations", "12", "2.02"),
    ("creation of a direct financial", "", "2.03"),
    ("triggering events", "", "2.04"),
    ("cost associated with exit", "", "2.05"),
    ("costs associated with exit", "", "2.05"),
    ("material impairments", "", "2.06"),
    ("notice of delisting", "", "3.01"),
    ("unregistered sales", "", "3.02"),
    ("material modification", "", "3.03"),
    ("changes in registrant's certifying", "4", "4.01"),
    ("non-reliance", "", "4.02"),
    ("changes in control", "1", "5.01"),
    ("resignations of", "6", ""),
    ("departure of directors", "", "5.02"),
    ("change in fiscal year", "8", ""),
    ("amendments to articles", "", "5.03"),
    ("temporary suspension", "11", "5.04"),
    ("amendments to the registrant's code", "10", "5.05"),
    ("change in shell company", "", "5.06"),
    ("submission of matters", "", "5.07"),
    ("shareholder nominations", "", "5.08"),
    ("shareholder director nominations", "", "5.08"),
    ("abs informational", "", "6.01"),
    ("change of servicer", "", "6.02"),
    ("change in credit enhancement", "", "6.03"),
    ("failure to make a required", "", "6.04"),
    ("securities act updating", "", "6.05"),
    ("static pool", "", "6.06"),
    ("regulation fd", "9", "7.01"),
    ("other events", "5", "8.01"),
    ("financial statements and exhibits", "7", "9.01"),
];

/// `None` for a number, and for a title that is not known.
pub fn number(title: &str, filed: Option<Date>) -> Option<&'static str> {
    let opens = |start: &str| starts_in_any_case(title.as_bytes(), start.as_bytes());
    let &(_, before, since) = TITLES.iter().find(|(start, ..)| opens(start))?;
    let is_old = filed.is_some() && filed < RENUMBERED;
    Some(if since.is_empty() || (is_old && !before.is_empty()) { before } else { since })
}
