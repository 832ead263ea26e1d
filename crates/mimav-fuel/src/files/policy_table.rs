//! A plan's policy as a CSV table.

use std::io;

use mimav_core::Scalar;
use mimav_core::text::csv_text;

use crate::chain::Node;
use crate::plan::Plan;
use crate::process::Pick;

/// Up to this much fuel, a level is listed even if it is known to repeat the one below.
const ALWAYS_LISTED: u32 = 100;

impl<N: Node, S: Scalar> Plan<N, S> {
    /// Writes the policy as a CSV table, with a row for each node that is not a sink and each amount
    /// of fuel that the plan holds. Past 100 units, levels that must repeat are left out.
    ///
    /// The columns are `node`, `fuel`, `action` (`drift`, `force` or an intervention's name), `to`
    /// for a forced arc, the action's `price`, the node's `value`, and the `worth` of the last unit.
    /// An unbounded value has no action. A name that looks like a formula gets a leading `'`.
    ///
    /// # Errors
    /// If writing fails.
    pub fn write_csv(
        &self,
        out: impl io::Write,
        mut name: impl FnMut(N) -> String,
    ) -> io::Result<()> {
        let (model, mut table) = (&*self.process.model, csv::Writer::from_writer(out));
        let names: Vec<_> =
            self.process.nodes().map(|node| csv_text(&name(node)).into_owned()).collect();
        let [least, step, useful] = self.extent();
        let (mut levels, beyond) =
            (Vec::from_iter(least..=self.fuel().min(ALWAYS_LISTED)), least.max(ALWAYS_LISTED + 1));
        levels.extend((beyond.div_ceil(step)..=useful / step).map(|level| level * step));
        levels.extend(levels.is_empty().then_some(self.fuel()));

        table.write_record(["node", "fuel", "action", "to", "price", "value", "worth"])?;
        for node in (0..model.len()).filter(|&node| model.payoffs[node].is_none()) {
            for &fuel in &levels {
                let pick = self.pick(node, fuel).map_err(io::Error::other)?;
                let (action, to) = match pick {
                    Pick::Nothing => ("".into(), ""),
                    Pick::Force(target) => ("force".into(), names[target as usize].as_str()),
                    Pick::Row(row) => {
                        let listed = model.moves.intervention(row as usize);
                        (listed.map_or("drift".into(), |listed| csv_text(&listed.name)), "")
                    }
                };
                let value = self.value_at(node, fuel).map_err(io::Error::other)?.to_string();
                let worth = self.marginal_worth_at(node, fuel).map_err(io::Error::other)?;
                let [fuel, worth] = match self.price {
                    Some(_) => Default::default(),
                    None => [fuel.to_string(), worth.to_string()],
                };
                let price = model.price_of(pick).to_string();
                table.write_record([&names[node], &fuel, &*action, to, &price, &value, &worth])?;
            }
        }
        table.flush()
    }
}
