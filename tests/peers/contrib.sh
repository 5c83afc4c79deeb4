#!/bin/sh
# The integrations in contrib, each with its own tool.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
PATH=$PWD/bin:$PATH:/usr/sbin:/sbin
need mkinitramfs unmkinitramfs dracut systemd-analyze start-stop-daemon bash cpio
[ "$(id -u)" -eq 0 ] || skip 'initramfs tools need root'
mkdir bin && cp "$KTICKS" bin/kticks
sample=$top/contrib/sample.snap

# An unpacked image must run kticks with its own libraries.
runs_in() {
	cp "$sample" "$1/sample"
	same "$1" "$(kticks "$sample" -n 3)" "$(chroot "$1" /usr/sbin/kticks /sample -n 3)"
}

mkdir -p tools/hooks tools/scripts tools/conf.d
put tools/initramfs.conf MODULES=list BUSYBOX=n COMPRESS=gzip
cp "$top/contrib/initramfs-tools/kticks" tools/hooks/
# mkinitramfs sets a PATH of its own.
put tools/conf.d/path "PATH=$PWD/bin:\$PATH"
# It also insists on a kernel's configuration in /boot, which a private mount provides.
put boot/config-0.0-none CONFIG_RD_GZIP=y
unshare -m sh -c 'mount --bind boot /boot && "$@"' sh \
	mkinitramfs -d "$PWD/tools" -o "$PWD/tools.img" 0.0-none >log 2>&1 || cat log
unmkinitramfs tools.img initramfs-tools
runs_in initramfs-tools

cp -r /usr/lib/dracut base
cp -r "$top/contrib/dracut" base/modules.d/90kticks
mkdir dracut
dracutbasedir=$PWD/base DRACUT_PATH="$PWD/bin /usr/sbin /usr/bin /sbin /bin" dracut --no-kernel --no-compress --no-hostonly \
	--no-early-microcode --tmpdir "$PWD" --modules kticks dracut.img >log 2>&1 || cat log
(cd dracut && cpio --quiet -id <../dracut.img)
runs_in dracut

# Each unit's command is run as well, with its paths moved here.
machine box 10
for unit in systemd/kticks-log.service prometheus/kticks-metrics.service; do
	same "$unit" '' "$(systemd-analyze verify --man=no "$top/contrib/$unit" 2>&1 | grep kticks)"
	# shellcheck disable=SC2046 # several words
	holds "$unit runs" $(sed -n 's/^ExecStart=//p' "$top/contrib/$unit" | sed 's,/var/[a-z/-]*/kticks,made,; s/--source sampler --rate 97//') --root box -i 0.01 -c 1 2>err
done
holds 'and writes' ls made/kticks-0000000001.snap made.prom >/dev/null

service() {
	KTICKS=$PWD/bin/kticks FOLDER=$PWD/journal OPTIONS="--root $PWD/box" PIDFILE=$PWD/pid "$top/contrib/init.d/kticks-log" "$1"
}
service start
same 'the init script starts' running "$(service status)"
service stop
same 'and stops, with the last interval written' 'stopped journal/kticks-0000000001.snap' "$(service status) $(echo journal/*)"

completes() {
	# shellcheck disable=SC2016 # for bash
	same "completion of '$1'" "$2" "$(bash -c '. "$0"; read -ra COMP_WORDS <<<"kticks $1"; [[ $1 != *" " ]] || COMP_WORDS+=("")
		COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _kticks; echo "${COMPREPLY[*]}"' "$top/contrib/bash-completion/kticks" "$1")"
}
completes re 'report reset readprofile'
completes 'log --m' '--map --max-size --max-age'
completes '--by ' 'function module subsystem cpu process context reason'
completes '-f p' 'post pprof prometheus'
completes 'triage --format ' 'table post tsv json html'
completes 'readprofile --hi' --histbin
