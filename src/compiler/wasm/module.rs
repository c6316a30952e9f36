//! Gathers functions into a module, which puts each into the VM's table as it is instantiated.

use super::abi::{Helper, Signature, exchange};
use super::assembler::{Assembler, FUEL, Operand, value_type};
use super::function::{self, Marks};
use super::{Start, Surroundings, Unit};
use crate::classfile::Kind;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use wasm_encoder::ValType::{self, F64, I32};
use wasm_encoder::{BranchHints, CodeSection, ConstExpr, ElementSection, Elements, FunctionSection};
use wasm_encoder::{ImportSection, MemoryType, Module, NameMap, NameSection, RefType, TableType, TypeSection};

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
        match helper {
            Helper::Remainder => self.index(&[I32, F64, F64], &[F64]),
            _ => {
                let (ints, has_result) = helper.shape();
                self.index(&vec![I32; 1 + ints], &[I32][..has_result.into()])
            }
        }
    }
}

/// A module under construction. Instantiating one has a fixed price, so several functions share it.
pub struct Batch<'a> {
    around: Surroundings<'a>,
    types: Types,
    functions: FunctionSection,
    elements: ElementSection,
    hints: BranchHints,
    code: CodeSection,
    /// What a profiler calls each function.
    names: NameMap,
}

impl<'a> Batch<'a> {
    pub fn new(around: Surroundings<'a>) -> Batch<'a> {
        Batch {
            around,
            types: Types::default(),
            functions: FunctionSection::new(),
            elements: ElementSection::new(),
            hints: BranchHints::new(),
            code: CodeSection::new(),
            names: NameMap::new(),
        }
    }

    /// Adds a function of compiled code, which will go into the table at `slot`.
    pub fn add(&mut self, unit: Unit, slot: u32) {
        self.add_marked(unit, slot);
    }

    /// Returns the length of its body too.
    pub(super) fn add_marked(&mut self, unit: Unit, slot: u32) -> (Marks, usize) {
        let (index, runtime, variables) = (self.functions.len(), self.around.runtime, function::variables(unit.compilation));
        let name = runtime.classes.method_name(unit.compilation.method);
        let (name, signature) = match unit.start {
            Start::Entry => (name, Signature::of(unit.compilation, runtime)),
            Start::Loop(_) => (name + " (loop)", Signature::RESUMING),
            Start::AfterCall(..) => (name + " (after a call)", Signature::RESUMING),
        };
        let mut marks = Marks::new();
        let length = self.add_function(&name, &signature, function::locals(&variables), slot, |assembler| {
            marks = function::emit(assembler, unit, variables, index);
        });
        (marks, length)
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

    /// Adds whatever `body` writes, and returns its length. The `locals` follow the parameters.
    pub fn add_function(
        &mut self,
        name: &str,
        signature: &Signature,
        locals: Vec<ValType>,
        slot: u32,
        body: impl FnOnce(&mut Assembler),
    ) -> usize {
        let index = self.functions.len();
        self.functions.function(self.types.method(signature));
        let mut assembler = Assembler::new(self.around, &mut self.types, locals);
        body(&mut assembler);
        assembler.code().end();
        self.elements.active(None, &ConstExpr::i32_const(slot as i32), Elements::Functions([index][..].into()));
        self.hints.function_hints(index, assembler.hints);
        self.names.append(index, name);
        self.code.function(&assembler.function);
        assembler.function.byte_len()
    }

    pub fn finish(self) -> Vec<u8> {
        let mut names = NameSection::new();
        names.functions(&self.names);
        let mut module = self.into_module();
        module.section(&names);
        module.finish()
    }

    pub(super) fn into_module(self) -> Module {
        let mut types = TypeSection::new();
        for (parameters, results) in self.types.0 {
            types.ty().function(parameters, results);
        }
        let memory = MemoryType { minimum: 0, maximum: None, memory64: false, shared: false, page_size_log2: None };
        let table =
            TableType { element_type: RefType::FUNCREF, table64: false, minimum: 0, maximum: None, shared: false };
        let mut imports = ImportSection::new();
        imports.import("env", "memory", memory).import("env", "table", table);
        let mut module = Module::new();
        module.section(&types).section(&imports).section(&self.functions).section(&self.elements);
        module.section(&self.hints).section(&self.code);
        module
    }
}
