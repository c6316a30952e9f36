//! Inlining, OSR and deoptimisation, from source, on both conventions.

use crate::comparison::ARCHES;
use crate::course::{compile, run};
use siphon::events::{EventBody, InlineEvent};
use siphon::vm::{Backend, Settings, Vm};
use wasm_bindgen_test::wasm_bindgen_test;

fn calls_of<'a>(vm: &'a Vm, callee: &'a str) -> impl Iterator<Item = &'a InlineEvent> {
    vm.events().iter().filter_map(move |event| match &event.body {
        EventBody::Inline(site) if site.callee == callee => Some(&**site),
        _ => None,
    })
}

#[track_caller]
fn assert_kept_out_by_its_pragma<'a>(sites: impl Iterator<Item = &'a InlineEvent>) {
    let decisions: Vec<_> = sites.map(|site| (site.inlined, site.reason.as_str())).collect();
    assert!(!decisions.is_empty() && decisions.iter().all(|&it| it == (false, "no-inline-pragma")), "{decisions:?}");
}

#[wasm_bindgen_test]
async fn shapes_rises_into_compiled_code_and_falls_back_out() {
    let program = compile("Shapes.java", include_str!("../../lessons/whole-story/Shapes.java")).await;
    for arch in ARCHES {
        let (output, vm) = run(&program, Settings { arch, ..Settings::default() }).await;
        assert_eq!(output, include_str!("../programs/lessons/Shapes.out"));
        assert_eq!(vm.notice(), None, "the compiled code ran as WebAssembly");

        assert!(calls_of(&vm, "Shapes::total").any(|site| site.inlined && site.caller == "Shapes::main"));
        assert!(calls_of(&vm, "Shapes$Square::area").any(|site| site.inlined));
        assert_kept_out_by_its_pragma(calls_of(&vm, "Shapes::cost"));

        // Each search goes on from the one before, so these happen in this order.
        let mut events = vm.events().iter().map(|event| &event.body);
        assert!(events.any(|event| matches!(event, EventBody::Osr(osr) if osr.method == "Shapes::main")));
        assert!(events.any(|event| matches!(event, EventBody::ClassLoad(load) if load.class == "Shapes$Strip")));
        assert!(events.any(|event| matches!(event, EventBody::Deopt(deopt)
            if deopt.frames.iter().map(|frame| &frame.method).eq(["Shapes::main", "Shapes::total"]))));

        let (_, stepped) = run(&program, Settings { arch, backend: Backend::Stepper, ..Settings::default() }).await;
        assert_eq!(vm.cost(), stepped.cost());
        assert!(vm.events().iter().eq(stepped.events().iter()), "the two back ends tell different stories on {arch}");
    }
}

#[wasm_bindgen_test]
async fn the_pragma_holds_under_every_loader() {
    let source = include_str!("../../lessons/bug-pragma-loader/PragmaAcrossLoaders.java");
    let program = compile("PragmaAcrossLoaders.java", source).await;
    for arch in ARCHES {
        let (output, vm) = run(&program, Settings { arch, ..Settings::default() }).await;
        assert_eq!(output, include_str!("../programs/lessons/PragmaAcrossLoaders.out"));
        for loader in ["app", "sharing", "bundling"] {
            let under_loader = |site: &&InlineEvent| site.callee_loader == loader;
            assert_kept_out_by_its_pragma(calls_of(&vm, "PragmaAcrossLoaders$Worker::kept").filter(under_loader));
            let mut free = calls_of(&vm, "PragmaAcrossLoaders$Worker::free").filter(under_loader).peekable();
            assert!(free.peek().is_some() && free.all(|site| site.inlined), "free() under {loader} on {arch}");
        }
    }
}
