//! A puzzle as it was stated, before it is validated.

use std::sync::Arc;

use fewest_base::error::{Error, Origin, Stated};
use rustc_hash::FxHashMap;

use super::names::clash;
use super::trip::StatedTrips;
use super::{Board, Cell, Count, Grid, Place, Quota, Rule, TripStop};

/// Where pieces of one label must end. Where a rule captures, a piece for which the goal has no place must be gone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Goal {
    /// One piece ends on this cell.
    At(Cell),
    /// One piece may end anywhere.
    OneFree,
    /// Every piece that has no other goal may end anywhere.
    AllFree,
    /// Every piece that has no other goal ends on one of these cells.
    AnyOf(Vec<Cell>),
    /// Every piece must leave the board, which it does at no cost as soon as it stands on one of these cells.
    Exit(Vec<Cell>),
    /// Where a rule captures: exactly so many pieces that have no other goal are left. They may be anywhere, unless the
    /// goal has an [`AnyOf`](Goal::AnyOf) too.
    Left(usize),
}

/// Builds a [`Puzzle`](crate::puzzle::Puzzle) without text. Nothing is checked until [`Setup::build`].
///
/// ```
/// use fewest::{Board, Rule, Setup};
/// let mut setup = Setup::new(Board::rectangle(8, 8)?);
/// setup.rule(Rule::named("knight")?).piece("N", "a1", "h8").piece("n", (7, 0), (0, 7));
/// let puzzle = setup.build()?;
/// assert!(puzzle.has_goal());
/// # Ok::<(), fewest::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Setup {
    pub(super) board: Board,
    pub(super) title: Option<String>,
    pub map_name: Option<String>,
    pub(super) names: Vec<Arc<str>>,
    pub(super) numbers: FxHashMap<Arc<str>, u32>,
    pub(super) starts: Vec<Stated<(u32, Cell)>>,
    /// The goal that is being stated.
    pub goal: StatedGoal,
    pub(super) earlier_goals: Vec<StatedGoal>,
    pub(super) anywhere: Option<Origin>,
    pub(super) blocks: Option<Origin>,
    pub(super) alike: Vec<Vec<Stated<u32>>>,
    pub(super) walls: Vec<Stated<[Cell; 2]>>,
    /// Whether a goal without room for its pieces makes the puzzle impossible. In a puzzle file it is a mistake.
    pub allows_no_room: bool,
    pub(super) rule: Option<Stated<Rule>>,
    pub(super) label_rules: Vec<Stated<(u32, Rule)>>,
    pub(super) sides: Vec<Stated<(String, u32)>>,
    pub(super) empty_sides: Vec<String>,
    pub(super) alternate: Vec<Stated<String>>,
    pub(super) keep_out: Vec<Stated<(String, Vec<Stated<Place>>)>>,
    pub(super) vehicles: StatedVehicles,
    pub(super) trips: StatedTrips,
    pub(super) count: Option<Stated<Count>>,
    pub(super) running: Option<Stated<Cell>>,
    pub(super) no_attack: bool,
    /// Where the part that is stated next stands in its file.
    pub(super) origin: Origin,
}

/// What a setup says of its vehicles.
#[derive(Clone, Debug, Default)]
pub(super) struct StatedVehicles {
    pub(super) clearance: Option<Stated<f64>>,
    pub(super) exclusive: Vec<Stated<Vec<Stated<Place>>>>,
    pub(super) loaded: Vec<Stated<u32>>,
    /// A label, or `*`, with its vehicle type.
    pub(super) types: Vec<Stated<(String, String)>>,
    pub(super) came_by: Vec<Stated<[Cell; 2]>>,
}

#[derive(Clone, Debug, Default)]
pub struct StatedGoal {
    pub(super) parts: Vec<Stated<(u32, Goal)>>,
    /// The `?` cells of a diagram, on which the pieces that it does not show must end.
    pub spare_cells: Option<Stated<Vec<Cell>>>,
    pub(super) empty_cells: Vec<Stated<Cell>>,
    /// The size and the `#`s of a diagram that may stand anywhere.
    pub frame: Option<Grid>,
    /// Set by `"*" = "?"`.
    pub(super) frees_others: bool,
    /// Set by `"*" = { left = n }`.
    pub(super) others_left: Option<Stated<usize>>,
    /// Those of a snapshot, as they are.
    pub(super) quotas: Vec<Quota>,
}

