//! Finding what `java` would start: a class on a class path, the main class of a jar, or a source file.

use super::command_line::{CommandLine, Start};
use crate::cli::{usage, warn};
use crate::host::{FileKind, FileSystem, Host, path};
use crate::options::words::read_text;
use crate::vm::project::archive::{Allowance, manifest_value, unpack_manifest};
use crate::vm::project::gather::read_file;
use crate::vm::project::libraries::Skipped;
use crate::vm::{Failure, Project};

/// The project and its main class, which a source has only once it is compiled. Or else what `java` would say.
type Found = Result<(Project, Option<String>), String>;

pub fn find(line: &CommandLine, name: &str, encoding: Option<&str>, host: &mut dyn Host) -> Result<Found, Failure> {
    let files = host.files();
    let (file, mut project) = (files.typed_path(name), Project::new(encoding)?);
    let is_file = files.metadata(&file, true).is_ok_and(|it| it.kind == FileKind::File);
    let mut class_path = files.typed_path_list(line.class_path.as_deref().unwrap_or("."));
    let main = match line.start {
        Start::Jar if !is_file => return Ok(Err(format!("Error: Unable to access jarfile {name}"))),
        Start::Jar => {
            let Some(manifest) = manifest_of(files, &file) else {
                return Ok(Err(format!("Error: Invalid or corrupt jarfile {name}")));
            };
            let Some(main) = manifest("Main-Class") else {
                return Ok(Err(format!("no main manifest attribute, in {name}")));
            };
            class_path = file;
            Some(main)
        }
        Start::Module => {
            let no_class = || usage(format!("name the main class too, as in --module {name}/pkg.Main"));
            Some(name.split_once('/').ok_or_else(no_class)?.1.into())
        }
        Start::Class if !(is_file && name.ends_with(".java")) => Some(name.into()),
        Start::Class | Start::Source => {
            read_source(&mut project, files, &file)?;
            None
        }
    };
    if let Some(module_path) = &line.module_path {
        let module_path = files.typed_path_list(module_path);
        let modules = modules_in(files, &module_path);
        class_path = modules.into_iter().chain([class_path]).collect::<Vec<_>>().join(":");
        warn(host, "the module path is put on the class path: Siphon runs a program in the unnamed module");
    }
    let main = main.map(|main: String| main.replace('/', "."));
    Ok(Ok((with_class_path(project, &class_path, main.as_deref(), host)?, main)))
}

fn read_source(project: &mut Project, files: &mut dyn FileSystem, file: &str) -> Result<(), Failure> {
    if file.ends_with(".java") {
        return Ok(project.read(files, &[file.into()])?);
    }
    // A script's first line is for the shell. As a comment, it leaves the other lines their numbers.
    let text = read_text(files, file)?;
    let text = text.strip_prefix("#!").map_or(text.clone(), |rest| format!("//{rest}"));
    Ok(project.add(&format!("{file}.java"), text.into())?)
}

/// Siphon reads a class path whole, where `java` reads only what is asked for. The default one is the working
/// directory, which may be someone's home. So of a folder that cannot be read whole, this takes the main class and
/// the classes that it refers to.
fn with_class_path(
    mut project: Project,
    class_path: &str,
    main: Option<&str>,
    host: &mut dyn Host,
) -> Result<Project, Failure> {
    for Skipped { name, cause } in project.read_what_can_be_read(host.files(), class_path) {
        let class = main.map(|main| path::join(&name, &format!("{}.class", main.replace('.', "/"))));
        if let Some(class) = class.filter(|class| host.files().metadata(class, true).is_ok()) {
            project.read(host.files(), &[class])?;
            warn(host, &format!("of {name}, only the classes that the main class refers to are used ({cause})"));
        } else if main.is_some() || class_path != "." {
            warn(host, &format!("{name} is left off the class path ({cause})"));
        }
    }
    Ok(project)
}

/// The entries of a module path are modules, or folders of them. A module is a jar or a folder with a descriptor.
fn modules_in(files: &mut dyn FileSystem, module_path: &str) -> Vec<String> {
    let mut modules = Vec::new();
    for entry in module_path.split(':') {
        let mut inside: Vec<_> = files.list(entry).into_iter().flatten().map(|name| path::join(entry, &name)).collect();
        inside.sort();
        let mut is_module =
            |it: &String| it.ends_with(".jar") || files.metadata(&path::join(it, "module-info.class"), true).is_ok();
        let entry = entry.to_owned();
        if is_module(&entry) { modules.push(entry) } else { modules.extend(inside.into_iter().filter(is_module)) }
    }
    modules
}

/// A look-up of the attributes in a jar's manifest, or `None` if the file is no jar.
fn manifest_of(files: &mut dyn FileSystem, jar: &str) -> Option<impl Fn(&str) -> Option<String> + use<>> {
    let entries = unpack_manifest(&read_file(files, jar, &mut Allowance::default()).ok()?)?;
    Some(move |attribute: &str| manifest_value(&entries, attribute))
}

/// The flags that a jar's manifest stands for, when the jar is started with `-jar`.
pub fn flags_of_manifest(files: &mut dyn FileSystem, jar: &str) -> Vec<String> {
    let jar = files.typed_path(jar);
    let Some(manifest) = manifest_of(files, &jar) else { return Vec::new() };
    let mut flags = Vec::new();
    for (attribute, option) in [("Add-Exports", "--add-exports"), ("Add-Opens", "--add-opens")] {
        let packages = manifest(attribute).unwrap_or_default();
        let packages = packages.split_whitespace().filter(|package| package.trim_matches('/').contains('/'));
        flags.extend(packages.map(|package| format!("{option}={package}=ALL-UNNAMED")));
    }
    flags.extend(manifest("Enable-Native-Access").map(|_| "--enable-native-access=ALL-UNNAMED".into()));
    flags
}
