//! Tells which statement a table is: from its title first, then from the concepts that it shows.

mod title;

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

pub use title::{of_title, rolls_equity_forward};

use crate::rows::{Cell, Fact, TableKind};
use crate::tables::{Sheet, Sheets};
use crate::xbrl::xml::local;

/// The fewest consolidated figures that make a table with no title a statement.
const MIN_FIGURES: usize = 8;

const ASSETS: &[&str] = &["Assets"];
const CLAIMS: &[&str] = &["LiabilitiesAndStockholdersEquity", "EquityAndLiabilities", "Liabilities"];
const OPERATING_CASH: &[&str] = &[
    "NetCashProvidedByUsedInOperatingActivities",
    "NetCashProvidedByUsedInOperatingActivitiesContinuingOperations",
    "CashFlowsFromUsedInOperatingActivities",
];
const NET_INCOME: &[&str] = &["NetIncomeLoss", "ProfitLoss", "NetIncomeLossAvailableToCommonStockholdersBasic"];
/// Lines that an income statement has, and a statement of other comprehensive income has not.
const EARNINGS: &[&str] = &[
    "Revenues",
    "Revenue",
    "SalesRevenueNet",
    "RevenueFromContractWithCustomerExcludingAssessedTax",
    "OperatingIncomeLoss",
    "OperatingExpenses",
    "CostsAndExpenses",
    "GeneralAndAdministrativeExpense",
    "NoninterestExpense",
    "ProfitLossBeforeTax",
    "EarningsPerShareBasic",
    "EarningsPerShareBasicAndDiluted",
    "BasicEarningsLossPerShare",
];
const COMPREHENSIVE_INCOME: &[&str] = &[
    "ComprehensiveIncomeNetOfTax",
    "ComprehensiveIncomeNetOfTaxIncludingPortionAttributableToNoncontrollingInterest",
    "ComprehensiveIncome",
];
const EQUITY: &[&str] = &[
    "StockholdersEquity",
    "StockholdersEquityIncludingPortionAttributableToNoncontrollingInterest",
    "PartnersCapital",
    "PartnersCapitalIncludingPortionAttributableToNoncontrollingInterest",
    "MembersEquity",
    "Equity",
];

/// A statement of each kind shows a concept from every one of its groups. The first that fits wins.
const SIGNS: [(TableKind, &[&[&str]]); 5] = [
    (TableKind::CashFlow, &[OPERATING_CASH]),
    (TableKind::Balance, &[ASSETS, CLAIMS]),
    (TableKind::Income, &[NET_INCOME, EARNINGS]),
    (TableKind::Equity, &[EQUITY, NET_INCOME]),
    (TableKind::ComprehensiveIncome, &[COMPREHENSIVE_INCOME]),
];

/// The local names of the concepts that a table shows.
struct Shown<'a>(FxHashSet<&'a str>);

impl<'a> Shown<'a> {
    /// Members count only where nothing is consolidated, since a subsidiary's block may be another statement.
    fn new(cells: &'a [Cell]) -> Self {
        let is_whole = |cell: &Cell| cell.concept.is_some() && cell.dimensions.is_empty();
        let only_members = !cells.iter().any(is_whole);
        let concept =
            |row: &'a [Cell]| row.iter().filter(|c| only_members || is_whole(c)).find_map(|c| c.concept.as_deref());
        Self(cells.chunk_by(|a, b| a.row_index == b.row_index).filter_map(concept).map(local).collect())
    }

    fn any_of(&self, group: &[&str]) -> bool {
        group.iter().any(|name| self.0.contains(name))
    }

    fn kind(&self) -> TableKind {
        let fits = SIGNS.iter().find(|(_, groups)| groups.iter().all(|group| self.any_of(group)));
        fits.map_or(TableKind::Other, |(kind, _)| *kind)
    }

    /// Whether it has any of the lines that a statement of this kind adds up to.
    fn bears_out(&self, kind: TableKind) -> bool {
        SIGNS.iter().filter(|(signed, _)| *signed == kind).flat_map(|(_, groups)| *groups).any(|g| self.any_of(g))
    }
}

pub(super) fn of_statement(title: &str, cells: &[Cell]) -> TableKind {
    let shown = Shown::new(cells);
    match of_title(title) {
        TableKind::Other if !title::names_a_note(title) => shown.kind(),
        TableKind::ComprehensiveIncome if shown.kind() == TableKind::Income => TableKind::Income,
        // "Income and changes in equity" is mostly the one or the other.
        TableKind::Equity if shown.kind() == TableKind::Income && !shown.any_of(EQUITY) => TableKind::Income,
        TableKind::Income if !shown.any_of(EARNINGS) && shown.any_of(COMPREHENSIVE_INCOME) => shown.kind(),
        kind => kind,
    }
}

/// A role that has a statement's title and none of its totals only adds to the role that has them.
pub(super) fn settle(sheets: &mut Sheets) {
    let borne_out: Vec<bool> = sheets.iter().map(|sheet| Shown::new(sheet.cells).bears_out(sheet.table.kind)).collect();
    let main: FxHashSet<TableKind> =
        sheets.iter().zip(&borne_out).filter(|(_, is)| **is).map(|(s, _)| s.table.kind).collect();
    for (table, is_borne_out) in sheets.tables.iter_mut().zip(borne_out) {
        if !is_borne_out && main.contains(&table.kind) {
            table.kind = TableKind::Parenthetical;
        }
    }
}

/// Where no tagged table has the title of a main statement, the one with its concepts and most figures is taken for it.
pub(super) fn find_untitled(printed: &mut Sheets) {
    let figures = |sheet: &Sheet| sheet.cells.iter().filter(|c| c.fact_id.is_some() && c.dimensions.is_empty()).count();
    for kind in [TableKind::Income, TableKind::Balance, TableKind::CashFlow] {
        if printed.iter().any(|sheet| sheet.table.kind == kind && Shown::new(sheet.cells).bears_out(kind)) {
            continue;
        }
        let untitled = printed.iter().filter(|sheet| sheet.table.kind == TableKind::Other);
        let fitting = untitled.filter(|sheet| figures(sheet) >= MIN_FIGURES && Shown::new(sheet.cells).kind() == kind);
        if let Some(id) = fitting.min_by_key(|sheet| Reverse(figures(sheet))).map(|sheet| sheet.table.table_id) {
            printed.tables[id as usize].kind = kind;
        }
    }
}

/// Whether the facts include a balance sheet, and are not only a cover or a table of fees.
pub(super) fn has_statements(facts: &[Fact]) -> bool {
    facts.iter().any(|fact| fact.concept.ends_with(":Assets"))
}
