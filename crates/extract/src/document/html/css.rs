//! What a tag's attributes declare. A report repeats a few hundred styles, so each is parsed once.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::symbol_font::Font;
use crate::document::style::Align;
use crate::markup::{attributes, decode};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Display {
    #[default]
    Usual,
    None,
    Inline,
    /// An inline block or a float: on the same line, but apart from its neighbours.
    Apart,
    Block,
    /// A block whose children stand side by side.
    Row,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Size {
    Tenths(u16),
    Percent(u16),
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Declared {
    pub bold: Option<bool>,
    pub italic: Option<bool>,
    pub capitals: Option<bool>,
    pub invisible: Option<bool>,
    pub underline: bool,
    pub raised: bool,
    pub monospace: bool,
    pub font: Option<Font>,
    pub size: Option<Size>,
    pub color: Option<u32>,
    pub align: Option<Align>,
    pub display: Display,
    /// Lengths are in points.
    pub margin: i16,
    pub padding: i16,
    pub width: i16,
    pub text_indent: Option<i16>,
    pub break_before: bool,
    pub break_after: bool,
    pub rule_above: bool,
    pub rule_below: bool,
    /// 0 when absent.
    pub column_span: u32,
    pub row_span: u32,
    /// Whether it has an `id`, `name` or `href`.
    pub links: bool,
}

/// Styles by how they are written, for tags that an id or a span makes new.
#[derive(Default)]
pub struct Declarations(FxHashMap<Box<[u8]>, Declared>);

/// All is forgotten at this many styles, as when each tag has its own position.
const MOST_STYLES: usize = 1 << 12;
const LONGEST_STYLE: usize = 1 << 10;

impl Declarations {
    pub fn of(&mut self, written: &[u8]) -> Declared {
        let (mut style, mut others) = (None, SmallVec::<[_; 8]>::new());
        for (name, value) in attributes(written) {
            match name.eq_ignore_ascii_case(b"style") {
                true => style = style.or(Some(value)),
                false => others.push((name, value)),
            }
        }
        let mut declared = style.map_or_else(Declared::default, |style| self.of_style(style));
        others.into_iter().for_each(|(name, value)| declared.attribute(name, value));
        declared
    }

    fn of_style(&mut self, style: &[u8]) -> Declared {
        self.0.get(style).copied().unwrap_or_else(|| {
            let declared = parse_style(style);
            if self.0.len() == MOST_STYLES {
                self.0.clear();
            }
            self.0.extend((style.len() <= LONGEST_STYLE).then(|| (style.into(), declared)));
            declared
        })
    }
}

fn parse_style(style: &[u8]) -> Declared {
    let mut declared = Declared::default();
    let mut shifted_up = false;
    // The semicolon of `&quot;` ends no property.
    for property in decode(style).as_bytes().to_ascii_lowercase().split(|&byte| byte == b';') {
        let Some(colon) = property.iter().position(|&byte| byte == b':') else { continue };
        let (name, value) = (property[..colon].trim_ascii(), property[colon + 1..].trim_ascii());
        match name {
            b"top" => shifted_up = value.starts_with(b"-"),
            _ => declared.property(name, value),
        }
    }
    declared.raised |= shifted_up;
    declared
}

impl Declared {
    /// Presentational attributes yield to the style.
    fn attribute(&mut self, name: &[u8], value: &[u8]) {
        let is = |wanted: &[u8]| name.eq_ignore_ascii_case(wanted);
        let count = || number(value.trim_ascii()).map_or(0, |(count, _)| count as u32);
        if is(b"id") || is(b"name") || is(b"href") {
            self.links = true;
        } else if is(b"colspan") {
            self.column_span = count();
        } else if is(b"rowspan") {
            self.row_span = count();
        } else if is(b"align") {
            self.align = self.align.or(align(&value.to_ascii_lowercase()));
        } else if is(b"color") {
            self.color = self.color.or(color(&value.to_ascii_lowercase()));
        } else if is(b"face") {
            self.font = self.font.or(Font::first_of(&value.to_ascii_lowercase()));
        } else if is(b"size") {
            self.size = self.size.or(font_element_size(value.trim_ascii()));
        }
    }

    fn property(&mut self, name: &[u8], value: &[u8]) {
        match name {
            b"font" => self.font(value),
            b"font-weight" => self.bold = is_bold(value),
            b"font-style" => self.italic = Some(is_italic(value)),
            b"font-size" => self.size = size(value),
            b"font-family" => {
                self.font = Font::first_of(value);
                self.monospace = value.windows(7).take(2).any(|word| word == b"courier");
                self.bold = self.bold.or(value.windows(4).any(|word| word == b"bold").then_some(true));
            }
            b"font-variant" if value == b"small-caps" => self.capitals = Some(true),
            b"text-transform" if value == b"uppercase" => self.capitals = Some(true),
            b"text-decoration" | b"text-decoration-line" => {
                self.underline = words(value).any(|word| word == b"underline")
            }
            b"color" => self.color = color(value),
            b"text-align" => self.align = align(value),
            b"vertical-align" => self.raised = value == b"super",
            b"visibility" => self.invisible = Some(value == b"hidden"),
            b"display" => self.display = display(value),
            b"float" if value != b"none" && self.display != Display::None => self.display = Display::Apart,
            b"margin" => self.margin = left_side(value),
            b"padding" => self.padding = left_side(value),
            b"margin-left" => self.margin = length(value),
            b"padding-left" => self.padding = length(value),
            b"width" | b"min-width" => self.width = length(value),
            b"text-indent" => self.text_indent = Some(length(value)),
            b"page-break-before" | b"break-before" => self.break_before = matches!(value, b"always" | b"page"),
            b"page-break-after" | b"break-after" => self.break_after = matches!(value, b"always" | b"page"),
            b"border-top" | b"border-top-style" => self.rule_above = is_drawn(value),
            b"border-bottom" | b"border-bottom-style" => self.rule_below = is_drawn(value),
            _ => {}
        }
    }

    /// The shorthand resets what it leaves out; the size ends it, but for the family.
    fn font(&mut self, value: &[u8]) {
        if value == b"inherit" {
            return;
        }
        (self.bold, self.italic) = (Some(false), Some(false));
        let mut words = words(value);
        while let Some(word) = words.next() {
            if is_italic(word) {
                self.italic = Some(true);
            } else if let Some(bold) = is_bold(word) {
                self.bold = Some(bold || self.bold == Some(true));
            } else if let Some(size) = size(word.split(|&byte| byte == b'/').next().unwrap_or(word)) {
                self.size = Some(size);
                self.font = Font::first_of(&words.collect::<Vec<_>>().concat());
                break;
            }
        }
    }
}

fn words(value: &[u8]) -> impl Iterator<Item = &[u8]> {
    value.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty())
}

/// A leading number, and the unit that follows it.
fn number(value: &[u8]) -> Option<(f32, &[u8])> {
    let end = value.iter().position(|byte| !matches!(byte, b'0'..=b'9' | b'.' | b'-' | b'+')).unwrap_or(value.len());
    Some((str::from_utf8(&value[..end]).ok()?.parse().ok()?, &value[end..]))
}

fn points(amount: f32, unit: &[u8]) -> Option<f32> {
    let per_unit = match unit.trim_ascii() {
        b"pt" => 1.0,
        b"px" | b"" => 0.75,
        b"in" => 72.0,
        b"cm" => 28.35,
        b"mm" => 2.835,
        b"pc" => 12.0,
        b"em" | b"rem" => 10.0,
        // Of a letter page's text width.
        b"%" => 5.0,
        _ => return None,
    };
    Some(amount * per_unit)
}

fn length(value: &[u8]) -> i16 {
    number(value).and_then(|(amount, unit)| points(amount, unit)).map_or(0, |points| points.round() as i16)
}

fn left_side(value: &[u8]) -> i16 {
    words(value).nth(3).or(words(value).nth(1)).or(words(value).next()).map_or(0, length)
}

fn size(value: &[u8]) -> Option<Size> {
    Some(match value {
        b"xx-small" => Size::Tenths(70),
        b"x-small" => Size::Tenths(75),
        b"small" => Size::Tenths(100),
        b"medium" => Size::Tenths(120),
        b"large" => Size::Tenths(135),
        b"x-large" => Size::Tenths(180),
        b"xx-large" => Size::Tenths(240),
        b"smaller" => Size::Percent(83),
        b"larger" => Size::Percent(120),
        _ => match number(value)? {
            (amount, b"%") => Size::Percent(amount as u16),
            (amount, b"em") => Size::Percent((amount * 100.0) as u16),
            (amount, unit) => Size::Tenths((points(amount, unit)? * 10.0).round() as u16),
        },
    })
}

/// `<font size>` runs from 1 to 7, or from 3 when it has a sign.
fn font_element_size(value: &[u8]) -> Option<Size> {
    const TENTHS: [u16; 7] = [75, 100, 120, 135, 180, 240, 360];
    let step = number(value)?.0 + if matches!(value[0], b'+' | b'-') { 3.0 } else { 0.0 };
    Some(Size::Tenths(TENTHS[(step as usize).clamp(1, 7) - 1]))
}

fn is_bold(value: &[u8]) -> Option<bool> {
    match value {
        b"bold" | b"bolder" | b"600" | b"700" | b"800" | b"900" => Some(true),
        b"normal" | b"lighter" | b"100" | b"200" | b"300" | b"400" | b"500" => Some(false),
        _ => None,
    }
}

fn is_italic(value: &[u8]) -> bool {
    matches!(value, b"italic" | b"oblique")
}

fn is_drawn(border: &[u8]) -> bool {
    let unseen = |word: &[u8]| {
        matches!(word, b"transparent" | b"white" | b"#ffffff" | b"#fff")
            || number(word).is_some_and(|(width, _)| width == 0.0)
    };
    words(border).any(|word| matches!(word, b"solid" | b"double")) && !words(border).any(unseen)
}

fn align(value: &[u8]) -> Option<Align> {
    match value {
        b"center" | b"middle" => Some(Align::Center),
        b"right" => Some(Align::Right),
        b"left" | b"justify" => Some(Align::Left),
        _ => None,
    }
}

fn display(value: &[u8]) -> Display {
    match value {
        b"none" => Display::None,
        b"inline" => Display::Inline,
        b"inline-block" | b"inline-flex" | b"table-cell" => Display::Apart,
        b"block" => Display::Block,
        b"flex" | b"table-row" => Display::Row,
        _ => Display::Usual,
    }
}

/// Colours are only ever compared, so any name but black and white stands for a value of its own.
fn color(value: &[u8]) -> Option<u32> {
    let text = str::from_utf8(value).ok()?;
    if let Some(channels) = text.strip_prefix("rgb") {
        let channels = channels.split(|c: char| !c.is_ascii_digit()).filter_map(|channel| channel.parse::<u8>().ok());
        return Some(channels.take(3).fold(0, |color, channel| color << 8 | u32::from(channel)));
    }
    let digits = text.trim_start_matches('#');
    Some(match (u32::from_str_radix(digits, 16), text) {
        (Ok(short), _) if digits.len() == 3 => ((short & 0xf00) << 8 | (short & 0xf0) << 4 | short & 0xf) * 0x11,
        (Ok(color), _) => color & 0xff_ffff,
        (_, "inherit" | "") => return None,
        (_, "black" | "windowtext" | "auto" | "initial") => 0,
        (_, "white") => 0xff_ffff,
        _ => xxhash_rust::xxh3::xxh3_64(value) as u32 & 0xff_ffff,
    })
}
