#!/bin/sh
# Who is using the CPU, and whether the advice is safe.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=tests/scenes.sh
. "$tests/scenes.sh"

scene && cpus '950 50 0 0 0' '0 0 1000 0 0' && process 70 transcoder 950 40 || exit
first_is not-kernel 'transcoder fills a CPU in user space: 95% of a CPU in user space and 4% in the kernel'
softnet new 10000 14000 9000
first_is starved 'transcoder starves the softirqs on CPU0'

# On one CPU a card's drops count too, unless they are frames that came in and went nowhere.
scene && cpus '950 50 0 0 0' && process 70 gzip 950 40 && interface new 999704 1000 0 9200 || exit
finds not-kernel
interface new 999704 1000 0 19000
first_is starved '1000 packets/s are dropped'

# A program on CPU0 does not hide that packets fill CPU1: with room, on several CPUs, or forking.
scene && cpus '550 0 450 0 0' '0 0 0 0 1000' && process 70 backup 550 0 || exit
finds saturated
scene && cpus '550 0 450 0 0' '0 0 0 0 1000' '550 0 450 0 0' && process 70 backup 1100 0 || exit
echo 'cpu2 0 0 0 0 0 0 0 0' >>old/proc/stat
finds 'saturated, not-kernel'
scene && cpus '200 300 500 0 0' '0 0 0 0 1000' && process 80 watchd 5 5 480 || exit
echo 'processes 100' >>old/proc/stat && echo 'processes 2100' >>new/proc/stat || exit
finds 'short-lived, saturated'

scene 32:99 && cpus '50 950 0 0 0' '0 0 1000 0 0' && process 70 confd 50 940 || exit
first_is process 'confd keeps the kernel busy'
says 'kticks -d 5 --process confd'
omits us/packet
# Advice gets pasted into a shell.
process 70 'a;reboot x' 50 940
first_is process 'a;reboot x keeps the kernel busy'
says '--process NAME '

scene && cpus '300 600 100 0 0' '0 0 1000 0 0' && process 80 watchd 5 5 880 || exit
echo 'processes 100' >>old/proc/stat && echo 'processes 2100' >>new/proc/stat || exit
first_is short-lived 'watchd starts a stream of short-lived processes: 200 a second take 89% of a CPU'

# The CPUs worked for 9 s, of which watchd itself has 0.1 s, whatever its children did earlier.
process 80 watchd 5 5 5000
run triage old new -f json
says '"children": 89.0'

scene && cpus '0 0 50 0 950' '0 0 1000 0 0' && interface new 4294967200 200 0 9000 || exit
put old/proc/softirqs ' CPU0 CPU1' 'TIMER: 0 0' 'TASKLET: 0 0'
put new/proc/softirqs ' CPU0 CPU1' 'TIMER: 2500 2500' 'TASKLET: 900 0'
first_is softirq-no-traffic '95% of its time, for 20 packets/s; TASKLET runs most often'
omits RPS

scene && cpus '0 0 0 100 900' '0 0 1000 0 0' && interrupts new 90000 0 && interface new 999704 900000 0 9000 || exit
first_is one-cpu 'CPU0 takes all the interrupts'
says 'echo 2 >/sys/class/net/eth0/queues/rx-0/rps_cpus'
put new/proc/version 'Linux version 2.6.18 (builder) #1 SMP' && cp new/proc/version old/proc/ || exit
first_is one-cpu smp_affinity
interrupts new 70000 20000
first_is one-cpu 'all the softirqs'

scene && cpus '0 960 10 10 20' '0 0 1000 0 0' && interrupts new 90000 0 && interface new 999704 900000 0 9000 || exit
process 700 napi/phy1-7 0 950
sed 's/ 4096 / 0 /' new/proc/700/stat >thread && mv thread new/proc/700/stat || exit
first_is packet-thread 'napi/phy1-7 fills CPU0: it has 95%'
omits smp_affinity

# Two faults of one kind, and two CPUs that are full for different reasons.
printf '%s\n' 'kticks-snapshot 2' 'span window' 'source sampler' 'period-ns 10000000' 'counted-ms 10000' 'total 2000' \
	'labels cpu 0' 'labels cpu 1' 'in vmlinux c0000000' 'fn 100 40 netfilter ipt_do_table 0:350@1' \
	'fn 180 40 routing ip_rcv 0:250@1 0:50@2' 'fn 1c0 40 skb skb_clone 0:200@1' 'fn 200 40 qdisc htb_dequeue 0:200@1' \
	'in evil f8000000' 'fn 0 40 evil evil_scan 0:950@2' 'counter proc/stat' 'row 0 0 0 0 0 0 0 1000' 'row 1 0 0 0 0 0 0 1000' \
	'counter proc/net/dev' 'row lan 0 90000 10000' 'row wan 0 50000 50000' | seal >several.snap
