//! The one way from a [`Setup`] to a [`Puzzle`].

use std::sync::Arc;

use fewest_base::budget::Budget;
use fewest_base::error::{Error, Origin, Stated};
use fewest_base::words::{quoted, suggestion};
use rustc_hash::FxHashMap;

use super::goals::{self, Ground, Taken};
use super::{
    Board, Cell, Choice, Count, Finite, FiniteBoard, Goal, Label, Layout, Motion, Named, Open, Piece, Puzzle, Rule,
    Setting, Setup, Shape, Target, blocks, classes, effects, exits, hex, keep_out, pattern, trip, vehicles, walls,
};

/// The most pieces that a puzzle may have.
const MOST_PIECES: usize = 1 << 24;
/// The most that several goals may be, times the pieces.
const MOST_TARGETS: usize = 1 << 22;

impl Setup {
    /// Validates the setup. The error names the piece or the cell that is wrong.
    pub fn build(self) -> Result<Puzzle, Error> {
        self.build_within(&Budget::unlimited())
    }

    pub fn build_within(self, budget: &Budget) -> Result<Puzzle, Error> {
        puzzle(self, budget)
    }
}

fn puzzle(mut setup: Setup, budget: &Budget) -> Result<Puzzle, Error> {
    let mut shape = board(&mut setup)?;
    let mut setting = setting(&setup, &shape)?;
    setting.label_numbers = std::mem::take(&mut setup.numbers);
    vehicles::assign(&setup, &mut shape, &mut setting)?;
    if let Shape::Finite(FiniteBoard::Network(network)) = &shape
        && !network.stations.is_empty()
    {
        let mut goals = setup.earlier_goals.iter_mut().chain([&mut setup.goal]);
        goals.try_for_each(|goal| vehicles::expand_stations(goal, network))?;
    }
    let most = (MOST_TARGETS / setting.labels.last().map_or(1, |label| label.pieces.end)).max(1);
    if let Some(goal) = setup.goals().nth(most) {
        return Err(Error::at(goal.origin(), format!("a puzzle with so many pieces may have at most {most} goals")));
    }
    let mut puzzle = Puzzle(match shape {
        Shape::Finite(board) => {
            keep_out::assign(&setup, &board, &mut setting, budget)?;
            trip::assign(&setup, &board, &mut setting)?;
            let bare = Finite { setting: setting.into(), board, pieces: Vec::new(), choices: Vec::new() };
            Layout::Finite(Arc::new(finite(&setup, bare, most, budget)?))
        }
        Shape::Open(space) => {
            let mut open = Open { setting: setting.into(), space, pieces: Default::default(), choices: Vec::new() };
            open.pieces = starts(&setup, &open, |_, _, _| Ok(None), budget)?.into();
            let choices = setup.goals().map(|goal| goals::choice(&open, &setup, goal, budget));
            open.choices = keep_if_several(choices.collect::<Result<_, _>>()?, &mut open.pieces);
            Layout::Open(open)
        }
    });
    if let Some((cell, origin)) = &setup.running {
        let cell = runner(&puzzle, cell).map_err(|why| Error::at(*origin, format!("`running`: {why}")))?;
        puzzle.setting_mut().open_run = Some(cell);
    }
    Ok(puzzle)
}

/// The start of the piece whose run is under way, as answers write it.
fn runner(puzzle: &Puzzle, cell: &Cell) -> Result<Cell, String> {
    let setting = puzzle.setting();
    if !setting.count.joins_runs() {
        return Err("a run can be under way only with `count = \"runs\"`".to_owned());
    }
    let found = match &puzzle.0 {
        Layout::Finite(finite) => {
            let cell = finite.board.find(cell)?;
            let mut staying =
                finite.pieces.iter().filter(|piece| !setting.labels[piece.label as usize].leaves_at(cell));
            staying.find(|piece| piece.start == cell).map(|piece| (piece.label, finite.board.name(cell)))
        }
        Layout::Open(open) => {
            let point = open.space.find(cell)?;
            open.pieces.iter().find(|piece| piece.start == point).map(|piece| (piece.label, open.space.name(&point)))
        }
    };
    let (label, name) = found.ok_or_else(|| format!("no piece starts on {}", quoted(&cell.to_string())))?;
    if setting.alternate.last().is_some_and(|&side| side != setting.side(label)) {
        return Err(format!(
            "{} cannot be in a run, since `alternate` ends with another side",
            quoted(setting.name(label))
        ));
    }
    Ok(name)
}

