//! Making objects and arrays, and the classes of arrays, which come into being when they are first needed.

use crate::heap::Ref;
use crate::runtime::{Attempt, ClassId, Interrupt, Runtime};

impl Runtime {
    /// An object with every field zero. The caller has seen to the class's initialisation.
    #[inline]
    pub fn new_object(&mut self, class: ClassId) -> Attempt<Ref> {
        Ok(self.heap.new_instance(self.classes[class].record)?)
    }

    /// The class of arrays of `component`, which is not `void`.
    pub fn array_of(&mut self, component: ClassId) -> Attempt<ClassId> {
        if let Some(array) = self.classes[component].array {
            return Ok(array);
        }
        // The display of `String[]` holds `Object[]`, so the arrays of the superclasses come first.
        let above =
            std::iter::successors(self.classes.display_parent(component), |&class| self.classes.display_parent(class));
        let missing: Vec<_> = above.take_while(|&class| self.classes[class].array.is_none()).collect();
        for class in missing.into_iter().rev() {
            self.array_of(class)?;
        }
        self.add_fileless(self.classes.array_class(component, &self.known))
    }

    #[inline]
    pub fn new_array(&mut self, array_class: ClassId, length: i32) -> Attempt<Ref> {
        match length {
            ..0 => Err(Interrupt::negative_array_size(length)),
            0x7fff_fffe.. => {
                Err(Interrupt::throw("java/lang/OutOfMemoryError", "Requested array size exceeds VM limit"))
            }
            _ => Ok(self.heap.new_array(self.classes[array_class].record, length as u32)?),
        }
    }

    /// `multianewarray`. The class has at least as many dimensions as there are lengths, and there is a length.
    pub fn new_multi_array(&mut self, array_class: ClassId, lengths: &[i32]) -> Attempt<Ref> {
        if let Some(&negative) = lengths.iter().find(|&&length| length < 0) {
            return Err(Interrupt::negative_array_size(negative));
        }
        let array = self.new_array(array_class, lengths[0])?;
        if let (Some(component), inner @ [_, ..]) = (self.classes[array_class].component(), &lengths[1..]) {
            for index in 0..lengths[0] as u32 {
                let element = self.new_multi_array(component, inner)?;
                self.heap.set_element_ref(array, index, element);
            }
        }
        Ok(array)
    }

    pub fn new_byte_array(&mut self, bytes: &[u8]) -> Attempt<Ref> {
        let array = self.heap.new_array(self.classes[self.known.byte_array].record, bytes.len() as u32)?;
        self.heap.array_bytes_mut(array).copy_from_slice(bytes);
        Ok(array)
    }

    /// An array of `component` that holds these elements.
    pub fn new_ref_array(&mut self, component: ClassId, elements: &[Ref]) -> Attempt<Ref> {
        let class = self.array_of(component)?;
        let array = self.heap.new_array(self.classes[class].record, elements.len() as u32)?;
        for (index, &element) in (0..).zip(elements) {
            self.heap.set_element_ref(array, index, element);
        }
        Ok(array)
    }

    /// A `long[]`.
    pub fn new_long_array(&mut self, elements: impl ExactSizeIterator<Item = u64>) -> Attempt<Ref> {
        let array =
            self.new_array(self.classes.primitive_array(crate::classfile::FieldType::Long), elements.len() as i32)?;
        for (index, element) in (0..).zip(elements) {
            self.heap.set_element(array, index, element);
        }
        Ok(array)
    }

    /// A `Class[]`.
    pub fn new_class_array(&mut self, classes: &[ClassId]) -> Attempt<Ref> {
        let mirrors: Vec<_> = classes.iter().map(|&class| self.mirror(class)).collect();
        self.new_ref_array(self.known.class, &mirrors)
    }

    pub fn new_string_array(&mut self, texts: &[impl AsRef<str>]) -> Attempt<Ref> {
        let strings = texts.iter().map(|text| self.new_string(text.as_ref())).collect::<Attempt<Vec<_>>>()?;
        self.new_ref_array(self.known.string, &strings)
    }
}
