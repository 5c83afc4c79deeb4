#include "system/links.h"

#include <inttypes.h>
#include <net/if.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/files.h"
#include "base/lines.h"
#include "base/parse.h"
#include "system/kernel_files.h"
#include "system/network.h"

#define ETHTOOL_REQUEST 0x8946
enum { GET_DRIVER = 3, GET_FEATURES = 0x3a, DRIVER_INFO_BYTES = 196 };
/* An access concentrator has thousands, and each takes ten files. Beyond these, only hardware is
 * read. */
#define MOST_VIRTUAL_LINKS 64

/* A mirror has no socket, and the answer then stays as it was. */
static void ask_ethtool(int any_socket, const char *name, void *question)
{
	struct ifreq request = { .ifr_data = question };

	snprintf(request.ifr_name, sizeof request.ifr_name, "%s", name);
	ioctl(any_socket, ETHTOOL_REQUEST, &request);
}

static uint32_t offloads_off(int any_socket, const char *name)
{
	struct {
		uint32_t command, blocks, available, requested, active, fixed;
	} features = { .command = GET_FEATURES, .blocks = 1 };

	ask_ethtool(any_socket, name, &features);
	return features.available & ~features.requested &
	       (OFFLOAD_GATHER | OFFLOAD_CHECKSUM | OFFLOAD_GSO | OFFLOAD_GRO | OFFLOAD_TSO);
}

/* Virtual interfaces that have no DEVTYPE, such as ifb and macvlan, tell their kind this way. */
static void add_driver(struct text *words, int any_socket, const char *name)
{
	struct {
		uint32_t command;
		char driver[DRIVER_INFO_BYTES - sizeof(uint32_t)];
	} info = { GET_DRIVER, "" };

	ask_ethtool(any_socket, name, &info);
	text_printf(words, info.driver[0] ? "DRIVER=%.*s " : "- ", (int)strcspn(info.driver, " "),
		    info.driver);
}

/* False, and adds nothing, if the file has none. */
static bool add_first_word(struct text *words, const char *folder, const char *file)
{
	char *content = read_if_there(folder, file), *cursor = content;
	const char *word = content ? next_word(&cursor) : NULL;
	bool has_word = word && !starts_with(word, "INTERFACE=");

	if (has_word)
		text_printf(words, "%s ", word);
	free(content);
	return has_word;
}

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
	struct error ignored = { 0 };
	struct tally lowers = { 0 };
	struct tally_entry *sorted;

	visit_folder(folder, add_lower, &lowers, &ignored);
	sorted = tally_sorted(&lowers);
	for (size_t i = 0; i < lowers.count && i < MOST_LOWERS; i++)
		text_printf(words, "%c%s", i ? '/' : ' ', (const char *)sorted[i].key);
	text_printf(words, "%s %s", lowers.count ? "" : " -",
		    readlink(link, master, sizeof master - 1) > 0 ? base_name(master) : "-");
	free(sorted);
	free(link);
	tally_deinit(&lowers);
	error_deinit(&ignored);
}

static void describe_link(struct text *words, const char *name, const char *folder, int any_socket)
{
	static const char *const files[LINK_OFFLOADS_OFF] = {
		"operstate", "speed",     "duplex",        "mtu",
		"uevent",    "tun_flags", "device/uevent", "queues/rx-0/rps_cpus"
	};

	for (size_t i = 0; i < COUNT_OF(files); i++) {
		if (add_first_word(words, folder, files[i]))
			continue;
		if (i == LINK_TYPE && !exists_under(folder, "device"))
			add_driver(words, any_socket, name);
		else
			text_add(words, "- ");
	}
	text_printf(words, "%" PRIx32, offloads_off(any_socket, name));
	add_neighbours(words, folder);
}

static void add_link(struct grid *grid, const char *name, const char *folder, int any_socket,
		     bool is_only_start)
{
	char *changes = read_if_there(folder, "carrier_changes");
	struct text words = { 0 };

	if (!is_only_start)
		describe_link(&words, name, folder, any_socket);
	grid_add_number(grid, name, decimal_or_zero(changes), words.bytes);
	text_deinit(&words);
	free(changes);
}

void gather_links(struct grid *grid, const char *root, const struct counters *before)
{
	const struct tally *names = &before->grids[COUNTER_INTERFACES].labels;
	int any_socket = is_live_root(root) ? socket(AF_INET, SOCK_DGRAM, 0) : -1;

	for (size_t i = 0; i < names->count; i++) {
		char *folder = format_string("%s/sys/class/net/%s", root, tally_string(names, i));

		if (i < MOST_VIRTUAL_LINKS ? is_folder(folder) : exists_under(folder, "device"))
			add_link(grid, tally_string(names, i), folder, any_socket,
				 before->is_only_start);
		free(folder);
	}
	if (any_socket >= 0)
		close(any_socket);
}
