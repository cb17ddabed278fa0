//! The parts of a filing that are on one topic, whatever its form.

use super::view::{FilingView, depth};
use crate::rows::{Item, Section};

impl FilingView {
    /// Each topmost node on a topic that has text, with all below it, in reading order.
    pub(crate) fn on_topic(&self, topic: &str) -> Vec<&[Section]> {
        let is_on_topic = |node: &Section| node.topic.as_ref().is_some_and(|own| own.eq_ignore_ascii_case(topic));
        let (mut found, mut rest) = (Vec::new(), &self.filing.sections[..]);
        while let Some(at) = rest.iter().position(is_on_topic) {
            let below = rest[at + 1..].iter().take_while(|node| depth(node) > depth(&rest[at])).count();
            found.push(&rest[at..=at + below]);
            rest = &rest[at + below + 1..];
        }
        found.retain(|nodes| nodes.iter().any(|node| node.text.is_some()));
        found
    }

    /// A node with no topic of its own, as in a dataset of format 1, has that of its Item.
    pub(super) fn is_about(&self, node: &Section, topic: &str) -> bool {
        let holds =
            |item: &Item| item.document == node.document && (item.span.start..item.span.end).contains(&node.span.start);
        let mut items =
            self.filing.items.iter().filter(|item| item.topic.as_deref() == Some(topic) && !item.is_pointer);
        node.topic.as_ref().map_or_else(|| items.any(holds), |own| own == topic)
    }
}
