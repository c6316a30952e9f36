//! The class library, and the VMs that have been started from it.

use super::core::{Core, fetch};
use super::{Arch, Failure, Status, boot, javac, snapshot};
use crate::choice::Choice;
use crate::host::Host;
use crate::library::{INDEX_PACK, Library};
use std::collections::btree_map::{BTreeMap, Entry};
use std::sync::{Arc, Mutex, PoisonError};

const JAVAC_SNAPSHOT: &str = "javac.snapshot";
/// No one looks at javac's frames, so any convention would do.
const JAVAC_ARCH: Arch = Arch::ALL[0];

fn boot_snapshot(arch: Arch) -> String {
    format!("boot-{arch}.snapshot")
}

/// The class library, and the VMs already booted from it. Clones share both, so make one and keep it.
#[derive(Clone, Default)]
pub struct Jdk {
    pub(super) library: Library,
    booted: Arc<Mutex<BTreeMap<Arch, Core>>>,
}

impl Jdk {
    pub fn new() -> Self {
        Self::default()
    }

    /// The snapshots that belong beside the packs, each with the name of its file.
    #[doc(hidden)]
    pub fn make_snapshots(host: &mut dyn Host) -> Result<Vec<(String, Vec<u8>)>, Failure> {
        let (library, mut files) = (Library::default(), Vec::new());
        let mut make = || {
            for &arch in Arch::ALL {
                files.push((boot_snapshot(arch), snapshot::save(&boot::boot(&library, host, arch)?)));
            }
            // A snapshot needs every pack that the library has fetched by then, so javac's comes last.
            let mut core = boot::boot(&library, host, JAVAC_ARCH)?;
            javac::load(&mut core, host)?;
            javac::warm_up(&mut core, host)?;
            files.push((JAVAC_SNAPSHOT.into(), snapshot::save(&core)));
            Ok(())
        };
        make().map(|()| files).map_err(Status::into_failure)
    }

    /// The names of those files.
    #[cfg(target_arch = "wasm32")]
    pub(crate) fn snapshot_names() -> Vec<String> {
        Arch::ALL.iter().copied().map(boot_snapshot).chain([JAVAC_SNAPSHOT.into()]).collect()
    }

    /// A new VM that has just booted.
    pub(super) fn booted(&self, arch: Arch, host: &mut dyn Host) -> Result<Core, Status> {
        match self.booted.lock().unwrap_or_else(PoisonError::into_inner).entry(arch) {
            Entry::Occupied(kept) => Ok(kept.get().clone()),
            Entry::Vacant(place) => {
                fetch(&self.library, host, INDEX_PACK)?;
                let saved = snapshot::load(&self.library, host, &boot_snapshot(arch))?;
                let mut core = saved.map_or_else(|| boot::boot(&self.library, host, arch), Ok)?;
                core.runtime.heap.park();
                Ok(place.insert(core).clone())
            }
        }
    }

    /// A new VM that is ready to compile. It is warm only if there is a snapshot.
    pub(super) fn with_javac(&self, host: &mut dyn Host) -> Result<Core, Status> {
        fetch(&self.library, host, INDEX_PACK)?;
        fetch(&self.library, host, "compiler")?;
        if let Some(mut core) = snapshot::load(&self.library, host, JAVAC_SNAPSHOT)? {
            core.runtime.heap.unpark();
            return Ok(core);
        }
        let mut core = self.booted(JAVAC_ARCH, host)?;
        javac::load(&mut core, host)?;
        Ok(core)
    }
}
