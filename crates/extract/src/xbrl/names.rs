//! Prefixes, and the one shared copy of each concept, axis, member and unit name.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::rows::ArcStr;

/// Taxonomies that get their usual prefix whichever one a filing binds. Each namespace ends in a release date.
const STANDARD: &[(&str, &str)] = &[
    ("http://fasb.org/us-gaap/2", "us-gaap"),
    ("http://xbrl.us/us-gaap/2", "us-gaap"),
    ("http://fasb.org/srt/2", "srt"),
    ("http://xbrl.sec.gov/dei/2", "dei"),
    ("http://xbrl.us/dei/2", "dei"),
];

/// The namespaces that a root element declares.
#[derive(Default)]
pub struct Prefixes {
    namespaces: FxHashMap<String, String>,
    /// The prefix that rows use for each namespace.
    by_namespace: FxHashMap<String, String>,
    /// Nearly always empty.
    renamed: FxHashMap<String, &'static str>,
}

impl Prefixes {
    pub fn new<'a>(attributes: impl Iterator<Item = (&'a str, &'a str)>) -> Self {
        let mut prefixes = Self::default();
        for (key, namespace) in attributes {
            let Some(prefix) = key.strip_prefix("xmlns:").or((key == "xmlns").then_some("")) else { continue };
            prefixes.namespaces.insert(prefix.into(), namespace.into());
            prefixes.by_namespace.entry(namespace.into()).or_insert_with(|| prefix.into());
            if let Some(usual) = standard_prefix(namespace).filter(|usual| *usual != prefix) {
                prefixes.renamed.insert(prefix.into(), usual);
            }
        }
        prefixes
    }

    pub fn namespace(&self, prefix: &str) -> Option<&str> {
        self.namespaces.get(prefix).map(String::as_str)
    }

    /// The prefix for a namespace that an element declares for itself.
    pub fn prefix_of(&self, namespace: &str) -> Option<&str> {
        standard_prefix(namespace).or(self.by_namespace.get(namespace).map(String::as_str))
    }
}

fn standard_prefix(namespace: &str) -> Option<&'static str> {
    if namespace.contains("//xbrl.ifrs.org/taxonomy/") && namespace.ends_with("/ifrs-full") {
        return Some("ifrs-full");
    }
    STANDARD.iter().find(|(start, _)| namespace.starts_with(start)).map(|(_, prefix)| *prefix)
}

/// Equal names share one allocation, so they can be compared by address.
#[derive(Default)]
pub struct Names(FxHashSet<ArcStr>);

impl Names {
    pub fn reserve(&mut self, names: usize) {
        self.0.reserve(names);
    }

    pub fn get(&mut self, name: &str) -> ArcStr {
        self.0.get(name).cloned().unwrap_or_else(|| {
            let name = ArcStr::from(name);
            self.0.insert(name.clone());
            name
        })
    }

    /// A prefixed name, under its taxonomy's usual prefix.
    pub fn qualified(&mut self, name: &str, prefixes: &Prefixes) -> ArcStr {
        let name = name.trim_ascii();
        if !prefixes.renamed.is_empty()
            && let (prefix, local) = name.split_once(':').unwrap_or(("", name))
            && let Some(usual) = prefixes.renamed.get(prefix)
        {
            return self.get(&format!("{usual}:{local}"));
        }
        self.get(name)
    }
}
