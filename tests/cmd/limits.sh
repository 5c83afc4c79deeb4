#!/bin/sh
# What sets the speed, over ten seconds of written counters.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=tests/scenes.sh
. "$tests/scenes.sh"

# A download of 10 Mbit/s: 8,333 packets of 1,500 bytes, and 4,000 replies.
download() {
	scene 16:2000
	put old/proc/net/dev 'wan: 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0' 'lan: 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0'
	put new/proc/net/dev 'wan: 12500000 8333 0 0 0 0 0 0 264000 4000 0 0 0 0 0 0' \
		'lan: 264000 4000 0 0 0 0 0 0 12500000 8333 0 0 0 0 0 0'
	put new/proc/net/route 'Iface Destination Gateway Flags RefCnt Use Metric Mask' 'wan 00000000 0100000A 0003 0 0 0 00000000'
}

# with LINE... saves the window as w.snap, with those counters that are no files.
with() {
	kticks save old new -o - | { cat && printf '%s\n' "$@"; } | seal >w.snap
}

download
with 'counter qdiscs' 'row lan/ffffffff 8333 50 0 12500000 | cake 3 12500 1300000 1'
first_is shaper 'Downloads run at 10 Mbit/s because cake on lan is set to 10.4 Mbit/s: it drops 5 packets/s, and its queue holds 10 ms' w.snap
says 'tc qdisc change dev lan root cake bandwidth RATE'
same 'a shaper at its rate is no alarm' no "$(kticks triage w.snap -f tsv 2>err | columns alarm | sort -u)"
run w.snap -f prometheus
says 'kticks_capacity_used_ratio{kind="shaper",interface="lan"} 0.96'
mv w.snap slow.snap

with 'counter qdiscs' 'row lan/ffffffff 8333 0 0 12500000 | cake 0 0 12500000 1'
first_is not-cpu 'cake on lan is 10% full. Downloads run at 10 Mbit/s, with room to spare' w.snap
says 'shape that direction to 9000 kbit/s'
omits 'tc qdisc replace'
run compare slow.snap w.snap
says 'delay in queues, in ms: 10 in A, 0 in B first finding: shaper (lan) in A, not-cpu (CPU0) in B'

# A command to shape is given only where it replaces a plain queue, and for what crosses the line.
with 'counter qdiscs' 'row lan/ffffffff 8333 0 0 12500000 | fq_codel 0 0 0 0'
first_is not-cpu '(tc qdisc del dev lan root goes back to the default): tc qdisc replace dev lan root cake bandwidth 9000kbit' w.snap
with 'counter qdiscs' 'row lan/ffffffff 8333 0 0 12500000 | prio 0 0 0 1'
first_is not-cpu 'shape that direction to 9000 kbit/s' w.snap
with 'counter qdiscs' 'row . 0' 'counter links' 'row lan 0 | up - - 1500 DEVTYPE=wlan - DRIVER=ath9k 0 0 - - 0 0'
first_is not-cpu 'shape that direction to 9000 kbit/s' w.snap
put new/proc/net/route 'Iface Destination Gateway Flags RefCnt Use Metric Mask' 'dsl 00000000 0100000A 0003 0 0 0 00000000'
for side in old new; do echo 'dsl: 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0' >>$side/proc/net/dev; done
with 'counter qdiscs' 'row lan/ffffffff 8333 0 0 12500000 | fq_codel 0 0 0 0'
first_is not-cpu 'Traffic runs at 10 Mbit/s' w.snap
omits 'ping a far host'
download && with 'counter qdiscs' 'row . 0'

# Small OpenWrt targets have no /proc/net/snmp.
first_is not-cpu "That leaves out a firewall's rate limit" w.snap
put old/proc/net/snmp 'Ip: InReceives ForwDatagrams' 'Ip: 0 0'
put new/proc/net/snmp 'Ip: InReceives ForwDatagrams' 'Ip: 12333 12333'
first_is not-cpu 'That leaves out shapers'
rm old/proc/net/snmp new/proc/net/snmp

