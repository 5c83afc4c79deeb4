# shellcheck shell=sh
# shellcheck disable=SC2154 # kticks-ssh sets mark, and defines collect
# The router's side of kticks-ssh, for any BusyBox. It takes its requests as words, never as code.
# Each line of an answer starts with the mark, and the last is "done STATUS".

clean_up() {
	trap '' HUP INT PIPE TERM
	for process in $job $watcher; do kill "$process" 2>/dev/null; done
	wait
	[ -z "$is_loaded" ] || rmmod kticks || { sleep 1 && rmmod kticks; } ||
		echo "$mark stuck" >&2
	[ -z "$place" ] || rm -rf "$place"
}

# Neither reads past its count, since nothing more is sent until it has answered.
take() {
	if echo | head -c 1 >/dev/null 2>&1; then head -c "$1"; else dd bs=1 count="$1" 2>/dev/null; fi
}

describe() {
	echo "$mark machine $(uname -m)"
	echo "$mark release $(uname -r)"
	echo "$mark program $(take 6 </bin/sh)"
	[ ! -e /proc/kticks ] || echo "$mark sampling yes"
	echo | take 1 >/dev/null && echo "$mark takes files"
	[ ! -f /etc/openwrt_release ] || while read -r line; do echo "$mark firmware $line"; done </etc/openwrt_release
}

describe_kernel() {
	for file in /lib/modules/"$(uname -r)"/*.ko /lib/modules/"$(uname -r)"/kernel/*/*.ko; do
		[ -f "$file" ] && echo "$mark vermagic $(tr '\0' '\n' <"$file" | sed -n 's/^vermagic=//p')" && break
	done
	echo "$mark package $(cat /usr/lib/opkg/status /lib/apk/db/installed | sed -n '/^P[a-z]*: *kernel$/{n;p;}')"
	zcat /proc/config.gz >/dev/null && echo "$mark config $(zcat /proc/config.gz | grep '^CONFIG_.*=[ym0-9]' | md5sum)"
} 2>/dev/null

# All of it is read, even where there is no room for it.
put() {
	[ -n "$place" ] || { mkdir -m 700 "${TMPDIR:-/tmp}/$mark" && place=${TMPDIR:-/tmp}/$mark; }
	take "$2" | { { [ -n "$place" ] && cat >"$place/$1"; } || { cat >/dev/null; false; }; } && return
	[ -z "$place" ] || rm -f "$place/$1"
	false
}

# Some versions of insmod exit with 0 whatever happened.
load_module() {
	is_loaded=yes
	insmod "$place/kticks.ko"
	[ -e /proc/kticks ] || is_loaded=
	[ -n "$is_loaded" ]
}

# A shell takes no signal while it runs a command, but does while it waits for one.
step() {
	"$@" &
	job=$!
	wait $job
	set -- $?
	job=
	return "$1"
}

# Sets most to the largest gain of one interface since the last call, whose counts it is given.
# It takes only their last nine digits, which any shell can subtract.
count_received() {
	counts='' most=0
	while IFS=': ' read -r name bytes _; do
		case $name:$bytes in lo:* | *: | *:*[!0-9]*) continue ;; esac
		bytes=000000000$bytes
		bytes=1${bytes#"${bytes%?????????}"}
		counts="$counts $name=$bytes"
		for before; do
			[ "${before%=*}" = "$name" ] || continue
			gain=$(((bytes - ${before##*=} + 1000000000) % 1000000000))
			[ $gain -le $most ] || most=$gain
		done
	done </proc/net/dev
}

await_load() {
	count_received
	while [ $most -lt "$1" ]; do
		step sleep 1
		# shellcheck disable=SC2086 # a word for each interface
		count_received $counts
	done
}

# Unasked, save would take a histogram, which cannot see into modules.
save() {
	if [ -e /proc/profile ] && [ ! -e /proc/kticks ] && [ -e /proc/sys/kernel/perf_event_paranoid ]; then
		step "$place/kticks" save --source sampler "$@" -o - 2>/dev/null && return
	fi
	step "$place/kticks" save "$@" -o -
}

# measure BYTES_PER_SECOND COMMAND... is the last request. The end of the input calls it off.
measure() {
	exec 3<&0
	{ read -r _ <&3; kill $$; } >/dev/null 2>&1 &
	watcher=$!
	[ "$1" -eq 0 ] || await_load "$1"
	shift
	echo "$mark done 0"
	case $1 in
	save) "$@" ;;
	*) KTICKS_MARK=$mark step collect -d "$2" window ;;
	esac
	status=$?
	echo && echo "$mark end $status"
	exit
}

serve() {
	job='' watcher='' place='' is_loaded='' PATH=$PATH:/sbin:/usr/sbin
	trap clean_up EXIT
	trap 'exit 1' HUP INT PIPE TERM
	echo
	describe
	echo "$mark done 0"
	while read -r request words; do
		set -f
		# shellcheck disable=SC2086 # several words
		set -- $words
		set +f
		case $request in
		kernel) describe_kernel ;;
		put) put "$@" ;;
		try) chmod 700 "$place/kticks" && "$place/kticks" --version >/dev/null ;;
		load) load_module ;;
		measure) measure "$@" ;;
		esac
		echo "$mark done $?"
	done
}
