//! Validates one stated goal, and gives each piece its target.

use std::hash::Hash;
use std::sync::Arc;

use fewest_base::budget::{Budget, Ticker};
use fewest_base::error::{Error, Origin};
use fewest_base::words::{brief, counted, quoted};
use rustc_hash::FxHashMap;

use super::piece::sort_targets;
use super::setup::StatedGoal;
use super::{Cell, Choice, Finite, Goal, Grid, Label, Open, Point, Quota, Setting, Setup, Space, Target, blocks};

/// A board as validation sees it.
pub(super) trait Ground {
    type Cell: Clone + Ord + Hash;

    fn setting(&self) -> &Setting;

    fn find(&self, cell: &Cell) -> Result<Self::Cell, String>;

    fn cell_count(&self) -> Option<usize> {
        None
    }

    fn is_endless(&self) -> bool {
        false
    }

    fn grid(&self) -> Option<&Grid> {
        None
    }

    /// Whether a block that stands on `cell` has all of its cells among these, which are sorted.
    fn lies_within(&self, _: &Label, _: &Self::Cell, _: &[Self::Cell]) -> bool {
        true
    }

    /// Where a piece of this label leaves the board.
    fn exit(&self, _: &Label) -> Option<Arc<[Self::Cell]>> {
        None
    }
}

impl Ground for Open {
    type Cell = Point;

    fn setting(&self) -> &Setting {
        &self.setting
    }

    fn find(&self, cell: &Cell) -> Result<Point, String> {
        self.space.find(cell)
    }

    fn is_endless(&self) -> bool {
        !matches!(self.space, Space::Rectangle { .. })
    }
}

impl Ground for Finite {
    type Cell = u32;

    fn setting(&self) -> &Setting {
        &self.setting
    }

    fn find(&self, cell: &Cell) -> Result<u32, String> {
        self.board.find(cell)
    }

    fn cell_count(&self) -> Option<usize> {
        Some(self.board.cell_count())
    }

    fn grid(&self) -> Option<&Grid> {
        self.board.grid()
    }

    fn lies_within(&self, label: &Label, &cell: &u32, cells: &[u32]) -> bool {
        self.board.holds(label, cell) && self.body(label, cell).all(|cell| cells.binary_search(&cell).is_ok())
    }

    fn exit(&self, label: &Label) -> Option<Arc<[u32]>> {
        label.exit.as_ref().map(|exit| exit.stands.clone())
    }
}

/// The cells on which pieces start, or end. No two share one.
pub(super) struct Taken<'a, G: Ground> {
    ground: &'a G,
    verb: &'static str,
    labels: FxHashMap<G::Cell, u32>,
    ticker: Ticker<'a>,
}

impl<'a, G: Ground> Taken<'a, G> {
    pub(super) fn new(ground: &'a G, verb: &'static str, capacity: usize, budget: &'a Budget) -> Self {
        let labels = FxHashMap::with_capacity_and_hasher(capacity, Default::default());
        Taken { ground, verb, labels, ticker: budget.ticker() }
    }

    pub(super) fn take(&mut self, label: u32, cell: &Cell, origin: Origin) -> Result<G::Cell, Error> {
        self.ticker.tick()?;
        let name = |label: u32| quoted(self.ground.setting().name(label));
        let verb = self.verb;
        let found = self.ground.find(cell);
        let found = found.map_err(|why| Error::at(origin, format!("{} cannot {verb} there: {why}", name(label))))?;
        self.labels.insert(found.clone(), label).map_or(Ok(found), |other| {
            let cell = brief(&cell.to_string());
            Err(Error::at(
                origin,
                format!("two pieces {verb} on one cell, {cell}: {} and {}", name(other), name(label)),
            ))
        })
    }
}

/// What the goal says of one label.
#[derive(Clone, Default)]
struct Wish<'a> {
    fixed: usize,
    free: usize,
    left: Option<usize>,
    rest: Option<&'a Goal>,
    origin: Origin,
    is_named: bool,
}

