#!/usr/bin/env bash
# Builds the device server, with no Android SDK.
#
#   android/build-server.sh [OUTPUT]    the default is android/server.jar
#
# .ci/install-android.sh installs the tools.
set -euo pipefail
export LC_ALL=C
output=$(realpath -m "${1:-$(dirname "$0")/server.jar}")
cd "$(dirname "$0")"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

./dex.sh server "$work/classes.dex"
# The jar lists its sources, so that a test can tell when it is out of date.
find build-server.sh dex.sh server -type f -not -name '.*' -print0 | sort -z | xargs -0 sha256sum >"$work/sources.sha256"
zip -qjX "$work/server.jar" "$work/classes.dex" "$work/sources.sha256"

cp "$work/server.jar" "$output"
echo "$output: $(wc -c <"$output") bytes" >&2
