//! The `financials` table.

use super::values::{ArcStr, CompactString, Confidence, Date, Substr};

row! {
    table = "financials", key = ["metric", "period_start", "period_end"];
    /// One row per metric and period. Consolidated values only.
    pub struct Financial {
        /// `net_income` and `equity` are the parent's share.
        pub metric: Metric,
        /// Null for an instant.
        pub period_start: Option<Date>,
        /// The end of the period, or the instant.
        pub period_end: Date,
        /// The fiscal year that the period falls in.
        pub fiscal_year: Option<i32>,
        /// `FY`, `Q1` to `Q4`, `H1` or `9M`; null for any other length.
        pub fiscal_period: Option<CompactString>,
        /// False for a comparative.
        pub is_current: bool,
        /// In whole units.
        pub value: f64,
        /// `USD`, `shares`, `USD/shares`.
        pub unit: Option<ArcStr>,
        /// Where it was read.
        pub method: FinancialMethod,
        /// The concept of its fact.
        pub concept: Option<ArcStr>,
        /// Its line as the statement labels it.
        pub label: Option<Substr>,
        /// Its statement.
        pub table_id: Option<u32>,
        /// Its fact.
        pub fact_id: Option<u32>,
        /// How far it can be trusted, as in `tables`.
        pub confidence: Confidence,
    }
}

names! {
    pub enum FinancialMethod {
        Xbrl = "xbrl",
        Layout = "layout",
        Ex27 = "ex27",
    }
}

names! {
    pub enum Metric {
        Revenue = "revenue",
        CostOfRevenue = "cost_of_revenue",
        GrossProfit = "gross_profit",
        OperatingIncome = "operating_income",
        PretaxIncome = "pretax_income",
        IncomeTax = "income_tax",
        NetIncome = "net_income",
        EpsBasic = "eps_basic",
        EpsDiluted = "eps_diluted",
        Cash = "cash",
        CurrentAssets = "current_assets",
        TotalAssets = "total_assets",
        CurrentLiabilities = "current_liabilities",
        TotalLiabilities = "total_liabilities",
        Equity = "equity",
        OperatingCashFlow = "operating_cash_flow",
        InvestingCashFlow = "investing_cash_flow",
        FinancingCashFlow = "financing_cash_flow",
        CapitalExpenditure = "capital_expenditure",
        SharesOutstanding = "shares_outstanding",
    }
}

impl Metric {
    pub fn is_per_share(self) -> bool {
        matches!(self, Self::EpsBasic | Self::EpsDiluted)
    }
}
