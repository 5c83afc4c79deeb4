#include "analysis/compare.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/roles.h"
#include "base/memory.h"
#include "base/parse.h"
#include "base/ratio.h"
#include "symbols/naming.h"

/* The accepted chance of marking anything when nothing has changed. */
#define FALSE_ALARM_CHANCE 0.05
#define LN_2 0.6931471805599453

void comparison_deinit(struct comparison *comparison)
{
	free(comparison->changes);
	tally_deinit(&comparison->names);
	*comparison = (struct comparison){ 0 };
}

/*
 * libm would add more to a rescue binary than this series does. x must be positive. The doubles
 * are long because that binary does without SSE, in which x86-64 returns the short ones.
 */
static long double natural_log(long double x)
{
	long double sum = 0, power, ratio;
	int halvings = 0;

	for (; x > 1.5; halvings++)
		x /= 2;
	for (; x < 0.75; halvings--)
		x *= 2;
	power = ratio = (x - 1) / (x + 1);
	for (int odd = 1; odd < 24; odd += 2) {
		sum += power / odd;
		power *= ratio * ratio;
	}
	return 2 * sum + halvings * LN_2;
}

static long double term(uint64_t observed, long double expected)
{
	return observed ? (long double)observed * natural_log((long double)observed / expected) : 0;
}

/*
 * The log-likelihood ratio of "the shares differ" to "they are the same": half the G
 * statistic. Unlike a normal approximation it holds for small counts and unequal totals.
 */
static long double evidence_of_change(const uint64_t *ticks, const uint64_t *totals)
{
	uint64_t all = totals[0] + totals[1], inside = ticks[0] + ticks[1];
	long double evidence = 0;

	for (size_t side = 0; side < 2; side++) {
		long double weight = (long double)totals[side] / (long double)all;

		evidence += term(ticks[side], weight * (long double)inside) +
			    term(totals[side] - ticks[side], weight * (long double)(all - inside));
	}
	return evidence;
}

static bool is_idle_label(enum dimension_id by, const char *label)
{
	return (by == BY_SUBSYSTEM && equal(label, SUBSYSTEM_IDLE)) ||
	       (by == BY_CONTEXT && equal(label, CONTEXT_IDLE)) ||
	       (by == BY_PROCESS && equal(label, "swapper"));
}

static void add_side(struct comparison *comparison, struct tally *keys,
		     const struct profile *profile, size_t side, const struct view *view)
{
	struct ranking ranking;

	rank(&ranking, profile, view);

	for (size_t i = 0; i < ranking.count; i++) {
		const struct row *row = &ranking.rows[i];
		struct bare_name name =
			row->function ? bare_name(row->label)
				      : (struct bare_name){ row->label, strlen(row->label) };
		size_t key[2], number;

		if (row->ticks == 0)
			continue;
		key[0] = tally_add(&comparison->names, name.text, name.length, 0);
		key[1] = tally_add_string(&comparison->names,
					  row->function ? row->function->module : "", 0);
		number = tally_add(keys, key, sizeof key, 0);
		if (number == comparison->count) {
			comparison->changes =
				grow(comparison->changes, number, sizeof(struct change));
			comparison->changes[comparison->count++] = (struct change){
				.label = tally_string(&comparison->names, key[0]),
				.module = tally_string(&comparison->names, key[1]),
				.subsystem = row->function ? tally_intern(&comparison->names,
									  row->function->subsystem)
							   : NULL,
				.is_idle = row->function ? function_is_idle(row->function)
							 : is_idle_label(view->by, row->label),
			};
		}
		comparison->changes[number].ticks[side] += row->ticks;
	}
	ranking_deinit(&ranking);
}

static int compare_changes(const void *left, const void *right)
{
	const struct change *a = left, *b = right;
	int order = compare_u64((uint64_t)llabs(b->change), (uint64_t)llabs(a->change));

	/* Idle goes last: its change only mirrors the sum of the other rows'. */
	if (a->is_idle != b->is_idle)
		return a->is_idle - b->is_idle;
	if (order == 0)
		order = strcmp(a->label, b->label);
	return order ? order : strcmp(a->module, b->module);
}

/* In a sum of different rates, one real sample may have become this many counts. */
static long double inflation(const struct facts *facts)
{
	return facts->period_ns && facts->longest_period_ns > facts->period_ns
		       ? (long double)facts->longest_period_ns / (long double)facts->period_ns
		       : 1;
}

/* `view` chooses the rows, and `whole` what they are shares of. */
static void compare_views(struct comparison *comparison, const struct profile *a,
			  const struct profile *b, const struct view *view,
			  const struct view *whole)
{
	const uint64_t *totals = comparison->totals;
	struct tally keys = { 0 };
	long double needed;

	*comparison = (struct comparison){ .knows_noise = !a->facts.has_only_shares &&
							  !b->facts.has_only_shares,
					   .totals = { view_base(whole, a), view_base(whole, b) } };
	add_side(comparison, &keys, a, 0, view);
	add_side(comparison, &keys, b, 1, view);
	/* By chance the evidence passes e with probability under exp(-e), for each row tested. */
	needed = natural_log((long double)max_u64(comparison->count, 1) / FALSE_ALARM_CHANCE);
	needed *= inflation(inflation(&a->facts) > inflation(&b->facts) ? &a->facts : &b->facts);
	for (size_t i = 0; i < comparison->count; i++) {
		struct change *change = &comparison->changes[i];

		change->change = (int64_t)scale(change->ticks[1], 1000000, totals[1]) -
				 (int64_t)scale(change->ticks[0], 1000000, totals[0]);
		change->significant = comparison->knows_noise &&
				      evidence_of_change(change->ticks, totals) > needed;
	}
	sort(comparison->changes, comparison->count, sizeof(struct change), compare_changes);
	tally_deinit(&keys);
}

void compare_profiles(struct comparison *comparison, const struct profile *a,
		      const struct profile *b, const struct view *view)
{
	compare_views(comparison, a, b, view, view);
}

void compare_busy_parts(struct comparison *comparison, const struct profile *a,
			const struct profile *b, const struct view *view)
{
	struct view busy = *view;

	busy.leaves_out_idle = true;
	compare_views(comparison, a, b, &busy, view);
}
