/*
 * In the place of base/suggest.c, system/bpf_programs.c and cli/terminal.c. BPF code has only the
 * names in kallsyms, and nothing takes the terminal over.
 */
#include "base/memory.h"
#include "base/suggest.h"
#include "system/bpf_programs.h"

void suggestions_offer(struct suggestions *suggestions, const char *name)
{
	(void)suggestions, (void)name;
}

char *suggestions_phrase(const struct suggestions *suggestions, const char *prefix)
{
	(void)suggestions, (void)prefix;
	return copy_string("");
}

enum bpf_change bpf_census_take(struct bpf_census *census)
{
	(void)census;
	return BPF_SAME;
}

void bpf_programs_read(struct symbols *symbols)
{
	(void)symbols;
}
