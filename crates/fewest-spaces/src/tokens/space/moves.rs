//! Move tables: where each rule takes a piece, forwards and backwards in time.
//!
//! Leaps are lists. Every other gait walks a table of the next cell in its direction, so the tables stay
//! linear in the cells even for riders.

use fewest_base::budget::{Reservation, Stop};
use fewest_base::work::Meter;
use fewest_model::puzzle::{Feature, Finite, FiniteBoard, Gait, Grid, Label, Motion, Network};

pub const NOWHERE: u32 = u32::MAX;

/// The direction of time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Way {
    Forward,
    Backward,
}

impl Way {
    #[inline]
    pub fn opposite(self) -> Way {
        if self == Way::Forward { Way::Backward } else { Way::Forward }
    }
}

/// What a position holds besides its pieces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Phase {
    pub turn: u32,
    /// The cell of the piece that has just had a run, if its side has this turn too. Else [`NOWHERE`].
    pub barred: u32,
}

impl Phase {
    pub const FIRST: Phase = Phase { turn: 0, barred: NOWHERE };
}

/// A change of position in the direction of the search, and the phase that it leads to.
#[derive(Clone, Copy, Debug)]
pub struct Transition {
    pub piece: usize,
    pub from: u32,
    pub to: u32,
    pub phase: Phase,
}

/// A list of cells for each cell.
#[derive(Default)]
struct Lists {
    ends: Vec<[u32; 2]>,
    cells: Vec<u32>,
}

impl Lists {
    fn push(&mut self, cells: impl Iterator<Item = u32>) {
        let start = self.cells.len() as u32;
        self.cells.extend(cells);
        self.ends.push([start, self.cells.len() as u32]);
    }
}

struct Rule {
    /// By [`Way`].
    leaps: [Lists; 2],
    /// The other gaits, each with its direction. Directions `d` and `d ^ 1` are opposite.
    rays: Vec<(Gait, usize)>,
    is_reversible: bool,
    /// By [`Way`]: the leaps from each cell as bits, on boards of up to 64 cells.
    masks: [Vec<u64>; 2],
}

impl Rule {
    fn new(leaps: [Lists; 2], rays: Vec<(Gait, usize)>, is_reversible: bool) -> Rule {
        let masks = leaps.each_ref().map(|lists| {
            if lists.ends.len() > 64 {
                return Vec::new();
            }
            let lists = lists.ends.iter().map(|&[start, end]| &lists.cells[start as usize..end as usize]);
            lists.map(|cells| cells.iter().fold(0, |mask, cell| mask | 1 << cell)).collect()
        });
        Rule { leaps, rays, is_reversible, masks }
    }
}

/// An offset, for the pieces of a label.
#[derive(Clone, Copy)]
struct Direction<'a> {
    label: &'a Label,
    dx: i32,
    dy: i32,
}

impl Direction<'_> {
    fn opposite(self) -> Self {
        Direction { dx: -self.dx, dy: -self.dy, ..self }
    }

    /// Labels that have one list of cells to keep out of, or none, share their tables.
    fn shares_table(self, other: Self) -> bool {
        let keep_out = |label: &Label| label.keep_out.as_ref().map(|cells| cells.as_ptr());
        self.dx == other.dx && self.dy == other.dy && keep_out(self.label) == keep_out(other.label)
    }
}

struct NumberedGrid<'a> {
    grid: &'a Grid,
    cells: &'a [u32],
    number_of: &'a [u32],
}

impl NumberedGrid<'_> {
    /// The number of the cell to which an offset leads.
    #[inline]
    fn shift(&self, cell: u32, Direction { label, dx, dy }: Direction<'_>) -> Option<u32> {
        let next = self.grid.shift(cell, dx, dy)?;
        (label.may_enter(next) && label.may_enter(cell)).then(|| self.number_of[next as usize])
    }

    /// The same for every cell, with [`NOWHERE`] where it leads to none.
    fn next_cells(&self, direction: Direction<'_>, meter: &mut Meter<'_>) -> Result<Vec<u32>, Stop> {
        let mut next = Vec::with_capacity(self.cells.len());
        for cells in self.cells.chunks(4096) {
            meter.spend(6 * cells.len())?;
            next.extend(cells.iter().map(|&cell| self.shift(cell, direction).unwrap_or(NOWHERE)));
        }
        Ok(next)
    }
}

/// The cells that `seeds` reach through `open` ones, and themselves.
#[inline(always)]
pub fn flood(neighbours: &[u64], seeds: u64, open: u64) -> u64 {
    let mut region = seeds;
    let mut unspread = seeds;
    while unspread != 0 {
        let added = neighbours[unspread.trailing_zeros() as usize] & open & !region;
        region |= added;
        unspread = unspread & (unspread - 1) | added;
    }
    region
}

pub struct Moves {
    len: usize,
    rules: Vec<Rule>,
    /// For each direction, the cell after each cell, or [`NOWHERE`].
    next: Vec<Vec<u32>>,
    /// No piece has more moves than this.
    pub most: usize,
}

