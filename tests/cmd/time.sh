#!/bin/sh
# Ticks held against the clock and /proc/stat, over ten seconds of written files.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# window 'OLD ROW' 'NEW ROW' [BUCKET:COUNT...], where a row is
# USER NICE SYSTEM IDLE IOWAIT IRQ SOFTIRQ STEAL, and ten seconds have 1000.
window() {
	before=$1 after=$2
	shift 2
	machine old 100
	machine new 110 "$@"
	put old/proc/stat "cpu0 $before"
	put new/proc/stat "cpu0 $after"
}

gate() {
	run triage "$@" --fail-above softirq=50
	echo "$status"
}

# sampled 'CPU0 TICKS' 'CPU1 TICKS' RECORD... is a window in which both CPUs were full.
sampled() {
	first=$1 second=$2
	shift 2
	printf '%s\n' 'kticks-snapshot 2' 'span window' 'source sampler' 'period-ns 10000000' 'duration-ms 10000' \
		"total $((first + second))" "$@" 'labels cpu 0' 'labels cpu 1' 'in vmlinux c0001000' \
		"fn 100 40 routing ip_rcv 0:$first@1 0:$second@2" \
		'counter proc/stat' 'row 0 0 0 100 0 0 0 900 0' 'row 1 0 0 100 0 0 0 900 0' | seal >sampled.snap
	run sampled.snap
}

zero='0 0 0 0 0 0 0 0'

window "$zero" '5 0 10 410 0 0 20 0' 64:30
run old new
says 'busy: 59.0% of the time on 1 CPU (kernel 58.5%, user 0.5%)'
says "/proc/stat left 56% of CPU0's time uncounted"
says 'The histogram misses that time too'
says '/proc/stat implies 585 busy ones, and there are 30. Most likely it is that uncounted time'
same 'uncounted time is softirq time' 3 "$(gate old new)"
mkdir journal
kticks save -o journal/kticks-0000000001.snap old new 2>err
holds 'save says so too' grep -q uncounted err
same 'in a log too' 3 "$(gate journal)"
run triage new
says 'accounts for only 4% of the time since boot'

put old/proc/version 'Linux version 2.6.18'
put new/proc/version 'Linux version 2.6.18'
same 'but not on a kernel that always ticks' 0 "$(gate old new)"

# An hour asleep, and then six seconds of ten with too few packets to have filled them.
window "$zero" '5 0 5 990 0 0 0 0'
put new/proc/uptime '3710 0'
same 'a suspension is no softirq time' 0 "$(gate old new)"
says 'was suspended'
window "$zero" '5 0 10 365 0 0 20 0'
put old/proc/net/dev 'eth0: 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0' && put new/proc/net/dev 'eth0: 900 9 0 0 0 0 0 0 0 0 0 0 0 0 0 0' || exit
same 'nor is a short one' 0 "$(gate old new)"
rm -r old new

window "$zero" '5 0 10 940 0 0 20 0' 64:30
run old new
omits 'uncounted'
omits 'has no ticks'

for rows in '0 0 0 0 0 0 0 3000000000/20 0 30 950 0 0 0 100000000' '0 0 0 0 900 0 0 0/10 0 15 475 300 0 0 0' \
	"$zero/20 0 30 950 0 0 0 900000"; do
	window "${rows%/*}" "${rows#*/}"
	run old new
	says 'busy: 5.0% of the time'
done

window '1 0 1 1 0 0 1 0' '1 0 1 1 0 0 1 0'
same 'a limit fails where no time passed' 1 "$(gate old new)"

# 1650 ticks in ten full seconds need more than 100 Hz.
window "$zero" '0 0 100 0 0 0 900 0' 64:1650
put old/proc/version 'Linux version 6.12.0'
put new/proc/version 'Linux version 6.12.0'
run old new
says "34% of the machine's time in the kernel has no ticks: at an assumed 250 Hz, /proc/stat implies 2500"
says 'the kernel dropped them'
for ticks in 1000 1280 2400 9900; do
	buffer new/proc/profile le 4 256 64:$ticks
	run old new
	omits 'has no ticks'
done

sampled 990 950
omits 'has no ticks'
sampled 990 0
says "100% of CPU1's time in the kernel has no ticks"
says 'not sampled after it came online'
run compare sampled.snap new
says "A: 100% of CPU1's time"
sampled 400 950
says "60% of CPU0's time in the kernel has no ticks"
sampled 990 0 'warning some-cpus 0'
omits 'has no ticks'
sampled 400 400 'lost 1200'
says '1200 samples were lost'
says 'use a lower --rate'
omits 'has no ticks'
sampled 990 990 'throttled 3'
says 'about 3 throttled'
omits 'lower --rate'

# What waits for other CPUs is ours only as far as our own time goes.
window "$zero" '0 0 10 990 0 0 0 0' 64:2 96:8
sed 's/ip_forward/smp_call_function_many_cond/' "$fixtures/System.map" >new/proc/kallsyms
run old new
says "80% of the busy ticks may be kticks' own"
kticks save -o own.snap old new
sed 's/^span .*/&\nperiod-ns 10000000\nown-ms 30/' own.snap | seal >journal/kticks-0000000001.snap
run journal
says "30% of the busy ticks are kticks' own"
run journal --timeline
says 'In 1 of 1 intervals the hottest ticks'

# A counter that cannot be read costs only itself.
window "$zero" '0 0 100 900 0 0 0 0' 64:100
awk 'BEGIN { for (i = 0; i < 17000; i++) printf "%d: %01000d\n", i, 0 }' >new/proc/interrupts
mkdir -p new/proc/net/dev
mkfifo new/proc/softirqs
run old new
says 'busy: 10.0% of the time'
says '100 100.0 100.0 ip_rcv'
for cause in 'interrupts:16656: is over the limit' 'net/dev: cannot read' 'softirqs: is not a regular file'; do
	says "This counter is left out: new/proc/$cause"
done
