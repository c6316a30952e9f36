//! Classes, methods and fields, as the VM holds them once they are defined.
//!
//! These records are small, and leave names and code in the class file. A restored VM parses a file again only when
//! something asks for it, which for most classes is never.

use crate::classfile::{AccessFlags, Blob, Bytes, ClassFile, CpIndex, FieldType, Name, descriptor};
use crate::heap::{Cell, Value};
use crate::runtime::{ClassId, FieldId, LoaderId, MethodId, ModuleId, Pragmas, ThreadId};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::ops::{Deref, Range};
use std::sync::{Arc, OnceLock};

#[derive(Clone, Serialize, Deserialize)]
pub struct Class {
    /// In internal form: `java/lang/String`, `[I`, `int`. A hidden class has a suffix, as in `Main$$Lambda+0x01`.
    pub name: Name,
    pub kind: ClassKind,
    pub flags: AccessFlags,
    pub loader: LoaderId,
    pub module: ModuleId,
    pub hidden: bool,
    pub(super) trusted: bool,
    /// `Object` for an interface or an array; `None` for `Object` and the primitives.
    pub superclass: Option<ClassId>,
    /// The interfaces that it names,
    pub interfaces: Arc<[ClassId]>,
    /// and every one that it implements or extends.
    pub all_interfaces: Arc<[ClassId]>,
    /// The classes that name it as their superclass or interface.
    pub(super) subtypes: Vec<ClassId>,
    /// The class of arrays of it, once that exists.
    pub array: Option<ClassId>,
    /// Known from the start for a hidden nestmate, and otherwise once it has been asked for.
    pub nest_host: Option<ClassId>,
    pub state: ClassState,
    /// Its record in the fixed area: see [`crate::heap::layout::class_record`].
    pub record: Cell,
    /// The root cell of its `java.lang.Class`.
    pub mirror: Cell,
    pub vtable_length: u32,
    /// How many of its methods have passed the verifier.
    pub verified_methods: u16,
    /// Whether its objects start with a [`super::VM_WORD`].
    pub has_vm_word: bool,
    /// Whether it has a field, or elements, of type `float` or `double`.
    pub has_floats: bool,
    /// Where its instance fields end, before any padding.
    pub(super) fields_end: u32,
    pub(super) methods: Range<u32>,
    pub(super) fields: Range<u32>,
    pub(super) resolved: FxHashMap<CpIndex, Resolved>,
    pub(super) file: Option<SharedFile>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ClassKind {
    /// A class or an interface.
    Instance,
    /// An array of this component.
    Array(ClassId),
    /// `None` is `void`.
    Primitive(Option<FieldType>),
}

/// How far a class has come towards being usable (JVMS 5.5).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ClassState {
    Loaded,
    Linked,
    /// The thread is initialising its supertypes first, and last started the initialiser of `behind`.
    Claimed {
        thread: ThreadId,
        behind: Option<ClassId>,
    },
    /// The thread is running its static initialiser.
    Initializing(ThreadId),
    Initialized,
    /// Its initialiser threw the exception in this root cell.
    Failed(Cell),
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Method {
    pub class: ClassId,
    /// Its position in the class file.
    pub index: u16,
    pub flags: AccessFlags,
    /// Its record in the fixed area: see [`crate::heap::layout::method_record`].
    pub record: Cell,
    /// Its place in the vtable or, if its class is an interface, in that interface's tables.
    pub table_index: Option<u32>,
    /// The slots that its arguments take, with the receiver.
    pub argument_slots: u16,
    /// An estimate of its machine code in bytes, which the engine sets for the inliner; 0 if it has none.
    pub compiled_size: u32,
    pub(super) pragmas: Pragmas,
    /// A hash of its name and descriptor.
    pub(super) key: u32,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Field {
    pub class: ClassId,
    /// Its position in the class file.
    pub index: u16,
    pub flags: AccessFlags,
    pub field_type: FieldType,
    /// Its offset in an instance or, if it is static, its address. A static reference is a root cell.
    pub offset: u32,
    /// It has the JDK's `@Stable`: once it is not zero, it is a constant.
    pub stable: bool,
    /// A hash of its name.
    pub(super) key: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Member {
    Field(FieldId),
    Method(MethodId),
}

/// What an entry of a constant pool has come to mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Resolved {
    Class(ClassId),
    Field(FieldId),
    Method(MethodId),
    /// The root cell of a constant.
    Object(Cell),
    Primitive(Value),
}

/// A class file that is cheap to clone, and so can be read while the runtime changes.
#[derive(Clone, Serialize, Deserialize)]
pub struct SharedFile(Arc<LazyFile>);

#[derive(Serialize, Deserialize)]
struct LazyFile {
    bytes: Blob,
    #[serde(skip)]
    parsed: OnceLock<ClassFile>,
}

impl SharedFile {
    pub(super) fn new(bytes: Blob, parsed: ClassFile) -> SharedFile {
        SharedFile(Arc::new(LazyFile { bytes, parsed: parsed.into() }))
    }
}

impl Deref for SharedFile {
    type Target = ClassFile;

    #[inline]
    fn deref(&self) -> &ClassFile {
        let parse = || ClassFile::parse_trusted(Bytes::from_owner(self.0.bytes.clone()));
        self.0.parsed.get_or_init(|| parse().expect("the file was parsed when its class was defined"))
    }
}

impl Class {
    /// `None` for an array or a primitive.
    pub fn file(&self) -> Option<&SharedFile> {
        self.file.as_ref()
    }

    /// The methods that it declares, in the order of its file.
    pub fn methods(&self) -> impl DoubleEndedIterator<Item = MethodId> + ExactSizeIterator + Clone + use<> {
        self.methods.clone().map(MethodId::from_raw)
    }

    /// The fields that it declares, in the order of its file.
    pub fn fields(&self) -> impl DoubleEndedIterator<Item = FieldId> + ExactSizeIterator + Clone + use<> {
        self.fields.clone().map(FieldId::from_raw)
    }

    /// Its superclass, and then the interfaces that it names.
    pub fn supertypes(&self) -> impl Iterator<Item = ClassId> {
        self.superclass.iter().chain(&*self.interfaces).copied()
    }

    pub fn package(&self) -> &str {
        descriptor::package_of(&self.name)
    }

    pub fn is_interface(&self) -> bool {
        self.flags.is_interface()
    }

    pub fn is_array(&self) -> bool {
        self.component().is_some()
    }

    pub fn is_primitive(&self) -> bool {
        matches!(self.kind, ClassKind::Primitive(_))
    }

    pub fn is_initialized(&self) -> bool {
        self.state == ClassState::Initialized
    }

    /// Whether objects of exactly this class can exist.
    pub fn is_concrete(&self) -> bool {
        self.is_array() || !self.flags.intersects(AccessFlags::ABSTRACT | AccessFlags::INTERFACE)
    }

    /// Whether it belongs to the class library, and so skips the verifier and the access checks. That follows from
    /// where its bytes came from: a program can get a class of its own into the boot loader.
    pub fn is_jdk(&self) -> bool {
        self.trusted
    }

    pub fn component(&self) -> Option<ClassId> {
        match self.kind {
            ClassKind::Array(component) => Some(component),
            _ => None,
        }
    }

    /// What a field or element of this type holds. `None` for `void`.
    pub fn field_type(&self) -> Option<FieldType> {
        match self.kind {
            ClassKind::Primitive(field_type) => field_type,
            _ => Some(FieldType::Reference),
        }
    }

    /// `I`, `V`, `[J`, `Ljava/lang/String;`.
    pub fn descriptor(&self) -> String {
        match self.kind {
            ClassKind::Primitive(field_type) => field_type.map_or('V', FieldType::letter).to_string(),
            _ => descriptor::of_class(&self.name),
        }
    }
}

/// A hash that is the same on every host, since it is saved in snapshots.
#[inline]
pub(in crate::runtime) fn stable_hash(seed: u32, bytes: &[u8]) -> u32 {
    let mix = |hash: u64, word: u64| (hash.rotate_left(26) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let (words, rest) = bytes.as_chunks::<8>();
    let hash = words.iter().fold(u64::from(seed), |hash, word| mix(hash, u64::from_le_bytes(*word)));
    (mix(hash, rest.iter().fold(1, |word, &byte| word << 8 | u64::from(byte))) >> 32) as u32
}

pub(super) fn field_key(name: &str) -> u32 {
    stable_hash(0, name.as_bytes())
}

pub(super) fn method_key(name: &str, descriptor: &str) -> u32 {
    stable_hash(field_key(name), descriptor.as_bytes())
}
