#!/bin/sh
# Wrong files, wrong usage, and output that cannot be written.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
map=$fixtures/System.map

machine box 10 32:10 64:200
cp box/proc/profile raw
: >empty
refuse 1 'empty: is empty' -m "$map" empty
refuse 1 'empty: is empty' -m empty raw
echo 'Dear all,' >letter
refuse 1 'is not a profile' -m "$map" letter
refuse 1 'holds no symbols' -m letter raw
refuse 1 'looks like a symbol map' -m raw "$map"
refuse 1 'looks like a profile buffer' -m raw raw
refuse 1 'No such file' -m missing raw
mkdir folder
refuse 1 'neither proc/profile nor a kticks log' folder
for bytes in 4:'cut off after' 514:'not a whole number' 516:'does not fit'; do
	dd if=raw of=cut bs="${bytes%%:*}" count=1 2>/dev/null
	refuse 1 "${bytes#*:}" -m "$map" cut
done
# Four counts of 10, each with a CR put before it, keep the size a multiple of 4.
{ words le 10 0:4 && printf '\r\n\0\0\0\r\n\0\0\0\r\n\0\0\0\r\n\0\0\0' && words le 243; } >translated
refuse 1 'text-mode transfer' -m "$map" translated
{ printf '\377\376' && words le 300 0:4; } >redirected
refuse 1 'text-mode transfer' -m "$map" redirected

refuse 1 'over the limit of 1024 MiB' -m "$map" /dev/zero
awk 'BEGIN { for (i = 0; i < 20000; i++) printf "%0100d", 0 }' >long
refuse 1 'long:1: the line is over the limit' -m long raw
awk 'BEGIN { for (i = 0; i <= 20000; i++) printf "f8000000 t f [m%d]\n", i }' >many
refuse 1 'over the limit of 20000 modules' -m many raw

for kind in '500000 functions:500001:fn - - other f' '4200000 spots:2100001:more 0:1 0:1' '1000000 call chains:1000001:chain 0 0:1 '; do
	record=${kind#*:}
	awk -v count="${record%%:*}" -v record="${record#*:}" 'BEGIN {
		print "kticks-snapshot 1"
		for (i = 0; i < count; i++) print record (record ~ /^more/ ? "" : i)
	}' | seal >huge
	refuse 1 "is over the limit of ${kind%%:*}" huge
done

refuse 2 "did you mean triage?" traige
refuse 2 "did you mean --format?" --fromat tsv
refuse 2 "unknown option '--form'" --form tsv
refuse 2 "did you mean --output?" -output x
refuse 2 "did you mean json?" -f jsno
refuse 2 'takes no value' --force=yes
refuse 2 'needs a value' -m
for bad in '-d 0' '-d x' '-d -1' '-n x' '--rate 0' '--cpu 3-1' '--since 25:00' '--root=' 'watch -c 0' 'log x --max-size 1X' 'triage --fail-above irq'; do
	# shellcheck disable=SC2086 # several words
	refuse 2 ', not ' $bad
done
refuse 2 'cannot be mixed' box -d 1
refuse 2 'cannot be mixed' -d 1 -- true
refuse 2 'must be followed' --
refuse 2 'does not run a COMMAND' check -- true
refuse 2 'does not take --keep' --keep 3
refuse 2 'delta needs OLD NEW' delta box
refuse 2 'one word too many' box box box
refuse 2 'only one INPUT' - -
refuse 2 'need one log folder' box --since 5m
refuse 2 'need one log folder' - --timeline <"$top/contrib/sample.snap"
refuse 2 'brings its own source' box --source sampler
refuse 2 'need the sampler' --root box --source histogram --callers
refuse 2 'has no folded format' modules box -f folded
refuse 2 'is not a command' help nothing
refuse 2 "use 'kticks save -o table.snap'" box -o table.snap
refuse 2 'would overwrite the input' -m "$map" raw -o ./raw
refuse 2 'a time goes after -d' 10
refuse 2 'an interval goes after -i' watch 1
refuse 2 'the function comes first' annotate box ip_rcv
cp -r box log
same 'a folder named like a command' 'ip_rcv 200, memset 10' "$(rows ./log)"

for command in $(kticks --help | sed -n '/^Commands/,/^$/s/^  \([a-z]*\) .*/\1/p'); do
	run "$command" --help
	says 'Example:'
	holds "the help of $command fits" awk 'length > 80 { exit 1 }' out
done
holds '--version' expr "$(kticks -V)" : 'kticks [0-9]' >/dev/null

if [ -w /dev/full ]; then
	kticks box >/dev/full 2>err
	same 'a full disk' '1 1' "$? $(grep -c 'No space left' err)"
	refuse 1 'No space left' box -o /dev/full
fi
refuse 1 'cannot write' box -o missing/out
refuse 1 'Is a directory' box -o folder
mkfifo pipe
{ exec <pipe; } &
exec 3>pipe
wait
kticks box >&3 2>err
same 'a closed pipe ends quietly' '0 ' "$? $(cat err)"
exec 3>&-

cat pipe >piped &
kticks box -f tsv -o pipe 2>err
wait
same 'a FIFO is written in place' 210 "$([ -p pipe ] && total <piped)"
kticks box -o by-extension.tsv 2>err
same 'the extension picks the format' 210 "$(total <by-extension.tsv)"

mkdir -m 1777 shared
echo precious >victim
for command in 'box' 'save box' 'watch --root box -i 0.01 -c 1'; do
	ln -sf ../victim shared/out
	# shellcheck disable=SC2086 # several words
	run $command -o shared/out
	same "$command does not follow a planted link" precious "$(cat victim)"
done
