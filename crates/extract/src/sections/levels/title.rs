//! A heading, with all that is known of its place in the tree.

use crate::english::label::{self, Series};
use crate::english::lines::title_start;
use crate::english::{phrases, statement_title, word_classes};
use crate::rows::ArcStr;
use crate::sections::chapters::{Chapter, chapter_title};
use crate::sections::passages::{Level, Passages, Prominence, Role};

/// A title at the top of its page has at most the company's name and a line of its address above it.
const LINES_ABOVE_PAGE_TITLE: usize = 2;
/// Those lines are no longer than this.
const LONGEST_LINE_ABOVE: usize = 80;
/// "D. Risk Factors", but not "Market and Other Risk Factors".
const LONGEST_RISKS_TITLE: usize = 20;
/// "Fiscal Year 2024 Summary Compensation Table". A longer title only mentions the table.
const LONGEST_PAY_TITLE: usize = 45;

pub struct Title {
    /// Its passage.
    pub at: usize,
    pub prominence: Prominence,
    pub series: Option<Series>,
    /// Its number in the series: `(4, 2)` for Section 4.2, and `(4, 0)` for Note 4.
    pub number: Option<(u16, u16)>,
    pub chapter: Option<Chapter>,
    pub subject: Option<Subject>,
    /// How deep the contents list it. A chapter is 0.
    pub rank: Option<u8>,
    /// Headings before this passage are below it, whatever their style.
    pub holds_to: usize,
    pub tops_page: bool,
    /// Its text, where its passage is a table that has its title in a row.
    pub supplied: Option<ArcStr>,
}

/// What a heading's words say about what it can hold, or be held by.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Subject {
    Risks,
    RiskGroup,
    RiskSummary,
    /// The heading above a whole set of statements.
    Statements,
    /// One statement, or a schedule of a release.
    Statement,
    /// "Assets", "Operating activities".
    StatementPart,
    AuditReport,
    /// What closes the prose of a release: "About Acme", "Contacts".
    Boilerplate,
    /// What comes before a contract's first clause.
    Preamble,
    Appendix,
    /// What else follows the last chapter: an exhibit, the signatures.
    Attachment,
    /// A proxy's summary compensation table.
    PayTable,
}

word_classes! {
    struct Opening: u16 {
        RISK_SUMMARY = "summary of risk*, summary of the risk*, summary of our risk*, summary of principal risk*, \
            summary of material risk*, summary of significant risk*, summary of key risk*, summary of the material risk*, \
            summary of the principal risk*, summary risk*, risk factor summary, risk factors summary, risk summary";
        RISK_GROUP = "risks, risk relat*, risk factors relat*, risk factors associated, general risk*, other risk*";
        STATEMENTS = "financial statements, consolidated financial statements, financial information";
        STATEMENT_PART = "assets, liabilities, current, non current, equity, stockholders, shareholders, operating \
            activities, investing activities, financing activities, cash flows, supplemental disclosure*, \
            supplemental cash, supplemental schedule, supplemental non, non cash, noncash";
        BOILERPLATE = "about, forward looking, cautionary, safe harbor, contact*, conference call, webcast, \
            investor contact*, investor relations, media, use of non gaap, non gaap, for more information";
        PAY_TABLE = "summary compensation table";
        PREAMBLE = "recitals, witnesseth, w i t n e s s e t h, r e c i t a l s, preamble, whereas, preliminary statement*, \
            background$, statement of purpose";
        APPENDIX = "annex, appendix";
        ATTACHMENT = "exhibit, signatures, part ii, information not required, index to exhibits";
    }
}

impl Title {
    /// `None` if the passage is no heading.
    pub fn of(passages: &Passages, at: usize) -> Option<Self> {
        let Role::Heading(level) = passages[at].role else { return None };
        let text = title_start(&passages[at].text);
        let chapter = level.series.is_none().then(|| chapter_title(passages, at)).flatten();
        let number = level.series.and_then(|_| label::ordinal(text));
        let subject = level.prominence.is_title.then(|| Subject::of(text, chapter)).flatten();
        Some(Self { number, chapter, subject, ..Self::plain(passages, at, level) })
    }

