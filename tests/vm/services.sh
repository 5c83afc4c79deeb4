#!/bin/sh
# The service units in contrib, under this machine's systemd as a guest's first process.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=tests/vm/guest.sh
. "$top/tests/vm/guest.sh"
need /lib/systemd/systemd systemctl

prepare_guest 6.1
add_program /lib/systemd/systemd
add_program "$(command -v systemctl)"
units=image/etc/systemd/system
mkdir -p $units image/run image/var/log image/var/lib/prometheus/node-exporter image/usr/bin image/usr/sbin
ln -s /bin/busybox image/usr/bin/env
mv image/bin/kticks image/usr/sbin/
cp "$top/contrib/systemd/kticks-log.service" "$top/contrib/prometheus/kticks-metrics.service" $units
for target in sysinit basic multi-user shutdown; do
	put $units/$target.target '[Unit]' "Description=$target"
done
put $units/job.service '[Service]' 'ExecStart=/run-job'
mv image/init image/run-job
# A unit's private mounts cannot be made on the initramfs itself.
cat >image/init <<'END'
#!/bin/busybox sh
/bin/busybox --install -s /bin
files=$(ls /)
mkdir /new && mount -t tmpfs root /new && cp -a $files /new
exec switch_root /new /bin/systemd --unit=job.service
END
chmod +x image/init
boot_guest services tsc=reliable

same 'both start' 'active, active' "$(joined <results/started)"
same 'and may write nowhere else' 'ro, ro' "$(joined <results/mounts)"
holds 'the metrics have the load' grep -q '^kticks_function_ticks_total{.*chacha_permute' results/kticks.prom
same 'both stop cleanly' 'success, success' "$(joined <results/stopped)"
same 'no stale metrics are left' '' "$(cat results/metrics-left)"
same 'the log is private' 700 "$(cat results/mode)"
same 'it has the load' chacha_permute "$(kticks results/journal -f tsv 2>err | top_function)"
same 'and an interval from each start' 2 "$(kticks results/journal --timeline -f tsv 2>err | columns ticks | wc -l)"
