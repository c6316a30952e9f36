//! Writing the steps of a lowered operation. They follow from the operation, and so are never read back.

use super::{class_name, lower_case, relation};
use crate::classfile::Kind;
use crate::compiler::knowledge::Knowledge;
use crate::compiler::lowering::{Address, Expansion, Step, Word, WordTest};

/// A line for each step, and one that starts with `ending` for the result. `input` spells an input of the operation.
pub(super) fn lines(
    known: Knowledge,
    expansion: &Expansion,
    input: &dyn Fn(usize) -> String,
    ending: &str,
) -> Vec<String> {
    const INDENT: &str = "      ";
    let mut printer = Printer { known, input, lines: Vec::new() };
    printer.steps(&expansion.steps, INDENT);
    printer.lines.push(format!("{INDENT}{ending} {}", printer.word(expansion.result)));
    printer.lines
}

struct Printer<'a> {
    known: Knowledge<'a>,
    input: &'a dyn Fn(usize) -> String,
    lines: Vec<String>,
}

impl Printer<'_> {
    fn steps(&mut self, steps: &[Step], indent: &str) {
        for step in steps {
            let text = match *step {
                Step::Load(to, from) => format!("{} = load {}", lower_case(to), self.address(from)),
                Step::Store(to, value) => format!("store {} = {}", self.address(to), self.word(value)),
                Step::Compute(to, op, x, y) => {
                    format!("{} = {} {}, {}", lower_case(to), lower_case(op), self.word(x), self.word(y))
                }
                Step::Compare(to, test) => format!("{} = {}", lower_case(to), self.test(test)),
                Step::SlowPathIf(test) => format!("if {} take the slow path", self.test(test)),
                Step::While(test, _) => format!("while {}:", self.test(test)),
            };
            self.lines.push(format!("{indent}{text}"));
            if let Step::While(_, body) = step {
                self.steps(body, &format!("{indent}  "));
            }
        }
    }

    fn word(&self, word: Word) -> String {
        match word {
            Word::Input(index) => (self.input)(index.into()),
            Word::Scratch(scratch) => lower_case(scratch),
            Word::Int(int) => (int as i32).to_string(),
            Word::Class(record) => class_name(self.known, self.known.heap.class_at(record)),
        }
    }

    fn test(&self, WordTest(condition, x, y): WordTest) -> String {
        format!("{} {} {}", self.word(x), relation(condition, Kind::Int), self.word(y))
    }

    fn address(&self, Address { base, name, index, .. }: Address) -> String {
        match (base, index) {
            (Word::Int(_), _) => format!("[{name}]"),
            (_, None) => format!("{}.{name}", self.word(base)),
            (_, Some(index)) => format!("{}.{name}[{index}]", self.word(base)),
        }
    }
}
