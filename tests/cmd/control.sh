#!/bin/sh
# check, and what reset and enable refuse. tests/vm has them on real kernels.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

machine box 10 32:10
run check --root box
says '256 buckets of 4 bytes (shift 2)'
says 'symbols: box/proc/kallsyms'
same 'a usable source' 0 "$status"

cp box/proc/profile kept
refuse 1 'is a saved copy' reset --root box
refuse 1 'never a saved copy' reset box/proc/profile
refuse 1 'is a saved copy' readprofile --root box -r
refuse 1 'is a saved copy' readprofile --root box -M 2
refuse 1 'is not the live buffer' readprofile --root box -p kept -r
holds 'the copy is unchanged' cmp -s kept box/proc/profile
refuse 1 'already on' enable --root box
refuse 1 'needs the running kernel' --root box --source sampler

rm box/proc/kallsyms
run check --root box
says 'so tables show modules and offsets'
same 'no symbols are no bar to measuring' 0 "$status"

machine box 10
rm box/proc/profile
refuse 1 'boot with profile=2' --root box
refuse 1 'boot with profile=2' reset --root box
refuse 1 'mount /sys' enable --root box
mkdir -p box/sys/kernel/mm
refuse 1 CONFIG_PROFILING --root box
put box/sys/kernel/profiling 0
refuse 1 "run 'kticks enable'" --root box
run check --root box
says "run 'kticks enable'"
same 'no source' 1 "$status"

run --root box enable 0
says 'shift 0 takes 4 KiB of kernel memory. Only a reboot undoes it'
says 'is a saved copy'
same 'the switch is unchanged' '1 0' "$status $(cat box/sys/kernel/profiling)"
refuse 1 'no buckets' enable --root box 11
refuse 2 'SHIFT is a number' enable --root box schedule

mkdir bare
refuse 1 'is not mounted' --root bare
refuse 1 'is not mounted' check --root bare
