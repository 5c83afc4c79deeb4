/* An icicle graph in SVG. Widths are in percent, so it follows the window with no script. */
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/parse.h"
#include "formats/html.h"
#include "formats/stacks.h"

#define ROW_PIXELS 22
/* About two pixels. */
#define SMALLEST_SHARE 500
/* Too narrow for a word. */
#define SMALLEST_LABELLED_SHARE 60

struct node {
	const char *label;
	size_t number, parent, depth; /* the root is number 0 */
	uint64_t ticks;
};

struct tree {
	struct tally labels, keys; /* a label's count is its function's number plus one */
	struct node *nodes;
	size_t count;
};

static size_t add_node(struct tree *tree, size_t parent, const char *label, size_t depth,
		       uint64_t ticks)
{
	size_t key[] = { parent, tally_add_string(&tree->labels, label, 0) };
	size_t index = tally_add(&tree->keys, key, sizeof key, 0);

	if (index == tree->count) {
		tree->nodes = grow(tree->nodes, tree->count++, sizeof *tree->nodes);
		tree->nodes[index] = (struct node){ tally_string(&tree->labels, key[1]), index + 1,
						    parent, depth, 0 };
	}
	tree->nodes[index].ticks += ticks;
	return index + 1;
}

static uint64_t grow_tree(struct tree *tree, const struct document *document)
{
	struct tally stacks = { 0 };
	uint64_t total = 0;

	fold_stacks(&stacks, document->profile, &document->view);
	for (size_t i = 0; i < stacks.count; i++) {
		char *frame = stacks.entries[i].key, *end;
		size_t parent = 0, depth = 0;

		for (; frame; frame = end ? end + 1 : NULL) {
			end = strchr(frame, ';');
			if (end)
				*end = '\0';
			parent = add_node(tree, parent, frame, depth++, stacks.entries[i].count);
		}
		total += stacks.entries[i].count;
	}
	tally_deinit(&stacks);
	return total;
}

static void link_labels_to_functions(struct tree *tree, const struct profile *profile)
{
	for (size_t i = 0; i < profile->function_count && profile->chains.count > 0; i++) {
		struct text frame = { 0 };
		size_t label;

		add_frame(&frame, &profile->functions[i]);
		label = tally_add_string(&tree->labels, text_string(&frame), 0);
		tree->labels.entries[label].count = i + 1;
		text_deinit(&frame);
	}
}

static int compare_nodes(const void *left, const void *right)
{
	const struct node *a = left, *b = right;

	if (a->depth != b->depth)
		return compare_u64(a->depth, b->depth);
	return a->ticks != b->ticks ? compare_u64(b->ticks, a->ticks) : strcmp(a->label, b->label);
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
		    const char *class)
{
	text_printf(out, "<svg x=\"%s%%\" y=\"%zu\" width=\"%s%%\" height=\"%d\"><title>",
		    percent_digits(left, total, 3).text, node->depth * ROW_PIXELS,
		    percent_digits(node->ticks, total, 3).text, ROW_PIXELS);
	add_markup_text(out, node->label);
	text_printf(out,
		    ": %" PRIu64
		    " (%s%%)</title><rect class=\"%s\" width=\"100%%\" height=\"100%%\"/>",
		    node->ticks, percent_digits(node->ticks, total, 1).text, class);
	if (node->ticks >= total / SMALLEST_LABELLED_SHARE) {
		text_add(out, "<text x=\"4\" y=\"15\">");
		add_markup_text(out, node->label);
		text_add(out, "</text>");
	}
	text_add(out, "</svg>\n");
}

/* Where a node's next child starts, and the subsystem that colours it. */
struct placed {
	uint64_t next_left;
	const char *subsystem;
};

void add_flame_graph(struct text *out, const struct document *document,
		     const struct palette *palette)
{
	const struct profile *profile = document->profile;
	struct tree tree = { 0 };
	uint64_t total = grow_tree(&tree, document);
	struct placed *placed = allocate(tree.count + 1, sizeof *placed);

	link_labels_to_functions(&tree, profile);
	sort(tree.nodes, tree.count, sizeof *tree.nodes, compare_nodes);
	text_printf(out,
		    "<svg class=\"graph flame\" height=\"%zu\" role=\"img\" aria-label=\"Icicle "
		    "graph\">\n",
		    rows_drawn(&tree, total) * ROW_PIXELS);
	for (size_t i = 0; i < tree.count; i++) {
		const struct node *node = &tree.nodes[i];
		struct placed *parent = &placed[node->parent], *own = &placed[node->number];
		uint64_t function =
			tree.labels.entries[tally_find_string(&tree.labels, node->label)].count;

		own->next_left = parent->next_left;
		parent->next_left += node->ticks;
		if (function)
			own->subsystem = subsystem_label(&profile->functions[function - 1]);
		else
			own->subsystem = parent->subsystem ? parent->subsystem : node->label;
		if (node->ticks >= total / SMALLEST_SHARE)
			add_box(out, node, own->next_left, total,
				palette_class(palette, own->subsystem).text);
	}
	text_add(out, "</svg>\n");
	free(placed);
	free(tree.nodes);
	tally_deinit(&tree.labels);
	tally_deinit(&tree.keys);
}