/// The board with its thin walls, and with numbered cells if any key needs them.
fn board(setup: &mut Setup) -> Result<Shape, Error> {
    let mut board = std::mem::replace(&mut setup.board, Board::line());
    let exit = setup.goals().flat_map(|goal| &goal.parts).find(|part| matches!(part.0.1, Goal::Exit(_)));
    // Each key that is stated, where, and whether it needs a grid.
    let stated = |key: &'static str, origin: Option<Origin>| origin.map(|origin| (key, origin));
    let empty_cell = setup.goals().find_map(|goal| goal.empty_cells.first());
    let needs = [
        (stated("`keep_out`", setup.keep_out.first().map(|first| first.1)), false),
        (stated("`exit`", exit.map(|part| part.1)), false),
        (stated("`blocks`", setup.blocks), true),
        (stated("`walls`", setup.walls.first().map(|first| first.1)), true),
        (stated("`anywhere`", setup.anywhere), true),
        (stated("a cell that must end empty", empty_cell.map(|first| first.1)), false),
        (effects::first_key(setup), true),
        (setup.trips.first_key(), false),
    ];
    for ((key, origin), needs_grid) in needs.into_iter().filter_map(|(key, needs_grid)| Some((key?, needs_grid))) {
        board = board.bounded(key).map_err(|error| error.or_at(origin))?;
        if needs_grid && matches!(board.0, Shape::Finite(FiniteBoard::Network(_))) {
            return Err(Error::at(origin, format!("{key} needs a grid, not a graph")));
        }
    }
    if let Shape::Finite(FiniteBoard::Grid(grid)) = &mut board.0 {
        if grid.is_hex() {
            hex::refuse_without_meaning(setup)?;
        }
        walls::add(setup, grid)?;
    }
    Ok(board.0)
}

/// Puts the pieces and up to `most` goals on a bare board.
fn finite(setup: &Setup, mut puzzle: Finite, most: usize, budget: &Budget) -> Result<Finite, Error> {
    exits::assign(setup, &mut puzzle, budget)?;
    let off_board = |label, cell: &_, origin| effects::start_off_board(&puzzle, label, cell, origin);
    puzzle.pieces = starts(setup, &puzzle, off_board, budget)?;
    let mut choices = Vec::new();
    for goal in setup.goals() {
        let choice = |goal: &_| goals::choice(&puzzle, setup, goal, budget);
        match puzzle.board.grid().filter(|_| setup.anywhere.is_some()) {
            Some(grid) => choices.extend(pattern::everywhere(grid, goal, most - choices.len(), budget, choice)?),
            None => choices.push(choice(goal)?),
        }
    }
    vehicles::keep_apart(setup, &puzzle, budget)?;
    vehicles::assign_came_by(setup, &mut puzzle)?;
    if puzzle.setting.blocks {
        classes::form(setup, &mut puzzle, &mut choices, most, budget)?;
    }
    if let [only] = &choices[..]
        && !only.quotas.is_empty()
    {
        Arc::make_mut(&mut puzzle.setting).quotas.clone_from(&only.quotas);
    }
    match &choices[..] {
        [only] if !only.empty.is_empty() => puzzle.pieces = puzzle.pieces_with_goal(only, budget)?,
        _ => puzzle.choices = keep_if_several(choices, &mut puzzle.pieces),
    }
    trip::refuse_without_meaning(setup, &puzzle)?;
    Ok(puzzle)
}

/// A single goal goes to the pieces.
fn keep_if_several<C>(mut choices: Vec<Choice<C>>, pieces: &mut [Piece<C>]) -> Vec<Choice<C>> {
    if choices.len() == 1 {
        pieces.iter_mut().zip(choices.remove(0).targets).for_each(|(piece, target)| piece.goal = target);
    }
    choices
}

