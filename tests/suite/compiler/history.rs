//! The IR as data: what each pass did to it, what its lines cost, and which counts its branches may show.

use crate::replay::{advance, replay_of};
use crate::support::Java;
use siphon::events::EventBody;
use siphon::vm::{Breakpoints, IrChange, IrCounts, IrHistory, IrOperation, IrPass, IrWay, PlainOperation};
use std::collections::BTreeSet;

const PROGRAM: &str = "import org.vmmagic.pragma.*;
public class Main {
    record Point(int x, int y) {}
    static int scale = 3, seen;
    static int sum(int[] a, int n) {
        int total = 0;
        for (int i = 0; i < n; i++)
            total += a[i] * scale;
        return total;
    }
    static int waste(int i) {
        Point p = new Point(i, 2);
        int unused = i * i;
        return p.x() / (i | 1);
    }
    static void fourth(int i) { if (i % 4 == 0) seen++; }
    static void wide(long i) { if (i % 4 < 1L) seen++; }
    static void cases(int i) { switch (i % 8) { case 0: seen++; break; case 1: case 2: case 3: seen += 7; break; default: seen ^= i; } }
    static void caller(int i) { fourth(i); }
    static void modes(int[] a, boolean up) { for (int i = 0; i < a.length; i++) if (up) a[i]++; else seen--; }
    @NoOptCompile
    public static void main(String[] args) {
        int[] a = new int[40];
        for (int i = 0; i < 2000; i++) { sum(a, 40); waste(i); wide(i); cases(i); fourth(i); caller(i); modes(a, i % 2 == 0); }
    }
}";

/// The history of each method's first compilation.
fn histories<const N: usize>(methods: [&str; N]) -> [IrHistory; N] {
    let flags = "-XX:CompileThreshold=800 -XX:Tier3InvocationThreshold=1 -XX:-UseOnStackReplacement";
    let mut replay = replay_of(&Java::source(PROGRAM).flags(flags));
    advance(&mut replay, &Breakpoints::new());
    methods.map(|method| {
        let is_wanted =
            |body: &EventBody| matches!(body, EventBody::Compile(it) if it.method == format!("Main::{method}"));
        let index = replay.events().iter().position(|event| is_wanted(&event.body));
        replay.listing(index.unwrap_or_else(|| panic!("{method} was not compiled"))).unwrap().ir
    })
}

fn pass<'a>(ir: &'a IrHistory, name: &str) -> &'a IrPass {
    ir.passes.iter().find(|pass| pass.name == name).unwrap_or_else(|| panic!("there was no {name}"))
}

fn marked(ir: &IrHistory, name: &str, change: IrChange) -> Vec<String> {
    let rows = pass(ir, name).rows.iter().filter(|row| row.change == Some(change));
    rows.map(|row| ir.entry(row).code.text()).collect()
}

/// The passes that removed work of a line, and how many of its operations are left.
fn fate(ir: &IrHistory, line: u32) -> (Vec<&str>, u32) {
    let origins = || ir.origins.iter().filter(|origin| origin.line == Some(line));
    let removals = origins().flat_map(|origin| &origin.effects).filter(|effect| effect.removed > 0);
    let mut passes: Vec<_> = removals.map(|effect| ir.passes[effect.pass as usize].name).collect();
    passes.dedup();
    (passes, origins().map(|origin| origin.left).sum())
}

#[test]
fn every_line_of_a_pass_is_accounted_for_in_the_next() {
    for ir in histories(["sum", "waste", "cases", "caller", "modes"]) {
        assert!(ir.passes[0].rows.iter().all(|row| row.change.is_none()));
        let nodes = |pass: &IrPass, less: IrChange| -> BTreeSet<_> {
            pass.rows.iter().filter(|row| row.change != Some(less)).filter_map(|row| ir.entry(row).node).collect()
        };
        let size = |pass: &IrPass, less| pass.rows.iter().filter(|row| row.change != Some(less)).count();
        for pair in ir.passes.windows(2) {
            assert_eq!(nodes(&pair[0], IrChange::Removed), nodes(&pair[1], IrChange::Added), "{}", pair[1].name);
            assert_eq!(size(&pair[0], IrChange::Removed), size(&pair[1], IrChange::Added), "{}", pair[1].name);
        }
        // Every line's text changes when its values get their registers, and none is another line for that.
        assert!(pass(&ir, "locations").rows.iter().all(|row| row.change.is_none()));
    }
}