impl StatedGoal {
    pub(super) fn is_empty(&self) -> bool {
        let names_others = self.frees_others || self.others_left.is_some();
        self.parts.is_empty() && self.spare_cells.is_none() && self.empty_cells.is_empty() && !names_others
    }

    pub(super) fn origin(&self) -> Origin {
        self.spare_cells.as_ref().and_then(|spare| spare.1).or_else(|| self.parts.first()?.1)
    }
}

impl Setup {
    /// A board without pieces. Pieces move by `step` unless they are given a rule.
    pub fn new(board: Board) -> Setup {
        Setup {
            board,
            title: None,
            map_name: None,
            names: Vec::new(),
            numbers: FxHashMap::default(),
            starts: Vec::new(),
            goal: StatedGoal::default(),
            earlier_goals: Vec::new(),
            anywhere: None,
            blocks: None,
            alike: Vec::new(),
            walls: Vec::new(),
            allows_no_room: false,
            rule: None,
            label_rules: Vec::new(),
            sides: Vec::new(),
            empty_sides: Vec::new(),
            alternate: Vec::new(),
            keep_out: Vec::new(),
            vehicles: StatedVehicles::default(),
            trips: StatedTrips::default(),
            count: None,
            running: None,
            no_attack: false,
            origin: None,
        }
    }

    /// Gives the puzzle a title.
    pub fn title(&mut self, title: &str) -> &mut Setup {
        self.title = Some(title.to_owned());
        self
    }

    /// Adds a piece with a start and a fixed goal. Pieces with the same label may take each other's goals.
    pub fn piece(&mut self, label: &str, start: impl Into<Cell>, goal: impl Into<Cell>) -> &mut Setup {
        self.start(label, start).goal(label, Goal::At(goal.into()))
    }

    /// Adds a piece to the start.
    pub fn start(&mut self, label: &str, cell: impl Into<Cell>) -> &mut Setup {
        let label = self.number(label);
        self.starts.push(((label, cell.into()), self.origin));
        self
    }

    /// Adds to the goal. Once there is a goal, every piece needs a place in it.
    ///
    /// `"*"` with [`Goal::AllFree`] frees the labels that the goal does not name, unless a piece has that label.
    /// With [`Goal::Left`] it counts their pieces together.
    pub fn goal(&mut self, label: &str, goal: Goal) -> &mut Setup {
        if label == "*" && goal == Goal::AllFree {
            self.goal.frees_others = true;
        } else if let ("*", Goal::Left(left)) = (label, &goal) {
            self.goal.others_left = Some((*left, self.origin));
        } else {
            let label = self.number(label);
            self.goal.parts.push(((label, goal), self.origin));
        }
        self
    }

    /// Adds to the goal a cell of a bounded board that must end empty.
    pub fn end_empty(&mut self, cell: impl Into<Cell>) -> &mut Setup {
        self.goal.empty_cells.push((cell.into(), self.origin));
        self
    }

    /// Ends the goal and begins another. Any one of them will do.
    ///
    /// ```
    /// use fewest::{Board, Budget, Goal, Setup, Solver};
    /// let mut setup = Setup::new(Board::line());
    /// setup.piece("a", 0, 5).or_goal().goal("a", Goal::At((-3).into()));
    /// assert_eq!(Solver::default().solve(&setup.build()?, &Budget::unlimited()).cost, Some(3.into()));
    /// # Ok::<(), fewest::Error>(())
    /// ```
    pub fn or_goal(&mut self) -> &mut Setup {
        let goal = std::mem::take(&mut self.goal);
        if !goal.is_empty() {
            self.earlier_goals.push(goal);
        }
        self
    }

    /// Makes each goal a pattern of `(x, y)` cells that may stand anywhere on a grid. Pieces outside it are free.
    pub fn anywhere(&mut self, anywhere: bool) -> &mut Setup {
        self.anywhere = anywhere.then_some(self.origin);
        self
    }

    /// Makes the cells of each label one rigid piece. Its start and its goal each list all of them.
    ///
    /// ```
    /// use fewest::{Board, Budget, Rule, Setup, Solver};
    /// let mut setup = Setup::new(Board::rectangle(5, 1)?);
    /// setup.blocks(true).rule(Rule::named("car")?).piece("A", "a1", "d1").piece("A", "b1", "e1");
    /// assert_eq!(Solver::default().solve(&setup.build()?, &Budget::unlimited()).cost, Some(1.into()));
    /// # Ok::<(), fewest::Error>(())
    /// ```
    pub fn blocks(&mut self, blocks: bool) -> &mut Setup {
        self.blocks = blocks.then_some(self.origin);
        self
    }

