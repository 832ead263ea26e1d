//! A chain or a process as a file describes it.

use mimav_core::Scalar;
use mimav_core::text::excerpt;
use mimav_graph::Rows;

use super::contents::{Contents, Rewards};
use super::error::{ReadError, first_names};
use super::format::Format;
use super::{labels, rewards};
use crate::chain::{Chain, ChainBuilder, Unchecked};
use crate::process::{EndlessWalks, Moves, ProcessBuilder};

/// A Markov chain or a decision process as a file describes it. Its nodes are numbered from 0: a
/// model checker's states by their own numbers, a matrix's rows from the top, and other nodes in the
/// order in which they are first named.
///
/// Probabilities may be rounded. Those of one node must add up to within 1e-5 of 1, and are then
/// scaled to 1.
///
/// ```
/// use mimav_fuel::ChainFile;
/// use mimav_fuel::tree::{Rational, ratio};
///
/// let file = ChainFile::<Rational>::parse("s s 2/5 \n s win 1/5 \n s lose 2/5 \n win 1 \n lose 0")?;
/// let solution = file.chain()?.solve(1)?;
/// assert_eq!(solution.value(file.start(), 0)?, &ratio(1, 3));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct ChainFile<S = f64> {
    pub(super) format: Format,
    pub(super) contents: Contents<S>,
    pub(super) row_tolerance: f64,
}

impl<S: Scalar> ChainFile<S> {
    /// Adds the labels of a `.lab` text in PRISM's or Storm's dialect. A label that the file
    /// already has keeps its states.
    ///
    /// # Errors
    /// If it is malformed, or names a state or a label that is not declared.
    pub fn with_labels(mut self, text: &str) -> Result<Self, ReadError> {
        labels::read(text, self.len(), &mut self.contents.labels)?;
        Ok(self)
    }

    /// Adds the rewards of a `.srew` text, which a walk collects each time that it leaves a state.
    ///
    /// # Errors
    /// If it is malformed or cut short, or names a state that the model lacks.
    pub fn with_state_rewards(mut self, text: &str) -> Result<Self, ReadError> {
        rewards::add_for_states(text, &mut self.contents.moves)?;
        self.contents.rewards = Rewards::Chosen;
        Ok(self)
    }

    /// Adds the rewards of a `.trew` text.
    ///
    /// # Errors
    /// If it is malformed or cut short, or names a transition that the model lacks.
    pub fn with_transition_rewards(mut self, text: &str) -> Result<Self, ReadError> {
        rewards::add_for_transitions(text, &mut self.contents.moves)?;
        self.contents.rewards = Rewards::Chosen;
        Ok(self)
    }

    /// The format that was read.
    pub fn format(&self) -> Format {
        self.format
    }

    /// The first state labelled `init`, or else node 0.
    pub fn start(&self) -> usize {
        self.contents.labels.get("init").into_iter().flatten().min().map_or(0, |&state| state)
    }

    /// The labels, in alphabetical order.
    pub fn labels(&self) -> impl Iterator<Item = &str> {
        self.contents.labels.keys().map(String::as_str)
    }

    /// What the file calls a node.
    pub fn name(&self, node: usize) -> String {
        self.contents.names.get(node).cloned().unwrap_or_else(|| node.to_string())
    }

    /// The node with a name, which may be written `state:NAME`.
    pub fn find(&self, name: &str) -> Option<usize> {
        let find = |name: &str| match &self.contents.names[..] {
            [] => name.trim().parse().ok().filter(|&state| state < self.len()),
            names => names.iter().position(|known| known == name),
        };
        find(name).or_else(|| find(name.strip_prefix("state:")?))
    }

    /// The process with the file's payoffs, rewards and actions, ready for further settings. If the
    /// file has rewards but no payoffs at all, its sinks pay 0.
    ///
    /// # Errors
    /// If the file has neither payoffs nor rewards.
    pub fn process(&self) -> Result<ProcessBuilder<usize, S>, ReadError> {
        let Contents { moves, payoffs, rewards, .. } = &self.contents;
        let payoffs = match rewards {
            _ if payoffs.iter().any(Option::is_some) => payoffs.clone(),
            Rewards::None => return Err(self.no_payoffs()),
            _ => self.dead_ends(moves).into_iter().map(|ends| ends.then(S::zero)).collect(),
        };
        Ok(self.builder(moves.clone(), payoffs))
    }

