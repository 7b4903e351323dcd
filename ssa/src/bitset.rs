//! A set of small indices.

#[derive(Clone, Debug, Default)]
pub struct BitSet(smallvec::SmallVec<[u64; 2]>);

impl BitSet {
    /// Returns whether the index is new.
    pub fn insert(&mut self, index: usize) -> bool {
        if index / 64 >= self.0.len() {
            self.0.resize(index / 64 + 1, 0);
        }
        let added = !self.contains(index);
        self.0[index / 64] |= 1 << (index % 64);
        added
    }

    pub fn remove(&mut self, index: usize) {
        if let Some(word) = self.0.get_mut(index / 64) {
            *word &= !(1 << (index % 64));
        }
    }

    pub fn contains(&self, index: usize) -> bool {
        self.0.get(index / 64).is_some_and(|word| word & (1 << (index % 64)) != 0)
    }

    /// Returns whether the set grew.
    pub fn union_with(&mut self, other: &Self) -> bool {
        if other.0.len() > self.0.len() {
            self.0.resize(other.0.len(), 0);
        }
        let mut grew = false;
        for (word, added) in self.0.iter_mut().zip(&other.0) {
            grew |= added & !*word != 0;
            *word |= added;
        }
        grew
    }

    pub fn intersects(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).any(|(left, right)| left & right != 0)
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|&word| word == 0)
    }

    pub fn iter(&self) -> impl Iterator<Item = usize> + '_ {
        self.0.iter().enumerate().flat_map(|(position, &word)| {
            let remaining =
                std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
            remaining
                .take_while(|&rest| rest != 0)
                .map(move |rest| position * 64 + rest.trailing_zeros() as usize)
        })
    }
}
