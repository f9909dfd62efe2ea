#!/usr/bin/env bash
# Compiles and links cartproof for Apple silicon, with zig as the C compiler.
#
#   .ci/cross-macos.sh TOOLS    the folder that .ci/install.sh has filled
#
# It only shows that the code builds. Apple's SDK is absent, so one header and three
# libraries are stand-ins, and symbols outside libSystem stay unresolved. Do not ship the result.
set -euo pipefail
cd "$(dirname "$0")/.."
zig=$(echo "$1"/venv/lib/*/site-packages/ziglang/zig)
# A fixed place, as the flags that name it are part of Go's cache key.
sdk="$1/macos"

mkdir -p "$sdk"/{mach,CoreFoundation.framework,Security.framework}
# Prometheus's process collector calls this one function.
cat >"$sdk/mach/mach_vm.h" <<'END'
#include <mach/mach.h>
kern_return_t mach_vm_region(vm_map_t, mach_vm_address_t *, mach_vm_size_t *, vm_region_flavor_t, vm_region_info_t, mach_msg_type_number_t *, mach_port_t *);
END
for library in libresolv CoreFoundation.framework/CoreFoundation Security.framework/Security; do
  printf -- '--- !tapi-tbd\ntbd-version: 4\ntargets: [ arm64-macos ]\ninstall-name: /stand-in/%s\n...\n' "$library" >"$sdk/$library.tbd"
done

GOOS=darwin GOARCH=arm64 CGO_ENABLED=1 CC="$zig cc -target aarch64-macos" \
  CGO_CFLAGS="-O0 -fno-sanitize=undefined -I$sdk" CGO_LDFLAGS="-L$sdk -F$sdk" \
  go build -ldflags='-w -extldflags=-Wl,-undefined,dynamic_lookup' -o "$sdk/cartproof" ./cmd/cartproof
go version -m "$sdk/cartproof" | grep GOOS=darwin
