//! The HTML reader, on examples and against html5ever.

use std::sync::LazyLock;

use edgarmill_extract::document::{Align, Block, Content, InlineKind, Paragraph, html};
use edgarmill_extract::rows::Format;
use proptest::prelude::*;
use regex::Regex;
use scraper::{Html, Node};

use crate::common::{corpus, files_in, seeded, stored};

fn paragraphs(content: &Content) -> Vec<&Paragraph> {
    content
        .blocks
        .iter()
        .filter_map(|block| if let Block::Paragraph(found) = block { Some(found) } else { None })
        .collect()
}

fn texts(page: &str) -> Vec<String> {
    let content = html::read(page.as_bytes());
    paragraphs(&content).iter().map(|paragraph| content.text_of(paragraph.text).to_owned()).collect()
}

#[test]
fn density_counts_only_financial_figures() {
    let page = "<html><table><tr><td>Year</td><td>2024</td><td>2023</td></tr>\
        <tr><td>Sales</td><td><ix:nonFraction>1,200</ix:nonFraction></td><td>1,100</td></tr>\
        <tr><td>Per share</td><td>0.50</td><td>0.40</td></tr><tr><td>Stores</td><td>12</td><td>11</td></tr></table>";
    assert_eq!(edgarmill_extract::document::tag_density(&html::read(page.as_bytes())), Some(0.25));
    assert_eq!(edgarmill_extract::document::tag_density(&html::read(b"<p>1,200</p>")), None);
}

#[test]
fn white_space_collapses_and_references_decode() {
    let page = "<p>  R&amp;D\r\n costs&nbsp;&#160;rose &#147;a lot&#148; &lt; 5 &bogus; AT&T</p>";
    assert_eq!(texts(page), ["R&D costs rose “a lot” < 5 &bogus; AT&T"]);
}

#[test]
fn words_survive_inline_tags_and_odd_comments() {
    assert_eq!(texts("<p>It<b>em</b> <!-- a > b --->one<a title='x>y'>!</a></p>"), ["Item one!"]);
}

#[test]
fn two_line_breaks_end_a_paragraph() {
    assert_eq!(texts("one<br>two<br> <br/>three"), ["one\ntwo", "three"]);
}

#[test]
fn hidden_text_is_left_out() {
    let page = "<title>t</title><div style='DISPLAY: none'><p>no</div>yes<span style=\"visibility:hidden\">)</span>";
    assert_eq!(texts(page), ["yes"]);
}

#[test]
fn a_title_that_never_ends_hides_nothing() {
    assert_eq!(texts("<title>Report<p>Body"), ["Report", "Body"]);
}

#[test]
fn style_comes_from_tags_attributes_and_css() {
    let page = "<b><p align=center><font size=2>Head</b> tail</font></p>\
                <div style='margin-left:18pt;text-indent:.25in;font:italic 700 9pt Times;color:#00f'>x</div>";
    let content = html::read(page.as_bytes());
    let looks: Vec<_> = content.runs.iter().map(|run| (run.style.bold, run.style.italic, run.style.color)).collect();
    assert_eq!(looks, [(true, false, 0), (false, false, 0), (true, true, 0xff)]);
    assert_eq!((content.runs[0].style.size, content.runs[2].style.size), (100, 90));
    let places: Vec<_> = paragraphs(&content).iter().map(|paragraph| (paragraph.align, paragraph.indent)).collect();
    assert_eq!(places, [(Align::Center, 0), (Align::Left, 36)]);
}

#[test]
fn a_bullet_in_a_table_stays_with_its_text() {
    assert_eq!(texts("<table><tr><td>&#8226;<td><p>We may lose customers.</table>"), ["• We may lose customers."]);
}

#[test]
fn a_table_inside_a_wrapper_is_found_without_end_tags() {
    let page = "<table><tr><td><p>Intro<table><tr><td><td>2001<td>2000<tr><td><font>Sales<td>1,200<td>1,100\
                <tr><td>Costs<td>700<td>650</table>Outro</table>";
    let content = html::read(page.as_bytes());
    let [Block::Paragraph(_), Block::Table(grid), Block::Paragraph(_)] = &content.blocks[..] else {
        panic!("{:?}", content.blocks)
    };
    assert_eq!(content.text_of(grid.text), "2001\t2000\nSales\t1,200\t1,100\nCosts\t700\t650");
}

#[test]
fn inline_tags_are_found_by_namespace() {
    let page = "<html xmlns:i='http://www.xbrl.org/2013/inlineXBRL'><i:nonNumeric name='a'><p>Up \
                <i:nonFraction>5</i:nonFraction>%</p></i:nonNumeric>";
    let content = html::read(page.as_bytes());
    let tags: Vec<_> = content.tags.iter().map(|tag| (tag.kind, content.text_of(tag.text).trim())).collect();
    assert_eq!(tags, [(InlineKind::NonNumeric, "Up 5%"), (InlineKind::NonFraction, "5")]);
}

