//! The sentences that only one of two filings has: a diff short enough to read whole.

use std::cmp::Reverse;
use std::fmt::Write;

use anyhow::Result;
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::markdown::{self, escape, plain_text, write_count};
use super::sources::Sources;
use super::view::{FilingView, write_nodes};
use crate::english::sentences::sentences;
use crate::rows::Section;

/// Fewer words than these are a title, a date or a name.
const FEWEST_WORDS: usize = 5;

struct Sentence<'a> {
    text: String,
    /// Its words in lower case, so that one that is only brought up to date, with a new year or amount, is not new.
    key: String,
    leaf: Option<&'a Section>,
}

impl Sentence<'_> {
    fn word_pairs(&self) -> impl Iterator<Item = (&str, &str)> {
        self.key.split(' ').tuple_windows()
    }
}

/// As Markdown, with up to `limit` new sentences and as many removed ones. Those with the most wording that the other
/// filing lacks come first, so that slight rewordings don't fill the list.
pub fn short_diff(old: &FilingView, new: &FilingView, item: Option<&str>, limit: usize) -> Result<String> {
    let (before, after) = (sentences_of(old, item)?, sentences_of(new, item)?);
    let mut out = format!("- Old: {}\n- New: {}\n\n", escape(&old.about.to_string()), escape(&new.about.to_string()));
    let mut sources = Sources::default();
    for (title, view, these, others) in [("New", new, &after, &before), ("Removed", old, &before, &after)] {
        let mut seen: FxHashSet<&str> = others.iter().map(|sentence| &*sentence.key).collect();
        let mut only_here = these.iter().filter(|sentence| seen.insert(&sentence.key)).collect_vec();
        let known: FxHashSet<_> = others.iter().flat_map(Sentence::word_pairs).collect();
        only_here
            .sort_by_cached_key(|sentence| Reverse(sentence.word_pairs().filter(|pair| !known.contains(pair)).count()));
        markdown::heading(&mut out, 2, &format!("{title} sentences: {}", only_here.len()));
        write_count(&mut out, "sentences", limit, only_here.len());
        for Sentence { text, leaf, .. } in only_here.into_iter().take(limit) {
            let node = leaf.map(|leaf| format!("Node {}", view.address(leaf.document, &leaf.node_id)));
            let mark = sources.mark(view, leaf.map(|leaf| (leaf.document, leaf.span)));
            _ = writeln!(out, "- “{}” {}", escape(text), node.into_iter().chain([mark]).join(" "));
        }
        out.push('\n');
    }
    Ok(out + sources.list())
}

/// Those of an Item with what it points to, or else of the report and the exhibits that hold its substance.
fn sentences_of<'a>(view: &'a FilingView, item: Option<&str>) -> Result<Vec<Sentence<'a>>> {
    let (text, document, byte) = match item.map(|name| view.item(name)).transpose()? {
        Some(item) => {
            let text = [item.text].into_iter().chain(item.incorporated_text).join("\n\n");
            (text, item.citation.document, item.citation.byte_start)
        }
        None => {
            let (shown, mut text) = (view.shown_documents(false)?, String::new());
            shown.iter().for_each(|(_, nodes)| write_nodes(&mut text, nodes, 1));
            (text, shown[0].0.document, 0)
        }
    };
    let mut found = Vec::new();
    for block in view.blocks(&text, document, byte) {
        let prose = plain_text(&block.text.lines().filter(|line| !line.starts_with('|')).join("\n"));
        let long = prose.lines().flat_map(sentences).filter(|text| text.split_whitespace().count() >= FEWEST_WORDS);
        found.extend(long.map(|text| {
            let key = text.to_lowercase().split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).join(" ");
            Sentence { text: text.trim().into(), key, leaf: block.leaf }
        }));
    }
    Ok(found)
}