impl Moves {
    /// A rule for each of `labels`, on the numbers that `number_of` gives to `cells`.
    pub fn new(
        puzzle: &Finite,
        labels: &[u32],
        cells: &[u32],
        number_of: &[u32],
        memory: &mut Reservation,
        meter: &mut Meter<'_>,
    ) -> Result<Moves, Stop> {
        let mut moves = Moves { len: cells.len(), rules: Vec::new(), next: Vec::new(), most: 0 };
        let labels = labels.iter().map(|&label| &puzzle.setting.labels[label as usize]);
        match &puzzle.board {
            FiniteBoard::Network(network) => {
                for label in labels {
                    moves.add_lanes(puzzle, network, label, cells, memory, meter)?;
                }
            }
            FiniteBoard::Grid(grid) => {
                let board = NumberedGrid { grid, cells, number_of };
                let mut directions = Vec::new();
                for label in labels {
                    let motions = puzzle.setting.rules[label.rule as usize].motions();
                    moves.add_motions(&board, label, motions, &mut directions, memory, meter)?;
                }
                for direction in directions {
                    memory.grow(4 * cells.len())?;
                    moves.next.push(board.next_cells(direction, meter)?);
                }
            }
        }
        Ok(moves)
    }

    /// Adds the rule of a label on a graph.
    fn add_lanes(
        &mut self,
        puzzle: &Finite,
        network: &Network,
        label: &Label,
        cells: &[u32],
        memory: &mut Reservation,
        meter: &mut Meter<'_>,
    ) -> Result<(), Stop> {
        let is_still = puzzle.setting.rules[label.rule as usize].is_still();
        let is_open = |cell: u32| label.may_enter(cell) && !is_still;
        let mut leaps = [Lists::default(), Lists::default()];
        for &cell in cells {
            for (lists, ends) in leaps.iter_mut().zip([network.successors(cell), network.predecessors(cell)]) {
                memory.grow(8 + 4 * ends.len())?;
                meter.spend(20 + ends.len())?;
                lists.push(ends.iter().copied().filter(|&end| is_open(end) && is_open(cell)));
                self.most = self.most.max(ends.len());
            }
        }
        let is_reversible = !puzzle.features().has(Feature::OneWay);
        self.rules.push(Rule::new(leaps, Vec::new(), is_reversible));
        Ok(())
    }

