//! Code in each of its forms: bytecode, IR and wasm. Every line says where it came from, which is what links them.

use super::Vm;
use super::bytecode::{MethodListing, bytecode_of};
use super::core::Core;
use crate::compiler::history::IrHistory;
use crate::compiler::wasm::{self, Part};
use crate::{compiler, natives};
use serde::Serialize;

/// A compilation in each of its forms.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Listing {
    /// The compiled method, then those that were inlined.
    pub methods: Vec<MethodListing>,
    pub ir: IrHistory,
    pub wasm: Vec<WasmLine>,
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
            ir: compilation.history.clone(),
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
