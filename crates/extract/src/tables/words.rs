//! The words of captions, headers and labels that bear on how a figure is read, and the lexer that finds them.

use std::ops::{BitOr, BitOrAssign};
use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::document::grid::Currency;
use crate::lexicon::Word;

/// A set of classes of words.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cues(u64);

impl Cues {
    pub fn any(self, of: Cues) -> bool {
        self.0 & of.0 != 0
    }

    pub fn only(self, those: Cues) -> Cues {
        Cues(self.0 & those.0)
    }

    pub fn without(self, those: Cues) -> Cues {
        Cues(self.0 & !those.0)
    }
}

impl BitOr for Cues {
    type Output = Cues;

    fn bitor(self, other: Cues) -> Cues {
        Cues(self.0 | other.0)
    }
}

impl BitOrAssign for Cues {
    fn bitor_assign(&mut self, other: Cues) {
        self.0 |= other.0;
    }
}

macro_rules! cues {
    ($($(#[$doc:meta])* $name:ident = $words:literal;)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Bit { $($name),* }
        $($(#[$doc])* pub const $name: Cues = Cues(1 << Bit::$name as u32);)*
        const CUE_WORDS: &[(Cues, &str)] = &[$(($name, $words)),*];
    };
}

// An underscore joins two words that must follow each other.
cues! {
    TOTAL = "total totals subtotal subtotals";
    NET = "net";
    /// A result that may be a difference.
    RESULT = "net_income net_loss net_earnings net_cash gross operating_income operating_loss income_before loss_before earnings_before income_from loss_from";
    BALANCE = "balance balances outstanding nonvested unvested non_vested";
    OPENING = "beginning opening start_of";
    CLOSING = "end_of at_end ending_balance closing_balance period_end year_end quarter_end balance_end ending";
    AS_OF = "as_of as_at balance_sheet balance_sheets financial_position financial_condition";
    AT = "at";
    ENDED = "ended ending end";
    THROUGH = "to through thru until";
    TO_DATE = "to_date ytd";
    FISCAL = "fiscal fy full_year the_year annual";
    PERIOD = "period periods";
    INCEPTION = "inception";
    /// The date beside it is not the figure's own.
    DUE = "due maturing matures maturity maturities expiring expires expire expiration thereafter remainder remaining";
    /// The length beside it is an age or a term, not a period.
    TERM = "less more than within after over greater longer under next past beyond due";
    CHANGE = "change changes increase decrease v variance vs versus inc_dec better favorable";
    ADJUSTMENT = "adjusted restated revised recast";
    RESTATEMENT = "cumulative_effect adoption adopting as_adjusted as_restated adjusted_balance retroactive retrospective";
    THEREAFTER = "thereafter and_beyond";
    VINTAGE = "vintage origination";
    PRIOR = "prior";
    HALF = "half";
    YEAR = "year";
    ON = "on";
    PER = "per";
    SHARE = "share unit ads adr option warrant";
    SHARES = "shares units options warrants rsus psus awards adss sars";
    PER_SHARE = "eps exercise_price share_price stock_price average_price date_fair grant_date par_value";
    PRICE = "price prices";
    /// Says that the shares are counted, not paid for.
    SHARE_COUNT = "shares_outstanding stock_outstanding units_outstanding shares_used units_used in_shares \
        average_shares average_common average_number average_basic average_diluted average_units average_ordinary \
        diluted_shares basic_shares dilutive antidilutive denominator share_equivalents stock_equivalents \
        share_information share_activity";
    NUMBER = "number no_of count qty quantity";
    /// A row of the roll-forward of options or awards.
    AWARD = "granted vested forfeited exercised exercisable cancelled canceled expired nonvested unvested";
    BASIC = "basic diluted primary";
    AVERAGE = "average weighted";
    PERCENT = "percent percentage percentages";
    RATE = "rate rates ratio ratios yield margin volatility";
    /// Counted in units of time.
    LIFE = "in_years life lives contractual_term remaining_term expected_term in_months";
    MONEY = "dollars dollar amount amounts value cost";
    DOLLARS = "dollars dollar usd value_in";
    EXCEPT = "except excluding other_than";
    IN = "in";
    OF = "of";
    /// Says that a note on scale holds beyond one table.
    GENERAL = "tables tabular unless all_amounts all_dollar amounts_in dollars_in presented stated expressed reported";
    CONTINUED = "continued cont concluded";
    /// Measured over a period.
    FLOW = "revenue revenues sales expense expenses income loss earnings provision cost costs paid payments \
        purchases proceeds granted exercised forfeited additions operations flows statutory expenditures charges assumptions";
    /// A flow, even in a table of balances.
    SURE_FLOW = "revenues net_sales total_revenue expenditures net_income net_loss operating_income operating_profit \
        service_cost interest_cost periodic additions change_in changes_in during lease_cost cash_paid statutory \
        tax_expense tax_provision total_provision compensation_expense amortization_expense depreciation_expense \
        interest_expense gain activities deductions goods_sold \
        amortization_of and_amortization other_amortization reclassified volatility dividend_yield free_interest";
    /// Measured on a date.
    STOCK = "assets liabilities payable receivable receivables accrued accumulated prepaid inventory inventories \
        goodwill allowance equipment land buildings carryforwards deposits debt notes equivalents carrying materials \
        goods improvements fair_value obligation obligations";
    /// A balance, even in a table of flows.
    TOTAL_STOCK = "total_assets identifiable_assets segment_assets total_liabilities lived_assets working_capital \
        funded_status balance_sheet balance_sheets tax_assets tax_asset tax_liabilities current_assets current_liabilities \
        noncurrent_assets noncurrent_liabilities accumulated_depreciation accumulated_amortization";
    /// The last word of a label that goes on in the next row.
    JOINER = "and of to for in on from by with or the before at net_of under";
    NOTE = "note notes page";
    /// Heads a column of numbers that only name things.
    IDENTIFIER = "cusip exhibit page zip";
    CASH_FLOW = "activities";
    CONTENTS = "contents index item section article page";
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Meaning {
    #[default]
    None,
    Month(u8),
    /// A number in words or of up to three digits.
    Count(u16),
    Ordinal(u8),
    Quarter(u8),
    Year(i16),
    /// `12/31/97`, as year, month and day.
    Date(i16, u8, u8),
    Months,
    Weeks,
    Years,
    Quarters,
    /// "thousands" is 3.
    Scale(i8),
    Currency(Currency),
    Dash,
    /// Any other number.
    Figure,
}

const MONTHS: [&str; 12] = [
    "january jan",
    "february feb",
    "march mar",
    "april apr",
    "may",
    "june jun",
    "july jul",
    "august aug",
    "september sept sep",
    "october oct",
    "november nov",
    "december dec",
];
const COUNTS: &str = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen \
    seventeen eighteen nineteen twenty";
const MEANINGS: &[(Meaning, &str)] = &[
    (Meaning::Count(30), "thirty"),
    (Meaning::Count(40), "forty"),
    (Meaning::Count(50), "fifty"),
    (Meaning::Ordinal(1), "first"),
    (Meaning::Ordinal(2), "second"),
    (Meaning::Ordinal(3), "third"),
    (Meaning::Ordinal(4), "fourth"),
    (Meaning::Months, "month months mos"),
    (Meaning::Weeks, "week weeks wks"),
    (Meaning::Years, "year years"),
    (Meaning::Quarters, "quarter quarters qtr"),
    (Meaning::Scale(3), "thousands thousand thous"),
    (Meaning::Scale(6), "millions million mm"),
    (Meaning::Scale(9), "billions billion"),
    (currency(b"USD"), "usd"),
    (currency(b"EUR"), "euro euros eur"),
    (currency(b"GBP"), "sterling gbp"),
    (currency(b"JPY"), "yen jpy"),
    (currency(b"CNY"), "rmb renminbi yuan"),
    (currency(b"CAD"), "canadian_dollars cdn"),
    (currency(b"AUD"), "australian_dollars"),
    (currency(b"HKD"), "kong_dollars"),
    (currency(b"CHF"), "swiss_francs chf"),
    (currency(b"INR"), "rupees"),
    (currency(b"BRL"), "reais"),
    (currency(b"MXN"), "mexican_pesos"),
    (currency(b"KRW"), "korean_won"),
    (currency(b"ILS"), "nis shekels"),
];

#[derive(Clone, Copy, Debug, Default)]
pub struct Token {
    pub cues: Cues,
    pub meaning: Meaning,
    /// Whether its word is the first, or the second, of some pair in the vocabulary.
    starts_pair: bool,
    ends_pair: bool,
}

pub type Tokens = SmallVec<[Token; 32]>;

#[derive(Default)]
struct Vocabulary {
    words: FxHashMap<Word, Token>,
    /// What a word gains from the one before it.
    pairs: FxHashMap<(Word, Word), Token>,
}

static VOCABULARY: LazyLock<Vocabulary> = LazyLock::new(|| {
    let mut vocabulary = Vocabulary::default();
    let mut define = |words: &str, cues: Cues, meaning: Meaning| {
        for word in words.split_ascii_whitespace() {
            let token = match word.split_once('_').map(|(first, second)| (Word::of(first), Word::of(second))) {
                Some((first, second)) => {
                    vocabulary.words.entry(first).or_default().starts_pair = true;
                    vocabulary.words.entry(second).or_default().ends_pair = true;
                    vocabulary.pairs.entry((first, second)).or_default()
                }
                None => vocabulary.words.entry(Word::of(word)).or_default(),
            };
            token.add(Token { cues, ..Token::of(meaning) });
        }
    };
    CUE_WORDS.iter().for_each(|(cues, words)| define(words, *cues, Meaning::None));
    MEANINGS.iter().for_each(|(meaning, words)| define(words, Cues::default(), *meaning));
    MONTHS.iter().zip(1..).for_each(|(words, month)| define(words, Cues::default(), Meaning::Month(month)));
    COUNTS.split_whitespace().zip(1..).for_each(|(word, count)| define(word, Cues::default(), Meaning::Count(count)));
    vocabulary
});

const fn currency(code: &[u8; 3]) -> Meaning {
    Meaning::Currency(Currency(*code))
}

impl Token {
    pub fn of(meaning: Meaning) -> Token {
        Token { meaning, ..Token::default() }
    }

    fn add(&mut self, other: Token) {
        self.cues |= other.cues;
        if other.meaning != Meaning::None {
            self.meaning = other.meaning;
        }
    }
}

/// Appends a token for each word, number, dash, `$` and `%`.
pub fn lex(text: &str, tokens: &mut Tokens) {
    let vocabulary = &*VOCABULARY;
    let (mut rest, mut last_word, mut in_pair) = (text.as_bytes(), Word::default(), false);
    while let Some(first) = rest.first() {
        let (token, length) = match rest {
            [b'F', b'Y', b'0'..=b'9', b'0'..=b'9', after @ ..] if integer(after).1 == 0 => {
                (Some(Token { cues: FISCAL, ..Token::of(Meaning::Year(full_year(integer(&rest[2..]).0) as i16)) }), 4)
            }
            [b'Q' | b'q', quarter @ b'1'..=b'4', ..] => (Some(Token::of(Meaning::Quarter(quarter - b'0'))), 2),
            _ if first.is_ascii_alphabetic() => {
                let (word, length) = Word::default().followed_by(rest);
                let mut token = vocabulary.words.get(&word).copied().unwrap_or_default();
                if in_pair & token.ends_pair
                    && let Some(gain) = vocabulary.pairs.get(&(last_word, word))
                {
                    token.add(*gain);
                }
                (last_word, in_pair) = (word, token.starts_pair);
                (Some(token), length)
            }
            [b'0'..=b'9', ..] => {
                let (meaning, length) = number(rest);
                (Some(Token::of(meaning)), length)
            }
            [b'$', ..] => (Some(Token { cues: DOLLARS | MONEY, ..Token::default() }), 1),
            [b'%', ..] => (Some(Token { cues: PERCENT, ..Token::default() }), 1),
            [b'#', ..] => (Some(Token { cues: NUMBER, ..Token::default() }), 1),
            [0xe2, 0x82, 0xac, ..] => (Some(Token::of(currency(b"EUR"))), 3),
            [0xc2, 0xa3, ..] => (Some(Token::of(currency(b"GBP"))), 2),
            [b'-', next, ..] if next.is_ascii_lowercase() => (None, 1),
            [b'-', ..] | [0xe2, 0x80, 0x90..=0x94, ..] => (Some(Token::of(Meaning::Dash)), 1),
            _ => (None, 1),
        };
        if let Some(token) = token {
            tokens.push(token);
        }
        rest = &rest[length + usize::from(rest.get(length) == Some(&b' '))..];
    }
}

/// The meaning and length of the number that starts `bytes`.
fn number(bytes: &[u8]) -> (Meaning, usize) {
    let (value, length) = integer(bytes);
    if let Some(date) = numeric_date(bytes) {
        return date;
    }
    match (length, &bytes[length..]) {
        (3, _) if value == 0 => (Meaning::Scale(3), length),
        (4, _) if (1900..=2100).contains(&value) => (Meaning::Year(value as i16), length),
        (_, [b'.' | b',', after @ ..]) if (bytes[length] == b'.' && integer(after).1 > 0) || integer(after).1 == 3 => {
            (Meaning::Figure, bytes.iter().take_while(|byte| matches!(byte, b'0'..=b'9' | b',' | b'.')).count())
        }
        (1, [b'Q', ..]) if (1..=4).contains(&value) => (Meaning::Quarter(value as u8), 2),
        (1, [a, b, ..]) if matches!(&[a | 0x20, b | 0x20], b"st" | b"nd" | b"rd" | b"th") => {
            (Meaning::Ordinal(value as u8), 3)
        }
        (1..=3, _) => (Meaning::Count(value as u16), length),
        _ => (Meaning::Figure, length),
    }
}

fn integer(bytes: &[u8]) -> (u32, usize) {
    let digits = bytes.iter().take_while(|byte| byte.is_ascii_digit());
    digits.fold((0, 0), |(value, length), byte| {
        (value.saturating_mul(10).saturating_add(u32::from(byte - b'0')), length + 1)
    })
}

fn full_year(year: u32) -> u32 {
    match year {
        0..70 => year + 2000,
        70..100 => year + 1900,
        _ => year,
    }
}

/// `12/31/97`, `31.12.1997` or `1997-12-31`.
fn numeric_date(bytes: &[u8]) -> Option<(Meaning, usize)> {
    let (first, a) = integer(bytes);
    let separator = bytes.get(a).filter(|byte| b"/-.".contains(byte))?;
    let (second, b) = integer(&bytes[a + 1..]);
    bytes.get(a + b + 1).filter(|byte| *byte == separator)?;
    let (third, c) = integer(&bytes[a + b + 2..]);
    let (year, month, day) = match (a, c) {
        (4, 2) => (first, second, third),
        (1 | 2, 2 | 4) if first > 12 || *separator == b'.' => (third, second, first),
        (1 | 2, 2 | 4) => (third, first, second),
        _ => return None,
    };
    let year = full_year(year);
    let valid = (1900..=2100).contains(&year) && (1..=12).contains(&month) && (1..=31).contains(&day);
    valid.then_some((Meaning::Date(year as i16, month as u8, day as u8), a + b + c + 2))
}
