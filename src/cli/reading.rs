//! The reading commands.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, bail};
use clap::{Args, ValueEnum};
use edgarmill::fetch;
use edgarmill::reader::{Answer, Choice, Detail, Diff, FilingView, Listing, Needs, Reader, Search, mcp};
use edgarmill::rows::{TableKind, printable};

#[derive(clap::Subcommand)]
pub enum Command {
    /// List a company's filings, newest first
    List {
        /// A ticker, CIK or part of a name [default: every filing of the dataset]
        company: Option<String>,
        #[arg(long, value_enum, default_value_t)]
        format: Format,
        #[command(flatten)]
        finding: Finding,
    },
    /// Print a filing, one of its Items or one of its statements
    Get(Get),
    /// Print a filing's outline, with node ids and sizes
    Toc {
        #[arg(help = FILING)]
        filing: String,
        #[command(flatten)]
        detail: Detail,
        #[arg(long, value_enum, default_value_t)]
        format: Format,
        #[command(flatten)]
        finding: Finding,
    },
    /// Print one node of the outline, with a citation
    Read {
        #[arg(help = FILING)]
        filing: String,
        /// An id from `toc`, such as 1.1.2
        node_id: String,
        #[arg(long, value_enum, default_value_t)]
        format: Format,
        #[command(flatten)]
        finding: Finding,
    },
    /// Find words and phrases in a dataset or in one filing, with snippets and citations
    Search {
        #[command(flatten)]
        search: Search,
        /// Only this filing: a path, an accession, or a ticker, CIK or name for the company's latest annual report
        #[arg(long, conflicts_with = "company")]
        filing: Option<String>,
        #[arg(long, value_enum, default_value_t)]
        format: Format,
        #[command(flatten)]
        places: Places,
    },
    /// Show what changed between two filings
    Diff(Compare),
    /// Serve the reading commands to a language model, over standard input and output
    Mcp {
        /// Let the tools open filings under this folder, by path
        #[arg(long, value_name = "DIR")]
        files: Option<PathBuf>,
        #[command(flatten)]
        places: Places,
    },
}

#[derive(Args)]
pub struct Get {
    #[arg(help = FILING)]
    filing: String,
    /// Only this Item: a number (1A), a Part and number (II.1) or a topic (risk_factors)
    #[arg(long, group = "part")]
    item: Option<String>,
    /// Only this statement: income, balance, cash_flow, equity, comprehensive_income or parenthetical
    #[arg(long, group = "part", value_name = "KIND")]
    statement: Option<TableKind>,
    /// Only the table with this table_id
    #[arg(long, group = "part", value_name = "ID")]
    table: Option<u32>,
    /// Add every exhibit
    #[arg(long, group = "part")]
    exhibits: bool,
    #[arg(long, value_enum, default_value_t)]
    format: GetFormat,
    #[command(flatten)]
    finding: Finding,
}

#[derive(Args)]
pub struct Compare {
    /// The older filing; or, alone, the filing to compare with the one before it
    filing: String,
    /// The newer filing
    newer: Option<String>,
    /// Compare the filing with the one for the same period a year before, such as the same quarter
    #[arg(long, conflicts_with = "newer")]
    year_before: bool,
    /// Compare only this Item: a number (1A), a Part and number (II.1) or a topic (risk_factors)
    #[arg(long)]
    item: Option<String>,
    #[arg(long, value_enum, default_value_t)]
    format: DiffFormat,
    #[command(flatten)]
    finding: Finding,
}

const FILING: &str = "A path, an accession, or a ticker, CIK or name for the company's latest annual report";

#[derive(Args)]
#[command(next_help_heading = "Finding filings")]
pub struct Finding {
    /// Take a company's filings of this form
    #[arg(long)]
    form: Option<String>,
    /// Take a company's filings whose period ends in this year
    #[arg(long)]
    year: Option<i32>,
    #[command(flatten)]
    places: Places,
}

#[derive(Args)]
#[command(next_help_heading = "Finding filings")]
pub struct Places {
    /// The dataset to look in first
    #[arg(long, value_name = "DIR", env = "EDGARMILL_DATASET")]
    dataset: Option<String>,
    /// Where fetched filings are kept [default: $XDG_CACHE_HOME/edgarmill, or ~/.cache/edgarmill]
    #[arg(long, value_name = "DIR", env = "EDGARMILL_CACHE")]
    cache: Option<PathBuf>,
    #[command(flatten)]
    edgar: fetch::Settings,
}

