# The stages of `./x test`. A stage builds nothing of pkg/ itself, since others are reading it: it says what it needs.

needs_of() {
    case $1 in
        vm) echo packs wasm use_node_modules ;;
        build) echo vm ;;
        test_lint) echo use_node_modules ;;
        test_types) echo wasm use_node_modules ;;
        test_native) echo packs ;;
        test_quick) echo packs use_node_modules ;;
        test_wasm) echo vm ;;
        test_page | test_package) echo build ;;
    esac
}

# Tools are installed before any job starts, so that no two install the same one.
use_tools_of() {
    case $1 in
        lint | format | native | quick) ;;
        types) use_wasm_bindgen ;;
        wasm | page) use_wasm_bindgen; use_browsers ;;
        package) use_wasm_bindgen; use_browsers; use_oldest_node ;;
        *) fail "there is no test stage '$1'. See ./x help" ;;
    esac
}

run_tests() {
    [ $# -gt 0 ] || set -- format lint types native wasm page package
    local stage
    for stage; do use_tools_of "$stage"; done
    if [ $# = 1 ]; then
        run_in_series "test_$1"
        progress "Passed: $1, in $SECONDS s"
    else
        run_overlapped "${@/#/test_}"
    fi
}

test_format() { cargo fmt --check; }

lint_all_but_wasm() {
    npm run --silent lint
    cargo clippy --locked --all-targets -- --deny warnings
}

test_lint() {
    lint_all_but_wasm
    # In the profile of the wasm's own build, whose macros are then compiled only once. The unit tests are native.
    cargo clippy --locked --lib --bins --test '*' --target $wasm_target --profile "$profile" -- --deny warnings
}

test_types() { npm run --silent check; }

# native_tests ARGUMENT...: the arguments go to the suite.
native_tests() {
    # The packs without the snapshots, which may be there or not, or half written. The VMs then boot under debug assertions.
    local packs=$target_folder/packs-alone status=0
    rm -rf "$packs" && mkdir -p "$packs"
    ln -s "$SIPHON_PACKS"/*.pack "$packs"
    SIPHON_PACKS=$(cd "$packs" && pwd)
    # The unit tests need the crate compiled once more, and run too briefly to repay optimising it.
    cargo test --locked --lib --config profile.test.package.siphon.opt-level=0 || status=1
    cargo test --locked --doc || status=1
    # No test here waits on a clock, so these take only the time that other stages leave.
    cargo test --locked --no-fail-fast --test '*' --config 'target."cfg(unix)".runner="nice"' -- "$@" || status=1
    return $status
}

test_native() { native_tests; }

# It leaves out the tests that run many programs in many ways.
test_quick() {
    test_format
    lint_all_but_wasm
    native_tests --skip compiler::tiers:: --skip generator::every_tier --skip software::
}

# wasm_tests TARGET VARIABLE=VALUE...
wasm_tests() {
    env WASM_BINDGEN_TEST_TIMEOUT=1200 WASM_BINDGEN_TEST_DRIVER_TIMEOUT=60 "${@:2}" \
        cargo test --locked --target $wasm_target --profile "$profile" --test "$1"
}

# Checks that one program runs alike natively and under Node, and leaves the record for tests/browser/determinism.rs.
compare_hosts() {
    local record=target/determinism program=tests/programs/runtime/Unrepeatable.java
    mkdir -p $record
    cargo run --locked --quiet -- run --trace $record/native.jsonl $program >$record/native.out
    node pkg/js/bin.js run --trace $record/node.jsonl $program >$record/node.out
    cmp $record/native.out $record/node.out
    cmp $record/native.jsonl $record/node.jsonl
}

test_wasm() {
    progress "Under Node"
    wasm_tests node NODE_ARGS="--import=$root/tests/node/globals.mjs"
    compare_hosts
    if has chromedriver; then
        progress "In Chromium"
        wasm_tests browser CHROMEDRIVER="$(command -v chromedriver)"
    else
        progress "Skipping Chromium: chromedriver is not on the path"
    fi
    progress "In Firefox"
    wasm_tests browser GECKODRIVER="$(command -v geckodriver)"
}

test_page() { npm run --silent test:page; }

test_package() { npm run --silent test:package; }
