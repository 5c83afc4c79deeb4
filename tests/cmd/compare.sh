#!/bin/sh
# compare. tests/unit/properties.c has its false alarm rate.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

machine a 10 32:4500 48:100 80:100 64:250 208:48 96:2
machine b 10 32:4300 48:150 64:500 208:49 128:1
sed 's/^c000/d000/; s/tcp_ack.isra.0/tcp_ack.constprop.0.cold/' "$fixtures/System.map" >b/proc/kallsyms
expect 'by name, across builds' compare a b -f tsv <<END
ticks_a ticks_b percent_a percent_b change significant status function module subsystem
250 500 5.00 10.00 5.00 yes - ip_rcv vmlinux routing
4500 4300 90.00 86.00 -4.00 yes - memset vmlinux copy
200 150 4.00 3.00 -1.00 no - helper vmlinux other
2 0 0.04 0.00 -0.04 no gone ip_forward vmlinux routing
0 1 0.00 0.02 0.02 no new __do_softirq vmlinux interrupts
48 49 0.96 0.98 0.02 no - tcp_ack vmlinux transport
END
run compare a b -n 2
says '5.0 10.0 +5.0 * ip_rcv 90.0 86.0 -4.0 * memset 5.0 4.0 - - [4 more]'
run compare a a
says 'No change is larger than sampling noise'
run compare a b --by subsystem -f json -n 1
says '"change": -4.00, "significant": true, "status": null, "function": null, "module": null, "subsystem": "copy"'
run compare a b -f html
says '<td class="n up">+5.0</td>'

gate() {
	run compare "$1" "$2" --fail-above "share=$3"
	same "$last" "$4" "$status"
}
gate a b 4.9 3
gate a b 5 0
gate b a 4.5 0
machine few 10 32:5 64:5
machine few2 10 32:3 64:7
gate few few2 1 0

machine slow 10 16:1000 64:4000
machine mended 10 16:4000 64:1000
gate slow mended 1 0
gate mended slow 1 3
run compare slow mended --by subsystem --fail-above share=1
same 'nor is more idle time a rise by subsystem' 0 "$status"

refuse 2 "no metric 'irq'" compare a b --fail-above irq=1
refuse 2 'need one log folder' compare a b --since 5m
machine none 10
refuse 1 'has no ticks' compare a none
put b/proc/version 'Linux version 6.12.0'
run compare a b
says 'do not count time in modules alike'
put b/proc/cmdline profile=schedule,2
refuse 1 'counts scheduler calls' compare a b
