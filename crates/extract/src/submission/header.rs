//! A filing's header, built from its fields. No field is required, and none is dropped.

use chrono::NaiveDateTime;
use chrono_tz::America::New_York;

use super::current_items;
use super::fields::Field;
use super::form::Form;
use super::path::accession_in;
use crate::english::date::is_possible;
use crate::rows::{CompactString, Date, Key, Party, Timestamp};

/// The roles of the company that a filing is about, best first. Failing these it is the first party.
const MAIN_ROLES: [&str; 3] = ["issuer", "subject_company", "filer"];
/// Lines that only open the envelope.
const OPENERS: [&str; 5] = ["SUBMISSION", "SEC-DOCUMENT", "SEC-HEADER", "IMS-DOCUMENT", "IMS-HEADER"];
/// Fields that say something by being there.
const FLAGS: [&str; 3] = ["PAPER", "PRIVATE-TO-PUBLIC", "CONFIRMING-COPY"];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Header {
    /// The accession is made up where none is known.
    pub key: Key,
    pub company: Option<String>,
    pub sic: Option<i32>,
    pub period: Option<Date>,
    /// `MMDD`.
    pub fiscal_year_end: Option<String>,
    pub accepted: Option<Timestamp>,
    pub items: Vec<String>,
    pub parties: Vec<Party>,
    /// `NAME=value` for each field that has no place above.
    pub other_fields: Vec<String>,
    pub action: Action,
    pub dialect: Dialect,
}

impl Header {
    pub fn form(&self) -> Form {
        Form::of(self.key.form.as_deref().unwrap_or_default())
    }

    /// Whether it is a current report that lists the Item for results of operations.
    pub fn announces_results(&self) -> bool {
        self.lists_item(current_items::RESULTS_ITEMS)
    }

    pub fn announces_acquisition(&self) -> bool {
        self.lists_item(current_items::ACQUISITION_ITEMS)
    }

    fn lists_item(&self, numbers: [&str; 2]) -> bool {
        self.form().is_current() && self.items.iter().any(|item| numbers.contains(&item.as_str()))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Action {
    #[default]
    File,
    Correct(Option<Timestamp>),
    Delete(Option<Timestamp>),
}

/// How the header is written, from the most to the least preferred copy of a filing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Dialect {
    /// `.txt`
    Indented,
    /// `.nc`
    Tagged,
    /// No envelope: separate files, or a lone report.
    #[default]
    Absent,
    /// A bare header or an index page, without the documents.
    HeaderOnly,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Block {
    #[default]
    Other,
    /// A party's file number and what goes with it.
    FilingValues,
    RemovedFilingValues,
    Series,
}

#[derive(Clone, Copy, PartialEq)]
enum Removal {
    Deletion,
    Transfer,
}

#[derive(Default)]
struct Builder {
    header: Header,
    /// The last name without a value: the role, if a party's data comes next.
    container: CompactString,
    /// The role of the party that is open.
    role: Option<CompactString>,
    /// Whether the open party's fields are indented, so that a field at the margin ends it. Some tools strip indents.
    is_indented: bool,
    in_mail_address: bool,
    /// The block that is open, of those in which a removal means something of its own.
    block: Block,
    /// A removal that the next field will explain: of a party if that opens its data, and otherwise of the filing.
    removal: Option<Removal>,
    /// The ordinals of the parties that a correction takes away.
    removed: Vec<u32>,
    timestamp: Option<Timestamp>,
}

pub fn build<'a>(fields: impl Iterator<Item = Field<'a>>, dialect: Dialect) -> Header {
    let mut builder = Builder { header: Header { dialect, ..Header::default() }, ..Builder::default() };
    for field in fields {
        if !matches!(field.name.as_str(), "COMPANY-DATA" | "OWNER-DATA") {
            builder.settle_removal();
        }
        if field.value.is_empty() {
            builder.container(field);
        } else {
            builder.value(&field);
        }
    }
    builder.finish()
}

impl Builder {
    fn container(&mut self, Field { name, at_top, .. }: Field) {
        match name.as_str() {
            // Any role counts, known or not: a party is whatever holds a company's or an owner's data.
            "COMPANY-DATA" | "OWNER-DATA" => {
                let role = self.container.as_str().to_ascii_lowercase().replace('-', "_");
                let ordinal = self.header.parties.len() as u32;
                self.header.parties.push(Party { ordinal, role, ..Party::default() });
                self.removed.extend(self.removal.take().map(|_| ordinal));
                (self.role, self.is_indented, self.block) = (Some(self.container.clone()), !at_top, Block::Other);
            }
            "BUSINESS-ADDRESS" => self.in_mail_address = false,
            "MAIL-ADDRESS" => self.in_mail_address = true,
            "CORRECTION" if self.header.action == Action::File => self.header.action = Action::Correct(None),
            "DELETION" => self.remove(Removal::Deletion),
            "TRANSFER-DELETE" => self.remove(Removal::Transfer),
            "TRANSFER-ADD" => {}
            "FILING-VALUES" => self.block = Block::FilingValues,
            "/FILING-VALUES" | "/SERIES-AND-CLASSES-CONTRACTS-DATA" => self.block = Block::Other,
            "SERIES-AND-CLASSES-CONTRACTS-DATA" => (self.role, self.block) = (None, Block::Series),
            flag if FLAGS.contains(&flag) => self.header.other_fields.push(format!("{flag}=")),
            other => match other.strip_prefix('/') {
                Some(closed) => self.role = self.role.take().filter(|role| role != closed),
                None => self.container = name,
            },
        }
    }

