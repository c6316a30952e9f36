//! Every flag of `java`'s that Siphon takes, under HotSpot's name and with HotSpot's default.
//!
//! To add one, add a row, and let `UPDATE_EXPECT=1 cargo test --lib manual` list it in `docs/command-line.md`.

use super::compile_command::{CompileCommand, compile_only};
use super::flag::Effect::{self, Holds, Kept, Parses, Sets, Sizes, Toggles, Tunes};
use super::flag::{Field, Flag, Group, Prominence, flags};
use super::module_grants::{ModuleGrant, grant};
use super::parsing::set_property;
use super::sizes::{HEAP, STACK, YOUNG, parse_size};
use super::{Assertions, Backend, Bug, Mode, Policy, Settings, SettingsError, UnifiedLog};
use crate::frames::DeoptRule;

pub(super) fn all_flags() -> impl Iterator<Item = &'static Flag> {
    GROUPS.iter().flat_map(|group| group.flags)
}

fn check_assertions<const ON: bool>(options: &mut Options, _: &str, subject: &str) -> Result<(), SettingsError> {
    options.assertions.add(subject, ON);
    Ok(())
}

fn check_library_assertions<const ON: bool>(options: &mut Options, _: &str, _: &str) -> Result<(), SettingsError> {
    options.assertions.in_library = ON;
    Ok(())
}

fn log(options: &mut Options, flag: &str, what: &str) -> Result<(), SettingsError> {
    options.configure_log(flag, what);
    Ok(())
}

