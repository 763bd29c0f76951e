//! What a goal means where pieces are captured: it names the survivors.

use smallvec::SmallVec;

use crate::puzzle::{Quota, Setting, Target};

/// How many pieces are out of place, lacking or too many. Zero exactly when the targets and the quotas are met.
pub(super) fn misplaced<'a, C: Ord + 'a>(
    setting: &Setting,
    quotas: &[Quota],
    taken: &C,
    target_of: impl Fn(usize) -> &'a Target<C>,
    cell_of: impl Fn(usize) -> &'a C,
) -> usize {
    let mut total = 0;
    for labels in setting.labels.chunk_by(|_, next| next.joins_class) {
        let class = labels[0].pieces.start..labels[labels.len() - 1].pieces.end;
        let fixed: SmallVec<[&C; 8]> = class.clone().map_while(|piece| target_of(piece).fixed()).collect();
        let loose = target_of(class.end - 1);
        let mut home = 0;
        let mut strays = 0;
        for cell in class.map(&cell_of) {
            if fixed.binary_search(&cell).is_ok() {
                home += 1;
            } else if cell == taken {
                strays += usize::from(labels[0].exit.is_some());
            } else {
                strays += usize::from(!loose.admits(cell));
            }
        }
        total += strays.max(fixed.len() - home);
    }
    let excess = |quota: &Quota| {
        let pieces = quota.labels.iter().flat_map(|&label| setting.labels[label as usize].pieces.clone());
        pieces.filter(|&piece| cell_of(piece) != taken).count().abs_diff(quota.left)
    };
    total.max(quotas.iter().map(excess).sum())
}
