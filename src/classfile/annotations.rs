//! Annotations, as far as the VM cares: their names and simple values. No class is loaded to read them.

use super::reader::Reader;
use super::{Attributes, Constant, ConstantPool};

/// Deeper nesting than this ends the reading, so that a hostile file cannot exhaust the host's stack.
const MAX_NESTING: u32 = 64;

#[derive(Clone, Debug, PartialEq)]
pub struct Annotation<'a> {
    /// In internal form: `org/vmmagic/pragma/NoInline`.
    pub name: &'a str,
    /// Whether reflection sees it.
    pub visible: bool,
    pub elements: Vec<(&'a str, ElementValue<'a>)>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ElementValue<'a> {
    /// A number, boolean or char.
    Primitive(Constant),
    String(&'a str),
    /// The name of an enum constant.
    Enum(&'a str),
    /// A descriptor.
    Class(&'a str),
    Annotation(Annotation<'a>),
    Array(Vec<ElementValue<'a>>),
}

impl<'a> Annotation<'a> {
    pub fn element(&self, name: &str) -> Option<&ElementValue<'a>> {
        self.elements.iter().find(|(each, _)| *each == name).map(|(_, value)| value)
    }
}

impl Attributes {
    /// The visible and the invisible annotations. A malformed table is no error: it gives what precedes the fault.
    pub fn annotations<'a>(&self, pool: &'a ConstantPool) -> Vec<Annotation<'a>> {
        let mut annotations = Vec::new();
        for (name, body) in self.iter() {
            let visible = match pool.utf8(name) {
                "RuntimeVisibleAnnotations" => true,
                "RuntimeInvisibleAnnotations" => false,
                _ => continue,
            };
            let mut table = Table { reader: Reader::new(body), pool, visible };
            let count = table.u16().unwrap_or(0);
            annotations.extend((0..count).map_while(|_| table.annotation(0)));
        }
        annotations
    }
}

struct Table<'bytes, 'a> {
    reader: Reader<'bytes>,
    pool: &'a ConstantPool,
    visible: bool,
}

impl<'a> Table<'_, 'a> {
    fn u16(&mut self) -> Option<u16> {
        self.reader.u16().ok()
    }

    fn text(&mut self) -> Option<&'a str> {
        self.u16().map(|index| self.pool.utf8(index))
    }

    fn annotation(&mut self, depth: u32) -> Option<Annotation<'a>> {
        let name = super::descriptor::class_name(self.text()?)?;
        let elements = (0..self.u16()?).map(|_| Some((self.text()?, self.value(depth)?))).collect::<Option<_>>()?;
        Some(Annotation { name, visible: self.visible, elements })
    }

    fn value(&mut self, depth: u32) -> Option<ElementValue<'a>> {
        if depth > MAX_NESTING {
            return None;
        }
        Some(match self.reader.u8().ok()? {
            b'B' | b'C' | b'D' | b'F' | b'I' | b'J' | b'S' | b'Z' => {
                ElementValue::Primitive(self.pool.get(self.u16()?))
            }
            b's' => ElementValue::String(self.text()?),
            b'e' => ElementValue::Enum(self.text().and_then(|_| self.text())?),
            b'c' => ElementValue::Class(self.text()?),
            b'@' => ElementValue::Annotation(self.annotation(depth + 1)?),
            b'[' => ElementValue::Array((0..self.u16()?).map(|_| self.value(depth + 1)).collect::<Option<_>>()?),
            _ => return None,
        })
    }
}
