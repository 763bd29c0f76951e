//! Positions as numbers of up to 128 bits, the same for all ways to exchange pieces that nothing tells apart.
//!
//! A *kind* is a set of such pieces that can reach the same cells. It has a digit for each piece, rising, or one bit
//! for each of its cells if that is shorter.

use fewest_base::budget::{Budget, Reservation, Stop};
use fewest_base::machine::{bits, bits_for};
use fewest_model::puzzle::{Finite, Label};
use rustc_hash::FxHashMap;

use super::relaxed::{FAR, Relaxed};

pub(super) type Key = u128;

struct Kind {
    pieces: Vec<usize>,
    /// Those pieces, and the others that they could be exchanged with.
    role: Vec<usize>,
    mobility: usize,
    component: u32,
    /// By digit.
    cells: Vec<u32>,
    shift: u32,
    /// The bits of a digit, or `None` for a bit for each cell.
    digit_bits: Option<u32>,
}

/// The cells of one way to move, in the sets that its moves join.
struct Components {
    /// By cell: the least cell of its set.
    of: Vec<u32>,
    /// By cell: its place in that set. Where there is an exit, 0 stands for all of its cells.
    digits: Vec<u32>,
}

pub(super) struct Packing {
    kinds: Vec<Kind>,
    /// By piece.
    kind_of: Vec<usize>,
    components: Vec<Components>,
    pub(super) bits: u32,
    _memory: Reservation,
}

impl Components {
    fn new(relaxed: &Relaxed<'_>, mobility: usize, label: &Label, budget: &Budget) -> Result<Components, Stop> {
        fn root(parents: &mut [u32], mut cell: u32) -> u32 {
            while parents[cell as usize] != cell {
                parents[cell as usize] = parents[parents[cell as usize] as usize];
                cell = parents[cell as usize];
            }
            cell
        }
        let len = relaxed.cells.len();
        let mut ticker = budget.ticker();
        let mut parents: Vec<u32> = (0..len as u32).collect();
        for (cell, sources) in (0..).zip(&relaxed.sources[mobility]) {
            ticker.spend(1 + sources.len())?;
            for &source in sources {
                let one = root(&mut parents, cell);
                let other = root(&mut parents, source);
                parents[one.max(other) as usize] = one.min(other);
            }
        }
        let of: Vec<u32> = (0..len as u32).map(|cell| root(&mut parents, cell)).collect();
        let mut sizes = vec![u32::from(label.exit.is_some()); len];
        let mut digits = vec![0; len];
        for cell in (0..len).filter(|&cell| !label.leaves_at(relaxed.cells[cell])) {
            digits[cell] = sizes[of[cell] as usize];
            sizes[of[cell] as usize] += 1;
        }
        Ok(Components { of, digits })
    }
}

/// The classes, with those joined that move alike and must all end within the same cells.
fn roles(puzzle: &Finite) -> Vec<Vec<usize>> {
    let mut roles = Vec::<Vec<usize>>::new();
    let mut numbers = FxHashMap::default();
    let sees_sides = puzzle.setting.sees_sides();
    let targets = |piece: usize| puzzle.targets_of(piece).collect::<Vec<_>>();
    for class in puzzle.setting.classes() {
        let label = puzzle.label_of(class.start);
        let first = targets(class.start);
        let is_loose =
            first.iter().all(|target| target.fixed().is_none()) && class.clone().all(|piece| targets(piece) == first);
        let role = (label.mobility(), sees_sides.then_some(label.side), first);
        let number = if is_loose { *numbers.entry(role).or_insert(roles.len()) } else { roles.len() };
        roles.resize(roles.len().max(number + 1), Vec::new());
        roles[number].extend(class);
    }
    roles
}

