/* The findings about how loaded the CPUs are, and by which interrupts. */
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/parse.h"
#include "system/interrupts.h"
#include "triage/measures.h"

/* Per second. */
enum {
	MANY_SQUEEZES = 10,
	FEW_PACKETS = 200,
	BUSY_LINE = 1000,
	STORM = 20000,
	CERTAIN_STORM = 100000
};
/* Of the interrupts or the softirq time, for "all". */
enum { NEARLY_ALL_PERCENT = 90 };
/* Of a CPU. */
enum { BUSY_POLLER_PERCENT = 30 };
/* Not even the slowest router takes this long over a packet. */
enum { LONGEST_PACKET_US = 2500 };
/* Nothing but a full CPU keeps a program waiting this long. */
enum { STARVED_MS = 1000 };

bool measure_storm(const struct diagnosis *diagnosis, struct finding *finding)
{
	const struct traffic *traffic = diagnosis->traffic;
	uint64_t packets = traffic->handled,
		 count = grid_row_sum(traffic->interrupts, diagnosis->line);
	const char *devices = interrupt_devices(traffic->interrupts, diagnosis->line);
	char *first;

	/* A busy card may interrupt this often, but has several packets each time. */
	if (!is_at_least_per_second(diagnosis, count, STORM) ||
	    !may_be_network_interrupt(traffic->interrupts, diagnosis->line) ||
	    !(count / 2 > packets || traffic->busiest->load.irq >= 300 ||
	      (is_at_least_per_second(diagnosis, count, CERTAIN_STORM) && count > packets / 4)))
		return false;
	first = copy_bytes(devices, strcspn(devices, "-, "));
	text_add(&finding->details[0], finding->subject);
	if (first[0])
		set_subject(finding, first);
	finding->magnitude = WHOLE;
	finding->variant = network_link(&traffic->network, first) ? "interface" : NULL;
	text_printf(&finding->evidence, "%s/s from %s, for %s packets/s",
		    rate_of(diagnosis, count).text, devices, rate_of(diagnosis, packets).text);
	free(first);
	return true;
}

static void add_hottest_on(struct text *evidence, const struct diagnosis *diagnosis,
			   const struct cpu *cpu)
{
	bool has_labels = diagnosis->profile->label_sets.sets.count > 0;

	add_hottest(evidence, diagnosis,
		    (struct view){ .filters[BY_CPU] = has_labels ? cpu->label : NULL });
}

/* Those that come with every tick count only if there is no other. NULL if none ran. */
static const char *commonest_softirq(const struct grid *softirqs, const char *cpu)
{
	size_t column = tally_find_string(&softirqs->cpus, cpu);
	const char *best = NULL;
	uint64_t most = 0;

	for (size_t row = 0; row < softirqs->labels.count; row++) {
		const char *name = tally_string(&softirqs->labels, row);
		uint64_t runs = grid_value(softirqs, row, column) /
				(matches_any("TIMER SCHED RCU", name) ? 10 : 1);

		best = runs > most ? name : best;
		most = max_u64(most, runs);
	}
	return best;
}

bool measure_softirq_without_traffic(const struct diagnosis *diagnosis, struct finding *finding)
{
	const struct traffic *traffic = diagnosis->traffic;
	const struct cpu *cpu = diagnosis->cpu;
	uint64_t packets = traffic->handled;
	const char *kind = commonest_softirq(traffic->softirqs, cpu->label);

	/* Tenths of a percent of a millisecond are microseconds. */
	if (cpu->load.softirq < LOADED || traffic->interfaces->labels.count == 0 ||
	    is_at_least_per_second(diagnosis, packets + diagnosis->ledger->lost, FEW_PACKETS) ||
	    scale(traffic->duration_ms, cpu->load.softirq, max_u64(packets, 1)) < LONGEST_PACKET_US)
		return false;
	finding->magnitude = cpu->load.softirq;
	text_add(&finding->details[0], cpu->label);
	text_printf(&finding->evidence, "%u%% of its time, for %s packets/s",
		    whole_percent(cpu->load.softirq), rate_of(diagnosis, packets).text);
	if (kind)
		text_printf(&finding->evidence, "; %s runs most often", kind);
	add_hottest_on(&finding->evidence, diagnosis, cpu);
	return true;
}

