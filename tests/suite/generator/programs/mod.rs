//! Writes random Java programs from a seed. It needs nothing but `fastrand`, so the browser's tests use it too.
//!
//! A program calls its methods for many *rounds*. What it does in the early rounds becomes the profile, and the late
//! rounds betray it: branches turn, references become null, indices stray, and new subclasses are loaded. Everything
//! that it computes goes into one checksum.
//!
//! Each statement starts a line, and no statement needs another before it, so a program can be shrunk as plain text.

mod expressions;
mod idioms;
mod memory;
mod statements;

use fastrand::Rng;
use memory::Hazard;
use std::fmt::Write;
use std::ops::Range;

const ROUNDS: u32 = 120;
/// About how many statements one call of a method may run.
const MOST_WORK: u32 = 150;

const PRIMITIVES: [&str; 8] = ["int", "long", "float", "double", "byte", "short", "char", "boolean"];
const NUMBERS: [&str; 9] = ["int", "int", "int", "long", "float", "double", "byte", "short", "char"];
const REFERENCES: [&str; 4] = ["Base", "Base", "int[]", "Object"];

/// The text of `Main.java`, which runs the program of each seed and prints a line for each.
pub fn batch(seeds: Range<u64>) -> String {
    let mut text = String::from("import java.lang.invoke.*;\nimport org.vmmagic.pragma.*;\n\n");
    text += "public class Main {\n";
    text += "    static final boolean ON_SIPHON = System.getProperty(\"java.vm.name\").contains(\"Siphon\");\n";
    text += "    public static void main(String[] args) throws Throwable {\n";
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
    /// Those that may be called. A method calls only earlier ones, or itself a few levels deep, so every program ends.
    methods: Vec<Method>,
    /// The types and names of the variables in scope.
    variables: Vec<(&'static str, String)>,
    /// The counters of the loops around this place, which are only read.
    counters: Vec<String>,
    /// The operations in scope that are safe only below a test.
    hazards: Vec<Hazard>,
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
            hazards: Vec::new(),
            result: "int",
            repeats: 1,
            work: 0,
            virtual_work: None,
        };
        writer.state();
        writer.memory_members();
        writer.static_method(2);
        writer.classes();
        for _ in 0..writer.rng.u32(1..4) {
            writer.static_method(5);
        }
        let idioms = writer.idioms();
        writer.methods.extend(idioms);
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
        self.line("static int round, level; static long sum; static volatile int shared; static MethodHandle handle;");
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
            // A failed cast's message goes on to name class loaders, and those depend on who runs the program.
            writer.line("mix(String.valueOf(e.getMessage()).split(\"[(]\")[0].hashCode());");
            writer.line(
                "for (var at : e.getStackTrace()) if (at.getClassName().charAt(0) == 'P') mix(at.getLineNumber());",
            );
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
                    writer.line("volatile int volatileField; int[] arrayField = ints; Object anyField;");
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
        let any =
            |writer: &mut Self| if writer.one_in(3) { writer.pick(&REFERENCES) } else { writer.pick(&PRIMITIVES) };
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
            let of = if self.one_in(3) { self.pick(&REFERENCES) } else { self.pick(&NUMBERS) };
            head += &format!(" {of} v{index} = {};", self.value(of, 1));
            self.variables.push((of, format!("v{index}")));
        }
        self.nested(&head, |writer| {
            writer.statements(size, size.min(3));
            if modifiers.contains("static") && writer.one_in(4) {
                writer.recursion(name, parameters);
            }
            for (_, name) in writer.variables.clone() {
                if writer.one_in(3) {
                    writer.line(&format!("mix({name});"));
                }
            }
        });
        let last = self.value(result, 2);
        self.line(&format!("return {last}; }}"));
    }

    /// The method calls itself. The depth is counted in a static, so that any signature will do.
    fn recursion(&mut self, name: &str, parameters: &[&'static str]) {
        let arguments: Vec<_> = parameters.iter().map(|of| self.value(of, 1)).collect();
        let call = format!("{name}({})", arguments.join(", "));
        self.line(&format!("if (level < 2) {{ level++; try {{ mix({call}); }} finally {{ level--; }} }}"));
        self.work *= 3;
    }

    fn driver(&mut self, seed: u64) {
        (self.variables, self.work) = (Vec::new(), 0);
        let factor = self.rng.i32(2..100);
        self.line(&format!("static int viaHandle(int x) {{ return x * {factor} + round; }}"));
        self.line("static int otherTarget(int x) { return x ^ round; }");
        self.line("static final MutableCallSite SITE = new MutableCallSite(type());");
        self.line("static final MethodHandle VIA_SITE = SITE.dynamicInvoker(); static MethodHandle other;");
        let (pragma, handle) = (self.pick(&["", "@NoOptCompile "]), self.pick(&["handle", "VIA_SITE"]));
        // The result is mixed in here, since many callers throw it away.
        self.line(&format!("{pragma}static int call(int x) {{"));
        self.line(&format!("try {{ x = {factor} + (int) {handle}.invokeExact(x); mix(x); return x; }}"));
        self.line("catch (Throwable e) { throw new AssertionError(e); } }");
        self.line("static MethodType type() { return MethodType.methodType(int.class, int.class); }");
        self.nested("static long run() throws Throwable {", |writer| {
            writer.line(&format!("handle = MethodHandles.lookup().findStatic(P{seed}.class, \"viaHandle\", type());"));
            writer.line(&format!("other = MethodHandles.lookup().findStatic(P{seed}.class, \"otherTarget\", type());"));
            writer.line("SITE.setTarget(handle);");
            writer.nested(&format!("for (round = 0; round < {ROUNDS}; round++) {{"), |writer| {
                writer.warm_scanning_methods();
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
}
