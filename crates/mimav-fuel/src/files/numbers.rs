//! The numbers in a file.

use mimav_core::text::excerpt;
use mimav_core::work::{Meter, SizeLimit};
use mimav_core::{NumberError, Scalar};

use super::error::{LineFault, ReadError};

/// The bytes that a text's exact numbers may take; `1e4000` takes 1.7 KB. It is less than a tree gets,
/// because these formats do not repeat long parts by reference.
pub(super) fn digit_allowance(text: &str) -> Meter {
    Meter::new(SizeLimit::new((64 << 20) + 2 * text.len() as u64, "bytes of exact numbers"))
}

/// Reads a number, and counts its digits against the file's allowance.
#[inline]
pub(super) fn number<S: Scalar>(text: &str, digits: &Meter) -> Result<S, LineFault> {
    let number = S::parse(text)?;
    if S::EXACT {
        digits.spend(number.digit_bytes())?;
    }
    Ok(number)
}

pub(super) fn is_number(text: &str) -> bool {
    f64::parse(text).is_ok()
}

pub(super) fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether two pieces may be the halves of a number such as 1,200 or -12,000.50.
#[inline]
pub(super) fn is_grouped(high: &str, low: &str) -> bool {
    if !matches!(low.as_bytes(), [b'0'..=b'9', b'0'..=b'9', b'0'..=b'9'] | [_, _, _, b'.', ..]) {
        return false;
    }
    let high = high.trim_start_matches(['-', '+']);
    high.len() <= 3 && is_digits(high) && is_digits(&low[..3])
}

/// Whether a cell is empty, or holds what pandas, R or a database writes for that.
pub(super) fn is_missing(cell: &str) -> bool {
    matches!(
        cell,
        "" | "-" | "NA" | "N/A" | "n/a" | "<NA>" | "NaN" | "nan" | "None" | "NULL" | "null"
    )
}

/// The numbers of a spreadsheet, which may be percentages, or have decimal commas throughout.
pub(super) struct SheetNumbers<'a> {
    text: &'a str,
    digits: Meter,
    has_point: bool,
    /// The first number with a comma, and its row.
    first_comma: Option<(String, &'a str)>,
    /// Whether some comma cannot be a mark between thousands.
    has_decimal_comma: bool,
}

impl<'a> SheetNumbers<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        let digits = digit_allowance(text);
        Self { text, digits, has_point: false, first_comma: None, has_decimal_comma: false }
    }

    /// Reads a cell of `row`, which is a slice of the text.
    #[inline]
    pub(super) fn read<S: Scalar>(&mut self, cell: &str, row: &'a str) -> Result<S, LineFault> {
        self.has_point = self.has_point || cell.contains('.');
        number(cell, &self.digits).or_else(|fault| self.read_formatted(cell, row).ok_or(fault))
    }

    fn read_formatted<S: Scalar>(&mut self, cell: &str, row: &'a str) -> Option<S> {
        let percent = cell.strip_suffix('%').map(str::trim_end);
        let plain = percent.unwrap_or(cell);
        let text = plain.replacen(',', ".", 1) + if percent.is_some() { "e-2" } else { "" };
        let number = number(&text, &self.digits).ok()?;
        if let Some((high, low)) = plain.split_once(',') {
            self.first_comma.get_or_insert_with(|| (excerpt(cell), row));
            self.has_decimal_comma |= !is_grouped(high, low) || high.trim_start_matches('-') == "0";
        }
        Some(number)
    }

    /// Refuses the first number with a comma, unless all commas were surely decimal marks.
    pub(super) fn finish(self) -> Result<(), ReadError> {
        match self.first_comma {
            Some((cell, row)) if self.has_point || !self.has_decimal_comma => {
                Err(LineFault::from(NumberError::Comma(cell)).in_row(self.text, row))
            }
            _ => Ok(()),
        }
    }
}
