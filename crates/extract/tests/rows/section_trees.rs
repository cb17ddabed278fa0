//! What holds of every tree, on generated documents and on the corpus, and the corpus's named cases.

use std::collections::{BTreeSet, HashMap};
use std::fs;

use edgarmill_extract::document::{self, Block, Content};
use edgarmill_extract::extract::extract;
use edgarmill_extract::rows::{Filing, Format, Section, SectionKind, TableName};
use edgarmill_extract::span::OffsetMap;
use edgarmill_extract::submission::Stored;
use proptest::prelude::*;
use pulldown_cmark::{Event, Options, Parser, Tag};

use crate::common::{corpus, files_in, seeded, stored, submission};

fn letters(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).collect()
}

fn sections_of(stored: &Stored) -> Filing {
    extract(stored, &[TableName::Sections, TableName::Items])
}

/// The letters and digits of the nodes in order, without the titles that the document doesn't print, and the
/// tables' header rows.
fn letters_of_nodes(nodes: &[&Section]) -> String {
    let is_supplied = |at: usize| nodes.get(at + 1).is_some_and(|next| next.span.start == nodes[at].span.start);
    let own = |(at, node): (usize, &&Section)| {
        let text = node.text.as_deref().map(|text| &text[header_row(node).len()..]);
        letters(text.or(node.title.as_deref().filter(|_| !is_supplied(at))).unwrap_or_default())
    };
    nodes.iter().enumerate().map(own).collect()
}

fn header_row(node: &Section) -> &str {
    node.table_id.and(node.text.as_deref()).and_then(|text| text.lines().next()).unwrap_or_default()
}

/// Headers are stacked by column, so their words change order. Fails if a table's leaves lack one.
fn check_headers(content: &Content, first_id: u32, nodes: &[&Section]) -> Result<(), String> {
    let titles: String = nodes.iter().filter_map(|node| node.title.as_deref()).map(letters).collect();
    for (grid, id) in content.grids().zip(first_id..) {
        let leaves: Vec<&str> =
            nodes.iter().filter(|node| node.table_id == Some(id)).map(|it| header_row(it)).collect();
        let (shown, headers) = (letters(&leaves.concat()), grid.rows().take(grid.header_rows as usize).flatten());
        for text in headers.map(|cell| grid.text_of(cell)).filter(|_| !leaves.is_empty()) {
            if !text.split(' ').all(|word| shown.contains(&letters(word))) && !titles.contains(&letters(text)) {
                return Err(format!("header lost: {text}"));
            }
        }
    }
    Ok(())
}

