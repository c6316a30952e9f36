//! Attributes stay as the file has them, and are read when asked for. Most never are.

use bytes::Bytes;

use super::error::require;
use super::reader::Reader;
use super::{AccessFlags, ClassFile, ConstantPool, CpIndex, MethodInfo, ParseError};

/// The attribute table of a class, member, record component or piece of code.
#[derive(Clone, Debug, Default)]
pub struct Attributes(Bytes);

impl Attributes {
    pub(super) fn parse(file: &Bytes, reader: &mut Reader) -> Result<Attributes, ParseError> {
        let count = reader.u16()?;
        let table = reader.rest();
        for _ in 0..count {
            read_attribute(reader)?;
        }
        Ok(Attributes(file.slice_ref(&table[..table.len() - reader.rest().len()])))
    }

    /// In bytes.
    pub fn size(&self) -> usize {
        self.0.len()
    }

    /// The name's constant and the body of each attribute.
    pub fn iter(&self) -> impl Iterator<Item = (CpIndex, &[u8])> {
        let mut reader = Reader::new(&self.0);
        std::iter::from_fn(move || read_attribute(&mut reader).ok())
    }

    /// The body of every attribute with this name.
    pub fn all<'a>(&'a self, pool: &ConstantPool, name: &str) -> impl Iterator<Item = &'a [u8]> {
        self.iter().filter(move |&(index, _)| pool.utf8(index) == name).map(|(_, body)| body)
    }

    pub fn find(&self, pool: &ConstantPool, name: &str) -> Option<&[u8]> {
        self.all(pool, name).next()
    }

    /// An attribute that is one constant.
    pub(super) fn index(&self, pool: &ConstantPool, name: &str) -> Option<CpIndex> {
        Reader::new(self.find(pool, name)?).u16().ok()
    }

    /// An attribute that is a counted list.
    fn list<'a, T>(
        &'a self,
        pool: &ConstantPool,
        name: &str,
        item: impl FnMut(&mut Reader<'a>) -> Result<T, ParseError>,
    ) -> Option<Vec<T>> {
        Reader::new(self.find(pool, name)?).list(item).ok()
    }

    /// The type with its type arguments, as reflection wants it.
    pub fn generic_signature<'a>(&self, pool: &'a ConstantPool) -> Option<&'a str> {
        self.index(pool, "Signature").map(|index| pool.utf8(index))
    }
}

fn read_attribute<'a>(reader: &mut Reader<'a>) -> Result<(CpIndex, &'a [u8]), ParseError> {
    let (name, length) = (reader.u16()?, reader.u32()?);
    Ok((name, reader.take(length as usize)?))
}

/// Index 0 stands for "none" in many attributes.
fn optional(index: CpIndex) -> Option<CpIndex> {
    (index != 0).then_some(index)
}

#[derive(Clone, Debug)]
pub struct BootstrapMethod {
    /// A `MethodHandle` constant.
    pub handle: CpIndex,
    pub arguments: Vec<CpIndex>,
}

