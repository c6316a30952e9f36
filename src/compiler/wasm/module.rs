//! Gathers functions into a module, which puts each into the VM's table as it is instantiated.

use super::abi::{Helper, Signature, exchange};
use super::assembler::{Assembler, FUEL, Operand, value_type};
use super::function::{self, Marks};
use super::shortcuts::{self, Shortcut};
use super::{Start, Surroundings, Unit};
use crate::classfile::Kind;
use crate::runtime::{MethodId, Runtime};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};
use wasm_encoder::ValType::{self, F64, I32};
use wasm_encoder::{
    BranchHint, BranchHints, CodeSection, ConstExpr, ElementSection, Elements, Function, FunctionSection,
};
use wasm_encoder::{
    ImportSection, IndirectNameMap, MemoryType, Module, NameMap, NameSection, RefType, TableType, TypeSection,
};

/// A module's function types: the parameters and the results of each.
#[derive(Default)]
pub(super) struct Types(IndexSet<(Vec<ValType>, Vec<ValType>), FxBuildHasher>);

impl Types {
    fn index(&mut self, parameters: &[ValType], results: &[ValType]) -> u32 {
        self.0.insert_full((parameters.to_vec(), results.to_vec())).0 as u32
    }

    pub fn method(&mut self, signature: &Signature) -> u32 {
        let parameters = [I32, I32].into_iter().chain(signature.parameters.iter().map(|&kind| value_type(kind)));
        let results = signature.result.map(value_type).into_iter().chain([I32]);
        self.0.insert_full((parameters.collect(), results.collect())).0 as u32
    }

    pub fn adapter(&mut self) -> u32 {
        self.index(&[I32; 3], &[I32])
    }

    pub fn helper(&mut self, helper: Helper) -> u32 {
        let (count, has_result) = helper.shape();
        let value_type = if matches!(helper, Helper::Remainder | Helper::FusedMultiplyAdd) { F64 } else { I32 };
        self.index(&[vec![I32], vec![value_type; count]].concat(), &[value_type][..has_result.into()])
    }
}

/// What the functions of one module know of each other.
#[derive(Default)]
pub(super) struct Contents {
    pub types: Types,
    /// How many functions have been given an index. They may be written in any order.
    functions: u32,
    /// The function's index and the code's number, for each of the compiled methods that start in this module.
    pub neighbours: FxHashMap<MethodId, (u32, u32)>,
    shortcuts: IndexMap<MethodId, (Shortcut, u32), FxBuildHasher>,
}

impl Contents {
    fn next_index(&mut self) -> u32 {
        self.functions += 1;
        self.functions - 1
    }

    /// The index of the module's own function for a leaf, if it is one of those that have a shortcut.
    pub fn shortcut(&mut self, leaf: MethodId, runtime: &Runtime) -> Option<u32> {
        if !self.shortcuts.contains_key(&leaf) {
            let shortcut = (Shortcut::of(leaf, runtime)?, self.next_index());
            self.shortcuts.insert(leaf, shortcut);
        }
        Some(self.shortcuts[&leaf].1)
    }
}

struct Written {
    /// What a profiler calls it.
    name: String,
    type_index: u32,
    function: Function,
    hints: Vec<BranchHint>,
}

/// A module under construction. Instantiating one has a fixed price, so several functions share it.
pub struct Batch<'a> {
    around: Surroundings<'a>,
    contents: Contents,
    written: Vec<Option<Written>>,
    elements: ElementSection,
}

