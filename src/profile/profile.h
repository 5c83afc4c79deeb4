/*
 * Ticks with names, and the facts needed to read them: what every report is made
 * from, and what a snapshot stores. A zeroed struct is empty.
 */
#ifndef KTICKS_PROFILE_PROFILE_H
#define KTICKS_PROFILE_PROFILE_H

#include "base/limits.h"
#include "base/warnings.h"
#include "profile/alarms.h"
#include "sources/source.h"
#include "system/counters.h"
#include "system/identity.h"

#define OUTSIDE_TEXT "[outside-text]"
#define UNKNOWN_FUNCTION "[unknown]"
#define SUBSYSTEM_IDLE "idle"
/* The one module whose functions belong to several subsystems, and so are classified by name. */
#define MODULE_LIKE_THE_KERNEL "ipv6"
/* The subsystem of what a listing has outside the kernel, and the name of what it leaves out. */
#define USER_SPACE "user-space"
#define UNLISTED_FUNCTION "[unlisted]"
/* Without the kernel's symbols: what the idle task ran, and the module of an address that may be in
 * any. */
#define IDLE_FUNCTION "[idle]"
#define UNKNOWN_MODULE "[unknown]"

/* How much must be worked out. Each level includes those before it, and takes longer. */
enum detail {
	DETAIL_FUNCTIONS, /* their ticks, and their roles */
	DETAIL_SUBSYSTEMS,
	DETAIL_OFFSETS, /* inside functions */
	DETAIL_SYMBOLS, /* even those with no ticks */
};

enum span { SPAN_CUMULATIVE, SPAN_WINDOW, SPAN_MERGED, SPAN_COUNT };

/* What became of ticks outside the kernel image. */
enum outside_ticks {
	OUTSIDE_UNKNOWN, /* in the last bucket, or dropped: the version is not known */
	OUTSIDE_LAST_BUCKET,
	OUTSIDE_DROPPED,
	OUTSIDE_MODULE_BUFFERS, /* what no module took is in the last two buckets */
	OUTSIDE_EXACT,
	OUTSIDE_COUNT
};

extern const char *const span_names[SPAN_COUNT];
extern const char *const outside_names[OUTSIDE_COUNT];

/* Numbers are 0 where they are unknown or do not apply. */
struct facts {
	const struct source *source; /* NULL if there were no ticks to be had */
	enum span span;
	enum outside_ticks outside_ticks;
	uint64_t stext, etext, step, buckets;
	uint64_t address_digits; /* how wide the symbol source writes addresses */
	uint64_t period_ns;
	uint64_t longest_period_ns; /* among the inputs of a sum, before they were scaled */
	uint64_t duration_ms;
	uint64_t lost, throttled;
	uint64_t own_ms; /* that kticks spent in the kernel during a live window */
	uint64_t late_ms,
		overrun_ms;        /* by which a live window opened and closed later than asked */
	uint64_t inputs;           /* of a sum */
	uint64_t forced;           /* 1 if the symbols did not fit */
	uint64_t has_only_shares;  /* 1 if the counts were made from percentages, and so say nothing
				      about noise */
	uint64_t wants_chains;     /* 1 if the sampler was asked for callers */
	uint64_t has_only_charges; /* 1 if the chains have only the callers that findings need */

	struct identity kernel;
};

/* The strings are the profile's, so equal ones are equal pointers. */
struct function {
	const char *name;
	const char *module;     /* "" for [outside-text] */
	const char *subsystem;  /* "" until classified */
	unsigned roles;         /* 0 until classified; see analysis/roles.h */
	uint64_t address, size; /* both 0 where there is no place */
	uint64_t padding;       /* bytes before `address` that count as its own */
	uint64_t ticks, shared;
	uint64_t listed_total; /* with its callees, where a listing states that */
};

/* Ticks at one place, reached by one path, with one set of labels. */
struct spot {
	uint64_t offset; /* from the function's address, modulo 2^64 */
	uint64_t count;
	uint32_t function;
	uint32_t chain;  /* a number in `chains` plus one, or 0 */
	uint32_t labels; /* a number in `label_sets` */
	bool shared;
	bool lost_offset; /* to keep the profile small; the offset is then 0 */
};

