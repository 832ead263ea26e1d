//! What errors must bring about, in terms of the values of nodes.

use mimav_core::{Score, Side};

use super::arena::{Graph, Id, seen_by};

/// That a node is worth at least `level` in the view of `side`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Demand {
    pub(crate) node: Id,
    pub(crate) side: Side,
    pub(crate) level: f64,
}

impl Demand {
    /// Whether a value, from Max's view, is enough.
    #[inline]
    pub(crate) fn is_met_by(&self, value: f64) -> bool {
        seen_by(self.side, value) >= self.level
    }

    /// Whether the side chooses at this node, so that one child which meets the demand is enough.
    #[inline]
    pub(crate) fn chooses_at(&self, graph: &Graph, node: Id) -> bool {
        graph.kind(node) == self.side.into()
    }

    /// Whether a leaf can be misread as a level that is enough.
    #[inline]
    pub(crate) fn can_be_met_at(&self, graph: &Graph, leaf: Id) -> bool {
        graph.best_error(leaf, self.side).is_some_and(|level| self.is_met_by(level))
    }

    fn opposite(self) -> Self {
        Self { side: self.side.opponent(), level: (-self.level).next_up(), ..self }
    }

    /// The same demand on a node further down.
    #[inline]
    pub(crate) fn at(self, node: Id) -> Self {
        Self { node, ..self }
    }
}

/// How far one value must lie ahead of another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Lead {
    /// A tie is enough, but in a probability it counts only by the share of the tied moves.
    Tie,
    /// By more than this margin.
    Beyond(f64),
    /// It may even lie behind by this margin.
    Within(f64),
}

impl Lead {
    /// The least that has this lead over `value`.
    pub(crate) fn need(self, value: f64, tolerance: f64) -> f64 {
        const MOST: f64 = Score::MAX_POINTS;
        // A margin is a decimal, which floats add with rounding.
        let wide = |margin: f64| match margin {
            0.0 => tolerance,
            _ => margin + tolerance + 4.0 * f64::EPSILON * (value.abs() + margin),
        };
        match self {
            Self::Tie => value - tolerance,
            // Under a margin in points, one win is as good as another, and so is one loss.
            Self::Beyond(margin) if margin > 0.0 && value > MOST => f64::INFINITY,
            Self::Beyond(margin) if margin > 0.0 && value < -MOST => -MOST,
            Self::Within(margin) if margin > 0.0 && value > MOST => MOST.next_up(),
            Self::Within(margin) if margin > 0.0 && value < -MOST => f64::NEG_INFINITY,
            Self::Beyond(margin) => (value + wide(margin)).next_up(),
            Self::Within(margin) => value - wide(margin),
        }
    }
}

/// That the `rivals` get ahead of the `chosen`. Both are nodes at which `mover` chooses a move.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Contest {
    pub(crate) mover: Side,
    pub(crate) chosen: Id,
    pub(crate) rivals: Id,
    pub(crate) lead: Lead,
    pub(crate) tolerance: f64,
}

impl Contest {
    /// The least that the rivals must be worth if the chosen are worth this much, both in the
    /// mover's view. It never falls as `chosen` rises.
    pub(crate) fn need(&self, chosen: f64) -> f64 {
        self.lead.need(chosen, self.tolerance)
    }

    /// What the rivals' success implies, if the chosen are then worth from `low` to `high`.
    pub(crate) fn demands(&self, low: f64, high: f64) -> [Demand; 2] {
        [
            Demand { node: self.chosen, side: self.mover.opponent(), level: -high },
            Demand { node: self.rivals, side: self.mover, level: self.need(low) },
        ]
    }

    /// The chance that a rival is played, given the value of every node.
    fn score(&self, graph: &Graph, value: impl Fn(Id) -> f64) -> f64 {
        let worth = |node| seen_by(self.mover, value(node));
        let (chosen, rivals) = (worth(self.chosen), worth(self.rivals));
        if rivals < self.need(chosen) {
            return 0.0;
        } else if self.lead != Lead::Tie || chosen < self.need(rivals) {
            return 1.0;
        }
        let [chosen, rivals] =
            [(self.chosen, chosen), (self.rivals, rivals)].map(|(node, best)| {
                graph.children(node).iter().filter(|&&mv| worth(mv) >= self.need(best)).count()
                    as f64
            });
        rivals / (chosen + rivals)
    }
}

/// What an attack aims at, and a probability measures.
#[derive(Clone, Debug)]
pub(crate) enum Goal {
    /// That one of up to two demands is met.
    Any(Vec<Demand>),
    /// That up to two demands, for different sides, are all met.
    All(Vec<Demand>),
    Contest(Contest),
}

impl Goal {
    /// That one of the `rivals` gets ahead of all the `chosen` moves. It adds a node for each group.
    pub(crate) fn overtake(
        graph: &mut Graph,
        mover: Side,
        [chosen, rivals]: [Vec<Id>; 2],
        lead: Lead,
    ) -> Self {
        if rivals.is_empty() {
            return Self::Any(Vec::new());
        }
        let [chosen, rivals] = [chosen, rivals].map(|moves| graph.add_choice(mover, moves));
        Self::Contest(Contest { mover, chosen, rivals, lead, tolerance: graph.tolerance() })
    }

    /// The goal that is reached whenever this one is missed, in full or by a share of a tie.
    pub(crate) fn opposite(&self) -> Self {
        let opposites =
            |demands: &[Demand]| demands.iter().map(|demand| demand.opposite()).collect();
        match self {
            Self::Any(demands) => Self::All(opposites(demands)),
            Self::All(demands) => Self::Any(opposites(demands)),
            Self::Contest(contest) => Self::Contest(Contest {
                chosen: contest.rivals,
                rivals: contest.chosen,
                lead: match contest.lead {
                    Lead::Tie => Lead::Tie,
                    Lead::Beyond(margin) => Lead::Within(margin),
                    Lead::Within(margin) => Lead::Beyond(margin),
                },
                ..*contest
            }),
        }
    }

    /// The ways to reach the goal, each as demands that must all be met. A contest has one way,
    /// whose demands are necessary but not sufficient.
    pub(crate) fn ways(&self) -> Vec<Vec<Demand>> {
        match self {
            Self::Any(demands) => demands.iter().map(|demand| vec![*demand]).collect(),
            Self::All(demands) => vec![demands.clone()],
            Self::Contest(contest) => {
                vec![contest.demands(f64::NEG_INFINITY, f64::INFINITY).into()]
            }
        }
    }

    /// The nodes that the goal speaks of.
    pub(crate) fn tops(&self) -> Vec<Id> {
        self.ways().iter().flatten().map(|demand| demand.node).collect()
    }

    /// 1 if the goal is reached at these values and 0 if not, or the share of a tie.
    pub(crate) fn score(&self, graph: &Graph, value: impl Fn(Id) -> f64) -> f64 {
        let is_met = |demand: &Demand| demand.is_met_by(value(demand.node));
        match self {
            Self::Any(demands) => demands.iter().any(is_met).into(),
            Self::All(demands) => demands.iter().all(is_met).into(),
            Self::Contest(contest) => contest.score(graph, value),
        }
    }
}
