//! Self-contained pages. A filing's own markup and links never reach them: it is shown as text.

use askama::Template;
use pulldown_cmark::{Alignment, Event, Tag, TagEnd};

use super::answer::{About, Answer};
use super::contents::Contents;
use super::markdown;
use super::passage::Passage;
use super::statement::CitedStatement;
use super::view::{depth, write_nodes};

/// Parts, Items and two levels of headings. More would not fit at the side of a page.
const OUTLINE_DEPTH: usize = 4;

#[derive(Template)]
#[template(
    ext = "html",
    source = r##"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{{ filing }}</title>
<style>{{ style|safe }}</style>
</head>
<body>
{% if parts.len() > 1 -%}
<nav aria-label="Outline">
{% for part in parts %}{% if let Some(title) = part.title -%}
<a class="depth-{{ part.depth }}" href="#{{ part.id }}" title="{{ title }}">{{ title }}</a>
{% endif %}{% endfor -%}
</nav>
{% endif -%}
<main>
<header>{{ filing }}</header>
{% for part in parts -%}
<section id="{{ part.id }}"><a class="anchor" href="#{{ part.id }}" aria-label="Link to {{ part.id }}">§</a>
{{ part.html|safe }}</section>
{% endfor -%}
</main>
</body>
</html>
"##
)]
struct Page<'a> {
    filing: &'a About,
    style: &'static str,
    parts: Vec<Part<'a>>,
}

struct Part<'a> {
    id: String,
    depth: usize,
    /// Its entry in the outline.
    title: Option<&'a str>,
    html: String,
}

impl Contents<'_> {
    /// A page with the outline at the side. Each node's id is its anchor.
    pub fn html(&self) -> String {
        let mut parts = Vec::new();
        for document in &self.documents {
            let mut text = String::new();
            markdown::heading(&mut text, 1, &document.title);
            let id = format!("{}:", document.document);
            parts.push(Part { id, depth: 0, title: Some(&document.title), html: to_html(&text) });
            for (node, section) in document.nodes.iter().zip(document.sections) {
                let depth = depth(section) + 1;
                text.clear();
                write_nodes(&mut text, std::slice::from_ref(section), depth + 1);
                let title = section.title.as_deref().filter(|_| depth <= OUTLINE_DEPTH);
                parts.push(Part { id: node.node_id.clone(), depth, title, html: to_html(&text) });
            }
        }
        page(self.filing, parts)
    }
}

impl Passage {
    /// The passage as a page.
    pub fn html(&self) -> String {
        single_page(&self.filing, self.node_id.as_deref(), &self.markdown())
    }
}

impl CitedStatement<'_> {
    /// The table as a page.
    pub fn html(&self) -> String {
        single_page(self.filing, self.table.node_id.as_deref(), &self.markdown())
    }
}

fn single_page(filing: &About, id: Option<&str>, markdown: &str) -> String {
    page(filing, vec![Part { id: id.unwrap_or("top").into(), depth: 0, title: None, html: to_html(markdown) }])
}

fn page(filing: &About, parts: Vec<Part>) -> String {
    Page { filing, style: include_str!("page.css"), parts }.to_string()
}

fn to_html(text: &str) -> String {
    let events = markdown::parse(text).filter_map(|event| match event {
        Event::Html(markup) | Event::InlineHtml(markup) => Some(Event::Text(markup)),
        Event::Start(Tag::Link { .. } | Tag::Image { .. }) | Event::End(TagEnd::Link | TagEnd::Image) => None,
        event => Some(event),
    });
    let mut events: Vec<Event> = events.collect();
    events.split_inclusive_mut(|event| *event == Event::End(TagEnd::Table)).for_each(align_figures);
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events.into_iter());
    html
}

/// In the table that these events end with, sets to the right the columns that mostly hold figures.
fn align_figures(events: &mut [Event]) {
    let Some(start) = events.iter().position(|event| matches!(event, Event::Start(Tag::Table(_)))) else { return };
    let [Event::Start(Tag::Table(alignments)), cells @ ..] = &mut events[start..] else { return };
    let (mut leads, mut column) = (vec![0; alignments.len()], 0);
    for event in cells.iter().skip_while(|event| **event != Event::End(TagEnd::TableHead)) {
        match event {
            Event::Start(Tag::TableRow) => column = 0,
            Event::End(TagEnd::TableCell) => column += 1,
            Event::Text(text) => {
                let [digits, letters] = [char::is_numeric, char::is_alphabetic].map(|is| text.matches(is).count());
                leads[column] += digits.cmp(&letters) as i32;
            }
            _ => {}
        }
    }
    for (alignment, _) in alignments.iter_mut().zip(leads).skip(1).filter(|(_, lead)| *lead > 0) {
        *alignment = Alignment::Right;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_are_set_to_the_right() {
        let html = to_html("| | Where | Sales |\n|---|---|---|\n| A | Maine | $1,200 |");
        assert!(html.contains("<td>Maine</td><td style=\"text-align: right\">$1,200</td>"), "{html}");
    }

    #[test]
    fn markup_links_and_images_become_text() {
        let html = to_html("a <b>b</b> [c](https://example.invalid) ![d](e.png)\n\n<script>f</script>");
        assert_eq!(html, "<p>a &lt;b&gt;b&lt;/b&gt; c d</p>\n&lt;script&gt;f&lt;/script&gt;");
    }
}
