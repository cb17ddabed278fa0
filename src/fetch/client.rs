//! Requests to the SEC under its fair-access rules: a declared identity, a bounded rate, and silence while blocked.

use std::io::Read;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail, ensure};
use flate2::read::MultiGzDecoder;
use memchr::memmem;
use parking_lot::Mutex;
use reqwest::blocking::Response;
use reqwest::header::HeaderMap;
use reqwest::{StatusCode, Url};

use crate::progress::{Hooks, Progress};
use crate::source;

pub const IDENTITY_VARIABLE: &str = "EDGARMILL_IDENTITY";
pub const BASE_URL_VARIABLE: &str = "EDGARMILL_BASE_URL";

const SEC_URL: &str = "https://www.sec.gov";
/// The SEC serves companies' lists of filings from a second host.
const SEC_DATA_URL: &str = "https://data.sec.gov";
/// Requests a second, across all of a user's machines.
const SEC_HIGHEST_RATE: f64 = 10.0;
const DEFAULT_RATE: f64 = 8.0;
/// A block lasts ten minutes, and any request within them prolongs it.
const DEFAULT_BLOCK_WAIT: f64 = 610.0;
/// The first pause after a passing fault is this share of the wait for a block. Each later one is twice as long.
const FIRST_PAUSE: f64 = 1.0 / 600.0;
/// With the default wait, the pauses between these come to 15 seconds.
const MOST_ATTEMPTS: u32 = 5;
/// After an hour of blocks, something else is keeping the address blocked.
const MOST_BLOCKS: u32 = 6;
/// www.sec.gov refuses an identity with the page of a block, so before any other answer a block may be either.
const SUSPECT_IDENTITY: &str = "it says the same when it refuses the identity, \
    so check that EDGARMILL_IDENTITY gives your real organisation and address";
/// How long a connection may stay silent.
const TIMEOUT: Duration = Duration::from_secs(60);
/// How often a wait looks at the stop flag.
const TICK: Duration = Duration::from_millis(100);
/// An error page says what it is in its first lines, so no more than this is read.
const LONGEST_ERROR_PAGE: u64 = 64 << 10;

/// Who is asking, where, and how fast.
#[derive(Clone, Debug, clap::Args)]
pub struct Settings {
    /// Your organisation and e-mail address, which the SEC requires: "Acme Research ops@acme.example"
    #[arg(long, env = IDENTITY_VARIABLE, value_name = "TEXT")]
    pub identity: Option<String>,
    /// The server to ask
    #[arg(long, env = BASE_URL_VARIABLE, default_value = SEC_URL, value_name = "URL")]
    pub base_url: String,
    /// Requests a second; the SEC allows 10 across all your machines
    #[arg(long, default_value_t = DEFAULT_RATE, value_name = "N")]
    pub rate: f64,
    /// How long to keep quiet when the server says that the rate was exceeded
    #[arg(long, default_value_t = DEFAULT_BLOCK_WAIT, value_name = "SECONDS")]
    pub block_wait: f64,
}

impl Default for Settings {
    fn default() -> Self {
        Self { identity: None, base_url: SEC_URL.into(), rate: DEFAULT_RATE, block_wait: DEFAULT_BLOCK_WAIT }
    }
}

/// An error after which no further request should be made.
#[derive(Debug, thiserror::Error)]
pub enum Halt {
    #[error("{0}")]
    Refused(String),
    #[error("stopped; run it again to resume")]
    Stopped,
}

/// Why one attempt gave no file.
pub enum Miss {
    /// A holiday, a weekend, or not built yet.
    Absent,
    Blocked,
    /// A fault that another attempt may not meet.
    Passing(anyhow::Error),
    /// As that, but some of the file arrived, so the attempt is not counted.
    Interrupted,
    Lasting(anyhow::Error),
}

impl From<std::io::Error> for Miss {
    /// A fault of the local disk.
    fn from(error: std::io::Error) -> Self {
        Miss::Lasting(Halt::Refused(format!("cannot write the download: {error}")).into())
    }
}

pub struct Client {
    http: reqwest::blocking::Client,
    base_url: String,
    data_url: String,
    interval: Duration,
    block_wait: Duration,
    next_request: Mutex<Instant>,
    /// Whether any request has had an answer other than a refusal.
    is_accepted: AtomicBool,
    pub(super) hooks: Hooks,
}

impl Client {
    pub fn new(settings: &Settings) -> Result<Self> {
        let identity = declared_identity(settings.identity.as_deref().unwrap_or_default().trim())?;
        let url = Url::parse(&settings.base_url).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let url = url.with_context(|| format!("the base URL `{}` is not an http or https URL", settings.base_url))?;
        let is_sec = url.domain().is_some_and(|domain| domain == "sec.gov" || domain.ends_with(".sec.gov"));
        ensure!(
            !is_sec || settings.rate <= SEC_HIGHEST_RATE,
            "the SEC allows {SEC_HIGHEST_RATE} requests a second at most"
        );
        let base_url = settings.base_url.trim_end_matches('/').to_owned();
        Ok(Self {
            interval: Duration::try_from_secs_f64(1.0 / settings.rate).ok().context("the rate must be above 0")?,
            block_wait: Duration::try_from_secs_f64(settings.block_wait).ok().context("the wait must be 0 or more")?,
            http: reqwest::blocking::Client::builder().user_agent(identity).timeout(TIMEOUT).build()?,
            data_url: if is_sec { SEC_DATA_URL.into() } else { base_url.clone() },
            base_url,
            next_request: Instant::now().into(),
            is_accepted: false.into(),
            hooks: Hooks::default(),
        })
    }

    /// Reports to these hooks, and ends every wait and download once their flag is raised.
    pub fn with_hooks(self, hooks: Hooks) -> Self {
        Self { hooks, ..self }
    }

