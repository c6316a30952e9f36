//! Finding, for each thing that one VM did, the same thing in the other's account.

use super::account::{Account, Call, Compilation, Method, OwnClasses, Trap};
use super::comparison::{Agreement, CallRow, CallVerdict, CodePair, HotSpotComparison, TrapRow};
use crate::classfile::descriptor;
use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::{BTreeMap, BTreeSet};

const LATER_OSR: &str = "Only Siphon compiled one of the loops as it ran. HotSpot takes a loop through C1 first, so by \
                         default it needs about 100,000 turns where Siphon needs 40,000.";

pub(super) fn compare(siphon: &Account, hotspot: &Account, own: &OwnClasses) -> HotSpotComparison {
    let mut notes: Vec<_> = siphon.notes.iter().chain(&hotspot.notes).cloned().collect();
    let mut compilations = Vec::new();
    let roots = grouped([siphon, hotspot].map(|it| &it.compilations[..]), |it| {
        (&it.method, it.osr_bci, lambda_body(&it.method, it.calls.iter()))
    });
    let mut descriptors: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for (method, ..) in roots.keys() {
        descriptors.entry((&method.class, &method.name)).or_default().push(&method.descriptor);
    }
    for (&(method, osr_bci, body), made) in &roots {
        let is_overloaded = descriptors[&(&method.class, &method.name)].iter().any(|&it| *it != method.descriptor);
        let mut label = format!("{}::{}", method.class, method.name);
        label.extend(is_overloaded.then(|| parameters(method)));
        label.extend(body.map(|body| format!(" for {}", body.name)));
        label.extend(osr_bci.map(|bci| format!(" @ {bci} (OSR)")));
        if let [Some(ours), Some(theirs)] = made.each_ref().map(|all| all.first().map(|it| it.bytes))
            && ours != theirs
        {
            notes
                .push(format!("{label} has {ours} bytes here and {theirs} in the log, so HotSpot ran other bytecode."));
        }
        for nth in 0..made[0].len().max(made[1].len()) {
            let label = if nth == 0 { label.clone() } else { format!("{label}, compilation {}", nth + 1) };
            compilations.push(code_pair(label, made.each_ref().map(|all| all.get(nth).copied()), own));
        }
    }
    if roots.iter().any(|(key, [ours, theirs])| key.1.is_some() && ours.len() > theirs.len()) && hotspot.has_tiers {
        notes.push(LATER_OSR.into());
    }
    let mut unshared: [FxHashSet<u32>; 2] = Default::default();
    for made in roots.values() {
        (0..2).for_each(|side| unshared[side].extend(made[side].iter().skip(made[1 - side].len()).map(|it| it.id)));
    }
    let traps = trap_rows([siphon, hotspot].map(|it| &it.traps[..]), &unshared);
    let mut comparison = HotSpotComparison { vm: hotspot.vm.clone(), summary: Vec::new(), notes, compilations, traps };
    comparison.summarise();
    comparison
}

/// What each VM has under each key, in the order in which the keys first come.
fn grouped<'a, T, K: std::hash::Hash + Eq>(
    sides: [impl IntoIterator<Item = &'a T>; 2],
    key: impl Fn(&'a T) -> K,
) -> IndexMap<K, [Vec<&'a T>; 2]> {
    let mut groups: IndexMap<K, [Vec<&T>; 2]> = IndexMap::new();
    for (side, items) in sides.into_iter().enumerate() {
        for item in items {
            groups.entry(key(item)).or_default()[side].push(item);
        }
    }
    groups
}

/// A lambda's class has no name of its own, so it is known by the method that it calls. It may box and unbox too.
fn lambda_body<'a>(method: &Method, mut calls: impl Iterator<Item = &'a Call>) -> Option<&'a Method> {
    let converts = |callee: &Method| callee.name == "valueOf" || callee.name.ends_with("Value");
    method.is_of_lambda().then(|| calls.find(|call| !converts(&call.callee)).map(|call| &call.callee))?
}

fn parameters(method: &Method) -> String {
    let is_whole = descriptor::is_method_descriptor(&method.descriptor);
    if is_whole {
        format!("({})", descriptor::source_parameters(&method.descriptor))
    } else {
        method.descriptor.clone()
    }
}

fn short_name(method: &Method) -> String {
    format!("{}::{}", method.class.rsplit('.').next().unwrap_or_default(), method.name)
}

