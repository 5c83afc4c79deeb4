#!/bin/sh
# What happened in the night: incidents, the timeline, and a span against the rest.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=tests/logs.sh
. "$tests/logs.sh"

incidents() {
	kticks triage "$@" -f tsv 2>err | columns id start end | sed 's/2023-11-1[45]T//g; s/:20.000Z//g' | joined
}

minutes night 1 70
same 'a calm night' 'not-cpu - -' "$(incidents night)"
minutes night 10 10 user=40
minutes night 11 13 user=100
minutes night 20 20 softirq=45
minutes night 30 31 softirq=100 rules=5500 received=60000 sent=60000
minutes night 40 40 carrier=1 state=down sent=1000
minutes night 41 42 state=down sent=0
minutes night 43 43 carrier=1
minutes night 48 49 received=0 sent=0
rm night/kticks-000000005[56].snap
minutes night 64 70 boot=two booted=63 shift=120
same 'the incidents' 'not-kernel 22:23 22:27, load-spike 22:33 22:34, netfilter 22:43 22:45, link-down 22:53 22:56, traffic-stopped 23:01 23:03, gap 23:08 23:10, reboot 23:17 23:19' "$(incidents night)"
run triage night -n 0
says '1. 2023-11-14 22:23:20 to 22:27:20: transcoder fills a CPU in user space: the busiest CPU is 100% busy (normally 10%). kticks triage night --since 2023-11-14T22:23:20 --until 22:27:20'
says 'lan stopped receiving: 0 packets/s come in (normally 100)'
run triage night
says '1. 2023-11-14 22:23:20 to 22:27:20: transcoder fills a CPU in user space.'
omits 'not the bottleneck'
holds 'it fits the screen' awk 'length > 80 || NR > 24 { exit 1 }' out

mv night "a night's log"
kticks triage "a night's log" -f tsv 2>err | columns advice >commands
while read -r command; do
	holds "$command" eval "$(echo "$command" | sed 's/\\x5c/\\/g') >out 2>err"
done <commands
mv "a night's log" night

run triage night --since 2023-11-14T22:43:20 --until 22:45:20
says '1. netfilter dominates'
says 'In this span, the busiest CPU is 100% busy (normally 10%); 1000 packets/s come in (normally 100)'
same 'a span whose mean is calm' 'not-kernel 22:23 22:27' "$(incidents night --since 22:15 --until 22:32)"

# The logger was stopped half a second into an interval, most of which it spent packing.
minutes stopped 1 9
minutes stopped 10 10 user=100
sed 's/^end-ms .*/end-ms 1700000600500/; s/^duration-ms .*/duration-ms 500/' "$(newest stopped)" | seal >sliver
mv sliver "$(newest stopped)"
same 'a sliver is no incident' 'not-cpu - -' "$(incidents stopped)"

minutes walled 1 12 dropped=600
minutes walled 5 5 dropped=600 softirq=100 rules=5500
same 'an alarm that is always there hides no other' 'interface-loss 22:14 22:26, netfilter 22:18 22:19' "$(incidents walled)"
minutes standing 1 12 dropped=600
minutes standing 4 6 dropped=600 errors=3000
minutes standing 5 5 dropped=600 errors=3000 user=100
minutes standing 9 9 dropped=60000
same 'incidents have subjects' 'interface-loss lan 22:14 22:26, interface-loss wan 22:17 22:20, not-kernel transcoder 22:18 22:19, interface-loss lan 22:22 22:23' \
	"$(kticks triage standing -f tsv 2>err | columns id subject start end | sed 's/2023-11-14T//g; s/:20.000Z//g' | joined)"
minutes reused 1 9 user=100
minutes reused 10 10 boot=two booted=9
sed 's/^row 70 0 0 0 .*/row 70 1 0 0 | 0 1 u dnsmasq/' "$(newest reused)" | seal >later
mv later "$(newest reused)"
run triage reused --since 1h
says 'transcoder fills a CPU'
omits 'dnsmasq fills'
minutes silent 1 8
minutes silent 9 30 received=0 sent=0
same 'an outage is one however long it lasts' 'traffic-stopped 22:22 22:44' "$(incidents silent)"
minutes download 1 30 received=0 sent=0
minutes download 4 12
same 'the end of a download is none' '' "$(incidents download | grep stopped)"
minutes ebbing 1 12
number=13
for packets in 3000 1200 500 200 80 30; do
	minutes ebbing $number $number received=$packets sent=$packets
	number=$((number + 1))
