#include "system/moment.h"

#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/lines.h"
#include "base/memory.h"
#include "base/parse.h"

const char *const counter_paths[FILE_COUNT] = {
	[FILE_UPTIME] = "proc/uptime",
	[FILE_STAT] = "proc/stat",
	[FILE_INTERRUPTS] = "proc/interrupts",
	[FILE_SOFTIRQS] = "proc/softirqs",
	[FILE_NET_DEV] = "proc/net/dev",
	[FILE_SOFTNET] = "proc/net/softnet_stat",
	[FILE_DEV_STAT] = "proc/net/dev_stat",
	[FILE_MODULES] = "proc/modules",
	[FILE_CONNTRACK_COUNT] = "proc/sys/net/netfilter/nf_conntrack_count",
	[FILE_CONNTRACK_MAX] = "proc/sys/net/netfilter/nf_conntrack_max",
	[FILE_IP_CONNTRACK_COUNT] = "proc/sys/net/ipv4/netfilter/ip_conntrack_count",
	[FILE_IP_CONNTRACK_MAX] = "proc/sys/net/ipv4/netfilter/ip_conntrack_max",
	[FILE_MAX_BACKLOG] = "proc/sys/net/core/netdev_max_backlog",
	[FILE_BUDGET] = "proc/sys/net/core/netdev_budget",
	[FILE_CLOCKSOURCE] = "sys/devices/system/clocksource/clocksource0/current_clocksource",
	[FILE_NET_PROFILE] = "proc/net/profile",
};

void moment_deinit(struct moment *moment)
{
	for (size_t i = 0; i < FILE_COUNT; i++)
		free(moment->files[i]);
	*moment = (struct moment){ 0 };
}

bool moment_read(struct moment *moment, const char *root, struct error *error)
{
	moment_deinit(moment);
	for (size_t i = 0; i < FILE_NET_PROFILE; i++)
		if (!read_small_file(root, counter_paths[i], &moment->files[i], error))
			return false;
	if (moment_boot_time(moment) && moment_uptime_ms(moment))
		moment->wall_ms = min_u64(
			moment_boot_time(moment) * 1000 + moment_uptime_ms(moment), LATEST_TIME_MS);
	return true;
}

void moment_copy(struct moment *copy, const struct moment *moment)
{
	moment_deinit(copy);
	for (size_t i = 0; i < FILE_COUNT; i++)
		if (moment->files[i])
			copy->files[i] = copy_string(moment->files[i]);
	copy->wall_ms = moment->wall_ms;
}

/* In thousandths: the number after `label`, on the first line that starts with both. */
static uint64_t number_after(const char *text, const char *label)
{
	for (; text; text = strchr(text, '\n')) {
		const char *number;
		uint64_t value;

		text += strspn(text, " \t\n");
		if (!starts_with(text, label))
			continue;
		number = text + strlen(label);
		number += strspn(number, " \t");
		if (scan_thousandths(&number, &value))
			return min_u64(value, LATEST_TIME_MS);
	}
	return 0;
}

uint64_t moment_uptime_ms(const struct moment *moment)
{
	return number_after(moment->files[FILE_UPTIME], "");
}

uint64_t moment_boot_time(const struct moment *moment)
{
	return number_after(moment->files[FILE_STAT], "btime") / 1000;
}

uint64_t moment_number(const struct moment *moment, enum counter_file file)
{
	return number_after(moment->files[file], "") / 1000;
}
