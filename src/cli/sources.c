/* What this machine offers, and what to tell someone who lacks it. */
#include <stdlib.h>

#include "base/files.h"
#include "base/lines.h"
#include "base/parse.h"
#include "cli/live.h"
#include "sources/control.h"
#include "sources/histogram.h"
#include "symbols/hot_buckets.h"

struct search search_for(const struct run *run, const struct needs *needs)
{
	return (struct search){
		.root = run->root,
		.maps = run->options.maps,
		.margin = needs->all_symbols  ? 0
			  : needs->subsystems ? MARGIN_WIDE
					      : MARGIN_NARROW,
	};
}

bool check_proc_is_mounted(const char *root, struct error *error)
{
	if (has_histogram(root) || exists_under(root, "proc/version") ||
	    exists_under(root, "proc/stat") || exists_under(root, "proc/kallsyms") ||
	    (root[0] && exists_under(root, PROFILING_SWITCH_PATH)))
		return true;
	if (root[0])
		return fail(error,
			    "%s/proc is not mounted, or is empty; --root takes a folder that holds "
			    "proc/profile, from a kernel booted with profile=2",
			    root);
	return fail(error, "/proc is not mounted; run: mount -t proc proc /proc");
}
