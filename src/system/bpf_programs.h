/*
 * The running kernel's BPF programs, from bpf(2). kallsyms does not say where one ends, and the
 * code of classic filters, which it leaves out, lies among them.
 */
#ifndef KTICKS_SYSTEM_BPF_PROGRAMS_H
#define KTICKS_SYSTEM_BPF_PROGRAMS_H

#include "symbols/symbols.h"

/* Enough to tell whether programs have come or gone. Their ids only ever rise. */
struct bpf_census {
	uint32_t count, newest_id;
};

enum bpf_change { BPF_SAME, BPF_SOME_CAME, BPF_SOME_LEFT };

/* Brings the census up to date. Without CAP_SYS_ADMIN it never changes. */
enum bpf_change bpf_census_take(struct bpf_census *census);
/* Gives the module "bpf" the present programs, with their ends, and lays the symbols out. */
void bpf_programs_read(struct symbols *symbols);

#endif
