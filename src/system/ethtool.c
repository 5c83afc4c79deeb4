#include "system/ethtool.h"

#include <ctype.h>
#include <net/if.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/parse.h"
#include "system/kernel_files.h"

#define ETHTOOL_REQUEST 0x8946
enum {
	GET_DRIVER = 3,
	GET_RINGS = 0x10,
	GET_STRINGS = 0x1b,
	GET_STATISTICS = 0x1d,
	GET_FEATURES = 0x3a
};
enum { STATISTICS_SET = 1, NAME_BYTES = 32, MOST_STATISTICS = 20000 };

/* ethtool_drvinfo. */
struct driver_info {
	uint32_t command;
	char driver[32], unused[144];
	uint32_t statistics, more_unused[3];
};

static int open_ethtool(const char *root)
{
	return is_live_root(root) ? socket(AF_INET, SOCK_DGRAM, 0) : -1;
}

static bool ask(int ethtool, const char *name, void *question)
{
	struct ifreq request = { .ifr_data = question };

	snprintf(request.ifr_name, sizeof request.ifr_name, "%s", name);
	return ioctl(ethtool, ETHTOOL_REQUEST, &request) == 0;
}

struct card ask_card(const char *root, const char *name)
{
	struct {
		uint32_t command, blocks, available, requested, active, fixed;
	} features = { .command = GET_FEATURES, .blocks = 1 };
	struct {
		uint32_t command, largest, other_largest[3], size, other_sizes[3];
	} rings = { .command = GET_RINGS };
	struct driver_info info = { .command = GET_DRIVER };
	struct card card = { .driver = "" };
	int ethtool = open_ethtool(root);

	ask(ethtool, name, &features);
	ask(ethtool, name, &rings);
	ask(ethtool, name, &info);
	close(ethtool);
	snprintf(card.driver, sizeof card.driver, "%.*s", (int)strcspn(info.driver, " "),
		 info.driver);
	card.offloads_off =
		features.available & ~features.requested &
		(OFFLOAD_GATHER | OFFLOAD_CHECKSUM | OFFLOAD_GSO | OFFLOAD_GRO | OFFLOAD_TSO);
	card.ring = rings.size;
	card.largest_ring = rings.largest;
	return card;
}

/* The kernel writes as many as the card has by then, so there is room for it to gain queues. */
static void add_statistics(struct grid *grid, int ethtool, const char *interface, size_t count)
{
	struct {
		uint32_t command, set, count;
		char names[][NAME_BYTES];
	} *strings = allocate(4 * count + 1, NAME_BYTES);
	struct {
		uint32_t command, count;
		uint64_t values[];
	} *numbers = allocate(4 * count + 1, sizeof(uint64_t));

	strings->command = GET_STRINGS;
	strings->set = STATISTICS_SET;
	numbers->command = GET_STATISTICS;
	if (!ask(ethtool, interface, strings) || !ask(ethtool, interface, numbers) ||
	    strings->count != numbers->count)
		count = 0;
	for (size_t i = 0; i < count && i < numbers->count; i++) {
		char *label = format_string("%s/%.32s", interface, strings->names[i]),
		     *name = label + strlen(interface);

		for (char *letter = name; *letter; letter++)
			*letter = (char)tolower((unsigned char)*letter);
		if (matches_any(PAUSE_STATISTICS " " LOSS_STATISTICS_OF_CARDS, name))
			grid_add_number(grid, label, numbers->values[i], NULL);
		free(label);
	}
	free(strings);
	free(numbers);
}

void gather_card_statistics(struct grid *grid, const char *root, const struct counters *before)
{
	const struct tally *names = &before->grids[COUNTER_LINKS].labels;
	int ethtool = open_ethtool(root);

	for (size_t i = 0; ethtool >= 0 && i < names->count; i++) {
		const char *name = tally_string(names, i);
		struct driver_info info = { .command = GET_DRIVER };

		grid_add_number(grid, PRESENCE_ROW, 0, NULL);
		if (!link_has(root, name, "device") || link_has(root, name, "phy80211") ||
		    !ask(ethtool, name, &info) || info.statistics == 0 ||
		    info.statistics > MOST_STATISTICS)
			continue;
		/* Those of a switch's ports, and of the card they hang on, come over a slow bus. */
		if (!before->is_series ||
		    !(equal(info.driver, "dsa") || link_has(root, name, "dsa")))
			add_statistics(grid, ethtool, name, info.statistics);
	}
	close(ethtool);
}
