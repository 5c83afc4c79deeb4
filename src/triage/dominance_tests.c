#include "triage/dominance_tests.h"

#include <inttypes.h>

#include "analysis/roles.h"
#include "base/parse.h"
#include "profile/thin.h"
#include "triage/shares.h"

/* Percent of the busy ticks. */
enum {
	DOMINANT = 30,
	DOMINANT_WITH_ROOM = 40,    /* on a CPU that is loaded but not full */
	DOMINANT_WITH_HELPERS = 20, /* if the helpers that are nobody's would make up the rest */
};
/* Percent of one CPU, for work that a kernel thread does. */
enum { HOUSEKEEPING = 25 };

bool test_irqs_off(const struct diagnosis *diagnosis, struct finding *finding)
{
	struct share share = of_role(diagnosis, OWN, ROLE_ENABLES_INTERRUPTS);

	if (!is_heavy(diagnosis, finding, share,
		      diagnosis->work->load >= SATURATED ? DOMINANT : DOMINANT_WITH_ROOM))
		return false;
	tell_payer(finding, share);
	return true;
}

/* Without call chains, helpers are taken to work for each subsystem in proportion. */
static bool dominates(const struct diagnosis *diagnosis, struct finding *finding,
		      struct share share)
{
	unsigned threshold = diagnosis->work->load >= SATURATED ? DOMINANT : DOMINANT_WITH_ROOM;
	struct share helpers = unbilled_share(diagnosis->work);

	if (is_heavy(diagnosis, finding, share, threshold))
		return true;
	if (percent_of(share.ticks, diagnosis->work->ticks - helpers.ticks) <= threshold ||
	    !is_heavy(diagnosis, finding, share, DOMINANT_WITH_HELPERS))
		return false;
	text_printf(&finding->evidence, "; and it may be behind the %u%% in %s and other helpers",
		    helpers.percent, helpers.top ? helpers.top->name : "");
	return true;
}

bool test_netfilter(const struct diagnosis *diagnosis, struct finding *finding)
{
	return dominates(diagnosis, finding, of_label(diagnosis, BY_SUBSYSTEM, "netfilter"));
}

bool housekeeping_leads(const struct diagnosis *diagnosis, const struct finding *finding)
{
	(void)finding;
	return of_label(diagnosis, BY_SUBSYSTEM, "netfilter").top->roles & ROLE_IS_HOUSEKEEPING;
}

bool conntrack_leads(const struct diagnosis *diagnosis, const struct finding *finding)
{
	const struct function *top = of_label(diagnosis, BY_SUBSYSTEM, "netfilter").top;

	(void)finding;
	return top->roles & ROLE_TRACKS_CONNECTIONS ||
	       (!function_has_name(top) && matches_any("nf_conntrack nf_nat*", top->module));
}

/* Those that have a finding of their own, or that are only whatever is left. */
static bool is_told_elsewhere(const struct function *function)
{
	return function_is_outside(function) ||
	       function->roles &
		       (ROLE_READS_SLOW_CLOCK | ROLE_ENABLES_INTERRUPTS | ROLE_WAITS_FOR_LOCK) ||
	       matches_any("netfilter crypto console packet unaligned " USER_SPACE
			   " " UNLISTED_FUNCTION,
			   function->subsystem);
}

static bool may_lead_as_module(const struct function *function)
{
	return function_is_in_module(function) && !equal(function->module, UNKNOWN_MODULE) &&
	       !is_told_elsewhere(function);
}

static bool may_lead_as_subsystem(const struct function *function)
{
	return !is_told_elsewhere(function) && tells_subsystem(function);
}

bool test_module(const struct diagnosis *diagnosis, struct finding *finding)
{
	const char *module = heaviest_label(diagnosis->work, BY_MODULE, may_lead_as_module);

	text_printf(&finding->title, "Module %s dominates", module ? module : "");
	return dominates(diagnosis, finding, of_label(diagnosis, BY_MODULE, module));
}

bool test_outside_text(const struct diagnosis *diagnosis, struct finding *finding)
{
	return dominates(diagnosis, finding, of_label(diagnosis, BY_MODULE, OUTSIDE_TEXT));
}

bool test_subsystem(const struct diagnosis *diagnosis, struct finding *finding)
{
	const char *subsystem =
		heaviest_label(diagnosis->work, BY_SUBSYSTEM, may_lead_as_subsystem);

	if (!subsystem)
		return false;
	set_detail(finding, 0, subsystem);
	text_printf(&finding->title, "The %s subsystem dominates", subsystem);
	return dominates(diagnosis, finding, of_label(diagnosis, BY_SUBSYSTEM, subsystem));
}

bool iommu_leads(const struct diagnosis *diagnosis, const struct finding *finding)
{
	(void)diagnosis;
	return equal(finding->details[0], "iommu");
}

bool dma_leads(const struct diagnosis *diagnosis, const struct finding *finding)
{
	(void)diagnosis;
	return equal(finding->details[0], "dma");
}

static bool may_lead_alone(const struct function *function)
{
	return function_has_name(function) && !is_told_elsewhere(function);
}

/*
 * Ticks that do not tell their CPU hide one busy CPU among many. But if that CPU has most of the
 * machine's system time, a kernel thread's function that is worth much of a CPU is most likely
 * there.
 */
static bool test_housekeeping(const struct diagnosis *diagnosis, struct finding *finding)
{
	const struct grid *cpus = diagnosis->traffic->cpus;
	const struct function *top = of_role(diagnosis, OWN, ROLE_IS_HOUSEKEEPING).top;
	uint64_t system = 0, kernel = 0, percent;

	for (size_t row = 0; row < cpus->labels.count; row++) {
		system += cpu_load_of(&cpus->rows[row]).system;
		kernel += cpu_load_of(&cpus->rows[row]).kernel;
	}
	percent = top ? scale(top->ticks, kernel, diagnosis->work->ticks) / 10 : 0;
	if (diagnosis->work->view.filters[BY_CPU] || diagnosis->busiest.busy < SATURATED ||
	    diagnosis->busiest.system < system / 2 ||
	    diagnosis->busiest.system < HOUSEKEEPING * 10 || percent < HOUSEKEEPING || !top)
		return false;
	add_function_label(&finding->title, top);
	text_printf(&finding->title, " most likely fills CPU%s", diagnosis->busiest_cpu);
	text_printf(&finding->evidence,
		    "it takes %" PRIu64 "%% of a CPU, and that one has %u%% of system time",
		    percent, whole_percent(diagnosis->busiest.system));
	return true;
}

bool test_function(const struct diagnosis *diagnosis, struct finding *finding)
{
	struct share share = of_label(diagnosis, BY_FUNCTION,
				      heaviest_label(diagnosis->work, BY_FUNCTION, may_lead_alone));

	if (share.percent < DOMINANT)
		return test_housekeeping(diagnosis, finding);
	add_function_label(&finding->title, share.top);
	text_add(&finding->title, " dominates");
	share.top = NULL;
	return tell_share(diagnosis, finding, share);
}
