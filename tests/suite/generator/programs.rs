//! Writes random Java programs from a seed. It needs nothing but `fastrand`, so the browser's tests use it too.
//!
//! A program calls its methods for many *rounds*. What it does in the early rounds becomes the profile, and the late
//! rounds betray it: branches turn, references become null, indices stray, and new subclasses are loaded. Everything
//! that it computes goes into one checksum.
//!
//! Each statement starts a line, and no statement needs another before it, so a program can be shrunk as plain text.

use fastrand::Rng;
use std::fmt::Write;
use std::ops::Range;

const ROUNDS: u32 = 120;
/// About how many statements one call of a method may run.
const MOST_WORK: u32 = 150;

const PRIMITIVES: [&str; 8] = ["int", "long", "float", "double", "byte", "short", "char", "boolean"];
const NUMBERS: [&str; 9] = ["int", "int", "int", "long", "float", "double", "byte", "short", "char"];
const RELATIONS: [&str; 6] = ["<", "<=", ">", ">=", "==", "!="];

/// The text of `Main.java`, which runs the program of each seed and prints a line for each.
pub fn batch(seeds: Range<u64>) -> String {
    let mut text = String::from("import java.lang.invoke.*;\nimport org.vmmagic.pragma.*;\n\n");
    text += "public class Main {\n    public static void main(String[] args) throws Throwable {\n";
    seeds.clone().for_each(|seed| writeln!(text, "        System.out.println(\"{seed} \" + P{seed}.run());").unwrap());
    text += "    }\n}\n";
    seeds.fold(text, |text, seed| text + &Writer::program(seed))
}

#[derive(Clone)]
struct Method {
    name: String,
    result: &'static str,
    parameters: Vec<&'static str>,
    work: u32,
}

