//! Imports point one way: down the layers, and never in a circle of files.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use syn::punctuated::Punctuated;
use syn::visit::{self, Visit};
use syn::{Expr, ItemMod, ItemUse, Macro, Token, UseTree};

/// From the top down. A module may import only those of lower layers.
const LAYERS: &[&[&str]] = &[
    &["cli", "fuzz"],
    &["web"],
    &["arena", "lab"],
    &["daemon"],
    &["transport", "engines", "pilot"],
    &["model"],
    &["goldfish"],
    &["deck"],
    &["card_store"],
    &["card_text"],
    &["output", "protocol", "scores", "throttle", "usage"],
];

/// A module's path below its crate's root, such as `["pilot", "guard"]`.
type Module = Vec<String>;
/// Each file's module, and the modules that it imports from.
type Imports = BTreeMap<Module, BTreeSet<Module>>;

/// Collects the paths that one file names, each from the crate's root.
struct PathCollector {
    /// It grows inside an inline module.
    here: Module,
    paths: Vec<Module>,
}

impl PathCollector {
    fn add(&mut self, segments: Vec<String>) {
        let mut path = self.here.clone();
        for segment in segments {
            match segment.as_str() {
                "crate" => path.clear(),
                "super" => drop(path.pop()),
                "self" => {}
                _ => path.push(segment),
            }
        }
        self.paths.push(path);
    }

    fn add_tree(&mut self, prefix: &[String], tree: &UseTree) {
        let with = |name: &syn::Ident| [prefix, &[name.to_string()]].concat();
        match tree {
            UseTree::Path(path) => self.add_tree(&with(&path.ident), &path.tree),
            UseTree::Name(leaf) => self.add(with(&leaf.ident)),
            UseTree::Rename(leaf) => self.add(with(&leaf.ident)),
            UseTree::Glob(_) => self.add(prefix.to_vec()),
            UseTree::Group(group) => {
                group.items.iter().for_each(|item| self.add_tree(prefix, item));
            }
        }
    }
}

impl Visit<'_> for PathCollector {
    fn visit_item_use(&mut self, item: &ItemUse) {
        self.add_tree(&[], &item.tree);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        // A single word is a local name, or `crate` or `super` in a visibility.
        if path.segments.len() > 1 {
            self.add(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        }
        visit::visit_path(self, path);
    }

    fn visit_item_mod(&mut self, item: &ItemMod) {
        self.here.push(item.ident.to_string());
        visit::visit_item_mod(self, item);
        self.here.pop();
    }

    fn visit_macro(&mut self, call: &Macro) {
        let arguments = call.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated);
        arguments.iter().flatten().for_each(|argument| self.visit_expr(argument));
        visit::visit_macro(self, call);
    }
}

fn read_sources(folder: &Path, parent: &Module, sources: &mut BTreeMap<Module, String>) {
    for entry in std::fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap().to_owned();
        let mut module = parent.clone();
        module.extend((name != "mod" && name != "lib").then_some(name));
        if path.is_dir() {
            read_sources(&path, &module, sources);
        } else if path.extension().is_some_and(|extension| extension == "rs") && module != ["main"]
        {
            sources.insert(module, std::fs::read_to_string(path).unwrap());
        }
    }
}

fn imports_of(sources: &BTreeMap<Module, String>) -> Imports {
    let owner = |path: Module| {
        // The root only passes this crate on.
        if path.first().is_some_and(|name| name == "protocol") {
            return Some(path[..1].to_vec());
        }
        (0..=path.len()).rev().map(|end| path[..end].to_vec()).find(|m| sources.contains_key(m))
    };
    let imports = sources.iter().map(|(module, source)| {
        let mut collector = PathCollector { here: module.clone(), paths: Vec::new() };
        collector.visit_file(&syn::parse_file(source).unwrap());
        let owners = collector.paths.into_iter().filter_map(owner);
        (module.clone(), owners.filter(|owner| owner != module).collect())
    });
    imports.collect()
}

