//! A whole list of flags, in which one may take the next word as its value, or name a file that holds more.

use super::parsing::IGNORE_UNKNOWN;
use super::{Settings, SettingsError, compile_command, words};
use crate::host::FileSystem;

/// The options whose value may be the next word.
const TAKE_A_VALUE: [&str; 16] = [
    "--add-exports",
    "--add-modules",
    "--add-opens",
    "--add-reads",
    "--class-path",
    "--describe-module",
    "--enable-native-access",
    "--limit-modules",
    "--module-path",
    "--patch-module",
    "--source",
    "--upgrade-module-path",
    "-classpath",
    "-cp",
    "-jar",
    "-p",
];

pub fn takes_a_value(option: &str) -> bool {
    TAKE_A_VALUE.contains(&option)
}

impl Settings {
    /// Applies flags in order. Unlike [`Settings::apply_flag`], it can read the files that they name.
    pub(crate) fn apply_flags(&mut self, flags: &[String], files: &mut dyn FileSystem) -> Result<(), SettingsError> {
        let mut all = Vec::new();
        for flag in flags {
            if let Some(name) = flag.strip_prefix("-XX:VMOptionsFile=") {
                all.extend(words::in_variable(name, &words::read_text(files, name)?)?);
            } else if let Some(name) = flag.strip_prefix("-XX:Flags=") {
                let bare = words::in_argument_file(&words::read_text(files, name)?);
                all.splice(0..0, bare.iter().map(|flag| format!("-XX:{flag}")));
            } else {
                all.push(flag.clone());
            }
        }
        // It covers the flags before it too.
        if let Some(flag) = all.iter().rfind(|flag| flag.strip_suffix(IGNORE_UNKNOWN) == Some("-XX:+")) {
            self.apply_flag(flag)?;
        }
        let mut rest = all.into_iter();
        while let Some(mut flag) = rest.next() {
            if takes_a_value(&flag) {
                flag = format!("{flag}={}", rest.next().ok_or(SettingsError(format!("{flag} needs a value")))?);
            }
            match flag.strip_prefix("-XX:CompileCommandFile=") {
                Some(name) if files.metadata(name, true).is_ok() => self.read_commands(name, files)?,
                _ => self.apply_flag(&flag)?,
            }
        }
        Ok(())
    }

    fn read_commands(&mut self, name: &str, files: &mut dyn FileSystem) -> Result<(), SettingsError> {
        for (number, line) in (1..).zip(words::read_text(files, name)?.lines()) {
            let command = line.split('#').next().unwrap_or_default().trim();
            if !command.is_empty() {
                let located = |cause| SettingsError(format!("{name}:{number}: {command}: {cause}"));
                compile_command::parse(command).map_err(located)?;
                self.compile_commands.push(command.into());
            }
        }
        Ok(())
    }
}
