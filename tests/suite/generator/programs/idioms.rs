//! Small methods in the shapes that single passes look for, which statements at random would seldom fall into: tight
//! counted loops, objects that meet at merges, locks side by side, arithmetic by constants, and neighbouring elements.
//!
//! Each takes `a` and `b`, which change from round to round, and leaves its result in `x`, `y` or the checksum.

use super::{Method, Writer};

const HEAD: &str = "int a = round * 7 % 23, b = round * 0x9E3779B9, x = a; long y = b; boolean odd = round % 2 == 1;";
const ELEMENTS: [&str; 4] = ["int", "long", "float", "double"];

impl Writer {
    /// Returns the methods, which only the driver calls.
    pub(super) fn idioms(&mut self) -> Vec<Method> {
        self.line("static class Pair { int u; long v; Pair in; Pair(int u, long v) { this.u = u; this.v = v; } }");
        self.line("static class Odd extends Pair { int w = 5; Odd(int u) { super(u, 1); } }");
        self.line("static Pair old = new Pair(1, 2), seen = old; static int[] row = new int[40];");
        self.line("static final Object LOCK = new Object(); static int guarded;");
        self.line("static void mix(Pair p) { mix(p == null ? 0 : (p instanceof Odd ? 9 : p.u) + 3 * p.v + (p.in == null ? 0 : p.in.u)); }");
        for of in ELEMENTS {
            self.line(&format!("static final {of}[] {of}Row = new {of}[48], {of}Others = new {of}[48];"));
        }
        let writers = [Self::counted_loops, Self::counted_loops, Self::objects, Self::objects, Self::locks, Self::rows];
        let methods = writers.into_iter().enumerate().map(|(index, body)| {
            self.nested(&format!("static long idiom{index}() {{ {HEAD}"), body);
            let result = self.pick(&["x + y", "x + y", "x", "0"]);
            self.line(&format!("return {result}; }}"));
            Method { name: format!("idiom{index}"), result: "long", parameters: Vec::new(), work: 0 }
        });
        methods.collect()
    }

    fn counted_loops(&mut self) {
        for _ in 0..self.rng.u32(1..3) {
            self.counted_loop("i", 2, Self::loop_statement);
        }
        let (int, long) = (self.by_constant("b", "int"), self.by_constant("(y * b)", "long"));
        let real = self.pick(&["4.0", "-0.5f", "3.0", "0x1p-140f", "0x1p1023", "0.0"]);
        self.line(&format!("mix({int}); mix({long}); mix(b / {real});"));
    }

    fn by_constant(&mut self, varying: &str, of: &str) -> String {
        let extreme = if of == "int" { "Integer.MIN_VALUE" } else { "Long.MIN_VALUE" };
        let near_a_power = (1i64 << self.rng.u32(1..if of == "int" { 31 } else { 63 })) + self.rng.i64(-1..=1);
        let constant = match self.rng.u32(..5) {
            0 => format!("({} | 1)", self.literal(of)),
            1 if self.one_in(4) => extreme.into(),
            1 | 2 => format!("({of}) {}L", near_a_power * self.pick(&[1, 1, -1])),
            _ => (self.rng.i32(..) >> self.rng.u32(..30) | 1).to_string(),
        };
        let x =
            self.pick(&[varying.into(), format!("({varying} & 0xffff)"), format!("({extreme} + (a & 1) - round % 2)")]);
        format!("{x} {} {constant}", self.pick(&["*", "/", "/", "%", "%"]))
    }

    /// Its bounds may be at the very end of the counter's range. If it could wrap around there, it counts its turns.
    fn counted_loop(&mut self, i: &str, depth: u32, statement: fn(&mut Self, &str, u32)) {
        let (of, step) = (self.pick(&["int", "int", "int", "long"]), self.pick(&[1, 1, 1, 2, 3, 7]));
        let (rising, strict) = (!self.one_in(4), !self.one_in(3));
        let long_run = format!("(round == {} ? 300 : a)", self.rng.u32(..14));
        let turns = self.pick(&["a", "a + 17", "a - 3", "0", "1", "3", "4", "12", "row.length - 1"]);
        let turns = if depth == 2 && self.one_in(4) {
            &long_run
        } else if depth < 2 {
            "a % 5"
        } else {
            turns
        };
        let class = if of == "int" { "Integer" } else { "Long" };
        let (low, high, at_the_end) = match self.rng.u32(..10) {
            0 => (format!("{class}.MAX_VALUE - ({turns} & 63)"), format!("{class}.MAX_VALUE"), rising),
            1 => (format!("{class}.MIN_VALUE"), format!("{class}.MIN_VALUE + ({turns} & 63)"), !rising),
            2 => ("-a".into(), turns.to_owned(), false),
            _ => ("0".into(), turns.to_owned(), false),
        };
        let ((start, limit), sign) = (if rising { (low, high) } else { (high, low) }, if rising { "+" } else { "-" });
        let relation = format!("{}{}", if rising { "<" } else { ">" }, if strict { "" } else { "=" });
        let mut head = format!("{{ boolean first{i} = true; int turns{i} = 0; ");
        head += &format!("for ({of} {i} = {start}; {i} {relation} {limit}; {i} {sign}= {step}) {{");
        if at_the_end && !(strict && step == 1) {
            head += &format!(" if (++turns{i} > 70) break;");
        }
        self.nested(&head, |writer| (0..writer.rng.u32(1..4)).for_each(|_| statement(writer, i, depth)));
        self.line("} }");
    }