/// The letters and digits of each line and table, and whether it could be page furniture or is a table's header.
fn lines_of(content: &Content) -> Vec<(String, bool)> {
    let (mut lines, mut headers) = (Vec::<String>::new(), BTreeSet::new());
    // A footer can wrap differently from page to page, so each line also stands for its paragraph.
    let mut wholes: HashMap<usize, String> = HashMap::new();
    for block in &content.blocks {
        match block {
            Block::Paragraph(paragraph) => {
                let text = content.text_of(paragraph.text);
                wholes.extend(
                    text.lines()
                        .enumerate()
                        .map(|(at, _)| (lines.len() + at, letters(&text[..text.floor_char_boundary(220)]))),
                );
                lines.extend(text.lines().map(letters));
            }
            Block::Table(grid) => {
                headers.extend(lines.len()..lines.len() + grid.header_rows as usize);
                lines.extend(grid.rows().map(|row| row.iter().map(|cell| letters(grid.text_of(cell))).collect()))
            }
            _ => {}
        }
    }
    let wording = |line: &str| line.replace(|c: char| c.is_ascii_digit(), "").to_lowercase();
    let mut counts: HashMap<String, usize> = HashMap::new();
    lines.iter().for_each(|line| *counts.entry(wording(line)).or_default() += 1);
    let mut openings: HashMap<&str, BTreeSet<&str>> = HashMap::new();
    wholes.iter().for_each(|(at, whole)| _ = openings.entry(whole).or_default().insert(&lines[*at]));
    let rewraps = |at: usize| {
        wholes.get(&at).is_some_and(|whole| {
            openings[whole.as_str()].iter().map(|line| line.len()).sum::<usize>() > whole.len() && whole.len() < 200
        })
    };
    let says_continued = |at: usize| {
        lines[at..].iter().take(3).any(|line| ["cont", "concluded"].iter().any(|word| wording(line).contains(word)))
    };
    // A footer may name its section, as in "Acme 2022 Form 10-K Part I 1", so that only its start is repeated.
    let start = |line: &str| line.ends_with(|c: char| c.is_ascii_digit()).then(|| line.get(..16).map(String::from))?;
    let mut starts: HashMap<String, usize> = HashMap::new();
    lines.iter().filter_map(|line| start(line)).for_each(|start| *starts.entry(start).or_default() += 1);
    let is_footer = |at: usize| start(&lines[at]).is_some_and(|start| starts[&start] >= 10);
    let may_go = |at: usize| {
        let wording = wording(&lines[at]);
        let recurs = counts[&wording] >= 2 || is_footer(at);
        lines[at].len() <= 220 && (wording.len() <= 6 || recurs || says_continued(at) || rewraps(at))
    };
    (0..lines.len()).map(|at| (lines[at].clone(), may_go(at) || headers.contains(&at))).collect()
}

/// Fails unless the nodes hold the document's lines, once each and in order, less some that could be furniture.
fn check_text(content: &Content, nodes: &[&Section]) -> Result<(), String> {
    let placed = letters_of_nodes(nodes);
    let mut cursors = BTreeSet::from([0]);
    for (line, may_go) in lines_of(content) {
        let matched = cursors.iter().filter(|at| placed[**at..].starts_with(&line)).map(|at| at + line.len());
        cursors = matched.chain(cursors.iter().copied().filter(|_| may_go)).collect();
        if cursors.is_empty() {
            return Err(format!("lost or moved: {line}"));
        }
    }
    cursors.contains(&placed.len()).then_some(()).ok_or_else(|| "text was added".into())
}

fn check_nesting(nodes: &[&Section]) -> Result<(), String> {
    let mut by_id: HashMap<&str, &Section> = HashMap::new();
    let mut sibling_ends: HashMap<Option<&str>, u32> = HashMap::new();
    for node in nodes {
        let parent = node.parent_id.as_deref();
        let is_inside = parent.is_none_or(|id| by_id.get(id).is_some_and(|parent| parent.span.contains(node.span)));
        let is_apart = sibling_ends.insert(parent, node.span.end).is_none_or(|end| end <= node.span.start);
        let is_titled = node.title.is_some() || !node.path.is_empty();
        if !(is_inside && is_apart && is_titled && by_id.insert(&node.node_id, node).is_none()) {
            return Err(format!("misplaced: {node:?}"));
        }
    }
    Ok(())
}

fn check_trees(stored: &Stored) -> Result<(), String> {
    let filing = sections_of(stored);
    if let Some(problem) = filing.problems.iter().find(|problem| problem.code == "panic") {
        return Err(problem.message.clone());
    }
    let mut first_id = 0;
    for (document, row) in stored.submission().documents.iter().zip(&filing.documents) {
        let (body, mut content) = (document.body(), Content::default());
        match row.format {
            _ if !row.parsed || row.r#type.as_ref().is_some_and(|name| name.starts_with("EX-27")) => continue,
            Format::Html | Format::InlineXbrl => content = document::html::read(body.text.as_bytes()),
            Format::Text => document::text::read(body.text.as_bytes(), &OffsetMap::default(), &mut content),
            _ => continue,
        }
        let nodes: Vec<&Section> = filing.sections.iter().filter(|node| node.document == row.document).collect();
        check_text(&content, &nodes)
            .and(check_headers(&content, first_id, &nodes))
            .and(check_nesting(&nodes))
            .map_err(|fault| format!("document {}: {fault}", row.document))?;
        first_id += content.grids().count() as u32;
    }
    Ok(())
}

