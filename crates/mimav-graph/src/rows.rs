//! A sparse matrix, stored row by row.

use std::ops::Range;

use prefetch_index::prefetch_index;

/// The distance of a node that a search does not reach.
pub const UNREACHED: u32 = u32::MAX;

/// The weighted arcs of a graph, grouped by the node that they leave: compressed sparse rows.
///
/// Nodes and arcs are numbered in 32 bits. A method that takes a row panics if it is missing.
#[derive(Clone, Debug)]
pub struct Rows<T> {
    starts: Vec<u32>,
    targets: Vec<u32>,
    /// The weights of all arcs, row after row.
    pub weights: Vec<T>,
}

impl Rows<()> {
    pub(crate) fn from_parts(starts: Vec<u32>, targets: Vec<u32>) -> Self {
        Self { starts, weights: vec![(); targets.len()], targets }
    }

    /// Adds arcs to the row that is being written, and returns their targets.
    #[inline]
    pub(crate) fn extend(&mut self, targets: impl IntoIterator<Item = u32>) -> &[u32] {
        let first = self.targets.len();
        self.targets.extend(targets);
        self.weights.resize(self.targets.len(), ());
        &self.targets[first..]
    }
}

impl<T> Rows<T> {
    /// No rows yet, with room for so many rows and arcs.
    pub fn with_capacity(rows: usize, arcs: usize) -> Self {
        let mut starts = Vec::with_capacity(rows + 1);
        starts.push(0);
        Self { starts, targets: Vec::with_capacity(arcs), weights: Vec::with_capacity(arcs) }
    }

    /// Groups `(from, to, weight)` triples, and keeps their order within each row.
    pub fn group(rows: usize, arcs: impl Iterator<Item = (u32, u32, T)> + Clone) -> Self
    where
        T: Clone,
    {
        let mut starts = vec![0; rows + 1];
        arcs.clone().for_each(|(from, ..)| starts[from as usize + 1] += 1);
        (0..rows).for_each(|row| starts[row + 1] += starts[row]);
        let (mut next, count) = (starts.clone(), starts[rows] as usize);
        let mut targets = vec![0; count];
        let mut weights = arcs.clone().next().map_or_else(Vec::new, |arc| vec![arc.2; count]);
        arcs.for_each(|(from, to, weight)| {
            let at = &mut next[from as usize];
            (targets[*at as usize], weights[*at as usize]) = (to, weight);
            *at += 1;
        });
        Self { starts, targets, weights }
    }

    /// Adds an arc to the row that is being written.
    #[inline]
    pub fn push(&mut self, target: usize, weight: T) {
        self.targets.push(target as u32);
        self.weights.push(weight);
    }

    /// Ends the row that is being written, and returns its weights.
    #[inline]
    pub fn end_row(&mut self) -> &mut [T] {
        self.starts.push(self.targets.len() as u32);
        let span = self.span(self.len() - 1);
        &mut self.weights[span]
    }

    /// Rewrites the rows where they lie. `edit` gets each row with its targets and weights, and
    /// returns how many of the first of them stay.
    ///
    /// # Errors
    /// The first that `edit` returns.
    pub fn edited<E>(
        mut self,
        mut edit: impl FnMut(usize, &mut [u32], &mut [T]) -> Result<usize, E>,
    ) -> Result<Self, E> {
        let (mut start, mut kept) = (0, 0);
        for row in 0..self.len() {
            let end = self.starts[row + 1] as usize;
            let count = edit(row, &mut self.targets[start..end], &mut self.weights[start..end])?;
            for arc in start..end.min(start + count) {
                self.targets.swap(kept, arc);
                self.weights.swap(kept, arc);
                kept += 1;
            }
            (start, self.starts[row + 1]) = (end, kept as u32);
        }
        self.targets.truncate(kept);
        self.weights.truncate(kept);
        Ok(self)
    }

    /// Replaces each target by its entry in `numbers`. In a pass of its own, the cache misses of
    /// many arcs overlap.
    pub fn renumber_targets(&mut self, numbers: &[u32]) {
        self.targets.iter_mut().for_each(|target| *target = numbers[*target as usize]);
    }

