//! Imports point one way. A module uses only those in the rows above its own, and the files inside
//! a module form no circle. Tests may use anything, to build their scenes.
//!
//! The sources are scanned as text, which is enough for code that rustfmt has formatted. A method
//! call names no path, so it is not seen.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::fs;
use std::path::Path;

const ROWS: &[&[&str]] = &[
    &["numbers", "phrases"],
    &["geometry", "tuning", "keyed", "saved"],
    &["catalogue"],
    &["world"],
    &["pipes", "particles", "basin", "combat", "circuit"],
    &["cue"],
    &["sim"],
    &["storyboard"],
    &["scene"],
    &["format", "traces"],
    &["blueprint", "timeline", "lab", "storage", "examples"],
    &["explain", "handover", "runner", "sandbox"],
    &["render"],
    &["overlay"],
    &["video"],
    &["ui"],
    &["app"],
    &["cli"],
];

/// The segments of a path such as `pipes::wave::kernel`.
type ItemPath = Vec<String>;

/// The paths that one file mentions, as it spells them.
#[derive(Default)]
struct SourceFile {
    /// What each `use` brings into scope, by the name that it has there.
    imports: BTreeMap<String, ItemPath>,
    /// The paths of its re-exports.
    exported: Vec<ItemPath>,
    /// The paths of its other `use` lines, and those in its code.
    used: Vec<ItemPath>,
}

impl SourceFile {
    fn parse(source: &str) -> Self {
        let code = source.split("#[cfg(test)]\nmod tests {").next();
        let mut lines = code.unwrap_or_default().lines().map(str::trim);
        let mut file = Self::default();
        while let Some(line) = lines.next() {
            if line.starts_with("//") {
                continue;
            }
            match line.split_once("use ") {
                Some((before, tree)) if before.is_empty() || is_visibility(before) => {
                    let mut tree = tree.to_owned();
                    while !tree.contains(';') {
                        tree += lines.next().expect("a `use` ends with a semicolon");
                    }
                    file.add_use(&tree, is_visibility(before));
                }
                _ => file.used.extend(paths_in_code(line)),
            }
        }
        file
    }

    fn add_use(&mut self, tree: &str, is_reexport: bool) {
        for leaf in leaves_of(tree) {
            let (path, alias) = leaf.split_once(" as ").unwrap_or((&leaf, ""));
            let path = segments(path.trim_end_matches("::self"));
            let name = match alias {
                "" => path[path.len() - 1].clone(),
                alias => alias.to_owned(),
            };
            self.imports.insert(name, path.clone());
            if is_reexport {
                self.exported.push(path);
            } else {
                self.used.push(path);
            }
        }
    }
}

fn is_visibility(text: &str) -> bool {
    text == "pub " || (text.starts_with("pub(") && text.ends_with(") "))
}

fn segments(path: &str) -> ItemPath {
    path.split("::").map(str::to_owned).collect()
}

/// Expands `a::{b, c::{d, e}};` into `a::b`, `a::c::d` and `a::c::e`.
fn leaves_of(tree: &str) -> Vec<String> {
    let mut leaves = Vec::new();
    let mut prefixes = Vec::new();
    for part in tree.split_inclusive(['{', '}', ',', ';']) {
        let name = part.trim_end_matches(['{', '}', ',', ';']).trim();
        if part.ends_with('{') {
            prefixes.push(name);
        } else if !name.is_empty() {
            leaves.push(prefixes.concat() + name);
        }
        if part.ends_with('}') {
            prefixes.pop();
        }
    }
    leaves
}

fn paths_in_code(line: &str) -> impl Iterator<Item = ItemPath> {
    line.split(|c: char| !c.is_alphanumeric() && c != '_' && c != ':')
        .filter(|word| word.contains("::"))
        .map(|word| segments(word.trim_matches(':')))
}

/// Every file of the crate that is not a test, by the path of its module.
struct Crate(BTreeMap<ItemPath, SourceFile>);