#[test]
fn typed_text_in_pre_points_into_the_page() {
    let page = "<p>Before</p><pre>\nR&amp;D first\n\nSecond one\n</pre>After";
    let content = html::read(page.as_bytes());
    let sources: Vec<_> = paragraphs(&content).iter().map(|paragraph| page[paragraph.span.range()].trim()).collect();
    assert_eq!(sources, ["Before", "R&amp;D first", "Second one", "After"]);
}

#[test]
fn monospace_paragraphs_aligned_with_spaces_are_a_table() {
    let lines = ["                2001     2000", "Sales          1,200    1,100", "Costs            700      650"];
    let lines = lines.into_iter().chain(["Tax              100       90", "Income           400      360"]);
    let paragraph = |line: &str| format!("<p style='font-family:Courier New'>{}</p>\n", line.replace(' ', "&nbsp;"));
    let content = html::read((lines.map(paragraph).collect::<String>() + "<p>After").as_bytes());
    let [Block::Table(grid), Block::Paragraph(after)] = &content.blocks[..] else { panic!("{:?}", content.blocks) };
    assert_eq!((grid.row_count, grid.column_count, content.text_of(after.text)), (5, 3, "After"));
}

#[test]
fn endless_nesting_is_reported_and_loses_no_text() {
    for tag in ["<div>", "<font>", "<table><tr><td>"] {
        let content = html::read(format!("{tag}x").repeat(100_000).as_bytes());
        assert_eq!(content.text.matches('x').count(), 100_000, "{tag}");
        assert_eq!(content.problems[0].code, "too_deep");
    }
}

/// A page as html5ever reads it: its letters and digits, and where among them each table's cells end.
#[derive(Default)]
struct Oracle {
    letters: String,
    tables: Vec<OracleTable>,
}

#[derive(Default)]
struct OracleTable {
    start: usize,
    /// Where each filled cell ends, and whether it is its row's last.
    cells: Vec<(usize, bool)>,
}

fn letters(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|c| c.is_alphanumeric())
}

fn oracle(page: &str) -> Oracle {
    static SELF_CLOSED: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?i)<(a|div|p|span|font|title|td|tr|[a-z]+:[a-z]+)(\s[^<>]*)?/>").unwrap());
    static HIDING: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?i)display:\s*none|visibility:\s*hidden").unwrap());
    let tree = Html::parse_document(&SELF_CLOSED.replace_all(page, "<$1$2></$1>")).tree;
    let (mut found, mut open) = (Oracle::default(), Vec::<OracleTable>::new());
    // Each node is met on the way in, and again, with where its text began, on the way out.
    let mut pending = vec![(tree.root(), None)];
    while let Some((node, began)) = pending.pop() {
        let at = found.letters.len();
        let name = node.value().as_element().map_or("", |element| element.name());
        let hidden =
            node.value().as_element().and_then(|element| element.attr("style")).is_some_and(|s| HIDING.is_match(s));
        match (began, name, node.value()) {
            (None, _, Node::Text(text)) => found.letters.extend(letters(text)),
            // html5ever takes the tags within `noscript` for text.
            (None, "title" | "style" | "script" | "noscript" | "ix:header", _) => {}
            (None, ..) if hidden => {}
            (None, ..) => {
                open.extend((name == "table").then(|| OracleTable { start: at, cells: Vec::new() }));
                pending.push((node, Some(at)));
                pending.extend(node.children().rev().map(|child| (child, None)));
            }
            (Some(began), "td" | "th", _) if began < at => open.last_mut().unwrap().cells.push((at, false)),
            (Some(_), "tr", _) => open.last_mut().unwrap().cells.last_mut().into_iter().for_each(|cell| cell.1 = true),
            (Some(_), "table", _) => found.tables.extend(open.pop()),
            _ => {}
        }
    }
    found
}

/// How many of the page's grids have html5ever's cells and rows, and how many don't; `None` if the text differs.
fn compare(page: &str) -> Option<(usize, usize)> {
    // html5ever knows no fonts, so neither side is told of those that draw symbols for letters.
    static SYMBOL_FONTS: LazyLock<Regex> = LazyLock::new(|| Regex::new("(?i-u)wingdings|webdings|symbol").unwrap());
    let page = &*SYMBOL_FONTS.replace_all(page, "serif");
    let (content, expected) = (html::read(page.as_bytes()), oracle(page));
    if !letters(&content.text).eq(expected.letters.chars()) {
        return None;
    }
    let (mut same, mut different, mut read_to, mut at) = (0, 0, 0, 0);
    let length = |text: &str| letters(text).map(char::len_utf8).sum::<usize>();
    for grid in content.grids().filter(|grid| !grid.typed) {
        at += length(&content.text[read_to..grid.text.start as usize]);
        read_to = grid.text.end as usize;
        let start = at;
        // The separators that follow each stretch of letters.
        let mut ends = Vec::new();
        for piece in content.text_of(grid.text).split_inclusive(['\t', '\n']) {
            at += length(piece);
            ends.push((at, !piece.ends_with('\t')));
        }
        let agrees = |table: &OracleTable| {
            let cell_ends_here = |end: &(usize, bool)| end.0 == start || table.cells.iter().any(|cell| cell.0 == end.0);
            let nested = expected.tables.iter().any(|other| start < other.start && other.start < at);
            table.cells.iter().all(|cell| ends.contains(cell) || (!cell.1 && ends.contains(&(cell.0, true))))
                && (nested || ends.iter().filter(|end| !end.1).all(cell_ends_here))
        };
        let found = at == start || expected.tables.iter().any(|table| table.start == start && agrees(table));
        *(if found { &mut same } else { &mut different }) += 1;
    }
    Some((same, different))
}

