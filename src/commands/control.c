/* kticks enable, and kticks reset. */
#include <stdlib.h>

#include "base/files.h"
#include "base/parse.h"
#include "cli/machine.h"
#include "commands/commands.h"
#include "sources/control.h"
#include "sources/histogram.h"

#define DEFAULT_SHIFT 2
#define LARGEST_SHIFT 31

/* 0 if no symbols tell. */
static uint64_t size_of_text(const struct run *run)
{
	struct search search = search_for(run, DETAIL_FUNCTIONS);
	struct reading now = { 0 };
	struct symbols symbols = { 0 };
	uint64_t size = 0;

	if (reading_describe_live(&now, run->root, SCOPE_BASIC, IGNORED) &&
	    symbols_search(&symbols, &search, &now, NULL, IGNORED))
		size = symbols_text_size(&symbols);
	symbols_deinit(&symbols);
	reading_deinit(&now);
	return size;
}

static bool announce(struct run *run, unsigned shift)
{
	uint64_t text_size = size_of_text(run), bytes = (text_size >> shift) * 4;
	struct text notice = { 0 };

	if (text_size && bytes == 0)
		return fail(&run->error,
			    "shift %u leaves this kernel no buckets; use a smaller one, such as 2",
			    shift);
	text_printf(&notice, "Profiling with shift %u takes ", shift);
	if (bytes >= 1 << 20)
		text_printf(&notice, "%s MiB of kernel memory",
			    fixed_point(scale(bytes, 10, 1 << 20), 1).text);
	else if (bytes > 0)
		text_printf(&notice, "%" PRIu64 " KiB of kernel memory", (bytes + 1023) / 1024);
	else
		text_printf(&notice, "4 bytes of memory for every %" PRIu64 " of kernel code",
			    UINT64_C(1) << shift);
	text_add(&notice, ".\nOnly a reboot undoes it, or changes the shift.\n");
	return print_text(run, &notice);
}

static bool check_can_enable(struct run *run)
{
	if (has_histogram(run->root))
		return fail(&run->error, "profiling is already on, and only a reboot changes it; "
					 "'kticks check' shows how it is set");
	if (exists_under(run->root, PROFILING_SWITCH_PATH))
		return true;
	return fail(&run->error, "there is no %s/" PROFILING_SWITCH_PATH "; %s%s", run->root,
		    exists_under(run->root, "sys/kernel") ? "" : "mount /sys, or ",
		    histogram_advice(run->root));
}

bool command_enable(struct run *run)
{
	uint64_t shift = DEFAULT_SHIFT;

	if (run->word_count > 0 && (!parse_decimal(run->words[0], &shift) || shift > LARGEST_SHIFT))
		return misuse(run, "SHIFT is a number from 0 to %d, not '%s'", LARGEST_SHIFT,
			      run->words[0]);
	if (!check_can_enable(run) || !announce(run, (unsigned)shift) ||
	    !control_enable(run->root, (unsigned)shift, &run->error))
		return false;
	if (!has_histogram(run->root))
		return fail(&run->error,
			    "the kernel took the request, but %s/proc/profile did not "
			    "appear; check that /proc is mounted",
			    run->root);
	return print_string(run, "Profiling is on. Next: kticks -d 5\n");
}

bool command_reset(struct run *run)
{
	char *path = path_under(run->root, HISTOGRAM_PATH);
	bool ok;

	if (run->word_count > 0 && !equal(run->words[0], path))
		ok = fail(&run->error,
			  "%s: reset zeroes only the live buffer, never a saved copy; run it with "
			  "no operand",
			  run->words[0]);
	else
		ok = require_histogram(run, " to reset") && control_reset(path, &run->error);
	free(path);
	return ok;
}
