#!/bin/sh
# Windows that were saved in guests with planted faults, judged again with no guest.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

grep -v '^#' "$fixtures/windows/expected" >expected
same 'each window has a verdict to give' "$(find "$fixtures/windows" -name '*.gz' | wc -l)" "$(wc -l <expected)"
while read -r window pattern; do
	case $window in
	home-*) kticks triage "$fixtures/windows/$window.snap.gz" -f tsv 2>err | awk -F '\t' 'NR == 2 { print $1 ": " $3 ": " $4 }' ;;
	*) first_alarm "$fixtures/windows/$window.snap.gz" ;;
	esac >alarm
	holds "$window gives '$pattern'" grep -qiE -- "$pattern" alarm || cat alarm err
	run triage "$fixtures/windows/$window.snap.gz"
	holds "$window fits the screen" awk 'length > 80 || NR > 24 { exit 1 }' out
done <expected

for window in bloated-queue home-bufferbloat home-long-class-queue; do
	run triage "$fixtures/windows/$window.snap.gz" -n 0
	says 'delays packets'
	omits 'is doing its job'
done

# As the shell joins them, the lines of the command on the screen are the end of the advice.
while read -r window command; do
	run triage "$fixtures/windows/$window.snap.gz" -n 0
	holds "$window fits the width" awk 'length > 80 { exit 1 }' out
	pasted=$(sed -n "/^     $command /,/[^\\\\]\$/p" out | sed '/[^\\]$/q')
	holds "$window has a command" [ -n "$pasted" ]
	whole=$(kticks triage "$fixtures/windows/$window.snap.gz" -f tsv 2>err | columns advice | sed -n "s/.*: \($command \)/\1/p" | head -n 1)
	same "$window's command can be pasted" "$(eval "printf '<%s>' $whole")" "$(eval "printf '<%s>' $pasted" | tr -s ' ')"
done <<'END'
home-long-class-queue tc
home-full-speed nft
END

# That window has no handles, and tc would refuse the parent.
run triage "$fixtures/windows/bloated-queue.snap.gz"
omits 'parent :1'

run triage "$fixtures/windows/home-netem-delay.snap.gz"
says 'tc qdisc del dev wan0 root'
