//! Finds the links of a schema or linkbase without reading them, and reads the elements of those that are asked for.

use std::borrow::Cow;

use crate::xbrl::xml::{Element, Xml};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LinkKind {
    Presentation,
    Label,
    Calculation,
    Definition,
}

/// An extended link, still unread.
#[derive(Clone, Copy)]
pub struct Link<'a> {
    pub kind: LinkKind,
    pub role: &'a str,
    pub body: &'a str,
    pub document: u32,
}

/// What one schema or linkbase holds.
#[derive(Default)]
pub struct Outline<'a> {
    pub links: Vec<Link<'a>>,
    /// Each declared role's URI and definition.
    pub roles: Vec<(&'a str, Cow<'a, str>)>,
}

impl<'a> Outline<'a> {
    /// Adds what a document holds. On an error, all that came before it has been added.
    pub fn read(&mut self, text: &'a str, document: u32) -> Result<(), String> {
        let (mut xml, mut role) = (Xml::new(text), None);
        while let Some(element) = xml.next() {
            let kind = match element.local_name() {
                "presentationLink" => LinkKind::Presentation,
                "labelLink" => LinkKind::Label,
                "calculationLink" => LinkKind::Calculation,
                "definitionLink" => LinkKind::Definition,
                "roleType" => {
                    role = element.attribute("roleURI");
                    continue;
                }
                "definition" => {
                    self.roles.extend(role.take().map(|uri| (uri, xml.text(&element))));
                    continue;
                }
                _ => continue,
            };
            let role = element.attribute("role").unwrap_or_default();
            self.links.push(Link { kind, role, body: xml.pass_over(&element), document });
        }
        outcome(&xml)
    }
}

impl<'a> Link<'a> {
    /// Visits each element. On an error, all that came before it has been visited.
    pub fn each_element(&self, visit: impl FnMut(Element<'a>)) -> Result<(), String> {
        let mut xml = Xml::new(self.body);
        xml.by_ref().for_each(visit);
        outcome(&xml)
    }

    /// The text of an element that was visited.
    pub fn text_of(&self, element: &Element) -> Cow<'a, str> {
        let mut xml = Xml::new(&self.body[element.start..]);
        xml.next().map(|element| xml.text(&element)).unwrap_or_default()
    }

    /// The ids that its locators point to, found without parsing it.
    pub fn fragments(&self) -> impl Iterator<Item = &'a str> {
        let mut rest = self.body;
        std::iter::from_fn(move || {
            rest = &rest[memchr::memchr(b'#', rest.as_bytes())? + 1..];
            let (fragment, after) = rest.split_at(memchr::memchr2(b'"', b'\'', rest.as_bytes())?);
            rest = after;
            Some(fragment)
        })
    }
}

/// The id that a locator points to.
pub fn fragment<'a>(locator: &Element<'a>) -> Option<&'a str> {
    Some(locator.attribute("href")?.rsplit_once('#')?.1)
}

fn outcome(xml: &Xml) -> Result<(), String> {
    xml.error().map_or(Ok(()), |error| Err(error.into()))
}
