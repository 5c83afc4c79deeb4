#!/bin/sh
# A window does not wait for its symbols, and one that kticks could not keep says so.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=tests/logs.sh
. "$tests/logs.sh"

# The pipe opens only once kticks turns to the map. Some ticks come then, and more after the window
# is over, and only after those the symbols.
machine box 10
mkfifo map
{
	buffer box/proc/profile le 4 256 32:30
	sleep 4
	buffer box/proc/profile le 4 256 32:30 64:20
	cat "$fixtures/System.map"
} >map &
same 'slow symbols delay neither end' 'memset 30' "$(rows --root box -d 2 -m map)"
wait

minutes calm 1 1
delayed() {
	awk -v record="$1" '{ print } $1 == "duration-ms" { print record }' calm/*.snap | seal >delayed.snap
	kticks triage delayed.snap -f tsv 2>err | columns id | sed 1q
}
same 'an idle window on time' not-cpu "$(delayed 'late-ms 0')"
same 'the same, opened late' no-time "$(delayed 'late-ms 9700')"
run delayed.snap
says 'The window opened 9.7 s late'
same 'the same, ended late while a CPU was busy that long' no-time "$(delayed 'overrun-ms 5000')"
run delayed.snap
says 'The window ran 5.0 s long'
same 'the same, from a kticks that was stopped' not-cpu "$(delayed 'overrun-ms 50000')"
