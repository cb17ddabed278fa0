//! Finds filings: in a dataset first, then in the cache, then on EDGAR.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::answer::About;
use super::company_name::best_named;
use super::listing::Listing;
use super::nearest::nearest;
use super::view::{FilingView, Needs};
use crate::dataset::{self, Dataset, Query};
use crate::fetch::{self, Client, Mirror};
use crate::rows::{Company, Key};
use crate::submission::{Form, accession_in};

/// Wide enough for a year of 53 weeks or a late filing, and too narrow for a neighbouring quarter.
const DAYS_IN_YEAR: RangeInclusive<i64> = 330..=400;
const HOW_TO_FETCH: &str = "to look on EDGAR, say who you are with --identity or EDGARMILL_IDENTITY";

/// Which of a company's filings are meant.
#[derive(Clone, Debug, Default)]
pub struct Choice {
    pub form: Option<String>,
    /// The year in which the period of report ends, or else the year of filing.
    pub year: Option<i32>,
}

impl Choice {
    fn allows(&self, filing: &About) -> bool {
        use chrono::Datelike;
        let is_form = |form: &String| filing.form.as_ref().is_some_and(|filed| filed.eq_ignore_ascii_case(form));
        let year = filing.period.or(filing.filed).map(|date| date.year());
        self.form.as_ref().is_none_or(is_form) && self.year.is_none_or(|wanted| year == Some(wanted))
    }
}

/// Finds filings by accession, ticker, CIK or name.
///
/// ```no_run
/// use edgarmill::reader::{Answer, Choice, Diff, Needs, Reader};
///
/// let reader = Reader::default().with_dataset("data")?;
/// let latest = reader.open("AAPL", &Choice::default(), Needs::All)?;
/// let before = reader.previous(&latest.about, Needs::All)?;
/// print!("{}", Diff::new(&before, &latest, Some("risk_factors"))?.markdown());
/// # anyhow::Ok(())
/// ```
#[derive(Default)]
pub struct Reader {
    dataset: Option<Dataset>,
    cache: Option<PathBuf>,
    edgar: Option<Mirror>,
}

/// A filing, and where it is to be had.
struct Found {
    about: About,
    /// The tables that the dataset has for it.
    in_dataset: Option<Arc<[String]>>,
}

type Stream<'a> = Box<dyn Iterator<Item = Result<Found>> + 'a>;

impl Reader {
    /// Looks in this dataset first.
    pub fn with_dataset(self, location: &str) -> Result<Self> {
        Ok(Self { dataset: Some(Dataset::open(location)?), ..self })
    }

    /// Reads fetched filings from this folder. With a client, fetches those that it lacks into it.
    pub fn with_cache(self, folder: PathBuf, client: Option<Client>) -> Self {
        Self { edgar: client.map(|client| Mirror::new(client, &folder)), cache: Some(folder), ..self }
    }

    /// A company's filings, or with no company all those of the dataset.
    pub fn list(&self, company: Option<&str>, choice: &Choice) -> Result<Listing> {
        Ok(Listing { filings: self.stream_list(company, choice)?.collect::<Result<_>>()? })
    }

