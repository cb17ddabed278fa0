//! A label as the set of known words in it, and rules over such sets.

use crate::english::{self, word_classes};
use crate::scan::letter_count;

word_classes! {
    /// Words of one class mean the same to a rule. Long words are often misspelt, and so are known by their stems.
    pub struct Words: u128 {
        NET = "net";
        TOTAL = "total, totals";
        CONSOLIDATED = "consolidated, group";
        REVENUE = "revenue, revenues, turnover";
        SALES = "sales";
        INCOME = "income, earnings, profit, profits, earning";
        LOSS = "loss, losses";
        GROSS = "gross";
        MARGIN = "margin";
        COST = "cost, costs";
        EXPENSE = "expense, expenses, expenditure, charge";
        GOODS = "goods, products, product, merchandise, services, service, sold";
        OPERATING = "operating, operations, operation";
        CONTINUING = "continuing";
        DISCONTINUED = "discontinued, discontinuing";
        BEFORE = "before, pretax, pre";
        AFTER = "after";
        TAX = "tax, taxes, taxation";
        PROVISION = "provision, provisions, benefit, benefits, credit, recovery";
        FEDERAL = "federal, state, foreign";
        DEFERRED = "deferred";
        INTEREST = "interest, interests";
        OTHER = "other";
        ATTRIBUTABLE = "attrib*, applicable, available, allocable, allocated";
        NONCONTROLLING = "noncontr*, non contr*, minority, minorities";
        CONTROLLING = "controlling, parent, company, corporation, inc";
        INCLUDING = "including, includes";
        EXCLUDING = "excluding";
        COMMON = "common, ordinary";
        PREFERRED = "preferred, preference";
        HOLDERS = "holders, stockh*, shareh*, shareowners, owners, stockowners, unitholders, partners, members";
        PER = "per, eps";
        SHARE = "share, unit, ads";
        SHARES = "shares, units, number";
        AVERAGE = "average, weighted, outstanding, used";
        BASIC = "basic, primary";
        DILUTED = "diluted, dilution";
        CLASS = "class";
        DIVIDENDS = "dividends, dividend, distributions";
        COMPREHENSIVE = "compreh*";
        EXTRAORDINARY = "extraordinary, cumulative";
        ADJUSTED = "adjusted, forma, adjustments, adjustment, reconcile, supplemental";
        CASH = "cash";
        EQUIVALENTS = "equiva*";
        RESTRICTED = "restricted";
        INVESTMENTS = "investments, marketable, securities";
        BANKS = "banks";
        ASSETS = "assets";
        LIABILITIES = "liabil*";
        CURRENT = "current";
        NONCURRENT = "noncurrent, non current, long";
        EQUITY = "equity, deficit, deficiency";
        CAPITAL = "capital, investment";
        REDEEMABLE = "redeemable, temporary, mezzanine";
        COMMITMENTS = "commitments, contingencies";
        FLOW = "flow, flows, provided, generated, provide, inflow, inflows, outflow, outflows";
        ACTIVITIES = "activi*";
        INVESTING = "investing";
        FINANCING = "financing";
        INCREASE = "increase, decrease, change, changes";
        BEGINNING = "beginning, start";
        END = "end, ending";
        BALANCE = "balance, balances";
        PURCHASES = "purchases, purchase, additions, payments, acquisition, acquisitions, expenditures, spending";
        PROPERTY = "property, plant, equipment, fixed, premises, properties";
        PROCEEDS = "proceeds, sale, disposal, disposals, accrued, unpaid, payable";
        LESS = "less";
        PERIOD = "period, year, quarter";
        FINANCIAL = "financial, fiscal";
        PERCENT = "percent, percentage";
        RESULTING = "resulting";
        /// Words that tell nothing. No label's set has this class.
        FILLER = "and, as, at, by, for, from, in, of, on, or, the, to, with, note, notes, see, unaudited, us, fully,
            assuming";
        /// Any other word of two letters or more.
        UNKNOWN = "";
    }
}

/// The union of some classes, as a constant.
macro_rules! any_of {
    ($($class:ident)|*) => {
        $crate::statements::printed::Words::empty()$(.union($crate::statements::printed::Words::$class))*
    };
}

/// A [`Rule`]. `rule!(NET, INCOME | LOSS; not BEFORE)` needs "net", and "income" or "loss", and bans "before".
/// After `; only TAX`, no word may occur but those named, "net", "total" and "consolidated".
macro_rules! rule {
    ($($($needed:ident)|+),+ $(; not $($banned:ident)|+)? $(; only $($allowed:ident)|+)?) => {
        const {
            use $crate::statements::printed::{Rule, any_of};
            Rule::new(&const { [$(any_of!($($needed)|+)),+] }, any_of!($($($banned)|+)?))$(.only(any_of!($($allowed)|+)))?
        }
    };
}

/// Whether some [`Words`] fit a [`rule!`].
macro_rules! fits {
    ($words:expr, $($rule:tt)+) => {
        $crate::statements::printed::rule!($($rule)+).fits($words)
    };
}

pub(crate) use {any_of, fits, rule};

/// In parentheses only these count, as in "Net income (loss)". The rest is an aside.
const KEPT_IN_PARENTHESES: Words = any_of!(INCOME | LOSS | BASIC | DILUTED | EQUITY | PER | SHARE | SHARES | PROVISION);

impl Words {
    pub fn of_label(label: &str) -> Words {
        let (bytes, lexicon) = (label.as_bytes(), Words::lexicon());
        let (mut found, mut depth, mut read_to) = (Words::empty(), 0u32, 0);
        let mut words = english::words(bytes).filter(|word| bytes[word.start].is_ascii_alphabetic());
        while let Some(mut word) = words.next() {
            for &byte in &bytes[read_to..word.start] {
                depth = (depth + u32::from(byte == b'(')).saturating_sub(u32::from(byte == b')'));
            }
            // "Company's" counts as "company", and "non-operating" as one word.
            let mut end = word.start + letter_count(&bytes[word.start..]);
            if bytes[word.clone()].eq_ignore_ascii_case(b"non") {
                word.end = words.next().map_or(word.end, |next| next.end);
                end = word.end;
            }
            read_to = word.end;
            let unknown = if word.len() > 1 { Words::UNKNOWN } else { Words::FILLER };
            let class = lexicon.whole(&bytes[word.start..end]).unwrap_or(unknown);
            found |= if depth > 0 { class & KEPT_IN_PARENTHESES } else { class };
        }
        found - Words::FILLER
    }
}

pub struct Rule {
    /// A word of each of these must occur.
    needed: &'static [Words],
    banned: Words,
}

impl Rule {
    pub const fn new(needed: &'static [Words], banned: Words) -> Self {
        Self { needed, banned }
    }

    pub const fn only(self, allowed: Words) -> Self {
        let (mut allowed, mut rest) = (allowed.union(any_of!(NET | TOTAL | CONSOLIDATED)), self.needed);
        while let [needed, later @ ..] = rest {
            (allowed, rest) = (allowed.union(*needed), later);
        }
        Self { banned: self.banned.union(allowed.complement()), ..self }
    }

    #[inline]
    pub fn fits(&self, words: Words) -> bool {
        !words.intersects(self.banned) && self.needed.iter().all(|&needed| words.intersects(needed))
    }
}
