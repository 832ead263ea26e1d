//! A position of a proof-number search, and its moves. Threads read and update both without locks.

use std::sync::OnceLock;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU16, AtomicU32, AtomicU64};

use crate::common::Origin;

/// The thread that made a node, in the upper half, and its index among that thread's nodes.
pub(super) type NodeId = u64;

/// The proof number of a disproved node, and the disproof number of a proved one.
pub(super) const INFINITY: u64 = u64::MAX;
/// The proof number of a node that leads only round a cycle or too deep. Sums stop here too, so that
/// none reaches [`INFINITY`].
pub(super) const STUCK: u64 = 1 << 60;

/// The proof number and the disproof number: estimates of the work that is left to prove the
/// attacker's win, and to disprove it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Numbers {
    pub(super) proof: u64,
    pub(super) disproof: u64,
}

impl Numbers {
    pub(super) const PROVED: Self = Self { proof: 0, disproof: INFINITY };
    pub(super) const DISPROVED: Self = Self { proof: INFINITY, disproof: 0 };
    /// A position at which a search for a win by force has failed, or the root.
    pub(super) const UNKNOWN: Self = Self { proof: 2, disproof: 1 };
    pub(super) const BLOCKED: Self = Self { proof: STUCK, disproof: 1 };

    /// Whether the attacker wins, if that is settled.
    pub(super) fn verdict(self) -> Option<bool> {
        (self.proof == 0 || self.disproof == 0).then_some(self.proof == 0)
    }

    /// The number for the mover's own aim and that for the opponent's, or back again.
    pub(super) fn for_mover(self, attacking: bool) -> Self {
        if attacking { self } else { Self { proof: self.disproof, disproof: self.proof } }
    }
}

pub(super) struct Edge<M> {
    pub(super) mv: M,
    child: AtomicU64,
    /// The proof number that is expected of the child, until it is expanded.
    pub(super) estimate: u16,
    /// What the move adds to the child's proof number, for being unpromising.
    pub(super) penalty: u16,
}

impl<M> Edge<M> {
    const NO_CHILD: NodeId = NodeId::MAX;

    pub(super) fn new(mv: M, child: Option<NodeId>, estimate: u16) -> Self {
        Self { mv, child: child.unwrap_or(Self::NO_CHILD).into(), estimate, penalty: 0 }
    }

    /// `None` until the move is first followed.
    pub(super) fn child(&self) -> Option<NodeId> {
        Some(self.child.load(Acquire)).filter(|&id| id != Self::NO_CHILD)
    }

    /// Sets the child, unless another thread has done so, and gives the one that stands.
    pub(super) fn lead_to(&self, child: NodeId) -> NodeId {
        self.child.compare_exchange(Self::NO_CHILD, child, AcqRel, Acquire).err().unwrap_or(child)
    }
}

pub(in crate::solver) struct Node<M> {
    pub(super) origin: Origin<NodeId, M>,
    pub(super) attacking: bool,
    /// The two numbers while it is open. They only guide, so a pair from two writers does no harm.
    estimates: [AtomicU64; 2],
    /// 0 while it is open. Then twice its height, and one more if the attacker wins.
    settled: AtomicU32,
    edges: OnceLock<Box<[Edge<M>]>>,
    /// How many threads are at it or below it.
    visitors: AtomicU16,
}

impl<M> Node<M> {
    pub(super) fn new(origin: Origin<NodeId, M>, numbers: Numbers, attacking: bool) -> Self {
        let (estimates, settled, edges, visitors) = Default::default();
        let node = Self { origin, attacking, estimates, settled, edges, visitors };
        node.update(numbers, || 0);
        node
    }

    /// Whether the attacker wins, if that is settled.
    pub(super) fn verdict(&self) -> Option<bool> {
        let settled = self.settled.load(Acquire);
        (settled > 0).then_some(settled % 2 == 1)
    }

    /// 0 while it is open, and then more than that of each child that its verdict rests on.
    pub(super) fn height(&self) -> u32 {
        self.settled.load(Acquire) / 2
    }

    pub(super) fn numbers(&self) -> Numbers {
        let [proof, disproof] = self.estimates.each_ref().map(|number| number.load(Relaxed));
        self.verdict().map_or(Numbers { proof, disproof }, |won| Numbers::PROVED.for_mover(won))
    }

    /// Sets its numbers, unless it is settled. If they settle it, it stands above `children`.
    pub(super) fn update(&self, numbers: Numbers, children: impl FnOnce() -> u32) {
        if let Some(won) = numbers.verdict() {
            let settled = 2 * (children() + 1) + u32::from(won);
            _ = self.settled.compare_exchange(0, settled, Release, Relaxed);
        } else {
            self.estimates[0].store(numbers.proof, Relaxed);
            self.estimates[1].store(numbers.disproof, Relaxed);
        }
    }

    /// Empty until it is expanded, and for a win by force.
    pub(super) fn edges(&self) -> &[Edge<M>] {
        self.edges.get().map_or(&[], |edges| edges)
    }

    pub(super) fn set_edges(&self, edges: Vec<Edge<M>>) {
        self.edges.get_or_init(|| edges.into());
    }

    /// Whether it is open and not yet expanded.
    pub(super) fn is_leaf(&self) -> bool {
        self.edges().is_empty() && self.verdict().is_none()
    }

    pub(super) fn is_visited(&self) -> bool {
        self.visitors.load(Relaxed) > 0
    }

    /// Counts a visitor in, and says whether it is the only one.
    pub(super) fn enter(&self) -> bool {
        self.visitors.fetch_add(1, Acquire) == 0
    }

    pub(super) fn leave(&self) {
        self.visitors.fetch_sub(1, Release);
    }
}
