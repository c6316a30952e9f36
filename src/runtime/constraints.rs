//! Loader constraints (JVMS 5.3.4), which keep one name from meaning two classes on the two sides of a call.
//!
//! The verifier compares types by name. So when a class uses or overrides a member of another loader's class, the two
//! loaders must agree on every name in its descriptor. Loading those classes now would be too early. Instead the
//! loaders are put in one group for that name, and each is held to the group's answer when it comes to load it.

use super::{Attempt, ClassId, Interrupt, LoaderId, Member, MethodId, Runtime};
use crate::classfile::{Name, descriptor};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

/// The groups of loaders that must agree on a name, as a union-find forest.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Constraints {
    members: FxHashMap<Name, FxHashMap<LoaderId, u32>>,
    groups: Vec<Group>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Group {
    /// The older group that it has become part of.
    joined: Option<u32>,
    class: Option<ClassId>,
}

impl Constraints {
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
        groups.into_iter().flatten().for_each(|group| self.groups[group as usize].joined = Some(oldest));
        self.groups[oldest as usize] = Group { joined: None, class };
        self.members.entry(name.into()).or_default().extend(loaders.map(|loader| (loader, oldest)));
    }
}

/// The classes that a descriptor names, without those that only the boot loader can define.
fn contested_names(text: &str) -> impl Iterator<Item = &str> {
    let last = if text.starts_with('(') { descriptor::result(text) } else { text };
    let names = descriptor::parameters(text).chain([last]).filter_map(descriptor::innermost_class);
    names.filter(|name| !name.starts_with("java/"))
}

fn violation(message: String) -> Interrupt {
    Interrupt::throw("java/lang/LinkageError", format!("loader constraint violation{message}"))
}

impl Runtime {
    /// The loaders that will really answer for a name, on behalf of those of two classes.
    fn answering_loaders(&self, classes: [ClassId; 2], name: &str) -> [LoaderId; 2] {
        classes
            .map(|class| self.classes[class].loader)
            .map(|it| if self.leaves_to_boot(it, name) { LoaderId::BOOT } else { it })
    }

    fn already_agree(&self, name: &str, [one, other]: [LoaderId; 2]) -> bool {
        one == other
            || self.find_loaded(one, name).is_some_and(|class| self.find_loaded(other, name) == Some(class))
            || self.constraints.group(name, one).is_some_and(|group| self.constraints.group(name, other) == Some(group))
    }

    /// Makes the loaders of two classes agree on a descriptor, or answers the name on which they already differ.
    fn constrain(&mut self, classes: [ClassId; 2], text: &str) -> Result<(), String> {
        for name in contested_names(text) {
            let loaders = self.answering_loaders(classes, name);
            if self.already_agree(name, loaders) {
                continue;
            }
            let promised = |loader| self.constraints.groups[self.constraints.group(name, loader)? as usize].class;
            match loaders.map(|loader| self.find_loaded(loader, name).or_else(|| promised(loader))) {
                [Some(one), Some(other)] if one != other => return Err(name.replace('/', ".")),
                [one, other] => self.constraints.unite(name, loaders, one.or(other)),
            }
        }
        Ok(())
    }

    fn member_descriptor(&self, member: Member) -> &Name {
        match member {
            Member::Field(field) => &self.field_info(field).descriptor,
            Member::Method(method) => &self.method_info(method).descriptor,
        }
    }

    /// Whether using the member would add no constraint.
    pub(super) fn agrees_on_member(&self, user: ClassId, member: Member) -> bool {
        let classes = [user, self.declaration(member).0];
        contested_names(self.member_descriptor(member))
            .all(|name| self.already_agree(name, self.answering_loaders(classes, name)))
    }

    pub fn constrain_member(&mut self, user: ClassId, member: Member) -> Attempt<()> {
        let holder = self.declaration(member).0;
        if self.classes[user].loader == self.classes[holder].loader {
            return Ok(());
        }
        let Err(name) = self.constrain([user, holder], &self.member_descriptor(member).clone()) else { return Ok(()) };
        let ([ours, theirs], places) = self.parties([user, holder]);
        let current = format!(
            "the class loader {ours} of the current class, {}, and the class loader {theirs}",
            self.class_name(user)
        );
        let (sort, holder) = (self.sort_of_class(holder), self.class_name(holder));
        Err(violation(match member {
            Member::Field(field) => format!(
                ": when resolving field \"{}\" of type {name}, {current} for the field's defining {sort}, {holder}, \
                 have different Class objects for type {name} ({places})",
                self.field_info(field).name
            ),
            Member::Method(method) => format!(
                ": when resolving {}method '{}' {current} for the method's defining class, {holder}, \
                 have different Class objects for the type {name} used in the signature ({places})",
                if sort == "interface" { "interface " } else { "" },
                self.method_in_source(method)
            ),
        }))
    }

    /// Constrains each method of a class's tables against the method whose place it takes.
    pub(super) fn constrain_overrides(&mut self, class: ClassId) -> Attempt<()> {
        let inherited = self.classes[class].superclass.into_iter().flat_map(|superclass| self.vtable(superclass));
        let mut pairs: Vec<(MethodId, MethodId)> = self.vtable(class).zip(inherited).collect();
        if self.classes[class].is_concrete() {
            let declared = self.classes[class].all_interfaces.iter().flat_map(|&it| self.classes[it].methods());
            pairs.extend(declared.map(|declared| (self.select(class, declared), declared)));
        }
        for (selected, replaced) in pairs {
            let holders = [self.methods[selected].class, self.methods[replaced].class];
            if self.holder(selected).loader != self.holder(replaced).loader
                && let Err(name) = self.constrain(holders, &self.method_info(selected).descriptor.clone())
            {
                let ([ours, theirs], places) = self.parties(holders);
                let [class, holder, supertype] = [class, holders[0], holders[1]].map(|class| self.class_name(class));
                return Err(violation(format!(
                    " for class {class}: when selecting overriding method '{}' the class loader {ours} of the selected \
                     method's type {holder} and the class loader {theirs} for its super type {supertype} have different \
                     Class objects for the type {name} used in the signature ({places})",
                    self.method_in_source(selected)
                )));
            }
        }
        Ok(())
    }

    /// Holds a loader to its group's answer, or makes this the answer.
    pub(super) fn honour_constraints(&mut self, loader: LoaderId, class: ClassId) -> Attempt<()> {
        let Some(group) = self.constraints.group(&self.classes[class].name, loader) else { return Ok(()) };
        let promised = *self.constraints.groups[group as usize].class.get_or_insert(class);
        if promised == class {
            return Ok(());
        }
        let (name, earlier) = (self.class_name(class), self.loader_in_message(self.classes[promised].loader));
        Err(violation(format!(
            ": loader {} wants to load {} {name}. A different {} with the same name was previously loaded by {earlier}. \
             ({name} is in {})",
            self.loader_in_message(loader),
            self.sort_of_class(class),
            self.sort_of_class(promised),
            self.whereabouts(promised, true)
        )))
    }

    /// The loaders of two classes, and where both are, as messages spell them.
    fn parties(&self, classes: [ClassId; 2]) -> ([String; 2], String) {
        let places = classes.map(|class| format!("{} is in {}", self.class_name(class), self.whereabouts(class, true)));
        (classes.map(|class| self.loader_in_message(self.classes[class].loader)), places.join("; "))
    }

    fn sort_of_class(&self, class: ClassId) -> &'static str {
        match &self.classes[class] {
            class if class.is_interface() => "interface",
            class if class.is_concrete() => "class",
            _ => "abstract class",
        }
    }
}