    /// Lets these blocks, which have one shape, take each other's places in the goal.
    pub fn alike<'a>(&mut self, labels: impl IntoIterator<Item = &'a str>) -> &mut Setup {
        let origin = self.origin;
        self.alike_of(labels.into_iter().map(|label| (label, origin)))
    }

    pub fn alike_of<'a>(&mut self, labels: impl Iterator<Item = Stated<&'a str>>) -> &mut Setup {
        let labels = labels.map(|(label, origin)| (self.number(label), origin)).collect();
        self.alike.push(labels);
        self
    }

    /// Puts a wall between two neighbouring cells of a grid.
    pub fn wall(&mut self, one: impl Into<Cell>, other: impl Into<Cell>) -> &mut Setup {
        self.walls.push(([one.into(), other.into()], self.origin));
        self
    }

    /// Sets the rule of every label that has none of its own.
    pub fn rule(&mut self, rule: Rule) -> &mut Setup {
        self.rule = Some((rule, self.origin));
        self
    }

    /// Sets the rule of one label.
    pub fn rule_for(&mut self, label: &str, rule: Rule) -> &mut Setup {
        let label = self.number(label);
        self.label_rules.push(((label, rule), self.origin));
        self
    }

    /// Puts a label on a side. A label that is put on none is a side of its own name.
    pub fn side(&mut self, side: &str, label: &str) -> &mut Setup {
        let label = self.number(label);
        self.sides.push(((side.to_owned(), label), self.origin));
        self
    }

    /// Adds a side that has no piece, as one whose last piece has left. Play ends when its turn comes.
    pub fn empty_side(&mut self, side: &str) -> &mut Setup {
        self.empty_sides.push(side.to_owned());
        self
    }

    /// Adds turns to the order in which sides must move. A side that has no turn never moves.
    pub fn alternate<'a>(&mut self, sides: impl IntoIterator<Item = &'a str>) -> &mut Setup {
        self.alternate.extend(sides.into_iter().map(|side| (side.to_owned(), self.origin)));
        self
    }

    /// Closes these cells, or lanes of a graph, to the pieces of a label or of a side. `"*"` stands for every piece.
    pub fn keep_out(&mut self, who: &str, places: impl IntoIterator<Item = impl Into<Place>>) -> &mut Setup {
        let origin = self.origin;
        self.keep_out_of(who, places.into_iter().map(|place| (place.into(), origin)).collect())
    }

    pub fn keep_out_of(&mut self, who: &str, places: Vec<Stated<Place>>) -> &mut Setup {
        self.keep_out.push(((who.to_owned(), places), self.origin));
        self
    }

    /// Sets the least distance between two vehicles' centres. It needs a graph in which every cell has a place.
    ///
    /// ```
    /// use fewest::{Budget, Lanes, Setup, Solver, Status};
    /// // The lane from west to east runs through the middle, where `parked` must stay.
    /// let mut lanes = Lanes::default();
    /// lanes.arc("west", "east", 10.0).cell("middle");
    /// lanes.xy("west", 0.0, 0.0).xy("middle", 5.0, 0.2).xy("east", 10.0, 0.0);
    /// let mut setup = Setup::new(lanes.build()?);
    /// setup.clearance(0.6).piece("cart", "west", "east").piece("parked", "middle", "middle");
    /// assert_eq!(Solver::default().solve(&setup.build()?, &Budget::unlimited()).status, Status::Impossible);
    /// # Ok::<(), fewest::Error>(())
    /// ```
    pub fn clearance(&mut self, clearance: f64) -> &mut Setup {
        self.vehicles.clearance = Some((clearance, self.origin));
        self
    }

    /// Adds a zone of a graph's cells and lanes, which holds one vehicle at a time.
    pub fn exclusive(&mut self, zone: impl IntoIterator<Item = impl Into<Place>>) -> &mut Setup {
        let origin = self.origin;
        self.exclusive_of(zone.into_iter().map(|place| (place.into(), origin)).collect())
    }

    pub fn exclusive_of(&mut self, zone: Vec<Stated<Place>>) -> &mut Setup {
        self.vehicles.exclusive.push((zone, self.origin));
        self
    }

    /// Says that the pieces of a label start with a load, which some [lanes](crate::puzzle::LaneSetup::loaded) ask for or forbid.
    pub fn loaded(&mut self, label: &str) -> &mut Setup {
        let label = self.number(label);
        self.vehicles.loaded.push((label, self.origin));
        self
    }

    /// Gives a label its vehicle type, where [lanes](crate::puzzle::LaneSetup::vehicle) are for several. `"*"` stands for the others.
    pub fn vehicle(&mut self, label: &str, vehicle_type: &str) -> &mut Setup {
        self.vehicles.types.push(((label.to_owned(), vehicle_type.to_owned()), self.origin));
        self
    }

    /// Says that the piece which starts on `to` came there from `from`, so that the forbidden turns hold for it at once.
    pub fn came_by(&mut self, from: impl Into<Cell>, to: impl Into<Cell>) -> &mut Setup {
        self.vehicles.came_by.push(([from.into(), to.into()], self.origin));
        self
    }

    /// Adds a stop to those that the only piece of this label must make, in order, before it ends on its goal.
    pub fn stop(&mut self, label: &str, stop: TripStop) -> &mut Setup {
        let label = self.number(label);
        self.trips.stops.push(((label, stop), self.origin));
        self
    }

    /// Sets the time before which the pieces of a label stay on their starts. `"*"` stands for the other labels.
    pub fn ready(&mut self, label: &str, time: f64) -> &mut Setup {
        self.trips.ready.push(((label.to_owned(), time), self.origin));
        self
    }

    /// Sets the speed of a label's pieces, which is 1 by default. `"*"` stands for the other labels.
    pub fn speed(&mut self, label: &str, speed: f64) -> &mut Setup {
        self.trips.speed.push(((label.to_owned(), speed), self.origin));
        self
    }

    /// Under [`Count::Runs`], says that the piece which starts on this cell is in a run, and may go on at no cost.
    pub fn running(&mut self, cell: impl Into<Cell>) -> &mut Setup {
        self.running = Some((cell.into(), self.origin));
        self
    }

    /// Sets the unit of cost. It is [`Count::Length`] where lanes have lengths, and else [`Count::Moves`].
    pub fn count(&mut self, count: Count) -> &mut Setup {
        self.count = Some((count, self.origin));
        self
    }

    /// Forbids every move after which a piece could move onto a piece of another side.
    pub fn no_attack(&mut self, no_attack: bool) -> &mut Setup {
        self.no_attack = no_attack;
        self
    }

    /// Refuses labels that look the same, since pieces of one label are interchangeable and those of two are not.
    pub fn refuse_look_alikes(&self) -> Result<(), Error> {
        let Some((name, clash)) = clash(self.names.iter().map(|name| &**name), |name| self.numbers.contains_key(name))
        else {
            return Ok(());
        };
        let starts = self.starts.iter().map(|&((label, _), origin)| (label, origin));
        let goals = self.goals().flat_map(|goal| &goal.parts).map(|&((label, _), origin)| (label, origin));
        let origin = starts.chain(goals).find(|(label, _)| *label == self.numbers[name]).and_then(|found| found.1);
        Err(Error::at(origin, format!("the labels {clash}")))
    }

    /// Makes room for so many pieces, each with a label of its own.
    pub fn reserve(&mut self, pieces: usize) {
        self.numbers.reserve(pieces);
        self.starts.reserve(pieces);
        self.goal.parts.reserve(pieces);
    }

    pub(super) fn goals(&self) -> impl Iterator<Item = &StatedGoal> {
        self.earlier_goals.iter().chain(Some(&self.goal).filter(|goal| !goal.is_empty()))
    }

    /// Makes errors about the parts that are stated next point at `origin`.
    pub fn at(&mut self, origin: impl Into<Origin>) -> &mut Setup {
        self.origin = origin.into();
        self
    }

    pub(crate) fn label_names(&self) -> Vec<Arc<str>> {
        self.names.clone()
    }

    fn number(&mut self, label: &str) -> u32 {
        self.numbers.get(label).copied().unwrap_or_else(|| {
            let name: Arc<str> = label.into();
            self.numbers.insert(name.clone(), self.names.len() as u32);
            self.names.push(name);
            self.names.len() as u32 - 1
        })
    }
}
