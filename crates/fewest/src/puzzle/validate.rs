//! The one way from a [`Setup`] to a [`Puzzle`].

use std::hash::Hash;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::piece::sort_fixed_goals;
use super::setup::Stated;
use super::{
    Board, Cell, Count, Finite, FiniteBoard, Goal, Label, Layout, Named, Open, Piece, Puzzle, Rule, Setting, Setup,
    Shape, Target, keep_out,
};
use crate::budget::Budget;
use crate::error::{Error, Origin};
use crate::words::{brief, counted, quoted, suggestion};

/// The most pieces that a puzzle may have.
const MOST_PIECES: usize = 1 << 24;

impl Setup {
    /// Validates the setup. The error names the piece or the cell that is wrong.
    pub fn build(self) -> Result<Puzzle, Error> {
        self.build_within(&Budget::unlimited())
    }

    pub(crate) fn build_within(self, budget: &Budget) -> Result<Puzzle, Error> {
        puzzle(self, budget)
    }
}

fn puzzle(mut setup: Setup, budget: &Budget) -> Result<Puzzle, Error> {
    let mut board = std::mem::replace(&mut setup.board, Board::line());
    if let Some((_, origin)) = setup.keep_out.first() {
        board = board.bounded("`keep_out`").map_err(|error| error.or_at(*origin))?;
    }
    let shape = board.0;
    let mut setting = setting(&setup, &shape)?;
    setting.label_numbers = std::mem::take(&mut setup.numbers);
    Ok(Puzzle(match shape {
        Shape::Finite(board) => {
            keep_out::assign(&setup, &board, &mut setting, budget)?;
            let pieces = pieces(&setup, &setting, |cell| board.find(cell), Some(board.cell_count()), budget)?;
            Layout::Finite(Arc::new(Finite { setting: setting.into(), board, pieces }))
        }
        Shape::Open(space) => {
            let pieces = pieces(&setup, &setting, |cell| space.find(cell), None, budget)?.into();
            Layout::Open(Open { setting: setting.into(), space, pieces })
        }
    }))
}

fn count(setup: &Setup, shape: &Shape) -> Result<Count, Error> {
    let has_lengths = matches!(shape, Shape::Finite(board) if board.has_lengths());
    match setup.count {
        Some((count, origin)) if count.adds_lengths() && !has_lengths => {
            Err(Error::at(origin, "`count = \"length\"` needs a graph whose lanes have lengths"))
        }
        Some((count, _)) => Ok(count),
        None => Ok(if has_lengths { Count::Length } else { Count::Moves }),
    }
}

fn setting(setup: &Setup, shape: &Shape) -> Result<Setting, Error> {
    let on_graph = matches!(shape, Shape::Finite(FiniteBoard::Network(_)));
    let mut labels = labels(setup)?;
    let rules = assign_rules(setup, &mut labels, on_graph)?;
    let alternate = assign_sides(setup, &mut labels)?;
    let one_side = labels.iter().all(|label| label.side == labels[0].side);
    Ok(Setting {
        title: setup.title.clone(),
        map_name: setup.map_name.clone(),
        labels,
        label_numbers: FxHashMap::default(),
        rules,
        count: count(setup, shape)?,
        // With a single side, turns and attacks forbid nothing.
        alternate: if one_side { Vec::new() } else { alternate },
        no_attack: setup.no_attack && !one_side,
        has_goal: !setup.goals.is_empty() || setup.spare_cells.is_some(),
    })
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
        sizes[*label as usize] += 1;
    }
    let in_goal = setup.goals.iter().map(|((label, _), origin)| (*label, *origin, "the goal has"));
    let in_rules = setup.label_rules.iter().map(|((label, _), origin)| (*label, *origin, "`moves` has a rule for"));
    let in_sides = setup.sides.iter().map(|((_, label), origin)| (*label, *origin, "`sides` has"));
    if let Some((label, origin, place)) =
        in_goal.chain(in_rules).chain(in_sides).find(|(label, ..)| sizes[*label as usize] == 0)
    {
        let name = &setup.names[label as usize];
        let near =
            suggestion(name, setup.names.iter().zip(&sizes).filter(|(_, size)| **size > 0).map(|(name, _)| &**name));
        return Err(Error::at(origin, format!("{place} {}, but the start has no such piece{near}", quoted(name))));
    }
    let mut end = 0;
    let label = |(side, (name, size)): (u32, (&Arc<str>, usize))| {
        end += size;
        Label { name: name.clone(), rule: 0, side, keep_out: None, pieces: end - size..end }
    };
    Ok((0..).zip(setup.names.iter().zip(sizes)).map(label).collect())
}

