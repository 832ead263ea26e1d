//! Using a tree again: after some moves, or together with another thread's.

use mimav_core::{GameError, Turn};

use super::tree::{ROOT, Record, Tree};
use crate::common::Arena;

impl Tree {
    /// The most visited subtree whose root has this key, if there is one and nothing is awaited.
    pub(super) fn below(&self, key: u64, turn: Turn) -> Option<Self> {
        let is_match = |record: &Record| record.key == Some(key) && record.mover == turn.side();
        let matches = (0..self.nodes.len()).filter(|&node| is_match(&self.nodes[node]));
        let root = matches.max_by_key(|&node| self.nodes[node].visits)?;
        if self.nodes[ROOT].awaited > 0 || self.has_horizon || turn.outcome().is_some() {
            return None;
        }
        // Wins are counted from the root, so they must all come nearer by the same plies. A parent
        // lies before its children.
        let parent = |&node: &usize| {
            (0..node).rfind(|&earlier| self.nodes[earlier].children().contains(&node))
        };
        let plies = std::iter::successors(Some(root), parent).count() as u32 - 1;
        let moved = |node: usize| Record {
            proof: self.nodes[node].proof.map(|proof| proof.sooner(plies)),
            ..*self.nodes[node]
        };

        let (mut nodes, mut sources) = (Arena::new(moved(root)), vec![root]);
        let mut next = 0;
        while let Some(&source) = sources.get(next) {
            let children = self.nodes[source].children();
            nodes.expand(
                next,
                children.clone().filter_map(|child| Some((self.nodes[child].mv?, moved(child)))),
            );
            sources.extend(children);
            next += 1;
        }
        let mut tree = Self { nodes, scale: self.scale.clone(), ..*self };
        // Another thread's proof comes without the move that it rests on.
        tree.nodes[ROOT].proof = None;
        tree.prove(ROOT).ok().map(|()| tree)
    }

    /// Adds what another tree of the same position has found of the root's moves.
    pub(super) fn absorb(&mut self, other: &Self) -> Result<(), GameError> {
        if other.nodes[ROOT].children().is_empty() {
            return Ok(());
        }
        if self.nodes[ROOT].children().is_empty() {
            *self = other.clone();
            return Ok(());
        }
        self.scale.absorb(&other.scale);
        self.has_chance |= other.has_chance;
        self.has_horizon |= other.has_horizon;
        let children = self.root_children().into_iter().zip(other.root_children());
        for (own, theirs) in children.chain([(ROOT, ROOT)]) {
            let (record, found) = (&mut *self.nodes[own], &other.nodes[theirs]);
            record.visits = record.visits.saturating_add(found.visits);
            if record.proof.is_none() && found.proof.is_some() {
                (record.reward, record.proof) = (found.reward, found.proof);
            } else if record.proof.is_none() && found.visits > 0 {
                let share = f64::from(found.visits) / f64::from(record.visits);
                record.reward.include(found.reward, share);
            }
        }
        self.prove(ROOT)
    }
}