    /// As [`Self::list`], one filing at a time, so that a whole dataset takes little memory.
    pub fn stream_list<'a>(
        &'a self,
        company: Option<&str>,
        choice: &'a Choice,
    ) -> Result<impl Iterator<Item = Result<About>> + use<'a>> {
        ensure!(company.is_some() || self.dataset.is_some(), "name a company, or pass --dataset");
        let mut found = match company {
            Some(company) => self.company_in_dataset(company)?,
            None => self.stream_dataset(&Query::All)?,
        }
        .peekable();
        let fetched = company.filter(|_| found.peek().is_none()).map(|company| self.on_edgar(company)).transpose()?;
        let listed = found.chain(fetched.into_iter().flatten().map(Ok)).map(|found| found.map(|found| found.about));
        Ok(listed.filter(|about| !matches!(about, Ok(about) if !choice.allows(about))))
    }

    /// The filing with an accession, or a company's latest annual report unless `choice` says otherwise.
    pub fn open(&self, filing: &str, choice: &Choice, needs: Needs) -> Result<FilingView> {
        let is_accession = filing.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-');
        if let Some(accession) = accession_in(filing).filter(|_| is_accession) {
            return self.open_accession(&accession, needs);
        }
        if let Some(synthetic) = self.in_dataset(&Query::Accession(filing.into()))?.pop() {
            return self.load(synthetic, needs);
        }
        let is_wanted = |about: &About| choice.allows(about) && (choice.form.is_some() || is_annual(about));
        let year = choice.year.map(|year| format!(" for {year}")).unwrap_or_default();
        let wanted = format!("{}{year}", choice.form.as_deref().unwrap_or("annual report"));
        self.load(self.latest(filing, &wanted, is_wanted)?, needs)
    }

    /// The same company's filing of the same form for the period before.
    pub fn previous(&self, filing: &About, needs: Needs) -> Result<FilingView> {
        self.earlier(filing, "before", 1..=i64::MAX, needs)
    }

    /// The same company's filing of the same form for the same period a year before.
    pub fn year_before(&self, filing: &About, needs: Needs) -> Result<FilingView> {
        self.earlier(filing, "a year before", DAYS_IN_YEAR, needs)
    }

    fn earlier(&self, filing: &About, when: &str, days: RangeInclusive<i64>, needs: Needs) -> Result<FilingView> {
        let cik = filing.cik.with_context(|| format!("{} names no company: give both filings", filing.accession))?;
        let is_earlier = |other: &About| {
            let dates = other.period.zip(filing.period).or(other.filed.zip(filing.filed));
            dates.is_some_and(|(other, own)| days.contains(&(own - other).num_days()))
        };
        let is_annual_report = Form::of(filing.base_form()).is_annual();
        let is_alike =
            |other: &About| other.form.as_deref() == Some(filing.base_form()) || (is_annual_report && is_annual(other));
        let wanted = format!("{} {when} {}", filing.base_form(), filing.accession);
        self.load(self.latest(&cik.to_string(), &wanted, |other| is_alike(other) && is_earlier(other))?, needs)
    }

    /// Those that `choose` takes from a company's filings, which it is given newest first.
    pub(super) fn open_some(
        &self,
        company: &str,
        needs: Needs,
        choose: impl Fn(&[About]) -> Vec<&About>,
    ) -> Result<Vec<FilingView>> {
        let mut found: Vec<Found> = self.company_in_dataset(company)?.collect::<Result<_>>()?;
        ensure_one_company(company, &found)?;
        if found.is_empty() {
            found = self.on_edgar(company)?;
        }
        let filings = found.iter().map(|found| found.about.clone()).collect_vec();
        let chosen = choose(&filings);
        found.into_iter().filter(|found| chosen.contains(&&found.about)).map(|found| self.load(found, needs)).collect()
    }

    pub(super) fn dataset(&self) -> Option<&Dataset> {
        self.dataset.as_ref()
    }

    /// The query for all of one company's filings in the dataset.
    pub(super) fn one_company(&self, company: &str) -> Result<Query> {
        let found: Vec<Found> = self.company_in_dataset(company)?.collect::<Result<_>>()?;
        ensure_one_company(company, &found)?;
        match found.first().map(|found| &found.about) {
            Some(About { cik: Some(cik), .. }) => Ok(Query::Cik(*cik)),
            Some(about) if about.tickers.contains(&company.to_uppercase()) => Ok(Query::Ticker(company.into())),
            Some(_) => Ok(Query::Name(company.into())),
            None => bail!("`{company}` is no company in the dataset{}", self.nearest_companies(company)?),
        }
    }

    fn open_accession(&self, accession: &str, needs: Needs) -> Result<FilingView> {
        let found = self.in_dataset(&Query::Accession(accession.into()))?.pop();
        let about = About { accession: accession.into(), ..About::default() };
        self.load(found.unwrap_or(Found { about, in_dataset: None }), needs)
    }

    fn latest(&self, company: &str, wanted: &str, is_wanted: impl Fn(&About) -> bool) -> Result<Found> {
        let mut found: Vec<Found> = self.company_in_dataset(company)?.collect::<Result<_>>()?;
        ensure_one_company(company, &found)?;
        if found.is_empty() {
            found = self.on_edgar(company)?;
        } else if let (Some(cik), Some(_)) = (found[0].about.cik, &self.edgar)
            && !found.iter().any(|found| is_wanted(&found.about))
        {
            found = self.on_edgar(&cik.to_string())?;
        }
        match found.iter().position(|found| is_wanted(&found.about)) {
            Some(at) => Ok(found.swap_remove(at)),
            None => bail!("`{company}` has no {wanted} among its {} filings: see `edgarmill list`", found.len()),
        }
    }

    fn load(&self, Found { about, in_dataset }: Found, needs: Needs) -> Result<FilingView> {
        if let (Some(dataset), Some(tables)) = (&self.dataset, in_dataset) {
            let lacking = needs.tables().iter().filter(|table| !tables.iter().any(|has| has == table.as_str()));
            let lacking: Vec<&str> = lacking.map(|table| table.as_str()).collect();
            ensure!(
                lacking.is_empty(),
                "the dataset lacks these tables for {}: {}",
                about.accession,
                lacking.join(", ")
            );
            let About { accession, cik, form, filed, .. } = about;
            return Ok(FilingView::new(dataset.load(&Key { accession, cik, form, filed }, &needs.tables_to_load())?));
        }
        let path = match (self.cache.as_ref().and_then(|folder| fetch::cached(folder, &about.accession)), &self.edgar) {
            (Some(path), _) => path,
            (None, Some(edgar)) => edgar.submission(&about.accession, about.cik)?,
            (None, None) => bail!("{} is in no dataset or cache; {HOW_TO_FETCH}", about.accession),
        };
        FilingView::from_path(path, needs)
    }

    fn in_dataset(&self, query: &Query) -> Result<Vec<Found>> {
        self.stream_dataset(query)?.collect()
    }

    fn stream_dataset(&self, query: &Query) -> Result<Stream<'_>> {
        let listings = self.dataset.as_ref().map(|dataset| dataset.stream_filings(query)).transpose()?;
        Ok(Box::new(listings.into_iter().flatten().map(|listing| {
            let dataset::Listing { key, company, tickers, period, tables } = listing?;
            Ok(Found { about: About::new(key, company, tickers, period), in_dataset: Some(tables) })
        })))
    }

    fn company_in_dataset(&self, company: &str) -> Result<Stream<'_>> {
        if let Ok(cik) = company.parse() {
            return self.stream_dataset(&Query::Cik(cik));
        }
        let mut by_ticker = self.stream_dataset(&Query::Ticker(company.to_uppercase()))?.peekable();
        if by_ticker.peek().is_some() || is_ticker(company) {
            return Ok(Box::new(by_ticker));
        }
        let by_name = Query::Name(company.into());
        let named =
            self.stream_dataset(&by_name)?.map_ok(|Found { about, .. }| (about.company.unwrap_or_default(), about.cik));
        match best_named(company, named.collect::<Result<FxHashSet<_>>>()?.into_iter())[..] {
            // Its filings under other names are its own too.
            [Some(cik)] => self.stream_dataset(&Query::Cik(cik)),
            _ => self.stream_dataset(&by_name),
        }
    }

    fn nearest_companies(&self, company: &str) -> Result<String> {
        let (mut seen, mut names) = (FxHashSet::default(), Vec::new());
        for found in self.stream_dataset(&Query::All)? {
            let about = found?.about;
            if seen.insert((about.cik, about.tickers.clone())) {
                names.extend(about.tickers.iter().chain(&about.company).map(|name| (name.clone(), describe(&about))));
            }
        }
        Ok(nearest(company, names))
    }

    fn on_edgar(&self, company: &str) -> Result<Vec<Found>> {
        let Some(edgar) = &self.edgar else {
            let nearest = self.nearest_companies(company)?;
            bail!("`{company}` is no file, and no company in a dataset; {HOW_TO_FETCH}{nearest}");
        };
        let listed = edgar.filings(cik_on_edgar(edgar, company)?)?.into_iter();
        let found = listed.map(|fetch::Listed { accession, cik, company, form, filed, period }| {
            let key = Key { accession, cik: Some(cik), form: Some(form), filed: Some(filed) };
            Found { about: About::new(key, Some(company), Vec::new(), period), in_dataset: None }
        });
        Ok(found.collect())
    }
}

