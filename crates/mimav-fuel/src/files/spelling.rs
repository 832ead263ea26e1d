//! Nodes that a table spells in two ways.
//!
//! pandas writes the whole numbers of a column that has blanks as `2.0`, or as `2,0` with decimal
//! commas. So `2.0` under `to` is often the node that is `2` under `from`.

use rustc_hash::FxHashMap;

use super::names::Names;
use super::numbers::is_digits;

/// What is expected in place of a [`doubtful`] name.
pub(super) const ONE_SPELLING: &str = "a node spelt as under `from`, or one with a row of its own";

/// A name such as `2.5` or `-2,0`, cut at its mark.
fn decimal(name: &str) -> Option<(&str, &str)> {
    let (whole, fraction) = name.split_once(['.', ','])?;
    (is_digits(whole.strip_prefix('-').unwrap_or(whole)) && is_digits(fraction))
        .then_some((whole, fraction))
}

/// The `2` of `2.0`. Any other name is returned whole.
pub(super) fn without_zero(name: &str) -> &str {
    decimal(name).filter(|(_, fraction)| *fraction == "0").map_or(name, |(whole, _)| whole)
}

/// Makes one name of `2` and `2.0`, which is the spelling under `from`. Returns the new number of
/// each node.
///
/// Nothing changes if the file shows that they are two nodes: both stand under `from`, or there
/// are names such as `2.1`, as on a grid.
pub(super) fn merge_whole_floats(names: &mut Vec<String>, is_source: &[bool]) -> Option<Vec<u32>> {
    let mut fractions = names.iter().filter_map(|name| decimal(name)).peekable();
    if fractions.peek().is_none() || fractions.any(|(_, fraction)| fraction != "0") {
        return None;
    }
    let (mut merged, mut known) = (Vec::<(&str, bool)>::new(), FxHashMap::default());
    let mut numbers = Vec::with_capacity(names.len());
    for (name, &is_source) in names.iter().zip(is_source) {
        let whole = without_zero(name);
        let number = *known.entry(whole).or_insert_with(|| {
            merged.push((whole, false));
            merged.len() - 1
        });
        if is_source && std::mem::replace(&mut merged[number], (name, true)).1 {
            return None;
        }
        numbers.push(number as u32);
    }
    *names = merged.into_iter().map(|(name, _)| name.to_owned()).collect();
    Some(numbers)
}

/// A name such as `2.0` that was not merged, and yet may be node `2`: that stands under `from`,
/// where no name has a fraction.
pub(super) fn doubtful<'a>(names: &'a Names, is_source: &[bool]) -> Option<&'a str> {
    let all = || names.list.iter().zip(is_source);
    let is_twin = |name: &str| {
        let whole = without_zero(name);
        whole != name && names.find(whole).is_some_and(|node| is_source[node as usize])
    };
    let (name, _) = all().find(|(name, _)| is_twin(name))?;
    all().all(|(name, &is_source)| !is_source || decimal(name).is_none()).then_some(name)
}
