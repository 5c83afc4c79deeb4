#!/bin/sh
# Makes the HTML pages that browser.py then uses in Chromium and Firefox.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=tests/logs.sh
. "$tests/logs.sh"
need chromium firefox-esr python3

# 1000 ticks: 400 idle, 500 of packets under softirqs, and 100 of a daemon.
put box/start/proc/uptime '10.00 0.00'
put box/proc/uptime '20.00 0.00'
put box/proc/version 'Linux version 6.1.0-test (builder) #1 SMP'
sed 's/nf_hook_slow/nf_hook_slow_with_a_name_that_goes_on_and_on/' "$fixtures/System.map" >box/proc/kallsyms
samples() {
	awk -v count="$1" -v line="$2" 'BEGIN { while (count--) print line }'
}
{
	printf '%s\n' 'kticks-samples 1' 'period-ns 10000000' 'return-address exact'
	samples 400 '1 idle c0001040 0 swapper/1'
	samples 200 '0 softirq c0001104 c0001204 swapper/0'
	samples 100 '0 softirq c0001110 c00011d4 swapper/0'
	samples 150 '0 softirq c0001180 c0001108 swapper/0'
	samples 50 '0 softirq c00011d0 c0001108 swapper/0'
	samples 100 '1 task c0001084 c0001344 confd'
} >box/proc/kticks
kticks box -o flat.html
kticks box --callers -o callers.html
kticks box --subsystem routing -o filtered.html
kticks box -n 2 -o short.html
kticks annotate ip_rcv box -o annotate.html
kticks modules box -o modules.html
kticks triage "$fixtures/version-1-router.snap" -o triage.html

sed 's,ip_rcv,</script></title><img/src=x/onerror=console.error(1)>",' "$fixtures/System.map" >box/proc/kallsyms
kticks box --callers -o hostile.html

# An hour from 22:14:20 UTC with a flood in it, then six hours off, and another hour.
minutes night 1 60
minutes night 30 31 softirq=100 rules=5500 received=60000 sent=60000
minutes night 61 120 boot=two booted=60 shift=21600
kticks compare night/kticks-0000000001.snap night/kticks-0000000030.snap -o compare.html
TZ=IST-5:30
kticks night -o night.html
kticks night --timeline -o timeline.html
kticks triage night -o incidents.html

holds 'in Chromium' python3 -B "$tests/peers/browser.py"
holds 'in Firefox' env KTICKS_BROWSER=firefox python3 -B "$tests/peers/browser.py"
