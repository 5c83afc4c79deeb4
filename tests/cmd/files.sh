#!/bin/sh
# What is written does no harm, and signals end a run properly.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
umask 022

mode() {
	find "$1" -prune -perm 600 -exec echo private \; -o -perm 644 -exec echo public \;
}

has_files() {
	[ "$(find "$1" -name 'kticks-*.snap' | wc -l)" -ge "$2" ]
}

has_ended() {
	! kill -0 "$1" || grep -q '^State:.Z' "/proc/$1/status"
}

machine box 10 32:10 64:200
cp box/proc/profile raw
cp "$fixtures/System.map" my.map
put rules 'mine ip_*'
kticks save -o box.snap box
cksum raw my.map rules box/proc/* box.snap >before 2>err
for request in '-m my.map raw -o my.map' 'save -m my.map raw -o raw' 'save -m my.map - -o raw' 'box --rules rules -o rules' \
	'box -o box/proc/kallsyms' 'save box -o box/proc/stat' '--root box -d 600 -m my.map -o my.map' \
	'watch --root box -m my.map -o my.map' 'merge -m my.map raw -o raw' 'save box.snap box -o box.snap'; do
	# shellcheck disable=SC2086 # several words
	refuse 2 'would overwrite the input' $request <raw
done
same 'every input is as it was' "$(cat before)" "$(cksum raw my.map rules box/proc/* box.snap 2>err)"
kticks merge -o box.snap box.snap box && kticks save box.snap -o box.snap || exit
same 'a snapshot can be added to in place' 'ip_rcv 400, memset 20' "$(rows box.snap)"

put box/proc/sys/kernel/kptr_restrict 1
put box/proc/sys/kernel/perf_event_paranoid 1
for file in a.tsv a.json a.pb.gz a.html a.prom a.folded a.txt; do
	kticks --root box -o $file 2>err
	mode $file
done >modes
same 'hidden addresses stay hidden' 'private, private, private, public, public, public, public' "$(joined <modes)"
kticks watch --root box -i 0.01 -c 1 -o b.tsv 2>err
kticks modules --root box -o b.txt
put box/proc/sys/kernel/kptr_restrict 0
kticks --root box -o c.tsv 2>err
kticks box.snap -o d.tsv 2>err
same 'unless everyone may see them' 'private private public private' "$(mode b.tsv) $(mode b.txt) $(mode c.tsv) $(mode d.tsv)"

# A file size limit stands in for a full disk.
(ulimit -f 2 && GCOV_PREFIX=$PWD/coverage kticks watch --root box -i 0.001 -c 50 -o full.json 2>err)
status=$?
same 'a full disk leaves whole lines' "1 $(grep -c '}$' full.json)" "$status $(grep -c '' full.json)"
lines=$(grep -c '' full.json)
printf '{"kernel": "6.1' >>full.json
run watch --root box -i 0.001 -c 1 -o full.json
says 'the last line of full.json was cut off, and is removed'
same 'a torn record is not continued' "$((lines + 1)) 0" "$(grep -c '^{.*}$' full.json) $(grep -c 'kernel.*"kernel"' full.json)"
cp b.tsv kept
refuse 1 'has other columns' watch --root box -i 0.01 -c 1 --by process -o b.tsv
refuse 1 'has other columns' watch --root box -i 0.01 -c 1 -f json -o b.tsv
holds 'and is left alone' cmp -s b.tsv kept

spawn log journal --root box -i 0.05 --keep 50
logger=$!
eventually has_files journal 1
until rm -r journal 2>err; do :; done
holds 'a folder that was removed is made again' eventually has_files journal 1
kticks log other --root box -i 0.001 -c 9
# With nothing to measure, the logger writes nothing while the folders are swapped.
cp -R box twin
mv box/proc/profile withheld
eventually grep -q 'trying again at the next interval' spawned.err || exit
mv journal moved && mv other journal || exit
${KTICKS_EMULATOR:+"$KTICKS_EMULATOR"} "$KTICKS" log journal --root twin -i 600 2>err &
second=$!
background="$background $second"
eventually grep -q "POSIX.* $second " /proc/locks || exit
cksum journal/kticks-* >before
mv withheld box/proc/profile
holds 'a logger gives way to the one that has the new folder' eventually grep -q 'already using this folder' spawned.err
same 'and leaves its files alone' "$(cat before)" "$(cksum journal/kticks-*)"
kill $second
has_resumed() {
	sed '1,/already using this folder/d' spawned.err | grep -q 'writing again'
}
holds 'until that has gone' eventually has_resumed
kill $logger

if [ "$(id -u)" -eq 0 ]; then
	mkdir -m 1777 shared
	mkdir victim
	: >shared/theirs.tsv
	ln -s ../victim shared/link
	ln -s link shared/ours
	chown -h 4711 shared/theirs.tsv shared/link
	refuse 1 "may be another user's" watch --root box -i 0.01 -c 1 -o shared/theirs.tsv
	for way in link link/ link/below ours; do
		refuse 1 "another user's symbolic link" log shared/$way --root box -i 0.01 -c 1
	done
	refuse 1 "another user's symbolic link" box -o shared/link/table
	same 'nothing was written' 'victim' "$(find victim shared/theirs.tsv ! -empty -o -type d)"
fi

run --root box -f json -o /dev/stdout -- echo from the command
same "COMMAND's output stays out of the JSON" '{ from the command' "$(head -n 1 out) $(head -n 1 err)"

if command -v setsid >/dev/null; then
	# shellcheck disable=SC2016 # for the inner shell
	setsid -w ${KTICKS_EMULATOR:+"$KTICKS_EMULATOR"} "$KTICKS" --root box -- sh -c 'trap "echo INT >>signals" INT; kill -INT 0; sleep 1; sleep 0.2' >out 2>err
	same 'one Ctrl-C reaches COMMAND once' INT "$(cat signals)"
	# shellcheck disable=SC2016 # for the inner shell
	setsid -w nohup ${KTICKS_EMULATOR:+"$KTICKS_EMULATOR"} "$KTICKS" --root box -- sh -c 'trap "echo TERM >signals; kill \$!" TERM; sleep 60 & kill -HUP 0; kill $PPID; wait' >out 2>err
	holds 'a hangup under nohup does not keep a later signal from COMMAND' eventually grep -q TERM signals
fi

mkfifo unread
for signal in INT:130 TERM:143; do
	rm -f started
	spawn --root box -o unread -- touch started
	eventually [ -e started ]
	kill -${signal%:*} $!
	holds "${signal%:*} ends a blocked run" eventually has_ended $! || kill -KILL $!
	wait $!
	same 'as a shell would have it' ${signal#*:} $?
done

for nuls in 4 3000; do
	{ dd if=/dev/zero bs=$nuls count=1 && echo boot && cat box.snap; } >console.log 2>err
	same "a serial log after $nuls NULs" 'ip_rcv 400, memset 20' "$(rows console.log)"
	{ dd if=/dev/zero bs=$nuls count=1 && cat my.map; } >console.map 2>err
	same 'and a map in one' 'ip_rcv 200, memset 10' "$(rows -m console.map raw)"
done

encoded() {
	{ echo 'root@box:~# send /proc/profile' && printf '%s\r\n' "$2"; } >encoded
	refuse 1 "$1" -m my.map encoded
}
encoded 'base64 -d' BAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
encoded uudecode 'begin 644 profile'
encoded 'xxd -r -p' "04$(printf '%058d' 0)"
encoded 'xxd -r -p' "$(od -An -tx1 raw | head -n 1)"
encoded 'xxd -r >' '00000000: 0400 0000 0000 0000 0000 0000 0000 0000  ................'
encoded 'send it again' "$(od -x raw | head -n 1)"
