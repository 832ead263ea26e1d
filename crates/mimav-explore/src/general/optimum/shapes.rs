//! The shapes of regions, with symmetric ones made identical.
//!
//! All that matters of a region is which sets of its leaves an exploration can single out. So a
//! shape is an unordered list of parts, each a smaller shape that can be explored, or a bare leaf
//! that cannot. Closed nodes, and nodes with a single part left, drop out.

use std::rc::Rc;

use mimav_tree::{Kind, NodeId};
use rustc_hash::FxHashMap;

use crate::error::Result;
use crate::general::ExplorationGame;
use crate::work::Meters;

pub(super) type ShapeId = u32;

/// No leaves at all.
const EMPTY: ShapeId = 0;
/// A leaf that cannot be explored by itself.
pub(super) const BARE: ShapeId = 1;

/// Distinct parts in order, each with how often it occurs.
type Parts = Vec<(ShapeId, u32)>;

/// An exploration, which cuts a shape in two.
#[derive(Clone, Copy)]
pub(super) struct Cut {
    pub(super) inside: ShapeId,
    pub(super) outside: ShapeId,
    /// The part that holds the explored node.
    part: ShapeId,
    /// The cut of that part, unless the part is the explored node.
    deeper: Option<usize>,
}

struct Shape {
    parts: Parts,
    size: u32,
    cuts: Option<Rc<[Cut]>>,
}

pub(super) struct Shapes<'a> {
    game: &'a ExplorationGame,
    meters: &'a Meters,
    shapes: Vec<Shape>,
    ids: FxHashMap<Parts, ShapeId>,
}

/// The shape under each node of one region.
pub(super) struct Layout {
    top: NodeId,
    shapes: Vec<ShapeId>,
}

impl Layout {
    pub(super) fn shape(&self, node: NodeId) -> ShapeId {
        self.shapes[node.index() - self.top.index()]
    }
}

impl<'a> Shapes<'a> {
    pub(super) fn new(game: &'a ExplorationGame, meters: &'a Meters) -> Self {
        let shapes = [0, 1].map(|size| Shape { parts: Parts::new(), size, cuts: None });
        Self { game, meters, shapes: shapes.into(), ids: FxHashMap::default() }
    }

    pub(super) fn size(&self, shape: ShapeId) -> u32 {
        self.shapes[shape as usize].size
    }

    fn intern(&mut self, parts: Parts) -> Result<ShapeId> {
        self.meters.work(10 + parts.len() as u64)?;
        match parts[..] {
            [] => return Ok(EMPTY),
            [(part, 1)] if part != BARE => return Ok(part),
            _ => {}
        }
        if let Some(&id) = self.ids.get(&parts) {
            return Ok(id);
        }
        self.meters.remember(128 + 16 * parts.len())?;
        let size = parts.iter().map(|&(part, count)| self.size(part) * count).sum();
        let id = self.shapes.len() as ShapeId;
        self.shapes.push(Shape { parts: parts.clone(), size, cuts: None });
        self.ids.insert(parts, id);
        Ok(id)
    }

    /// The shapes in the region under `top`, which leaves out the sorted `holes` below it.
    pub(super) fn layout(&mut self, top: NodeId, holes: &[NodeId]) -> Result<Layout> {
        let tree = self.game.shape();
        // What each finished subtree adds to the parts of its parent.
        let (mut shapes, mut finished) = (Vec::new(), Vec::<Parts>::new());
        for node in tree.descendants(top).rev() {
            let children = finished.drain(finished.len() - tree.children(node).len()..);
            let mut parts = merged(children.flatten().collect());
            if node != top && holes.binary_search(&node).is_ok() {
                parts.clear();
            } else if tree.kind(node) == Kind::Leaf {
                parts.push((BARE, 1));
            }
            let shape = self.intern(parts.clone())?;
            let is_part = self.game.is_explorable(node) && shape != EMPTY;
            finished.push(if is_part { vec![(shape, 1)] } else { parts });
            shapes.push(shape);
        }
        shapes.reverse();
        Ok(Layout { top, shapes })
    }

    /// The different cuts of a shape, from the most lopsided to the most even. It recurses to the
    /// depth of the shape, which is logarithmic where leaves are equally likely.
    pub(super) fn cuts(&mut self, shape: ShapeId) -> Result<Rc<[Cut]>> {
        if let Some(cuts) = &self.shapes[shape as usize].cuts {
            return Ok(Rc::clone(cuts));
        }
        let (parts, mut cuts) = (self.shapes[shape as usize].parts.clone(), Vec::new());
        for (index, &(part, _)) in parts.iter().enumerate().filter(|(_, part)| part.0 != BARE) {
            let mut others = parts.clone();
            others[index].1 -= 1;
            let outside = self.intern(merged(others.clone()))?;
            cuts.push(Cut { inside: part, outside, part, deeper: None });
            for (deeper, cut) in self.cuts(part)?.iter().enumerate() {
                let remains = [&others[..], &[(cut.outside, 1)]].concat();
                let outside = self.intern(merged(remains))?;
                cuts.push(Cut { inside: cut.inside, outside, part, deeper: Some(deeper) });
            }
        }
        cuts.sort_by_key(|cut| self.size(cut.inside).min(self.size(cut.outside)));
        self.meters.store(size_of_val(&cuts[..]))?;
        Ok(Rc::clone(self.shapes[shape as usize].cuts.insert(cuts.into())))
    }

    /// A node whose exploration makes this cut of the region.
    pub(super) fn locate(&mut self, layout: &Layout, mut cut: Cut) -> Result<NodeId> {
        let (tree, mut node) = (self.game.shape(), layout.top);
        loop {
            let whole = self.size(layout.shape(node));
            let mut below = tree.descendants(node).skip(1);
            node = loop {
                let next = below.next().expect("a cut names a part of its shape");
                let shape = layout.shape(next);
                let is_part = self.game.is_explorable(next) && self.size(shape) < whole;
                if is_part && shape == cut.part {
                    break next;
                }
                if is_part || shape == EMPTY {
                    below.by_ref().take(tree.descendants(next).len() - 1).for_each(drop);
                }
            };
            let Some(deeper) = cut.deeper else { return Ok(node) };
            cut = self.cuts(cut.part)?[deeper];
        }
    }
}

/// Sorts the parts, adds up the counts of equal ones, and drops those that do not occur.
fn merged(mut parts: Parts) -> Parts {
    parts.retain(|&(_, count)| count > 0);
    parts.sort_unstable();
    parts.dedup_by(|later, earlier| {
        let same = later.0 == earlier.0;
        earlier.1 += if same { later.1 } else { 0 };
        same
    });
    parts
}
