#!/bin/sh
# What being watched costs a forwarding router, in a 6.1 guest. Boots with and without
# profile=2 alternate, and the watchers take turns within each.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=tests/vm/guest.sh
. "$top/tests/vm/guest.sh"
need perf

prepare_guest 6.1
add_program "$(command -v perf)"
for arguments in profile=2 '' profile=2 ''; do
	boot_guest cost "tsc=reliable $arguments"
	cat results/trials >>trials
done

echo 'The cost of looking: packets per second, and CPU time of the watcher'
for name in nothing profile=2 watch sampler callers perf; do
	awk -v name=$name '$1 == name { print ($7 - $4) / ($6 - $3), ($5 - $2) / ($6 - $3) / 1e7, $2 / 1e9 }' trials | sort -n |
		awk -v name=$name '{ rate[NR] = $1; own += $2; start += $3 }
			END { printf "  %-10s median %6.0f, from %6.0f to %6.0f; itself %.2f%% of a CPU, after %.2f s to start\n",
				name, (rate[int((NR + 1) / 2)] + rate[int(NR / 2) + 1]) / 2, rate[1], rate[NR], own / NR, start / NR }'
done

echo "The top functions, in percent, by kticks and by perf"
columns function percent <results/kticks.tsv | head -n 10 | while read -r function percent; do
	printf '  %-34s %6s %6s\n' "$function" "$percent" \
		"$(awk -v name="$function" '$3 == name || $3 == "__" name { print $1 + 0; exit }' results/perf.txt)"
done
