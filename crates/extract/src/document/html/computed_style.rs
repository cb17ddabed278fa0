//! How text looks at a point in the document: all that the open elements have declared.

use super::css::{Declared, Display, Size};
use super::element::Element;
use super::symbol_font::Font;
use crate::document::style::{Align, Style};

/// A browser's defaults: sizes in tenths of a point, and the indent in points.
const USUAL_SIZE: u16 = 120;
const HEADING_SIZES: [u16; 6] = [240, 180, 140, 120, 100, 80];
const LIST_INDENT: i16 = 30;

#[derive(Clone, Copy, Debug)]
pub struct ComputedStyle {
    pub style: Style,
    pub font: Font,
    pub align: Align,
    pub margin: i16,
    pub text_indent: i16,
    /// Under `display: none`.
    pub hidden: bool,
    /// Under `visibility: hidden`, which takes up room.
    pub invisible: bool,
}

impl Default for ComputedStyle {
    fn default() -> Self {
        let style = Style { size: USUAL_SIZE, ..Style::default() };
        Self { style, font: Font::Text, align: Align::Left, margin: 0, text_indent: 0, hidden: false, invisible: false }
    }
}

impl ComputedStyle {
    /// The style inside an element that opens here.
    #[inline(always)]
    pub fn inside(mut self, element: Element, declared: &Declared, is_block: bool) -> ComputedStyle {
        let style = &mut self.style;
        match element {
            Element::Bold => style.bold = true,
            Element::Italic => style.italic = true,
            Element::Underline => style.underline = true,
            Element::Superscript => style.raised = true,
            Element::Heading(level) => (style.bold, style.size) = (true, HEADING_SIZES[usize::from(level) - 1]),
            Element::Center => self.align = Align::Center,
            Element::Indented => self.margin = self.margin.saturating_add(LIST_INDENT),
            Element::Cell => self.margin = 0,
            Element::HeaderCell => (style.bold, self.align, self.margin) = (true, Align::Center, 0),
            _ => {}
        }
        style.bold = declared.bold.unwrap_or(style.bold);
        style.italic = declared.italic.unwrap_or(style.italic);
        style.capitals = declared.capitals.unwrap_or(style.capitals);
        style.color = declared.color.unwrap_or(style.color);
        style.underline |= declared.underline || (declared.rule_below && !is_block);
        style.raised |= declared.raised && !is_block;
        match declared.size {
            Some(Size::Tenths(size)) => style.size = size,
            Some(Size::Percent(share)) => style.size = (u32::from(style.size) * u32::from(share) / 100) as u16,
            None => {}
        }
        self.font = declared.font.unwrap_or(self.font);
        self.hidden |= declared.display == Display::None;
        self.invisible = declared.invisible.unwrap_or(self.invisible);
        if element == Element::Table {
            // These place the table itself, not the text in its cells.
            (self.align, self.text_indent) = (Align::Left, 0);
        } else if is_block {
            self.align = declared.align.unwrap_or(self.align);
            self.margin = self.margin.saturating_add(declared.margin).saturating_add(declared.padding);
            self.text_indent = declared.text_indent.unwrap_or(self.text_indent);
        }
        self
    }

    /// Takes back what an element changed, from `outer` to `inner`: the bold in `<b><p>bold</b> plain</p>`.
    pub fn undo(&mut self, outer: &ComputedStyle, inner: &ComputedStyle) {
        fn restore<T: Copy + PartialEq>(value: &mut T, outer: T, inner: T) {
            if *value == inner {
                *value = outer;
            }
        }
        restore(&mut self.font, outer.font, inner.font);
        restore(&mut self.style.bold, outer.style.bold, inner.style.bold);
        restore(&mut self.style.italic, outer.style.italic, inner.style.italic);
        restore(&mut self.style.underline, outer.style.underline, inner.style.underline);
        restore(&mut self.style.raised, outer.style.raised, inner.style.raised);
        restore(&mut self.style.size, outer.style.size, inner.style.size);
        restore(&mut self.style.color, outer.style.color, inner.style.color);
    }
}