fn assign_rules(setup: &Setup, labels: &mut [Label], on_graph: bool) -> Result<Vec<Rule>, Error> {
    let default = setup.rule.clone().unwrap_or((Named::Step.into(), None));
    let own: FxHashMap<u32, Stated<&Rule>> =
        setup.label_rules.iter().map(|((label, rule), at)| (*label, (rule, *at))).collect();
    let mut rules: Vec<Rule> = Vec::new();
    let mut numbers = FxHashMap::default();
    let mut last = None;
    for (number, label) in (0..).zip(labels) {
        let (rule, origin) = own.get(&number).copied().unwrap_or((&default.0, default.1));
        if on_graph && rule.name() != Some(Named::Step) {
            return Err(Error::at(origin, "on a graph the only rule is \"step\", along one edge"));
        }
        label.rule = match last {
            Some((previous, index)) if std::ptr::eq(previous, rule) => index,
            _ => *numbers.entry(rule).or_insert_with(|| {
                rules.push(rule.clone());
                rules.len() as u32 - 1
            }),
        };
        last = Some((rule, label.rule));
    }
    Ok(rules)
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
    let turn = |(side, origin): &Stated<String>| {
        numbers.get(side.as_str()).copied().ok_or_else(|| {
            let near = suggestion(side, side_names.iter().copied());
            Error::at(*origin, format!("`alternate` names {}, but there is no such side{near}", quoted(side)))
        })
    };
    setup.alternate.iter().map(turn).collect()
}

