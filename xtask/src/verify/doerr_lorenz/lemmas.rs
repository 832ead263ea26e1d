//! Lemmas 1 to 7.

use std::collections::BTreeMap;

use anyhow::{Context as _, Result, ensure};
use mimav::error::{Analysis, Event, Order, Polynomial};
use mimav::tree::{Bounds, Kind, NodeId, Rational, Tree, ratio};

use super::claim;
use super::small_trees::{ANY, Specimen, at, check_all};
use crate::verify::{Claim, Context, Verdict};

pub(super) fn claims() -> Vec<Claim> {
    let changes = "A bound that survives k changed leaves has κ = k + 1, and conversely.";
    vec![
        claim(
            "Lemma 1",
            "q(v, γ) is a polynomial: the sum, over the children's values that give γ, of the products of their q.",
            Verdict::Erratum,
            recurrence,
        ),
        claim(
            "Lemma 2",
            "For q ≠ 0, κ(q) is the greatest n for which (x − 1)^n divides q − 1.",
            Verdict::Erratum,
            divisibility,
        ),
        claim("Lemma 3", changes, Verdict::Erratum, fewest_changes),
        claim(
            "Lemma 4",
            "If q₁(1) = 1 and the sum q is at most 1, then κ(q) ≥ κ(q₁), with equality if every other λ(qᵢ) > κ(q₁).",
            Verdict::Reproduced,
            sums,
        ),
        claim(
            "Lemma 5",
            "κ of a product of polynomials is the least κ of the factors.",
            Verdict::Erratum,
            products,
        ),
        claim("Lemma 6", changes, Verdict::Erratum, fewest_changes),
        claim(
            "Lemma 7",
            "A leaf has κ(q(≥ γ)) = 1 for 0 < γ ≤ τ, and 0 for γ > τ.",
            Verdict::Reproduced,
            leaves,
        ),
    ]
}

fn recurrence(context: &Context) -> Result<String> {
    let weighted = Specimen::new("avg(1/3: 0, 2/3: 1)")?;
    let at_the_plain_mean = weighted.analysis()?.polynomial(&Event::Equal(ratio(1, 2)))?;
    ensure!(at_the_plain_mean.lambda() == Order::Infinite);
    let pair = Specimen::new("max(1, 1)")?.correct;
    ensure!(pair.lambda() == Order::Finite(0));
    let family = check_all(context, ("inner nodes", |tree| tree.leaf_count() > 1), |specimen| {
        let (tree, p) = (&specimen.tree, ratio(5, 7));
        let chances = |node| -> Result<Vec<_>> {
            let bundle = specimen.analysis()?.node(node)?.value_polynomials()?;
            bundle.into_iter().map(|(value, q)| Ok((value, at(&q, &p)?))).collect()
        };
        let (mut sums, weights) =
            (BTreeMap::from([(None, ratio(1, 1))]), tree.weights(NodeId::ROOT));
        for (index, child) in tree.children(NodeId::ROOT).enumerate() {
            let (earlier, child) = (std::mem::take(&mut sums), chances(child)?);
            for ((so_far, mass), (value, q)) in
                earlier.iter().flat_map(|e| child.iter().map(move |c| (e, c)))
            {
                let joined = match tree.kind(NodeId::ROOT) {
                    Kind::Avg => {
                        value * &weights[index] + so_far.clone().unwrap_or_else(|| ratio(0, 1))
                    }
                    Kind::Max => value.max(so_far.as_ref().unwrap_or(value)).clone(),
                    _ => value.min(so_far.as_ref().unwrap_or(value)).clone(),
                };
                *sums.entry(Some(joined)).or_default() += mass * q;
            }
        }
        ensure!(sums.into_iter().eq(chances(NodeId::ROOT)?.into_iter().map(|(v, q)| (Some(v), q))));
        Ok(())
    })?;
    Ok(format!(
        "Removing a closed box leaves an empty sum, but max(1, 1) has q(1) = {pair}. Without weights \
         avg(1/3: 0, 2/3: 1) would be 1/2, which has q = {at_the_plain_mean}. With half-open boxes and \
         weights the sums hold at p = 5/7 for {family}."
    ))
}

