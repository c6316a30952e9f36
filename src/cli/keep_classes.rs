//! Writing a program's files into a folder, for the tools that read class files: JITWatch, `javap` and `java`.

use super::{unwritable, usage};
use crate::host::{FileSystem, path};
use crate::vm::{Blob, Failure, Program, class_path};

/// Writes nothing but classes, so that no source or data of the user's is overwritten.
pub(super) fn write_classes(folder: &str, program: &Program, files: &mut dyn FileSystem) -> Result<(), Failure> {
    let all = program.files.iter().map(|(name, bytes)| (name.as_str(), bytes));
    write(folder, all.filter(|(name, _)| name.ends_with(".class") && !name.starts_with(class_path::STORE)), files)
}

pub(super) fn write<'a>(
    folder: &str,
    contents: impl IntoIterator<Item = (&'a str, &'a Blob)>,
    files: &mut dyn FileSystem,
) -> Result<(), Failure> {
    files.create_directories(folder).map_err(unwritable(folder))?;
    for (name, bytes) in contents {
        // A class file may give itself any name.
        if name.split(['/', '\\']).any(|part| part == ".." || part.is_empty()) {
            return Err(usage(format!("{name} cannot be written: it would not be inside {folder}")));
        }
        let file = path::join(folder, name);
        files.write(&file, bytes).map_err(unwritable(&file))?;
    }
    Ok(())
}
