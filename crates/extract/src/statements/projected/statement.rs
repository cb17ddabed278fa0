//! One statement on its way from a role to a table.

use super::cells::CellWriter;
use super::columns::{self, Usages};
use super::concepts::Concepts;
use super::fact_placement::{self, Budget, Placement};
use super::linkbase::{Labels, LinkKind, Linkbases, Network, Role};
use super::tree::Tree;
use super::{layout, sums};
use crate::english::statement_title;
use crate::rating::{Evidence, Reason};
use crate::rows::{Cell, Method, Problem, Stage, Table, TableKind};

pub struct Statement<'a> {
    pub role: Role<'a>,
    pub tree: Tree<'a>,
    pub placements: Vec<Placement<'a>>,
    calculation: Network<'a>,
    has_cycle: bool,
    /// Whether it is laid out as a statement of equity.
    periods_are_rows: bool,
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
        Self { role, tree, placements: Vec::new(), calculation, has_cycle, periods_are_rows: false }
    }

    /// `None` when the budget runs out.
    pub fn place(&mut self, concepts: &Concepts<'a>, budget: &mut Budget) -> Option<()> {
        let periods = fact_placement::periods(&self.tree, concepts, budget)?;
        let movements =
            if statement_title::rolls_equity_forward(&self.role.title) { layout::movements(&periods) } else { vec![] };
        self.periods_are_rows = !movements.is_empty();
        if self.periods_are_rows {
            self.placements = fact_placement::placements(&self.tree, &movements, concepts, budget)?;
        } else {
            self.placements = fact_placement::merge_instants(
                fact_placement::placements(&self.tree, &periods, concepts, budget)?,
                budget,
            )?;
            columns::drop_subsets(&mut self.placements);
        }
        Some(())
    }

    pub fn drop_incidental_columns(&mut self, usages: &mut Usages, concepts: &Concepts) {
        if self.periods_are_rows {
            return;
        }
        usages.drop_flow_through(&mut self.placements, concepts);
        let kind = statement_title::kind(&self.role.title);
        if kind == TableKind::CashFlow {
            columns::drop_stunted(&mut self.placements);
        }
        if !usages.has_notes && !matches!(kind, TableKind::Parenthetical | TableKind::Equity | TableKind::Other) {
            columns::drop_sparse(&mut self.placements, |line| self.tree.lines[line].is_sum(&self.calculation));
        }
    }

    /// Appends its cells.
    pub fn write(
        self,
        table_id: u32,
        linkbases: &Linkbases,
        labels: &Labels<'a>,
        concepts: &Concepts<'a>,
        cells: &mut Vec<Cell>,
    ) -> (Table, Evidence) {
        let Self { role, tree, placements, calculation, has_cycle, periods_are_rows } = self;
        let has_members = placements.iter().any(|placement| !placement.block.is_empty());
        let layout = match periods_are_rows {
            true => layout::by_member(placements, &tree, concepts),
            false => layout::by_period(placements, concepts),
        };
        let mut evidence = sums::check(&layout, &tree, &calculation, concepts);
        let scale =
            CellWriter { tree: &tree, layout: &layout, calculation: &calculation, labels, concepts }.write(cells);
        let has_sums = statement_title::kind(&role.title) != TableKind::Parenthetical;
        let reasons = &mut evidence.reasons;
        reasons.set(Reason::BrokenLinkbase, linkbases.is_broken());
        reasons.set(Reason::ArcCycle, has_cycle);
        reasons.set(Reason::NoSchema, !linkbases.declares_roles() && !role.is_declared);
        reasons.set(Reason::NoLabelLinkbase, !linkbases.has(LinkKind::Label));
        reasons.set(Reason::NoCalculationLinkbase, !linkbases.has(LinkKind::Calculation) && has_sums);
        reasons.set(Reason::NoDefinitionLinkbase, !linkbases.has(LinkKind::Definition) && has_members);
        let (title, role, scale) = (Some(role.title), Some(role.uri.into()), Some(scale));
        (Table { table_id, method: Method::Linkbase, title, role, scale, ..Table::default() }, evidence)
    }
}
