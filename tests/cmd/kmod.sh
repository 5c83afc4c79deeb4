#!/bin/sh
# Captures from kticks.ko, and ticks that get their names later.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

address_of() {
	awk -v name="$1" '$3 == name { print $1 }' "$fixtures/System.map"
}

# at FUNCTION OFFSET is where that is in a kernel that moved by $slide at boot.
at() {
	printf %x $((0x$(address_of "$1") + $2 + slide))
}

repeat() {
	awk -v count="$1" -v line="$2" 'BEGIN { while (count--) print line }'
}

# capture DIR MODULE_BASE RETURN_KIND: 100 ticks on a machine with no symbols.
capture() {
	put "$1/start/proc/uptime" '10.00 0.00'
	put "$1/proc/uptime" '12.00 0.00'
	put "$1/proc/version" 'Linux version 5.15.0 (builder) #1 SMP'
	put "$1/proc/modules" 'hook 4096 0 - Live 0x00000000'
	put "$1/proc/kticks_modules" "hook 4096 - - Live 0x${2}000 cleanup_module=${2}200"
	{
		printf '%s\n' 'kticks-samples 1' 'period-ns 4000000' "return-address $3" \
			"anchor memset $(at memset 0)" "anchor ip_rcv $(at ip_rcv 0)"
		repeat 30 "0 softirq ${2}010 ${2}184 confd"
		repeat 10 "0 softirq ${2}110 ${2}114 confd"
		repeat 20 "1 task $(at memset 4) $(at ip_rcv 8) my\\\\x20daemon"
		repeat 40 "1 idle $(at default_idle 0) 0 swapper/1"
		echo 'lost 7'
	} >"$1/proc/kticks"
}

slide=$((0x200000))
capture box f8000 exact
cp "$fixtures/System.map" kernel.map
put hook.map '00000000 t heavy' '00000100 t light' '00000180 T receive' '00000200 T cleanup_module'
named='default_idle 40, heavy 30, memset 20, light 10'

same 'without symbols, rows are modules with their hottest offsets' \
	"[idle] vmlinux 40 -, [unknown] hook 40 0x10:30 0x110:10, [unknown] vmlinux 20 0x$(at memset 4):20" \
	"$(kticks box -f tsv 2>err | columns function module ticks offsets | joined)"
run box
says 'kticks.ko at 250 Hz, 2.0 s, 100 ticks'
says '[hook] +0x10 (30%) +0x110 (10%)'
says '60.0% of the ticks have no function name'
says '7 samples were lost'
same 'labels' '[softirq] 40, swapper 40, my daemon 20' "$(kticks box --by process -f tsv 2>err | columns process ticks | joined)"
same 'a map is placed by the anchors' "$named" "$(rows box -m kernel.map -m hook.map)"

kticks save box --callers -o box.snap 2>err
same 'a snapshot is named later' "$named" "$(rows - -m kernel.map -m hook.map <box.snap | sed 's/, [a-z_]* 0//g')"
kticks save box.snap -m hook.map -o half.snap 2>err
kticks save half.snap -m kernel.map -o whole.snap 2>err
same 'or in steps, with callers other than the function itself' 'default_idle -, heavy receive, memset ip_rcv, light -' \
	"$(kticks whole.snap -f tsv 2>err | columns function caller | head -n 4 | joined)"
holds 'and then lacks nothing' not grep -q nameless whole.snap
run whole.snap -m kernel.map
says 'carries its own symbols'

capture arm f8000 stale
same 'a stale register is believed only for helpers' 'default_idle -, heavy -, memset ip_rcv, light -' \
	"$(kticks arm --callers -m kernel.map -m hook.map -f tsv 2>err | columns function caller | head -n 4 | joined)"

# The same size of text, but one function is elsewhere.
sed "s/^$(address_of ip_rcv)/$(printf %x $((0x$(address_of ip_rcv) + 4)))/" kernel.map >other.map
for input in box box.snap; do
	refuse 1 'is from another build than the kernel that ran' $input -m other.map
	run $input -m other.map --force
	says 'forced'
done

mkdir -p debug/modules journal
cp kernel.map debug/System.map && cp hook.map debug/modules/ || exit
tar cf debug.tar debug
cp -R debug tree
put tree/drivers/defkeymap.map '# A keyboard' 'keymaps 0-2,4-5,8,12' 'keycode   1 = Escape'
same 'a source tree has maps of another kind too' "$named" "$(rows box -m tree)"
refuse 1 'holds no symbols' box -m tree/drivers/defkeymap.map
same 'an archive' "$named" "$(rows box -m debug.tar)"
head -c 1600 debug.tar >cut.tar
refuse 1 'cut.tar: is a tar archive that is damaged or cut off' box -m cut.tar

