/*
 * Makes a profile smaller, to a budget. The total, and the ticks of each module and subsystem,
 * stay exact. So does the address of a tick that has no name yet.
 */
#ifndef KTICKS_PROFILE_THIN_H
#define KTICKS_PROFILE_THIN_H

#include "profile/profile.h"

/* What small counts can give up. */
enum sacrifice {
	GIVES_UP_OFFSET = 1 << 0,
	GIVES_UP_CALLERS = 1 << 1,
	GIVES_UP_PROCESS = 1 << 2,
	GIVES_UP_CPU = 1 << 3,
	GIVES_UP_NAME = 1 << 4, /* they are joined with others of their module and subsystem */
};

struct budget {
	size_t spots;
	size_t counter_rows; /* of each counter that has no natural limit; 0 keeps them all */
	/* Sets of sacrifices. All counts make the first, and ever larger ones each of the rest. */
	uint8_t always, in_turn[3];
	uint8_t safe_part; /* of the busy ticks, which stays whatever it costs; 0 for none */
};

/* How the name of a row for joined counts starts. */
#define JOINED_NAME "[other"
/* In a pack, a function or process with this part of an interval's busy ticks keeps its row. */
#define PACK_SAFE_PART 40
/* In memory, besides two spots for each call chain. */
#define MOST_LABELLED_SPOTS 200000
#define MOST_PROCESS_NAMES 1000

/* Returns the sacrifices that were made. The profile must be tidy, and stays so. */
unsigned profile_thin(struct profile *profile, struct budget budget);
/* To the budget for memory, however many CPUs and processes it has seen. It warns of any cost. */
void profile_bound(struct profile *profile);
/* Forgets the modules that have no ticks. Router firmware has a hundred. */
void profile_drop_unused_modules(struct profile *profile);

/* Whether it stands for the small functions of its module and subsystem. */
bool function_is_joined(const struct function *function);

#endif