    /// The process that ends at `target`: a label, or one node as for [`find`](Self::find).
    ///
    /// If [rewards were asked for](crate::Reader::reward), its value is their sum until the target,
    /// and infinite if the target may be missed. Otherwise it is the probability of reaching the
    /// target. The file's payoffs play no part.
    ///
    /// # Errors
    /// If there is no such target.
    pub fn process_to_target(&self, target: &str) -> Result<ProcessBuilder<usize, S>, ReadError> {
        let is_target = self.target(target)?;
        let has_rewards = self.contents.rewards == Rewards::Chosen;
        let mut moves = self.contents.moves.without(|node| is_target[node]);
        if !has_rewards {
            moves.rewards = Vec::new();
        }
        let is_dead_end = self.dead_ends(&moves);
        // A walk that is stuck short of the target never ends.
        let is_stuck = |&node: &usize| has_rewards && is_dead_end[node] && !is_target[node];
        (0..self.len()).filter(is_stuck).for_each(|node| moves.add_wait(node));
        let payoff = |node: usize| match has_rewards {
            true => is_target[node].then(S::zero),
            false => is_dead_end[node].then(|| S::from_points(is_target[node].into())),
        };
        let endless = if has_rewards { EndlessWalks::Infinite } else { EndlessWalks::Rewards };
        Ok(self.builder(moves, (0..self.len()).map(payoff).collect()).endless_walks(endless))
    }

    fn builder(&self, moves: Moves<S>, payoffs: Vec<Option<S>>) -> ProcessBuilder<usize, S> {
        let Contents { names, rewards, moves: Moves { interventions, .. }, .. } = &self.contents;
        // A model checker's actions are free, and leave the units to force arcs.
        let forces = matches!(self.format, Format::Tra | Format::Drn) || interventions.is_empty();
        let builder = ProcessBuilder::new(&Vec::from_iter(0..self.len()), Ok(moves), payoffs);
        builder
            .described(names, *rewards == Rewards::Costs, forces)
            .row_tolerance(self.row_tolerance)
    }

    /// For each node, whether no move leads anywhere or pays anything.
    fn dead_ends(&self, moves: &Moves<S>) -> Vec<bool> {
        let mut is_dead_end = vec![true; self.len()];
        for row in 0..moves.arcs.len() {
            let pays = || moves.outcomes(row).any(|(_, _, reward)| !reward.is_zero());
            is_dead_end[moves.node(row)] &= !moves.leaves(row) && !pays();
        }
        is_dead_end
    }

    /// The chain with the file's payoffs.
    ///
    /// # Errors
    /// If the format has no payoffs, the file has rewards or actions, or as for
    /// [`ChainBuilder::build`].
    pub fn chain(&self) -> Result<Chain<usize, S>, ReadError> {
        self.chain_with(|settings| settings)
    }

    /// [`chain`](Self::chain) with changed settings, such as a payoff for closed classes.
    ///
    /// # Errors
    /// As for [`chain`](Self::chain).
    pub fn chain_with(
        &self,
        change: impl FnOnce(ChainBuilder<S>) -> ChainBuilder<S>,
    ) -> Result<Chain<usize, S>, ReadError> {
        let Contents { moves, payoffs, .. } = &self.contents;
        if !moves.interventions.is_empty() || !moves.rewards.is_empty() {
            return Err(ReadError::NotAChain);
        } else if payoffs.is_empty() {
            return Err(self.no_payoffs());
        }
        self.build(change, moves.arcs.clone(), &mut |node| payoffs[node].clone())
    }

    /// The chain whose value is the probability of reaching `target`: a label, or one node as for
    /// [`find`](Self::find). The target pays 1 and ends the walk; all other sinks and closed
    /// classes pay 0.
    ///
    /// # Errors
    /// If there is no such target, the file has actions, or as for [`ChainBuilder::build`].
    pub fn chain_to_target(&self, target: &str) -> Result<Chain<usize, S>, ReadError> {
        if !self.contents.moves.interventions.is_empty() {
            return Err(ReadError::NotAChain);
        }
        let pays = self.target(target)?;
        let arcs = self.contents.moves.without(|node| pays[node]).arcs;
        let payoff = &mut |node: usize| Some(S::from_points(pays[node].into()));
        self.build(|settings| settings.closed_class_payoff(S::zero()), arcs, payoff)
    }

    fn build(
        &self,
        change: impl FnOnce(ChainBuilder<S>) -> ChainBuilder<S>,
        arcs: Rows<S>,
        payoff: &mut dyn FnMut(usize) -> Option<S>,
    ) -> Result<Chain<usize, S>, ReadError> {
        let (ids, name) = (Vec::from_iter(0..arcs.len()), &|node| excerpt(&self.name(node)));
        let builder = change(ChainBuilder::new().row_tolerance(self.row_tolerance));
        Ok(builder.finish(&ids, Unchecked { arcs, payoff, name })?)
    }

    fn len(&self) -> usize {
        self.contents.moves.node_count()
    }

    /// For each node, whether it belongs to the target.
    fn target(&self, target: &str) -> Result<Vec<bool>, ReadError> {
        let mut belongs = vec![false; self.len()];
        if let Some(states) = self.contents.labels.get(target) {
            states.iter().for_each(|&state| belongs[state] = true);
        } else if let Some(node) = self.find(target) {
            belongs[node] = true;
        } else {
            let labels = first_names(self.labels());
            return Err(ReadError::UnknownTarget { target: excerpt(target), labels });
        }
        Ok(belongs)
    }

    fn no_payoffs(&self) -> ReadError {
        ReadError::NoPayoffs { labels: first_names(self.labels()) }
    }
}