fn ensure_one_company(company: &str, found: &[Found]) -> Result<()> {
    let names = found.iter().map(|found| (found.about.company.as_deref().unwrap_or_default(), describe(&found.about)));
    let is_one = found.iter().map(|found| found.about.cik).all_equal();
    ensure!(is_one, "`{company}` matches several companies{}", nearest(company, names));
    Ok(())
}

fn cik_on_edgar(edgar: &Mirror, company: &str) -> Result<i64> {
    edgar.cik_of(company).or_else(|error| {
        let Ok(listed) = edgar.companies() else { return Err(error) };
        let name = company.to_lowercase();
        let named = listed.iter().filter(|other| other.name.to_lowercase().contains(&name));
        if let ([only], false) =
            (&*best_named(company, named.map(|other| (&other.name, other.cik))), is_ticker(company))
        {
            return Ok(*only);
        }
        let names = listed.iter().flat_map(|Company { cik, ticker, name }| {
            [ticker, name].map(|known| (known, format!("{name}  {ticker}  CIK {cik}")))
        });
        bail!("{error}{}", nearest(company, names))
    })
}

/// `F` is Ford, and not every company with an F in its name.
fn is_ticker(company: &str) -> bool {
    company.len() <= 5 && !company.contains(char::is_lowercase)
}

fn is_annual(filing: &About) -> bool {
    filing.form.as_deref().map(Form::of).is_some_and(|form| form.is_annual() && !form.is_amendment)
}

fn describe(about: &About) -> String {
    let cik = about.cik.map(|cik| format!("CIK {cik}"));
    let names: Vec<&str> = about.company.iter().chain(&about.tickers).chain(&cik).map(String::as_str).collect();
    names.join("  ")
}
