#include "triage/shares.h"

#include "analysis/roles.h"
#include "profile/thin.h"

bool function_has_name(const struct function *function)
{
	return function && !function_is_nameless(function) && !function_is_joined(function) &&
	       !function_is_outside(function);
}

bool is_heavy(const struct work *work, struct share share, unsigned threshold)
{
	return work->load >= MOSTLY_IDLE && share.percent >= threshold;
}

bool tell_share(const struct work *work, struct finding *finding, struct share share)
{
	bool names_cpu =
		work->cpu && work->profile->counters.grids[COUNTER_CPU_TIMES].labels.count > 1;

	finding->magnitude = share_of(share.ticks, work->ticks);
	text_printf(&finding->evidence, "%u%% of %s%sbusy time", share.percent,
		    names_cpu ? work->cpu->name.text : "", names_cpu ? "'s " : "");
	if (function_has_name(share.top))
		text_printf(&finding->evidence, ", most in %s", share.top->name);
	return true;
}

void tell_payer(struct finding *finding, struct share share)
{
	if (function_has_name(share.payer) && !function_is_helper(share.payer) &&
	    share.payer != share.top) {
		text_add(&finding->evidence, ", for ");
		add_function_label(&finding->evidence, share.payer);
	}
}
