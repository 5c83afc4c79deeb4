# shellcheck shell=sh
# The runner for command tests. A test script sources this file, which puts it in an
# empty folder of its own, and then makes checks:
#
#   expect NAME ARGUMENT... <<END   kticks exits 0 and prints exactly that
#   refuse STATUS TEXT ARGUMENT...  it exits so, says TEXT, and prints no result
#   run ARGUMENT...                 leaves ./out, ./err and $status for the checks below
#   same NAME EXPECTED ACTUAL, says TEXT, omits TEXT, holds NAME COMMAND...
#
# A chain of && ends in || exit, or a step that failed would skip the rest in silence.
#
# KTICKS is the program, and KTICKS_EMULATOR what runs it, if anything.
set -u
LC_ALL=C TZ=UTC0
export LC_ALL TZ

tests=$(cd "$(dirname "$0")/.." && pwd)
top=$(dirname "$tests")
fixtures=$tests/fixtures
: "${KTICKS:=$PWD/kticks}" "${KTICKS_EMULATOR:=}" "${KTICKS_TOOLS:=$PWD/tests/bin}"
export top fixtures KTICKS KTICKS_EMULATOR KTICKS_TOOLS
passed=0 failed=0 status=0 background=
work=$(mktemp -d) && cd "$work" || exit 99

conclude() {
	code=$?
	# shellcheck disable=SC2086 # a list of process numbers
	[ -z "$background" ] || kill $background 2>/dev/null
	cd / && chmod -R u+rwx "$work" && rm -rf "$work"
	[ "$code" -ne 77 ] || [ "$failed" -gt 0 ] || exit 77
	[ "$code" -eq 0 ] || echo "FAILED: it stopped with status $code, some way after '${name:-the start}'"
	echo "$(basename "$0" .sh): $passed passed, $failed failed"
	[ "$code" -eq 0 ] && [ "$failed" -eq 0 ] && [ "$passed" -gt 0 ] || exit 1
	exit 0
}
trap conclude EXIT

# Where every input is meant to be installed, a skip is a failure.
skip() {
	echo "skipped: $*"
	[ -z "${KTICKS_NO_SKIP:-}" ] || exit 1
	exit 77
}

need() {
	for program; do
		command -v "$program" >/dev/null || skip "$program is not installed"
	done
}

kticks() {
	${KTICKS_EMULATOR:+"$KTICKS_EMULATOR"} "$KTICKS" "$@"
}

# Runs kticks in the background, with $! as its own process number.
spawn() {
	${KTICKS_EMULATOR:+"$KTICKS_EMULATOR"} "$KTICKS" "$@" >spawned.out 2>spawned.err &
	background="$background $!"
}

run() {
	kticks "$@" >out 2>err
	status=$?
	last="kticks $*"
}

holds() {
	name=$1
	shift
	if "$@"; then
		passed=$((passed + 1))
	else
		failed=$((failed + 1))
		echo "FAILED: $name"
		return 1
	fi
}

same() {
	holds "$1" [ "$2" = "$3" ] || printf -- '--- expected\n%s\n--- got\n%s\n' "$2" "$3"
}

# Lines are joined first, since notes are wrapped.
mentions() {
	cat out err | sed 's/ \\$//' | tr '\n' ' ' | tr -s ' ' | grep -qF -- "$1"
}

not() {
	! "$@"
}

says() {
	holds "$last says '$1'" mentions "$1" || cat out err
}

omits() {
	holds "$last omits '$1'" not mentions "$1" || cat out err
}

# Tabs in the output are written as spaces in what is expected.
expect() {
	name=$1
	shift
	run "$@" </dev/null
	same "$name" "$(cat) (exit 0)" "$(tr '\t' ' ' <out) (exit $status)"
}

refuse() {
	wanted=$1 text=$2
	shift 2
	run "$@"
	same "$last exits" "$wanted, 0 bytes" "$status, $(($(wc -c <out))) bytes"
	says "$text"
}

