//! The weights of the confidence model, in log odds. Written by `scripts/fit_confidence.py`.

use super::reasons::Reason;

pub const BIAS: f64 = 4.97;
pub const WEIGHTS: &[(Reason, f64)] = &[
    (Reason::NoHeaders, -0.56),
    (Reason::ScaleUnknown, -1.17),
    (Reason::ScaleUnstated, -0.57),
    (Reason::ScaleFromDocument, -0.23),
    (Reason::ScaleFromOtherTables, -0.60),
    (Reason::ShareScaleUnstated, -0.31),
    (Reason::MixedUnits, -0.06),
    (Reason::PeriodUnknown, -4.99),
    (Reason::SomePeriodsUnknown, -1.86),
    (Reason::PeriodLengthUnstated, -0.93),
    (Reason::PeriodFromRows, -0.43),
    (Reason::PeriodFromCaption, -2.01),
    (Reason::PeriodFromNeighbours, -0.81),
    (Reason::DatesAsLabels, -0.87),
    (Reason::UnusualDate, -2.53),
    (Reason::PeriodFromOtherTables, -0.14),
    (Reason::NoSums, -0.81),
];
