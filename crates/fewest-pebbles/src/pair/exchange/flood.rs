//! Shortest routes across roomy grids, by flooding tiles of 8 by 8 cells, one word each.
//!
//! A route is as long as the taxicab distance plus twice its steps away from the target. So level n
//! floods all that n such steps reach, with the steps towards the target for free: A* without a heap.
//! Neighbours' distances differ by exactly one, so a level's parity is all it takes to trace routes back.

use fewest_base::budget::{Budget, Reservation, Stop, Ticker};
use fewest_base::machine;
use fewest_model::puzzle::Grid;

use super::heading::{Exits, Heading, Point};
use super::query::{Query, Shortest};

/// Bit 8y + x of a tile is its cell (x, y).
const FIRST_COLUMN: u64 = 0x0101_0101_0101_0101;
const LAST_COLUMN: u64 = FIRST_COLUMN << 7;

/// The cells whose level may be even, and those whose level may be odd. Unseen cells are in both, walls in neither.
type Tile = [u64; 2];

/// Cells of one tile that the flood has come to.
#[derive(Clone, Copy)]
struct Seed {
    cells: u64,
    column: u32,
    row: u32,
}

struct Flood {
    /// Row after row, inside a frame of walls.
    tiles: Vec<Tile>,
    across: usize,
    target: Point,
    /// For each column of tiles, the cells from which left is towards the target, and those from which right is.
    sideways: Vec<[u64; 2]>,
    /// The same for each row of tiles, for up and down.
    upright: Vec<[u64; 2]>,
    /// Seeds of this level and of the next.
    now: Vec<Seed>,
    next: Vec<Seed>,
    memory: Reservation,
}

/// A shortest route, from its end back.
pub(super) struct Route {
    pub(super) cells: Vec<u32>,
    /// The first place at which another shortest route parts from it, and that route from there back.
    pub(super) fork: Option<(usize, Vec<u32>)>,
}

pub(super) fn shortest(grid: &Grid, query: Query, budget: &Budget) -> Result<Option<Shortest>, Stop> {
    Ok(search(grid, query, budget)?.map(|(_, shortest)| shortest))
}

pub(super) fn route(grid: &Grid, [from, to]: [u32; 2], budget: &Budget) -> Result<Option<Route>, Stop> {
    let [start, end] = [from, to].map(|cell| Point::from(grid.coordinates(cell)));
    let query = Query { from: start, exits: Exits::at(grid, start), to: end, limit: u64::MAX };
    let Some((mut flood, Shortest { length, .. })) = search(grid, query, budget)? else { return Ok(None) };
    flood.memory.grow(8 * length as usize)?;
    let mut ticker = budget.ticker();
    let mut trace = |mut here: Point, length: usize| -> Result<_, Stop> {
        let mut cells = machine::with_capacity(length + 1)?;
        let mut fork = None;
        for place in 0..length {
            ticker.tick()?;
            cells.extend(grid.cell_at(here[0].into(), here[1].into()));
            // The flood has walled the start up, so its neighbours have no parents.
            let mut parents = flood.parents(here).iter().map(move |heading| heading.step(here));
            here = parents.next().unwrap_or(start);
            if let Some(other) = parents.next()
                && fork.is_none()
            {
                fork = Some((place, other));
            }
        }
        cells.push(from);
        Ok((cells, fork))
    };
    let (cells, fork) = trace(end, length as usize)?;
    let Some((place, other)) = fork else { return Ok(Some(Route { cells, fork: None })) };
    let (other_route, _) = trace(other, length as usize - place - 1)?;
    Ok(Some(Route { cells, fork: Some((place, other_route)) }))
}

