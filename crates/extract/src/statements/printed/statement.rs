//! One printed statement: whether its rows bear out its title, where it ends, and how much speaks for it.

use super::labels::Role;
use super::lines::Line;
use crate::context::StatementCaption;
use crate::rows::TableKind;

/// Points of evidence that a candidate is the company's statement.
const TITLED: i32 = 2;
const FORMAL: i32 = 3;
const CONSOLIDATED: i32 = 2;
const COMPLETE: i32 = 3;
const IN_REPORT: i32 = 4;
const EXTRACT: i32 = -5;

/// Fewer rows of figures than this need a title, since a note's extract has a statement's totals too.
pub const LEAST_UNTITLED_LINES: usize = 8;
/// One row under a title is a remark, or an entry of an index.
const LEAST_TITLED_LINES: usize = 2;
/// No statement is printed in more pieces.
const MAX_PARTS: usize = 8;
/// How far apart the numbers of neighbouring statements may be: titles and footers are often tables too.
const NEIGHBOURHOOD: u32 = 3;

/// Cash flows come first, because they hold net income too.
pub const MAIN_KINDS: [TableKind; 3] = [TableKind::CashFlow, TableKind::Balance, TableKind::Income];

/// A statement, which may run over several tables.
pub struct Statement<'a> {
    pub kind: TableKind,
    pub table_ids: Vec<u32>,
    /// Empty in a summary that has no statement's title.
    pub lines: Vec<Line<'a>>,
    /// False for that of a business that the filer bought or part owns.
    pub is_filers: bool,
    /// Its index among the filing's documents.
    pub(super) document: usize,
    /// Whether that is the report or its EX-13.
    pub(super) in_report: bool,
    pub(super) caption: StatementCaption,
    pub(super) score: i32,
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

impl Statement<'_> {
    fn has(&self, role: Role) -> bool {
        self.lines.iter().any(|line| line.role == role)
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

    pub(super) fn goes_on_in(&self, next: &Statement) -> bool {
        let is_untitled = !next.caption.is_formal;
        let is_next_page =
            if is_untitled { !next.caption.follows_prose && !next.caption.is_summary } else { next.kind == self.kind };
        if !is_next_page || next.caption.is_foreign && !self.caption.is_foreign || self.table_ids.len() == MAX_PARTS {
            return false;
        }
        let repeats = |role| self.has(role) && next.has(role);
        let has_per_share = |statement: &Statement| statement.lines.iter().any(Line::is_per_share);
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
                            && (!has_per_share(self) || next.lines.first().is_some_and(Line::is_per_share)))
            }
            TableKind::Equity => self.caption.is_formal && next.has(Role::Balance),
            _ => false,
        }
    }

    /// The kind that its title names, if its rows bear that out; without a title, the kind that they prove.
    pub(super) fn confirmed_kind(&self) -> TableKind {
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
            TableKind::ComprehensiveIncome if is_income || self.lines.iter().any(Line::is_per_share) => {
                TableKind::Income
            }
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

    pub(super) fn is_complete(&self, kind: TableKind) -> bool {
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

    pub(super) fn own_score(&self) -> i32 {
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

    pub(super) fn adjoins(&self, other: &Statement) -> bool {
        let ends = |statement: &Statement| [statement.table_ids[0], statement.table_ids[statement.table_ids.len() - 1]];
        let ([start, end], [other_start, other_end]) = (ends(self), ends(other));
        other.is_titled()
            && other.kind != self.kind
            && start.abs_diff(other_end).min(end.abs_diff(other_start)) <= NEIGHBOURHOOD
    }
}
