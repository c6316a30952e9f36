//! A VM saved as bytes, so that a process need not boot, or start javac, before it gets to work.
//!
//! Snapshots lie beside the packs and are only a cache. One is used if the host has it at hand and it was made by this
//! very code from these very packs. Otherwise the same state is reached by running, which is what a browser does:
//! there, booting takes less time than downloading the result would.

use super::Status;
use super::core::{Core, fetch};
use crate::classfile::Blob;
use crate::host::{Host, Pack};
use crate::library::Library;

/// A snapshot is this line, the names of the packs that it refers to, and the VM.
fn header(library: &Library) -> Vec<u8> {
    format!("siphon-snapshot {} {}\n", env!("SIPHON_SOURCE"), library.identity()).into()
}

pub fn save(core: &Core) -> Vec<u8> {
    let library = &core.runtime.library;
    postcard::to_extend(&(library.pack_names(), core), header(library)).expect("a VM is plain data")
}

/// The VM in the host's file of this name, if there is one and it fits.
pub fn load(library: &Library, host: &mut dyn Host, file: &str) -> Result<Option<Core>, Status> {
    let Pack::Ready(bytes) = host.pack(file) else { return Ok(None) };
    let contents = bytes.strip_prefix(&header(library)[..]).map(postcard::take_from_bytes::<Vec<&str>>);
    let Some(Ok((names, saved))) = contents else { return Ok(None) };
    for name in &names {
        fetch(library, host, name)?;
    }
    let packs = names.iter().flat_map(|name| library.pack(name)).collect();
    let mut core: Option<Core> = Blob::with_packs(packs, || postcard::from_bytes(saved)).ok();
    if let Some(core) = &mut core {
        core.runtime.library.share_packs_of(library);
    }
    Ok(core)
}
