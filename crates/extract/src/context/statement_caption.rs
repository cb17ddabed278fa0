//! Which statement a table's caption says that it is, and whether it is the whole company's.

use super::caption::MAX_TITLE_BYTES;
use super::outline::{LineKind, MAX_TITLE_ROWS, Outline};
use crate::english::{phrases, statement_title, word_classes};
use crate::rows::TableKind;

/// A longer paragraph speaks of many things, and not just of the table below it.
const MAX_LEAD_IN_BYTES: usize = 880;

word_classes! {
    struct Says: u8 {
        CONSOLIDATED = "consolidated, combined";
        /// The figures are not the consolidated company's actual ones.
        FOREIGN = "pro forma, proforma, parent company, parent only, company only, of registrant, schedule i*, \
            consolidating, guarantor*, segment*, sector*, non gaap, reconciliation*, percent of, percentage of, \
            variable interest*, discontinued, unconsolidated, average balance*, as adjusted";
        /// The table is an extract of the statements.
        EXTRACT = "selected, summary, highlights, data, supplement*, information, analysis, review, quarterly, \
            classifi*, location*";
        SUMMARY = "selected, summary, highlights";
        LIABILITIES = "liabilities";
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct StatementCaption {
    /// The statement that its title names.
    pub kind: TableKind,
    /// Whether the title calls it a statement or a balance sheet, as "Stockholders' Equity" alone does not.
    pub is_formal: bool,
    pub is_consolidated: bool,
    /// Pro forma, parent-only, a segment's or the like.
    pub is_foreign: bool,
    /// Whether its title says that it is an extract.
    pub is_extract: bool,
    /// Whether it is headed as selected data or highlights.
    pub is_summary: bool,
    /// Whether prose stands between it and the table before it.
    pub follows_prose: bool,
}

impl StatementCaption {
    pub fn of(outline: &Outline) -> Self {
        let mut caption = Self { follows_prose: outline.caption.prose.is_some(), ..Self::default() };
        let top = outline.lines.iter().take(MAX_TITLE_ROWS).take_while(|line| !line.has_figures());
        // A title may share its row with the headers of the columns.
        let rows = top.filter(|line| match line.kind {
            LineKind::Header => line.cells.len() == 1 || line.label.is_some(),
            kind => kind == LineKind::Section,
        });
        // A label such as "Cash flows from operating activities" is no title.
        let is_title = |text: &&str| {
            text.len() <= MAX_TITLE_BYTES
                && (statement_title::is_formal(text) || phrases!("parent company, pro forma").occur_in(text))
        };
        let inner = rows.map(|line| outline.grid.text_of(&line.cells[0])).filter(is_title);
        let texts = inner.chain(outline.caption.headings.iter().copied());
        texts.filter(|text| !statement_title::is_footer(text)).for_each(|text| caption.add(text));
        let lead_in = outline.caption.prose.filter(|text| text.len() < MAX_LEAD_IN_BYTES);
        caption.is_foreign |=
            caption.kind == TableKind::Other && lead_in.is_some_and(|text| is_foreign(text, Says::of(text)));
        caption
    }

    /// The nearest formal title wins, or else the nearest title.
    fn add(&mut self, text: &str) {
        let says = Says::of(text);
        self.is_foreign |= is_foreign(text, says);
        self.is_summary |= says.contains(Says::SUMMARY);
        // Each of its lines may be the title, and so may all of them together.
        for line in text.split('\n').chain(text.contains('\n').then_some(text)) {
            let start = statement_title::formal_start(line);
            if self.is_formal || (start.is_none() && self.kind != TableKind::Other) {
                continue;
            }
            let title = without_remarks(line, start.unwrap_or(0));
            let (kind, title) = (statement_title::kind(title), Says::of(title));
            if kind != TableKind::Other && (start.is_some() || !title.contains(Says::LIABILITIES)) {
                (self.kind, self.is_formal, self.is_extract) = (kind, start.is_some(), title.contains(Says::EXTRACT));
                self.is_consolidated = says.contains(Says::CONSOLIDATED);
            }
        }
    }
}

/// "% of sales" and "(Parent)" count only with their signs.
fn is_foreign(text: &str, says: Says) -> bool {
    let mut brackets = text.split('(').skip(1);
    says.contains(Says::FOREIGN) || text.contains("% of") || brackets.any(|rest| phrases!("parent").open(rest))
}

/// The title before "(in thousands, except per share data)", "(Note 3)" and the like, looked for from `start`.
fn without_remarks(text: &str, start: usize) -> &str {
    let plain = phrases!("except*, in thousands, in millions, for the").find(&text[start..]);
    let text = plain.map_or(text, |remark| &text[..start + remark.range.start]);
    let mut brackets = text[start..].match_indices('(').map(|(at, _)| start + at);
    brackets.find(|&at| phrases!("note*, see, unaudited").open(&text[at..])).map_or(text, |at| &text[..at])
}
