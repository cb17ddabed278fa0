//! Finds words and phrases in one filing or across a dataset, by reading the text that `sections` already holds.

mod ranking;
mod snippet;
mod terms;

use std::fmt::Write;

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;
use parking_lot::Mutex;
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::ranking::{Match, Ranking};
use self::terms::Terms;
use super::answer::{About, Answer};
use super::citation::Citation;
use super::find::Reader;
use super::markdown::{self, escape};
use super::nearest::nearest;
use super::view::{FilingView, Needs};
use crate::dataset::{Coverage, NodeText, Query, TextScope};
use crate::figures::figure;
use crate::rows::{ArcStr, CompactString, Date, Section, TableName};
use crate::sections::topics;

const DEFAULT_LIMIT: usize = 10;
/// Each hit's filing is read again to cite it. SQL suits longer lists.
const MOST_HITS: usize = 10_000;

/// What to look for, and where.
#[derive(Clone, Debug, Default, clap::Args, Deserialize, JsonSchema)]
#[group(skip)]
pub struct Search {
    /// Words and "quoted phrases", all of which a passage must hold. A word may end in *
    pub query: String,
    /// Only this company: a ticker, CIK or name
    #[arg(long)]
    pub company: Option<String>,
    /// Only these forms, such as 10-K and 10-Q
    #[arg(long, value_delimiter = ',', value_name = "F,..")]
    #[serde(default)]
    pub forms: Vec<String>,
    /// Only filings made on or after this day, as YYYY-MM-DD
    #[arg(long, value_name = "DATE")]
    #[schemars(with = "Option<String>")]
    pub since: Option<Date>,
    /// Only filings made on or before this day, as YYYY-MM-DD
    #[arg(long, value_name = "DATE")]
    #[schemars(with = "Option<String>")]
    pub until: Option<Date>,
    /// Only sections on this topic, such as risk_factors, mda or income_taxes
    #[arg(long)]
    pub topic: Option<String>,
    /// Give only the best passage of each company
    #[arg(long)]
    #[serde(default)]
    pub per_company: bool,
    /// How many passages to give; 10 by default
    #[arg(long, value_name = "N")]
    pub limit: Option<usize>,
}

/// The passages that answer a [`Search`].
#[derive(Clone, Debug, Serialize)]
pub struct Hits {
    /// Best first.
    pub hits: Vec<Hit>,
    /// How many passages match in all.
    pub matches: usize,
    pub filings_searched: usize,
    /// Those that pass the filters, but that the dataset has no `sections` for.
    pub filings_without_text: usize,
}

#[derive(Clone, Debug, Serialize)]
pub struct Hit {
    pub filing: About,
    pub node_id: String,
    /// The titles above it.
    pub path: Vec<ArcStr>,
    pub topic: Option<CompactString>,
    pub page: Option<CompactString>,
    pub score: f64,
    /// Plain text.
    pub snippet: String,
    pub citation: Citation,
    /// The snippet as Markdown.
    #[serde(skip)]
    marked: String,
}

impl Search {
    /// How much of a filing [`FilingView::search`] needs.
    pub fn needs(&self) -> Needs {
        if self.topic.is_some() { Needs::Items } else { Needs::Text }
    }

    fn start(&self) -> Result<(Terms, Ranking)> {
        let limit = self.limit.unwrap_or(DEFAULT_LIMIT);
        ensure!((1..=MOST_HITS).contains(&limit), "the limit must be from 1 to {MOST_HITS}");
        if let Some(name) = self.topic.as_ref().filter(|name| topics::ALL.iter().all(|topic| topic.name != *name)) {
            let known = topics::ALL.iter().map(|topic| (topic.name, format!("{}  {}", topic.name, topic.about)));
            bail!("there is no topic `{name}`{}", nearest(name, known));
        }
        Ok((Terms::parse(&self.query)?, Ranking::new(limit, self.per_company)))
    }

    fn allows(&self, form: Option<&str>, filed: Option<Date>) -> bool {
        let is_form = |wanted: &String| form.is_some_and(|form| form.eq_ignore_ascii_case(wanted.trim()));
        (self.forms.is_empty() || self.forms.iter().any(is_form))
            && self.since.is_none_or(|since| filed.is_some_and(|filed| filed >= since))
            && self.until.is_none_or(|until| filed.is_some_and(|filed| filed <= until))
    }
}

