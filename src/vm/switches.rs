//! "Is this a race?": where a seeded schedule switched threads between accesses, and what that showed.

use super::core::Core;
use super::{Replay, Vm};
use crate::engine::{SwitchExample, SwitchTally};
use crate::events::Activation;
use crate::runtime::Runtime;
use serde::Serialize;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct Switches {
    /// Null for the default schedule.
    pub seed: Option<u32>,
    /// How often one thread followed another, before an access or anywhere else.
    pub switches: u64,
    pub places: Vec<SwitchPlace>,
}

/// An access before which a thread was switched out.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct SwitchPlace {
    pub at: Activation,
    /// If that is in the class library, the program's call that led there.
    pub caller: Option<Activation>,
    pub writes: bool,
    /// Null for an array's element.
    pub field: Option<String>,
    pub switches: u64,
    /// After how many of them the thread found another value there.
    pub changes: u64,
    pub finding: SwitchFinding,
    pub example: Option<SwitchExample>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum SwitchFinding {
    /// No thread was seen to change it meanwhile.
    Unchanged,
    /// The program's own access races with another thread's write.
    DataRace,
    /// The field changed, but is volatile. That is no data race, though an update can be lost all the same.
    Volatile,
    /// A class of the library that is not made for threads has a race, perhaps because the program shares an object.
    Library,
    /// The library's own synchronisation, where fields change under a thread by design.
    Intended,
}

/// The classes that coordinate threads, or fill caches without a lock, and know what they are doing.
fn races_on_purpose(class: &str) -> bool {
    let prefixes = ["java/util/concurrent/", "java/lang/", "jdk/", "sun/"];
    prefixes.iter().any(|prefix| class.starts_with(prefix)) && !class.ends_with("StringBuilder")
}

fn describe(runtime: &Runtime, tally: &SwitchTally) -> SwitchPlace {
    let (holder, method) = (runtime.classes.holder(tally.at.method), runtime.classes.method(tally.at.method));
    let finding = match (holder.is_jdk(), tally.is_volatile) {
        _ if tally.changes == 0 => SwitchFinding::Unchanged,
        (false, false) => SwitchFinding::DataRace,
        (false, true) => SwitchFinding::Volatile,
        (true, false) if !races_on_purpose(&holder.name) => SwitchFinding::Library,
        (true, _) => SwitchFinding::Intended,
    };
    SwitchPlace {
        at: tally.at.describe(runtime),
        caller: tally.own.filter(|_| holder.is_jdk()).map(|own| own.describe(runtime)),
        writes: tally.writes,
        field: tally.field.map(|index| runtime.classes.file(method.class).pool.member(index).name.to_owned()),
        switches: tally.switches,
        changes: tally.changes,
        finding,
        example: tally.example.clone(),
    }
}

impl Vm {
    fn switches(&self) -> Switches {
        let seed = self.options().schedule();
        let Some(Core { runtime, engine }) = self.core.as_deref() else {
            return Switches { seed, ..Switches::default() };
        };
        let log = engine.switches();
        Switches { seed, switches: log.switches, places: log.tallies.iter().map(|it| describe(runtime, it)).collect() }
    }
}

impl Replay {
    /// The switches of the run as far as it has gone.
    pub fn switches(&self) -> Switches {
        self.head().switches()
    }
}
