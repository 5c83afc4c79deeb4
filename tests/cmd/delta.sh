#!/bin/sh
# OLD NEW, windows and COMMAND.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
map=$fixtures/System.map

machine old 10 32:5 64:4294967290 96:7 255:1
machine new 18.5 32:25 64:4 96:7 128:1 255:3
difference='memset 20, ip_rcv 10, [outside-text] 2, __do_softirq 1'
same 'a wrapped counter' "$difference" "$(rows old new)"
same 'raw copies' "$difference" "$(rows delta -m "$map" old/proc/profile new/proc/profile)"
same 'symbols from OLD' "$difference" "$(cp new/proc/profile bare && rows old bare)"
run delta old new
says '8.5 s, 33 ticks'
machine wrapped 20 32:25 96:7 255:3
same 'wrapped to exactly 0' 'memset 20, ip_rcv 6, [outside-text] 2' "$(rows old wrapped)"

refuse 1 'the arguments are swapped' new old
machine emptied 30 32:1
refuse 1 'the buffer was reset between them' new emptied
refuse 1 'a reset or a reboot between them, or the arguments are swapped' -m "$map" new/proc/profile emptied/proc/profile
machine later 99 32:900 64:900 96:900 128:900 255:900
put later/proc/stat 'btime 1700005000'
same 'a clock that was set is no reboot' '__do_softirq 899' "$(rows new later -n 1)"
put later/proc/sys/kernel/random/boot_id boot-two
refuse 1 'there was a reboot' new later
rm later/proc/sys/kernel/random/boot_id
refuse 1 'the boot times differ' new later
put later/proc/version 'Linux version 6.1.0-other'
refuse 1 'different kernels' new later
buffer short le 4 255
refuse 1 'differ in size' new short

# COMMAND moves the counters, so the window's content is certain.
cp -r old live
run --root live -f tsv -- sh -c 'echo from the command; cp new/proc/profile live/proc/profile; exit 7'
same 'a COMMAND window' "$difference, exit 7" "$(columns function ticks <out | joined), exit $status"
holds "COMMAND's output goes to standard error" grep -q 'from the command' err
run --root live -- echo plain
same 'but not beside a table' plain "$(head -n 1 out)"
# shellcheck disable=SC2016 # for the inner shell
run --root live -- sh -c 'kill -9 $$'
same 'a signal, as a shell gives it' 137 "$status"
refuse 127 'cannot run' --root live -- ./no-such-program
refuse 126 'cannot run' --root live -- ./bare
refuse 1 'reset during the window' --root live -- cp emptied/proc/profile live/proc/profile
refuse 1 'is empty' --root live -m /dev/null -- touch ran
holds 'COMMAND does not run if no report can follow' not [ -e ran ]

run --root live -d 0.05
says 'No ticks were counted'

# shellcheck disable=SC2016 # for the inner shell
run --root live -- sh -c 'cp new/proc/profile live/proc/profile; kill -INT $PPID; exec sleep 60'
says 'memset'
same 'Ctrl-C reaches COMMAND' 130 "$status"

# Reading a FIFO shows that kticks has started.
cp old/proc/profile live/proc/profile
mkfifo rules
spawn --root live -d 600 --rules rules
echo >rules
sleep 2
cp new/proc/profile live/proc/profile
kill -INT $!
wait $!
same 'Ctrl-C prints what was gathered' '0 1' "$? $(grep -c '20 .* memset' spawned.out)"
