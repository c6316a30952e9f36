#!/usr/bin/env bash
# npm's `prepare` script: it builds the package before it is packed, or installed from a git URL.
set -euo pipefail
./x build

# For `npm install --global GIT_URL`, npm prepares a temporary clone with a second install, which inherits --global. That
# one leaves a link to the clone where the package is about to be unpacked, and the clone is then deleted.
destination=${npm_config_prefix:-${npm_config_global_prefix:-}}/lib/node_modules/siphon-jvm
if [[ $PWD == */tmp/git-clone* && -L $destination && $destination -ef $PWD ]]; then
    rm "$destination"
    mkdir "$destination"
fi
