//! Writes small XBRL filings from a terse description.

use edgarmill_extract::rows::{Filing, Method, Table};

use crate::common::{rows_of, submission};

pub const FY24: &str = "2024-01-01/2024-12-31";
pub const FY23: &str = "2023-01-01/2023-12-31";
pub const END24: &str = "2024-12-31";
pub const END23: &str = "2023-12-31";
pub const END22: &str = "2022-12-31";

const NAMESPACES: &str = r#"xmlns:link="http://www.xbrl.org/2003/linkbase" xmlns:xlink="http://www.w3.org/1999/xlink"
    xmlns:xbrli="http://www.xbrl.org/2003/instance" xmlns:xbrldi="http://xbrl.org/2006/xbrldi"
    xmlns:ix="http://www.xbrl.org/2013/inlineXBRL" xmlns:us-gaap="http://fasb.org/us-gaap/2024"
    xmlns:ifrs-full="https://xbrl.ifrs.org/taxonomy/2024-03-27/ifrs-full" xmlns:dei="http://xbrl.sec.gov/dei/2024"
    xmlns:works="http://works.example/2024" xmlns:iso4217="http://www.xbrl.org/2003/iso4217""#;
const UNITS: &str = r#"<xbrli:unit id="USD"><xbrli:measure>iso4217:USD</xbrli:measure></xbrli:unit>
    <xbrli:unit id="EUR"><xbrli:measure>iso4217:EUR</xbrli:measure></xbrli:unit>
    <xbrli:unit id="shares"><xbrli:measure>xbrli:shares</xbrli:measure></xbrli:unit>"#;

#[derive(Clone, Default)]
pub struct Report {
    form: Option<&'static str>,
    contexts: Vec<String>,
    facts: String,
    /// The name and attributes of each fact, for tagging it on the page.
    tags: Vec<(String, String)>,
    role_types: String,
    presentation: String,
    labels: String,
    calculation: String,
    definition: String,
    page: String,
    is_inline: bool,
}

/// `Assets` is short for `us-gaap:Assets`.
fn qualified(name: &str) -> String {
    if name.contains(':') { name.into() } else { format!("us-gaap:{name}") }
}

