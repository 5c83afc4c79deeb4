#!/bin/sh
# contrib/kticks-collect, with only cat and mkdir on its PATH.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

machine box 10 32:30
put box/sys/module/hook/sections/.text 0xf8000000
put box/proc/net/profile 'reading this would clear it'
put box/proc/net/dev 'eth0:'
mkdir bin
shell=$(command -v sh)
for tool in cat mkdir; do
	ln -s "$(command -v busybox || command -v $tool)" bin/$tool
done
if command -v busybox >/dev/null; then
	ln -s "$(command -v busybox)" bin/sh
	shell=$PWD/bin/sh
fi
env PATH="$PWD/bin" "$shell" "$top/contrib/kticks-collect" 'my copy' box >out 2>err
same 'it makes a folder that kticks reads' 'memset 30' "$(rows 'my copy')"
same 'with the counters and sections' 'eth0: 0xf8000000' "$(cat 'my copy/proc/net/dev' 'my copy/sys/module/hook/sections/.text' | xargs)"
holds 'and leaves /proc/net/profile alone' not [ -e 'my copy/proc/net/profile' ]
holds 'it does not overwrite a copy' not "$shell" "$top/contrib/kticks-collect" 'my copy' box 2>err

# The copy serves triage as the machine itself does.
put box/proc/net/snmp 'Ip: InReceives InHdrErrors' 'Ip: 9000 3000'
put box/proc/70/stat '70 (confd) S 1 1 1 0 -1 0 0 0 0 0 900 5 0 0 20 0 1 0 5 4096'
put box/proc/net/dev 'eth0: 1 9000 0 0 0 0 0 0 0 0 0 0 0 0 0 0'
put box/sys/class/net/eth0/mtu 1492
env PATH="$PWD/bin" "$shell" "$top/contrib/kticks-collect" second box >out 2>err
run triage second -f json
says '"cause": "bad-header", "rate": 300.00'
says '"process": "confd", "user": 90.0'
says '"mtu": 1492'
