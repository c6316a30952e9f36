//! The verifier's types, and when one may stand for another.

use std::iter::successors;

use super::{Hierarchy, Unverified, Verified, Verifier};
use crate::classfile::{Bci, FieldType, Kind, descriptor};

pub(super) const OBJECT: &str = "java/lang/Object";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Type {
    /// Nothing usable.
    Top,
    Int,
    Float,
    Long,
    Double,
    /// The slot after a long or double.
    SecondHalf,
    Null,
    /// A constructor's receiver, until it has called another constructor.
    UninitializedThis,
    /// What the `new` at this bci made, until its constructor has run.
    Uninitialized(Bci),
    /// A class or array, by its number among the verifier's names.
    Object(u32),
    /// The flow graph knows which one.
    ReturnAddress,
}

impl Type {
    /// `None` for a reference, whose kind does not say enough.
    pub fn primitive(kind: Kind) -> Option<Type> {
        match kind {
            Kind::Int => Some(Type::Int),
            Kind::Long => Some(Type::Long),
            Kind::Float => Some(Type::Float),
            Kind::Double => Some(Type::Double),
            Kind::Reference => None,
        }
    }

    pub fn is_wide(self) -> bool {
        matches!(self, Type::Long | Type::Double)
    }

    pub fn is_reference(self) -> bool {
        matches!(self, Type::Null | Type::UninitializedThis | Type::Uninitialized(_) | Type::Object(_))
    }

    /// The one or two slots that a value of this type fills.
    pub fn slots(self) -> impl Iterator<Item = Type> {
        std::iter::once(self).chain(self.is_wide().then_some(Type::SecondHalf))
    }
}

/// The class of an array's elements, unless they are primitive or this is no array.
fn element_class(name: &str) -> Option<&str> {
    descriptor::class_name(name.strip_prefix('[')?)
}

impl<H: Hierarchy> Verifier<'_, H> {
    pub(super) fn object(&mut self, name: &str) -> Type {
        Type::Object(self.names.get_index_of(name).unwrap_or_else(|| self.names.insert_full(name.into()).0) as u32)
    }

    pub(super) fn current(&mut self) -> Type {
        self.object(self.own_name)
    }

    /// The type of a field descriptor.
    pub(super) fn described(&mut self, text: &str) -> Type {
        let primitive = FieldType::of(text).and_then(|field| Type::primitive(field.kind()));
        primitive.unwrap_or_else(|| self.object(descriptor::class_name(text).unwrap_or(OBJECT)))
    }

    pub(super) fn name_of(&self, object: Type) -> Option<&str> {
        match object {
            Type::Object(number) => Some(&self.names[number as usize]),
            _ => None,
        }
    }

    pub(super) fn show(&self, shown: Type) -> String {
        match shown {
            Type::Top => "top".into(),
            Type::Int => "integer".into(),
            Type::Float => "float".into(),
            Type::Long => "long".into(),
            Type::Double => "double".into(),
            Type::SecondHalf => "second half of a long or double".into(),
            Type::Null => "null".into(),
            Type::UninitializedThis => "uninitializedThis".into(),
            Type::Uninitialized(bci) => format!("uninitialized {bci}"),
            Type::Object(number) => format!("'{}'", self.names[number as usize]),
            Type::ReturnAddress => "return address".into(),
        }
    }

    #[cold]
    pub(super) fn mismatch(&self, cause: &'static str, found: Type, place: &str, wanted: &str) -> Unverified<H::Error> {
        self.rejection(cause, format!("Type {} ({place}) is not assignable to {wanted}", self.show(found)))
    }

    pub(super) fn is_assignable(&mut self, from: Type, to: Type) -> Verified<bool, H> {
        match (from, to) {
            _ if from == to => Ok(true),
            (_, Type::Top) | (Type::Null, Type::Object(_)) => Ok(true),
            (Type::Object(from), Type::Object(to)) => {
                is_subtype(self.hierarchy, &self.names[from as usize], &self.names[to as usize])
                    .map_err(Unverified::Loading)
            }
            _ => Ok(false),
        }
    }

    /// The most precise type that both may stand for.
    pub(super) fn merged(&mut self, one: Type, other: Type) -> Verified<Type, H> {
        Ok(match (one, other) {
            _ if one == other => one,
            (Type::Null, object @ Type::Object(_)) | (object @ Type::Object(_), Type::Null) => object,
            (Type::Object(one), Type::Object(other)) => {
                let name = common_supertype(self.hierarchy, &self.names[one as usize], &self.names[other as usize]);
                self.object(&name.map_err(Unverified::Loading)?)
            }
            _ => Type::Top,
        })
    }
}

pub(super) fn lineage<H: Hierarchy>(hierarchy: &H, class: H::Class) -> impl Iterator<Item = H::Class> {
    successors(Some(class), |&class| hierarchy.superclass(class))
}

/// Loads the same classes as HotSpot, in the same order: the target, and the source only if the target is a class.
fn is_subtype<H: Hierarchy>(hierarchy: &mut H, from: &str, to: &str) -> Result<bool, H::Error> {
    if from == to || to == OBJECT {
        return Ok(true);
    }
    if to.starts_with('[') {
        return match (element_class(from), element_class(to)) {
            (Some(from), Some(to)) => is_subtype(hierarchy, from, to),
            _ => Ok(false),
        };
    }
    let target = hierarchy.load(to)?;
    if from.starts_with('[') {
        Ok(matches!(to, "java/lang/Cloneable" | "java/io/Serializable"))
    } else if hierarchy.is_interface(target) {
        Ok(true)
    } else {
        let source = hierarchy.load(from)?;
        Ok(lineage(hierarchy, source).any(|class| class == target))
    }
}

fn common_supertype<H: Hierarchy>(hierarchy: &mut H, one: &str, other: &str) -> Result<String, H::Error> {
    if one == other {
        return Ok(one.into());
    }
    if let (Some(one), Some(other)) = (element_class(one), element_class(other)) {
        return Ok(format!("[{}", descriptor::of_class(&common_supertype(hierarchy, one, other)?)));
    }
    if [one, other].iter().any(|name| *name == OBJECT || name.starts_with('[')) {
        return Ok(OBJECT.into());
    }
    let (one, other) = (hierarchy.load(one)?, hierarchy.load(other)?);
    let others: Vec<_> = lineage(hierarchy, other).collect();
    let shared: Vec<_> = lineage(hierarchy, one).filter(|class| others.contains(class)).collect();
    for class in shared {
        // The result is a name, and to this class's loader the name of a superclass could mean some other class.
        let name = hierarchy.name(class).to_owned();
        if hierarchy.load(&name)? == class {
            return Ok(name);
        }
    }
    Ok(OBJECT.into())
}
