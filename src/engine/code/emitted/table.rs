//! The VM's own function table, which all the VMs of a process share with their emitted code.

#![allow(unsafe_code)]

use std::cell::RefCell;

/// The table is grown by this much at a time, because growing it costs time for every module that imports it.
const GROWTH: u32 = 512;

#[derive(Default)]
struct Shared {
    free: Vec<u32>,
    modules: u32,
}

thread_local!(static SHARED: RefCell<Shared> = RefCell::default());

/// One VM's share of the table. Dropping it lets the browser free the modules.
#[derive(Default)]
pub(super) struct Slots {
    taken: Vec<u32>,
    modules: u32,
}

impl Slots {
    pub fn take(&mut self) -> Result<u32, String> {
        let slot = SHARED.with_borrow_mut(|shared| {
            if shared.free.is_empty() {
                let first = grow(GROWTH)?;
                shared.free.extend((first..first + GROWTH).rev());
            }
            shared.free.pop().ok_or_else(String::new)
        })?;
        self.taken.push(slot);
        Ok(slot)
    }

    /// Does nothing unless the slot is one of these.
    pub fn give_back(&mut self, slot: u32) {
        if let Some(index) = self.taken.iter().position(|&taken| taken == slot) {
            clear(slot);
            SHARED.with_borrow_mut(|shared| shared.free.push(self.taken.swap_remove(index)));
        }
    }

    pub fn count_module(&mut self) {
        self.modules += 1;
        SHARED.with_borrow_mut(|shared| shared.modules += 1);
    }

    /// In all the VMs that are alive.
    pub fn modules_in_process() -> u32 {
        SHARED.with_borrow(|shared| shared.modules)
    }
}

impl Drop for Slots {
    fn drop(&mut self) {
        for &slot in &self.taken {
            clear(slot);
        }
        // A VM that is itself kept in a thread-local may outlive the table's books.
        let _ = SHARED.try_with(|shared| {
            let mut shared = shared.borrow_mut();
            shared.free.append(&mut self.taken);
            shared.modules -= self.modules;
        });
    }
}

#[inline]
pub fn call_adapter(adapter: u32, top: u32, fuel: i32, method: u32) -> i32 {
    // SAFETY: in wasm a function pointer is a table index, and `call_indirect` checks the function's type. The
    // function does what the stepper would: it touches only the heap and the exchange.
    let function: extern "C" fn(u32, i32, u32) -> i32 = unsafe { std::mem::transmute(adapter as usize) };
    function(top, fuel, method)
}

#[inline]
pub fn call_resuming(slot: u32, top: u32, fuel: i32) -> i32 {
    // SAFETY: as above.
    let function: extern "C" fn(u32, i32) -> i32 = unsafe { std::mem::transmute(slot as usize) };
    function(top, fuel)
}

#[cfg(target_arch = "wasm32")]
mod javascript {
    use wasm_bindgen::prelude::*;

    #[wasm_bindgen]
    extern "C" {
        type Table;
        #[wasm_bindgen(method, catch)]
        fn grow(this: &Table, slots: u32) -> Result<u32, js_sys::Error>;
        #[wasm_bindgen(method)]
        fn get(this: &Table, slot: u32) -> js_sys::Function;
        #[wasm_bindgen(method)]
        fn set(this: &Table, slot: u32, function: JsValue);
    }

    pub fn grow(slots: u32) -> Result<u32, String> {
        wasm_bindgen::function_table().unchecked_into::<Table>().grow(slots).map_err(|error| error.to_string().into())
    }

    pub fn clear(slot: u32) {
        wasm_bindgen::function_table().unchecked_into::<Table>().set(slot, JsValue::NULL);
    }

    /// Calls a probe by way of JavaScript, which alone can catch the overflow of the host's stack.
    pub fn call_until_overflow(slot: u32, top: u32) {
        let probe = wasm_bindgen::function_table().unchecked_into::<Table>().get(slot);
        let _overflow = probe.call1(&JsValue::NULL, &top.into());
    }
}

#[cfg(target_arch = "wasm32")]
pub(super) use javascript::call_until_overflow;
#[cfg(target_arch = "wasm32")]
use javascript::{clear, grow};

#[cfg(not(target_arch = "wasm32"))]
fn grow(_: u32) -> Result<u32, String> {
    Err("the native build has no table".into())
}

#[cfg(not(target_arch = "wasm32"))]
fn clear(_: u32) {}

#[cfg(not(target_arch = "wasm32"))]
pub(super) fn call_until_overflow(_: u32, _: u32) {}
