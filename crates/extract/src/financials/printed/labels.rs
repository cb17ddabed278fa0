//! What a row's label says that the row is.

use std::sync::LazyLock;

use super::words::{Patterns, Words};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Other,
    PerShare,
    Revenue,
    CostOfRevenue,
    GrossProfit,
    OperatingIncome,
    PretaxIncome,
    IncomeTax,
    NetIncome,
    /// Net income that is said to belong to someone other than the noncontrolling interests.
    AttributedIncome,
    Noncontrolling,
    ComprehensiveIncome,
    Cash,
    CurrentAssets,
    TotalAssets,
    CurrentLiabilities,
    TotalLiabilities,
    Equity,
    LiabilitiesAndEquity,
    OperatingCashFlow,
    InvestingCashFlow,
    FinancingCashFlow,
    CapitalExpenditure,
    ChangeInCash,
    /// An opening or closing balance.
    Balance,
}

/// The first pattern that fits gives the role. [`Pattern`](super::words::Pattern) has the notation.
const ROLES: &[(Role, &str)] = &[
    (Role::PerShare, "per !preferred|capital|assets"),
    (
        Role::OperatingCashFlow,
        "cash|flow operating ?flow|cash|activities|average|continuing|increase|after|tax|interest",
    ),
    (Role::OperatingCashFlow, "operating activities ?average|continuing|flow"),
    (Role::InvestingCashFlow, "investing ?cash|flow|activities|average|continuing|operating|increase"),
    (Role::InvestingCashFlow, "net cash capital|investments average|flow|activities ?total"),
    (Role::FinancingCashFlow, "financing cash|flow|activities|total ?average|continuing|operating|increase"),
    (
        Role::OperatingCashFlow,
        "net cash operating activities|flow !before|adjusted|discontinued|other|assets|income|loss",
    ),
    (Role::InvestingCashFlow, "net cash investing !before|discontinued|other|financing"),
    (Role::FinancingCashFlow, "net cash financing activities|flow !before|discontinued|other|investing"),
    (Role::ChangeInCash, "increase cash !operating|before"),
    (Role::Cash, "cash ?equivalents|banks|*"),
    (Role::LiabilitiesAndEquity, "liabilities equity|capital|holders !current|other|increase|payable"),
    (Role::LiabilitiesAndEquity, "liabilities net assets ?commitments|redeemable"),
    (Role::CurrentAssets, "current assets !net ?total"),
    (Role::CurrentLiabilities, "current liabilities !net ?total"),
    // An investment company's equity and net income.
    (Role::Equity, "net assets ?attributable|common|holders|per|share"),
    (Role::NetIncome, "increase net assets operating ?resulting|holders|capital|equity"),
    (Role::TotalAssets, "assets ?total"),
    (Role::TotalLiabilities, "liabilities ?total"),
    (Role::NetIncome, "net comprehensive income|loss ?period"),
    (Role::ComprehensiveIncome, "comprehensive income|loss !other|operating"),
    (
        Role::NetIncome,
        "net income|loss including|before noncontrolling ?attributable|redeemable|holders|interest|preferred|dividends|proceeds",
    ),
    (Role::Equity, "equity including noncontrolling !liabilities|income"),
    (Role::Noncontrolling, "noncontrolling !before|tax|after|excluding|dividends"),
    (Role::Noncontrolling, "noncontrolling attributable !before|after|excluding"),
    (Role::PretaxIncome, "before tax income|loss !interest|adjusted|comprehensive"),
    (Role::PretaxIncome, "before tax income|loss noncontrolling"),
    (Role::PretaxIncome, "before income|loss ?total"),
    (Role::NetIncome, "net income|loss ?period|after|tax"),
    (Role::NetIncome, "income|loss after tax ?period|expense|provision|financial"),
    (Role::NetIncome, "income|loss period ?after|tax|financial"),
    (
        Role::AttributedIncome,
        "income|loss attributable !continuing|discontinued|before|adjusted|other|operating|dividends|extraordinary|tax",
    ),
    (Role::AttributedIncome, "net income|loss controlling|holders ?*|common|class|interest|period"),
    (Role::GrossProfit, "gross income|margin|loss ?sales|revenue"),
    (Role::OperatingIncome, "operating income|loss ?total"),
    (Role::OperatingIncome, "income|loss before other ?expense|operating|*"),
    (Role::IncomeTax, "tax income|provision|expense ?loss|federal|continuing|operating|less"),
    (Role::CostOfRevenue, "cost revenue|sales|goods ?operating|excluding|including|less"),
    (Role::CostOfRevenue, "cost revenue|sales|goods excluding"),
    (Role::Revenue, "revenue|sales ?operating|goods|other"),
    (Role::Revenue, "total revenue|sales !cost|deferred|percent|expense|before|after|gross|adjusted|less"),
    (Role::Revenue, "revenue net interest expense ?total"),
    (Role::Equity, "equity holders|total ?*|common|controlling|attributable|capital|interest|share"),
    (Role::Equity, "equity ?attributable|controlling"),
    (Role::Equity, "capital holders ?common|equity"),
    (Role::Equity, "total capital attributable"),
    (Role::CapitalExpenditure, "capital purchases !proceeds|common|shares|financing|*"),
    (Role::CapitalExpenditure, "purchases|capital property !proceeds|loss|financing"),
    (Role::CapitalExpenditure, "capital investments ?total"),
    (Role::Balance, "balance"),
];

pub fn role(words: Words) -> Role {
    static PATTERNS: LazyLock<Patterns> = LazyLock::new(|| Patterns::new(ROLES.iter().map(|(_, pattern)| *pattern)));
    PATTERNS.find(words).map_or(Role::Other, |at| ROLES[at].0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_lines_from_their_look_alikes() {
        let cases = [
            ("Net (loss) earnings (Note 4)", Role::NetIncome),
            ("Net loss and comprehensive loss", Role::NetIncome),
            ("Profit for the financial year", Role::NetIncome),
            ("Net income attributable to non-controlling interests", Role::Noncontrolling),
            ("Net income attributable to Acme Corp.", Role::AttributedIncome),
            ("Extraordinary loss, net of applicable income taxes", Role::Other),
            ("Income before income taxes and minority interest", Role::PretaxIncome),
            ("Income before interest and taxes", Role::Other),
            ("Cost of sales (exclusive of depreciation)", Role::CostOfRevenue),
            ("Sales and marketing", Role::Other),
            ("Deferred revenue", Role::Other),
            ("Total current liabilties", Role::CurrentLiabilities),
            ("Total non-current assets", Role::Other),
            ("Net current assets", Role::Other),
            ("Total net assets", Role::Equity),
            ("TOTAL LIABILITIES AND STOCKHOLDERS’ DEFICIT", Role::LiabilitiesAndEquity),
            ("Net cash provided by (used in) operating activities", Role::OperatingCashFlow),
            ("Net cash used in operating activities of discontinued operations", Role::Other),
            ("Proceeds from sale of property and equipment", Role::Other),
        ];
        for (label, expected) in cases {
            assert_eq!(role(Words::of(label)), expected, "{label}");
        }
    }
}
