//! Finds the company's own statements among all the printed tables.
//!
//! A table is a candidate if its rows are those of a statement. Candidates of one kind then compete on their
//! caption, their completeness and their neighbours, since notes and MD&A repeat the rows and often the title.

use std::cmp::Reverse;

use super::captions::{self, Caption};
use super::labels::Role;
use super::lines::Line;
use super::pages::Page;
use super::per_share::is_per_share;
use crate::document::Parsed;
use crate::rows::TableKind;
use crate::tables::{Sheet, Sheets};

/// Points of evidence that a candidate is the company's statement.
const TITLED: i32 = 2;
const FORMAL: i32 = 3;
const CONSOLIDATED: i32 = 2;
const COMPLETE: i32 = 3;
/// For each of the two statements next to it, if that is a titled one of another kind.
const NEIGHBOUR: i32 = 2;
const IN_REPORT: i32 = 4;
const EXTRACT: i32 = -5;
/// A statement this close to the best of its kind is one too, such as the year to date after the quarter.
const MARGIN: i32 = 2;

/// Fewer rows of figures than this need a title.
const LEAST_UNTITLED_LINES: usize = 8;
const LEAST_TITLED_LINES: usize = 2;
/// No statement is printed in more pieces.
const MAX_PARTS: usize = 8;
/// Tables that may stand between neighbouring statements.
const NEIGHBOURHOOD: u32 = 3;

/// Cash flows come first, because they hold net income too.
const MAIN_KINDS: [TableKind; 3] = [TableKind::CashFlow, TableKind::Balance, TableKind::Income];

/// A statement, which may run over several tables.
pub struct Statement<'a> {
    pub kind: TableKind,
    pub table_ids: Vec<u32>,
    /// Empty in a summary that has no statement's title.
    pub lines: Vec<Line<'a>>,
    /// A bit for each role that its lines have.
    roles: u32,
    /// Its index among the filing's documents.
    pub document: usize,
    /// Whether that is the report or its EX-13.
    in_report: bool,
    caption: Caption,
    score: i32,
}

#[derive(Default)]
pub struct Found<'a> {
    /// The best of each kind come first.
    pub statements: Vec<Statement<'a>>,
    /// Selected data and highlights, in order.
    pub summaries: Vec<Statement<'a>>,
}

impl<'a> Found<'a> {
    pub fn best(&self, kind: TableKind) -> Option<&Statement<'a>> {
        self.statements.iter().find(|statement| statement.kind == kind)
    }
}

/// Most reports title their statements, so the rows of other tables are read only if one is missing.
pub fn find<'a>(documents: &[Parsed], sheets: &'a Sheets) -> Found<'a> {
    let pages: Vec<Vec<Page>> = documents.iter().map(|document| Page::all(&document.content, sheets)).collect();
    let is_titled = |sheet: Sheet| sheet.table.title.as_deref().is_some_and(captions::is_formal);
    let titled = find_among(documents, &pages, is_titled);
    let is_whole = |kind| titled.best(kind).is_some_and(|best| best.is_titled() && best.is_complete(kind));
    if MAIN_KINDS.into_iter().all(is_whole) { titled } else { find_among(documents, &pages, |_| true) }
}

