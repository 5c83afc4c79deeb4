/* Catches a map of the right size that belongs to another build. */
#ifndef KTICKS_SYMBOLS_VERIFY_H
#define KTICKS_SYMBOLS_VERIFY_H

#include "base/error.h"
#include "symbols/hot_buckets.h"
#include "symbols/symtab.h"

/*
 * Whether `map` has the functions that `running` has, in the same places: at the
 * `hot` buckets if the tables were pruned to those, else everywhere.
 */
bool verify_kernel(const struct symtab *map, const struct symtab *running,
		   const struct hot_buckets *hot, struct error *error);

/* How far the running kernel is from where `map` has it, by the first anchor that both have. */
uint64_t slide_by_anchors(const struct symtab *map, const struct symtab *known);
/* Whether the file is of the build that `known` has the anchors, build id or banner of. */
bool verify_build(const struct symtab *file, const struct symtab *known, uint64_t slide,
		  struct error *error);

/* Whether a module's file agrees with what the kernel says about the loaded module. */
bool verify_module(const struct symtab *file, const struct symtab *loaded, struct error *error);

#endif
