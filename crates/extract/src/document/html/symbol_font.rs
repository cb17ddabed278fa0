//! Fonts that draw other characters than the ones typed: in Wingdings, "Yes þ No o" shows two check boxes.

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Font {
    #[default]
    Text,
    Symbol,
    Webdings,
    Wingdings,
    Wingdings2,
    Wingdings3,
}

/// Word writes a symbol font's code this far into the private use area.
const PRIVATE_CODES: u32 = 0xf000;

impl Font {
    /// The first of a list of families in lower case, or `None` if the list leaves the font as it is.
    pub fn first_of(families: &[u8]) -> Option<Self> {
        let first = families.split(|&byte| byte == b',').next()?;
        let name: Vec<u8> = first.iter().copied().filter(u8::is_ascii_alphanumeric).collect();
        Some(match &name[..] {
            b"" | b"inherit" => return None,
            b"symbol" | b"symbolmt" => Self::Symbol,
            b"webdings" => Self::Webdings,
            b"wingdings" | b"wingdingsregular" => Self::Wingdings,
            b"wingdings2" => Self::Wingdings2,
            b"wingdings3" => Self::Wingdings3,
            _ => Self::Text,
        })
    }

    /// Characters as Windows-1252 types them, and in step with them, those that the font draws. These are the marks
    /// and letters that filings use; a picture, such as a telephone, stays as it was typed.
    fn glyphs(self) -> (&'static str, &'static str) {
        match self {
            Self::Text => ("", ""),
            Self::Symbol => (
                "·¨¾£³´¸¹º»¢²¥¤¼«¬®¯ÒÓÔâãäÖÙÚÞàå§©ªabcdefghiklmnopqrstuwxyzDFGLPQSWXY",
                "•♦—≤≥×÷≠≡≈′″∞⁄…↔←→↓®©™®©™√∧∨⇒◊∑♣♥♠αβχδεφγηικλμνοπθρστυωξψζΔΦΓΛΠΘΣΩΞΨ",
            ),
            Self::Webdings => ("acgnr=<3456", "✓☐■●✕●■◂▸▴▾"),
            Self::Wingdings => {
                ("o¨pqrxýþüûlmnstuvwžŸ¡§ª«Øßàáâçèéêð\u{81}‚ƒ„…†‡ˆ‰Š", "☐☐☐❑❒☒☒☑✓✗●○■♦♦◆❖◆·•○▪✦★➢←→↑↓←→↑↓⇨①②③④⑤⑥⑦⑧⑨⑩")
            }
            Self::Wingdings2 => ("£*RQSTPO–—˜¡¢®¯jklmnopqrs", "☐☐☑☒☒☒✓✗••●▪■◆◆①②③④⑤⑥⑦⑧⑨⑩"),
            Self::Wingdings3 => ("fghipqtu}", "←→↑↓▲▼◄►▸"),
        }
    }

    /// What it draws for a character, if that is another one.
    pub fn shows(self, written: char) -> Option<char> {
        let typed = match u32::from(written).checked_sub(PRIVATE_CODES).and_then(|code| u8::try_from(code).ok()) {
            Some(code) => encoding_rs::WINDOWS_1252.decode_without_bom_handling(&[code]).0.chars().next()?,
            None => written,
        };
        let (keys, glyphs) = self.glyphs();
        keys.chars().zip(glyphs.chars()).find_map(|(key, glyph)| (key == typed).then_some(glyph))
    }
}

#[cfg(test)]
mod tests {
    use super::Font::*;

    #[test]
    fn every_key_has_one_glyph() {
        for font in [Symbol, Webdings, Wingdings, Wingdings2, Wingdings3] {
            let (keys, glyphs) = font.glyphs();
            assert_eq!(keys.chars().count(), glyphs.chars().count(), "{font:?}");
            assert!(keys.chars().all(|key| keys.matches(key).count() == 1), "{font:?}");
        }
    }
}
