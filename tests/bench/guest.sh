#!/bin/sh
# What being watched costs a forwarding router, in a 6.1 guest. Its clock counts instructions, so
# the figures repeat on a busy host, and leave out caches.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=tests/vm/guest.sh
. "$top/tests/vm/guest.sh"
need perf

prepare_guest 6.1
add_program "$(command -v perf)"
build_modules
GUEST_MACHINE='-smp 1 -icount shift=1,sleep=off' GUEST_SECONDS=3000
boot_guest cost tsc=reliable

echo 'The cost of looking: packets per second, the share of them lost, and the time to start'
awk '{
	rate = ($7 - $5) / ($6 - $4)
	if (NR == 1) full = rate
	# Whatever the first stretch lost beyond the steady cost went into starting.
	start = $4 - $2 - ($5 - $3) / rate
	if (NR == 1) harness = start
	printf "  %-16s %7.0f %6.2f%% %6.0f ms\n", $1, rate * 1e9, 100 - 100 * rate / full, (start - harness) / 1e6
}' results/trials

echo 'A whole first window of five seconds: the CPU time that forwarding lost'
awk -v full="$(awk 'NR == 1 { print ($7 - $5) / ($6 - $4) * 1e9 }' results/trials)" '{
	lost = ($4 - $2) / 1e6 - ($5 - $3) / full * 1000
	if (NR == 1) harness = lost
	printf "  %-16s %6.0f ms\n", $1, lost - harness
}' results/wholes

echo "The top functions, in percent, by kticks and by perf"
columns function percent <results/kticks.tsv | head -n 10 | while read -r function percent; do
	printf '  %-34s %6s %6s\n' "$function" "$percent" \
		"$(awk -v name="$function" '$3 == name || $3 == "__" name { print $1 + 0; exit }' results/perf.txt)"
done