impl Packing {
    /// `None` if a position takes too many bits.
    pub(super) fn new(relaxed: &Relaxed<'_>, budget: &Budget) -> Result<Option<Packing>, Stop> {
        let puzzle = relaxed.puzzle;
        let start = relaxed.start();
        if start.len() > Key::BITS as usize {
            return Ok(None);
        }
        let _memory = budget.reserve(20 * relaxed.cells.len() * relaxed.sources.len())?;
        let of = |(mobility, label)| Components::new(relaxed, mobility, label, budget);
        let components = relaxed.movers().enumerate().map(of).collect::<Result<Vec<_>, _>>()?;
        let mut kinds = Vec::new();
        let mut kind_of = vec![usize::MAX; start.len()];
        let mut shift = 0;
        for role in roles(puzzle) {
            let label = puzzle.label_of(role[0]);
            let mobility = relaxed.mobility_of(role[0]);
            let of = |cell: u32| components[mobility].of[cell as usize];
            while let Some(&first) = role.iter().find(|&&piece| kind_of[piece] == usize::MAX) {
                let component = of(start[first]);
                let pieces: Vec<usize> = role.iter().copied().filter(|&piece| of(start[piece]) == component).collect();
                for &piece in &pieces {
                    kind_of[piece] = kinds.len();
                }
                let stays = |&cell: &u32| of(cell) == component && !label.leaves_at(relaxed.cells[cell as usize]);
                let gone = label
                    .exit
                    .iter()
                    .map(|exit| exit.stands.first().map_or(FAR, |&cell| relaxed.numbers[cell as usize]));
                let cells: Vec<u32> = gone.chain((0..relaxed.cells.len() as u32).filter(stays)).collect();
                let as_bits = cells.len() as u32;
                let as_digits = bits_for(cells.len()) * pieces.len() as u32;
                let has_digits = label.exit.is_some() || as_digits < as_bits || as_bits > u64::BITS;
                let digit_bits = has_digits.then(|| bits_for(cells.len()));
                kinds.push(Kind { pieces, role: role.clone(), mobility, component, cells, shift, digit_bits });
                shift += if has_digits { as_digits } else { as_bits };
                if shift > Key::BITS {
                    return Ok(None);
                }
            }
        }
        Ok(Some(Packing { kinds, kind_of, components, bits: shift, _memory }))
    }

    /// There are no more positions than this.
    pub(super) fn arrangements(&self) -> f64 {
        let mut taken = FxHashMap::<_, usize>::default();
        let mut ways = 1.0;
        for kind in &self.kinds {
            let taken = taken.entry((kind.mobility, kind.component)).or_default();
            for alike in 1..=kind.pieces.len() {
                ways *= kind.cells.len().saturating_sub(*taken).max(1) as f64 / alike as f64;
                *taken += 1;
            }
        }
        ways
    }

    /// The key of piece `i` on `at[i]`. `None` if some piece can never get there.
    pub(super) fn pack(&self, at: &[u32]) -> Option<Key> {
        let mut key = 0;
        for kind in &self.kinds {
            let Components { of, digits } = &self.components[kind.mobility];
            let cells = kind.role.iter().map(|&piece| at[piece] as usize).filter(|&cell| of[cell] == kind.component);
            let mut of_kind: Vec<u32> = cells.map(|cell| digits[cell]).collect();
            of_kind.sort_unstable();
            if of_kind.len() != kind.pieces.len() {
                return None;
            }
            for (place, digit) in (0..).zip(of_kind) {
                let field: Key = match kind.digit_bits {
                    Some(bits) => Key::from(digit) << (place * bits),
                    None => 1 << digit,
                };
                key |= field << kind.shift;
            }
        }
        Some(key)
    }

    #[inline]
    pub(super) fn unpack(&self, key: Key, at: &mut [u32]) {
        for kind in &self.kinds {
            let mut rest = key >> kind.shift;
            match kind.digit_bits {
                None => {
                    for (&piece, digit) in kind.pieces.iter().zip(bits(rest as u64)) {
                        at[piece] = kind.cells[digit];
                    }
                }
                Some(bits) => {
                    for &piece in &kind.pieces {
                        at[piece] = kind.cells[rest as usize & ((1 << bits) - 1)];
                        rest >>= bits;
                    }
                }
            }
        }
    }

    /// The key after a move, where `at` is what `key` unpacks to.
    #[inline]
    pub(super) fn after(&self, mut key: Key, at: &[u32], piece: usize, to: u32) -> Key {
        let kind = &self.kinds[self.kind_of[piece]];
        let digit = |cell: u32| self.components[kind.mobility].digits[cell as usize];
        let Some(bits) = kind.digit_bits else {
            return key ^ Key::from(1u64 << digit(at[piece]) | 1 << digit(to)) << kind.shift;
        };
        // One pass of insertion: the larger of two digits is carried on.
        let mut others = kind.pieces.iter().filter(|&&other| other != piece).map(|&other| digit(at[other]));
        let mut carried = digit(to);
        for (place, &holder) in (0..).zip(&kind.pieces) {
            let other = others.next().unwrap_or(u32::MAX);
            key ^= Key::from(digit(at[holder]) ^ carried.min(other)) << (kind.shift + place * bits);
            carried = carried.max(other);
        }
        key
    }
}
