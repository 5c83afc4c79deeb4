#!/bin/sh
# The morning after: the log of a guest router must give the four incidents of its night, and no others.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=tests/vm/guest.sh
. "$top/tests/vm/guest.sh"
PATH=$PATH:/usr/sbin
need cc ip nft

prepare_guest 6.1
add_module nf_tables
cc -O1 -o lab-load "$tests/vm/lab/load.c"
add_program lab-load
add_program "$(command -v ip)" IP
add_program "$(command -v nft)"
mkdir image/lab
cp "$tests/vm/lab/network.sh" "$tests/vm/lab/cases.sh" image/lab/
# Its clock counts instructions, so a busy host adds no incident of its own.
GUEST_MACHINE='-smp 1 -icount shift=3,sleep=off' boot_guest night tsc=reliable
cd results || exit 1

holds 'some of it is packed' [ -n "$(find night -name '*.fine')" ]
kticks triage night | tee screen
holds 'it fits the screen' awk 'length > 80 || NR > 24 { exit 1 }' screen
kticks triage night -f tsv >incidents 2>err
same 'the causes' 'not-kernel, process, netfilter, link-down' "$(columns id <incidents | joined)"
same 'the culprits' 'transcoder, confd, netfilter, wan' "$(columns title <incidents | cut -d ' ' -f 1 | joined)"

# A fault ends a moment into the next interval, which may therefore count too.
kticks night --timeline -f tsv 2>err | columns start time >intervals
columns start end <incidents | paste -d ' ' planted - | while read -r fault first last start end; do
	sed -n "${first}p" intervals | grep -q "^$start " && sed -n "$last,$((last + 1))p" intervals | grep -q " $end\$" || echo "$fault"
done >mistimed
same 'the times' '' "$(cat mistimed)"
kticks night --timeline
