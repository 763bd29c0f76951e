//! Tiers of pattern databases: larger ones are taken up as the work proves hard.
//!
//! A tier is a size of group. It is climbed once the search has spent a set share of what its tables cost, so
//! an easy puzzle never waits for one and a hard one wastes little before it. The effort of earlier puzzles
//! with the same goal counts double, since more of them are likely to follow.

use std::path::Path;
use std::sync::Arc;

use fewest_base::budget::{Budget, Reservation, Stop};
use fewest_base::machine::in_parallel;
use fewest_base::work::Work;
use fewest_portfolio::Options;

use super::build::MOST_CELLS;
use super::links::Links;
use super::memory_cache::Record;
use super::orders::LARGEST_GROUP;
use super::spec::{Group, Spec};
use super::split::splits;
use super::symmetry::symmetries;
use super::{DatabaseCache, Databases, Forecast, Table, View, build, disk_cache, residues};
use crate::tokens::heuristic::distances::Distances;
use crate::tokens::space::{NOWHERE, StateSpace};

const LARGEST_TABLE: usize = 1 << 28;
/// About what it costs to choose a tier's groups.
const PLANNING: Work = 500_000;

/// A table that a tier needs.
struct Need {
    spec: Spec,
    key: Vec<u32>,
    table: Option<Arc<Table>>,
    is_on_disk: bool,
    /// About its size.
    bytes: usize,
    cost: Forecast,
}

struct Tier {
    views: Vec<Vec<Group>>,
    /// Those of the first view come first.
    needs: Vec<Need>,
}

impl Tier {
    /// The tables that the first `views` views lack.
    fn missing(&self, views: usize) -> impl Iterator<Item = (usize, &Need)> {
        let is_used = move |need: &Need| self.views[..views].iter().flatten().any(|group| group.spec == need.spec);
        self.needs.iter().enumerate().filter(move |(_, need)| need.table.is_none() && is_used(need))
    }
}

pub struct Tiers<'a> {
    space: &'a StateSpace,
    tables: &'a DatabaseCache,
    options: &'a Options,
    follows_hole: bool,
    /// Empty if the board is too large for tables.
    signature: Vec<u32>,
    record: Record,
    /// The part of the effort that earlier puzzles spent.
    inherited: Work,
    symmetries: Vec<Vec<u32>>,
    /// The least size of group that is used.
    smallest: usize,
    /// By size: about the bytes of one table.
    table_bytes: Vec<usize>,
    /// By size: the tier, once it is planned.
    tiers: Vec<Option<Tier>>,
    memory: Reservation,
}

impl<'a> Tiers<'a> {
    /// Tables can follow the hole if there is just one, and [iterative deepening](crate::tokens::ida) applies.
    pub fn new(
        space: &'a StateSpace,
        follows_hole: bool,
        tables: &'a DatabaseCache,
        options: &'a Options,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let counts = || space.classes.iter().filter(|class| !class.is_free()).map(|class| class.pieces.len());
        let smallest = if follows_hole { counts().fold(4, usize::max) } else { 2 };
        let mut signature = Vec::new();
        let mut table_bytes = Vec::new();
        if space.len() <= MOST_CELLS {
            signature = space.moves.signature();
            signature.extend([space.runs, follows_hole].map(u32::from));
            for class in &space.classes {
                let loose_cells = space.loose_cells(class);
                signature.extend(
                    [class.rule as usize, class.pieces.len(), class.fixed.len(), loose_cells.len()]
                        .map(|number| number as u32),
                );
                signature.extend(class.fixed.iter().chain(&loose_cells));
            }
            let sizes = (0..=LARGEST_GROUP.min(counts().sum())).map(|size| bytes(space, follows_hole, size));
            table_bytes.extend(sizes.take_while(|&bytes| bytes <= LARGEST_TABLE));
        }
        let record = tables.recall(&signature);
        let symmetries = Vec::new();
        let memory = budget.reserve(0)?;
        Ok(Tiers {
            space,
            tables,
            options,
            follows_hole,
            signature,
            inherited: record.effort,
            record,
            symmetries,
            smallest,
            tiers: table_bytes.iter().map(|_| None).collect(),
            table_bytes,
            memory,
        })
    }

    pub fn databases(&self) -> &Databases {
        &self.record.databases
    }

    /// Keeps the tables from passing to the next puzzle, so that dropping the tiers frees them.
    pub fn abandon(&mut self) {
        self.record.databases = Arc::default();
    }

