#!/bin/sh
# watch on a real terminal, which tmux provides.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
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

enter() {
	terminal send-keys "clear; $1" Enter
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
terminal send-keys q
sees 'status 0'
holds 'q restores the terminal' cmp -s before after

terminal resize-window -x 80 -y 24
enter "'$KTICKS' watch --root box -i 60"
sees 'q quits'
terminal send-keys C-z
sees Stopped
enter 'stty -g >suspended; fg'
sees 'q quits'
terminal send-keys C-c
enter 'stty -g >after; echo "over" now'
sees 'over now'
holds 'Ctrl-Z restores it' cmp -s before suspended
holds 'Ctrl-C restores it' cmp -s before after

enter "TERM=dumb '$KTICKS' box; '$KTICKS' box -f pprof"
sees 'pprof is a binary format'
holds 'no bars on a dumb terminal' not grep -q '##' screen
enter "NO_COLOR=1 '$KTICKS' box; echo 'over' again"
sees 'over again'
same 'no colour when asked' 0 "$(terminal capture-pane -p -e | grep -c "$(printf '\033')")"