impl<'a> Batch<'a> {
    pub fn new(around: Surroundings<'a>) -> Batch<'a> {
        Batch { around, contents: Contents::default(), written: Vec::new(), elements: ElementSection::new() }
    }

    /// Adds functions of compiled code, each of which will go into the table at its slot. They call each other directly.
    pub fn add(&mut self, units: &[(Unit, u32)]) -> Vec<Marks> {
        let indices: Vec<_> = units.iter().map(|&(_, slot)| self.place(slot)).collect();
        for (&(unit, _), &index) in units.iter().zip(&indices).filter(|((unit, _), _)| unit.start == Start::Entry) {
            self.contents.neighbours.insert(unit.compilation.method, (index, unit.code));
        }
        units.iter().zip(indices).map(|(&(unit, _), index)| self.write_unit(unit, index)).collect()
    }

    fn write_unit(&mut self, unit: Unit, index: u32) -> Marks {
        let (runtime, variables) = (self.around.runtime, function::variables(unit.compilation));
        let name = runtime.classes.method_name(unit.compilation.method);
        let (name, signature) = match unit.start {
            Start::Entry => (name, Signature::of(unit.compilation, runtime)),
            Start::Loop(_) => (name + " (loop)", Signature::RESUMING),
            Start::AfterCall(..) => (name + " (after a call)", Signature::RESUMING),
        };
        let mut marks = Marks::new();
        self.write(index, name, &signature, function::locals(&variables), |assembler| {
            marks = function::emit(assembler, unit, variables);
        });
        marks
    }

    /// Adds the function through which Rust calls methods of this signature.
    pub fn add_adapter(&mut self, signature: &Signature, slot: u32) {
        const TARGET: u32 = FUEL + 1;
        let places = (exchange::ARGUMENTS..).step_by(8).zip(&signature.parameters);
        let arguments: Vec<_> = places.map(|(offset, &kind)| Operand::Exchanged(kind, offset)).collect();
        self.add_function("adapter", &Signature::new([Kind::Int], None), Vec::new(), slot, |adapter| {
            let call = |adapter: &mut Assembler| adapter.call_function(TARGET, &arguments, signature.result);
            match signature.result {
                Some(kind) => adapter.assign_with(Operand::Exchanged(kind, exchange::RESULT), call),
                None => call(adapter),
            }
            adapter.push(Operand::FUEL);
        });
    }

    /// Adds whatever `body` writes. The `locals` follow the parameters.
    pub fn add_function(
        &mut self,
        name: &str,
        signature: &Signature,
        locals: Vec<ValType>,
        slot: u32,
        body: impl FnOnce(&mut Assembler),
    ) {
        let index = self.place(slot);
        self.write(index, name.into(), signature, locals, body);
    }

    fn place(&mut self, slot: u32) -> u32 {
        let index = self.contents.next_index();
        self.elements.active(None, &ConstExpr::i32_const(slot as i32), Elements::Functions([index][..].into()));
        index
    }

    fn write(
        &mut self,
        index: u32,
        name: String,
        signature: &Signature,
        locals: Vec<ValType>,
        body: impl FnOnce(&mut Assembler),
    ) {
        let type_index = self.contents.types.method(signature);
        let mut assembler = Assembler::new(self.around, &mut self.contents, locals);
        body(&mut assembler);
        assembler.code().end();
        let written = Written { name, type_index, function: assembler.function, hints: assembler.hints };
        self.written.resize_with(self.contents.functions as usize, || None);
        self.written[index as usize] = Some(written);
    }

    pub fn finish(self) -> Vec<u8> {
        self.finish_with(&IndirectNameMap::new()).0
    }

    /// With names for the functions' locals. Returns the offset of the first function's body too.
    pub(super) fn finish_with(mut self, locals: &IndirectNameMap) -> (Vec<u8>, usize) {
        for (leaf, (shortcut, index)) in std::mem::take(&mut self.contents.shortcuts) {
            let (runtime, locals) = (self.around.runtime, shortcuts::LOCALS.into());
            let signature = Signature::of_method(leaf, runtime);
            self.write(index, runtime.classes.method_name(leaf), &signature, locals, |assembler| {
                shortcuts::write(assembler, shortcut, leaf, &signature);
            });
        }
        let (mut functions, mut hints, mut code) = (FunctionSection::new(), BranchHints::new(), CodeSection::new());
        let (mut names, mut first_body) = (NameMap::new(), None);
        for (index, written) in (0..).zip(self.written.into_iter().flatten()) {
            functions.function(written.type_index);
            hints.function_hints(index, written.hints);
            names.append(index, &written.name);
            first_body.get_or_insert(code.function(&written.function).byte_len() - written.function.byte_len());
        }
        let mut types = TypeSection::new();
        for (parameters, results) in self.contents.types.0 {
            types.ty().function(parameters, results);
        }
        let mut module = Module::new();
        module.section(&types).section(&imports()).section(&functions).section(&self.elements);
        let first_body = module.section(&hints).section(&code).len() - code.byte_len() + first_body.unwrap_or(0);
        let mut name_section = NameSection::new();
        name_section.functions(&names);
        name_section.locals(locals);
        module.section(&name_section);
        (module.finish(), first_body)
    }
}

fn imports() -> ImportSection {
    let memory = MemoryType { minimum: 0, maximum: None, memory64: false, shared: false, page_size_log2: None };
    let table = TableType { element_type: RefType::FUNCREF, table64: false, minimum: 0, maximum: None, shared: false };
    let mut imports = ImportSection::new();
    imports.import("env", "memory", memory).import("env", "table", table);
    imports
}
