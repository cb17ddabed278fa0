//! The Items of each form, by era, with the topic of each.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use super::topics::Topic;
use super::topics::list::*;
use crate::english::label::Number;
use crate::submission::{CURRENT_ITEMS, Family};

pub const EVERY_YEAR: RangeInclusive<i32> = 0..=i32::MAX;

pub struct ItemList {
    pub entries: &'static [Entry],
    /// Whether Item numbers start again in each Part.
    pub restarts: bool,
}

pub struct Entry {
    /// 0 in a form with no Parts.
    pub part: u8,
    pub number: Number,
    pub topic: &'static Topic,
    /// The filing years in which the number had this meaning. Filers lag, so a title counts for more.
    pub years: RangeInclusive<i32>,
    /// Whether every original report of those years has it.
    pub required: bool,
}

impl ItemList {
    pub fn of(family: Family) -> Option<&'static Self> {
        match family {
            Family::Annual => Some(&ANNUAL),
            Family::SmallAnnual => Some(&SMALL_ANNUAL),
            Family::ForeignAnnual => Some(&FOREIGN_ANNUAL),
            Family::Quarterly => Some(&QUARTERLY),
            Family::SmallQuarterly => Some(&SMALL_QUARTERLY),
            Family::Current => Some(&CURRENT),
            _ => None,
        }
    }
}

pub fn part_name(part: u8) -> Option<&'static str> {
    ["I", "II", "III", "IV"].get(usize::from(part).checked_sub(1)?).copied()
}

/// An Item of every era.
const fn item(part: u8, number: &str, topic: &'static Topic) -> Entry {
    Entry { part, number: Number::written(number), topic, years: EVERY_YEAR, required: false }
}

impl Entry {
    const fn since(self, year: i32) -> Self {
        Self { years: year..=*self.years.end(), ..self }
    }

    const fn until(self, year: i32) -> Self {
        Self { years: *self.years.start()..=year, ..self }
    }

    const fn required(self) -> Self {
        Self { required: true, ..self }
    }
}

static ANNUAL: ItemList = ItemList {
    restarts: false,
    entries: &[
        item(1, "1", &BUSINESS).required(),
        item(1, "1A", &RISK_FACTORS).since(2005),
        item(1, "1A", &OFFICERS).until(2004),
        item(1, "1B", &STAFF_COMMENTS),
        item(1, "1C", &CYBERSECURITY),
        item(1, "2", &PROPERTIES).required(),
        item(1, "3", &LEGAL).required(),
        item(1, "4", &MINE_SAFETY).since(2012),
        item(1, "4", &RESERVED).since(2010).until(2011),
        item(1, "4", &VOTES).until(2009),
        item(1, "4A", &OFFICERS),
        item(2, "5", &EQUITY_MARKET).required(),
        item(2, "6", &RESERVED).since(2022),
        item(2, "6", &SELECTED_DATA).until(2021),
        item(2, "7", &MDA).required(),
        item(2, "7A", &MARKET_RISK),
        item(2, "8", &STATEMENTS).required(),
        item(2, "9", &ACCOUNTANT_CHANGES).required(),
        item(2, "9A", &CONTROLS).since(2004).required(),
        item(2, "9B", &OTHER),
        item(2, "9C", &INSPECTIONS),
        item(3, "10", &DIRECTORS),
        item(3, "11", &COMPENSATION),
        item(3, "12", &OWNERSHIP),
        item(3, "13", &RELATIONSHIPS),
        item(3, "14", &FEES).since(2004),
        item(3, "14", &CONTROLS).since(2003).until(2003),
        item(4, "14", &EXHIBITS).until(2001).required(),
        item(4, "15", &EXHIBITS).since(2004).required(),
        item(3, "15", &FEES).since(2003).until(2003),
        item(4, "16", &SUMMARY).since(2016),
        item(4, "16", &EXHIBITS).since(2003).until(2004),
        item(3, "16", &FEES).since(2003).until(2003),
    ],
};

static SMALL_ANNUAL: ItemList = ItemList {
    restarts: false,
    entries: &[
        item(1, "1", &BUSINESS).required(),
        item(1, "1A", &RISK_FACTORS),
        item(1, "2", &PROPERTIES).required(),
        item(1, "3", &LEGAL).required(),
        item(1, "4", &VOTES),
        item(2, "5", &EQUITY_MARKET).required(),
        item(2, "6", &MDA).required(),
        item(2, "7", &STATEMENTS).required(),
        item(2, "8", &ACCOUNTANT_CHANGES),
        item(2, "8A", &CONTROLS),
        item(2, "8B", &OTHER),
        item(3, "9", &DIRECTORS),
        item(3, "10", &COMPENSATION),
        item(3, "11", &OWNERSHIP),
        item(3, "12", &RELATIONSHIPS),
        item(3, "13", &EXHIBITS),
        item(3, "14", &FEES).since(2004),
        item(3, "14", &CONTROLS).until(2003),
    ],
};