    /// A heading of which only the style is known.
    pub fn plain(passages: &Passages, at: usize, Level { prominence, series }: Level) -> Self {
        let above = std::iter::successors(passages.before(at), |at| passages.before(*at));
        let above = above.take_while(|other| passages[*other].page == passages[at].page);
        let is_line = |(count, other): (usize, usize)| {
            count < LINES_ABOVE_PAGE_TITLE && passages[other].text.len() <= LONGEST_LINE_ABOVE
        };
        let tops_page = passages[at].page > 0 && above.enumerate().all(is_line);
        let (number, chapter, subject, rank, supplied) = (None, None, None, None, None);
        Self { at, prominence, series, number, chapter, subject, rank, holds_to: 0, tops_page, supplied }
    }

    pub fn is(&self, subject: Subject) -> bool {
        self.subject == Some(subject)
    }

    pub fn opens_notes(&self) -> bool {
        self.chapter == Some(Chapter::Notes)
    }

    pub fn is_note(&self) -> bool {
        self.series == Some(Series::Note)
    }

    pub fn is_financial(&self) -> bool {
        self.chapter.is_some_and(Chapter::is_financial)
    }

    /// Whether the notes are open below this heading, given whether they were above it.
    pub fn is_in_notes(&self, were_open: bool) -> bool {
        self.opens_notes() || self.is_note() || were_open && !self.chapter.is_some_and(Chapter::ends_notes)
    }
}

impl Subject {
    pub fn of(text: &str, chapter: Option<Chapter>) -> Option<Self> {
        let opening = Opening::lexicon().opening(text).map(|found| found.meaning);
        let ends_with = |end: &str| {
            crate::scan::strip_end_in_any_case(text.trim_end_matches(['.', ':']).as_bytes(), end.as_bytes()).is_some()
        };
        Some(match (chapter, opening) {
            (Some(Chapter::Statement), _) if is_formal_title(text) => Self::Statement,
            (Some(Chapter::Report), _) if phrases!("report, reports").occur_in(text) => Self::AuditReport,
            (_, Some(Opening::RISK_SUMMARY)) => Self::RiskSummary,
            (_, Some(Opening::RISK_GROUP)) => Self::RiskGroup,
            _ if text.len() <= LONGEST_RISKS_TITLE && ends_with("risk factors") => Self::Risks,
            _ if ends_with(" risks") || ends_with(" risk factors") => Self::RiskGroup,
            _ if opening == Some(Opening::PAY_TABLE)
                || text.len() <= LONGEST_PAY_TITLE && ends_with("summary compensation table") =>
            {
                Self::PayTable
            }
            (_, Some(Opening::STATEMENTS)) => Self::Statements,
            (_, Some(Opening::STATEMENT_PART)) => Self::StatementPart,
            (_, Some(Opening::BOILERPLATE)) => Self::Boilerplate,
            (_, Some(Opening::PREAMBLE)) => Self::Preamble,
            (_, Some(Opening::APPENDIX)) => Self::Appendix,
            (_, Some(Opening::ATTACHMENT)) => Self::Attachment,
            _ => return None,
        })
    }
}

/// Whether it is a statement's own title, and not that of a discussion or an extract: "Balance Sheet Data".
pub fn is_formal_title(text: &str) -> bool {
    statement_title::names_one_statement(text)
        && statement_title::kind(text) != crate::rows::TableKind::Other
        && phrases!("consolidat*, condensed, combined, ^statement*, ^unaudited, ^balance sheets$, ^balance sheet$")
            .occur_in(text)
        && !phrases!("data, analysis, review, highlights, location, classification, selected, in the, on the")
            .occur_in(text)
}