fn code_pair(label: String, made: [Option<&Compilation>; 2], own: &OwnClasses) -> CodePair {
    let fate = |code: &Compilation| match code.discarded.as_deref() {
        // The other reasons come of HotSpot's tiers, and say nothing of the code.
        Some("uncommon trap") => format!("#{}, lost to a trap", code.id),
        Some("marked for deoptimization") => format!("#{}, lost to a broken assumption", code.id),
        _ => format!("#{}", code.id),
    };
    let mut calls = Vec::new();
    if let [Some(ours), Some(theirs)] = made {
        let trees = [ours, theirs].map(Tree::of);
        Walk { trees: &trees, own, rows: &mut calls }.add_calls([&[None], &[None]], 1, true);
    }
    CodePair { label, sides: made.map(|code| code.map(fate)), event: made[0].and_then(|code| code.event), calls }
}

/// A compilation's calls, by the call that inlined their caller.
struct Tree<'a> {
    calls: &'a [Call],
    children: FxHashMap<Option<usize>, Vec<usize>>,
}

/// One target of one call. Both compilers parse some bytecode twice, such as the first turn of a loop.
struct Target<'a> {
    /// What was decided the first time.
    call: &'a Call,
    body: Option<&'a Method>,
    copies: Vec<Option<usize>>,
}

impl<'a> Tree<'a> {
    fn of(compilation: &'a Compilation) -> Self {
        let mut children: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (index, call) in compilation.calls.iter().enumerate() {
            children.entry(call.parent).or_default().push(index);
        }
        Self { calls: &compilation.calls, children }
    }

    fn under(&self, parent: Option<usize>) -> impl Iterator<Item = usize> {
        self.children.get(&parent).into_iter().flatten().copied()
    }

    /// The targets of the calls in the copies of one method, by bci.
    fn targets(&self, copies: &[Option<usize>]) -> BTreeMap<u32, Vec<Target<'a>>> {
        let mut sites: BTreeMap<u32, Vec<Target>> = BTreeMap::new();
        for index in copies.iter().flat_map(|&parent| self.under(parent)) {
            let call = &self.calls[index];
            let body = lambda_body(&call.callee, self.under(Some(index)).map(|index| &self.calls[index]));
            let targets = sites.entry(call.bci).or_default();
            match targets.iter_mut().find(|it| (&it.call.callee, it.body) == (&call.callee, body)) {
                Some(target) => target.copies.push(Some(index)),
                None => targets.push(Target { call, body, copies: vec![Some(index)] }),
            }
        }
        sites
    }
}

/// Goes down both inlining trees at once, so never deeper than Siphon's, whose depth has a limit.
struct Walk<'w, 'a> {
    trees: &'w [Tree<'a>; 2],
    own: &'w OwnClasses,
    rows: &'w mut Vec<CallRow>,
}

impl Walk<'_, '_> {
    fn add_calls(&mut self, copies: [&[Option<usize>]; 2], depth: u32, caller_is_own: bool) {
        let [mut ours, mut theirs] = [0, 1].map(|side| self.trees[side].targets(copies[side]));
        let bcis: BTreeSet<u32> = ours.keys().chain(theirs.keys()).copied().collect();
        for bci in bcis {
            let targets = [&mut ours, &mut theirs].map(|sites| sites.remove(&bci).unwrap_or_default());
            let is_shared = targets.iter().all(|all| !all.is_empty());
            for pair in paired(targets) {
                self.add_target(pair, is_shared, depth, caller_is_own);
            }
        }
    }

    fn add_target(&mut self, pair: [Option<Target>; 2], is_shared: bool, depth: u32, caller_is_own: bool) {
        let calls = pair.each_ref().map(|target| target.as_ref().map(|it| it.call));
        let Some(first) = calls[0].or(calls[1]) else { return };
        let agreement = match calls {
            [Some(ours), Some(theirs)] => agreement(ours, theirs),
            // The other VM compiled this call too, and did without this target.
            _ if is_shared => Agreement::Differs,
            _ => Agreement::OneSided,
        };
        let verdict = |call: &Call| CallVerdict {
            inlined: call.inlined,
            message: if short_name(&call.callee) == short_name(&first.callee) {
                call.message.clone()
            } else {
                format!("{}: {}", short_name(&call.callee), call.message)
            },
        };
        let (index, callee_is_own) = (self.rows.len(), self.own.contains(&first.callee.class));
        self.rows.push(CallRow {
            depth,
            bci: first.bci,
            line: first.line.filter(|_| caller_is_own),
            callee: short_name(&first.callee),
            sides: calls.map(|call| call.map(verdict)),
            agreement,
            is_routine: !caller_is_own && !callee_is_own && agreement != Agreement::Differs,
            event: first.event,
        });
        if let [Some(ours), Some(theirs)] = &pair
            && matches!(agreement, Agreement::Same | Agreement::Alike)
            && ours.call.was_parsed
            && theirs.call.was_parsed
        {
            self.add_calls([&ours.copies, &theirs.copies], depth + 1, callee_is_own);
        }
        self.rows[index].is_routine = self.rows[index..].iter().all(|row| row.is_routine);
    }
}

