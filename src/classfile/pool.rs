//! The constant pool. Parsing checks that every entry points at entries of the right sort, so the accessors can be
//! total: asked about an index that holds something else, they return an empty name.

use bytes::Bytes;
use serde::{Deserialize, Serialize};

use super::error::require;
use super::reader::Reader;
use super::{CpIndex, ParseError};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Constant {
    /// Index 0, the index after a long or double, or one past the end.
    Unusable,
    /// Read with [`ConstantPool::utf8`] or [`ConstantPool::utf16`].
    Utf8(Text),
    Int(i32),
    Float(f32),
    Long(i64),
    Double(f64),
    Class {
        name: CpIndex,
    },
    String {
        text: CpIndex,
    },
    Field {
        class: CpIndex,
        name_and_type: CpIndex,
    },
    Method {
        class: CpIndex,
        name_and_type: CpIndex,
    },
    InterfaceMethod {
        class: CpIndex,
        name_and_type: CpIndex,
    },
    NameAndType {
        name: CpIndex,
        descriptor: CpIndex,
    },
    MethodHandle {
        kind: HandleKind,
        member: CpIndex,
    },
    MethodType {
        descriptor: CpIndex,
    },
    Dynamic {
        bootstrap: u16,
        name_and_type: CpIndex,
    },
    InvokeDynamic {
        bootstrap: u16,
        name_and_type: CpIndex,
    },
}

/// Where a text constant is, both decoded and as the file has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Text {
    start: u32,
    end: u32,
    file_offset: u32,
}

/// What a method handle does, numbered as in class files and in `java.lang.invoke`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum HandleKind {
    GetField = 1,
    GetStatic,
    PutField,
    PutStatic,
    InvokeVirtual,
    InvokeStatic,
    InvokeSpecial,
    NewInvokeSpecial,
    InvokeInterface,
}

impl HandleKind {
    pub fn from_number(number: u8) -> Option<HandleKind> {
        use HandleKind::*;
        let fields = [GetField, GetStatic, PutField, PutStatic];
        let methods = [InvokeVirtual, InvokeStatic, InvokeSpecial, NewInvokeSpecial, InvokeInterface];
        fields.into_iter().chain(methods).find(|&kind| kind as u8 == number)
    }

    pub fn is_field(self) -> bool {
        self as u8 <= HandleKind::PutStatic as u8
    }
}

/// A reference to a field or method, spelt out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MemberRef<'a> {
    pub class_index: CpIndex,
    pub class: &'a str,
    pub name: &'a str,
    pub descriptor: &'a str,
    /// Whether the constant is an `InterfaceMethod`.
    pub is_interface: bool,
}

/// A dynamic call site or constant, spelt out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct DynamicRef<'a> {
    /// An index into [`super::ClassFile::bootstrap_methods`].
    pub bootstrap: u16,
    pub name: &'a str,
    pub descriptor: &'a str,
}

#[derive(Clone, Debug)]
pub struct ConstantPool {
    entries: Vec<Constant>,
    /// Every text constant, end to end: one allocation serves the whole class.
    text: String,
    file: Bytes,
}

impl ConstantPool {
    pub(super) fn parse(file: &Bytes, reader: &mut Reader, major: u16) -> Result<ConstantPool, ParseError> {
        let count = usize::from(reader.u16()?);
        require!(count > 0, "Illegal constant pool size 0");
        let mut pool = ConstantPool { entries: Vec::with_capacity(count), text: String::new(), file: file.clone() };
        pool.entries.push(Constant::Unusable);
        while pool.entries.len() < count {
            let constant = pool.parse_entry(reader, major)?;
            pool.entries.push(constant);
            if matches!(constant, Constant::Long(_) | Constant::Double(_)) {
                require!(pool.entries.len() < count, "Invalid constant pool entry {}", count - 1);
                pool.entries.push(Constant::Unusable);
            }
        }
        for &constant in &pool.entries {
            pool.check_links(constant, major)?;
        }
        Ok(pool)
    }