    pub(super) fn check_not_stopped(&self) -> Result<(), Miss> {
        let is_stopped = self.hooks.stop.load(Ordering::Relaxed);
        if is_stopped { Err(Miss::Lasting(Halt::Stopped.into())) } else { Ok(()) }
    }

    pub(super) fn url(&self, path: &str) -> String {
        format!("{}/{path}", self.base_url)
    }

    pub(super) fn data_url(&self, path: &str) -> String {
        format!("{}/{path}", self.data_url)
    }

    /// Repeats `attempt` through blocks and passing faults. `false` means that the file is absent.
    pub(super) fn persist(&self, mut attempt: impl FnMut() -> Result<(), Miss>) -> Result<bool> {
        let (mut faults, mut blocks) = (0, 0);
        loop {
            let outcome = attempt();
            let is_accepted = matches!(outcome, Ok(()) | Err(Miss::Absent));
            let is_accepted = self.is_accepted.fetch_or(is_accepted, Ordering::Relaxed) || is_accepted;
            match outcome {
                Ok(()) => return Ok(true),
                Err(Miss::Absent) => return Ok(false),
                Err(Miss::Interrupted) => {}
                Err(Miss::Lasting(error)) => return Err(error),
                Err(Miss::Passing(error)) if faults + 1 == MOST_ATTEMPTS => return Err(error),
                Err(Miss::Passing(_)) => {
                    self.keep_quiet(self.block_wait.mul_f64(FIRST_PAUSE) * (1 << faults));
                    faults += 1;
                }
                Err(Miss::Blocked) if blocks > 0 && !is_accepted => {
                    bail!(Halt::Refused(format!("the server has blocked every request: {SUSPECT_IDENTITY}")))
                }
                Err(Miss::Blocked) if blocks == MOST_BLOCKS => {
                    bail!(Halt::Refused("the server keeps blocking this address: is another program using it?".into()))
                }
                Err(Miss::Blocked) => {
                    let doubt = if is_accepted { String::new() } else { format!(", but {SUSPECT_IDENTITY}") };
                    let wait = self.block_wait;
                    let note = format!("The server says that the rate was exceeded{doubt}; waiting {wait:.0?}.");
                    self.hooks.report(Progress::Note(&note));
                    self.keep_quiet(self.block_wait);
                    blocks += 1;
                }
            }
        }
    }

    /// One request, in its turn. A response is a success, or a refusal of the range.
    pub(super) fn request(&self, url: &str, headers: HeaderMap) -> Result<Response, Miss> {
        self.wait_for_turn()?;
        let response = self.http.get(url).headers(headers).send();
        let response = response.map_err(|error| Miss::Passing(error.without_url().into()))?;
        let status = response.status();
        if status.is_success() || status == StatusCode::RANGE_NOT_SATISFIABLE {
            return Ok(response);
        }
        let fault = response.error_for_status_ref().err().map(reqwest::Error::without_url);
        Err(meaning_of_page(response).unwrap_or_else(|| match status {
            StatusCode::NOT_FOUND => Miss::Absent,
            StatusCode::TOO_MANY_REQUESTS => Miss::Blocked,
            StatusCode::FORBIDDEN | StatusCode::UNAUTHORIZED => {
                Miss::Lasting(Halt::Refused(format!("the server refused the request ({status})")).into())
            }
            _ => Miss::Passing(fault.map_or_else(|| anyhow!("the server answered {status}"), anyhow::Error::from)),
        }))
    }

    fn keep_quiet(&self, pause: Duration) {
        let mut next = self.next_request.lock();
        *next = (Instant::now() + pause).max(*next);
    }

    fn wait_for_turn(&self) -> Result<(), Miss> {
        let mut next = self.next_request.lock();
        self.check_not_stopped()?;
        while let Some(left) = next.checked_duration_since(Instant::now()).filter(|left| !left.is_zero()) {
            thread::sleep(left.min(TICK));
            self.check_not_stopped()?;
        }
        *next = Instant::now() + self.interval;
        Ok(())
    }
}

fn declared_identity(identity: &str) -> Result<&str> {
    let is_address =
        |word: &str| word.split_once('@').is_some_and(|(user, host)| !user.is_empty() && host.contains('.'));
    let words = || identity.split_whitespace();
    ensure!(
        words().any(is_address) && words().count() > 1 && !identity.contains(char::is_control),
        "the SEC requires your name or organisation and e-mail address with every request: \
         set EDGARMILL_IDENTITY=\"Your Organisation you@your.domain\""
    );
    Ok(identity)
}

/// The SEC answers 403 for three different things, so the page decides. It may be gzipped unasked.
pub fn meaning_of_page(page: impl Read) -> Option<Miss> {
    let (mut bytes, mut inflated) = (Vec::new(), Vec::new());
    // A page that breaks off, or isn't gzip, still counts for what was read.
    let _ = page.take(LONGEST_ERROR_PAGE).read_to_end(&mut bytes);
    let _ = MultiGzDecoder::new(&bytes[..]).take(LONGEST_ERROR_PAGE).read_to_end(&mut inflated);
    let page = if inflated.is_empty() { bytes } else { inflated };
    let says = |words: &str| memmem::find(&page, words.as_bytes()).is_some();
    if crate::submission::is_envelope(&page) {
        None
    } else if says(source::UNDECLARED) {
        let why = "the server refused the identity: EDGARMILL_IDENTITY must give your real organisation and address";
        Some(Miss::Lasting(Halt::Refused(why.into()).into()))
    } else if says(source::BLOCKED) {
        Some(Miss::Blocked)
    } else {
        source::ABSENT.into_iter().any(says).then_some(Miss::Absent)
    }
}