struct module_range {
	const char *name;
	const char *origin; /* of its symbols, or "" */
	uint64_t start, end;
};

struct anchor {
	const char *name;
	uint64_t address;
};

/* The image or a module that lacked names, with what it takes to check a file that has them. */
struct nameless_part {
	const char *module;
	const char *build_id; /* "" if it is not known */
	struct anchor anchors[MAX_ANCHORS];
	size_t anchor_count;
};

struct profile {
	const char *symbols_origin; /* may be NULL */
	uint64_t total;

	struct function *functions; /* some have no ticks: callers, and neighbours in a bucket */
	size_t function_count;
	struct spot *spots;
	size_t spot_count;
	struct module_range *modules;
	size_t module_count;
	struct nameless_part *nameless_parts;
	size_t nameless_count;

	/* Set these first, to save memory where they do not matter. */
	bool forgets_offsets, forgets_labels;

	size_t tidy_spots; /* how many spots profile_tidy() left */

	/* The large members come last: code that reaches past them is longer. */
	struct warnings warnings;
	struct alarms alarms;
	struct tally chains; /* keys are arrays of uint32_t functions, nearest caller first */
	struct label_sets label_sets;
	struct tally strings, function_keys;
	struct tally module_names; /* the count of each is the number of its first range */
	struct instant start, end; /* `start` is all 0 for cumulative ticks */
	struct facts facts;
	struct counters counters;
};

void profile_deinit(struct profile *profile);
/* Empties it, but keeps what it is to forget. */
void profile_clear(struct profile *profile);

/* The number of the function with the same name, module and address, added if need be. */
uint32_t profile_add_function(struct profile *profile, const struct function *function);
/* The same, but NOT_FOUND instead of adding. */
size_t profile_find_function(const struct profile *profile, const struct function *function);
void profile_add_spot(struct profile *profile, struct spot spot);
/* The value for spot.labels. */
uint32_t profile_add_labels(struct profile *profile, const struct labels *labels);
/* The value for spot.chain. */
uint32_t profile_add_chain(struct profile *profile, const uint32_t *callers, size_t depth);
void profile_add_module(struct profile *profile, struct module_range range);
/* Does nothing if it has that module already. The strings are copied. */
void profile_add_nameless_part(struct profile *profile, struct nameless_part part);
/* Replaces its counters with what happened between two readings of its kernel. */
void profile_subtract_counters(struct profile *profile, const struct counters *older,
			       const struct counters *newer);
void profile_forget_chains(struct profile *profile);
/* For sort(): the order that profile_tidy() leaves. */
int compare_spots(const void *left, const void *right);
/* Sorts the spots by function and offset, and joins equal ones. */
void profile_tidy(struct profile *profile);

/* Sets *callers, which is borrowed, and returns how many there are. */
size_t profile_callers(const struct profile *profile, const struct spot *spot,
		       const uint32_t **callers);
static inline const struct labels *profile_labels(const struct profile *profile,
						  const struct spot *spot)
{
	return label_sets_get(&profile->label_sets, spot->labels);
}

/* The first range of that name, or NULL. */
const struct module_range *profile_find_module(const struct profile *profile, const char *name);

/* NULL if the module, or the image, has its names. */
const struct nameless_part *profile_find_nameless_part(const struct profile *profile,
						       const char *module);

/* Whether it is meant to have chains that can be shown. The luck of one interval does not change
 * that. */
static inline bool shows_calls(const struct profile *profile)
{
	return (profile->chains.count > 0 || profile->facts.wants_chains) &&
	       !profile->facts.has_only_charges;
}

static inline bool sees_into_modules(const struct facts *facts)
{
	return facts->outside_ticks == OUTSIDE_EXACT ||
	       facts->outside_ticks == OUTSIDE_MODULE_BUFFERS;
}

static inline bool function_is_outside(const struct function *function)
{
	return function->module[0] == '\0';
}

/* What one count is, in a sentence. */
const char *meaning_of_counts(const struct facts *facts);

/* With a size, it stands for a caller's address. */
bool function_is_nameless(const struct function *function);
/* So they are all that can give its ticks a name later. */
bool offsets_are_addresses(const struct function *function);
bool function_is_in_module(const struct function *function);
/* By name, then address, then module. */
int compare_functions(const struct function *a, const struct function *b);

#endif
