#include "system/drivers.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"
#include "base/lines.h"
#include "base/parse.h"
#include "symbols/naming.h"

struct scan {
	struct tally *modules;
	char *folder;
};

static void add_driver(struct scan *scan, const char *name)
{
	char *module = canonical_module_name(name);

	tally_intern(scan->modules, module);
	free(module);
}

/* A folder made with cat has no links, but uevent names the driver, which is usually the module. */
static void add_from_uevent(struct scan *scan, const char *device)
{
	char *content = read_if_there(device, "uevent"), *cursor;
	const char *line;
	for (cursor = content; cursor && (line = next_line(&cursor));)
		if (starts_with(line, "DRIVER="))
			add_driver(scan, line + strlen("DRIVER="));
	free(content);
}

static bool add_interface(void *context, const char *name)
{
	struct scan *scan = context;
	char *device = format_string("%s/%s/device", scan->folder, name);
	char *link = path_under(device, "driver/module"), target[512];
	ssize_t length = readlink(link, target, sizeof target - 1);

	if (length > 0) {
		target[length] = '\0';
		add_driver(scan, base_name(target));
	} else {
		add_from_uevent(scan, device);
	}
	free(link);
	free(device);
	return true;
}

void find_network_drivers(struct tally *modules, const char *root)
{
	struct scan scan = { .modules = modules, .folder = path_under(root, "sys/class/net") };

	visit_folder(scan.folder, add_interface, &scan, IGNORED);
	free(scan.folder);
}
