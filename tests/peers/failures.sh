#!/bin/sh
# log and watch, from each source: every system call fails in turn, by strace, and the disk fills.
# Where a call is made hundreds of times, an even sample of them fails, unless KTICKS_ALL_CALLS is set.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=tests/scenes.sh
. "$tests/scenes.sh"
need strace unshare timeout
faulty=$KTICKS_TOOLS/kticks-faulty
most=${KTICKS_ALL_CALLS:+100000}

scene 32:30 64:20
cp -R new router
rm router/proc/profile
put router/proc/kticks 'kticks-samples 1' 'period-ns 10000000' 'return-address exact' '0 softirq c0001104 c0001204 confd'
export KTICKS_AS_LIVE=1
# A coverage build would lose the other tests' counts to a call that fails while it adds its own.
export GCOV_PREFIX="$PWD/coverage" GCOV_PREFIX_STRIP=99
kticks log earlier --root new -i 0.001 -c 1

# It ends well or says why not, and what the folder held is still there, with no gap after it.
is_sound() {
	case $1 in
	0) ;;
	1) grep -q '^kticks: ' err || return ;;
	127) grep -qE 'error while loading|Fatal glibc error|cannot allocate' err || return ;;
	*) return 1 ;;
	esac
	cmp -s earlier/kticks-0000000001.snap journal/kticks-0000000001.snap &&
		kticks journal --timeline -f tsv 2>err | columns event >events && [ -s events ] && ! grep -q gap events
}

attempt() {
	rm -rf journal
	cp -R earlier journal
	timeout -s KILL 60 "$@" >out 2>err
}

# some_of COUNT
some_of() {
	awk -v count="$1" -v most="${most:-8}" 'BEGIN { for (i = count; i > 0; i -= 1 + int(count / most)) print i }'
}

# The calls that are left out cannot fail.
fail_each_call() {
	attempt strace -o calls "$faulty" "$@" || { cat err && exit 1; }
	sed -n 's/^\([a-z_0-9]*\)(.*/\1/p' calls | grep -vxE 'exit_group|execve|brk|arch_prctl|mprotect|get.*id|times|umask|rt_sig.*' |
		sort | uniq -c >counts
	trials=0 unsound=
	while read -r count call; do
		for number in $(some_of "$count"); do
			attempt strace -o /dev/null -e "trace=$call" -e "inject=$call:error=EIO:when=$number" "$faulty" "$@" </dev/null
			is_sound $? || unsound="$unsound $call:$number"
			trials=$((trials + 1))
		done
	done <counts
	echo "kticks $*: $trials calls failed in turn"
	same "kticks $*" 'many calls, none unsound:' "$([ $trials -gt 30 ] && echo many) calls, none unsound:$unsound"
}

fail_each_allocation() {
	number=1 unsound=
	while rm -f fired && attempt env KTICKS_FAULT=allocation:$number "$faulty" "$@"; status=$? && [ -e fired ]; do
		is_sound $status || unsound="$unsound $number"
		number=$((number + 1 + number * 2 / ${most:-8}))
	done
	same "kticks $*" 'many allocations, none unsound:' "$([ $number -gt 30 ] && echo many) allocations, none unsound:$unsound"
}

# The sampler only reads this machine's kernel.
set -- '--root new' '--root router --source kmod'
! kticks -d 0.01 --source sampler >out 2>err || set -- "$@" '--source sampler --callers'
for source; do
	for command in 'log journal --max-size 1M' 'watch -f json'; do
		# shellcheck disable=SC2086 # lists of words
		fail_each_call $command $source -i 0.001 -c 2
		# shellcheck disable=SC2086
		fail_each_allocation $command $source -i 0.001 -c 2
	done
done

# A file system of 256 KiB, which only this script sees.
mkdir disk
cat >fill <<'END'
mount -t tmpfs -o size=256k none disk && "$KTICKS" save -o disk/kept.snap old || exit
"$KTICKS" log disk/journal --root live -i 0.05 2>log.err &
logger=$!
until [ -e disk/journal/kticks-0000000003.snap ]; do sleep 0.05; done
kill -STOP $logger
head -c 262144 /dev/zero >>disk/filler 2>/dev/null
"$KTICKS" save -o disk/kept.snap new 2>save.err
echo $? >save.status
cp new/proc/profile live/proc/next && mv live/proc/next live/proc/profile
kill -CONT $logger
until ls disk/journal | grep -q '00000000[4-9][0-9]'; do sleep 0.05; done
rm disk/filler
until "$KTICKS" disk/journal 2>/dev/null | grep -q memset; do sleep 0.05; done
kill $logger
wait
cp -R disk left
END
cp -R old live
holds 'the logger goes on while the disk is full' timeout -s KILL 60 unshare -rm sh fill
same 'save fails, and says why' '1 1' "$(cat save.status) $(grep -c 'No space left' save.err)"
same 'the old file is whole' "$(kticks save -o - old)" "$(cat left/kept.snap)"
same 'the logger has lost no tick' 'memset 30, ip_rcv 20' "$(rows left/journal)"
same 'and nothing is left over' '' "$(find left -name '*.tmp')"

cat >fill <<'END'
mount -t tmpfs -o size=512k none disk && "$KTICKS" log disk/journal --root old -i 0.001 -c 300 "$@" 2>log.err || exit
df -k disk | awk 'END { print $4 }' >free
ls disk/journal | tail -n 1 >last
END
holds 'a log with no limit' unshare -rm sh fill
holds 'states its reserve' grep -q 'less than 51 KiB of its disk is free' log.err
holds 'and leaves it' between 51 "$(cat free)" 300
holds 'a limit above the size of the disk' unshare -rm sh fill --max-size 600K
holds 'does not stop the log' grep -q '0300\.' last