    fn loop_statement(&mut self, i: &str, depth: u32) {
        let text = match self.rng.u32(..20) {
            0..3 => format!("x {} {};", self.pick(&["+=", "-="]), self.pick(&["1", "3", "b"])),
            3 | 4 => format!("y += {};", self.pick(&["b", "-5", "a"])),
            5 => format!("y += {i} * {};", self.pick(&["b", "11", "y"])),
            6 => format!("x = x * 31 + (int) {i};"),
            7 => {
                let scale = self.pick(&["", "", "2 * ", "-", "3 * ", "0x40000000 * "]);
                format!(
                    "x += row[{scale}(int) {i}{}];",
                    self.pick(&["", "", " + 1", " + 39", " + a", " + row.length - a"])
                )
            }
            8 => format!("row[(int) {i} & 31] = x;"),
            9 => format!("if (odd) x += (int) {i}; else guarded ^= x;"),
            10 => format!("if (a > {}) guarded += x;", self.rng.u32(..23)),
            11 if self.rng.bool() => format!("if ({i} {} 0) x += (int) ({i} % 4); else y++;", self.pick(&["==", ">"])),
            11 => format!("if (first{i}) first{i} = false; else guarded += 2;"),
            12 => format!("if (a == {}) break;", self.rng.u32(..23)),
            13 => format!("if (x % 11 == 3) {};", self.pick(&["break", "continue", "return y"])),
            14 => format!("if ({} && {i} == 2) {}", self.rare(), self.pick(&["mix(x);", "throw new Oops();"])),
            15 => format!("synchronized (LOCK) {{ guarded += (int) {i}; }}"),
            16 => format!("try {{ x += 100 / ((int) {i} - 2); }} catch (ArithmeticException e) {{ y++; }}"),
            17 => format!("x += {};", self.by_constant(&format!("(int) {i}"), "int")),
            _ if depth == 2 => return self.counted_loop("j", 1, Self::loop_statement),
            _ => "x++;".into(),
        };
        self.line(&text);
    }

    fn objects(&mut self) {
        let [p, q] = [0, 1].map(|_| self.pick(&["new Pair(a, b)", "new Pair(a, b)", "new Pair(b, 0)", "old"]));
        self.line(&format!("{{ Pair p = {p}, q = {q}, box = new Pair(0, 0); int[] c = {{ a, 2 }};"));
        for _ in 0..self.rng.u32(1..4) {
            match self.rng.bool() {
                true => self.counted_loop("i", 2, Self::object_statement),
                false => self.object_statement("a", 2),
            }
        }
        let last = ["x += p.u;", "x += p.u + q.u;", "y += p.v + c[1];", "mix(p);", "seen = p; mix(seen == old);", ""];
        let (last, more) = (self.pick(&last), self.pick(&["", "", "mix(box);", "mix(p == q);", "mix(c);"]));
        self.line(&format!("{last} {more} mix(seen); mix(old); }}"));
    }