fn divisibility(context: &Context) -> Result<String> {
    let one = Specimen::new("max(1, 1)")?.analysis()?.polynomial(&Event::AtLeast(ratio(0, 1)))?;
    ensure!(one.to_string() == "1" && one.kappa() == Order::Infinite);
    let family = check_all(context, ANY, |specimen| {
        let q = &specimen.correct;
        let mut derivatives = std::iter::successors(Some(q.complement()), |q| Some(q.derivative()))
            .take(q.degree() + 1);
        let by_definition =
            derivatives.position(|q| at(&q, &ratio(1, 1)).is_ok_and(|x| x != ratio(0, 1)));
        let by_division = q.in_error_rate().complement().first_term().map(|(power, _)| power);
        ensure!(by_definition.is_some() && by_definition == by_division);
        ensure!(q.kappa().finite().map(|kappa| kappa as usize) == by_definition);
        Ok(())
    })?;
    Ok(format!(
        "q(≥ 0) = {one} has no greatest n. For q ≠ 1, derivatives and division agree on q(τ) of {family}."
    ))
}

fn fewest_changes(context: &Context) -> Result<String> {
    let triple = Specimen::new("max(1, 1, 1)")?;
    let kappa = triple.correct.kappa();
    ensure!(triple.bounds[3].fewest_changes > Order::Finite(1) && kappa != Order::Finite(2));
    let family = check_all(context, ANY, |specimen| {
        for bound in &specimen.bounds {
            ensure!(bound.q.kappa() == bound.fewest_changes);
            ensure!(specimen.analysis()?.kappa(&bound.event)? == bound.fewest_changes);
        }
        Ok(())
    })?;
    Ok(format!(
        "max(1, 1, 1) survives one change and has κ = {kappa}, so only κ ≥ k + 1 follows. κ is the \
         fewest changes that break the bound in {family}."
    ))
}

fn sums(context: &Context) -> Result<String> {
    let family = check_all(context, ANY, |specimen| {
        let (analysis, first) = (specimen.analysis()?, specimen.correct.kappa());
        let sum = analysis.polynomial(&Event::AtLeast(analysis.value().clone()))?.kappa();
        let mut others = analysis.value_polynomials()?;
        others.retain(|(value, _)| value > analysis.value());
        ensure!(sum == first || sum > first && others.iter().any(|(_, q)| q.lambda() <= first));
        Ok(())
    })?;
    Ok(format!("Both parts hold for q(≥ τ) as the sum of q(τ) and the higher values, in {family}."))
}

fn products(context: &Context) -> Result<String> {
    // A leaf 1 that is misread as 2 has the expectation 2 − p.
    let (leaf, product) = (Specimen::new("1")?, Specimen::new("max(1, 1)")?.correct);
    let factor = Analysis::within(&leaf.tree, Bounds::new(ratio(1, 1), ratio(2, 1))?)?
        .expectation_polynomial()?;
    let factors = [leaf.correct.clone(), factor];
    ensure!(is_product(&product, &factors)? && factors.iter().all(|q| q.kappa() < product.kappa()));
    let is_min = |tree: &Tree<Rational>| tree.kind(NodeId::ROOT) == Kind::Min;
    let family = check_all(context, ("MIN nodes", is_min), |specimen| {
        let (bound, children) = (&specimen.bounds[1], specimen.tree.children(NodeId::ROOT));
        let factors =
            children.map(|child| Ok(specimen.analysis()?.node(child)?.polynomial(&bound.event)?));
        let factors = factors.collect::<Result<Vec<_>>>()?;
        ensure!(is_product(&bound.q, &factors)?);
        ensure!(
            bound.q.kappa() == factors.iter().map(Polynomial::kappa).min().context("no child")?
        );
        Ok(())
    })?;
    let [a, b] = &factors;
    Ok(format!(
        "{a} and {b} have κ = 1, and their product κ = {}. The factors must map [0, 1] into itself, \
         as those of q(≥ 1/2) do in {family}.",
        product.kappa()
    ))
}

fn is_product(product: &Polynomial, factors: &[Polynomial]) -> Result<bool> {
    let degree = product.degree().max(factors.iter().map(Polynomial::degree).sum());
    (0..=degree).map(|p| ratio(p, 1)).try_fold(true, |agrees, p| {
        Ok(agrees
            && at(product, &p)?
                == factors.iter().map(|q| at(q, &p)).product::<Result<Rational>>()?)
    })
}

fn leaves(_: &Context) -> Result<String> {
    for (truth, gamma) in (0..=12).flat_map(|truth| (1..=12).map(move |gamma| (truth, gamma))) {
        let leaf = Tree::builder().leaf(ratio(truth, 12)).build()?;
        let q = Analysis::new(&leaf)?.polynomial(&Event::AtLeast(ratio(gamma, 12)))?;
        ensure!(
            q.kappa() == Order::Finite(u32::from(gamma <= truth)),
            "τ = {truth}/12, γ = {gamma}/12"
        );
    }
    Ok("It holds for all τ and γ in twelfths.".into())
}
