//! What the engine knows about each method: its decodings and its native, which it finds when they are first needed.

use super::interpreter::Decoded;
use super::native::NativeId;
use super::{Machine, NativeCall, record};
use crate::classfile::{Flow, Kind};
use crate::heap::{Cell, Value};
use crate::runtime::{Attempt, Halt, Interrupt, MethodId, NativeState, Runtime};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Known {
    /// Indices into the engine's decodings.
    pub fused: Option<u32>,
    plain: Option<u32>,
    /// `None` until the method is first called.
    outline: Option<Outline>,
}

/// All that it takes to call a method without giving it a frame.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Outline {
    native: Option<NativeId>,
    pub result: Option<Kind>,
    pub arguments: u8,
    /// A bit for each of the first arguments that takes two slots, and for each that takes half a word.
    pub wide: u8,
    pub narrow: u8,
}

impl Outline {
    pub const MOST_ARGUMENTS: usize = u8::BITS as usize;
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Methods(Vec<Known>);

impl Methods {
    #[inline]
    pub fn get(&self, method: MethodId) -> Known {
        self.0.get(method.index()).copied().unwrap_or_default()
    }

    fn get_mut(&mut self, method: MethodId) -> &mut Known {
        if method.index() >= self.0.len() {
            self.0.resize(method.index() + 1, Known::default());
        }
        &mut self.0[method.index()]
    }

    pub fn decoded(&self) -> Vec<MethodId> {
        (0..)
            .map(MethodId::from_raw)
            .zip(&self.0)
            .filter(|(_, known)| known.fused.is_some())
            .map(|(id, _)| id)
            .collect()
    }
}

pub(super) fn out_of_code_space<E>(_: E) -> Interrupt {
    Interrupt::halt(Halt::Limit("the program has more code than Siphon has room for".into()))
}

/// `None` for a native method.
pub(super) fn analyse(runtime: &Runtime, method: MethodId) -> Attempt<Option<Flow>> {
    let analyse =
        |_| Flow::new(runtime.classes.file(runtime.classes.method(method).class), runtime.classes.method_info(method));
    let refuse =
        |error| Interrupt::throw("java/lang/VerifyError", format!("{}: {error}", runtime.classes.method_name(method)));
    runtime.classes.code(method).map(analyse).transpose().map_err(refuse)
}

impl Machine<'_> {
    #[inline]
    pub(super) fn outline(&mut self, method: MethodId) -> Outline {
        let known = self.engine.methods.0.get(method.index()).and_then(|known| known.outline);
        known.unwrap_or_else(|| self.draw_outline(method))
    }

    #[cold]
    fn draw_outline(&mut self, method: MethodId) -> Outline {
        let info = self.runtime.classes.method_info(method);
        let bits = |test: fn(Kind) -> bool| {
            (0..u8::BITS).zip(info.argument_kinds()).map(|(index, kind)| u8::from(test(kind)) << index).sum()
        };
        let outline = Outline {
            native: self.natives.of(self.runtime, method),
            result: info.signature.result_kind(),
            arguments: info.argument_kinds().count() as u8,
            wide: bits(Kind::is_wide),
            narrow: bits(|kind| matches!(kind, Kind::Int | Kind::Float)),
        };
        if let Some(id) = outline.native.filter(|&id| self.natives.get(id).is_leaf) {
            self.runtime.heap.set(self.runtime.classes.method(method).record.at(record::LEAF), u32::from(id) + 1);
        }
        *self.engine.methods.get_mut(method).outline.insert(outline)
    }

    #[inline]
    pub(super) fn result_kind(&mut self, method: MethodId) -> Option<Kind> {
        self.outline(method).result
    }

    #[inline]
    pub(super) fn is_leaf(&mut self, method: MethodId) -> bool {
        self.outline(method).native.is_some_and(|id| self.natives.get(id).is_leaf)
    }

    /// Runs a method with no frame, if it is a leaf and can finish that way.
    #[inline]
    pub(super) fn try_leaf(&mut self, method: MethodId, arguments: &[Value]) -> Option<Value> {
        self.outline(method);
        self.try_outlined_leaf(self.runtime.classes.method(method).record, arguments)
    }

    /// The same, given the record. A method that has no outline yet counts as no leaf.
    #[inline(always)]
    pub(super) fn try_outlined_leaf(&mut self, method: Cell, arguments: &[Value]) -> Option<Value> {
        let id = self.runtime.heap.get::<u32>(method.at(record::LEAF)).checked_sub(1)?;
        self.settle();
        let body = self.natives.get(id as NativeId).body;
        let mut call = self.native_call(self.runtime.heap.method_at(method), arguments);
        let result = body(&mut call).ok()?;
        call.pay();
        if self.runtime.heap.wants_collection() {
            self.want_poll();
        }
        Some(result)
    }

