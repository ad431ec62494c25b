//! Disjoint sets.

/// Items numbered from zero, in sets that can be joined. A set is known by its least item.
#[derive(Clone, Debug)]
pub(crate) struct DisjointSets {
    parents: Vec<u32>,
}

impl DisjointSets {
    pub fn new(items: usize) -> Self {
        Self { parents: (0..items as u32).collect() }
    }

    #[inline]
    pub fn find(&mut self, mut item: usize) -> usize {
        loop {
            let parent = self.parents[item];
            let grandparent = self.parents[parent as usize];
            if grandparent == parent {
                return parent as usize;
            }
            self.parents[item] = grandparent;
            item = grandparent as usize;
        }
    }

    #[inline]
    pub fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.find(a), self.find(b));
        self.parents[a.max(b)] = a.min(b) as u32;
    }

    /// Numbers the sets from zero. Returns the number of each item's set, and how many there are.
    pub fn numbers(&self) -> (Vec<u32>, usize) {
        let (mut numbers, mut count) = (vec![0; self.parents.len()], 0);
        for (item, &parent) in self.parents.iter().enumerate() {
            // A parent is never after its child, so it has its number already.
            let is_least = parent as usize == item;
            numbers[item] = if is_least { count } else { numbers[parent as usize] };
            count += u32::from(is_least);
        }
        (numbers, count as usize)
    }
}