fn search(grid: &Grid, query: Query, budget: &Budget) -> Result<Option<(Flood, Shortest)>, Stop> {
    let mut ticker = budget.ticker();
    let mut flood = Flood::new(grid, query.to, budget)?;
    let start = Seed::at(query.from);
    let goal = Seed::at(query.to);
    for cells in flood.tile(start).iter_mut() {
        *cells &= !start.cells;
    }
    for first in query.exits.iter().map(|heading| heading.step(query.from)) {
        let is_nearer = flood.to_target(first) < flood.to_target(query.from);
        let seeds = if is_nearer { &mut flood.now } else { &mut flood.next };
        seeds.push(Seed::at(first));
    }

    let mut length = flood.to_target(query.from);
    let mut parity = 0;
    while length <= query.limit && !(flood.now.is_empty() && flood.next.is_empty()) {
        let mut has_arrived = false;
        // Depth first, since two routes to the target end the search before the level is complete.
        while let Some(seed) = flood.now.pop() {
            ticker.tick()?;
            flood.spread(seed, parity)?;
            if (seed.column, seed.row) == (goal.column, goal.row) && !has_arrived {
                has_arrived = flood.parity(query.to).is_some();
                if has_arrived && !flood.has_one_route(length, &mut ticker)? {
                    return Ok(Some((flood, Shortest { length, is_unique: false })));
                }
            }
        }
        if has_arrived {
            let is_unique = flood.has_one_route(length, &mut ticker)?;
            return Ok(Some((flood, Shortest { length, is_unique })));
        }
        std::mem::swap(&mut flood.now, &mut flood.next);
        length += 2;
        parity ^= 1;
    }
    Ok(None)
}

impl Seed {
    #[inline]
    fn at(point: Point) -> Seed {
        let [x, y] = point.map(|coordinate| coordinate.wrapping_add(8));
        Seed { cells: 1 << (y % 8 * 8 + x % 8), column: x / 8, row: y / 8 }
    }
}

impl Flood {
    fn new(grid: &Grid, target: Point, budget: &Budget) -> Result<Flood, Stop> {
        let across = grid.width().div_ceil(8) as usize + 2;
        let down = grid.height().div_ceil(8) as usize + 2;
        let memory = budget.reserve(size_of::<Tile>() * (across * down + across + down))?;
        let mut tiles = vec![[0; 2]; across * down];
        let mut ticker = budget.ticker();
        for (band, y) in tiles.chunks_exact_mut(across).skip(1).zip((0..grid.height()).step_by(8)) {
            for (tiles, x) in band[1..across - 1].chunks_mut(8).zip((0..).step_by(64)) {
                ticker.tick()?;
                let rows = std::array::from_fn(|row| grid.row_bits(x, y + row as u32));
                for (tile, cells) in tiles.iter_mut().zip(transpose_bytes(rows)) {
                    *tile = [cells; 2];
                }
            }
        }
        let sideways = towards(across, target[0], |lines| ((1 << lines) - 1) * FIRST_COLUMN);
        let upright = towards(down, target[1], |lines| ((1u128 << (8 * lines)) - 1) as u64);
        Ok(Flood { tiles, across, target, sideways, upright, now: Vec::new(), next: Vec::new(), memory })
    }

    #[inline]
    fn tile(&mut self, seed: Seed) -> &mut Tile {
        &mut self.tiles[seed.row as usize * self.across + seed.column as usize]
    }

    #[inline]
    fn to_target(&self, [x, y]: Point) -> u64 {
        u64::from(x.abs_diff(self.target[0])) + u64::from(y.abs_diff(self.target[1]))
    }

    /// The parity of the level that reached this place, if one has.
    #[inline]
    fn parity(&self, point: Point) -> Option<bool> {
        let seed = Seed::at(point);
        let [even, odd] = self.tiles[seed.row as usize * self.across + seed.column as usize];
        ((even ^ odd) & seed.cells != 0).then_some(odd & seed.cells != 0)
    }

