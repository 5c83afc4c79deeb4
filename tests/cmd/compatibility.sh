#!/bin/sh
# What a script that was written for 0.1.0 or 0.2.0 relies on. 0.2.0 itself passes this too.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=tests/scenes.sh
. "$tests/scenes.sh"

scene 32:30 64:20
cp "$fixtures/version-1.snap" chains
cp "$fixtures/version-1-router.snap" router
cp -R "$fixtures/version-1-log" journal

# Each key of the JSON, after the name of the list that it is in.
keys() {
	awk '/^  "[a-z_]*": \[/ { list = $1 } { rest = $0
		while (match(rest, /"[a-z_]*": /)) {
			print (/^    / ? list : "") substr(rest, RSTART, RLENGTH - 2)
			rest = substr(rest, RSTART + RLENGTH)
		} }' | tr -d '"' | sort -u
}

# A line for each flag, each column with its place, each key and each metric.
describe_interface() {
	for command in report delta save compare merge watch log modules annotate triage check enable reset; do
		kticks help $command | sed -n "s/^  \(...\) \(--[a-z-]*\).*/$command flag \1\2/p" | tr -s ' '
	done
	for request in new chains 'compare router router' 'modules new' 'annotate memset chains' \
		'journal --timeline' 'triage router' 'watch --root new -i 0.01 -c 1'; do
		# shellcheck disable=SC2086 # several words
		kticks $request -f tsv | awk -v name="$request" 'NR == 1 { for (i = 1; i <= NF; i++) print name, "column", i, $i }'
		# shellcheck disable=SC2086
		kticks $request -f json | keys | sed "s/^/$request key /"
	done
	sed -n 's/^\.It Cm /finding /p' "$top/man/kticks-findings.7"
	kticks chains -f prometheus | sed -n 's/^\(kticks[a-z_]*\).*/metric \1/p' | sort -u
}

# Each fixture is what this function printed for that release.
describe_interface >interface 2>err
for release in 0.1.0 0.2.0; do
	holds "the fixture of $release is whole" [ "$(wc -l <"$fixtures/interface-$release")" -gt 500 ]
	same "nothing of $release is gone, and no column has moved" '' "$(grep -vxFf interface "$fixtures/interface-$release")"
done
same 'the incidents of a packed log of 0.2.0' 'not-kernel, process, netfilter, link-down' \
	"$(kticks triage "$fixtures/version-2-night" -f tsv 2>err | columns id | joined)"

same 'columns by their place' '30 60.00 memset, 20 40.00 ip_rcv' "$(kticks old new -f tsv 2>err | awk 'NR > 1 { print $1, $2, $3 }' | joined)"
same 'a snapshot' 'memset 70, default_idle 30, a hook 15, [outside-text] 5' "$(rows chains -n 4)"
same 'a log' '30 - , 7 reset ' "$(kticks journal --timeline -f tsv 2>err | awk 'NR > 1 { print $4, $6, "" }' | joined)"
kticks log journal --root new -i 0.01 -c 1 --keep 3 2>err
same 'which goes on' 'memset 30, ip_rcv 7, 3' "$(rows journal), $(find journal -name 'kticks-*.snap' | awk 'END { print NR }')"

exits() {
	wanted=$1
	shift
	run "$@"
	same "$last" "$wanted" "$status"
}
exits 0 check --root new
exits 0 triage old new --fail-above irq=400
exits 3 triage old new --fail-above irq=399
exits 1 new old
exits 1 report missing
exits 2 missing
exits 1 readprofile -p missing
exits 2 --no-such-option
exits 2 save new
exits 7 --root new -- sh -c 'exit 7'
exits 127 --root new -- no-such-command
