#!/bin/sh
# The small build: its size, that it agrees with the full one, and what it says it lacks.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
need musl-gcc python3 unshare
: "${KTICKS_SHARED:=$top/../shared}"
capture=$KTICKS_SHARED/corpus/captures/x86_64-6.1.tar.xz
[ -f "$capture" ] || skip 'there is no corpus'
tar xf "$capture"
full=$KTICKS

"$top/contrib/build-rescue" --small x86_64 small &
mkdir configured
(cd configured && "$top/configure" --quiet --enable-small CFLAGS=-O0 && make -s >/dev/null) || exit 1
wait
holds 'it is at most 168 KiB' [ "$(wc -c <small)" -le 172032 ]
machine box 10 32:30 64:20
# A second in the kernel, at 100 Hz, has only 20 ticks.
machine early 10 && machine late 11 64:20 || exit
put early/proc/stat 'cpu0 0 0 0 0 0 0 0 0' && put late/proc/stat 'cpu0 0 0 100 0 0 0 0 0' || exit
sample=$top/contrib/sample.snap
grep -v ']$' x86_64-6.1/after/proc/kallsyms | sed '5000s/^ffffffff../ffffffff00/' >disordered.map
cp x86_64-6.1/after/proc/profile buffer
cp -r x86_64-6.1/after nameless
rm nameless/proc/kallsyms
"$full" save --root nameless -o nameless.snap 2>err
{ printf 'kticks-snapshot 2\nspan window\ntotal 0\n' && seq 20001 | sed 's/.*/module m& 0 0/'; } | seal >crowded.snap

# The first line, and the rows.
table() {
	sed -n '1p; /CUM%/,/^$/p' | sed '/^$/d'
}

holds 'the full log loses nothing that it promises' unshare -rm "$tests/builds/logger.py" "$full" "$full" box 1 2 3 4
for KTICKS in "$PWD/small" "$PWD/configured/kticks"; do
	for command in 'check --root x86_64-6.1/after' 'readprofile --root x86_64-6.1/after -v'; do
		# shellcheck disable=SC2086 # several words
		same "$command" "$("$full" $command 2>&1)" "$(kticks $command 2>&1)"
	done
	# Only the notes and the subsystems differ.
	for command in '--root x86_64-6.1/after' 'x86_64-6.1/before x86_64-6.1/after -n 0 --by module' \
		"$sample --busy" "$sample --by process -n 3" "$sample --cpu 1 --by context" nameless.snap; do
		# shellcheck disable=SC2086 # several words
		same "$command" "$("$full" $command | table)" "$(kticks $command | table)"
		# shellcheck disable=SC2086 # the same
		same "$command, as TSV" "$("$full" $command -f tsv 2>err | cut -f 1-7,9)" "$(kticks $command -f tsv 2>err | cut -f 1-7,9)"
	done
	run -m disordered.map buffer
	says 'disordered.map:5000: the address is out of order'
	run early late
	says "80% of the machine's time in the kernel has no ticks"
	refuse 1 'is over the limit of 20000 modules' crowded.snap
	same 'tsv' 'memset 30, ip_rcv 20' "$(rows --root box)"
	kticks save -o window.snap x86_64-6.1/before x86_64-6.1/after
	same 'its snapshots have every counter' "$("$full" triage x86_64-6.1/before x86_64-6.1/after -f json | sed -n '/"cpus"/,$p')" \
		"$("$full" triage window.snap -f json | sed -n '/"cpus"/,$p')"
	kticks save --root box -o box.snap
	same 'and get their subsystems later' 'copy, routing' "$("$full" box.snap -f tsv 2>err | columns subsystem | joined)"
	kticks log journal --root box -i 0.01 -c 3 --keep 2
	same 'log' 2 "$("$full" journal --timeline -f tsv 2>err | columns ticks | wc -l)"
	same 'a command is found on the PATH' ran "$(PATH=/nonexistent:$PATH kticks --root box -o ran.txt -- echo ran 2>err)"
	refuse 127 'No such file' --root box -- no-such-program
	holds 'the command tests of reset and enable' "$tests/cmd/control.sh"
	holds 'and of readprofile' "$tests/cmd/readprofile.sh"

	holds 'the log loses nothing that it promises' unshare -rm "$tests/builds/logger.py" "$KTICKS" "$full" box 1 2 3

	for request in triage 'help watch' 'log journal --max-age 1d' 'compare box box' 'box -f json' 'box -o page.html' journal \
		'box --by subsystem' '--root box --callers' 'box.snap box.snap'; do
		# shellcheck disable=SC2086 # several words
		refuse 1 'this is the small build, which lacks' $request
	done
	refuse 1 'which the small build cannot read' box -m "$full"
	run --help
	omits triage
	says 'table|tsv '
done
