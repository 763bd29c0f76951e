//! Whose turn it is: weighted fair queueing over work counted, never over time, so that runs repeat.

use fewest_base::work::{MILLISECOND, Work};

use super::incumbent::Incumbent;
use super::method::{Demand, Method, Pace};

/// Long enough that starting threads is free, and short enough that shares follow who is gaining.
const LONGEST_TURN: Work = 1000 * MILLISECOND;
/// A turn is charged as if its share were at least this, so that a method that ran last is not shut out for ever.
const LEAST_SHARE: f64 = 0.01;

struct Account<'a> {
    method: Box<dyn Method + 'a>,
    /// Its work, each turn divided by the share that it had then. The lowest goes next.
    clock: f64,
    /// Sums in which each turn counts twice as much as the one before.
    recent_gain: f64,
    recent_work: f64,
    has_weight: bool,
}

pub(super) struct Scheduler<'a> {
    accounts: Vec<Account<'a>>,
    /// Demands for a turn now are met in rotation, from here.
    next_urgent: usize,
    /// The length of the next shared turn.
    turn: Work,
}

pub(super) struct Turn {
    index: usize,
    pub(super) work: Work,
    /// `None` for a turn that was not shared out.
    pub(super) share: Option<f64>,
}

impl<'a> Scheduler<'a> {
    /// The first turn grows with the cube of the pieces, as `fleet`'s work on an easy puzzle does. So that settles
    /// most of them before a search is even set up.
    pub(super) fn new(pieces: usize) -> Scheduler<'a> {
        let turn = (pieces as Work).saturating_pow(3).saturating_mul(4000).min(100 * MILLISECOND);
        Scheduler { accounts: Vec::new(), next_urgent: 0, turn }
    }

    /// Adds a method, and returns its turn if it wants one at once.
    pub(super) fn add(&mut self, method: Box<dyn Method + 'a>, incumbent: &Incumbent) -> Option<Turn> {
        self.accounts.push(Account { method, clock: 0.0, recent_gain: 0.0, recent_work: 0.0, has_weight: false });
        let index = self.accounts.len() - 1;
        let Demand::Now(work) = self.demand(index, incumbent) else { return None };
        Some(Turn { index, work, share: None })
    }

    fn demand(&self, index: usize, incumbent: &Incumbent) -> Demand {
        let pace = |account: &Account<'_>| account.recent_gain / account.recent_work.max(1.0);
        let rivals = self.accounts.iter().enumerate().filter(|&(other, account)| other != index && account.has_weight);
        let rival = rivals.map(|(_, account)| pace(account)).fold(0.0, f64::max);
        self.accounts[index].method.demand(incumbent, Pace { own: pace(&self.accounts[index]), rival })
    }

    /// `None` once no method asks for anything.
    pub(super) fn next(&mut self, incumbent: &Incumbent) -> Option<Turn> {
        let demands: Vec<Demand> = (0..self.accounts.len()).map(|index| self.demand(index, incumbent)).collect();
        let mut parts = 0.0;
        let mut weights = 0.0;
        for offset in 0..demands.len() {
            let index = (self.next_urgent + offset) % demands.len();
            self.accounts[index].has_weight = matches!(demands[index], Demand::Weight(_));
            match demands[index] {
                Demand::Now(work) => {
                    self.next_urgent = index + 1;
                    return Some(Turn { index, work, share: None });
                }
                Demand::Part(part) => parts += part,
                Demand::Weight(weight) => weights += weight,
                Demand::Idle => {}
            }
        }
        let turns = demands.iter().enumerate().filter_map(|(index, demand)| {
            let share = match *demand {
                Demand::Part(part) => part,
                Demand::Weight(weight) => {
                    (1.0f64 - parts).max(LEAST_SHARE) * if weights > 0.0 { weight / weights } else { 1.0 }
                }
                Demand::Now(_) | Demand::Idle => return None,
            };
            Some(Turn { index, work: self.turn, share: Some(share) })
        });
        // Among equals, those with a weight go first: they give the first plan.
        let place = |turn: &Turn| {
            let account = &self.accounts[turn.index];
            (if turn.share == Some(0.0) { f64::INFINITY } else { account.clock }, !account.has_weight)
        };
        turns.min_by(|one, other| place(one).partial_cmp(&place(other)).expect("a clock is a number"))
    }

    pub(super) fn method(&mut self, turn: &Turn) -> &mut (dyn Method + 'a) {
        &mut *self.accounts[turn.index].method
    }

    /// Books a turn in which the plan got cheaper by `gain`.
    pub(super) fn charge(&mut self, turn: &Turn, work: Work, gain: u64) {
        let (Some(share), account) = (turn.share, &mut self.accounts[turn.index]) else { return };
        account.recent_gain = account.recent_gain / 2.0 + gain as f64;
        account.recent_work = account.recent_work / 2.0 + work as f64;
        let now = account.clock;
        account.clock += work as f64 / share.max(LEAST_SHARE);
        // A method that had no share meanwhile has saved nothing up.
        self.accounts.iter_mut().for_each(|account| account.clock = account.clock.max(now));
        // Turns grow by a quarter, so that no method waits for much more than the time so far.
        self.turn = (self.turn + self.turn / 4).min(LONGEST_TURN);
    }

    /// Ends a method's turns, and frees its memory for the others.
    pub(super) fn dismiss(&mut self, turn: &Turn) {
        self.accounts.remove(turn.index);
    }
}
