//! What the tags of Articles 5, 6, 7, 9, UT and BD measure. Any other tag is an amount of money for the period.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::english::currency::Currency;
use crate::english::phrases;

const LAYOUT: &[&str] = &["TABLE", "S", "C", "CAPTION", "PAGE", "LEGEND", "FN", "SERIES", "SUBSIDIARY", "FLAWED"];
/// Tags that describe the whole schedule, not one column.
const DESCRIPTIONS: &[&str] = &["ARTICLE", "RESTATED", "CIK", "NAME", "NUMBER", "MULTIPLIER", "CURRENCY", "BOOK-VALUE"];

/// Balances at the end of the period, one article a paragraph.
const CLOSING: &str = "
    CASH SECURITIES RECEIVABLES ALLOWANCES INVENTORY CURRENT-ASSETS PP&E DEPRECIATION TOTAL-ASSETS CURRENT-LIABILITIES
    BONDS PREFERRED-MANDATORY PREFERRED COMMON OTHER-SE TOTAL-LIABILITY-AND-EQUITY

    INVESTMENTS-AT-COST INVESTMENTS-AT-VALUE ASSETS-OTHER OTHER-ITEMS-ASSETS PAYABLE-FOR-SECURITIES
    SENIOR-LONG-TERM-DEBT OTHER-ITEMS-LIABILITIES TOTAL-LIABILITIES SENIOR-EQUITY PAID-IN-CAPITAL-COMMON
    SHARES-COMMON-STOCK ACCUMULATED-NII-CURRENT OVERDISTRIBUTION-NII ACCUMULATED-NET-GAINS OVERDISTRIBUTION-GAINS
    ACCUM-APPREC-OR-DEPREC NET-ASSETS PER-SHARE-NAV-END

    DEBT-HELD-FOR-SALE DEBT-CARRYING-VALUE DEBT-MARKET-VALUE EQUITIES MORTGAGE REAL-ESTATE TOTAL-INVEST
    RECOVER-REINSURE DEFERRED-ACQUISITION POLICY-LOSSES UNEARNED-PREMIUMS POLICY-OTHER POLICY-HOLDER-FUNDS
    NOTES-PAYABLE RESERVE-CLOSE

    INT-BEARING-DEPOSITS FED-FUNDS-SOLD TRADING-ASSETS INVESTMENTS-HELD-FOR-SALE INVESTMENTS-CARRYING
    INVESTMENTS-MARKET LOANS ALLOWANCE DEPOSITS SHORT-TERM LIABILITIES-OTHER LONG-TERM TOTAL-LIABILITIES-AND-EQUITY
    LOANS-NON LOANS-PAST LOANS-TROUBLED LOANS-PROBLEM ALLOWANCE-CLOSE ALLOWANCE-DOMESTIC ALLOWANCE-FOREIGN
    ALLOWANCE-UNALLOCATED

    TOTAL-NET-UTILITY-PLANT OTHER-PROPERTY-AND-INVEST TOTAL-CURRENT-ASSETS TOTAL-DEFERRED-CHARGES OTHER-ASSETS
    CAPITAL-SURPLUS-PAID-IN RETAINED-EARNINGS TOTAL-COMMON-STOCKHOLDERS-EQ LONG-TERM-DEBT-NET SHORT-TERM-NOTES
    LONG-TERM-NOTES-PAYABLE COMMERCIAL-PAPER-OBLIGATIONS LONG-TERM-DEBT-CURRENT-PORT PREFERRED-STOCK-CURRENT
    CAPITAL-LEASE-OBLIGATIONS LEASES-CURRENT OTHER-ITEMS-CAPITAL-AND-LIAB TOT-CAPITALIZATION-AND-LIAB

    SECURITIES-RESALE SECURITIES-BORROWED INSTRUMENTS-OWNED PAYABLES REPOS-SOLD SECURITIES-LOANED INSTRUMENTS-SOLD";

/// Balances at its start.
const OPENING: &str = "
    ALLOWANCE-OPEN RESERVE-OPEN PER-SHARE-NAV-BEGIN SHARES-COMMON-PRIOR ACCUMULATED-NII-PRIOR ACCUMULATED-GAINS-PRIOR
    OVERDISTRIB-NII-PRIOR OVERDIST-NET-GAINS-PRIOR";

#[derive(Clone, Copy)]
pub enum Timing {
    Opening,
    Closing,
    Period,
}

pub enum Measure {
    Money,
    Shares,
    PerShare,
    Ratio,
}

pub fn is_layout(tag: &str) -> bool {
    tag.starts_with('/') || LAYOUT.contains(&tag)
}

pub fn is_description(tag: &str) -> bool {
    DESCRIPTIONS.contains(&tag)
}

pub fn timing(tag: &str) -> Timing {
    static TIMINGS: LazyLock<FxHashMap<&str, Timing>> = LazyLock::new(|| {
        let all = |tags: &'static str, timing| tags.split_whitespace().map(move |tag| (tag, timing));
        all(OPENING, Timing::Opening).chain(all(CLOSING, Timing::Closing)).collect()
    });
    TIMINGS.get(tag).copied().unwrap_or(Timing::Period)
}

pub fn measure(tag: &str) -> Measure {
    match tag {
        "YIELD-ACTUAL" | "EXPENSE-RATIO" | "EXCHANGE-RATE" => Measure::Ratio,
        "RETURNS-OF-CAPITAL" => Measure::PerShare,
        _ if tag.starts_with("EPS") || tag.contains("PER-SHARE") => Measure::PerShare,
        _ if tag.contains("SHARES-") => Measure::Shares,
        _ => Measure::Money,
    }
}

/// The currency that a schedule names in free text. An unknown one keeps its letters; none means dollars.
pub fn currency(text: &str) -> String {
    let letters: String = text.chars().filter(char::is_ascii_alphabetic).collect::<String>().to_ascii_uppercase();
    match Currency::in_field(text) {
        Some(currency) => currency.code().into(),
        None if letters.is_empty() || letters.starts_with("US") || phrases!("dol*, united states").occur_in(text) => {
            "USD".into()
        }
        None => letters,
    }
}
