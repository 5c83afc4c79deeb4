#!/bin/sh
# watch and triage -i on a real terminal, which tmux provides.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=tests/scenes.sh
. "$tests/scenes.sh"
need tmux

terminal() {
	tmux -S "$PWD/socket" -f /dev/null "$@"
}

shows() {
	terminal capture-pane -p >screen && grep -q -- "$1" screen
}

sees() {
	holds "the screen shows '$1'" eventually shows "$1" || cat screen
}

misses() {
	holds "the screen loses '$1'" eventually not shows "$1" || cat screen
}

press() {
	terminal send-keys "$@"
}

enter() {
	press "clear; $1" Enter
}

# The first interval is shown even in a pause, and then stays. This ends it.
freeze_first_interval() {
	press p d 0.1 Enter x
	sees '^PAUSED'
	misses 'Measuring'
}

is_restored() {
	enter "stty -g >after; echo '$1' is over"
	sees "^$1 is over"
	holds "$1 restores the modes" cmp -s before after
	same "$1 restores the cursor and wrapping" '1 1' "$(terminal display-message -p '#{cursor_flag} #{wrap_flag}')"
}

machine box 10 32:30
terminal new-session -d -x 80 -y 24 sh
background=$(terminal display-message -p '#{pid}')
enter "stty -g >before; TERM=vt100 '$KTICKS' watch --root box -i 1; stty -g >after; echo status \$?"
sees 'No ticks were counted'
buffer box/proc/profile le 4 256 32:530 64:100
sees '500  *83.3  *83.3  *+500  memset  *####'
terminal resize-window -x 50 -y 20
holds 'it follows a resize' eventually shows '^Linux 6.1.0-test, /proc/profile, 4-byte buckets,$'
press q
sees 'status 0'
holds 'q restores the terminal' cmp -s before after

terminal resize-window -x 80 -y 24
enter "'$KTICKS' watch --root box -i 60"
sees 'q quits'
press C-z
sees Stopped
is_restored Ctrl-Z
enter fg
sees 'q quits'
press C-c
misses 'q quits'
is_restored Ctrl-C
for signal in TERM HUP QUIT USR1 ABRT; do
	enter "sh -c 'echo \$\$ >pid; exec \"\$0\" watch --root box -i 60' '$KTICKS'"
	sees 'q quits'
	kill -s $signal "$(cat pid)"
	misses 'q quits'
	is_restored $signal
done

# A router whose kticks.ko is played through a FIFO. 100 ticks: 40 idle, 50 of packets, and 10
# of a daemon.
scene
cp -R old router
rm router/proc/profile
mkfifo router/proc/kticks
exec 3<>router/proc/kticks
printf '%s\n' 'kticks-samples 1' 'period-ns 10000000' 'return-address exact' >&3
# At any other rate kticks would write its wish to the FIFO, and read it back.
watch_router() {
	enter "KTICKS_AS_LIVE=1 TERM=vt100 '$KTICKS_TOOLS/kticks-faulty' watch --root router --source kmod -i 600 --rate 491"
	sees 'Measuring'
}
samples() {
	awk -v count="$1" -v line="$2" 'BEGIN { while (count--) print line }' >&3
}
watch_router
samples 40 '1 idle c0001040 0 swapper/1'
samples 20 '0 softirq c0001104 c0001204 swapper/0'
samples 10 '0 softirq c0001110 c0001204 swapper/0'
samples 15 '0 softirq c0001180 c0001108 swapper/0'
samples 5 '0 softirq c00011d0 c0001108 swapper/0'
samples 10 '1 task c0001084 c0001344 confd'
interface router 999704 10000 0 14000
cp new/proc/stat new/proc/uptime router/proc
freeze_first_interval
sees '^busy: 5.0% of the time on 2 CPUs'
sees '^packets/s: 1000 in, 0 out, 500 dropped'
sees '^alarm: eth0 '
sees '^By function: 5 rows, 100 ticks, 100.0%'
sees '^>  *40  *40.0 .* default_idle'
press i
sees '^By function, without idle: 4 rows, 60 ticks, 100.0%'
sees '^>  *30  *50.0 .* ip_rcv'
press Down j Up
sees '^>  *15 .* ip_forward'
press End
sees '^>  *5 .* nf_hook_slow'
press Home Enter
sees '^Inside ip_rcv'
sees '60% < __do_softirq'
sees 'It calls ip_forward 30%, nf_hook_slow 10%'
sees '20  *66.7  *+0x4'
sees '10  *33.3  *+0x10'
press Escape / ' ' I P _
sees "with 'IP_': 2 of 4 rows, 45 ticks, 75.0%"
misses memset
press Enter
sees '^PAUSED'
press Escape
sees memset
press g g
sees '^>  *45  *75.0 .* routing'
press Right
sees '^By function, in subsystem routing, without idle: 2 rows, 45 ticks'
press Left g
sees '^>  *50 .* 0  '
press g Down
sees '^>  *10 .* confd'
press Enter
sees '^>  *10 .* memset'
press n
sees 'Try: '
press n '?'
sees '^g, Tab  *group by'
press Escape s C-u kept.snap Enter
sees 'Saved the whole interval as kept.snap'
same 'the snapshot' 'default_idle 40, ip_rcv 30, ip_forward 15, memset 10, nf_hook_slow 5, __do_softirq 0, tcp_ack.isra.0 0' "$(rows kept.snap)"
press s C-u before Enter
sees 'Not saved: before exists'
press d never Enter
sees 'That is no interval'

# What a slow line has to carry: two rows for the cursor, and nothing for a key that does nothing.
press Escape i g g Home
sees '^>  *40 .* default_idle'
terminal pipe-pane "cat >'$PWD/sent'"
press x x Down
sees '^>  *30 .* ip_rcv'
eventually grep -q '> .*ip_rcv' sent
terminal pipe-pane
holds 'only what changed is sent' between 100 "$(wc -c <sent)" 200
holds 'and only VT100 codes' not grep -q "$(printf '\033')\\[[0-9;?]*[^0-9;?HKJmhl]" sent
terminal resize-window -x 60 -y 12
press End
sees '^>  *5 .* nf_hook_slow'
misses default_idle
terminal resize-window -x 80 -y 24
sees default_idle
press p
sees '^By function: 0 rows'
press q
misses 'q quits'

cp -R old calm
enter "TERM=vt100 '$KTICKS' triage --root calm -i 0.1; echo status \$?"
sees 'q quits'
first=$(sed 1q screen)
misses "$first"
same 'triage redraws' 1 "$(grep -c '^Linux 6.1.0-test' screen)"
press q
sees 'status 0'
is_restored triage
enter "'$KTICKS' triage --root calm -i 600 --fail-above drops=100; echo status \$?"
sees Measuring
interface calm 999704 10000 0 14000
cp new/proc/stat new/proc/uptime calm/proc
press d 0.1 Enter
sees '^kticks: drops is 500.0, which is above the limit'
sees 'status 3'

enter "TERM=dumb '$KTICKS' box; '$KTICKS' box -f pprof"
sees 'pprof is a binary format'
holds 'no bars on a dumb terminal' not grep -q '##' screen
enter "NO_COLOR=1 '$KTICKS' box; echo 'over' again"
sees 'over again'
same 'no colour when asked' 0 "$(terminal capture-pane -p -e | grep -c "$(printf '\033')")"
