#include "analysis/contexts.h"

#include "analysis/roles.h"

static const char *context_entered_by(const struct function *function)
{
	if (function->roles & ROLE_ENTERS_SOFTIRQ)
		return CONTEXT_SOFTIRQ;
	if (function->roles & ROLE_ENTERS_IRQ)
		return CONTEXT_IRQ;
	if (function->roles & (ROLE_ENTERS_SYSCALL | ROLE_ENTERS_TASK))
		return CONTEXT_TASK;
	return function_is_idle(function) ? CONTEXT_IDLE : NULL;
}

/* NULL if nothing tells: a chain that reaches no entry may just have been cut short. */
static const char *context_of(const struct profile *profile, const struct spot *spot)
{
	const struct function *function = &profile->functions[spot->function];
	const char *context = context_entered_by(function);
	const char *process = profile_labels(profile, spot)->values[LABEL_PROCESS];
	const uint32_t *callers;
	size_t depth = profile_callers(profile, spot, &callers);

	/* The innermost entry counts. What lies beyond it is only what it interrupted. */
	for (size_t i = 0; i < depth && !context; i++) {
		function = &profile->functions[callers[i]];
		context = context_entered_by(function);
	}
	if (context)
		return context;
	/* Any context can fault, but a fault with nothing beyond it came from user space. */
	if (depth > 0 && function->roles & ROLE_ENTERS_FAULT)
		return CONTEXT_TASK;
	return process && is_softirq_thread(process) ? CONTEXT_SOFTIRQ : NULL;
}

void infer_contexts(struct profile *profile)
{
	if (!source_can(profile->facts.source, GIVES_LABEL(LABEL_CONTEXT)))
		return;
	for (size_t i = 0; i < profile->spot_count; i++) {
		struct spot *spot = &profile->spots[i];
		struct labels labels = *profile_labels(profile, spot);

		if (!labels.values[LABEL_CONTEXT] &&
		    (labels.values[LABEL_CONTEXT] = context_of(profile, spot)))
			spot->labels = profile_add_labels(profile, &labels);
	}
	profile_tidy(profile);
}
