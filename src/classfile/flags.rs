//! Access flags. Classes, fields and methods share one set of bits and give some of them different meanings.

use serde::{Deserialize, Serialize};

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
    pub struct AccessFlags: u16 {
        const PUBLIC = 0x0001;
        const PRIVATE = 0x0002;
        const PROTECTED = 0x0004;
        const STATIC = 0x0008;
        const FINAL = 0x0010;
        const SUPER = 0x0020;
        const SYNCHRONIZED = 0x0020;
        const VOLATILE = 0x0040;
        const BRIDGE = 0x0040;
        const TRANSIENT = 0x0080;
        const VARARGS = 0x0080;
        const NATIVE = 0x0100;
        const INTERFACE = 0x0200;
        const ABSTRACT = 0x0400;
        const STRICT = 0x0800;
        const SYNTHETIC = 0x1000;
        const ANNOTATION = 0x2000;
        const ENUM = 0x4000;
        const MODULE = 0x8000;
    }
}

macro_rules! flag_tests {
    ($($test:ident $flag:ident)*) => {
        impl AccessFlags {
            $(pub const fn $test(self) -> bool { self.contains(Self::$flag) })*
        }
    };
}

flag_tests! {
    is_public PUBLIC  is_private PRIVATE  is_protected PROTECTED  is_static STATIC  is_final FINAL
    is_synchronized SYNCHRONIZED  is_volatile VOLATILE  is_native NATIVE  is_interface INTERFACE  is_abstract ABSTRACT
}
