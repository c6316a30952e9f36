//! An assembler, for the class files that javac would never write. It checks nothing, so they may be wrong on purpose.
//!
//! ```text
//! .class public Main                    // then .version 61, .super p/C, .implements p/I; the version is 49 unless said
//! .source Main.java
//! .field static count I
//! .method public static main:([Ljava/lang/String;)V stack=2 locals=301          // both are 8 unless said
//!     top: wide iinc 300 1, goto top                                            // a comma is as good as a new line
//!     getstatic Main.count:I, print I                                           // `print` pops a value and prints it
//!     ldc "text", ldc 1, ldc 1.5f, ldc2_w 1L, ldc2_w 1.5d, ldc class:p/C, ldc type:()V
//!     invokestatic interface p/I.m:()V, newarray int, multianewarray [[I 2
//!     tableswitch 5 five six other, lookupswitch 1=one 9=nine other
//!     .catch java/lang/Exception from to handler                                // or `any`
//!     .frame I J p/C this new:label null top / p/Operand                        // a stack map entry for this place
//!     .line 7, .bytes 203
//! .bootstrap handle:6:p/C.m:(...)... 1 "argument"                               // numbered from 0 in each class
//!     invokedynamic 0:name:()V, ldc dynamic:0:name:I
//! ```

mod code;
mod pool;

use code::Body;
use pool::{Pool, put};
use siphon::classfile::AccessFlags;
use siphon::vm::{Files, Program};

/// The class files that a text describes.
pub fn assemble(text: &str) -> Files {
    let mut classes: Vec<Class> = Vec::new();
    let code = text.lines().map(|line| line.split("//").next().unwrap_or(line));
    for statement in code.flat_map(|line| line.split(", ")) {
        match &words(statement)[..] {
            [] => {}
            [".class", modifiers @ .., name] => classes.push(Class::new(flags(modifiers), name)),
            statement => classes.last_mut().expect("the text starts with .class").add(statement),
        }
    }
    classes.into_iter().map(|class| (format!("{}.class", class.name), class.finish().into())).collect()
}

/// The program that a text describes, whose main class is `Main`.
pub fn program(text: &str) -> Program {
    Program { main_class: "Main".into(), files: assemble(text), arguments: Vec::new() }
}

/// Splits at the spaces that are outside quotes.
fn words(statement: &str) -> Vec<&str> {
    let mut is_quoted = false;
    let is_gap = |letter: char| {
        is_quoted ^= letter == '"';
        letter == ' ' && !is_quoted
    };
    statement.split(is_gap).filter(|word| !word.is_empty()).collect()
}

fn flags(modifiers: &[&str]) -> u16 {
    let flag = |name: &&str| AccessFlags::from_name(&name.to_uppercase()).unwrap_or_else(|| panic!("no flag {name}"));
    modifiers.iter().map(flag).collect::<AccessFlags>().bits()
}

#[derive(Default)]
struct Class {
    name: String,
    flags: u16,
    version: u16,
    superclass: String,
    interfaces: Vec<Vec<u8>>,
    pool: Pool,
    fields: Vec<Vec<u8>>,
    /// The flags, name and descriptor of each, and its code.
    methods: Vec<([u16; 3], Body)>,
    bootstraps: Vec<Vec<u8>>,
    attributes: Vec<Vec<u8>>,
}

impl Class {
    fn new(flags: u16, name: &str) -> Class {
        Class { name: name.into(), flags, version: 49, superclass: "java/lang/Object".into(), ..Class::default() }
    }

    fn add(&mut self, statement: &[&str]) {
        let pool = &mut self.pool;
        match statement {
            [".version", major] => self.version = major.parse().unwrap(),
            [".super", name] => self.superclass = name.to_string(),
            [".source", name] => {
                let name = put([pool.utf8(name)]);
                self.attributes.push(pool.attribute("SourceFile", name));
            }
            [".implements", name] => self.interfaces.push(put([pool.class(name)])),
            [".field", modifiers @ .., name, descriptor] => {
                self.fields.push(put([flags(modifiers), pool.utf8(name), pool.utf8(descriptor), 0]));
            }
            [".method", rest @ ..] => {
                let at = rest.iter().position(|word| word.contains(':')).expect("a method is name:descriptor");
                let (name, descriptor) = rest[at].split_once(':').unwrap();
                let size = |key| rest.iter().find_map(|word| word.strip_prefix(key)?.parse().ok()).unwrap_or(8);
                let head = [flags(&rest[..at]), pool.utf8(name), pool.utf8(descriptor)];
                self.methods.push((head, Body::new(size("stack="), size("locals="))));
            }
            [".bootstrap", handle, arguments @ ..] => {
                let head = [pool.constant(handle), arguments.len() as u16];
                self.bootstraps.push(put(head.into_iter().chain(arguments.iter().map(|it| pool.constant(it)))));
            }
            _ => self.methods.last_mut().expect("code follows .method").1.add(pool, statement),
        }
    }

    fn finish(mut self) -> Vec<u8> {
        let pool = &mut self.pool;
        let head = put([self.flags, pool.class(&self.name), pool.class(&self.superclass)]);
        let methods = self.methods.into_iter().map(|(head, body)| [put(head), list(body.finish(pool))].concat());
        let methods = list(methods);
        let bootstraps =
            (!self.bootstraps.is_empty()).then(|| pool.attribute("BootstrapMethods", list(self.bootstraps)));
        let attributes = list(self.attributes.into_iter().chain(bootstraps));
        let magic = put([0xCAFE, 0xBABE, 0, self.version]);
        [magic, pool.bytes(), head, list(self.interfaces), list(self.fields), methods, attributes].concat()
    }
}

/// Items after their count.
fn list(items: impl IntoIterator<Item = Vec<u8>>) -> Vec<u8> {
    let items: Vec<_> = items.into_iter().collect();
    [put([items.len() as u16]), items.concat()].concat()
}
