//! Gathers functions into a module, which puts each into the VM's table as it is instantiated.

use super::abi::{Helper, Signature, exchange};
use super::function::{self, Body, load, store, value_type, whole};
use super::{Surroundings, Unit};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use wasm_encoder::ValType::{self, F64, I32};
use wasm_encoder::{BranchHints, CodeSection, ConstExpr, ElementSection, Elements, Function, FunctionSection};
use wasm_encoder::{ImportSection, MemoryType, Module, RefType, TableType, TypeSection};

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

    pub fn of_loop(&mut self) -> u32 {
        self.index(&[I32; 2], &[I32])
    }

    pub fn adapter(&mut self) -> u32 {
        self.index(&[I32; 3], &[I32])
    }

    pub fn helper(&mut self, helper: Helper) -> u32 {
        match helper {
            Helper::Leaf => self.index(&[I32; 5], &[I32]),
            Helper::CopyArray => self.index(&[I32; 7], &[I32]),
            Helper::Link => self.index(&[I32; 4], &[I32]),
            Helper::IsSubtype | Helper::NewMultiArray | Helper::CameBack => self.index(&[I32; 3], &[I32]),
            Helper::TryLock => self.index(&[I32; 2], &[I32]),
            Helper::Unlock => self.index(&[I32; 2], &[]),
            Helper::Remainder => self.index(&[I32, F64, F64], &[F64]),
        }
    }
}

/// A module under construction. Instantiating one has a fixed price, so several functions share it.
pub struct Batch<'a> {
    pub(super) around: Surroundings<'a>,
    pub(super) types: Types,
    functions: FunctionSection,
    elements: ElementSection,
    hints: BranchHints,
    code: CodeSection,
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
        }
    }

    /// Adds a method's or a loop's function, which will go into the table at `slot`.
    pub fn add(&mut self, unit: Unit, slot: u32) {
        self.add_body(unit, slot);
    }

    pub(super) fn add_body(&mut self, unit: Unit, slot: u32) -> Body {
        let index = self.functions.len();
        let type_index = match unit.header {
            None => self.types.method(&Signature::of(unit.compilation, self.around.runtime)),
            Some(_) => self.types.of_loop(),
        };
        let mut body = function::emit(unit, self.around, &mut self.types, index);
        self.hints.function_hints(index, std::mem::take(&mut body.hints));
        self.push(type_index, &body.function, slot);
        body
    }

    /// Adds the function through which Rust calls methods of this signature.
    pub fn add_adapter(&mut self, signature: &Signature, slot: u32) {
        const TARGET: u32 = 2;
        let mut function = Function::new([]);
        let mut code = function.instructions();
        if signature.result.is_some() {
            code.i32_const(0);
        }
        code.local_get(function::TOP).local_get(function::FUEL);
        for (offset, &kind) in (exchange::ARGUMENTS..).step_by(8).zip(&signature.parameters) {
            load(code.i32_const(0), whole(kind), self.around.exchange + offset);
        }
        code.local_get(TARGET).call_indirect(0, self.types.method(signature)).local_set(function::FUEL);
        if let Some(kind) = signature.result {
            store(&mut code, whole(kind), self.around.exchange + exchange::RESULT);
        }
        code.local_get(function::FUEL).end();
        let type_index = self.types.adapter();
        self.push(type_index, &function, slot);
    }

    pub(super) fn push(&mut self, type_index: u32, function: &Function, slot: u32) {
        let index = [self.functions.len()];
        self.elements.active(None, &ConstExpr::i32_const(slot as i32), Elements::Functions(index[..].into()));
        self.functions.function(type_index);
        self.code.function(function);
    }

    pub fn finish(self) -> Vec<u8> {
        self.into_module().finish()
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
