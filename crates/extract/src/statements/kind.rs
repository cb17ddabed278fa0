//! Tells which statement a table is: from its title first, then from the concepts that it shows.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use super::printed::Found;
use crate::english::statement_title;
use crate::rows::{Cell, TableKind};
use crate::tables::{TableSet, TableView};
use crate::xbrl::xml::local;

/// The fewest consolidated figures that make a table with no title a statement, and not a note's extract.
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

fn of_role(title: &str, shown: &Shown) -> TableKind {
    match statement_title::kind(title) {
        TableKind::Other if !statement_title::names_a_note(title) => shown.kind(),
        TableKind::ComprehensiveIncome if shown.kind() == TableKind::Income => TableKind::Income,
        // "Income and changes in equity" is mostly the one or the other.
        TableKind::Equity if shown.kind() == TableKind::Income && !shown.any_of(EQUITY) => TableKind::Income,
        TableKind::Income if !shown.any_of(EARNINGS) && shown.any_of(COMPREHENSIVE_INCOME) => shown.kind(),
        kind => kind,
    }
}

/// What each table is by its own title and rows, before printed tables and projections are compared.
pub struct OwnKinds {
    pub printed: Vec<TableKind>,
    pub projected: Vec<TableKind>,
}

impl OwnKinds {
    pub fn of(tables: &TableSet, found: &Found, projections: &TableSet) -> Self {
        let mut printed = vec![TableKind::Other; tables.len()];
        for statement in &found.statements {
            statement.table_ids.iter().for_each(|&id| printed[id as usize] = statement.kind);
        }
        let role = |view: TableView| {
            let shown = Shown::new(view.cells);
            let kind = of_role(view.table.title.as_deref().unwrap_or_default(), &shown);
            (kind, shown.bears_out(kind))
        };
        let roles: Vec<(TableKind, bool)> = projections.iter().map(role).collect();
        let with_totals: FxHashSet<TableKind> = roles.iter().filter(|role| role.1).map(|role| role.0).collect();
        // A role that has a statement's title and none of its totals only adds to the role that has them.
        let demote = |(kind, has_totals): (TableKind, bool)| {
            if !has_totals && with_totals.contains(&kind) { TableKind::Parenthetical } else { kind }
        };
        Self { printed, projected: roles.into_iter().map(demote).collect() }
    }

    /// The `kind` of every table, by `table_id`. A printed table is what the projection that covers it is.
    pub fn decide(self, tables: &TableSet, covered_by: &[Option<u32>]) -> Vec<TableKind> {
        let mut kinds = [self.printed, self.projected].concat();
        for (at, projection) in covered_by.iter().enumerate() {
            kinds[at] = kinds[projection.map_or(at, |id| id as usize)];
        }
        if kinds.len() == tables.len() && tables.evidence.iter().any(|evidence| evidence.coverage.is_some()) {
            for kind in [TableKind::Income, TableKind::Balance, TableKind::CashFlow] {
                untitled(kind, tables, &kinds).into_iter().for_each(|at| kinds[at] = kind);
            }
        }
        kinds
    }
}

/// Where no tagged table has the title of a main statement, the one with its concepts and most figures is taken for it.
fn untitled(kind: TableKind, tables: &TableSet, kinds: &[TableKind]) -> Option<usize> {
    let of_kind = |kind| (0..tables.len()).filter(move |&at| kinds[at] == kind);
    let shown = |at| Shown::new(tables.get(at).cells);
    if of_kind(kind).any(|at| shown(at).bears_out(kind)) {
        return None;
    }
    let figures = |at| tables.get(at).cells.iter().filter(|c| c.fact_id.is_some() && c.dimensions.is_empty()).count();
    let fitting = of_kind(TableKind::Other).filter(|&at| figures(at) >= MIN_FIGURES && shown(at).kind() == kind);
    fitting.min_by_key(|&at| Reverse(figures(at)))
}
