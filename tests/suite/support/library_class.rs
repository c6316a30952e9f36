//! Puts a test's own code into the class library, where it is trusted.

use super::assembler;
use siphon::host::{Host, MemoryHost, Pack};
use siphon::library::{Library, NeedPack};

/// A host on whose packs a class with these members, padded to the same length, has taken the place of the real one.
/// It needs a `Jdk` of its own.
pub fn host_with_library_class(class: &str, members: &str) -> MemoryHost {
    let (mut host, library, mut last) = (MemoryHost::new(), Library::default(), None);
    let real = loop {
        match library.class(class) {
            Ok(class) => break class.unwrap(),
            Err(NeedPack(name)) => {
                let Pack::Ready(bytes) = host.pack(&format!("{name}.pack")) else { panic!("there is no pack {name}") };
                library.add_pack(&name, bytes.clone()).unwrap();
                last = Some((name, bytes.to_vec()));
            }
        }
    };
    let padded = |padding: usize| {
        let text = format!(".class public {class}, .field static {} I{members}", "x".repeat(1 + padding));
        assembler::assemble(&text).into_values().next().unwrap()
    };
    let (name, mut pack) = last.unwrap();
    let start = memchr::memmem::find(&pack, &real).unwrap();
    pack[start..][..real.len()].copy_from_slice(&padded(real.len() - padded(0).len()));
    host.add_pack(&format!("{name}.pack"), pack);
    // A snapshot would bring the real class with it.
    for arch in super::ARCHES {
        host.add_pack(&format!("boot-{arch}.snapshot"), []);
    }
    host
}
