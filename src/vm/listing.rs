//! Code in each of its forms: bytecode, IR and wasm. Every line says where it came from, which is what links them.

use super::Vm;
use super::core::Core;
use crate::classfile::{self, Constant, ConstantPool, Instruction, Op, descriptor};
use crate::compiler::wasm::{self, Part};
use crate::events::PassListing;
use crate::runtime::{MethodId, Runtime};
use crate::{compiler, natives};
use serde::Serialize;

/// A compilation in each of its forms.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Listing {
    /// The compiled method, then those that were inlined.
    pub methods: Vec<MethodListing>,
    pub passes: Vec<PassListing>,
    pub wasm: Vec<WasmLine>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct MethodListing {
    pub method: String,
    pub descriptor: String,
    pub loader_id: u32,
    pub source_file: Option<String>,
    pub instructions: Vec<BytecodeLine>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct BytecodeLine {
    pub bci: u32,
    pub line: Option<u32>,
    pub text: String,
    /// The text for a narrow column: `invokevirtual PrintStream.println(int)`.
    pub brief: String,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct WasmLine {
    pub text: String,
    /// The IR node that it was emitted for.
    pub node: Option<u32>,
    /// The block whose terminator it was emitted for.
    pub ends_block: Option<u32>,
}

impl Vm {
    /// The IR of each compilation that is still installed, in the form that [`Vm::rewrite_ir`] reads.
    #[doc(hidden)]
    pub fn compiled_ir(&self) -> Vec<String> {
        let Some(Core { runtime, engine }) = self.core.as_deref() else { return Vec::new() };
        engine
            .code_cache()
            .iter()
            .filter(|code| code.is_valid())
            .map(|code| compiler::write_ir(runtime, &code.compilation))
            .collect()
    }

    /// Runs passes on the text of a graph, whose classes this VM has loaded. It is how the passes are tested.
    #[doc(hidden)]
    pub fn rewrite_ir(&self, text: &str, passes: &[&str]) -> Result<String, String> {
        compiler::rewrite_ir(&self.core.as_deref().ok_or("the VM has not run")?.runtime, text, passes)
    }

    pub(super) fn running_method(&self) -> Option<MethodListing> {
        let Core { runtime, engine } = self.core.as_deref()?;
        bytecode_of(runtime, engine.innermost()?.method)
    }

    /// Only code that was compiled during a [`Vm::step`] has kept its passes.
    pub(super) fn listing(&self, compile: u32) -> Option<Listing> {
        let Core { runtime, engine } = self.core.as_deref()?;
        let compilation = &engine.code_cache().iter().rfind(|code| code.compilation.id == compile)?.compilation;
        let mut methods = vec![compilation.method];
        for &method in &compilation.inlined {
            if !methods.contains(&method) {
                methods.push(method);
            }
        }
        let target = self.settings().arch.target();
        let wasm = wasm::text(compilation, runtime, target, &|method| natives::table().is_leaf(runtime, method));
        Some(Listing {
            methods: methods.into_iter().filter_map(|method| bytecode_of(runtime, method)).collect(),
            passes: compilation.listings.clone(),
            wasm: wasm.into_iter().filter_map(wasm_line).collect(),
        })
    }
}

/// Branch hints are left out, since they are no instructions. Blocks nest deeply, so each indents by one space.
fn wasm_line(wasm::Line { text, part }: wasm::Line) -> Option<WasmLine> {
    const DEEPEST: usize = 12;
    let code = Some(text.trim_start()).filter(|code| !code.starts_with("(@metadata"))?;
    let indent = ((text.len() - code.len()) / 2).min(DEEPEST);
    let (node, ends_block) = match part {
        Part::Node(node) => (Some(node.raw()), None),
        Part::Terminator(block) => (None, Some(block.raw())),
        Part::Frame => (None, None),
    };
    Some(WasmLine { text: format!("{:indent$}{code}", ""), node, ends_block })
}

fn bytecode_of(runtime: &Runtime, method: MethodId) -> Option<MethodListing> {
    let (file, code) = (runtime.classes.file(runtime.classes.method(method).class), runtime.classes.code(method)?);
    let instructions = classfile::decode(code, &file.pool).ok()?.into_iter().map(|instruction| BytecodeLine {
        bci: instruction.bci,
        line: runtime.classes.line_at(method, instruction.bci),
        text: instruction.text(&file.pool),
        brief: brief(&instruction, &file.pool),
    });
    let (descriptor, loader_id) = runtime.classes.method_identity(method);
    Some(MethodListing {
        method: runtime.classes.method_name(method),
        descriptor,
        loader_id,
        source_file: file.source_file().map(str::to_owned),
        instructions: instructions.collect(),
    })
}

fn brief(instruction: &Instruction, pool: &ConstantPool) -> String {
    let simple = |name: &str| name.rsplit(['/', '.']).next().unwrap_or(name).to_owned();
    let operand = match instruction.op {
        Op::Invoke(_, index) if matches!(pool.get(index), Constant::InvokeDynamic { .. }) => {
            pool.dynamic(index).name.to_owned()
        }
        Op::Invoke(_, index) => {
            let method = pool.member(index);
            let parameters = descriptor::parameters(method.descriptor).map(|it| simple(&descriptor::source_name(it)));
            format!("{}.{}({})", simple(method.class), method.name, parameters.collect::<Vec<_>>().join(", "))
        }
        Op::GetStatic(index, _) | Op::PutStatic(index, _) | Op::GetField(index, _) | Op::PutField(index, _) => {
            let field = pool.member(index);
            format!("{}.{}", simple(field.class), field.name)
        }
        _ => return instruction.text(pool),
    };
    format!("{} {operand}", instruction.mnemonic())
}
