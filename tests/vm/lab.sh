#!/bin/sh
# The fault lab: each case of lab/cases.sh is planted in a guest router, and triage must name it.
# LAB_CASES and GUEST_SERIES choose fewer. With LAB_STOCK=1 the ticks come from kticks.ko, and what
# stock OpenWrt lacks is hidden; some cases cannot be right then.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=tests/vm/guest.sh
. "$top/tests/vm/guest.sh"
PATH=$PATH:/usr/sbin
need cc ip tc nft
: "${GUEST_SECONDS:=900}"

awk '/^# expect: / { pattern = substr($0, 11) } /^case_/ { print substr($1, 6, length($1) - 7), pattern }' \
	"$tests/vm/lab/cases.sh" >expected

check_case() {
	alarm=$(first_alarm "results/$1.snap")
	echo "$series $1: $alarm"
	echo "$alarm" >alarm
	holds "$series: $1 gives '$2'" grep -qiE -- "$2" alarm || cat "results/$1.log" err
	kticks triage "results/$1.snap" >screen 2>err
	holds "$series: $1 fits the screen" awk 'length > 80 || NR > 24 { exit 1 }' screen
}

# Half of 500 packets a second are dropped, for two seconds. A busy host sends fewer.
check_drops() {
	holds "$series: the firewall's drops are counted" between 250 \
		"$(columns reason ticks <results/by-reason.tsv | sed -n 's/^NETFILTER_DROP //p')" 600
	holds "$series: where they happen" grep -qE '	(nf_hook_slow|nft_do_chain)	' results/by-function.tsv
	holds "$series: live triage agrees with the snapshot's" grep -q '^1\. The firewall drops packets' results/live.txt
}

cc -O1 -o lab-load "$tests/vm/lab/load.c"
for series in $GUEST_SERIES; do
	prepare_guest "$series"
	build_modules kticks_pulse
	for module in tun nf_tables nft_ct nft_masq nft_chain_nat nft_log nf_log_syslog sch_tbf sch_netem sch_htb sch_fq_codel; do
		add_module $module
	done
	add_program lab-load
	add_program "$(command -v ip)" IP
	add_program "$(command -v tc)" traffic-control
	add_program "$(command -v nft)"
	mkdir image/lab
	cp "$tests/vm/lab/network.sh" "$tests/vm/lab/cases.sh" image/lab/
	[ -z "${LAB_STOCK:-}" ] || cp "$tests/vm/lab/stock.sh" image/lab/
	# shellcheck disable=SC2086 # a list of names
	printf '%s\n' ${LAB_CASES:-$(cut -d ' ' -f 1 expected)} >image/lab/chosen
	boot_guest lab tsc=reliable
	while read -r case pattern; do
		[ ! -e "results/$case.log" ] || check_case "$case" "$pattern"
	done <expected
	[ ! -e results/firewall_rule.log ] || [ -n "${LAB_STOCK:-}" ] || check_drops
done
