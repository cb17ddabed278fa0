//! The concepts of US GAAP and IFRS that mean each metric, by local name.

use crate::rows::{Metric, TableKind};

pub struct Meaning {
    pub metric: Metric,
    /// The statements that may show it, best first.
    pub statements: &'static [TableKind],
    /// A statement is read by the first choice that it has a line for.
    pub choices: &'static [Choice],
}

#[derive(Clone, Copy)]
pub struct Choice {
    pub concepts: &'static [&'static str],
    /// The [phrases](crate::english::Lexicon) of labels that give any other concept this meaning.
    pub labels: &'static str,
    /// Beginnings of the names of concepts that, on the same statement, make these lines mean something else.
    pub unless: &'static [&'static str],
}

const fn concepts(concepts: &'static [&'static str]) -> Choice {
    Choice { concepts, labels: "", unless: &[] }
}

const fn labels(labels: &'static str) -> Choice {
    concepts(&[]).or_labels(labels)
}

impl Choice {
    const fn or_labels(self, labels: &'static str) -> Self {
        Self { labels, ..self }
    }

    const fn unless(self, unless: &'static [&'static str]) -> Self {
        Self { unless, ..self }
    }
}

const fn means(metric: Metric, statements: &'static [TableKind], choices: &'static [Choice]) -> Meaning {
    Meaning { metric, statements, choices }
}

const INCOME: &[TableKind] = &[TableKind::Income];
const BALANCE: &[TableKind] = &[TableKind::Balance];
const CASH_FLOW: &[TableKind] = &[TableKind::CashFlow];

/// Banks and insurers earn most of their revenue outside contracts with customers.
const OTHER_REVENUE: &[&str] =
    &["InterestIncomeExpenseAfterProvision", "NoninterestIncome", "PremiumsEarnedNet", "InsuranceRevenue"];
const TOTAL_REVENUE_LABELS: &str = "^total revenue$, ^total revenues$, ^total net revenue$, ^total net revenues$,
    ^total operating revenue$, ^total operating revenues$, ^total sales$, ^total net sales$,
    ^total sales and revenues$, ^total revenue and, ^total revenues and";
const MINORITY_INCOME: &[&str] = &[
    "NetIncomeLossAttributableToNoncontrolling",
    "NetIncomeLossAttributableToRedeemableNoncontrolling",
    "NetIncomeLossAttributableToNonredeemableNoncontrolling",
    "IncomeLossFromContinuingOperationsAttributableToNoncontrolling",
    "MinorityInterest",
    "NoncontrollingInterest",
    "ProfitLossAttributableToNoncontrolling",
];
const MINORITY_EQUITY: &[&str] = &[
    "MinorityInterest",
    "NoncontrollingInterest",
    "NonredeemableNoncontrollingInterest",
    "PartnersCapitalAttributableToNoncontrolling",
    "MembersEquityAttributableToNoncontrolling",
];
/// What stands between the parent's income and its common holders'.
const PRIOR_CLAIMS: &[&str] = &[
    "PreferredStock",
    "DividendsPreferred",
    "RedeemablePreferred",
    "TemporaryEquity",
    "UndistributedEarnings",
    "ParticipatingSecurities",
    "OtherPreferredStock",
];

const DISCONTINUED: &[&str] = &["IncomeLossFromDiscontinued", "DiscontinuedOperation", "ProfitLossFromDiscontinued"];
/// One line for both amounts per share is often tagged as only one of them.
const BASIC_AND_DILUTED: Choice = concepts(&["IncomeLossFromContinuingOperationsPerBasicAndDilutedShare"])
    .or_labels("basic and diluted")
    .unless(DISCONTINUED);

/// Concepts that never mean a metric, however they are labelled.
pub const NON_CASH: &[&str] = &["CapitalExpendituresIncurredButNotYetPaid"];
/// Every report has these, so a statement that lacks one is mistagged, and the bare facts are searched for it.
pub const UNIVERSAL: [Metric; 3] = [Metric::NetIncome, Metric::TotalAssets, Metric::OperatingCashFlow];
pub const COVER_SHARES: &str = "dei:EntityCommonStockSharesOutstanding";

