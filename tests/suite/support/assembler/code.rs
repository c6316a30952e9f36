//! The code of a method that is being assembled.

use super::list;
use super::pool::{Pool, put};
use siphon::classfile::{MNEMONICS, Signature};
use std::collections::HashMap;

#[derive(Default)]
pub struct Body {
    sizes: [u16; 2],
    bytes: Vec<u8>,
    labels: HashMap<String, u16>,
    jumps: Vec<Jump>,
    /// The three labels of each, and its class.
    handlers: Vec<([String; 3], u16)>,
    frames: Vec<(u16, Vec<String>)>,
    lines: Vec<Vec<u8>>,
}

/// An offset that is filled in once the labels are known.
struct Jump {
    label: String,
    from: usize,
    bytes: std::ops::Range<usize>,
}

fn number(text: &str) -> i32 {
    text.parse().unwrap_or_else(|_| panic!("{text} is not a number"))
}

impl Body {
    pub fn new(max_stack: u16, max_locals: u16) -> Body {
        Body { sizes: [max_stack, max_locals], ..Body::default() }
    }

    pub fn add(&mut self, pool: &mut Pool, statement: &[&str]) {
        let here = self.bytes.len() as u16;
        match *statement {
            [] => {}
            [label, ref rest @ ..] if label.ends_with(':') => {
                self.labels.insert(label.trim_end_matches(':').into(), here);
                self.add(pool, rest);
            }
            [".catch", class, from, to, handler] => {
                let class = if class == "any" { 0 } else { pool.class(class) };
                self.handlers.push(([from, to, handler].map(String::from), class));
            }
            [".frame", ref types @ ..] => self.frames.push((here, types.iter().map(|it| it.to_string()).collect())),
            [".line", line] => self.lines.push(put([here, number(line) as u16])),
            [".bytes", ref bytes @ ..] => bytes.iter().for_each(|byte| self.number(number(byte), 1)),
            ["print", descriptor] => {
                let descriptor = if descriptor == "L" { "Ljava/lang/Object;" } else { descriptor };
                self.add(
                    pool,
                    &["invokestatic", &format!("java/lang/String.valueOf:({descriptor})Ljava/lang/String;")],
                );
                self.add(pool, &["invokestatic", "java/lang/IO.println:(Ljava/lang/Object;)V"]);
            }
            ["wide", name, ref operands @ ..] => {
                self.opcode("wide");
                self.opcode(name);
                operands.iter().for_each(|operand| self.number(number(operand), 2));
            }
            [name, ref operands @ ..] => self.instruction(pool, name, operands),
        }
    }

    fn opcode(&mut self, name: &str) -> usize {
        let opcode =
            MNEMONICS.iter().position(|known| *known == name).unwrap_or_else(|| panic!("no instruction {name}"));
        self.bytes.push(opcode as u8);
        opcode
    }

    fn number(&mut self, value: impl Into<i32>, size: usize) {
        self.bytes.extend(&value.into().to_be_bytes()[4 - size..]);
    }

    fn jump(&mut self, label: &str, from: usize, size: usize) {
        self.jumps.push(Jump { label: label.into(), from, bytes: self.bytes.len()..self.bytes.len() + size });
        self.number(0, size);
    }

    fn instruction(&mut self, pool: &mut Pool, name: &str, operands: &[&str]) {
        let from = self.bytes.len();
        match (self.opcode(name), operands) {
            (17, [value]) => self.number(number(value), 2),
            (18, [constant]) => self.number(u8::try_from(pool.constant(constant)).expect("ldc_w is needed"), 1),
            (19 | 20, [constant]) => self.number(pool.constant(constant), 2),
            (153..=168 | 198 | 199, [label]) => self.jump(label, from, 2),
            (200 | 201, [label]) => self.jump(label, from, 4),
            (170 | 171, [cases @ .., default]) => self.switch(from, name == "tableswitch", cases, default),
            (178..=184, [qualifier @ .., member]) => self.number(pool.member(member, qualifier == ["interface"]), 2),
            (185, [member]) => {
                self.number(pool.member(member, true), 2);
                let slots = Signature::of(member.split_once(':').unwrap().1).parameter_slots();
                self.number((slots + 1) << 8, 2);
            }
            (186, [site]) => self.number(i32::from(pool.dynamic(site)) << 16, 4),
            (187 | 189 | 192 | 193 | 197, [class, lengths @ ..]) => {
                self.number(pool.class(class), 2);
                lengths.iter().for_each(|lengths| self.number(number(lengths), 1));
            }
            (188, [element]) => {
                let elements = ["boolean", "char", "float", "double", "byte", "short", "int", "long"];
                self.number(4 + elements.iter().position(|known| known == element).unwrap() as u8, 1);
            }
            _ => operands.iter().for_each(|operand| self.number(number(operand), 1)),
        }
    }

    fn switch(&mut self, from: usize, is_table: bool, cases: &[&str], default: &str) {
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        self.jump(default, from, 4);
        if is_table {
            self.number(number(cases[0]), 4);
            self.number(number(cases[0]) + (cases.len() as i32 - 2), 4);
            cases[1..].iter().for_each(|label| self.jump(label, from, 4));
        } else {
            self.number(cases.len() as i32, 4);
            for (key, label) in cases.iter().map(|case| case.split_once('=').unwrap()) {
                self.number(number(key), 4);
                self.jump(label, from, 4);
            }
        }
    }

    /// Where a label is. `name+1` is the byte after it.
    fn place(&self, label: &str) -> u16 {
        let (name, extra) = label.split_once('+').unwrap_or((label, "0"));
        self.labels.get(name).unwrap_or_else(|| panic!("no label {name}")) + number(extra) as u16
    }

    fn frame_types(&self, pool: &mut Pool, names: &[String]) -> Vec<u8> {
        let simple = ["top", "I", "F", "D", "J", "null", "this"];
        list(names.iter().map(|name| {
            match (simple.iter().position(|known| known == name), name.strip_prefix("new:")) {
                (Some(tag), _) => vec![tag as u8],
                (_, Some(label)) => [vec![8], put([self.place(label)])].concat(),
                _ => [vec![7], put([pool.class(name)])].concat(),
            }
        }))
    }

    fn stack_map(&self, pool: &mut Pool) -> Vec<u8> {
        let mut earliest = 0;
        list(self.frames.iter().map(|(bci, types)| {
            let distance = bci - std::mem::replace(&mut earliest, bci + 1);
            let mut parts = types.split(|name| name == "/");
            let [locals, stack] = [(); 2].map(|()| self.frame_types(pool, parts.next().unwrap_or(&[])));
            [vec![255], put([distance]), locals, stack].concat()
        }))
    }

    /// The `Code` attribute, unless there is no code.
    pub fn finish(self, pool: &mut Pool) -> Option<Vec<u8>> {
        let mut bytes = self.bytes.clone();
        for jump in &self.jumps {
            let offset = i32::from(self.place(&jump.label)) - jump.from as i32;
            bytes[jump.bytes.clone()].copy_from_slice(&offset.to_be_bytes()[4 - jump.bytes.len()..]);
        }
        let handlers =
            self.handlers.iter().map(|(labels, class)| put(labels.iter().map(|it| self.place(it)).chain([*class])));
        let map = self.stack_map(pool);
        let tables =
            [pool.attribute("StackMapTable", map), pool.attribute("LineNumberTable", list(self.lines.clone()))];
        let body = [put(self.sizes), (bytes.len() as u32).to_be_bytes().into(), bytes, list(handlers), list(tables)];
        (!self.bytes.is_empty()).then(|| pool.attribute("Code", body.concat()))
    }
}