with 'counter qdiscs' 'row lan/ffffffff 8333 0 0 12500000 | tbf 400 625000 1250000 1'
first_is qdisc-delay '500 ms at its rate. Downloads run at 10 Mbit/s because tbf on lan is set to 10 Mbit/s' w.snap
says 'tc qdisc replace dev lan parent 1:1 fq_codel'
with 'counter qdiscs' 'row lan/ffffffff 8333 8333 0 12500000 | cake 0 0 1250000 1'
first_is qdisc '50.0% of packets, at 10 Mbit/s. Downloads run at 10 Mbit/s because cake' w.snap
with 'counter qdiscs' 'row lan/ffffffff 8333 25 0 12500000 | netem 0 0 0 1'
first_is qdisc 'The netem qdisc on lan drops packets: 3 drops/s, 0.3% of packets' w.snap

put new/etc/openwrt_release "DISTRIB_DESCRIPTION='OpenWrt 24.10.0'"
with 'counter qdiscs' 'row ifb4wan/ffffffff 8333 50 0 12500000 | cake 0 0 1300000 1' \
	'counter flows' 'row 1 10000000 | 192.0.2.7' 'row 2 2500000 | 192.0.2.8'
first_is shaper '192.0.2.7 takes 80% of the bytes' w.snap
says 'set download in /etc/config/sqm'
(umask 022 && kticks triage w.snap -o hosts.html)
same 'what names a host is private' 600 "$(stat -c %a hosts.html)"

download
card='row wan 0 | up 1000 full 1500 - - DRIVER=igb 0 0 - - 256 4096'
with 'counter links' "$card" 'counter cards' 'row wan/rx_flow_control_xoff 3000' 'row wan/rx_flow_control_xon 9000'
first_is pause-frames 'Pause frames hold up wan: 300 a second (rx_flow_control_xoff)' w.snap
with 'counter links' "$card" 'counter cards' 'row wan/rx_missed_errors 50'
first_is interface-loss '5 drops/s, 0.4% of packets, at 10 Mbit/s (rx_missed_errors)' w.snap
says 'ethtool -G wan rx 1024'

# station SENT RETRIES FAILURES MICROSECONDS DROPS RATE LINE.... The replies take 1 to 3% of the time.
station() {
	row="row lan/02:00:00:00:00:07 264000 12500000 $1 $2 $3 0 $4 $5 | $6 $6 71 0"
	shift 6
	with 'counter links' 'row lan 0 | up - - 1500 DEVTYPE=wlan - DRIVER=ath9k 0 0 - - 0 0' 'counter stations' "$row" "$@"
}
station 8333 0 0 9000000 0 130
first_is wifi-airtime 'station 02:00:00:00:00:07 on lan has a rate of 13 Mbit/s: it takes 93% of the airtime' w.snap
station 8333 0 0 9000000 0 130 'counter qdiscs' 'row wan/ffffffff 4000 2000 0 264000 | netem 0 0 0 1'
holds 'a slow station explains no loss on another link' [ "$(kticks triage w.snap -f tsv 2>err | columns id class | grep qdisc)" = 'qdisc loss' ]
station 8333 0 0 0 0 150
first_is wifi-airtime '90% of the airtime' w.snap
station 8333 0 0 0 0 60
first_is not-cpu 'room to spare' w.snap
station 8333 8333 8333 0 0 3000
first_is wifi-retries '100 retries for every 100 frames, and 0% of the frames are given up; its signal is -71 dBm' w.snap
omits 'The same goes'
station 8333 8333 0 0 0 3000 'row lan/02:00:00:00:00:08 0 0 1000 800 0 0 0 0 | 0 0 0 0' \
	'row lan/02:00:00:00:00:09 0 0 1000 100 0 0 0 0 | 0 0 0 0' 'row lan/02:00:00:00:00:0a 0 0 1000 700 0 0 0 0 | 0 0 0 0'