    fn parse_entry(&mut self, reader: &mut Reader, major: u16) -> Result<Constant, ParseError> {
        let tag = reader.u8()?;
        let since = match tag {
            15 | 16 | 18 => 51,
            17 => 55,
            _ => 0,
        };
        require!(major >= since, "Class file version does not support constant tag {tag}");
        Ok(match tag {
            1 => Constant::Utf8(self.parse_text(reader, major)?),
            3 => Constant::Int(reader.u32()? as i32),
            4 => Constant::Float(f32::from_bits(reader.u32()?)),
            5 => Constant::Long(reader.u64()? as i64),
            6 => Constant::Double(f64::from_bits(reader.u64()?)),
            7 => Constant::Class { name: reader.u16()? },
            8 => Constant::String { text: reader.u16()? },
            9 => Constant::Field { class: reader.u16()?, name_and_type: reader.u16()? },
            10 => Constant::Method { class: reader.u16()?, name_and_type: reader.u16()? },
            11 => Constant::InterfaceMethod { class: reader.u16()?, name_and_type: reader.u16()? },
            12 => Constant::NameAndType { name: reader.u16()?, descriptor: reader.u16()? },
            15 => {
                let bad_kind = || ParseError::Malformed("Bad method handle kind".into());
                let kind = HandleKind::from_number(reader.u8()?).ok_or_else(bad_kind)?;
                Constant::MethodHandle { kind, member: reader.u16()? }
            }
            16 => Constant::MethodType { descriptor: reader.u16()? },
            17 => Constant::Dynamic { bootstrap: reader.u16()?, name_and_type: reader.u16()? },
            18 => Constant::InvokeDynamic { bootstrap: reader.u16()?, name_and_type: reader.u16()? },
            _ => return Err(ParseError::Malformed(format!("Unknown constant tag {tag}"))),
        })
    }

    fn parse_text(&mut self, reader: &mut Reader, major: u16) -> Result<Text, ParseError> {
        let file_offset = (self.file.len() - reader.rest().len()) as u32;
        let length = reader.u16()?;
        let raw = reader.take(length.into())?;
        let start = self.text.len() as u32;
        // Modified UTF-8 differs from the real thing only in how it writes NUL and characters past U+FFFF.
        let plain = raw.iter().fold(true, |plain, byte| plain & (1..0xF0).contains(byte));
        match str::from_utf8(raw) {
            Ok(text) if plain => self.text.push_str(text),
            _ => {
                let illegal = || ParseError::Malformed("Illegal UTF8 string in constant pool".into());
                self.text += &String::from_utf16_lossy(&decode_units(raw, major <= 47).ok_or_else(illegal)?);
            }
        }
        Ok(Text { start, end: self.text.len() as u32, file_offset })
    }

    fn check_links(&self, constant: Constant, major: u16) -> Result<(), ParseError> {
        let link = |index: CpIndex, fits: bool| {
            require!(fits, "Invalid constant pool index {index}");
            Ok(())
        };
        let text = |index| link(index, self.is_utf8(index));
        let pair = |index| link(index, matches!(self.get(index), Constant::NameAndType { .. }));
        match constant {
            Constant::Class { name: index }
            | Constant::String { text: index }
            | Constant::MethodType { descriptor: index } => text(index),
            Constant::Field { class, name_and_type }
            | Constant::Method { class, name_and_type }
            | Constant::InterfaceMethod { class, name_and_type } => {
                link(class, self.is_class(class)).and(pair(name_and_type))
            }
            Constant::NameAndType { name, descriptor } => text(name).and(text(descriptor)),
            Constant::Dynamic { name_and_type, .. } | Constant::InvokeDynamic { name_and_type, .. } => {
                pair(name_and_type)
            }
            Constant::MethodHandle { kind, member } => {
                let fits = match self.get(member) {
                    Constant::Field { .. } => kind.is_field(),
                    Constant::Method { .. } => !kind.is_field() && kind != HandleKind::InvokeInterface,
                    Constant::InterfaceMethod { .. } => match kind {
                        HandleKind::InvokeStatic | HandleKind::InvokeSpecial => major >= 52,
                        _ => kind == HandleKind::InvokeInterface,
                    },
                    _ => false,
                };
                link(member, fits)
            }
            _ => Ok(()),
        }
    }

    /// One more than the highest index.
    pub fn size(&self) -> usize {
        self.entries.len()
    }

    pub fn get(&self, index: CpIndex) -> Constant {
        self.entries.get(usize::from(index)).copied().unwrap_or(Constant::Unusable)
    }

