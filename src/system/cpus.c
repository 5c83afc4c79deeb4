#include "system/cpus.h"

#include <stdlib.h>

#include "base/limits.h"
#include "base/lines.h"
#include "base/parse.h"

bool parse_cpu_list(const char *list, bool *members)
{
	do {
		uint64_t first, last;

		if (!scan_decimal(&list, &first))
			return false;
		last = first;
		if (*list == '-') {
			list++;
			if (!scan_decimal(&list, &last))
				return false;
		}
		if (first > last || last >= MAX_CPUS)
			return false;
		while (first <= last)
			members[first++] = true;
	} while (*list++ == ',');
	return list[-1] == '\0';
}

static void mark_cpus_of_stat(char *stat, bool *online)
{
	const char *line;

	while (stat && (line = next_line(&stat))) {
		uint64_t cpu;

		if (!starts_with(line, "cpu"))
			continue;
		line += 3;
		if (scan_decimal(&line, &cpu) && cpu < MAX_CPUS)
			online[cpu] = true;
	}
}

/* /proc/stat lists the online CPUs too, for systems with no /sys. */
bool find_online_cpus(const char *root, bool *online, struct error *error)
{
	char *content;
	bool ok = read_small_file(root, "sys/devices/system/cpu/online", &content, error);

	if (ok && !(content && parse_cpu_list(content, online))) {
		free(content);
		ok = read_small_file(root, "proc/stat", &content, error);
		mark_cpus_of_stat(content, online);
	}
	free(content);
	return ok;
}