/// Lines that look like headings, contents or furniture, and prose that no rule may drop.
fn line() -> impl Strategy<Value = String> {
    let fixed = prop::sample::select(vec![
        "PART I",
        "PART II",
        "Item 1. Business",
        "Item 1A.",
        "Risk Factors",
        "ITEM 2. PROPERTIES. None.",
        "Items 7 and 8",
        "Item 3. Legal Proceedings ..... 12",
        "Item 7. Management's Discussion",
        "Table of Contents",
        "SIGNATURES",
        "7",
        "Note 1. Débt",
        "ARTICLE II",
        "Section 2.1 Notice. It is due.",
        "•",
        "Notes to Financial Statements",
        "Item 9A(T)",
        "See pages 3 to 7 of the “Annual Report”.",
        "Item 6. Exhibits",
        "Item 8. Financial Statements 3-7",
    ]);
    prop_oneof![fixed.prop_map(String::from), "[A-Za-zé][a-z]{7,9}( [A-Za-zé—]{1,9}){0,40}\\.?"]
}

fn html_block() -> impl Strategy<Value = String> {
    (line(), line(), 0..9).prop_map(|(a, b, shape)| match shape {
        0 => format!("<p><b>{a}</b></p>"),
        1 => format!("<p><b>{a}</b> {b}</p>"),
        2 => format!("<p align=center><i>{a}</i><br>{b}</p>"),
        3 => format!("<table><tr><td>{a}<td>1,200<td>3<tr><td>{b}<td>900<td>4</table>"),
        4 => format!("<p>{a}</p><hr style='page-break-after:always'>"),
        5 => format!("<ul><li>{a}<li>{b}</ul>"),
        6 => format!("<table><tr><td>{a}<td colspan=2>{b}<tr><td><td>2023<td>2022<tr><td>Kites<td>900<td>4</table>"),
        _ => format!("<p>{a}</p>"),
    })
}

fn typed_block() -> impl Strategy<Value = String> {
    (line(), prop::sample::select(vec!["\n", "\n\n", "\n-------\n", "\n\n<PAGE>\n"])).prop_map(|(line, end)| line + end)
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn each_character_of_a_generated_document_is_in_one_node(
        form in prop::sample::select(vec!["10-K", "10-Q", "8-K"]),
        html in prop::collection::vec(html_block(), 0..30),
        typed in prop::collection::vec(typed_block(), 0..30),
    ) {
        let (html, typed) = (format!("<html>{}</html>", html.concat()), typed.concat());
        for (report, exhibit) in [(&html, &typed), (&typed, &html)] {
            let bytes = submission("0009900099-24-000001", form, "20240301", &[(form, report), ("EX-13", exhibit)]);
            prop_assert_eq!(check_trees(&stored(bytes)), Ok(()));
        }
    }

    #[test]
    fn text_never_becomes_markup(lines in prop::collection::vec("([-#>*_`~|:=+!&;<\\\\\\[\\]() .]|a|1|amp){1,12}", 1..4)) {
        let escaped: Vec<String> = lines.iter().map(|line| line.replace('&', "&amp;").replace('<', "&lt;")).collect();
        let body = format!("<html><p>{}</p></html>", escaped.join("<br>"));
        let filing = sections_of(&stored(submission("0009900099-24-000001", "S-1", "20240301", &[("S-1", &body)])));
        let mut shown = String::new();
        for event in filing.sections.iter().filter_map(|node| node.text.as_ref()).flat_map(|text| Parser::new_ext(text, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH)) {
            match event {
                Event::Text(text) => shown += &text,
                Event::Start(Tag::Paragraph | Tag::List(_) | Tag::Item) | Event::End(_) | Event::HardBreak | Event::SoftBreak => {}
                markup => prop_assert!(false, "{markup:?} from {lines:?}"),
            }
        }
        // List markers aside, every sign is still there.
        let signs = |text: &str| text.replace([' ', '-', '1', '.'], "");
        prop_assert_eq!(signs(&shown), signs(&lines.concat()));
    }
}

