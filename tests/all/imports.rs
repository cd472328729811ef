//! Imports run one way: between the folders of `src/`, and between the files and folders within each.
//!
//! A `mod.rs` stands for its whole folder, so it and the files that it declares may use each other.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
};

use regex_lite::Regex;

use crate::support::repository;

/// The source of each module, by a path such as `crate::report::chart`.
type Sources = BTreeMap<String, String>;

/// A user and what it uses, as neighbours in one folder, and one import that shows it.
type Edges = BTreeMap<(String, String), String>;

#[test]
fn there_is_no_circle_and_the_architecture_page_gives_the_order() {
    let mut sources = Sources::new();
    read(&repository("src"), "crate", &mut sources);
    let edges = edges(&sources);
    let circles = circles(edges.clone());
    assert!(circles.is_empty(), "these imports go round in circles:\n{}", circles.join("\n"));

    let page = fs::read_to_string(repository("docs/architecture.md")).unwrap();
    let rows = page.lines().skip_while(|line| !line.starts_with("| Module")).take_while(|line| !line.is_empty());
    let rows: Vec<_> = rows.map(|row| row.split('|').nth(1).unwrap()).collect();
    let row = |path: &str| {
        let name = format!("`{}`", path.trim_start_matches("crate::"));
        rows.iter().position(|row| row.contains(&name)).unwrap_or_else(|| panic!("the page leaves out {name}"))
    };
    for ((from, to), import) in edges.iter().filter(|((from, _), _)| from.matches("::").count() == 1) {
        assert!(row(to) < row(from), "{import}, which the page does not put above it");
    }
}

#[test]
fn a_circle_is_found_through_a_folder_and_what_it_exports() {
    let circles = |last: &str| {
        let modules = [("crate", ""), ("crate::a", "pub use one::One;"), ("crate::b", "use crate::{a::{One as Uno}};")];
        let files = [("crate::a::one", "use super::two::Two;"), ("crate::a::two", last)];
        circles(edges(&modules.into_iter().chain(files).map(|(path, text)| (path.into(), text.into())).collect()))
    };
    assert!(circles("// use super::One;").is_empty());
    assert_eq!(circles("use super::One;").len(), 2);
    assert_eq!(circles("fn f() { crate::b::g() }"), ["crate::a::two uses crate::b", "crate::b uses crate::a::one"]);
}

fn read(folder: &Path, module: &str, sources: &mut Sources) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_stem().unwrap().to_str().unwrap();
        if path.is_dir() {
            read(&path, &format!("{module}::{name}"), sources);
        } else if path.extension().is_some_and(|ending| ending == "rs") && !["main", "tests"].contains(&name) {
            let own = if ["lib", "mod"].contains(&name) { module.into() } else { format!("{module}::{name}") };
            let text = fs::read_to_string(&path).unwrap();
            sources.insert(own, text.split("mod tests {").next().unwrap().into());
        }
    }
}

fn edges(sources: &Sources) -> Edges {
    let modules: BTreeMap<_, _> = sources.iter().map(|(path, text)| (path.as_str(), Module::new(path, text))).collect();
    let mut edges = Edges::new();
    for (&path, module) in &modules {
        for used in &module.uses {
            if let Some(home) = home(used, &modules)
                && let Some(edge) = where_they_part(path, &home)
            {
                edges.insert(edge, format!("{path} uses {home}"));
            }
        }
    }
    edges
}

/// The imports that are left when those that start or end a chain have been taken away, again and again.
fn circles(mut edges: Edges) -> Vec<String> {
    loop {
        let (users, used): (BTreeSet<_>, BTreeSet<_>) = edges.keys().cloned().unzip();
        if users == used {
            return edges.into_values().collect();
        }
        edges.retain(|(from, to), _| used.contains(from) && users.contains(to));
    }
}

/// The two neighbours in one folder that hold two modules; `None` if one module holds the other.
fn where_they_part(one: &str, other: &str) -> Option<(String, String)> {
    let shared = one.split("::").zip(other.split("::")).position(|(one, other)| one != other)?;
    let holder = |path: &str| path.split("::").take(shared + 1).collect::<Vec<_>>().join("::");
    Some((holder(one), holder(other)))
}

/// The module that defines what a whole path names, unless that is in another crate.
fn home(path: &str, modules: &BTreeMap<&str, Module>) -> Option<String> {
    let mut module = String::from("crate");
    for (place, name) in path.split("::").skip(1).enumerate() {
        match (name, format!("{module}::{name}")) {
            ("self", _) => {}
            ("super", _) => module.truncate(module.rfind("::")?),
            (_, inner) if modules.contains_key(inner.as_str()) => module = inner,
            _ => match modules[module.as_str()].names.get(name) {
                Some(source) if source != path => return home(source, modules),
                _ if place > 0 && path.split("::").nth(place) == Some("self") => return None,
                _ => break,
            },
        }
    }
    Some(module)
}

struct Module {
    /// The whole path of each name that it imports.
    names: BTreeMap<String, String>,
    /// The whole path of all that it uses, which leaves out what it only exports.
    uses: Vec<String>,
}

impl Module {
    fn new(module: &str, text: &str) -> Self {
        let [prose, import, path, word] =
            [r#"//.*|'\\?"'|"(?:\\(?s:.)|[^"\\])*""#, r"(pub\S* )?\buse ([^;]+);", r"\w+(::\w+)+", r"\w+"]
                .map(|pattern| Regex::new(pattern).unwrap());
        let whole = |path: &str| match path.split("::").next() {
            Some("crate") => path.to_owned(),
            Some("super") => format!("{module}::{path}"),
            _ => format!("{module}::self::{path}"),
        };
        let code = prose.replace_all(text, "");
        let body = import.replace_all(&code, "");
        let words: BTreeSet<_> = word.find_iter(&body).map(|word| word.as_str()).collect();
        let mut uses: Vec<_> = path.find_iter(&body).map(|path| whole(path.as_str())).collect();
        let mut names = BTreeMap::new();
        for statement in import.captures_iter(&code) {
            for leaf in leaves(&statement[2]) {
                let name = leaf.trim_end_matches("::self").rsplit([':', ' ']).next().unwrap();
                let path = whole(leaf.split(' ').next().unwrap());
                uses.extend((statement.get(1).is_none() || words.contains(name)).then(|| path.clone()));
                names.insert(name.to_owned(), path);
            }
        }
        Self { names, uses }
    }
}

/// `a::{b, c::{d}}` as `a::b` and `a::c::d`.
fn leaves(tree: &str) -> Vec<String> {
    let (mut prefixes, mut leaves) = (Vec::new(), Vec::new());
    for part in tree.split_inclusive(['{', ',', '}']) {
        let text = part.trim_end_matches(['{', ',', '}']).trim();
        if part.ends_with('{') {
            prefixes.push(text);
        } else if !text.is_empty() {
            leaves.push(prefixes.concat() + text);
        }
        if part.ends_with('}') {
            prefixes.pop();
        }
    }
    leaves
}