/* The percent of the device interrupts that went to a CPU, or 0 if there were few. */
static unsigned interrupt_share(const struct diagnosis *diagnosis, const char *cpu)
{
	const struct traffic *traffic = diagnosis->traffic;
	size_t column = tally_find_string(&traffic->interrupts->cpus, cpu);
	uint64_t own = 0, all = 0;

	for (size_t row = 0; row < traffic->interrupts->labels.count; row++) {
		if (may_be_network_interrupt(traffic->interrupts, row)) {
			own += grid_value(traffic->interrupts, row, column);
			all += grid_row_sum(traffic->interrupts, row);
		}
	}
	return is_at_least_per_second(diagnosis, all, BUSY_LINE) ? percent_of(own, all) : 0;
}

/* As a mask for taskset or RPS. */
static uint32_t other_cpus(const struct traffic *traffic)
{
	uint32_t others = 0;
	uint64_t number;

	for (size_t i = 0; i < traffic->cpu_count; i++)
		if (parse_decimal(traffic->cpus[i].label, &number) && number < 32 &&
		    &traffic->cpus[i] != traffic->busiest)
			others |= UINT32_C(1) << number;
	return others;
}

/* Advises RPS, which moves only the work of receiving, if it can be used. */
static void offer_rps(const struct traffic *traffic, struct finding *finding)
{
	const struct link *link = busiest_link(traffic, RX_PACKETS);

	if (link && link->could_use_rps && other_cpus(traffic) != 0 &&
	    !release_before(traffic->release, 2, 6, 35)) {
		finding->variant = "rps";
		text_add(&finding->details[0], link->name);
	}
}

/* How busy the CPUs other than the busiest are, on average. With none, there is no room there. */
static unsigned load_of_others(const struct traffic *traffic)
{
	unsigned sum = traffic->together.busy - traffic->busiest->load.busy;

	return traffic->cpu_count > 1 ? sum / (unsigned)(traffic->cpu_count - 1) : WHOLE;
}

/* In percent of the CPU, if that is full and the thread matters on it. Else 0. */
static unsigned share_of_poller(const struct diagnosis *diagnosis, const struct cpu *cpu)
{
	unsigned percent = cpu->poller ? percent_of_cpu(diagnosis, cpu->poller->system_ms) : 0;

	return cpu->load.busy >= SATURATED && percent >= BUSY_POLLER_PERCENT
		       ? (unsigned)min_u64(percent, 100)
		       : 0;
}

/* A NAPI thread does a card's softirq work, but on the scheduler's CPU, not the interrupt's. */
bool measure_poller(const struct diagnosis *diagnosis, struct finding *finding)
{
	const struct traffic *traffic = diagnosis->traffic;
	const struct cpu *cpu = diagnosis->cpu;
	unsigned percent = share_of_poller(diagnosis, cpu);

	if (percent == 0)
		return false;
	set_subject(finding, cpu->poller->name);
	finding->magnitude = overload_of(cpu);
	text_printf(&finding->title, "The packet thread %s fills %s", cpu->poller->name,
		    cpu->name.text);
	text_printf(&finding->evidence, "it has %u%% of that CPU, which is %u%% busy", percent,
		    whole_percent(cpu->load.busy));
	if (cpu != traffic->busiest || load_of_others(traffic) > MOSTLY_IDLE)
		return true;
	text_add_number(&finding->details[1], other_cpus(traffic), 16);
	/* Moving it helps only if it has to share its CPU. */
	if (percent * 10 < SATURATED && other_cpus(traffic) != 0) {
		finding->variant = "move";
		text_add(&finding->details[0], cpu->poller->pid);
	} else {
		offer_rps(traffic, finding);
	}
	return true;
}

