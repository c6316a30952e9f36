//! From classes back to the text that they were compiled from: which file, which lines have code, and where each call is.

use super::Files;
use crate::classfile::{self, Bytes, ClassFile, Op};
use crate::host::path;
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};

/// What came of one source file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct SourceMap {
    /// The name that the file was given under.
    pub name: String,
    /// What breakpoints call it: its package's folder, and the name that its classes give it.
    pub path: String,
    /// Spelt `pkg.Class`.
    pub classes: Vec<String>,
    /// The lines on which some bytecode starts.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "number[]"))]
    pub lines: BTreeSet<u32>,
    pub calls: Vec<WrittenCall>,
}

/// A call site, and where the name that it calls is written.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct WrittenCall {
    /// The caller, spelt `pkg.Class::name`.
    pub method: String,
    pub descriptor: String,
    pub bci: u32,
    pub line: u32,
    /// In UTF-16 units, from 0.
    pub column: u32,
    pub length: u32,
}

/// What javac's driver says beside the classes.
#[derive(Clone, Debug, Default)]
pub(super) struct Origins {
    /// The path of each class file, and the name of its source.
    pub sources: Vec<(String, String)>,
    /// As `CallRecorder.java` lists them.
    pub calls: Vec<[String; 8]>,
}

impl Origins {
    pub fn maps(&self, classes: &Files) -> Vec<SourceMap> {
        let (mut maps, mut invokes) = (BTreeMap::<&str, SourceMap>::new(), BTreeMap::new());
        for (class_path, source) in &self.sources {
            let parsed =
                classes.get(class_path).map(|bytes| ClassFile::parse_trusted(Bytes::from_owner(bytes.clone())));
            let Some(Ok(class)) = parsed else { continue };
            let (map, class_name) = (maps.entry(source).or_default(), class.name.replace('/', "."));
            map.name.clone_from(source);
            map.path = path::join(path::parent(&class.name), class.source_file().unwrap_or_default());
            for method in &class.methods {
                let Some(code) = &method.code else { continue };
                map.lines.extend(code.lines(&class.pool).map(|(_, line)| u32::from(line)));
                let instructions = classfile::decode(code, &class.pool).unwrap_or_default();
                for call in instructions.iter().filter(|it| matches!(it.op, Op::Invoke(..))) {
                    invokes.insert(
                        (format!("{class_name}::{}", method.name), method.descriptor.to_string(), call.next),
                        call.bci,
                    );
                }
            }
            map.classes.push(class_name);
        }
        for [class, name, descriptor, end, file, line, column, length] in &self.calls {
            let [end, line, column, length] = [end, line, column, length].map(|number| number.parse().unwrap_or(0));
            let call = (format!("{class}::{name}"), descriptor.clone(), end);
            if let Some((map, &bci)) = maps.get_mut(file.as_str()).zip(invokes.get(&call)) {
                map.calls.push(WrittenCall { method: call.0, descriptor: call.1, bci, line, column, length });
            }
        }
        maps.into_values().collect()
    }
}