struct Writer {
    rng: Rng,
    text: String,
    depth: usize,
    /// Those that may be called. A method calls only earlier ones, so every program ends.
    methods: Vec<Method>,
    /// The types and names of the variables in scope.
    variables: Vec<(&'static str, String)>,
    /// The counters of the loops around this place, which are only read.
    counters: Vec<String>,
    result: &'static str,
    /// How often this place may run in one call, and the work of the method so far.
    repeats: u32,
    work: u32,
    virtual_work: Option<u32>,
}

impl Writer {
    fn program(seed: u64) -> String {
        let mut writer = Writer {
            rng: Rng::with_seed(seed),
            text: format!("\nclass P{seed} {{\n"),
            depth: 1,
            methods: Vec::new(),
            variables: Vec::new(),
            counters: Vec::new(),
            result: "int",
            repeats: 1,
            work: 0,
            virtual_work: None,
        };
        writer.state();
        writer.static_method(2);
        writer.classes();
        for _ in 0..writer.rng.u32(1..4) {
            writer.static_method(5);
        }
        writer.driver(seed);
        writer.text + "}\n"
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())].clone()
    }

    fn one_in(&mut self, chances: u32) -> bool {
        self.rng.u32(..chances) == 0
    }

    fn line(&mut self, text: &str) {
        writeln!(self.text, "{:1$}{text}", "", 4 * self.depth).unwrap();
    }

    fn nested(&mut self, head: &str, body: impl FnOnce(&mut Self)) {
        self.line(head);
        self.depth += 1;
        body(self);
        self.depth -= 1;
    }

    fn state(&mut self) {
        self.line("static int round; static long sum; static volatile int shared; static MethodHandle handle;");
        self.line("static Base kept = new Base(1, null); static Object[] objects = new Base[8];");
        for of in PRIMITIVES {
            let first = self.literal(of);
            self.line(&format!("static {of} {of}Static = {first}; static {of}[] {of}s = new {of}[8];"));
        }
        self.line("interface Op { int f(int x, long y); }");
        self.line("static class Oops extends RuntimeException { Oops() { super(null, null, false, false); } }");
        self.line("static void mix(long x) { sum = sum * 31 + x; }");
        self.line("static void mix(double x) { mix(Double.doubleToLongBits(x)); }");
        self.line("static void mix(boolean x) { mix(x ? 1 : 2); }");
        self.line("static void mix(Base x) { mix(x == null ? 0 : x.intField + x.longField + x.byteField); }");
        self.nested("static void mix(RuntimeException e) {", |writer| {
            writer.line("mix(e.getClass().getName().length());");
            writer.line("if (round % 64 != 63) return;");
            writer.line("mix(String.valueOf(e.getMessage()).hashCode());");
            writer.line("for (StackTraceElement frame : e.getStackTrace()) mix(frame.getLineNumber());");
        });
        self.line("}");
    }

    fn classes(&mut self) {
        let mut most_work = 0;
        for (name, parent) in
            [("Base", "implements Op"), ("A", "extends Base"), ("B", "extends A"), ("C", "extends Base")]
        {
            self.nested(&format!("static class {name} {parent} {{"), |writer| {
                if name == "Base" {
                    writer.line(&PRIMITIVES.map(|of| format!("{of} {of}Field;")).join(" "));
                    writer.line("Base next; Base(int x, Base next) { intField = x; this.next = next; }");
                } else {
                    writer.line(&format!("{name}(int x, Base next) {{ super(x, next); longField = x; }}"));
                }
                if name == "Base" || !writer.one_in(4) {
                    let modifiers = writer.pick(&["public", "public", "public synchronized"]);
                    writer.method(modifiers, "f", "int", &["int", "long"], 1);
                    most_work = most_work.max(writer.work);
                }
            });
            self.line("}");
        }
        self.virtual_work = Some(most_work);
        // The classes are first needed inside a callee, while compiled frames that do not know of them wait for it.
        let arrivals = ["A", "B", "C"].map(|name| {
            let (round, share) = (self.pick(&[0, 0, 30, 50, 70, 90, ROUNDS]), self.rng.u32(1..4));
            format!("round >= {round} && (x & 3) == {share} ? (Base) Late{name}.make(x) : ")
        });
        for name in ["A", "B", "C"] {
            self.line(&format!(
                "static class Late{name} {{ static Object make(int x) {{ return new {name}(x, kept); }} }}"
            ));
        }
        let pragma = self.pick(&["", "@NoInline "]);
        self.line(&format!("{pragma}static Base make(int x) {{ return {}new Base(x, kept); }}", arrivals.concat()));
    }

    fn static_method(&mut self, statements: u32) {
        let any = |writer: &mut Self| if writer.one_in(5) { "Base" } else { writer.pick(&PRIMITIVES) };
        let count = self.pick(&[0, 1, 2, 2, 3, 4, 12]);
        let (result, parameters): (_, Vec<_>) = (any(self), (0..count).map(|_| any(self)).collect());
        let pragma = self.pick(&["", "", "", "@Inline ", "@Inline ", "@NoInline ", "@NoOptCompile ", "synchronized "]);
        let name = format!("m{}", self.methods.len());
        self.method(&format!("{pragma}static"), &name, result, &parameters, statements);
        self.methods.push(Method { name, result, parameters, work: self.work });
    }

    fn method(&mut self, modifiers: &str, name: &str, result: &'static str, parameters: &[&'static str], size: u32) {
        self.variables = parameters.iter().enumerate().map(|(index, &of)| (of, format!("p{index}"))).collect();
        (self.result, self.work) = (result, 1);
        let list = self.variables.iter().map(|(of, name)| format!("{of} {name}")).collect::<Vec<_>>().join(", ");
        let mut head = format!("{modifiers} {result} {name}({list}) {{");
        if !modifiers.contains("static") {
            head += " Base self = this;";
            self.variables.push(("Base", "self".into()));
        }
        for index in 0..self.rng.u32(0..=size) + if self.one_in(16) { 18 } else { 0 } {
            let of = if self.one_in(4) { "Base" } else { self.pick(&NUMBERS) };
            head += &format!(" {of} v{index} = {};", self.value(of, 1));
            self.variables.push((of, format!("v{index}")));
        }
        self.nested(&head, |writer| {
            writer.statements(size, size.min(3));
            for (_, name) in writer.variables.clone() {
                if writer.one_in(3) {
                    writer.line(&format!("mix({name});"));
                }
            }
        });
        let last = self.value(result, 2);
        self.line(&format!("return {last}; }}"));
    }

    fn driver(&mut self, seed: u64) {
        (self.variables, self.work) = (Vec::new(), 0);
        let factor = self.rng.i32(2..100);
        self.line(&format!("static int viaHandle(int x) {{ return x * {factor} + round; }}"));
        let pragma = self.pick(&["", "@NoOptCompile "]);
        // The result is mixed in here, since many callers throw it away.
        self.line(&format!("{pragma}static int call(int x) {{"));
        self.line(&format!("try {{ x = {factor} + (int) handle.invokeExact(x); mix(x); return x; }}"));
        self.line("catch (Throwable e) { throw new AssertionError(e); } }");
        self.line("static MethodType type() { return MethodType.methodType(int.class, int.class); }");
        self.nested("static long run() throws Throwable {", |writer| {
            writer.line(&format!("handle = MethodHandles.lookup().findStatic(P{seed}.class, \"viaHandle\", type());"));
            writer.nested(&format!("for (round = 0; round < {ROUNDS}; round++) {{"), |writer| {
                for method in writer.methods.clone() {
                    writer.work = 0;
                    let call = writer.call(&method, 1);
                    writer.line(&format!("try {{ mix({call}); }} catch (RuntimeException e) {{ mix(e); }}"));
                }
            });
            writer.line("}");
            for of in PRIMITIVES {
                writer.line(&format!("mix({of}Static); for ({of} each : {of}s) mix(each);"));
            }
        });
        self.line("return sum; }");
    }

    fn statements(&mut self, most: u32, depth: u32) {
        (0..self.rng.u32(1..=most)).for_each(|_| self.statement(depth));
    }

    fn block(&mut self, head: &str, depth: u32) {
        self.nested(head, |writer| writer.statements(3, depth - 1));
    }

    fn statement(&mut self, depth: u32) {
        self.work += self.repeats;
        match self.rng.u32(..if depth == 0 || self.work > MOST_WORK { 8 } else { 16 }) {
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

    fn repetition(&mut self, depth: u32) {
        let (i, turns) = (format!("i{depth}"), self.rng.u32(2..9));
        let limit = match self.rng.u32(..5) {
            0 => "ints.length".into(),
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
        match self.rng.u32(..20) {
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
            17 if self.one_in(3) => format!("if ({}) siphon.Vm.deoptimizeFrames();", self.rare()),
            17 => format!("if ({}) mix(Thread.holdsLock({}));", self.rare(), self.object(0)),
            _ => format!("mix({});", self.value(of, 3)),
        }
    }

    /// False for long enough to be left out of compiled code, and then true.
    fn rare(&mut self) -> String {
        let round = self.rng.u32(ROUNDS / 4..ROUNDS);
        match (self.rng.u32(..5), self.counters.last()) {
            (0, _) => format!("round > {round} && round % 8 == 7"),
            (1, Some(counter)) => format!("round == {round} && {counter} == 1"),
            _ => format!("round == {round}"),
        }
    }

    fn condition(&mut self, depth: u32) -> String {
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

    fn variable(&mut self, of: &str) -> Option<String> {
        let fitting: Vec<_> = self.variables.iter().filter(|it| it.0 == of).map(|it| it.1.clone()).collect();
        self.rng.choice(fitting)
    }

    /// Something that can be both read and assigned.
    fn place(&mut self, of: &'static str, depth: u32) -> String {
        match (self.rng.u32(..8), self.variable(of)) {
            (0..4, Some(variable)) => variable,
            (0, _) if of == "int" => "shared".into(),
            (0 | 4, _) => format!("{of}Static"),
            (1 | 5 | 6, _) => format!("{}.{of}Field", self.object(depth)),
            _ => format!("{of}s[{}]", self.index(depth)),
        }
    }

    fn index(&mut self, depth: u32) -> String {
        match (self.rng.u32(..12), self.rng.choice(self.counters.clone())) {
            (0..7, Some(counter)) => counter,
            (7, Some(counter)) => format!("{counter} {} 1", self.pick(&["+", "-"])),
            (10, Some(counter)) => format!("(round >> 6) + {counter}"),
            (8, _) => format!("{} ? {} : 3", self.rare(), self.pick(&[-1, 8])),
            (0..4 | 9, _) if depth > 0 => format!("{} & 7", self.value("int", depth - 1)),
            _ => self.rng.u32(..8).to_string(),
        }
    }

    fn new_object(&mut self, depth: u32) -> String {
        let number = self.value("int", depth.saturating_sub(1));
        match self.rng.bool() {
            true => format!("make({number} + round)"),
            false => format!("new Base({number}, {})", self.object(depth.saturating_sub(1))),
        }
    }

    fn object(&mut self, depth: u32) -> String {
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

    fn literal(&mut self, of: &str) -> String {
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

    fn call(&mut self, method: &Method, depth: u32) -> String {
        self.work += self.repeats * method.work;
        let arguments: Vec<_> = method.parameters.iter().map(|of| self.value(of, depth)).collect();
        format!("{}({})", method.name, arguments.join(", "))
    }

    fn affords(&self, work: u32) -> bool {
        self.work + self.repeats * work <= MOST_WORK
    }

    fn any_call(&mut self, of: &str, depth: u32) -> Option<String> {
        let fits = |it: &&Method| {
            self.affords(it.work) && (it.result == of || [of, it.result].iter().all(|it| NUMBERS.contains(it)))
        };
        let methods: Vec<_> = self.methods.iter().filter(fits).cloned().collect();
        self.rng.choice(methods).map(|method| self.call(&method, depth - 1))
    }

    fn value(&mut self, of: &'static str, depth: u32) -> String {
        match (of, self.rng.u32(..8)) {
            ("Base", _) => self.object(depth),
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
        match self.rng.u32(..22) {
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
