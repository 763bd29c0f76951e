//! One glider with a goal and a few helpers, on a grid of up to 64 by 64, with a position in one word.

use fewest_model::puzzle::{Finite, Grid, Named, Rule};

/// A place is `64 * y + x`.
const PLACE_BITS: u32 = 12;
const PLACES: usize = 1 << PLACE_BITS;

/// Up, left, right and down.
const WAYS: [(i32, i32); 4] = [(0, -1), (-1, 0), (1, 0), (0, 1)];

pub(super) const MOST_HELPERS: usize = 4;
pub(super) const FAR: u16 = u16::MAX;

/// The hero's place, and above it the helpers', rising. The top bits hold a [`rise`].
pub(super) type Key = u64;
const RISE: u32 = 60;

/// What the move that reached the position added to its cost plus the hero's distance.
pub(super) fn rise(key: Key) -> usize {
    (key >> RISE) as usize
}

#[inline(always)]
pub(super) fn with_rise(key: Key, rise: usize) -> Key {
    key & ((1 << RISE) - 1) | (rise as u64) << RISE
}

/// Robot 0 is the hero.
#[inline(always)]
pub(super) fn place(key: Key, robot: usize) -> usize {
    (key >> (PLACE_BITS * robot as u32)) as usize % PLACES
}

/// The one piece that has a goal, if all glide along rows and columns and the others are few.
pub(super) fn hero(puzzle: &Finite) -> Option<usize> {
    let grid = puzzle.board.grid()?;
    let pieces = &puzzle.pieces;
    let fits = grid.width().max(grid.height()) <= 64 && (2..=1 + MOST_HELPERS).contains(&pieces.len());
    if !fits {
        return None;
    }
    let with_goal: Vec<usize> = (0..pieces.len()).filter(|&piece| pieces[piece].goal.cells().is_some()).collect();
    let &[hero] = with_goal.as_slice() else { return None };
    let is_alone = puzzle.setting.classes().any(|class| class == (hero..hero + 1));
    let glides = |rule: &Rule| rule.motions() == Rule::from(Named::Glide).motions();
    (is_alone && puzzle.setting.rules.iter().all(glides)).then_some(hero)
}

pub(super) struct Board<'a> {
    grid: &'a Grid,
    /// By place and way: the cells that a glide passes on the empty board.
    room: Box<[[i16; 4]; PLACES]>,
    /// The same, if nothing were in the way but a robot so many places on, plus [`PLACES`].
    room_beside: Box<[[i16; 4]; 2 * PLACES]>,
    /// By place: the hero's distance from its goal as a rook. Helpers can do no more than make it one.
    left: Box<[u16; PLACES]>,
    /// By place, for a cell's number `n`: `n`, and "`n` choose `k`" for `k` from 2. They add up to a set's rank.
    choices: Box<[[u32; MOST_HELPERS]; PLACES]>,
    pub(super) start: Key,
}

fn table<T: Copy, const N: usize>(value: T) -> Box<[T; N]> {
    vec![value; N].try_into().unwrap_or_else(|_| unreachable!("it has that length"))
}

/// The ways to choose `k` among `n`.
pub(super) fn binomial(n: usize, k: usize) -> u64 {
    (0..k as u64).fold(1, |ways, taken| ways * (n as u64).saturating_sub(taken) / (taken + 1))
}