# A log across a reboot, which moved both the kernel and the module.
kticks save box -o journal/kticks-0000000001.snap 2>err
slide=$((0x600000))
capture later f9000 exact
kticks save later -o journal/kticks-0000000002.snap 2>err
twice='default_idle 80, heavy 60, memset 40, light 20'
same 'each interval is named by its own anchors' "$twice" "$(rows journal -m debug)"
kticks save journal -o sum.snap 2>err
same 'and a sum of them keeps its addresses' "$twice" "$(rows sum.snap -m debug)"
run merge -o merged.snap box.snap
says 'a merge keeps no addresses'
kticks merge -o merged.snap box later -m debug 2>err
same 'so it names first' "$twice" "$(rows merged.snap)"

rm later/proc/kticks_modules
run later
says 'The kernel hides where its modules are'
same 'and then nothing is put down to the image' 0 "$(kticks later --module vmlinux -f tsv 2>err | total)"

: >later/proc/kticks_modules && rm later/proc/modules || exit
same 'nor if the list of modules was lost' 0 "$(kticks later --module vmlinux -f tsv 2>err | total)"
same 'a named module can be annotated' '16 30' "$(kticks annotate heavy box -m hook.map -f tsv 2>err | columns offset ticks)"

cp box/proc/kticks clean
{ printf '\357\273\277# cat /proc/kticks\r\n' && awk '{ if (NR > 5 && NF == 5) $3 = toupper($3); printf "%s\r\n\r\n", $0 }' clean && echo '^C'; } >box/proc/kticks
same 'a pasted capture' "$named" "$(rows box -m debug)"
{ cat clean && echo '0 task f80'; } >box/proc/kticks
refuse 1 'proc/kticks:107: is damaged' box
sed 's/^period-ns .*/period-ns 1000000001/' clean >box/proc/kticks
refuse 1 'proc/kticks:2: is damaged' box
cat clean clean >box/proc/kticks
refuse 1 'starts a second capture' box
sed 1s/1/2/ clean >box/proc/kticks
refuse 1 'is from a newer kticks.ko' box
: >box/proc/kticks
refuse 1 'lacks the heading' box
refuse 1 'is a window by itself' arm later
refuse 1 'is a copy; name the folder' --root arm --source kmod

# The histogram on a machine with no map.
machine old 10 32:30 64:20 255:5
rm old/proc/kallsyms
same 'offsets count from _stext' '[unknown] 0x80:30 0x100:20, [outside-text] -' \
	"$(kticks --root old -f tsv 2>err | columns function offsets | joined)"
kticks save --root old -o first.snap 2>err
put old/proc/uptime '20.00 0.00'
buffer old/proc/profile le 4 256 32:31 64:27 255:5
kticks save --root old -o second.snap 2>err
same 'it is named later' 'memset 30, ip_rcv 20, [outside-text] 5' "$(rows first.snap -m kernel.map)"
same 'also in a difference' 'ip_rcv 7, memset 1' "$(rows first.snap second.snap -m kernel.map)"
kticks save first.snap second.snap -o window.snap 2>err
same 'or after one' 'ip_rcv 7, memset 1' "$(rows window.snap -m kernel.map)"
sed 's/^c0001400/c0001800/' kernel.map >larger.map
refuse 1 'does not fit the buffer' first.snap -m larger.map

# kallsyms with one module's static functions stripped: no other name has cleanup_module's address.
slide=0
capture bare f8000 none
{ cat kernel.map && printf '%s\t[hook]\n' 'f8000000 t exported' 'f8000200 t cleanup_module'; } >bare/proc/kallsyms
same 'a stripped module gets no guess' '[unknown] 40' "$(rows bare --module hook)"
run bare
says 'hook (stripped)'
same 'unless forced' 'exported 40' "$(rows bare --module hook --force)"
printf 'f8000200 t hook_exit\t[hook]\n' >>bare/proc/kallsyms
same 'a whole one has its names' 'exported 40' "$(rows bare --module hook)"
sed 's/^f8000000 t exported/f8000100 t exported/' bare/proc/kallsyms >moved && mv moved bare/proc/kallsyms || exit
printf 'f9000200 t cleanup_module\t[other]\n' >>bare/proc/kallsyms
echo 'other 4096 - - Live 0xf9000000' >>bare/proc/kticks_modules
same 'but a global exit function proves nothing among stripped modules' '[unknown] 40' "$(rows bare --module hook)"