static QUARTERLY: ItemList = ItemList {
    restarts: true,
    entries: &[
        item(1, "1", &STATEMENTS).required(),
        item(1, "2", &MDA).required(),
        item(1, "3", &MARKET_RISK),
        item(1, "4", &CONTROLS).since(2003).required(),
        item(2, "1", &LEGAL),
        item(2, "1A", &RISK_FACTORS),
        item(2, "2", &SECURITY_SALES),
        item(2, "3", &DEFAULTS),
        item(2, "4", &MINE_SAFETY).since(2012),
        item(2, "4", &RESERVED).since(2010).until(2011),
        item(2, "4", &VOTES).until(2009),
        item(2, "5", &OTHER),
        item(2, "6", &EXHIBITS),
    ],
};

static SMALL_QUARTERLY: ItemList = ItemList {
    restarts: true,
    entries: &[
        item(1, "1", &STATEMENTS).required(),
        item(1, "2", &MDA).required(),
        item(1, "3", &CONTROLS),
        item(2, "1", &LEGAL),
        item(2, "2", &SECURITY_SALES),
        item(2, "3", &DEFAULTS),
        item(2, "4", &VOTES),
        item(2, "5", &OTHER),
        item(2, "6", &EXHIBITS),
    ],
};

static FOREIGN_ANNUAL: ItemList = ItemList {
    restarts: false,
    entries: &[
        item(1, "1", &ADVISERS).since(2001),
        item(1, "2", &OFFER).since(2001),
        item(1, "3", &KEY_INFORMATION).since(2002).required(),
        item(1, "4", &BUSINESS).since(2002).required(),
        item(1, "4A", &STAFF_COMMENTS),
        item(1, "5", &MDA).since(2002).required(),
        item(1, "6", &DIRECTORS).since(2001),
        item(1, "7", &OWNERSHIP).since(2001),
        item(1, "8", &FINANCIAL_INFORMATION).since(2001),
        item(1, "9", &EQUITY_MARKET).since(2001),
        item(1, "10", &ADDITIONAL).since(2001),
        item(1, "11", &MARKET_RISK).since(2001),
        item(1, "12", &OTHER_SECURITIES).since(2001),
        item(2, "13", &DEFAULTS).since(2001),
        item(2, "14", &HOLDER_RIGHTS).since(2001),
        item(2, "15", &CONTROLS).since(2001),
        item(2, "16", &RESERVED).since(2001),
        item(2, "16A", &AUDIT_EXPERT),
        item(2, "16B", &ETHICS),
        item(2, "16C", &FEES),
        item(2, "16D", &EXEMPTIONS),
        item(2, "16E", &SECURITY_SALES),
        item(2, "16F", &ACCOUNTANT_CHANGES),
        item(2, "16G", &GOVERNANCE),
        item(2, "16H", &MINE_SAFETY),
        item(2, "16I", &INSPECTIONS),
        item(2, "16J", &INSIDER_TRADING),
        item(2, "16K", &CYBERSECURITY),
        item(3, "17", &STATEMENTS),
        item(3, "18", &STATEMENTS),
        item(3, "19", &EXHIBITS),
        item(1, "1", &BUSINESS).until(2000),
        item(1, "2", &PROPERTIES).until(2000),
        item(1, "3", &LEGAL).until(2000),
        item(1, "4", &OWNERSHIP).until(2000),
        item(1, "5", &EQUITY_MARKET).until(2000),
        item(1, "6", &EXCHANGE_CONTROLS).until(2000),
        item(1, "7", &TAXATION).until(2000),
        item(1, "8", &SELECTED_DATA).until(2000),
        item(1, "9", &MDA).until(2000),
        item(1, "9A", &MARKET_RISK).until(2000),
        item(1, "10", &DIRECTORS).until(2000),
        item(1, "11", &COMPENSATION).until(2000),
        item(1, "12", &OPTIONS).until(2000),
        item(1, "13", &RELATIONSHIPS).until(2000),
        item(2, "14", &OTHER_SECURITIES).until(2000),
        item(3, "15", &DEFAULTS).until(2000),
        item(3, "16", &SECURITY_SALES).until(2000),
    ],
};

/// A header lists these Items too, so their list is with the header's reader.
static CURRENT: LazyLock<ItemList> = LazyLock::new(|| {
    let mut entries = Vec::new();
    for listed in CURRENT_ITEMS {
        let topic = Topic::named(listed.topic).expect("each Item of Form 8-K names a topic of the list");
        let numbers = [(listed.before, listed.years_before.clone()), (listed.since, EVERY_YEAR)];
        let given = numbers.into_iter().filter(|(number, _)| !number.is_empty());
        entries.extend(given.map(|(number, years)| Entry { years, ..item(0, number, topic) }));
    }
    entries.sort_by_key(|entry| (entry.number.decimals > 0, entry.number));
    ItemList { restarts: false, entries: entries.leak() }
});
