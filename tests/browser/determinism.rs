//! A run in a browser is the very run that the native build and Node make.
//!
//! `./x test wasm` first runs the program in those two, checks that they agree, and leaves the record for this test.

use crate::course::{compile, download, run};
use serde_json::Value;
use siphon::events::EventBody;
use siphon::vm::Settings;
use wasm_bindgen_test::wasm_bindgen_test;

#[wasm_bindgen_test]
async fn threads_hashes_random_numbers_and_the_clock_are_the_same_on_every_host() {
    let program = compile("Unrepeatable.java", include_str!("../programs/runtime/Unrepeatable.java")).await;
    let (output, vm) = run(&program, Settings::default()).await;
    assert_eq!(output.as_bytes(), download("/target/determinism/native.out").await);

    let trace = download("/target/determinism/native.jsonl").await;
    let mut lines = serde_json::Deserializer::from_slice(&trace).into_iter::<Value>().map(Result::unwrap);
    assert_eq!(lines.next().unwrap()["cost"], vm.cost());
    assert!(vm.events().iter().any(|event| matches!(event.body, EventBody::Osr(_))), "the run reaches compiled code");
    for event in vm.events().iter() {
        let here: Value = serde_json::from_str(&serde_json::to_string(event).unwrap()).unwrap();
        assert_eq!(Some(here), lines.next());
    }
    assert_eq!(lines.next(), None);
}
