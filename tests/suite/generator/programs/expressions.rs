//! Expressions of each type.

use super::{MOST_WORK, Method, NUMBERS, ROUNDS, Writer};

const RELATIONS: [&str; 6] = ["<", "<=", ">", ">=", "==", "!="];

impl Writer {
    /// False for long enough to be left out of compiled code, and then true.
    pub(super) fn rare(&mut self) -> String {
        let round = self.rng.u32(ROUNDS / 4..ROUNDS);
        match (self.rng.u32(..5), self.counters.last()) {
            (0, _) => format!("round > {round} && round % 8 == 7"),
            (1, Some(counter)) => format!("round == {round} && {counter} == 1"),
            _ => format!("round == {round}"),
        }
    }

    pub(super) fn condition(&mut self, depth: u32) -> String {
        let below = depth.saturating_sub(1);
        match self.rng.u32(..if depth == 0 { 3 } else { 11 }) {
            0 => format!("({})", self.rare()),
            1 => format!("(round % {} == 0)", self.rng.u32(2..5)),
            2 => self.place("boolean", below),
            3 => format!("({} {} {})", self.condition(below), self.pick(&["&&", "||", "^"]), self.condition(below)),
            4 => format!("!{}", self.any_call("boolean", depth).unwrap_or_else(|| self.condition(below))),
            5 => format!("((Object) {} instanceof {})", self.object(below), self.pick(&["A", "B", "C", "Op"])),
            6 => format!(
                "({} == {})",
                self.object(below),
                if self.rng.bool() { "null".into() } else { self.object(below) }
            ),
            _ => {
                let of = self.pick(&NUMBERS);
                format!("({} {} {})", self.value(of, below), self.pick(&RELATIONS), self.value(of, below))
            }
        }
    }

    pub(super) fn variable(&mut self, of: &str) -> Option<String> {
        let fitting: Vec<_> = self.variables.iter().filter(|it| it.0 == of).map(|it| it.1.clone()).collect();
        self.rng.choice(fitting)
    }

    /// Something that can be both read and assigned.
    pub(super) fn place(&mut self, of: &'static str, depth: u32) -> String {
        match (self.rng.u32(..8), self.variable(of)) {
            (0..4, Some(variable)) => variable,
            (0, _) if of == "int" => "shared".into(),
            (1, _) if of == "int" => format!("{}.volatileField", self.object(depth)),
            (2 | 3 | 5, _) if of == "int" => format!("{}[{}]", self.array(depth), self.index(depth)),
            (0 | 4, _) => format!("{of}Static"),
            (1 | 5 | 6, _) => format!("{}.{of}Field", self.object(depth)),
            _ => format!("{of}s[{}]", self.index(depth)),
        }
    }

    pub(super) fn index(&mut self, depth: u32) -> String {
        match (self.rng.u32(..12), self.rng.choice(self.counters.clone())) {
            (0..7, Some(counter)) => counter,
            (7, Some(counter)) => format!("{counter} {} 1", self.pick(&["+", "-"])),
            (10, Some(counter)) => format!("(round >> 6) + {counter}"),
            (8, _) => format!("{} ? {} : 3", self.rare(), self.pick(&[-1, 8])),
            (0..4 | 9, _) if depth > 0 => format!("{} & 7", self.value("int", depth - 1)),
            _ => self.rng.u32(..8).to_string(),
        }
    }

    pub(super) fn new_object(&mut self, depth: u32) -> String {
        let number = self.value("int", depth.saturating_sub(1));
        match self.rng.bool() {
            true => format!("make({number} + round)"),
            false => format!("new Base({number}, {})", self.object(depth.saturating_sub(1))),
        }
    }

    pub(super) fn object(&mut self, depth: u32) -> String {
        let variable = self.variable("Base").unwrap_or("kept".into());
        match self.rng.u32(..if depth == 0 { 4 } else { 14 }) {
            0..4 => variable,
            4..9 => self.new_object(depth),
            9 => format!("({} ? null : {variable})", self.rare()),
            10 => format!("({variable}.next == null ? kept : {variable}.next)"),
            11 => format!("({} ? {} : {})", self.condition(depth - 1), self.object(depth - 1), self.object(depth - 1)),
            12 => format!("((Base) ({} ? \"text\" : (Object) {variable}))", self.rare()),
            _ => self.any_call("Base", depth).unwrap_or(variable),
        }
    }

    pub(super) fn literal(&mut self, of: &str) -> String {
        let whole =
            ["0", "1", "-1", "2", "7", "31", "32", "255", "-128", "65535", "Integer.MAX_VALUE", "Integer.MIN_VALUE"];
        let text = match (of, self.rng.u32(..3)) {
            ("boolean", _) => return self.rng.bool().to_string(),
            ("long", 0) => {
                self.pick(&["Long.MIN_VALUE", "Long.MAX_VALUE", "4294967296L", "-81985529216486895L"]).into()
            }
            ("float" | "double", 0) => {
                self.pick(&["-0.0", "0.1", "-2.5", "1e30", "1e-40", "Double.NaN", "1e300"]).into()
            }
            (_, 1) => self.rng.i32(-1000..1000).to_string(),
            _ => self.pick(&whole).to_owned(),
        };
        format!("({of}) {text}")
    }

