//! Code that is safe only because of a test: indexing, casting, dereferencing and dividing.
//!
//! Such an operation is a *hazard*. Its operands are bound once, often to values on which it would fault, and it is
//! used further in, usually within a loop. So it is invariant there, and only its test keeps it from being hoisted.
//! The test takes many forms, some of which an optimiser can see through and some of which it cannot.

use super::{MOST_WORK, Writer};

/// The types of the operands of each kind of hazard.
const OPERANDS: [&[&str]; 5] = [&["int"], &["int[]", "int"], &["Object"], &["Object"], &["Base"]];
/// Operands on which each is safe in some rounds and not in others.
const MIXED: [&str; 5] =
    ["round & 3", "ints, round % 10", "round % 2 == 0 ? kept : ints", "round % 2 == 0 ? kept : ints", "make(round)"];

#[derive(Clone)]
pub(super) struct Hazard {
    /// A call of the method that has a loop around a hazard of the same kind.
    scan: String,
    /// The operation, whose result is an int,
    operation: String,
    /// and the same as the start of a call to a method that is shared, and so has other callers in its profile.
    shared: String,
    /// It is safe if this holds.
    test: String,
    /// The suffix of the variables that hold the test's outcome.
    id: usize,
    /// For an element, the array and the index.
    element: Option<(String, String)>,
}

impl Writer {
    pub(super) fn memory_members(&mut self) {
        self.line("static int[] arrayStatic = new int[9]; static Object anyStatic; static int wanted;");
        self.line("static void mix(int[] x) { mix(x == null ? -1 : x.length == 0 ? 0 : x.length + x[0]); }");
        self.line("static void mix(Object x) { mix(x instanceof Base ? 1 : x instanceof int[] ? 2 : 3); }");
        self.line("static int quotient(int x, int by, boolean safe) { return safe ? x / by : 0; }");
        self.line("static int element(int[] x, int at, boolean safe) { return safe ? x[at] : 0; }");
        self.line("static int field(Object x, boolean safe) { return safe ? ((Base) x).intField : 0; }");
        self.line("static int length(Object x, boolean safe) { return safe ? ((int[]) x).length : 0; }");
        (0..OPERANDS.len()).for_each(|kind| self.scanning_method(kind));
    }

    /// A small method, whose operands may be known much better where it is inlined than its profile knows them.
    fn scanning_method(&mut self, kind: usize) {
        let names: Vec<_> = (0..OPERANDS[kind].len()).map(|index| format!("p{index}")).collect();
        let parameters: Vec<_> = OPERANDS[kind].iter().zip(&names).map(|(of, name)| format!("{of} {name}")).collect();
        let mut head = format!("@Inline static int scan{kind}({}) {{ int s = 0;", parameters.join(", "));
        let hazard = self.hazard(kind, &names, &mut head);
        let limit = hazard.element.as_ref().map_or("4".into(), |(array, _)| format!("{array}.length"));
        self.counters.push("i".into());
        let safe_use = self.use_here(&hazard);
        self.counters.pop();
        self.line(&format!("{head} for (int i = 0; i < {limit}; i++) s += {safe_use}; return s; }}"));
    }

    /// Gives each scanning method a profile in which its test goes both ways.
    pub(super) fn warm_scanning_methods(&mut self) {
        let calls: Vec<_> =
            MIXED.iter().enumerate().map(|(kind, operands)| format!("scan{kind}({operands})")).collect();
        self.line(&format!("try {{ mix({}); }} catch (RuntimeException e) {{ mix(e); }}", calls.join(" + ")));
    }

    pub(super) fn array(&mut self, depth: u32) -> String {
        let variable = self.variable("int[]").unwrap_or_else(|| self.pick(&["ints", "arrayStatic"]).into());
        match self.rng.u32(..if depth == 0 { 4 } else { 12 }) {
            0..4 => variable,
            4 => format!("(new int[{}])", self.pick(&["round % 12", "8 + (round & 3)", "0", "3", "8", "17"])),
            5 => format!("(new int[] {{ {}, round, 3, 4, 5, 6, 7, 8 }})", self.value("int", depth - 1)),
            6 => format!("({} ? null : {variable})", self.rare()),
            7 => format!("({} ? {} : {variable})", self.condition(depth - 1), self.array(depth - 1)),
            8 => format!("{}.arrayField", self.object(depth - 1)),
            9 => format!("((int[]) ({} ? {} : (Object) {variable}))", self.rare(), self.anything(depth - 1)),
            10 => "arrayStatic".into(),
            _ => self.any_call("int[]", depth).unwrap_or(variable),
        }
    }

    /// A reference whose type is `Object`.
    pub(super) fn anything(&mut self, depth: u32) -> String {
        let variable = self.variable("Object").unwrap_or("anyStatic".into());
        let text = match self.rng.u32(..if depth == 0 { 4 } else { 12 }) {
            0 | 1 => variable,
            2 => self.pick(&["\"text\"", "null", "new Object()", "new long[1]"]).into(),
            3..6 => self.object(depth),
            6 | 7 => self.array(depth),
            8 => format!("{}.anyField", self.object(depth - 1)),
            _ => format!("({} ? {} : {})", self.condition(0), self.anything(depth - 1), self.anything(depth - 1)),
        };
        format!("((Object) {text})")
    }

    pub(super) fn move_reference(&mut self) -> String {
        let (of, stem) = self.pick(&[("int[]", "array"), ("Object", "any")]);
        let place = match (self.rng.u32(..4), self.variable(of)) {
            (0 | 1, Some(variable)) => variable,
            (0 | 2, _) => format!("{}.{stem}Field", self.object(0)),
            _ => format!("{stem}Static"),
        };
        format!("{place} = {};", self.value(of, 1))
    }

