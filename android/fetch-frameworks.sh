#!/usr/bin/env bash
# Downloads Robolectric's build of Android's framework at each API level, 1.5 GB in all, and
# prints a folder that has, by level, the few packages that tools/CheckHidden.java reads.
# It does nothing when that is there already.
set -euo pipefail
cd "$(dirname "$0")"

frameworks=(
  26=8.0.0_r4-robolectric-r1 27=8.1.0-robolectric-4611349 28=9-robolectric-4913185-2
  29=10-robolectric-5803371 30=11-robolectric-6757853 31=12-robolectric-7732740
  32=12.1-robolectric-8229987 33=13-robolectric-9030017 34=14-robolectric-10818077
  35=15-robolectric-14663667-2 36=16-robolectric-13921718
)
kept=${XDG_CACHE_HOME:-$HOME/.cache}/cartproof/frameworks-$(sha256sum fetch-frameworks.sh | cut -c1-12)

if [ ! -e "$kept/complete" ]; then
  work=$(mktemp -d)
  trap 'rm -rf "$work"' EXIT
  mkdir -p "$kept"
  for framework in "${frameworks[@]}"; do
    (cd "$work" && mvn --batch-mode --quiet org.apache.maven.plugins:maven-dependency-plugin:2.8:copy \
      -Dartifact="org.robolectric:android-all:${framework#*=}" -DoutputDirectory="$work" >&2)
    unzip -qo "$work"/*.jar 'android/app/Ui*' 'android/hardware/display/*' 'android/view/*WindowManager*' -d "$kept/${framework%=*}"
    rm "$work"/*.jar
  done
  touch "$kept/complete"
fi
echo "$kept"
