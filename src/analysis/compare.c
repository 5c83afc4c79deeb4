#include "analysis/compare.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/roles.h"
#include "base/memory.h"
#include "base/parse.h"
#include "base/ratio.h"
#include "profile/thin.h"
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

		if (row->ticks == 0 && !comparison->knows_callees)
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
				.is_paging = row->function && row->function->roles & ROLE_PAGES,
				.is_idle = row->function ? function_is_idle(row->function)
							 : is_idle_label(view->by, row->label),
			};
		}
		comparison->changes[number].ticks[side] += row->ticks;
		comparison->changes[number].own_ticks[side] += row->ticks;
		comparison->changes[number].totals[side] +=
			comparison->knows_callees ? row->total : 0;
	}
	ranking_deinit(&ranking);
}

/* The row into which packing would have joined this one, or NULL if neither side has it. */
static struct change *joined_row(const struct comparison *comparison, const struct tally *joined,
				 const struct change *change)
{
	const char *group[] = { change->module, change->subsystem };
	size_t number = tally_find(joined, group, sizeof group);

	return number == NOT_FOUND ? NULL : &comparison->changes[*tally_count(joined, number)];
}

static void join_or_doubt(const struct comparison *comparison, struct change *row,
			  struct change *rest, const uint64_t *safe_ticks, enum dimension_id by)
{
	bool is_small =
		by != BY_CPU && row->ticks[0] <= safe_ticks[0] && row->ticks[1] <= safe_ticks[1];

	for (size_t side = 0; side < 2; side++) {
		if (is_small) {
			rest->ticks[side] += row->ticks[side];
			row->ticks[side] = 0;
			continue;
		}
		row->doubt[side] = min_u64(rest->own_ticks[side],
					   by == BY_CPU ? UINT64_MAX : safe_ticks[side]);
		rest->doubt[!side] += scale(row->doubt[side], comparison->totals[!side],
					    comparison->totals[side]);
	}
}

/*
 * Brings both sides to the detail that they share: a row that is small on both goes where packing
 * may have put it. A larger one may still lack its smallest intervals, and gets that as its doubt.
 */
static void join_as_packed(struct comparison *comparison, const uint64_t *safe_ticks,
			   enum dimension_id by)
{
	struct tally joined = { 0 };
	size_t kept = 0;

	for (size_t i = 0; i < comparison->count; i++) {
		const struct change *change = &comparison->changes[i];
		const char *group[] = { change->module, change->subsystem };

		if (starts_with(change->label, JOINED_NAME) &&
		    !joined_row(comparison, &joined, change))
			tally_add(&joined, group, sizeof group, i);
	}
	for (struct change *row = comparison->changes;
	     row && row < comparison->changes + comparison->count; row++) {
		struct change *rest = joined_row(comparison, &joined, row);

		if (rest && rest != row)
			join_or_doubt(comparison, row, rest, safe_ticks, by);
	}
	for (size_t i = 0; i < comparison->count; i++)
		if (comparison->changes[i].ticks[0] + comparison->changes[i].ticks[1] > 0 ||
		    by != BY_FUNCTION)
			comparison->changes[kept++] = comparison->changes[i];
	comparison->count = kept;
	tally_deinit(&joined);
}

/* The side with the lesser share gets the benefit of its doubt. */
static bool is_significant(const struct change *change, const uint64_t *totals, long double needed)
{
	size_t lesser = change->change < 0;
	uint64_t ticks[] = { change->ticks[0], change->ticks[1] };
	uint64_t level = scale(ticks[!lesser], totals[lesser], totals[!lesser]);

	ticks[lesser] += min_u64(change->doubt[lesser], less(level, ticks[lesser]));
	return evidence_of_change(ticks, totals) > needed;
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

	*comparison = (struct comparison){ .knows_callees = shows_calls(a) && shows_calls(b) &&
							    dimensions[view->by].of_function &&
							    view->by != BY_FUNCTION,
					   .knows_noise = !a->facts.has_only_shares &&
							  !b->facts.has_only_shares,
					   .totals = { view_base(whole, a), view_base(whole, b) } };
	add_side(comparison, &keys, a, 0, view);
	add_side(comparison, &keys, b, 1, view);
	join_as_packed(
		comparison,
		(uint64_t[]){ busy_ticks(a) / PACK_SAFE_PART, busy_ticks(b) / PACK_SAFE_PART },
		view->by);
	/* By chance the evidence passes e with probability under exp(-e), for each row tested. */
	needed = natural_log((long double)max_u64(comparison->count, 1) / FALSE_ALARM_CHANCE);
	needed *= inflation(inflation(&a->facts) > inflation(&b->facts) ? &a->facts : &b->facts);
	for (size_t i = 0; i < comparison->count; i++) {
		struct change *change = &comparison->changes[i];

		change->change = (int64_t)scale(change->ticks[1], 1000000, totals[1]) -
				 (int64_t)scale(change->ticks[0], 1000000, totals[0]);
		change->significant =
			comparison->knows_noise && is_significant(change, totals, needed);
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
