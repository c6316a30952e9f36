//! The class file and its members.

use std::fmt;

use bytes::Bytes;

use super::error::require;
use super::reader::Reader;
use super::{
    AccessFlags, Attributes, BootstrapMethod, Code, ConstantPool, CpIndex, FieldType, Kind, Name, ParseError, Signature,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version {
    pub major: u16,
    pub minor: u16,
}

impl Version {
    pub const OLDEST_MAJOR: u16 = 45;
    pub const NEWEST_MAJOR: u16 = 69;

    fn check(self) -> Result<Version, ParseError> {
        match (self.major, self.minor) {
            (Self::OLDEST_MAJOR..=55, _) | (56..=Self::NEWEST_MAJOR, 0) => Ok(self),
            (56..=Self::NEWEST_MAJOR, u16::MAX) => Err(ParseError::Preview { version: self }),
            _ => Err(ParseError::UnsupportedVersion { version: self }),
        }
    }
}

impl fmt::Display for Version {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}.{}", self.major, self.minor)
    }
}

#[derive(Clone, Debug)]
pub struct ClassFile {
    /// The file as it was given.
    pub bytes: Bytes,
    pub version: Version,
    pub pool: ConstantPool,
    pub flags: AccessFlags,
    /// The constant that names this class.
    pub this_class: CpIndex,
    pub name: Name,
    /// `None` only for `java/lang/Object`.
    pub superclass: Option<Name>,
    pub interfaces: Vec<Name>,
    pub fields: Vec<FieldInfo>,
    pub methods: Vec<MethodInfo>,
    pub bootstrap_methods: Vec<BootstrapMethod>,
    pub attributes: Attributes,
}

#[derive(Clone, Debug)]
pub struct FieldInfo {
    pub flags: AccessFlags,
    pub name: Name,
    pub descriptor: Name,
    pub field_type: FieldType,
    /// The initial value of a static field: an `Int`, `Long`, `Float`, `Double` or `String` constant.
    pub constant_value: Option<CpIndex>,
    pub attributes: Attributes,
}

#[derive(Clone, Debug)]
pub struct MethodInfo {
    pub flags: AccessFlags,
    pub name: Name,
    pub descriptor: Name,
    pub signature: Signature,
    /// `None` for an abstract or native method.
    pub code: Option<Code>,
    pub attributes: Attributes,
}

impl ClassFile {
    /// Parses a class file from anywhere, with every format check. Its code is the verifier's business.
    pub fn parse(bytes: impl Into<Bytes>) -> Result<ClassFile, ParseError> {
        let class = Self::parse_trusted(bytes)?;
        class.check_format()?;
        Ok(class)
    }

    /// Parses one of the JDK's own class files, checking its structure but not its names, flags and attributes.
    pub fn parse_trusted(bytes: impl Into<Bytes>) -> Result<ClassFile, ParseError> {
        let bytes: Bytes = bytes.into();
        let reader = &mut Reader::new(&bytes);
        let magic = reader.u32()?;
        if magic != 0xCAFE_BABE {
            return Err(ParseError::BadMagic(magic));
        }
        let version = Version { minor: reader.u16()?, major: reader.u16()? }.check()?;
        let pool = ConstantPool::parse(&bytes, reader, version.major)?;
        let mut flags = AccessFlags::from_bits_retain(reader.u16()? & if version.major < 53 { 0x7631 } else { 0xF631 });
        if flags.is_interface() && version.major < 50 {
            // Old compilers left this out.
            flags |= AccessFlags::ABSTRACT;
        }
        let class_name = |index: CpIndex, role: &str| {
            require!(pool.is_class(index), "Invalid {role} index {index}");
            Ok(Name::from(pool.class_name(index)))
        };
        let this_class = reader.u16()?;
        let name = class_name(this_class, "this class")?;
        let superclass = match reader.u16()? {
            0 if &*name == "java/lang/Object" => None,
            index => Some(class_name(index, "superclass")?),
        };
        let interfaces = reader.list(|reader| class_name(reader.u16()?, "interface"))?;
        let fields = reader.list(|reader| FieldInfo::parse(&bytes, reader, &pool))?;
        let methods = reader.list(|reader| MethodInfo::parse(&bytes, reader, &pool, version))?;
        let attributes = Attributes::parse(&bytes, reader)?;
        require!(reader.rest().is_empty(), "Extra bytes at the end");
        let bootstrap_methods = match attributes.find(&pool, "BootstrapMethods") {
            Some(table) if version.major >= 51 => Reader::new(table).list(BootstrapMethod::parse)?,
            _ => Vec::new(),
        };
        Ok(ClassFile {
            bytes,
            version,
            pool,
            flags,
            this_class,
            name,
            superclass,
            interfaces,
            fields,
            methods,
            bootstrap_methods,
            attributes,
        })
    }

    pub fn method(&self, name: &str, descriptor: &str) -> Option<&MethodInfo> {
        self.methods.iter().find(|method| &*method.name == name && &*method.descriptor == descriptor)
    }
}

fn read_name(reader: &mut Reader, pool: &ConstantPool) -> Result<Name, ParseError> {
    let index = reader.u16()?;
    require!(pool.is_utf8(index), "Invalid constant pool index {index} for a member's name or signature");
    Ok(pool.utf8(index).into())
}

impl FieldInfo {
    fn parse(file: &Bytes, reader: &mut Reader, pool: &ConstantPool) -> Result<FieldInfo, ParseError> {
        let flags = AccessFlags::from_bits_retain(reader.u16()? & 0x50DF);
        let (name, descriptor) = (read_name(reader, pool)?, read_name(reader, pool)?);
        let illegal = || ParseError::Malformed(format!("Field \"{name}\" has illegal signature \"{descriptor}\""));
        let field_type = FieldType::of(&descriptor).ok_or_else(illegal)?;
        let attributes = Attributes::parse(file, reader)?;
        let constant_value = if flags.is_static() { attributes.index(pool, "ConstantValue") } else { None };
        Ok(FieldInfo { flags, name, descriptor, field_type, constant_value, attributes })
    }
}

impl MethodInfo {
    fn parse(file: &Bytes, reader: &mut Reader, pool: &ConstantPool, version: Version) -> Result<Self, ParseError> {
        let mut flags = AccessFlags::from_bits_retain(reader.u16()? & 0x1DFF);
        let (name, descriptor) = (read_name(reader, pool)?, read_name(reader, pool)?);
        if &*name == "<clinit>" {
            require!(flags.is_static() || version.major < 51, "Method <clinit> is not static");
            flags = AccessFlags::STATIC;
        }
        let attributes = Attributes::parse(file, reader)?;
        let code = attributes.find(pool, "Code").map(|body| Code::parse(file, body)).transpose()?;
        if flags.is_abstract() || flags.is_native() {
            require!(code.is_none(), "Code attribute in native or abstract methods");
        } else {
            require!(code.is_some(), "Absent Code attribute in method that is not native or abstract");
        }
        Ok(MethodInfo { flags, name, signature: Signature::of(&descriptor), descriptor, code, attributes })
    }

    /// The slots that the arguments take, with the receiver.
    pub fn argument_slots(&self) -> u16 {
        self.signature.parameter_slots().saturating_add(u16::from(!self.flags.is_static()))
    }

    /// The kind of each argument, the receiver first.
    pub fn argument_kinds(&self) -> impl Iterator<Item = Kind> + '_ {
        self.signature.argument_kinds(!self.flags.is_static())
    }

    pub fn is_constructor(&self) -> bool {
        &*self.name == "<init>"
    }
}