    /// Floods the seed's tile towards the target, and makes seeds of all unseen cells beside what it covered.
    #[inline(always)]
    fn spread(&mut self, seed: Seed, parity: usize) -> Result<(), Stop> {
        let [left, right] = self.sideways[seed.column as usize];
        let [up, down] = self.upright[seed.row as usize];
        let tile = self.tile(seed);
        let unseen = tile[0] & tile[1];
        let mut cells = seed.cells & unseen;
        if cells == 0 {
            return Ok(());
        }
        let into = [(left & !FIRST_COLUMN) >> 1, (right & !LAST_COLUMN) << 1, up >> 8, down << 8].map(|to| to & unseen);
        let grow = |c: u64| c | c >> 1 & into[0] | c << 1 & into[1] | c >> 8 & into[2] | c << 8 & into[3];
        loop {
            let before = grow(grow(grow(cells)));
            cells = grow(before);
            if cells == before || cells == unseen {
                break;
            }
        }
        tile[parity ^ 1] &= !cells;

        let beside = (cells & !FIRST_COLUMN) >> 1 | (cells & !LAST_COLUMN) << 1 | cells >> 8 | cells << 8;
        let Seed { column, row, .. } = seed;
        self.add_seed(false, Seed { cells: beside & unseen & !cells, column, row })?;
        self.add_seed(left & 1 != 0, Seed { cells: (cells & FIRST_COLUMN) << 7, column: column - 1, row })?;
        self.add_seed(right >> 63 != 0, Seed { cells: (cells & LAST_COLUMN) >> 7, column: column + 1, row })?;
        self.add_seed(up & 1 != 0, Seed { cells: cells << 56, column, row: row - 1 })?;
        self.add_seed(down >> 63 != 0, Seed { cells: cells >> 56, column, row: row + 1 })
    }

    #[inline(always)]
    fn add_seed(&mut self, is_free: bool, seed: Seed) -> Result<(), Stop> {
        let [even, odd] = *self.tile(seed);
        if seed.cells & even & odd != 0 {
            let seeds = if is_free { &mut self.now } else { &mut self.next };
            if seeds.len() == seeds.capacity() {
                self.memory.grow(seeds.len() * size_of::<Seed>())?;
            }
            seeds.push(seed);
        }
        Ok(())
    }

    /// The ways to the flooded neighbours that are nearer to the start.
    #[inline(always)]
    fn parents(&self, here: Point) -> Exits {
        let is_odd = self.parity(here) == Some(true);
        let is_parent = |heading: &Heading| {
            let axis = heading.axis();
            // The step from the neighbour to here raised the level if it led away from the target.
            let raised =
                if heading.is_forward() { here[axis] < self.target[axis] } else { here[axis] > self.target[axis] };
            self.parity(heading.step(here)) == Some(is_odd != raised)
        };
        Exits((0..4).map(|heading| u8::from(is_parent(&Heading(heading))) << heading).sum())
    }

    /// Whether each cell on the way back from the target has one parent.
    fn has_one_route(&self, length: u64, ticker: &mut Ticker<'_>) -> Result<bool, Stop> {
        let mut here = self.target;
        for _ in 1..length {
            ticker.tick()?;
            let parents = self.parents(here);
            match parents.iter().next() {
                Some(only) if parents.without(only).is_empty() => here = only.step(here),
                _ => return Ok(false),
            }
        }
        Ok(true)
    }
}

/// For each of `count` tiles along an axis, the cells after the `target` and those before it.
fn towards(count: usize, target: u32, first_lines: impl Fn(usize) -> u64) -> Vec<[u64; 2]> {
    let below = |limit: usize, tile: usize| first_lines(limit.saturating_sub(8 * tile).min(8));
    (0..count).map(|tile| [!below(target as usize + 9, tile), below(target as usize + 8, tile)]).collect()
}

/// Turns 8 rows of 64 cells into 8 tiles.
#[inline]
fn transpose_bytes(mut words: [u64; 8]) -> [u64; 8] {
    for half in [4, 2, 1] {
        let low_halves = u64::MAX / ((1 << (8 * half)) + 1);
        for upper in (0..8).filter(|upper| upper & half == 0) {
            let differing = (words[upper] >> (8 * half) ^ words[upper + half]) & low_halves;
            words[upper] ^= differing << (8 * half);
            words[upper + half] ^= differing;
        }
    }
    words
}
