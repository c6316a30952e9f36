//! How long each attribute of JVMS 4.7 must be, and how many of it a table may hold.
//!
//! An attribute has its meaning only in some tables, and only from some version on. Anywhere else it is just a name
//! that the VM does not know, and is skipped unread. Where HotSpot is laxer than the specification, so is this.

use super::error::require;
use super::{Attributes, ClassFile, ParseError};

bitflags::bitflags! {
    /// What an attribute table belongs to.
    #[derive(Clone, Copy)]
    pub(super) struct Owner: u8 {
        const CLASS = 1;
        const FIELD = 2;
        /// A static field is this as well.
        const STATIC_FIELD = 4;
        const METHOD = 8;
        const CODE = 16;
        const COMPONENT = 32;
        const MEMBER_OR_CLASS = Self::CLASS.bits() | Self::FIELD.bits() | Self::METHOD.bits();
        const DECLARATION = Self::MEMBER_OR_CLASS.bits() | Self::COMPONENT.bits();
    }
}

#[derive(Clone, Copy)]
enum Length {
    Exactly(usize),
    /// The index of a `Utf8` constant.
    Text,
    /// A 16-bit count, and so many rows of this size.
    Rows(usize),
    /// The same, and perhaps some bytes after them.
    AtLeastRows(usize),
    /// An 8-bit count, and so many rows.
    ShortRows(usize),
    /// Whoever reads the attribute finds its end. JVMS 4.8 leaves annotations and stack maps unchecked until then.
    Unchecked,
}

#[derive(Clone, Copy, PartialEq)]
enum Count {
    AtMostOne,
    Any,
}

/// The name, the first version in which it counts, its owners, its length and its count.
const RULES: [(&str, u16, Owner, Length, Count); 28] = {
    use Count::*;
    use Length::*;
    [
        ("ConstantValue", 45, Owner::STATIC_FIELD, Exactly(2), AtMostOne),
        ("Code", 45, Owner::METHOD, Unchecked, AtMostOne),
        ("Exceptions", 45, Owner::METHOD, Rows(2), AtMostOne),
        ("MethodParameters", 45, Owner::METHOD, ShortRows(4), AtMostOne),
        ("Synthetic", 45, Owner::MEMBER_OR_CLASS, Exactly(0), Any),
        ("Deprecated", 45, Owner::MEMBER_OR_CLASS, Exactly(0), Any),
        ("SourceFile", 45, Owner::CLASS, Text, AtMostOne),
        ("SourceDebugExtension", 45, Owner::CLASS, Unchecked, AtMostOne),
        ("InnerClasses", 45, Owner::CLASS, AtLeastRows(8), AtMostOne),
        ("InnerClasses", 49, Owner::CLASS, Rows(8), AtMostOne),
        ("LineNumberTable", 45, Owner::CODE, Rows(4), Any),
        ("LocalVariableTable", 45, Owner::CODE, Rows(10), Any),
        ("LocalVariableTypeTable", 49, Owner::CODE, Rows(10), Any),
        ("Signature", 49, Owner::DECLARATION, Text, AtMostOne),
        ("EnclosingMethod", 49, Owner::CLASS, Exactly(4), AtMostOne),
        ("RuntimeVisibleAnnotations", 49, Owner::DECLARATION, Unchecked, AtMostOne),
        ("RuntimeInvisibleAnnotations", 49, Owner::DECLARATION, Unchecked, AtMostOne),
        ("RuntimeVisibleTypeAnnotations", 49, Owner::DECLARATION, Unchecked, AtMostOne),
        ("RuntimeInvisibleTypeAnnotations", 49, Owner::DECLARATION, Unchecked, AtMostOne),
        ("RuntimeVisibleParameterAnnotations", 49, Owner::METHOD, Unchecked, AtMostOne),
        ("RuntimeInvisibleParameterAnnotations", 49, Owner::METHOD, Unchecked, AtMostOne),
        ("AnnotationDefault", 49, Owner::METHOD, Unchecked, AtMostOne),
        ("StackMapTable", 50, Owner::CODE, Unchecked, AtMostOne),
        ("BootstrapMethods", 51, Owner::CLASS, Unchecked, AtMostOne),
        ("NestHost", 55, Owner::CLASS, Exactly(2), AtMostOne),
        ("NestMembers", 55, Owner::CLASS, Rows(2), AtMostOne),
        ("Record", 60, Owner::CLASS, Unchecked, AtMostOne),
        ("PermittedSubclasses", 61, Owner::CLASS, Rows(2), AtMostOne),
    ]
};

impl ClassFile {
    pub(super) fn check_attributes(&self, attributes: &Attributes, owner: Owner) -> Result<(), ParseError> {
        let mut seen = [false; RULES.len()];
        for (index, body) in attributes.iter() {
            require!(self.pool.is_utf8(index), "Invalid attribute name at index {index}");
            let name = self.pool.utf8(index);
            for (&(ruled, since, owners, length, count), seen) in RULES.iter().zip(&mut seen) {
                if ruled == name && self.version.major >= since && owners.intersects(owner) {
                    require!(!std::mem::replace(seen, true) || count == Count::Any, "Multiple '{name}' attributes");
                    require!(length.fits(body), "Wrong {name} attribute length {}", body.len());
                    let is_text = |index: &[u8; 2]| self.pool.is_utf8(u16::from_be_bytes(*index));
                    require!(
                        !matches!(length, Length::Text) || body.first_chunk().is_some_and(is_text),
                        "Invalid {name} attribute"
                    );
                }
            }
        }
        Ok(())
    }
}

impl Length {
    fn fits(self, body: &[u8]) -> bool {
        let end_of_rows = |size| body.first_chunk().map(|&count| 2 + size * usize::from(u16::from_be_bytes(count)));
        match self {
            Length::Exactly(size) => body.len() == size,
            Length::Text => body.len() == 2,
            Length::Rows(size) => end_of_rows(size) == Some(body.len()),
            Length::AtLeastRows(size) => end_of_rows(size).is_some_and(|end| end <= body.len()),
            Length::ShortRows(size) => body.first().is_some_and(|&count| body.len() == 1 + size * usize::from(count)),
            Length::Unchecked => true,
        }
    }
}