pub(super) fn find_all<G: Ground>(ground: &G, cells: &[Cell], origin: Origin) -> Result<Vec<G::Cell>, Error> {
    let find = |cell| ground.find(cell).map_err(|why| Error::at(origin, format!("no piece can end there: {why}")));
    let mut found = cells.iter().map(find).collect::<Result<Vec<_>, Error>>()?;
    found.sort_unstable();
    found.dedup();
    Ok(found)
}

/// Where a piece of this label stands when all of it is on these cells.
fn stands_within<G: Ground>(
    ground: &G,
    label: &Label,
    cells: Arc<[G::Cell]>,
    origin: Origin,
    budget: &Budget,
) -> Result<Arc<[G::Cell]>, Error> {
    let Some(shape) = &label.shape else { return Ok(cells) };
    blocks::admit_zone(label, cells.len(), origin)?;
    let mut stands = Vec::new();
    let mut ticker = budget.ticker();
    for cell in cells.iter() {
        ticker.spend(shape.len())?;
        if ground.lies_within(label, cell, &cells) {
            stands.push(cell.clone());
        }
    }
    Ok(stands.into())
}

pub(super) fn choice<G: Ground>(
    ground: &G,
    setup: &Setup,
    goal: &StatedGoal,
    budget: &Budget,
) -> Result<Choice<G::Cell>, Error> {
    let setting = ground.setting();
    let mut targets = vec![Target::Anywhere; setting.labels.last().map_or(0, |label| label.pieces.end)];
    let mut taken = Taken::new(ground, "end", goal.parts.len(), budget);
    let wishes = wishes(goal, &mut taken, &mut targets)?;
    let mut empty = Vec::new();
    for (cell, origin) in &goal.empty_cells {
        empty.push(ground.find(cell).map_err(|why| Error::at(*origin, format!("that cell cannot end empty: {why}")))?);
        if let Some(&label) = empty.last().and_then(|cell| taken.labels.get(cell)) {
            let cell = brief(&cell.to_string());
            let name = quoted(setting.name(label));
            return Err(Error::at(*origin, format!("{cell} cannot both end empty and hold {name}")));
        }
    }
    empty.sort_unstable();
    empty.dedup();

    let spare = goal.spare_cells.as_ref().map(|(cells, origin)| find_all(ground, cells, *origin)).transpose()?;
    let spare: Option<Arc<[G::Cell]>> = spare.map(Arc::from);
    let mut spare_left = spare.as_ref().map_or(0, |cells| cells.len());
    let mut spare_stands = FxHashMap::default();
    // Where the diagram has no `.`, a piece cannot end anywhere else. A snapshot's list may hold fixed goals too.
    let is_bounded = spare.as_ref().is_some_and(|cells| {
        let filled = taken.labels.keys().filter(|cell| cells.binary_search(cell).is_err()).count();
        ground.cell_count() != Some(cells.len() + filled)
    });
    // Where `*` is a piece's label, it frees that piece alone.
    let star = setting.find_label("*");
    let captures = setting.has_captures();
    let nowhere: Option<Arc<[G::Cell]>> = captures.then(|| Arc::from([]));
    for ((number, wish), label) in (0..).zip(&wishes).zip(&setting.labels) {
        let name = || quoted(&label.name);
        let size = label.pieces.len();
        let unplaced = size - wish.fixed - wish.free;
        let is_among_others = star.map_or(!wish.is_named, |star| star == number);
        let is_freed = is_among_others && (goal.frees_others || goal.others_left.is_some());
        let within = match (wish.rest, &spare) {
            (Some(Goal::AnyOf(cells)), _) => Some(any_of(ground, setup, label, wish, cells, budget)?),
            (Some(Goal::Exit(_)), _) if unplaced < size => {
                return Err(Error::at(wish.origin, format!("every {} must leave, so none has another goal", name())));
            }
            (Some(Goal::Exit(_)), _) => ground.exit(label),
            (Some(_), _) => None,
            (None, _) if unplaced == 0 || is_freed || setup.anywhere.is_some() => None,
            (None, _) if wish.is_counted(captures) => None,
            (None, spare) if captures => spare.clone().or(nowhere.clone()).filter(|_| is_bounded || spare.is_none()),
            (None, Some(cells)) if unplaced * label.offsets().len() <= spare_left || setup.allows_no_room => {
                spare_left = spare_left.saturating_sub(unplaced * label.offsets().len());
                if is_bounded && !spare_stands.contains_key(label.offsets()) {
                    let stands = stands_within(ground, label, cells.clone(), goal.origin(), budget)?;
                    spare_stands.insert(label.offsets(), stands);
                }
                spare_stands.get(label.offsets()).filter(|_| is_bounded).cloned()
            }
            (None, _) => {
                let start = || setup.starts.iter().find(|start| start.0.0 == number).and_then(|start| start.1);
                let origin = wish.origin.or(goal.spare_cells.as_ref().and_then(|spare| spare.1)).or_else(start);
                let name = name();
                let placed = size - unplaced;
                let counts = if setting.blocks {
                    String::new()
                } else {
                    format!(": the start has {size} and the goal {placed}")
                };
                return Err(Error::at(origin, format!("the goal has no place for {name}{counts}; `?` frees a piece")));
            }
        };
        let loose = &mut targets[label.pieces.clone()][wish.fixed..];
        // Fixed goals that are too near are bad input, where a choice of such cells is only impossible.
        let is_ordinary = !setting.blocks && label.exit.is_none() && setting.spacing.is_none() && !captures;
        match within {
            // As many cells as pieces are fixed goals, which stronger methods take.
            Some(cells)
                if is_ordinary
                    && cells.len() == loose.len()
                    && !cells
                        .iter()
                        .any(|cell| taken.labels.contains_key(cell) || empty.binary_search(cell).is_ok()) =>
            {
                for (target, cell) in loose.iter_mut().zip(cells.iter()) {
                    taken.labels.insert(cell.clone(), number);
                    *target = Target::At(cell.clone());
                }
            }
            Some(cells) => loose.fill(Target::Within(cells)),
            None => {}
        }
        sort_targets(&mut targets[label.pieces.clone()]);
    }
    Ok(Choice { targets, empty, quotas: quotas(setup, setting, goal, &wishes)? })
}

