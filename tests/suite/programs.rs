//! Whole programs print what they print on OpenJDK, under both conventions.

use crate::support::{ARCHES, Java};

macro_rules! programs {
    ($folder:literal: $($name:ident)*) => {$(
        #[test]
        #[allow(non_snake_case)]
        fn $name() {
            let path = concat!($folder, "/", stringify!($name), ".java");
            for arch in ARCHES {
                let run = Java::file(path).arch(arch).run().matches(path);
                assert!($folder != "compiler" || run.has_compiled_its_own(), "nothing was compiled on {arch}");
            }
        }
    )*};
}

programs! { "language":
    ArrayRules CompactCollections ExceptionFlow FilesAndSerial GeneratedCode GradeBook HandleCombinators
    InitOrder MemoryAndStack NumericEdges PoolsAndVirtual ReflectAndProxy ShapesAndPatterns StackShapes
    StreamPipelines TextAndNumbers ThreadBasics TimetableExit TwinLoaders UncaughtBank
}

programs! { "compiler":
    AllWorkInMain FailingCastLoop HandleArgsDeopt HotExceptionTrace MainClassStatics NestedLockDeopt
    OsrHoldingLock SecondImplementor UnseenLoopExit
}

programs! { "library": Bytes Formats Intrinsics StackTraces Surroundings }
