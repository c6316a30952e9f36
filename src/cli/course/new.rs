//! `siphon new`: copying the template, or some of the shipped course, into a folder.

use super::shipped;
use crate::cli::arguments::New;
use crate::cli::{unwritable, usage};
use crate::course::syllabus::{ASSIGNMENTS, OUTLINE};
use crate::host::{Host, Stream, path};
use crate::vm::Failure;
use crate::vm::project::archive::{Allowance, Entries};
use crate::vm::project::gather::read_folder;

const SHIPPED_COURSE: &str = "lessons";
const TEMPLATE: &str = "templates/course";

pub fn new(New { folder, copy }: New, host: &mut dyn Host, package: &str) -> Result<(), Failure> {
    let files = host.files();
    let mut read = |folder: &str| read_folder(files, &path::join(package, folder), &mut Allowance::default());
    let mut entries = if copy.is_empty() { read(TEMPLATE)? } else { Entries::new() };
    for id in &copy {
        let all = read(SHIPPED_COURSE)?;
        let is_its =
            |name: &String| [format!("{id}/"), format!("{ASSIGNMENTS}/{id}/")].iter().any(|it| name.starts_with(it));
        if id == ASSIGNMENTS || !all.keys().any(is_its) {
            let known = shipped(files, package).ids().concat().join(", ");
            return Err(usage(format!("--copy {id}: the shipped lessons and assignments are {known}")));
        }
        entries.extend(all.into_iter().filter(|(name, _)| is_its(name)));
    }
    let places = entries.into_iter().map(|(name, bytes)| (path::join(&folder, &name), bytes));
    let entries: Entries = places.collect();
    if let Some(taken) = entries.keys().find(|name| files.metadata(name, false).is_ok()) {
        return Err(usage(format!("{taken} is there already, so nothing was written")));
    }
    for (name, bytes) in &entries {
        files.write(name, bytes).map_err(unwritable(name))?;
    }
    let word = crate::compare::quoted(&files.spelt_path(&folder));
    let made = if copy.is_empty() { format!("a lesson, an assignment and a {OUTLINE}") } else { copy.join(", ") };
    let next = format!(
        "{word} now has {made}. To see it, and to test it:\n  siphon serve --course {word}\n  siphon check {word}\n"
    );
    host.write(Stream::Out, next.as_bytes());
    Ok(())
}
