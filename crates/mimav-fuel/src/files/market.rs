//! Matrix Market files: a banner, the size, and the entries. Rows and columns count from 1.

use mimav_core::Scalar;
use mimav_core::work::Meter;

use super::contents::Contents;
use super::error::{AtLine, LineFault, ReadError};
use super::lines::filled_lines;
use super::numbers::{digit_allowance, number};
use super::states::{check_count, state_limit, whole};
use crate::process::{MoveList, Row};

pub(super) const BANNER: &str = "%%MatrixMarket";

/// What the first line says of the entries.
struct Banner {
    /// Whether all entries are listed, without their rows and columns.
    is_dense: bool,
    /// Whether they have no values.
    is_pattern: bool,
    is_symmetric: bool,
}

pub(super) fn read<S: Scalar>(text: &str) -> Result<Contents<S>, ReadError> {
    let mut lines = filled_lines(text);
    let (line, content) = lines.next().ok_or(ReadError::Empty)?;
    let banner = Banner::parse(content).at(line)?;
    let mut lines = lines.filter(|(_, content)| !content.starts_with('%'));
    let (line, content) = lines.next().ok_or(ReadError::Empty)?;
    let (size, declared) = banner.read_size(content, text).at(line)?;

    // A dense matrix is written column by column, and a symmetric one from its diagonal down.
    let first_row = |column| if banner.is_symmetric { column } else { 0 };
    let mut positions = (0..if banner.is_dense { size } else { 0 })
        .flat_map(|column| (first_row(column)..size).map(move |row| (row, column)));
    let (mut moves, digits, mut found) = (MoveList::new(), digit_allowance(text), 0);
    for (line, content) in lines.by_ref().take(declared.try_into().unwrap_or(usize::MAX)) {
        let (from, to, weight) =
            banner.read_entry::<S>(content, positions.next(), size, &digits).at(line)?;
        if !weight.is_zero() {
            if banner.is_symmetric && from != to {
                moves.push(Row::Drift(to), from, weight.clone());
            }
            moves.push(Row::Drift(from), to, weight);
        }
        found += 1;
    }
    check_count("entries", Some(declared), found + lines.count())?;
    let names = (1..=size).map(|node| node.to_string()).collect();
    let contents = Contents::new(moves.finish(size as usize)?, names);
    Ok(Contents { is_unweighted: banner.is_pattern, ..contents })
}

impl Banner {
    fn parse(content: &str) -> Result<Self, LineFault> {
        match Vec::from_iter(content.to_ascii_lowercase().split_whitespace())[..] {
            [
                _,
                "matrix",
                layout @ ("coordinate" | "array"),
                field @ ("real" | "double" | "integer" | "unsigned-integer" | "pattern"),
                symmetry @ ("general" | "symmetric"),
            ] => Ok(Self {
                is_dense: layout == "array",
                is_pattern: field == "pattern",
                is_symmetric: symmetry == "symmetric",
            }),
            _ => {
                let expected = "the banner of a general or symmetric matrix of real numbers, \
                                integers or a pattern";
                Err(LineFault::syntax(expected, content.get(BANNER.len()..).unwrap_or(content)))
            }
        }
    }

    /// The number of rows, and of the entries that follow.
    fn read_size(&self, content: &str, text: &str) -> Result<(u32, u64), LineFault> {
        let numbers = content.split_whitespace().map(|word| whole(word, "the size of the matrix"));
        let numbers: Vec<_> = numbers.collect::<Result<_, _>>()?;
        state_limit(text).check(numbers[0])?;
        let entries = match numbers[..] {
            [rows, columns, ..] if rows != columns => Err("a square matrix"),
            [size, _] if self.is_dense && self.is_symmetric => Ok(size * (size + 1) / 2),
            [size, _] if self.is_dense => Ok(size * size),
            [_, _, entries] if !self.is_dense => Ok(entries),
            _ => Err("the numbers of rows, columns and listed entries"),
        };
        Ok((numbers[0] as u32, entries.map_err(|expected| LineFault::syntax(expected, content))?))
    }

    /// An entry's row and column, from 0, and its value. In a dense matrix its `position` is known.
    fn read_entry<S: Scalar>(
        &self,
        content: &str,
        position: Option<(u32, u32)>,
        size: u32,
        digits: &Meter,
    ) -> Result<(u32, u32, S), LineFault> {
        let unexpected = |expected| LineFault::syntax(expected, content);
        let mut words = content.split_whitespace();
        let mut word = || words.next().ok_or_else(|| unexpected("`ROW COLUMN VALUE`"));
        let mut index = || match whole(word()?, "a row's or a column's number")? {
            index if (1..=size.into()).contains(&index) => Ok(index as u32 - 1),
            _ => Err(unexpected("a row and a column within the matrix, counted from 1")),
        };
        let (row, column) = match position {
            Some(position) => position,
            None => (index()?, index()?),
        };
        let value = if self.is_pattern { S::one() } else { number(word()?, digits)? };
        words.next().map_or(Ok((row, column, value)), |_| Err(unexpected("one entry on a line")))
    }
}
