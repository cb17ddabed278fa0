//! Picks the roles that are statements.

use rustc_hash::{FxHashMap, FxHashSet};

use super::outline::{LinkKind, Outline};
use crate::english::{phrases, statement_title};
use crate::rows::TableKind;
use crate::statements::projected::concepts::spaced;

const RENDERING_HINTS: [&str; 3] = ["{Transposed}", "{Unlabeled}", "{Elements}"];
/// Words to part in a URI that is written in capitals.
const RUN_TOGETHER: [&str; 16] = [
    "CONSOLIDATED",
    "STATEMENTS",
    "BALANCE",
    "SHEETS",
    "OPERATIONS",
    "COMPREHENSIVE",
    "INCOME",
    "EARNINGS",
    "CASH",
    "FLOWS",
    "EQUITY",
    "UNAUDITED",
    "PARENTHETICAL",
    "DETAILS",
    "TABLES",
    "POLICIES",
];

pub struct Role<'a> {
    pub uri: &'a str,
    pub title: String,
    /// False where no schema defines it, so that its URI had to stand in for its definition.
    pub is_declared: bool,
}

/// The presented roles that are statements, in the order of their definitions.
pub fn statements<'a>(outline: &Outline<'a>) -> Vec<Role<'a>> {
    let definitions: FxHashMap<&str, &str> = outline.roles.iter().map(|(uri, text)| (*uri, text.trim())).collect();
    let mut seen = FxHashSet::default();
    let presented = outline.links.iter().filter(|link| link.kind == LinkKind::Presentation && seen.insert(link.role));
    let mut roles: Vec<(&str, Role)> = presented
        .filter_map(|link| {
            let definition = definitions.get(link.role).copied();
            let title = match definition {
                Some(definition) => declared_title(definition)?,
                None => title_in_uri(link.role)?,
            };
            Some((definition.unwrap_or_default(), Role { uri: link.role, title, is_declared: definition.is_some() }))
        })
        .collect();
    roles.sort_by_key(|(definition, _)| *definition);
    roles.into_iter().map(|(_, role)| role).collect()
}

/// The title in `NUMBER - Statement - Title`.
fn declared_title(definition: &str) -> Option<String> {
    let (r#type, title) = definition.split_once('-')?.1.split_once('-')?;
    r#type.trim().eq_ignore_ascii_case("statement").then(|| {
        let title = RENDERING_HINTS.iter().fold(title.to_string(), |title, hint| title.replace(hint, ""));
        title.split_whitespace().collect::<Vec<_>>().join(" ")
    })
}

/// Roles are named after their titles: `.../role/StatementsOfCashFlows`.
fn title_in_uri(uri: &str) -> Option<String> {
    let title = spaced(uri.rsplit('/').next()?).replace('-', " ");
    let title = RUN_TOGETHER.iter().fold(title, |title, word| title.replace(word, &format!(" {word} ")));
    let title = title.split_whitespace().collect::<Vec<_>>().join(" ");
    let is_note = phrases!("disclosure*, supplement*, component*, information").occur_in(&title);
    let names_statement = statement_title::is_formal(&title) && statement_title::kind(&title) != TableKind::Other;
    (names_statement && !is_note).then_some(title)
}
