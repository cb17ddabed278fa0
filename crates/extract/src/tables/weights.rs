//! The weights of the confidence model, in log odds. Written by `scripts/fit_confidence.py`.

use super::confidence::Doubt;

pub const BIAS: f64 = 4.97;
pub const WEIGHTS: &[(Doubt, f64)] = &[
    (Doubt::NoHeaders, -0.56),
    (Doubt::ScaleUnknown, -1.17),
    (Doubt::ScaleUnstated, -0.57),
    (Doubt::ScaleFromDocument, -0.23),
    (Doubt::ScaleFromOtherTables, -0.60),
    (Doubt::ShareScaleUnstated, -0.31),
    (Doubt::MixedUnits, -0.06),
    (Doubt::PeriodUnknown, -4.99),
    (Doubt::SomePeriodsUnknown, -1.86),
    (Doubt::PeriodLengthUnstated, -0.93),
    (Doubt::PeriodFromRows, -0.43),
    (Doubt::PeriodFromCaption, -2.01),
    (Doubt::PeriodFromNeighbours, -0.81),
    (Doubt::DatesAsLabels, -0.87),
    (Doubt::UnusualDate, -2.53),
    (Doubt::PeriodFromOtherTables, -0.14),
    (Doubt::NoSums, -0.81),
];