    #[inline]
    fn native_call<'c>(&'c mut self, method: MethodId, arguments: &'c [Value]) -> NativeCall<'c> {
        let Machine { engine, runtime, host, .. } = self;
        NativeCall {
            runtime,
            host: &mut **host,
            thread: engine.thread,
            method,
            arguments,
            resumed: None,
            has_frame: false,
            engine,
            work: Default::default(),
        }
    }

    /// Runs a native method, whose frame is the youngest.
    pub(super) fn call_native(
        &mut self,
        method: MethodId,
        arguments: &[Value],
        resumed: Option<NativeState>,
    ) -> Attempt<Value> {
        if let Some(id) = self.outline(method).native {
            let body = self.natives.get(id).body;
            let mut call = NativeCall { resumed, has_frame: true, ..self.native_call(method, arguments) };
            let outcome = body(&mut call);
            // How often a native has to wait for the host must not show in the cost.
            if !matches!(outcome, Err(Interrupt::NeedInput | Interrupt::NeedPack(_))) {
                call.pay();
            }
            return outcome;
        }
        let (holder, name) = (self.runtime.classes.holder(method), &*self.runtime.classes.method_info(method).name);
        let feature = match self.natives.explain_missing {
            // These only prepare a class's C code.
            _ if holder.is_jdk() && ["registerNatives", "initIDs"].contains(&name) => return Ok(Value::VOID),
            Some(explain) if holder.is_jdk() => explain(&holder.name, name),
            _ => {
                format!(
                    "the native method {} needs JNI, which is outside the subset",
                    self.runtime.classes.method_name(method)
                )
            }
        };
        Err(Interrupt::halt(Halt::Unsupported(feature)))
    }

    /// The index of the decoding that calls enter.
    #[inline]
    pub(super) fn decoding(&mut self, method: MethodId) -> Attempt<u32> {
        self.engine.methods.get(method).fused.map_or_else(|| self.decode(method), Ok)
    }

    #[cold]
    fn decode(&mut self, method: MethodId) -> Attempt<u32> {
        let flow = analyse(self.runtime, method)?;
        if let Some(flow) = &flow {
            self.runtime.check_uninterruptible(method, flow.all_instructions());
            if self.profiles_at_once(method) {
                self.runtime
                    .profiles
                    .start(&mut self.runtime.heap, &self.runtime.classes, method, flow.all_instructions())
                    .map_err(out_of_code_space)?;
            }
        }
        let decoded = Decoded::new(self.runtime, self.engine.convention(), method, flow.as_ref(), None);
        let decoded = decoded.map_err(out_of_code_space)?;
        self.runtime.heap.set(self.runtime.classes.method(method).record.at(record::ENTRY), decoded.header());
        let index = self.engine.decodings.add(decoded);
        self.engine.methods.get_mut(method).fused = Some(index);
        self.set_call_trigger(method);
        self.wind_loop_countdown(method);
        Ok(index)
    }

    /// A decoding that can be stopped or resumed at any bytecode.
    pub(super) fn plain_decoding(&mut self, method: MethodId) -> Attempt<Arc<Decoded>> {
        let fused = self.decoding(method)?;
        let fused = self.engine.decodings.get(fused).clone();
        if fused.plain {
            return Ok(fused);
        }
        let index = match self.engine.methods.get(method).plain {
            Some(index) => index,
            None => {
                let flow = analyse(self.runtime, method)?;
                let plain = Decoded::new(self.runtime, self.engine.convention(), method, flow.as_ref(), Some(&fused));
                *self
                    .engine
                    .methods
                    .get_mut(method)
                    .plain
                    .insert(self.engine.decodings.add(plain.map_err(out_of_code_space)?))
            }
        };
        Ok(self.engine.decodings.get(index).clone())
    }

    /// Starts to profile a method that has been running without.
    pub(super) fn start_profile(&mut self, method: MethodId) -> Attempt<()> {
        let Some(flow) = analyse(self.runtime, method)? else { return Ok(()) };
        self.runtime
            .profiles
            .start(&mut self.runtime.heap, &self.runtime.classes, method, flow.all_instructions())
            .map_err(out_of_code_space)?;
        let known = self.engine.methods.get(method);
        for index in known.fused.into_iter().chain(known.plain) {
            self.engine.decodings.get(index).attach_profile(self.runtime);
        }
        Ok(())
    }
}