fn locator(name: &str, label: &str) -> String {
    format!(r#"<link:loc xlink:href="t.xsd#{}" xlink:label="{label}"/>"#, qualified(name).replace(':', "_"))
}

fn arc(kind: &str, from: &str, to: &str, attributes: &str) -> String {
    let (a, b) = (from.replace(':', "_"), to.replace(':', "_"));
    let locators = locator(from, &a) + &locator(to, &b);
    format!("{locators}<link:{kind}Arc xlink:from=\"{a}\" xlink:to=\"{b}\" {attributes}/>\n")
}

fn link(kind: &str, title: &str, body: &str) -> String {
    format!("<link:{kind}Link xlink:role=\"{}\">{body}</link:{kind}Link>\n", uri(title))
}

fn uri(title: &str) -> String {
    format!("http://works.example/role/{}", title.replace(|c: char| !c.is_alphanumeric(), ""))
}

fn linkbase(links: &str) -> String {
    format!("<link:linkbase {NAMESPACES}>{links}</link:linkbase>")
}

impl Report {
    pub fn form(self, form: &'static str) -> Self {
        Self { form: Some(form), ..self }
    }

    /// `concept` may be followed by `Axis=Member` pairs and a unit. Values are rounded to thousands.
    pub fn facts(mut self, concept: &str, values: &[(&str, i64)]) -> Self {
        let mut words = concept.split(' ');
        let name = qualified(words.next().unwrap());
        let unit = words.clone().find(|word| !word.contains('=')).unwrap_or("USD");
        let members: String = (words.filter_map(|word| word.split_once('=')))
            .map(|(axis, member)| (qualified(axis), qualified(member)))
            .map(|(axis, member)| {
                format!(r#"<xbrldi:explicitMember dimension="{axis}">{member}</xbrldi:explicitMember>"#)
            })
            .collect();
        for (period, thousands) in values {
            let period = match period.split_once('/') {
                Some((start, end)) => {
                    format!("<xbrli:startDate>{start}</xbrli:startDate><xbrli:endDate>{end}</xbrli:endDate>")
                }
                None => format!("<xbrli:instant>{period}</xbrli:instant>"),
            };
            let id = self.contexts.len();
            self.contexts.push(format!(
                "<xbrli:context id=\"c{id}\"><xbrli:entity><xbrli:segment>{members}</xbrli:segment></xbrli:entity>\
                 <xbrli:period>{period}</xbrli:period></xbrli:context>\n"
            ));
            let attributes = format!(r#"contextRef="c{id}" unitRef="{unit}" decimals="-3""#);
            self.facts += &format!("<{name} {attributes}>{}</{name}>\n", thousands * 1000);
            self.tags.push((name.clone(), attributes));
        }
        self
    }

    pub fn statement(self, title: &str, tree: &str) -> Self {
        self.role("Statement", title, tree)
    }

    /// Each line of `tree` is `Concept[@labelRole][ Label]`, after a dot for each level.
    pub fn role(mut self, r#type: &str, title: &str, tree: &str) -> Self {
        let (number, uri) = (1_000_000 + self.role_types.len(), uri(title));
        self.role_types += &format!(
            "<link:roleType roleURI=\"{uri}\"><link:definition>{number} - {type} - {title}</link:definition></link:roleType>"
        );
        let (mut arcs, mut parents) = (String::new(), vec!["works:RootAbstract"]);
        for (order, line) in tree.lines().map(str::trim).filter(|line| !line.is_empty()).enumerate() {
            let text = line.trim_start_matches('.');
            let (name, label) = text.split_once(' ').unwrap_or((text, ""));
            let (name, role) = name.split_once('@').unwrap_or((name, "label"));
            let role = format!("http://www.xbrl.org/2003/role/{role}");
            parents.truncate(line.len() - text.len() + 1);
            let attributes = format!(r#"order="{order}" preferredLabel="{role}""#);
            // Written backwards, since only `order` counts.
            arcs.insert_str(0, &arc("presentation", parents.last().unwrap(), name, &attributes));
            parents.push(name);
            let id = self.labels.len();
            self.labels += &format!(
                "{}<link:labelArc xlink:from=\"c{id}\" xlink:to=\"l{id}\"/>\
                 <link:label xlink:label=\"l{id}\" xlink:role=\"{role}\" xml:lang=\"en-US\">{label}</link:label>\n",
                locator(name, &format!("c{id}"))
            );
        }
        self.presentation += &link("presentation", title, &arcs);
        self
    }

    pub fn arc(mut self, title: &str, from: &str, to: &str, attributes: &str) -> Self {
        self.presentation += &link("presentation", title, &arc("presentation", from, to, attributes));
        self
    }

    /// Items that start with `-` are subtracted.
    pub fn sum(mut self, title: &str, total: &str, items: &[&str]) -> Self {
        let weight = |item: &str| if item.starts_with('-') { r#"weight="-1""# } else { r#"weight="1.0""# };
        let arcs: String =
            items.iter().map(|i| arc("calculation", total, i.trim_start_matches('-'), weight(i))).collect();
        self.calculation += &link("calculation", title, &arcs);
        self
    }

    pub fn default_member(mut self, axis: &str, member: &str) -> Self {
        let arcrole = r#"xlink:arcrole="http://xbrl.org/int/dim/arcrole/dimension-default""#;
        self.definition += &link("definition", "Defaults", &arc("definition", axis, member, arcrole));
        self
    }

    /// Prints a table from lines of `Label|figure|figure`. A figure `12#3` is tagged as the fact numbered 3.
    pub fn print(mut self, caption: &str, rows: &str) -> Self {
        self.page += &format!("<p><b>{caption}</b></p><p>(In thousands)</p><table>");
        for row in rows.lines() {
            self.page += "<tr>";
            for cell in row.trim().split('|') {
                let cell = cell.split_once('#').map_or(cell.into(), |(digits, fact)| {
                    let (name, attributes) = &self.tags[fact.parse::<usize>().unwrap()];
                    self.is_inline = true;
                    format!(r#"<ix:nonFraction name="{name}" {attributes} scale="3">{digits}</ix:nonFraction>"#)
                });
                self.page += &format!("<td>{cell}</td>");
            }
            self.page += "</tr>\n";
        }
        self.page += "</table>";
        self
    }

    fn schema(&self, embedded: &str) -> String {
        format!(
            "<xs:schema xmlns:xs=\"http://www.w3.org/2001/XMLSchema\" {NAMESPACES}><xs:annotation><xs:appinfo>{}{embedded}\
             </xs:appinfo></xs:annotation></xs:schema>",
            self.role_types
        )
    }

    /// Each document's type and text.
    pub fn documents(&self) -> Vec<(&'static str, String)> {
        let resources = self.contexts.concat() + UNITS;
        let mut documents = vec![
            ("10-K", format!("<html><body><p>Annual report</p>{}</body></html>", self.page)),
            ("EX-101.SCH", self.schema("")),
            ("EX-101.PRE", linkbase(&self.presentation)),
            ("EX-101.LAB", linkbase(&link("label", "Labels", &self.labels))),
            ("EX-101.CAL", linkbase(&(link("calculation", "Other", "") + &self.calculation))),
            ("EX-101.DEF", linkbase(&(link("definition", "Other", "") + &self.definition))),
        ];
        if self.is_inline {
            let header = format!("<ix:header><ix:resources>{resources}</ix:resources></ix:header>");
            documents[0].1 = format!("<html {NAMESPACES}><body>{header}{}</body></html>", self.page);
        } else {
            documents.push(("EX-101.INS", format!("<xbrli:xbrl {NAMESPACES}>{resources}{}</xbrli:xbrl>", self.facts)));
        }
        documents
    }

    pub fn read(&self) -> Filing {
        self.read_edited(|_| {})
    }

    pub fn read_without(&self, types: &[&str]) -> Filing {
        self.read_edited(|documents| documents.retain(|(r#type, _)| !types.contains(r#type)))
    }

    pub fn read_embedded(&self) -> Filing {
        self.read_edited(|documents| {
            let linkbases: String = documents.drain(2..6).map(|(_, text)| text).collect();
            documents[1].1 = self.schema(&linkbases);
        })
    }

    pub fn read_edited(&self, edit: impl FnOnce(&mut Vec<(&'static str, String)>)) -> Filing {
        let mut documents = self.documents();
        edit(&mut documents);
        let documents: Vec<(&str, &str)> = documents.iter().map(|(r#type, text)| (*r#type, text.as_str())).collect();
        rows_of(submission("0009900099-25-000001", self.form.unwrap_or("10-K"), "20250301", &documents))
    }
}

pub fn projections(filing: &Filing) -> Vec<&Table> {
    filing.tables.iter().filter(|table| table.method == Method::Linkbase).collect()
}

/// A projection as lines of `Label|figure|figure`, indented by depth, with `_` for a blank.
pub fn shown(filing: &Filing, at: usize) -> Vec<String> {
    let id = projections(filing)[at].table_id;
    let cells: Vec<_> = filing.cells.iter().filter(|cell| cell.table_id == id).collect();
    let rows = cells.chunk_by(|a, b| a.row_index == b.row_index).map(|row| {
        let text = |column| row.iter().find(|cell| cell.col_index == column).map_or("_", |cell| &cell.text);
        let texts: Vec<&str> = (0..=row[row.len() - 1].col_index).map(text).collect();
        " ".repeat(row[0].depth as usize) + &texts.join("|")
    });
    rows.collect()
}
