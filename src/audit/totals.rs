//! An audit's tables added up by filer, year, form, format and filing agent.

use std::collections::BTreeMap;

use chrono::Datelike;

use super::checks::BINS;
use super::measures::{Area, Measure};
use super::rate::{Count, Estimate};
use super::rows::{Accuracy, Calibration, Ratings};
use crate::rows::{Date, Format, Key};

/// The filings of one filer, year, form, format or agent.
#[derive(Clone, Debug, Default)]
pub struct Group {
    pub filings: u64,
    pub counts: [Count; Measure::ALL.len()],
    /// Tables rated high, medium and low.
    pub ratings: [u64; 3],
}

#[derive(Clone, Debug, Default)]
pub struct Filer {
    /// Its latest name, after the day that it was used.
    pub name: (Option<Date>, Option<String>),
    pub group: Group,
}

#[derive(Debug, Default)]
pub struct Totals {
    pub all: Group,
    /// By CIK. Filings that name no company count as one filer.
    pub filers: BTreeMap<Option<i64>, Filer>,
    pub years: BTreeMap<i32, Group>,
    pub forms: BTreeMap<String, Group>,
    pub formats: BTreeMap<String, Group>,
    pub agents: BTreeMap<String, Group>,
    pub calibration: [Calibration; BINS],
}

impl Group {
    pub fn count(&self, measure: Measure) -> Count {
        self.counts[measure as usize]
    }

    pub fn area(&self, area: Area) -> Count {
        let measures = Measure::ALL.iter().filter(|measure| measure.area() == area && !measure.is_detail());
        measures.map(|measure| self.count(*measure)).sum()
    }
}

impl Totals {
    pub fn add_filing(&mut self, key: &Key, row: Ratings) {
        self.update(key, row.agent, row.format, |group| {
            group.filings += 1;
            for (sum, more) in group.ratings.iter_mut().zip([row.high, row.medium, row.low]) {
                *sum += u64::from(more);
            }
        });
        let name = &mut self.filers.entry(key.cik).or_default().name;
        if row.company.is_some() && key.cik.is_some() {
            *name = std::mem::take(name).max((key.filed, row.company));
        }
    }

    pub fn add_accuracy(&mut self, key: &Key, row: &Accuracy) {
        self.update(key, row.agent, row.format, |group| group.counts[row.measure as usize] += row.count());
    }

    pub fn add_calibration(&mut self, row: &Calibration) {
        if let Some(bin) = self.calibration.get_mut(row.bin as usize) {
            bin.bin = row.bin;
            bin.correct += row.correct;
            bin.total += row.total;
            bin.score_sum += row.score_sum;
        }
    }

    fn update(&mut self, key: &Key, agent: Option<i64>, format: Format, change: impl Fn(&mut Group)) {
        let agent = match agent {
            None => "unknown".into(),
            Some(_) if agent == key.cik => "self-filed".into(),
            Some(cik) => format!("{cik:010}"),
        };
        change(&mut self.all);
        change(&mut self.filers.entry(key.cik).or_default().group);
        change(self.forms.entry(key.form.clone().unwrap_or_else(|| "unknown".into())).or_default());
        change(self.formats.entry(format.to_string()).or_default());
        change(self.agents.entry(agent).or_default());
        if let Some(filed) = key.filed {
            change(self.years.entry(filed.year()).or_default());
        }
    }

    /// `None` where no filing had the measure's key.
    pub fn measure(&self, measure: Measure) -> Option<Estimate> {
        Estimate::of(self.filers.values().map(|filer| filer.group.count(measure)))
    }

    pub fn area(&self, area: Area) -> Option<Estimate> {
        Estimate::of(self.filers.values().map(|filer| filer.group.area(area)))
    }

    /// The mean gap between the score and the share that was right, over tenths of the score.
    pub fn calibration_error(&self) -> Option<f64> {
        let total: i64 = self.calibration.iter().map(|bin| bin.total).sum();
        let gaps: f64 = self.calibration.iter().map(|bin| (bin.score_sum - bin.correct as f64).abs()).sum();
        (total > 0).then(|| gaps / total as f64)
    }

    pub fn name_of(&self, cik: Option<i64>) -> &str {
        self.filers.get(&cik).and_then(|filer| filer.name.1.as_deref()).unwrap_or("Unknown filer")
    }
}

impl Accuracy {
    pub fn count(&self) -> Count {
        Count { correct: self.correct, total: self.total }
    }
}
