//! Java strings, as Rust code reads and makes them.

use crate::heap::{Cell, HeapFull, Ref};
use crate::runtime::stable_hash;
use crate::runtime::{Attempt, Runtime};

const LATIN1: u8 = 0;
const UTF16: u8 = 1;

/// The bytes and coder of a compact string.
fn encode(units: &[u16]) -> (Vec<u8>, u8) {
    if units.iter().all(|&unit| unit <= 0xff) {
        (units.iter().map(|&unit| unit as u8).collect(), LATIN1)
    } else {
        (units.iter().flat_map(|unit| unit.to_le_bytes()).collect(), UTF16)
    }
}

impl Runtime {
    pub fn new_string(&mut self, text: &str) -> Attempt<Ref> {
        if text.is_ascii() {
            return Ok(self.new_encoded(text.as_bytes(), LATIN1)?);
        }
        self.new_string_utf16(&text.encode_utf16().collect::<Vec<_>>())
    }

    pub fn new_string_utf16(&mut self, units: &[u16]) -> Attempt<Ref> {
        let (bytes, coder) = encode(units);
        Ok(self.new_encoded(&bytes, coder)?)
    }

    fn new_encoded(&mut self, bytes: &[u8], coder: u8) -> Result<Ref, HeapFull> {
        let value = self.heap.new_array(self.classes[self.known.byte_array].record, bytes.len() as u32)?;
        self.heap.array_bytes_mut(value).copy_from_slice(bytes);
        let string = self.heap.new_instance(self.classes[self.known.string].record)?;
        self.heap.set_field_ref(string, self.known.string_value, value);
        self.heap.set_field(string, self.known.string_coder, coder);
        Ok(string)
    }

    /// The bytes of a string, and their coder.
    #[inline]
    pub fn encoded(&self, string: Ref) -> (&[u8], u8) {
        let value = self.heap.field_ref(string, self.known.string_value).non_null();
        (value.map_or(&[], |value| self.heap.array_bytes(value)), self.heap.field(string, self.known.string_coder))
    }

    /// The text of a string that is not null. An unpaired surrogate becomes U+FFFD.
    pub fn string(&self, string: Ref) -> String {
        match self.encoded(string) {
            (bytes, LATIN1) => encoding_rs::mem::decode_latin1(bytes).into_owned(),
            _ => String::from_utf16_lossy(&self.string_utf16(string)),
        }
    }

    pub fn string_utf16(&self, string: Ref) -> Vec<u16> {
        match self.encoded(string) {
            (bytes, LATIN1) => bytes.iter().map(|&byte| u16::from(byte)).collect(),
            (bytes, _) => bytes.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair)).collect(),
        }
    }

    /// The slot of the interned string with this text, and the string.
    fn find_interned(&self, hash: u32, text: (&[u8], u8)) -> Option<(usize, Ref)> {
        self.interned.with_hash(hash, &self.heap).find(|&(_, string)| self.encoded(string) == text)
    }

    fn intern_encoded(&mut self, bytes: &[u8], coder: u8) -> Attempt<Cell> {
        let hash = stable_hash(0, bytes);
        if let Some((slot, _)) = self.find_interned(hash, (bytes, coder)) {
            return Ok(self.interned.pin(slot, &mut self.heap)?);
        }
        let string = self.new_encoded(bytes, coder)?;
        let cell = self.heap.allocate_root(string)?;
        self.interned.add_pinned(hash, cell);
        Ok(cell)
    }

    /// The root cell of the interned string with this text.
    pub fn intern_utf16(&mut self, units: &[u16]) -> Attempt<Cell> {
        let (bytes, coder) = encode(units);
        self.intern_encoded(&bytes, coder)
    }

    /// The interned string with this text.
    pub fn intern(&mut self, text: &str) -> Attempt<Ref> {
        let cell = if text.is_ascii() {
            self.intern_encoded(text.as_bytes(), LATIN1)?
        } else {
            self.intern_utf16(&text.encode_utf16().collect::<Vec<_>>())?
        };
        Ok(self.heap.root(cell))
    }

    /// `String.intern`.
    pub fn intern_string(&mut self, string: Ref) -> Ref {
        let text = self.encoded(string);
        let hash = stable_hash(0, text.0);
        if let Some((_, found)) = self.find_interned(hash, text) {
            return found;
        }
        self.interned.add_weak(hash, string);
        string
    }
}
