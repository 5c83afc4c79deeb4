#!/bin/sh
# Who, and on which CPU: a guest forwards on CPU 0 while a daemon loops on stat() on CPU 1.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=tests/vm/guest.sh
. "$top/tests/vm/guest.sh"
need perf musl-gcc

# share DIMENSION LABEL ARGUMENT... gives that row's percent of the ticks that are shown.
share() {
	dimension=$1 label=$2
	shift 2
	kticks "$@" --by "$dimension" -f tsv 2>err | columns "$dimension" ticks |
		awk -v label="$label" '{ all += $2 } $1 == label { own = $2 } END { print 100 * own / all }'
}

check_plain() {
	snap=results/plain.snap
	kticks $snap --by process -n 5
	cat results/perf.txt
	kticks $snap --cpu 0 --by subsystem -n 8
	holds "$series: the daemon has CPU 1" between 85 "$(share process confd $snap --cpu 1)" 100
	same "$series: and is never on CPU 0" 0 "$(kticks $snap --process confd --cpu 0 -f tsv 2>err | total)"
	holds "$series: CPU 0 has the packet path" [ "$(kticks $snap --cpu 0 --subsystem routing -f tsv 2>err | total)" -gt 50 ]
	same "$series: CPU 1 has none of it" 0 "$(kticks $snap --cpu 1 -f tsv 2>err | ticks_of ip_forward)"
	for dimension in module subsystem cpu process context; do
		same "$series: the total by $dimension" "$(kticks $snap -f tsv 2>err | total)" "$(kticks $snap --by $dimension -f tsv 2>err | total)"
	done
	theirs=$(awk '$2 == "confd" { print $1 + 0 }' results/perf.txt)
	holds "$series: perf agrees" between -10 "$(awk -v ours="$(share process confd $snap)" -v theirs="$theirs" 'BEGIN { print ours - theirs }')" 10
}

check_contexts() {
	snap=results/callers.snap
	kticks $snap --by process -n 5
	holds "$series: the daemon's work is its own" between 85 "$(share context task $snap --cpu 1)" 100
	holds "$series: forwarding is in a softirq" between 95 "$(share context softirq $snap --module nf_conntrack)" 100
	same "$series: and is not the generator's fault" 0 "$(kticks $snap --process kpktgend_0 -f tsv 2>err | ticks_of ip_forward)"
	holds "$series: live, without --callers" [ "$(columns context ticks <results/contexts.tsv | grep '^softirq' | cut -d ' ' -f 2)" -gt 100 ]
	holds "$series: short-lived processes are named" grep -q '"ticks": [0-9][0-9]*[0-9], .*"process": "true"' results/storm.json
}

# The chains are recorded by the small build.
"$top/contrib/build-rescue" --small x86_64 rescue
cc -O1 -o confd "$tests/vm/stat_loop.c"
for series in $GUEST_SERIES; do
	prepare_guest "$series"
	add_program confd
	add_program "$(command -v perf)"
	boot_guest labels tsc=reliable
	check_plain
	check_contexts
done
