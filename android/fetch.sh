#!/usr/bin/env bash
# Downloads the jars of pom.xml, for build.sh and the Robolectric host, and prints their folder.
# It does nothing when they are there already.
set -euo pipefail
cd "$(dirname "$0")"

version=$(cat pom.xml fetch.sh | sha256sum | cut -c1-12)
jars=${XDG_CACHE_HOME:-$HOME/.cache}/cartproof/android-$version

if [ ! -e "$jars/complete" ]; then
  mvn --batch-mode --quiet -Djars="$jars" dependency:copy dependency:copy-dependencies >&2
  for library in "$jars"/host/*.aar; do
    unzip -p "$library" classes.jar >"${library%.aar}.jar"
  done
  touch "$jars/complete"
fi
echo "$jars"
