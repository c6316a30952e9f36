# Installs the pinned tools, for ./x. They live in the user's cache folder, keyed by their versions, so that all
# checkouts share them. A folder counts as installed once it holds `.ready`: an interrupted install starts again.

cache=${SIPHON_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/siphon}
wasm_bindgen_version=0.2.130

progress() { printf '==> %s\n' "$*" >&2; }

fail() {
    printf 'x: %s\n' "$*" >&2
    exit 2
}

has() { command -v "$1" >/dev/null; }

# install_once FOLDER DESCRIPTION COMMAND...: fills FOLDER with COMMAND, and puts its programs on the path.
install_once() {
    local folder=$1 description=$2
    shift 2
    if [ ! -e "$folder/.ready" ]; then
        progress "Installing $description into $folder"
        rm -rf "$folder"
        mkdir -p "$cache"
        "$@" >&2 || fail "could not install $description. Check the network and the free disk space, then try again."
        touch "$folder/.ready"
    fi
    PATH=$folder/bin:$PATH
}

run_conda() {
    local conda
    conda=$(command -v micromamba || command -v mamba || command -v conda) ||
        fail "micromamba, mamba or conda is needed to get Rust, OpenJDK and Node. See https://mamba.readthedocs.io"
    "$conda" "$@"
}

conda_create() { run_conda env create --yes --prefix "$1" --file "$2"; }

# conda_environment FILE DESCRIPTION: sets `environment` to the folder that holds the packages which FILE lists.
conda_environment() {
    environment=$cache/conda-$(cksum <"$1" | cut -d' ' -f1)
    install_once "$environment" "$2" conda_create "$environment" "$1"
}

use_pinned_tools() {
    conda_environment "$root/environment.yml" "Rust, OpenJDK, Node, Binaryen and xz"
    export JAVA_HOME=$environment/lib/jvm
    export PATH=$JAVA_HOME/bin:$PATH
    # Rust links with `cc`. Where the system has none, the compiler that came with Rust stands in.
    if ! has cc; then
        ln -sf "$environment"/bin/*-conda-*-cc "$environment/bin/cc"
    fi
}

# Sets `library_jdk` to the home of the pinned OpenJDK for Linux on x86-64. Its classes are packed on every system,
# because some of them hold that system's constants, which Siphon's natives share. It is only read, never run.
use_library_jdk() {
    library_jdk=$JAVA_HOME
    [ "$(uname -sm)" != "Linux x86_64" ] || return 0
    local package folder
    package=$(grep -o 'openjdk=.*' "$root/environment.yml")
    folder=$cache/linux-64-${package/=/-}
    (install_once "$folder" "the class library for Linux" conda_create_for_linux "$folder" "$package")
    library_jdk=$folder/lib/jvm
}

conda_create_for_linux() {
    CONDA_SUBDIR=linux-64 CONDA_OVERRIDE_GLIBC=2.28 \
        run_conda create --yes --no-deps --prefix "$1" --override-channels --channel conda-forge "$2"
}

use_wasm_bindgen() {
    local folder=$cache/wasm-bindgen-$wasm_bindgen_version
    install_once "$folder" "wasm-bindgen's tools (a few minutes, once)" \
        env CARGO_PROFILE_RELEASE_OPT_LEVEL=1 CARGO_PROFILE_RELEASE_LTO=false \
        cargo install wasm-bindgen-cli --version "$wasm_bindgen_version" --root "$folder"
}

use_node_modules() {
    if [ ! node_modules/.package-lock.json -nt package-lock.json ]; then
        progress "Installing the page's libraries"
        # An install from a git URL gets here through `prepare`, and passes its own options on.
        npm ci --no-global --include=dev --ignore-scripts --no-audit --no-fund >&2
    fi
}

# Sets OLDEST_NODE, the earliest that the package supports. It stays off the path.
use_oldest_node() {
    OLDEST_NODE=${OLDEST_NODE:-$(conda_environment "$root/tools/oldest-node.yml" "Node 20" && command -v node)}
    export OLDEST_NODE
}

# Sets CHROMIUM and CHROMIUM_SHELL where the system has them. conda-forge has Firefox only.
use_chromium() {
    CHROMIUM=${CHROMIUM:-$(command -v chromium || command -v chromium-browser || command -v google-chrome || true)}
    # The same engine without a browser's windows, each of which takes a second to draw.
    CHROMIUM_SHELL=${CHROMIUM_SHELL:-$(command -v chromium-headless-shell || true)}
    export CHROMIUM CHROMIUM_SHELL
}

use_browsers() {
    use_chromium
    conda_environment "$root/tools/browser.yml" "Firefox"
    export FIREFOX=${FIREFOX:-$environment/bin/firefox}
}