impl<'a> Board<'a> {
    /// The helpers must have at most 2^32 arrangements.
    pub(super) fn new(puzzle: &'a Finite, grid: &'a Grid, hero: usize) -> Board<'a> {
        let place = |cell: u32| {
            let (x, y) = grid.coordinates(cell);
            (64 * y + x) as usize
        };
        let ray =
            |cell: u32, (dx, dy): (i32, i32)| std::iter::successors(Some(cell), move |&cell| grid.shift(cell, dx, dy));
        let mut room = table([0; 4]);
        let mut room_beside = table([i16::MAX; 4]);
        let mut left = table(FAR);
        let mut choices = table([0; MOST_HELPERS]);
        // A robot in the next row may pass for one in this, but only beyond the edge.
        for (way, (dx, dy)) in WAYS.into_iter().enumerate() {
            for distance in 1..64 {
                let offset = distance * (64 * dy + dx);
                room_beside[(PLACES as i32 + offset) as usize][way] = distance as i16 - 1;
            }
        }
        for (number, cell) in puzzle.board.cells().enumerate() {
            room[place(cell)] = WAYS.map(|way| ray(cell, way).count() as i16 - 1);
            choices[place(cell)] = std::array::from_fn(|k| binomial(number, k + 1) as u32);
        }
        let mut queue = puzzle.pieces[hero].goal.cells().unwrap_or_default().to_vec();
        let mut done = 0;
        queue.iter().for_each(|&goal| left[place(goal)] = 0);
        while let Some(&cell) = queue.get(done) {
            for next in WAYS.into_iter().flat_map(|way| ray(cell, way)) {
                if left[place(next)] == FAR {
                    left[place(next)] = left[place(cell)] + 1;
                    queue.push(next);
                }
            }
            done += 1;
        }
        let mut places: Vec<usize> = puzzle.pieces.iter().map(|piece| place(piece.start)).collect();
        places.swap(0, hero);
        places[1..].sort_unstable();
        let start = places.iter().rfold(0, |key, &place| key << PLACE_BITS | place as u64);
        Board { grid, room, room_beside, left, choices, start }
    }

    pub(super) fn cell(&self, place: usize) -> u32 {
        self.grid.index(place as u32 % 64, place as u32 / 64)
    }

    #[inline(always)]
    pub(super) fn left(&self, key: Key) -> u16 {
        self.left[place(key, 0)]
    }

    /// The rank of the helpers' cells among all sets of so many.
    #[inline(always)]
    pub(super) fn rank_of_helpers<const H: usize>(&self, key: Key) -> usize {
        (0..H).map(|helper| self.choices[place(key, 1 + helper)][helper] as usize).sum()
    }

    /// The number of the hero's cell.
    #[inline(always)]
    pub(super) fn rank_of_hero(&self, key: Key) -> usize {
        self.choices[place(key, 0)][0] as usize
    }

    /// Where a robot on `from` stops in each way, which is `from` if it cannot move.
    #[inline(always)]
    fn glides<const H: usize>(&self, from: usize, others: [usize; H]) -> [usize; 4] {
        let mut room = self.room[from];
        for other in others {
            let beside = self.room_beside[(PLACES + other - from) % (2 * PLACES)];
            (0..4).for_each(|way| room[way] = room[way].min(beside[way]));
        }
        std::array::from_fn(|way| {
            (from as i32 + i32::from(room[way]) * (64 * WAYS[way].1 + WAYS[way].0)) as usize % PLACES
        })
    }

    /// The position after each glide of the hero, or the same where it cannot move. None has a rise yet.
    #[inline(always)]
    pub(super) fn hero_moves<const H: usize>(&self, key: Key) -> [Key; 4] {
        let hero = place(key, 0);
        let helpers = std::array::from_fn::<_, H, _>(|helper| place(key, 1 + helper));
        self.glides(hero, helpers).map(|to| with_rise(key, 0) ^ (hero ^ to) as u64)
    }

    /// The same for a helper.
    #[inline(always)]
    pub(super) fn helper_moves<const H: usize>(&self, key: Key, helper: usize) -> [Key; 4] {
        let others: [usize; H] = std::array::from_fn(|robot| place(key, robot + usize::from(robot > helper)));
        self.glides(place(key, 1 + helper), others).map(|mut carried| {
            let mut next = others[0] as u64;
            for (robot, &other) in (1..).zip(&others[1..]) {
                next |= (carried.min(other) as u64) << (PLACE_BITS * robot);
                carried = carried.max(other);
            }
            next | (carried as u64) << (PLACE_BITS * H as u32)
        })
    }
}
