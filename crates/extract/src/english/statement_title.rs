//! Reads the titles of financial statements, for US GAAP and IFRS.

use super::lexicon::{phrases, word_classes};
use crate::rows::TableKind;

word_classes! {
    /// Most are stems, so that plurals and most misspellings match.
    struct Title: u32 {
        PARENTHETICAL = "parenth*, paranth*";
        NOTE = "detail*, note*, polic*, tables";
        STATEMENT = "statem*";
        CASH = "cash*";
        FLOW = "flow*, cashflow*";
        BALANCE = "balance*";
        SHEET = "sheet*, balancesheet*";
        POSITION = "position*, condition*";
        ASSETS = "asset*";
        LIABILITIES = "liabilit*";
        NET = "net*";
        CHANGES = "change*";
        OWNERS = "stockh*, stockown*, shareh*, shareown*, partner*, member*, unithold*";
        EQUITY = "equit*, defici*";
        CAPITAL = "capital, capitals, investment*";
        RETAINED = "retained, reinvested";
        COMPREHENSIVE = "compreh*";
        INCOME = "income*, earning*, loss*, profit*, expenses";
        OPERATIONS = "operation*";
    }
}

/// A title with all the words of a rule is of its kind. The first rule that fits wins.
const RULES: &[(&[Title], TableKind)] = &[
    (&[Title::PARENTHETICAL], TableKind::Parenthetical),
    (&[Title::NOTE], TableKind::Other),
    (&[Title::CASH, Title::FLOW], TableKind::CashFlow),
    (&[Title::BALANCE, Title::SHEET], TableKind::Balance),
    (&[Title::CHANGES, Title::POSITION], TableKind::CashFlow),
    (&[Title::STATEMENT, Title::POSITION], TableKind::Balance),
    (&[Title::STATEMENT, Title::OPERATIONS], TableKind::Income),
    (&[Title::CHANGES, Title::NET, Title::ASSETS], TableKind::Equity),
    (&[Title::OWNERS, Title::EQUITY], TableKind::Equity),
    (&[Title::OWNERS, Title::CAPITAL], TableKind::Equity),
    (&[Title::CHANGES, Title::EQUITY], TableKind::Equity),
    (&[Title::STATEMENT, Title::INCOME], TableKind::Income),
    (&[Title::STATEMENT, Title::EQUITY], TableKind::Equity),
    (&[Title::STATEMENT, Title::CHANGES, Title::CAPITAL], TableKind::Equity),
    (&[Title::COMPREHENSIVE], TableKind::ComprehensiveIncome),
    (&[Title::STATEMENT, Title::RETAINED], TableKind::Equity),
    (&[Title::STATEMENT, Title::ASSETS, Title::LIABILITIES], TableKind::Balance),
    (&[Title::STATEMENT, Title::NET, Title::ASSETS], TableKind::Balance),
];

/// The statement that a role's title or a printed caption names. "Operations and comprehensive loss" is `Income`.
/// It takes the text for a title: a sentence that mentions a statement is not told apart.
pub fn kind(title: &str) -> TableKind {
    let mut words = Title::empty();
    Title::lexicon().each(title, |found| {
        // "Comprehensive income" and "retained earnings" are not income of the ordinary kind.
        if found.meaning != Title::INCOME || !words.intersects(Title::COMPREHENSIVE | Title::RETAINED) {
            words |= found.meaning;
        }
    });
    let fits = |needed: &[Title]| needed.iter().all(|&word| words.contains(word));
    RULES.iter().find(|(needed, _)| fits(needed)).map_or(TableKind::Other, |(_, kind)| *kind)
}

/// Where a text first speaks of a statement or a balance sheet, as "Stockholders' Equity" alone does not.
pub fn formal_start(text: &(impl AsRef<[u8]> + ?Sized)) -> Option<usize> {
    phrases!("statement*, balance sheet*, balancesheet*").find(text).map(|found| found.range.start)
}

/// Whether a text speaks of a statement or a balance sheet.
pub fn is_formal(text: &(impl AsRef<[u8]> + ?Sized)) -> bool {
    formal_start(text).is_some()
}

/// Whether a heading is worded as one statement's title. "Financial Statements" and "Off-Balance Sheet Risk" are not.
pub fn names_one_statement(heading: &str) -> bool {
    phrases!("statement of, statements of, balance sheet*, income statement*, cash flow statement*").occur_in(heading)
        && !phrases!("off balance").occur_in(heading)
}

/// Whether it is the line under a statement that points to the notes: "See accompanying notes".
pub fn is_footer(text: &str) -> bool {
    phrases!("accompanying, see notes, integral part").occur_in(text)
}

/// Whether a heading opens the notes: "Notes to Consolidated Financial Statements".
pub fn opens_notes(heading: &str) -> bool {
    phrases!("notes to").occur_in(heading)
        && phrases!("statements").occur_in(heading)
        && !phrases!("see, accompanying").occur_in(heading)
}

/// Whether a role's title says that it is a note, whatever else it says: "Cash Flows (Details)".
pub fn names_a_note(title: &str) -> bool {
    Title::of(title).contains(Title::NOTE)
}

/// Whether the SEC lays a role out with its periods as rows. It goes by these words of the title alone.
pub fn rolls_equity_forward(title: &str) -> bool {
    word_classes! {
        struct Rendering: u8 {
            DETAIL = "parenthetical*, table*, detail*, polic*";
            HOLDERS = "stockholder*, shareholder*, changes";
            EQUITY = "equity";
            DEFICIT = "deficit";
            PARTNERS = "partners*, accounts";
            CAPITAL = "capital*";
            STATEMENT = "statement*";
        }
    }
    use Rendering as R;
    let words = R::of(title);
    let pairs = [R::HOLDERS | R::EQUITY, R::HOLDERS | R::DEFICIT, R::PARTNERS | R::CAPITAL, R::STATEMENT | R::EQUITY];
    !words.contains(R::DETAIL) && pairs.into_iter().any(|pair| words.contains(pair))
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
        for (title, expected) in titles {
            assert_eq!(kind(title), expected, "{title}");
        }
    }

    #[test]
    fn a_mention_of_statements_is_no_title() {
        assert!(names_one_statement("Consolidated Balance Sheets") && !names_one_statement("Off-Balance Sheet Risk"));
        assert!(opens_notes("NOTES TO FINANCIAL STATEMENTS") && !opens_notes("See notes to financial statements"));
    }
}
