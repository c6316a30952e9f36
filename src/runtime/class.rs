//! Classes, methods and fields, as the VM holds them once they are defined.
//!
//! These records are small, and leave names and code in the class file. A restored VM parses a file again only when
//! something asks for it, which for most classes is never.

use super::{ClassId, FieldId, LoaderId, MethodId, ModuleId, Pragmas, Resolved, Runtime, ThreadId};
use crate::classfile::{AccessFlags, Bci, Blob, Bytes, ClassFile, Code, CpIndex, FieldInfo, FieldType};
use crate::classfile::{MethodInfo, Name, descriptor};
use crate::events::Site;
use crate::heap::layout::method_record;
use crate::heap::{Cell, Ref};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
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
    pub(super) verified_methods: u16,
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
    /// The size of its compiled code, which the engine sets for the inliner; 0 if it has none.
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

impl Runtime {
    /// The file of a class that is no array or primitive.
    #[inline]
    pub fn file(&self, class: ClassId) -> &SharedFile {
        self.classes[class].file().expect("a class with members or code has a file")
    }

    /// A method's name, descriptor, signature and attributes.
    #[inline]
    pub fn method_info(&self, method: MethodId) -> &MethodInfo {
        let Method { class, index, .. } = self.methods[method];
        &self.file(class).methods[usize::from(index)]
    }

    pub fn field_info(&self, field: FieldId) -> &FieldInfo {
        let Field { class, index, .. } = self.fields[field];
        &self.file(class).fields[usize::from(index)]
    }

    /// `None` for an abstract or native method.
    pub fn code(&self, method: MethodId) -> Option<&Code> {
        self.method_info(method).code.as_ref().filter(|_| !self.methods[method].flags.is_abstract())
    }

    /// The class that declares a method.
    #[inline]
    pub fn holder(&self, method: MethodId) -> &Class {
        &self.classes[self.methods[method].class]
    }

    #[inline(always)]
    pub fn class_of(&self, object: Ref) -> ClassId {
        self.class_at(self.heap.record_of(object))
    }

    /// The class of a class record.
    #[inline(always)]
    pub fn class_at(&self, record: Cell) -> ClassId {
        ClassId::from_raw_unchecked(self.heap.get(record.at(crate::heap::layout::class_record::ID)))
    }

    /// The method of a method record.
    #[inline(always)]
    pub fn method_at(&self, record: Cell) -> MethodId {
        MethodId::from_raw_unchecked(self.heap.get(record.at(method_record::ID)))
    }

    /// What `Class.getName` answers: `java.lang.String`, `[I`.
    pub fn class_name(&self, class: ClassId) -> String {
        let class = &self.classes[class];
        let mut name = class.name.replace('/', ".");
        if let Some(suffix) = name.rfind('+').filter(|_| class.hidden) {
            name.replace_range(suffix..=suffix, "/");
        }
        name
    }

    /// `pkg.Class::name`, as events spell a method.
    pub fn method_name(&self, method: MethodId) -> String {
        format!("{}::{}", self.class_name(self.methods[method].class), self.method_info(method).name)
    }

    /// `void pkg.Class.name(int)`, as HotSpot's messages spell a method.
    pub fn method_in_source(&self, method: MethodId) -> String {
        let info = self.method_info(method);
        descriptor::source_method(&self.holder(method).name, &info.name, &info.descriptor)
    }

    /// The source line of an instruction, if the class has line tables.
    pub fn line_at(&self, method: MethodId, bci: Bci) -> Option<u32> {
        self.code(method)?.line_at(&self.file(self.methods[method].class).pool, bci).map(u32::from)
    }

    /// A point in a method, for an event.
    pub fn site(&self, method: MethodId, bci: Bci) -> Site {
        let (descriptor, loader_id) = self.method_identity(method);
        Site { method: self.method_name(method), descriptor, loader_id, bci, line: self.line_at(method, bci) }
    }

    /// The descriptor and the loader's id, which tell a method from others of its name.
    pub fn method_identity(&self, method: MethodId) -> (String, u32) {
        (self.method_info(method).descriptor.to_string(), self.holder(method).loader.raw())
    }

    /// The descriptors of each name that several methods of a class share. The class library's are left out.
    pub fn overloads(&self, class: ClassId) -> BTreeMap<String, Vec<String>> {
        let mut by_name = BTreeMap::<_, Vec<_>>::new();
        if !self.classes[class].is_jdk() {
            for info in self.classes[class].methods().map(|method| self.method_info(method)) {
                by_name.entry(info.name.to_string()).or_default().push(info.descriptor.to_string());
            }
        }
        by_name.retain(|_, descriptors| descriptors.len() > 1);
        by_name
    }
}
