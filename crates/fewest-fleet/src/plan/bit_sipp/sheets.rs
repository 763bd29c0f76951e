//! Where a search keeps its rows: sheets of layers of nodes, all in a few arrays that are used again.

use std::ops::Range;

use fewest_base::budget::{Budget, Reservation, Stop};
use fewest_model::puzzle::Itinerary;

use crate::plan::slots::{BLOCK, Row};

pub(super) const NONE: u32 = u32::MAX;

/// A cell on one leg in one sheet. It has two rows: the slots in *reach*, and those from which a visit *bars* the piece.
#[derive(Clone, Copy)]
pub(super) struct Node {
    pub(super) cell: u32,
    pub(super) leg: u32,
    /// The same cell in the sheet that has paid one penalty less.
    pub(super) unpaid: u32,
    /// How much of the time is in reach. With 0, no step leads on from here.
    pub(super) breadth: u32,
    /// False if it fell out of the beam, so that no penalty leads on either.
    is_kept: bool,
}

/// A node, with its sheet and how far below the start it lies.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub(super) sheet: u32,
    pub(super) depth: i32,
    pub(super) node: usize,
}

/// The sheets from which a sheet is entered. Each may be `NONE`.
#[derive(Clone, Copy)]
pub(super) struct Sources {
    /// Those that have wasted one move less, and two.
    pub(super) one_less: u32,
    pub(super) two_less: u32,
    /// The one that has paid a penalty less.
    pub(super) unpaid: u32,
}

impl Sources {
    pub(super) fn all(self) -> [u32; 3] {
        [self.one_less, self.two_less, self.unpaid]
    }
}

struct Sheet {
    cost: u32,
    wasted: u32,
    sources: Sources,
    /// The depths of its layers that have nodes, and of any between them.
    depths: Range<i32>,
    first_layer: usize,
}

pub(super) struct Sheets {
    /// The length of a row.
    pub(super) words: usize,
    pub(super) nodes: Vec<Node>,
    rows: Vec<u64>,
    sheets: Vec<Sheet>,
    layers: Vec<Range<usize>>,
    cells: usize,
    /// By leg and cell: its node in the layer that is being made, or 0. Only the start's first node is node 0.
    node_of: Vec<u32>,
    breadths: Vec<u32>,
    memory: Reservation,
}

impl Sheets {
    pub(super) fn new(budget: &Budget) -> Result<Sheets, Stop> {
        Ok(Sheets {
            words: 0,
            nodes: Vec::new(),
            rows: Vec::new(),
            sheets: Vec::new(),
            layers: Vec::new(),
            cells: 0,
            node_of: Vec::new(),
            breadths: Vec::new(),
            memory: budget.reserve(0)?,
        })
    }

    pub(super) fn reset(&mut self, cells: usize, legs: usize, words: usize) {
        self.cells = cells;
        self.words = words;
        self.nodes.clear();
        self.sheets.clear();
        self.layers.clear();
        self.node_of.resize(self.node_of.len().max(cells * legs), 0);
    }

    /// The words of slots in all nodes.
    #[inline]
    pub(super) fn size(&self) -> usize {
        self.nodes.len() * self.words
    }

    /// The sheet of this cost and waste, if it has any node.
    pub(super) fn find(&self, cost: u32, wasted: u32) -> u32 {
        let is_it = |sheet: &Sheet| (sheet.cost, sheet.wasted) == (cost, wasted) && !sheet.depths.is_empty();
        self.sheets.iter().rposition(is_it).map_or(NONE, |index| index as u32)
    }

    /// Adds an empty sheet. Returns it, and depths that include all that its sources feed.
    pub(super) fn open(&mut self, cost: u32, wasted: u32, sources: Sources) -> (u32, Range<i32>) {
        let depths = || sources.all().into_iter().filter_map(|source| Some(&self.sheets.get(source as usize)?.depths));
        let top = depths().map(|depths| depths.start - 1).min().unwrap_or(0);
        let bottom = depths().map(|depths| depths.end).max().unwrap_or(0);
        self.sheets.push(Sheet { cost, wasted, sources, depths: top..top, first_layer: self.layers.len() });
        (self.sheets.len() as u32 - 1, top..bottom)
    }

    #[inline]
    pub(super) fn layer(&self, sheet: u32, depth: i32) -> Range<usize> {
        match self.sheets.get(sheet as usize).filter(|sheet| sheet.depths.contains(&depth)) {
            Some(sheet) => self.layers[sheet.first_layer + (depth - sheet.depths.start) as usize].clone(),
            None => 0..0,
        }
    }

    /// The layers from which a step leads to this one. Such a step wastes 0, 1 and 2 moves.
    #[inline]
    pub(super) fn layers_before(&self, sheet: u32, depth: i32) -> [(u32, i32); 3] {
        let Sources { one_less, two_less, .. } = self.sheets[sheet as usize].sources;
        [(sheet, depth - 1), (one_less, depth), (two_less, depth + 1)]
    }

    pub(super) fn unpaid(&self, sheet: u32) -> u32 {
        self.sheets[sheet as usize].sources.unpaid
    }

