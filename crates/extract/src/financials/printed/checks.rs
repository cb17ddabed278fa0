//! Identities that hold within and between statements, whatever the company.

use super::balance;
use super::kinds::{Found, Statement};
use super::labels::Role;
use super::lines::{Line, agree, period_of};
use crate::rows::{Cell, TableKind};

/// Two statements may round net income differently.
const ROUNDING: f64 = 0.01;

pub struct Check {
    pub table_ids: Vec<u32>,
    pub passed: bool,
    /// The reason that the tables give if it failed.
    pub reason: &'static str,
}

pub fn run(found: &Found) -> Vec<Check> {
    let balance_sheets = found.statements.iter().filter(|statement| statement.kind == TableKind::Balance);
    let mut checks: Vec<Check> = balance_sheets.flat_map(balances).collect();
    if let (Some(income), Some(cash_flow)) = (found.best(TableKind::Income), found.best(TableKind::CashFlow)) {
        checks.extend(net_income_agrees(income, cash_flow));
    }
    checks
}

fn balances(statement: &Statement) -> Vec<Check> {
    let lines = &statement.lines;
    let (Some(assets), Some(claims)) = (balance::total_assets(lines), balance::liabilities_and_equity(lines)) else {
        return Vec::new();
    };
    let (assets, claims) = (lines[assets].amounts(), lines[claims].amounts());
    let pairs = assets.iter().zip(&claims).filter(|_| assets.len() == claims.len());
    let check = |(a, b): (&&Cell, &&Cell)| {
        Some(Check { table_ids: statement.table_ids.clone(), passed: agree(a.value?, b.value?), reason: "unbalanced" })
    };
    pairs.filter_map(check).collect()
}

/// Cash flows may start from net income before or after noncontrolling interests, so either will do.
fn net_income_agrees(income: &Statement, cash_flow: &Statement) -> Vec<Check> {
    let is_income = |line: &&Line| matches!(line.role, Role::NetIncome | Role::AttributedIncome);
    let Some(opening) = cash_flow.lines.iter().take(2).find(is_income) else { return Vec::new() };
    let Some(last) = income.lines.iter().find(is_income) else { return Vec::new() };
    let check = |period| {
        let (value, _) = (opening.at(period)?, last.at(period)?);
        let is_close = |other: f64| (other.abs() - value.abs()).abs() <= ROUNDING * value.abs();
        let mut close =
            income.lines.iter().filter(|line| line.cells.iter().filter_map(|cell| cell.value).any(is_close));
        let passed = close.any(|line| line.at(period).is_some_and(is_close));
        Some(Check {
            table_ids: vec![last.cells[0].table_id, opening.cells[0].table_id],
            passed,
            reason: "net_income_differs",
        })
    };
    opening.amounts().into_iter().filter_map(period_of).filter_map(check).collect()
}
