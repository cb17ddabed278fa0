//! One statement on its way from a role to a sheet.

use super::cells::Writer;
use super::columns::{self, Usages};
use super::concepts::Concepts;
use super::confidence::{NO_CALCULATIONS, NO_DEFINITIONS};
use super::linkbase::{Labels, LinkKind, Linkbases, Network, Role};
use super::place::{self, Budget, Entry};
use super::tree::Tree;
use super::{kind, layout, sums};
use crate::rows::{Cell, CompactString, Method, Problem, Stage, Table, TableKind};

pub struct Statement<'a> {
    pub role: Role<'a>,
    pub tree: Tree<'a>,
    pub entries: Vec<Entry<'a>>,
    calculation: Network<'a>,
    has_cycle: bool,
    /// Whether it is laid out as a statement of equity.
    periods_are_rows: bool,
}

/// What a filing's linkbases lack.
pub struct Gaps {
    is_broken: bool,
    schema: bool,
    labels: bool,
    calculations: bool,
    definitions: bool,
}

impl Gaps {
    pub fn of(linkbases: &Linkbases) -> Self {
        Self {
            is_broken: linkbases.is_broken(),
            schema: !linkbases.declares_roles(),
            labels: !linkbases.has(LinkKind::Label),
            calculations: !linkbases.has(LinkKind::Calculation),
            definitions: !linkbases.has(LinkKind::Definition),
        }
    }
}

impl<'a> Statement<'a> {
    pub fn read(
        role: Role<'a>,
        linkbases: &mut Linkbases<'a>,
        concepts: &mut Concepts<'a>,
        problems: &mut Vec<Problem>,
    ) -> Self {
        let (steps, cycle) = linkbases.network(LinkKind::Presentation, role.uri, concepts).walk();
        let calculation = linkbases.network(LinkKind::Calculation, role.uri, concepts);
        let cycles = [("presentation", cycle), ("calculation", calculation.walk().1)];
        for (arcs, concept) in cycles.iter().filter_map(|(arcs, cycle)| Some((arcs, concepts.name((*cycle)?)))) {
            let message = format!("the {arcs} arcs of `{}` lead from {concept} back to itself", role.title);
            problems.push(Problem::warning(Stage::Statements, "arc_cycle", message));
        }
        let has_cycle = cycles.iter().any(|(_, cycle)| cycle.is_some());
        let tree = Tree::new(&steps, concepts);
        Self { role, tree, entries: Vec::new(), calculation, has_cycle, periods_are_rows: false }
    }

    /// `None` when the budget runs out.
    pub fn place(&mut self, concepts: &Concepts<'a>, budget: &mut Budget) -> Option<()> {
        let periods = place::periods(&self.tree, concepts, budget)?;
        let movements = if kind::rolls_equity_forward(&self.role.title) { layout::movements(&periods) } else { vec![] };
        self.periods_are_rows = !movements.is_empty();
        if self.periods_are_rows {
            self.entries = place::entries(&self.tree, &movements, concepts, budget)?;
        } else {
            self.entries = place::merge_instants(place::entries(&self.tree, &periods, concepts, budget)?, budget)?;
            columns::drop_subsets(&mut self.entries);
        }
        Some(())
    }

    pub fn drop_incidental_columns(&mut self, usages: &mut Usages, concepts: &Concepts) {
        if self.periods_are_rows {
            return;
        }
        usages.drop_flow_through(&mut self.entries, concepts);
        let kind = kind::of_title(&self.role.title);
        if kind == TableKind::CashFlow {
            columns::drop_stunted(&mut self.entries);
        }
        if !usages.has_notes && !matches!(kind, TableKind::Parenthetical | TableKind::Equity | TableKind::Other) {
            columns::drop_sparse(&mut self.entries, |line| self.tree.lines[line].is_sum(&self.calculation));
        }
    }

    /// Appends its cells.
    pub fn write(self, gaps: &Gaps, labels: &Labels<'a>, concepts: &Concepts<'a>, cells: &mut Vec<Cell>) -> Table {
        let Self { role, tree, entries, calculation, has_cycle, periods_are_rows } = self;
        let has_members = entries.iter().any(|entry| !entry.block.is_empty());
        let layout = match periods_are_rows {
            true => layout::by_member(entries, &tree, concepts),
            false => layout::by_period(entries, concepts),
        };
        let checks = sums::check(&layout, &tree, &calculation, concepts);
        let start = cells.len();
        let scale = Writer { tree: &tree, layout: &layout, calculation: &calculation, labels, concepts }.write(cells);
        let kind = kind::of_statement(&role.title, &cells[start..]);
        let reasons = [
            (gaps.is_broken, "broken_linkbase"),
            (has_cycle, "arc_cycle"),
            (gaps.schema && !role.is_declared, "no_schema"),
            (gaps.labels, "no_label_linkbase"),
            (gaps.calculations && kind != TableKind::Parenthetical, NO_CALCULATIONS),
            (gaps.definitions && has_members, NO_DEFINITIONS),
            (checks.failed > 0, "sum_failed"),
            (checks.is_unbalanced, "unbalanced"),
        ];
        Table {
            method: Method::Linkbase,
            kind,
            title: Some(role.title),
            role: Some(role.uri.into()),
            scale: Some(scale),
            checks_passed: checks.passed,
            checks_failed: checks.failed,
            reasons: reasons
                .iter()
                .filter(|(applies, _)| *applies)
                .map(|(_, reason)| CompactString::new(reason))
                .collect(),
            ..Table::default()
        }
    }
}
