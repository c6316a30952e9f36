//! A method's code, with its exception handlers and debug tables.

use bytes::Bytes;

use super::error::require;
use super::reader::Reader;
use super::{Attributes, Bci, ConstantPool, CpIndex, ParseError, Slot};

#[derive(Clone, Debug)]
pub struct Code {
    pub max_stack: u16,
    pub max_locals: u16,
    pub bytes: Bytes,
    /// In the order in which they are tried.
    pub handlers: Vec<Handler>,
    pub attributes: Attributes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Handler {
    pub start: Bci,
    /// Exclusive.
    pub end: Bci,
    pub target: Bci,
    /// `None` catches everything.
    pub class: Option<CpIndex>,
}

impl Handler {
    pub fn covers(&self, bci: Bci) -> bool {
        (self.start..self.end).contains(&bci)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LocalVariable<'a> {
    pub start: Bci,
    /// Exclusive.
    pub end: Bci,
    pub slot: Slot,
    pub name: &'a str,
    pub descriptor: &'a str,
}

impl Code {
    pub(super) fn parse(file: &Bytes, body: &[u8]) -> Result<Code, ParseError> {
        let reader = &mut Reader::new(body);
        let (max_stack, max_locals, length) = (reader.u16()?, reader.u16()?, reader.u32()?);
        require!((1..=0xFFFF).contains(&length), "Invalid method Code length {length}");
        let bytes = file.slice_ref(reader.take(length as usize)?);
        let handlers = reader.list(|reader| {
            let [start, end, target] = [reader.u16()?, reader.u16()?, reader.u16()?].map(Bci::from);
            require!(start < end && end <= length, "Illegal exception table range");
            require!(target < length, "Illegal exception table handler");
            Ok(Handler { start, end, target, class: Some(reader.u16()?).filter(|&index| index != 0) })
        })?;
        let attributes = Attributes::parse(file, reader)?;
        require!(reader.rest().is_empty(), "Code segment has wrong length");
        Ok(Code { max_stack, max_locals, bytes, handlers, attributes })
    }

    /// The rows of every debug table with this name, each row being `N` 16-bit numbers.
    pub(super) fn rows<const N: usize>(&self, pool: &ConstantPool, name: &str) -> impl Iterator<Item = [u16; N]> {
        let rows = self.attributes.all(pool, name).flat_map(|table| table.get(2..).unwrap_or(&[]).chunks_exact(2 * N));
        rows.map(|row| std::array::from_fn(|column| u16::from_be_bytes([row[2 * column], row[2 * column + 1]])))
    }

    /// Where each source line's code starts, in no particular order.
    pub fn lines(&self, pool: &ConstantPool) -> impl Iterator<Item = (Bci, u16)> {
        self.rows(pool, "LineNumberTable").map(|[start, line]| (start.into(), line))
    }

    /// The source line of an instruction, if the class has line tables.
    pub fn line_at(&self, pool: &ConstantPool, bci: Bci) -> Option<u16> {
        // Ties go as in HotSpot: to the first row that starts exactly here, or else to the last of the nearest.
        let exact = self.lines(pool).find(|&(start, _)| start == bci);
        let nearest = || self.lines(pool).filter(|&(start, _)| start < bci).max_by_key(|&(start, _)| start);
        exact.or_else(nearest).map(|(_, line)| line)
    }

    pub fn local_variables<'a>(&self, pool: &'a ConstantPool) -> impl Iterator<Item = LocalVariable<'a>> {
        self.rows(pool, "LocalVariableTable").map(|[start, length, name, descriptor, slot]| LocalVariable {
            start: start.into(),
            end: Bci::from(start) + Bci::from(length),
            slot,
            name: pool.utf8(name),
            descriptor: pool.utf8(descriptor),
        })
    }

    /// The source variable that a local holds at an instruction, if the class was compiled with `-g`.
    pub fn local_variable<'a>(&self, pool: &'a ConstantPool, slot: Slot, bci: Bci) -> Option<LocalVariable<'a>> {
        self.local_variables(pool).find(|local| local.slot == slot && (local.start..local.end).contains(&bci))
    }
}