/// The pieces, in order of label and without targets. `off_board` gives the start of one that is on no cell.
fn starts<G: Ground>(
    setup: &Setup,
    ground: &G,
    off_board: impl Fn(u32, &Cell, Origin) -> Result<Option<G::Cell>, Error>,
    budget: &Budget,
) -> Result<Vec<Piece<G::Cell>>, Error> {
    let mut taken = Taken::new(ground, "start", setup.starts.len(), budget);
    let mut pieces = Vec::with_capacity(setup.starts.len());
    for ((label, cell), origin) in &setup.starts {
        let start = off_board(*label, cell, *origin)?.map_or_else(|| taken.take(*label, cell, *origin), Ok)?;
        pieces.push(Piece { label: *label, start, goal: Target::Anywhere });
    }
    pieces.sort_by_key(|piece| piece.label);
    if setup.blocks.is_some() {
        pieces.sort_by(|a, b| (a.label, &a.start).cmp(&(b.label, &b.start)));
        pieces.dedup_by_key(|piece| piece.label);
    }
    Ok(pieces)
}

fn setting(setup: &Setup, shape: &Shape) -> Result<Setting, Error> {
    let mut labels = labels(setup)?;
    match (setup.blocks, shape, setup.alike.iter().flatten().next()) {
        (Some(_), Shape::Finite(FiniteBoard::Grid(grid)), _) => blocks::assign_shapes(setup, grid, &mut labels)?,
        (.., Some(&(_, origin))) => {
            return Err(Error::at(
                origin,
                "`alike` needs `blocks = true`; other pieces are alike if they have one label",
            ));
        }
        _ => {}
    }
    if setup.no_attack && labels.iter().any(|label| label.shape.is_some()) {
        return Err(Error::at(setup.blocks.flatten(), "`no_attack` has no meaning for `blocks` of several cells"));
    }
    let rules = assign_rules(setup, &mut labels, shape)?;
    let alternate = assign_sides(setup, &mut labels)?;
    let one_side = labels.iter().all(|label| label.side == labels[0].side);
    // With a single side, attacks forbid nothing, and nor do turns that are all its own.
    let has_every_turn = one_side && alternate.iter().all(|&side| side == labels[0].side);
    let has_lengths = matches!(shape, Shape::Finite(board) if board.has_lengths());
    let (count, count_origin) = setup.count.unwrap_or((if has_lengths { Count::Length } else { Count::Moves }, None));
    let setting = Setting {
        title: setup.title.clone(),
        map_name: setup.map_name.clone(),
        labels,
        label_numbers: FxHashMap::default(),
        rules,
        count,
        alternate: if has_every_turn { Vec::new() } else { alternate },
        no_attack: setup.no_attack && !one_side,
        has_goal: setup.goals().next().is_some(),
        blocks: setup.blocks.is_some(),
        has_alike: false,
        open_run: None,
        quotas: Vec::new(),
        spacing: None,
        came_from: Default::default(),
    };
    if let Some(why) = count.refusal(&setting, has_lengths) {
        return Err(Error::at(count_origin, why));
    }
    effects::refuse_without_meaning(setup, &setting)?;
    Ok(setting)
}

/// The labels with their ranges of pieces. Each label that is named anywhere must be in the start.
fn labels(setup: &Setup) -> Result<Vec<Label>, Error> {
    if setup.starts.is_empty() {
        return Err(Error::at(setup.origin, "the start has no piece"));
    }
    if let Some((_, origin)) = setup.starts.get(MOST_PIECES) {
        return Err(Error::at(*origin, format!("a puzzle may have at most {MOST_PIECES} pieces")));
    }
    let mut sizes = vec![0; setup.names.len()];
    for ((label, _), origin) in &setup.starts {
        if setup.names[*label as usize].is_empty() {
            return Err(Error::at(*origin, "a label must not be empty"));
        }
        sizes[*label as usize] = if setup.blocks.is_some() { 1 } else { sizes[*label as usize] + 1 };
    }
    let in_alike = setup.alike.iter().flatten().map(|&(label, origin)| (label, origin, "`alike` has"));
    let in_goal =
        setup.goals().flat_map(|goal| &goal.parts).map(|((label, _), origin)| (*label, *origin, "the goal has"));
    let in_rules = setup.label_rules.iter().map(|((label, _), origin)| (*label, *origin, "`moves` has a rule for"));
    let in_sides = setup.sides.iter().map(|((_, label), origin)| (*label, *origin, "`sides` has"));
    let in_loaded = setup.vehicles.loaded.iter().map(|&(label, origin)| (label, origin, "`loaded` has"));
    let in_stops = setup.trips.stops.iter().map(|((label, _), origin)| (*label, *origin, "`stops` has"));
    let mut named = in_goal.chain(in_rules).chain(in_sides).chain(in_alike).chain(in_loaded).chain(in_stops);
    if let Some((label, origin, place)) = named.find(|(label, ..)| sizes[*label as usize] == 0) {
        let name = &setup.names[label as usize];
        let near =
            suggestion(name, setup.names.iter().zip(&sizes).filter(|(_, size)| **size > 0).map(|(name, _)| &**name));
        return Err(Error::at(origin, format!("{place} {}, but the start has no such piece{near}", quoted(name))));
    }
    let mut end = 0;
    let label = |(side, (name, size)): (u32, (&Arc<str>, usize))| {
        end += size;
        Label::new(name.clone(), side, end - size..end)
    };
    Ok((0..).zip(setup.names.iter().zip(sizes)).map(label).collect())
}

