//! What a table holds, in a form that is equal for groups that are mirror images of each other.

use fewest_base::budget::Stop;
use fewest_base::work::Meter;

use crate::tokens::space::{NOWHERE, StateSpace, Way, flood};

/// A class in a group.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Member {
    pub(super) fixed: Vec<u32>,
    pub(super) loose_cells: Vec<u32>,
    pub(super) count: usize,
    pub(super) rule: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Spec {
    /// Their pieces are the digits of an index, lowest first.
    pub(super) members: Vec<Member>,
    /// If the table follows the only hole: the cells on which that may end.
    pub(super) hole: Option<u64>,
}

/// A group of classes, and how it reads its table.
pub(super) struct Group {
    pub(super) spec: Spec,
    /// In the order of the members.
    pub(super) classes: Vec<usize>,
    /// The table's cell for each of the state space's.
    pub(super) symmetry: Vec<u32>,
}

impl Group {
    /// `symmetries` are those of the moves, the identity among them.
    pub(super) fn new(space: &StateSpace, classes: &[usize], symmetries: &[Vec<u32>], follows_hole: bool) -> Group {
        let hole = follows_hole.then(|| hole_goals(space, classes));
        let image = |symmetry: &Vec<u32>| {
            let mapped = |cells: &[u32]| {
                let mut cells: Vec<u32> = cells.iter().map(|&cell| symmetry[cell as usize]).collect();
                cells.sort_unstable();
                cells
            };
            let member = |&number: &usize| {
                let class = &space.classes[number];
                let fixed = mapped(&class.fixed);
                let loose_cells = mapped(&space.loose_cells(class));
                (Member { fixed, loose_cells, count: class.pieces.len(), rule: class.rule }, number)
            };
            let mut members: Vec<_> = classes.iter().map(member).collect();
            members.sort();
            let (members, classes) = members.into_iter().unzip();
            let hole =
                hole.map(|hole| (0..).zip(symmetry).fold(0, |mask, (cell, image)| mask | (hole >> cell & 1) << image));
            Group { spec: Spec { members, hole }, classes, symmetry: symmetry.clone() }
        };
        symmetries.iter().map(image).min_by(|a, b| a.spec.cmp(&b.spec)).expect("the identity is a symmetry")
    }
}

/// Where the hole may end, widened by the moves that the group does not pay for.
fn hole_goals(space: &StateSpace, classes: &[usize]) -> u64 {
    let cells_where = |test: &dyn Fn(u32) -> bool| {
        (0..).zip(&space.owner).fold(0, |mask, (cell, &owner)| mask | u64::from(test(owner)) << cell)
    };
    let unowned = cells_where(&|owner| owner == NOWHERE);
    if classes.iter().any(|&class| space.classes[class].loose() > 0) {
        return unowned;
    }
    flood(space.moves.masks(0, Way::Forward), unowned, cells_where(&|owner| !classes.contains(&(owner as usize))))
}

impl Spec {
    pub(super) fn size(&self) -> usize {
        self.members.iter().map(|member| member.count).sum()
    }

    /// Visits each placement that meets the goal, as the cell of each piece.
    pub(super) fn for_each_goal(&self, meter: &mut Meter<'_>, mut visit: impl FnMut(&[u32])) -> Result<(), Stop> {
        self.extend_goal(&mut Vec::new(), meter, &mut visit)
    }

    fn extend_goal(
        &self,
        placed: &mut Vec<u32>,
        meter: &mut Meter<'_>,
        visit: &mut dyn FnMut(&[u32]),
    ) -> Result<(), Stop> {
        meter.spend(100)?;
        let mut rest = placed.as_slice();
        for member in &self.members {
            let (cells, others) = rest.split_at(member.count.min(rest.len()));
            rest = others;
            if cells.len() < member.count {
                let loose = cells.iter().filter(|cell| !member.fixed.contains(cell)).count();
                let may_be_loose = loose + member.fixed.len() < member.count;
                let loose_cells = if may_be_loose { member.loose_cells.as_slice() } else { &[] };
                for &cell in member.fixed.iter().chain(loose_cells) {
                    if !placed.contains(&cell) {
                        placed.push(cell);
                        self.extend_goal(placed, meter, visit)?;
                        placed.pop();
                    }
                }
                return Ok(());
            }
        }
        visit(placed);
        Ok(())
    }

    /// Numbers that are equal only for equal tables.
    pub(super) fn key(&self, space: &StateSpace) -> Vec<u32> {
        let mut key = space.moves.signature();
        let hole = self.hole.unwrap_or(0);
        key.extend([space.runs.into(), self.hole.is_some().into(), hole as u32, (hole >> 32) as u32]);
        for Member { fixed, loose_cells, count, rule } in &self.members {
            key.extend([*rule, *count as u32, fixed.len() as u32, loose_cells.len() as u32]);
            key.extend(fixed.iter().chain(loose_cells));
        }
        key
    }
}
