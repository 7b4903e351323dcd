//! Serial numbers: names for entries that rise in insertion order and survive compaction.
//!
//! Until a table that has been iterated closes a gap, an entry's serial number is its position, and
//! nothing is stored.

use alloc::boxed::Box;

#[derive(Default)]
pub struct Serials {
    /// Of the leading entries: those that survived the last compaction.
    survivors: Box<[u64]>,
    /// Each later entry's serial number is its position plus this.
    offset: u64,
    /// The position of the last one handed out, which spares a running iterator the search.
    recent: u32,
    /// Whether an iterator may hold one.
    is_in_use: bool,
}

impl Serials {
    #[inline]
    fn at(&self, position: usize) -> u64 {
        self.survivors.get(position).copied().unwrap_or(position as u64 + self.offset)
    }

    #[inline]
    pub fn hand_out(&mut self, position: usize) -> u64 {
        self.is_in_use = true;
        self.recent = position as u32;
        self.at(position)
    }

    /// Where the first entry with at least this serial number is, or will be.
    #[inline]
    pub fn position(&self, serial: u64) -> usize {
        if serial >= self.survivors.len() as u64 + self.offset {
            return usize::try_from(serial - self.offset).unwrap_or(usize::MAX);
        }
        let recent = self.recent as usize;
        match self.survivors.get(recent) {
            Some(&known) if known == serial => recent,
            Some(&known) if known + 1 == serial => recent + 1,
            _ if serial == 0 => 0,
            _ => self.survivors.partition_point(|&known| known < serial),
        }
    }

    /// Of `length` entries, only those at these rising positions remain, moved to the front.
    pub fn close_gaps(&mut self, length: usize, survivors: impl Iterator<Item = usize>) {
        if self.is_in_use {
            self.survivors = survivors.map(|position| self.at(position)).collect();
            self.offset += (length - self.survivors.len()) as u64;
        }
    }
}