    fn remove(&mut self, removal: Removal) {
        match (self.block, self.header.parties.last()) {
            (Block::FilingValues | Block::RemovedFilingValues, _) => self.block = Block::RemovedFilingValues,
            (Block::Series, _) => {}
            (Block::Other, Some(party)) if self.role.is_some() => self.removed.push(party.ordinal),
            (Block::Other, _) => self.removal = Some(removal),
        }
    }

    fn settle_removal(&mut self) {
        if self.removal.take() == Some(Removal::Deletion) {
            self.header.action = Action::Delete(None);
        }
    }

    fn value(&mut self, Field { name, value, at_top }: &Field) {
        if *at_top && self.is_indented {
            self.role = None;
        }
        match self.header.parties.last_mut() {
            _ if self.block == Block::RemovedFilingValues => {}
            Some(party) if self.role.is_some() => {
                if party_value(party, name, value, self.in_mail_address).is_none() {
                    party.other_fields.push([name, "=", value].concat());
                }
            }
            _ => {
                if self.filing_value(name, value).is_none() {
                    self.header.other_fields.push([name, "=", value].concat());
                }
            }
        }
    }

    /// `None` if the field has no column, or its value doesn't fit there.
    fn filing_value(&mut self, name: &str, value: &str) -> Option<()> {
        let header = &mut self.header;
        match name {
            "ACCESSION-NUMBER" => header.key.accession = accession_in(value)?,
            "TYPE" => set_once(&mut header.key.form, value.to_ascii_uppercase())?,
            "FILING-DATE" => set_once(&mut header.key.filed, date(value)?)?,
            "PERIOD" => set_once(&mut header.period, date(value)?)?,
            "ACCEPTANCE-DATETIME" => set_once(&mut header.accepted, timestamp(value)?)?,
            "TIMESTAMP" => set_once(&mut self.timestamp, timestamp(value)?)?,
            "ITEMS" => header.items.push(value.into()),
            opener if OPENERS.contains(&opener) => {
                if header.key.accession.is_empty() {
                    header.key.accession = accession_in(value).unwrap_or_default();
                }
            }
            _ => return None,
        }
        Some(())
    }