    fn object_statement(&mut self, i: &str, depth: u32) {
        let condition = self.pick(&["odd".into(), format!("{i} % 3 == 0"), "(x & 2) == 0".into()]);
        let other = self.pick(&["new Pair(7, y)", "new Pair(7, y)", "new Odd(x)", "old", "q", "null"]);
        let text = match self.rng.u32(..20) {
            0..4 => format!("p = new Pair(p.u + (int) {i}, p.v + q.u);"),
            4 if self.rng.bool() => format!("p = {i} == 0 ? new Pair(x, p.u) : new Odd(p.u);"),
            4 | 5 => format!("if ({condition}) p = new Pair(x, p.u);"),
            6..9 => format!("{{ Pair m = {condition} ? new Pair(x, {i}) : {other}; x += m == null ? 1 : m.u; {} }}", {
                let rare = format!("if ({}) mix(m == q || m instanceof Odd);", self.rare());
                self.pick(&["", "m.u++;", "y += m.v;", &rare]).to_owned()
            }),
            9 => "{ Pair t = p; p = q; q = t; }".into(),
            10 => "{ Pair t = new Pair(p.u + q.u, x); q = p; p = t; }".into(),
            11 => format!("if ({condition}) q = p;"),
            12 => format!("{}.u += 3; x += {}.u;", self.pick(&["p", "q"]), self.pick(&["p", "q"])),
            13 => format!(
                "box.in = {};",
                self.pick(&["p", "new Pair(x, 1)", "new Pair(box.in == null ? 0 : box.in.u, 2)"])
            ),
            14 => "c = new int[] { c[1], c[0] + x };".into(),
            15 | 16 => {
                format!("if ({}) {{ mix(p); mix(p == q); mix(p == box.in); mix(c); p.u++; mix(old); }}", self.rare())
            }
            17 => format!("synchronized (p) {{ if ({}) mix(Thread.holdsLock(q)); p.v++; }}", self.rare()),
            18 if depth == 2 && i == "i" => return self.counted_loop("j", 1, Self::object_statement),
            19 if self.rng.bool() => format!("x += ({condition} ? (odd ? new Pair(x, 1) : old) : q).u;"),
            18 if i != "a" => format!("if (p.u % 13 == 5) {};", self.pick(&["break", "continue"])),
            _ => format!("x += Integer.valueOf((int) {i} * 40).intValue();"),
        };
        self.line(&text);
    }

    /// Stores to neighbouring elements, in loops and before them, which may become vectors. The arrays may be one.
    fn rows(&mut self) {
        let of = self.pick(&ELEMENTS);
        let from = self.pick(&[format!("{of}Row"), format!("{of}Others"), format!("odd ? {of}Row : {of}Others")]);
        self.line(&format!("{of}[] to = {of}Row, from = {from}; {of} k = b / 7; {of}Others[a] = k;"));
        for _ in 0..self.rng.u32(1..4) {
            if self.rng.bool() {
                let value = self.pick(&["k", "from[@] + k"]);
                let store = |index: u32| format!("to[@] = {value}; ").replace('@', &index.to_string());
                self.line(&format!("{}k = k * 5 + a;", (0..4).map(store).collect::<String>()));
            }
            let (place, value) = (self.neighbour(), self.elementwise(of, 2));
            let (limit, also) = (self.pick(&["a + 20", "44"]), self.pick(&["", "", "", "x += 3;", "k += 2;"]));
            self.line(&format!("for (int i = 4; i < {limit}; i++) {{ to[{place}] = {value}; {also} }}"));
        }
        self.line("mix(java.util.Arrays.hashCode(to)); mix(k);");
    }

    fn neighbour(&mut self) -> &'static str {
        self.pick(&["i", "i", "i", "i - 1", "i + 1", "i - 2", "i + 3", "i - 4"])
    }

    fn elementwise(&mut self, of: &str, depth: u32) -> String {
        let operators: &[_] =
            if matches!(of, "int" | "long") { &["+", "-", "*", "^", "|"] } else { &["+", "-", "*", "/"] };
        match self.rng.u32(..if depth == 0 { 3 } else { 7 }) {
            0 => "k".into(),
            1 | 2 => format!("{}[{}]", self.pick(&["to", "from", "from"]), self.neighbour()),
            3 => format!("(-{})", self.elementwise(of, depth - 1)),
            _ => {
                let [left, right] = [0, 1].map(|_| self.elementwise(of, depth - 1));
                format!("({left} {} {right})", self.pick(operators))
            }
        }
    }

    fn locks(&mut self) {
        self.line("Object lock = odd ? LOCK : old;");
        self.critical_sections(3);
        if self.rng.bool() {
            self.line("synchronized (lock) { x ^= guarded; } synchronized (lock) { guarded -= x; }");
        }
        self.line("mix(guarded); mix(Thread.holdsLock(LOCK) || Thread.holdsLock(lock));");
    }

    fn critical_sections(&mut self, depth: u32) {
        for _ in 0..self.rng.u32(1..4) {
            let text = match self.rng.u32(if depth == 0 { 5..10 } else { 0..10 }) {
                0..5 => {
                    let head = format!("synchronized ({}) {{", self.pick(&["LOCK", "lock", "lock"]));
                    self.nested(&head, |writer| writer.critical_sections(depth - 1));
                    "}".into()
                }
                5 => format!("if ({}) mix(Thread.holdsLock(lock) ? 1 : Thread.holdsLock(LOCK) ? 2 : 3);", self.rare()),
                6 => format!("if ({}) throw new Oops();", self.rare()),
                7 => "if (a % 3 == 0) guarded += x; else x++;".into(),
                8 => "x += call(a);".into(),
                _ => "guarded += a;".into(),
            };
            self.line(&text);
        }
    }
}
