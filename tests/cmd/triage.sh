#!/bin/sh
# Rates and findings, over ten seconds of written counter files.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=tests/scenes.sh
. "$tests/scenes.sh"

scene 16:900 64:60 116:40
expect 'a healthy router' triage old new <<END
Linux 6.1.0-test, /proc/profile, 4-byte buckets, 10.0 s, 1000 ticks
1. The CPU is not the bottleneck: the busiest, CPU0, is 10% busy. Traffic runs
   at 800 kbit/s, with room to spare here. That leaves out a firewall's rate
   limit, shapers, Wi-Fi, hardware offload, the modem and all beyond it.
Not seen: snmp, netstat, neighbours, qdiscs, sockets, links, processes.
END
expect 'its tables' triage old new -n 9 <<END
Linux 6.1.0-test, /proc/profile, 4-byte buckets, 10.0 s, 1000 ticks
1. The CPU is not the bottleneck: the busiest, CPU0, is 10% busy. Traffic runs
   at 800 kbit/s, with room to spare here. That leaves out a firewall's rate
   limit, shapers, Wi-Fi, hardware offload, the modem and all beyond it.

packets/s: 1000 in, 0 out, 0 lost
kernel 50.0 us/packet
CPU  USER%  SYSTEM%   IRQ%  SOFTIRQ%  IDLE%
0      1.0      4.0    1.0       4.0   90.0
1      0.0      0.0    0.0       0.0  100.0
INTERFACE  RX-PKT/S  RX-BIT/S  TX-PKT/S  TX-BIT/S  DROP/S  ERR/S
eth0           1000      800k         0         0       0      0
SUBSYSTEM  BUSY%  TOP-FUNCTIONS
routing     60.0  ip_rcv
netfilter   40.0  nf_hook_slow
IRQ  PER-S  BY-CPU       DEVICES
16     400  0:75% 1:25%  (shared) eth0, usb1
Not seen: snmp, netstat, neighbours, qdiscs, sockets, links, processes.
END
kticks save -o old.snap old && kticks save -o new.snap new || exit
same 'from snapshots' "$(cat out)" "$(kticks triage old.snap new.snap -n 9)"
run triage old new -f json
# Interrupts and softirqs took 0.5 s. System calls are not the packets' work.
says '"kernel_ns_per_packet": 50000'
says '{"interface": "eth0", "rx_packets": 1000.00, "tx_packets": 0.00, "rx_bits": 800000.00,'
says '{"line": "16", "cpu": 1, "rate": 100.00, "devices": "eth0, usb1", "shared": true}'
run triage old new -f html
says '<b>The CPU is not the bottleneck</b>'

for gate in 'irq=399 3' 'irq=0.4k 0' 'irq:16=399 3' 'irq:eth0=399.5 3' 'irq:eth01=0 0' 'drops=0 0' 'drops:eth0=0 0' \
	'softirq=3.9% 3' 'softirq=4 0' 'irq:eth7=1 1' 'load=1 2'; do
	run triage old new --fail-above "${gate% *}"
	same "$last" "${gate#* }" "$status"
done

busy 64:60 116:40 && finds netfilter || exit
busy 64:25 208:25 128:25 176:25 && finds clocksource || exit
busy 64:25 208:25 128:25 192:25 && finds locks || exit
sed 's/lock_slowpath$/&.part.0/' "$fixtures/System.map" >new/proc/kallsyms && finds locks || exit
busy 64:80 32:20 && finds subsystem || exit
busy 64:20 160:80 && finds irqs-off || exit
busy 64:20 32:20 128:20 208:20 240:20 && finds 'saturated, saturated' || exit
busy 64:60 255:40 && finds outside-text || exit
busy 64:40 && mkdir new/proc/mprof old/proc/mprof && words le 4 0:60 >new/proc/mprof/hook_profile && finds module || exit
busy 64:99 && cpus '0 100 0 100 800' '0 0 1000 0 0' && interrupts new 90000 0 && finds 'subsystem, one-cpu' || exit
busy 64:99 && cpus '1000 0 0 0 0' '0 0 1000 0 0' && finds not-kernel || exit
scene && interrupts new 300000 0 && finds irq-storm || exit
scene && softnet new 10000 9000 9100 && finds 'budget, not-cpu' || exit
scene && interface new 999704 10000 200 9000 && finds 'interface-loss, not-cpu' || exit
# Without IP's counters, nothing shows that so many drops were only frames of unknown types.
scene && interface new 999704 10000 0 14000 && finds 'interface-loss, not-cpu' || exit
scene && interface new 4294967000 0 500 9000 && finds 'interface-loss, not-cpu' || exit
scene 64:99 && rm old/proc/kallsyms new/proc/kallsyms && finds not-cpu || exit
scene && put new/proc/sys/net/netfilter/nf_conntrack_count 999 && put new/proc/sys/net/netfilter/nf_conntrack_max 1000 || exit
finds 'conntrack-full, not-cpu'
busy 64:50 116:50 && softnet new 10000 12000 9000 && finds 'netfilter, backlog' || exit
put new/proc/sys/net/core/netdev_max_backlog 10 && finds 'backlog, netfilter' || exit
run triage old new --fail-above drops=299
same 'backlog drops count as drops' 3 "$status"
holds 'the screen has at most 24 lines' [ "$(wc -l <out)" -le 24 ]

