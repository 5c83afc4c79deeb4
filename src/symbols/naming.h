/* What a symbol's name says about it. */
#ifndef KTICKS_SYMBOLS_NAMING_H
#define KTICKS_SYMBOLS_NAMING_H

#include "base/common.h"

/* $a, $d, .L1 and the like mark places inside a function, and are dropped. */
bool is_local_label(const char *name);

/* "f" for __pfx_f and __cfi_f, which name the padding before f. Else NULL. */
const char *padded_function(const char *name);

/* Negative if `a` is the better name for an address that has both. */
int compare_aliases(const char *a, const char *b);

/* A name as the source code has it. It is a part of the symbol's, and so has no NUL of its own. */
struct bare_name {
	const char *text;
	size_t length;
};

/* Without ppc64's leading dot, and without suffixes such as .isra.0, .cold, .cfi and $HASH. */
struct bare_name bare_name(const char *name);

/* The length of the name without the _R checksum of Linux 2.2 and 2.4. */
size_t length_without_version(const char *name);

#define BPF_MODULE "bpf"
#define BPF_PROGRAM_PREFIX "bpf_prog_"

/* BPF programs and trampolines: one name for many separate allocations. */
bool is_scattered_module(const char *name);

/* "e1000_main" for "dir/e1000-main.ko.xz". The caller frees it. */
char *module_name_of_file(const char *path);
/* The kernel treats - and _ in module names alike. The caller frees the result. */
char *canonical_module_name(const char *name);
bool same_module_name(const char *a, const char *b);

#endif
