//! When loader constraints are imposed and checked, and HotSpot's words for a violation.

use crate::runtime::{Attempt, ClassId, Interrupt, LoaderId, Member, MethodId, Runtime};

fn violation(message: String) -> Interrupt {
    Interrupt::throw("java/lang/LinkageError", format!("loader constraint violation{message}"))
}

impl Runtime {
    /// Makes the loaders of two classes agree on a member's descriptor, or returns the name on which they differ.
    fn constrain(&mut self, parties: [ClassId; 2], member: Member) -> Result<(), String> {
        let pair = parties.map(|class| self.classes[class].loader);
        self.constraints.impose(&self.classes, &self.loaders, pair, self.classes.member_descriptor(member))
    }

    /// Whether using the member would add no constraint.
    pub(super) fn agrees_on_member(&self, user: ClassId, member: Member) -> bool {
        let pair = [user, self.classes.declaration(member).0].map(|class| self.classes[class].loader);
        self.constraints.agree(&self.classes, &self.loaders, pair, self.classes.member_descriptor(member))
    }

    pub fn constrain_member(&mut self, user: ClassId, member: Member) -> Attempt<()> {
        let holder = self.classes.declaration(member).0;
        if self.classes[user].loader == self.classes[holder].loader {
            return Ok(());
        }
        let Err(name) = self.constrain([user, holder], member) else { return Ok(()) };
        let ([ours, theirs], places) = self.parties([user, holder]);
        let current = format!(
            "the class loader {ours} of the current class, {}, and the class loader {theirs}",
            self.classes.class_name(user)
        );
        let is_interface = self.classes[holder].is_interface();
        let (sort, holder) = (self.classes.sort_of_class(holder), self.classes.class_name(holder));
        Err(violation(match member {
            Member::Field(field) => format!(
                ": when resolving field \"{}\" of type {name}, {current} for the field's defining {sort}, {holder}, \
                 have different Class objects for type {name} ({places})",
                self.classes.field_info(field).name
            ),
            Member::Method(method) => format!(
                ": when resolving {}method '{}' {current} for the method's defining class, {holder}, \
                 have different Class objects for the type {name} used in the signature ({places})",
                if is_interface { "interface " } else { "" },
                self.classes.method_in_source(method)
            ),
        }))
    }

    /// Constrains each method of a class's tables against the method whose place it takes.
    pub(super) fn constrain_overrides(&mut self, class: ClassId) -> Attempt<()> {
        let vtable = |class| self.classes.vtable(&self.heap, class);
        let inherited = self.classes[class].superclass.into_iter().flat_map(vtable);
        let mut pairs: Vec<(MethodId, MethodId)> = vtable(class).zip(inherited).collect();
        if self.classes[class].is_concrete() {
            let declared = self.classes[class].all_interfaces.iter().flat_map(|&it| self.classes[it].methods());
            pairs.extend(declared.map(|declared| (self.classes.select(&self.heap, class, declared), declared)));
        }
        for (selected, replaced) in pairs {
            let holders = [self.classes.method(selected).class, self.classes.method(replaced).class];
            if self.classes.holder(selected).loader != self.classes.holder(replaced).loader
                && let Err(name) = self.constrain(holders, Member::Method(selected))
            {
                let ([ours, theirs], places) = self.parties(holders);
                let [class, holder, supertype] =
                    [class, holders[0], holders[1]].map(|class| self.classes.class_name(class));
                return Err(violation(format!(
                    " for class {class}: when selecting overriding method '{}' the class loader {ours} of the selected \
                     method's type {holder} and the class loader {theirs} for its super type {supertype} have different \
                     Class objects for the type {name} used in the signature ({places})",
                    self.classes.method_in_source(selected)
                )));
            }
        }
        Ok(())
    }

    /// Makes the class's name mean that class to a loader, for good, unless a constraint requires another.
    pub(super) fn bind_name(&mut self, loader: LoaderId, class: ClassId) -> Attempt<()> {
        let required = self.constraints.settle(loader, &self.classes[class].name, class);
        if required == class {
            self.loaders.bind(loader, self.classes[class].name.clone(), class);
            return Ok(());
        }
        let (name, earlier) = (self.classes.class_name(class), self.loader_in_message(self.classes[required].loader));
        Err(violation(format!(
            ": loader {} wants to load {} {name}. A different {} with the same name was previously loaded by {earlier}. \
             ({name} is in {})",
            self.loader_in_message(loader),
            self.classes.sort_of_class(class),
            self.classes.sort_of_class(required),
            self.whereabouts(required, true)
        )))
    }

    /// The loaders of two classes, and where both are, as messages spell them.
    fn parties(&self, classes: [ClassId; 2]) -> ([String; 2], String) {
        let places =
            classes.map(|class| format!("{} is in {}", self.classes.class_name(class), self.whereabouts(class, true)));
        (classes.map(|class| self.loader_in_message(self.classes[class].loader)), places.join("; "))
    }
}
