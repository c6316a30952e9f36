//! The result of a comparison, as data for the command line to print and the page to draw.

use serde::Serialize;

/// How the two VMs stand on one call or one trap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Agreement {
    Same,
    /// A call has the same verdict for another reason, or the same trap fired in other code or under another name.
    Alike,
    Differs,
    /// Only one of them compiled the call, or made the code that trapped.
    OneSided,
}

/// How many rows there are of each [`Agreement`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tally {
    pub same: u32,
    pub alike: u32,
    pub differs: u32,
    pub one_sided: u32,
}

impl FromIterator<Agreement> for Tally {
    fn from_iter<T: IntoIterator<Item = Agreement>>(rows: T) -> Self {
        let mut tally = Self::default();
        for agreement in rows {
            *match agreement {
                Agreement::Same => &mut tally.same,
                Agreement::Alike => &mut tally.alike,
                Agreement::Differs => &mut tally.differs,
                Agreement::OneSided => &mut tally.one_sided,
            } += 1;
        }
        tally
    }
}

/// What Siphon and HotSpot did with the methods of one program. In each pair of sides, Siphon's is first.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct HotSpotComparison {
    /// HotSpot's name and version, as its log gives them.
    pub vm: String,
    /// How far the two agree, a sentence each for compilations, calls and traps.
    pub summary: Vec<String>,
    /// Why the comparison may mislead, a sentence each.
    pub notes: Vec<String>,
    pub compilations: Vec<CodePair>,
    pub traps: Vec<TrapRow>,
}

/// The nth compilation of a method, or of one of its loops, in each VM.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct CodePair {
    /// The method, with whatever tells this compilation from its others.
    pub label: String,
    /// What became of the code. A side is null if that VM did not make it, and then there are no calls.
    pub sides: [Option<String>; 2],
    /// The position of Siphon's event among the run's.
    pub event: Option<usize>,
    /// The inlining tree, in order. What lies under a call is here only if both VMs inlined it.
    pub calls: Vec<CallRow>,
}

/// One target of one call.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct CallRow {
    /// 1 for a call in the compiled method itself.
    pub depth: u32,
    pub bci: u32,
    /// The source line, if the caller is the program's and Siphon compiled the call.
    pub line: Option<u32>,
    pub callee: String,
    pub sides: [Option<CallVerdict>; 2],
    pub agreement: Agreement,
    /// Whether it is inside the class library, and neither it nor anything under it differs or is the program's.
    pub is_routine: bool,
    pub event: Option<usize>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct CallVerdict {
    pub inlined: bool,
    /// In the words of HotSpot's log. It starts with the callee's name if the two VMs differ on that.
    pub message: String,
}

/// A place at which compiled code went back to the interpreter.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct TrapRow {
    /// The compiled method, and then each that was inlined there, with their bcis.
    pub chain: Vec<String>,
    pub line: Option<u32>,
    /// The reason, the action, and how often it happened.
    pub sides: [Option<String>; 2],
    pub agreement: Agreement,
    pub event: Option<usize>,
}

impl HotSpotComparison {
    pub fn call_tally(&self) -> Tally {
        self.compilations.iter().flat_map(|pair| &pair.calls).map(|row| row.agreement).collect()
    }

    pub fn trap_tally(&self) -> Tally {
        self.traps.iter().map(|row| row.agreement).collect()
    }

    pub(super) fn summarise(&mut self) {
        let made_by = |sides: [bool; 2]| {
            self.compilations.iter().filter(|pair| pair.sides.each_ref().map(Option::is_some) == sides).count() as u32
        };
        let (both, calls, traps) = (made_by([true, true]), self.call_tally(), self.trap_tally());
        self.summary = vec![
            sentence(
                "Compilations",
                &[
                    (both, "by both"),
                    (made_by([true, false]), "only by Siphon"),
                    (made_by([false, true]), "only by HotSpot"),
                ],
            ),
            sentence(
                "Verdicts",
                &[
                    (calls.same, "the same"),
                    (calls.alike, "the same for another reason"),
                    (calls.differs, "different"),
                    (calls.one_sided, "on a call that only one compiled"),
                ],
            ),
            sentence(
                "Traps",
                &[
                    (traps.same, "the same"),
                    (traps.alike, "the same in other code or under another name"),
                    (traps.differs, "different"),
                    (traps.one_sided, "in code that only one made"),
                ],
            ),
        ];
    }
}

fn sentence(subject: &str, counts: &[(u32, &str)]) -> String {
    let parts: Vec<_> = counts.iter().filter(|it| it.0 > 0).map(|(count, words)| format!("{count} {words}")).collect();
    format!("{subject}: {}.", if parts.is_empty() { "none".into() } else { parts.join(", ") })
}