impl Reader {
    /// Searches the dataset.
    pub fn search(&self, search: &Search) -> Result<Hits> {
        let (terms, ranking) = search.start()?;
        let dataset = self.dataset().context("name a dataset to search with --dataset, or one filing")?;
        let filings = search.company.as_deref().map_or(Ok(Query::All), |company| self.one_company(company))?;
        let allows = |form: Option<&str>, filed| search.allows(form, filed);
        let ranking = Mutex::new(ranking);
        let coverage =
            dataset.scan_text(&TextScope { filings, allows: &allows, topic: search.topic.as_deref() }, |node| {
                if let Some(found) = terms.score(node.text).map(|score| Match::new(score, node)) {
                    ranking.lock().offer(found);
                }
            })?;
        let Coverage { searched, unsearched } = coverage;
        ensure!(searched > 0 || unsearched == 0, "the dataset lacks `sections` for these filings, so it has no text");
        let Ranking { best, matches, .. } = ranking.into_inner();
        let by_filing = best.iter().into_group_map_by(|found| found.accession.as_str());
        let accessions = by_filing.keys().copied().collect_vec();
        let hits = dataset.load_each(&accessions, &[TableName::Documents, TableName::Sections], |filing| {
            let view = FilingView::new(filing);
            by_filing[&*view.about.accession].iter().map(|found| Ok((*found, view.hit(found, &terms)?))).collect()
        })?;
        let hits = Vec::<Vec<_>>::into_iter(hits).flatten().sorted_by_key(|(found, _)| *found).map(|(_, hit)| hit);
        Ok(Hits { hits: hits.collect(), matches, filings_searched: searched, filings_without_text: unsearched })
    }
}

impl FilingView {
    /// Searches this filing, exhibits included.
    ///
    /// ```
    /// # use edgarmill::reader::{FilingView, Search};
    /// let search = Search { query: "tariff".into(), ..Search::default() };
    /// let filing = FilingView::from_path("fixtures/sample/0009900001-25-000007.txt", search.needs())?;
    /// assert!(filing.search(&search)?.hits[0].snippet.contains("tariffs"));
    /// # anyhow::Ok(())
    /// ```
    pub fn search(&self, search: &Search) -> Result<Hits> {
        let (terms, mut ranking) = search.start()?;
        ensure!(search.company.is_none(), "search either one filing or a company's filings, not both");
        self.shown_documents(true)?;
        let About { accession, cik, filed, form, .. } = &self.about;
        let is_allowed = search.allows(form.as_deref(), *filed);
        let is_on_topic = |node: &Section| search.topic.as_ref().is_none_or(|topic| self.is_about(node, topic));
        for node in self.filing.sections.iter().filter(|node| is_allowed && is_on_topic(node)) {
            let Section { document, ordinal, .. } = *node;
            let Some(text) = node.text.as_deref().or(node.title.as_deref()) else { continue };
            if let Some(score) = terms.score(text) {
                ranking
                    .offer(Match::new(score, NodeText { accession, cik: *cik, filed: None, document, ordinal, text }));
            }
        }
        let hits = Vec::from_iter(&ranking.best).into_par_iter().map(|found| self.hit(found, &terms));
        let (hits, matches) = (hits.collect::<Result<_>>()?, ranking.matches);
        Ok(Hits { hits, matches, filings_searched: is_allowed.into(), filings_without_text: 0 })
    }

    fn hit(&self, found: &Match, terms: &Terms) -> Result<Hit> {
        let is_it = |node: &&Section| (node.document, node.ordinal) == (found.document, found.ordinal);
        let node = self.filing.sections.iter().find(is_it);
        let node = node.with_context(|| format!("{} changed during the search; search again", found.accession))?;
        let text = node.text.as_deref().map(markdown::plain_text);
        let snippet = snippet::cut(text.as_deref().or(node.title.as_deref()).unwrap_or_default(), terms);
        Ok(Hit {
            filing: self.about.clone(),
            node_id: self.address(node.document, &node.node_id),
            path: node.path.clone(),
            topic: node.topic.clone(),
            page: node.page.clone(),
            score: found.score(),
            marked: snippet::mark(&snippet, terms),
            snippet,
            citation: self.cite(node.document, node.span),
        })
    }
}

impl Answer for Hits {
    fn markdown(&self) -> String {
        let mut out = String::new();
        for (hit, rank) in self.hits.iter().zip(1..) {
            let page = hit.page.as_ref().map(|page| format!(", page {page}")).unwrap_or_default();
            markdown::heading(&mut out, 2, &format!("{rank}. {}", hit.filing));
            let place = format!("Node {}{page}: {}", hit.node_id, hit.path.join(" › "));
            _ = writeln!(out, "{}\n\n“{}”\n", escape(place.trim_end_matches([':', ' '])), hit.marked);
            hit.citation.write(&mut out, &hit.filing);
            out.push('\n');
        }
        let [shown, matches, searched, unsearched] =
            [self.hits.len(), self.matches, self.filings_searched, self.filings_without_text]
                .map(|count| figure(count as f64, 0));
        _ = writeln!(out, "Matching passages: {matches}. Shown: {shown}. Filings searched: {searched}.");
        if self.filings_without_text > 0 {
            _ = writeln!(out, "Filings not searched, since the dataset lacks their `sections`: {unsearched}.");
        }
        out
    }
}
