#include "system/cpus.h"

#include <stdlib.h>
#include <string.h>

#include "base/limits.h"
#include "base/lines.h"
#include "base/parse.h"

/* Reads N or N-M, and any comma that has more after it. */
static bool scan_range(const char **list, uint64_t *first, uint64_t *last)
{
	if (!scan_decimal(list, first))
		return false;
	*last = *first;
	if (**list == '-') {
		++*list;
		if (!scan_decimal(list, last))
			return false;
	}
	*list += (*list)[0] == ',' && (*list)[1] != '\0';
	return *first <= *last && *last < MAX_CPUS;
}

bool is_cpu_list(const char *list)
{
	uint64_t first, last;

	while (scan_range(&list, &first, &last))
		if (*list == '\0')
			return true;
	return false;
}

bool cpu_list_has(const char *list, uint64_t cpu)
{
	uint64_t first, last;

	while (scan_range(&list, &first, &last))
		if (first <= cpu && cpu <= last)
			return true;
	return false;
}

static void mark_cpus_of_list(const char *list, bool *online)
{
	uint64_t first, last;

	while (scan_range(&list, &first, &last))
		while (first <= last)
			online[first++] = true;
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

	if (ok && content && is_cpu_list(content)) {
		mark_cpus_of_list(content, online);
	} else if (ok) {
		free(content);
		ok = read_small_file(root, "proc/stat", &content, error);
		mark_cpus_of_stat(content, online);
	}
	free(content);
	return ok;
}

int next_online_cpu(const bool *online, int cpu)
{
	const bool *found = memchr(online + cpu, true, MAX_CPUS - (size_t)cpu);

	return found ? (int)(found - online) : (int)MAX_CPUS;
}
