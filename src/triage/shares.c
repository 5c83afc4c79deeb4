#include "triage/shares.h"

#include "analysis/roles.h"
#include "profile/thin.h"

struct share of_role(const struct diagnosis *diagnosis, enum reach reach, unsigned roles)
{
	return work_share(diagnosis->work, (struct selection){ reach, .roles = roles });
}

struct share of_label(const struct diagnosis *diagnosis, enum dimension_id by, const char *label)
{
	return label ? work_share(diagnosis->work,
				  (struct selection){ BILLED, .by = by, .label = label })
		     : (struct share){ 0 };
}

bool function_has_name(const struct function *function)
{
	return function && !function_is_nameless(function) && !function_is_joined(function) &&
	       !function_is_outside(function);
}

bool tell_share(const struct diagnosis *diagnosis, struct finding *finding, struct share share)
{
	const char *cpu = diagnosis->traffic->cpus->labels.count > 1
				  ? diagnosis->work->view.filters[BY_CPU]
				  : NULL;

	finding->weight += share.percent;
	text_printf(&finding->evidence, "%u%% of %s%s%sbusy time", share.percent, cpu ? "CPU" : "",
		    cpu ? cpu : "", cpu ? "'s " : "");
	if (function_has_name(share.top))
		text_printf(&finding->evidence, ", most in %s", share.top->name);
	return true;
}

/* Where no CPU is loaded, what the time goes to is no fault. */
bool is_heavy(const struct diagnosis *diagnosis, struct finding *finding, struct share share,
	      unsigned threshold)
{
	return !diagnosis->work->is_thin && share.percent >= threshold &&
	       tell_share(diagnosis, finding, share);
}

void tell_payer(struct finding *finding, struct share share)
{
	if (function_has_name(share.payer) && !function_is_helper(share.payer) &&
	    share.payer != share.top) {
		text_add(&finding->evidence, ", for ");
		add_function_label(&finding->evidence, share.payer);
	}
}