fn crate_imports(folder: &str) -> Imports {
    let mut sources = BTreeMap::new();
    read_sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join(folder), &Vec::new(), &mut sources);
    assert!(sources.len() > 1, "{folder} has no modules");
    imports_of(&sources)
}

fn describe(from: &Module, to: &Module) -> String {
    format!("{} -> {}", from.join("::"), to.join("::"))
}

fn against_the_layers(imports: &Imports) -> Vec<String> {
    let depth = |name: &String| {
        let depth = LAYERS.iter().position(|layer| layer.contains(&name.as_str()));
        depth.unwrap_or_else(|| panic!("give `{name}` a place in LAYERS"))
    };
    let mut faults = Vec::new();
    for (from, targets) in imports {
        let Some(own) = from.first() else { continue };
        let own_depth = depth(own);
        let is_allowed = |other: &String| other == own || depth(other) > own_depth;
        let forbidden = targets.iter().filter(|to| !to.first().is_some_and(is_allowed));
        faults.extend(forbidden.map(|to| describe(from, to)));
    }
    faults
}

fn leads_to(imports: &Imports, start: &Module, goal: &Module) -> bool {
    let mut seen = BTreeSet::from([start]);
    let mut waiting = vec![start];
    while let Some(module) = waiting.pop() {
        waiting.extend(imports.get(module).into_iter().flatten().filter(|next| seen.insert(next)));
    }
    seen.contains(goal)
}

fn in_circles(imports: &Imports) -> Vec<String> {
    let mut faults = Vec::new();
    for (from, targets) in imports {
        let circling = targets.iter().filter(|to| leads_to(imports, to, from));
        faults.extend(circling.map(|to| describe(from, to)));
    }
    faults
}

#[test]
fn a_module_imports_only_from_lower_layers() {
    let faults = against_the_layers(&crate_imports("src"));
    assert!(faults.is_empty(), "these imports point up or sideways:\n{}", faults.join("\n"));
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    for folder in ["src", "protocol/src"] {
        let faults = in_circles(&crate_imports(folder));
        assert!(faults.is_empty(), "these imports of {folder} circle:\n{}", faults.join("\n"));
    }
}

/// Cargo holds these crates to their order, as it allows no circle of dependencies.
#[test]
fn the_cards_and_the_simulator_use_no_file_socket_or_clock() {
    for folder in ["cards/src", "sim/src"] {
        let mut sources = BTreeMap::new();
        read_sources(
            &Path::new(env!("CARGO_MANIFEST_DIR")).join(folder),
            &Vec::new(),
            &mut sources,
        );
        sources.retain(|module, _| !module.iter().any(|name| name == "tests"));
        assert!(sources.len() > 1, "{folder} has no modules");
        for (module, source) in sources {
            let mut collector = PathCollector { here: Vec::new(), paths: Vec::new() };
            collector.visit_file(&syn::parse_file(&source).unwrap());
            let is_outside = |path: &&Module| match &path[..] {
                [root, part, ..] if root == "std" => {
                    ["env", "fs", "io", "net", "process", "time"].contains(&part.as_str())
                }
                _ => false,
            };
            let outside: Vec<_> = collector.paths.iter().filter(is_outside).collect();
            assert!(outside.is_empty(), "{folder}: {} uses {outside:?}", module.join("::"));
        }
    }
}

#[test]
fn the_checks_see_every_way_of_naming_another_file() {
    let sources = [
        ("engines", "mod seat; pub use seat::Seat;"),
        ("engines::seat", "use super::{Event, board::*}; fn f() { dbg!(crate::pilot::best()); }"),
        ("engines::board", "use crate::deck::Deck; pub(super) mod tests { use super::*; }"),
        ("deck", "fn f(_: Vec<crate::pilot::Score>) {}"),
        ("pilot", ""),
    ];
    let sources = sources
        .map(|(module, source)| (module.split("::").map(String::from).collect(), source.into()));
    let imports = imports_of(&sources.into());
    assert_eq!(against_the_layers(&imports), ["deck -> pilot", "engines::seat -> pilot"]);
    assert_eq!(in_circles(&imports), ["engines -> engines::seat", "engines::seat -> engines"]);
}