#[derive(Clone, Copy, Default, ValueEnum)]
pub enum Format {
    #[default]
    Md,
    Json,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum GetFormat {
    #[default]
    Md,
    Json,
    Csv,
    Html,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum DiffFormat {
    #[default]
    Text,
    Md,
    Json,
}

pub fn run(command: Command) -> Result<ExitCode> {
    match command {
        Command::List { company, format, finding } => list(company, format, finding),
        Command::Get(args) => get(args),
        Command::Toc { filing, detail, format, finding } => {
            let view = finding.open(&filing, Needs::Text)?;
            print(&format.of(&view.outline(detail)?), &[&view])
        }
        Command::Read { filing, node_id, format, finding } => {
            let view = finding.open(&filing, Needs::Text)?;
            print(&format.of(&view.read(&node_id)?), &[&view])
        }
        Command::Search { search, filing: Some(filing), format, places } => {
            let view = Finding { form: None, year: None, places }.open(&filing, search.needs())?;
            print(&format.of(&view.search(&search)?), &[&view])
        }
        Command::Search { search, filing: None, format, places } => {
            print(&format.of(&places.reader()?.search(&search)?), &[])
        }
        Command::Diff(args) => diff(args),
        Command::Mcp { files, places } => mcp::serve(places.reader()?, files).map(|()| ExitCode::SUCCESS),
    }
}

fn list(company: Option<String>, format: Format, finding: Finding) -> Result<ExitCode> {
    let (reader, choice) = (finding.places.reader()?, finding.choice());
    let filings = reader.stream_list(company.as_deref(), &choice)?;
    let mut print = |text: &str| print(text, &[]).map(drop);
    match format {
        Format::Md => Listing::stream_markdown(filings, &mut print)?,
        Format::Json => Listing::stream_json(filings, &mut print)?,
    }
    Ok(ExitCode::SUCCESS)
}

fn get(Get { filing, item, statement, table, exhibits, format, finding }: Get) -> Result<ExitCode> {
    let view = finding.open(&filing, if item.is_some() { Needs::Items } else { Needs::All })?;
    let table = statement.map(|kind| view.statement(kind)).or(table.map(|id| view.table(id))).transpose()?;
    let text = match (table, item) {
        (Some(cited), _) if matches!(format, GetFormat::Csv) => cited.table.csv()?,
        (Some(cited), _) => format.of(&cited, |cited| cited.html())?,
        (None, Some(item)) => format.of(&view.item(&item)?, |passage| passage.html())?,
        (None, None) => format.of(&view.contents(exhibits)?, |contents| contents.html())?,
    };
    print(&text, &[&view])
}

fn diff(Compare { filing, newer, year_before, item, format, finding }: Compare) -> Result<ExitCode> {
    let (old, new) = match newer {
        Some(newer) => {
            let (old, new) = rayon::join(|| finding.open(&filing, Needs::All), || finding.open(&newer, Needs::All));
            (old?, new?)
        }
        None => {
            let new = finding.open(&filing, Needs::All)?;
            let earlier = if year_before { Reader::year_before } else { Reader::previous };
            (earlier(&finding.places.reader()?, &new.about, Needs::All)?, new)
        }
    };
    let diff = Diff::new(&old, &new, item.as_deref())?;
    let text = match format {
        // Its own colour codes are the only control characters in it.
        DiffFormat::Text => return write(&diff.text(console::colors_enabled()), &[&old, &new]),
        DiffFormat::Md => diff.markdown(),
        DiffFormat::Json => diff.json(),
    };
    print(&text, &[&old, &new])
}

fn print(text: &str, views: &[&FilingView]) -> Result<ExitCode> {
    write(&printable(text), views)
}

/// Fails, after writing, if a filing could not all be read.
fn write(text: &str, views: &[&FilingView]) -> Result<ExitCode> {
    io::stdout().write_all(text.as_bytes())?;
    let losses: Vec<String> = views.iter().flat_map(|view| view.losses()).collect();
    losses.iter().for_each(|loss| eprintln!("edgarmill: {}", printable(loss)));
    Ok(if losses.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

impl Format {
    fn of(self, answer: &impl Answer) -> String {
        match self {
            Format::Md => answer.markdown(),
            Format::Json => answer.json(),
        }
    }
}

impl GetFormat {
    fn of<A: Answer>(self, answer: &A, html: impl FnOnce(&A) -> String) -> Result<String> {
        match self {
            GetFormat::Md => Ok(answer.markdown()),
            GetFormat::Json => Ok(answer.json()),
            GetFormat::Html => Ok(html(answer)),
            GetFormat::Csv => bail!("CSV holds one table: add --statement or --table"),
        }
    }
}

impl Finding {
    fn choice(&self) -> Choice {
        Choice { form: self.form.clone(), year: self.year }
    }

    fn open(&self, filing: &str, needs: Needs) -> Result<FilingView> {
        if Path::new(filing).exists() || filing.starts_with(['/', '.']) {
            return FilingView::from_path(filing, needs);
        }
        self.places.reader()?.open(filing, &self.choice(), needs)
    }
}

impl Places {
    fn reader(&self) -> Result<Reader> {
        let mut reader = Reader::default();
        if let Some(dataset) = &self.dataset {
            reader = reader.with_dataset(dataset)?;
        }
        let caches = std::env::var_os("XDG_CACHE_HOME").filter(|path| !path.is_empty()).map(PathBuf::from);
        let caches = caches.or_else(|| Some(std::env::home_dir()?.join(".cache")));
        if let Some(cache) = self.cache.clone().or_else(|| Some(caches?.join("edgarmill"))) {
            let client = self.edgar.identity.is_some().then(|| fetch::Client::new(&self.edgar)).transpose()?;
            reader = reader.with_cache(cache, client.map(|client| client.with_hooks(super::terminal::hooks())));
        }
        Ok(reader)
    }
}
