//! `-ea`, `-da` and their kin: which classes check their `assert` statements.

use crate::classfile::descriptor::package_of;
use serde::{Deserialize, Serialize};

/// Names have slashes. Of two rules for one name, the later wins.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Assertions {
    /// For a class that no rule names: of the program, and of the class library.
    pub by_default: bool,
    pub in_library: bool,
    pub classes: Vec<(String, bool)>,
    /// A package's rule covers those inside it. The unnamed package's name is empty.
    pub packages: Vec<(String, bool)>,
}

impl Assertions {
    /// Adds what follows `-ea:` or `-da:`, which is a class, or a package and three dots.
    pub(super) fn add(&mut self, subject: &str, on: bool) {
        match subject.strip_suffix("...") {
            Some(package) => self.packages.push((package.replace('.', "/"), on)),
            None => self.classes.push((subject.replace('.', "/"), on)),
        }
    }

    /// The rule for the class itself decides, or else that for the nearest package around it.
    pub fn are_checked_in(&self, class: &str, is_library: bool) -> bool {
        let last = |rules: &[(String, bool)], name: &str| rules.iter().rfind(|rule| rule.0 == name).map(|rule| rule.1);
        let mut packages = std::iter::successors(Some(package_of(class)), |inner| Some(inner.rsplit_once('/')?.0));
        let ruled = last(&self.classes, class).or_else(|| packages.find_map(|package| last(&self.packages, package)));
        ruled.unwrap_or(if is_library { self.in_library } else { self.by_default })
    }
}
