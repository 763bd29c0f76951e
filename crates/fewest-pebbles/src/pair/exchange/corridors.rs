//! Shortest routes through narrow mazes: Dijkstra's search between junctions, along corridors that are
//! walked a straight stretch at a time.
//!
//! The grid is held twice, by rows and by columns, so a stretch in any direction lies along a word. Its
//! end is the nearest bit at which a side opens or the way closes. A corner changes the plane.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hint::select_unpredictable;

use fewest_base::budget::{Budget, Reservation, Stop, Ticker};
use fewest_model::puzzle::Grid;

use super::heading::{Exits, Heading, Point};
use super::query::{Arm, Ending, Query, Shortest};

/// Rounds of filling dead ends. Longer ones are few, and cheaper to walk.
const FILLING_ROUNDS: usize = 8;

pub(super) struct Corridors {
    /// Both planes, with walls before, between and after. Each line ends in a wall.
    words: Vec<u64>,
    /// For each plane, its first word.
    origin: [usize; 2],
    /// For each plane, the words in a line. It has 64 lines for each word in a line of the other.
    pitch: [usize; 2],
    memory: Reservation,
}

/// A cell, as its bit in each plane.
type Spot = [usize; 2];

struct Walker {
    spot: Spot,
    /// Whether the coordinate rises along the next stretch.
    forward: bool,
    steps: u64,
}

/// The cells of a window from which each way is open, those of the pieces, and the walker's bit.
struct View {
    before: u64,
    after: u64,
    onward: u64,
    on_piece: u64,
    at: u32,
}

/// Where a walk stopped.
struct Halt {
    steps: u64,
    spot: Spot,
    /// All ways on, but for the way back.
    exits: Exits,
    back: Heading,
}

/// A route to a junction. The order is that of the search.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Arrival {
    length: u64,
    spot: Spot,
    exits: Exits,
    is_unique: bool,
}

impl Corridors {
    pub(super) fn new(grid: &Grid, budget: &Budget) -> Result<Corridors, Stop> {
        let pitch = [grid.width() as usize / 64 + 1, grid.height() as usize / 64 + 1];
        let plane = 64 * pitch[0] * pitch[1];
        let margin = pitch[0].max(pitch[1]) + 2;
        let memory = budget.reserve(8 * (2 * plane + 3 * margin))?;
        let mut words = vec![0; 2 * plane + 3 * margin];
        let mut ticker = budget.ticker();
        for (y, row) in (0..grid.height()).zip(words[margin..].chunks_exact_mut(pitch[0])) {
            ticker.spend(row.len())?;
            for (word, x) in row.iter_mut().zip((0..).step_by(64)) {
                *word = grid.row_bits(x, y);
            }
        }
        let mut corridors = Corridors { words, origin: [margin, 2 * margin + plane], pitch, memory };
        corridors.copy_rows_to_columns(&mut ticker)?;
        Ok(corridors)
    }

    pub(super) fn arm(&self, from: Point, heading: Heading, other: Point, budget: &Budget) -> Result<Arm, Stop> {
        let pieces = [self.spot(from), self.spot(other)];
        let halt = self.walk(pieces[0], heading, &pieces, &mut budget.ticker())?;
        let ending = match halt.spot {
            spot if spot == pieces[0] => Ending::Itself,
            spot if spot == pieces[1] => Ending::OtherPiece(halt.back),
            _ if halt.exits.is_empty() => Ending::DeadEnd,
            _ => Ending::Junction,
        };
        Ok(Arm { heading, length: halt.steps, ending })
    }

    pub(super) fn shortest(mut self, query: Query, budget: &Budget) -> Result<Option<Shortest>, Stop> {
        let mut ticker = budget.ticker();
        let ends = [self.spot(query.from), self.spot(query.to)];
        let is_open = |heading: &Heading| self.is_open(ends[0], *heading);
        let exits = Exits(query.exits.iter().filter(is_open).map(|heading| 1 << heading.0).sum());

        self.memory.grow(8 * self.origin[1])?;
        let mut settled = vec![0u64; self.origin[1]];
        let mut arrivals = BinaryHeap::from([Reverse(Arrival { length: 0, spot: ends[0], exits, is_unique: true })]);
        while let Some(Reverse(mut here)) = arrivals.pop()
            && here.length <= query.limit
        {
            while let Some(Reverse(tie)) = arrivals.peek()
                && tie.length == here.length
                && tie.spot == here.spot
            {
                here.exits.0 &= tie.exits.0;
                here.is_unique = false;
                arrivals.pop();
            }
            if here.spot == ends[1] {
                return Ok(Some(Shortest { length: here.length, is_unique: here.is_unique }));
            }
            let word = here.spot[0] / 64;
            let bit = 1 << (here.spot[0] % 64);
            if settled[word] & bit != 0 {
                continue;
            }
            settled[word] |= bit;
            if arrivals.len() + 4 > arrivals.capacity() {
                let more = arrivals.capacity() + 4;
                self.memory.grow(more * size_of::<Arrival>())?;
                arrivals.reserve_exact(more);
            }
            for heading in here.exits.iter() {
                let Halt { steps, spot, exits, .. } = self.walk(here.spot, heading, &ends, &mut ticker)?;
                if !exits.is_empty() || spot == ends[1] {
                    arrivals.push(Reverse(Arrival { length: here.length + steps, spot, exits, ..here }));
                }
            }
        }
        Ok(None)
    }