# igb counts a full ring only under fifo, and other drivers there and under errs.
for errors in 0 5000; do
	scene
	put new/proc/net/dev "eth0: 999704 10000 $errors 9000 5000 0 0 0 0 0 0 0 0 0 0 0"
	finds 'interface-loss, not-cpu'
	run triage old new --fail-above drops:eth0=499 -f json
	same 'overruns are drops' 3 "$status"
	says '"rx_drops": 500.00'
done

scene
kticks save -o old.snap old
rm new/proc/profile
run triage old.snap new -f json
says '"rx_packets": 1000.00'
says '"source": null'

# A CPU goes offline, a row appears with a past, and an interface is made anew.
scene
put new/proc/stat 'cpu1 0 0 500 500 0 0 0 0'
put new/proc/interrupts '   CPU1' ' 16: 50   GIC  27 Level     eth0' ' 99: 9000000   GIC  1 Level     late'
printf '%08x 0 0 0 0 0 0 0 0\n' 70 >new/proc/net/softnet_stat
interface old 900000 9000 0 0 && interface new 1000 10 0 0 || exit
run triage old new -f json
says '"interrupts": [ {"line": "16", "cpu": 1, "rate": 5.00, "devices": "eth0", "shared": false} ]'
says '"softnet": [ {"cpu": 1, "processed": 7.00,'
says '"rx_packets": 1.00, "tx_packets": 0.00, "rx_bits": 800.00'

# Over three intervals the bytes pass 2^32 twice, and conntrack is full only in the second.
mkdir journal
for minute in 1 2 3; do
	machine old $((minute * 60)) && machine new $((minute * 60 + 60))
	interface old $((minute * 3000000000 % 4294967296)) $((minute * 6000)) 0 0
	interface new $(((minute + 1) * 3000000000 % 4294967296)) $((minute * 6000 + 6000)) 0 0
	put new/proc/sys/net/netfilter/nf_conntrack_count $((minute == 2 ? 1000 : 5))
	put new/proc/sys/net/netfilter/nf_conntrack_max 1000
	kticks save -o journal/kticks-000000000$minute.snap old new
done
kticks save -o span.snap journal
for span in journal span.snap; do
	run triage $span -f json
	says '"rx_packets": 100.00, "tx_packets": 0.00, "rx_bits": 400000000.00'
	says '"conntrack_count": 1000,'
done

# The oldest formats, and no buffer.
rm -r old new
put ancient/proc/uptime '10.00 0'
put ancient/proc/stat 'cpu  100 0 400 500'
put ancient/proc/interrupts ' 3:    70 + eth0'
put ancient/proc/net/dev '  eth0:  50 10 20 0 0  80 0 0 0 0 0'
put ancient/proc/net/dev_stat '0000001e 00000000 00000000 00000000 00000000'
put ancient/proc/net/profile 'Slot Hits Hi Lo OnIrqHi OnIrqLo Ufl' 'net_bh 1200 0 8812345 0 40211 0/0'
run triage ancient -n 9
says '0 10.0 40.0 - - 50.0'
says 'eth0 5 - 8 - 2 1'
says '3 7 0:100% eth0'
says 'softnet 3 drops/s'
says 'averages since boot'
omits net_bh
run triage --root ancient -d 0.01 --net-profile
says 'net_bh 1200 0 8812345'
says 'The load is not known'
run triage --root ancient -i 0.01 -c 2 -f json
same '-i repeats' 2 "$(grep -c '"findings"' out)"
refuse 2 'cannot be mixed' triage ancient -i 1