    /// An int that is often zero, or far outside any array.
    fn awkward_int(&mut self) -> String {
        match self.rng.u32(..6) {
            0 | 1 => format!("{} ? 1 : 0", self.condition(1)),
            2 | 4 => self.pick(&["0", "2", "-1", "9", "400000000"]).into(),
            3 => format!("round % {} - 1", self.rng.u32(3..14)),
            _ => self.value("int", 1),
        }
    }

    /// Declares a hazard's operand, and returns how to read it. It may go through memory, as a load that is forwarded.
    fn operand(&mut self, head: &mut String, of: &str, name: String, value: String) -> String {
        match self.rng.u32(..5) {
            0 => {
                *head += &format!(" {of}[] {name} = {{ {value} }};");
                format!("{name}[0]")
            }
            1 if of == "int" => {
                *head += &format!(" int {name} = {value}; wanted = {name}; {name} = wanted;");
                name
            }
            1 if of == "Object" => {
                *head += &format!(" anyStatic = {value}; Object {name} = anyStatic;");
                name
            }
            _ => {
                *head += &format!(" {of} {name} = {value};");
                name
            }
        }
    }

    /// Adds the variables that hold the test's outcome to `head`.
    fn hazard(&mut self, kind: usize, operands: &[String], head: &mut String) -> Hazard {
        let (id, it, last) = (self.hazards.len(), &operands[0], &operands[operands.len() - 1]);
        let (test, operation, shared) = match kind {
            0 => (
                format!("{it} != 0"),
                format!("round {} {it}", self.pick(&["/", "%"])),
                format!("quotient(round, {it}"),
            ),
            1 => (
                format!("{last} >= 0 && {last} < {it}.length"),
                format!("{it}[{last}]"),
                format!("element({it}, {last}"),
            ),
            2 => (format!("{it} instanceof Base"), format!("((Base) {it}).intField"), format!("field({it}")),
            3 => (format!("{it} instanceof int[]"), format!("((int[]) {it}).length"), format!("length({it}")),
            _ => (format!("{it}.next != null"), format!("{it}.next.intField"), format!("field({it}.next")),
        };
        *head += &format!(" boolean safe{id} = {test}; int turns{id} = safe{id} ? {} : 0;", self.rng.u32(1..256));
        let (scan, element) =
            (format!("scan{kind}({})", operands.join(", ")), (kind == 1).then(|| (it.clone(), last.clone())));
        Hazard { scan, operation, shared, test, id, element }
    }

    pub(super) fn hazard_block(&mut self, depth: u32) {
        let (kind, mut head) = (self.pick(&[0, 1, 1, 2, 2, 3, 4]), String::from("{"));
        let bind = |(index, &of): (usize, &&'static str)| {
            let value = if of == "int" { self.awkward_int() } else { self.value(of, 2) };
            self.operand(&mut head, of, format!("h{}_{index}", self.hazards.len()), value)
        };
        let operands: Vec<_> = OPERANDS[kind].iter().enumerate().map(bind).collect();
        let hazard = self.hazard(kind, &operands, &mut head);
        self.hazards.push(hazard);
        self.nested(&head, |writer| match writer.one_in(5) {
            true => writer.statements(3, depth - 1),
            false => writer.repetition(depth),
        });
        self.hazards.pop();
        self.line("}");
    }

    /// An int expression that does the operation only if it is safe.
    pub(super) fn use_safely(&mut self, hazard: &Hazard) -> String {
        if self.one_in(3) { hazard.scan.clone() } else { self.use_here(hazard) }
    }

    fn use_here(&mut self, Hazard { operation, shared, test, id, element, .. }: &Hazard) -> String {
        let turn = self.counters.last().cloned().unwrap_or("round".into());
        let test = match (self.rng.u32(..8), element) {
            (0 | 1, _) => format!("safe{id}"),
            (2 | 3, _) => format!("(turns{id} >> ({turn} & 7) & 1) != 0"),
            (4, _) => format!("({turn} & 1) == 0 && {test}"),
            (5.., Some((array, at))) => {
                let index = self.pick(&[&turn, at]);
                return format!("({turn} < {array}.length && {turn} >= 0 && {turn} == {at} ? {array}[{index}] : 0)");
            }
            _ => test.clone(),
        };
        if self.one_in(3) { format!("{shared}, {test})") } else { format!("({test} ? {operation} : 0)") }
    }

    pub(super) fn list_walk(&mut self, depth: u32) {
        let (node, first) = (format!("node{depth}"), self.object(1));
        let head = format!(
            "{{ int left{depth} = 6; for (Base {node} = {first}; {node} != null && left{depth}-- > 0; {node} = {node}.next) {{"
        );
        self.variables.push(("Base", node));
        self.repeats *= 6;
        self.block(&head, depth);
        self.repeats /= 6;
        self.variables.pop();
        self.line("} }");
    }

    /// A loop that in one round goes on for long enough to be entered by OSR, with a body that costs little.
    pub(super) fn long_loop(&mut self, depth: u32) {
        let i = format!("i{depth}");
        let turns = if self.repeats == 1 { self.rng.u32(100..600) } else { 4 };
        let head = format!("for (int {i} = 0; {i} < (round == {} ? {turns} : 2); {i}++) {{", self.rng.u32(..60));
        let work = std::mem::replace(&mut self.work, MOST_WORK);
        self.counters.push(i);
        self.block(&head, 1);
        self.counters.pop();
        self.work = work + 8 * self.repeats;
        self.line("}");
    }
}
