//! Asking what a compilation came to.

use super::{checked, compilations, program};

/// Keeps each loop one loop, so that its operations can be counted.
pub const ROLLED: &str = "-XX:LoopUnrollLimit=0";

/// The finished IR of `test`, without its frame states.
pub struct Ir(pub Vec<String>);

impl Ir {
    #[track_caller]
    pub fn of(members: &str) -> Ir {
        Ir::with("", members)
    }

    #[track_caller]
    pub fn with(flags: &str, members: &str) -> Ir {
        let run = checked(program(members).flags(flags));
        let code = compilations(&run).into_iter().find(|it| it.osr_bci.is_none()).expect("test is compiled");
        Ir(code.ir.iter().map(|line| line.split(" at ").next().unwrap().trim().to_owned()).collect())
    }

    /// From the header of the innermost loop to its last back edge.
    #[track_caller]
    pub fn in_loop(&self) -> Ir {
        let start = self.0.iter().rposition(|line| line.ends_with(" loop")).expect("there is a loop");
        let jump = format!("jump {}", self.0[start].split(['(', ':']).next().unwrap());
        Ir(self.0[start..=self.0.iter().rposition(|line| line.split('(').next() == Some(&jump)).unwrap()].to_vec())
    }

    #[track_caller]
    pub fn has(&self, count: usize, text: &str) -> &Ir {
        let found = self.0.iter().filter(|line| line.contains(text)).count();
        assert_eq!(found, count, "`{text}` in\n{}", self.0.join("\n"));
        self
    }
}
