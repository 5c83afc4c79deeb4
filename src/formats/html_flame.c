/* The flame graph in SVG, for a reader without scripts. Its widths are in percent, to follow the
 * window. */
#include <stdlib.h>
#include <string.h>

#include "analysis/rank.h"
#include "base/memory.h"
#include "formats/html.h"
#include "formats/stacks.h"

#define ROW_PIXELS 22
/* About two pixels. */
#define SMALLEST_SHARE 500
/* Too narrow for a word. */
#define SMALLEST_LABELLED_SHARE 60
#define SMALLEST_SHARE_IN_LEGEND 200

struct node {
	const char *label, *subsystem;
	size_t number, parent, depth; /* the root is number 0 */
	uint64_t ticks;
};

struct tree {
	struct tally labels, keys;
	struct node *nodes;
	size_t count;
	struct text label; /* the one in hand */
};

static size_t add_node(struct tree *tree, size_t parent, const struct frame *frame, size_t depth,
		       uint64_t ticks)
{
	size_t key[] = { parent, 0 }, index;

	text_truncate(&tree->label, 0);
	add_frame(&tree->label, frame);
	key[1] = tally_add_string(&tree->labels, text_string(&tree->label), 0);
	index = tally_add(&tree->keys, key, sizeof key, 0);
	if (index == tree->count) {
		tree->nodes = grow(tree->nodes, tree->count++, sizeof *tree->nodes);
		tree->nodes[index] = (struct node){ tally_string(&tree->labels, key[1]),
						    frame->subsystem,
						    index + 1,
						    parent,
						    depth,
						    0 };
	}
	tree->nodes[index].ticks += ticks;
	return index + 1;
}

static uint64_t grow_tree(struct tree *tree, const struct profile *profile, const struct view *view)
{
	struct frame frames[MOST_FRAMES];
	uint64_t total = 0;

	for (size_t i = 0; i < profile->spot_count; i++) {
		const struct spot *spot = &profile->spots[i];
		size_t parent = 0;

		if (!view_shows(view, profile, spot))
			continue;
		for (size_t depth = 0, count = frames_of(frames, profile, view, spot);
		     depth < count; depth++)
			parent = add_node(tree, parent, &frames[depth], depth, spot->count);
		total += spot->count;
	}
	return total;
}

static int compare_nodes(const void *left, const void *right)
{
	const struct node *a = left, *b = right;

	if (a->depth != b->depth)
		return compare_u64(a->depth, b->depth);
	if (a->ticks != b->ticks)
		return compare_u64(b->ticks, a->ticks);
	return a->label != b->label ? strcmp(a->label, b->label)
				    : compare_u64(a->number, b->number);
}

static size_t rows_drawn(const struct tree *tree, uint64_t total)
{
	size_t rows = 0;

	for (size_t i = 0; i < tree->count; i++)
		if (tree->nodes[i].ticks >= total / SMALLEST_SHARE)
			rows = (size_t)max_u64(rows, tree->nodes[i].depth + 1);
	return rows;
}

/* The inner <svg> clips the label to the box. */
static void add_box(struct text *out, const struct node *node, uint64_t left, uint64_t total,
		    uint64_t base)
{
	text_printf(out, "<svg x=\"%s%%\" y=\"%zu\" width=\"%s%%\" height=\"%d\">",
		    percent_digits(left, total, 3).text, node->depth * ROW_PIXELS,
		    percent_digits(node->ticks, total, 3).text, ROW_PIXELS);
	add_html(out,
		 "<title>%p: %s (%s%)</title><rect fill=\"%s\" width=\"100%\" height=\"100%\"/>",
		 node->label, fixed_point(node->ticks, 0).text,
		 percent_digits(node->ticks, base, 1).text, colour_of(node->subsystem).text);
	if (node->ticks >= total / SMALLEST_LABELLED_SHARE)
		add_html(out, "<text x=\"4\" y=\"15\">%p</text>", node->label);
	text_add(out, "</svg>\n");
}

static void add_legend(struct text *out, const struct document *document)
{
	struct view view = view_by(&document->view, BY_SUBSYSTEM);
	struct ranking ranking;

	rank(&ranking, document->profile, &view);
	text_add(out, "<p class=legend>");
	for (size_t i = 0; i < ranking.count; i++)
		if (ranking.rows[i].ticks >= ranking.ticks / SMALLEST_SHARE_IN_LEGEND)
			add_legend_entry(out, colour_of(ranking.rows[i].label).text,
					 ranking.rows[i].label);
	text_add(out, "</p>\n");
	ranking_deinit(&ranking);
}

void add_flame_graph(struct text *out, const struct document *document)
{
	struct tree tree = { 0 };
	uint64_t total = grow_tree(&tree, document->profile, &document->view);
	uint64_t base = view_base(&document->view, document->profile);
	/* Where each node's next child starts. */
	uint64_t *next_left = allocate(tree.count + 1, sizeof *next_left);

	sort(tree.nodes, tree.count, sizeof *tree.nodes, compare_nodes);
	text_printf(out,
		    "<h2>Flame graph</h2>\n<svg class=flame height=\"%zu\" role=\"img\" "
		    "aria-label=\"Flame graph\">\n",
		    rows_drawn(&tree, total) * ROW_PIXELS);
	for (size_t i = 0; i < tree.count; i++) {
		const struct node *node = &tree.nodes[i];
		uint64_t left = next_left[node->number] = next_left[node->parent];

		next_left[node->parent] += node->ticks;
		if (node->ticks >= total / SMALLEST_SHARE)
			add_box(out, node, left, total, base);
	}
	text_add(out, "</svg>\n");
	add_legend(out, document);
	free(next_left);
	text_deinit(&tree.label);
	free(tree.nodes);
	tally_deinit(&tree.labels);
	tally_deinit(&tree.keys);
}
