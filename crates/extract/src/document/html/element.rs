//! What each HTML element means to the reader.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Element {
    /// `span`, `font` and any unknown element.
    Inline,
    Anchor,
    Bold,
    Italic,
    Underline,
    Superscript,
    /// `div` and its like.
    Block,
    Center,
    /// Lists and quotations.
    Indented,
    Paragraph,
    Heading(u8),
    ListItem,
    Definition,
    Pre,
    Table,
    RowGroup,
    Row,
    Cell,
    HeaderCell,
    LineBreak,
    Rule,
    /// EDGAR's `<PAGE>`.
    Page,
    /// Its content is not shown: `script`, `style`, `title`.
    Unshown,
    Root,
    /// It holds nothing, or changes nothing.
    Ignored,
}

/// The first eight bytes of a name, in lower case: enough to tell HTML's elements apart.
pub type Name = u64;

#[inline(always)]
pub const fn name_of(bytes: &[u8]) -> Name {
    let (mut name, mut at) = (0, 0);
    while at < bytes.len() && at < 8 {
        name |= ((bytes[at] | 0x20) as u64) << (8 * at);
        at += 1;
    }
    name
}

/// The length of `</name>`, if `bytes`, which start with `</`, start with just that.
#[inline(always)]
pub fn end_tag_length(name: Name, bytes: &[u8]) -> Option<usize> {
    let unused = name.leading_zeros() / 8;
    let written = u64::from_le_bytes(*bytes[2..].first_chunk()?) | u64::from_le_bytes([0x20; 8]);
    let length = 2 + 8 - unused as usize;
    (written & u64::MAX >> (8 * unused) == name && bytes.get(length) == Some(&b'>')).then_some(length + 1)
}

macro_rules! by_name {
    ($name:expr; $($($text:literal)|+ => $element:expr,)+) => {
        $(if $($name == const { name_of($text.as_bytes()) })||+ { $element } else)+ { Element::Inline }
    };
}

impl Element {
    #[inline(always)]
    pub fn of(name: Name) -> Element {
        use Element::*;
        by_name! { name;
            "td" => Cell,
            "span" | "font" => Inline,
            "div" => Block,
            "p" => Paragraph,
            "tr" => Row,
            "b" | "strong" => Bold,
            "br" => LineBreak,
            "a" => Anchor,
            "i" | "em" => Italic,
            "u" | "ins" => Underline,
            "sup" => Superscript,
            "table" => Table,
            "th" => HeaderCell,
            "hr" => Rule,
            "center" => Center,
            "tbody" | "thead" | "tfoot" => RowGroup,
            "li" => ListItem,
            "dt" | "dd" => Definition,
            "ul" | "ol" | "dir" | "menu" | "blockquote" => Indented,
            "dl" | "caption" | "address" | "section" | "article" | "header" | "footer" | "nav" | "main" => Block,
            "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => Heading((name >> 8) as u8 - b'0'),
            "pre" => Pre,
            "page" => Page,
            "script" | "style" | "title" => Unshown,
            "html" => Root,
            "img" | "col" | "colgroup" | "meta" | "link" | "head" | "input" | "area" | "base" | "basefont" | "wbr" => Ignored,
        }
    }

    /// Whether it starts and ends a paragraph unless its style says otherwise.
    #[inline(always)]
    pub fn is_block(self) -> bool {
        use Element::*;
        !matches!(self, Inline | Anchor | Bold | Italic | Underline | Superscript)
    }

    #[inline(always)]
    pub fn is_cell(self) -> bool {
        matches!(self, Element::Cell | Element::HeaderCell)
    }

    /// Whether it is part of a table's frame, which no other element's end tag reaches across.
    #[inline(always)]
    pub fn is_frame(self) -> bool {
        self.is_cell() || matches!(self, Element::Table | Element::Row)
    }
}
