//! The class library, and the VMs that have been started from it.

use super::core::Core;
use super::{Arch, Status, boot};
use crate::host::Host;
use crate::library::Library;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

/// A state that many VMs start from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Image {
    Boot(Arch),
}

/// The class library, and the VMs already booted from it. Clones share both, so make one and keep it.
#[derive(Clone, Default)]
pub struct Jdk {
    library: Library,
    images: Arc<Mutex<BTreeMap<Image, Core>>>,
}

impl Jdk {
    pub fn new() -> Self {
        Self::default()
    }

    pub(super) fn library(&self) -> &Library {
        &self.library
    }

    /// A new VM in the state of an image, with a heap of at most `max_heap` bytes.
    pub(super) fn restore(&self, image: Image, host: &mut dyn Host, max_heap: u32) -> Result<Core, Status> {
        let mut images = self.images.lock().unwrap_or_else(PoisonError::into_inner);
        if !images.contains_key(&image) {
            let Image::Boot(arch) = image;
            let mut core = boot::boot(&self.library, host, arch)?;
            core.runtime.heap = core.runtime.heap.parked();
            images.insert(image, core);
        }
        let mut core = images[&image].clone();
        core.runtime.heap.set_limit(max_heap);
        Ok(core)
    }
}