#[test]
fn a_line_leads_to_the_pass_that_removed_its_work() {
    let [waste, sum] = histories(["waste", "sum"]);
    assert_eq!(fate(&waste, 12), (vec!["escape analysis"], 0));
    assert!(marked(&waste, "escape analysis", IrChange::Removed).iter().any(|it| it.ends_with("new Main$Point")));
    assert_eq!(fate(&waste, 13), (vec!["dead code"], 0));
    assert!(fate(&waste, 14).1 > 0);

    assert!(marked(&sum, "loop-invariant motion", IrChange::Moved).iter().any(|it| it.ends_with("Main.scale")));
    let (passes, left) = fate(&sum, 8);
    assert!(passes.contains(&"range check elimination") && !passes.contains(&"loop-invariant motion") && left > 0);
}

#[test]
fn lines_have_their_prices_names_and_loops() {
    let [waste, sum] = histories(["waste", "sum"]);
    let price = |text| waste.entries.iter().find(|it| it.code.text().contains(text)).unwrap().price;
    assert_eq!(["new ", "mul.", "div.", "return"].map(price), [12, 3, 16, 1]);
    for pass in &sum.passes {
        for block in &pass.blocks {
            let rows = pass.rows.iter().filter(|row| row.block == block.id && row.change != Some(IrChange::Removed));
            assert_eq!(rows.map(|row| sum.entry(row).price).sum::<u32>(), block.price, "{}", pass.name);
        }
    }
    let first = &sum.passes[0];
    let is_header = |row: &&_| sum.entry(row).operation == IrOperation::Plain(PlainOperation::LoopHeader);
    let header = first.rows.iter().find(is_header).unwrap();
    let names: Vec<_> = sum.entry(header).defines.iter().map(|it| it.variable.as_deref()).collect();
    assert_eq!(names, [Some("total"), Some("i")]);
    let latch = first.blocks.iter().find(|block| block.edges.iter().any(|edge| edge.closes_loop)).unwrap();
    assert_eq!((&latch.loops[..], latch.dominator), (&[header.block][..], Some(header.block)));
}

/// Of the pass's one counted branch: whose counts they are, and each edge's share in eighths.
fn eighths(pass: &IrPass) -> (IrCounts, Vec<(IrWay, u32)>) {
    let block = pass.blocks.iter().find(|block| block.counts.is_some()).unwrap();
    let total: u32 = block.edges.iter().filter_map(|edge| edge.count).sum();
    let shares = block.edges.iter().filter_map(|edge| Some((edge.way, (edge.count? * 8 + total / 2) / total)));
    (block.counts.unwrap(), shares.collect())
}

#[test]
fn a_branch_has_the_counts_of_its_bytecode() {
    use IrWay::{Case, Default, False, True};
    let [fourth, wide, cases, caller] = histories(["fourth", "wide", "cases", "caller"]);
    for (ir, relation) in [(&fourth, " == 0 "), (&wide, " < 1L ")] {
        assert!(ir.entries.iter().any(|it| it.ends_block.is_some() && it.code.text().contains(relation)));
        assert_eq!(eighths(ir.passes.last().unwrap()), (IrCounts::Own, vec![(True, 2), (False, 6)]));
    }
    assert_eq!(eighths(&cases.passes[0]), (IrCounts::Own, vec![(Default, 4), (Case, 1), (Case, 3)]));
    assert_eq!(eighths(&caller.passes[0]).0, IrCounts::AllCallers);
}

#[test]
fn a_copied_or_hoisted_branch_has_no_counts() {
    let [modes] = histories(["modes"]);
    let counted = |pass: &IrPass| pass.blocks.iter().filter(|it| it.edges.iter().any(|it| it.count.is_some())).count();
    let copying = modes.passes.iter().position(|pass| pass.name == "loop unswitching").unwrap();
    assert_eq!(counted(&modes.passes[0]), 2);
    for pass in &modes.passes[copying..] {
        assert_eq!(counted(pass), 0, "{}", pass.name);
        assert!(pass.blocks.iter().any(|block| block.counts == Some(IrCounts::Withheld)));
    }
}
