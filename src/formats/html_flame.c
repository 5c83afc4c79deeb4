/* The flame graph in SVG, for a reader without scripts. Widths in percent follow the window. */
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

/* A zeroed struct is empty. */
struct tree {
	struct tally labels;
	struct tally keys; /* a parent and a label, numbered as the nodes */
	struct node *nodes;
};

/* Returns its number. */
static size_t add_node(struct tree *tree, struct node node)
{
	size_t key[] = { node.parent, tally_add_string(&tree->labels, node.label, 0) };
	size_t known = tree->keys.count, index = tally_add(&tree->keys, key, sizeof key, 0);

	if (index < known) {
		tree->nodes[index].ticks += node.ticks;
	} else {
		node.label = tally_string(&tree->labels, key[1]);
		node.number = index + 1;
		tree->nodes = grow(tree->nodes, known, sizeof *tree->nodes);
		tree->nodes[index] = node;
	}
	return index + 1;
}

static void grow_tree(struct tree *tree, const struct profile *profile, const struct view *view)
{
	struct frame frames[MOST_FRAMES];
	struct text label = { 0 };

	for (size_t i = 0; i < profile->spot_count; i++) {
		const struct spot *spot = &profile->spots[i];
		size_t count = view_shows(view, profile, spot)
				       ? frames_of(frames, profile, view, spot)
				       : 0;
		struct node node = { .ticks = spot->count };

		for (; node.depth < count; node.depth++) {
			text_truncate(&label, 0);
			add_frame(&label, &frames[node.depth]);
			node.label = text_string(&label);
			node.subsystem = frames[node.depth].subsystem;
			node.parent = add_node(tree, node);
		}
	}
	text_deinit(&label);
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
	uint64_t total = view_ticks(&document->view, document->profile);
	uint64_t base = view_base(&document->view, document->profile);
	uint64_t *next_left; /* where each node's next child starts */
	struct tree tree = { 0 };
	struct text boxes = { 0 };
	size_t rows = 0;

	grow_tree(&tree, document->profile, &document->view);
	sort(tree.nodes, tree.keys.count, sizeof *tree.nodes, compare_nodes);
	next_left = allocate(tree.keys.count + 1, sizeof *next_left);
	for (size_t i = 0; i < tree.keys.count; i++) {
		const struct node *node = &tree.nodes[i];

		next_left[node->number] = next_left[node->parent];
		next_left[node->parent] += node->ticks;
		if (node->ticks >= total / SMALLEST_SHARE) {
			add_box(&boxes, node, next_left[node->number], total, base);
			rows = node->depth + 1;
		}
	}
	text_printf(out,
		    "<h2>Flame graph</h2>\n<svg class=flame height=\"%zu\" role=\"img\" "
		    "aria-label=\"Flame graph\">\n%s</svg>\n",
		    rows * ROW_PIXELS, text_string(&boxes));
	add_legend(out, document);
	text_deinit(&boxes);
	free(next_left);
	free(tree.nodes);
	tally_deinit(&tree.labels);
	tally_deinit(&tree.keys);
}
