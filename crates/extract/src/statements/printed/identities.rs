//! Puts printed statements to the checks that hold whatever the company.

use super::labels::Role;
use super::lines::{Line, period_of};
use super::statement::{Found, Statement};
use super::totals;
use crate::rating::Evidence;
use crate::rows::TableKind;
use crate::statements::checks::{self, Interval};

/// Cash flows start from net income, or from one line above it such as the opening cash.
const OPENING_LINES: usize = 2;

/// Adds to the evidence of each table, which is listed by `table_id`.
pub fn check(found: &Found, evidence: &mut [Evidence]) {
    for statement in found.statements.iter().filter(|statement| statement.kind == TableKind::Balance) {
        check_balance(statement, evidence);
    }
    if let (Some(income), Some(cash_flow)) = (found.best(TableKind::Income), found.best(TableKind::CashFlow)) {
        check_net_income(&income.lines, &cash_flow.lines, evidence);
    }
}

fn check_balance(Statement { lines, table_ids, .. }: &Statement, evidence: &mut [Evidence]) {
    let (Some(assets), Some(claims)) = (totals::assets(lines), totals::liabilities_and_equity(lines)) else { return };
    let (assets, claims) = (lines[assets].amounts(), lines[claims].amounts());
    let pairs = assets.iter().zip(&claims).filter(|_| assets.len() == claims.len());
    for (assets, claims) in pairs.filter_map(|(assets, claims)| assets.value.zip(claims.value)) {
        for &id in table_ids {
            checks::balance(Interval::printed(assets), Interval::printed(claims), &mut evidence[id as usize]);
        }
    }
}

/// Cash flows may start from net income before or after noncontrolling interests, so any line will do.
fn check_net_income(income: &[Line], cash_flow: &[Line], evidence: &mut [Evidence]) {
    let is_income = |line: &&Line| matches!(line.role, Role::NetIncome | Role::AttributedIncome);
    let Some(opening) = cash_flow.iter().take(OPENING_LINES).find(is_income) else { return };
    let Some(result) = income.iter().find(is_income) else { return };
    for period in opening.amounts().into_iter().filter_map(period_of) {
        let (Some(value), Some(own)) = (opening.at(period), result.at(period)) else { continue };
        for line in [result, opening] {
            let figures = [own].into_iter().chain(income.iter().filter_map(|line| line.at(period)));
            checks::net_income(value, figures, &mut evidence[line.cells[0].table_id as usize]);
        }
    }
}
