#!/bin/sh
# Module symbols and ranges, and the buffers of the mprof patches.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

ranges() {
	kticks modules "$@" -f tsv 2>err | columns module start end | grep -v '^vmlinux\|^\[' | joined
}

# module_buffer DIR NAME BUCKETS [BUCKET:COUNT...]
module_buffer() {
	mkdir -p "$1/proc/mprof"
	file=$1/proc/mprof/$2_profile
	shift 2
	words le "$@" >"$file"
}

machine new 10 64:5
put new/proc/modules 'summed 65536 0 - Live 0xf8000000 (OE)' 'next_door 4096 1 summed, Live 0xf8002000' 'hidden 4096 0 - Live 0x00000000'
printf '%s\t[%s]\n' 'f8000040 t second' summed 'f8000000 t first' summed 'c0001100 U ip_rcv' summed \
	'f8000080 d table' summed 'f8002000 t theirs' next_door 'f8002800 t bpf_prog_1' bpf 'f8002900 t bpf_prog_2' bpf \
	'f8100000 t trampoline' __builtin__ftrace >>new/proc/kallsyms
same 'ranges stop at a neighbour' \
	'__builtin__ftrace f8100000 f8101000, bpf f8002800 f8022900, hidden - -, next_door f8002000 f8002800, summed f8000000 f8002000' "$(ranges new)"
same 'the histogram cannot count them' 'summed -' "$(kticks modules new --module summed -f tsv 2>err | columns module ticks)"
rm new/proc/profile
run modules --root new
says 'summed f8000000 f8002000 kallsyms -'

machine new 10 64:5 254:2 255:1
printf '%s\t[hook]\n' 'f8000010 t first' 'f8000040 t second' 'f8000080 d table' >>new/proc/kallsyms
module_buffer new hook 64 0:3 4:10 16:20 40:4
expect 'module buffers' new -f tsv <<END
ticks percent function module address size shared subsystem
20 44.44 second hook f8000040 64 0 hook
10 22.22 first hook f8000010 48 0 hook
7 15.56 [unknown] hook - - 0 hook
5 11.11 ip_rcv vmlinux c0001100 64 0 routing
3 6.67 [outside-text] - - - 0 -
END
run new
says 'second [hook]'
says 'in the last two buckets'
same 'ticks by module' 'hook 37, vmlinux 5, [outside-text] 3' "$(kticks modules new -f tsv 2>err | columns module ticks | joined)"
same '--module' 'second 20, first 10, [unknown] 7' "$(rows new --module hook)"

cp -r new later
put later/proc/uptime '20 0'
module_buffer later hook 64 0:3 4:11 16:25 40:4
same 'module buffers subtract' 'second 5, first 1' "$(rows new later)"
kticks save -o new.snap new && kticks save -o later.snap later || exit
same 'in snapshots too' 'second 5, first 1' "$(rows new.snap later.snap)"
module_buffer later hook 64 4:2
same 'a reloaded module counts from 0' 'first 2' "$(rows new later)"
holds 'and is remarked on' grep -q 'Module hook was loaded or unloaded' err
rm later/proc/mprof/hook_profile
run new later
says 'Module hook was loaded or unloaded'

cp "$fixtures/System.map" new/proc/kallsyms
put hook.nm '00000000 T init_module' '00000000 t hook_init' '00000000 t near' '00000040 t far' '00000010 d counter' '         U printk'
same 'nm, placed by /proc/modules' 'far 24, near 13' "$(rows new -m hook.nm --module hook)"
holds 'with a warning' grep -q 'nm does not say which section' err
put new/sys/module/hook/sections/.text 0xf8000010
same 'nm, placed by sysfs' 'near 30, far 4, [unknown] 3' "$(rows new -m hook.nm --module hook)"
same 'nm, placed by hand' 'near 20, [unknown] 13, far 4' "$(rows new -m hook.nm@0xf8000040 --module hook)"
cp hook.nm absent.nm
refuse 1 'place it with -m FILE@ADDRESS' new -m absent.nm

machine old 10
mv old/proc/kallsyms old/System.map
put old/proc/version 'Linux version 2.4.18'
put old/proc/modules 'my-net  1024  0 (unused)'
printf '%s\t[my-net]\n' 'd0800080 exported_Rsmp_1234abcd' 'd0800000 __insmod_my-net_O/lib/my-net.o_M3C86C918_V132114' \
	'd0800060 __insmod_my-net_S.text_L128' >old/proc/ksyms
echo 'c0001100 ip_rcv_R0123abcd' >>old/proc/ksyms
module_buffer old my-net 32 0:1 8:2 24:4
same 'ksyms' 'exported 6, [unknown] 1' "$(rows old)"
holds 'with a warning' grep -q 'Only the exported symbols.*insmod -m' err
same 'its range' 'my-net d0800060 d08000e0' "$(ranges old)"
put maps/load.map 'Using my-net.o' 'Sections:       Size      Address   Align' '.this           00000060  d0800000  2**2' \
	'.text           00000080  d0800060  2**2' '' 'Symbols:' '00000000 a my-net.c' \
	'd0800000 D __insmod_my-net_O/lib/my-net.o_M3C86C918_V132114' 'd0800060 t .text' 'd0800060 t quiet' \
	'd0800080 T exported' 'd08000c0 t private' 'd08000e0 t Letext'
same 'a load map' 'private 4, exported 2, quiet 1' "$(rows old -m maps/load.map --module my_net)"
holds 'with no warning' not grep -q 'Only the exported' err
same 'a folder of maps' 'private 4, exported 2, quiet 1' "$(rows old -m maps)"
same 'a map alone' 'my-net d0800060 d08000e0' "$(ranges --root old/none -m maps/load.map)"
sed 's/d08000/d09000/' maps/load.map >stale.map
refuse 1 'it was loaded at d0800060' old -m stale.map
{ cat old/System.map && printf '%s\n' 'd0800060 t [my-net]merged_one' 'd08000c0 t [my-net]merged_two'; } >merged.map
same 'a merged map' 'merged_two 4, merged_one 3' "$(rows old -m merged.map)"
rm old/proc/ksyms
same 'no address at all' '[unknown] 7' "$(rows old)"
holds 'is explained' grep -q 'Nothing says where my-net was loaded' err
