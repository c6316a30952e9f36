//! Any class of a run, to be read: its methods, their bytecode and its constant pool.
//!
//! A class of the program that the run never loaded is read from its file. Loading it would change the run.

use super::bytecode::{MethodListing, method_label};
use super::class_path::STORE;
use super::core::Core;
use super::{Replay, Vm};
use crate::classfile::{self, Bytes, ClassFile, Constant, ConstantPool, CpIndex, MethodInfo};
use crate::engine::MethodFrame;
use crate::host::path;
use crate::runtime::{ClassId, Runtime};
use serde::Serialize;

/// Stands for the loader of a class that has not been loaded.
const NO_LOADER: u32 = u32::MAX;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct ClassChoice {
    /// Spelt `pkg.Class`.
    pub name: String,
    pub loader_id: u32,
    pub is_loaded: bool,
    pub jdk: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct ClassListing {
    pub class: ClassChoice,
    pub methods: Vec<MethodChoice>,
    /// An index into `methods`, unless there are none.
    pub chosen: Option<u32>,
    /// `None` if the chosen method has no code, or none that can be decoded.
    pub code: Option<MethodListing>,
    pub pool: Vec<PoolEntry>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct MethodChoice {
    pub name: String,
    pub descriptor: String,
    /// `println(int)`
    pub label: String,
    pub is_native: bool,
    pub is_abstract: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct PoolEntry {
    pub index: u16,
    pub tag: PoolTag,
    /// With its references followed.
    pub text: String,
    pub refers_to: Vec<u16>,
}

/// As the JVM's specification and `javap` name them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub enum PoolTag {
    Utf8,
    Integer,
    Float,
    Long,
    Double,
    Class,
    String,
    Fieldref,
    Methodref,
    InterfaceMethodref,
    NameAndType,
    MethodHandle,
    MethodType,
    Dynamic,
    InvokeDynamic,
}

fn pool_entry(pool: &ConstantPool, index: CpIndex) -> Option<PoolEntry> {
    let (tag, refers_to): (_, &[CpIndex]) = match pool.get(index) {
        Constant::Unusable => return None,
        Constant::Utf8(_) => (PoolTag::Utf8, &[]),
        Constant::Int(_) => (PoolTag::Integer, &[]),
        Constant::Float(_) => (PoolTag::Float, &[]),
        Constant::Long(_) => (PoolTag::Long, &[]),
        Constant::Double(_) => (PoolTag::Double, &[]),
        Constant::Class { name } => (PoolTag::Class, &[name]),
        Constant::String { text } => (PoolTag::String, &[text]),
        Constant::Field { class, name_and_type } => (PoolTag::Fieldref, &[class, name_and_type]),
        Constant::Method { class, name_and_type } => (PoolTag::Methodref, &[class, name_and_type]),
        Constant::InterfaceMethod { class, name_and_type } => (PoolTag::InterfaceMethodref, &[class, name_and_type]),
        Constant::NameAndType { name, descriptor } => (PoolTag::NameAndType, &[name, descriptor]),
        Constant::MethodHandle { member, .. } => (PoolTag::MethodHandle, &[member]),
        Constant::MethodType { descriptor } => (PoolTag::MethodType, &[descriptor]),
        Constant::Dynamic { name_and_type, .. } => (PoolTag::Dynamic, &[name_and_type]),
        Constant::InvokeDynamic { name_and_type, .. } => (PoolTag::InvokeDynamic, &[name_and_type]),
    };
    Some(PoolEntry { index, tag, text: classfile::constant_text(pool, index), refers_to: refers_to.into() })
}

fn loaded_class(runtime: &Runtime, name: &str, loader_id: u32) -> Option<ClassId> {
    let classes = &runtime.classes;
    let has_loader = |&id: &ClassId| classes[id].loader.raw() == loader_id && classes[id].file().is_some();
    classes.ids().filter(has_loader).find(|&id| classes.class_name(id) == name)
}

impl Replay {
    /// The VM that has loaded most. Single steps can go past the head.
    pub fn furthest(&self) -> &Vm {
        if self.here().cost() > self.head().cost() { self.here() } else { self.head() }
    }
}

impl Vm {
    /// The classes that have been loaded, and then the rest of the program's.
    #[doc(hidden)]
    pub fn class_choices(&self) -> Vec<ClassChoice> {
        let Some(Core { runtime: Runtime { classes, .. }, .. }) = self.core.as_deref() else { return Vec::new() };
        let loaded = classes.ids().filter(|&id| classes[id].file().is_some()).map(|id| ClassChoice {
            name: classes.class_name(id),
            loader_id: classes[id].loader.raw(),
            is_loaded: true,
            jdk: classes[id].is_jdk(),
        });
        let mut all: Vec<_> = loaded.collect();
        let own: rustc_hash::FxHashSet<_> = all.iter().filter(|it| !it.jdk).map(|it| it.name.clone()).collect();
        let paths = self.program().files.keys().filter(|path| !path.starts_with(STORE));
        let names = paths.filter_map(|path| Some(path.strip_suffix(".class")?.replace('/', ".")));
        let unloaded = |name| ClassChoice { name, loader_id: NO_LOADER, is_loaded: false, jdk: false };
        all.extend(names.filter(|name| !own.contains(name)).map(unloaded));
        all
    }

    /// A class, with the code of the method that has this name and descriptor. If none has, `main` or the first serves.
    #[doc(hidden)]
    pub fn class_listing(&self, class: &str, loader_id: u32, name: &str, descriptor: &str) -> Option<ClassListing> {
        self.list(class, loader_id, &|file| {
            let find = |wanted: &dyn Fn(&MethodInfo) -> bool| file.methods.iter().position(wanted);
            let named = find(&|it| *it.name == *name && *it.descriptor == *descriptor);
            Some(named.or_else(|| find(&|it| &*it.name == "main")).unwrap_or(0))
        })
    }

    /// The class and the method of the program that have code on a line of the source with this path.
    #[doc(hidden)]
    pub fn class_listing_at(&self, source: &str, line: u32) -> Option<ClassListing> {
        let has_line = |file: &ClassFile| {
            let is_there = path::join(path::parent(&file.name), file.source_file()?) == source;
            let lines = |info: &MethodInfo| {
                info.code.iter().flat_map(|it| it.lines(&file.pool)).any(|it| line == u32::from(it.1))
            };
            file.methods.iter().position(|info| is_there && lines(info))
        };
        let package = path::parent(source).replace('/', ".");
        let mut near = self.class_choices().into_iter().filter(|it| !it.jdk && it.name.starts_with(&package));
        near.find_map(|it| self.list(&it.name, it.loader_id, &has_line))
    }

    /// The youngest activation of a method in the running thread.
    #[doc(hidden)]
    pub fn method_frame(&self, class: &str, loader_id: u32, name: &str, descriptor: &str) -> Option<MethodFrame> {
        let Core { runtime, engine } = self.core.as_deref()?;
        let class = loaded_class(runtime, class, loader_id)?;
        engine.method_frame(runtime, runtime.classes.declared_method(class, name, descriptor)?)
    }

    fn list(&self, name: &str, loader_id: u32, choose: &dyn Fn(&ClassFile) -> Option<usize>) -> Option<ClassListing> {
        let runtime = &self.core.as_deref()?.runtime;
        let loaded = loaded_class(runtime, name, loader_id);
        let parsed;
        let file: &ClassFile = match loaded {
            Some(class) => runtime.classes.file(class),
            None if loader_id == NO_LOADER => {
                let bytes = self.program().files.get(&(name.replace('.', "/") + ".class"))?;
                parsed = ClassFile::parse(Bytes::from_owner(bytes.clone())).ok()?;
                &parsed
            }
            None => return None,
        };
        let (index, prices) = (choose(file)?, runtime.prices.interpreted());
        let (chosen, jdk) = (file.methods.get(index), loaded.is_some_and(|class| runtime.classes[class].is_jdk()));
        let methods = file.methods.iter().map(|info| MethodChoice {
            name: info.name.to_string(),
            descriptor: info.descriptor.to_string(),
            label: method_label(&info.name, &info.descriptor),
            is_native: info.flags.is_native(),
            is_abstract: info.flags.is_abstract(),
        });
        Some(ClassListing {
            class: ClassChoice { name: name.into(), loader_id, is_loaded: loaded.is_some(), jdk },
            methods: methods.collect(),
            chosen: chosen.map(|_| index as u32),
            code: chosen.and_then(|info| MethodListing::of((name, loader_id), file, info, prices)),
            pool: file.pool.iter().filter_map(|(index, _)| pool_entry(&file.pool, index)).collect(),
        })
    }
}
