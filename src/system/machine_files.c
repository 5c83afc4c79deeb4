#include "system/machine_files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"
#include "base/lines.h"
#include "base/memory.h"
#include "base/parse.h"
#include "system/kernel_files.h"

/* An OOM kill takes about a hundred. The rest of a flood waits for the next reading. */
enum { MOST_MESSAGES = 2000, LONGEST_MESSAGE = 8192 };

/* The present clock may be high only because we are running, so the mean is taken too. */
static bool add_clock(void *grid, const char *folder)
{
	static const char *const files[CLOCK_WORDS] = { "scaling_cur_freq", "scaling_max_freq",
							"cpuinfo_max_freq", "scaling_governor" };
	char *times = read_if_there(folder, "stats/time_in_state"), *cursor = times;
	uint64_t sums[2] = { 0 }, khz, time;
	struct text words = { 0 };

	while (cursor && parse_decimal(next_word(&cursor), &khz) &&
	       parse_decimal(next_word(&cursor), &time)) {
		sums[0] += time;
		sums[1] += khz / 1000 * time;
	}
	for (size_t i = 0; i < CLOCK_WORDS; i++)
		add_first_word(&words, folder, files[i]);
	grid_add_numbers(grid, base_name(folder), sums, COUNT_OF(sums), words.bytes);
	free(times);
	return true;
}

void gather_clocks(struct grid *grid, const char *root, const struct counters *before)
{
	(void)before;
	walk_folder(root, "sys/devices/system/cpu/cpufreq", "policy*", add_clock, grid);
}

static bool add_cooling(void *grid, const char *folder)
{
	struct text words = { 0 };

	add_first_word(&words, folder, "type");
	/* A fan's state may come over a slow bus. */
	if (matches_any("*cpufreq* Processor*", words.bytes))
		add_first_word(&words, folder, "cur_state");
	if (is_digit(after_words(words.bytes, 1)[0]) && !ends_with(words.bytes, " 0 "))
		grid_add_number(grid, base_name(folder), 1, NULL);
	text_deinit(&words);
	return true;
}

void gather_cooling(struct grid *grid, const char *root, const struct counters *before)
{
	if (counter_was_seen(before, COUNTER_CLOCKS))
		walk_folder(root, "sys/class/thermal", "cooling*", add_cooling, grid);
}

void parse_memory(struct grid *grid, char *text)
{
	char *line;

	while ((line = next_line(&text))) {
		const char *name = next_word(&line);

		if (name &&
		    matches_any("oom_kill pgmajfault pswpin workingset_refault* pgscan_kswapd* "
				"pgscan_direct* MemTotal: MemFree: MemAvailable:",
				name))
			grid_add_number(grid, name, decimal_or_zero(next_word(&line)), NULL);
	}
}

void parse_kernel_message(struct grid *grid, const char *record)
{
	const char *killed = strstr(record, "Killed process ");
	const char *name = killed ? strchr(killed, '(') : NULL;
	char *label;

	if (name)
		label = format_string(KILLED_ROW "%.*s", (int)strcspn(name + 1, ")\n"), name + 1);
	else if (strstr(record, "page allocation failure"))
		label = copy_string(FAILED_ALLOCATIONS_ROW);
	else
		return;
	grid_add_number(grid, label, 0, NULL);
	grid_find(grid, label)->values[0]++;
	free(label);
}

/* The descriptor keeps our place in the log, so it stays open. Other readers lose nothing. */
void gather_kernel_log(struct grid *grid, const char *root, const struct counters *before)
{
	static int messages = -1;
	char record[LONGEST_MESSAGE + 1];

	(void)before;
	if (messages < 0 && !root[0] &&
	    (messages = open("/dev/kmsg", O_RDONLY | O_NONBLOCK | O_CLOEXEC)) >= 0)
		lseek(messages, 0, SEEK_END);
	for (size_t i = 0; i < MOST_MESSAGES; i++) {
		ssize_t length = read(messages, record, LONGEST_MESSAGE);

		/* EPIPE only says that some were overwritten. */
		if (length == 0 || (length < 0 && errno != EPIPE))
			break;
		record[length < 0 ? 0 : length] = '\0';
		parse_kernel_message(grid, record);
	}
}

void gather_firmware(struct grid *grid, const char *root, const struct counters *before)
{
	char *release = read_if_there(root, "etc/openwrt_release"),
	     *board = read_if_there(root, "tmp/sysinfo/model");
	char *name = release ? strstr(release, "DESCRIPTION=") : NULL;

	(void)before;
	if (name) {
		name += strlen("DESCRIPTION=");
		name += strspn(name, "'\"");
		name[strcspn(name, "'\"\n")] = '\0';
	}
	if (release)
		grid_add_number(grid, "firmware", 0, name ? name : "OpenWrt");
	if (board)
		grid_add_number(grid, "board", 0, board);
	free(release);
	free(board);
}
