#!/bin/sh
# Time that could go missing on a real kernel: between ticks, on a new CPU, in a full ring, in BPF.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=tests/vm/guest.sh
. "$top/tests/vm/guest.sh"
need cc

cpu_ticks() {
	kticks "$@" --cpu 1 --busy -f tsv 2>err | total
}

# The module keeps CPU 1 busy for 60% of the time, and emulating its interrupts adds to that.
check_tickless() {
	run triage results/tickless-sampler.snap -f json --fail-above softirq=30
	same "$series: a limit sees the work" 3 "$status"
	grep '"cpu": 1, "user"' out
	holds "$series: CPU 1 is at least half busy" between 0 "$(sed -n 's/.*"cpu": 1, "user".*"idle": \([0-9.]*\).*/\1/p' out)" 50
	says "of CPU1's time uncounted"
	run results/tickless-histogram.snap
	says 'The histogram misses that time too'
}

# Two seconds at 491 Hz are 982 ticks. A busy host holds back some, but a lost CPU gives none.
check_hotplug() {
	for round in late brief; do
		holds "$series: CPU 1 is sampled after its $round return" between 200 "$(cpu_ticks results/$round.snap)" 2000
	done
	run results/hotplug
	says 'CPU1 went offline or came online'
}

check_stopped() {
	holds "$series: the loss is in the window that was stopped" grep '^lost [1-9][0-9]\{3\}' results/stopped.snap
	holds "$series: a reader that waits for ten seconds loses nothing" not grep '^lost [1-9]' results/patient.snap
	holds "$series: and it did wait" grep -q '^duration-ms [1-9][0-9]\{4\}' results/patient.snap
}

check_bpf() {
	kticks results/bpf.snap -f tsv 2>err | columns function ticks | sed 's/^bpf_prog_[0-9a-f]*_//' >places
	grep 'latecomer\|bystander\|outside-text' places
	holds "$series: a late program has its own ticks" grep -q '^latecomer [0-9][0-9]' places
	holds "$series: a classic filter is in no program" grep -q '^\[outside-text\] [0-9][0-9]' places
	holds "$series: and neither is charged to another" not grep -q '^bystander' places
}

cc -O1 -o filters "$top/tests/vm/filters.c"
for series in $GUEST_SERIES; do
	prepare_guest "$series"
	build_modules kticks_pulse
	add_program filters
	boot_guest time 'profile=6 tsc=reliable'
	check_tickless
	check_hotplug
	check_stopped
	check_bpf
	source=$([ "$series" = 6.1 ] && echo histogram || echo sampler)
	holds "$series: a window uses the $source" grep -q "\"source\": \"$source\"" results/default.json
	[ "$source" = histogram ] || holds 'and check says so' grep -q 'which will use the sampler' results/check.txt
done
