//! Safe-interval path planning in real time, with a limit on waste, and with soft collisions (Li et al., 2022).
//!
//! Finds one piece's earliest arrival among the others' trips, by A* over (cell, safe interval). An interval is
//! expanded again only if it is reached sooner or with less waste. At a penalty the piece may run through others.

use fewest_base::budget::Stop;
use fewest_base::graph::Queue;

use super::road_sipp::RoadSipp;
use super::terms::{Endings, SOLID, Terms};
use super::ticks::{FIRST, NEVER, Time};
use super::timetable::{Timetable, Trip, UNREACHED};
use crate::effort::Effort;
use crate::kinds::NOBODY;
use crate::model::Model;
use crate::plan::route::Arrival;

/// The `interval` of a label that ends the trip.
const FINISHED: u32 = u32::MAX;
const NO_LABEL: u32 = u32::MAX;
/// A search gives up at this many labels, which take some 50 MB.
const MOST_LABELS: usize = 1 << 20;

/// One way to be in a safe interval, or to run through the visit before it.
#[derive(Clone, Copy)]
struct Label {
    cell: u32,
    interval: u32,
    /// When the move onto the cell starts, and when the next one can.
    start: Time,
    ready: Time,
    parent: u32,
    /// The last piece that it ran through, which is not paid for again.
    paid: u32,
    /// Penalties, and the price of the waste, in ticks.
    charges: u64,
    wasted: u64,
}

#[derive(Default)]
pub(super) struct Sipp {
    labels: Vec<Label>,
    queue: Queue,
    endings: Endings,
    on_roads: RoadSipp,
}

impl Sipp {
    /// A good trip for an absent piece. Whoever it [runs into](Timetable::blockers) must be taken out.
    pub(super) fn trip(
        &mut self,
        model: &Model,
        table: &mut Timetable<'_>,
        piece: u32,
        terms: &Terms<impl Fn(u32) -> u64>,
        effort: &mut Effort<'_>,
    ) -> Result<Option<Trip>, Stop> {
        if let Some(roads) = table.clock.roads {
            return self.on_roads.trip(model, roads, table, piece, terms, effort);
        }
        self.labels.clear();
        self.queue.reset(table.clock.is_unit());
        let found = self.search(model, table, piece, terms, effort);
        for label in self.labels.iter().filter(|label| label.interval != FINISHED) {
            table.visits[label.cell as usize][label.interval as usize].reached = UNREACHED;
        }
        Ok(found?.map(|last| self.trace(table, last, model.kinds.of(piece).leaves, effort)))
    }

