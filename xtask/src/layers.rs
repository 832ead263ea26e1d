//! `cargo xtask layers`: a crate depends only on lower layers, in a way that can be packaged,
//! and its files do not import each other in a circle.

use anyhow::{Result, ensure};
use cargo_metadata::DependencyKind;
use cargo_metadata::semver::VersionReq;

/// From the bottom up.
const LAYERS: [&[&str]; 6] = [
    &["mimav-core"],
    &["mimav-tree", "mimav-graph"],
    &["mimav-search", "mimav-error", "mimav-explore", "mimav-fuel", "mimav-games"],
    &["mimav-lab"],
    &["mimav"],
    &["xtask", "mimav-benches"],
];

/// A dependency of one of our crates on another.
#[derive(Clone, Copy)]
struct Edge<'a> {
    from: &'a str,
    to: &'a str,
    for_tests: bool,
    versioned: bool,
}

fn layer(name: &str) -> Option<usize> {
    LAYERS.iter().position(|layer| layer.contains(&name))
}

impl Edge<'_> {
    fn fault(self) -> Option<String> {
        let why = match (self.for_tests, self.versioned) {
            (true, true) => "a dev-dependency must give a path and no version",
            (false, false) => "a dependency must give a version as well as a path",
            (false, true) if layer(self.to) >= layer(self.from) => "it is not in a lower layer",
            _ => return None,
        };
        Some(format!("{} depends on {}: {why}", self.from, self.to))
    }
}

pub(crate) fn run() -> Result<()> {
    let workspace = crate::cargo::workspace()?;
    let mut faults = Vec::new();
    for package in &workspace.packages {
        if layer(&package.name).is_none() {
            faults.push(format!("{} has no layer", package.name));
        }
        let ours = package.dependencies.iter().filter(|dependency| dependency.path.is_some());
        faults.extend(ours.filter_map(|dependency| {
            let for_tests = dependency.kind == DependencyKind::Development;
            let versioned = dependency.req != VersionReq::STAR;
            Edge { from: &package.name, to: &dependency.name, for_tests, versioned }.fault()
        }));
    }
    for package in crate::cargo::libraries(&workspace) {
        let circles = crate::circles::find(package.manifest_path.with_file_name("src").as_ref())?;
        faults.extend(circles.iter().map(|list| format!("in {}, a circle: {list}", package.name)));
    }
    ensure!(faults.is_empty(), "{}", faults.join("\n"));
    println!("{} crates keep to their layers", workspace.packages.len());
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::Edge;

    #[test]
    fn only_versioned_edges_downward_and_unversioned_test_edges_pass() {
        let down = Edge { from: "mimav-lab", to: "mimav-tree", for_tests: false, versioned: true };
        let sideways = Edge { from: "mimav-fuel", to: "mimav-search", ..down };
        assert_eq!(down.fault(), None);
        assert_eq!(Edge { for_tests: true, versioned: false, ..sideways }.fault(), None);

        let upward = Edge { to: "mimav", ..down };
        for edge in
            [sideways, upward, Edge { versioned: false, ..down }, Edge { for_tests: true, ..down }]
        {
            assert!(edge.fault().is_some());
        }
    }
}