impl BootstrapMethod {
    pub(super) fn parse(reader: &mut Reader) -> Result<BootstrapMethod, ParseError> {
        Ok(BootstrapMethod { handle: reader.u16()?, arguments: reader.list(Reader::u16)? })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InnerClass {
    pub inner: CpIndex,
    /// `None` for a local or anonymous class.
    pub outer: Option<CpIndex>,
    /// `None` for an anonymous class.
    pub simple_name: Option<CpIndex>,
    /// The modifiers as the source had them.
    pub flags: AccessFlags,
}

impl InnerClass {
    fn parse(reader: &mut Reader) -> Result<InnerClass, ParseError> {
        Ok(InnerClass {
            inner: reader.u16()?,
            outer: optional(reader.u16()?),
            simple_name: optional(reader.u16()?),
            flags: AccessFlags::from_bits_retain(reader.u16()? & 0xF63F),
        })
    }
}

#[derive(Clone, Copy, Debug)]
pub struct EnclosingMethod {
    pub class: CpIndex,
    /// `None` in an initialiser.
    pub name_and_type: Option<CpIndex>,
}

#[derive(Clone, Debug)]
pub struct RecordComponent {
    pub name: CpIndex,
    pub descriptor: CpIndex,
    pub attributes: Attributes,
}

#[derive(Clone, Copy, Debug)]
pub struct MethodParameter {
    pub name: Option<CpIndex>,
    pub flags: u16,
}

impl ClassFile {
    /// The attribute table if the file is new enough for an attribute to have its meaning.
    fn attributes_since(&self, major: u16) -> Option<&Attributes> {
        (self.version.major >= major).then_some(&self.attributes)
    }

    pub fn source_file(&self) -> Option<&str> {
        self.attributes.index(&self.pool, "SourceFile").map(|index| self.pool.utf8(index))
    }

    /// The `Class` constant of the nest's host.
    pub fn nest_host(&self) -> Option<CpIndex> {
        self.attributes_since(55)?.index(&self.pool, "NestHost")
    }

    pub fn nest_members(&self) -> Vec<CpIndex> {
        self.attributes_since(55).and_then(|all| all.list(&self.pool, "NestMembers", Reader::u16)).unwrap_or_default()
    }

    /// `None` unless the class is sealed.
    pub fn permitted_subclasses(&self) -> Option<Vec<CpIndex>> {
        self.attributes_since(61)?.list(&self.pool, "PermittedSubclasses", Reader::u16)
    }

    pub fn inner_classes(&self) -> Vec<InnerClass> {
        self.attributes.list(&self.pool, "InnerClasses", InnerClass::parse).unwrap_or_default()
    }

    /// What the class says about itself as a nested class.
    pub fn as_inner_class(&self) -> Option<InnerClass> {
        self.inner_classes().into_iter().find(|entry| self.pool.class_name(entry.inner) == &*self.name)
    }

    /// What `Class.getModifiers` returns.
    pub fn modifiers(&self) -> AccessFlags {
        self.as_inner_class()
            .map_or(self.flags, |entry| entry.flags)
            .difference(AccessFlags::SUPER | AccessFlags::MODULE)
    }

    pub fn enclosing_method(&self) -> Option<EnclosingMethod> {
        let mut reader = Reader::new(self.attributes_since(49)?.find(&self.pool, "EnclosingMethod")?);
        Some(EnclosingMethod { class: reader.u16().ok()?, name_and_type: optional(reader.u16().ok()?) })
    }

    pub fn is_record(&self) -> bool {
        self.superclass.as_deref() == Some("java/lang/Record")
            && self.attributes_since(60).is_some_and(|all| all.find(&self.pool, "Record").is_some())
    }

    /// `None` unless the class has a `Record` attribute.
    pub fn record_components(&self) -> Option<Vec<RecordComponent>> {
        self.attributes_since(60)?.list(&self.pool, "Record", |reader| self.parse_component(reader))
    }

    fn parse_component(&self, reader: &mut Reader) -> Result<RecordComponent, ParseError> {
        let (name, descriptor) = (reader.u16()?, reader.u16()?);
        Ok(RecordComponent { name, descriptor, attributes: Attributes::parse(&self.bytes, reader)? })
    }

    /// The items of these two attributes vary in size, so only reading them shows whether the length is right.
    pub(super) fn check_ends_of_lists(&self) -> Result<(), ParseError> {
        self.check_end(51, "BootstrapMethods", BootstrapMethod::parse)?;
        self.check_end(60, "Record", |reader| self.parse_component(reader))
    }

    fn check_end<T>(
        &self,
        since: u16,
        name: &str,
        item: impl FnMut(&mut Reader) -> Result<T, ParseError>,
    ) -> Result<(), ParseError> {
        if let Some(body) = self.attributes_since(since).and_then(|all| all.find(&self.pool, name)) {
            let reader = &mut Reader::new(body);
            require!(reader.list(item).is_ok() && reader.rest().is_empty(), "Wrong {name} attribute length");
        }
        Ok(())
    }
}

impl MethodInfo {
    /// The `Class` constants of the `throws` clause.
    pub fn declared_exceptions(&self, pool: &ConstantPool) -> Vec<CpIndex> {
        self.attributes.list(pool, "Exceptions", Reader::u16).unwrap_or_default()
    }

    /// Present if the class was compiled with `-parameters`.
    pub fn parameter_names(&self, pool: &ConstantPool) -> Option<Vec<MethodParameter>> {
        let mut reader = Reader::new(self.attributes.find(pool, "MethodParameters")?);
        (0..reader.u8().ok()?)
            .map(|_| Some(MethodParameter { name: optional(reader.u16().ok()?), flags: reader.u16().ok()? }))
            .collect()
    }
}
