//! Decides when code is worth emitting.
//!
//! Nobody knows how long a piece of code will go on running. So it is emitted once it has lost about as much time for
//! want of a function as a function costs, which is never worse than twice the best choice. That loss is its *heat*.

use super::table::Slots;
use super::{Emitted, Interpreted};
use crate::engine::code::compiled::{CodeId, Position};
use crate::engine::code::interpreted::Decoded;

/// Browsers run out of address space for code at about ten thousand modules.
pub(super) const MOST_MODULES: u32 = 3000;
/// For one VM. Machine code takes several times as much.
pub(super) const MOST_BYTES: usize = 48 << 20;

impl Emitted {
    /// Adds to the heat of an entry point that has no function. Returns whether it is time for [`Self::emit_waiting`].
    /// One that is `warm` joins the next module, and one that is `hot` is worth a module to itself.
    pub fn warm_up(&mut self, code: CodeId, at: Option<Position>, more: u32, [warm, hot]: [u32; 2]) -> bool {
        let hot = self.module_price(hot);
        let entry = self.entry_point(code, at);
        let (before, heat) = (entry.heat, entry.heat.saturating_add(more));
        entry.heat = heat;
        if before < warm.max(1) && heat >= warm {
            self.waiting.push((code, at));
        }
        u64::from(heat) >= hot && self.waiting.contains(&(code, at)) && self.notice.is_none()
    }

    /// It rises with their number, so that a large program gathers more in each and stays within the limit.
    fn module_price(&self, first: u32) -> u64 {
        const MODULES_TO_DOUBLE: u64 = 256;
        u64::from(first) + u64::from(first) * u64::from(self.statistics.modules) / MODULES_TO_DOUBLE
    }

    /// The same for an interpreted method, whose heat counts its calls, its back edges and `more`.
    pub fn warm_up_interpreted(&mut self, decoded: &Decoded, invocations: u32, more: u32, threshold: u32) -> bool {
        /// A function of this many instructions costs as much to emit as the threshold's worth of heat.
        const INSTRUCTIONS: u64 = 32;
        /// A module costs as much as this many such functions.
        const MODULE: u64 = 10;
        /// By then a method is compiled before it has earned a function.
        const MOST_DOUBLINGS: u8 = 4;
        let index = decoded.method.index();
        if self.methods.len() <= index {
            self.methods.resize_with(index + 1, Interpreted::default);
        }
        let method = &mut self.methods[index];
        let calls = invocations.saturating_sub(std::mem::replace(&mut method.invocations, invocations));
        let gained = more.saturating_add(if method.template.is_some() { 0 } else { calls });
        method.heat = method.heat.saturating_add(gained);
        // One that has to be emitted again and again, as more of it is linked, waits longer each time.
        let price = (u64::from(threshold) * (INSTRUCTIONS + decoded.len() as u64) / (2 * INSTRUCTIONS))
            << method.emissions.saturating_add(self.cool_downs.min(MOST_DOUBLINGS)).min(20);
        if u64::from(method.heat) < price {
            return false;
        }
        if !std::mem::replace(&mut method.is_waiting, true) {
            self.waiting_methods.push(decoded.method);
        }
        self.waiting_heat += u64::from(gained);
        self.waiting_heat >= MODULE * self.module_price(threshold) && self.has_room_for_templates()
    }

    /// Forgets the heat of interpreted methods, any of which would otherwise be emitted if the VM lived long enough.
    /// Each new function makes its callees hotter, so their price rises too.
    pub fn cool_down(&mut self) {
        for method in &mut self.methods {
            (method.heat, method.is_waiting) = (0, false);
        }
        self.waiting_methods.clear();
        self.cool_downs = self.cool_downs.saturating_add(1);
        self.waiting_heat = 0;
    }

    /// Compiled code has far more to gain, so half of each limit is kept for it.
    pub(super) fn has_room_for_templates(&self) -> bool {
        Slots::modules_in_process() < MOST_MODULES / 2
            && self.statistics.bytes < MOST_BYTES / 2
            && self.notice.is_none()
    }
}
