//! The settings for reading a file, and the files that lie beside it.

use std::marker::PhantomData;
use std::path::{Path, PathBuf};

use mimav_core::Scalar;
use mimav_core::text::{decode, excerpt};

use super::contents::{Contents, Request, Rewards};
use super::error::{LineFault, ReadError};
use super::file::ChainFile;
use super::format::Format;
use super::layout::Layout;
use super::spelling::ONE_SPELLING;
use super::table::Heading;
use super::{arc_list, drn, edge_list, market, matrix, rewards, table, tra};

/// A method that adds the text of a side file.
type Addition<S> = fn(ChainFile<S>, &str) -> Result<ChainFile<S>, ReadError>;

/// Settings for reading a [`ChainFile`]. [`ChainFile::reader`] makes them.
///
/// ```
/// use mimav_fuel::ChainFile;
///
/// let counts = "source,target,count,minutes\nqueue,desk,3,10\nqueue,queue,1,2";
/// let file = ChainFile::<f64>::reader().normalise().reward("minutes").parse(counts)?;
/// let plan = file.process_to_target("desk")?.minimise().build()?.solve(0)?;
/// assert!((plan.value(file.start(), 0)?.as_f64() - 32.0 / 3.0).abs() < 1e-9);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Reader<S = f64> {
    format: Option<Format>,
    request: Request,
    numbers: PhantomData<S>,
}

impl<S: Scalar> ChainFile<S> {
    /// [`open`](Self::open) and [`parse`](Self::parse) with settings.
    pub fn reader() -> Reader<S> {
        Reader { format: None, request: Request::default(), numbers: PhantomData }
    }

    /// Reads a file in any of the formats, in UTF-8 or marked UTF-16. With a `.tra` file it also
    /// reads the `.lab` file of the same stem, if there is one.
    ///
    /// # Errors
    /// If a file cannot be read, or as for [`parse`](Self::parse).
    pub fn open(path: impl AsRef<Path>) -> Result<Self, ReadError> {
        Self::reader().open(path)
    }

    /// Reads a text. It is an arc list unless it shows the marks of another format.
    ///
    /// # Errors
    /// If it is malformed, ambiguous or cut short, holds no model or another kind, such as a
    /// continuous-time chain, or claims over 2²⁰ more states than it has room to mention.
    pub fn parse(text: &str) -> Result<Self, ReadError> {
        Self::reader().parse(text)
    }
}

impl<S: Scalar> Reader<S> {
    /// Reads this format, whatever the file looks like.
    pub fn format(self, format: Format) -> Self {
        Self { format: Some(format), ..self }
    }

    /// Takes weights as proportions, such as counts of observed moves.
    pub fn normalise(mut self) -> Self {
        self.request.normalises = true;
        self
    }

    /// Reads the rewards of this name: a table's column, an edge list's attribute, or a model
    /// checker's reward structure. One that has no name goes by `""` or `(unnamed)`.
    pub fn reward(mut self, name: &str) -> Self {
        self.request.reward = Some(name.to_owned());
        self
    }

    /// Reads a file as [`ChainFile::open`] does. The rewards of a `.tra` file are looked for in the
    /// `.srew` and `.trew` files of the same stem.
    ///
    /// # Errors
    /// If there are no rewards of the name that was given, or as for [`ChainFile::open`].
    pub fn open(&self, path: impl AsRef<Path>) -> Result<ChainFile<S>, ReadError> {
        let (path, bytes) = (path.as_ref(), read(path.as_ref())?);
        let presumed = self.format.map_or_else(|| Format::of_path(path), |_| Ok(None))?;
        let mut file = self.read(&decode(&bytes)?, presumed)?;
        if file.format == Format::Tra {
            if let Some(side) = SideFile::find(path, "", &["lab"], ChainFile::with_labels)? {
                file = side.add_to(file)?;
            }
            if let Some(wanted) = &self.request.reward {
                for side in reward_files(path, wanted)? {
                    file = side.add_to(file)?;
                }
            }
        }
        self.checked(file)
    }

    /// Reads a text as [`ChainFile::parse`] does.
    ///
    /// # Errors
    /// If there are no rewards of the name that was given, or as for [`ChainFile::parse`].
    pub fn parse(&self, text: &str) -> Result<ChainFile<S>, ReadError> {
        self.checked(self.read(text, None)?)
    }

    /// Refuses a file that lacks the rewards which were asked for.
    fn checked(&self, file: ChainFile<S>) -> Result<ChainFile<S>, ReadError> {
        match &self.request.reward {
            Some(wanted) if file.contents.rewards != Rewards::Chosen => {
                Err(ReadError::UnknownReward { reward: excerpt(wanted), known: Vec::new() })
            }
            _ => Ok(file),
        }
    }

    fn read(&self, text: &str, presumed: Option<Format>) -> Result<ChainFile<S>, ReadError> {
        let text = text.trim_start_matches('\u{feff}');
        let detect = || match Format::of_marks(text)?.or(presumed) {
            Some(format) => Ok(format),
            None => Format::of_shape(text, &self.request),
        };
        let (format, contents) = match self.format.map_or_else(detect, Ok)? {
            Format::Table if self.format.is_none() => self.read_titled(text)?,
            format => (format, self.read_as(text, format)?),
        };
        let row_tolerance =
            if contents.is_unweighted { f64::INFINITY } else { self.request.row_tolerance() };
        match contents.moves.node_count() {
            0 => Err(ReadError::Empty),
            _ => Ok(ChainFile { format, contents, row_tolerance }),
        }
    }

