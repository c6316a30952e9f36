#!/usr/bin/env bash
# Gradescope runs this once, as it builds the image. Siphon needs only Node 20 or later, which Ubuntu's may not be.
set -euo pipefail
source=${AUTOGRADER_ROOT:-/autograder}/source
version=v22.12.0

if node -e 'process.exit(parseInt(process.versions.node) >= 20 ? 0 : 1)' 2>/dev/null; then
    # Submissions are graded with another PATH than this script has.
    mkdir -p "$source/node/bin"
    [ -e "$source/node/bin/node" ] || ln -s "$(node -p process.execPath)" "$source/node/bin/node"
else
    command -v curl >/dev/null || { apt-get update && apt-get install --yes curl ca-certificates; }
    case $(uname -m) in aarch64) machine=arm64 ;; *) machine=x64 ;; esac
    mkdir -p "$source/node"
    curl --fail --silent --show-error --location "https://nodejs.org/dist/$version/node-$version-linux-$machine.tar.gz" |
        tar --extract --gzip --strip-components=1 --directory "$source/node"
fi

"$source/node/bin/node" "$source/siphon/pkg/js/bin.js" --version
