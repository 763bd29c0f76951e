//! What a turn of a search can bring.

pub(super) enum Finding {
    /// A cheapest plan, as the cells from and to which each move or run goes.
    Found(Vec<(u32, u32)>),
    /// A plan that is only cheaper than the last. The search goes on.
    Improved(Vec<(u32, u32)>),
    Exhausted,
}