bool measure_balance(const struct diagnosis *diagnosis, struct finding *finding)
{
	const struct traffic *traffic = diagnosis->traffic;
	const struct cpu *cpu = diagnosis->cpu;
	unsigned share;
	bool by_interrupts;

	if (cpu != traffic->busiest || load_of_others(traffic) > MOSTLY_IDLE ||
	    cpu->load.busy < SATURATED || cpu->load.kernel < LOADED ||
	    share_of_poller(diagnosis, cpu) > 0)
		return false;
	share = interrupt_share(diagnosis, cpu->label);
	by_interrupts = share >= NEARLY_ALL_PERCENT;
	share = by_interrupts ? share : percent_of(cpu->load.softirq, traffic->together.softirq);
	if (!by_interrupts && (cpu->load.irq + cpu->load.softirq < 300 || share <= 50))
		return false;
	finding->magnitude = overload_of(cpu);
	if (is_at_least_per_second(diagnosis, traffic->packets, BUSY_LINE))
		finding->variant = "traffic";
	if (finding->variant && cpu->load.softirq >= LOADED)
		offer_rps(traffic, finding);
	text_add_number(&finding->details[1], other_cpus(traffic), 16);
	text_printf(&finding->title, "%s takes %s the %s while others idle", cpu->name.text,
		    share == 100                  ? "all"
		    : share >= NEARLY_ALL_PERCENT ? "nearly all"
						  : "most of",
		    by_interrupts ? "interrupts" : "softirqs");
	text_printf(&finding->evidence, "%u%% busy against %u%%", whole_percent(cpu->load.busy),
		    whole_percent(load_of_others(traffic)));
	return true;
}

/* IP does not count what a flowtable forwards. Receive offload may have joined some packets. */
bool measure_forwarding(const struct diagnosis *diagnosis, struct finding *finding)
{
	const struct traffic *traffic = diagnosis->traffic;
	const struct link *in = traffic->way_in, *out = traffic->way_out;
	uint64_t forwarded = statistic(traffic, IP_FORWARDED);

	if (!is_full_of_packets(traffic) || !traffic->has_transfers || !in || !out ||
	    !is_at_least_per_second(diagnosis, forwarded, BUSY_LINE) ||
	    (forwarded < traffic->packets / 4 &&
	     statistic(traffic, "IpExtInOctets Ip6InOctets") < traffic->bytes / 2) ||
	    release_before(traffic->release, 4, traffic->is_openwrt ? 14 : 16, 0))
		return false;
	finding->magnitude = WHOLE;
	/* The kernel refuses a flowtable that names a device twice. */
	finding->variant = in == out ? "one-card" : NULL;
	text_add(&finding->details[0], in->name);
	text_add(&finding->details[1], out->name);
	text_printf(&finding->evidence,
		    "flow offload would spare the CPU most of that for %s packets/s",
		    rate_of(diagnosis, forwarded).text);
	return true;
}

bool measure_budget(const struct diagnosis *diagnosis, struct finding *finding)
{
	finding->variant = diagnosis->cpu->load.busy < SATURATED ? "room" : NULL;
	text_printf(&finding->evidence, "%s squeezes/s left packets waiting",
		    rate_of(diagnosis, diagnosis->cpu->squeezes).text);
	return is_at_least_per_second(diagnosis, diagnosis->cpu->squeezes, MANY_SQUEEZES);
}

static void tell_load(const struct traffic *traffic, const struct cpu *cpu, struct finding *finding)
{
	set_subject(finding, cpu->name.text);
	text_printf(&finding->evidence,
		    cpu == traffic->busiest ? "the busiest, %s, is %u%% busy" : "%s is %u%% busy",
		    cpu->name.text, whole_percent(cpu->load.busy));
}

