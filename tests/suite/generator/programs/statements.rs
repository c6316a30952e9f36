//! Statements: assignments, branches, loops, handlers and locks.

use super::{MOST_WORK, NUMBERS, Writer};

impl Writer {
    pub(super) fn statements(&mut self, most: u32, depth: u32) {
        (0..self.rng.u32(1..=most)).for_each(|_| self.statement(depth));
    }

    pub(super) fn block(&mut self, head: &str, depth: u32) {
        self.nested(head, |writer| writer.statements(3, depth - 1));
    }

    fn statement(&mut self, depth: u32) {
        self.work += self.repeats;
        match self.rng.u32(..if depth == 0 || self.work > MOST_WORK { 8 } else { 22 }) {
            0..8 => {
                let text = self.simple_statement();
                return self.line(&text);
            }
            8 | 9 => {
                let head = format!("if ({}) {{", self.condition(2));
                self.block(&head, depth);
                if self.rng.bool() {
                    self.block("} else {", depth);
                }
            }
            10..13 => return self.repetition(depth),
            16..20 => return self.hazard_block(depth),
            20 => return self.list_walk(depth),
            21 => return self.long_loop(depth),
            13 => {
                self.block("try {", depth);
                let caught = self.pick(&["Oops", "RuntimeException", "ArithmeticException", "NullPointerException"]);
                let handler = format!("}} catch ({caught} e{depth}) {{ mix(e{depth});");
                let ends =
                    self.pick(&[&[&*handler][..], &[&handler], &["} finally {"], &[&handler, "} finally {"]]).to_vec();
                ends.into_iter().for_each(|end| self.block(end, depth));
            }
            14 => {
                let (name, lock) = (format!("lock{depth}"), self.object(1));
                self.variables.push(("Base", name.clone()));
                self.block(&format!("{{ Base {name} = {lock}; synchronized ({name}) {{"), depth);
                self.variables.pop();
                return self.line(&format!("}} mix({name}); }}"));
            }
            _ => {
                let (spread, key) = (self.pick(&[1, 1, 1000]), self.value("int", 1));
                self.block(&format!("switch (({key} & 3) * {spread}) {{ case 0: {{"), depth);
                for label in [format!("case {spread}"), "default".into(), format!("case {}", 3 * spread)] {
                    let leave = self.pick(&["", "break; ", "break; "]);
                    self.block(&format!("}} {leave}{label}: {{"), 1);
                }
                return self.line("} }");
            }
        }
        self.line("}");
    }

    pub(super) fn repetition(&mut self, depth: u32) {
        let (i, turns) = (format!("i{depth}"), self.rng.u32(2..9));
        let limit = match self.rng.u32(..7) {
            0 => "ints.length".into(),
            5 | 6 => format!("{}.length", self.array(0)),
            1 => format!("({} & 7)", self.value("int", 1)),
            2 => format!("({} ? 9 : {turns})", self.rare()),
            _ => turns.to_string(),
        };
        let (head, end) = match self.rng.u32(..6) {
            0 => (format!("for (int {i} = {limit} - 1; {i} >= 0; {i}--) {{"), "}".into()),
            1 => (format!("for (int {i} = 1, n{i} = {limit}; {i} <= n{i}; {i} += 2) {{"), "}".into()),
            2 => (format!("{{ int {i} = 0; do {{"), format!("}} while (++{i} < {turns}); }}")),
            _ => (format!("for (int {i} = 0; {i} < {limit}; {i}++) {{"), "}".to_owned()),
        };
        self.counters.push(i);
        self.repeats *= 6;
        self.block(&head, depth);
        self.repeats /= 6;
        self.counters.pop();
        self.line(&end);
    }

    fn simple_statement(&mut self) -> String {
        let of = if self.one_in(8) { "boolean" } else { self.pick(&NUMBERS) };
        if let Some(hazard) = self.rng.choice(self.hazards.clone()).filter(|_| self.rng.bool()) {
            return format!("mix({});", self.use_safely(&hazard));
        }
        match self.rng.u32(..25) {
            20..24 => self.move_reference(),
            24 => format!("if ({}) SITE.setTarget(SITE.getTarget() == other ? handle : other);", self.rare()),
            0..6 => format!("{} = {};", self.place(of, 1), self.value(of, 2)),
            6..9 if of != "boolean" => {
                format!("{} {}= {};", self.place(of, 1), self.pick(&["+", "-", "*"]), self.value(of, 2))
            }
            9 | 10 => format!("{} = {};", self.variable("Base").unwrap_or("objects[0]".into()), self.object(2)),
            11 => format!("{}.next = {};", self.object(0), self.object(1)),
            12 => format!("if ({}) kept = {};", self.condition(1), self.new_object(1)),
            13 => format!("objects[{}] = {} ? \"text\" : {};", self.index(1), self.rare(), self.object(1)),
            14 if !self.counters.is_empty() => {
                format!("if ({}) {};", self.condition(1), self.pick(&["break", "continue"]))
            }
            15 => format!("if ({}) return {};", self.rare(), self.value(self.result, 1)),
            16 => format!("if ({}) throw new Oops();", self.rare()),
            17 if self.one_in(3) => format!("if ({} && Main.ON_SIPHON) siphon.Vm.deoptimizeFrames();", self.rare()),
            17 => format!("if ({}) mix(Thread.holdsLock({}));", self.rare(), self.object(0)),
            _ => format!("mix({});", self.value(of, 3)),
        }
    }
}
