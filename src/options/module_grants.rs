//! `--add-opens` and its kin, which let a program past the boundaries of the JDK's modules.

use super::{Options, SettingsError};
use serde::{Deserialize, Serialize};

/// One module's package, opened or exported to one other module.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ModuleGrant {
    /// Such as `--add-opens`.
    pub option: String,
    pub module: String,
    /// Empty for an option that is about the whole module.
    pub package: String,
    /// A module's name, or `ALL-UNNAMED`.
    pub target: String,
}

/// Applies an option whose value is `module/package=target,target`, or for `--add-reads` is `module=target,target`.
pub(super) fn grant(options: &mut Options, flag: &str, value: &str) -> Result<(), SettingsError> {
    let option = flag.split('=').next().unwrap_or_default();
    let (parts, form) = match option {
        "--enable-native-access" => (Some((("java.base", ""), value)), "MODULE"),
        "--add-reads" => (value.split_once('=').map(|(module, to)| ((module, ""), to)), "MODULE=ALL-UNNAMED"),
        _ => {
            let parts = value.split_once('=').and_then(|(from, to)| Some((from.split_once('/')?, to)));
            (parts.filter(|((_, package), _)| !package.is_empty()), "MODULE/PACKAGE=ALL-UNNAMED")
        }
    };
    let ((module, package), targets) = parts
        .filter(|((module, _), targets)| !module.is_empty() && !targets.is_empty())
        .ok_or_else(|| SettingsError(format!("{option} {value}: write {option} {form}")))?;
    for target in targets.split(',').filter(|target| !target.is_empty()) {
        let [option, module, package, target] = [option, module, package, target].map(Into::into);
        options.module_grants.push(ModuleGrant { option, module, package, target });
    }
    Ok(())
}
