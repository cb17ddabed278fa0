//! The weights of the confidence model, in log odds. Written by `scripts/fit_confidence.py`.

use super::confidence::Doubt;

pub const BIAS: f64 = 4.90;
pub const WEIGHTS: &[(Doubt, f64)] = &[
    (Doubt::NoHeaders, -0.65),
    (Doubt::ScaleUnknown, -0.84),
    (Doubt::ScaleUnstated, -0.45),
    (Doubt::ScaleFromDocument, -0.37),
    (Doubt::ScaleFromOtherTables, -0.58),
    (Doubt::ShareScaleUnstated, -0.65),
    (Doubt::MixedUnits, -0.22),
    (Doubt::PeriodUnknown, -5.00),
    (Doubt::SomePeriodsUnknown, -1.60),
    (Doubt::PeriodLengthUnstated, -1.12),
    (Doubt::PeriodFromRows, -0.35),
    (Doubt::PeriodFromCaption, -1.80),
    (Doubt::PeriodFromNeighbours, -0.72),
    (Doubt::DatesAsLabels, -0.78),
    (Doubt::UnusualDate, -2.42),
    (Doubt::PeriodFromOtherTables, -0.27),
    (Doubt::NoSums, -1.00),
];
