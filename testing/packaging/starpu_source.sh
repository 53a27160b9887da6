#!/usr/bin/env bash
# starpu_source.sh SOURCE: no other StarPU than the pinned one is built in silence.
# shellcheck source=testing/common.sh
source "$(dirname "$0")/../common.sh"
script=$1/tools/starpu-source

mkdir -p "$scratch"/{bin,starpu-1.4.99/{doc,src}}
echo 'int later;' >"$scratch/starpu-1.4.99/src/starpu.c"
tar -C "$scratch" -czf "$scratch/later.tar.gz" starpu-1.4.99

# There is no mirror, and the download brings that tarball.
ln -s "$(type -P false)" "$scratch/bin/apt-get"
cat >"$scratch/bin/curl" <<END
#!/bin/sh
cp "$scratch/later.tar.gz" "\$3"
END
chmod +x "$scratch/bin/curl"
export PATH=$scratch/bin:$PATH

expect 1 'is not used: its files do not have the checksum' "$script" "$scratch/downloaded"
grep -q 'Name a tarball in ANOLE_STARPU_TARBALL' "$scratch/output" || fail "no way out is named"

expect 1 '01-cuda-13.patch does not apply' "$script" "$scratch/named" "$scratch/later.tar.gz"
grep -q 'warning: .* does not have the checksum' "$scratch/output" || fail "no warning"