    pub fn iter(&self) -> impl Iterator<Item = (CpIndex, Constant)> + '_ {
        self.entries.iter().enumerate().map(|(index, &constant)| (index as CpIndex, constant))
    }

    pub fn is_utf8(&self, index: CpIndex) -> bool {
        matches!(self.get(index), Constant::Utf8(_))
    }

    pub fn is_class(&self, index: CpIndex) -> bool {
        matches!(self.get(index), Constant::Class { .. })
    }

    /// A `Utf8` constant, for names: an unpaired surrogate has become U+FFFD.
    pub fn utf8(&self, index: CpIndex) -> &str {
        match self.get(index) {
            Constant::Utf8(text) => &self.text[text.start as usize..text.end as usize],
            _ => "",
        }
    }

    /// A `String` or `Utf8` constant exactly, for string literals.
    pub fn utf16(&self, index: CpIndex) -> Vec<u16> {
        match self.get(index) {
            Constant::String { text } => self.utf16(text),
            Constant::Utf8(text) => {
                let mut reader = Reader::new(&self.file[text.file_offset as usize..]);
                let raw = reader.u16().and_then(|length| reader.take(length.into()));
                raw.ok().and_then(|raw| decode_units(raw, true)).unwrap_or_default()
            }
            _ => Vec::new(),
        }
    }

    /// The name in a `Class` constant.
    pub fn class_name(&self, index: CpIndex) -> &str {
        match self.get(index) {
            Constant::Class { name } => self.utf8(name),
            _ => "",
        }
    }

    pub fn name_and_type(&self, index: CpIndex) -> (&str, &str) {
        match self.get(index) {
            Constant::NameAndType { name, descriptor } => (self.utf8(name), self.utf8(descriptor)),
            _ => ("", ""),
        }
    }

    /// A `Field`, `Method` or `InterfaceMethod` constant.
    pub fn member(&self, index: CpIndex) -> MemberRef<'_> {
        let constant = self.get(index);
        let (Constant::Field { class, name_and_type }
        | Constant::Method { class, name_and_type }
        | Constant::InterfaceMethod { class, name_and_type }) = constant
        else {
            return MemberRef::default();
        };
        let (name, descriptor) = self.name_and_type(name_and_type);
        let is_interface = matches!(constant, Constant::InterfaceMethod { .. });
        MemberRef { class_index: class, class: self.class_name(class), name, descriptor, is_interface }
    }

    /// A `Dynamic` or `InvokeDynamic` constant.
    pub fn dynamic(&self, index: CpIndex) -> DynamicRef<'_> {
        match self.get(index) {
            Constant::Dynamic { bootstrap, name_and_type } | Constant::InvokeDynamic { bootstrap, name_and_type } => {
                let (name, descriptor) = self.name_and_type(name_and_type);
                DynamicRef { bootstrap, name, descriptor }
            }
            _ => DynamicRef::default(),
        }
    }

    /// The descriptor of a member reference, a dynamic site or constant, or a method type.
    pub fn descriptor(&self, index: CpIndex) -> &str {
        match self.get(index) {
            Constant::MethodType { descriptor } => self.utf8(descriptor),
            Constant::Dynamic { .. } | Constant::InvokeDynamic { .. } => self.dynamic(index).descriptor,
            _ => self.member(index).descriptor,
        }
    }
}

/// Decodes modified UTF-8, one UTF-16 unit to a sequence. Old compilers wrote sequences longer than they needed to.
fn decode_units(mut raw: &[u8], allow_overlong: bool) -> Option<Vec<u16>> {
    let mut units = Vec::with_capacity(raw.len());
    while let Some(&first) = raw.split_off_first() {
        let (bits, following, least) = match first {
            0x01..=0x7F => (first, 0, 0),
            0xC0..=0xDF => (first & 0x1F, 1, 0x80),
            0xE0..=0xEF => (first & 0x0F, 2, 0x800),
            _ => return None,
        };
        let mut unit = u16::from(bits);
        for &byte in raw.split_off(..following)? {
            if byte & 0xC0 != 0x80 {
                return None;
            }
            unit = unit << 6 | u16::from(byte & 0x3F);
        }
        let is_nul = unit == 0 && following == 1;
        if unit < least && !is_nul && !allow_overlong {
            return None;
        }
        units.push(unit);
    }
    Some(units)
}
