#!/bin/sh
# A machine with no source of ticks, as stock firmware is.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=tests/scenes.sh
. "$top/tests/scenes.sh"

stock() {
	rm -f old/proc/profile new/proc/profile old/proc/kallsyms new/proc/kallsyms
	echo 'btime 1700000000' | tee -a old/proc/stat >>new/proc/stat
}

scene && stock || exit
run check --root new
same 'check says first what works' 'works: triage, save, log, watch and compare, (exit 1)' "$(sed 1q out | tr -s ' ' | cut -d ' ' -f 1-7) (exit $status)"
refuse 1 'kticks.ko' --root new -d 0.01
refuse 1 'there is no' save --root new -d 0.01 --source histogram -o refused.snap

run save --root new -d 0.01 -o live.snap
same 'save works' 0 "$status"
says 'no ticks, only counters: the kernel takes no samples by itself; kticks.ko does'
run live.snap
same 'a table is no failure' 0 "$status"
says 'kticks.ko does'
omits 'Measure for longer'
run watch --root new -i 0.01 -c 2
same 'watch works' '2 0' "$(grep -c 'counters only' out) $status"
run log journal --root new -i 0.01 -c 3
says 'only counters will be kept'
same 'log works' 3 "$(kticks journal --timeline -f tsv 2>err | columns start | wc -l | tr -d ' ')"

# Six steps of ten seconds. In the fourth the interface drops 2,500 packets, and passes 10,000.
mkdir night
for turn in 1 2 3 4 5 6; do
	scene && stock || exit
	put old/proc/uptime "${turn}0 0" && put new/proc/uptime "$((turn + 1))0 0" || exit
	[ $turn -ne 4 ] || interface new 999704 10000 2500 9000
	kticks save old new -o night/kticks-000000000$turn.snap 2>err
done
same 'the timeline has the load' '0.0, 0.0, 0.0, 250.0, 0.0, 0.0' "$(kticks night --timeline -f tsv 2>err | columns drops | sed 's/\(\..\).*/\1/' | joined)"
same 'incidents are found' 'interface-loss 2023-11-14T22:14:00.000Z' "$(kticks triage night -f tsv 2>err | columns id start)"
same 'a window is judged' interface-loss "$(kticks triage night/kticks-0000000004.snap -f tsv 2>err | columns id | sed 1q)"
run compare night/kticks-0000000001.snap night/kticks-0000000004.snap
says 'packets/s lost: 0 in A, 250 in B'
says 'A: There are no ticks'
refuse 1 'has only counters' compare night/kticks-0000000001.snap live.snap --fail-above share=1

kticks save old -o old.snap 2>err && kticks save new -o new.snap 2>err || exit
run triage old.snap new.snap -f json
says '"packets_in": 1000'

# The module is loaded in the morning.
scene 32:30
put old/proc/stat 'btime 1700000000' 'cpu0 0 0 0 0 0 0 0 0' 'cpu1 0 0 0 0 0 0 0 0' && echo 'btime 1700000000' >>new/proc/stat || exit
put old/proc/uptime '70 0' && put new/proc/uptime '80 0' || exit
kticks save old new -o night/kticks-0000000007.snap 2>err
same 'ticks that come later are kept' 'memset 30' "$(rows night)"
run night
says '/proc/profile, 4-byte buckets, 70.0 s'
omits 'different kernels'
says 'Some intervals have only counters'
run compare night/kticks-0000000001.snap night/kticks-0000000007.snap -f tsv
same 'and are not new against none' '1 0' "$(wc -l <out | tr -d ' ') $status"
