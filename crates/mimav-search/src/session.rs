//! Searches that ask for estimates, and are told them.

use mimav_core::{Assessment, BadSetting, Game};

use crate::error::SearchError;

/// A running search that you drive: it hands out positions, and you tell it their estimates. So
/// the evaluator can be a GPU, a service or a person.
///
/// [`Guided::start`](crate::guided::Guided::start) and [`Mcts::start`](crate::mcts::Mcts::start) begin
/// one. It holds the game, which is back at
/// its root after every call.
///
/// ```
/// use mimav_games::connect_four::{ConnectFour, Threats};
/// use mimav_search::{Limits, Session, guided::Guided};
/// use mimav_tree::Evaluator;
///
/// let mut game: ConnectFour = "4453".parse()?;
/// let mut search = Guided::driven().limits(Limits::new().evaluations(300));
/// let mut session = search.start(&mut game)?;
/// while let batch = session.ask(16)? && !batch.is_empty() {
///     session.tell(batch.iter().map(|position| Threats.evaluate(position)))?;
/// }
/// assert_eq!(session.answer()?.evaluations, 300);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Session<G: Game> {
    /// What the search finds.
    type Answer;

    /// Up to `most` positions whose estimates the search wants next, each as `describe` gives it:
    /// the input of a network, say. The list is empty once the limits are met or the answer is
    /// certain. It may be shorter than `most` if the rest depends on the estimates still awaited.
    ///
    /// # Errors
    /// If `most` is 0, or the game breaks its contract.
    fn ask_with<T>(
        &mut self,
        most: usize,
        describe: impl FnMut(&G) -> T,
    ) -> Result<Vec<T>, SearchError>;

    /// The same, with a copy of each position.
    ///
    /// # Errors
    /// As for [`ask_with`](Self::ask_with).
    fn ask(&mut self, most: usize) -> Result<Vec<G>, SearchError>
    where
        G: Clone,
    {
        self.ask_with(most, G::clone)
    }

    /// Gives the estimates, from Max's view, of all the positions that were handed out since the
    /// last call, in their order. Each is a number or an [`Assessment`].
    ///
    /// # Errors
    /// If they are too few or too many, or one fails its [check](Assessment::check) or has the wrong
    /// number of priors. None is then taken, so the call can be made again.
    fn tell(
        &mut self,
        estimates: impl IntoIterator<Item = impl Into<Assessment>>,
    ) -> Result<(), SearchError>;

    /// What the search has found so far. It can go on afterwards.
    ///
    /// # Errors
    /// If the game breaks its contract.
    fn answer(&mut self) -> Result<Self::Answer, SearchError>;
}

pub(crate) fn check_batch_size(most: usize) -> Result<(), BadSetting> {
    BadSetting::unless(most > 0, "the size of a batch", most, "at least 1")
}

/// Collects the estimates of `awaited` positions. It ends even if they do not.
pub(crate) fn collect_estimates(
    estimates: impl IntoIterator<Item = impl Into<Assessment>>,
    awaited: usize,
) -> Result<Vec<Assessment>, BadSetting> {
    let estimates: Vec<_> = estimates.into_iter().take(awaited + 1).map(Into::into).collect();
    let count = match estimates.len() {
        count if count == awaited => return Ok(estimates),
        count if count < awaited => format!("{count} for {awaited} positions"),
        _ => format!("over {awaited}"),
    };
    Err(BadSetting::new("the number of estimates", count, "one for each position handed out"))
}
