//! The natives that are outside the subset, by the feature that each belongs to.

/// A feature, and how the names of its classes start.
const FEATURES: &[(&str, &[&str])] = &[
    ("starting or inspecting processes", &["java/lang/Process"]),
    ("sockets and networking", &["java/net/", "sun/net/", "sun/nio/ch/"]),
    (
        "native libraries (JNI)",
        &["jdk/internal/loader/NativeLibrar", "jdk/internal/loader/RawNativeLibraries"],
    ),
    ("calling foreign functions", &["jdk/internal/foreign/abi/"]),
    ("memory-mapped files", &["java/nio/MappedMemoryUtils"]),
    ("continuations", &["jdk/internal/vm/Continuation", "java/lang/VirtualThread", "java/lang/StackStreamFactory"]),
    ("file stores, extended attributes and watch services", &["sun/nio/fs/"]),
    ("signals", &["jdk/internal/misc/Signal"]),
    ("class data sharing", &["jdk/internal/misc/CDS"]),
    ("the JDK's run-time image", &["jdk/internal/jimage/"]),
    ("the Vector API", &["jdk/internal/vm/vector/"]),
    ("finalisation", &["java/lang/ref/Finalizer"]),
    (
        "agents and monitoring",
        &["jdk/internal/perf/", "jdk/internal/platform/", "jdk/internal/vm/VMSupport", "jdk/internal/vm/ThreadSnapshot"],
    ),
];

fn feature_of(class: &str) -> Option<&'static str> {
    FEATURES.iter().find(|(_, classes)| classes.iter().any(|start| class.starts_with(start))).map(|entry| entry.0)
}

/// What a program is told when it calls a native method that Siphon does not have.
pub fn explain(class: &str, name: &str) -> String {
    let feature = feature_of(class).unwrap_or("native methods (JNI)");
    format!("Siphon does not support {feature}, which {}.{name} needs", class.replace('/', "."))
}
