//! The words of captions, headers and labels that bear on how a figure is read. A phrase has at most two words.

use crate::english::lexicon::word_classes;

/// Declares the classes, each also as a constant of this module, so that a rule reads `label.has(TOTAL | NET)`.
macro_rules! cues {
    ($($(#[doc = $doc:literal])* $name:ident = $list:literal;)*) => {
        word_classes! { pub struct Cues: u64 { $($name = $list;)* } }
        $($(#[doc = $doc])* pub const $name: Cues = Cues::$name;)*
    };
}

impl Cues {
    pub fn any(self, of: Cues) -> bool {
        self.intersects(of)
    }
}

cues! {
    TOTAL = "total, totals, subtotal, subtotals";
    NET = "net";
    /// A result that may be a difference.
    RESULT = "net income, net loss, net earnings, net cash, gross, operating income, operating loss, income before, \
        loss before, earnings before, income from, loss from";
    BALANCE = "balance, balances, outstanding, nonvested, unvested, non vested";
    OPENING = "beginning, opening, start of";
    CLOSING = "end of, at end, ending balance, closing balance, period end, year end, quarter end, balance end, \
        ending";
    AS_OF = "as of, as at, balance sheet, balance sheets, financial position, financial condition";
    AT = "at";
    ENDED = "ended, ending, end";
    THROUGH = "to, through, thru, until";
    TO_DATE = "to date, ytd";
    FISCAL = "fiscal, fy, full year, the year, annual";
    PERIOD = "period, periods";
    INCEPTION = "inception";
    /// The date beside it is not the figure's own.
    DUE = "due, maturing, matures, maturity, maturities, expiring, expires, expire, expiration, thereafter, \
        remainder, remaining";
    /// The length beside it is an age or a term, not a period.
    TERM = "less, more, than, within, after, over, greater, longer, under, next, past, beyond, due";
    /// Heads a comparison: "% change", "2023 v 2022", "Inc (Dec)", "Better (worse)".
    CHANGE = "change, changes, increase, decrease, v, variance, vs, versus, inc dec, better, favorable";
    ADJUSTMENT = "adjusted, restated, revised, recast";
    THEREAFTER = "thereafter, and beyond";
    VINTAGE = "vintage, origination";
    PRIOR = "prior";
    HALF = "half";
    YEAR = "year";
    ON = "on";
    PER = "per";
    SHARE = "share, unit, ads, adr, option, warrant";
    SHARES = "shares, units, options, warrants, rsus, psus, awards, adss, sars";
    PER_SHARE = "eps, exercise price, share price, stock price, average price, date fair, grant date, par value";
    PRICE = "price, prices";
    /// Says that the shares are counted, not paid for.
    SHARE_COUNT = "shares outstanding, stock outstanding, units outstanding, shares used, units used, in shares, \
        average shares, average common, average number, average basic, average diluted, average units, \
        average ordinary, diluted shares, basic shares, dilutive, antidilutive, denominator, share equivalents, \
        stock equivalents, share information, share activity, shrs, voting authority";
    NUMBER = "number, no of, count, qty, quantity";
    /// A row of the roll-forward of options or awards.
    AWARD = "granted, vested, forfeited, exercised, exercisable, cancelled, canceled, expired, nonvested, unvested";
    BASIC = "basic, diluted, primary";
    AVERAGE = "average, weighted";
    PERCENT = "percent, percentage, percentages";
    RATE = "rate, rates, ratio, ratios, yield, margin, volatility";
    /// Counted in units of time.
    LIFE = "in years, life, lives, contractual term, remaining term, expected term, in months";
    MONEY = "dollars, dollar, amount, amounts, value, cost";
    DOLLARS = "dollars, dollar, usd, value in";
    /// Goods that are counted, and scaled as a table's money is.
    VOLUME = "unit sales, unit sold, units shipped, unit shipments, unit volume, tons, tonnes, barrels, gallons, \
        ounces, bushels, per ton, per tonne, per barrel, per gallon, per ounce, per pound, per bushel";
    /// Things that are counted in full, or in a unit with its own scale.
    THINGS = "headcount, square feet, square footage, stores open, homes closed, homes delivered, bbl, bbls, mbbls, \
        mmbbls, mcf, mmcf, bcf, mcfe, mmcfe, bcfe, boe, mboe, mmboe, mmbtu, kwh, mwh, gwh, per store, per employee, \
        per customer, per subscriber, per user, per room, per square, per home, per vehicle";
    EXCEPT = "except, excluding, other than";
    IN = "in";
    OF = "of";
    /// Says that a note on scale holds beyond one table.
    GENERAL = "tables, tabular, unless, all amounts, all dollar, amounts in, dollars in, presented, stated, \
        expressed, reported";
    CONTINUED = "continued, cont, concluded";
    /// Measured over a period.
    FLOW = "revenue, revenues, sales, expense, expenses, income, loss, earnings, provision, cost, costs, paid, \
        payments, purchases, proceeds, granted, exercised, forfeited, additions, operations, flows, statutory, \
        expenditures, charges, assumptions";
    /// Joins two lengths: "three and six months".
    AND = "and, or, to";
    NOTE = "note, notes, page";
    /// Heads a column of numbers that only name things.
    IDENTIFIER = "cusip, exhibit, page, zip";
    CONTENTS = "contents, index, item, section, article, page";
}
