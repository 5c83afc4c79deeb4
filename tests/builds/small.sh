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

holds 'the full log loses nothing that it promises' unshare -rm "$tests/builds/logger.py" "$full" "$full" box 1 2 3 4
for KTICKS in "$PWD/small" "$PWD/configured/kticks"; do
	for command in '--root x86_64-6.1/after' 'x86_64-6.1/before x86_64-6.1/after -n 0 --by module' \
		'check --root x86_64-6.1/after' 'readprofile --root x86_64-6.1/after -v'; do
		# shellcheck disable=SC2086 # several words
		same "$command" "$("$full" $command 2>&1)" "$(kticks $command 2>&1)"
	done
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

	for request in triage 'help watch' 'compare box box' 'box -f json' 'box -o page.html' journal \
		'box --by subsystem' '--root box --callers' 'box.snap box.snap'; do
		# shellcheck disable=SC2086 # several words
		refuse 1 'this is the small build, which lacks' $request
	done
	refuse 1 'which the small build cannot read' box -m "$full"
	run --help
	omits triage
	says 'table|tsv '
done
