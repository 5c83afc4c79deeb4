# shellcheck shell=sh
# shellcheck disable=SC2154 # kticks-ssh sets the variables
# The one connection of kticks-ssh: requests go out on descriptor 3, and answers come in on 4.

# ssh is left to itself for a moment, so that the router can clear up.
hang_up() {
	trap '' HUP INT PIPE TERM
	exec 3>&-
	if [ -n "${connection:-}" ]; then
		[ -n "${is_greeted:-}" ] || kill "$connection" 2>/dev/null
		for _ in 1 2 3 4 5 6 7 8 9 10; do
			kill -0 "$connection" 2>/dev/null || break
			sleep 0.3
		done
		kill "$connection" 2>/dev/null
	fi
	! grep -aqs "^$mark stuck" "$work/errors" || say 'the module could not be unloaded; on the router, run: rmmod kticks'
	rm -rf "$work"
}

tell_errors() {
	tail -n 20 "$work/errors" | printable >&2
}

lose_connection() {
	exec 3>&- 4<&-
	wait "$connection"
	connection=
	tell_errors
	if grep -q 'no matching host key type.*ssh-rsa' "$work/errors"; then
		fail "$host offers only ssh-rsa, which ssh no longer trusts. To allow it, put this before the host:" \
			'-o HostKeyAlgorithms=+ssh-rsa -o PubkeyAcceptedKeyTypes=+ssh-rsa'
	fi
	fail "the connection to $host failed; check that this works: ssh $host sh -c true"
}

# Keeps the facts of one answer, and gives its status.
read_answer() {
	while read -r first kind rest <&4; do
		[ "$first" = "$mark" ] || continue
		[ "$kind" != "done" ] || { [ "$rest" = 0 ]; return; }
		printf '%s %s\n' "$kind" "$rest" >>"$work/facts"
	done
	lose_connection
}

ask() {
	echo "$*" >&3 2>/dev/null
	read_answer
}

# send FILE NAME
send() {
	[ -n "$(fact takes)" ] || return
	echo "put $2 $(($(wc -c <"$1")))" >&3 2>/dev/null
	cat "$1" >&3 2>/dev/null
	read_answer
}

fact() {
	LC_ALL=C sed -n "s/^$1 //p" "$work/facts" | printable | sed -n '1s/ *$//p'
}

connect() {
	mkfifo "$work/to" "$work/from" && : >"$work/facts" || exit 1
	say "connecting to $host"
	(
		set -f
		IFS=$newline
		# shellcheck disable=SC2086 # a word on each line
		exec ssh $for_ssh -T -- "$host" sh
	) <"$work/to" >"$work/from" 2>"$work/errors" &
	connection=$!
	exec 3>"$work/to" 4<"$work/from"
	# The shell there has read all of this by the time that it answers.
	{
		cat "$top/contrib/ssh/router.sh"
		echo 'collect() {' && cat "$top/contrib/kticks-collect" && echo '}'
		echo "mark=$mark; serve; exit"
	} | sed '/^[[:space:]]*#/d' >&3 2>/dev/null
	read_answer
	is_greeted=yes
}

# The last answer is too long to read line by line, and ends with the connection.
read_last_answer() {
	# In the background, so that a signal is taken meanwhile.
	head -c 500000000 <&4 >"$work/answer" 3>&- &
	wait $!
	grep -aq "^$mark end " "$work/answer" || lose_connection
	exec 3>&- 4<&-
	wait "$connection"
	connection=
	grep -aq "^$mark end 0" "$work/answer"
}

# unpack makes files of what kticks-collect printed. No name can lead out of the folder.
unpack() (
	export LC_ALL=C
	at=
	exec 5<"$work/answer"
	# shellcheck disable=SC2013 # numbers
	for next in $(grep -ab "^$mark " "$work/answer" | cut -d : -f 1); do
		file=/dev/null header=
		if [ -n "$at" ]; then
			IFS= read -r header <&5
			case ${header#"$mark "} in
			*..* | *[!A-Za-z0-9._/@:+-]*) ;;
			window/*) file=$work/${header#"$mark "} ;;
			esac
			at=$((at + ${#header} + 1))
		fi
		[ -d "${file%/*}" ] || mkdir -p "${file%/*}"
		size=$((next - ${at:-0} - 1))
		if [ $size -gt 0 ]; then dd bs=$size count=1 <&5; fi >"$file"
		read -r _ <&5
		at=$next
	done 2>/dev/null
)