first_is wifi-retries 'The same goes for station 02:00:00:00:00:08 on lan, and 1 more' w.snap
station 8333 25000 25000 0 0 3000
first_is wifi-retries '300 retries for every 100 frames' w.snap
station 8333 2500 2500 0 0 3000
first_is not-cpu 'room to spare' w.snap
station 8333 0 0 0 30 3000 'row lan/channel 10000 9000 500 | 2412'
first_is wifi-busy 'busy 90% of the time, and only 5% is for this network' w.snap

for side in old new; do put $side/proc/vmstat 'oom_kill 3' 'pgmajfault 0'; done
with 'counter kernel-log' 'row failed 2'
first_is failed-allocations 'the kernel logged 2' w.snap
put new/proc/vmstat 'oom_kill 4'
with 'counter kernel-log' 'row killed\x20dnsmasq 1'
first_is out-of-memory 'the kernel killed 1 process, dnsmasq' w.snap
cpus '0 900 100 0 0' '0 0 1000 0 0'
put new/proc/vmstat 'oom_kill 3' 'pgmajfault 4000' 'workingset_refault_file 30000'
first_is thrashing '400 page faults/s'
put new/proc/vmstat 'oom_kill 3' 'pgmajfault 4000'
finds saturated
put new/proc/stat 'cpu0 0 0 50 250 700 0 0 0' 'cpu1 0 0 0 1000 0 0 0 0'
first_is storage-wait 'CPU0 waits for flash or a disk: 70% of its time'

# clock NOW ALLOWED GOVERNOR, in kHz
clock() {
	for side in old new; do
		policy=$side/sys/devices/system/cpu/cpufreq/policy0
		put $policy/scaling_cur_freq "$1" && put $policy/scaling_max_freq "$2"
		put $policy/cpuinfo_max_freq 1600000 && put $policy/scaling_governor "$3"
	done
}
download && clock 400000 1600000 ondemand
finds 'not-cpu, cpu-clock'
cpus '0 0 0 0 1000' '0 0 0 0 1000'
first_is cpu-clock 'CPU0 runs at 400 of its 1600 MHz: its governor is ondemand'
clock 400000 1600000 ''
first_is cpu-clock 'its governor is not known'
clock 800000 800000 performance
first_is cpu-clock 'scaling_max_freq allows no more'
put new/sys/class/thermal/cooling_device0/type cpufreq-cpu0 && put new/sys/class/thermal/cooling_device0/cur_state 2
first_is cpu-clock 'to keep it cool'
with 'inputs 10'
first_is cpu-clock 'scaling_max_freq allows no more' w.snap
clock 1600000 1600000 ondemand
first_is saturated 'the CPU is full at 10 Mbit/s'
scene && interface new 4294967000 0 0 9000 && clock 400000 1600000 ondemand
finds not-cpu
first_is not-cpu 'Hardly any traffic passed, so measure again while it is slow.'

download && cpus '0 0 0 0 1000' '0 0 0 0 1000'
put old/proc/net/snmp 'Ip: InReceives ForwDatagrams' 'Ip: 0 0'
put new/proc/net/snmp 'Ip: InReceives ForwDatagrams' 'Ip: 12333 12333'
finds 'saturated, saturated, flow-offload'
run triage old new
says 'devices = { wan, lan }'
put new/proc/net/snmp 'Ip: InReceives ForwDatagrams' 'Ip: 10 10'
finds 'saturated, saturated'
put new/proc/net/snmp 'Ip: InReceives ForwDatagrams' 'Ip: 12333 12333'
put new/proc/net/dev 'wan: 12500000 8333 0 0 0 0 0 0 12500000 8333 0 0 0 0 0 0'
run triage old new
says 'devices = { wan }'