bool measure_saturated(const struct diagnosis *diagnosis, struct finding *finding)
{
	const struct cpu *cpu = diagnosis->cpu;

	if (diagnosis->profile->total > 0 &&
	    !profile_find_nameless_part(diagnosis->profile, KERNEL_MODULE))
		finding->variant = "named";
	finding->magnitude = overload_of(cpu);
	if (cpu->load.busy < SATURATED || cpu->load.kernel < cpu->load.busy / 2)
		return false;
	if (cpu->load.irq + cpu->load.softirq > cpu->load.busy / 2)
		finding->group = SOFTIRQS_FILL;
	tell_load(diagnosis->traffic, cpu, finding);
	add_hottest_on(&finding->evidence, diagnosis, cpu);
	return true;
}

bool measure_user_space(const struct diagnosis *diagnosis, struct finding *finding)
{
	const struct culprit *first = diagnosis->culprits->count ? diagnosis->culprits->list : NULL;
	const struct cpu *cpu = diagnosis->cpu;

	if (cpu->load.busy < SATURATED || cpu->load.kernel >= cpu->load.busy / 2)
		return false;
	finding->magnitude = overload_of(cpu);
	tell_load(diagnosis->traffic, cpu, finding);
	if (cpu->load.steal > cpu->load.user) {
		finding->variant = "stolen";
		finding->group = 0;
		text_add(&finding->title, "Steal time fills a CPU");
	} else if (first && first->user_ms > 0) {
		finding->variant = "named";
		text_add(&finding->details[0], first->name);
		text_printf(&finding->evidence, "; %s has most, with %u%%", first->name,
			    percent_of_cpu(diagnosis, culprit_ms(first)));
	}
	return true;
}

/* A window also runs long when kticks is stopped, but no CPU is busy for that time then. */
static bool was_kept_from_running(const struct diagnosis *diagnosis)
{
	const struct facts *facts = &diagnosis->profile->facts;
	uint64_t busy_ms = scale(diagnosis->traffic->duration_ms,
				 diagnosis->traffic->busiest->load.busy, WHOLE);
	uint64_t delay_ms = facts->late_ms + (busy_ms >= facts->overrun_ms ? facts->overrun_ms : 0);

	return delay_ms >= STARVED_MS &&
	       (facts->inputs <= 1 || delay_ms >= facts->duration_ms / 10);
}

static bool has_room(const struct traffic *traffic)
{
	return traffic->busiest->load.known && traffic->most_busy < SATURATED;
}

bool measure_no_time(const struct diagnosis *diagnosis, struct finding *finding)
{
	const struct facts *facts = &diagnosis->profile->facts;

	text_printf(&finding->evidence,
		    "it waited %s s, so the window may have missed the load; in it, ",
		    fixed_point(scale(facts->late_ms + facts->overrun_ms, 1, 100), 1).text);
	tell_load(diagnosis->traffic, diagnosis->traffic->busiest, finding);
	return has_room(diagnosis->traffic) && was_kept_from_running(diagnosis);
}

bool measure_not_cpu(const struct diagnosis *diagnosis, struct finding *finding)
{
	/* Where nothing here limits the traffic, that is the answer, and so it leads the facts. */
	finding->magnitude = WHOLE + 1;
	tell_load(diagnosis->traffic, diagnosis->traffic->busiest, finding);
	return has_room(diagnosis->traffic) && !was_kept_from_running(diagnosis);
}

bool measure_unknown_load(const struct diagnosis *diagnosis, struct finding *finding)
{
	text_add(&finding->evidence,
		 source_can(diagnosis->profile->facts.source, IS_LISTING)
			 ? "a listing does not tell it, and no one thing leads this one"
			 : "/proc/stat is missing, or shows no time passing");
	return !diagnosis->traffic->busiest->load.known;
}
