//! Modules depend one way. In the folders below they are listed from the bottom up, and each uses only those before it.

use crate::support::repository;
use std::path::Path;

/// Whether the modules of this one are listed in order. Others are in the order of the alphabet.
fn is_ordered(module: &[String]) -> bool {
    module.is_empty() || module[0] == "engine" || module == ["runtime"]
}

/// A file's module path, and its words and punctuation without its comments.
struct Source {
    module: Vec<String>,
    tokens: Vec<String>,
}

impl Source {
    fn new(module: &[&str], text: &str) -> Source {
        let mut tokens = Vec::new();
        // A file's own tests come last, and may use anything.
        for line in text.lines().take_while(|&line| line != "mod tests {") {
            let mut rest = line.split("//").next().unwrap().trim_start();
            while let Some(first) = rest.chars().next() {
                let word = rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len());
                let length = if rest.starts_with("::") { 2 } else { word.max(first.len_utf8()) };
                tokens.push(rest[..length].to_owned());
                rest = rest[length..].trim_start();
            }
        }
        Source { module: module.iter().map(|name| name.to_string()).collect(), tokens }
    }

    /// The name after each use of this keyword.
    fn declared(&self, keyword: &str) -> Vec<&str> {
        self.tokens.windows(2).filter(|pair| pair[0] == keyword).map(|pair| pair[1].as_str()).collect()
    }

    /// Every path that starts with `crate` or `super`, from the root of the crate.
    fn paths(&self) -> Vec<Vec<String>> {
        let mut paths = Vec::new();
        for (index, pair) in self.tokens.windows(2).enumerate() {
            let starts_path = index == 0 || !["::", "in"].contains(&self.tokens[index - 1].as_str());
            if starts_path && ["crate", "super"].contains(&pair[0].as_str()) && pair[1] == "::" {
                read_path(&self.tokens[index..], self.module.clone(), &mut paths);
            }
        }
        paths
    }

    /// The types that this file gives methods of their own, as opposed to a trait's.
    fn extended_types(&self) -> Vec<&str> {
        let mut types = Vec::new();
        for index in (1..self.tokens.len()).filter(|&index| self.tokens[index] == "impl") {
            let header: Vec<_> = self.tokens[index + 1..].iter().take_while(|&token| token != "{").collect();
            let is_item = ["}", ";", "]"].contains(&self.tokens[index - 1].as_str());
            if is_item && !header.iter().any(|&token| token == "for") {
                let after_parameters =
                    if header[0] == "<" { header.iter().position(|&it| it == ">").unwrap() + 1 } else { 0 };
                types.push(header[after_parameters].as_str());
            }
        }
        types
    }
}

/// Reads a path, or a tree of them in braces, and returns the tokens that follow.
fn read_path<'t>(mut tokens: &'t [String], mut path: Vec<String>, paths: &mut Vec<Vec<String>>) -> &'t [String] {
    loop {
        match tokens[0].as_str() {
            "crate" => path.clear(),
            "super" => drop(path.pop()),
            "{" => {
                while tokens[0] != "}" && tokens[1] != "}" {
                    tokens = read_path(&tokens[1..], path.clone(), paths);
                }
                return &tokens[if tokens[0] == "}" { 1 } else { 2 }..];
            }
            name => path.push(name.to_owned()),
        }
        if tokens[1] != "::" {
            paths.push(path);
            return &tokens[if tokens[1] == "as" { 3 } else { 1 }..];
        }
        tokens = &tokens[2..];
    }
}

/// The child of `parent` that has this name, or from which `parent` re-exports it.
fn child_for<'s>(parent: &'s Source, name: &str) -> Option<&'s str> {
    let children = parent.declared("mod");
    let mut exports = parent.tokens.split(|token| token == ";").filter_map(|item| {
        let path = &item[item.iter().position(|token| token == "use")? + 1..];
        path.iter().any(|token| token == name).then_some(path[0].as_str())
    });
    let own = children.iter().copied().find(|&child| child == name);
    own.or_else(|| exports.find(|first| children.contains(first)))
}

fn faults(sources: &[Source]) -> Vec<String> {
    let mut faults = Vec::new();
    for source in sources {
        let name = source.module.join("::");
        let extended = source.extended_types();
        for path in source.paths() {
            let shared = source.module.iter().zip(&path).take_while(|(own, used)| own == used).count();
            let (Some(own), Some(used)) = (source.module.get(shared), path.get(shared)) else { continue };
            let parent = sources.iter().find(|parent| parent.module == path[..shared]).unwrap();
            let Some(used) = is_ordered(&parent.module).then(|| child_for(parent, used)).flatten() else { continue };
            let place = |child: &str| parent.declared("mod").iter().position(|&listed| listed == child);
            if place(used) > place(own) {
                faults.push(format!("{name} uses {}, which is listed after it", path.join("::")));
            }
            // A method needs no import, so one that was added from further up would be a dependency that nobody sees.
            if name.starts_with("engine") && extended.contains(&path[path.len() - 1].as_str()) {
                faults.push(format!("{name} adds methods to {}, which belongs to another module", path.join("::")));
            }
        }
    }
    faults
}

fn read_folder(folder: &Path, module: &[&str], sources: &mut Vec<Source>) {
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        let inner = [module, &[path.file_stem().unwrap().to_str().unwrap()]].concat();
        match path.file_name().unwrap().to_str().unwrap() {
            _ if path.is_dir() => read_folder(&path, &inner, sources),
            "main.rs" => {}
            "lib.rs" | "mod.rs" => sources.push(Source::new(module, &std::fs::read_to_string(&path).unwrap())),
            file if file.ends_with(".rs") => {
                sources.push(Source::new(&inner, &std::fs::read_to_string(&path).unwrap()))
            }
            _ => {}
        }
    }
}

#[test]
fn each_module_uses_only_those_before_it() {
    let mut sources = Vec::new();
    read_folder(&repository("src"), &[], &mut sources);
    assert!(sources.iter().filter(|source| source.module.starts_with(&["engine".into()])).count() > 20);
    assert_eq!(faults(&sources), Vec::<String>::new());
}

#[test]
fn a_use_of_a_later_module_is_found_however_it_is_written() {
    let faults_with = |low: &str| {
        faults(&[
            Source::new(&[], "mod engine;"),
            Source::new(&["engine"], "mod first; mod low; mod high; pub use high::High; struct Own;"),
            Source::new(&["engine", "first"], "pub struct First;"),
            Source::new(&["engine", "low"], low),
            Source::new(&["engine", "high"], "use super::low::Low; pub struct High;"),
        ])
    };
    assert_eq!(faults_with("use super::{Own, first::First}; // super::high\nimpl Own {}"), Vec::<String>::new());
    for low in [
        "use super::high::High;",
        "use super::High;",
        "use crate::engine::{first::{First as One,}, high::High};",
        "fn f() { crate::engine::high::g(); }",
        "use super::first::First; impl<'a> First<'a> {}",
    ] {
        assert_eq!(faults_with(low).len(), 1, "{low}");
    }
}
