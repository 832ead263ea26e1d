//! The `own_game` example.

use crate::run::example;

#[test]
fn it_finds_the_only_winning_move() {
    // 3 xor 4 xor 5 is 2, and only the first heap can give up that bit.
    let run = example("own_game", &[], "");
    assert_eq!((run.value("rules"), run.value("best_move")), ("ok", "2-from-heap-1"));
    assert_eq!(run.value("winner"), "Max");
}
