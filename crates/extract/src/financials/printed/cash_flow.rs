//! Metrics from a printed statement of cash flows.

use super::values::flows;
use crate::rows::{Financial, Metric};
use crate::statements::printed::fits;
use crate::statements::printed::labels::Role;
use crate::statements::printed::lines::Line;

const SECTIONS: [(Metric, Role); 3] = [
    (Metric::OperatingCashFlow, Role::OperatingCashFlow),
    (Metric::InvestingCashFlow, Role::InvestingCashFlow),
    (Metric::FinancingCashFlow, Role::FinancingCashFlow),
];

pub fn read(lines: &[Line], readings: &mut Vec<Financial>) {
    for (metric, role) in SECTIONS {
        readings.extend(section_total(lines, role).into_iter().flat_map(|line| flows(line, metric, lines)));
    }
    let spent = capital_expenditure(lines).into_iter().flat_map(|line| flows(line, Metric::CapitalExpenditure, lines));
    readings.extend(spent.map(|reading| Financial { value: reading.value.abs(), ..reading }));
}

/// The total for all operations, or failing that for continuing ones.
fn section_total<'a>(lines: &'a [Line<'a>], role: Role) -> Option<&'a Line<'a>> {
    let totals = lines
        .iter()
        .filter(|line| line.role == role && !fits!(line.heading, DISCONTINUED; not CONTINUING | ACTIVITIES));
    // Under IFRS, "cash generated from operations" comes first, before interest and tax.
    let rank = |line: &&Line| {
        (
            fits!(line.words, CONTINUING),
            !fits!(line.words, ACTIVITIES),
            !fits!(line.words, NET | TOTAL),
            line.section != role,
        )
    };
    totals.min_by_key(rank).or_else(|| lines.iter().rfind(|line| line.is_bare_total() && line.section == role))
}

/// It stands in the investing section.
fn capital_expenditure<'a>(lines: &'a [Line<'a>]) -> Option<&'a Line<'a>> {
    let start = lines.iter().position(|line| line.role == Role::OperatingCashFlow).unwrap_or(0);
    let investing = lines[start..].iter().take_while(|line| line.role != Role::InvestingCashFlow);
    investing.filter(|line| line.role == Role::CapitalExpenditure).min_by_key(|line| fits!(line.words, UNKNOWN))
}
