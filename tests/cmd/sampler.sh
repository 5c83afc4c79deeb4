#!/bin/sh
# The sampler on this machine, where that is allowed. It only reads.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
kticks check | grep -q '^sampler: usable' || skip 'the sampler is not usable here'

set -- dd if=/dev/zero of=/dev/null bs=65536 count=100000
kticks save --source sampler --rate 2000 -o plain.snap -- "$@" 2>err
run plain.snap
says 'sampler at 2000 Hz'
ticks=$(kticks plain.snap -f tsv 2>err | total)
holds 'there are samples' [ "$ticks" -gt 10 ]
says " $ticks ticks"
holds 'most are in the kernel image' [ "$(kticks plain.snap --module vmlinux -f tsv 2>err | total)" -gt $((ticks / 2)) ]

kticks save --callers --rate 1000 -o chains.snap -- "$@" 2>err
run chains.snap -f json
holds 'chains reach a system call' grep -q '"context": "syscall", "ticks": [1-9]\|cannot unwind' out
kticks merge -o both.snap plain.snap chains.snap 2>err
same 'a merge allows for the rates' $((ticks + 2 * $(kticks chains.snap -f tsv 2>err | total))) "$(kticks both.snap -f tsv 2>err | total)"

# Each of these lives for about a millisecond.
cp "$(command -v dd)" brief
# shellcheck disable=SC2016 # for the inner shell
set -- sh -c 'i=0; while [ $((i += 1)) -le 400 ]; do ./brief if=/dev/zero of=/dev/null bs=64k count=16 2>&-; done; true'
kticks save --rate 2000 -o brief.snap -- "$@" 2>err
holds 'short-lived processes keep their name' [ "$(kticks brief.snap --process brief -f tsv 2>err | total)" -gt 50 ]
holds 'and their command line is not kept' not grep -q /dev/zero brief.snap
run --by context -f tsv -- "$@"
holds 'contexts are found out when asked for' grep -q 'task$\|is not known' out err

run --cpu 0 -d 0.1
says 'Only CPU 0 was sampled'
refuse 1 'CPU 8000 is not online' --cpu 8000 -d 1
run triage -d 0.1
says 'sampler at 491 Hz'