fn find_among<'a>(documents: &[Parsed], pages: &[Vec<Page<'a, '_>>], is_wanted: fn(Sheet) -> bool) -> Found<'a> {
    let mut candidates = Vec::new();
    for (at, (document, pages)) in documents.iter().zip(pages).enumerate() {
        collect((at, document), pages, is_wanted, &mut candidates);
    }
    candidates.retain(|candidate| !candidate.caption.is_foreign);
    candidates.iter_mut().for_each(|candidate| candidate.kind = candidate.confirmed_kind());
    let is_summary = |candidate: &Statement| {
        candidate.caption.is_summary && (candidate.caption.kind == TableKind::Other || candidate.caption.is_extract)
    };
    let (summaries, mut statements): (Vec<_>, Vec<_>) = candidates.into_iter().partition(is_summary);
    statements.retain(|statement| statement.kind != TableKind::Other);
    for at in 0..statements.len() {
        let neighbours = [at.checked_sub(1), Some(at + 1)].into_iter().filter_map(|at| statements.get(at?));
        let count = neighbours.filter(|other| statements[at].adjoins(other)).count() as i32;
        statements[at].score = statements[at].own_score() + count * NEIGHBOUR;
    }
    statements.sort_by_key(|statement| Reverse(statement.score));
    let mut found = Found { statements: Vec::new(), summaries };
    for statement in statements {
        let is_peer = |best: &Statement| {
            statement.is_titled()
                && statement.score + MARGIN >= best.score
                && statement.caption.is_consolidated == best.caption.is_consolidated
        };
        if found.best(statement.kind).is_none_or(is_peer) {
            found.statements.push(statement);
        }
    }
    found
}

/// Adds each table of figures, joined to the one before where it carries on from it.
fn collect<'a>(
    (at, document): (usize, &Parsed),
    pages: &[Page<'a, '_>],
    is_wanted: fn(Sheet) -> bool,
    candidates: &mut Vec<Statement<'a>>,
) {
    let in_report = document.sequence <= 1 || document.r#type.starts_with("EX-13");
    // Whether the last table was taken for a statement, which the next may carry on.
    let mut is_open = false;
    for page in pages.iter() {
        if !is_open && !is_wanted(page.sheet) {
            continue;
        }
        let caption = page.caption();
        let is_nameless = !is_open && caption.kind == TableKind::Other;
        if is_nameless && (caption.is_foreign || !caption.is_summary && !page.has_lines(LEAST_UNTITLED_LINES)) {
            continue;
        }
        let lines = if is_nameless && caption.is_summary { Vec::new() } else { page.lines().to_vec() };
        let roles = lines.iter().fold(0, |roles, line| roles | 1 << line.role as u32);
        let table_ids = vec![page.sheet.table.table_id];
        let next =
            Statement { kind: caption.kind, table_ids, lines, roles, document: at, in_report, caption, score: 0 };
        match candidates.last_mut() {
            Some(last) if is_open && last.goes_on_in(&next) => {
                last.table_ids.extend(next.table_ids);
                last.lines.extend(next.lines);
                last.roles |= next.roles;
            }
            _ => candidates.push(next),
        }
        is_open = candidates.last().is_some_and(|last| last.kind != TableKind::Other);
    }
}

