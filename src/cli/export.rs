//! The commands that write something to hand on: a handout, Gradescope's autograder, the static site, and snapshots.

use super::arguments::Export;
use super::course::{Edition, SITE};
use super::grade::read_assignment;
use super::{unwritable, usage};
use crate::course::{self, syllabus::COURSE_FILES};
use crate::host::{FileSystem, Host, path};
use crate::vm::project::archive::{Allowance, Entries};
use crate::vm::project::gather::{read_file, read_folder};
use crate::vm::{Failure, Jdk};

pub fn handout(options: Export, student: Option<String>, host: &mut dyn Host) -> Result<(), Failure> {
    let assignment = read_assignment(&options.assignment, host)?;
    let zip = match student {
        Some(_) if !assignment.has_variants() => {
            return Err(usage(format!("{} has no [variant], so every student's copy is the same", options.assignment)));
        }
        Some(id) => assignment.for_student(&id)?.handout(),
        None => assignment.handout(),
    };
    let out = options.out.as_deref().unwrap_or("handout.zip");
    host.files().write(out, &zip).map_err(unwritable(out))
}

pub fn gradescope(options: Export, host: &mut dyn Host, package: &str) -> Result<(), Failure> {
    let (assignment, files) = (read_assignment(&options.assignment, host)?, host.files());
    let mut siphon = Entries::new();
    for name in ["package.json", "LICENSE-APACHE", "LICENSE-MIT"] {
        siphon.insert(name.into(), read_file(files, &path::join(package, name), &mut Allowance::default())?);
    }
    for folder in ["pkg/js", "pkg/wasm", "pkg/packs"] {
        let entries = built(files, package, folder)?.into_iter().filter(|(name, _)| !name.ends_with(".gz"));
        siphon.extend(entries.map(|(name, bytes)| (path::join(folder, &name), bytes)));
    }
    let out = options.out.as_deref().unwrap_or("autograder.zip");
    files.write(out, &course::autograder(&assignment, siphon)).map_err(unwritable(out))
}

pub fn site(folder: &str, course: Option<&str>, host: &mut dyn Host, jdk: &Jdk, package: &str) -> Result<(), Failure> {
    let files = host.files();
    let is_earlier_copy = files.metadata(&path::join(folder, "packs/legal"), true).is_ok();
    if !is_earlier_copy && files.metadata(&path::join(folder, "index.html"), true).is_ok() {
        return Err(usage(format!(
            "{folder} holds another site's index.html; name a new folder, such as {folder}/siphon"
        )));
    }
    if let Some(course) = course.filter(|course| holds(files, folder, course)) {
        return Err(usage(format!(
            "{folder} holds the course, whose solutions would be published with it; name a new folder, such as {}",
            path::join(course, "public")
        )));
    }
    files.create_directories(folder).map_err(unwritable(folder))?;
    let mut site = built(files, package, SITE)?;
    if let Some(course) = course {
        Edition::new(course, host, jdk, package)?.publish_into(&mut site, host)?;
    }
    let files = host.files();
    for (name, bytes) in &site {
        let file = path::join(folder, name);
        files.write(&file, bytes).map_err(unwritable(&file))?;
    }
    // An assignment that has been withdrawn must not stay at its old address.
    let earlier = files.list(&path::join(folder, COURSE_FILES)).unwrap_or_default();
    for name in earlier.iter().map(|name| path::join(COURSE_FILES, name)).filter(|name| !site.contains_key(name)) {
        let file = path::join(folder, &name);
        files.remove_file(&file).map_err(unwritable(&file))?;
    }
    Ok(())
}

/// Whether `inner` is the folder `outer`, or lies in it.
fn holds(files: &mut dyn FileSystem, outer: &str, inner: &str) -> bool {
    let [outer, inner] = [outer, inner].map(|folder| files.real_path(folder));
    matches!((outer, inner), (Ok(outer), Ok(inner)) if format!("{inner}/").starts_with(&path::join(&outer, "")))
}

pub fn snapshots(folder: &str, host: &mut dyn Host) -> Result<(), Failure> {
    for (name, bytes) in Jdk::make_snapshots(host)? {
        let file = path::join(folder, &name);
        host.files().write(&file, &bytes).map_err(unwritable(&file))?;
    }
    Ok(())
}

fn built(files: &mut dyn FileSystem, package: &str, folder: &str) -> Result<Entries, Failure> {
    let entries = read_folder(files, &path::join(package, folder), &mut Allowance::default());
    entries.map_err(|error| usage(format!("{error}; `./x build` makes it")))
}