impl Wish<'_> {
    /// Whether it says how many pieces are left.
    fn is_counted(&self, captures: bool) -> bool {
        self.left.is_some() || (captures && self.free > 0)
    }
}

/// How many pieces the goal wants left, where it says more of that than the targets do.
fn quotas(setup: &Setup, setting: &Setting, goal: &StatedGoal, wishes: &[Wish<'_>]) -> Result<Vec<Quota>, Error> {
    let captures = setting.has_captures();
    let mut stated = Vec::new();
    for (label, wish) in (0..).zip(wishes).filter(|(_, wish)| wish.is_counted(captures && setup.anywhere.is_none())) {
        if matches!(wish.rest, Some(Goal::AllFree | Goal::Exit(_))) {
            let name = quoted(setting.name(label));
            return Err(Error::at(wish.origin, format!("the goal says twice how many of {name} are left")));
        }
        let left = (wish.fixed + wish.free).saturating_add(wish.left.unwrap_or(0));
        stated.push((Quota { labels: vec![label], left }, wish.origin));
    }
    if let Some((left, origin)) = goal.others_left {
        let unnamed = (0..).zip(wishes).filter(|(_, wish)| !wish.is_named).map(|(label, _)| label);
        let labels = setting.find_label("*").map_or_else(|| unnamed.collect(), |star| vec![star]);
        if goal.frees_others || labels.iter().any(|&label| wishes[label as usize].is_named) {
            return Err(Error::at(origin, "the goal says twice how many of `*` are left"));
        } else if !goal.empty_cells.is_empty() || setup.anywhere.is_some() {
            return Err(Error::at(
                origin,
                "`left` under `*` has no meaning in a pattern, or with cells that end empty",
            ));
        }
        stated.push((Quota { labels, left }, origin));
    }
    stated.extend(goal.quotas.iter().map(|quota| (quota.clone(), None)));
    let mut quotas = Vec::new();
    for (quota, origin) in stated {
        let pieces: usize = quota.labels.iter().map(|&label| setting.labels[label as usize].pieces.len()).sum();
        if !captures {
            return Err(Error::at(origin, "`left` needs a rule with `capture`"));
        } else if quota.left > pieces {
            let wanted = counted(quota.left, "piece");
            let given = pieces;
            return Err(Error::at(
                origin,
                format!("the goal wants {wanted} left here, and the start has only {given}"),
            ));
        } else if !setup.alike.is_empty() {
            return Err(Error::at(origin, "a number of pieces that are left has no meaning with `alike`"));
        } else if pieces > 0 {
            quotas.push(quota);
        }
    }
    quotas.sort_by_key(|quota| quota.labels[0]);
    Ok(quotas)
}

/// Sets the fixed targets, and notes the rest.
fn wishes<'a, G: Ground>(
    goal: &'a StatedGoal,
    taken: &mut Taken<'_, G>,
    targets: &mut [Target<G::Cell>],
) -> Result<Vec<Wish<'a>>, Error> {
    let setting = taken.ground.setting();
    let mut wishes = vec![Wish::default(); setting.labels.len()];
    let grid = taken.ground.grid().filter(|_| setting.blocks);
    let firsts = grid.map(|grid| blocks::first_cells(grid, setting, goal));
    for (index, ((label, part), origin)) in goal.parts.iter().enumerate() {
        let wish = &mut wishes[*label as usize];
        let pieces = &setting.labels[*label as usize].pieces;
        let name = || quoted(setting.name(*label));
        wish.origin = *origin;
        wish.is_named = true;
        match part {
            Goal::At(cell)
                if firsts.as_ref().is_some_and(|firsts| !firsts.as_ref().is_ok_and(|parts| parts.contains(&index))) =>
            {
                taken.take(*label, cell, *origin)?;
            }
            Goal::At(_) | Goal::OneFree if wish.fixed + wish.free == pieces.len() => {
                let message = format!("the goal has more of {} than the start, which has {}", name(), pieces.len());
                return Err(Error::at(*origin, message));
            }
            Goal::At(cell) => {
                targets[pieces.start + wish.fixed] = Target::At(taken.take(*label, cell, *origin)?);
                wish.fixed += 1;
            }
            Goal::OneFree => wish.free += 1,
            Goal::AllFree | Goal::AnyOf(_) | Goal::Exit(_) if wish.rest.is_none() => wish.rest = Some(part),
            Goal::Left(left) if wish.left.is_none() => wish.left = Some(*left),
            _ => return Err(Error::at(*origin, format!("the goal frees {} twice", name()))),
        }
    }
    // A cell that is not on the board is the better cause to name.
    firsts.transpose().map(|_| wishes)
}

fn any_of<G: Ground>(
    ground: &G,
    setup: &Setup,
    label: &Label,
    wish: &Wish<'_>,
    cells: &[Cell],
    budget: &Budget,
) -> Result<Arc<[G::Cell]>, Error> {
    let stands = stands_within(ground, label, find_all(ground, cells, wish.origin)?.into(), wish.origin, budget)?;
    let name = quoted(&label.name);
    let unplaced = label.pieces.len() - wish.fixed - wish.free;
    let lacks_room = stands.len() < unplaced && !cells.is_empty() && !setup.allows_no_room;
    // Too few cells make a puzzle impossible, but on an endless board no method could prove that.
    let message = if wish.free > 0 {
        format!("the goal cannot both free one {name} and give it `any_of`")
    } else if lacks_room && label.shape.is_some() {
        format!("`any_of` has no room for {name}: all of a block must end on its cells")
    } else if lacks_room && ground.is_endless() {
        let room = counted(stands.len(), "cell");
        format!("the goal has no place for every {name}: `any_of` has {room} for {unplaced} pieces")
    } else {
        return Ok(stands);
    };
    Err(Error::at(wish.origin, message))
}
