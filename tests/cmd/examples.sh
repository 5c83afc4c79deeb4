#!/bin/sh
# Runs the examples in the README, the manual and --help, on a mirrored machine. outputs.sh checks
# what they are shown to print.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

machine box 10 32:50 96:200
put box/proc/interrupts '  CPU0' ' 9: 5  XT-PIC  eth0'
cp "$fixtures/System.map" vmlinux && cp vmlinux System.map || exit
sed "s,root=\${2:-},root=box," "$top/contrib/kticks-collect" >kticks-collect
mkdir routers && cp "$top/contrib/sample.snap" routers/ || exit
cp -R "$fixtures/guide/night" .

# An example is changed only to suit a mirror: times are short, system paths are local, and
# there is no sampler. A saved window needs ticks, and a time of day must be in the log.
adapt() {
	sed -e 's/ *#.*//; s/ --source sampler//; s/ --callers//; s,/var/log/kticks,journal,; s,/boot/,,' \
		-e 's/save -d [0-9]*/save/; s/ -d [0-9]*/ -d 0.01/; s/ -i [0-9]*/ -i 0.01 -c 2/' \
		-e '/ -i /!s/kticks log journal/& -i 0.01 -c 2/; s/ --cpu 0//; s/--since 03:00 --until 03:20/--since 1h/' \
		-e '/^kticks help/!s/^kticks/& --root box/'
}

{
	sed -n 's/^    \(kticks .*\)/\1/p' "$top/README"
	sed -n 's/^# //p' "$top/man/kticks-guide.7"
	sed -n 's/^\.Dl kticks/kticks/p' "$top/man/kticks.8"
	# enable can only be run on a real kernel, and so can reset.
	for command in $(kticks --help | sed -n '/^Commands/,/^$/s/^  \([a-z]*\) .*/\1/p' | grep -v -e enable -e reset -e readprofile); do
		kticks help "$command" | sed -n '/^Example/{n;s/^ *//p;}'
	done
} | adapt >examples

holds 'there are examples' [ "$(wc -l <examples)" -gt 40 ]
while read -r example; do
	eval "$example" >out 2>err </dev/null
	holds "$example" [ $? -eq 0 ] || cat err
done <examples

sed -n '/^kticks-snapshot 2/,/^end-of-snapshot/p' "$top/man/kticks-snapshot.5" >example.snap
same 'the snapshot in the manual' 'memset 28' "$(rows example.snap)"

mkdir packed
{ echo 'kticks-snapshot 2' && sed -n '/^interval 1 1/,/^use/p' "$top/man/kticks-snapshot.5"; } | seal >packed/kticks-0000000001-0000000002.fine
same 'the pack in the manual' 'memset 59' "$(rows packed)"

for command in report log triage; do
	for option in $(kticks help $command | sed -n 's/^  ... --\([a-z-]*\).*/\1/p'); do
		holds "the manual has --$option" grep -qF -- "Fl \\-$option" "$top/man/kticks.8"
	done
done

same 'the manual has the findings of the table' "$(sed -n 's/^	{ "\([a-z-]*\)",.*/\1/p' "$top/src/triage/checks.c" | uniq)" \
	"$(sed -n 's/^\.It Cm //p' "$top/man/kticks-findings.7")"
for part in 'Raised by' Confirm Remedy; do
	same "each has '$part'" "$(grep -c '^\.It Cm' "$top/man/kticks-findings.7")" "$(grep -c "^\.Em $part :" "$top/man/kticks-findings.7")"
done

run help triage
says '(nothing) the running kernel, for 5 seconds'
