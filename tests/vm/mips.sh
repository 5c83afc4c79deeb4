#!/bin/sh
# A router with no perf events, profiling, kallsyms or FPU: sampled there, and named here.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=tests/vm/modules.sh
. "$top/tests/vm/modules.sh"
: "${GUEST_KERNELS:=$top/.cache/kernels}" "${ZIG:=zig}"
need qemu-system-mips mips-linux-gnu-gcc "$ZIG" cpio timeout bzip2
tree=$GUEST_KERNELS/mips
[ -f "$tree/stamp" ] || skip "no kernel; run tests/vm/build-mips-kernel $GUEST_KERNELS"

lay_out_modules
MAKEFLAGS='' make -s -C "$tree" M="$PWD/built" ARCH=mips CROSS_COMPILE=mips-linux-gnu- modules || exit 1
mkdir -p image/proc image/sys debug/modules
"$top/contrib/build-rescue" --small mips image/kticks || exit 1
"$ZIG" cc -target mips-linux-musleabi -Os -s -static -o image/init "$tests/vm/bare_init.c" || exit 1
for module in kticks kticks_hook; do
	strip_module mips-linux-gnu-objcopy built/$module.ko image/$module.ko
	mips-linux-gnu-strip --only-keep-debug -o debug/modules/$module.ko built/$module.ko
done
mips-linux-gnu-strip --only-keep-debug -o debug/vmlinux "$tree/vmlinux"
tar cjf kernel-debug.tar.bz2 debug

cat >image/steps <<END
unloaded /kticks check
insmod /kticks.ko
insmod /kticks_hook.ko
loaded /kticks check
start /kticks -d 0.001
idle /kticks -d 1 -f tsv
load
table /kticks -d 1
logger /kticks log /journal -i 1 -c 2
snapshot /kticks save -d 4 --callers -o -
END
(cd image && find . | cpio --quiet -o -H newc | gzip -1) >initrd
# No -icount: with it, QEMU can hang when this CPU waits for its timer.
timeout -s KILL 200 qemu-system-mips -M malta -cpu 34Kf -smp 1 -m 64 -accel tcg -nic none \
	-vga none -display none -no-reboot -serial file:console -kernel "$tree/vmlinux" -initrd initrd \
	-append 'console=ttyS0 quiet panic=-1'
holds 'the guest finished' grep -q @finished console || { tail -n 30 console; exit 1; }

grep @end console
holds 'the logger works there' grep -q '@end logger 0,' console

output_of() {
	last="step $1"
	tr -d '\r' <console | sed -n "/^@begin $1\$/,/^@end $1 /p" | sed '1d; $d; /^$/d; /^kticks: note/d' >out
	: >err
}

output_of unloaded
says 'next: kticks triage. For ticks, load kticks.ko'
output_of loaded
says 'which will use the kmod'
output_of idle
same 'an idle router is not busy in the image' '[idle]' "$(columns function <out | head -n 1)"
output_of table
cat out
holds 'the module leads the table, with its offsets' grep -Eq '^ *[0-9]+ +[6-9][0-9].* \[kticks_hook\] \+0x' out
says 'of the ticks have no function name'

output_of snapshot
cp out router.snap
[ -z "${GUEST_RESULTS:-}" ] || cp router.snap "$GUEST_RESULTS/mips.snap"
kticks - -m kernel-debug.tar.bz2 -n 8 <router.snap
kticks - -m kernel-debug.tar.bz2 -f tsv <router.snap >named.tsv 2>err
holds 'the archive names it 3:1' is_three_to_one named.tsv
same 'with the caller from the register' hook_receive "$(columns function caller <named.tsv | sed -n 's/^hook_heavy //p')"
same 'and leaves nothing without a name' '0 0' "$(ticks_of '[unknown]' <named.tsv) $(ticks_of '[outside-text]' <named.tsv)"
holds 'and no more than 4 s at 491 Hz can give' between 400 "$(total <named.tsv)" 2200
same 'the folder does the same' "$(rows router.snap -m kernel-debug.tar.bz2)" "$(rows router.snap -m debug)"
same 'and so does System.map' "$(rows router.snap -m debug --module kticks_hook)" \
	"$(rows router.snap -m "$tree/System.map" -m built --module kticks_hook)"
kticks router.snap -m image/kticks_hook.ko --module kticks_hook -f tsv >stripped.tsv 2>err
same 'the stripped module names neither function' \
	$(($(ticks_of hook_heavy <named.tsv) + $(ticks_of hook_light <named.tsv) + $(ticks_of hook_receive <named.tsv))) \
	$(($(ticks_of '[unknown]' <stripped.tsv) + $(ticks_of hook_receive <stripped.tsv)))
holds 'nor gives their ticks to a third' [ "$(ticks_of hook_receive <stripped.tsv)" -le "$(ticks_of hook_receive <named.tsv)" ]

sed 's/sink \* 5 + 1/sink * sink * sink * sink * 77 + sink/' "$tests/vm/kticks_hook.c" >built/kticks_hook.c
MAKEFLAGS='' make -s -C "$tree" M="$PWD/built" ARCH=mips CROSS_COMPILE=mips-linux-gnu- modules || exit 1
refuse 1 'is from another build than the kticks_hook that ran' router.snap -m built
