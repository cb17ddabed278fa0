//! Keeps the stack of open elements, implying the end tags that filers leave out.

use super::computed_style::ComputedStyle;
use super::css::{Declared, Display};
use super::element::{Element, Name, name_of};
use super::state::{HtmlReader, OpenElement};
use super::table::{MOST_COLUMNS_SPANNED, MOST_ROWS_SPANNED, OpenTable};

/// Browsers stop nesting here too. Deeper elements stand side by side, so no text is lost.
const MOST_DEPTH: usize = 512;
const MOST_NESTED_TABLES: usize = 32;

impl HtmlReader<'_> {
    #[inline(always)]
    pub fn push(&mut self, element: Element, name: Name, declared: &Declared) {
        if self.stack.len() >= MOST_DEPTH && self.stack.last().is_some_and(|top| !top.element.is_frame()) {
            self.warn("too_deep", "elements nest over 512 deep; the deeper ones were read side by side");
            self.pop(self.tokens.start());
        }
        let parent = self.stack.last();
        let display = match declared.display {
            _ if element.is_frame() => Display::Block,
            Display::None => Display::None,
            _ if parent.is_some_and(|parent| parent.display == Display::Row) => Display::Apart,
            // The first block in a side-by-side box stays on the box's line.
            Display::Usual if element.is_block() && !self.writer.opens_box() => Display::Block,
            Display::Usual => Display::Inline,
            display => display,
        };
        let in_paragraph =
            element == Element::Paragraph || (!element.is_frame() && parent.is_some_and(|p| p.in_paragraph));
        let outer = self.computed;
        let is_block = matches!(display, Display::Block | Display::Row);
        self.computed = outer.inside(element, declared, is_block);
        self.stack.push(OpenElement { element, name, display, break_after: declared.break_after, in_paragraph, outer });
        if declared.break_before {
            self.page_break(self.tokens.start());
        }
        if !is_block {
            let width = if display == Display::Apart { declared.width.max(1) } else { 0 };
            return self.writer.inline_box(declared.margin.saturating_add(declared.padding), width);
        }
        if !self.computed.hidden {
            self.writer.end_block();
        }
        self.open_block(element, declared, &outer);
    }

    #[inline(always)]
    fn open_block(&mut self, element: Element, declared: &Declared, outer: &ComputedStyle) {
        let start = self.tokens.start();
        match (element, self.tables.last_mut()) {
            (Element::Cell | Element::HeaderCell, Some(table)) => {
                table.start_cell(start, declared, self.computed.hidden, &self.writer.content);
                if declared.column_span > MOST_COLUMNS_SPANNED || declared.row_span > MOST_ROWS_SPANNED {
                    self.warn("span_too_large", "a cell spans over 1,000 columns or 65,534 rows; it was cut to that");
                }
            }
            (Element::Table, _) => self.tables.push(OpenTable::new(start, outer.margin)),
            (Element::ListItem, _) => self.writer.list_item = true,
            (_, Some(table)) if declared.rule_above || declared.rule_below => {
                table.rule(declared.rule_above, declared.rule_below)
            }
            _ => {}
        }
    }

    /// Closes the innermost element, which ends at `end`.
    #[inline(always)]
    pub fn pop(&mut self, end: usize) {
        let Some(open) = self.stack.pop() else { return };
        match open.display {
            Display::Block | Display::Row if !self.computed.hidden => self.writer.end_block(),
            Display::Apart => self.writer.end_box(),
            _ => {}
        }
        self.computed = open.outer;
        let content = &mut self.writer.content;
        match (open.element, self.tables.last_mut()) {
            (Element::Cell | Element::HeaderCell, Some(table)) => table.end_cell(end, content),
            (Element::Row, Some(table)) => table.end_row(content),
            (Element::Table, _) => {
                self.tables.pop().into_iter().for_each(|table| table.finish(end, self.fills_grids, content))
            }
            (Element::ListItem, _) => self.writer.list_item = false,
            _ => {}
        }
        if open.break_after {
            self.page_break(end);
        }
    }

    /// Closes all that lies inside the element at `index`.
    #[inline(never)]
    fn close_inside(&mut self, index: usize) {
        while self.stack.len() > index + 1 {
            self.pop(self.tokens.start());
        }
    }

    /// Closes the element at `index`. As in browsers, emphasis left open in a block goes on after it.
    fn close(&mut self, index: usize, end: usize) {
        let emphasis =
            |open: &&OpenElement| matches!(open.element, Element::Bold | Element::Italic | Element::Underline);
        let mut carried: Vec<OpenElement> = Vec::new();
        if !self.stack[index].element.is_frame() {
            for open in self.stack[index + 1..].iter().filter(emphasis) {
                if carried.iter().all(|other| other.name != open.name) {
                    carried.push(*open);
                }
            }
        }
        self.close_inside(index);
        self.pop(end);
        carried.iter().for_each(|open| self.push(open.element, open.name, &Declared::default()));
    }

    /// The innermost open element that is `wanted`, looking no further out than one that is a `limit`.
    fn find(&self, wanted: impl Fn(&OpenElement) -> bool, limit: impl Fn(Element) -> bool) -> Option<usize> {
        self.stack
            .iter()
            .rposition(|open| wanted(open) || limit(open.element))
            .filter(|&index| wanted(&self.stack[index]))
    }

    #[inline(always)]
    pub fn imply_end_tags(&mut self, element: Element) {
        let top = self.stack.last();
        if element.is_block() && top.is_some_and(|top| top.in_paragraph) {
            self.close_innermost(Element::Paragraph, Element::is_frame);
        }
        match element {
            Element::ListItem | Element::Definition => {
                self.close_innermost(element, |outer| outer.is_frame() || outer == Element::Indented);
            }
            Element::Anchor => self.close_innermost(element, Element::is_block),
            Element::Heading(_) if self.stack.last().is_some_and(|top| matches!(top.element, Element::Heading(_))) => {
                self.pop(self.tokens.start());
            }
            _ => {}
        }
    }

    #[inline(never)]
    fn close_innermost(&mut self, element: Element, limit: fn(Element) -> bool) {
        if let Some(index) = self.find(|open| open.element == element, limit) {
            self.close(index, self.tokens.start());
        }
    }

    /// Closes and opens what a table's part implies. Returns whether the part itself is to be opened.
    #[inline(always)]
    pub fn make_room_in_table(&mut self, element: Element) -> bool {
        let top = self.stack.last().map(|top| top.element);
        match (element, top) {
            (Element::Cell, Some(Element::Row)) | (Element::Row, Some(Element::Table)) => true,
            _ => self.repair_table(element),
        }
    }

    #[inline(never)]
    fn repair_table(&mut self, element: Element) -> bool {
        if element == Element::Table {
            let in_cell = self.find(|open| open.element.is_cell(), Element::is_frame).is_some();
            let too_deep = self.tables.len() >= MOST_NESTED_TABLES;
            if too_deep {
                self.warn("too_deep", "tables nest over 32 deep; the deeper ones were read side by side");
            }
            if !self.tables.is_empty() && (!in_cell || too_deep) {
                self.close_innermost(Element::Table, |_| false);
            }
            return true;
        }
        let holds_it =
            |open: &OpenElement| open.element == Element::Table || (element.is_cell() && open.element == Element::Row);
        let Some(index) = self.find(holds_it, |_| self.tables.is_empty()) else { return false };
        self.close_inside(index);
        if element.is_cell() && self.stack[index].element == Element::Table {
            self.push(Element::Row, name_of(b"tr"), &Declared::default());
        }
        element != Element::RowGroup
    }

    #[inline(always)]
    pub fn end(&mut self, name: Name) {
        if self.stack.last().is_some_and(|top| top.name == name) {
            self.pop(self.tokens.end());
        } else {
            self.end_out_of_turn(name);
        }
    }

    #[inline(never)]
    fn end_out_of_turn(&mut self, name: Name) {
        let element = Element::of(name);
        let same = |open: &OpenElement| {
            open.name == name || matches!((open.element, element), (Element::Heading(_), Element::Heading(_)))
        };
        let limit = |outer: Element| if element.is_frame() { outer == Element::Table } else { outer.is_frame() };
        match self.find(same, limit) {
            Some(index) if element.is_block() => self.close(index, self.tokens.end()),
            Some(index) if self.stack[index + 1..].iter().any(|open| open.element.is_block()) => self.lift_out(index),
            Some(index) => self.close(index, self.tokens.end()),
            None if element == Element::Paragraph => self.writer.end_block(),
            None if element == Element::LineBreak => self.writer.line_break(),
            None if element == Element::RowGroup => _ = self.repair_table(element),
            None => {}
        }
    }

    /// Ends an inline element but not the blocks inside it: `<b><p>bold</b> plain</p>`.
    fn lift_out(&mut self, index: usize) {
        let outer = self.stack.remove(index).outer;
        let inner = self.stack[index].outer;
        self.stack[index..].iter_mut().for_each(|open| open.outer.undo(&outer, &inner));
        self.stack[index].outer = outer;
        self.computed.undo(&outer, &inner);
    }
}