done
same 'traffic that ebbs has not stopped' 'not-cpu - -' "$(incidents ebbing)"

kticks night --timeline -f tsv >timeline 2>err
same 'the columns' 'start time seconds ticks busy event top cpu_busy cpu_user rx_packets tx_packets drops finding process unusual stall_ms' "$(sed 1q timeline | tr '\t' ' ')"
same 'their values' '10.0 0.0 100.00 100.00 0.00 - no, 100.0 99.2 100.00 100.00 0.00 not-kernel yes' \
	"$(columns cpu_busy cpu_user rx_packets tx_packets drops finding unusual <timeline | sed -n '1p; 11p' | joined)"
same 'the top process' transcoder "$(columns process <timeline | sed -n 11p)"
minutes bystander 1 1 user=30 softirq=90
minutes bystander 2 2 user=20 softirq=90
same 'if it takes a quarter of a CPU' 'transcoder, -' "$(kticks bystander --timeline -f tsv 2>err | columns process | joined)"
same 'the marks' '10 11 12 13 20 30 31 40 41 42 48 49' "$(columns unusual <timeline | awk '$1 == "yes" { print NR }' | xargs)"
run night --timeline
says '22:14:20 10.0 0.0 100 100 0 [calm for 9 minutes]'
says '22:24:20 100.0 99.2 100 100 0 * not-kernel: transcoder;'
same 'triage has it too' "$(cat out)" "$(kticks triage night --timeline)"
run night --timeline -n 0
omits 'calm for'

# 5,500 ticks of 10 ms for 60,000 packets are 916,667 ns each, and 200 for 6,000 are 333,333.
minutes busy 1 9
minutes busy 4 5 softirq=100 rules=5500 received=60000 sent=60000
run compare busy --since 22:17:20 --until 22:19:20 -f tsv
same 'a span against the rest' 'ipt_do_table netfilter 1400 11000 333333 916667' \
	"$(columns function subsystem ticks_a ticks_b ns_per_packet_a ns_per_packet_b <out | sed 1q)"
same 'idle comes last' 'default_idle -' "$(columns function ns_per_packet_a <out | tail -n 1)"
same 'the log may be named twice' "$(cat out)" "$(kticks compare busy ./busy --since 22:17:20 --until 22:19:20 -f tsv 2>err)"
run compare busy --since 22:17:20 --until 22:19:20
says 'packets/s in: 100 in A, 1000 in B'
says 'CPU time, in percent of one CPU: 10.8 in A, 100.8 in B'
refuse 2 'one log with --since' compare busy
refuse 1 'no interval is outside that span' compare busy --since 1d

# A date finds its intervals without reading the others, but also where the clock was set.
minutes long 1 200
for number in 050 100 190; do
	echo damaged >long/kticks-0000000$number.snap
done
same 'a date in a long log' '00:33:20 00:34:20' "$(kticks long --timeline -f tsv --since 2023-11-15T00:33:20 --until 00:35:20 2>err | columns start | cut -c 12-19 | xargs)"
minutes long 60 61 shift=86400
same 'a clock that was wrong for two minutes' 'default_idle 10000' "$(rows long --since 2023-11-15T20:00 -n 1)"
minutes long 62 200 shift=-3000
same 'a clock that went back' 'default_idle 10000' "$(rows long --since 2023-11-14T22:43:20 --until 22:44:20 -n 1)"

kticks night --since 22:24:20 --until 22:26:20 -o night.prom 2>err
holds 'Prometheus gets the findings' grep -q '^kticks_finding{id="not-kernel"} 1$' night.prom
kticks walled -o walled.prom 2>err
holds 'and the losses' grep -q '^kticks_lost_packets_total{cause="interface-loss"} 7200$' walled.prom

# Both boots start at one date, and the folder has the name of a command.
minutes log 1 30
minutes log 3 5 user=100
minutes log 31 60 boot=two booted=30 shift=-1800
kticks triage ./log -f tsv 2>err | columns advice >commands
same 'dates that came twice give way to numbers' 'kticks triage ./log --since no.3 --until no.5, kticks --timeline ./log --since no.26 --until no.35' "$(joined <commands)"
run triage log --since no.3 --until no.5
says '1. transcoder fills a CPU in user space: 99%'
kticks triage log -f tsv 2>err | columns advice | tail -n 1 >reboot
same 'a folder is never taken for a command' 10 "$(eval "$(cat reboot) -f tsv" 2>err | columns ticks | wc -l | tr -d ' ')"
