//! Writing a program's class path into a folder, for the tools that read class files: JITWatch, `javap` and `java`.

use super::{unwritable, usage};
use crate::host::{FileSystem, path};
use crate::vm::{Failure, Program, class_path};

pub(super) fn write(folder: &str, program: &Program, files: &mut dyn FileSystem) -> Result<(), Failure> {
    files.create_directories(folder).map_err(unwritable(folder))?;
    for (name, bytes) in program.files.iter().filter(|(name, _)| !name.starts_with(class_path::STORE)) {
        // A jar may call its entries anything.
        if name.split(['/', '\\']).any(|part| part == ".." || part.is_empty() || part.contains(':')) {
            return Err(usage(format!("{name} cannot be written: it would not be inside {folder}")));
        }
        let file = path::join(folder, name);
        files.write(&file, bytes).map_err(unwritable(&file))?;
    }
    Ok(())
}
