#include "system/links.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"
#include "base/lines.h"
#include "base/parse.h"
#include "system/ethtool.h"
#include "system/kernel_files.h"
#include "system/network.h"

/* An access concentrator has thousands, at ten files each. Beyond these, only hardware is read. */
#define MOST_VIRTUAL_LINKS 64

/* Before Linux 3.13 only a bond lists them, as its slaves. */
static bool add_lower(void *lowers, const char *entry)
{
	if (starts_with(entry, "lower_") || starts_with(entry, "slave_"))
		tally_intern(lowers, strchr(entry, '_') + 1);
	return true;
}

static void add_neighbours(struct text *words, const char *folder)
{
	char *link = path_under(folder, "master"), master[256] = "";
	struct tally lowers = { 0 };
	struct tally_entry *sorted;

	visit_folder(folder, add_lower, &lowers, IGNORED);
	sorted = tally_sorted(&lowers);
	for (size_t i = 0; i < lowers.count && i < MOST_LOWERS; i++)
		text_printf(words, "%c%s", i ? '/' : ' ', (const char *)sorted[i].key);
	text_printf(words, "%s %s", lowers.count ? "" : " -",
		    readlink(link, master, sizeof master - 1) > 0 ? base_name(master) : "-");
	free(sorted);
	free(link);
	tally_deinit(&lowers);
}

static char *describe_link(const char *root, const char *name, const char *folder)
{
	static const char *const files[LINK_OFFLOADS_OFF] = {
		"operstate", "speed",     "duplex",        "mtu",
		"uevent",    "tun_flags", "device/uevent", "queues/rx-0/rps_cpus"
	};
	struct card card = ask_card(root, name);
	bool has_virtual_driver = card.driver[0] && !exists_under(folder, "device");
	struct text words = { 0 };

	for (size_t i = 0; i < COUNT_OF(files); i++) {
		size_t before = words.length;

		add_first_word(&words, folder, files[i]);
		/* Those that have no DEVTYPE, such as ifb and macvlan, tell their kind by ethtool.
		 */
		if (i == LINK_TYPE && !starts_with(words.bytes + before, "DEVTYPE=")) {
			text_truncate(&words, before);
			text_printf(&words, has_virtual_driver ? "DRIVER=%s " : "- ", card.driver);
		}
	}
	text_printf(&words, "%" PRIx32, card.offloads_off);
	add_neighbours(&words, folder);
	text_printf(&words, " %" PRIu32 " %" PRIu32, card.ring, card.largest_ring);
	return words.bytes;
}

void gather_links(struct grid *grid, const char *root, const struct counters *before)
{
	const struct tally *names = &before->grids[COUNTER_INTERFACES].labels;

	for (size_t i = 0; i < names->count; i++) {
		const char *name = tally_string(names, i);
		char *folder = format_string("%s/sys/class/net/%s", root, name);

		if (i < MOST_VIRTUAL_LINKS ? is_folder(folder) : exists_under(folder, "device")) {
			char *changes = read_if_there(folder, "carrier_changes");

			grid_add_numbers(grid, name, (uint64_t[]){ decimal_or_zero(changes) }, 1,
					 before->is_only_start ? NULL
							       : describe_link(root, name, folder));
			free(changes);
		}
		free(folder);
	}
}
