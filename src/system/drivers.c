#include "system/drivers.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"
#include "base/lines.h"
#include "base/parse.h"
#include "symbols/naming.h"
#include "system/kernel_files.h"
#include "system/links.h"

static void add_driver(struct tally *modules, const char *name)
{
	char *module = canonical_module_name(name);

	tally_intern(modules, module);
	free(module);
}

static void add_driver_line(struct tally *modules, const char *line)
{
	if (starts_with(line, "DRIVER="))
		add_driver(modules, line + strlen("DRIVER="));
}

static bool add_interface(void *modules, const char *folder)
{
	char *link = path_under(folder, "device/driver/module"), target[512] = "";
	char *uevent = NULL, *line;

	/* A copy made with cat has no links, but the driver usually has its module's name. */
	if (readlink(link, target, sizeof target - 1) > 0)
		add_driver(modules, base_name(target));
	else
		uevent = read_if_there(folder, "device/uevent");
	for (char *cursor = uevent; cursor && (line = next_line(&cursor));)
		add_driver_line(modules, line);
	free(uevent);
	free(link);
	return true;
}

void find_network_drivers(struct tally *modules, const struct counters *counters, const char *root)
{
	const struct grid *links = &counters->grids[COUNTER_LINKS];

	for (size_t row = 0; row < links->labels.count; row++) {
		const char *words[LINK_WORDS];
		char *copy = grid_row_words(&links->rows[row], words, LINK_WORDS);

		add_driver_line(modules, words[LINK_DEVICE]);
		free(copy);
	}
	if (root)
		walk_folder(root, "sys/class/net", "*", add_interface, modules);
}
