//! Shows a table's values in thousands or millions, where that loses no digit.

use super::markdown::decimals;
use crate::figures::figure;

const NAMES: [(f64, &str); 3] = [(1e9, "billions"), (1e6, "millions"), (1e3, "thousands")];

/// How each unit's values are shown.
pub struct Scales<'a>(Vec<Shown<'a>>);

struct Shown<'a> {
    unit: Option<&'a str>,
    scale: f64,
    decimals: usize,
}

impl<'a> Scales<'a> {
    pub fn new(values: impl IntoIterator<Item = (Option<&'a str>, f64)>) -> Self {
        let mut units: Vec<Shown> = Vec::new();
        for (unit, value) in values.into_iter().filter(|(_, value)| *value != 0.0) {
            let scale = [1e6, 1e3].into_iter().find(|scale| value % scale == 0.0).unwrap_or(1.0);
            let decimals = decimals(value);
            match units.iter_mut().find(|shown| shown.unit == unit) {
                Some(shown) => (shown.scale, shown.decimals) = (shown.scale.min(scale), shown.decimals.max(decimals)),
                None => units.push(Shown { unit, scale, decimals }),
            }
        }
        Self(units)
    }

    pub fn figure(&self, unit: Option<&str>, value: f64) -> String {
        let Some(shown) = self.0.iter().find(|shown| shown.unit == unit) else { return figure(value, decimals(value)) };
        figure(value / shown.scale, shown.decimals)
    }

    pub fn note(&self) -> String {
        note(self.0.iter().map(|shown| (shown.unit, shown.scale)))
    }
}

/// `USD in millions; shares in thousands`.
pub fn note<'a>(scales: impl IntoIterator<Item = (Option<&'a str>, f64)>) -> String {
    let notes = scales.into_iter().filter_map(|(unit, scale)| {
        let name = NAMES.iter().find(|(named, _)| *named == scale).map_or("units", |(_, name)| name);
        // An amount per share goes without saying.
        let is_plain = scale == 1.0 && unit.is_some_and(|unit| unit.contains('/'));
        (!is_plain).then(|| format!("{} in {name}", unit.unwrap_or("Figures")))
    });
    notes.collect::<Vec<_>>().join("; ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_unit_gets_the_largest_scale_that_loses_nothing() {
        let (usd, shares, each) = (Some("USD"), Some("shares"), Some("USD/shares"));
        let scales =
            Scales::new([(usd, 5e9), (usd, -7e6), (each, 6.0), (each, 6.11), (shares, 2e6), (shares, 1_500_000.0)]);
        assert_eq!(scales.note(), "USD in millions; shares in thousands");
        assert_eq!(
            [scales.figure(usd, -7e6), scales.figure(each, 6.0), scales.figure(shares, 2e6)],
            ["(7)", "6.00", "2,000"]
        );
    }
}
