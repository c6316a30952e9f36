//! What a project asks of its class files: their names, what they mention, and which of them can start a program.

use super::{Result, refuse};
use crate::classfile::{AccessFlags, Bytes, ClassFile, Constant, MethodInfo, ParseError, Version};
use crate::vm::{Blob, Files};

/// A class that has a `main` method.
pub struct Candidate {
    /// Spelt `pkg.Class`.
    pub name: String,
    pub source_file: String,
}

fn parse(bytes: &Blob) -> std::result::Result<ClassFile, ParseError> {
    ClassFile::parse_trusted(Bytes::from_owner(bytes.clone()))
}

/// The internal name of the class in the file that messages call `file`.
pub fn name_of(file: &str, bytes: &Blob) -> Result<String> {
    let cause = match parse(bytes) {
        Ok(class) => return Ok(class.name.to_string()),
        Err(ParseError::Truncated) => "the class file is truncated; compile it or download it again".into(),
        Err(ParseError::BadMagic(_)) => "this is not a class file, whatever its name says; compile it again".into(),
        Err(error @ ParseError::Preview { .. }) => format!("{error}; compile it without --enable-preview"),
        Err(error @ ParseError::UnsupportedVersion { version }) if version.major > Version::NEWEST_MAJOR => {
            format!("{error}; compile it with --release 25, or give its source")
        }
        Err(error) => format!("the class file is damaged ({error}); compile it again"),
    };
    refuse(file, cause)
}

/// The internal names of the classes that a class may need: those in its constants, descriptors and strings.
pub fn mentioned_in(bytes: &Blob) -> Vec<String> {
    let Ok(class) = parse(bytes) else { return Vec::new() };
    let mut names = Vec::new();
    for (index, _) in class.pool.iter().filter(|(_, constant)| matches!(constant, Constant::Utf8(_))) {
        let text = class.pool.utf8(index);
        // A string may be an argument of `Class.forName`.
        names.push(text.replace('.', "/"));
        names.extend(text.split([';', '<']).filter_map(|part| part.split_once('L')).map(|(_, name)| name.to_owned()));
    }
    let is_name = |part: &str| !part.is_empty() && part.chars().all(super::outline::is_name_character);
    names.retain(|name| name.len() < 256 && name.split('/').all(is_name));
    names
}

fn is_main(method: &MethodInfo) -> bool {
    &*method.name == "main"
        && matches!(&*method.descriptor, "([Ljava/lang/String;)V" | "()V")
        && !method.flags.intersects(AccessFlags::PRIVATE | AccessFlags::ABSTRACT)
}

/// The classes that declare a `main` method. Nested ones count only if no other has one.
pub fn with_main<'a>(classes: impl Iterator<Item = &'a Blob>) -> Vec<Candidate> {
    let mut found: Vec<ClassFile> = classes.filter_map(|bytes| parse(bytes).ok()).collect();
    found.retain(|class| class.methods.iter().any(is_main));
    let is_top_level = |class: &ClassFile| class.as_inner_class().is_none();
    if found.iter().any(is_top_level) {
        found.retain(is_top_level);
    }
    let describe = |class: &ClassFile| Candidate {
        name: class.name.replace('/', "."),
        source_file: class.source_file().unwrap_or_default().into(),
    };
    found.iter().map(describe).collect()
}

/// The class that `--main` or a manifest names. Its package may be left out.
pub fn find(name: &str, files: &Files, candidates: &[Candidate]) -> Result<String> {
    let exists = |name: &str| files.contains_key(&format!("{}.class", name.replace('.', "/")));
    let bare = name.trim_end_matches(".java").trim_end_matches(".class");
    if let Some(name) = [name, bare].into_iter().find(|name| exists(name)) {
        return Ok(name.replace('/', "."));
    }
    let mut in_a_package = candidates.iter().filter(|class| class.name.ends_with(&format!(".{bare}")));
    match (in_a_package.next(), in_a_package.next()) {
        (Some(only), None) => Ok(only.name.clone()),
        _ if candidates.is_empty() => refuse(name, "there is no such class; check --main and the class path"),
        _ => refuse(name, format!("there is no such class; these have a main method: {}", list(candidates))),
    }
}

/// The one class with a `main` method.
pub fn choose(candidates: Vec<Candidate>, project: &str) -> Result<String> {
    match &candidates[..] {
        [only] => Ok(only.name.clone()),
        [] => refuse(project, "there is no main method; add `public static void main(String[] args)` or `void main()`"),
        several => {
            refuse(project, format!("several classes have a main method ({}); pick one with --main", list(several)))
        }
    }
}

/// The class of a policy's source that implements `siphon.InlinePolicy`.
pub fn policy(classes: &Files, file: &str, preferred: &str) -> Result<String> {
    let parsed = classes.values().filter_map(|bytes| parse(bytes).ok());
    let policies = parsed.filter(|class| class.interfaces.iter().any(|name| &**name == "siphon/InlinePolicy"));
    let best = policies.min_by_key(|class| (crate::host::path::file_name(&class.name) != preferred, class.name.len()));
    match best {
        Some(class) => Ok(class.name.replace('/', ".")),
        None => refuse(file, "no class in it is a policy; declare one that `implements siphon.InlinePolicy`"),
    }
}

fn list(candidates: &[Candidate]) -> String {
    const SHOWN: usize = 12;
    let names: Vec<&str> = candidates.iter().take(SHOWN).map(|class| class.name.as_str()).collect();
    names.join(", ") + if candidates.len() > SHOWN { ", ..." } else { "" }
}