# columns NAME... prints those columns of the TSV on standard input, without the header.
columns() {
	awk -F '\t' -v names="$*" '
		NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; count = split(names, name, " "); next }
		{ for (i = 1; i <= count; i++) printf "%s%s", $(at[name[i]]), i < count ? " " : "\n" }'
}

# rows ARGUMENT... gives a report as "FUNCTION TICKS, FUNCTION TICKS".
rows() {
	kticks "$@" -f tsv 2>err | columns function ticks | joined
}

# first_alarm INPUT gives "ID: TITLE: EVIDENCE", or "calm".
first_alarm() {
	kticks triage "$1" -f tsv 2>err | awk -F '\t' '$2 == "yes" { print $1 ": " $3 ": " $4; found = 1; exit } END { if (!found) print "calm" }'
}

joined() {
	awk '{ printf "%s%s", (NR > 1 ? ", " : ""), $0 }'
}

total() {
	columns ticks | awk '{ sum += $1 } END { printf "%.0f\n", sum }'
}

# numbers FIRST LAST, since seq is not POSIX.
numbers() {
	awk -v first="$1" -v last="$2" 'BEGIN { while (first <= last) print first++ }'
}

between() {
	awk -v low="$1" -v value="$2" -v high="$3" 'BEGIN { exit !(value != "" && low <= value + 0 && value + 0 <= high) }'
}

# Waits for a condition, not for a time. The limit only turns a hang into a failure.
eventually() {
	tries=0
	until "$@" 2>/dev/null; do
		tries=$((tries + 1))
		[ "$tries" -lt 600 ] || return 1
		sleep 0.1
	done
}

# words le|be COUNT [INDEX:VALUE...] prints that many 32-bit words.
words() {
	order=$1 count=$2
	shift 2
	# shellcheck disable=SC2059 # the format is the data
	printf "$(awk -v order="$order" -v count="$count" -v pairs="$*" 'BEGIN {
		for (i = split(pairs, pair, "[ :]"); i > 0; i -= 2) value[pair[i - 1]] = pair[i]
		for (i = 0; i < count; i++)
			for (byte = 0; byte < 4; byte++)
				printf "\\%03o", int(value[i] / 256 ^ (order == "le" ? byte : 3 - byte)) % 256
	}')"
}

# buffer FILE le|be STEP BUCKETS [BUCKET:COUNT...] replaces the file at once.
buffer() {
	file=$1 order=$2 step=$3
	shift 3
	mkdir -p "$(dirname "$file")"
	{ words "$order" 1 "0:$step" && words "$order" "$@"; } >"$file.new" && mv "$file.new" "$file"
}

# put FILE LINE... writes a file, and makes its folder.
put() {
	file=$1
	shift
	mkdir -p "$(dirname "$file")"
	printf '%s\n' "$@" >"$file"
}

# seal gives the snapshot on standard input the checksum that its lines call for. gzip's own
# trailer has that CRC, lowest byte first.
seal() {
	sed '/^end-of-snapshot/d' | tee unsealed
	awk '{ for (i = 1; i <= NF; i++) printf "%s ", $i; print "" }' unsealed | gzip | tail -c 8 |
		od -An -tx1 | awk '{ print "end-of-snapshot " $4 $3 $2 $1 }'
}

# machine DIR UPTIME [BUCKET:COUNT...] mirrors a Linux 6.1 with fixtures/System.map.
machine() {
	root=$1
	put "$root/proc/uptime" "$2 0.00"
	shift 2
	put "$root/proc/version" 'Linux version 6.1.0-test (builder) #1 SMP'
	put "$root/proc/cmdline" 'profile=2'
	put "$root/proc/stat" 'btime 1700000000'
	put "$root/proc/modules" 'hook 4096 0 - Live 0xf8000000'
	put "$root/proc/sys/kernel/random/boot_id" 'boot-one'
	cat "$fixtures/System.map" >"$root/proc/kallsyms"
	buffer "$root/proc/profile" le 4 256 "$@"
}
