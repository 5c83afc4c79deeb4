#!/bin/sh
# kticks.ko through a thousand loads, on a kernel that reports every misuse of memory or a lock.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=tests/vm/guest.sh
. "$top/tests/vm/guest.sh"
[ -f "$GUEST_KERNELS/debug/boot/vmlinuz-debug" ] || skip "no kernel; run tests/vm/build-debug-kernel $GUEST_KERNELS"

prepare_guest debug
: >image/modules/order
lay_out_modules
MAKEFLAGS='' make -s -C "$tree" M="$PWD/built" modules || exit 1
cp built/kticks.ko image/modules/
GUEST_SECONDS=3000
boot_guest stress 'tsc=reliable nf_conntrack.enable_hooks=1 log_buf_len=4M'
cat results/counts
count_of() {
	sed -n "s/^$1 //p" results/counts
}
same 'loads and unloads' 1000 "$(count_of cycles)"
for count in samples hotplugs packets refusals; do
	holds "there were $count" [ "$(count_of $count)" -gt 10 ]
done
holds 'KASAN was on' grep -q 'KernelAddressSanitizer initialized' results/kernel-log
same 'lockdep stayed on, which it does not after a report' 1 "$(count_of lockdep)"
same 'the log is clean' '' "$(grep -E 'BUG|WARNING|Oops|Call Trace|ODEBUG|INFO:' results/kernel-log)"
