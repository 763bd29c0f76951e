//! The positions that one move leads to, or comes from.

use super::game::{Game, Hop, Set, index, members};

pub(super) struct Walker {
    goes_back: bool,
    /// By cell: the hops from it. Going back, their ends are exchanged.
    hops: Vec<Vec<Hop>>,
    /// No position has more pieces than the start.
    most_pieces: u32,
    /// Those of the other pieces, and the cell of the one that moves.
    waiting: Vec<(Set, Set)>,
}

impl Walker {
    /// Of the hops that go on, either all or none must capture.
    pub(super) fn new(game: &Game<'_>, goes_back: bool) -> Walker {
        let mut hops = vec![Vec::new(); Set::BITS as usize];
        for &hop in &game.hops {
            let hop = if goes_back { Hop { from: hop.to, to: hop.from, ..hop } } else { hop };
            hops[index(hop.from)].push(hop);
        }
        Walker { goes_back, hops, most_pieces: game.start.count_ones(), waiting: Vec::new() }
    }

    /// Visits each at least once.
    #[inline]
    pub(super) fn moves<E>(&mut self, position: Set, mut visit: impl FnMut(Set) -> Result<(), E>) -> Result<(), E> {
        for origin in members(position) {
            let mut landings = origin;
            let mut is_first = true;
            self.waiting.clear();
            self.waiting.push((position ^ origin, origin));
            while let Some((others, cell)) = self.waiting.pop() {
                for hop in self.hops[index(cell)].iter().filter(|hop| hop.goes_on || is_first) {
                    let hurdle = if self.goes_back { hop.over ^ hop.taken } else { hop.over };
                    let is_open = others & (hop.over | hop.to) == hurdle;
                    if !is_open || (self.goes_back && (others | hop.taken).count_ones() >= self.most_pieces) {
                        continue;
                    }
                    // A chain that captures nothing need not come to a cell twice.
                    if hop.goes_on && hop.taken == 0 {
                        if landings & hop.to != 0 {
                            continue;
                        }
                        landings |= hop.to;
                    }
                    visit((others ^ hop.taken) | hop.to)?;
                    if hop.goes_on {
                        self.waiting.push((others ^ hop.taken, hop.to));
                    }
                }
                is_first = false;
            }
        }
        Ok(())
    }
}