pub const MEANINGS: &[Meaning] = &[
    means(
        Metric::Revenue,
        INCOME,
        &[
            concepts(&[
                "Revenues",
                "RevenueFromContractWithCustomerExcludingAssessedTax",
                "RevenueFromContractWithCustomerIncludingAssessedTax",
                "SalesRevenueNet",
                "RevenuesNetOfInterestExpense",
                "RegulatedAndUnregulatedOperatingRevenue",
                "RealEstateRevenueNet",
                "Revenue",
                "RevenueFromContractsWithCustomers",
            ])
            .or_labels(TOTAL_REVENUE_LABELS)
            .unless(OTHER_REVENUE),
            concepts(&["RevenuesNetOfInterestExpense"]).or_labels("^total revenues net of interest expense$"),
            concepts(&["Revenues", "Revenue"]).or_labels(TOTAL_REVENUE_LABELS),
            concepts(&["GrossInvestmentIncomeOperating"]).unless(OTHER_REVENUE),
            concepts(&[
                "SalesRevenueGoodsNet",
                "SalesRevenueServicesNet",
                "ContractsRevenue",
                "LicensesRevenue",
                "OilAndGasRevenue",
                "HealthCareOrganizationRevenue",
                "RegulatedOperatingRevenue",
                "ElectricUtilityRevenue",
                "OperatingLeaseLeaseIncome",
                "RevenueFromSaleOfGoods",
                "RevenueFromRenderingOfServices",
            ])
            .or_labels("^revenue$, ^revenues$, ^net revenue$, ^net revenues$, ^sales$, ^net sales$")
            .unless(OTHER_REVENUE),
        ],
    ),
    means(
        Metric::CostOfRevenue,
        INCOME,
        &[concepts(&[
            "CostOfRevenue",
            "CostOfGoodsAndServicesSold",
            "CostOfGoodsSold",
            "CostOfServices",
            "CostOfGoodsAndServiceExcludingDepreciationDepletionAndAmortization",
            "CostOfGoodsSoldExcludingDepreciationDepletionAndAmortization",
            "CostOfSales",
        ])
        .or_labels(
            "^total cost of sales$, ^total cost of revenue$, ^total cost of revenues$,
            ^total cost of goods sold$, ^cost of sales$, ^cost of revenue$, ^cost of revenues$",
        )],
    ),
    means(Metric::GrossProfit, INCOME, &[concepts(&["GrossProfit"]), labels("^gross profit$, ^gross margin$")]),
    means(
        Metric::OperatingIncome,
        INCOME,
        &[
            concepts(&["OperatingIncomeLoss", "ProfitLossFromOperatingActivities"]),
            labels("^operating income$, ^operating income loss$, ^operating profit$, ^income from operations$"),
        ],
    ),
    means(
        Metric::PretaxIncome,
        INCOME,
        &[
            concepts(&[
                "IncomeLossFromContinuingOperationsBeforeIncomeTaxesExtraordinaryItemsNoncontrollingInterest",
                "ProfitLossBeforeTax",
            ]),
            concepts(&[
                "IncomeLossFromContinuingOperationsBeforeIncomeTaxesMinorityInterestAndIncomeLossFromEquityMethodInvestments",
            ]),
            labels("before income taxes$, before provision for income taxes$, before taxes$"),
        ],
    ),
    means(
        Metric::IncomeTax,
        INCOME,
        &[
            concepts(&["IncomeTaxExpenseBenefit", "IncomeTaxExpenseContinuingOperations"]),
            concepts(&["IncomeTaxExpenseBenefitContinuingOperations"]),
        ],
    ),
    means(
        Metric::NetIncome,
        &[TableKind::Income, TableKind::ComprehensiveIncome],
        &[
            concepts(&["NetIncomeLoss", "ProfitLossAttributableToOwnersOfParent"]),
            concepts(&["ProfitLoss"]).unless(MINORITY_INCOME),
            concepts(&["NetIncomeLossAvailableToCommonStockholdersBasic"]).unless(PRIOR_CLAIMS),
        ],
    ),
    means(
        Metric::EpsBasic,
        INCOME,
        &[
            concepts(&[
                "EarningsPerShareBasic",
                "EarningsPerShareBasicAndDiluted",
                "NetIncomeLossPerOutstandingLimitedPartnershipUnitBasicNetOfTax",
                "BasicEarningsLossPerShare",
                "BasicAndDilutedEarningsLossPerShare",
            ]),
            concepts(&["IncomeLossFromContinuingOperationsPerBasicShare"]).unless(DISCONTINUED),
            BASIC_AND_DILUTED,
        ],
    ),
    means(
        Metric::EpsDiluted,
        INCOME,
        &[
            concepts(&[
                "EarningsPerShareDiluted",
                "EarningsPerShareBasicAndDiluted",
                "NetIncomeLossNetOfTaxPerOutstandingLimitedPartnershipUnitDiluted",
                "DilutedEarningsLossPerShare",
                "BasicAndDilutedEarningsLossPerShare",
            ]),
            concepts(&["IncomeLossFromContinuingOperationsPerDilutedShare"]).unless(DISCONTINUED),
            BASIC_AND_DILUTED,
        ],
    ),
    means(
        Metric::Cash,
        BALANCE,
        &[
            concepts(&["CashAndCashEquivalentsAtCarryingValue", "CashAndCashEquivalents"]),
            labels("^cash and cash equivalents$, ^total cash and cash equivalents$, ^cash and equivalents$"),
            concepts(&["Cash", "CashAndDueFromBanks"]),
            concepts(&["CashCashEquivalentsRestrictedCashAndRestrictedCashEquivalents"]),
        ],
    ),
    means(
        Metric::CurrentAssets,
        BALANCE,
        &[concepts(&["AssetsCurrent", "CurrentAssets"]), labels("^total current assets$")],
    ),
    means(Metric::TotalAssets, BALANCE, &[concepts(&["Assets"]), labels("^total assets$")]),
    means(
        Metric::CurrentLiabilities,
        BALANCE,
        &[concepts(&["LiabilitiesCurrent", "CurrentLiabilities"]), labels("^total current liabilities$")],
    ),
    means(Metric::TotalLiabilities, BALANCE, &[concepts(&["Liabilities"]), labels("^total liabilities$")]),
    means(
        Metric::Equity,
        BALANCE,
        &[
            concepts(&["StockholdersEquity", "EquityAttributableToOwnersOfParent"]),
            concepts(&["PartnersCapital", "MembersEquity"]),
            concepts(&[
                "StockholdersEquityIncludingPortionAttributableToNoncontrollingInterest",
                "PartnersCapitalIncludingPortionAttributableToNoncontrollingInterest",
                "LimitedLiabilityCompanyLlcMembersEquityIncludingPortionAttributableToNoncontrollingInterest",
                "Equity",
            ])
            .unless(MINORITY_EQUITY),
        ],
    ),
    means(
        Metric::OperatingCashFlow,
        CASH_FLOW,
        &[
            concepts(&["NetCashProvidedByUsedInOperatingActivities", "CashFlowsFromUsedInOperatingActivities"]),
            concepts(&["NetCashProvidedByUsedInOperatingActivitiesContinuingOperations"]),
        ],
    ),
    means(
        Metric::InvestingCashFlow,
        CASH_FLOW,
        &[
            concepts(&["NetCashProvidedByUsedInInvestingActivities", "CashFlowsFromUsedInInvestingActivities"]),
            concepts(&["NetCashProvidedByUsedInInvestingActivitiesContinuingOperations"]),
        ],
    ),
    means(
        Metric::FinancingCashFlow,
        CASH_FLOW,
        &[
            concepts(&["NetCashProvidedByUsedInFinancingActivities", "CashFlowsFromUsedInFinancingActivities"]),
            concepts(&["NetCashProvidedByUsedInFinancingActivitiesContinuingOperations"]),
        ],
    ),
    means(
        Metric::CapitalExpenditure,
        CASH_FLOW,
        &[
            concepts(&[
                "PaymentsToAcquirePropertyPlantAndEquipment",
                "PurchaseOfPropertyPlantAndEquipmentClassifiedAsInvestingActivities",
            ]),
            concepts(&["PaymentsToAcquireProductiveAssets"]),
            labels("^capital expenditures$, ^total capital expenditures$"),
            concepts(&[
                "PaymentsToAcquireOtherPropertyPlantAndEquipment",
                "PaymentsToAcquireMachineryAndEquipment",
                "PaymentsToAcquireOilAndGasPropertyAndEquipment",
                "PaymentsForCapitalImprovements",
            ]),
        ],
    ),
];
