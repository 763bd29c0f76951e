//! Whose turn it is, among the methods that work on one puzzle of pebbles.
//!
//! Exact search has a fixed share, from the number of positions. `fleet` and the shortener split the rest by how fast
//! each has lately shortened the plan. All of it is in work counted, never in time.

use super::incumbent::Best;
use crate::puzzle::Finite;
use crate::work::{MILLISECOND, Work};

/// The part that the slower of `fleet` and the shortener gets of what they share.
const SLOWER_PART: f64 = 0.15;
/// One hundredth of the cost in a second.
const CRAWL: f64 = 0.01 / (1000 * MILLISECOND) as f64;
/// The least share of exact search while only it can tell whether there is a plan.
const SHARE_IN_DOUBT: f64 = 0.3;
const LONGEST_TURN: Work = 1000 * MILLISECOND;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Method {
    Fleet,
    Shortener,
    Search,
}

#[derive(Clone, Copy, Default)]
struct Account {
    /// Its work, each part divided by the share that it had then. The lowest goes next.
    clock: f64,
    /// Sums in which each turn counts twice as much as the one before.
    recent_gain: f64,
    recent_work: f64,
    is_over: bool,
}

pub(super) struct Shares {
    /// The search's work before anything else.
    pub(super) head_start: Work,
    /// Whether holes are so few that pieces can hardly be routed one by one.
    pub(super) is_crowded: bool,
    /// Zero where exact search is hopeless. It then runs only when nothing else is left.
    search: f64,
    /// The length of the next turn.
    turn: Work,
    accounts: [Account; 3],
}

impl Shares {
    pub(super) fn new(puzzle: &Finite) -> Shares {
        let (cells, pieces) = (puzzle.board.cell_count(), puzzle.pieces.len());
        let (bits, is_sliding) = (position_bits(puzzle), cells <= 64 && cells <= pieces + 3);
        let (head_start, search) = match bits {
            _ if bits <= 20.0 || (is_sliding && (cells <= 32 || bits <= 64.0)) => (150, 0.9),
            ..=100.0 if puzzle.setting.count.joins_runs() => (50, 0.9),
            ..=40.0 => (0, 0.7),
            ..=100.0 => (0, 0.3),
            _ if is_sliding => (0, 0.3),
            ..=160.0 => (0, 0.05),
            _ => (0, 0.0),
        };
        Shares {
            head_start: head_start * MILLISECOND,
            // Pieces that are all alike need only a flow.
            is_crowded: 5 * (cells - pieces) <= cells && puzzle.setting.labels.len() > 1,
            search,
            // `fleet` settles most puzzles of few pieces in this, before a search is even set up.
            turn: (pieces as Work).saturating_pow(3).saturating_mul(4000).min(100 * MILLISECOND),
            accounts: Default::default(),
        }
    }

    /// The method that goes next, and the work that it gets.
    pub(super) fn next(&self, best: &Best) -> Option<(Method, Work)> {
        let can_work =
            |method: &Method| !self.account(*method).is_over && (*method != Method::Shortener || best.plan.is_some());
        let place = |method: &Method| match self.share(*method, best) {
            0.0 => f64::INFINITY,
            _ => self.account(*method).clock,
        };
        let ready = [Method::Fleet, Method::Shortener, Method::Search].into_iter().filter(can_work);
        ready.min_by(|one, other| place(one).total_cmp(&place(other))).map(|method| (method, self.turn))
    }

    /// Books a turn, before which the best plan had this cost.
    pub(super) fn charge(&mut self, method: Method, work: Work, before: Option<u64>, best: &Best) {
        let gain = before.zip(best.cost).map_or(0, |(before, now)| before - now);
        let account = &mut self.accounts[method as usize];
        account.recent_gain = account.recent_gain / 2.0 + gain as f64;
        account.recent_work = account.recent_work / 2.0 + work as f64;
        let (now, share) = (account.clock, self.share(method, best));
        self.accounts[method as usize].clock += work as f64 / share.max(0.01);
        // A method that had no share meanwhile has saved nothing up.
        self.accounts.iter_mut().for_each(|account| account.clock = account.clock.max(now));
        self.turn = (self.turn + self.turn / 4).min(LONGEST_TURN);
    }

    pub(super) fn end(&mut self, method: Method) {
        self.accounts[method as usize].is_over = true;
    }

    fn account(&self, method: Method) -> &Account {
        &self.accounts[method as usize]
    }

    fn share(&self, method: Method, best: &Best) -> f64 {
        let is_in_doubt = best.cost.is_none() && !best.plan_exists;
        let search = if is_in_doubt { self.search.max(SHARE_IN_DOUBT) } else { self.search };
        match method {
            Method::Fleet => (1.0 - search) * (1.0 - self.shortener_part(best)),
            Method::Shortener => (1.0 - search) * self.shortener_part(best),
            Method::Search => search,
        }
    }

    fn shortener_part(&self, best: &Best) -> f64 {
        let (fleet, shortener) = (self.account(Method::Fleet), self.account(Method::Shortener));
        let is_far = |cost: &u64| self.is_crowded || cost / 2 > best.bound;
        let Some(cost) = best.cost.filter(is_far).filter(|_| !shortener.is_over) else { return 0.0 };
        let is_faster = shortener.recent_gain * fleet.recent_work > fleet.recent_gain * shortener.recent_work;
        let fleet_crawls = fleet.recent_gain <= CRAWL * cost as f64 * fleet.recent_work;
        match self.is_crowded {
            _ if fleet.is_over => 1.0,
            // The shortener gains in leaps, so a round without one says little.
            true if is_faster || fleet_crawls => 1.0 - SLOWER_PART,
            // So does `fleet`, while it is inserting pieces.
            false if is_faster => 0.5,
            _ => SLOWER_PART,
        }
    }
}

/// The logarithm of the number of positions, with all pieces that may end anywhere taken as alike.
fn position_bits(puzzle: &Finite) -> f64 {
    let log_factorial = |n: usize| (2..=n).map(|factor| (factor as f64).log2()).sum::<f64>();
    let cells = puzzle.board.cell_count();
    let (mut bits, mut free) =
        ((0..puzzle.pieces.len()).map(|placed| ((cells - placed) as f64).log2()).sum::<f64>(), 0);
    for own in puzzle.setting.labels.iter().map(|label| &puzzle.pieces[label.pieces.clone()]) {
        match own[0].goal.cells() {
            None => free += own.len(),
            Some(_) => bits -= log_factorial(own.len()),
        }
    }
    bits - log_factorial(free)
}
