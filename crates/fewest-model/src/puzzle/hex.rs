//! The hexagonal lattice. It is kept as a grid on which every other place is a wall, so that `[x, y]` is where a
//! diagram draws the cell, and each rule has the six offsets to the neighbours. The literal rules need no more.

use fewest_base::error::Error;
use fewest_base::words::brief;

use super::{Board, Cell, Finite, FiniteBoard, Grid, Motion, Named, Rule, Setup};

/// From a cell to its neighbours, in reading order.
pub const HEX_OFFSETS: [(i32, i32); 6] = [(-1, -1), (1, -1), (-2, 0), (2, 0), (-1, 1), (1, 1)];

impl Board {
    /// A board whose cells have six neighbours, at `(±2, 0)` and `(±1, ±1)`. In a rule, the offset `[0, 1]` stands for those.
    ///
    /// Fails if it is empty or too large, or unless `x + y` is even for all cells or odd for all.
    ///
    /// ```
    /// use fewest::{Board, Budget, Setup, Solver};
    /// let triangle = Board::hex(5, 3, |x, y| (x + y) % 2 == 0 && x.abs_diff(2) <= y)?;
    /// let mut setup = Setup::new(triangle);
    /// setup.piece("a", (2, 0), (4, 2));
    /// assert_eq!(Solver::default().solve(&setup.build()?, &Budget::unlimited()).cost, Some(2.into()));
    /// # Ok::<(), fewest::Error>(())
    /// ```
    pub fn hex(width: usize, height: usize, is_cell: impl FnMut(usize, usize) -> bool) -> Result<Board, Error> {
        Board::check_size(width, height)?;
        let grid = Grid::from_fn(width, height, is_cell);
        let mut places = grid.cells().map(|cell| grid.coordinates(cell));
        let (x, y) = places.next().ok_or_else(|| Error::new("a hexagonal board needs a cell"))?;
        if let Some((other_x, other_y)) = places.find(|(other_x, other_y)| (x + y + other_x + other_y) % 2 == 1) {
            return Err(Error::new(format!(
                "[{x}, {y}] and [{other_x}, {other_y}] are not on one hexagonal lattice, where neighbours differ by [±2, 0] or [±1, ±1]"
            )));
        } else if height == 1 && x % 2 == 1 {
            return Err(Error::new("on a hexagonal board of one row, x counts from a cell's place, so it is even"));
        }
        drop(places);
        Ok(grid.into_hex().into())
    }
}

impl Rule {
    /// The rule as a hexagonal board has it, or why it has no meaning there.
    pub(super) fn on_hex(&self) -> Result<Rule, String> {
        let mut motions = Vec::new();
        for &motion in self.motions() {
            let [short, long] = [motion.dx.abs().min(motion.dy.abs()), motion.dx.abs().max(motion.dy.abs())];
            if [short, long] != [0, 1] {
                let name = self.name().map(|name| format!(" of `{}`", name.word())).unwrap_or_default();
                return Err(format!(
                    "the offset [{short}, {long}]{name} has no meaning with `lattice = \"hex\"`; [0, 1] stands for the six neighbours"
                ));
            } else if !motion.images().iter().all(|image| self.motions().contains(image)) {
                return Err(TOWARD.to_owned());
            }
            motions.extend(HEX_OFFSETS.map(|(dx, dy)| Motion { dx, dy, ..motion }));
        }
        Ok(Rule::new(motions))
    }

    /// What [`on_hex`](Rule::on_hex) was given.
    fn off_hex(&self) -> Rule {
        Rule::new(self.motions().iter().flat_map(|&motion| Motion { dx: 0, dy: 1, ..motion }.images()).collect())
    }
}

pub(crate) const TOWARD: &str = "`toward` has no meaning with `lattice = \"hex\"`";

impl FiniteBoard {
    /// Whether its cells have six neighbours.
    #[inline]
    pub fn is_hex(&self) -> bool {
        self.grid().is_some_and(Grid::is_hex)
    }

    /// The rule by which a piece steps to any neighbour.
    pub fn step_rule(&self) -> Rule {
        let step = Rule::from(Named::Step);
        if self.is_hex() { step.on_hex().expect("a step has the offset [0, 1]") } else { step }
    }
}

impl Finite {
    /// The [rules in use](super::Setting::rules) as a file states them: on a hexagonal board, with the offset `[0, 1]`.
    pub fn stated_rules(&self) -> Vec<Rule> {
        let stated = |rule: &Rule| if self.board.is_hex() { rule.off_hex() } else { rule.clone() };
        self.setting.rules.iter().map(stated).collect()
    }
}

pub(super) fn refuse_without_meaning(setup: &Setup) -> Result<(), Error> {
    let keys = [("blocks", setup.blocks), ("walls", setup.walls.first().map(|wall| wall.1))];
    match keys.into_iter().find_map(|(key, origin)| Some((key, origin?))) {
        Some((key, origin)) => Err(Error::at(origin, format!("`{key}` has no meaning with `lattice = \"hex\"`"))),
        None => Ok(()),
    }
}

/// As [`FiniteBoard::find`].
pub(super) fn find(grid: &Grid, cell: &Cell) -> Result<u32, String> {
    let refusal = |why: &str| format!("{} is no cell of {why}", brief(&cell.to_string()));
    let Cell::Point(x, y) = cell else {
        return Err(refusal("a hexagonal board, which has no squares; a cell is [x, y]"));
    };
    x.to_i64().zip(y.to_i64()).and_then(|(x, y)| grid.cell_at(x, y)).ok_or_else(|| {
        refusal("this hexagonal board, where x counts characters from the leftmost cell and y rows, from 0")
    })
}