same 'each subject has its finding' 'module evil cost, interface-loss wan loss, netfilter netfilter cost, interface-loss lan loss' \
	"$(kticks triage several.snap -f tsv 2>err | columns id subject class | joined)"

# The small build leaves subsystems blank, but its links tell which module drives a card.
for case in acme-gmac/driver other/acme_gmac; do
	printf '%s\n' 'kticks-snapshot 2' 'span window' 'source sampler' 'total 900' 'in acme_gmac f8000000' 'fn 0 40 - acme_poll 0:900' \
		'counter links' "row wan 0 | up 1000 full 1500 - - DRIVER=${case%/*} 0 0 - - 0 0" | seal >small.snap
	same "with the driver ${case%/*}" "${case#*/}" "$(kticks small.snap --by subsystem -f tsv 2>err | columns subsystem)"
done

# The process id is the same, but it started later.
scene && cpus '950 50 0 0 0' '0 0 1000 0 0' && process 70 miner 950 40 || exit
put old/proc/70/stat '70 (dnsmasq) S 1 1 1 0 -1 0 0 0 0 0 900 0 0 0 20 0 1 0 4 4096 1 0 0 0 0 0 0 0 0 0 0 0 0 0 17 0'
first_is not-kernel 'miner fills a CPU in user space: 95%'

# kticks was kept from running: late, or for a time for which a CPU was busy. Stopping it is neither.
for delay in 'late-ms 2500/no-time' 'overrun-ms 1000/no-time' 'overrun-ms 8000/not-cpu' 'late-ms 600/not-cpu'; do
	scene
	{ kticks save -o - old new && echo "${delay%/*}"; } | seal >delayed.snap
	first_is "${delay#*/}" 'as kticks did not get to run in time' delayed.snap
done

for device in resched0 armada_370_xp_per_cpu_tick nvme0q1; do
	scene
	put old/proc/interrupts ' CPU0 CPU1' "20: 0 0 PCI-MSI 5-edge $device"
	put new/proc/interrupts ' CPU0 CPU1' "20: 2000000 0 PCI-MSI 5-edge $device"
	finds not-cpu
done

busy 64:25 32:25 128:25 192:25 && cpus '0 100 0 0 900' || exit
run triage old new
omits contention

# waiting TICKS [SED_SCRIPT]: CPU 1 spends 70 ticks on a lock, that many in confd and the rest in an interrupt.
waiting() {
	awk -v own="$1" '{ sub(/copy memset/, "locks queued_spin_lock_slowpath"); sub(/^chain 1 8:/, "chain 2 8:") }
		/^chain 1 c:/ { print "chain 1 c:" own "@4 4"; $3 = "c:" 70 - own "@5" } 1' "$fixtures/version-2.snap" |
		sed "${2:-}" | seal >lock.snap
	run triage lock.snap
	says ": 88% of CPU1's busy time"
}
waiting 36
says 'in sys_stat: 88% of CPU1'"'"'s busy time, most in queued_spin_lock_slowpath; confd does most of the waiting'
waiting 35
omits waiting
# With no context in the labels or the chain, a softirq may merely have come upon confd.
waiting 36 's/ context task//; s/sys_stat/frobnicate/'
omits waiting

# listed ID TEXT PERCENT:FUNCTION...
listed() {
	id=$1 text=$2
	shift 2
	printf '%s\n' "$@" | awk -F : '{ print $1 ".00% [kernel] [k] " $2 }' >listing
	first_is "$id" "$text" listing
}

listed netfilter '60% of busy time' 45:nf_conntrack_in 15:nf_nat_inet_fn
omits NOTRACK
listed console '50% of busy time' 40:console_unlock 10:vprintk_emit
listed br-netfilter 'is in netfilter' 30:ipt_do_table 6:br_nf_pre_routing
listed new-flows '20% of busy time' 30:nf_conntrack_in 20:__nf_conntrack_confirm
listed packet-sockets 'most in tpacket_rcv' 25:tpacket_rcv
listed crypto '55% of busy time, most in gf128mul_4k_lle' 30:gf128mul_4k_lle 25:crypto_aes_encrypt
listed offloads '40% of busy time' 25:skb_segment 15:csum_partial
listed unaligned '12% of busy time' 12:do_ade
listed subsystem 'The dma subsystem' 40:v7_dma_inv_range
listed subsystem 'The iommu subsystem' 40:fq_ring_free
listed subsystem 'The filesystem subsystem' 40:lookup_fast
listed function 'frobnicate dominates' 40:frobnicate