/// Pairs the targets of one call: first those that are the same method, and then whatever is left.
fn paired<'a>([ours, mut theirs]: [Vec<Target<'a>>; 2]) -> Vec<[Option<Target<'a>>; 2]> {
    let mut pairs: Vec<_> = ours.into_iter().map(|target| [Some(target), None]).collect();
    let ways: [fn(&Target, &Target) -> bool; 3] = [
        |a, b| (&a.call.callee, a.body) == (&b.call.callee, b.body),
        |a, b| a.call.callee == b.call.callee,
        |_, _| true,
    ];
    for are_alike in ways {
        for pair in &mut pairs {
            if let [Some(target), None] = pair {
                pair[1] = theirs.iter().position(|other| are_alike(target, other)).map(|index| theirs.remove(index));
            }
        }
    }
    pairs.extend(theirs.into_iter().map(|target| [None, Some(target)]));
    pairs
}

fn agreement(ours: &Call, theirs: &Call) -> Agreement {
    // HotSpot knows of a pragma only through the command that stands for it.
    let reason = |call: &Call| match call.message.as_str() {
        "don't inline by @NoInline" | "don't inline by @NoOptCompile" => "disallowed by CompileCommand".to_owned(),
        "force inline by @Inline" => "force inline by CompileCommand".to_owned(),
        message => message.to_owned(),
    };
    // A call that stays a call may be logged under any declaration of its method, and a linker under any descriptor.
    let same_callee = ours.callee == theirs.callee
        || !ours.inlined && ours.callee.name == theirs.callee.name && reason(ours) == reason(theirs);
    if !same_callee || ours.inlined != theirs.inlined {
        Agreement::Differs
    } else if reason(ours) == reason(theirs) {
        Agreement::Same
    } else {
        Agreement::Alike
    }
}

/// The kind of speculation that a trap's reason names. C2 tells some apart that Siphon does not.
fn family(reason: &str) -> &str {
    match reason {
        "profile_predicate" | "loop_limit_check" => "predicate",
        _ => reason.trim_start_matches("speculate_"),
    }
}

/// The chain of a trap. A predicate has no bci, since C2 may test it after the first test of its loop.
fn place(trap: &Trap) -> Vec<(&Method, Option<u32>)> {
    let mut chain: Vec<_> = trap.chain.iter().map(|(method, bci)| (method, Some(*bci))).collect();
    if let Some(innermost) = chain.last_mut().filter(|_| family(&trap.reason) == "predicate") {
        innermost.1 = None;
    }
    chain
}

/// `unshared` has the ids of the code that the other VM did not make.
fn trap_rows(traps: [&[Trap]; 2], unshared: &[FxHashSet<u32>; 2]) -> Vec<TrapRow> {
    let kinds = |traps: &[&Trap]| {
        let mut kinds: BTreeMap<_, u32> = BTreeMap::new();
        traps.iter().for_each(|it| *kinds.entry(format!("{}, {}", it.reason, it.action)).or_default() += 1);
        kinds
    };
    let at_bytecode = grouped(traps, |trap| place(trap).pop());
    let rows = grouped(traps, place).into_iter().map(|(mut chain, fired)| {
        let here = fired.each_ref().map(|traps| kinds(traps));
        let anywhere = at_bytecode[&chain.pop()]
            .each_ref()
            .map(|traps| traps.iter().map(|it| (family(&it.reason), &it.action)).collect::<BTreeSet<_>>());
        let chain = fired.iter().flatten().take(1).flat_map(|trap| &trap.chain);
        let agreement = if here[0].keys().eq(here[1].keys()) {
            Agreement::Same
        } else if anywhere[0] == anywhere[1] {
            Agreement::Alike
        } else if (0..2).all(|side| fired[side].iter().all(|trap| unshared[side].contains(&trap.compile))) {
            Agreement::OneSided
        } else {
            Agreement::Differs
        };
        let told = |kinds: BTreeMap<String, u32>| {
            let counted = kinds
                .into_iter()
                .map(|(kind, count)| if count == 1 { kind } else { format!("{kind} ({count} times)") });
            Some(counted.collect::<Vec<_>>().join("; ")).filter(|text| !text.is_empty())
        };
        TrapRow {
            chain: chain.map(|(method, bci)| format!("{} @ {bci}", short_name(method))).collect(),
            line: fired[0].first().and_then(|trap| trap.line),
            sides: here.map(told),
            agreement,
            event: fired[0].first().and_then(|trap| trap.event),
        }
    });
    rows.collect()
}
