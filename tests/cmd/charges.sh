#!/bin/sh
# Time is charged to the code that asked for it.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=tests/logs.sh
. "$tests/logs.sh"

# window RECORD...: a second of one full CPU, at 1000 Hz, with 10,000 packets. The functions are
# numbered from 0 in this order.
window() {
	printf '%s\n' 'kticks-snapshot 2' 'span window' 'mode timer' 'strays exact' 'source sampler' 'period-ns 1000000' 'callers 1' \
		'start-uptime-ms 1000' 'end-uptime-ms 2000' 'duration-ms 1000' 'counted-ms 1000' 'total 1000' 'labels cpu 0 process indexer context task' \
		'in vmlinux 0' 'fn 10 10 - memcpy' 'fn 20 10 - skb_copy' 'fn 30 10 - nf_hook_slow' 'fn 40 10 - ip_forward' \
		'fn 50 10 - napi_gro_receive' 'fn 60 10 - net_rx_action' 'fn 70 10 - handle_mm_fault' 'in e1000 1000' 'fn 0 10 - e1000_clean' \
		'in hook 2000' 'fn 0 10 - mirror' "$@" 'counter proc/stat' 'row 0 0 0 0 0 0 0 100 0' 'counter proc/net/dev' 'row eth0 0 10000' | seal
}

window 'chain 0 0:600 1 8 2 3 4 7 5' 'chain 1 0:20 8 2 3 4 7 5' 'chain 3 0:280 4 7 5' 'chain 7 0:100 5' >hook.snap
same 'totals by module' 'vmlinux 900 1000, e1000 100 1000, hook 0 620' "$(kticks hook.snap --by module -f tsv 2>err | columns module ticks total | joined)"
same 'and by subsystem' 'skb 20 620' "$(kticks hook.snap --by subsystem -f tsv 2>err | columns subsystem ticks total | grep skb)"
same 'and in compare' 'hook 620 620' "$(kticks compare hook.snap hook.snap --by module -f tsv 2>err | columns module total_a total_b | grep hook)"
verdict=$(first_alarm hook.snap)
same 'the hook is named' 'module: Module hook dominates: 62% of busy time, most in skb_copy; 62.0 us for each packet' "$verdict"
run triage hook.snap -n 0
omits 'Module e1000'

window 'chain 3 0:900 4 7 5' 'chain 7 0:100 5' >stack.snap
run triage stack.snap -n 0
omits 'Module e1000'

window 'warning register-callers' 'chain 0 0:600 1' 'chain 1 0:20 8' 'chain 3 0:280 4' 'chain 7 0:100 5' >single.snap
same 'single callers are followed' "$verdict" "$(first_alarm single.snap)"
window 'warning register-callers' 'chain 0 0:620 1' 'chain 3 0:280 4' 'chain 7 0:100 5' >blind.snap
run triage blind.snap
says 'only the nearest caller is known'

window 'chain 0 0:600@1 6' 'chain 3 0:400@1 4 7 5' >faults.snap
same 'page faults are their own cost' 'paging: Page faults and reclaim take the CPU: 60% of busy time, most in handle_mm_fault; indexer causes most of it' "$(first_alarm faults.snap)"
run compare faults.snap faults.snap -f json
says '"ns_per_packet_a": 40000'

# A log keeps only the callers that findings need.
minutes journal 2 30
cp hook.snap journal/kticks-0000000001.snap
limit journal --max-size 40K
rm -f journal/kticks-0000000001.snap
kticks save journal --until no.1 -o packed.snap 2>err
same 'a pack gives the same verdict' "$verdict" "$(first_alarm packed.snap)"
same 'from short chains' 'chain 0:600 2, chain 0:20 1' "$(awk '/^chain/ { sub(/[?]/, 0, $3); sub(/@.*/, "", $3); print $1, $3, NF - 3 }' packed.snap | sort -r | joined)"
same 'which no table takes for whole ones' '' "$(kticks packed.snap -f tsv 2>err | sed 1q | grep total)"
