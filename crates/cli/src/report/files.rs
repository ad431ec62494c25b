//! The paths in a page. Each stands once, and whole, because saved labels must name it.

use std::collections::HashMap;

#[derive(Default)]
pub(super) struct Files<'a> {
    pub paths: Vec<&'a str>,
    places: HashMap<&'a str, usize>,
}

impl<'a> Files<'a> {
    /// The place of a path in `paths`, to which it is added if it is new.
    pub fn place_of(&mut self, path: &'a str) -> usize {
        *self.places.entry(path).or_insert_with(|| {
            self.paths.push(path);
            self.paths.len() - 1
        })
    }
}
