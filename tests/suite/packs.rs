//! A run is the same whether the class library's packs are at hand, or keep it waiting as they do in a browser.

use crate::support::{Java, Scratch, jdk_tool, repository};
use siphon::host::{FileSystem, Host, Input, MemoryHost, Pack, Stream};
use siphon::vm::{Jdk, Program, Status, Vm};
use std::collections::HashMap;

/// Delivers each pack at the third time of asking.
#[derive(Default)]
struct SlowNetwork {
    memory: MemoryHost,
    requests: HashMap<String, u32>,
}

impl Host for SlowNetwork {
    fn write(&mut self, stream: Stream, bytes: &[u8]) {
        self.memory.write(stream, bytes);
    }

    fn read_input(&mut self) -> Input {
        Input::End
    }

    fn files(&mut self) -> &mut dyn FileSystem {
        self.memory.files()
    }

    fn pack(&mut self, name: &str) -> Pack {
        let requests = self.requests.entry(name.to_owned()).or_default();
        *requests += 1;
        if *requests < 3 { Pack::Pending } else { self.memory.pack(name) }
    }
}

/// Runs twice on one new class library, so that only the first run waits.
fn check(java: &Java, policy: Option<&Program>) {
    crate::support::jdk();
    let jdk = Jdk::new();
    let [(first, waiting), (second, at_hand)] = [(); 2].map(|()| {
        let mut host = SlowNetwork::default();
        let mut vm = Vm::new(&jdk, java.settings.clone(), java.program.clone()).unwrap();
        policy.into_iter().for_each(|policy| vm.set_policy(policy.clone()));
        let mut statuses = std::iter::repeat_with(|| vm.run(&mut host, u64::MAX));
        let end = statuses.find(|status| !matches!(status, Status::OutOfBudget | Status::NeedPack(_)));
        assert_eq!((end, vm.policy_error()), (Some(Status::Exited(0)), None));
        (vm, host)
    });
    let for_booting = ["index.pack", "boot.pack"];
    assert!(waiting.requests.keys().any(|name| name.ends_with(".pack") && !for_booting.contains(&name.as_str())));
    assert!(at_hand.requests.is_empty());
    assert_eq!(waiting.memory.text(Stream::Out), at_hand.memory.text(Stream::Out));
    first.events().iter().zip(second.events().iter()).for_each(|(event, again)| assert_eq!(event, again));
    assert_eq!((first.events().len(), first.cost()), (second.events().len(), second.cost()));
}

#[test]
fn waiting_for_a_pack_changes_nothing() {
    check(&Java::file("language/TextAndNumbers.java").flags("-XX:CompileThreshold=100"), None);
}

#[test]
fn a_policy_may_wait_for_a_pack_too() {
    let source = "class P implements siphon.InlinePolicy { public Decision decide(Site site) {
        return Decision.inline(java.time.DayOfWeek.of(1) + \" \" + java.util.BitSet.valueOf(new long[1])); } }";
    check(&Java::file("lessons/Shapes.java"), Some(&Java::named("P", source).program));
}

#[test]
fn packs_are_not_cut_from_another_systems_jdk() {
    let scratch = Scratch::new();
    scratch.write("jdk/release", "OS_ARCH=\"aarch64\"\nOS_NAME=\"Darwin\"\n");
    let ended = scratch.run(jdk_tool("java").arg(repository("java/tools/BuildPacks.java")).args(["jdk", "packs"]));
    assert!(ended.status == 1 && ended.err.contains("jdk is not a JDK for Linux on x86-64"), "{ended:?}");
}
