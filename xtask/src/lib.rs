//! The manual's programs, as doctests. They live here because this crate, like a user's, sees
//! mimav only from outside.

/// Makes doctests of the programs in some pages, and a test that no other page holds a program.
macro_rules! manual {
    ($($name:ident: $path:literal,)*) => {
        $(
            #[cfg(doctest)]
            #[doc = include_str!(concat!("../../", $path))]
            struct $name;
        )*

        #[test]
        fn every_page_with_a_program_is_compiled() {
            let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
            for page in std::fs::read_dir(root.join("docs")).unwrap().map(Result::unwrap) {
                let path = format!("docs/{}", page.file_name().display());
                let text = std::fs::read_to_string(page.path()).unwrap_or_default();
                let is_listed = [$($path),*].contains(&path.as_str());
                assert!(is_listed || !text.contains("```rust"), "add {path} to xtask/src/lib.rs");
            }
        }
    };
}

manual! {
    Readme: "README.md",
    Architecture: "docs/architecture.md",
    Engine: "docs/engine.md",
    Error: "docs/error.md",
    Explore: "docs/explore.md",
    Findings: "docs/findings.md",
    Formats: "docs/formats.md",
    Fuel: "docs/fuel.md",
    FuelFiles: "docs/fuel-files.md",
    Games: "docs/games.md",
    Graph: "docs/graph.md",
    Guide: "docs/guide.md",
    Interventions: "docs/interventions.md",
    Guided: "docs/guided.md",
    Lab: "docs/lab.md",
    Search: "docs/search.md",
    Solver: "docs/solver.md",
    Tree: "docs/tree.md",
    WholeGame: "docs/whole-game.md",
}
