//! What a row's label says that the row is.

use super::words::{Rule, Words, rule};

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

/// The first rule that fits gives the role.
#[rustfmt::skip]
const ROLES: &[(Role, Rule)] = &[
    (Role::PerShare, rule!(PER; not PREFERRED | CAPITAL | ASSETS)),
    (Role::OperatingCashFlow, rule!(CASH | FLOW, OPERATING;
        only FLOW | CASH | ACTIVITIES | AVERAGE | CONTINUING | INCREASE | AFTER | TAX | INTEREST)),
    (Role::OperatingCashFlow, rule!(OPERATING, ACTIVITIES; only AVERAGE | CONTINUING | FLOW)),
    (Role::InvestingCashFlow, rule!(INVESTING;
        only CASH | FLOW | ACTIVITIES | AVERAGE | CONTINUING | OPERATING | INCREASE)),
    (Role::InvestingCashFlow, rule!(NET, CASH, CAPITAL | INVESTMENTS, AVERAGE | FLOW | ACTIVITIES; only TOTAL)),
    (Role::FinancingCashFlow, rule!(FINANCING, CASH | FLOW | ACTIVITIES | TOTAL;
        only AVERAGE | CONTINUING | OPERATING | INCREASE)),
    (Role::OperatingCashFlow, rule!(NET, CASH, OPERATING, ACTIVITIES | FLOW;
        not BEFORE | ADJUSTED | DISCONTINUED | OTHER | ASSETS | INCOME | LOSS)),
    (Role::InvestingCashFlow, rule!(NET, CASH, INVESTING; not BEFORE | DISCONTINUED | OTHER | FINANCING)),
    (Role::FinancingCashFlow, rule!(NET, CASH, FINANCING, ACTIVITIES | FLOW;
        not BEFORE | DISCONTINUED | OTHER | INVESTING)),
    (Role::ChangeInCash, rule!(INCREASE, CASH; not OPERATING | BEFORE)),
    (Role::Cash, rule!(CASH; only EQUIVALENTS | BANKS | UNKNOWN)),
    (Role::LiabilitiesAndEquity, rule!(LIABILITIES, EQUITY | CAPITAL | HOLDERS;
        not CURRENT | OTHER | INCREASE | PROCEEDS)),
    (Role::LiabilitiesAndEquity, rule!(LIABILITIES, NET, ASSETS; only COMMITMENTS | REDEEMABLE)),
    (Role::CurrentAssets, rule!(CURRENT, ASSETS; not NET; only TOTAL)),
    (Role::CurrentLiabilities, rule!(CURRENT, LIABILITIES; not NET; only TOTAL)),
    // An investment company's equity and net income.
    (Role::Equity, rule!(NET, ASSETS; only ATTRIBUTABLE | COMMON | HOLDERS | PER | SHARE)),
    (Role::NetIncome, rule!(INCREASE, NET, ASSETS, OPERATING; only RESULTING | HOLDERS | CAPITAL | EQUITY)),
    (Role::TotalAssets, rule!(ASSETS; only TOTAL)),
    (Role::TotalLiabilities, rule!(LIABILITIES; only TOTAL)),
    (Role::NetIncome, rule!(NET, COMPREHENSIVE, INCOME | LOSS; only PERIOD)),
    (Role::ComprehensiveIncome, rule!(COMPREHENSIVE, INCOME | LOSS; not OTHER | OPERATING)),
    (Role::NetIncome, rule!(NET, INCOME | LOSS, INCLUDING | BEFORE, NONCONTROLLING;
        only ATTRIBUTABLE | REDEEMABLE | HOLDERS | INTEREST | PREFERRED | DIVIDENDS | PROCEEDS)),
    (Role::Equity, rule!(EQUITY, INCLUDING, NONCONTROLLING; not LIABILITIES | INCOME)),
    (Role::Noncontrolling, rule!(NONCONTROLLING; not BEFORE | TAX | AFTER | EXCLUDING | DIVIDENDS)),
    (Role::Noncontrolling, rule!(NONCONTROLLING, ATTRIBUTABLE; not BEFORE | AFTER | EXCLUDING)),
    (Role::PretaxIncome, rule!(BEFORE, TAX, INCOME | LOSS; not INTEREST | ADJUSTED | COMPREHENSIVE)),
    (Role::PretaxIncome, rule!(BEFORE, TAX, INCOME | LOSS, NONCONTROLLING)),
    (Role::PretaxIncome, rule!(BEFORE, INCOME | LOSS; only TOTAL)),
    (Role::NetIncome, rule!(NET, INCOME | LOSS; only PERIOD | AFTER | TAX)),
    (Role::NetIncome, rule!(INCOME | LOSS, AFTER, TAX; only PERIOD | EXPENSE | PROVISION | FINANCIAL)),
    (Role::NetIncome, rule!(INCOME | LOSS, PERIOD; only AFTER | TAX | FINANCIAL)),
    (Role::AttributedIncome, rule!(INCOME | LOSS, ATTRIBUTABLE;
        not CONTINUING | DISCONTINUED | BEFORE | ADJUSTED | OTHER | OPERATING | DIVIDENDS | EXTRAORDINARY | TAX)),
    (Role::AttributedIncome, rule!(NET, INCOME | LOSS, CONTROLLING | HOLDERS;
        only UNKNOWN | COMMON | CLASS | INTEREST | PERIOD)),
    (Role::GrossProfit, rule!(GROSS, INCOME | MARGIN | LOSS; only SALES | REVENUE)),
    (Role::OperatingIncome, rule!(OPERATING, INCOME | LOSS; only TOTAL)),
    (Role::OperatingIncome, rule!(INCOME | LOSS, BEFORE, OTHER; only EXPENSE | OPERATING | UNKNOWN)),
    (Role::IncomeTax, rule!(TAX, INCOME | PROVISION | EXPENSE; only LOSS | FEDERAL | CONTINUING | OPERATING | LESS)),
    (Role::CostOfRevenue, rule!(COST, REVENUE | SALES | GOODS; only OPERATING | EXCLUDING | INCLUDING | LESS)),
    (Role::CostOfRevenue, rule!(COST, REVENUE | SALES | GOODS, EXCLUDING)),
    (Role::Revenue, rule!(REVENUE | SALES; only OPERATING | GOODS | OTHER)),
    (Role::Revenue, rule!(TOTAL, REVENUE | SALES;
        not COST | DEFERRED | PERCENT | EXPENSE | BEFORE | AFTER | GROSS | ADJUSTED | LESS)),
    (Role::Revenue, rule!(REVENUE, NET, INTEREST, EXPENSE; only TOTAL)),
    (Role::Equity, rule!(EQUITY, HOLDERS | TOTAL;
        only UNKNOWN | COMMON | CONTROLLING | ATTRIBUTABLE | CAPITAL | INTEREST | SHARE)),
    (Role::Equity, rule!(EQUITY; only ATTRIBUTABLE | CONTROLLING)),
    (Role::Equity, rule!(CAPITAL, HOLDERS; only COMMON | EQUITY)),
    (Role::Equity, rule!(TOTAL, CAPITAL, ATTRIBUTABLE)),
    (Role::CapitalExpenditure, rule!(CAPITAL, PURCHASES; not PROCEEDS | COMMON | SHARES | FINANCING | UNKNOWN)),
    (Role::CapitalExpenditure, rule!(PURCHASES | CAPITAL, PROPERTY; not PROCEEDS | LOSS | FINANCING)),
    (Role::CapitalExpenditure, rule!(CAPITAL, INVESTMENTS; only TOTAL)),
    (Role::Balance, rule!(BALANCE)),
];

pub fn role(words: Words) -> Role {
    ROLES.iter().find(|(_, rule)| rule.fits(words)).map_or(Role::Other, |(role, _)| *role)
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
            ("Non-operating income", Role::Other),
            ("Nonconvertible preferred stock", Role::Other),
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
            assert_eq!(role(Words::of_label(label)), expected, "{label}");
        }
    }
}
