//! How text is set.

/// Points per character of typed text.
pub const COLUMN_WIDTH: i16 = 6;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Align {
    #[default]
    Left,
    Center,
    Right,
}

/// A stretch of one line in one style. It starts at a visible character, and lasts until the next run.
#[derive(Clone, Copy, Debug)]
pub struct Run {
    /// Where it starts in [`Content::text`].
    pub text: u32,
    pub offset: u32,
    pub style: Style,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Style {
    pub bold: bool,
    pub italic: bool,
    pub underline: bool,
    /// A superscript, such as a footnote mark.
    pub raised: bool,
    /// Shown in capitals by CSS, whatever the letters are.
    pub capitals: bool,
    /// In tenths of a point; 0 in typed text.
    pub size: u16,
    /// `0xRRGGBB`.
    pub color: u32,
}
