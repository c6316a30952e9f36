//! Each jar and folder of a class path stays its own, as it does under `java`.

use crate::support::{Java, Scratch, jdk_tool};
use siphon::vm::{Blob, Files, Project};
use std::io::{Cursor, Write};
use zip::write::SimpleFileOptions;

fn jar(year: u16, files: &[(&str, &[u8])]) -> Vec<u8> {
    let date = zip::DateTime::from_date_and_time(year, 1, 2, 3, 4, 6).unwrap();
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        writer.start_file(*name, SimpleFileOptions::default().last_modified_time(date)).unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

fn plugin(package: &str, says: &str) -> Blob {
    let source = format!(
        "package {package}; public class Plugin implements Runnable {{
            public void run() {{}} public String toString() {{ return \"{says}\"; }} }}"
    );
    Java::named("Plugin", &source).program.files.into_values().next().unwrap()
}

const SERVICES: &str = "META-INF/services/java.lang.Runnable";
const MANIFEST: &str = "META-INF/MANIFEST.MF";

/// The first lists the second, and the third has no class.
fn jars() -> [(&'static str, Vec<u8>); 3] {
    let manifest = b"Implementation-Version: 1.1\nMulti-Release: true\nClass-Path: more%20jars/two.jar missing.jar\n";
    let one = jar(
        2001,
        &[
            (MANIFEST, manifest),
            (SERVICES, b"one.Plugin"),
            ("who.txt", b"one"),
            ("one/Plugin.class", &plugin("one", "for 8")),
            ("META-INF/versions/17/one/Plugin.class", &plugin("one", "for 17")),
            ("META-INF/versions/26/one/Plugin.class", &plugin("one", "for 26")),
        ],
    );
    let two = jar(
        2002,
        &[
            (MANIFEST, b"Implementation-Version: 2.2\nSealed: true\nClass-Path: ../one.jar\n"),
            (SERVICES, b"two.Plugin"),
            ("who.txt", b"two"),
            ("two/Plugin.class", &plugin("two", "second")),
            ("one/Plugin.class", &plugin("one", "hidden")),
        ],
    );
    [("lib/one.jar", one), ("lib/more jars/two.jar", two), ("three.jar", jar(2003, &[("who.txt", b"three")]))]
}

const FROM_JARS: &str = "jar one 2001-01-02T03:04:06\njar two 2002-01-02T03:04:06\njar three 2003-01-02T03:04:06\n\
    for 17 one.jar 1.1 false\nsecond two.jar 2.2 true\n";

fn main_class() -> Blob {
    Java::file("modules/Entries.java").program.files["Entries.class"].clone()
}

fn folder() -> Scratch {
    let folder = Scratch::new();
    jars().iter().for_each(|(name, bytes)| folder.write(name, bytes));
    folder.write("out/Entries.class", main_class());
    folder
}

#[test]
fn resources_services_dates_manifests_and_code_sources_are_javas() {
    let folder = folder();
    folder.write("out/who.txt", "out");
    let absolute = format!("{0}/lib/one.jar:{0}/three.jar:out", folder.0.display());
    let mixed = format!("out:lib/more jars/*:three.jar:{}/lib/one.jar", folder.0.display());
    for class_path in ["out:lib/one.jar:three.jar", "three.jar:lib/*:./lib/one.jar:out/", &absolute, &mixed] {
        let expected = folder.run(jdk_tool("java").args(["-cp", class_path, "Entries"]));
        assert_eq!((expected.status, expected.out.lines().count()), (0, 6), "{expected:?}");
        assert_eq!(folder.run(folder.command("run Entries -cp").arg(class_path)), expected, "{class_path}");
    }
}

#[cfg(unix)]
#[test]
fn siphon_java_reads_links_and_listed_folders_and_skips_what_java_does() {
    let folder = folder();
    folder.write("app.jar", jar(2004, &[(MANIFEST, b"Class-Path: settings/ lib/one.jar\n")]));
    folder.write("settings/who.txt", "settings");
    folder.write("damaged.jar", "no zip");
    folder.write("linked/readme", "");
    for (link, target) in [("Entries.class", "../out/Entries.class"), ("circle", "."), ("nowhere", "missing")] {
        std::os::unix::fs::symlink(target, folder.0.join("linked").join(link)).unwrap();
    }
    for class_path in ["linked:damaged.jar:app.jar".into(), format!("linked:{}/app.jar", folder.0.display())] {
        let expected = folder.run(jdk_tool("java").args(["-cp", &class_path, "Entries"]));
        let ended = folder.run(folder.command("java -cp").args([&class_path, "Entries"]));
        assert!(expected.out.contains("settings") && ended.out == expected.out, "{ended:?}\n{expected:?}");
        assert_eq!(ended.err.contains("damaged.jar is left off"), class_path.contains("damaged"));
    }
}

#[test]
fn compare_gives_hotspot_the_same_entries_and_keeping_classes_writes_nothing_else() {
    let folder = folder();
    let java = crate::compare::pinned_jdk();
    let ended =
        folder.run(folder.command("compare --keep-classes . -cp out:lib/one.jar:three.jar Entries --java").arg(java));
    assert_eq!(ended.out.matches(&format!("\n{FROM_JARS}")).count(), 2, "{ended:?}");
    assert_eq!(Vec::from_iter(folder.files().keys()), ["Entries.class", "three.jar"]);
}

#[test]
fn jars_that_are_given_as_files_are_kept_apart_too() {
    let files = jars().map(|(name, bytes)| (name.to_owned(), bytes)).into_iter();
    let files: Vec<_> = files.chain([("Entries.class".into(), main_class().to_vec())]).collect();
    for project in [Project::from_files(files.clone(), None).unwrap(), Project::from_tree(files).unwrap()] {
        assert_eq!(project.files["one/Plugin.class"], plugin("one", "for 17"), "it is what javac is given");
        let mut java = Java::from(project.program(Files::new(), None).unwrap());
        java.run().prints(FROM_JARS);

        java.program.files.insert("two/Plugin.class".into(), plugin("two", "changed"));
        assert!(java.run().out.ends_with("changed app null false\n"));
    }
    assert_eq!(folder().siphon("run out lib/one.jar three.jar -cp lib/one.jar").out, FROM_JARS);
}

#[test]
fn where_the_jars_lie_makes_no_difference_to_a_run() {
    let [here, there] = [folder(), Scratch::new()];
    std::fs::rename(&folder().0, there.0.join("somewhere else")).unwrap();
    let traces = [here.0.clone(), there.0.join("somewhere else")].map(|place| {
        let mut command = here.command("run --trace trace.jsonl -cp out:lib/one.jar:three.jar Entries");
        assert_eq!(String::from_utf8(command.current_dir(&place).output().unwrap().stdout).unwrap(), FROM_JARS);
        std::fs::read(place.join("trace.jsonl")).unwrap()
    });
    assert!(traces[0] == traces[1]);
}

#[test]
fn a_manifest_is_followed_from_a_jar_that_is_moved_or_packed_again() {
    let folder = folder();
    folder.write("settings/who.txt", "settings");
    let (here, lists) = (folder.0.display(), b"Class-Path: settings/\n");
    folder.write("far.jar", jar(2004, &[(MANIFEST, format!("Class-Path: {here}/settings/\n").as_bytes())]));
    folder.write("odd.jar", jar(2004, &[("META-INF\\MANIFEST.MF", lists)]));
    folder.write("loud!.jar", jar(2004, &[(MANIFEST, lists)]));
    for words in ["-cp far.jar", "-cp odd.jar", "odd.jar", &format!("-cp {here}/loud!.jar")] {
        let ended = folder.siphon(&format!("run out {words}"));
        assert_eq!(ended.out.matches("settings").count(), 1, "{words}: {ended:?}");
    }
}

#[test]
fn a_jar_whose_names_have_backslashes_still_serves() {
    let library = jar(
        2001,
        &[("META-INF\\services\\java.lang.Runnable", b"one.Plugin"), ("one\\Plugin.class", &plugin("one", "found"))],
    );
    let files = [("Entries.class".into(), main_class().to_vec()), ("odd.jar".into(), library)];
    let program = Project::from_files(files, None).unwrap().program(Files::new(), None).unwrap();
    Java::from(program).run().prints("found odd.jar null false\n");
}
