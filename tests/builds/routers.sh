#!/bin/sh
# The static builds for routers, under qemu-user on the oldest processors that they are for.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
need "${ZIG:=zig}" readelf qemu-mips qemu-mipsel qemu-arm qemu-aarch64

"$top/contrib/build-rescue" mips mips && "$top/contrib/build-rescue" --small mipsel mipsel &
"$top/contrib/build-rescue" arm arm && "$top/contrib/build-rescue" --small arm64 aarch64
wait
for target in mips mipsel; do
	# The eighth byte of that segment is the floating-point ABI, where 3 is soft.
	flags=$(readelf -lW $target | awk '$1 == "ABIFLAGS" { print $2 }')
	same "$target needs no FPU" 3 "$(od -An -tu1 -j $((flags + 7)) -N 1 $target | xargs)"
done
holds 'the small build for MIPS is at most 256 KiB' [ "$(wc -c <mipsel)" -le 262144 ]
same 'arm needs no FPU' 1 "$(readelf -h arm | grep -c 'soft-float ABI')"

machine box 10 32:30 64:20
for target in mips:4Kc mipsel:4Kc arm:arm926 aarch64:cortex-a53; do
	export QEMU_CPU="${target#*:}"
	target=${target%:*}
	KTICKS=$PWD/$target KTICKS_EMULATOR=$(command -v "qemu-$target")
	same "$target is static" 0 "$(readelf -l "$target" | grep -c INTERP)"
	same "$target" 'memset 30, ip_rcv 20' "$(rows --root box)"
	case $target in
	mips | arm) holds "$target: kticks.ko's captures" "$tests/cmd/kmod.sh" ;;
	esac
done
holds 'without zig it says what to install' sh -c "ZIG=none '$top/contrib/build-rescue' mips x 2>&1 | grep -q conda-forge"
