#!/bin/sh
# ELF files from real compilers, and annotate through addr2line and objdump.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
need gcc mips-linux-gnu-gcc xz

put code.c 'volatile int sink;' 'void _stext(void) {}' 'void hot(void)' '{' '	sink = 1;' '	sink = 2;' '}' \
	'void _etext(void) {}'

address_of() {
	echo $((0x$("${CROSS_COMPILE}nm" "$1" | awk -v name="$2" '$3 == name { print $1 }')))
}

# The offset of the first instruction of line 6, from the compiler's own line table.
line_six() {
	echo $(($("${CROSS_COMPILE}objdump" --dwarf=decodedline "$1" | awk '$2 == 6 { print $3; exit }')))
}

for CROSS_COMPILE in '' mips-linux-gnu-; do
	export CROSS_COMPILE
	"${CROSS_COMPILE}gcc" -g -O0 -nostdlib -static -Wl,-e,hot code.c -o vmlinux
	stext=$(address_of vmlinux _stext)
	buffer raw le 1 $(($(address_of vmlinux _etext) - stext)) "$(($(line_six vmlinux) - stext)):7"
	same "${CROSS_COMPILE}vmlinux as a map" 'hot 7' "$(rows -m vmlinux raw)"
	kticks annotate hot -m vmlinux raw -f tsv >out 2>err
	same 'the source line' "7 $PWD/code.c:6" "$(columns ticks source <out | grep -v '^0')"
	holds 'every instruction' [ "$(columns instruction <out | grep -vc '^-$')" -gt 4 ]

	"${CROSS_COMPILE}gcc" -g -O0 -c -D_stext=first -D_etext=last code.c -o hook.ko
	machine box 10
	mkdir -p box/proc/mprof modules/kernel
	words le 64 "$((($(line_six hook.ko) + 3) / 4)):5" >box/proc/mprof/hook_profile
	xz <hook.ko >modules/kernel/hook.ko.xz
	cp hook.ko modules/not-loaded.ko
	same 'a folder of compressed modules' 'hot 5' "$(rows box -m modules)"
	kticks save box -m hook.ko -o hook.snap
	same 'lines in a module, from a snapshot' "5 $PWD/code.c:6" \
		"$(kticks annotate hot hook.snap -m hook.ko -f tsv 2>err | columns ticks source | grep -v '^0')"
done

run annotate hot hook.snap -m hook.ko
says 'SOURCE INSTRUCTION'
run annotate hot hook.snap -m modules
says 'is compressed; unpack it'
mips-linux-gnu-strip -g hook.ko
run annotate hot hook.snap -m hook.ko
says 'no debugging information'
same "no lines from another processor's tools" '5 -' "$(CROSS_COMPILE='' && kticks annotate hot -m hook.ko hook.snap -f tsv 2>err | columns ticks source)"
mips-linux-gnu-strip hook.ko
refuse 1 'no symbol table' box -m hook.ko
CROSS_COMPILE=absent-
run annotate hot -m vmlinux raw
says 'absent-objdump cannot be run'
says '7 100.0'
