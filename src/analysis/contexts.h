/* Whose work a sample was: a task's, a softirq's, an interrupt's, or nobody's. */
#ifndef KTICKS_ANALYSIS_CONTEXTS_H
#define KTICKS_ANALYSIS_CONTEXTS_H

#include "profile/profile.h"

/*
 * Labels the samples whose source left the context open, as far as their call chain, function or
 * process tells. The functions must have their roles.
 */
void infer_contexts(struct profile *profile);

#endif
