/// One of an item's nearest neighbours.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Neighbor {
    /// Which item it is.
    pub index: u32,
    /// How far away it is.
    pub distance: f32,
}

impl Neighbor {
    /// Fills the places in a list that have no neighbour yet.
    pub(crate) const NONE: Self = Self { index: u32::MAX, distance: f32::INFINITY };

    /// Sorts by distance and then by index: the bits of a float that is not negative sort as it
    /// does.
    #[inline]
    pub(crate) fn rank(self) -> u64 {
        u64::from(self.distance.to_bits()) << 32 | u64::from(self.index)
    }

    /// Takes its place in a sorted list of fixed length, unless it is too far away or there
    /// already.
    #[inline]
    pub(crate) fn enter(self, list: &mut [Self]) {
        if self.rank() < list[list.len() - 1].rank()
            && list.iter().all(|other| other.index != self.index)
        {
            self.enter_once(list);
        }
    }

    /// As `enter`, for a search that never meets an item twice.
    #[inline]
    pub(crate) fn enter_once(self, list: &mut [Self]) {
        let mut place = list.len() - 1;
        if self.rank() >= list[place].rank() {
            return;
        }
        while place > 0 && self.rank() < list[place - 1].rank() {
            list[place] = list[place - 1];
            place -= 1;
        }
        list[place] = self;
    }
}
