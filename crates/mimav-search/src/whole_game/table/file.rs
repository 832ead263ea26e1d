//! A table's file. `docs/whole-game.md` describes the format.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use mimav_core::text::after_moves;
use mimav_core::{Fingerprint, Game, Rational, Scalar, Score};

use super::column::Column;
use super::contents::{Chance, Contents, Ends, Origin};
use super::error::TableError;
use super::index::{Index, hash_of};
use super::probe::GameTable;

const MAGIC: &[u8; 8] = b"mimav.gt";
const VERSION: u32 = 1;
/// Higher levels take several times as long, and save a few parts in a hundred.
const COMPRESSION: u8 = 2;

impl GameTable {
    /// Writes the table to a file. That appears only once it is complete, so an earlier file of
    /// that name survives any failure.
    ///
    /// # Errors
    /// If the file cannot be written.
    #[cfg(feature = "whole-game")]
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), TableError> {
        use std::io::{self, Write};

        // Renaming would replace a link or a device, instead of writing to it.
        let path = path.as_ref().canonicalize().or_else(|_| std::path::absolute(path))?;
        let folder = path.parent().filter(|_| path.is_file() || !path.exists());
        let folder = folder.ok_or_else(|| io::Error::other("this is not an ordinary file"))?;
        let mut draft = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        draft.write_all(&self.to_bytes())?;
        draft.as_file().sync_all()?;
        Ok(draft.persist(path).map(drop).map_err(io::Error::from)?)
    }

    /// Reads a table, and tests it against the rules of `game`, which may stand at any position
    /// that the table holds. The position is left as it was.
    ///
    /// # Errors
    /// If the file cannot be read or is damaged, or the table was made for another game.
    pub fn load(path: impl AsRef<Path>, game: &mut impl Game) -> Result<Self, TableError> {
        let (mut file, mut bytes) = (File::open(path)?, Vec::new());
        // A large file of another kind is refused unread.
        (&mut file).take(MAGIC.len() as u64).read_to_end(&mut bytes)?;
        if bytes == MAGIC {
            file.read_to_end(&mut bytes)?;
        }
        Self::from_bytes(&bytes, game)
    }

    /// The contents of the table's file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let body = miniz_oxide::deflate::compress_to_vec(&write(&self.contents), COMPRESSION);
        let mut bytes = [MAGIC, &VERSION.to_le_bytes()[..], &body].concat();
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// [`load`](Self::load), from the contents of a file, such as `include_bytes!` gives.
    ///
    /// # Errors
    /// As for [`load`](Self::load).
    pub fn from_bytes(bytes: &[u8], game: &mut impl Game) -> Result<Self, TableError> {
        let rest = bytes.strip_prefix(MAGIC).ok_or(TableError::NotATable)?;
        let (version, rest) = rest.split_first_chunk().ok_or(TableError::Damaged)?;
        let (body, checksum) = rest.split_last_chunk().ok_or(TableError::Damaged)?;
        if crc32fast::hash(&bytes[..bytes.len() - 4]) != u32::from_le_bytes(*checksum) {
            return Err(TableError::Damaged);
        } else if u32::from_le_bytes(*version) != VERSION {
            return Err(TableError::UnknownVersion(u32::from_le_bytes(*version)));
        }
        let body = miniz_oxide::inflate::decompress_to_vec(body).ok();
        Self::checked(body.and_then(|body| read(&body)).ok_or(TableError::Damaged)?, game)
    }

    /// The table of these contents, if they fit the game.
    fn checked(contents: Contents, game: &mut impl Game) -> Result<Self, TableError> {
        let Origin { start, fingerprint: made_for, .. } = &contents.origin;
        // Playouts from another start would differ in any case.
        let given = match game.key() == Some(*start) {
            true => Fingerprint::of(game),
            false => Fingerprint { parameters: game.parameters(), ..made_for.clone() },
        };
        if let Some(difference) = made_for.difference(&given) {
            return Err(TableError::OtherGame { difference });
        }
        let key = game.table_key().filter(|key| contents.index.row(key.key).is_some());
        let table = Self::new(contents, key.ok_or(TableError::NotInTable)?.game);
        table.audit(game).map(|()| table).map_err(|line| {
            let difference = format!("their rules ({}the values disagree)", after_moves(&line));
            TableError::OtherGame { difference }
        })
    }
}

