//! Zips and jars, unpacked in memory and within limits.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{Cursor, Read, Write};

use zip::result::ZipError;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::{Project, ProjectError, Result, refuse};
use crate::host::{path, raw_names};
use crate::vm::Files;

const MANIFEST: &str = "META-INF/MANIFEST.MF";

/// Files by their path inside an archive or folder.
pub type Entries = BTreeMap<String, Vec<u8>>;

/// How much of a project's limits has been used.
#[derive(Clone, Debug, Default)]
pub struct Allowance {
    files: usize,
    bytes: u64,
}

impl Allowance {
    /// Counts a file, before it is read.
    pub fn spend(&mut self, name: &str, size: u64) -> Result<()> {
        self.files += 1;
        self.bytes = self.bytes.saturating_add(size);
        let limit = if self.files > Project::MAX_FILES {
            format!("{} files", Project::MAX_FILES)
        } else if self.bytes > Project::MAX_BYTES {
            format!("{} MB", Project::MAX_BYTES >> 20)
        } else {
            return Ok(());
        };
        refuse(name, format!("the input is over the limit of {limit}, unpacked; give only what the program needs"))
    }
}

/// The files in the archive that messages call `name`.
pub fn unpack(name: &str, bytes: &[u8], allowance: &mut Allowance) -> Result<Entries> {
    let damaged = |error: ZipError| {
        ProjectError(match error {
            ZipError::UnsupportedArchive(_)
            | ZipError::CompressionMethodNotSupported(_)
            | ZipError::InvalidPassword => {
                format!("{name}: {error}; make an ordinary zip, without a password")
            }
            _ if bytes.starts_with(b"PK") => {
                format!("{name}: the archive is truncated or damaged ({error}); make it or download it again")
            }
            _ => format!("{name}: this is not a zip archive, whatever its name says; make it again as a zip"),
        })
    };
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    // The declared sizes come first, so that a bomb is refused before any of it is unpacked.
    for index in 0..archive.len() {
        allowance.spend(name, archive.by_index_raw(index).map_err(damaged)?.size())?;
    }
    let mut entries = Entries::new();
    for index in 0..archive.len() {
        let entry = archive.by_index(index).map_err(damaged)?;
        // Some Windows tools write `\` between folders.
        let path = entry.name().map_err(damaged)?.replace('\\', "/");
        if path.starts_with('/') || path.split('/').any(|part| part == ".." || part.ends_with(':')) {
            return refuse(name, format!("the entry {path:?} points outside the archive; make the archive again"));
        }
        if path.ends_with('/') || entry.is_symlink() {
            continue;
        }
        let (size, mut contents) = (entry.size(), Vec::new());
        entry.take(size + 1).read_to_end(&mut contents).map_err(|error| damaged(error.into()))?;
        if contents.len() as u64 != size {
            return Err(damaged(ZipError::InvalidArchive("an entry is not the size that it claims".into())));
        }
        entries.insert(plain(&path), contents);
    }
    Ok(entries)
}

