#!/bin/sh
# save, merge, and the file format.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

machine old 10 32:5 145:1
machine new 20 32:25 112:4 145:30 255:3
put new/proc/interrupts "$(printf '9: 5 a long line\twith a \\ that must be folded: %0100d' 0)"
kticks save -o old.snap old && kticks save -o new.snap new || exit
same 'mode 0600' new.snap "$(find new.snap -perm 600)"
holds 'lines fit a mail' awk 'length > 72 { exit 1 }' new.snap
holds 'neighbours in a bucket are kept' grep -q odd_one new.snap
for format in table tsv json; do
	same "$format is as the original's" "$(kticks new -f $format 2>&1)" "$(kticks new.snap -f $format 2>&1)"
done
same 'saving it again changes nothing' "$(cat new.snap)" "$(kticks save -o - - <new.snap)"
run new.snap -m "$fixtures/System.map"
says 'carries its own symbols'

whole=$(rows new)
{ printf 'root@box:~# cat new.snap\n# ' && cat new.snap && printf 'root@box:~# '; } | awk '{ printf "%s \r\n\r\n", $0 }' >console
same 'through a console' "$whole" "$(rows console)"
sed 's/^/> /' new.snap >quoted
same 'quoted in a mail' "$whole" "$(rows quoted)"
sed 's/^/[09:00:01] /; 9i\
[09:00:01] [   12.345678] eth0: link up' new.snap >stamped
same 'with times and a kernel message' "$whole" "$(rows stamped)"
sed '$d' new.snap >partial
refuse 1 'cut off here' partial
sed 1d new.snap >partial
refuse 1 'whose start is cut off' partial
sed 's/:25/:26/' new.snap >altered
refuse 1 'checksum does not match' altered
sed '1s/2/3/' new.snap >newer
refuse 1 'format version 3' newer
cat old.snap new.snap >both
refuse 1 'a second snapshot' both
refuse 2 'needs -o FILE' save new

difference='odd_two 29, memset 20, nf_hook_slow 4, [outside-text] 3'
for pair in 'old.snap new.snap' 'old new.snap' 'old.snap new' 'old/proc/profile new.snap'; do
	# shellcheck disable=SC2086 # two words
	same "$pair" "$difference" "$(rows $pair)"
done
mkdir apart && cp new/proc/profile apart/raw || exit
same "OLD's few symbols name what they can" 'odd_two 29, memset 20, [unknown] 4, [outside-text] 3' "$(rows old.snap apart/raw)"
refuse 1 swapped new.snap old.snap
machine emptied 30 32:1
kticks save -o emptied.snap emptied
refuse 1 'was reset' new.snap emptied.snap
kticks save -o window.snap old new
same 'a window' "$difference" "$(rows window.snap)"
refuse 1 "use 'kticks compare'" old.snap window.snap
kticks save --root new -o command.snap -- echo noise >out 2>err
same 'a live window' 'span window' "$(grep '^span' command.snap)"

# Every released format version has a sample here, which must never be edited.
expect 'version 1' "$fixtures/version-1.snap" -f tsv <<END
ticks percent function module address size shared subsystem total softirq syscall caller
70 58.33 memset vmlinux c0001080 64 0 copy 70 60 10 a hook
30 25.00 default_idle vmlinux c0001040 64 0 idle 30 0 0 -
15 12.50 a hook hook f8000010 48 0 hook 75 75 0 net_rx_action
5 4.17 [outside-text] - - - 0 - 5 0 0 -
0 0.00 net_rx_action vmlinux c0001100 64 0 netcore 75 75 0 -
0 0.00 sys_read vmlinux c0001200 64 0 other 10 0 10 -
END
run "$fixtures/version-1.snap"
says 'Time under: syscall 8.3%, softirq 62.5%, idle 25.0%, other 4.2%'
says 'Callers of memset 86% < a hook < net_rx_action (softirq) 14% < sys_read (syscall)'
says '2 samples were lost and about 3 throttled'

machine other 10 32:100 48:1 80:2
sed 's/^c000/d000/' "$fixtures/System.map" >other/proc/kallsyms
put other/proc/version 'Linux version 6.2.0'
kticks merge -o one.snap new.snap other && kticks merge -o two.snap other new.snap || exit
same 'a merge adds by name' 'memset 125, odd_two 30, nf_hook_slow 4, [outside-text] 3, helper 3' "$(rows one.snap)"
holds 'in any order' cmp -s one.snap two.snap
kticks merge -o three.snap one.snap old
run three.snap
says '3 profiles merged, 171 ticks'
refuse 1 'is a merge' one.snap new.snap
refuse 1 'keeps no addresses' annotate memset one.snap
put other/proc/cmdline profile=schedule,2
refuse 1 'counts scheduler calls, but the inputs before it count ticks' merge -o one.snap new.snap other
holds 'and the old file is whole' cmp -s one.snap two.snap
