//! The natives that are outside the subset, by the feature that each belongs to.

/// A feature, and how the names of its methods start. The first that matches counts.
const FEATURES: &[(&str, &[&str])] = &[
    ("starting or inspecting processes", &["java/lang/Process"]),
    ("sockets and networking", &["java/net/", "sun/net/", "sun/nio/ch/"]),
    ("native libraries (JNI)", &["jdk/internal/loader/NativeLibrar", "jdk/internal/loader/RawNativeLibraries"]),
    ("calling foreign functions", &["jdk/internal/foreign/abi/", "jdk/internal/vm/ForeignLinkerSupport"]),
    (
        "continuations",
        &[
            "jdk/internal/vm/Continuation",
            "java/lang/VirtualThread",
            "java/lang/Thread.setCurrentThread",
            "java/lang/StackStreamFactory$AbstractStackWalker.setContinuation",
        ],
    ),
    ("file stores, extended attributes and watch services", &["sun/nio/fs/"]),
    ("signals", &["jdk/internal/misc/Signal"]),
    ("class data sharing", &["jdk/internal/misc/CDS", "java/lang/invoke/LambdaProxyClassArchive"]),
    ("the system console", &["jdk/internal/io/JdkConsoleImpl"]),
    ("persistent memory", &["jdk/internal/misc/Unsafe.writeback"]),
    (
        // The library calls these only in its own assertions, or where the VM asks it to.
        "looking inside HotSpot",
        &[
            "java/lang/invoke/MethodHandleNatives.getMemberVMInfo",
            "java/lang/invoke/MethodHandleNatives.getNamedCon",
            "java/lang/invoke/MethodHandleNatives.copyOutBootstrapArguments",
            "jdk/internal/misc/Unsafe.getUncompressedObject",
            "jdk/internal/misc/Unsafe.defineClass0",
            "jdk/internal/reflect/ConstantPool",
        ],
    ),
    ("the JDK's run-time image", &["jdk/internal/jimage/"]),
    ("the Vector API", &["jdk/internal/vm/vector/"]),
    (
        "agents and monitoring",
        &[
            "jdk/internal/perf/",
            "jdk/internal/platform/",
            "jdk/internal/vm/VMSupport",
            "jdk/internal/vm/ThreadSnapshot",
            "sun/instrument/",
            // Only HotSpot's own beans and tools lead to the natives here that have no body.
            "com/sun/management/",
            "sun/management/",
        ],
    ),
];

fn feature_of(class: &str, name: &str) -> Option<&'static str> {
    let method = format!("{class}.{name}");
    FEATURES.iter().find(|(_, starts)| starts.iter().any(|start| method.starts_with(start))).map(|entry| entry.0)
}

/// What a program is told when it calls a native method that Siphon does not have.
pub fn explain(class: &str, name: &str) -> String {
    let feature = feature_of(class, name).unwrap_or("native methods (JNI)");
    format!("Siphon does not support {feature}, which {}.{name} needs", class.replace('/', "."))
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use super::*;
    use crate::classfile::ClassFile;
    use crate::host::{Host, MemoryHost, Pack};
    use crate::library::{INDEX_PACK, Library, NeedPack};

    /// Every class of the modules that have natives.
    fn classes() -> Vec<ClassFile> {
        crate::host::NativeHost::make_missing_packs();
        let mut library = Library::default();
        let fetch = |library: &Library, name: &str| match MemoryHost::new().pack(&format!("{name}.pack")) {
            Pack::Ready(bytes) => library.add_pack(name, bytes).unwrap(),
            other => panic!("{other:?}"),
        };
        fetch(&library, INDEX_PACK);
        let paths = ["java.base", "java.instrument", "java.management", "jdk.management"]
            .into_iter()
            .flat_map(|module| library.resources(module, ""));
        let paths = paths.filter(|path| path.ends_with(".class") && !path.contains('-'));
        let paths: Vec<_> = paths.map(str::to_owned).collect();
        let mut read = |path| {
            library.resource(path).unwrap_or_else(|NeedPack(name)| {
                fetch(&library, &name);
                library.open(name);
                library.resource(path).unwrap()
            })
        };
        paths.iter().map(|path| ClassFile::parse_trusted(read(path).unwrap().to_vec()).unwrap()).collect()
    }

    #[test]
    fn every_native_of_the_library_is_implemented_or_belongs_to_a_named_feature() {
        let (mut natives, mut unexplained) = (0, Vec::new());
        for class in classes() {
            for method in class.methods.iter().filter(|method| method.flags.is_native()) {
                natives += 1;
                // The linker deals with the signature-polymorphic ones, and the engine with the two that set up JNI.
                let built_in = ["java/lang/invoke/MethodHandle", "java/lang/invoke/VarHandle"].contains(&&*class.name)
                    || ["registerNatives", "initIDs"].contains(&&*method.name);
                let implemented = crate::natives::table().find(&class.name, &method.name, &method.descriptor).is_some();
                if !built_in && !implemented && feature_of(&class.name, &method.name).is_none() {
                    unexplained.push(format!("{}.{}", class.name, method.name));
                }
            }
        }
        assert!(natives > 600 && unexplained.is_empty(), "of {natives} natives: {unexplained:#?}");
    }
}