    /// Adds the rule of a label on a grid, and to `directions` those of its rays that are new.
    fn add_motions<'a>(
        &mut self,
        board: &NumberedGrid<'_>,
        label: &'a Label,
        motions: &[Motion],
        directions: &mut Vec<Direction<'a>>,
        memory: &mut Reservation,
        meter: &mut Meter<'_>,
    ) -> Result<(), Stop> {
        let direction = |motion: &Motion| Direction { label, dx: motion.dx, dy: motion.dy };
        let offsets: Vec<_> = motions.iter().filter(|motion| motion.gait.leaps()).map(direction).collect();
        u32::try_from(self.len.saturating_mul(offsets.len())).map_err(|_| Stop::Memory)?;
        memory.grow(self.len * (16 + 8 * offsets.len()))?;
        let mut forward = Lists::default();
        let mut backward = Lists::default();
        for &cell in board.cells {
            meter.spend(10 + 12 * offsets.len())?;
            forward.push(offsets.iter().filter_map(|&offset| board.shift(cell, offset)));
            backward.push(offsets.iter().filter_map(|&offset| board.shift(cell, offset.opposite())));
        }
        let mut rays = Vec::new();
        for motion in motions.iter().filter(|motion| !motion.gait.leaps()) {
            let ray = direction(motion);
            let number = directions.iter().position(|known| known.shares_table(ray)).unwrap_or(directions.len());
            if number == directions.len() {
                directions.extend([ray, ray.opposite()]);
            }
            rays.push((motion.gait, number));
        }
        let can_be_undone = |motion: &Motion| {
            let is_way_back =
                |back: &Motion| back.gait == motion.gait && back.dx == -motion.dx && back.dy == -motion.dy;
            !motion.gait.glides() && motions.iter().any(is_way_back)
        };
        let longest_ray = board.grid.width().max(board.grid.height()) as usize;
        self.most = self.most.max(offsets.len() + rays.len() * longest_ray);
        self.rules.push(Rule::new([forward, backward], rays, motions.iter().all(can_be_undone)));
        Ok(())
    }

    pub fn rule_count(&self) -> usize {
        self.rules.len()
    }

    pub fn has_only_leaps(&self) -> bool {
        self.rules.iter().all(|rule| rule.rays.is_empty())
    }

    /// Whether every move can be taken back.
    pub fn is_reversible(&self) -> bool {
        self.rules.iter().all(|rule| rule.is_reversible)
    }

    /// Whether some rule asks for the side of the piece that it jumps.
    pub fn minds_sides(&self) -> bool {
        self.rules.iter().flat_map(|rule| &rule.rays).any(|(gait, _)| gait.sees_sides())
    }

    #[inline]
    pub fn leaps(&self, rule: u32, way: Way, cell: u32) -> &[u32] {
        let lists = &self.rules[rule as usize].leaps[way as usize];
        let [start, end] = lists.ends[cell as usize];
        &lists.cells[start as usize..end as usize]
    }

    /// The leaps from each cell as bits. Empty if the board has more than 64 cells.
    #[inline]
    pub fn masks(&self, rule: u32, way: Way) -> &[u64] {
        &self.rules[rule as usize].masks[way as usize]
    }

    /// Visits the cells that a piece on `from` could reach if they were empty, some perhaps twice.
    ///
    /// Backwards, these are the cells from which it could have come.
    #[inline(always)]
    pub fn reach(
        &self,
        rule: u32,
        way: Way,
        from: u32,
        is_empty: impl Fn(u32) -> bool,
        is_foe: impl Fn(u32) -> bool,
        mut visit: impl FnMut(u32),
    ) {
        for &cell in self.leaps(rule, way, from) {
            visit(cell);
        }
        for &(gait, direction) in &self.rules[rule as usize].rays {
            let table = self.next[direction ^ way as usize].as_slice();
            let next = |cell: u32| table.get(cell as usize).copied().unwrap_or(NOWHERE);
            let is_open = |cell: u32| cell != NOWHERE && is_empty(cell);
            let stops = |cell: u32| if cell == NOWHERE { gait.stops_at_walls() } else { !is_empty(cell) };
            let mut cell = next(from);
            match gait {
                Gait::Glide | Gait::GlideToPiece
                    if way == Way::Backward && !stops(self.next[direction][from as usize]) =>
                {
                    continue;
                }
                Gait::Glide | Gait::GlideToPiece if way == Way::Forward => {
                    let mut last = NOWHERE;
                    while is_open(cell) {
                        last = cell;
                        cell = next(cell);
                    }
                    if cell != NOWHERE && stops(next(cell)) {
                        visit(cell);
                    }
                    cell = if stops(cell) { last } else { NOWHERE };
                }
                Gait::Ride | Gait::Drive | Gait::Glide | Gait::GlideToPiece => {
                    while is_open(cell) {
                        visit(cell);
                        cell = next(cell);
                    }
                }
                Gait::Jump | Gait::JumpOther => {
                    let may_jump = cell != NOWHERE && !is_empty(cell) && (!gait.sees_sides() || is_foe(cell));
                    cell = if may_jump { next(cell) } else { NOWHERE };
                }
                Gait::Mirror => {
                    let mut gap = 0;
                    while is_open(cell) {
                        gap += 1;
                        cell = next(cell);
                    }
                    cell = next(cell);
                    for _ in 0..gap {
                        cell = if is_open(cell) { next(cell) } else { NOWHERE };
                    }
                }
                Gait::Leap => {}
                Gait::Push => unreachable!("this space takes no pushes"),
            }
            if cell != NOWHERE {
                visit(cell);
            }
        }
    }

    /// Visits each cell from which a piece could come to `to` if unseen pieces stood wherever that helps.
    ///
    /// `is_empty` speaks of the pieces that are seen. `visit` says whether to go further along the same line.
    #[inline]
    pub fn relaxed_sources(
        &self,
        rule: u32,
        to: u32,
        is_empty: impl Fn(u32) -> bool,
        mut visit: impl FnMut(u32) -> bool,
    ) {
        for &cell in self.leaps(rule, Way::Backward, to) {
            if is_empty(cell) {
                visit(cell);
            }
        }
        for &(gait, direction) in &self.rules[rule as usize].rays {
            let table = self.next[direction ^ 1].as_slice();
            let next = |cell: u32| table.get(cell as usize).copied().unwrap_or(NOWHERE);
            let mut cell = to;
            loop {
                cell = if gait.slides() { next(cell) } else { next(next(cell)) };
                if cell == NOWHERE {
                    break;
                }
                let goes_on = if is_empty(cell) { visit(cell) } else { gait.mirrors() };
                if !goes_on || !(gait.slides() || gait.mirrors()) {
                    break;
                }
            }
        }
    }

    /// Numbers that are equal only for equal tables.
    pub fn signature(&self) -> Vec<u32> {
        let mut numbers = vec![self.len as u32, self.rules.len() as u32, self.next.len() as u32];
        for rule in &self.rules {
            numbers.extend(rule.leaps[0].ends.iter().map(|ends| ends[1]));
            numbers.extend(&rule.leaps[0].cells);
            numbers.push(rule.rays.len() as u32);
            numbers.extend(rule.rays.iter().flat_map(|&(gait, direction)| [gait as u32, direction as u32]));
        }
        numbers.extend(self.next.iter().flatten());
        numbers
    }
}
