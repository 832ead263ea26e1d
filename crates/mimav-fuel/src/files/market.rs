//! Matrix Market files: a banner, the size, and the entries. Rows and columns count from 1.

use mimav_core::Scalar;
use mimav_core::text::lines;
use mimav_core::work::Meter;

use super::contents::Contents;
use super::error::{LineFault, ReadError};
use super::numbers::{digit_allowance, number};
use super::states::{check_count, state_limit, whole};
use crate::process::{MoveList, Row};

pub(super) const BANNER: &str = "%%MatrixMarket";

struct Entries<S> {
    size: u64,
    is_dense: bool,
    is_pattern: bool,
    is_symmetric: bool,
    /// The row and the column of a dense matrix's next entry.
    next: (u64, u64),
    moves: MoveList<S>,
    digits: Meter,
}

pub(super) fn read<S: Scalar>(text: &str) -> Result<Contents<S>, ReadError> {
    let mut rows =
        lines(text).map(|(line, row)| (line, row.trim())).filter(|(_, row)| !row.is_empty());
    let (line, banner) = rows.next().ok_or(ReadError::Empty)?;
    let mut entries = Entries::new(banner, text).map_err(|fault| fault.at(line))?;
    let mut rows = rows.filter(|(_, row)| !row.starts_with('%'));
    let (line, sizes) = rows.next().ok_or(ReadError::Empty)?;
    let declared = entries.read_size(sizes, text).map_err(|fault| fault.at(line))?;
    let mut found = 0;
    for (line, row) in rows {
        found += 1;
        if found <= declared {
            entries.read_entry(row).map_err(|fault| fault.at(line))?;
        }
    }
    check_count("entries", declared, found)?;
    let names = (1..=entries.size).map(|node| node.to_string()).collect();
    let contents = Contents::new(entries.moves.finish(entries.size as usize)?, names);
    Ok(Contents { is_unweighted: entries.is_pattern, ..contents })
}

impl<S: Scalar> Entries<S> {
    fn new(banner: &str, text: &str) -> Result<Self, LineFault> {
        let lower = banner.to_ascii_lowercase();
        let [
            _,
            "matrix",
            layout @ ("coordinate" | "array"),
            field @ ("real" | "double" | "integer" | "unsigned-integer" | "pattern"),
            symmetry @ ("general" | "symmetric"),
        ] = Vec::from_iter(lower.split_whitespace())[..]
        else {
            let expected = "the banner of a general or symmetric matrix of real numbers, integers or a pattern";
            return Err(LineFault::syntax(expected, banner.get(BANNER.len()..).unwrap_or(banner)));
        };
        Ok(Self {
            size: 0,
            is_dense: layout == "array",
            is_pattern: field == "pattern",
            is_symmetric: symmetry == "symmetric",
            next: (1, 1),
            moves: MoveList::new(),
            digits: digit_allowance(text),
        })
    }

    /// Reads the size, and returns how many entries follow.
    fn read_size(&mut self, row: &str, text: &str) -> Result<u64, LineFault> {
        let numbers = row.split_whitespace().map(|word| whole(word, "the size of the matrix"));
        let numbers: Vec<_> = numbers.collect::<Result<_, _>>()?;
        self.size = numbers[0];
        state_limit(text).check(self.size)?;
        match numbers[..] {
            [rows, columns, ..] if rows != columns => {
                Err(LineFault::syntax("a square matrix", row))
            }
            [size, _] if self.is_dense && self.is_symmetric => Ok(size * (size + 1) / 2),
            [size, _] if self.is_dense => Ok(size * size),
            [_, _, entries] if !self.is_dense => Ok(entries),
            _ => Err(LineFault::syntax("the numbers of rows, columns and listed entries", row)),
        }
    }

    fn read_entry(&mut self, row: &str) -> Result<(), LineFault> {
        let mut words = row.split_whitespace();
        let mut word = || words.next().ok_or_else(|| LineFault::syntax("`ROW COLUMN VALUE`", row));
        let mut index = || match whole(word()?, "a row's or a column's number")? {
            index if (1..=self.size).contains(&index) => Ok(index),
            _ => {
                Err(LineFault::syntax("a row and a column within the matrix, counted from 1", row))
            }
        };
        let (from, to) = if self.is_dense { self.next } else { (index()?, index()?) };
        let weight = if self.is_pattern { S::one() } else { number::<S>(word()?, &self.digits)? };
        if words.next().is_some() {
            return Err(LineFault::syntax("one entry on a line", row));
        }
        // A dense matrix is written column by column, and a symmetric one from its diagonal down.
        self.next = if from < self.size {
            (from + 1, to)
        } else {
            (if self.is_symmetric { to + 1 } else { 1 }, to + 1)
        };
        let mirrored = (self.is_symmetric && from != to).then_some((to, from));
        for (from, to) in [(from, to)].into_iter().chain(mirrored).filter(|_| !weight.is_zero()) {
            self.moves.push(Row::Drift(from as u32 - 1), to as u32 - 1, weight.clone());
        }
        Ok(())
    }
}