    fn search(
        &mut self,
        model: &Model,
        table: &mut Timetable<'_>,
        piece: u32,
        terms: &Terms<impl Fn(u32) -> u64>,
        effort: &mut Effort<'_>,
    ) -> Result<Option<u32>, Stop> {
        let Sipp { labels, queue, endings, .. } = self;
        let (slope, clock, goal) = (model.slope(piece), table.clock, model.kinds.of(piece).required[0]);
        let leaves = model.kinds.of(piece).leaves;
        endings.find(if leaves { &[] } else { &table.visits[goal as usize] }, terms);
        let estimate =
            |label: &Label, left: u64| label.charges + endings.best(u64::from(label.ready) + clock.least_for(left));

        // Entries are ordered by how far they lie above the first. Each keeps the cost that is left to its goal.
        let distance = model.guides[piece as usize].distances;
        let first = Label {
            cell: model.start(piece),
            interval: 0,
            start: 0,
            ready: FIRST,
            parent: NO_LABEL,
            paid: NOBODY,
            charges: 0,
            wasted: 0,
        };
        let (base, salt, mut lefts) = (estimate(&first, distance), effort.rng.u32(..) | 1, vec![distance]);
        if base > terms.most {
            return Ok(None);
        }
        labels.push(first);
        queue.push(0);
        while let Some((above, index)) = queue.pop() {
            let (label, left, before) = (labels[index], lefts[index], labels.len());
            if label.interval == FINISHED {
                return Ok(Some(label.parent));
            }
            let ender = &mut table.visits[label.cell as usize][label.interval as usize];
            let mark = |label: &Label| [label.ready, clock.least_for(label.wasted).min(NEVER.into()) as u32];
            let is_outdone =
                |label: &Label, reached: [u32; 2]| reached[0] <= label.ready && reached[1] <= mark(label)[1];
            if is_outdone(&label, ender.reached) {
                continue;
            }
            ender.reached = mark(&label);
            let (closes, next_visitor, table) = (ender.from, ender.piece, &*table);
            let mut push = |label: Label, left: u64, total: u64| {
                if total <= terms.most {
                    labels.push(Label { parent: index as u32, ..label });
                    lefts.push(left);
                    queue.push(total.saturating_sub(base).max(above));
                }
            };
            let through = |label: Label, other: u32| {
                let penalty = if other == label.paid { 0 } else { (terms.penalty)(other) };
                (penalty < SOLID).then_some(Label { paid: other, charges: label.charges + penalty, ..label })
            };

            let own = &table.visits[label.cell as usize][label.interval as usize..];
            let is_gone = leaves && label.ready <= closes;
            if label.cell == goal && (next_visitor == NOBODY || is_gone) {
                return Ok(Some(index as u32));
            } else if label.cell == goal && leaves {
                continue;
            } else if label.cell == goal
                && let Some(last) =
                    own[..own.len() - 1].iter().try_fold(label, |label, visit| through(label, visit.piece))
            {
                push(Label { interval: FINISHED, ..last }, 0, u64::from(last.ready) + last.charges);
            }
            if next_visitor != NOBODY
                && let Some(stays) = through(label, next_visitor)
            {
                let stays = Label { interval: label.interval + 1, ready: label.ready.max(closes), ..stays };
                if !is_outdone(&stays, own[1].reached) {
                    push(stays, left, estimate(&stays, left));
                }
            }
            slope.for_each_step(
                label.cell,
                salt,
                #[inline(always)]
                |cell, cost, waste| {
                    if waste > terms.allowance - label.wasted
                        || (leaves && cell != goal && model.board.leaves_at(piece, cell))
                    {
                        return;
                    }
                    let (lasts, left, visits) =
                        (clock.lasts(label.cell, cell), left + waste - cost, &table.visits[cell as usize]);
                    let latest = closes.saturating_sub(clock.lag(lasts)).min(NEVER - lasts - 1);
                    if label.ready > latest {
                        return;
                    }
                    let charges = label.charges + if waste > 0 { terms.price * clock.least_for(waste) } else { 0 };
                    let child = Label { cell, charges, wasted: label.wasted + waste, ..label };
                    let at = |interval: usize, start: Time| Label {
                        interval: interval as u32,
                        start,
                        ready: start + lasts,
                        ..child
                    };
                    let first = table.after(cell, label.ready);
                    if first > 0
                        && visits[first - 1].until > label.ready
                        && let Some(child) = through(at(first, label.ready), visits[first - 1].piece)
                        && !is_outdone(&child, visits[first].reached)
                    {
                        push(child, left, estimate(&child, left));
                    }
                    for interval in first..visits.len() {
                        let opens = if interval == 0 { 0 } else { visits[interval - 1].until };
                        let mut child =
                            Some(at(interval, opens.max(label.ready).min(NEVER))).filter(|child| child.start <= latest);
                        let Some(total) =
                            child.as_ref().map(|child| estimate(child, left)).filter(|&total| total <= terms.most)
                        else {
                            break;
                        };
                        if opens == closes
                            && let Some(other) = table.closes_cycle(label.cell, cell, opens)
                        {
                            child = child.and_then(|child| through(child, other));
                        }
                        if let Some(child) = child.filter(|child| {
                            child.start < visits[interval].from && !is_outdone(child, visits[interval].reached)
                        }) {
                            push(child, left, total + child.charges - charges);
                        }
                    }
                },
            );
            effort.spend(1 + (labels.len() - before) / 3)?;
            if labels.len() > MOST_LABELS {
                break;
            }
        }
        Ok(None)
    }

    /// The trip that ends with this label. One that meets nobody waits either as late as it can, or as early.
    fn trace(&self, table: &Timetable<'_>, last: u32, leaves: bool, effort: &mut Effort<'_>) -> Trip {
        let path =
            std::iter::successors(self.labels.get(last as usize), |label| self.labels.get(label.parent as usize));
        let (end, clock) = (self.labels[last as usize], table.clock);
        let sets_out_late = end.paid == NOBODY && effort.rng.bool();
        let mut stops: Vec<Arrival> = Vec::new();
        let mut arrival = FIRST;
        for label in path {
            let Some(parent) = self.labels.get(label.parent as usize) else {
                stops.push(Arrival { cell: label.cell, time: 0 });
                break;
            };
            if parent.cell != label.cell {
                let lasts = clock.lasts(parent.cell, label.cell);
                let closes = table.visits[parent.cell as usize][parent.interval as usize].from - clock.lag(lasts);
                let latest = stops.last().filter(|_| sets_out_late).map(|next| closes.min(next.time - lasts));
                arrival = arrival.max(label.start + lasts);
                stops.push(Arrival { cell: label.cell, time: latest.unwrap_or(label.start) });
            }
        }
        stops.reverse();
        effort.work += 60 * stops.len() as u64;
        Trip { stops: stops.into(), waste: end.wasted, arrival, leaves, driven: None }
    }
}