fn assign_rules(setup: &Setup, labels: &mut [Label], shape: &Shape) -> Result<Vec<Rule>, Error> {
    let default = setup.rule.clone().unwrap_or((Named::Step.into(), None));
    let by_label: FxHashMap<u32, Stated<&Rule>> =
        setup.label_rules.iter().map(|((label, rule), at)| (*label, (rule, *at))).collect();
    let mut rules: Vec<Rule> = Vec::new();
    let mut numbers = FxHashMap::default();
    let mut last = None;
    for (number, label) in (0..).zip(labels) {
        let (rule, origin) = by_label.get(&number).copied().unwrap_or((&default.0, default.1));
        let is_new = |(previous, _): &(&Rule, u32)| !std::ptr::eq(*previous, rule) || setup.blocks.is_some();
        if last.as_ref().is_none_or(is_new) {
            suits_board(rule, shape).map_err(|why| Error::at(origin, why))?;
            let mut fitted = blocks::fitted(rule, label, setup.blocks.is_some(), origin)?;
            if matches!(shape, Shape::Finite(board) if board.is_hex()) {
                fitted = fitted.on_hex().map_err(|why| Error::at(origin, why))?;
            }
            let index = *numbers.entry(fitted).or_insert_with_key(|rule| {
                rules.push(rule.clone());
                rules.len() as u32 - 1
            });
            last = Some((rule, index));
        }
        label.rule = last.map_or(0, |(_, index)| index);
    }
    Ok(rules)
}

fn suits_board(rule: &Rule, shape: &Shape) -> Result<(), &'static str> {
    let is_diagonal = |motion: &Motion| motion.dx.abs() == motion.dy.abs();
    match shape {
        Shape::Finite(FiniteBoard::Network(_)) if !matches!(rule.name(), Some(Named::Step | Named::None)) => {
            Err("on a graph the only rules are \"step\", along one edge, and \"none\"")
        }
        Shape::Finite(FiniteBoard::Grid(grid)) if grid.has_thin_walls() && rule.motions().iter().any(is_diagonal) => {
            Err("a diagonal rule has no meaning with `walls` between cells")
        }
        _ => Ok(()),
    }
}

/// Returns the order of turns.
fn assign_sides(setup: &Setup, labels: &mut [Label]) -> Result<Vec<u32>, Error> {
    if setup.sides.is_empty() && setup.alternate.is_empty() {
        return Ok(Vec::new());
    }
    let mut side_names: Vec<Option<&str>> = vec![None; labels.len()];
    for ((side, label), origin) in &setup.sides {
        if let Some(other) = side_names[*label as usize].replace(side).filter(|other| other != side) {
            let name = quoted(&labels[*label as usize].name);
            return Err(Error::at(*origin, format!("{name} is on two sides, {} and {}", quoted(other), quoted(side))));
        }
    }
    let side_names: Vec<&str> = side_names.iter().zip(&setup.names).map(|(side, name)| side.unwrap_or(name)).collect();
    let mut numbers = FxHashMap::default();
    for (label, side) in labels.iter_mut().zip(&side_names) {
        let next = numbers.len() as u32;
        label.side = *numbers.entry(*side).or_insert(next);
    }
    for side in &setup.empty_sides {
        let next = numbers.len() as u32;
        numbers.entry(side).or_insert(next);
    }
    let turn = |(side, origin): &Stated<String>| {
        numbers.get(side.as_str()).copied().ok_or_else(|| {
            let near = suggestion(side, side_names.iter().copied());
            Error::at(*origin, format!("`alternate` names {}, but there is no such side{near}", quoted(side)))
        })
    };
    setup.alternate.iter().map(turn).collect()
}