fn soup() -> impl Strategy<Value = String> {
    let inner = prop::sample::select(vec![
        "word ",
        "1,234",
        "&amp;",
        "&#65;",
        "<b>",
        "</b>",
        "<font size=2>",
        "</font>",
        "<p>",
        "</p>",
        "<div>",
        "</div>",
        "<br>",
        "<!-- c -->",
        "<li>",
        "<span title='a>b'>",
        "</span>",
        "< 3",
    ]);
    let text = prop::collection::vec(inner, 0..5).prop_map(|pieces| pieces.concat());
    let cell = (text.clone(), 100..999, any::<bool>())
        .prop_map(|(text, figure, closed)| format!("<td>{text}{figure}{}", if closed { "</td>" } else { "" }));
    let row = (prop::collection::vec(cell, 2..5), any::<bool>())
        .prop_map(|(cells, closed)| format!("<tr><td>Label{}{}", cells.concat(), if closed { "</tr>" } else { "" }));
    let table = prop::collection::vec(row, 2..5).prop_map(|rows| format!("<table>{}</table>", rows.concat()));
    prop::collection::vec(prop_oneof![text, table], 1..6).prop_map(|parts| parts.concat())
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn tag_soup_reads_as_in_html5ever(page in soup()) {
        prop_assert_eq!(compare(&page).map(|(_, different)| different), Some(0));
    }

    #[test]
    fn the_text_is_the_same_without_grids(page in soup()) {
        prop_assert_eq!(html::read_without_grids(page.as_bytes()).text, html::read(page.as_bytes()).text);
    }

    #[test]
    fn tags_remembered_from_another_page_change_nothing(before in soup(), page in soup()) {
        let read = || format!("{:?}", html::read(page.as_bytes()));
        let in_new_thread = std::thread::scope(|scope| scope.spawn(read).join().unwrap());
        html::read(before.as_bytes());
        prop_assert_eq!(read(), in_new_thread);
    }

    #[test]
    fn blocks_are_in_order_and_in_bounds(page in soup(), cut in 0..400usize) {
        let bytes = &page.as_bytes()[cut.min(page.len())..];
        let spans: Vec<_> = html::read(bytes).blocks.iter().map(Block::span).collect();
        prop_assert!(spans.windows(2).all(|pair| pair[0].end <= pair[1].start));
        prop_assert!(spans.iter().all(|span| span.start <= span.end && span.end as usize <= bytes.len()));
    }
}

#[test]
#[ignore = "needs the corpus"]
fn corpus_reads_as_in_html5ever() {
    let (mut documents, mut grids, mut disagreements) = (0, 0, Vec::new());
    for path in files_in(&corpus().join("submissions")) {
        let stored = stored(std::fs::read(&path).unwrap());
        for document in stored.submission().documents {
            if matches!(document.format(), Format::Html | Format::InlineXbrl) {
                documents += 1;
                match compare(&document.body().text) {
                    Some((same, 0)) => grids += same,
                    other => disagreements.push(format!("{} #{}: {other:?}", path.display(), document.sequence)),
                }
            }
        }
    }
    println!("{documents} documents, {grids} grids; {} disagree:\n{}", disagreements.len(), disagreements.join("\n"));
    assert!(documents > 500 && disagreements.is_empty());
}

#[test]
fn symbol_fonts_read_as_what_they_draw() {
    let cases = [
        ("Yes <font face=Wingdings>&#254;</font> No <font face='WINGDINGS'>o</font> o", "Yes ☑ No ☐ o"),
        ("<span style='font-family:&quot;Wingdings 2&quot;, serif'>R <b>£</b></span>", "☑ ☐"),
        ("<span style='font: bold 10pt Symbol'>&#61623; &#179;</span> x", "• ≥ x"),
        ("<font face=Webdings>a<font face=Arial>a</font>a</font>", "✓a✓"),
        ("<span style=\"font-family:'Segoe UI Symbol', Wingdings\">x</span>", "x"),
        ("<font face=Wingdings>x<b> A tag was left open, o dear", "☒ A tag was left open, o dear"),
    ];
    for (page, shown) in cases {
        assert_eq!(html::read(page.as_bytes()).text.trim_end(), shown);
    }
    let content = html::read("<p>Yes <font face=Wingdings>þ o</font> No".as_bytes());
    assert_eq!(content.as_written(0..content.text.len()), "Yes þ o No\n");
}