    fn read_as(&self, text: &str, format: Format) -> Result<Contents<S>, ReadError> {
        let (request, missing) = (&self.request, |what| LineFault::syntax(what, text).at(1));
        match format {
            Format::ArcList => arc_list::read(text),
            Format::Table => {
                let heading = Heading::find(text).ok_or_else(|| missing("titles `from` and `to`"));
                table::read(text, &heading?, request)
            }
            Format::EdgeList => edge_list::read(text, request),
            Format::Matrix => {
                let layout = Layout::find(text, request, true)
                    .ok_or_else(|| missing("a square matrix of numbers"));
                matrix::read(text, &layout?, request)
            }
            Format::MatrixMarket => market::read(text),
            Format::Tra => tra::read(text, request),
            Format::Drn => drn::read(text, request),
        }
    }

    /// An arc list may have the titles of a plain table. It alone has comments after a cell, mixed
    /// separators and rows of two cells, and a table alone has decimal commas and such names as `#1`.
    fn read_titled(&self, text: &str) -> Result<(Format, Contents<S>), ReadError> {
        let read = |format| self.read_as(text, format).map(|contents| (format, contents));
        let fits_both = |heading: &Heading| arc_list::has_titles(&heading.before_comment());
        let Some(heading) = Heading::find(text).filter(fits_both) else {
            return read(Format::Table);
        };
        if heading.depth == 0 && !text.contains('#') {
            return read(Format::Table).or_else(|error| match error {
                // An arc list would silently take one of the two readings.
                ReadError::Line(_, LineFault::Syntax(ONE_SPELLING, _)) => Err(error),
                _ => read(Format::ArcList),
            });
        }
        read(Format::ArcList).or_else(|error| match error {
            // A table would drop the row above its titles as a caption.
            ReadError::Line(_, LineFault::Syntax(arc_list::TITLES_FIRST, _)) => Err(error),
            _ => read(Format::Table).or(Err(error)),
        })
    }
}

fn read(path: &Path) -> Result<Vec<u8>, ReadError> {
    std::fs::read(path).map_err(|cause| ReadError::Io(path.to_owned(), cause))
}

/// The path whose name is the model's stem, then `number`, and then the extension.
fn beside(model: &Path, number: &str, extension: &str) -> PathBuf {
    let mut name = model.file_stem().unwrap_or_default().to_owned();
    name.push(format!("{number}.{extension}"));
    model.with_file_name(name)
}

/// A file that adds to the `.tra` file beside it.
struct SideFile<S> {
    path: PathBuf,
    text: String,
    add: Addition<S>,
}

impl<S: Scalar> SideFile<S> {
    /// The file [`beside`] the model that has one of the extensions.
    fn find(
        model: &Path,
        number: &str,
        extensions: &[&str],
        add: Addition<S>,
    ) -> Result<Option<Self>, ReadError> {
        let with = |extension: String| beside(model, number, &extension);
        let spellings = extensions
            .iter()
            .flat_map(|&extension| [extension.to_owned(), extension.to_uppercase()]);
        let Some(path) = spellings.map(with).find(|path| path.is_file()) else { return Ok(None) };
        match decode(&read(&path)?) {
            Ok(text) => Ok(Some(Self { path, text: text.into_owned(), add })),
            Err(cause) => Err(ReadError::SideFile(path, Box::new(cause.into()))),
        }
    }

    fn add_to(&self, file: ChainFile<S>) -> Result<ChainFile<S>, ReadError> {
        (self.add)(file, &self.text)
            .map_err(|cause| ReadError::SideFile(self.path.clone(), Box::new(cause)))
    }
}

/// The files of the `wanted` rewards. Where a model has several, PRISM numbers their files from 1.
fn reward_files<S: Scalar>(model: &Path, wanted: &str) -> Result<Vec<SideFile<S>>, ReadError> {
    let mut structures = Vec::<(String, Vec<_>)>::new();
    for index in 0.. {
        let number = if index == 0 { String::new() } else { index.to_string() };
        // These would be the rewards of another model.
        if index > 0 && beside(model, &number, "tra").is_file() {
            break;
        }
        let find = |extensions, add| SideFile::find(model, &number, extensions, add);
        let found = [
            find(&["srew", "rews", "state.rew"], ChainFile::with_state_rewards)?,
            find(&["trew", "rewt", "trans.rew"], ChainFile::with_transition_rewards)?,
        ];
        if index > 0 && found.iter().all(Option::is_none) {
            break;
        }
        for side in found.into_iter().flatten() {
            let name = rewards::name(&side.text).unwrap_or(&number).to_owned();
            match structures.last_mut() {
                Some((last, files)) if *last == name => files.push(side),
                _ => structures.push((name, vec![side])),
            }
        }
    }
    let names = Vec::from_iter(structures.iter().map(|(name, _)| name.as_str()));
    Ok(structures.swap_remove(rewards::select(wanted, &names)?).1)
}
