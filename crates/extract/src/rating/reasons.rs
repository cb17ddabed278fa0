//! What can speak against a table.

crate::names! {
    /// In the order of `tables.reasons`. Each is described in `docs/layout.md` or `docs/statements.md`.
    pub enum Reason {
        BrokenLinkbase = "broken_linkbase",
        ArcCycle = "arc_cycle",
        NoSchema = "no_schema",
        NoLabelLinkbase = "no_label_linkbase",
        NoCalculationLinkbase = "no_calculation_linkbase",
        NoDefinitionLinkbase = "no_definition_linkbase",
        NoFigures = "no_figures",
        NoHeaders = "no_headers",
        ScaleUnknown = "scale_unknown",
        ScaleUnstated = "scale_unstated",
        ScaleFromDocument = "scale_from_document",
        ScaleFromOtherTables = "scale_from_other_tables",
        ShareScaleUnstated = "share_scale_unstated",
        MixedUnits = "mixed_units",
        PeriodUnknown = "period_unknown",
        SomePeriodsUnknown = "some_periods_unknown",
        PeriodLengthUnstated = "period_length_unstated",
        PeriodFromRows = "period_from_rows",
        PeriodFromCaption = "period_from_caption",
        PeriodFromNeighbours = "period_from_neighbours",
        DatesAsLabels = "dates_as_labels",
        UnusualDate = "unusual_date",
        PeriodFromOtherTables = "period_from_other_tables",
        PeriodFromProse = "period_from_prose",
        PeriodFromReport = "period_from_report",
        SumFails = "sum_fails",
        TotalUnproven = "total_unproven",
        NoSums = "no_sums",
        Untagged = "untagged",
        PartlyTagged = "partly_tagged",
        Unbalanced = "unbalanced",
        NetIncomeDiffers = "net_income_differs",
        RowsUnmatched = "rows_unmatched",
        CellsUnresolved = "cells_unresolved",
    }
}

/// The reasons that hold for one table.
#[derive(Clone, Copy, Debug, Default)]
pub struct Reasons(u64);

const _: () = assert!(Reason::ALL.len() <= u64::BITS as usize);

impl Reasons {
    /// Adds the reason if it holds. One that was added before stays.
    pub fn set(&mut self, reason: Reason, holds: bool) {
        self.0 |= u64::from(holds) << reason as u32;
    }

    pub fn has(self, reason: Reason) -> bool {
        self.0 >> reason as u32 & 1 == 1
    }

    pub fn iter(self) -> impl Iterator<Item = Reason> {
        let rests = std::iter::successors(Some(self.0), |bits| Some(bits & bits.wrapping_sub(1)));
        rests.map_while(|bits| Reason::ALL.get(bits.trailing_zeros() as usize).copied())
    }

    /// Those that are also among `others`.
    pub fn among(self, others: &[Reason]) -> Self {
        let mut kept = Self::default();
        others.iter().for_each(|&reason| kept.set(reason, self.has(reason)));
        kept
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }
}
