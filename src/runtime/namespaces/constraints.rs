//! Loader constraints (JVMS 5.3.4), which keep one name from meaning two classes on the two sides of a call.
//!
//! The verifier compares types by name. So when a class uses or overrides a member of another loader's class, the two
//! loaders must agree on every name in its descriptor. Loading those classes now would be too early. Instead the
//! loaders are put in one group for that name, and each is held to the group's class when it comes to load it.

use crate::classfile::{Name, descriptor};
use crate::runtime::{ClassId, Classes, LoaderId, Loaders};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

/// The groups of loaders that must agree on a name, as a union-find forest.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Constraints {
    members: FxHashMap<Name, FxHashMap<LoaderId, u32>>,
    groups: Vec<Group>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Group {
    /// The older group that it has become part of.
    joined: Option<u32>,
    class: Option<ClassId>,
}

/// The classes that a descriptor names, without those that only the boot loader can define.
fn contested_names(text: &str) -> impl Iterator<Item = &str> {
    let last = if text.starts_with('(') { descriptor::result(text) } else { text };
    let names = descriptor::parameters(text).chain([last]).filter_map(descriptor::innermost_class);
    names.filter(|name| !name.starts_with("java/"))
}

/// The loaders that will really supply a name, on behalf of these two.
fn suppliers(loaders: &Loaders, pair: [LoaderId; 2], name: &str) -> [LoaderId; 2] {
    pair.map(|loader| if loaders.leaves_to_boot(loader, name) { LoaderId::BOOT } else { loader })
}

impl Constraints {
    /// Whether two loaders agree on a descriptor without any new constraint.
    pub fn agree(&self, classes: &Classes, loaders: &Loaders, pair: [LoaderId; 2], text: &str) -> bool {
        contested_names(text).all(|name| self.agree_on_name(classes, loaders, suppliers(loaders, pair, name), name))
    }

    /// Makes two loaders agree on a descriptor, or returns the name on which they already differ.
    pub fn impose(
        &mut self,
        classes: &Classes,
        loaders: &Loaders,
        pair: [LoaderId; 2],
        text: &str,
    ) -> Result<(), String> {
        for name in contested_names(text) {
            let pair = suppliers(loaders, pair, name);
            if self.agree_on_name(classes, loaders, pair, name) {
                continue;
            }
            let required = |loader| self.groups[self.group(name, loader)? as usize].class;
            match pair.map(|loader| loaders.find(classes, loader, name).or_else(|| required(loader))) {
                [Some(one), Some(other)] if one != other => return Err(name.replace('/', ".")),
                [one, other] => self.unite(name, pair, one.or(other)),
            }
        }
        Ok(())
    }

    /// The class that a name has to mean to a loader. If its group has none yet, `offered` becomes that class.
    pub fn settle(&mut self, loader: LoaderId, name: &str, offered: ClassId) -> ClassId {
        self.group(name, loader).map_or(offered, |group| *self.groups[group as usize].class.get_or_insert(offered))
    }

    fn agree_on_name(&self, classes: &Classes, loaders: &Loaders, [one, other]: [LoaderId; 2], name: &str) -> bool {
        one == other
            || loaders.find(classes, one, name).is_some_and(|class| loaders.find(classes, other, name) == Some(class))
            || self.group(name, one).is_some_and(|group| self.group(name, other) == Some(group))
    }

    fn group(&self, name: &str, loader: LoaderId) -> Option<u32> {
        let first = *self.members.get(name)?.get(&loader)?;
        std::iter::successors(Some(first), |&group| self.groups[group as usize].joined).last()
    }

    fn unite(&mut self, name: &str, loaders: [LoaderId; 2], class: Option<ClassId>) {
        let groups = loaders.map(|loader| self.group(name, loader));
        let oldest = groups.into_iter().flatten().min().unwrap_or_else(|| {
            self.groups.push(Group { joined: None, class });
            self.groups.len() as u32 - 1
        });
        for group in groups.into_iter().flatten() {
            self.groups[group as usize].joined = Some(oldest);
        }
        self.groups[oldest as usize] = Group { joined: None, class };
        self.members.entry(name.into()).or_default().extend(loaders.map(|loader| (loader, oldest)));
    }
}
