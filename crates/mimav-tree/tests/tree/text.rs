//! Encodings, line ends, and users' text in a drawing.

use mimav_tree::text::{decode, lines};
use mimav_tree::{Side, Tree};

#[test]
fn every_common_encoding_reads_alike() {
    let text = "größe = max(1)\n";
    let marked = format!("\u{feff}{text}");
    let utf16 = |bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(bytes).collect();
    for bytes in
        [text.into(), marked.clone().into(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)]
    {
        let bytes: Vec<u8> = bytes;
        assert_eq!(decode(&bytes).unwrap(), text);
    }
}

#[test]
fn utf16_needs_no_mark() {
    for bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        let bytes: Vec<u8> = "max(ö = 1, 2)".encode_utf16().flat_map(bytes).collect();
        assert_eq!(<Tree>::read(&bytes), "max(ö = 1, 2)".parse());
    }
}

#[test]
fn another_encoding_is_named_with_its_place() {
    let message = Tree::<f64>::read(b"max(1,\r\n gr\xf6\xdfe = 2)").unwrap_err().to_string();
    assert!(message.starts_with("line 2, column 4: the text is neither UTF-8"), "{message}");
}

#[test]
fn every_line_end_counts_once() {
    let found: Vec<_> = lines("a\r\nb\rc\n\nd").collect();
    assert_eq!(found, [(1, "a"), (2, "b"), (3, "c"), (4, ""), (5, "d")]);
}

#[test]
fn a_drawing_marks_strategies_and_attacks_and_keeps_labels_text() {
    let tree: Tree = r#"max("=\"];<b>\\N\n&lt;" = 1, avg(0, 1))"#.parse().unwrap();
    let drawing = tree.to_dot().strategy(&tree.optimal_strategy(Side::Max)).attack(tree.node(3));
    let drawing = drawing.to_string();
    let line = |start: &str| drawing.lines().find(|line| line.trim().starts_with(start)).unwrap();
    assert!(line("0 -> 1").contains(r#"[label="=\"];<b>\\N\n&amp;lt;", penwidth"#), "{drawing}");
    assert!(!line("0 -> 2").contains("penwidth") && line("2 -> 3").contains("\"0.5\""));
    assert!(line("3 [").contains("filled") && !line("4 [").contains("filled"));
}
