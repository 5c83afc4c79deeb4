#include "system/links.h"

#include <inttypes.h>
#include <net/if.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/files.h"
#include "base/lines.h"
#include "base/parse.h"
#include "system/kernel_files.h"

#define ETHTOOL_REQUEST 0x8946
#define GET_FEATURES 0x3a
/* An access concentrator has thousands, and each takes ten files. Beyond these, only hardware is
 * read. */
#define MOST_VIRTUAL_LINKS 64

static void add_first_word(struct text *words, const char *folder, const char *file)
{
	char *content = read_if_there(folder, file), *cursor = content;
	const char *word = content ? next_word(&cursor) : NULL;

	text_printf(words, "%s ", word && !starts_with(word, "INTERFACE=") ? word : "-");
	free(content);
}

static uint32_t offloads_off(int any_socket, const char *name)
{
	struct {
		uint32_t command, blocks, available, requested, active, fixed;
	} features = { .command = GET_FEATURES, .blocks = 1 };
	struct ifreq request = { .ifr_data = (void *)&features };

	snprintf(request.ifr_name, sizeof request.ifr_name, "%s", name);
	ioctl(any_socket, ETHTOOL_REQUEST, &request);
	return features.available & ~features.requested &
	       (OFFLOAD_GATHER | OFFLOAD_CHECKSUM | OFFLOAD_GSO | OFFLOAD_GRO | OFFLOAD_TSO);
}

static void add_link(struct grid *grid, const char *name, const char *folder, int any_socket)
{
	static const char *const files[LINK_OFFLOADS_OFF] = {
		"operstate", "speed",     "duplex",        "mtu",
		"uevent",    "tun_flags", "device/uevent", "queues/rx-0/rps_cpus"
	};
	char *changes = read_if_there(folder, "carrier_changes");
	struct text words = { 0 };
	uint64_t count = 0;

	parse_decimal(changes, &count);
	for (size_t i = 0; i < COUNT_OF(files); i++)
		add_first_word(&words, folder, files[i]);
	text_printf(&words, "%" PRIx32, offloads_off(any_socket, name));
	grid_add_number(grid, name, count, words.bytes);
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
			add_link(grid, tally_string(names, i), folder, any_socket);
		free(folder);
	}
	if (any_socket >= 0)
		close(any_socket);
}