flags! {
    from settings {
        /// Whether the interpreter counts branches, calls and receivers.
        profile: bool = settings.mode != Mode::Interpret;
        /// Whether hot methods are compiled.
        compile: bool = settings.mode != Mode::Interpret;
        /// Whether each method is compiled before its first call.
        eager: bool = settings.mode == Mode::Compile;
        /// Whether compiled code runs as WebAssembly.
        emit_wasm: bool = cfg!(target_arch = "wasm32") && settings.backend == Backend::Wasm;
        /// The built-in inlining policy.
        policy: Policy = settings.policy;
        /// Each `-XX:CompileCommand`. Parsing one can fail, so [`Options::of`] adds them.
        commands: Vec<CompileCommand> = Vec::new();
        /// Where deoptimisation puts locals.
        deopt_rule: DeoptRule = settings.deopt_rule;
        /// `--bug deopt-locals`.
        deopt_locals_bug: bool = settings.bugs.contains(&Bug::DeoptLocals);
        /// `--bug osr-annotation-gc`.
        osr_annotation_bug: bool = settings.bugs.contains(&Bug::OsrAnnotationGc);
        /// `-XX:+DeoptimizeALot`.
        deoptimize_a_lot: bool = settings.deoptimize_a_lot;
        /// `-XX:+VerifyStack`.
        verify_stack: bool = settings.verify_stack;
        /// Whether each call of a method handle's linker is an event.
        trace_handles: bool = settings.logs.trace_method_handles;
        /// Whether each compilation's event has its finished IR.
        print_ideal: bool = settings.logs.print_ideal;
        /// `-ea` and its kin. Its default is also a condition of `@Inline`.
        assertions: Assertions = Assertions { by_default: settings.assertions, ..Assertions::default() };
        /// `--add-opens` and its kin.
        module_grants: Vec<ModuleGrant> = Vec::new();
        /// `-Xlog` and `-verbose`.
        unified_logs: Vec<UnifiedLog> = Vec::new();
        /// What Siphon does in place of each flag that it cannot obey.
        notices: Vec<String> = Vec::new();
        /// The cost at which the run is stopped.
        max_steps: Option<u64> = settings.max_steps;
        /// `-Xss`, in bytes.
        max_stack: u64 = settings.max_stack;
    }

    Common "As in java" {
        /// Sets a system property.
        "-D" => Parses("name=value", set_property);
        /// Only interprets.
        "-Xint" => Sets(|it| it.mode = Mode::Interpret);
        /// Compiles each method before its first call.
        "-Xcomp" => Sets(|it| it.mode = Mode::Compile);
        /// Interprets, and compiles what is hot. This is the default.
        "-Xmixed" => Sets(|it| it.mode = Mode::Mixed);
        /// The size of the heap.
        "-Xmx" => Sizes(&HEAP);
        /// A fixed size for the young generation.
        "-Xmn" => Sizes(&YOUNG);
        /// The size of each thread's stack.
        "-Xss" => Sizes(&STACK);
        /// Checks the program's assertions.
        "-ea" => Sets(|it| it.assertions = true);
        /// Checks those of a package and all inside it, or without the dots those of a class.
        "-ea:" => Kept("pkg...", check_assertions::<true>);
        /// Does not check those.
        "-da:" => Kept("pkg...", check_assertions::<false>);
        /// Opens a package of the JDK to reflection.
        "--add-opens=" => Kept("MODULE/PKG=ALL-UNNAMED", grant);
        /// Exports a package of the JDK, to the program and to javac.
        "--add-exports=" => Kept("MODULE/PKG=ALL-UNNAMED", grant);
    }

    Common "Logs, in HotSpot's formats" {
        /// Prints each compilation and invalidation.
        "PrintCompilation" => Toggles(|it, on| it.logs.print_compilation = on);
        /// Prints each inlining decision.
        "PrintInlining" => Toggles(|it, on| it.logs.print_inlining = on);
        /// Prints the finished IR of each compilation.
        "PrintIdeal" => Toggles(|it, on| it.logs.print_ideal = on);
        /// Prints each deoptimisation.
        "TraceDeoptimization" => Toggles(|it, on| it.logs.trace_deoptimization = on);
        /// Prints each call of a method handle's linker.
        "TraceMethodHandles" => Toggles(|it, on| it.logs.trace_method_handles = on);
        /// Prints the words of the frames at each OSR and deoptimisation.
        "PrintFrameLayout" => Toggles(|it, on| it.logs.print_frame_layout = on);
        /// Writes the XML log that JITWatch reads.
        "LogCompilation" => Toggles(|it, on| it.logs.log_compilation = on);
        /// Where the XML log goes, in place of hotspot.log.
        "LogFile" => Parses("PATH", |it, _, path| {
            it.logs.log_file = Some(path.into());
            Ok(())
        });
        /// Prints each class as it is loaded.
        "-verbose:class" => Kept("", |it, flag, _| log(it, flag, "class+load"));
        /// Prints each collection.
        "-verbose:gc" => Kept("", |it, flag, _| log(it, flag, "gc"));
        /// The same two logs, as gc and class+load, with an output and decorators if wanted.
        "-Xlog:" => Kept("gc", log);
        /// Prints the value of each -XX flag before the run.
        "PrintFlagsFinal", print_flags: Switch = false;
        /// Prints how much of the run was WebAssembly, and what made that stop.
        "PrintWasmStatistics", print_wasm_statistics: Switch = false;
    }

    Common "One method" {
        /// For example inline,Class::method; also dontinline, exclude, compileonly and print.
        "CompileCommand" => Parses("COMMAND", |it, _, command| {
            it.compile_commands.push(command.into());
            Ok(())
        });
        /// A file with one such command to a line.
        "CompileCommandFile" => Kept("PATH", |it, flag, _| {
            // `Settings::apply_flags` has read the file, if there is one.
            it.notices.push(format!("{flag} is ignored: there is no such file here"));
            Ok(())
        });
        /// Compiles only these methods, with commas between them.
        "CompileOnly" => Parses("PATTERNS", compile_only);
    }

    Advanced "Stress and checks" {
        /// Deoptimises the running thread's frames every few thousand steps.
        "DeoptimizeALot" => Toggles(|it, on| it.deoptimize_a_lot = on);
        /// Deoptimises at each safepoint of each compilation in turn.
        "DeoptimizeAtEachSafepoint", deoptimize_in_turn: Switch = false;
        /// Collects garbage at every allocation.
        "ScavengeALot" => Toggles(|it, on| it.scavenge_a_lot = on);
        /// Checks that no word belongs to two frames, and turns VerifyGraph on.
        "VerifyStack" => Toggles(|it, on| it.verify_stack = on);
        /// Verifies the IR after each pass, and the safepoints at the end.
        "VerifyGraph", verify: Switch = settings.verify_stack;
        /// Tests each load, store and division of compiled code before it runs.
        "VerifyAccesses", verify_accesses: Switch = false;
    }

    Advanced "Tiers" {
        /// Calls after which a method is compiled.
        "CompileThreshold", compile_threshold: Count = 5000;
        /// Calls after which a method of the class library is profiled.
        "Tier3InvocationThreshold", profile_threshold: Count = 200;
        /// The same as CompileThreshold, and wins over it.
        "Tier4InvocationThreshold" => Tunes(Field::Count(|options| &mut options.compile_threshold));
        /// The fewest calls after which Tier4CompileThreshold applies.
        "Tier4MinInvocationThreshold", least_calls: Count = 600;
        /// Calls and back edges together after which a method is compiled.
        "Tier4CompileThreshold", mixed_threshold: Count = 15_000;
        /// Back edges after which a running loop is compiled and entered.
        "Tier4BackEdgeThreshold", osr_threshold: Count = 40_000;
        /// Multiplies the thresholds above. With 0, nothing is compiled.
        "CompileThresholdScaling", threshold_scaling: Ratio = 1.0;
        /// Moving a running loop into compiled code.
        "UseOnStackReplacement", use_osr: Switch = true;
        /// Leaving methods of more than 8000 bytes to the interpreter.
        "DontCompileHugeMethods", refuse_huge_methods: Switch = true;
        /// Entries after which compiled code is emitted as WebAssembly. It also sets how long interpreted methods wait.
        "WasmThreshold", wasm_threshold: Count = 400;
    }

    Advanced "Traps" {
        /// Traps at one bytecode after which the code is always discarded.
        "PerBytecodeTrapLimit", per_bytecode_trap_limit: Count = 4;
        /// Traps of one kind after which a method loses that speculation.
        "PerMethodTrapLimit", per_method_trap_limit: Limit = 100;
        /// Recompilations after which a method is left to the interpreter.
        "PerMethodRecompilationCutoff", recompilation_cutoff: Count = 400;
    }

    Advanced "Inlining" {
        /// The largest callee, in bytes, at an infrequent call.
        "MaxInlineSize", max_inline_size: Limit = 35;
        /// The largest callee, in bytes, at a frequent call.
        "FreqInlineSize", freq_inline_size: Limit = 325;
        /// The largest callee, in bytes, at a rare call.
        "MaxTrivialSize", max_trivial_size: Limit = 6;
        /// The deepest chain of inlined calls.
        "MaxInlineLevel", max_inline_level: Limit = 15;
        /// How often a method may be inlined into itself.
        "MaxRecursiveInlineLevel", max_recursive_inline_level: Limit = 1;
        /// The bytes of inlined bytecode at which a compilation stops inlining.
        "DesiredMethodLimit", desired_method_limit: Limit = 8000;
        /// The largest compiled code, in bytes, that a callee may already have.
        "InlineSmallCode", inline_small_code: Limit = 2500;
        /// Calls per invocation of the caller from which a call is frequent.
        "InlineFrequencyRatio", inline_frequency_ratio: Ratio = 0.25;
        /// Calls per invocation of the caller below which a call is rare.
        "MinInlineFrequencyRatio", min_inline_frequency_ratio: Ratio = 0.0085;
        /// The share of a megamorphic call that earns one class a guard.
        "TypeProfileMajorReceiverPercent", type_profile_major_receiver_percent: Limit = 90;
    }

    Advanced "Optimisations to turn off" {
        /// Inlining.
        "Inline", inline: Switch = true;
        /// Class hierarchy analysis: assuming that no other class will be loaded.
        "UseCHA", use_cha: Switch = true;
        /// Speculating on the classes that the profile has seen.
        "UseTypeProfile", use_type_profile: Switch = true;
        /// Guarding for two classes of receiver at one call.
        "UseBimorphicInlining", use_bimorphic_inlining: Switch = true;
        /// Moving checks out of loops.
        "UseLoopPredicate", use_loop_predicate: Switch = true;
        /// Removing the range checks of counted loops.
        "RangeCheckElimination", eliminate_range_checks: Switch = true;
        /// Peeling: copying a loop's first turn before it.
        "PartialPeelLoop", peel_loops: Switch = true;
        /// Unswitching: making a loop for each way of a test that is the same on every turn.
        "LoopUnswitching", unswitch_loops: Switch = true;
        /// The most operations in an unrolled loop. 0 turns unrolling off.
        "LoopUnrollLimit", loop_unroll_limit: Limit = 60;
        /// The most turns that an unrolled loop does between two tests.
        "LoopMaxUnroll", loop_max_unroll: Limit = 16;
        /// Removing counted loops that have no effect. HotSpot has no flag for this.
        "RemoveEmptyLoops", remove_empty_loops: Switch = true;
        /// Replacing multiplications and divisions by cheaper operations. HotSpot has no flag for this.
        "ReduceStrength", reduce_strength: Switch = true;
        /// Removing allocations that do not escape (scalar replacement).
        "DoEscapeAnalysis", do_escape_analysis: Switch = true;
        /// Scalar replacement alone.
        "EliminateAllocations", eliminate_allocations: Switch = true;
        /// The longest array that scalar replacement takes apart.
        "EliminateAllocationArraySizeLimit", longest_removed_array: Limit = 64;
        /// Scalar replacement of objects that are chosen at a merge, or carried round a loop.
        "ReduceAllocationMerges", reduce_allocation_merges: Switch = true;
        /// Removing the locks of objects that do not escape, and joining locks that follow each other (coarsening).
        "EliminateLocks", eliminate_locks: Switch = true;
        /// Removing locks that the thread holds already.
        "EliminateNestedLocks", eliminate_nested_locks: Switch = true;
    }

    Advanced "Optimisations to turn on" {
        /// Compiled code throws one shared exception, with no message or stack trace, where a check keeps failing.
        "OmitStackTraceInFastThrow", fast_throw: Switch = false;
        /// The final fields of a constant object are constants, although reflection could change them.
        "TrustFinalNonStaticFields", trust_final_fields: Switch = false;
    }

    Advanced "Provoking spills and races" {
        /// The most registers of each kind that compiled code may use. HotSpot has no flag for this.
        "RegisterLimit", register_limit: Limit = 32;
        /// The same as --schedule. With 0, threads take long turns in a fixed order. HotSpot has no flag for this.
        "ScheduleSeed", schedule_seed: Limit = 0;
    }

    Advanced "Stored work" {
        /// Counts steps by the prices of version 1 links and assignments.
        "UseVersion1Prices", version_1_prices: Switch = false;
    }

    Advanced "The heap" {
        /// The same as -Xmx.
        "MaxHeapSize" => Sizes(&HEAP);
        /// The same as -Xmn.
        "NewSize", young_size: Size = None;
    }

    Tolerated "For commands written for HotSpot" {
        /// The same as -ea.
        "-enableassertions" => Sets(|it| it.assertions = true);
        /// Does not check assertions. This is the default.
        "-da" => Sets(|it| it.assertions = false);
        /// The same as -da.
        "-disableassertions" => Sets(|it| it.assertions = false);
        /// The same as -ea with a package or a class.
        "-enableassertions:" => Kept("pkg...", check_assertions::<true>);
        /// The same as -da with a package or a class.
        "-disableassertions:" => Kept("pkg...", check_assertions::<false>);
        /// Checks the assertions of the class library, in the classes that booting has not used.
        "-esa" => Kept("", check_library_assertions::<true>);
        /// The same as -esa.
        "-enablesystemassertions" => Kept("", check_library_assertions::<true>);
        /// Does not check those. This is the default.
        "-dsa" => Kept("", check_library_assertions::<false>);
        /// The same as -dsa.
        "-disablesystemassertions" => Kept("", check_library_assertions::<false>);
        /// Lets one module read another.
        "--add-reads=" => Kept("MODULE=ALL-UNNAMED", grant);
        /// Allows the restricted methods of foreign memory without a warning.
        "--enable-native-access=" => Kept("ALL-UNNAMED", grant);
        /// What a use of sun.misc.Unsafe's memory methods does: allow, warn, debug or deny.
        "--sun-misc-unsafe-memory-access=" => Parses("allow", |it, flag, mode| {
            set_property(it, flag, &format!("sun.misc.unsafe.memory.access={mode}"))
        });
        /// The same as -verbose:class.
        "-verbose" => Kept("", |it, flag, _| log(it, flag, "class+load"));
        /// Both of the logs that -Xlog has.
        "-Xlog" => Kept("", log);
        /// Writes each collection to a file.
        "-Xloggc:" => Kept("PATH", |it, flag, path| log(it, flag, &format!("gc:file=\"{path}\"")));
        /// The same as -verbose:gc.
        "PrintGC", print_gc: Switch = false;
        /// The same again.
        "PrintGCDetails" => Tunes(Field::Switch(|options| &mut options.print_gc));
        /// The same as -Xss, in kilobytes.
        "ThreadStackSize" => Parses("N", |it, flag, size| {
            parse_size(flag, size).map(|kilobytes| STACK.resize(it, kilobytes.saturating_mul(1 << 10)))
        });
        /// The same as -Xint.
        "UseCompiler", use_compiler: Switch = true;
        /// 0 only interprets. Siphon's one compiler is level 4.
        "TieredStopAtLevel", last_tier: Limit = 4;
        /// Turns the error for a flag that does not exist into a warning.
        "IgnoreUnrecognizedVMOptions", ignore_unknown_flags: Switch = false;
        /// Does nothing, since there is one compiler.
        "TieredCompilation" => Holds("-");
        /// Does nothing, since that compiler is modelled on the server VM's.
        "-server" => Holds("");
        /// Does nothing, since compilation is always synchronous.
        "-Xbatch" => Holds("");
        /// The same as -Xbatch.
        "BackgroundCompilation" => Holds("-");
        /// Does nothing, since one method is compiled at a time.
        "CICompilerCount" => Holds("1");
        /// Does nothing, since nothing is vectorised.
        "UseSuperWord" => Holds("-");
        /// Does nothing, since the one collector is serial.
        "UseSerialGC" => Holds("+");
        /// Does nothing, since references always have 32 bits.
        "UseCompressedOops" => Holds("+");
        /// Does nothing, since a NullPointerException always says what was null.
        "ShowCodeDetailsInExceptionMessages" => Holds("+");
        /// Does nothing, since there are no counters for other processes to read.
        "UsePerfData" => Holds("-");
        /// Does nothing, since no class is ever unloaded.
        "-Xnoclassgc" => Holds("");
        /// Does nothing, since every class but the JDK's is verified.
        "-Xverify:remote" => Holds("");
        /// Does nothing, since a run is the same whether or not its boot was saved.
        "-Xshare:" => Parses("off", |_, flag, mode| match mode {
            "off" | "on" | "auto" | "dump" => Ok(()),
            _ => Err(SettingsError(format!("{flag}: write -Xshare:off, -Xshare:on or -Xshare:auto"))),
        });
        /// Does nothing, since the whole heap is reserved at the start.
        "-Xms" => Parses("64m", |_, flag, size| parse_size(flag, size).map(drop));
        /// Does nothing, since no flag is locked.
        "UnlockDiagnosticVMOptions" => Toggles(|_, _| {});
        /// Does nothing, since no flag is locked.
        "UnlockExperimentalVMOptions" => Toggles(|_, _| {});
    }
}