fn write(contents: &Contents) -> Vec<u8> {
    let Contents { origin, index, values, steps, points, fractions, chance, scale } = contents;
    let Origin { start, fingerprint: Fingerprint { parameters, rules, keys } } = origin;
    let chance = chance.iter().flat_map(|&Chance { wins: [low, high], error_bound, ends }| {
        [low, high, error_bound, f64::from(ends as u8)].map(f64::to_bits)
    });
    let mut body = Vec::new();
    let mut add = |numbers: &mut dyn Iterator<Item = u64>| write_list(&mut body, numbers.collect());
    add(&mut [*start, *rules, *keys, scale.to_bits()].into_iter().chain(chance));
    add(&mut parameters.bytes().map(u64::from));
    add(&mut points.iter().map(|points| points.to_bits()));
    let fractions: String =
        fractions.iter().map(|value| format!("{}\n", value.display())).collect();
    add(&mut fractions.bytes().map(u64::from));

    // In the order of their keys, neighbours are much alike, and so compress well.
    let mut rows: Vec<_> = index.keys().zip(0..).collect();
    rows.sort_unstable_by_key(|&(key, _)| key);
    add(&mut rows.iter().scan(0, |last, &(key, _)| Some(key - std::mem::replace(last, key))));
    for column in [values, steps] {
        add(&mut rows.iter().map(|&(_, row)| column.get(row)));
    }
    body
}

fn write_list(body: &mut Vec<u8>, numbers: Vec<u64>) {
    let width = numbers.iter().fold(1, |all, number| all | number).ilog2() as usize / 8 + 1;
    body.extend((numbers.len() as u64).to_le_bytes());
    body.push(width as u8);
    numbers.iter().for_each(|number| body.extend_from_slice(&number.to_le_bytes()[..width]));
}

/// A list of numbers, as it lies in a file.
struct List<'a> {
    bytes: &'a [u8],
    width: usize,
}

impl<'a> List<'a> {
    fn read(rest: &mut &'a [u8]) -> Option<Self> {
        let len =
            usize::try_from(u64::from_le_bytes(rest.split_off(..8)?.try_into().ok()?)).ok()?;
        let width = usize::from(*rest.split_off_first().filter(|width| (1..=8).contains(*width))?);
        Some(Self { bytes: rest.split_off(..len.checked_mul(width)?)?, width })
    }

    fn get(&self, index: usize) -> u64 {
        let bytes = self.bytes[index * self.width..][..self.width].iter();
        bytes.rfold(0, |number, &byte| number << 8 | u64::from(byte))
    }

    fn iter(&self) -> impl ExactSizeIterator<Item = u64> {
        (0..self.bytes.len() / self.width).map(|index| self.get(index))
    }

    fn text(&self) -> Option<&'a str> {
        str::from_utf8(self.bytes).ok()
    }
}

/// The contents of a file's body, unless they are impossible.
fn read(mut body: &[u8]) -> Option<Contents> {
    let mut list = || List::read(&mut body);
    let (header, parameters) = (Vec::from_iter(list()?.iter()), list()?.text()?.to_owned());
    let points: Vec<_> = list()?.iter().map(f64::from_bits).collect();
    let fractions = list()?.text()?.lines().map(|line| Rational::parse_any_length(line).ok());
    let fractions: Vec<_> = fractions.collect::<Option<_>>()?;
    let [gaps, values, steps] = [list()?, list()?, list()?];

    let (&[start, rules, keys, scale], chance) = header.split_first_chunk()?;
    let origin = Origin { start, fingerprint: Fingerprint { parameters, rules, keys } };
    let scale = f64::from_bits(scale);
    let chance = match Vec::from_iter(chance.iter().copied().map(f64::from_bits))[..] {
        [] => None,
        [low, high, error_bound, ends] => {
            let ends = Ends::ALL.into_iter().find(|&kind| f64::from(kind as u8) == ends);
            let ends = ends.filter(|&ends| low < high || ends != Ends::Wins)?;
            Some(Chance { wins: [low, high], error_bound, ends })
        }
        _ => return None,
    };
    let is_value = |value: u64| match points.get(value as usize) {
        Some(points) => points.is_finite(),
        None => points.is_empty() && f64::from_bits(value).abs() <= Score::MAX_POINTS,
    };
    let len = u32::try_from(gaps.iter().len()).ok()? as usize;
    if [&values, &steps].iter().any(|list| list.iter().len() != len)
        || !values.iter().all(is_value)
        || points.is_empty() && chance.is_none()
    {
        return None;
    }

    let keys = gaps.iter().scan(0_u64, |key, gap| {
        *key = key.wrapping_add(gap);
        Some(*key)
    });
    let mut rows: Vec<_> = keys.map(hash_of).zip(0..).collect();
    rows.sort_unstable_by_key(|&(hash, _)| hash);
    let mut index = Index::with_room(len);
    rows.iter().for_each(|&(hash, _)| index.push(hash));
    let [values, steps] = [values, steps].map(|list| {
        Column::of(rows.iter().map(|&(_, row)| list.get(row)), list.iter().max().unwrap_or(0))
    });
    Some(Contents { origin, index, values, steps, points, fractions, chance, scale })
}