    fn finish(mut self) -> Header {
        self.settle_removal();
        let mut header = self.header;
        header.parties.retain(|party| self.removed.binary_search(&party.ordinal).is_err());
        header.parties.iter_mut().zip(0..).for_each(|(party, ordinal)| party.ordinal = ordinal);
        if let Action::Correct(when) | Action::Delete(when) = &mut header.action {
            *when = self.timestamp;
        }
        for item in &mut header.items {
            if let Some(number) = current_items::number_of(item, header.key.filed) {
                *item = number.into();
            }
        }
        let in_role = |role: &&str| header.parties.iter().find(|party| party.role == *role);
        if let Some(main) = MAIN_ROLES.iter().find_map(in_role).or(header.parties.first()) {
            (header.key.cik, header.sic) = (main.party_cik, main.sic);
            (header.company, header.fiscal_year_end) = (main.name.clone(), main.fiscal_year_end.clone());
        }
        header
    }
}

/// `None` if the field has no column, or its value doesn't fit there.
fn party_value(party: &mut Party, name: &str, value: &str, in_mail_address: bool) -> Option<()> {
    let column = match (name, in_mail_address) {
        ("CIK", _) => return set_once(&mut party.party_cik, value.parse().ok()?),
        ("ASSIGNED-SIC", _) => {
            party.sic = sic(value);
            return Some(());
        }
        ("FORMER-CONFORMED-NAME", _) => {
            party.former_names.push(value.into());
            party.former_names_until.push(String::new());
            return Some(());
        }
        ("DATE-CHANGED", _) => {
            *party.former_names_until.last_mut().filter(|until| until.is_empty())? = date(value)?.to_string();
            return Some(());
        }
        ("STREET1" | "STREET2", _) => {
            let street = if in_mail_address { &mut party.mail_street } else { &mut party.business_street };
            let street = street.get_or_insert_default();
            street.extend([if street.is_empty() { "" } else { ", " }, value]);
            return Some(());
        }
        ("CONFORMED-NAME", _) => &mut party.name,
        ("IRS-NUMBER", _) => &mut party.irs_number,
        ("STATE-OF-INCORPORATION", _) => &mut party.state_of_incorporation,
        ("FISCAL-YEAR-END", _) => &mut party.fiscal_year_end,
        ("FILE-NUMBER", _) => &mut party.file_number,
        ("PHONE", _) => &mut party.business_phone,
        ("CITY", false) => &mut party.business_city,
        ("STATE", false) => &mut party.business_state,
        ("ZIP", false) => &mut party.business_zip,
        ("CITY", true) => &mut party.mail_city,
        ("STATE", true) => &mut party.mail_state,
        ("ZIP", true) => &mut party.mail_zip,
        _ => return None,
    };
    set_once(column, value.into())
}

fn set_once<T>(slot: &mut Option<T>, value: T) -> Option<()> {
    slot.is_none().then(|| *slot = Some(value))
}

/// `BLANK CHECKS [6770]` or `6770`. `[]` and `[0000]` mean that none is assigned.
fn sic(value: &str) -> Option<i32> {
    value.rsplit('[').next()?.trim_end_matches(']').trim().parse().ok().filter(|code| *code > 0)
}

/// A date or time of so many digits, whatever parts them: `20240105:100000`, `2024-01-05 10:00:00`.
fn digits(value: &str, count: usize) -> Option<CompactString> {
    Some(value.chars().filter(char::is_ascii_digit).collect::<CompactString>()).filter(|digits| digits.len() == count)
}

fn date(value: &str) -> Option<Date> {
    Date::parse_from_str(&digits(value, 8)?, "%Y%m%d").ok().filter(is_possible)
}

/// EDGAR's clock is New York's.
fn timestamp(value: &str) -> Option<Timestamp> {
    let local = NaiveDateTime::parse_from_str(&digits(value, 14)?, "%Y%m%d%H%M%S").ok().filter(is_possible)?;
    Some(local.and_local_timezone(New_York).earliest()?.to_utc())
}
