# shellcheck shell=sh
# Ten seconds of written counter files, in ./old and ./new, for the tests of triage.

# cpus 'USER SYSTEM IDLE IRQ SOFTIRQ'... in jiffies, of which ten seconds have 1000.
cpus() {
	printf '%s\n' "$@" | awk '{ print "cpu" NR - 1, $1, 0, $2, $3, 0, $4, $5, 0 }' >new/proc/stat
}

# interface DIR BYTES PACKETS ERRORS DROPS, all received.
interface() {
	put "$1/proc/net/dev" 'Inter-| Receive | Transmit' "  eth0:$2 $3 $4 $5 0 0 0 0 0 0 0 0 0 0 0 0" '  dead: No statistics available.'
}

interrupts() {
	put "$1/proc/interrupts" '    CPU0  CPU1' " 16: $2 $3   GIC  27 Level     eth0, usb1" " 17: 5 5   GIC  28 Level     eth01" 'ERR: 0'
}

# softnet DIR PROCESSED DROPPED SQUEEZED
softnet() {
	printf '%08x %08x %08x 0 0 0 0 0 0\n' "$2" "$3" "$4" 0 0 0 >"$1/proc/net/softnet_stat"
}

# scene [BUCKET:COUNT...] starts from a healthy router that dropped packets long ago.
scene() {
	rm -rf old new
	machine old 100 && machine new 110 "$@"
	put old/proc/stat 'cpu0 0 0 0 0 0 0 0 0' 'cpu1 0 0 0 0 0 0 0 0'
	cpus '10 40 900 10 40' '0 0 1000 0 0'
	interface old 4294967000 0 0 9000 && interface new 999704 10000 0 9000
	interrupts old 0 0 && interrupts new 3000 1000
	softnet old 0 9000 9000 && softnet new 10000 9000 9000
}

busy() {
	scene "$@"
	cpus '0 100 0 0 900' '0 100 0 0 900'
}

finds() {
	same "$1" "$1" "$(kticks triage old new -f tsv 2>err | columns id | joined)"
}

# first_is ID TEXT [INPUT]: the first finding is that one, and the screen says TEXT.
first_is() {
	# shellcheck disable=SC2086 # one input or two
	same "$1 comes first" "$1" "$(kticks triage ${3:-old new} -f tsv 2>err | columns id | sed 1q)"
	# shellcheck disable=SC2086
	run triage ${3:-old new}
	says "$2"
	holds "$1 fits the screen" awk 'length > 80 || NR > 24 { exit 1 }' out
}

# process PID NAME USER SYSTEM [CHILDREN] has used so many jiffies, on CPU 0.
process() {
	put "old/proc/$1/stat" "$1 ($2) S 1 1 1 0 -1 0 0 0 0 0 0 0 0 0 20 0 1 0 5 4096 1 0 0 0 0 0 0 0 0 0 0 0 0 0 17 0"
	put "new/proc/$1/stat" "$1 ($2) S 1 1 1 0 -1 0 0 0 0 0 $3 $4 ${5:-0} 0 20 0 1 0 5 4096 1 0 0 0 0 0 0 0 0 0 0 0 0 0 17 0"
}
