//! The constants of a pool that need no class: numbers and strings.

use crate::classfile::{Constant, CpIndex};
use crate::heap::{Cell, Value};
use crate::runtime::{Attempt, ClassId, Interrupt, Resolved, Runtime};

impl Runtime {
    /// The root cell of a string constant, which is interned.
    pub(in crate::runtime) fn resolve_string(&mut self, class: ClassId, index: CpIndex) -> Attempt<Cell> {
        if let Some(Resolved::Object(cell)) = self.classes.remembered(class, index) {
            return Ok(cell);
        }
        let cell = self.intern_utf16(&self.classes.file(class).pool.utf16(index))?;
        self.classes.remember(class, index, Resolved::Object(cell));
        Ok(cell)
    }

    /// A number or a string.
    pub(in crate::runtime) fn literal(&mut self, class: ClassId, index: CpIndex) -> Attempt<Value> {
        Ok(match self.classes.file(class).pool.get(index) {
            Constant::Int(value) => value.into(),
            Constant::Long(value) => value.into(),
            Constant::Float(value) => value.into(),
            Constant::Double(value) => value.into(),
            Constant::String { .. } => {
                let cell = self.resolve_string(class, index)?;
                self.heap.root(cell).into()
            }
            _ => return Err(Interrupt::throw("java/lang/ClassFormatError", format!("Constant {index} is no literal"))),
        })
    }
}
