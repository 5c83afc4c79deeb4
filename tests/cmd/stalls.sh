#!/bin/sh
# Which holdups are stalls, whose they are, and where they are shown.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# task DIR PID NAME POLICY WAITED_MS
task() {
	put "$1/proc/$2/stat" "$2 ($3) S 2 0 0 0 -1 0 0 0 0 0 $(($5 > 0)) 0 0 0 20 0 1 0 5 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 17 0 $4 $4"
	put "$1/proc/$2/schedstat" "1 ${5}000000 1"
}

# capture RECORD...: five seconds from kticks.ko, on a CPU that is 10% busy.
capture() {
	rm -rf box
	put box/start/proc/uptime '10.00 0.00'
	put box/start/proc/stat 'cpu0 0 0 0 0 0 0 0 0'
	put box/proc/uptime '15.00 0.00'
	put box/proc/stat 'cpu0 0 0 50 450 0 0 0 0'
	put box/proc/version 'Linux version 5.15.0 (builder) #1 SMP'
	put box/proc/kticks_modules 'phy 4096 - - Live 0xf8000000'
	put box/proc/kticks 'kticks-samples 1' 'period-ns 2000000' 'return-address none' 'seeks-holdups yes' \
		'0 task f8000010 0 kworker/0:1' "$@"
	task box/start 7 napi/wan-1 0 0 && task box 7 napi/wan-1 0 0
}
put phy.map '00000000 t read_counters' '00000100 t poll_bus' '00000200 T cleanup_module'

# verdict NAME EXPECTED
verdict() {
	kticks save box -o w.snap 2>err
	same "$1" "$2" "$(first_alarm w.snap | cut -d: -f1,2)"
}
held() {
	echo "holdup $1 0 $2 $3 $4 0 ${5:-kworker/0:1}"
}

capture "$(held softirqs 1000 200 f8000010)" "$(held softirqs 3000 190 f8000014)"
verdict 'without symbols' 'stall: CPU0 stalls for 200 ms every 2.0 s, in [unknown] [phy] at 0xf8000010'
run triage w.snap -m phy.map
says 'CPU0 stalls for 200 ms every 2.0 s, in read_counters [phy]: softirqs could not run, 2 times'
same 'its subject and class' 'phy stall' "$(kticks triage w.snap -f tsv 2>err | columns subject class | sed 1q)"
same 'the table counts only ticks' 1 "$(kticks w.snap -f tsv 2>err | total)"
run triage w.snap --fail-above stall=199
same 'a limit below it' 3 "$status"
run triage w.snap --fail-above stall=200
same 'and one at it' 0 "$status"

capture "$(held softirqs 1000 20 f8000010)" "$(held softirqs 1500 20 f8000010)" "$(held softirqs 4000 20 f8000010)"
verdict 'at no steady pace' 'stall: CPU0 stalls for 20 ms, in [unknown] [phy] at 0xf8000010'
capture "$(held softirqs 1000 20 f8000010)"
verdict 'one short holdup' calm
capture "$(held softirqs 1000 200 f8000010)"
put box/proc/stat 'cpu0 0 0 50 0 0 0 450 0'
kticks save box -o w.snap 2>err
same 'a full CPU has no stall' '' "$(kticks triage w.snap -f tsv 2>err | columns id | grep stall)"

capture "$(held interrupts 1000 80 f8000110)" "$(held interrupts 3000 80 f8000110)"
kticks save box -o w.snap 2>err
run triage w.snap -m phy.map
says 'in poll_bus [phy]: interrupts were off'
put box/proc/stat 'cpu0 0 0 50 434 0 0 0 16'
verdict 'the same gaps, but the host took that time' calm
capture "$(held interrupts 1000 80 f8000110)" "$(held interrupts 2000 90 c0105000)" "$(held interrupts 3000 70 0 dnsmasq)"
verdict 'gaps that end anywhere' calm
run triage w.snap
says '90 ms'

run triage "$fixtures/windows/home-kmod-interrupts-off.snap.gz"
says 'only its end was seen'
omits 'what asks for _raw_spin_unlock'

# A program holds packets up only if their threads wait for it.
capture "$(held real-time 1000 300 0 backup)" "$(held real-time 3000 300 0 backup)"
task box 7 napi/wan-1 0 590
verdict 'a real-time job' 'stall: CPU0 stalls for 300 ms every 2.0 s, while backup runs'
rm -r box/proc/7 box/start/proc/7
task box/start 9 sh 0 0 && task box 9 sh 0 0
verdict 'the same, with no packet thread' calm
capture "$(held threads 1000 300 f8000010)" "$(held threads 3000 300 f8000010)"
task box 7 napi/wan-1 0 5
verdict 'a busy thread that nothing waits for' calm

capture 'holdup softirqs 0 1000'
refuse 1 'box/proc/kticks:6:' triage box

# A busy host does this to an idle guest.
for length in 19 40; do
	capture "$(held interrupts 1000 $length c0001104)" "$(held interrupts 2000 $length c0001104)" "$(held interrupts 3000 $length c0001104)"
	cp "$fixtures/System.map" box/proc/kallsyms
	verdict "gaps of $length ms in the image" "$([ $length = 19 ] && echo calm || echo 'stall: CPU0 stalls for 40 ms every 1.0 s, in ip_rcv')"
done
