//! Siphon beside real HotSpot: how far they agree, the reader of HotSpot's log, and `siphon compare`.

mod agreement;
mod command;
mod log;

use crate::support::{Java, Scratch, jdk_tool, source_of};
use siphon::compare::{Commands, LOGGING_FLAGS};

/// A program under `tests/programs`, with the flags of its `// Flags:` line.
fn program(path: &str) -> (Java, String) {
    let source = source_of(path);
    let flags = source.lines().find_map(|line| line.strip_prefix("// Flags: ")).unwrap_or_default();
    (Java::file(path).flags(flags), flags.into())
}

pub fn pinned_jdk() -> String {
    let settings = Scratch::new().run(jdk_tool("java").args(["-XshowSettings:properties", "-version"])).err;
    settings.lines().find_map(|line| line.trim().strip_prefix("java.home = ")).unwrap().into()
}

fn folder_with(java: &Java) -> Scratch {
    let folder = Scratch::new();
    java.program.files.iter().for_each(|(name, bytes)| folder.write(name, bytes));
    folder
}

/// What the program prints on HotSpot, and HotSpot's log.
fn on_hotspot(java: &Java, flags: &str) -> (String, Vec<u8>) {
    let (folder, commands) = (folder_with(java), Commands::of(&java.program.files, false));
    let mut command = jdk_tool("java");
    // Left to itself, HotSpot picks its collector by the size of the machine.
    command.args(LOGGING_FLAGS).args(["-XX:+UseSerialGC", "-XX:LogFile=log.xml"]);
    command.args(commands.ordering).args(flags.split_whitespace()).args(commands.forbidding);
    let ended = folder.run(command.args(["-cp", ".", &java.program.main_class]));
    assert_eq!(ended.status, 0, "{ended:?}");
    (ended.out, folder.files().remove("log.xml").unwrap())
}