/// What [`unpack`] passes over: the links, and the names that several entries have, of which it takes the last.
pub fn left_out(bytes: &[u8]) -> (BTreeSet<String>, BTreeSet<String>) {
    let (mut links, mut seen, mut repeated) = (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
    let Ok(mut archive) = ZipArchive::new(Cursor::new(bytes)) else { return (links, repeated) };
    let is_wanted = |name: &str| !name.ends_with('/') && !plain(name).split('/').any(super::is_clutter);
    for index in 0..archive.len() {
        let name = archive
            .by_index_raw(index)
            .ok()
            .filter(|it| it.is_symlink())
            .and_then(|it| Some(it.name().ok()?.into_owned()));
        links.extend(name.filter(|name| is_wanted(name)));
    }
    // The library keeps one entry for each name, so the directory is read here. A record has 46 bytes and three fields.
    let mut rest = bytes.get(archive.central_directory_start() as usize..).unwrap_or_default();
    while let Some((record, fields)) = rest.split_first_chunk::<46>().filter(|it| it.0.starts_with(b"PK\x01\x02")) {
        let length = |at: usize| usize::from(u16::from_le_bytes([record[at], record[at + 1]]));
        let name = raw_names::from_bytes(fields.get(..length(28)).unwrap_or_default()).replace('\\', "/");
        if is_wanted(&name) && !seen.insert(plain(&name)) {
            repeated.insert(raw_names::legible(&plain(&name)));
        }
        rest = fields.get(length(28) + length(30) + length(32)..).unwrap_or_default();
    }
    (links, repeated)
}

/// An entry's path, without `./` or doubled slashes.
fn plain(path: &str) -> String {
    path::resolve("/", path)[1..].into()
}

/// The files of a jar as Java 25 sees them: in a multi-release jar, the latest version of each takes its place.
pub fn for_this_release(entries: Entries) -> Files {
    let is_multi_release = manifest_value(&entries, "Multi-Release").is_some_and(|it| it.eq_ignore_ascii_case("true"));
    let mut files: Files = entries.into_iter().map(|(path, bytes)| (path, bytes.into())).collect();
    for release in (8..=25).filter(|_| is_multi_release) {
        let folder = format!("META-INF/versions/{release}/");
        let versions = files.range(folder.clone()..);
        let versions = versions.map_while(|(path, bytes)| Some((path.strip_prefix(&folder)?.into(), bytes.clone())));
        files.extend(versions.collect::<Files>());
    }
    files
}

/// A zip of `entries`, the same bytes every time. A script, known by its `#!`, is marked executable.
pub fn pack(entries: &Entries) -> Vec<u8> {
    let attempt = || -> zip::result::ZipResult<Vec<u8>> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for (path, bytes) in entries {
            let mode = if bytes.starts_with(b"#!") { 0o755 } else { 0o644 };
            zip.start_file(path, SimpleFileOptions::DEFAULT.unix_permissions(mode))?;
            zip.write_all(bytes)?;
        }
        Ok(zip.finish()?.into_inner())
    };
    attempt().expect("distinct names, written to memory")
}

/// The innermost folder that holds all of these, with its closing `/`.
pub fn common_folder<'a>(names: impl Iterator<Item = &'a String> + Clone) -> String {
    let mut folder = names.clone().next().map_or("", |name| path::parent(name));
    while !matches!(folder, "" | "/") && !names.clone().all(|name| name.starts_with(&format!("{folder}/"))) {
        folder = path::parent(folder);
    }
    path::join(folder, "")
}

/// Removes clutter such as `__MACOSX`, then the folders that hold everything, and returns their path.
pub fn tidy(entries: &mut Entries) -> String {
    unwrap(entries, |_| true)
}

/// The same, but `src` stays: it is part of the project, and programs name their files by it.
pub fn unwrap_project(entries: &mut Entries) -> String {
    unwrap(entries, |folder| folder != "src/")
}

fn unwrap(entries: &mut Entries, is_wrapper: fn(&str) -> bool) -> String {
    entries.retain(|name, _| !name.split('/').any(super::is_clutter));
    let wrapper: String = common_folder(entries.keys()).split_inclusive('/').take_while(|it| is_wrapper(it)).collect();
    *entries = std::mem::take(entries).into_iter().map(|(name, bytes)| (name[wrapper.len()..].into(), bytes)).collect();
    wrapper
}

/// Of a jar's entries only the manifest, or `None` if it has none or is no jar.
pub fn unpack_manifest(jar: &[u8]) -> Option<Entries> {
    const MOST_BYTES: u64 = 16 << 20;
    let (mut archive, mut text) = (ZipArchive::new(Cursor::new(jar)).ok()?, Vec::new());
    let is_manifest = |name: &str| plain(&name.replace('\\', "/")) == MANIFEST;
    let index = (0..archive.len())
        .find(|&index| archive.by_index_raw(index).is_ok_and(|it| it.name().is_ok_and(|name| is_manifest(&name))))?;
    archive.by_index(index).ok()?.take(MOST_BYTES).read_to_end(&mut text).ok()?;
    Some([(MANIFEST.into(), text)].into())
}

/// An attribute in the main section of a jar's manifest.
pub fn manifest_value(entries: &Entries, attribute: &str) -> Option<String> {
    let text = String::from_utf8_lossy(&unfold(entries.get(MANIFEST)?)).into_owned();
    let mut attributes = text.lines().take_while(|line| !line.is_empty()).filter_map(|line| line.split_once(':'));
    attributes.find(|(name, _)| name.eq_ignore_ascii_case(attribute)).map(|(_, value)| value.trim().into())
}

/// Joins the lines that a manifest breaks at 72 bytes, which may be in the middle of a character.
fn unfold(manifest: &[u8]) -> Vec<u8> {
    let mut joined = Vec::new();
    for &byte in manifest.iter().filter(|&&byte| byte != b'\r') {
        if byte == b' ' && joined.last() == Some(&b'\n') {
            joined.pop();
        } else {
            joined.push(byte);
        }
    }
    joined
}
