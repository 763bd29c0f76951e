//! A partial restart, as in iterated local search: the way out of a plan that no one chain can shorten.
//!
//! A chain spends only what its first piece has saved, and gives each piece its own best route. So it never finds a
//! plan in which several pieces take small detours to spare one a large one. A restart plans a random group anew at
//! any cost, and shortens the result before that is judged.

use fewest_base::budget::Stop;

use super::lns::{Neighbourhoods, shorten};
use super::repair::{Penalty, Repair};
use super::reservations::ReservationTable;
use super::router::Router;
use super::sipp::UNLIMITED;
use crate::model::Model;

/// The penalties are high, so that a piece mostly takes a detour and leaves those before it their routes.
const PENALTY: Penalty = Penalty { first: 8, quick_tries: 2 };
/// For each piece of the group: the insertions that may go into planning it, and the chains that then shorten the plan.
const INSERTIONS_PER_PIECE: usize = 8;
const CHAINS_PER_PIECE: usize = 4;
const CHAINS_BETWEEN_SHUFFLES: usize = 4;

/// Whether the table holds a whole plan again. That may be longer than before.
pub(crate) fn restart(model: &Model, table: &mut ReservationTable, router: &mut Router<'_>) -> Result<bool, Stop> {
    let mut group: Vec<u32> = model.pieces().collect();
    router.effort.rng.shuffle(&mut group);
    let size = router.effort.rng.usize(1..=group.len());
    group.truncate(size);
    for &piece in &group {
        table.remove(model, piece);
    }
    let mut repair = Repair::new(model, group, PENALTY, router);
    if !repair.settle(model, table, router, INSERTIONS_PER_PIECE * size, |_| UNLIMITED)? {
        return Ok(false);
    }
    let mut neighbourhoods = Neighbourhoods::default();
    for chain in 0..CHAINS_PER_PIECE * size {
        if chain % CHAINS_BETWEEN_SHUFFLES == 0 {
            router.shuffle(model, table)?;
        }
        shorten(model, table, router, &mut neighbourhoods, false)?;
    }
    Ok(true)
}
