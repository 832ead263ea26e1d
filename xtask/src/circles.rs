//! Finding the files of a crate that import each other in a circle.
//!
//! A name that a module only re-exports counts as an import from the file that defines it. Tests,
//! and the insides of macros, are left out.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};
use mimav::fuel::petgraph::algo::tarjan_scc;
use mimav::fuel::petgraph::graphmap::DiGraphMap;
use syn::visit::{self, Visit};
use syn::{Item, UseTree, Visibility};

type Segments = Vec<String>;

/// What one file defines and names.
#[derive(Default)]
struct Module {
    children: Vec<String>,
    defined: Vec<String>,
    /// The name that each `use` gives, or `*`, and its path.
    imports: Vec<(String, Segments)>,
    /// Those of the imports that it re-exports.
    exports: Vec<(String, Segments)>,
    /// The paths in its code, and those of its private imports.
    used: Vec<Segments>,
}

impl Module {
    fn import(&mut self, tree: &UseTree, mut path: Segments) {
        let (name, last) = match tree {
            UseTree::Path(step) => {
                path.push(step.ident.to_string());
                return self.import(&step.tree, path);
            }
            UseTree::Group(group) => {
                return group.items.iter().for_each(|tree| self.import(tree, path.clone()));
            }
            UseTree::Glob(_) => return self.imports.push(("*".into(), path)),
            UseTree::Name(name) => (&name.ident, &name.ident),
            UseTree::Rename(rename) => (&rename.rename, &rename.ident),
        };
        path.push(last.to_string());
        self.imports.push((name.to_string(), path));
    }
}

impl Visit<'_> for Module {
    fn visit_item(&mut self, item: &Item) {
        match item {
            Item::Mod(module) if module.ident == "tests" => return,
            Item::Mod(module) if module.content.is_none() => {
                self.children.push(module.ident.to_string());
            }
            Item::Use(import) => {
                let first = self.imports.len();
                self.import(&import.tree, Vec::new());
                if matches!(import.vis, Visibility::Inherited) {
                    self.used.extend(self.imports[first..].iter().map(|(_, path)| path.clone()));
                } else {
                    self.exports.extend_from_slice(&self.imports[first..]);
                }
            }
            Item::Const(syn::ItemConst { ident, .. })
            | Item::Enum(syn::ItemEnum { ident, .. })
            | Item::Fn(syn::ItemFn { sig: syn::Signature { ident, .. }, .. })
            | Item::Struct(syn::ItemStruct { ident, .. })
            | Item::Trait(syn::ItemTrait { ident, .. })
            | Item::Type(syn::ItemType { ident, .. }) => self.defined.push(ident.to_string()),
            _ => {}
        }
        visit::visit_item(self, item);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.used.push(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        visit::visit_path(self, path);
    }

    fn visit_visibility(&mut self, _: &Visibility) {}
}

/// A crate's modules, by their paths from its root.
struct Crate(BTreeMap<Segments, Module>);

impl Crate {
    fn read(source: &Path) -> Result<Self> {
        let (mut modules, mut unread) = (BTreeMap::new(), vec![Segments::new()]);
        while let Some(path) = unread.pop() {
            let stem = source.join(path.join("/"));
            let files = [stem.with_extension("rs"), stem.join("mod.rs"), stem.join("lib.rs")];
            let file = files.iter().find(|file| file.exists());
            let file = file.with_context(|| format!("no file for {}", stem.display()))?;
            let mut module = Module::default();
            module.visit_file(&syn::parse_file(&std::fs::read_to_string(file)?)?);
            let below = |child: &String| path.iter().chain([child]).cloned().collect();
            unread.extend(module.children.iter().map(below));
            modules.insert(path, module);
        }
        Ok(Self(modules))
    }

    /// Whether a glob import from the module `at` brings in this name.
    fn offers(&self, at: &[String], name: &String) -> bool {
        let gives = |(given, source): &(String, Segments)| {
            given == name || given == "*" && self.offers(&[at, source].concat(), name)
        };
        let module = self.0.get(at);
        module
            .is_some_and(|module| module.defined.contains(name) || module.exports.iter().any(gives))
    }

    /// The module that defines what `path` names in the module `from`, if it is one of the crate's.
    fn home<'a>(&'a self, from: &[String], path: &[String]) -> Option<&'a [String]> {
        let (at, module) = self.0.get_key_value(from)?;
        let Some((first, rest)) = path.split_first() else { return Some(at) };
        match first.as_str() {
            "crate" => self.home(&[], rest),
            "super" => self.home(at.split_last()?.1, rest),
            "self" => self.home(at, rest),
            _ if module.children.contains(first) => self.home(&[at, &path[..1]].concat(), rest),
            _ if module.defined.contains(first) => Some(at),
            _ => module.imports.iter().find_map(|(name, source)| match name.as_str() {
                // This is the name of another crate.
                _ if source[0] == *first => None,
                "*" if self.offers(&[at, &source[..]].concat(), first) => {
                    self.home(at, &[source, path].concat())
                }
                _ if name == first => self.home(at, &[source, rest].concat()),
                _ => None,
            }),
        }
    }
}

/// The groups of modules below `source` that import each other, each as a list for a message.
pub(crate) fn find(source: &Path) -> Result<Vec<String>> {
    let modules = Crate::read(source)?;
    let mut imports = DiGraphMap::<&[String], ()>::new();
    for (from, module) in &modules.0 {
        let homes = module.used.iter().filter_map(|path| modules.home(from, path));
        imports.extend(homes.map(|home| (&from[..], home)));
    }
    let circles = tarjan_scc(&imports).into_iter().filter(|group| group.len() > 1);
    let list = |mut group: Vec<&[String]>| {
        group.sort_unstable();
        let name = |path: &&[String]| [&["crate".into()], *path].concat().join("::");
        Vec::from_iter(group.iter().map(name)).join(", ")
    };
    Ok(circles.map(list).collect())
}

#[cfg(test)]
mod tests {
    fn circles(files: [&str; 3]) -> Vec<String> {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in ["lib.rs", "a.rs", "b.rs"].into_iter().zip(files) {
            std::fs::write(folder.path().join(name), text).unwrap();
        }
        super::find(folder.path()).unwrap()
    }

    #[test]
    fn a_circle_is_found_through_re_exports_but_not_through_tests() {
        let (root, a) = ("mod a; mod b; pub use a::*; pub use b::B;", "use crate::B; struct A;");
        assert!(circles([root, a, "struct B; mod tests { use crate::A; }"]).is_empty());
        for b in ["struct B(crate::A);", "use super::a::{self}; struct B;"] {
            assert_eq!(circles([root, a, b]), ["crate::a, crate::b"]);
        }
        let root = "mod a; mod b; pub use a::A; struct B(A);";
        assert_eq!(circles([root, a, ""]), ["crate, crate::a"]);
    }
}
