//! A course's own test, complete in one file: it compiles Java, runs it, and asserts on the events.
//!
//! Copy it into a crate that depends on `siphon`, as docs/rust.md describes. The other tests here use its helpers.

use siphon::events::EventBody;
use siphon::host::{MemoryHost, Stream};
use siphon::vm::{Build, Javac, Jdk, Pause, Program, Project, Settings, Status, Vm};
use std::cell::RefCell;
use wasm_bindgen::prelude::*;
use wasm_bindgen_test::wasm_bindgen_test;

/// Where the packs are. The test runner serves the crate's folder.
const PACKS: &str = "/pkg/packs";
/// How many steps a call of `run` may take. It makes no difference to the result.
const BUDGET: u64 = 10_000_000;

#[wasm_bindgen]
extern "C" {
    type Response;

    async fn fetch(url: &str) -> JsValue;

    #[wasm_bindgen(method, getter)]
    fn ok(this: &Response) -> bool;

    #[wasm_bindgen(method, js_name = arrayBuffer)]
    async fn array_buffer(this: &Response) -> JsValue;
}

thread_local! {
    /// Tests share the booted library and the warm compiler.
    static JDK: Jdk = Jdk::new();
    static JAVAC: RefCell<Option<Javac>> = const { RefCell::new(None) };
}

pub async fn download(url: &str) -> Vec<u8> {
    let response: Response = fetch(url).await.unchecked_into();
    assert!(response.ok(), "{url} is missing");
    js_sys::Uint8Array::new(&response.array_buffer().await).to_vec()
}

async fn supply(host: &mut MemoryHost, pack: &str) {
    host.add_pack(pack, download(&format!("{PACKS}/{pack}")).await);
}

pub async fn compile(name: &str, source: &str) -> Program {
    let project = Project::from_files([(name.into(), source.into())], None).unwrap();
    let (mut build, mut host) = (Build::new(project, None, None), MemoryHost::new());
    let mut javac = JAVAC.take().unwrap_or_else(|| JDK.with(Javac::new));
    let built = loop {
        match build.run(&mut javac, &mut host, BUDGET) {
            Ok(built) => break built,
            Err(Pause::NeedPack(pack)) => supply(&mut host, &pack).await,
            Err(Pause::OutOfBudget) => {}
        }
    };
    JAVAC.set(Some(javac));
    built.outcome.clone().unwrap_or_else(|error| panic!("{error:?}\n{}", built.javac_text())).program
}

/// Runs a program to its end, whatever that is.
pub async fn finish(program: &Program, settings: Settings) -> (Status, MemoryHost, Vm) {
    let mut vm = JDK.with(|jdk| Vm::new(jdk, settings, program.clone())).unwrap();
    let mut host = MemoryHost::new();
    loop {
        match vm.run(&mut host, BUDGET) {
            Status::OutOfBudget => {}
            Status::NeedPack(pack) => supply(&mut host, &pack).await,
            Status::NeedInput => host.close_input(),
            ended => return (ended, host, vm),
        }
    }
}

/// Runs a program that must end well, and returns its output and its VM.
pub async fn run(program: &Program, settings: Settings) -> (String, Vm) {
    let (status, host, vm) = finish(program, settings).await;
    assert_eq!(status, Status::Exited(0), "{}", host.text(Stream::Err));
    (host.text(Stream::Out), vm)
}

#[wasm_bindgen_test]
async fn the_small_method_is_inlined_into_the_hot_loop() {
    let source = "
        class Sum {
            static int twice(int i) { return 2 * i; }

            public static void main(String[] args) {
                long sum = 0;
                for (int i = 0; i < 100_000; i++) sum += twice(i);
                System.out.println(sum);
            }
        }";
    let (output, vm) = run(&compile("Sum.java", source).await, Settings::default()).await;

    assert_eq!(output, "9999900000\n");
    let happened = |test: fn(&EventBody) -> bool| vm.events().iter().any(|event| test(&event.body));
    assert!(happened(|event| matches!(event, EventBody::Osr(osr) if osr.method == "Sum::main")));
    assert!(happened(|event| matches!(event, EventBody::Inline(site) if site.callee == "Sum::twice" && site.inlined)));
}