fn named(accession: &str) -> Filing {
    sections_of(&stored(fs::read(corpus().join(format!("submissions/{accession}.txt"))).unwrap()))
}

#[test]
#[ignore = "needs EDGARMILL_CORPUS"]
fn each_character_of_the_corpus_is_in_one_node() {
    let check = |path| check_trees(&stored(fs::read(&path).unwrap())).err().map(|fault| format!("{path:?} {fault}"));
    let faults: Vec<String> = files_in(&corpus().join("submissions")).into_iter().filter_map(check).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
#[ignore = "needs EDGARMILL_CORPUS"]
fn nvidia_has_the_usual_ids() {
    let filing = named("9999999999-25-385198");
    let node = |id: &str| filing.sections.iter().find(|node| node.node_id == id).unwrap();
    let titles = ["1", "1.1", "1.1.1", "1.1.2"].map(|id| node(id).title.as_deref().unwrap());
    assert_eq!(titles, ["Part I", "Item 1. Business", "Our Company", "Our Businesses"]);
    assert!(node("1.1.2.1").text.as_ref().unwrap().contains("two segments"));
    assert!(
        filing.sections.iter().filter_map(|node| node.text.as_ref()).all(|text| !text.contains("Table of Contents"))
    );
}

#[test]
#[ignore = "needs EDGARMILL_CORPUS"]
fn wal_mart_gives_its_discussion_through_the_exhibit() {
    let own = ["95-000004", "96-000002", "97-000003", "98-000003", "99-000002", "00-000002", "02-000004"];
    let accessions = own.map(|rest| format!("0000104169-{rest}"));
    for accession in accessions.iter().map(String::as_str).chain(["0001193125-04-059900", "0001193125-06-066792"]) {
        let filing = named(accession);
        let item = filing.items.iter().find(|item| item.item == "7").expect(accession);
        let text = item.incorporated_text.as_ref().expect(accession).to_lowercase();
        assert!(
            item.is_pointer && text.contains("liquidity") && !text.contains("# notes to consolidated"),
            "{accession}"
        );
    }
}

#[test]
#[ignore = "needs EDGARMILL_CORPUS"]
fn general_electric_is_mapped_through_its_index() {
    let filing = named("9999999999-24-731031");
    let risks = filing.items.iter().find(|item| item.item == "1A").and_then(|item| item.text.as_ref()).unwrap();
    assert!(risks.trim_start_matches(['#', ' ']).starts_with("RISK FACTORS") && risks.len() > 40_000);
    assert!(filing.items.iter().filter_map(|item| item.text.as_ref()).all(|text| !text.contains("| Item 1A.")));
    assert!(filing.sections.iter().all(|node| node.kind != SectionKind::Item));
}

#[test]
#[ignore = "needs EDGARMILL_CORPUS"]
fn current_reports_give_the_items_that_their_headers_list() {
    let mut found = 0;
    for path in files_in(&corpus().join("submissions")) {
        let stored = stored(fs::read(&path).unwrap());
        if stored.header().key.form.is_some_and(|form| form.starts_with("8-K")) {
            let filing = sections_of(&stored);
            let body: String = filing.items.iter().filter_map(|item| item.text.as_deref()).map(letters).collect();
            for listed in &filing.about.items {
                let is_found = filing.items.iter().any(|item| item.item == listed);
                assert!(
                    is_found || !body.to_lowercase().contains(&format!("item{}", letters(listed))),
                    "{path:?} {listed}"
                );
                found += usize::from(is_found);
            }
        }
    }
    assert!(found > 50, "{found}");
}
