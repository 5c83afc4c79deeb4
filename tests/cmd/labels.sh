#!/bin/sh
# Grouping and filtering by CPU, process and context, on a snapshot written for the purpose.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
snap=$fixtures/version-2.snap

# by DIMENSION ARGUMENT... gives "LABEL TICKS, LABEL TICKS".
by() {
	dimension=$1
	shift
	kticks "$@" --by "$dimension" -f tsv 2>err | columns "$dimension" ticks | joined
}

# CPU 0 forwards: 60 ticks in a softirq that interrupted confd, 15 in ksoftirqd, 5 of no known context.
# CPU 1 has 70 in a system call of confd, 10 in an interrupt, and 40 idle.
same '--by cpu' '1 120, 0 80' "$(by cpu "$snap")"
same '--by process' 'confd 70, [softirq] 60, swapper 45, ksoftirqd/0 15, [irq] 10' "$(by process "$snap")"
holds 'and what is not known is said' grep -q 'The context of 3% of the busy ticks is not known, so softirq work' err
same '--by context' 'softirq 75, task 70, idle 40, irq 10, [unknown] 5' "$(by context "$snap")"
for dimension in function module subsystem cpu process context; do
	same "the total by $dimension" 200 "$(kticks "$snap" --by $dimension -f tsv 2>err | total)"
done
same 'saving it again changes nothing' "$(by process "$snap")" "$(kticks save -o - "$snap" 2>err | by process -)"

expect 'the label is a column of its own' "$snap" --by cpu --busy -f tsv <<END
ticks percent function module address size shared subsystem cpu
80 50.00 - - - - 0 - 0
80 50.00 - - - - 0 - 1
END
run "$snap" --by process --cpu 0 -f json
says '"filter": "--cpu 0"'
says '{"ticks": 60, "percent": 30.00,'
says '"process": "[softirq]"}'
run "$snap" --cpu 0
says 'busy: 80.0% of the time on 1 CPU (kernel 80.0%, user 0.0%) filter: --cpu 0 keeps 80 of 200 ticks'
says 'Time under: softirq 37.5%, other 2.5%'
omits sys_stat
run "$snap"
says 'busy: 85.0% of the time on 2 CPUs (kernel 80.0%, user 5.0%)'

same '--process' 'memset 70, sys_stat 0' "$(rows "$snap" --process confd)"
same '--context' 'ip_rcv 50, memset 25, net_rx_action 0' "$(rows "$snap" --context softirq)"
same '--subsystem' 'softirq 50, [unknown] 5' "$(by context "$snap" --subsystem routing)"
same 'several filters' 'memset 25' "$(rows "$snap" --cpu 0,2-3 --subsystem copy)"
same 'annotate' '8 25' "$(kticks annotate memset "$snap" --cpu 0 -f tsv 2>err | columns offset ticks)"
same 'modules' 'vmlinux 70 43.75' "$(kticks modules "$snap" --process confd --busy -f tsv 2>err | columns module ticks percent)"
same 'folded, with a leading frame' 'confd;sys_stat;memset 70' "$(kticks "$snap" --by process -f folded 2>err | grep confd)"
same 'and without' 'sys_stat;memset 70' "$(kticks "$snap" --process confd -f folded 2>err)"
run "$snap" --by cpu -f prometheus
says 'kticks_cpu_ticks_total{cpu="1"} 120'
omits kticks_process
run "$snap" --cpu 1 -f callgrind
says 'summary: 120'
run "$snap" --by process -f html
says '<title>confd: 70 (35.0%)</title>'

# Both versions in one log, and in a merge.
cp -r "$fixtures/version-1-log" journal
same 'a log of version 1' 'memset 30, ip_rcv 7' "$(rows journal)"
same 'with its reset' '-, reset' "$(kticks journal --timeline -f tsv 2>err | columns event | joined)"
cp "$snap" journal/kticks-0000000003.snap
same 'a mixed log' '1 120, 0 80, [unknown] 37' "$(by cpu journal)"
holds 'says what has no label' grep -q '15.6% of the ticks were recorded without their cpu' err
same 'its timeline' '0 -, 0 -, 80 [softirq] 30%, ksoftirqd/0 8%, swapper 3%' \
	"$(kticks journal --timeline --by process --cpu 0 -f tsv 2>err | columns busy top | joined)"
machine box 10 32:30
kticks log journal --root box -i 0.01 -c 1
same 'the log goes on' 'kticks-snapshot 2' "$(head -n 1 journal/kticks-0000000004.snap)"
kticks merge -o fleet.snap "$snap" "$snap" "$fixtures/version-1.snap" 2>err
same 'a merge' 'softirq 225, task 150, idle 110, irq 20, [unknown] 15' "$(by context fleet.snap)"
same 'compare' 'confd 70 140' "$(kticks compare "$snap" fleet.snap --by process -f tsv 2>err | columns process ticks_a ticks_b | grep confd)"

same 'a source without labels' '[unknown] 30' "$(by process box)"
holds 'names the one that has them' grep -q '/proc/profile does not record the process; --source sampler does' err
run --root box -d 0.01 --by context
says '/proc/profile does not record the context'

for command in report 'annotate memset' modules "compare $snap"; do
	# shellcheck disable=SC2086 # several words
	run $command "$snap" --process cofnd
	says 'No ticks match --process cofnd; did you mean confd?'
done
run "$snap" --cpu 7
says 'No ticks match --cpu 7; most ticks are in 1, 0.'
run "$snap" --cpu 0 --context irq
says 'No ticks match all of the filters at once'
run journal --timeline --module nosuch
says 'No module is called nosuch'
run compare "$snap" "$fixtures/version-1.snap" --module hook
says 'A: No module is called hook'
omits 'B: No module'
run watch --root box -i 0.01 -c 1 --subsystem nosuch -f tsv
says 'No ticks match --subsystem nosuch'
refuse 2 'takes --cpu only for the running kernel' save -o - "$snap" --cpu 0

command -v gzip >/dev/null || exit 0

# A later version's records are skipped, but not the ticks in them.
sed 's/^chain 1 /later 1 /' "$snap" | seal >later.snap
refuse 1 'states a total of 200, but the records that this kticks knows add up to 105' later.snap
sed '/^total/d' "$snap" | seal >later.snap
refuse 1 "has no 'total' record" later.snap
sed 's/@7/@8/' "$snap" | seal >later.snap
refuse 1 'record is not valid' later.snap
sed 's/^warning .*/warning a-later-code eth0/' "$snap" | seal >later.snap
run later.snap
says "A newer kticks left the warning 'a-later-code eth0'"
