//! What the cover page of a report with no header says about it.

use memchr::{memchr, memmem};

use super::form::Form;
use crate::markup::{Token, Tokenizer, collapse_space, decode};

/// How far into the markup, and into its letters and digits, a cover page's heading may lie.
const MARKUP_WINDOW: usize = 256 << 10;
const TEXT_WINDOW: usize = 1500;

/// What covers say, as [`CoverPage`] keeps it.
const ADDRESS: &str = "exchangecommissionwashington";
const UNDER_THE_ACT: [&str; 2] = ["reportpursuantto", "reportundersection"];
const OTHER_SIGNS: [&str; 4] = [ADDRESS, "exchangecommissionform", "commissionfilen", "nameofregistrant"];

/// A short fact ends within this much markup.
const FACT_WINDOW: usize = 2048;

/// The start of the visible text, in lower case and with only letters, digits and slashes.
pub struct CoverPage(String);

impl CoverPage {
    pub fn of(bytes: &[u8]) -> Self {
        let mut text = String::new();
        let mut tokens = Tokenizer::new(&bytes[..bytes.len().min(MARKUP_WINDOW)]);
        while text.len() < TEXT_WINDOW
            && let Some(token) = tokens.next()
        {
            match token {
                Token::Start { name, .. } if name.eq_ignore_ascii_case(b"style") => _ = tokens.skip_to_end_tag(name),
                Token::Text(run) => {
                    let run = decode(run);
                    let kept = run.chars().filter(|c| c.is_ascii_alphanumeric() || *c == '/');
                    text.extend(kept.take(TEXT_WINDOW).map(|c| c.to_ascii_lowercase()));
                }
                _ => {}
            }
        }
        Self(text)
    }

    /// Whether it reads as a report to the SEC, and not as a page that merely mentions one.
    pub fn is_report(&self) -> bool {
        self.says_any(&[ADDRESS]) || (self.says_any(&UNDER_THE_ACT) && self.named_form().is_some())
    }

    /// The form that its heading names. A press release may mention one, but has nothing else of a cover.
    pub fn form(&self) -> Option<String> {
        let is_cover = self.0.starts_with("form") || self.says_any(&OTHER_SIGNS) || self.says_any(&UNDER_THE_ACT);
        self.named_form().filter(|_| is_cover)
    }

    fn named_form(&self) -> Option<String> {
        self.0.split("form").skip(1).find_map(Form::report_named_by)
    }

    fn says_any(&self, phrases: &[&str]) -> bool {
        phrases.iter().any(|words| self.0.contains(words))
    }
}

/// The text of a short cover fact in an inline report or an instance, found without parsing the rest.
pub fn fact(bytes: &[u8], concept: &str) -> Option<String> {
    let mut ends = memmem::find_iter(bytes, concept).map(|at| at + concept.len());
    let rest = &bytes[ends.find(|&end| bytes.get(end).is_some_and(|next| !next.is_ascii_alphanumeric()))?..];
    let rest = &rest[..rest.len().min(FACT_WINDOW)];
    let (tag, content) = rest.split_at(memchr(b'>', rest)? + 1);
    // Of the end tags, only the fact's own has a prefix.
    let tokens =
        Tokenizer::new(content).take_while(|token| !matches!(token, Token::End { name } if name.contains(&b':')));
    Some(text_of(tokens)).filter(|text| !text.is_empty() && !tag.ends_with(b"/>"))
}

/// The text among some tokens, on one line.
pub fn text_of<'a>(tokens: impl Iterator<Item = Token<'a>>) -> String {
    collapse_space(&tokens.filter_map(Token::text).collect::<String>()).into()
}
