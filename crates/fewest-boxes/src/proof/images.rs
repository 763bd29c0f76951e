//! Gives all images of a position under the level's symmetries one key: the least of theirs.

use crate::board::Shove;
use crate::cells::Cells;
use crate::floor::Cell;
use crate::tables::Tables;

pub struct Images {
    /// By symmetry: the cells, in the order of their images.
    orders: Vec<Vec<Cell>>,
    /// By symmetry: the key of the boxes' image, without the walker.
    keys: Vec<u64>,
    trial: Vec<u64>,
}

impl Images {
    pub fn new(tables: &Tables) -> Images {
        let order = |image: &Vec<Cell>| {
            let mut cells = tables.floor.cells.clone();
            cells.sort_unstable_by_key(|&cell| image[usize::from(cell)]);
            cells
        };
        Images {
            orders: tables.symmetries.iter().map(order).collect(),
            keys: vec![0; tables.symmetries.len() * tables.keys.words],
            trial: vec![0; tables.keys.words],
        }
    }

    #[inline]
    pub fn set(&mut self, tables: &Tables, boxes: &[Cell]) {
        self.keys.fill(0);
        for (key, image) in self.keys.chunks_exact_mut(tables.keys.words).zip(&tables.symmetries) {
            boxes.iter().for_each(|&cell| tables.keys.flip(key, image[usize::from(cell)]));
        }
    }

    /// The symmetries that leave the boxes as they are.
    #[inline]
    pub fn that_keep_boxes<'a>(&'a self, tables: &'a Tables) -> impl Iterator<Item = &'a Vec<Cell>> {
        let keys = self.keys.chunks_exact(tables.keys.words);
        keys.zip(&tables.symmetries).filter(|(key, _)| key.iter().eq(&self.keys[..key.len()])).map(|(_, image)| image)
    }

    /// Appends the key of the boxes, after a shove if there is one, with the walker in `region`.
    ///
    /// Returns the symmetry under which that is the key.
    #[inline(always)]
    pub fn add_key<const N: usize>(
        &mut self,
        tables: &Tables,
        shove: Option<Shove>,
        region: Cells<N>,
        keys: &mut Vec<u64>,
    ) -> usize {
        let words = tables.keys.words;
        let start = keys.len();
        keys.extend(self.keys[..words].iter().copied());
        let key = &mut keys[start..];
        if let Some(shove) = shove {
            tables.keys.flip(key, shove.from);
            tables.keys.flip(key, shove.to);
        }
        let mut walker = region.first();
        let mut chosen = 0;
        if tables.symmetries.len() > 1 {
            (chosen, walker) = self.lower(tables, shove, region, key);
        }
        tables.keys.add_walker(key, walker.expect("a region holds the walker"));
        chosen
    }

    /// Changes the boxes' key to the least among their images. Returns that symmetry, and its first cell of the region.
    fn lower<const N: usize>(
        &mut self,
        tables: &Tables,
        shove: Option<Shove>,
        region: Cells<N>,
        key: &mut [u64],
    ) -> (usize, Option<Cell>) {
        let first_under = |symmetry: usize| {
            let cell = self.orders[symmetry].iter().find(|&&cell| region.has(cell))?;
            Some(tables.symmetries[symmetry][usize::from(*cell)])
        };
        let mut chosen = 0;
        for (symmetry, (boxes, image)) in self.keys.chunks_exact(key.len()).zip(&tables.symmetries).enumerate().skip(1)
        {
            self.trial.iter_mut().zip(boxes).for_each(|(word, &of_boxes)| *word = of_boxes);
            if let Some(shove) = shove {
                tables.keys.flip(&mut self.trial, image[usize::from(shove.from)]);
                tables.keys.flip(&mut self.trial, image[usize::from(shove.to)]);
            }
            if self.trial.iter().cmp(&*key).then_with(|| first_under(symmetry).cmp(&first_under(chosen))).is_lt() {
                key.iter_mut().zip(&self.trial).for_each(|(word, &of_trial)| *word = of_trial);
                chosen = symmetry;
            }
        }
        (chosen, first_under(chosen))
    }
}
