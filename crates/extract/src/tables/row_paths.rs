//! The headings and parent rows above each row of a table.

use smallvec::SmallVec;

use crate::rows::ArcStr;

/// A longer label is prose. Cutting it keeps the paths of a table linear in its size.
const MAX_LABEL_BYTES: usize = 400;

/// The rows that a later row may lie under, outermost first.
#[derive(Default)]
pub struct RowPaths<L>(SmallVec<[Parent<L>; 8]>);

struct Parent<L> {
    depth: u32,
    label: L,
    /// That of the rows under it, once there is one.
    path: Option<ArcStr>,
}

impl<L: AsRef<str>> RowPaths<L> {
    /// The path of the next row: `Assets > Current assets`. A row with no label is no parent.
    pub fn next(&mut self, depth: u32, label: Option<L>) -> Option<ArcStr> {
        while self.0.last().is_some_and(|parent| parent.depth >= depth) {
            self.0.pop();
        }
        let path = self.0.split_last_mut().map(|(parent, above)| {
            let label = parent.label.as_ref();
            let join = || {
                let label = label[..label.floor_char_boundary(MAX_LABEL_BYTES)].trim_end_matches([':', ' ']);
                match above.last().and_then(|outer| outer.path.as_deref()) {
                    Some(outer) => [outer, " > ", label].concat().into(),
                    None => label.into(),
                }
            };
            parent.path.get_or_insert_with(join).clone()
        });
        if let Some(label) = label {
            self.0.push(Parent { depth, label, path: None });
        }
        path
    }
}