    fn spot(&self, [x, y]: Point) -> Spot {
        let [x, y] = [x as usize, y as usize];
        [64 * (self.origin[0] + y * self.pitch[0]) + x, 64 * (self.origin[1] + x * self.pitch[1]) + y]
    }

    fn is_open(&self, spot: Spot, heading: Heading) -> bool {
        let next = if heading.is_forward() { spot[heading.axis()] + 1 } else { spot[heading.axis()] - 1 };
        self.words[next / 64] >> (next % 64) & 1 == 1
    }

    /// Follows a corridor to a junction, a dead end or one of the `pieces`. The first step must be open.
    // Kept out of line, where its state fits the registers.
    #[inline(never)]
    fn walk(&self, from: Spot, heading: Heading, pieces: &[Spot; 2], ticker: &mut Ticker<'_>) -> Result<Halt, Stop> {
        let mut walker = Walker { spot: from, forward: heading.is_forward(), steps: 0 };
        let mut axis = heading.axis();
        loop {
            ticker.tick()?;
            if axis == 0
                && let Some(halt) = self.stretch::<0>(&mut walker, pieces)
            {
                return Ok(halt);
            }
            if let Some(halt) = self.stretch::<1>(&mut walker, pieces) {
                return Ok(halt);
            }
            axis = 0;
        }
    }

    /// Walks straight on along `AXIS`, and either turns a corner or halts.
    #[inline(always)]
    fn stretch<const AXIS: usize>(&self, walker: &mut Walker, pieces: &[Spot; 2]) -> Option<Halt> {
        // The first window is centred, so that its address does not wait for the direction.
        let mut view = self.advance::<AXIS>(walker, 4, pieces);
        if !view.is_corner() {
            while view.is_straight() {
                view = self.advance::<AXIS>(walker, if walker.forward { 0 } else { 7 }, pieces);
            }
            if !view.is_corner() {
                let heading = Heading(2 * AXIS as u8 + u8::from(walker.forward));
                let sides = u8::from(view.has(view.before)) | u8::from(view.has(view.after)) << 1;
                let exits = Exits(u8::from(view.has(view.onward)) << heading.0 | sides << (2 * (AXIS ^ 1)));
                return Some(Halt { steps: walker.steps, spot: walker.spot, exits, back: heading.back() });
            }
        }
        walker.forward = view.has(view.after);
        None
    }

    /// Walks as far as is plain corridor in a window of 64 cells, which begins `reach` bytes back.
    #[inline(always)]
    fn advance<const AXIS: usize>(&self, walker: &mut Walker, reach: usize, pieces: &[Spot; 2]) -> View {
        let byte = walker.spot[AXIS] / 8 - reach;
        let bit = 8 * reach + walker.spot[AXIS] % 8;
        let [before, line, after] = self.windows(byte, 8 * self.pitch[AXIS] as u32 as usize);
        let mut on_piece = 0;
        for offset in pieces.iter().map(|piece| piece[AXIS].wrapping_sub(8 * byte)) {
            if offset < 64 {
                rarely();
                on_piece |= 1 << offset;
            }
        }
        // The walk also pauses at the last bits whose neighbours are in the window.
        let ends = before | after | (on_piece | 1 << 62 | 1 << 1) | !(line << 1 & line >> 1);
        let ahead = ends & !1 << bit;
        let behind = ends & !(!0 << bit);
        let at = select_unpredictable(walker.forward, ahead.trailing_zeros(), (behind | 1).ilog2());
        let shift = at as isize - bit as isize;
        let across = shift * (64 * self.pitch[AXIS ^ 1]) as isize;
        walker.steps += shift.unsigned_abs() as u64;
        walker.spot[AXIS] = 8 * byte + at as usize;
        walker.spot[AXIS ^ 1] = walker.spot[AXIS ^ 1].wrapping_add_signed(across);
        View { before, after, onward: select_unpredictable(walker.forward, line >> 1, line << 1), on_piece, at }
    }

