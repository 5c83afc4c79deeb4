#!/bin/sh
# Each allocation, read, write, sync and rename fails in turn; save and log are killed.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
[ -x "$KTICKS_TOOLS/kticks-faulty" ] || skip 'kticks-faulty is not built'

faulty() {
	fault=$1
	shift
	rm -f fired
	KTICKS_FAULT=$fault "$KTICKS_TOOLS/kticks-faulty" "$@" >out 2>err
	status=$?
}

# Either the right result, one that names the counter it lacks, or exit 1 with a message, no result,
# and nothing lost.
is_sound() {
	case $status in
	0) lacks_a_counter || { cmp -s out right && { cmp -s saved/file earlier || cmp -s saved/file right-file; }; } ;;
	1) grep -q '^kticks: ' err && [ ! -s out ] && cmp -s saved/file earlier ;;
	*) false ;;
	esac && [ "$(ls -A saved)" = file ] && ! grep -q Sanitizer err
}

lacks_a_counter() {
	case $fault in
	read:*) mentions 'This counter is left out' || mentions 'came with warnings' ;;
	*) false ;;
	esac
}

fail_each() {
	kinds=$1
	shift
	cp earlier saved/file
	faulty none:0 "$@"
	cp out right && cp saved/file right-file
	for kind in $kinds; do
		call=0 unsound=
		while cp earlier saved/file && call=$((call + 1)) && faulty "$kind:$call" "$@" && [ -e fired ]; do
			is_sound || unsound="$unsound $call"
		done
		same "kticks $* with each $kind failing" 'some calls, none unsound:' "$([ $call -gt 1 ] && echo some) calls, none unsound:$unsound"
	done
	faulty short:0 "$@"
	holds "kticks $* with short reads and EINTR" [ "$status $(is_sound && echo sound)" = '0 sound' ]
}

machine old 10 32:5
machine new 20 32:25 145:30 255:3
mkdir saved
kticks save -o earlier old
fail_each 'allocation read write' old new -m "$fixtures/System.map"
fail_each 'allocation read write sync rename' save -o saved/file earlier new
fail_each 'allocation read' "$fixtures/version-1.snap" -f html
fail_each 'read write sync rename' merge -o saved/file earlier new

moments() {
	awk -v count="${KTICKS_KILLS:-50}" -v most="$1" 'BEGIN {
		for (seed = 1; count-- > 0;) { seed = seed * 16807 % 2147483647; print 1 + seed % most }
	}'
}

kticks save -o right-file new
killed=0 unsound=
for moment in $(moments 110); do
	cp earlier saved/file
	faulty "kill:$moment" save -o saved/file new 2>/dev/null
	killed=$((killed + (status == 137)))
	cmp -s saved/file earlier || cmp -s saved/file right-file || unsound="$unsound $moment"
done
same "save, killed $killed times, leaves a whole file" 'killed:' "$([ $killed -gt 0 ] && echo killed):$unsound"

kticks log journal --root new -i 0.001 -c 1
unsound=
for moment in $(moments 250); do
	newest=$(find journal -name 'kticks-*' | sort | tail -n 1)
	cp "$newest" kept
	faulty "kill:$moment" log journal --root new -i 0.001 --keep 6 2>/dev/null
	[ $status -eq 137 ] && cmp -s kept "$newest" && kticks journal >out 2>err && ! grep -q gap out || unsound="$unsound $moment"
done
same 'log, killed, leaves whole files and starts again' '' "$unsound"

for kind in write sync rename; do
	rm -r journal
	faulty $kind:1 log journal --root new -i 0.001 -c 3
	same "log outlives a failed $kind" '0 2 1' "$status $(find journal -name '*.snap*' | awk 'END { print NR }') $(grep -c 'writing again' err)"
done