    /// Makes a node for each cell that is stepped onto or can be had for a penalty. Its reach is what the steps offer.
    #[inline]
    pub(super) fn add_layer(
        &mut self,
        sheet: u32,
        depth: i32,
        start: u32,
        itinerary: &Itinerary,
        steps: &[(u32, u32)],
    ) -> Result<(), Stop> {
        let first = self.nodes.len();
        let words = self.words;
        let unpaid = self.layer(self.unpaid(sheet), depth);
        let most = first + steps.len() + unpaid.len() + 1;
        if 2 * most * words > self.rows.len() {
            self.enlarge(4 * most * words)?;
        }
        let blank = Node { cell: start, leg: 0, unpaid: NONE, breadth: 0, is_kept: true };
        self.nodes.resize(most, blank);
        let mut len = first;
        if first == 0 {
            // The first node of all is the start, which is in reach in the first slot.
            self.rows[..words].fill(0);
            self.rows[0] = 1;
            len = 1;
        }
        let cells = self.cells;
        let mut layer =
            Layer { nodes: &mut self.nodes, rows: &mut self.rows, node_of: &mut self.node_of, cells, words, len };
        for &(from, cell) in steps {
            let leg = itinerary.leg_after(layer.nodes[from as usize].leg, cell);
            layer.offer(from as usize, leg, cell, u64::MAX);
        }
        for from in unpaid {
            if let Node { cell, leg, is_kept: true, .. } = layer.nodes[from] {
                let to = layer.offer(from, leg, cell, 0);
                layer.nodes[to].unpaid = from as u32;
            }
        }
        let len = layer.len;
        self.nodes.truncate(len);
        for node in &self.nodes[first..] {
            self.node_of[node.leg as usize * cells + node.cell as usize] = 0;
        }
        Ok(())
    }

    /// The reservation also covers the nodes, and this and `Spared`'s entry for each cell.
    #[cold]
    fn enlarge(&mut self, words: usize) -> Result<(), Stop> {
        self.memory.resize(12 * words + 8 * self.node_of.len())?;
        self.rows.reserve_exact(words - self.rows.len());
        self.rows.resize(words, 0);
        Ok(())
    }

    /// Ends the last sheet's next layer, which begins with node `first`, and keeps its `beam` broadest nodes.
    #[inline]
    pub(super) fn close_layer(&mut self, first: usize, beam: usize) {
        let end = self.nodes.len();
        let count = self.layers.len();
        self.layers.push(first..end);
        if end > first
            && let Some(sheet) = self.sheets.last_mut()
        {
            sheet.depths.end = sheet.depths.start + (count + 1 - sheet.first_layer) as i32;
        }
        let layer = &mut self.nodes[first..];
        if layer.len() <= beam {
            return;
        }
        self.breadths.clear();
        self.breadths.extend(layer.iter().map(|node| node.breadth));
        let (_, &mut least, above) = self.breadths.select_nth_unstable(layer.len() - beam);
        let mut ties = beam - above.iter().filter(|&&breadth| breadth > least).count();
        for node in layer.iter_mut().filter(|node| (1..=least).contains(&node.breadth)) {
            if node.breadth == least && ties > 0 {
                ties -= 1;
            } else {
                node.breadth = 0;
                node.is_kept = false;
            }
        }
    }

    #[inline]
    pub(super) fn reach(&self, node: usize) -> &Row {
        &self.rows[2 * node * self.words..][..self.words]
    }

    #[inline]
    pub(super) fn barred(&self, node: usize) -> &Row {
        &self.rows[(2 * node + 1) * self.words..][..self.words]
    }

    /// The node's reach and its barred slots, and those from which its penalty buys the way.
    #[inline]
    pub(super) fn rows_mut(&mut self, node: usize) -> (&mut Row, &mut Row, Option<&Row>) {
        let words = self.words;
        let unpaid = self.nodes[node].unpaid;
        let (older, newer) = self.rows.split_at_mut(2 * node * words);
        let (reach, barred) = newer[..2 * words].split_at_mut(words);
        (reach, barred, (unpaid != NONE).then(|| &older[(2 * unpaid as usize + 1) * words..][..words]))
    }
}

/// The last layer while it is being made. It ends before node `len`, and there is room for more.
struct Layer<'a> {
    nodes: &'a mut [Node],
    rows: &'a mut [u64],
    node_of: &'a mut [u32],
    cells: usize,
    words: usize,
    len: usize,
}

impl Layer<'_> {
    /// Adds those slots of a node's reach that are `taken` to the cell's node, and returns that.
    #[inline(always)]
    fn offer(&mut self, from: usize, leg: u32, cell: u32, taken: u64) -> usize {
        // Whether the node is new cannot be foreseen, so that only selects values.
        let place = leg as usize * self.cells + cell as usize;
        let known = self.node_of[place] as usize;
        let words = self.words;
        let to = std::hint::select_unpredictable(known == 0, self.len, known);
        let kept = u64::from(known == 0).wrapping_sub(1);
        self.len += usize::from(known == 0);
        self.node_of[place] = to as u32;
        self.nodes[to].cell = cell;
        self.nodes[to].leg = leg;
        let (older, newer) = self.rows.split_at_mut(2 * to * words);
        let offered = older[2 * from * words..][..words].as_chunks::<BLOCK>().0;
        for (block, &offered) in newer[..words].as_chunks_mut::<BLOCK>().0.iter_mut().zip(offered) {
            let had = *block;
            *block = std::array::from_fn(|word| (had[word] & kept) | (offered[word] & taken));
        }
        to
    }
}
