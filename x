#!/usr/bin/env bash
# Siphon's one developer command. It needs micromamba, mamba or conda, and gets everything else itself.
set -euo pipefail
caller_folder=$PWD
root=$(cd "$(dirname "$0")" && pwd)
cd "$root"
. tools/setup.sh
. tools/jobs.sh
. tools/stages.sh

usage() {
    cat <<'END'
Usage: ./x COMMAND

  serve [--port N]   Build, then serve the workbench on localhost
  test [STAGE...]    Run every check, or some of: format lint types native wasm page package
  test quick         The checks for daily work: format, most of lint and most of native
  build              Build pkg/: the wasm, the class-library packs and the site
  bench [ARGS...]    Run the benchmarks (./x bench --help)
  siphon ARGS...     Build if stale, then run the command line
  exec COMMAND...    Run a command with the pinned tools on its path
  packs, wasm        Build one part of pkg/

SIPHON_PROFILE=quick builds a slower wasm, much sooner, and SIPHON_PROFILE=profiling one that keeps its names.
SIPHON_CACHE is the folder for the tools.
END
}

profile=${SIPHON_PROFILE:-release}
wasm_target=wasm32-unknown-unknown
target_folder=${CARGO_TARGET_DIR:-target}
export SIPHON_PACKS=$root/pkg/packs

# step NAME DESCRIPTION OUTPUT INPUT...: runs make_NAME, unless OUTPUT was made from these same inputs.
step() {
    local name=$1 description=$2 output=$3 stamp=$target_folder/stamps/$1 inputs
    shift 3
    inputs=$(find "$@" -type f -exec cksum {} + | sort | cksum)
    if [ -e "$output" ] && [ -e "$stamp" ] && [ "$(cat "$stamp")" = "$inputs" ]; then return; fi
    progress "$description"
    rm -f "$stamp"
    "make_$name" >&2
    mkdir -p "$target_folder/stamps"
    echo "$inputs" >"$stamp"
}

make_packs() {
    use_library_jdk
    java java/tools/BuildPacks.java "$library_jdk" pkg/packs
}

packs() { step packs "Packing the class library" pkg/packs java environment.yml; }

make_bindings() {
    wasm-bindgen --target web --out-dir pkg/wasm "$linked_wasm"
    node tools/licences.ts >pkg/wasm/licences.md
    if [ "$profile" = release ]; then
        # Unlimited, wasm-opt merges every function that has one caller into giants. Node's
        # optimiser then spends longer on those than a short program runs, and exit waits for it.
        wasm-opt -O2 --one-caller-inline-max-function-size 40 \
            --enable-simd --enable-bulk-memory --enable-nontrapping-float-to-int \
            pkg/wasm/siphon_bg.wasm -o pkg/wasm/siphon_bg.wasm
    fi
}

wasm() {
    use_wasm_bindgen
    cargo build --lib --locked --target $wasm_target --profile "$profile" ${quiet:+--quiet}
    linked_wasm=$target_folder/$wasm_target/$profile/siphon.wasm
    step bindings "Binding and optimising the wasm" pkg/wasm/siphon_bg.wasm "$linked_wasm"
}

make_js() {
    use_node_modules
    npm run --silent build:js
    chmod +x pkg/js/bin.js
}

make_snapshots() {
    node pkg/js/bin.js snapshots pkg/packs
    node tools/startup-hints.ts
}

# All that the command line needs.
vm() {
    packs
    wasm
    step js "Compiling the launcher and the JavaScript API" pkg/js/bin.js js tsconfig.json
    step snapshots "Booting the VM and warming javac" pkg/packs/javac.snapshot "$linked_wasm" pkg/packs/index.pack
}

make_site() { npm run --silent build:site; }

# By the command that publishes a lecturer's course. A site that has no course yet takes this one as the shipped one.
make_course() {
    rm -f pkg/site/course.json
    node pkg/js/bin.js site pkg/site --course lessons
}

build() {
    vm
    use_node_modules
    step site "Building the workbench" pkg/site *.html www lessons/MyPolicy.java docs README.md vite.config.ts \
        package-lock.json pkg/wasm pkg/packs
    step course "Compiling the lessons" pkg/site/course.json lessons
}

siphon() {
    local program
    program=$root/$(node -p 'require("./package.json").bin.siphon')
    cd "$caller_folder"
    exec node "$program" "$@"
}

command=${1:-help}
[ $# = 0 ] || shift
case $command in
    help | --help | -h) usage && exit ;;
    serve | test | build | bench | siphon | exec | packs | wasm) use_pinned_tools ;;
    *) usage >&2 && exit 2 ;;
esac

case $command in
    serve) build; siphon serve "$@" ;;
    test) run_tests "$@" ;;
    build | packs | wasm) "$command" ;;
    bench) build; use_browsers; exec node benches/run.ts "$@" ;;
    siphon)
        # A first build shows its progress; after that, standard error is the program's.
        [ ! -e pkg/wasm ] || quiet=yes
        case ${1:-} in serve | site | new | check) build ;; *) vm ;; esac
        siphon "$@"
        ;;
    exec)
        [ $# -gt 0 ] || fail "exec needs a command to run"
        use_wasm_bindgen
        cd "$caller_folder"
        exec "$@"
        ;;
esac
