//! The Items of Form 8-K, by which a header is read and a report is divided.

use std::ops::RangeInclusive;

use crate::rows::Date;
use crate::scan::starts_in_any_case;

pub struct CurrentItem {
    /// Its number before the renumbering; empty if it is newer.
    pub before: &'static str,
    /// The filing years in which it had that number.
    pub years_before: RangeInclusive<i32>,
    /// Its number since; empty if it was dropped or reworded.
    pub since: &'static str,
    /// The name of its topic.
    pub topic: &'static str,
    /// The ways in which EDGAR's title for it starts.
    titles: &'static [&'static str],
}

/// The Items that announce results, since the renumbering and before it.
pub const RESULTS_ITEMS: [&str; 2] = ["2.02", "12"];
/// Those that announce an acquisition, whose exhibits hold the acquired business's statements.
pub const ACQUISITION_ITEMS: [&str; 2] = ["2.01", "2"];

const RENUMBERED_IN: i32 = 2004;
const RENUMBERED: Option<Date> = Date::from_ymd_opt(RENUMBERED_IN, 8, 23);

const fn item(
    before: &'static str,
    since: &'static str,
    topic: &'static str,
    titles: &'static [&'static str],
) -> CurrentItem {
    CurrentItem { before, years_before: 0..=RENUMBERED_IN, since, topic, titles }
}

pub static CURRENT_ITEMS: &[CurrentItem] = &[
    item("", "1.01", "material_agreement", &["entry into a material"]),
    item("", "1.02", "agreement_termination", &["termination of a material"]),
    item("3", "1.03", "bankruptcy", &["bankruptcy"]),
    item("", "1.04", "mine_safety", &["mine safety"]),
    item("", "1.05", "cybersecurity", &["material cybersecurity"]),
    item("2", "", "acquisition_or_disposition", &["acquisition or disposition"]),
    item("", "2.01", "acquisition_or_disposition", &["completion of acquisition"]),
    item("12", "2.02", "results_of_operations", &["results of operations"]),
    item("", "2.03", "financial_obligation", &["creation of a direct financial"]),
    item("", "2.04", "triggering_event", &["triggering events"]),
    item("", "2.05", "exit_costs", &["cost associated with exit", "costs associated with exit"]),
    item("", "2.06", "impairment", &["material impairments"]),
    item("", "3.01", "delisting", &["notice of delisting"]),
    item("", "3.02", "securities_sales", &["unregistered sales"]),
    item("", "3.03", "holder_rights", &["material modification"]),
    item("4", "4.01", "accountant_changes", &["changes in registrant's certifying"]),
    item("", "4.02", "non_reliance", &["non-reliance"]),
    item("1", "5.01", "change_in_control", &["changes in control"]),
    item("6", "", "director_and_officer_changes", &["resignations of"]),
    item("", "5.02", "director_and_officer_changes", &["departure of directors"]),
    item("8", "", "charter_or_fiscal_year", &["change in fiscal year"]),
    item("", "5.03", "charter_or_fiscal_year", &["amendments to articles"]),
    item("11", "5.04", "trading_suspension", &["temporary suspension"]),
    item("10", "5.05", "code_of_ethics", &["amendments to the registrant's code"]),
    item("", "5.06", "shell_status", &["change in shell company"]),
    item("", "5.07", "shareholder_votes", &["submission of matters"]),
    item("", "5.08", "director_nominations", &["shareholder nominations", "shareholder director nominations"]),
    item("", "6.01", "abs_material", &["abs informational"]),
    item("", "6.02", "servicer_change", &["change of servicer"]),
    item("", "6.03", "credit_enhancement", &["change in credit enhancement"]),
    item("", "6.04", "missed_distribution", &["failure to make a required"]),
    item("", "6.05", "securities_act_updating", &["securities act updating"]),
    item("", "6.06", "static_pool", &["static pool"]),
    CurrentItem { years_before: 2000..=RENUMBERED_IN, ..item("9", "7.01", "regulation_fd", &["regulation fd"]) },
    CurrentItem { years_before: 0..=1999, ..item("9", "", "securities_sales", &[]) },
    item("5", "8.01", "other_information", &["other events"]),
    item("7", "9.01", "exhibits", &["financial statements and exhibits"]),
];

/// The number of an Item that a header lists by title. `None` for a number, and for a title that is not known.
pub fn number_of(title: &str, filed: Option<Date>) -> Option<&'static str> {
    let opens = |start: &&str| starts_in_any_case(title.as_bytes(), start.as_bytes());
    let &CurrentItem { before, since, .. } = CURRENT_ITEMS.iter().find(|item| item.titles.iter().any(opens))?;
    let is_old = filed.is_some() && filed < RENUMBERED;
    Some(if since.is_empty() || (is_old && !before.is_empty()) { before } else { since })
}