    /// Adds the rows of `other`, whose targets keep their numbers.
    pub(crate) fn append(&mut self, other: Self) {
        let arcs = self.arc_count() as u32;
        self.starts.extend(other.starts[1..].iter().map(|start| arcs + start));
        self.targets.extend(other.targets);
        self.weights.extend(other.weights);
    }

    /// Drops the arcs of the row that is being written.
    pub(crate) fn cancel_row(&mut self) {
        self.targets.truncate(self.starts[self.len()] as usize);
        self.weights.truncate(self.targets.len());
    }

    /// The number of rows.
    #[inline]
    #[expect(clippy::len_without_is_empty, reason = "it could mean no rows, or no arcs")]
    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    /// The number of arcs.
    pub fn arc_count(&self) -> usize {
        self.targets.len()
    }

    /// Where a row's arcs lie among all arcs.
    #[inline]
    pub fn span(&self, row: usize) -> Range<usize> {
        self.starts[row] as usize..self.starts[row + 1] as usize
    }

    /// Where a row's arcs lead, as they are stored.
    #[inline]
    pub fn target_ids(&self, row: usize) -> &[u32] {
        &self.targets[self.span(row)]
    }

    /// Where all arcs lead, row after row.
    #[cfg(feature = "chance")]
    #[inline]
    pub(crate) fn all_target_ids(&self) -> &[u32] {
        &self.targets
    }

    /// [`target_ids`](Self::target_ids) as a function, which threads can share whatever the weights.
    pub(crate) fn successors<'a>(&'a self) -> impl Fn(usize) -> &'a [u32] + Copy + Send {
        let (starts, targets) = (&self.starts[..], &self.targets[..]);
        move |row| &targets[starts[row] as usize..starts[row + 1] as usize]
    }

    /// Asks for a row's targets, which will soon be read.
    #[inline]
    pub(crate) fn prefetch(&self, row: usize) {
        let span = self.span(row);
        prefetch_index(&self.targets, span.start);
        prefetch_index(&self.targets, span.end);
    }

    /// Asks for where a row starts, which [`prefetch`](Self::prefetch) will soon read.
    #[inline]
    pub(crate) fn prefetch_span(&self, row: usize) {
        prefetch_index(&self.starts, row);
    }

    /// Where a row's arcs lead.
    #[inline]
    pub fn targets(&self, row: usize) -> impl ExactSizeIterator<Item = usize> + Clone {
        self.target_ids(row).iter().map(|&target| target as usize)
    }

    /// A row's targets with their weights.
    #[inline]
    pub fn row(&self, row: usize) -> impl ExactSizeIterator<Item = (usize, &T)> + Clone {
        self.targets(row).zip(&self.weights[self.span(row)])
    }

    /// Every arc, as the pair of its ends.
    pub fn pairs(&self) -> impl Iterator<Item = (u32, u32)> + Clone {
        (0..self.len()).flat_map(|row| self.targets(row).map(move |to| (row as u32, to as u32)))
    }

    /// The same arcs with other weights.
    pub fn map<U>(&self, convert: impl Fn(&T) -> U) -> Rows<U> {
        let weights = self.weights.iter().map(convert).collect();
        Rows { starts: self.starts.clone(), targets: self.targets.clone(), weights }
    }

    /// The fewest steps from a source to each node, along the arcs that `follow` admits.
    pub fn distances(
        &self,
        sources: impl Iterator<Item = usize>,
        follow: impl Fn(usize, usize) -> bool,
    ) -> Vec<u32> {
        let mut distances = vec![UNREACHED; self.len()];
        let mut queue: Vec<usize> = sources.collect();
        queue.iter().for_each(|&source| distances[source] = 0);
        let mut head = 0;
        while let Some(&node) = queue.get(head) {
            head += 1;
            for target in self.targets(node) {
                if distances[target] == UNREACHED && follow(node, target) {
                    distances[target] = distances[node] + 1;
                    queue.push(target);
                }
            }
        }
        distances
    }
}