fn pieces<C: Clone + Ord + Hash>(
    setup: &Setup,
    setting: &Setting,
    find: impl Fn(&Cell) -> Result<C, String>,
    cell_count: Option<usize>,
    budget: &Budget,
) -> Result<Vec<Piece<C>>, Error> {
    let name = |label: u32| quoted(setting.name(label));
    let mut ticker = budget.ticker();
    let mut taken = FxHashMap::<C, u32>::with_capacity_and_hasher(setup.starts.len(), Default::default());
    let mut take = |taken: &mut FxHashMap<C, u32>, label: u32, cell: &Cell, origin: Origin, verb: &str| {
        ticker.tick()?;
        let found =
            find(cell).map_err(|why| Error::at(origin, format!("{} cannot {verb} there: {why}", name(label))))?;
        match taken.insert(found.clone(), label) {
            None => Ok(found),
            Some(other) => {
                let cell = brief(&cell.to_string());
                Err(Error::at(
                    origin,
                    format!("two pieces {verb} on one cell, {cell}: {} and {}", name(other), name(label)),
                ))
            }
        }
    };

    let mut pieces = Vec::with_capacity(setup.starts.len());
    for ((label, cell), origin) in &setup.starts {
        pieces.push(Piece {
            label: *label,
            start: take(&mut taken, *label, cell, *origin, "start")?,
            goal: Target::Anywhere,
        });
    }
    pieces.sort_by_key(|piece| piece.label);
    if !setting.has_goal {
        return Ok(pieces);
    }

    taken.clear();
    let mut wishes: Vec<Wish> = vec![Wish::default(); setting.labels.len()];
    for ((label, goal), origin) in &setup.goals {
        let (wish, own) = (&mut wishes[*label as usize], &setting.labels[*label as usize].pieces);
        if matches!(goal, Goal::At(_) | Goal::OneFree) && wish.fixed + wish.free == own.len() {
            let have = own.len();
            return Err(Error::at(
                *origin,
                format!("the goal has more of {} than the start, which has {have}", name(*label)),
            ));
        }
        wish.origin = *origin;
        match goal {
            Goal::At(cell) => {
                pieces[own.start + wish.fixed].goal = Target::At(take(&mut taken, *label, cell, *origin, "end")?);
                wish.fixed += 1;
            }
            Goal::OneFree => wish.free += 1,
            Goal::AllFree | Goal::AnyOf(_) if wish.rest.replace(goal).is_none() => {}
            _ => return Err(Error::at(*origin, format!("the goal frees {} twice", name(*label)))),
        }
    }

    let find_all = |cells: &[Cell], origin: Origin| {
        let found = cells
            .iter()
            .map(|cell| find(cell).map_err(|why| Error::at(origin, format!("no piece can end there: {why}"))));
        let mut found = found.collect::<Result<Vec<C>, Error>>()?;
        found.sort_unstable();
        found.dedup();
        Ok::<Arc<[C]>, Error>(found.into())
    };
    let spare = setup.spare_cells.as_ref().map(|(cells, origin)| find_all(cells, *origin)).transpose()?;
    let mut spare_left = spare.as_ref().map_or(0, |cells| cells.len());
    let mut first_origin = None;
    for ((label, wish), entry) in (0..).zip(&wishes).zip(&setting.labels) {
        let own = &mut pieces[entry.pieces.clone()];
        let (size, unplaced) = (own.len(), own.len() - wish.fixed - wish.free);
        let within = match (wish.rest, &spare) {
            (Some(Goal::AnyOf(cells)), _) => {
                let cells = find_all(cells, wish.origin)?;
                if wish.free > 0 || cells.len() < unplaced {
                    let (cells, name) = (counted(cells.len(), "cell"), name(label));
                    let message = match wish.free {
                        0 => format!(
                            "the goal has no place for every {name}: `any_of` has {cells} for {unplaced} pieces"
                        ),
                        _ => format!("the goal cannot both free one {name} and give it `any_of`"),
                    };
                    return Err(Error::at(wish.origin, message));
                }
                Some(cells)
            }
            (Some(_), _) => None,
            (None, _) if unplaced == 0 => None,
            (None, Some(cells)) if unplaced <= spare_left => {
                spare_left -= unplaced;
                // Where the diagram has no `.`, a piece cannot end anywhere else.
                (cell_count != Some(cells.len() + taken.len())).then(|| cells.clone())
            }
            (None, _) => {
                let start = *first_origin.get_or_insert_with(|| {
                    setup.starts.iter().find(|start| start.0.0 == label).and_then(|start| start.1)
                });
                let origin = wish.origin.or(setup.spare_cells.as_ref().and_then(|spare| spare.1)).or(start);
                let (name, placed) = (name(label), size - unplaced);
                let message = format!(
                    "the goal has no place for {name}: the start has {size} and the goal {placed}; `?` frees a piece"
                );
                return Err(Error::at(origin, message));
            }
        };
        let loose = &mut own[wish.fixed..];
        match within {
            // As many cells as pieces are fixed goals, which stronger methods take.
            Some(cells) if cells.len() == loose.len() && !cells.iter().any(|cell| taken.contains_key(cell)) => {
                for (piece, cell) in loose.iter_mut().zip(cells.iter()) {
                    taken.insert(cell.clone(), label);
                    piece.goal = Target::At(cell.clone());
                }
            }
            Some(cells) => loose.iter_mut().for_each(|piece| piece.goal = Target::Within(cells.clone())),
            None => {}
        }
        sort_fixed_goals(own);
    }
    Ok(pieces)
}

/// What the goal says of one label.
#[derive(Clone, Default)]
struct Wish<'a> {
    fixed: usize,
    free: usize,
    rest: Option<&'a Goal>,
    origin: Origin,
}