impl Statement<'_> {
    fn has(&self, role: Role) -> bool {
        self.roles >> role as u32 & 1 == 1
    }

    fn has_net_income(&self) -> bool {
        self.has(Role::NetIncome) || self.has(Role::AttributedIncome)
    }

    /// An index to the statements has none.
    fn has_dated_amounts(&self) -> bool {
        let mut cells = self.lines.iter().flat_map(|line| line.cells);
        cells.any(|cell| cell.period_end.is_some() && cell.text.contains([',', '.', '$']) && cell.value.is_some())
    }

    pub fn is_titled(&self) -> bool {
        self.caption.kind != TableKind::Other && !self.caption.is_extract
    }

    fn goes_on_in(&self, next: &Statement) -> bool {
        let is_untitled = !next.caption.is_formal;
        let is_next_page =
            if is_untitled { !next.caption.follows_prose && !next.caption.is_summary } else { next.kind == self.kind };
        if !is_next_page || next.caption.is_foreign && !self.caption.is_foreign || self.table_ids.len() == MAX_PARTS {
            return false;
        }
        let repeats = |role| self.has(role) && next.has(role);
        let has_per_share = |statement: &Statement| statement.lines.iter().any(is_per_share);
        match self.kind {
            TableKind::Balance => {
                !self.has(Role::LiabilitiesAndEquity) && !repeats(Role::TotalAssets) && !repeats(Role::Equity)
            }
            TableKind::CashFlow if is_untitled => !self.has(Role::ChangeInCash) && !repeats(Role::FinancingCashFlow),
            TableKind::CashFlow => !repeats(Role::FinancingCashFlow),
            TableKind::Income => {
                !repeats(Role::Revenue)
                    && (!self.has_net_income()
                        || has_per_share(next)
                            && (!has_per_share(self) || next.lines.first().is_some_and(is_per_share)))
            }
            TableKind::Equity => self.caption.is_formal && next.has(Role::Balance),
            _ => false,
        }
    }

    /// The kind that its title names, if its rows bear that out; without a title, the kind that they prove.
    fn confirmed_kind(&self) -> TableKind {
        let is_income = self.has_net_income()
            && (self.has(Role::Revenue) || self.has(Role::PretaxIncome) || self.has(Role::OperatingIncome));
        let is_balance = self.has(Role::TotalAssets)
            || self.has(Role::LiabilitiesAndEquity)
            || self.has(Role::CurrentAssets)
            || self.has(Role::Equity);
        let is_cash_flow = self.has(Role::OperatingCashFlow) || self.has(Role::FinancingCashFlow);
        match self.caption.kind {
            _ if self.lines.len() < LEAST_TITLED_LINES => TableKind::Other,
            TableKind::Income if self.has_net_income() || self.has(Role::Revenue) || self.has(Role::PretaxIncome) => {
                TableKind::Income
            }
            TableKind::ComprehensiveIncome if is_income || self.lines.iter().any(is_per_share) => TableKind::Income,
            TableKind::Equity if is_income && self.has(Role::Revenue) => TableKind::Income,
            kind @ (TableKind::Equity | TableKind::ComprehensiveIncome)
                if self.caption.is_formal && (self.has(Role::Balance) || self.has_net_income()) =>
            {
                kind
            }
            TableKind::Balance if is_balance => TableKind::Balance,
            TableKind::CashFlow if is_cash_flow => TableKind::CashFlow,
            TableKind::Parenthetical => TableKind::Parenthetical,
            _ if self.lines.len() < LEAST_UNTITLED_LINES => TableKind::Other,
            kind if self.caption.is_formal && self.is_titled() && self.has_dated_amounts() => kind,
            _ => MAIN_KINDS.into_iter().find(|&kind| self.is_complete(kind)).unwrap_or_default(),
        }
    }

    fn is_complete(&self, kind: TableKind) -> bool {
        match kind {
            TableKind::Income => {
                self.has_net_income()
                    && [Role::Revenue, Role::PretaxIncome, Role::OperatingIncome, Role::IncomeTax]
                        .iter()
                        .filter(|&&role| self.has(role))
                        .count()
                        >= 2
            }
            TableKind::Balance => {
                self.has(Role::TotalAssets) && (self.has(Role::LiabilitiesAndEquity) || self.has(Role::Equity))
            }
            TableKind::CashFlow => {
                self.has(Role::OperatingCashFlow)
                    && self.has(Role::FinancingCashFlow)
                    && self.lines.len() >= LEAST_UNTITLED_LINES
            }
            _ => true,
        }
    }

    fn own_score(&self) -> i32 {
        let evidence = [
            (self.caption.kind != TableKind::Other, TITLED),
            (self.caption.is_formal, FORMAL),
            (self.caption.is_extract, EXTRACT),
            (self.caption.is_consolidated, CONSOLIDATED),
            (self.is_complete(self.kind), COMPLETE),
            (self.in_report && self.is_titled(), IN_REPORT),
        ];
        evidence.iter().filter(|(holds, _)| *holds).map(|(_, points)| points).sum()
    }

    fn adjoins(&self, other: &Statement) -> bool {
        let ends = |statement: &Statement| [statement.table_ids[0], statement.table_ids[statement.table_ids.len() - 1]];
        let ([start, end], [other_start, other_end]) = (ends(self), ends(other));
        other.is_titled()
            && other.kind != self.kind
            && start.abs_diff(other_end).min(end.abs_diff(other_start)) <= NEIGHBOURHOOD
    }
}
