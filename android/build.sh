#!/usr/bin/env bash
# Builds, aligns and signs the app, with no Android SDK.
#
#   android/build.sh [OUTPUT]    the default is android/store.apk
#
# .ci/install-android.sh installs the tools. Each build is signed with a new key, which is thrown away.
set -euo pipefail
export LC_ALL=C
output=$(realpath -m "${1:-$(dirname "$0")/store.apk}")
cd "$(dirname "$0")"

fail() {
  echo "build.sh: $1" >&2
  exit 1
}

for tool in keytool aapt2 zipalign apksigner; do
  command -v "$tool" >/dev/null || fail "$tool is missing; run .ci/install-android.sh"
done
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/assets"

./dex.sh src "$work/classes.dex"

# The APK lists its sources, so that a test can tell when it is out of date.
cp ../backend/wire/schema.json "$work/assets/"
find AndroidManifest.xml build.sh dex.sh res src ../backend/wire/schema.json -type f -not -name '.*' -print0 | sort -z |
  xargs -0 sha256sum >"$work/assets/sources.sha256"

aapt2 compile --dir res -o "$work/res.zip"
aapt2 link -I /usr/share/android-framework-res/framework-res.apk --manifest AndroidManifest.xml \
  -A "$work/assets" -o "$work/unaligned.apk" "$work/res.zip"
zip -qjX "$work/unaligned.apk" "$work/classes.dex"
zipalign -p 4 "$work/unaligned.apk" "$work/store.apk"

keytool -genkeypair -keystore "$work/key.p12" -storepass throwaway -alias store \
  -keyalg RSA -keysize 2048 -startdate 2020/01/01 -validity 36500 -dname CN=cartproof 2>"$work/key.log" ||
  fail "$(cat "$work/key.log")"
apksigner sign --ks "$work/key.p12" --ks-pass pass:throwaway --v4-signing-enabled false "$work/store.apk"
apksigner verify "$work/store.apk"

cp "$work/store.apk" "$output"
echo "$output: $(wc -c <"$output") bytes" >&2
