#!/usr/bin/env bash
# Compiles a folder of Java into a dex file, and refuses what would crash on a device of API 26.
#
#   dex.sh SOURCES OUTPUT    in the folder android
set -euo pipefail
export LC_ALL=C

fail() {
  echo "dex.sh: $1" >&2
  exit 1
}

for tool in javac mvn dexdump zip; do
  command -v "$tool" >/dev/null || fail "$tool is missing; run .ci/install-android.sh"
done
jars=$(./fetch.sh)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/classes"
quick=(-XX:TieredStopAtLevel=1 -XX:+UseSerialGC)

find "$1" -name '*.java' -print0 | sort -z |
  xargs -0 javac "${quick[@]/#/-J}" --release 8 -encoding UTF-8 -classpath "$jars/build/android-26.jar" -d "$work/classes" ||
  fail "the sources do not compile against API 26"
java "${quick[@]}" -classpath "$jars/build/animal-sniffer.jar:$jars/host/*" tools/CheckApi.java \
  "$jars/build/android-26.signature" "$work/classes" 2>"$work/api.log" || api_broken=1

java "${quick[@]}" -classpath "$jars/build/dx.jar" com.android.dx.command.Main \
  --dex --min-sdk-version=26 --output="$2" "$work/classes"
dexdump -d "$2" >"$work/dex.txt"
if grep -q invoke-custom "$work/dex.txt"; then
  fail "a lambda or method reference would crash on a device, as dx does not desugar it; use an anonymous class"
fi
if [ -n "${api_broken:-}" ]; then
  cat "$work/api.log" >&2
  fail "the sources use something that is not in the public API 26"
fi