    pub fn note(&mut self, work: Work) {
        self.record.effort += work;
    }

    /// Takes the strongest databases whose building costs up to `eagerness` times the effort so far.
    ///
    /// Returns the work that it took, if the databases changed. A quarter of the time is always left for searching.
    pub fn climb(&mut self, distances: &Distances, eagerness: f64, budget: &Budget) -> Result<Option<Work>, Stop> {
        let effort = self.record.effort;
        let strength = self.databases().strength();
        for size in (strength.0.max(self.smallest)..self.tiers.len()).rev() {
            if strength == (size, 2) || effort < PLANNING + self.table_bytes[size] as Work {
                continue;
            }
            for views in (1..=self.plan(distances, size)).rev() {
                let tier = self.tiers[size].as_ref().expect("it was just planned");
                let to_build = || tier.missing(views).filter(|(_, need)| !need.is_on_disk).map(|(_, need)| need.cost);
                let work: Work = to_build().map(|cost| cost.work).sum();
                // All threads share a table that follows the hole.
                let at_once = if self.follows_hole { 1 } else { self.options.threads };
                let longest = if self.follows_hole { 0 } else { to_build().map(|cost| cost.work).max().unwrap_or(0) };
                let scratch: usize = to_build().take(at_once).map(|cost| cost.scratch).sum();
                let bytes: usize = tier.missing(views).map(|(_, need)| need.bytes).sum();
                let wait = (longest.max(work / self.options.threads as Work) + bytes as Work + 1) as f64 / 1e9;
                let left = budget.time_left();
                let is_stronger = (size, views) > strength;
                let is_earned = work as f64 <= eagerness * (effort + self.inherited) as f64;
                let has_room = bytes + scratch <= budget.memory_left() / 4 * 3;
                let has_time = left.is_none_or(|left| left.as_secs_f64() >= 2.0 * wait * self.record.slowness.max(1.0));
                if !(is_stronger && is_earned && has_room && has_time) {
                    continue;
                }
                let for_building = left.map_or_else(|| budget.clone(), |left| budget.slice(left / 4 * 3));
                match self.take(size, views, &for_building) {
                    Ok(()) => return Ok(Some(work + bytes as Work)),
                    Err(Stop::Memory) => self.tiers.truncate(size),
                    Err(Stop::Time) => self.record.slowness = left.map_or(1.0, |left| left.as_secs_f64() / wait),
                    Err(stop) => return Err(stop),
                }
                return Ok(None);
            }
        }
        Ok(None)
    }

    /// Chooses the groups of one size, and returns the number of views.
    fn plan(&mut self, distances: &Distances, size: usize) -> usize {
        let space = self.space;
        let follows_hole = self.follows_hole;
        if self.symmetries.is_empty() {
            self.symmetries = symmetries(space);
        }
        let tier = self.tiers[size].get_or_insert_with(|| {
            let groups = |split: &Vec<Vec<usize>>| {
                split.iter().map(|classes| Group::new(space, classes, &self.symmetries, follows_hole)).collect()
            };
            let views: Vec<Vec<Group>> = splits(space, distances, &self.symmetries, size).iter().map(groups).collect();
            let mut needs: Vec<Need> = Vec::new();
            for Group { spec, .. } in views.iter().flatten() {
                if needs.iter().all(|need| need.spec != *spec) {
                    let key = spec.key(space);
                    let bytes = bytes(space, follows_hole, spec.size());
                    let held = self.record.databases.tables().find(|table| table.key == key).cloned();
                    let table = held.or_else(|| self.tables.find(&key));
                    let is_on_disk = folder(self.options, bytes).is_some_and(|folder| disk_cache::holds(folder, &key));
                    let cost = if follows_hole {
                        residues::forecast(space, spec.size())
                    } else {
                        build::forecast(space, spec)
                    };
                    needs.push(Need { spec: spec.clone(), key, table, is_on_disk, bytes, cost });
                }
            }
            Tier { views, needs }
        });
        tier.views.len()
    }

