//! Tells which statement a title names, for US GAAP and IFRS.

use crate::lexicon::Phrases;
use crate::rows::TableKind;

/// Words that rules ask about, as bits.
mod word {
    pub const PARENTHETICAL: u32 = 1;
    pub const NOTE: u32 = 1 << 1;
    pub const STATEMENT: u32 = 1 << 2;
    pub const CASH: u32 = 1 << 3;
    pub const FLOW: u32 = 1 << 4;
    pub const BALANCE: u32 = 1 << 5;
    pub const SHEET: u32 = 1 << 6;
    pub const POSITION: u32 = 1 << 7;
    pub const ASSETS: u32 = 1 << 8;
    pub const LIABILITIES: u32 = 1 << 9;
    pub const NET: u32 = 1 << 10;
    pub const CHANGES: u32 = 1 << 11;
    pub const OWNERS: u32 = 1 << 12;
    pub const EQUITY: u32 = 1 << 13;
    pub const CAPITAL: u32 = 1 << 14;
    pub const RETAINED: u32 = 1 << 15;
    pub const COMPREHENSIVE: u32 = 1 << 16;
    /// Income of the ordinary kind, named before any "comprehensive" or "retained".
    pub const INCOME: u32 = 1 << 17;
    pub const OPERATIONS: u32 = 1 << 18;
}
use word::*;

macro_rules! stems {
    ($(($stem:literal, $words:expr),)*) => {
        static STEMS: Phrases = Phrases::new(&[$($stem),*]);
        const STEM_WORDS: &[u32] = &[$($words),*];
    };
}

// The beginnings of words, so that plurals and most misspellings match.
stems![
    ("parenth", PARENTHETICAL),
    ("paranth", PARENTHETICAL),
    ("detail", NOTE),
    ("note", NOTE),
    ("polic", NOTE),
    ("tables", NOTE),
    ("statem", STATEMENT),
    ("cashflow", CASH | FLOW),
    ("cash", CASH),
    ("flow", FLOW),
    ("balancesheet", BALANCE | SHEET),
    ("balance", BALANCE),
    ("sheet", SHEET),
    ("position", POSITION),
    ("condition", POSITION),
    ("asset", ASSETS),
    ("liabilit", LIABILITIES),
    ("net", NET),
    ("change", CHANGES),
    ("stockh", OWNERS),
    ("stockown", OWNERS),
    ("shareh", OWNERS),
    ("shareown", OWNERS),
    ("partner", OWNERS),
    ("member", OWNERS),
    ("unithold", OWNERS),
    ("equit", EQUITY),
    ("defici", EQUITY),
    ("capitaliz", 0),
    ("capital", CAPITAL),
    ("investment", CAPITAL),
    ("retained", RETAINED),
    ("reinvested", RETAINED),
    ("compreh", COMPREHENSIVE),
    ("income", INCOME),
    ("earning", INCOME),
    ("loss", INCOME),
    ("profit", INCOME),
    ("expenses", INCOME),
    ("operation", OPERATIONS),
];

/// A title with all the words of a rule is of its kind. The first rule that fits wins.
const RULES: &[(u32, TableKind)] = &[
    (PARENTHETICAL, TableKind::Parenthetical),
    (NOTE, TableKind::Other),
    (CASH | FLOW, TableKind::CashFlow),
    (BALANCE | SHEET, TableKind::Balance),
    (CHANGES | POSITION, TableKind::CashFlow),
    (STATEMENT | POSITION, TableKind::Balance),
    (OPERATIONS | STATEMENT, TableKind::Income),
    (CHANGES | NET | ASSETS, TableKind::Equity),
    (OWNERS | EQUITY, TableKind::Equity),
    (OWNERS | CAPITAL, TableKind::Equity),
    (CHANGES | EQUITY, TableKind::Equity),
    (INCOME | STATEMENT, TableKind::Income),
    (STATEMENT | EQUITY, TableKind::Equity),
    (STATEMENT | CHANGES | CAPITAL, TableKind::Equity),
    (COMPREHENSIVE, TableKind::ComprehensiveIncome),
    (STATEMENT | RETAINED, TableKind::Equity),
    (STATEMENT | ASSETS | LIABILITIES, TableKind::Balance),
    (STATEMENT | NET | ASSETS, TableKind::Balance),
];

/// The statement that a role's title or a printed caption names. "Operations and comprehensive loss" is `Income`.
/// It takes the text for a title: a sentence that mentions a statement is not told apart.
pub fn of_title(title: &str) -> TableKind {
    let words = words_of(title);
    RULES.iter().find(|(needed, _)| words & needed == *needed).map_or(TableKind::Other, |(_, kind)| *kind)
}

/// Whether a title says that it is a note, whatever else it says.
pub fn names_a_note(title: &str) -> bool {
    words_of(title) & NOTE != 0
}

/// Whether the SEC lays a statement out with its periods as rows. It goes by the title alone.
pub fn rolls_equity_forward(title: &str) -> bool {
    let title = title.to_ascii_lowercase();
    let has = |words: &[&str]| words.iter().any(|word| title.contains(word));
    !has(&["parenthetical", "(table", "(detail", "(polic"])
        && (has(&["stockholder", "shareholder", "changes"]) && has(&["equity", "deficit"])
            || has(&["partners", "accounts"]) && has(&["capital"])
            || has(&["statement"]) && has(&["equity"]))
}

fn words_of(title: &str) -> u32 {
    let mut words = 0;
    for word in title.as_bytes().split(|byte| !byte.is_ascii_alphabetic()).filter(|word| word.len() > 2) {
        let found = STEMS.starting(word).map_or(0, |at| STEM_WORDS[at]);
        if found != INCOME || words & (COMPREHENSIVE | RETAINED) == 0 {
            words |= found;
        }
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rows::TableKind::*;

    #[test]
    fn titles_name_their_statements() {
        let titles = [
            ("CONSOLIDATED STATEMENTS OF OPERATIONS AND COMPREHENSIVE LOSS", Income),
            ("Statement of Profit or Loss and Other Comprehensive Income", Income),
            ("Statements of Income and Retained Earnings", Income),
            ("Statements of Comprehensive Income (Loss)", ComprehensiveIncome),
            ("Statements of Shareholders' Equity and Comprehensive Income", Equity),
            ("Statements of Changes in Net Assets", Equity),
            ("Statements of Retained Earnings", Equity),
            ("Statements of Financial Condition", Balance),
            ("Statements of Assets and Liabilities", Balance),
            ("Cash Flows Statements", CashFlow),
            ("Balance Sheets (Parentheticals)", Parenthetical),
            ("Statements of Cash Flows (Details)", Other),
            ("Statements of Capitalization", Other),
            ("Income Taxes", Other),
        ];
        for (title, kind) in titles {
            assert_eq!(of_title(title), kind, "{title}");
        }
    }
}