    /// The 64 bits from bit `8 * byte` on, between those of the lines `pitch` bytes before and after.
    #[inline(always)]
    fn windows(&self, byte: usize, pitch: usize) -> [u64; 3] {
        if cfg!(target_endian = "big") {
            let pair = |word: usize| u128::from(self.words[word + 1]) << 64 | u128::from(self.words[word]);
            return [byte - pitch, byte, byte + pitch].map(|byte| (pair(byte / 8) >> (byte % 8 * 8)) as u64);
        }
        let lines: &[u8] = &bytemuck::cast_slice(&self.words)[byte - pitch..byte + pitch + 8];
        let window = |at: usize| bytemuck::pod_read_unaligned(&lines[at..at + 8]);
        [window(0), window(pitch), window(2 * pitch)]
    }

    /// Walls up the tips of dead ends, 64 cells at a time. No route between the `kept` cells is lost.
    pub(super) fn fill_dead_ends(&mut self, kept: [Point; 2], budget: &Budget) -> Result<(), Stop> {
        let mut ticker = budget.ticker();
        let kept = kept.map(|point| self.spot(point));
        let pitch = self.pitch[0];
        let mut filled = vec![0; pitch];
        for _ in 0..FILLING_ROUNDS {
            for first in (self.origin[0]..).step_by(pitch).take(64 * self.pitch[1]) {
                ticker.spend(pitch)?;
                let line = |first: usize| &self.words[first..first + pitch];
                let row = line(first);
                let lower = line(first - 1);
                let higher = line(first + 1);
                let up = line(first - pitch);
                let down = line(first + pitch);
                for i in 0..pitch {
                    let left = row[i] << 1 | lower[i] >> 63;
                    let right = row[i] >> 1 | higher[i] << 63;
                    filled[i] = row[i] & (left & right | up[i] & down[i] | (left | right) & (up[i] | down[i]));
                }
                self.words[first..first + pitch].copy_from_slice(&filled);
                for spot in &kept {
                    self.words[spot[0] / 64] |= 1 << (spot[0] % 64);
                }
            }
        }
        self.copy_rows_to_columns(&mut ticker)
    }

    fn copy_rows_to_columns(&mut self, ticker: &mut Ticker<'_>) -> Result<(), Stop> {
        let [across, down] = self.pitch;
        for (i, j) in (0..down).flat_map(|j| (0..across).map(move |i| (i, j))) {
            ticker.spend(64)?;
            let from = self.origin[0] + 64 * j * across + i;
            let to = self.origin[1] + 64 * i * down + j;
            let mut block = std::array::from_fn(|line| self.words[from + line * across]);
            transpose(&mut block);
            for (line, word) in block.into_iter().enumerate() {
                self.words[to + line * down] = word;
            }
        }
        Ok(())
    }
}

impl View {
    #[inline(always)]
    fn has(&self, cells: u64) -> bool {
        cells >> self.at & 1 == 1
    }

    #[inline(always)]
    fn is_corner(&self) -> bool {
        self.has((self.before ^ self.after) & !(self.onward | self.on_piece))
    }

    #[inline(always)]
    fn is_straight(&self) -> bool {
        self.has(self.onward & !(self.before | self.after | self.on_piece))
    }
}

/// Marks a branch as unlikely, which keeps it off the chain of loads from one corner to the next.
#[cold]
fn rarely() {}

/// Transposes 64 by 64 bits, by exchanging two quarters of ever smaller squares.
fn transpose(block: &mut [u64; 64]) {
    fn exchange<const HALF: usize>(block: &mut [u64; 64]) {
        let low_halves = u64::MAX / ((1 << HALF) + 1);
        for square in block.chunks_exact_mut(2 * HALF) {
            let (upper, lower) = square.split_at_mut(HALF);
            for (upper, lower) in upper.iter_mut().zip(lower) {
                let differing = (*upper >> HALF ^ *lower) & low_halves;
                *upper ^= differing << HALF;
                *lower ^= differing;
            }
        }
    }
    exchange::<32>(block);
    exchange::<16>(block);
    exchange::<8>(block);
    exchange::<4>(block);
    exchange::<2>(block);
    exchange::<1>(block);
}
