//! Back-up rules other than minimax.

use mimav_search::textbook::{BackUp, FullWidth, Product, Searcher};
use mimav_tree::{Bounds, Constant, Rational, SeededRng, Side, Tree, Within, ratio};

#[test]
fn the_product_rule_is_the_chance_of_a_win_among_independent_leaves() {
    let text = |leaves: &[String; 6]| {
        let [a, b, c, d, e, f] = leaves;
        format!("max(min({a}, max({b}, {c})), min({d}, {e}, {f}))")
    };
    let searcher =
        Searcher::new(FullWidth(Product), Within::new(Constant(ratio(0, 1)), Bounds::unit()));
    for seed in 0..10 {
        let mut rng = SeededRng::new(seed);
        let chances = [(); 6].map(|()| ratio(rng.below(8) as i64, 7));
        let win_in = |world: usize| {
            let won = std::array::from_fn(|leaf| (world >> leaf & 1).to_string());
            let each = chances
                .iter()
                .zip(&won)
                .map(|(p, won)| if won == "1" { p.clone() } else { ratio(1, 1) - p });
            each.product::<Rational>() * text(&won).parse::<Tree<Rational>>().unwrap().value()
        };
        let tree: Tree<Rational> =
            text(&chances.each_ref().map(Rational::to_string)).parse().unwrap();
        let found = searcher.search(&mut tree.game().unwrap()).unwrap().value;
        assert_eq!(found, (0..64).map(win_in).sum());
    }
}

#[test]
fn the_product_rule_can_prefer_many_fair_chances_to_one_good_one() {
    let tree: Tree<Rational> =
        "max(min(2/3, 1), max(1/2, 1/2), avg(min(1/2, 1/2), 1))".parse().unwrap();
    let evaluator = Within::new(Constant(ratio(0, 1)), Bounds::unit());
    let (searcher, game) =
        (Searcher::new(FullWidth(Product), evaluator), &mut tree.game().unwrap());
    let (moves, values): (Vec<_>, Vec<_>) = searcher.move_values(game).unwrap().into_iter().unzip();
    assert_eq!(values, [ratio(2, 3), ratio(3, 4), ratio(5, 8)]);
    let result = searcher.search(game).unwrap();
    assert_eq!((result.best_move(), &result.value), (Some(&moves[1]), &ratio(31, 32)));
}

#[test]
fn the_bounds_stand_for_the_chances_zero_and_one() {
    let values = |bounds: Bounds<f64>, children: &[f64]| {
        [Side::Max, Side::Min].map(|side| Product.back_up(side, children, &bounds))
    };
    assert_eq!(values(Bounds::symmetric(4), &[0.0, 0.0]), [2.0, -2.0]);
    assert_eq!(values(Bounds::symmetric(4), &[9.0, 0.0]), [4.0, 0.0]);
    assert_eq!(values(Bounds::symmetric(0), &[0.0, 0.0]), [0.0, 0.0]);
    assert_eq!(values(Bounds::new(-f64::MAX, f64::MAX).unwrap(), &[0.0]), [0.0, 0.0]);
    assert_eq!(values(Bounds::unit(), &[1e-30, 1e-30])[0], 2e-30);
}
