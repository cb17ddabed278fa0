//! The weights of the confidence model, in log odds. Written by `scripts/fit_confidence.py`.

use super::confidence::Doubt;

pub const BIAS: f64 = 3.0;
pub const WEIGHTS: &[(Doubt, f64)] = &[(Doubt::PeriodUnknown, -6.0), (Doubt::ScaleUnknown, -2.0)];