    pub(super) fn call(&mut self, method: &Method, depth: u32) -> String {
        self.work += self.repeats * method.work;
        let arguments: Vec<_> = method.parameters.iter().map(|of| self.value(of, depth)).collect();
        format!("{}({})", method.name, arguments.join(", "))
    }

    pub(super) fn affords(&self, work: u32) -> bool {
        self.work + self.repeats * work <= MOST_WORK
    }

    pub(super) fn any_call(&mut self, of: &str, depth: u32) -> Option<String> {
        let fits = |it: &&Method| {
            self.affords(it.work) && (it.result == of || [of, it.result].iter().all(|it| NUMBERS.contains(it)))
        };
        let methods: Vec<_> = self.methods.iter().filter(fits).cloned().collect();
        self.rng.choice(methods).map(|method| self.call(&method, depth - 1))
    }

    pub(super) fn value(&mut self, of: &'static str, depth: u32) -> String {
        match (of, self.rng.u32(..8)) {
            ("Base", _) => self.object(depth),
            ("int[]", _) => self.array(depth),
            ("Object", _) => self.anything(depth),
            ("boolean", _) => self.condition(depth),
            (_, 1..) if depth > 0 => format!("({of}) ({})", self.computation(of, depth)),
            (_, 0 | 1) => self.literal(of),
            (_, 2 | 3) => format!("({of}) {}", self.rng.choice(self.counters.clone()).unwrap_or("round".into())),
            _ => self.place(of, 0),
        }
    }

    /// A number of any type, which the caller casts.
    fn computation(&mut self, of: &'static str, depth: u32) -> String {
        let (x, floating) = (self.value(of, depth - 1), matches!(of, "float" | "double"));
        let y = |writer: &mut Self| writer.value(of, depth - 1);
        match self.rng.u32(..24) {
            22 | 23 if let Some(hazard) = self.rng.choice(self.hazards.clone()) => {
                format!("{x} + {}", self.use_safely(&hazard))
            }
            0..4 => format!("{x} {} {}", self.pick(&["+", "-", "*"]), y(self)),
            4 | 5 if floating => format!("{x} {} {}", self.pick(&["/", "%"]), y(self)),
            4 => format!("{x} {} ({} ? 0 : {} | 1)", self.pick(&["/", "%"]), self.rare(), y(self)),
            5 => format!("{x} {} {}", self.pick(&["/", "%"]), self.pick(&[-1, 1, 2, 3, 8, -8, 10, 1024])),
            6 if floating => format!("Math.{}({x})", self.pick(&["sqrt", "floor", "ceil", "abs"])),
            7..9 if floating => format!("Float.floatToIntBits((float) {x})"),
            6..9 => format!("{x} {} {}", self.pick(&["&", "|", "^", "<<", ">>", ">>>"]), y(self)),
            9 => format!("Math.{}({x}, {})", self.pick(&["min", "max"]), y(self)),
            10 if !floating => {
                let function = self.pick(&["bitCount", "numberOfLeadingZeros", "numberOfTrailingZeros", "signum"]);
                format!("{}.{function}({x})", if of == "long" { "Long" } else { "Integer" })
            }
            11 => format!("{} ? {x} : {}", self.condition(depth - 1), y(self)),
            12 => format!("{}({x})", self.pick(&["-", "Math.abs"])),
            13 => format!("{x} + new {of}[] {{ {}, {} }}[{}]", y(self), y(self), self.pick(&["0", "1", "round & 1"])),
            14 if self.one_in(3) => format!("{x} + new {of}[{} ? -1 : 2][3].length", self.rare()),
            14 if self.one_in(8) => format!("{x} + ((Op) (a, b) -> a - (int) b + round).f(round, 3)"),
            14 => format!("{x} + call({})", self.value("int", depth - 1)),
            15 | 16 if self.virtual_work.is_some_and(|work| self.affords(work)) => {
                self.work += self.repeats * self.virtual_work.unwrap_or(0);
                let receiver = format!("(({}) {})", self.pick(&["Base", "Op"]), self.object(depth));
                format!("{x} + {receiver}.f({}, {})", self.value("int", depth - 1), self.value("long", depth - 1))
            }
            17..20 => format!("{x} + {}", self.any_call(of, depth).unwrap_or("round".into())),
            20 => format!("{}++ - {x}", self.place(of, depth - 1)),
            _ => {
                let other = self.pick(&NUMBERS);
                self.value(other, depth - 1)
            }
        }
    }
}
