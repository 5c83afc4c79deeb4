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

/* /proc/stat lists the online CPUs too, for systems with no /sys. */
static bool find_cpus_of_stat(const char *root, bool *online, struct error *error)
{
	char *stat, *line;
	bool ok = read_small_file(root, "proc/stat", &stat, error);

	for (char *cursor = stat; cursor && (line = next_line(&cursor));) {
		const char *number = starts_with(line, "cpu") ? line + 3 : "";
		uint64_t cpu;

		if (scan_decimal(&number, &cpu) && cpu < MAX_CPUS)
			online[cpu] = true;
	}
	free(stat);
	return ok;
}

bool find_online_cpus(const char *root, bool *online, struct error *error)
{
	char *content;
	bool ok = read_small_file(root, "sys/devices/system/cpu/online", &content, error);
	bool is_listed = content && is_cpu_list(content);
	uint64_t first, last;

	for (const char *list = content; is_listed && scan_range(&list, &first, &last);)
		while (first <= last)
			online[first++] = true;
	free(content);
	return ok && (is_listed || find_cpus_of_stat(root, online, error));
}

int next_online_cpu(const bool *online, int cpu)
{
	const bool *found = memchr(online + cpu, true, MAX_CPUS - (size_t)cpu);

	return found ? (int)(found - online) : (int)MAX_CPUS;
}