    /// Loads or builds what a planned tier lacks, and takes it up.
    fn take(&mut self, size: usize, views: usize, budget: &Budget) -> Result<(), Stop> {
        let space = self.space;
        let options = self.options;
        let tier = self.tiers[size].as_mut().expect("the tier is planned");
        let mut missing: Vec<(usize, &Need)> = tier.missing(views).collect();
        missing.sort_by_key(|(_, need)| std::cmp::Reverse(need.cost));
        let bytes: usize = missing.iter().map(|(_, need)| need.bytes).sum();
        let reserved = budget.reserve(bytes)?;
        let is_shared = self.follows_hole && missing.first().is_some_and(|(_, need)| !need.is_on_disk);
        let threads = if bytes < 1 << 16 || is_shared { 1 } else { options.threads.min(missing.len()) };
        let obtained = in_parallel(0..threads, |thread| {
            let share = missing.iter().skip(thread).step_by(threads);
            share.map(|&(at, need)| Ok((at, obtain(space, need, options, budget)?))).collect::<Result<Vec<_>, Stop>>()
        });
        let obtained = obtained.into_iter().collect::<Result<Vec<_>, Stop>>()?;
        drop(reserved);
        self.memory.grow(obtained.iter().flatten().map(|(_, table)| table.bytes()).sum())?;
        for (at, table) in obtained.into_iter().flatten() {
            tier.needs[at].table = Some(Arc::new(table));
        }
        let views = tier.views[..views].iter().map(|groups| view(space, groups, &tier.needs)).collect();
        self.record.databases = Arc::new(Databases { size, views });
        Ok(())
    }

    /// Takes groups of this size, or as near as the state space allows, whatever they cost.
    #[cfg(test)]
    pub fn force(&mut self, distances: &Distances, size: usize, views: usize, budget: &Budget) {
        let size = size.min(self.tiers.len() - 1);
        if size >= self.smallest && self.plan(distances, size) > 0 {
            let views = views.min(self.plan(distances, size));
            self.take(size, views, budget).unwrap();
        }
        self.tiers.clear();
    }
}

impl Drop for Tiers<'_> {
    fn drop(&mut self) {
        if self.record.effort > 0 && !self.signature.is_empty() {
            self.tables.keep(std::mem::take(&mut self.signature), self.record.clone());
        }
    }
}

/// About the bytes of the table of a group of this size.
fn bytes(space: &StateSpace, follows_hole: bool, size: usize) -> usize {
    if follows_hole { residues::bytes(space, size) } else { space.len().saturating_pow(size as u32) }
}

/// Where a table of this size is kept between runs.
fn folder(options: &Options, bytes: usize) -> Option<&Path> {
    options.cache.as_deref().filter(|_| bytes >= disk_cache::SMALLEST)
}

fn obtain(space: &StateSpace, need: &Need, options: &Options, budget: &Budget) -> Result<Table, Stop> {
    let spec = &need.spec;
    let key = need.key.clone();
    let folder = folder(options, need.bytes);
    let links = spec.hole.map(|_| Links::new(space, spec.size(), budget)).transpose()?;
    let len = links.as_ref().map_or(need.bytes, |links| links.nodes() * residues::row(links.size));
    if let Some(Ok(entries)) =
        folder.filter(|_| need.is_on_disk).map(|folder| disk_cache::load(folder, &key, len, budget))
    {
        return Ok(Table { key, entries, links });
    }
    let entries = match &links {
        Some(links) => residues::build(space, spec, links, options.threads, budget)?,
        None => build::build(space, spec, budget)?,
    };
    let table = Table { key, entries, links };
    if let Some(folder) = folder {
        // A cache that cannot be written only costs the next run some time.
        let _ = disk_cache::save(folder, &table, budget);
    }
    Ok(table)
}

fn view(space: &StateSpace, groups: &[Group], needs: &[Need]) -> View {
    let group_of = vec![NOWHERE; space.piece_count()];
    let weights = vec![Vec::new(); space.piece_count()];
    let mut view = View { tables: Vec::new(), group_of, groups: Vec::new(), weights };
    for (number, group) in (0..).zip(groups) {
        let need = needs.iter().find(|need| need.spec == group.spec);
        view.tables.push(need.and_then(|need| need.table.clone()).expect("every table was obtained"));
        let pieces: Vec<_> = group.classes.iter().flat_map(|&class| space.classes[class].pieces.clone()).collect();
        for (digit, &piece) in (0..).zip(&pieces) {
            view.group_of[piece] = number;
            if group.spec.hole.is_none() {
                view.weights[piece] =
                    group.symmetry.iter().map(|cell| cell * (space.len() as u32).pow(digit)).collect();
            }
        }
        view.groups.push((pieces, group.symmetry.clone()));
    }
    view
}
