//! The system properties that a VM boots with, and its time zone. They are the same on every host.

use crate::engine::{Native, NativeCall, NativeTable};
use crate::heap::{Ref, Value};
use crate::library::{APP_FOLDER, JAVA_HOME};
use crate::runtime::Attempt;

const PROPERTIES: &[[&str; 2]] = &[
    ["java.home", JAVA_HOME],
    ["java.class.path", APP_FOLDER],
    ["java.library.path", ""],
    ["sun.boot.library.path", ""],
    ["java.vm.name", "Siphon"],
    ["java.vm.vendor", "Siphon"],
    ["java.vm.version", env!("CARGO_PKG_VERSION")],
    ["java.vm.info", "mixed mode"],
    ["java.vm.specification.name", "Java Virtual Machine Specification"],
    ["java.vm.specification.vendor", "Oracle Corporation"],
    ["java.vm.specification.version", "25"],
    ["sun.management.compiler", "Siphon"],
    ["jdk.debug", "release"],
    // The packs hold the library's Linux classes.
    ["os.name", "Linux"],
    ["os.arch", "siphon"],
    ["os.version", "6.0"],
    ["file.separator", "/"],
    ["path.separator", ":"],
    ["line.separator", "\n"],
    ["native.encoding", "UTF-8"],
    ["sun.jnu.encoding", "UTF-8"],
    ["stdin.encoding", "UTF-8"],
    ["stdout.encoding", "UTF-8"],
    ["stderr.encoding", "UTF-8"],
    ["sun.arch.data.model", "64"],
    ["sun.cpu.endian", "little"],
    ["sun.io.unicode.encoding", "UnicodeLittle"],
    ["user.dir", "/"],
    ["user.home", "/home/student"],
    ["user.name", "student"],
    ["user.language", "en"],
    ["user.country", "US"],
];

pub(super) fn register(table: &mut NativeTable) {
    table.add(
        "jdk/internal/util/SystemProps$Raw",
        [
            ("vmProperties", Native::leaf(|call| Ok(call.runtime.new_string_array(PROPERTIES.as_flattened())?.into()))),
            ("platformProperties", Native::leaf(platform_properties)),
        ],
    );
    let utc = Native::leaf(|call| Ok(call.runtime.intern("UTC")?.into()));
    table.add("java/util/TimeZone", [("getSystemTimeZoneID", utc), ("getSystemGMTOffsetID", utc)]);
}

/// The defaults, by position. Only the temporary folder must be one: given as a property, it would be looked for.
fn platform_properties(call: &mut NativeCall) -> Attempt<Value> {
    let runtime = &mut *call.runtime;
    let [length, temporary] = ["FIXED_LENGTH", "_java_io_tmpdir_NDX"]
        .map(|constant| runtime.get_static(runtime.classes.method(call.method).class, constant).int() as usize);
    let mut defaults = vec![Ref::NULL; length];
    defaults[temporary] = runtime.intern("/tmp")?;
    Ok(runtime.new_ref_array(runtime.known.string, &defaults)?.into())
}