impl Crate {
    fn load() -> Self {
        let mut sources = Self(BTreeMap::new());
        sources.add_folder(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), &[]);
        sources
    }

    fn add_folder(&mut self, folder: &Path, parent: &[String]) {
        for entry in fs::read_dir(folder).expect("the sources can be listed") {
            let path = entry.expect("the sources can be listed").path();
            let name = path.file_stem().unwrap_or_default().to_string_lossy();
            let module = match &*name {
                "tests" | "lib" | "main" => continue,
                "mod" => parent.to_vec(),
                name => [parent, &[name.to_owned()]].concat(),
            };
            if path.is_dir() {
                self.add_folder(&path, &module);
            } else if path.extension().is_some_and(|ending| ending == "rs") {
                let source = fs::read_to_string(&path).expect("the sources can be read");
                let file = SourceFile::parse(&source.replace('\r', ""));
                self.0.insert(module, file);
            }
        }
    }

    /// Follows a path from a module, through any `use` on the way, to the file that it ends in.
    /// Returns `None` for a path into another crate, or to something local.
    fn resolve(&self, from: &[String], path: &[String]) -> Option<ItemPath> {
        let mut module = from.to_vec();
        for (index, segment) in path.iter().enumerate() {
            let child = [&module[..], std::slice::from_ref(segment)].concat();
            match segment.as_str() {
                "crate" => module.clear(),
                "super" => _ = module.pop(),
                "self" => {}
                _ if self.0.contains_key(&child) => module = child,
                _ => {
                    let import = self.0.get(&module)?.imports.get(segment);
                    // `use png::png` would otherwise be followed for ever.
                    return match import.filter(|import| import[0] != *segment) {
                        Some(import) => {
                            self.resolve(&module, &[import, &path[index + 1..]].concat())
                        }
                        None => (index > 0).then_some(module),
                    };
                }
            }
        }
        Some(module)
    }

    /// The files that define what a file uses. A child may use its parent's own items, so the
    /// modules above it are left out, and so is the file itself.
    fn files_used_by(&self, module: &[String]) -> BTreeSet<ItemPath> {
        let paths = self.0[module].used.iter();
        paths
            .filter_map(|path| self.resolve(module, path))
            .filter(|used| !module.starts_with(used))
            .collect()
    }

    /// The shortest circle through each file that is on one, such as "a -> b -> a".
    fn circles(&self) -> Vec<String> {
        let modules = self.0.keys();
        let graph = modules.map(|module| (module.clone(), self.files_used_by(module)));
        let graph: BTreeMap<ItemPath, BTreeSet<ItemPath>> = graph.collect();
        let mut reported = BTreeSet::new();
        let mut circles = Vec::new();
        for start in graph.keys() {
            if let Some(circle) = shortest_circle(&graph, start)
                && reported.insert(BTreeSet::from_iter(circle.clone()))
            {
                let names: Vec<String> = circle.iter().map(|file| file.join("::")).collect();
                circles.push(names.join(" -> "));
            }
        }
        circles
    }
}

/// Searches breadth first for a way from a file back to itself.
fn shortest_circle<'a>(
    graph: &'a BTreeMap<ItemPath, BTreeSet<ItemPath>>,
    start: &'a ItemPath,
) -> Option<Vec<&'a ItemPath>> {
    let mut seen = BTreeSet::new();
    let mut routes = VecDeque::from([vec![start]]);
    while let Some(route) = routes.pop_front() {
        for next in &graph[route[route.len() - 1]] {
            let longer = [&route[..], &[next]].concat();
            if next == start {
                return Some(longer);
            }
            if seen.insert(next) {
                routes.push_back(longer);
            }
        }
    }
    None
}

/// The top-level modules that a file names after `crate::`.
fn modules_named(file: &SourceFile) -> BTreeSet<&str> {
    let paths = file.used.iter().chain(&file.exported);
    paths
        .filter(|path| path[0] == "crate")
        .filter_map(|path| Some(path.get(1)?.as_str()))
        .collect()
}

fn row_of(module: &str) -> Option<usize> {
    ROWS.iter().position(|row| row.contains(&module))
}

#[test]
fn imports_are_found_in_every_form() {
    let source = "use crate::{a, b::{C, d},\n e};\n// crate::f\nlet x = crate::g::h();";
    let file = SourceFile::parse(source);
    assert_eq!(Vec::from_iter(modules_named(&file)), ["a", "b", "e", "g"]);
}

#[test]
fn a_circle_is_found_through_a_reexport_and_a_parents_own_item_makes_none() {
    let circles = |source_of_b: &str| {
        let sources = [
            ("m", "pub(crate) use a::A;\nuse b::B;\nstruct Shared;"),
            ("m::a", "use super::{Shared, b};\nb::f();"),
            ("m::b", source_of_b),
        ];
        let files = sources.map(|(path, source)| (segments(path), SourceFile::parse(source)));
        Crate(files.into()).circles()
    };
    assert_eq!(circles("use super::Shared;"), [""; 0]);
    assert_eq!(circles("use super::A;"), ["m::a -> m::b -> m::a"]);
    assert_eq!(circles("crate::m::A::new();"), ["m::a -> m::b -> m::a"]);
}

#[test]
fn every_import_points_upwards() {
    let mut wrong = Vec::new();
    for (path, file) in &Crate::load().0 {
        let module = &path[0];
        let row = row_of(module).unwrap_or_else(|| panic!("give {module} a row"));
        for used in modules_named(file) {
            if used != module && row_of(used).is_none_or(|used_row| used_row >= row) {
                wrong.push(format!("{} uses {used}", path.join("::")));
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let circles = Crate::load().circles();
    assert!(circles.is_empty(), "{circles:#?}");
}
