#!/bin/sh
# kticks-ssh, with a stand-in for ssh that runs the router's shell on this machine. That only reads
# this machine's /proc, and its insmod is a stand-in too.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
need musl-gcc busybox dash
[ "$(uname -m)" = x86_64 ] || skip 'the stand-ins are for x86-64'
export XDG_CACHE_HOME="$PWD/cache" KTICKS TMPDIR="$PWD/laptop"
mkdir bin tools router laptop
for tool in cat chmod dd grep head md5sum mkdir rm sed sleep tr zcat; do
	ln -s "$(command -v busybox)" tools/$tool
done

# script FILE LINE...
script() {
	file=$1
	shift
	rm -f "$file"
	put "$file" '#!/bin/sh' "$@"
	chmod +x "$file"
}
honest_ssh() {
	script bin/ssh "printf '<%s>' \"\$@\" >>$PWD/calls; echo >>$PWD/calls" 'echo Welcome' \
		"exec env PATH=$PWD/tools TMPDIR=\${ROUTER_TMP:-$PWD/router} $(command -v dash)"
}
# router_is MACHINE RELEASE
router_is() {
	script tools/uname "[ \$1 = -m ] && echo '$1' || echo '$2'"
}
honest_ssh
router_is x86_64 6.1.0
script tools/insmod "echo insmod >>$PWD/calls"
script tools/rmmod "echo rmmod >>$PWD/calls"
PATH=$PWD/bin:$PATH

over_ssh() {
	: >calls
	"$top/contrib/kticks-ssh" "$@" >out 2>err
	status=$? last="kticks-ssh $*"
	same "$last leaves nothing" '' "$(find router laptop -mindepth 1)"
}
refuses() {
	expected=$1 message=$2
	shift 2
	over_ssh "$@"
	same "$last: its status" "$expected" $status
	says "$message"
}

over_ssh -o 'ProxyCommand=a b' -p2222 root@router triage -d 0.2 -f json
same 'one connection, with the options for ssh' '<-o><ProxyCommand=a b><-p><2222><-T><--><root@router><sh>' "$(cat calls)"
says 'building kticks for x86_64'
says '"findings"'
says 'kticks-ssh: next:'
# shellcheck disable=SC2016 # it must not be run
odd='a $(touch ran); b.snap'
over_ssh router save -d0.2 -o "$odd"
omits building
says "wrote '$odd'"
holds 'an argument stays a name' kticks triage "$odd" -o verdict.txt
holds 'and is never run' [ ! -e ran ]
over_ssh router --post -d 0.2
holds 'the post is all of the output' not grep -Ev '^(    .*)?$' out

for host in 'router;touch ran' '' 'a b'; do
	refuses 2 'is no name of a host' "$host"
done
refuses 2 'no option that can come before the host' -d 5 router
refuses 2 'write that as --wait=5' --wait 5 router
refuses 2 'cannot take' router --source 'x;touch ran'
refuses 2 'takes a time' router -d '1;touch ran'
refuses 2 'none of report, triage' router readprofile
refuses 2 'save needs -o FILE' router save
refuses 1 'no such map' router -m missing.map
same 'those never connect' '' "$(cat calls)"

# Without the program, the shell collects.
collects() {
	over_ssh router triage -d 1 -f tsv
	says "$1"
	says 'going on with the shell alone'
	same "$1: there is a verdict" '0 id' "$status $(cut -f 1 out | sed 1q)"
}
export ROUTER_TMP=/nonexistent
collects 'temporary folder cannot take it'
unset ROUTER_TMP
router_is armv7l 6.1.0
export ZIG=none
collects 'micromamba create'
router_is x86_64 6.1.0
mv tools/chmod chmod
script tools/chmod :
collects 'the router cannot run it'
mv chmod tools/chmod
script tools/head 'exit 1'
over_ssh router triage -d 0.2
omits 'shell alone'

for signal in TERM HUP; do
	"$top/contrib/kticks-ssh" router -d 100 >out 2>err &
	eventually grep -q 'measuring for' err
	kill -$signal $!
	wait $!
	same "$signal leaves nothing" '' "$(find router laptop -mindepth 1)"
	holds 'nor any process' not grep -qs "$PWD/route[r]/" /proc/[0-9]*/cmdline
	: >err
done

# module BYTES_OF_THE_PROCESSOR VERMAGIC: enough of an ELF file to tell what it is for.
module() {
	{ printf '\177ELF\2\1' && head -c 12 /dev/zero && printf "%b\\0kticks-samples\\0vermagic=%s\\0" "$1" "$2"; } >k.ko
}
module '\076\0' '6.1.1 SMP'
refuses 1 "its release is '6.1.1', and the router's is '6.1.0'" --module k.ko router
module '\050\0' '6.1.0 SMP'
refuses 1 "its processor is 'arm'" --module k.ko -4 -p2222 -o "ProxyCommand=a b'c" router
says "--module kticks.ko -4 -p 2222 -o 'ProxyCommand=a b'\\''c' router triage"
holds 'a wrong module never gets to insmod' not grep insmod calls
refuses 1 'is no kticks.ko' --module "$KTICKS" router

# A router that means harm: it names a file outside the folder, and drives the terminal.
# shellcheck disable=SC2016 # for the stand-in
script bin/ssh 'mark=$(sed -n "/^mark=.*serve/{s/mark=//;s/;.*//p;q;}")' \
	'printf "%s\n" "$mark machine \$(touch ran)" "$mark done 0"' 'read -r _' 'printf "\033]0;title\007" >&2' \
	'printf "%s\n" "$mark done 0" "" "$mark window/../../../escaped" data "" "$mark end 0"'
refuses 1 'sent no counters' router
same 'what it sends is only data' '' "$(find . -name escaped -o -name ran)$(tr -cd '\033\007' <err)"

script bin/ssh 'echo "Unable to negotiate: no matching host key type found. Their offer: ssh-rsa" >&2; exit 255'
refuses 1 '-o HostKeyAlgorithms=+ssh-rsa' router
